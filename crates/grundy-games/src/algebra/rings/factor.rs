//! One factor of a finite product of rings, and the wording of moves.

use std::sync::OnceLock;

use grundy_core::{Call, Data, Move, Result};
use num_bigint::BigUint;
use num_traits::{One, Pow, Zero};

use super::polynomial::{Monomial, Polynomial};
use super::presented::{Presented, Shape};
use super::work::Work;
use super::{DUAL, PRINCIPAL, SQUARE_ZERO, Theorem, position};
use crate::algebra::divisors::Factors;
use crate::algebra::factor::{factors, is_plainly_prime};
use crate::algebra::once;

pub enum Factor {
    Integers(Integers),
    Polynomials(Box<Presented>),
}

/// Z/n.
pub struct Integers {
    pub n: BigUint,
    primes: OnceLock<Factors>,
    is_field: OnceLock<Option<bool>>,
}

impl Integers {
    pub fn new(n: BigUint) -> Self {
        Self { n, primes: OnceLock::new(), is_field: OnceLock::new() }
    }

    pub fn known_primes(&self) -> Option<&Factors> {
        self.primes.get()
    }

    pub fn primes(&self, work: &Work) -> Result<&Factors> {
        once(&self.primes, || factors(&self.n, &work.budget))
    }

    pub fn is_plainly_field(&self) -> Option<bool> {
        *self.is_field.get_or_init(|| is_plainly_prime(&self.n))
    }
}

pub fn integers_mod(n: impl Into<BigUint>) -> Call {
    Call::new("integers_mod", [n.into()])
}

/// An element of a factor, and the quotient by it.
#[derive(Clone)]
pub struct Pick {
    pub element: String,
    pub leaves: Call,
}

const PICK: &str = "pick ";

impl Pick {
    pub fn integer(n: BigUint) -> Self {
        Self { element: n.to_string(), leaves: integers_mod(n) }
    }

    /// A move in a ring of one factor, as [`play`] has worded it.
    pub fn of(Move { text, mut to }: Move) -> Self {
        let Data::Call(leaves) = to.0.remove(0).call.args.remove(0).data else { unreachable!("a ring") };
        Self { element: text[PICK.len()..].into(), leaves: *leaves }
    }
}

/// The game on a product. One factor stands for itself.
pub fn product(mut rings: Vec<Call>) -> Call {
    position(if rings.len() == 1 { rings.remove(0) } else { Call::new("product", rings) })
}

/// The move that picks an element in each factor.
pub fn play(picks: Vec<Pick>) -> Move {
    let (elements, rings): (Vec<_>, Vec<_>) =
        picks.into_iter().map(|pick| (pick.element, pick.leaves)).unzip();
    let (open, close) = if elements.len() == 1 { ("", "") } else { ("(", ")") };
    Move { text: format!("{PICK}{open}{}{close}", elements.join(",")), to: product(rings).into() }
}

impl Factor {
    /// Prepares and factorises, unless that takes more than the steps that `work` has left.
    pub fn glance(&self, work: &mut Work) -> Result<()> {
        match self {
            Factor::Integers(ring) if ring.n.bits() > 64 => return Ok(()),
            Factor::Integers(ring) => work.spend(ring.n.bits().pow(2) as usize)?,
            Factor::Polynomials(_) => self.prepare(work)?,
        }
        self.factorise(work)
    }

    /// Finds the Gröbner basis, if there is one to find.
    pub fn prepare(&self, work: &mut Work) -> Result<()> {
        if let Factor::Polynomials(ring) = self { ring.basis(work).map(drop) } else { Ok(()) }
    }

    /// It is known once the factor is prepared.
    pub fn is_zero(&self) -> Option<bool> {
        match self {
            Factor::Integers(ring) => Some(ring.n.is_one()),
            Factor::Polynomials(ring) => Some(ring.shape()? == Shape::Zero),
        }
    }

