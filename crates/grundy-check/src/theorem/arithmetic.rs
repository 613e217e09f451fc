//! The automata of the simplest formulas. Their variables are `Var(0)`, `Var(1)` and so on.

use grundy_core::{Error, Result};
use grundy_logic::{Bitwise, Numeration, Var};
use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive, Zero};

use super::automaton::{Automata, Dfa, letters};

/// A greater constant has a track of its own, so that the carries stay small.
const SMALL: u8 = 8;

pub fn first_vars(count: usize) -> Vec<Var> {
    (0..count as u32).map(Var).collect()
}

/// The places are U(0) = 1 and U(j + 1) = m U(j) + n U(j − 1). This gives m, n and U(−1).
fn recurrence(numeration: Numeration) -> (i128, i128, i128) {
    match numeration {
        Numeration::Base(base) => (base.into(), 0, 0),
        Numeration::Zeckendorf => (1, 1, 1),
        Numeration::Pell => (2, 1, 0),
    }
}

/// U(0), U(1) and so on.
pub fn places(numeration: Numeration) -> impl Iterator<Item = BigUint> {
    let (m, n, before) = recurrence(numeration);
    let first = (BigUint::from(1u8), BigUint::from(before as u128));
    std::iter::successors(Some(first), move |(now, last)| {
        Some((now * m as u128 + last * n as u128, now.clone()))
    })
    .map(|pair| pair.0)
}

/// The e for which the numeration is in a base whose e-th power is this number, where e is positive.
pub fn exponent(numeration: Numeration, power: u64) -> Option<u32> {
    let Numeration::Base(base) = numeration else { return None };
    (1..64).find(|&exponent| u64::from(base).checked_pow(exponent) == Some(power))
}

