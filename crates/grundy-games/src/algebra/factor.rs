//! Primes, factors and greatest common divisors, within a budget.
//!
//! `num-prime` cannot be stopped, so it is given only what it finishes at once. The loops that can be long are here,
//! and poll. Below 2^64 primality is proved. Above, a prime is a number that passes the Baillie-PSW test, which no
//! composite is known to pass.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use grundy_core::{Budget, Result};
use num_bigint::BigUint;
use num_integer::Integer;
use num_prime::{PrimalityTestConfig, nt_funcs};
use num_traits::{One, ToPrimitive, Zero};

/// The library factors any number of this many bits in a moment.
const QUICK_FACTORS: u64 = 80;

/// It tests any number of this many bits in a moment.
const QUICK_TEST: u64 = 512;

/// Primes of up to this many bits are found by trial division.
const TRIAL_BITS: u64 = 16;

static SMALL_PRIMES: LazyLock<Vec<u64>> = LazyLock::new(|| nt_funcs::primes(1 << TRIAL_BITS));

/// The number of prime factors of `n >= 1`, with multiplicity.
pub fn omega(n: &BigUint, budget: &Budget) -> Result<u64> {
    Ok(factors(n, budget)?.values().sum())
}

/// The primes that divide `n >= 1`, with their exponents.
pub fn factors(n: &BigUint, budget: &Budget) -> Result<BTreeMap<BigUint, u64>> {
    factors_beside(n, &[], budget)
}

/// As [`factors`], where `n` was made from these numbers, so that they may split it at no cost.
pub fn factors_beside(n: &BigUint, sources: &[BigUint], budget: &Budget) -> Result<BTreeMap<BigUint, u64>> {
    assert!(!n.is_zero(), "0 has no factorisation");
    let (mut found, mut rest) = (BTreeMap::new(), n.clone());
    for &prime in SMALL_PRIMES.iter() {
        if rest.bits() <= QUICK_FACTORS {
            break;
        }
        budget.poll()?;
        if (&rest % prime).is_zero() {
            found.insert(prime.into(), divide_out(&mut rest, &prime.into(), budget)?);
        }
    }
    let mut open = vec![(rest, 1)];
    while let Some((mut n, times)) = open.pop() {
        if let Some(small) = n.to_u128().filter(|_| n.bits() <= QUICK_FACTORS) {
            for (prime, exponent) in if small > 1 { nt_funcs::factorize128(small) } else { BTreeMap::new() } {
                *found.entry(prime.into()).or_default() += times * exponent as u64;
            }
        } else if let Some((root, exponent)) = as_power(&n, budget)? {
            open.push((root, times * exponent));
        } else if is_prime(&n, budget)? {
            *found.entry(n).or_default() += times;
        } else {
            let mut shared = sources.iter().map(|source| gcd(&n, source, budget));
            let known =
                shared.find(|shared| !shared.as_ref().is_ok_and(|shared| shared.is_one() || *shared == n));
            let divisor = known.unwrap_or_else(|| rho(&n, budget))?;
            let exponent = divide_out(&mut n, &divisor, budget)?;
            open.extend([(n, times), (divisor, times * exponent)]);
        }
    }
    Ok(found)
}

/// Whether `n` is prime: for certain below 2^64, and by the Baillie-PSW test above.
pub fn is_prime(n: &BigUint, budget: &Budget) -> Result<bool> {
    if let Some(small) = n.to_u64() {
        return Ok(nt_funcs::is_prime64(small));
    }
    if n.bits() <= QUICK_TEST {
        return Ok(nt_funcs::is_prime(n, Some(PrimalityTestConfig::bpsw())).probably());
    }
    for &prime in SMALL_PRIMES.iter() {
        budget.poll()?;
        if (n % prime).is_zero() {
            return Ok(false);
        }
    }
    Ok(passes_miller_rabin(n, budget)? && as_power(n, budget)?.is_none() && passes_lucas(n, budget)?)
}

