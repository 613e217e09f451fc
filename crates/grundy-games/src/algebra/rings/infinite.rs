//! The infinite rings whose misère outcomes are known. No search can check them.

use grundy_core::{
    Budget, Call, Convention, DynRuleset, Error, Finding, Game, Goal, Move, ProofStatus, Result, Sink,
    SolveContext, TameKind, Theorem, Value,
};
use num_bigint::BigUint;

use super::factor::{Pick, integers_mod, play};
use super::polynomial::{Field, Monomial, Polynomial};
use super::{SHIFT, position, shift, valued};

pub const HINT: &str = "the infinite rings with a known answer are Z, Z[x], Z[x]/(x^2), F_p[x], F_p[x,y] and \
                        F_p[x,y]/(x^2), written as in polynomials(integers_mod(2),\"x\",\"y\",mod=[\"x^2\"])";

/// The options are the quotients of `ring/principal`. A power of a prime gives each finite value, so the mex is w.
pub const DOMAIN: Theorem = Theorem {
    id: "ring/domain",
    statement: "A principal ideal domain that is not a field, such as Z or F_p[x], is a misère N-position, and a prime \
                wins. Its options have exactly the finite values, so its value is the ordinal w.",
    status: ProofStatus::Cited,
};

/// The case F_p[y] is published, and this proof is for any principal ideal domain R that is not a field. For a prime p
/// of R, let M be the ideal (p,x) of S = R[x]/(x^2). For k >= 1, M^k is (p^k, p^(k-1) x), and M^k/M^(k+1) is a plane
/// over the field R/p. Call S and each S/M^k *good*. No play is endless, so it is enough to answer each move from a
/// good ring by a move to another. Whoever picks a unit loses. Any other element a lies in M^k and not in M^(k+1), for
/// some p and k.
///
/// If a is not a multiple of x, or the ring is not S itself, the quotient by a is Artinian, and so is a product of
/// local rings. Pick a unit in each but that of M, and there an element that spans the plane together with a. It is not
/// 0, and by Nakayama's lemma it leaves S/M^k. Otherwise a is p^(k-1) x times an element that is prime to p, and p^k
/// leaves S/M^k.
pub const POLYNOMIALS: Theorem = Theorem {
    id: "ring/polynomials",
    statement: "If R is Z or F_p[y], then R[x]/(x^2) is a misère P-position. So R[x] is an N-position, and x^2 wins.",
    status: ProofStatus::Derived,
};

/// The highest power of 2 that is written out as a move.
const MAX_POWER: u64 = 1 << 20;

/// A principal ideal domain R.
#[derive(Clone, Copy)]
pub enum Domain {
    Integers,
    /// F_p[y], with its letter.
    Line(Field, char),
}

/// What is made of R.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Itself,
    /// R[x], with its letter.
    Polynomials(char),
    /// R[x]/(x^2).
    Dual,
}

pub struct Infinite {
    pub ring: Call,
    pub domain: Domain,
    pub kind: Kind,
}

impl Domain {
    /// Picks this power of a prime, if that can be written.
    fn power(self, exponent: u64) -> Option<Pick> {
        match self {
            Domain::Integers => {
                (exponent <= MAX_POWER).then(|| Pick::integer(BigUint::from(1u8) << exponent))
            }
            Domain::Line(field, letter) => {
                let element = Polynomial::from(Monomial::power(1, 0, exponent)).show(&[letter]);
                Some(Pick { leaves: Call::new("polynomials_mod", [field.0]).and(&*element), element })
            }
        }
    }

    /// Picks x^2 in R[x].
    fn square(self, x: char) -> Pick {
        let (coefficients, letters) = match self {
            Domain::Integers => (Call::new("integers", [0u8; 0]), vec![x]),
            Domain::Line(field, y) => (integers_mod(field.0), vec![x, y]),
        };
        let ring =
            letters.into_iter().map(String::from).fold(Call::new("polynomials", [coefficients]), Call::and);
        let element = format!("{x}^2");
        Pick { leaves: ring.with("mod", vec![&*element]), element }
    }
}

impl Infinite {
    /// One option of this normal value, or that there is none, if that is known.
    fn option(&self, value: &Value) -> Option<(Option<Move>, &'static Theorem)> {
        let (pick, by) = match (self.kind, value.to_u64()) {
            (_, Some(0)) => (Some(self.domain.power(0)?), &SHIFT),
            (Kind::Itself, _) if value.finite().is_none() => (None, &DOMAIN),
            (Kind::Itself, exponent) => (Some(self.domain.power(exponent?)?), &DOMAIN),
            (Kind::Polynomials(x), Some(1)) => (Some(self.domain.square(x)), &POLYNOMIALS),
            (Kind::Dual, Some(1)) => (None, &POLYNOMIALS),
            _ => return None,
        };
        Some((pick.map(|pick| play(vec![pick])), by))
    }
}

impl Game for Infinite {
    fn call(&self) -> Call {
        position(self.ring.clone())
    }

    fn is_short(&self) -> bool {
        false
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn DynRuleset>> {
        Err(Error::budget(match self.kind {
            Kind::Polynomials(_) => {
                "an infinite ring cannot be searched, and only the outcome of this one is known"
            }
            _ => "an infinite ring cannot be searched",
        }))
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        Some(match (self.kind, convention) {
            (Kind::Itself, _) => valued(&Value::omega_plus(0u8), &DOMAIN, convention),
            (Kind::Dual, _) => valued(&Value::new(1u8), &POLYNOMIALS, convention),
            (Kind::Polynomials(_), Convention::Normal) => SHIFT.gives_a_win(),
            (Kind::Polynomials(_), Convention::Misere) => POLYNOMIALS.gives_a_win(),
        })
    }

    fn rules_out(&self, value: &Value, convention: Convention) -> Option<&'static Theorem> {
        self.option(&shift(value, convention)).and_then(|(option, by)| option.map(|_| by))
    }

    /// Other primes do as well as the one given, and so does the square of x + r for any r in R.
    fn deduce_moves(&self, goal: Goal, _: &SolveContext, to: Sink) -> Result<Option<&'static Theorem>> {
        let value = shift(goal.value, goal.convention);
        let Some((option, by)) = self.option(&value) else { return Ok(None) };
        if option.is_some_and(|option| to(option).is_continue()) && goal.all && value != 0 {
            return Err(Error::budget("there are infinitely many winning moves"));
        }
        Ok(Some(by))
    }

    fn tame_kind(&self) -> Option<TameKind> {
        Some(if self.kind == Kind::Dual { TameKind::Fickle } else { TameKind::Firm })
    }
}
