//! The automata of the formulas that have no other within them.

use grundy_core::{Error, Result};
use grundy_logic::{Bitwise, Numeration, Var};
use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use crate::dfa::sorted;
use crate::digits::{recurrence, word};
use crate::{Automata, Dfa};

/// Variables that no logic reaches.
const SPARE: [Var; 4] = [Var(u32::MAX - 3), Var(u32::MAX - 2), Var(u32::MAX - 1), Var(u32::MAX)];

/// A larger constant is read from a track of its own, since a carry would have to count up to it.
const SMALL: i64 = 40;

/// The sizes of the factors of one constraint, in all. It has about as many states.
const MAX_FACTORS: i64 = 1 << 17;

/// The sum so far, as multiples of the next place and of the one below, or its sign once that is sure.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Carry {
    Open(i64, i64),
    Sure(bool),
}

impl Automata {
    /// The variables have just these values. They are distinct.
    pub fn point(&self, vars: &[Var], numbers: &[BigUint]) -> Result<Dfa> {
        let all = sorted(vars.iter().copied());
        let (word, own) = (word(numbers, self.numeration), self.spelling(vars, &all)?);
        let step = |read: Option<usize>, letter: usize| match read? {
            0 if letter == 0 => read,
            read => (word.get(read) == Some(&own[letter])).then_some(read + 1),
        };
        self.build(all, Some(0), step, |read| read == Some(word.len()))
    }

    /// The multiples of distinct variables and the constant add to 0, or if it is no equation, to 0 or more.
    pub fn linear(&self, sum: &[(Var, BigInt)], constant: &BigInt, is_equation: bool) -> Result<Dfa> {
        let Some(constant) = constant.to_i64().filter(|constant| (-SMALL..=SMALL).contains(constant)) else {
            let with_track =
                self.linear(&[sum, &[(SPARE[0], constant.signum())]].concat(), &BigInt::ZERO, is_equation)?;
            let own = self.point(&SPARE[..1], std::slice::from_ref(constant.magnitude()))?;
            return self.join(&SPARE[..1], vec![with_track, own]);
        };
        if sum.iter().map(|(_, times)| times.abs()).sum::<BigInt>() > MAX_FACTORS.into() {
            return Err(Error::budget(format!(
                "a factor or a divisor above {MAX_FACTORS} needs too many states"
            )));
        }
        let mut sum =
            Vec::from_iter(sum.iter().map(|(var, times)| (*var, times.to_i64().expect("a small factor"))));
        sum.sort_unstable();
        let (vars, factors): (Vec<_>, Vec<_>) = sum.into_iter().unzip();
        // What is still to be read of a number is less than the next place. So a sum that is past these keeps its sign.
        let past =
            |sign: i64| factors.iter().map(|&times| (-sign * times).max(0)).sum::<i64>() + constant.abs() + 1;
        let (sums, high, low) = (self.weighted(&factors)?, past(1), -past(-1));
        // A place below is worth between `last` and half of the next, and the one below the lowest is worth `last`.
        let (m, last) = (recurrence(self.numeration), i64::from(self.numeration == Numeration::Zeckendorf));
        let step = |carry, letter: usize| {
            let Carry::Open(s, t) = carry else { return carry };
            let (s, t) = match m {
                None => (self.numeration.radix() as i64 * s + sums[letter], 0),
                Some(m) => (i64::from(m) * s + t + sums[letter], s),
            };
            let doubled = [2 * (s + last * t), 2 * s + t];
            match () {
                () if doubled.iter().all(|&end| end >= 2 * high) => Carry::Sure(true),
                () if doubled.iter().all(|&end| end <= 2 * low) => Carry::Sure(false),
                () => Carry::Open(s, t),
            }
        };
        let accepts = |carry| match carry {
            Carry::Open(s, t) => {
                (0..=if is_equation { 0 } else { i64::MAX }).contains(&(s + last * t + constant))
            }
            Carry::Sure(is_positive) => is_positive && !is_equation,
        };
        self.only_words(self.build(vars, Carry::Open(0, 0), step, accepts)?)
    }

    fn lacks(&self, what: &str) -> Error {
        Error::input(format!("{what} cannot be read from digits in {}", self.numeration))
    }

    pub(crate) fn bits(&self, operation: Bitwise, vars: [Var; 3]) -> Result<Dfa> {
        if self.numeration != Numeration::Base(2) {
            return Err(self.lacks("an operation on bits"));
        }
        let fits = |letter: usize| {
            let (x, y) = (letter & 1, letter >> 1 & 1);
            letter >> 2 == [x & y, x | y, x ^ y][operation as usize]
        };
        let own =
            self.build(SPARE[..3].to_vec(), true, |holds, letter| holds && fits(letter), |holds| holds)?;
        self.rename(&own, &SPARE[..3], &vars)
    }

    /// A digit 1, and then zeros by so many at a time.
    pub(crate) fn power(&self, var: Var, base: u64) -> Result<Dfa> {
        let radix = self.numeration.radix() as u64;
        let stride = Some(base.ilog(radix))
            .filter(|&stride| recurrence(self.numeration).is_none() && radix.pow(stride) == base);
        let stride = stride.ok_or_else(|| self.lacks(&format!("a power of {base}")))?;
        let step = |zeros: Result<u32, bool>, digit| match (zeros, digit) {
            (Err(true), 0) => zeros,
            (Err(true), 1) => Ok(0),
            (Ok(zeros), 0) => Ok((zeros + 1) % stride),
            _ => Err(false),
        };
        self.build(vec![var], Err(true), step, |zeros| zeros == Ok(0))
    }

    /// For x > 0, floor(αx) is m more than x − 1 with a digit 0 put after it.
    pub(crate) fn beatty(&self, m: u32, vars: [Var; 2]) -> Result<Dfa> {
        if recurrence(self.numeration).map(u32::from) != Some(m) {
            return Err(self.lacks(if m == 1 { "the root of 5" } else { "the root of 2" }));
        }
        let ([x, y, u, v], radix) = (SPARE, self.numeration.radix());
        let step = |next: Option<usize>, letter: usize| {
            next.filter(|&digit| digit == letter % radix).map(|_| letter / radix)
        };
        let shift = self.only_words(self.build(vec![u, v], Some(0), step, |next| next == Some(0))?)?;
        let above = |high, low, by: u32| {
            self.linear(&[(high, 1.into()), (low, (-1).into())], &-BigInt::from(by), true)
        };
        let positive = self.join(&[u, v], vec![shift, above(x, u, 1)?, above(y, v, m)?])?;
        let all = self.or(&positive, &self.point(&[x, y], &[BigUint::ZERO, BigUint::ZERO])?)?;
        self.rename(&all, &[x, y], &vars)
    }
}
