//! Proves the values of a game for all sizes.
//!
//! Claimed values are the true ones if they are given on a set that play never leaves, play ends, and each is the mex of those of
//! its options. Where the rules and the claim are formulas that automata decide, so is all that. A claim comes from the
//! user's formula, or is learned from a table. Nothing that is learned is trusted.

mod claims;
mod condition;
mod domain;
mod learn;
mod mex;
mod prover;
mod rank;
mod search;
mod sparse;
mod speller;
mod table;
mod theorem;

use grundy_core::{Budget, Result};
use num_bigint::{BigInt, BigUint};

pub use self::prover::compare_with_rules;
pub use self::search::prove;
pub use self::theorem::{Theorem, size};

/// The copies, the game and the arguments of each part of a position.
pub type Parts = Vec<(u64, usize, Vec<BigInt>)>;

/// The games of a statement as they are played, with no translation.
pub trait Games {
    /// The values at some points of a game, which lie end to end. With `outcomes`, 1 stands for every value but 0.
    fn values(
        &mut self,
        game: usize,
        points: (&[u64], usize),
        outcomes: bool,
        budget: &Budget,
    ) -> Result<Vec<u32>>;

    /// Whether a position is won at once and has these options, if the rule soon tells.
    fn agrees(
        &mut self,
        game: usize,
        point: &[BigUint],
        listed: (bool, &[Parts]),
        budget: &Budget,
    ) -> Result<Option<bool>>;
}

/// What is known of one position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Known {
    /// Its value.
    Is(BigUint),
    /// That its value is this or more.
    AtLeast(usize),
}

/// What has come of a statement.
pub enum Verdict {
    /// It holds.
    Proved(Box<Theorem>),
    /// Its formula is wrong where the names have these values, as this is known of the position there.
    Refuted(Vec<BigUint>, Known),
    /// Neither, for this reason.
    Undecided(String),
}
