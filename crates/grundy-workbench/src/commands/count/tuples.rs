//! How many K-tuples of positions have each XOR of their values, by the Walsh-Hadamard transform.
//!
//! A character of the XOR group is +1 on p positions and -1 on m. Its sum over the ordered tuples is (p - m)^K. Over the
//! multisets it is the coefficient h_K of x^K in 1 / ((1 - x)^p (1 + x)^m), and taking the logarithmic derivative of that
//! gives (k + 1) h_{k+1} = (p - m) h_k + (p + m + k - 1) h_{k-1}.

use std::collections::BTreeMap;

use grundy_core::{Budget, Error, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

const MAX_VALUE: u64 = (1 << 20) - 1;

/// Of an exact count.
const MAX_BITS: u64 = 1 << 20;

pub struct Tuples {
    pub size: BigUint,
    pub unordered: bool,
    pub modulus: Option<BigUint>,
}

/// It is its own inverse, but for a factor of the length.
fn transform(counts: &mut [BigInt], budget: &Budget) -> Result<()> {
    for half in (0..counts.len().ilog2()).map(|bit| 1 << bit) {
        for low in (0..counts.len()).filter(|low| low & half == 0) {
            budget.poll()?;
            (counts[low], counts[low + half]) =
                (&counts[low] + &counts[low + half], &counts[low] - &counts[low + half]);
        }
    }
    Ok(())
}

impl Tuples {
    /// The sum of a character over the tuples, from its sum over the positions. It may be reduced by `modulus`.
    fn character(
        &self,
        excess: &BigInt,
        total: &BigInt,
        modulus: Option<&BigInt>,
        budget: &Budget,
    ) -> Result<BigInt> {
        if let Some(modulus) = modulus.filter(|_| !self.unordered) {
            return Ok(excess.modpow(&self.size.clone().into(), modulus));
        }
        let size = self.size.to_u32().filter(|&size| u64::from(size) * total.bits() <= MAX_BITS).ok_or_else(
            || {
                let hint = if self.unordered { "take fewer heaps" } else { "give --mod" };
                Error::input(format!("the count may have more than {MAX_BITS} bits")).with_hint(hint)
            },
        )?;
        if !self.unordered {
            return Ok(excess.pow(size));
        }
        let (mut before, mut now) = (BigInt::ZERO, BigInt::one());
        for k in 0..size {
            budget.poll()?;
            (before, now) = (now.clone(), (excess * now + (total + k - 1) * before) / (k + 1));
        }
        Ok(now)
    }

    /// From the number of positions of each value.
    pub fn count(&self, single: &BTreeMap<u64, BigUint>, budget: &Budget) -> Result<BTreeMap<u64, BigUint>> {
        let largest = single.keys().next_back().copied().unwrap_or(0);
        if largest > MAX_VALUE {
            return Err(Error::budget(format!(
                "tuples are counted only for values up to {MAX_VALUE}, and one here is {largest}"
            )));
        }
        let len = (largest as usize + 1).next_power_of_two();
        let (mut lease, mut counts, mut known) =
            (budget.lease(64 * len)?, vec![BigInt::ZERO; len], BTreeMap::new());
        single.iter().for_each(|(&value, count)| counts[value as usize] = count.clone().into());
        transform(&mut counts, budget)?;
        // The division by the length is exact, so it can be done under a modulus that many times larger.
        let (total, modulus) =
            (counts[0].clone(), self.modulus.as_ref().map(|modulus| BigInt::from(modulus * len)));
        for count in &mut counts {
            if !known.contains_key(count) {
                known.insert(count.clone(), self.character(count, &total, modulus.as_ref(), budget)?);
            }
            *count = known[count].clone();
            lease.grow(count.bits() as usize / 4)?;
        }
        transform(&mut counts, budget)?;
        let reduced = |count: BigInt| {
            (modulus.as_ref().map_or(count.clone(), |modulus| count.mod_floor(modulus)) / len).into_parts().1
        };
        Ok((0..).zip(counts.into_iter().map(reduced)).filter(|(_, count)| count.bits() > 0).collect())
    }
}
