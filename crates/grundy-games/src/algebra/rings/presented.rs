//! F_p[letters] modulo some polynomials, and what its Gröbner basis shows of it.

use std::sync::OnceLock;

use grundy_core::{Call, Error, Result};

use super::algebra::Algebra;
use super::groebner;
use super::irreducible::{Dense, Line, X};
use super::polynomial::{Field, Monomial, Polynomial};
use super::work::Work;
use crate::algebra::once;

/// The highest degree that is factored, apart from a power of the letter.
const MAX_DEGREE: u64 = 1 << 16;

pub struct Presented {
    pub field: Field,
    pub letters: Vec<char>,
    relations: Vec<Polynomial>,
    basis: OnceLock<(Vec<Polynomial>, Shape)>,
    irreducibles: OnceLock<Vec<(Dense, u64)>>,
    algebra: OnceLock<Algebra>,
}

/// The ring, once each letter that is a linear function of the others is left out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Zero,
    /// F_p itself.
    Prime,
    /// F_p[y]/(g), where y is this letter.
    Line(usize),
    /// F_p[x,y]/(x^2, g(y), x h(y)), where y is this letter, with deg g - deg h. In a Gröbner basis h divides g.
    Dual(usize, u64),
    /// Any two of `count` letters have the product 0.
    SquareZero {
        count: usize,
        last: usize,
    },
    Other,
}

/// The relation that bounds the powers of a letter.
fn bound(basis: &[Polynomial], letter: usize) -> Option<&Polynomial> {
    basis.iter().find(|g| g.lead().is_power_of(letter))
}

/// The first letter whose powers are independent, which makes the ring infinite.
fn free_letter(basis: &[Polynomial], letters: usize) -> Option<usize> {
    (0..letters).find(|&letter| bound(basis, letter).is_none())
}

impl Shape {
    fn of(basis: &[Polynomial], letters: usize) -> Self {
        let bound = |letter| bound(basis, letter).expect("a finite ring");
        let kept: Vec<usize> = (0..letters).filter(|&letter| bound(letter).lead().degree > 1).collect();
        let relations: Vec<&Polynomial> = basis.iter().filter(|g| g.lead().degree > 1).collect();
        let is_quadratic = |g: &Polynomial| g.0.len() == 1 && g.lead().degree == 2;
        let dual = |x: usize, y: usize| {
            let has_x = |g: &Polynomial, exponent| g.0.keys().all(|term| term.exponents[x] == exponent);
            let mixed = relations.iter().find(|g| has_x(g, 1))?;
            (relations.len() == 3 && is_quadratic(bound(x)) && has_x(bound(y), 0))
                .then(|| Shape::Dual(y, bound(y).lead().degree - mixed.lead().exponents[y]))
        };
        let count = kept.len();
        match kept[..] {
            _ if basis.iter().any(|g| g.lead().degree == 0) => Shape::Zero,
            [] => Shape::Prime,
            [letter] => Shape::Line(letter),
            [.., last] if relations.iter().filter(|g| is_quadratic(g)).count() == count * (count + 1) / 2 => {
                Shape::SquareZero { count, last }
            }
            [x, y] => dual(x, y).or_else(|| dual(y, x)).unwrap_or(Shape::Other),
            _ => Shape::Other,
        }
    }
}

impl Presented {
    pub fn new(field: Field, letters: Vec<char>, relations: Vec<Polynomial>) -> Self {
        let (basis, irreducibles, algebra) = Default::default();
        Self { field, letters, relations, basis, irreducibles, algebra }
    }

    fn written(&self, relations: impl Iterator<Item = String>) -> Call {
        relations.fold(Call::new("polynomials_mod", [self.field.0]), Call::and)
    }

    /// The reduced Gröbner basis, or an input error if the ring is infinite.
    pub fn basis(&self, work: &mut Work) -> Result<&[Polynomial]> {
        let compute = || {
            let basis = groebner::basis(self.relations.clone(), self.field, work)?;
            if let Some(letter) = free_letter(&basis, self.letters.len()) {
                let letter = self.letters[letter];
                return Err(Error::input(format!(
                    "the ring is infinite: no relation bounds the powers of {letter}"
                ))
                .with_hint(format!("add one such as \"{letter}^3\"; {}", super::infinite::HINT)));
            }
            let shape = Shape::of(&basis, self.letters.len());
            Ok((basis, shape))
        };
        Ok(&once(&self.basis, compute)?.0)
    }