    pub fn shape(&self) -> Option<Shape> {
        if let Factor::Polynomials(ring) = self { ring.shape() } else { None }
    }

    pub fn is_principal(&self) -> bool {
        matches!(self, Factor::Integers(_))
            || matches!(self.shape(), Some(Shape::Zero | Shape::Prime | Shape::Line(_)))
    }

    /// About what [`factorise`](Self::factorise) is worth, or an error if it would refuse.
    pub fn factoring_cost(&self) -> Result<u64> {
        match self {
            Factor::Integers(ring) => Ok(1 << (ring.n.bits() / 4).min(50)),
            Factor::Polynomials(ring) => Ok(ring.factoring_size()?.1.pow(3)),
        }
    }

    /// Finds the primes of the modulus.
    pub fn factorise(&self, work: &mut Work) -> Result<()> {
        match self {
            Factor::Integers(ring) => ring.primes(work).map(drop),
            Factor::Polynomials(ring) => ring.factorise(work),
        }
    }

    /// The multiplicities of the primes of a principal ring, if they have been found.
    pub fn multiplicities(&self) -> Option<Vec<u64>> {
        match self {
            Factor::Integers(ring) => Some(ring.known_primes()?.values().copied().collect()),
            Factor::Polynomials(ring) => match ring.shape()? {
                Shape::Zero => Some(Vec::new()),
                Shape::Prime => Some(vec![1]),
                Shape::Line(_) => Some(ring.irreducibles()?.iter().map(|prime| prime.1).collect()),
                _ => None,
            },
        }
    }

    /// The normal value, if a theorem gives it from what has been found so far.
    pub fn value(&self) -> Option<(u128, &'static Theorem)> {
        match (self, self.shape()) {
            (_, Some(Shape::SquareZero { count, .. })) => Some((1 + count as u128 % 2, &SQUARE_ZERO)),
            (Factor::Polynomials(ring), Some(Shape::Dual(_, gap))) => {
                matches!(ring.irreducibles()?, [(f, _)] if f.len() as u64 - 1 == gap).then_some((1, &DUAL))
            }
            _ => Some((self.multiplicities()?.into_iter().map(u128::from).sum(), &PRINCIPAL)),
        }
    }

    /// Picks 0.
    pub fn stay(&self, work: &mut Work) -> Result<Pick> {
        let leaves = match self {
            Factor::Integers(ring) => integers_mod(ring.n.clone()),
            Factor::Polynomials(ring) => ring.modulo(Vec::new(), work)?,
        };
        Ok(Pick { element: "0".into(), leaves })
    }

    /// Picks 1, which in the zero ring is 0.
    pub fn unit(&self, work: &mut Work) -> Result<Pick> {
        match self {
            _ if self.is_zero() == Some(true) => self.stay(work),
            Factor::Integers(_) => Ok(Pick::integer(BigUint::one())),
            Factor::Polynomials(ring) => pick(ring, Monomial::one(ring.letters.len()).into(), work),
        }
    }

    /// Picks the divisor of the modulus that has these exponents.
    pub fn divisor(&self, exponents: &[u64], work: &mut Work) -> Result<Pick> {
        match self {
            _ if self.multiplicities().is_some_and(|all| all == exponents) => self.stay(work),
            _ if exponents.iter().all(Zero::is_zero) => self.unit(work),
            Factor::Integers(ring) => {
                let powers = ring.primes(work)?.keys().zip(exponents).map(|(p, &e)| Pow::pow(p, e));
                Ok(Pick::integer(powers.product()))
            }
            Factor::Polynomials(ring) => {
                let (divisor, leaves) = ring.divisor(exponents, work)?;
                Ok(Pick { element: divisor.show(&ring.letters), leaves })
            }
        }
    }
}

pub fn pick(ring: &Presented, element: Polynomial, work: &mut Work) -> Result<Pick> {
    Ok(Pick { element: element.show(&ring.letters), leaves: ring.modulo(vec![element], work)? })
}
