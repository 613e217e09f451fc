//! Dense families of positions, which a solver can sweep from the bottom up with no hashing.

use std::ops::Range;

use crate::Move;

/// How the positions below a start are laid out.
pub enum Chart {
    /// Two piles.
    Pairs(Pairs),
    /// Any numbering in which options come first.
    Ranked(Box<dyn Ranked>),
}

/// Two unordered piles. A move goes any distance down a line: it lowers one pile, or both by the same amount.
pub struct Pairs {
    /// The piles, in the order written.
    pub start: (u64, u64),
    /// Words the move from the first pair to the second.
    pub narrate: fn((u64, u64), (u64, u64)) -> Move,
}

/// Positions numbered from 0, each after all of its options. The start comes last.
pub trait Ranked: Send + Sync {
    /// The number of positions.
    fn count(&self) -> usize;

    /// The most options that a position has. No value is larger, but for the misère value 1 of a terminal.
    fn most_options(&self) -> usize;

    /// Gives the ranks of the options of each position of `block` in turn, until `each` returns false.
    fn options(&self, block: Range<usize>, each: &mut dyn FnMut(&[usize]) -> bool);

    /// Blocks that cover every rank, in waves. A position's options lie in its own block or in earlier waves,
    /// so the blocks of one wave can be swept at once.
    fn waves(&self) -> Vec<Vec<Range<usize>>>;

    /// Gives every position that has `rank` as an option, until `each` returns false.
    fn parents(&self, rank: usize, each: &mut dyn FnMut(usize) -> bool);

    /// Words the move from the start to its option `rank`.
    fn narrate(&self, rank: usize) -> Move;
}
