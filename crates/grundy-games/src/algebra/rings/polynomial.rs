//! Polynomials in several letters over a prime field.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use grundy_core::{Error, Result};

/// F_p, for a prime below 2^63.
#[derive(Clone, Copy)]
pub struct Field(pub u64);

impl Field {
    pub fn reduce(self, n: u128) -> u64 {
        u64::try_from(n).map_or_else(|_| (n % u128::from(self.0)) as u64, |n| n % self.0)
    }

    pub fn add(self, a: u64, b: u64) -> u64 {
        (a + b) % self.0
    }

    pub fn negate(self, a: u64) -> u64 {
        if a == 0 { 0 } else { self.0 - a }
    }

    pub fn times(self, a: u64, b: u64) -> u64 {
        self.reduce(u128::from(a) * u128::from(b))
    }

    pub fn power(self, a: u64, exponent: u64) -> u64 {
        binary(exponent).fold(1, |power, odd| self.times(self.times(power, power), if odd { a } else { 1 }))
    }

    pub fn inverse(self, a: u64) -> u64 {
        if a == 1 { 1 } else { self.power(a, self.0 - 2) }
    }
}

/// The bits of `n`, highest first.
pub fn binary(n: u64) -> impl Iterator<Item = bool> {
    (0..u64::BITS - n.leading_zeros()).rev().map(move |bit| n >> bit & 1 == 1)
}

/// The order is by degree and then lexicographic, so no division raises a degree.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Monomial {
    pub degree: u64,
    pub exponents: Vec<u64>,
}

impl Monomial {
    pub fn new(exponents: Vec<u64>) -> Result<Self> {
        let degree = exponents.iter().try_fold(0u64, |sum, &exponent| sum.checked_add(exponent));
        Ok(Self { degree: degree.ok_or_else(|| Error::budget("a degree reaches 2**64"))?, exponents })
    }

    pub fn one(letters: usize) -> Self {
        Self { degree: 0, exponents: vec![0; letters] }
    }

    pub fn power(letters: usize, letter: usize, degree: u64) -> Self {
        Self { degree, exponents: (0..letters).map(|i| if i == letter { degree } else { 0 }).collect() }
    }

    fn zip(&self, other: &Self, with: impl Fn(u64, u64) -> u64) -> Vec<u64> {
        self.exponents.iter().zip(&other.exponents).map(|(&a, &b)| with(a, b)).collect()
    }

    /// The product, whose degree must be known to fit.
    pub fn times(&self, other: &Self) -> Self {
        Self { degree: self.degree + other.degree, exponents: self.zip(other, |a, b| a + b) }
    }

    pub fn over(&self, divisor: &Self) -> Self {
        Self { degree: self.degree - divisor.degree, exponents: self.zip(divisor, |a, b| a - b) }
    }

    pub fn lcm(&self, other: &Self) -> Result<Self> {
        Self::new(self.zip(other, u64::max))
    }

    pub fn divides(&self, other: &Self) -> bool {
        self.degree <= other.degree && self.exponents.iter().zip(&other.exponents).all(|(a, b)| a <= b)
    }

    /// Whether it has no other letter.
    pub fn is_power_of(&self, letter: usize) -> bool {
        self.exponents[letter] == self.degree
    }
}

/// The non-zero coefficients.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Polynomial(pub BTreeMap<Monomial, u64>);

impl From<Monomial> for Polynomial {
    fn from(monomial: Monomial) -> Self {
        Self([(monomial, 1)].into())
    }
}

impl Polynomial {
    /// The leading monomial of a polynomial that is not 0.
    pub fn lead(&self) -> &Monomial {
        self.0.last_key_value().expect("a non-zero polynomial").0
    }

    pub fn add_term(&mut self, monomial: Monomial, coefficient: u64, field: Field) {
        match self.0.entry(monomial) {
            Entry::Vacant(_) if coefficient == 0 => {}
            Entry::Vacant(entry) => _ = entry.insert(coefficient),
            Entry::Occupied(mut entry) => match field.add(*entry.get(), coefficient) {
                0 => _ = entry.remove(),
                sum => _ = entry.insert(sum),
            },
        }
    }

    /// Adds a multiple of all but the leading term of `other`.
    pub fn add_tail(&mut self, other: &Self, by: &Monomial, scalar: u64, field: Field) {
        for (monomial, &coefficient) in other.0.iter().rev().skip(1) {
            self.add_term(monomial.times(by), field.times(coefficient, scalar), field);
        }
    }

    pub fn monic(mut self, field: Field) -> Self {
        let inverse = field.inverse(self.0[self.lead()]);
        self.0.values_mut().for_each(|coefficient| *coefficient = field.times(*coefficient, inverse));
        self
    }

    pub fn show(&self, letters: &[char]) -> String {
        let term = |(monomial, &coefficient): (&Monomial, &u64)| {
            let number = (coefficient != 1 || monomial.degree == 0).then(|| coefficient.to_string());
            let powers =
                letters.iter().zip(&monomial.exponents).filter_map(|(letter, exponent)| match exponent {
                    0 => None,
                    1 => Some(letter.to_string()),
                    _ => Some(format!("{letter}^{exponent}")),
                });
            Vec::from_iter(number.into_iter().chain(powers)).join("*")
        };
        if self.0.is_empty() { "0".into() } else { Vec::from_iter(self.0.iter().rev().map(term)).join("+") }
    }
}
