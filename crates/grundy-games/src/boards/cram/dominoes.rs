//! The rules of Cram on a set of empty cells, one board at a time.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{
    Bits, Call, DynRuleset, Flow, Move, Result, Ruleset, SimdExpander, WithBits, WithStart, with_bits,
};

use super::SPEC;
use super::board::{Board, Cell};
use super::effort::{OneBoard, effort, log_effort};
use super::expander::Vectorised;
use super::frame::Frame;

pub struct Dominoes<B>(pub Frame<B>);

impl<B: Bits> Dominoes<B> {
    /// The cells moved to the top left corner.
    fn cornered(&self, cells: B) -> B {
        cells.lowered(cells.lowest() / self.0.columns * self.0.columns + self.0.shadow(cells).lowest())
    }

    fn turned(&self, cells: B) -> B {
        cells.reversed().lowered(B::WIDTH - self.0.rows * self.0.columns)
    }

    fn least_image(&self, cells: B) -> B {
        let flipped = self.0.flipped(cells);
        let images =
            [cells, flipped, self.turned(cells), self.turned(flipped)].map(|image| self.cornered(image));
        images[0].min(images[1]).min(images[2]).min(images[3])
    }

    /// For a region that a half turn maps to itself: whether no domino overlaps its own image.
    #[inline]
    pub fn has_hollow_centre(&self, region: B) -> bool {
        let (columns, first, last) = (self.0.columns, region.lowest(), region.highest());
        // The half turn exchanges the first cell and the last, so these are twice the centre's row and column.
        let (row, column) = (first / columns + last / columns, first % columns + last % columns);
        row % 2 == 1 && column % 2 == 1 || !region.has(row / 2 * columns + column / 2)
    }
}

impl<B: Bits> Ruleset for Dominoes<B> {
    type Pos = B;

    fn moves(&self, &cells: &B, to: &mut impl FnMut(&[B]) -> Flow) -> Flow {
        for (firsts, step) in self.0.dominoes(cells).into_iter().zip([1, self.0.columns]) {
            for first in firsts.members() {
                to(&[cells ^ B::only(first) ^ B::only(first + step)])?;
            }
        }
        Continue(())
    }

    fn show(&self, cells: &B) -> Call {
        let columns = self.0.columns as usize;
        let cells: Vec<Cell> =
            cells.members().map(|cell| (cell as usize / columns, cell as usize % columns)).collect();
        Call::new(SPEC.name, [Board::around(&cells).1.to_string()])
    }

    fn split(&self, cells: B, part: &mut impl FnMut(B)) {
        let mut rest = self.0.pruned(cells);
        while !rest.is_empty() {
            let (mut region, mut grown) = (B::EMPTY, B::only(rest.lowest()));
            while region != grown {
                (region, grown) = (grown, (grown | self.0.beside(grown)) & rest);
            }
            rest = rest ^ region;
            part(region);
        }
    }

    fn canonical(&self, region: B) -> B {
        let least = self.least_image(region);
        if self.0.is_square() { least.min(self.least_image(self.0.transposed(region))) } else { least }
    }

    /// Pruning leaves no region of three cells, and one of two is a single move. The rest is the mirror strategy.
    fn reduce(&self, region: B, simpler: &mut impl FnMut(B)) -> u32 {
        if region.count() == 2 {
            return 1;
        }
        if self.cornered(region) != self.cornered(self.turned(region)) || !self.has_hollow_centre(region) {
            simpler(region);
        }
        0
    }

    fn effort(&self, &region: &B) -> f32 {
        effort(log_effort(&self.0, region, OneBoard))
    }
}

type Play = Box<dyn Fn([Cell; 2]) -> Move + Send + Sync>;

/// The dominoes that fit, in the order of the first moves of [`rules`]: first those along the longer side.
pub fn in_order(board: &Board) -> Vec<[Cell; 2]> {
    let turn = |(a, b): Cell| if board.rows > board.columns { (b, a) } else { (a, b) };
    let mut cells: Vec<Cell> = board.empty_cells().collect();
    cells.sort_unstable_by_key(|&cell| turn(cell));
    let lying = |(down, right): Cell| {
        cells.iter().map(move |&(row, column)| [(row, column), (row + down, column + right)])
    };
    lying(turn((0, 1))).chain(lying(turn((1, 0)))).filter(|domino| board.is_empty(domino[1])).collect()
}

/// The game on `board`. `play` words the move that fills two cells.
pub fn rules(board: &Board, play: Play) -> Result<Box<dyn DynRuleset>> {
    struct Build {
        /// The sides in bits, where the rows run along the longer side of the board.
        sides: (u32, u32),
        cells: Vec<u32>,
        play: Box<dyn Fn(u32, u32) -> Move + Send + Sync>,
    }

    impl WithBits for Build {
        type Output = Box<dyn DynRuleset>;

        fn with<B: Bits>(self) -> Box<dyn DynRuleset> {
            let Build { sides: (rows, columns), cells, play } = self;
            let expander =
                (B::WIDTH == 64).then(|| Arc::new(Vectorised::new(rows, columns)) as Arc<dyn SimdExpander>);
            let start = B::of(cells);
            let narrate =
                move |_, option: &[B]| play((start ^ option[0]).lowest(), (start ^ option[0]).highest());
            Box::new(
                WithStart::new(Dominoes(Frame::new(rows, columns)), start)
                    .with_expander(expander)
                    .narrated(narrate),
            )
        }
    }

    let upright = board.rows > board.columns;
    let turn = move |(a, b): Cell| if upright { (b, a) } else { (a, b) };
    let (rows, columns) = turn((board.rows, board.columns));
    let (rows, columns) = (rows.max(1), columns.max(1));
    let cells = board.empty_cells().map(turn).map(|(row, column)| (row * columns + column) as u32).collect();
    let cell = move |bit: u32| turn((bit as usize / columns, bit as usize % columns));
    let play = Box::new(move |first, second| play([cell(first), cell(second)]));
    with_bits(rows * columns, "cells", Build { sides: (rows as u32, columns as u32), cells, play })
}
