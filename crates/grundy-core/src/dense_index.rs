//! Dense families of positions, which a solver can sweep from the bottom up with no hashing.

use std::ops::Range;

use num_traits::ToPrimitive;

use crate::{Call, Convention, Data, Move, Result, SolveContext, Source};

/// How the positions below a start are laid out.
pub enum DenseIndex {
    /// Two piles.
    Pairs(Pairs),
    /// Any numbering in which options come first.
    Ranked(Box<dyn Ranked>),
}

/// The integers of a call that place its position in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coordinates {
    /// Some arguments that are written by their places, with a bit for each: `0b11` for `wythoff(3,5)`.
    Arguments(u32),
    /// The members of the first argument, as in `chomp([4,3,1])`.
    Members,
}

impl Coordinates {
    fn places(self, call: &mut Call) -> Option<Vec<&mut Data>> {
        let mut positional =
            call.args.iter_mut().take_while(|arg| arg.keyword.is_none()).map(|arg| &mut arg.data);
        match self {
            Coordinates::Arguments(bits) => {
                let chosen = positional.zip(0..32).filter(|(_, place)| bits >> place & 1 == 1);
                Some(Vec::from_iter(chosen.map(|(data, _)| data)))
                    .filter(|places| places.len() as u32 == bits.count_ones())
            }
            Coordinates::Members => match positional.next()? {
                Data::List(members) | Data::Tuple(members) => Some(members.iter_mut().collect()),
                _ => None,
            },
        }
    }

    /// Takes them out of a call, and leaves `None` in their places. Each must be an integer from 0 to 2^62.
    pub fn take(self, call: &mut Call) -> Option<Vec<u64>> {
        let take = |place| match std::mem::replace(place, Data::None) {
            Data::Int(number) => number.to_u64().filter(|&number| number <= 1 << 62),
            _ => None,
        };
        self.places(call)?.into_iter().map(take).collect()
    }

    /// Puts them into a call.
    pub fn put(self, coordinates: &[u64], call: &mut Call) {
        self.places(call)
            .into_iter()
            .flatten()
            .zip(coordinates)
            .for_each(|(place, &number)| *place = number.into());
    }
}

/// A run of positions whose coordinates differ only in one, which rises by 1 each time.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// The coordinates of the first.
    pub first: &'a [u64],
    /// The one that rises.
    pub axis: usize,
    /// Which play.
    pub convention: Convention,
    /// Whether 1 may stand for every value but 0.
    pub outcomes: bool,
    /// The cells that a table for the whole family is worth.
    pub cells: u64,
}

/// A game that keeps a table of its own, for the positions whose [`Coordinates`] are no larger than its own.
pub trait Lines {
    /// Writes the values of one or more of the first positions of a line, and gives how many.
    fn line(&self, line: Line, values: &mut [u64], context: &SolveContext) -> Result<(usize, Source)>;
}

/// Two unordered piles. A move goes any distance down a line: it lowers one pile, or both by the same amount.
///
/// Two tokens that slide down to square 0, which has room for only one, are declared like this:
///
/// ```
/// # use grundy_core::{Diagonal, PairRules};
/// let rules = PairRules { in_smaller: true, diagonal: Diagonal::Never, origin: false };
/// ```
pub struct Pairs {
    /// Which moves there are.
    pub rules: PairRules,
    /// The piles, in the order written.
    pub start: (u64, u64),
    /// Words the move from the first pair to the second.
    pub narrate: fn((u64, u64), (u64, u64)) -> Move,
}

/// The moves on two piles. The larger pile, or either of two equal ones, can always be lowered by any amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PairRules {
    /// Whether the smaller pile can be lowered too.
    pub in_smaller: bool,
    /// When both can be lowered by the same amount.
    pub diagonal: Diagonal,
    /// Whether (0,0) is a position. If not, it is no start and no option, and (0,1) is the terminal.
    pub origin: bool,
}

/// When the same amount can be taken from both piles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Diagonal {
    /// Never.
    Never,
    /// Always.
    Always,
    /// If neither is emptied, and the larger divided by the smaller, rounded down, stays the same.
    SameQuotient,
}

impl PairRules {
    /// Every move along every line.
    pub const ALL: Self = Self { in_smaller: true, diagonal: Diagonal::Always, origin: true };

    /// What a move in both piles can leave of the smaller one.
    pub fn diagonal_from(self, small: u64, large: u64) -> Range<u64> {
        match self.diagonal {
            Diagonal::Always => u64::from(!self.origin && small == large)..small,
            // The quotient is 1 + floor(difference / small), which grows as the piles fall.
            Diagonal::SameQuotient if small > 0 => (large - small) / (large / small) + 1..small,
            _ => small..small,
        }
    }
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

    /// The rank of the position with these [`Coordinates`], if there is one below the start.
    fn rank_at(&self, coordinates: &[u64]) -> Option<usize>;

    /// Words the move from the start to its option `rank`.
    fn narrate(&self, rank: usize) -> Move;
}
