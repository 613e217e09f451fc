//! Lays points out as a scatter plot or a map, with axes and a legend.
//!
//! Values are coloured by viridis, and outcomes by Okabe and Ito's palette. Both are made for colour-blind readers.

use super::picture::{Align, Area, Colour, Grid, INK, LETTER, PAPER, Picture};
use crate::Outcome;

const BLUE: Colour = [0, 114, 178];
const VERMILION: Colour = [213, 94, 0];
const YELLOW: Colour = [240, 228, 66];
const PALE: Colour = [232; 3];

/// The sides of a scatter plot, and the longest of a map.
const SCATTER: [i32; 2] = [760, 400];
const MAP: i32 = 560;

const TOP: i32 = 56;

#[derive(Clone, Copy)]
pub struct Dot {
    pub at: [i64; 2],
    pub value: Option<i64>,
    pub outcome: Outcome,
}

/// The integers that an axis spans.
#[derive(Clone, Copy)]
struct Scale {
    low: i64,
    count: i128,
}

impl Scale {
    fn of(numbers: impl Iterator<Item = i64>) -> Self {
        let (low, high) = numbers.fold((i64::MAX, i64::MIN), |(low, high), n| (low.min(n), high.max(n)));
        if low > high {
            Self { low: 0, count: 1 }
        } else {
            Self { low, count: i128::from(high) - i128::from(low) + 1 }
        }
    }

    /// Which of so many equal parts holds the middle of an integer's share.
    fn place(self, n: i64, parts: i32) -> i32 {
        ((2 * (i128::from(n) - i128::from(self.low)) + 1) * i128::from(parts) / (2 * self.count)) as i32
    }

    /// The least integer that is placed in this part or a later one.
    fn first_in(self, part: i32, parts: i32) -> i128 {
        i128::from(self.low)
            + (2 * self.count * i128::from(part) + i128::from(parts) - 1) / (2 * i128::from(parts))
    }

    fn widest(self) -> i32 {
        [self.low.into(), i128::from(self.low) + self.count - 1]
            .map(|end: i128| end.to_string().len() as i32 * LETTER[0])
            .into_iter()
            .max()
            .unwrap_or(0)
    }

    /// At most about so many multiples of 1, 2 or 5 times a power of ten.
    fn ticks(self, most: i32) -> impl Iterator<Item = i64> {
        let mut steps = (0..30).flat_map(|power| [1, 2, 5].map(|size| size * 10i128.pow(power)));
        let (step, low) = (
            steps.find(|step| step * i128::from(most.max(2)) >= self.count).unwrap_or(1),
            i128::from(self.low),
        );
        ((low + step - 1).div_euclid(step)..=(low + self.count - 1).div_euclid(step))
            .map(move |multiple| (multiple * step) as i64)
    }
}

fn viridis(share: f64) -> Colour {
    colorous::VIRIDIS.eval_continuous(share).as_array()
}

/// The frame, the ticks and the words around a grid. With no `y` axis, the grid is a strip.
fn framed(
    title: &str,
    grid: Grid,
    [width, height]: [i32; 2],
    x: (&str, Scale),
    y: Option<(&str, Scale)>,
    legend: i32,
) -> Picture {
    let left = y.map_or(0, |(_, scale)| scale.widest()).max(x.1.widest() / 2) + 24;
    let size =
        [(left + width + legend).max(left + 8 + LETTER[0] * title.chars().count() as i32), TOP + height + 56];
    let mut picture = Picture {
        size,
        grid: ([left, TOP, width, height], grid),
        rectangles: Vec::new(),
        labels: Vec::new(),
    };
    let sides = [
        [left - 1, TOP - 1, width + 2, 1],
        [left - 1, TOP + height, width + 2, 1],
        [left - 1, TOP, 1, height],
        [left + width, TOP, 1, height],
    ];
    picture.rectangles.extend(sides.map(|side| (side, INK)));
    picture.labels.extend([
        ([left, 16], Align::Left, title.into()),
        ([left + width / 2, TOP + height + 40], Align::Middle, x.0.into()),
    ]);
    for tick in x.1.ticks((width / (x.1.widest() + 40)).min(10)) {
        let at = left + x.1.place(tick, width);
        picture.rectangles.push(([at, TOP + height, 1, 6], INK));
        picture.labels.push(([at, TOP + height + 17], Align::Middle, tick.to_string()));
    }
    if let Some((name, scale)) = y {
        picture.labels.push(([8, TOP - 18], Align::Left, name.into()));
        for tick in scale.ticks((height / 40).min(10)) {
            let at = TOP + height - 1 - scale.place(tick, height);
            picture.rectangles.push(([left - 6, at, 6, 1], INK));
            picture.labels.push(([left - 9, at], Align::Right, tick.to_string()));
        }
    }
    picture
}

