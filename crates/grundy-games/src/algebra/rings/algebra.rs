//! A finite quotient of a polynomial ring as a vector space, and the ideals that one element adds to an ideal.

use std::collections::BTreeSet;

use grundy_core::{Error, Result};
use hashbrown::HashSet;

use super::groebner::remainder;
use super::polynomial::{Field, Monomial, Polynomial, binary};
use super::space::{Space, Span};
use super::work::Work;

/// A position's options are listed without a look at the clock, so no more elements than this are tried.
pub const MAX_PICKS: usize = 1 << 16;

pub struct Algebra {
    pub space: Space,
    /// The monomials that no leading monomial divides, in increasing order. They are the basis.
    pub monomials: Vec<Monomial>,
    /// Multiplication by each of them.
    table: Vec<Vec<u64>>,
    /// Multiplication by each of some generators of the radical J.
    radical: Vec<Vec<u64>>,
    /// J^0, J^1 and so on, down to 0.
    powers: Vec<Span>,
    /// How many of the monomials are letters. They follow 1.
    letters: usize,
    /// How many elements are tried for the options of the whole ring.
    pub breadth: usize,
}

impl Algebra {
    /// The quotient by a Gröbner basis, or an error if it is too large to search.
    pub fn new(basis: &[Polynomial], letters: usize, field: Field, work: &mut Work) -> Result<Self> {
        let space = Space::new(field);
        let (mut monomials, mut open) = (Vec::new(), BTreeSet::from([Monomial::one(letters)]));
        while let Some(monomial) = open.pop_first() {
            work.spend(basis.len())?;
            if !basis.iter().any(|g| g.lead().divides(&monomial)) {
                open.extend((0..letters).map(|letter| monomial.times(&Monomial::power(letters, letter, 1))));
                monomials.push(monomial);
            }
            if monomials.len() > space.capacity() {
                let (p, most) = (field.0, space.capacity());
                return Err(Error::budget(format!(
                    "a search takes rings of dimension up to {most} over F_{p}"
                )));
            }
        }
        let mut product = |a: &Monomial, b: &Monomial| {
            let terms = remainder(a.times(b).into(), basis, field, work)?.0;
            let place = |monomial| monomials.binary_search(monomial).expect("a member of the basis");
            Ok(terms.iter().map(|(monomial, c)| c * space.unit(place(monomial))).sum())
        };
        let table = monomials.iter().map(|a| monomials.iter().map(|b| product(a, b)).collect());
        let table = table.collect::<Result<_>>()?;
        let letters = monomials.iter().filter(|monomial| monomial.degree == 1).count();
        let mut algebra =
            Self { space, monomials, table, radical: Vec::new(), powers: Vec::new(), letters, breadth: 0 };
        algebra.filter_by_radical();
        match algebra.picks(&[]) {
            Some(picks) => Ok(Self { breadth: picks.len(), ..algebra }),
            None => {
                Err(Error::budget(format!("a search takes rings with up to {MAX_PICKS} elements to try")))
            }
        }
    }

    fn units(&self) -> impl Iterator<Item = u64> {
        (0..self.monomials.len()).map(|i| self.space.unit(i))
    }

    /// Multiplication by `a`. Its columns span the ideal (a).
    fn multiples(&self, a: u64) -> Vec<u64> {
        self.table.iter().map(|monomial| self.space.apply(monomial, a)).collect()
    }

    pub fn polynomial(&self, a: u64) -> Polynomial {
        let terms = self.monomials.iter().cloned().enumerate().map(|(i, m)| (m, self.space.coordinate(a, i)));
        Polynomial(terms.filter(|&(_, coefficient)| coefficient != 0).collect())
    }

    /// The bare rule: each non-zero element of the quotient by `ideal`, from the least, with the ideal that it leaves.
    pub fn plain_options(&self, ideal: &[u64]) -> impl Iterator<Item = (u64, Span)> {
        let (free, mut elements) = (self.complement(ideal.to_vec(), self.units()), Vec::new());
        self.space.coset(0, &free, &mut elements);
        elements.into_iter().skip(1).map(|a| {
            let mut larger = ideal.to_vec();
            self.multiples(a).into_iter().for_each(|multiple| _ = self.space.insert(&mut larger, multiple));
            (a, larger)
        })
    }

    /// Those of `vectors` that are independent of `span` and of the ones before.
    fn complement(&self, mut span: Span, vectors: impl Iterator<Item = u64>) -> Vec<u64> {
        vectors.filter(|&v| self.space.insert(&mut span, v)).collect()
    }