/// A small prime that divides `n >= 1`, if a moment's trial finds one.
pub fn small_factor(n: &BigUint) -> Option<u64> {
    SMALL_PRIMES.iter().take(((1 << 28) / n.bits()) as usize).copied().find(|&prime| (n % prime).is_zero())
}

/// Whether `n` is prime, if that can be told in a moment.
pub fn is_plainly_prime(n: &BigUint) -> Option<bool> {
    match n.bits() {
        ..=4096 => is_prime(n, &Budget::new(grundy_core::Limits::with_memory(0))).ok(),
        _ => small_factor(n).map(|_| false),
    }
}

/// The greatest common divisor, by Euclid's algorithm.
pub fn gcd(a: &BigUint, b: &BigUint, budget: &Budget) -> Result<BigUint> {
    let (mut a, mut b) = (a.clone(), b.clone());
    while !b.is_zero() {
        if b.bits() > 64 {
            budget.poll()?;
        }
        a %= &b;
        std::mem::swap(&mut a, &mut b);
    }
    Ok(a)
}

/// Divides `n >= 1` by `divisor >= 2` as often as it goes, and says how often. Squaring keeps the divisions few.
fn divide_out(n: &mut BigUint, divisor: &BigUint, budget: &Budget) -> Result<u64> {
    let mut powers = vec![divisor.clone()];
    while let Some(power) = powers.last().filter(|power| 2 * power.bits() <= n.bits() + 1) {
        budget.poll()?;
        if !n.is_multiple_of(power) {
            break;
        }
        powers.push(power * power);
    }
    let mut exponent = 0;
    for (level, power) in powers.iter().enumerate().rev() {
        budget.poll()?;
        let (quotient, remainder) = n.div_rem(power);
        if remainder.is_zero() {
            (*n, exponent) = (quotient, exponent + (1 << level));
        }
    }
    Ok(exponent)
}

/// `n`, which has no small prime factor, as a power with a prime exponent.
fn as_power(n: &BigUint, budget: &Budget) -> Result<Option<(BigUint, u64)>> {
    for &k in SMALL_PRIMES.iter().take_while(|&&k| k * TRIAL_BITS <= n.bits()) {
        budget.poll()?;
        // A root is costly, and few numbers are k-th powers modulo several primes q = 1 mod k.
        let mut moduli = (1..).map(|i| 2 * i * k + 1).filter(|&q| nt_funcs::is_prime64(q)).take(12);
        if moduli.all(|q| (n % q).modpow(&((q - 1) / k).into(), &q.into()) <= BigUint::one()) {
            let root = n.nth_root(k as u32);
            if root.pow(k as u32) == *n {
                return Ok(Some((root, k)));
            }
        }
    }
    Ok(None)
}

/// A proper divisor of a composite number, by Brent's form of Pollard's rho.
fn rho(n: &BigUint, budget: &Budget) -> Result<BigUint> {
    let (mut offset, mut batch) = (1u64, 128);
    loop {
        let (mut hare, mut tortoise, mut product) = (BigUint::from(2u8), BigUint::from(2u8), BigUint::one());
        for step in 1u64.. {
            budget.poll()?;
            hare = (&hare * &hare + offset) % n;
            product = product * (&hare + n - &tortoise) % n;
            if step % batch == 0 {
                match gcd(n, &product, budget)? {
                    divisor if divisor == *n => break,
                    divisor if !divisor.is_one() => return Ok(divisor),
                    _ => {}
                }
            }
            if step.is_power_of_two() {
                tortoise = hare.clone();
            }
        }
        // Every prime turned up in one batch.
        (offset, batch) = (offset + 1, (batch / 2).max(1));
    }
}

/// An even number as an odd one and a count of twos.
fn odd_part(n: BigUint) -> (BigUint, u64) {
    let twos = n.trailing_zeros().unwrap_or(0);
    (n >> twos, twos)
}

