//! Simplifications that keep the game tree, and the split into lands.
//!
//! - A region with under two lives has no move, so it is dropped. A letter that is left with one corner is a `2`.
//! - Two corners of a letter that are neighbours give the same moves, so they are one `2`.
//! - A boundary `22` has the moves of a boundary `1`.
//! - In a region of two or three lives any two can be joined, and that leaves the new spot and any third life, which can be
//!   kept together. So only its lives matter, and it is written as one boundary of `2`s and capitals.
//!
//! Lands share no living spot, so they are the parts of a sum.

use std::cell::RefCell;

use super::position::{END_BOUNDARY, END_REGION, LETTERS, ONE, Position, TWO, is_letter};

/// How far to go. The first two rules leave a position that a player still knows.
#[derive(Clone, Copy, PartialEq)]
pub enum Rules {
    None,
    FirstTwo,
    All,
}

/// Stands for no region.
const NOWHERE: u16 = u16::MAX;

#[derive(Clone, Copy)]
struct Region {
    start: u16,
    end: u16,
    lives: u16,
    /// An earlier region of its land, or itself if it is the first.
    earlier: u16,
    /// The next region of its land, and for the first region the last.
    next: u16,
    last: u16,
}

/// Where the letters of a position are, and what that makes of its regions.
struct Survey {
    regions: Vec<Region>,
    /// The capitals, each with its two regions.
    capitals: Vec<(u8, u16, u16)>,
}

thread_local!(static SURVEY: RefCell<Survey> = const { RefCell::new(Survey { regions: Vec::new(), capitals: Vec::new() }) });

impl Survey {
    fn read(&mut self, bytes: &[u8]) {
        self.regions.clear();
        self.capitals.clear();
        let (mut met, mut place) = ([0u16; 256], 0);
        while let Some(&lone_spots) = bytes.get(place) {
            let (start, index, mut lives) =
                (place as u16, self.regions.len() as u16, 3 * u16::from(lone_spots));
            place += 1;
            while bytes[place] != END_REGION {
                let corner = bytes[place];
                let before = std::mem::replace(&mut met[usize::from(corner)], index + 1);
                let is_letter = (LETTERS..END_BOUNDARY).contains(&corner);
                lives +=
                    u16::from(corner == ONE) + u16::from(corner < LETTERS || is_letter && before <= index);
                if is_letter & (before.wrapping_sub(1) < index) {
                    self.capitals.push((corner, before - 1, index));
                }
                place += 1;
            }
            place += 1;
            self.regions.push(Region {
                start,
                end: place as u16,
                lives,
                earlier: index,
                next: NOWHERE,
                last: index,
            });
        }
    }

    fn first_of_land(&self, mut region: u16) -> u16 {
        while self.regions[usize::from(region)].earlier != region {
            region = self.regions[usize::from(region)].earlier;
        }
        region
    }

    /// Links the regions of each land, among those with at least so many lives. Gives the capitals that do so.
    fn link(&mut self, least_lives: u16) -> [Kind; 256] {
        let mut kinds = [Kind::Other; 256];
        for index in 0..self.capitals.len() {
            let (letter, a, b) = self.capitals[index];
            let is_shared =
                self.regions[usize::from(a)].lives.min(self.regions[usize::from(b)].lives) >= least_lives;
            kinds[usize::from(letter)] = if is_shared { Kind::Shared } else { Kind::Alone };
            if is_shared {
                let (a, b) = (self.first_of_land(a), self.first_of_land(b));
                self.regions[usize::from(a.max(b))].earlier = a.min(b);
            }
        }
        for index in 0..self.regions.len() as u16 {
            let first = self.first_of_land(index);
            if first != index {
                let last = std::mem::replace(&mut self.regions[usize::from(first)].last, index);
                self.regions[usize::from(last)].next = index;
            }
        }
        kinds
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Other,
    /// A capital whose two regions stay.
    Shared,
    /// One that loses a region.
    Alone,
}

/// Gives the lands, in the order of their first regions.
pub fn each_land(position: &Position, rules: Rules, land: &mut impl FnMut(Position)) {
    let mut survey = SURVEY.replace(Survey { regions: Vec::new(), capitals: Vec::new() });
    let (bytes, least_lives) = (&position.0[..], if rules == Rules::None { 0 } else { 2 });
    survey.read(bytes);
    let kinds = survey.link(least_lives);
    for (&first, _) in survey
        .regions
        .iter()
        .zip(0..)
        .filter(|(own, index)| own.earlier == *index && own.lives >= least_lives)
    {
        let mut out = Vec::with_capacity(bytes.len() + 8);
        for region in
            std::iter::successors(Some(first), |region| survey.regions.get(usize::from(region.next)).copied())
        {
            let own = &bytes[region.start.into()..region.end.into()];
            match rules {
                Rules::None => out.extend_from_slice(own),
                Rules::All if region.lives <= 3 => small_region(own, region.lives, &kinds, &mut out),
                _ => large_region(own, rules, &kinds, &mut out),
            }
        }
        land(Position(out));
    }
    SURVEY.set(survey);
}

#[inline]
fn small_region(region: &[u8], lives: u16, kinds: &[Kind; 256], out: &mut Vec<u8>) {
    let (mut bytes, mut len) = ([0, TWO, TWO, TWO, TWO, TWO], 1);
    for &corner in &region[1..] {
        bytes[len] = if kinds[usize::from(corner)] == Kind::Shared { corner } else { TWO };
        len += usize::from(bytes[len] != TWO);
    }
    let (end, total) = (1 + usize::from(lives), out.len() + 3 + usize::from(lives));
    (bytes[end], bytes[end + 1]) = (END_BOUNDARY, END_REGION);
    out.extend_from_slice(&bytes);
    out.truncate(total);
}

#[inline]
fn large_region(region: &[u8], rules: Rules, kinds: &[Kind; 256], out: &mut Vec<u8>) {
    let offset = out.len();
    out.extend_from_slice(region);
    let (bytes, mut start, mut len, mut before) = (&mut out[offset..], 1, 1, 0);
    for &corner in &region[1..] {
        if corner == END_BOUNDARY {
            if len > start + 1 && is_letter(bytes[start]) && bytes[start] == bytes[len - 1] {
                (bytes[start], len) = (TWO, len - 1);
            }
            if rules == Rules::All && bytes[start..len] == [TWO, TWO] {
                (bytes[start], len) = (ONE, len - 1);
            }
            start = len + 1;
        }
        let is_second = is_letter(corner) & (corner == before);
        len -= usize::from(is_second);
        bytes[len] = if is_second | (kinds[usize::from(corner)] == Kind::Alone) { TWO } else { corner };
        (len, before) = (len + 1, corner);
    }
    out.truncate(offset + len);
}

/// All the lands as one position, in the order in which they are printed.
pub fn tidied(position: &Position, rules: Rules) -> Position {
    let mut bytes = Vec::new();
    each_land(position, rules, &mut |land| bytes.extend(land.0));
    Position(bytes).renamed()
}
