//! The moves. Each joins two corners of one region, and puts a new spot Z on the curve.
//!
//! ```text
//! between two boundaries   x s  and  y t   give  x' s x' Z y' t y' Z
//! within one boundary      x s y t         gives two regions, with  x' s y' Z  and  y' t x' Z
//! a loop at a 1            1 s             gives two regions, with  Z  and  s Z
//! a loop at a lone spot    0               gives two regions, each with  X Z
//! ```
//!
//! A `1` that is used becomes a letter. Any other spot dies, and is left out, as are empty boundaries.
//! When a region is cut in two, each of its other boundaries goes to either side.

use std::ops::ControlFlow::Continue;

use grundy_core::Flow;

use super::position::{END_BOUNDARY, END_REGION, LETTERS, NEW, ONE, Position, Region, is_letter};

const X: u8 = NEW[0];
const Y: u8 = NEW[1];
const Z: u8 = NEW[2];

/// One end of a curve: a lone spot, or a boundary of the region and a corner of that.
pub type End = Option<(usize, usize)>;

/// A move.
pub struct Curve<'a> {
    pub region: usize,
    pub ends: [End; 2],
    /// If it cuts the region, what lies on the side that is walked from the first end to the second: so many lone spots, and
    /// the boundaries that are marked.
    pub enclosed: Option<(u8, &'a [bool])>,
}

struct Boundary<'a> {
    corners: &'a [u8],
    /// Turning it by so many corners changes only names.
    period: usize,
    /// It is the same as the one before, but for names.
    is_twin: bool,
}

/// What a corner is, without its name: for a small letter, how far on its other corner is. A capital is like no other.
fn shape(corners: &[u8], place: usize) -> usize {
    let corner = corners[place];
    if !is_letter(corner) {
        return corner.into();
    }
    let mut later = corners[place + 1..].iter().chain(&corners[..place]);
    later.position(|&other| other == corner).map_or(corner.into(), |distance| 256 + distance)
}

fn boundaries(region: Region<'_>) -> Vec<Boundary<'_>> {
    let mut all = Vec::<Boundary>::new();
    for corners in region.boundaries() {
        let len = corners.len();
        let matches = |other: &[u8], turn: usize| {
            other.len() == len
                && (0..len).all(|place| shape(corners, place) == shape(other, (place + turn) % len))
        };
        let period = (1..=len / 2).find(|&turn| len % turn == 0 && matches(corners, turn)).unwrap_or(len);
        let is_twin = all.last().is_some_and(|last| matches(last.corners, 0));
        all.push(Boundary { corners, period, is_twin });
    }
    all
}

/// Writes an option, without the letters that the move has used.
struct Writer {
    option: Position,
    dead: [u8; 2],
}

impl Writer {
    fn copy(&mut self, bytes: &[u8]) {
        let dead = self.dead;
        self.option.0.extend(bytes.iter().filter(|&&byte| byte != dead[0] && byte != dead[1]));
    }

    /// The corners after the one at `from` and before the one at `to`. If those are the same, that is all the others.
    fn walk(&mut self, corners: &[u8], from: usize, to: usize) {
        if from < to {
            return self.copy(&corners[from + 1..to]);
        }
        self.copy(&corners[from + 1..]);
        self.copy(&corners[..to]);
    }

    fn used(&mut self, corner: u8, letter: u8) {
        self.option.0.extend((corner == ONE).then_some(letter));
    }

    fn boundary(&mut self, corners: &[u8]) {
        let before = self.option.0.len();
        self.copy(corners);
        self.option.0.extend((self.option.0.len() > before).then_some(END_BOUNDARY));
    }

    /// The regions that the move is not in.
    fn others(&mut self, regions: &[Region], played: usize) {
        self.option.0.clear();
        for region in regions[..played].iter().chain(&regions[played + 1..]) {
            if self.dead == [0; 2] {
                self.option.0.extend_from_slice(region.0);
                continue;
            }
            let start = self.option.0.len();
            self.option.0.push(region.lone_spots());
            region.boundaries().for_each(|corners| self.boundary(corners));
            match self.option.0[start..] {
                [0] => self.option.0.truncate(start),
                _ => self.option.0.push(END_REGION),
            }
        }
    }
}

struct Lister<'a, F> {
    regions: Vec<Region<'a>>,
    region: usize,
    boundaries: Vec<Boundary<'a>>,
    enclosed: Vec<bool>,
    writer: Writer,
    to: F,
}

/// Gives each move with its option. Of moves that differ only by a turn of a boundary, or by equal boundaries that are
/// listed together, it gives one.
pub fn each_move(position: &Position, to: impl FnMut(Curve, &Position) -> Flow) -> Flow {
    let writer = Writer { option: Position(Vec::with_capacity(position.0.len() + 12)), dead: [0; 2] };
    let regions = position.regions().collect();
    let mut lister = Lister { regions, region: 0, boundaries: Vec::new(), enclosed: Vec::new(), writer, to };
    for region in 0..lister.regions.len() {
        (lister.region, lister.boundaries) = (region, boundaries(lister.regions[region]));
        lister.in_region()?;
    }
    Continue(())
}