/// Where the legend starts.
fn margin(picture: &Picture) -> i32 {
    picture.grid.0[0] + picture.grid.0[2] + 20
}

fn add_keys(picture: &mut Picture, top: i32, keys: &[(Colour, &str)]) {
    let left = margin(picture);
    for (&(colour, words), top) in keys.iter().zip((top..).step_by(22)) {
        picture.rectangles.extend([([left, top, 14, 14], INK), ([left + 1, top + 1, 12, 12], colour)]);
        picture.labels.push(([left + 22, top + 7], Align::Left, words.into()));
    }
}

/// The values of a sequence. Zeros are drawn last, so that no other point hides them.
pub fn scatter(title: &str, name: &str, dots: &[Dot]) -> Picture {
    let valued = || dots.iter().filter_map(|dot| Some((dot.at[0], dot.value?)));
    let (x, y) =
        (Scale::of(dots.iter().map(|dot| dot.at[0])), Scale::of(valued().map(|(_, value)| value).chain([0])));
    let (mut grid, side) = (
        Grid::new(SCATTER.map(|side| side as usize)),
        [(150, 7), (1000, 5), (8000, 3), (50_000, 2)]
            .iter()
            .find(|own| dots.len() <= own.0)
            .map_or(1, |own| own.1),
    );
    for (at, value) in valued().filter(|dot| dot.1 != 0).chain(valued().filter(|dot| dot.1 == 0)) {
        let (column, row, tall) = (
            x.place(at, SCATTER[0]),
            SCATTER[1] - 1 - y.place(value, SCATTER[1]),
            if value == 0 { side.max(3) } else { side },
        );
        grid.fill([column - side / 2, row - tall / 2, side, tall], if value == 0 { VERMILION } else { BLUE });
    }
    let mut picture = framed(title, grid, SCATTER, (name, x), Some(("value", y)), 150);
    add_keys(&mut picture, TOP, &[(BLUE, "N-position"), (VERMILION, "P-position")]);
    picture
}

/// The positions that share a pixel.
#[derive(Clone, Copy, Default)]
struct Bin {
    /// The sum and the number of their finite values.
    sum: f64,
    count: u64,
    is_used: bool,
    has_zero: bool,
    has_draw: bool,
}

/// A heat map of values, or a map of outcomes. Where positions share a pixel, it shows their mean value, or any P-position.
pub struct Map {
    scales: [Scale; 2],
    /// Its columns and its rows, and its size in pixels.
    cells: [i32; 2],
    size: [i32; 2],
    /// Column by column, each from the bottom up.
    bins: Vec<Bin>,
    largest: i64,
    has_infinite: bool,
}

impl Map {
    /// `extent` has the least and the greatest value of each name.
    pub fn new(extent: [[i64; 2]; 2], names: usize, outcomes: bool) -> Self {
        let scales = extent.map(|ends| Scale::of(ends.into_iter().filter(|_| ends[0] <= ends[1])));
        let longest = if names == 1 { SCATTER[0] } else { MAP };
        // A P-position stays large enough to see.
        let cells = scales.map(|scale| {
            scale.count.min((longest / if outcomes && names > 1 { 2 } else { 1 }).into()) as i32
        });
        let cell = longest / cells[0].max(cells[1]);
        let size = cells.map(|cells| cells * cell.max((160 + cells - 1) / cells));
        let (size, bins) = (
            if names == 1 { [size[0], 70] } else { size },
            vec![Bin::default(); (cells[0] * cells[1]) as usize],
        );
        Self { scales, cells, size, bins, largest: 0, has_infinite: false }
    }

    /// The outcomes of a sequence.
    pub fn strip(dots: &[Dot]) -> Self {
        let across = dots
            .iter()
            .fold([i64::MAX, i64::MIN], |[low, high], dot| [low.min(dot.at[0]), high.max(dot.at[0])]);
        let mut map = Self::new([across, [0, 0]], 1, true);
        dots.iter().for_each(|dot| map.add(dot));
        map
    }

