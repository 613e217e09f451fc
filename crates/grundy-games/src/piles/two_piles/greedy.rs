//! Pairs (a_n, a_n + n) in which, after some listed ones, a_n is the least number in no earlier pair.
//!
//! The pairs hold every number once, apart from e repeats among those listed. So once a_n is past them it is x + j,
//! where x = n - e and j counts the larger members below a_n. Pair i has one if a_i + i < x + j, and as a_i
//! increases, those are the pairs with a_i <= x. Thus the terms around n follow from those around n / phi, which is
//! n without its last Zeckendorf digit.

use std::array;

use grundy_core::{Budget, Error, Result};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::Pair;

/// No a_n is further than this from n phi. If that holds below n, then j - x / phi is from -26 / phi to
/// 26 / phi + 1, and a_n - n phi is that less e phi. With e <= 6 it is again within 26. `after` checks the first terms.
pub const DRIFT: u8 = 26;

/// The terms this far to each side of n / phi are enough for those this far to each side of n, given `DRIFT`.
const RADIUS: usize = 64;

/// The recursion starts from the terms around an index from this to phi times this, which are all in the table.
const START: usize = 200;
const TABLE: usize = 400;

/// The work is quadratic in the length of n. Up to this many bits it needs no budget.
pub const QUICK_BITS: u64 = 1 << 14;

pub struct Greedy {
    listed: usize,
    repeats: i32,
    first: [i32; TABLE],
}

impl Greedy {
    pub const fn after(listed: &[(u8, u8)]) -> Self {
        let (mut first, mut used) = ([0; TABLE], [false; 3 * TABLE]);
        let (mut n, mut mex, mut repeats) = (0, 0, 0);
        while n < TABLE {
            while used[mex] {
                mex += 1;
            }
            let (a, b) =
                if n < listed.len() { (listed[n].0 as usize, listed[n].1 as usize) } else { (mex, mex + n) };
            repeats += (used[a] as i32) + (used[b] || a == b) as i32;
            (used[a], used[b], first[n]) = (true, true, a as i32);
            assert!(repeats <= 6 && (1000 * a).abs_diff(1618 * n) < 1000 * (DRIFT as usize - 1));
            n += 1;
        }
        Self { listed: listed.len(), repeats, first }
    }

    /// The pairs past the listed ones whose difference is within `radius` of `n`. That is at most `RADIUS`.
    pub fn around(&self, n: &BigUint, radius: u8, budget: Option<&Budget>) -> Result<Vec<Pair>> {
        let radius = usize::from(radius);
        if let Some(n) = n.to_usize().filter(|&n| n < TABLE - RADIUS) {
            let pair = |n: usize| [self.first[n] as usize, self.first[n] as usize + n].map(BigUint::from);
            return Ok((n.saturating_sub(radius).max(self.listed)..=n + radius).map(pair).collect());
        }
        if budget.is_none() && n.bits() > QUICK_BITS {
            return Err(Error::budget("the piles are too long"));
        }
        let (base, window) = self.window(n, budget)?;
        let pair = |place: usize| {
            let a = (&base + window[place]).into_parts().1;
            let b = &a + n + place - RADIUS;
            [a, b]
        };
        Ok((RADIUS - radius..=RADIUS + radius).map(pair).collect())
    }

    /// A base, and the terms within `RADIUS` of `n` less that base.
    fn window(&self, n: &BigUint, budget: Option<&Budget>) -> Result<(BigInt, [i32; 2 * RADIUS + 1])> {
        let poll = || budget.map_or(Ok(()), Budget::poll);
        // Neighbouring Fibonacci numbers. A digit is worth the lower, and adds the upper to the base.
        let (mut lower, mut upper) = (BigUint::from(1u32), BigUint::from(2u32));
        while upper <= *n {
            poll()?;
            lower += &upper;
            std::mem::swap(&mut lower, &mut upper);
        }
        let (mut rest, mut base) = (n.clone(), BigUint::ZERO);
        // The digits so far make the index c, and without their last they make c'. The window is counted from c + c'.
        let (mut index, mut shorter, mut last_digit, mut window) = (0, 0, 0, [0; 2 * RADIUS + 1]);
        while lower != upper {
            poll()?;
            let digit = usize::from(rest >= lower);
            if digit == 1 {
                rest -= &lower;
                base += &upper;
            }
            // The new index is the old c + c' and this much.
            let carry = digit + std::mem::replace(&mut last_digit, digit);
            if index < START {
                (index, shorter) = (index + shorter + carry, index);
                if index >= START {
                    window =
                        array::from_fn(|place| self.first[index + place - RADIUS] - (index + shorter) as i32);
                }
            } else {
                let (before, mut count) = (window, 0);
                for (place, term) in window.iter_mut().enumerate() {
                    let x = place as i32 - RADIUS as i32 - self.repeats;
                    count += before[count..].iter().take_while(|&&a| a <= x + carry as i32).count();
                    *term = x + count as i32 - RADIUS as i32;
                }
            }
            upper -= &lower;
            std::mem::swap(&mut lower, &mut upper);
        }
        // The digits moved up one place are c + c' and the last digit.
        Ok((BigInt::from(base) - last_digit, window))
    }
}
