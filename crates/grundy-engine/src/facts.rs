//! Questions about one position's value, and partial answers to them.

pub use grundy_core::mex;
use grundy_core::{Result, Value};
use serde::{Deserialize, Serialize};

/// Values below this can be ruled out one by one. A question about a larger one finds the exact value.
pub const SMALL: u32 = 26;

/// The set of all small values.
pub const ALL_SMALL: u32 = (1 << SMALL) - 1;

/// The set of one value, or the empty set if the value is not small.
#[inline]
pub fn only(value: u32) -> u32 {
    if value < SMALL { 1 << value } else { 0 }
}

/// A sweep or a search computes no value near 2^64, so all larger ones are alike to it.
pub fn capped(value: &Value) -> u64 {
    value.to_u64().unwrap_or(u64::MAX)
}

/// "What is the value, if it lies in this set?"
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Want(pub u32);

impl Want {
    /// The value, whatever it is.
    pub const VALUE: Want = Want(u32::MAX);

    /// Whether the value is this one.
    #[inline]
    pub fn is(value: u32) -> Self {
        if value < SMALL { Want(1 << value) } else { Want::VALUE }
    }

    /// The same question for a part, where the rest of the sum has this nimber.
    #[inline]
    pub fn beside(self, nimber: u32) -> Self {
        if nimber == 0 || self == Want::VALUE {
            return self;
        }
        let (mut rest, mut moved) = (self.0, 0);
        while rest != 0 {
            moved |= Want::is(rest.trailing_zeros() ^ nimber).0;
            rest &= rest - 1;
        }
        Want(moved)
    }
}

/// What is known of a position's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Facts {
    /// It is this.
    Is(u32),
    /// It is not in this set of small values.
    Not(u32),
}

impl Facts {
    pub const NONE: Facts = Facts::Not(0);

    #[inline]
    pub fn answers(self, want: Want) -> bool {
        match self {
            Facts::Is(_) => true,
            Facts::Not(excluded) => want.0 & !excluded == 0,
        }
    }

    /// What they say of a part, where the rest of the sum has this nimber.
    pub fn beside(self, nimber: u32) -> Self {
        match self {
            _ if nimber == 0 => self,
            Facts::Is(value) => Facts::Is(value ^ nimber),
            Facts::Not(excluded) => {
                let values = (0..SMALL).filter(|&value| excluded & only(value) != 0);
                Facts::Not(values.fold(0, |moved, value| moved | only(value ^ nimber)))
            }
        }
    }

    /// All that the two say of one position.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Facts::Not(these), Facts::Not(those)) => Facts::Not(these | those),
            (Facts::Is(_), _) => self,
            (_, Facts::Is(_)) => other,
        }
    }

    /// The small values that are ruled out.
    #[inline]
    pub fn excluded(self) -> u32 {
        match self {
            Facts::Is(value) => ALL_SMALL & !only(value),
            Facts::Not(excluded) => excluded,
        }
    }

    #[inline]
    pub fn value(self) -> Option<u32> {
        match self {
            Facts::Is(value) => Some(value),
            Facts::Not(_) => None,
        }
    }
}

/// Anything that answers questions about the keys of one tree, and remembers.
pub trait Solver<K> {
    /// Facts that answer `want`.
    fn ask(&mut self, key: K, want: Want) -> Result<Facts>;

    /// What is known without any work.
    fn recall(&self, key: K) -> Facts;

    /// Takes note of the keys that will be asked about, in place of any earlier ones. It may evict other long positions.
    fn hold(&mut self, _keys: &[K]) -> Result<()> {
        Ok(())
    }
}
