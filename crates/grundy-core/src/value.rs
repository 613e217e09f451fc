//! Conventions, outcomes and Grundy values.

use std::fmt;
use std::ops::{BitXor, BitXorAssign};

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

/// Who wins when no move is left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Convention {
    /// Whoever moves last wins.
    #[default]
    Normal,
    /// Whoever moves last loses.
    Misere,
}

impl Convention {
    /// The Grundy value of a position with no option.
    #[doc(hidden)]
    pub fn terminal_value(self) -> u32 {
        u32::from(self == Convention::Misere)
    }
}

impl fmt::Display for Convention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Convention::Normal => "normal",
            Convention::Misere => "misere",
        })
    }
}

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// The next player, who is to move.
    N,
    /// The previous player.
    P,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Outcome::N => "N",
            Outcome::P => "P",
        })
    }
}

/// A Grundy value, of any size and in either convention. It has no XOR, since misère values do not add.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(BigUint);

impl Value {
    /// The value, if it is an integer that fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.0.to_u64()
    }

    /// The outcome of a position with this value.
    pub fn outcome(&self) -> Outcome {
        if self.0.is_zero() { Outcome::P } else { Outcome::N }
    }

    #[doc(hidden)]
    pub fn new(value: impl Into<BigUint>) -> Self {
        Self(value.into())
    }

    #[doc(hidden)]
    pub fn integer(&self) -> &BigUint {
        &self.0
    }
}

impl PartialEq<u64> for Value {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A value in normal play. The nimber of a disjunctive sum is the XOR of those of its parts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Nimber(pub Value);

impl BitXorAssign<&Nimber> for Nimber {
    fn bitxor_assign(&mut self, other: &Nimber) {
        self.0.0 ^= &other.0.0;
    }
}

impl BitXor<&Nimber> for Nimber {
    type Output = Nimber;

    fn bitxor(mut self, other: &Nimber) -> Nimber {
        self ^= other;
        self
    }
}
