//! Periods of families of positions.

use num_bigint::BigInt;

use crate::Value;

/// From the index `preperiod` on, the term `period` places later is larger by `saltus`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Period {
    /// The first index from which it holds.
    pub preperiod: u64,
    /// The least period.
    pub period: u64,
    /// What each period adds.
    pub saltus: BigInt,
}

/// A sequence whose period is wanted. It is made from one position by letting some of its integers vary. They are
/// named by their places among the integers of its call, from 0.
#[derive(Clone, Copy, Debug)]
pub enum Sequence<'a> {
    /// The values, as this integer runs through 0, 1, 2 and so on.
    Values(usize),
    /// The positions of this value as two integers vary: for each smaller one, the larger one if there is any.
    Positions([usize; 2], &'a Value),
}

impl Period {
    /// No period is believed on fewer terms than this.
    pub const MIN_TERMS: usize = 16;

    /// Whether a period that holds on the last `seen` of `len` terms is worth reporting: it holds on more than half of them,
    /// and four times over. By Fine and Wilf's theorem any other such period is a multiple of the least, and begins no earlier.
    pub fn is_believable(period: usize, seen: usize, len: usize) -> bool {
        seen >= (4 * period).max(Self::MIN_TERMS) && 2 * seen > len
    }

    /// The least period of terms that begin at the index `first`, and are known to repeat after `period` from
    /// `start` on. `term` is asked below `start + period` only, and must leave out the `slope` that each index adds.
    pub fn least<T: PartialEq>(
        term: impl Fn(u64) -> T,
        first: u64,
        start: u64,
        period: u64,
        slope: u64,
    ) -> Self {
        // The periods of a cycle are the multiples of the least, so prime factors can be taken out one by one.
        let (mut least, mut rest, mut factor) = (period, period, 2);
        while rest > 1 {
            if rest.is_multiple_of(factor) {
                rest /= factor;
                let shorter = least / factor;
                if (start..start + least - shorter).all(|index| term(index) == term(index + shorter)) {
                    least = shorter;
                }
            } else {
                factor = if factor * factor > rest { rest } else { factor + 1 };
            }
        }
        let exception = (first..start).rfind(|&index| term(index) != term(index + least));
        Self {
            preperiod: exception.map_or(first, |last| last + 1),
            period: least,
            saltus: (slope * least).into(),
        }
    }
}