    /// It is known once the basis is.
    pub fn shape(&self) -> Option<Shape> {
        Some(self.basis.get()?.1)
    }

    pub fn algebra(&self, work: &mut Work) -> Result<&Algebra> {
        once(&self.algebra, || Algebra::new(self.basis(work)?, self.letters.len(), self.field, work))
    }

    pub fn known_algebra(&self) -> Option<&Algebra> {
        self.algebra.get()
    }

    fn generated(&self, relations: Vec<Polynomial>, work: &mut Work) -> Result<Call> {
        Ok(self.written(groebner::basis(relations, self.field, work)?.iter().map(|g| g.show(&self.letters))))
    }

    /// The quotient by some elements. One ideal is always written in one way.
    pub fn modulo(&self, mut elements: Vec<Polynomial>, work: &mut Work) -> Result<Call> {
        let basis = self.basis(work)?;
        if elements.is_empty() {
            return Ok(self.written(basis.iter().map(|g| g.show(&self.letters))));
        }
        elements.extend_from_slice(basis);
        self.generated(elements, work)
    }

    /// The letter y and the polynomial g, for the shapes that have them.
    fn line(&self) -> Option<(usize, &Polynomial)> {
        let (basis, Shape::Line(letter) | Shape::Dual(letter, _)) = self.basis.get()? else { return None };
        Some((*letter, bound(basis, *letter)?))
    }

    /// The power of y in g, and the degree of the rest, unless that is too high to factor.
    pub fn factoring_size(&self) -> Result<(u64, u64)> {
        let Some((_, g)) = self.line() else { return Ok((0, 0)) };
        let low = g.0.keys().next().expect("a term").degree;
        match g.lead().degree - low {
            degree @ ..=MAX_DEGREE => Ok((low, degree)),
            _ => Err(Error::budget(format!("polynomials are factored up to degree {MAX_DEGREE}"))),
        }
    }

    /// Factors g, if there is one.
    pub fn factorise(&self, work: &mut Work) -> Result<()> {
        let Some((_, g)) = self.line() else { return Ok(()) };
        let compute = || {
            let (low, degree) = self.factoring_size()?;
            let _lease = work.budget.lease(256 * degree as usize)?;
            let mut rest = vec![0; degree as usize + 1];
            g.0.iter().for_each(|(term, &coefficient)| rest[(term.degree - low) as usize] = coefficient);
            let others = Line { field: self.field, work }.factors(rest)?;
            Ok((low > 0).then(|| (X.to_vec(), low)).into_iter().chain(others).collect())
        };
        once(&self.irreducibles, compute).map(drop)
    }

    /// The factors of g with their multiplicities, if they have been found.
    pub fn irreducibles(&self) -> Option<&[(Dense, u64)]> {
        self.irreducibles.get().map(|factors| &factors[..])
    }

    /// The divisor of g with these exponents, and the quotient by it.
    pub fn divisor(&self, exponents: &[u64], work: &mut Work) -> Result<(Polynomial, Call)> {
        let ((letter, _), factors) = self.line().zip(self.irreducibles()).expect("a factored polynomial");
        let (mut line, mut product, mut low) = (Line { field: self.field, work }, vec![1], 0);
        for ((factor, _), &exponent) in factors.iter().zip(exponents) {
            if *factor == X {
                low = exponent;
            } else {
                product = (0..exponent).try_fold(product, |product, _| line.times(factor, &product))?;
            }
        }
        let terms = product.into_iter().enumerate().filter(|&(_, coefficient)| coefficient != 0);
        let power = |i: usize| Monomial::power(self.letters.len(), letter, low + i as u64);
        let divisor = Polynomial(terms.map(|(i, coefficient)| (power(i), coefficient)).collect());
        // It divides g, so g can be left out.
        let linear = self.basis(work)?.iter().filter(|g| g.lead().degree == 1);
        let quotient = self.generated(linear.chain([&divisor]).cloned().collect(), work)?;
        Ok((divisor, quotient))
    }
}