impl Automata<'_> {
    /// The digits of a number, from the highest.
    pub fn spell(self, number: &BigUint) -> Result<Vec<usize>> {
        let bits = number.bits() as usize;
        let _lease = self.budget.lease(bits.saturating_mul(bits / 4 + 128))?;
        let places = Vec::from_iter(places(self.numeration).take_while(|place| place <= number));
        let (mut rest, mut digits) = (number.clone(), Vec::new());
        for place in places.iter().rev() {
            self.budget.poll()?;
            digits.push((&rest / place).to_usize().expect("a digit"));
            rest %= place;
        }
        Ok(digits)
    }

    /// Just this number.
    fn number(self, var: Var, number: &BigUint) -> Result<Dfa> {
        let digits = self.spell(number)?;
        let step = |read: usize, digit: usize| match (read, digit) {
            (0, 0) => Some(0),
            _ => (digits.get(read) == Some(&digit)).then_some(read + 1),
        };
        self.machine(vec![var], 0, step, |read| read == digits.len())
    }

    /// Some solutions of Σ weight × variable + constant = 0: those whose carries stay within the bound.
    ///
    /// After the digits at the place j, the state (a, b) says that the sum so far is exactly a U(j) + b U(j − 1). So whatever
    /// is dropped, all that is accepted is a solution.
    fn some_solutions(self, weights: &[i128], constant: i128, bound: f64) -> Result<Dfa> {
        let (m, n, before) = recurrence(self.numeration);
        let ratio = (m as f64 + ((m * m + 4 * n) as f64).sqrt()) / 2.0;
        let mut lease = self.budget.empty_lease();
        let mut sums = lease.filled(0, letters(self.numeration, weights.len())?)?;
        for (letter, sum) in sums.iter_mut().enumerate() {
            *sum =
                weights.iter().zip(self.digits(letter)).map(|(weight, digit)| weight * digit as i128).sum();
        }
        let step = |(a, b): (i128, i128), letter: usize| {
            let (a, b) = (m * a + b + sums[letter], n * a);
            ((a as f64 + b as f64 / ratio).abs() <= bound).then_some((a, b))
        };
        let accepts = |(a, b): (i128, i128)| a + b * before + constant == 0;
        self.restricted(&self.machine(first_vars(weights.len()), (0, 0), step, accepts)?)
    }

    /// Where the sum is 0, and where it is natural, unless this bound on the carries loses a solution.
    ///
    /// For all values of the variables, there is just one z for which the sum is z or −z − 1. If the two automata for those
    /// equations find a z everywhere, then they have every solution.
    pub fn compare_within(self, weights: &[i128], constant: i128, bound: f64) -> Result<Option<[Dfa; 2]>> {
        let z = [Var(weights.len() as u32)];
        let above = self.some_solutions(&[weights, &[-1]].concat(), constant, bound)?;
        let below = self.some_solutions(&[weights, &[1]].concat(), constant + 1, bound)?;
        let (natural, negative) = (self.exists(&z, &above)?, self.exists(&z, &below)?);
        let is_total = self.and(&self.not(&natural)?, &self.not(&negative)?)?.is_empty();
        Ok(if is_total { Some([self.with_last_zero(&above)?, natural]) } else { None })
    }

    /// Where Σ weight × variable + constant is 0, and where it is natural.
    pub fn compare(self, weights: &[BigInt], constant: &BigInt) -> Result<[Dfa; 2]> {
        if constant.magnitude() > &SMALL.into() {
            let var = Var(weights.len() as u32);
            let number = self.number(var, constant.magnitude())?;
            let both = self.compare(&[weights, &[constant.signum()]].concat(), &BigInt::zero())?;
            let [zero, natural] = both.map(|dfa| self.exists(&[var], &self.and(&dfa, &number)?));
            return Ok([zero?, natural?]);
        }
        let small = |number: &BigInt| {
            number
                .to_i32()
                .map(i128::from)
                .ok_or_else(|| Error::budget("a factor is too large for an automaton"))
        };
        let (weights, constant) = (weights.iter().map(small).collect::<Result<Vec<_>>>()?, small(constant)?);
        let mut bound = (weights.iter().map(|weight| weight.abs()).sum::<i128>() + constant.abs() + 2) as f64;
        loop {
            match self.compare_within(&weights, constant, bound)? {
                Some(both) => return Ok(both),
                None => bound *= 2.0,
            }
        }
    }

    /// The operation on the first two gives the third, in base 2.
    pub fn bits(self, operation: Bitwise) -> Result<Dfa> {
        let step = |(), letter: usize| {
            let (x, y) = (letter & 1, letter >> 1 & 1);
            let z = match operation {
                Bitwise::And => x & y,
                Bitwise::Or => x | y,
                Bitwise::Xor => x ^ y,
            };
            (letter >> 2 == z).then_some(())
        };
        self.machine(first_vars(3), (), step, |()| true)
    }

    /// The digit 1, and then a multiple of so many zeros.
    pub fn powers(self, exponent: u32) -> Result<Dfa> {
        let step = |zeros: Option<u32>, digit: usize| match (zeros, digit) {
            (None, 1) => Some(Some(0)),
            (_, 0) => Some(zeros.map(|zeros| (zeros + 1) % exponent)),
            _ => None,
        };
        self.machine(first_vars(1), None, step, |zeros| zeros == Some(0))
    }

    /// y = ⌊αx⌋, where α is the limit of the ratio of two places, in Zeckendorf or Pell digits.
    ///
    /// It is 0 at 0. Elsewhere the digits of y − m are those of x − 1 and one more 0.
    pub fn beatty(self) -> Result<Dfa> {
        let ([x, y, u, v], radix) = ([0, 1, 2, 3].map(Var), self.numeration.radix());
        let exceeds = |vars: [Var; 2], by: i128| {
            self.renamed(&self.compare(&[1.into(), (-1).into()], &(-by).into())?[0], &vars)
        };
        let step = |due: usize, letter: usize| (letter % radix == due).then_some(letter / radix);
        let shift = self.restricted(&self.machine(vec![u, v], 0, step, |due| due == 0)?)?;
        let half = self.exists(&[u], &self.and(&exceeds([x, u], 1)?, &shift)?)?;
        let positive =
            self.exists(&[v], &self.and(&half, &exceeds([y, v], recurrence(self.numeration).0)?)?)?;
        let origin = self.and(&self.number(x, &BigUint::zero())?, &self.number(y, &BigUint::zero())?)?;
        self.not(&self.and(&self.not(&positive)?, &self.not(&origin)?)?)
    }
}
