//! Both games on dihedral groups, and the group game on dicyclic ones. Omega counts prime factors with multiplicity.

use std::ops::ControlFlow::Continue;

use grundy_core::{Budget, Convention, Goal, ProofStatus, Result, SolveContext, TameKind, Theorem};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;

use super::Span;
use super::element::Element;
use super::position::{Picks, Solved, as_heap, tame_kind};
use crate::algebra::divisors::proper_divisors;
use crate::algebra::factor::{gcd, is_plainly_prime, is_prime, omega};

/// A rotation leaves D(d) for a proper divisor d of n. The closure of a reflection holds r^2, and leaves Z/2 = D(1) if n is
/// even and 1 otherwise. So D(1) has value 1 and D(2) has value 0, and both are fickle. Let n >= 3. Its options include
/// D(1) and one of 1 and D(2), so by induction its two values are equal. If n = 2^k the rest have the values 2, ..., k-1.
/// Otherwise n has a divisor with j primes, one of them odd, for each j from 1 to Omega(n) - 1, of value j+1, and no option
/// has more.
pub const DIHEDRAL: Theorem = Theorem {
    id: "group/dihedral",
    statement: "For n >= 3, both values of dihedral(n) are Omega(n) + 1, less 1 if n is a power of two. For n = 1 and 2 \
                the values are 1 and 0, and the misère values 0 and 1.",
    status: ProofStatus::Derived,
};

/// A rotation leaves D(d) for any divisor d of n, or the dicyclic group of a proper divisor with n/d odd. Any other element
/// leaves Z/2 if n is even and 1 otherwise. As above, those that are not dicyclic take each value up to that of D(n) in
/// both conventions, with 0 and 1 at least. The dicyclic ones take no more, by induction, and 2^k has none.
pub const DICYCLIC: Theorem = Theorem {
    id: "group/dicyclic",
    statement: "Both values of dicyclic(n) are Omega(n) + 2, less 1 if n is one of 2, 4, 8, ...",
    status: ProofStatus::Derived,
};

/// Above <r^d, r^k s> the subgroups are <r^e, r^k s> for the divisors e of d, each one move away: a Nim heap of Omega(d).
/// From <r^d> the options are that heap, and <r^e> for each proper divisor e. So its value is f(Omega(d)), where f(j) is the
/// mex of the heap j and of f(0), ..., f(j-1). That gives 1, 0, 3, 2, 5, ..., and 0, 1, 3, 2, 5, ... in misère play.
pub const SUBGROUPS: Theorem = Theorem {
    id: "subgroup/dihedral",
    statement: "dihedral(n) has value Omega(n) XOR 1, so it is a normal P-position exactly when n is prime. Its misère \
                value is the same, but with 0 and 1 swapped.",
    status: ProofStatus::Derived,
};

fn word(turn: impl Into<BigUint>, flip: bool) -> Element {
    Element::Word { turn: turn.into(), flip }
}

pub fn solve(
    span: Span,
    turns: &BigUint,
    dicyclic: bool,
    chosen: &[Element],
    budget: &Budget,
) -> Result<Box<dyn Solved>> {
    // The rotations of the subgroup are the powers of r^step. Two reflections differ by one.
    let (mut step, mut reflection) = (turns.clone(), None);
    for element in chosen {
        let Element::Word { turn, flip } = element else { unreachable!("a word") };
        let rotation = if *flip { turn + turns - *reflection.get_or_insert(turn) } else { turn.clone() };
        step = gcd(&step, &rotation, budget)?;
    }
    let reflected = reflection.is_some();
    if span == Span::Subgroup {
        return Ok(Box::new(Subgroups { step, reflected }));
    }
    let twisted = dicyclic && !(turns / 2u8).is_multiple_of(&step);
    let mut quotient = Quotient { turns: step, twisted, reflected: false, dicyclic };
    if reflected {
        quotient = Quotient { turns: quotient.reflections().into(), twisted: false, reflected, dicyclic };
    }
    Ok(Box::new(quotient))
}

/// A position of the group game: what is left of the group.
struct Quotient {
    /// The order of r.
    turns: BigUint,
    /// It is dicyclic.
    twisted: bool,
    /// A reflection is gone, so r generates it, and has order 1 or 2.
    reflected: bool,
    /// The whole group is dicyclic.
    dicyclic: bool,
}

impl Quotient {
    /// The number of normal closures of reflections, which is also the order of what each leaves.
    fn reflections(&self) -> u8 {
        1 + u8::from(self.turns.trailing_zeros() > Some(self.twisted.into()))
    }

