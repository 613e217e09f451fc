//! What the searches for options of one value share.

use grundy_core::{Budget, Error, Result, Sink};
use num_bigint::BigInt;

use super::rules::Board;

/// Why a hunt ends early.
pub enum Stop {
    Enough,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Stop::Failed(error)
    }
}

pub type Step = Result<(), Stop>;

/// Receives the options that are found.
pub struct Hunt<'a> {
    pub board: &'a Board,
    /// Whether all are wanted, each once.
    pub all: bool,
    pub budget: &'a Budget,
    pub to: Sink<'a>,
}

impl Hunt<'_> {
    pub fn run(mut self, search: impl FnOnce(&mut Self) -> Step) -> Result<()> {
        match search(&mut self) {
            Err(Stop::Failed(error)) => Err(error),
            _ => Ok(()),
        }
    }

    pub fn found(&mut self, option: &[BigInt]) -> Step {
        let flow = (self.to)(self.board.move_to(option.iter().map(|pile| pile.magnitude().clone())));
        if self.all && flow.is_continue() { Ok(self.budget.poll()?) } else { Err(Stop::Enough) }
    }

    /// Gives every way to set the piles `free` of `option`. `range` has the number of them that are set already, and
    /// gives the least and the greatest size of the next one from which the rest can be set.
    pub fn walk(
        &mut self,
        mut option: Vec<BigInt>,
        free: &[usize],
        mut range: impl FnMut(usize, &[BigInt]) -> Result<(BigInt, BigInt)>,
    ) -> Step {
        let mut floors = Vec::new();
        loop {
            while let Some(&pile) = free.get(floors.len()) {
                self.budget.poll()?;
                let (least, most) = range(floors.len(), &option)?;
                assert!(least <= most, "a range with no option");
                option[pile] = most;
                floors.push(least);
            }
            self.found(&option)?;
            let Some(depth) = (0..free.len()).rfind(|&depth| option[free[depth]] > floors[depth]) else {
                return Ok(());
            };
            option[free[depth]] -= 1;
            floors.truncate(depth + 1);
        }
    }
}

/// All the positions between two, pile by pile.
#[derive(Clone)]
pub struct Block {
    pub low: Vec<BigInt>,
    pub high: Vec<BigInt>,
}

impl Block {
    /// The positions with at least `take` tokens gone from each pile of the edge. With 1, these are its options.
    pub fn below(piles: &[BigInt], edge: &[usize], take: u32) -> Self {
        let mut block = Self { low: piles.to_vec(), high: piles.to_vec() };
        for &pile in edge {
            block.low[pile] = BigInt::ZERO;
            block.high[pile] -= take;
        }
        block
    }
}