/// Whether odd `n` is a strong probable prime to base 2.
fn passes_miller_rabin(n: &BigUint, budget: &Budget) -> Result<bool> {
    let ((odd, twos), mut x) = (odd_part(n - 1u8), BigUint::one());
    for bit in (0..odd.bits()).rev() {
        budget.poll()?;
        x = ((&x * &x) << u8::from(odd.bit(bit))) % n;
    }
    if x.is_one() {
        return Ok(true);
    }
    for _ in 0..twos {
        budget.poll()?;
        if &x + 1u8 == *n {
            return Ok(true);
        }
        x = &x * &x % n;
    }
    Ok(false)
}

/// Whether `n`, which is no square and has no small factor, is an extra strong Lucas probable prime.
fn passes_lucas(n: &BigUint, budget: &Budget) -> Result<bool> {
    let p = (3u64..).find(|p| num_modular::ModularSymbols::jacobi(&BigUint::from(p * p - 4), n) == -1);
    let (p, two) = (BigUint::from(p.expect("a non-residue")), BigUint::from(2u8));
    let (odd, twos) = odd_part(n + 1u8);
    let step = |a: &BigUint, b: &BigUint, less: &BigUint| (a * b + n - less) % n;
    // V(k) and V(k+1).
    let (mut v, mut next) = (two.clone(), p.clone());
    for bit in (0..odd.bits()).rev() {
        budget.poll()?;
        let between = step(&v, &next, &p);
        (v, next) =
            if odd.bit(bit) { (between, step(&next, &next, &two)) } else { (step(&v, &v, &two), between) };
    }
    // U(k) is 0 when 2 V(k+1) = P V(k).
    if (v == two || &v + 2u8 == *n) && next * 2u8 % n == &p * &v % n {
        return Ok(true);
    }
    for _ in 1..twos {
        budget.poll()?;
        if v.is_zero() {
            return Ok(true);
        }
        v = step(&v, &v, &two);
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use grundy_core::{ErrorKind, Limits};

    use super::*;

    fn mersenne(exponent: u32) -> BigUint {
        (BigUint::one() << exponent) - 1u8
    }

    #[test]
    fn products_of_known_primes_come_apart() {
        let (budget, mut rng) = (Budget::new(Limits::with_memory(0)), fastrand::Rng::with_seed(1));
        let primes = [2u64, 3, 65521, 65537, 65539, 1_000_003, 1_000_000_007].map(BigUint::from);
        for round in 0..60 {
            let large = mersenne([61, 89, 127, 521][round % 4]);
            let powers = primes.iter().chain([&large]).map(|p| (p.clone(), rng.u64(..3) * rng.u64(..3)));
            let powers: BTreeMap<_, _> = powers.filter(|power| power.1 > 0).collect();
            let n = powers.iter().map(|(p, &exponent)| p.pow(exponent as u32)).product();
            assert_eq!(factors(&n, &budget).unwrap(), powers);
        }
        assert_eq!(omega(&BigUint::from(12u8).pow(20_000), &budget), Ok(60_000));
    }

    #[test]
    fn the_test_that_polls_agrees_with_the_library() {
        let budget = Budget::new(Limits::with_memory(0));
        for n in (0..4000u32).map(|i| (BigUint::one() << 100) + 2 * i + 1u8) {
            let prime = is_prime(&n, &budget);
            assert_eq!((passes_miller_rabin(&n, &budget), passes_lucas(&n, &budget)), (prime.clone(), prime));
        }
        // A Mersenne number of prime exponent always passes the first half of the test.
        assert_eq!(
            [521, 523, 607, 1061].map(|p| is_prime(&mersenne(p), &budget).unwrap()),
            [true, false, true, false]
        );
    }

    #[test]
    fn hard_numbers_stop_at_the_budget() {
        for n in [mersenne(521) * mersenne(607), mersenne(1_000_003)] {
            let budget =
                Budget::new(Limits { timeout: Some(Duration::from_millis(200)), ..Limits::with_memory(0) });
            assert_eq!(omega(&n, &budget).unwrap_err().kind(), ErrorKind::Budget);
        }
    }
}