    /// The normal value, if it is 1, Z/2 or Z/2 x Z/2.
    fn fickle(&self) -> Option<u64> {
        let turns = u64::try_from(&self.turns).ok().filter(|&turns| turns <= 2 && !self.twisted)?;
        Some(if self.reflected { turns - 1 } else { 2 - turns })
    }

    /// Whether the quotient by r^d is dicyclic, for a divisor d.
    fn stays_twisted(&self, d: &BigUint) -> bool {
        self.twisted && d.trailing_zeros() == self.turns.trailing_zeros()
    }

    /// Whether the quotient by r^d has value Omega(d), and not one more.
    fn falls_short(&self, d: &BigUint) -> bool {
        d.count_ones() == 1 && d.bits() > 1 + u64::from(self.stays_twisted(d))
    }
}

impl Solved for Quotient {
    fn theorem(&self) -> &'static Theorem {
        if self.dicyclic { &DICYCLIC } else { &DIHEDRAL }
    }

    fn is_lost(&self, convention: Convention, _: &Budget) -> Result<bool> {
        Ok(self.fickle().is_some_and(|value| as_heap(value, convention) == 0))
    }

    fn value(&self, convention: Convention, context: &SolveContext) -> Result<u64> {
        match self.fickle() {
            Some(value) => Ok(as_heap(value, convention)),
            None => Ok(omega(&self.turns, context.budget)? + u64::from(!self.falls_short(&self.turns))),
        }
    }

    fn moves_to(&self, value: u64, goal: Goal, context: &SolveContext, to: Picks) -> Result<bool> {
        let (value, turns, mut picks) = (as_heap(value, goal.convention), &self.turns, Vec::new());
        if self.reflected {
            picks.extend((value == 0 && !turns.is_one()).then(|| word(1u8, false)));
        } else if value <= 1 {
            let d = BigUint::from(2 - value);
            if d < *turns && turns.is_multiple_of(&d) && !self.stays_twisted(&d) {
                picks.push(word(d, false));
            }
            picks.extend(
                (0..self.reflections())
                    .filter(|_| u64::from(self.reflections()) == value + 1)
                    .map(|k| word(k, true)),
            );
        } else {
            let power = (Some(value) <= turns.trailing_zeros()).then(|| BigUint::one() << value);
            if let Some(power) = power.filter(|power| power < turns)
                && to(word(power, false)).is_break()
            {
                return Ok(true);
            }
            let mut give = |d: BigUint| if self.falls_short(&d) { Continue(()) } else { to(word(d, false)) };
            let _ = proper_divisors(turns, value - 1, true, context.budget, &mut give)?;
        }
        let _ = picks.into_iter().try_for_each(to);
        Ok(true)
    }

    fn tame_kind(&self) -> Option<TameKind> {
        Some(tame_kind(self.fickle().is_some()))
    }
}

/// A position of the subgroup game: <r^step>, perhaps with a reflection.
struct Subgroups {
    step: BigUint,
    reflected: bool,
}

impl Subgroups {
    /// The Omega of the step at which a subgroup has this value.
    fn primes(value: u64, reflected: bool, convention: Convention) -> u64 {
        as_heap(value, convention) ^ u64::from(!reflected)
    }

    fn has_primes(&self, count: u64, budget: &Budget) -> Result<bool> {
        match count {
            0 => Ok(self.step.is_one()),
            1 => is_prime(&self.step, budget),
            _ => Ok(omega(&self.step, budget)? == count),
        }
    }
}

impl Solved for Subgroups {
    fn theorem(&self) -> &'static Theorem {
        &SUBGROUPS
    }

    fn is_lost(&self, convention: Convention, budget: &Budget) -> Result<bool> {
        self.has_primes(Self::primes(0, self.reflected, convention), budget)
    }

    fn value(&self, convention: Convention, context: &SolveContext) -> Result<u64> {
        Ok(as_heap(omega(&self.step, context.budget)? ^ u64::from(!self.reflected), convention))
    }

    fn moves_to(&self, value: u64, goal: Goal, context: &SolveContext, to: Picks) -> Result<bool> {
        let count = Self::primes(value, self.reflected, goal.convention);
        if proper_divisors(&self.step, count, goal.all, context.budget, &mut |d| to(word(d, false)))?
            .is_continue()
            && !self.reflected
            && self.has_primes(Self::primes(value, true, goal.convention), context.budget)?
        {
            let mut turn = BigUint::ZERO;
            while turn < self.step && to(word(turn.clone(), true)).is_continue() {
                context.budget.poll()?;
                turn += 1u8;
            }
        }
        Ok(true)
    }

    fn tame_kind(&self) -> Option<TameKind> {
        Some(tame_kind(self.step.is_one() || is_plainly_prime(&self.step)?))
    }
}
