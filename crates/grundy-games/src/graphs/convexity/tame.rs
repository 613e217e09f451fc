//! Both values of a tame position.

use grundy_core::{Convention, Goal};
use num_bigint::BigUint;

pub struct Tame {
    /// In normal play.
    pub value: BigUint,
    /// Its values are 0 and 1 in some order. Otherwise they are equal.
    pub fickle: bool,
}

impl Tame {
    /// A game whose plays all have an odd, or all an even, number of moves.
    pub fn parity(odd: bool) -> Self {
        Self { value: odd.into(), fickle: true }
    }

    pub fn terminal() -> Self {
        Self::parity(false)
    }

    pub fn firm(value: u32) -> Self {
        Self { value: value.into(), fickle: false }
    }

    /// Nim with two heaps.
    pub fn nim(a: &BigUint, b: &BigUint) -> Self {
        Self { value: a ^ b, fickle: a.bits().max(b.bits()) < 2 }
    }

    pub fn under(&self, convention: Convention) -> BigUint {
        &self.value ^ BigUint::from(self.fickle && convention == Convention::Misere)
    }

    pub fn meets(&self, goal: Goal) -> bool {
        self.under(goal.convention) == *goal.value.integer()
    }

    /// The normal values that a tame position with the value of the goal can have.
    pub fn candidates(goal: Goal) -> [BigUint; 2] {
        [0u32, 1].map(|flip| goal.value.integer() ^ BigUint::from(flip))
    }
}
