//! Rows of pins in normal play, where a move knocks down some pins that stand side by side, anywhere.
//!
//! The values are computed on first use, until Guy and Smith's test proves a period: with e >= 1 and at most t
//! pins a move, g(n + p) = g(n) for e <= n < 2e + p + t implies it for all n >= e. Past that window the longer
//! part of every option has at least e + p pins, and shortening it by p matches the options of n + p with those of n.

use std::ops::ControlFlow::Continue;
use std::sync::LazyLock;

use grundy_core::{Flow, Period};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// One or two pins: the octal game 0.77.
pub static KAYLES: LazyLock<Rows> = LazyLock::new(|| Rows::solve(&[1, 2]));

/// Two pins: the octal game 0.07.
pub static DAWSONS_KAYLES: LazyLock<Rows> = LazyLock::new(|| Rows::solve(&[2]));

pub struct Rows {
    values: Vec<u32>,
    preperiod: usize,
    period: usize,
}

impl Rows {
    fn solve(takes: &[usize]) -> Self {
        let (mut values, most) = (Vec::<u32>::new(), takes.iter().copied().max().unwrap_or(0));
        loop {
            for _ in 0..64 {
                let rests = takes.iter().filter_map(|&take| values.len().checked_sub(take));
                let options = rests.flat_map(|rest| (0..=rest / 2).map(move |left| (left, rest - left)));
                let seen =
                    options.fold(0u64, |seen, (left, right)| seen | 1 << (values[left] ^ values[right]));
                values.push(seen.trailing_ones());
            }
            for period in 1..values.len() / 2 {
                let last_exception = (0..values.len() - period).rfind(|&n| values[n] != values[n + period]);
                let preperiod = last_exception.unwrap_or(0) + 1;
                if 2 * (preperiod + period) + most <= values.len() {
                    return Self { values, preperiod, period };
                }
            }
        }
    }

    /// The least period of the values.
    pub fn period(&self) -> Period {
        Period::least(|pins| self.values[pins as usize], 0, self.preperiod as u64, self.period as u64, 0)
    }

    /// The value of a row of this many pins.
    pub fn value(&self, pins: &BigUint) -> u32 {
        let index = pins.to_usize().filter(|&pins| pins < self.preperiod).unwrap_or_else(|| {
            self.preperiod + ((pins - self.preperiod) % self.period).to_usize().expect("a remainder")
        });
        self.values[index]
    }

    /// Gives each `left` up to `last` for which the rows `left` and `rest - left` together have this value.
    pub fn splits(
        &self,
        rest: &BigUint,
        last: &BigUint,
        value: &BigUint,
        mut each: impl FnMut(&BigUint) -> Flow,
    ) -> Flow {
        let (mut left, mut misses) = (BigUint::ZERO, 0);
        while left <= *last {
            let right = rest - &left;
            misses += 1;
            if value.to_u32() == Some(self.value(&left) ^ self.value(&right)) {
                misses = 0;
                each(&left)?;
            }
            // While both rows are past the pre-period their values repeat, so a whole period of misses is final.
            if misses >= self.preperiod + self.period && right > self.preperiod.into() {
                left = rest - self.preperiod;
            }
            left += 1u32;
        }
        Continue(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_periods_are_the_published_ones() {
        assert_eq!((KAYLES.preperiod, KAYLES.period), (71, 12));
        assert_eq!((DAWSONS_KAYLES.preperiod, DAWSONS_KAYLES.period), (53, 34));
    }

    #[test]
    fn skipping_the_periodic_middle_loses_no_split() {
        for rows in [&*KAYLES, &*DAWSONS_KAYLES] {
            for (rest, value) in (100..420u32).flat_map(|rest| (0..16u32).map(move |value| (rest, value))) {
                let mut found = Vec::new();
                let _ = rows.splits(&rest.into(), &rest.into(), &value.into(), |left| {
                    found.push(left.to_u32().unwrap());
                    Continue(())
                });
                let hits = (0..=rest)
                    .filter(|&left| rows.value(&left.into()) ^ rows.value(&(rest - left).into()) == value);
                assert_eq!(found, hits.collect::<Vec<_>>());
            }
        }
    }
}
