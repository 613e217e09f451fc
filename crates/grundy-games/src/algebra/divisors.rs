//! The divisors of a number that have a given count of prime factors.

use std::collections::BTreeMap;
use std::ops::ControlFlow::Continue;

use grundy_core::{Budget, Flow, Result};
use num_bigint::BigUint;
use num_traits::One;

use super::factor::{factors, small_factor};

/// Primes with their exponents.
pub type Factors = BTreeMap<BigUint, u64>;

/// One such divisor, and the way to the next.
pub struct Divisor<'a> {
    of: &'a Factors,
    exponents: Vec<u64>,
}

impl<'a> Divisor<'a> {
    /// The first with `count` prime factors. The number must have that many.
    pub fn first(of: &'a Factors, count: u64) -> Self {
        let mut divisor = Self { of, exponents: vec![0; of.len()] };
        divisor.fill(of.len(), count);
        divisor
    }

    /// Shares `count` among the first `places` primes, the smallest first.
    fn fill(&mut self, places: usize, mut count: u64) {
        for (exponent, &most) in self.exponents[..places].iter_mut().zip(self.of.values()) {
            *exponent = most.min(count);
            count -= *exponent;
        }
    }

    /// Steps to the next. After the last it goes back to the first, and says no.
    pub fn advance(&mut self) -> bool {
        let mut before = 0;
        for (place, &most) in self.of.values().enumerate() {
            if before > 0 && self.exponents[place] < most {
                self.exponents[place] += 1;
                self.fill(place, before - 1);
                return true;
            }
            before += self.exponents[place];
        }
        self.fill(self.of.len(), before);
        false
    }

    pub fn value(&self) -> BigUint {
        self.of.keys().zip(&self.exponents).map(|(prime, &exponent)| prime.pow(exponent as u32)).product()
    }
}

/// Gives the divisors of `n >= 1` with `count` prime factors, apart from `n`. Without `all`, one may be enough, and
/// `n` is then factored only if it must be.
pub fn proper_divisors(
    n: &BigUint,
    count: u64,
    all: bool,
    budget: &Budget,
    to: &mut dyn FnMut(BigUint) -> Flow,
) -> Result<Flow> {
    let plain = match count {
        0 => Some(BigUint::one()),
        1 if !all => small_factor(n).map(BigUint::from),
        _ => None,
    };
    if let Some(divisor) = plain {
        return Ok(if divisor == *n { Continue(()) } else { to(divisor) });
    }
    if count >= n.bits() {
        return Ok(Continue(()));
    }
    let factors = factors(n, budget)?;
    if count >= factors.values().sum() {
        return Ok(Continue(()));
    }
    let mut divisor = Divisor::first(&factors, count);
    loop {
        let flow = to(divisor.value());
        if flow.is_break() || !divisor.advance() {
            return Ok(flow);
        }
        budget.poll()?;
    }
}