    fn bin(&mut self, at: [i64; 2]) -> &mut Bin {
        let [column, row] = [0, 1]
            .map(|axis| self.scales[axis].place(at[axis], self.cells[axis]).clamp(0, self.cells[axis] - 1));
        &mut self.bins[(column * self.cells[1] + row) as usize]
    }

    pub fn add(&mut self, dot: &Dot) {
        (self.largest, self.has_infinite) =
            (self.largest.max(dot.value.unwrap_or(0)), self.has_infinite || dot.value.is_none());
        let bin = self.bin(dot.at);
        (bin.sum, bin.count) =
            (bin.sum + dot.value.unwrap_or(0) as f64, bin.count + u64::from(dot.value.is_some()));
        bin.is_used = true;
        bin.has_zero |= dot.outcome == Outcome::P;
        bin.has_draw |= dot.outcome == Outcome::D;
    }

    /// Adds the values from a point upwards. They are small enough to be summed.
    pub fn add_column(&mut self, [across, mut up]: [i64; 2], mut values: &[u64]) {
        let (scale, rows) = (self.scales[1], self.cells[1]);
        while !values.is_empty() {
            let len = (scale.first_in(scale.place(up, rows) + 1, rows) - i128::from(up))
                .clamp(1, values.len() as i128);
            let shared = values.split_off(..len as usize).expect("so many values");
            self.largest = shared.iter().fold(self.largest, |largest, &value| largest.max(value as i64));
            let bin = self.bin([across, up]);
            (bin.sum, bin.count) = (bin.sum + shared.iter().sum::<u64>() as f64, bin.count + len as u64);
            bin.is_used = true;
            bin.has_zero |= shared.contains(&0);
            up += len as i64;
        }
    }

    pub fn draw(&self, title: &str, names: &[&str], outcomes: bool) -> Picture {
        let ([x, y], [columns, rows], size, values) =
            (self.scales, self.cells, self.size, Scale::of([0, self.largest].into_iter()));
        let mut grid = Grid::new([columns as usize, rows as usize]);
        for (bin, index) in self.bins.iter().zip(0..).filter(|(bin, _)| bin.is_used) {
            grid.cells[((rows - 1 - index % rows) * columns + index / rows) as usize] = match outcomes {
                false if bin.count > 0 => viridis(bin.sum / bin.count as f64 / self.largest.max(1) as f64),
                true if bin.has_zero => BLUE,
                true if bin.has_draw => YELLOW,
                _ => PALE,
            };
        }
        let gaps = grid.cells.contains(&PAPER).then_some((PAPER, "no position"));
        let mut picture = framed(
            title,
            grid,
            size,
            (names[0], x),
            names.get(1).map(|name| (*name, y)),
            160.max(60 + values.widest()),
        );
        if outcomes {
            let drawn = self.bins.iter().any(|bin| bin.has_draw).then_some((YELLOW, "draw"));
            add_keys(
                &mut picture,
                TOP,
                &Vec::from_iter(
                    [(BLUE, "P-position"), (PALE, "N-position")].into_iter().chain(drawn).chain(gaps),
                ),
            );
        } else {
            let height = (size[1] - 50).min(300);
            add_bar(&mut picture, values, height);
            let infinite = self.has_infinite.then_some((PALE, "not finite"));
            add_keys(&mut picture, TOP + height + 16, &Vec::from_iter(infinite.into_iter().chain(gaps)));
        }
        picture
    }
}

/// The colour of each value.
fn add_bar(picture: &mut Picture, values: Scale, height: i32) {
    let (left, steps) = (margin(picture), values.count.min(60) as i32);
    let step = |step: i32| -> (Area, Colour) {
        let [bottom, top] = [step, step + 1].map(|at| TOP + height - at * height / steps);
        ([left, top, 18, bottom - top], viridis(f64::from(step) / f64::from((steps - 1).max(1))))
    };
    picture.rectangles.extend((0..steps).map(step));
    picture.labels.push(([left, TOP - 18], Align::Left, "value".into()));
    picture.labels.extend(
        values.ticks((height / 30).min(8)).map(|tick| {
            ([left + 26, TOP + height - values.place(tick, height)], Align::Left, tick.to_string())
        }),
    );
}
