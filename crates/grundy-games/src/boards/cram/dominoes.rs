//! The rules of Cram on a set of empty cells, one board at a time. Its hooks are the normal form that certificates name.

use std::ops::ControlFlow::Continue;

use grundy_core::{Bits, Call, Flow, Ruleset};

use super::SPEC;
use super::board::{Board, Cell};
use super::effort::{OneBoard, Weights, effort, log_effort};
use super::frame::Frame;
use super::loops::Looped;

pub struct Dominoes<B> {
    pub frame: Frame<B>,
    pub weights: Weights,
}

impl<B: Bits> Dominoes<B> {
    pub fn new(rows: u32, columns: u32, weights: Weights) -> Self {
        Self { frame: Frame::new(rows, columns), weights }
    }

    /// The top left corner of the least rectangle around the cells.
    pub fn corner(&self, cells: B) -> u32 {
        cells.lowest() / self.frame.columns * self.frame.columns + self.frame.shadow(cells).lowest()
    }

    fn cornered(&self, cells: B) -> B {
        cells.lowered(self.corner(cells))
    }

    fn least_image(&self, cells: B) -> B {
        let flipped = self.frame.flipped(cells);
        let images = [cells, flipped, self.frame.turned(cells), self.frame.turned(flipped)]
            .map(|image| self.cornered(image));
        images[0].min(images[1]).min(images[2]).min(images[3])
    }

    /// Gives the connected regions.
    pub fn regions(&self, mut rest: B, part: &mut impl FnMut(B)) {
        while !rest.is_empty() {
            let (mut region, mut grown) = (B::EMPTY, B::only(rest.lowest()));
            while region != grown {
                (region, grown) = (grown, (grown | self.frame.beside(grown)) & rest);
            }
            rest = rest ^ region;
            part(region);
        }
    }
}

impl<B: Bits> Ruleset for Dominoes<B> {
    type Pos = B;

    fn moves(&self, &cells: &B, to: &mut impl FnMut(&[B]) -> Flow) -> Flow {
        for (firsts, step) in self.frame.dominoes(cells).into_iter().zip([1, self.frame.columns]) {
            for first in firsts.members() {
                to(&[cells ^ B::only(first) ^ B::only(first + step)])?;
            }
        }
        Continue(())
    }

    fn show(&self, cells: &B) -> Call {
        let columns = self.frame.columns as usize;
        let cells: Vec<Cell> =
            cells.members().map(|cell| (cell as usize / columns, cell as usize % columns)).collect();
        Call::new(SPEC.name, [Board::around(&cells).1.to_string()])
    }

    fn split(&self, cells: B, part: &mut impl FnMut(B)) {
        self.regions(self.frame.pruned(cells), part);
    }

    fn canonical(&self, region: B) -> B {
        let least = self.least_image(region);
        if self.frame.is_square() {
            least.min(self.least_image(self.frame.transposed(region)))
        } else {
            least
        }
    }

    /// Pruning leaves no region of three cells, and one of two is a single move. The rest is the mirror strategy.
    fn reduce(&self, region: B, simpler: &mut impl FnMut(B)) -> u32 {
        if region.count() == 2 {
            return 1;
        }
        if self.cornered(region) != self.cornered(self.frame.turned(region))
            || !self.frame.has_hollow_centre(region)
        {
            simpler(region);
        }
        0
    }

    fn effort(&self, &region: &B) -> f32 {
        let board = Looped { cells: region, loops: B::EMPTY }.simplified(&self.frame);
        effort(log_effort(&self.frame, board, &self.weights, OneBoard))
    }
}
