//! Factors polynomials in one letter over F_p: by degree first, and then as Cantor and Zassenhaus do.

use grundy_core::Result;

use super::polynomial::{Field, binary};
use super::work::Work;

/// Coefficients from the constant up, with no zero at the end.
pub type Dense = Vec<u64>;

pub const X: [u64; 2] = [0, 1];

/// One gcd tests this many degrees, since it costs far more than a product.
const BLOCK: usize = 16;

pub struct Line<'a> {
    pub field: Field,
    pub work: &'a mut Work,
}

impl Line<'_> {
    /// Adds a multiple of `f`, leaving the reduction mod p for later.
    fn accumulate(&mut self, sums: &mut [u128], scalar: u64, f: &[u64]) -> Result<()> {
        if scalar == 0 {
            return Ok(());
        }
        let terms = sums.iter_mut().zip(f);
        if self.field.0 >> 48 == 0 {
            terms.for_each(|(sum, &c)| *sum += u128::from(scalar) * u128::from(c));
        } else {
            terms.for_each(|(sum, &c)| *sum += u128::from(self.field.times(scalar, c)));
        }
        self.work.spend(1 + f.len() / 16)
    }

    fn settle(&self, sums: &[u128]) -> Dense {
        let mut f: Dense = sums.iter().map(|&sum| self.field.reduce(sum)).collect();
        while f.pop_if(|c| *c == 0).is_some() {}
        f
    }

    fn plus(&self, f: &[u64], scalar: u64, g: &[u64]) -> Dense {
        let at = |f: &[u64], i: usize| u128::from(f.get(i).copied().unwrap_or(0));
        self.settle(&Vec::from_iter(
            (0..f.len().max(g.len())).map(|i| at(f, i) + u128::from(scalar) * at(g, i)),
        ))
    }

    pub fn times(&mut self, f: &[u64], g: &[u64]) -> Result<Dense> {
        let mut sums = vec![0; f.len() + g.len()];
        f.iter().enumerate().try_for_each(|(i, &c)| self.accumulate(&mut sums[i..], c, g))?;
        Ok(self.settle(&sums))
    }

    /// The quotient and the remainder.
    fn divide(&mut self, f: &[u64], g: &[u64]) -> Result<(Dense, Dense)> {
        let (field, degree) = (self.field, g.len() - 1);
        let mut sums: Vec<u128> = f.iter().map(|&c| c.into()).collect();
        let (inverse, mut quotient) = (field.inverse(g[degree]), vec![0; f.len().saturating_sub(degree)]);
        for i in (0..quotient.len()).rev() {
            quotient[i] = field.times(field.reduce(sums[i + degree]), inverse);
            self.accumulate(&mut sums[i..], field.negate(quotient[i]), g)?;
        }
        self.work.spend(1 + f.len() / 4)?;
        Ok((quotient, self.settle(&sums[..degree.min(f.len())])))
    }

    fn times_mod(&mut self, f: &[u64], g: &[u64], modulus: &[u64]) -> Result<Dense> {
        let product = self.times(f, g)?;
        Ok(self.divide(&product, modulus)?.1)
    }

    fn power_mod(&mut self, f: &[u64], exponent: u64, modulus: &[u64]) -> Result<Dense> {
        binary(exponent).try_fold(vec![1], |power, odd| {
            let square = self.times_mod(&power, &power, modulus)?;
            if odd { self.times_mod(&square, f, modulus) } else { Ok(square) }
        })
    }

    /// It is monic. `f` is not 0.
    fn gcd(&mut self, f: &[u64], g: &[u64]) -> Result<Dense> {
        let (mut f, mut g) = (f.to_vec(), g.to_vec());
        while !g.is_empty() {
            let rest = self.divide(&f, &g)?.1;
            (f, g) = (g, rest);
        }
        Ok(self.plus(&[], self.field.inverse(f[f.len() - 1]), &f))
    }

    /// The irreducible factors of a monic polynomial with their multiplicities, from the least.
    ///
    /// x^(p^d) - x is the product of the irreducibles whose degrees divide d. Smaller ones are gone from `f` by then.
    pub fn factors(&mut self, mut f: Dense) -> Result<Vec<(Dense, u64)>> {
        let (mut factors, mut frobenius, mut tested) = (Vec::new(), X.to_vec(), 0);
        while 2 * (tested + 1) < f.len() {
            let (mut block, mut product) = (Vec::new(), vec![1]);
            for _ in 0..tested.clamp(1, BLOCK) {
                tested += 1;
                frobenius = self.power_mod(&frobenius, self.field.0, &f)?;
                let test = self.plus(&frobenius, self.field.negate(1), &X);
                product = self.times_mod(&product, &test, &f)?;
                block.push((tested, test));
            }
            if self.gcd(&f, &product)?.len() == 1 {
                continue;
            }
            for (degree, test) in block {
                let all = self.gcd(&f, &test)?;
                for factor in self.split(all, degree)? {
                    let mut count = 0;
                    while let (quotient, rest) = self.divide(&f, &factor)?
                        && rest.is_empty()
                    {
                        (f, count) = (quotient, count + 1);
                    }
                    factors.push((factor, count));
                }
            }
        }
        factors.extend((f.len() > 1).then_some((f, 1)));
        factors.sort_by_cached_key(|(f, _)| (f.len(), Vec::from_iter(f.iter().rev().copied())));
        Ok(factors)
    }

    /// Splits a product of distinct irreducibles of one degree. Modulo each of them the trace of a random element is
    /// a random member of F_p, so about half of them divide its power (p-1)/2 less 1, or for p = 2 the trace less 1.
    fn split(&mut self, product: Dense, degree: usize) -> Result<Vec<Dense>> {
        let (p, mut rng) = (self.field.0, fastrand::Rng::with_seed(0));
        let (mut open, mut factors) = (vec![product], Vec::new());
        while let Some(f) = open.pop() {
            if f.len() <= degree + 1 {
                factors.extend((f.len() > 1).then_some(f));
                continue;
            }
            let random = self.settle(&Vec::from_iter((1..f.len()).map(|_| rng.u64(..p).into())));
            let mut trace = random.clone();
            for _ in 1..degree {
                let conjugates = self.power_mod(&trace, p, &f)?;
                trace = self.plus(&conjugates, 1, &random);
            }
            let character = self.power_mod(&trace, p / 2, &f)?;
            let part = self.gcd(&f, &self.plus(&character, p - 1, &[1]))?;
            open.extend([self.divide(&f, &part)?.0, part]);
        }
        Ok(factors)
    }
}