    /// Adds to an ideal the one that `elements` generate. The list is left empty.
    fn generate(&self, ideal: &mut Span, elements: &mut Vec<u64>) {
        while let Some(a) = elements.pop() {
            if self.space.insert(ideal, a) {
                elements
                    .extend(self.table[1..=self.letters].iter().map(|letter| self.space.apply(letter, a)));
            }
        }
    }

    /// Adds Ja to an ideal.
    fn add_radical_times(&self, a: u64, ideal: &mut Span, spare: &mut Vec<u64>) {
        spare.extend(self.radical.iter().map(|generator| self.space.apply(generator, a)));
        self.generate(ideal, spare);
    }

    /// The p-th power is linear, and J is the kernel of a high power of it.
    fn nilpotents(&self) -> Vec<u64> {
        let (space, times) = (self.space, |a, b| self.space.apply(&self.multiples(a), b));
        let power = |a| binary(space.field.0).fold(1, |b, odd| times(times(b, b), if odd { a } else { 1 }));
        let frobenius: Vec<u64> = self.units().map(power).collect();
        let (mut images, mut expander) = (Vec::<(u64, u64)>::new(), Vec::new());
        for mut source in self.units() {
            let mut image = frobenius.iter().fold(source, |a, _| space.apply(&frobenius, a));
            for &(row, row_source) in &images {
                let scalar = space.clearing(image, row);
                image = space.add(image, space.scale(row, scalar));
                source = space.add(source, space.scale(row_source, scalar));
            }
            match image {
                0 => expander.push(source),
                _ => images.push((space.monic(image), space.scale(source, space.normaliser(image)))),
            }
        }
        expander
    }

    fn filter_by_radical(&mut self) {
        let mut radical = Span::new();
        for a in self.nilpotents() {
            if self.space.reduce(&radical, a) != 0 {
                self.generate(&mut radical, &mut vec![a]);
                self.radical.push(self.multiples(a));
            }
        }
        let next = |power: &Span| {
            let mut next = Span::new();
            power.iter().for_each(|&a| self.add_radical_times(a, &mut next, &mut Vec::new()));
            (!power.is_empty()).then_some(next)
        };
        self.powers = std::iter::successors(Some(self.units().collect()), next).collect();
    }

    /// One element of the quotient by I from each orbit of the scalars and the units 1 + J, unless there are too many.
    /// In a local ring with residue field F_p that is one for each principal ideal. No quotient has more than the ring.
    ///
    /// The element is chosen modulo J, then modulo J^2, and so on. Once a is fixed modulo J^k, a unit 1 + j changes
    /// what follows by ja modulo J^(k+1). So only the directions of J^k outside I + Ja + J^(k+1) matter.
    fn picks(&self, ideal: &[u64]) -> Option<Vec<u64>> {
        let (space, mut picks, mut spare) = (self.space, Vec::new(), Vec::new());
        let coset = |start, directions: &[u64], out: &mut Vec<u64>| {
            let count = space.field.0.checked_pow(directions.len() as u32)?;
            (count <= (MAX_PICKS - out.len()) as u64).then(|| space.coset(start, directions, out))
        };
        for [power, next_power] in self.powers.array_windows() {
            let mut below = next_power.clone();
            ideal.iter().for_each(|&row| _ = space.insert(&mut below, row));
            let layer = self.complement(below.clone(), power.iter().copied());
            if layer.is_empty() {
                break;
            }
            let mut finer = Vec::new();
            for a in picks {
                let mut fixed = below.clone();
                self.add_radical_times(a, &mut fixed, &mut spare);
                coset(a, &self.complement(fixed, layer.iter().copied()), &mut finer)?;
            }
            (0..layer.len()).try_for_each(|i| coset(layer[i], &layer[..i], &mut finer))?;
            picks = finer;
        }
        Some(picks)
    }

    /// As [`plain_options`](Self::plain_options), with only the least element of each orbit.
    pub fn options(&self, ideal: &[u64]) -> Vec<(u64, Span)> {
        let mut spare = Vec::new();
        let option = |a| {
            let mut larger = ideal.to_vec();
            self.add_radical_times(a, &mut larger, &mut spare);
            let least = self.space.monic(self.space.reduce(&larger, a));
            spare.push(a);
            self.generate(&mut larger, &mut spare);
            (least, larger)
        };
        let mut options: Vec<_> = self.picks(ideal).expect("few elements").into_iter().map(option).collect();
        options.sort_unstable_by_key(|&(least, _)| least);
        options
    }
}

/// Keeps the first element that leaves each ideal.
pub fn distinct(options: impl IntoIterator<Item = (u64, Span)>) -> impl Iterator<Item = (u64, Span)> {
    let mut seen = HashSet::new();
    options.into_iter().filter(move |(_, ideal)| seen.insert(ideal.clone()))
}