impl<F: FnMut(Curve, &Position) -> Flow> Lister<'_, F> {
    fn lone_spots(&self) -> u8 {
        self.regions[self.region].lone_spots()
    }

    fn in_region(&mut self) -> Flow {
        for first in 0..self.boundaries.len() {
            let Boundary { corners, period, is_twin } = self.boundaries[first];
            for from in (0..period).filter(|_| !is_twin) {
                let end = Some((first, from));
                for to in from + 1..corners.len() {
                    if !is_letter(corners[from]) || corners[from] != corners[to] {
                        self.cut([end, Some((first, to))])?;
                    }
                }
                if corners[from] == ONE {
                    self.cut([end, end])?;
                }
                for second in first + 1..self.boundaries.len() {
                    if !self.boundaries[second].is_twin || second == first + 1 {
                        (0..self.boundaries[second].period)
                            .try_for_each(|to| self.join([end, Some((second, to))]))?;
                    }
                }
                if self.lone_spots() > 0 {
                    self.join([end, None])?;
                }
            }
        }
        if self.lone_spots() > 1 {
            self.join([None; 2])?;
        }
        if self.lone_spots() > 0 { self.cut([None; 2]) } else { Continue(()) }
    }

    /// Writes the other regions, and gives their length.
    fn begin(&mut self, ends: [End; 2]) -> usize {
        let corner = |end: End| end.map(|(boundary, place)| self.boundaries[boundary].corners[place]);
        self.writer.dead = ends.map(|end| corner(end).filter(|&corner| corner >= LETTERS).unwrap_or(0));
        self.writer.others(&self.regions, self.region);
        self.writer.option.0.len()
    }

    fn join(&mut self, ends: [End; 2]) -> Flow {
        self.begin(ends);
        let lone_spots = self.lone_spots() - ends.iter().filter(|end| end.is_none()).count() as u8;
        let writer = &mut self.writer;
        writer.option.0.push(lone_spots);
        for (end, letter) in ends.into_iter().zip([X, Y]) {
            match end.map(|(boundary, place)| (self.boundaries[boundary].corners, place)) {
                None => writer.option.0.push(ONE),
                Some((corners, place)) => {
                    writer.used(corners[place], letter);
                    writer.walk(corners, place, place);
                    writer.used(corners[place], letter);
                }
            }
            writer.option.0.push(Z);
        }
        writer.option.0.push(END_BOUNDARY);
        for (index, boundary) in self.boundaries.iter().enumerate() {
            if ends.iter().flatten().all(|end| end.0 != index) {
                writer.boundary(boundary.corners);
            }
        }
        writer.option.0.push(END_REGION);
        (self.to)(Curve { region: self.region, ends, enclosed: None }, &writer.option)
    }

    fn cut(&mut self, ends: [End; 2]) -> Flow {
        let (others, own) = (self.begin(ends), ends[0].map(|end| end.0));
        let lone_spots = self.lone_spots() - u8::from(own.is_none());
        self.enclosed.clear();
        self.enclosed.resize(self.boundaries.len(), false);
        loop {
            // The two sides of a loop at a lone spot are alike.
            for inside in 0..=if own.is_none() { lone_spots / 2 } else { lone_spots } {
                self.writer.option.0.truncate(others);
                self.side(ends, true, inside);
                self.side(ends, false, lone_spots - inside);
                let enclosed = Some((inside, &self.enclosed[..]));
                (self.to)(Curve { region: self.region, ends, enclosed }, &self.writer.option)?;
            }
            if !self.next_choice(own) {
                return Continue(());
            }
        }
    }

    /// Goes on to the next set of enclosed boundaries. Of equal ones, the last are enclosed first.
    fn next_choice(&mut self, own: Option<usize>) -> bool {
        let mut end = self.boundaries.len();
        while end > 0 {
            let start = (0..end).rfind(|&index| !self.boundaries[index].is_twin).unwrap_or(0);
            match (start..end).rfind(|&index| !self.enclosed[index] && Some(index) != own) {
                Some(index) => {
                    self.enclosed[index] = true;
                    return true;
                }
                None => self.enclosed[start..end].fill(false),
            }
            end = start;
        }
        false
    }

    fn side(&mut self, ends: [End; 2], is_inside: bool, lone_spots: u8) {
        let writer = &mut self.writer;
        writer.option.0.push(lone_spots);
        match ends {
            [Some((own, from)), Some((_, to))] if from != to => {
                let corners = self.boundaries[own].corners;
                let [first, last] = if is_inside { [(from, X), (to, Y)] } else { [(to, Y), (from, X)] };
                writer.used(corners[first.0], first.1);
                writer.walk(corners, first.0, last.0);
                writer.used(corners[last.0], last.1);
            }
            [Some(_), _] if is_inside => {}
            [Some((own, place)), _] => writer.walk(self.boundaries[own].corners, place, place),
            [None, _] => writer.option.0.push(X),
        }
        writer.option.0.extend([Z, END_BOUNDARY]);
        for (index, boundary) in self.boundaries.iter().enumerate() {
            if self.enclosed[index] == is_inside && ends[0].is_none_or(|end| end.0 != index) {
                writer.boundary(boundary.corners);
            }
        }
        writer.option.0.push(END_REGION);
    }
}
