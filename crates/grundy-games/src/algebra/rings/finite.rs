//! The theorems on a finite ring, which is a product of factors. Values are normal ones until [`shift`] turns them.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{
    Algorithm, Budget, Call, Convention, DynRuleset, Finding, Flow, Game, Goal, Result, Sink, SolveContext,
    Source, TameKind, Theorem, Value,
};
use num_traits::ToPrimitive;

use super::factor::{Factor, Pick, pick, play};
use super::polynomial::Monomial;
use super::presented::Shape;
use super::work::Work;
use super::{PRINCIPAL, PRODUCT, SHIFT, SQUARE_ZERO, position, rules, shift, valued};
use crate::algebra::divisors::proper_divisors;
use crate::algebra::factor::is_prime;

pub struct Finite {
    pub ring: Call,
    pub factors: Vec<Arc<Factor>>,
}

impl Finite {
    fn prepare(&self, work: &mut Work) -> Result<()> {
        self.factors.iter().try_for_each(|factor| factor.prepare(work))
    }

    fn factorise(&self, work: &mut Work) -> Result<()> {
        self.factors.iter().try_for_each(|factor| work.budget.poll().and_then(|()| factor.factorise(work)))
    }

    /// The factors that are not the zero ring, once all are prepared.
    fn live(&self) -> Option<Vec<&Factor>> {
        let live = self.factors.iter().filter(|factor| factor.is_zero() != Some(true));
        live.map(|factor| factor.is_zero().map(|_| &**factor)).collect()
    }

    fn is_principal(&self) -> bool {
        self.factors.iter().all(|factor| factor.is_principal())
    }

    /// Whether a theorem may give the value once the moduli are factored.
    fn may_have_formula(&self) -> bool {
        self.live().is_none_or(|live| {
            self.is_principal() || matches!(live[..], [only] if only.shape() != Some(Shape::Other))
        })
    }

    /// The value, if a theorem gives it from what has been found so far.
    fn value(&self) -> Option<(Value, &'static Theorem)> {
        let (value, by) = match &self.live()?[..] {
            [] => (0, &SHIFT),
            [only] => only.value()?,
            all if self.is_principal() => {
                (all.iter().map(|factor| Some(factor.value()?.0)).sum::<Option<_>>()?, &PRINCIPAL)
            }
            _ => return None,
        };
        Some((Value::new(value), by))
    }

    /// Whether the value is above 1, if that can be told at once.
    fn is_firm(&self) -> Option<(bool, &'static Theorem)> {
        match (&self.live()?[..], self.value()) {
            ([_, _, ..], _) => Some((true, &PRODUCT)),
            (_, Some((value, by))) => Some((value != 0 && value != 1, by)),
            ([Factor::Integers(ring)], _) => Some((!ring.is_plainly_field()?, &PRINCIPAL)),
            _ => None,
        }
    }

    fn units(&self, work: &mut Work) -> Result<Vec<Pick>> {
        self.factors.iter().map(|factor| factor.unit(work)).collect()
    }

    /// The moves to the value 1 in a product. Each leaves one factor alive, and that factor has value 1.
    fn split(
        &self,
        all: bool,
        context: &SolveContext,
        work: &mut Work,
        to: Sink,
    ) -> Result<Option<&'static Theorem>> {
        let (normal, one, mut games) = (Convention::Normal, Value::new(1u8), Vec::new());
        for (index, factor) in
            self.factors.iter().enumerate().filter(|(_, factor)| factor.is_zero() == Some(false))
        {
            context.budget.poll()?;
            let game = Finite { ring: factor.stay(work)?.leaves, factors: vec![factor.clone()] };
            match context.engine.cost(&game, normal) {
                Ok(cost) => games.push((cost, index, game)),
                Err(_) if all => return Ok(None),
                Err(_) => {}
            }
        }
        if games.is_empty() {
            return Ok(None);
        } else if !all {
            // Every live factor gives a move, so the easiest will do.
            games.sort_by_key(|&(cost, ..)| cost);
            games.truncate(1);
        }
        let (units, mut flow) = (self.units(work)?, Continue(()));
        for (_, index, game) in games {
            let mut give = |pick| {
                let mut picks = units.clone();
                picks[index] = pick;
                flow = to(play(picks));
                flow
            };
            if context.engine.has(&game, normal, &one)? {
                let _ = give(self.factors[index].stay(work)?);
            } else {
                let goal = Goal { value: &one, convention: normal, all };
                context.engine.moves_to(&game, goal, &mut |found| give(Pick::of(found)))?;
            }
            if flow.is_break() {
                break;
            }
        }
        Ok(Some(&PRODUCT))
    }

    /// The moves of a principal ring that leave `count` primes in all.
    fn divisors(&self, count: u128, all: bool, work: &mut Work, to: Sink) -> Result<Flow> {
        if let [only] = &self.factors[..]
            && let (Factor::Integers(ring), Ok(count)) = (&**only, u64::try_from(count))
            && ring.known_primes().is_none()
        {
            return proper_divisors(&ring.n, count, all, &work.budget, &mut |d| {
                to(play(vec![Pick::integer(d)]))
            });
        }
        self.factorise(work)?;
        let each =
            Vec::from_iter(self.factors.iter().map(|factor| factor.multiplicities().expect("its primes")));
        let most = each.concat();
        if count >= most.iter().map(|&most| u128::from(most)).sum() {
            return Ok(Continue(()));
        }
        let mut exponents = vec![0; most.len()];
        share(&mut exponents, &most, count);
        loop {
            let mut rest = &exponents[..];
            let picks = self.factors.iter().zip(&each).map(|(factor, primes)| {
                factor.divisor(rest.split_off(..primes.len()).expect("an exponent for each prime"), work)
            });
            let flow = to(play(picks.collect::<Result<_>>()?));
            if flow.is_break() || !all || !advance(&mut exponents, &most) {
                return Ok(flow);
            }
            work.budget.poll()?;
        }
    }
}

/// Shares `count` among exponents with these bounds, the earliest first.
fn share(exponents: &mut [u64], most: &[u64], mut count: u128) {
    for (exponent, &most) in exponents.iter_mut().zip(most) {
        *exponent = count.min(most.into()) as u64;
        count -= u128::from(*exponent);
    }
}

/// Steps to the next exponents with the same sum, if there are any.
fn advance(exponents: &mut [u64], most: &[u64]) -> bool {
    let mut before = 0;
    for place in 0..most.len() {
        if before > 0 && exponents[place] < most[place] {
            exponents[place] += 1;
            share(&mut exponents[..place], most, before - 1);
            return true;
        }
        before += u128::from(exponents[place]);
    }
    false
}

impl Game for Finite {
    fn call(&self) -> Call {
        position(self.ring.clone())
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        rules::rules(&self.factors, budget)
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        match (self.value(), self.live()?.len(), convention) {
            (Some((value, by)), ..) => Some(valued(&value, by, convention)),
            (_, _, Convention::Normal) => Some(SHIFT.gives_a_win()),
            (_, live, Convention::Misere) => (live > 1).then(|| PRODUCT.gives_a_win()),
        }
    }

    fn rules_out(&self, value: &Value, convention: Convention) -> Option<&'static Theorem> {
        match shift(value, convention).to_u64()? {
            0 => (!self.live()?.is_empty()).then_some(&SHIFT),
            1 => self.is_firm().and_then(|(firm, by)| firm.then_some(by)),
            _ => None,
        }
    }

    /// The misère outcome of Z/n needs only a test of primality.
    fn deduce(&self, convention: Convention, context: &SolveContext) -> Result<Option<Finding>> {
        self.prepare(&mut Work::new(context.budget))?;
        Ok(match (self.theorem(convention), self.live().as_deref()) {
            (None, Some([Factor::Integers(ring)])) if is_prime(&ring.n, context.budget)? => {
                Some(PRINCIPAL.gives(0u8))
            }
            (None, Some([Factor::Integers(_)])) => Some(PRINCIPAL.gives_a_win()),
            (finding, _) => finding,
        })
    }

    fn deduce_moves(&self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<&'static Theorem>> {
        let (value, work) = (shift(goal.value, goal.convention), &mut Work::new(context.budget));
        self.prepare(work)?;
        let live = self.live().expect("prepared factors");
        let count = value.finite().and_then(ToPrimitive::to_u128).unwrap_or(u128::MAX);
        if let Some((_, by)) = self.value().filter(|(own, _)| *own == value) {
            return Ok(Some(by));
        } else if count == 0 {
            let _ = to(play(self.units(work)?));
            return Ok(Some(&SHIFT));
        } else if count == 1 && live.len() > 1 {
            return self.split(goal.all, context, work, to);
        } else if self.is_principal() {
            return self.divisors(count, goal.all, work, to).map(|_| Some(&PRINCIPAL));
        }
        let [only] = &self.factors[..] else { return Ok(None) };
        match (&**only, only.shape()) {
            (_, Some(Shape::SquareZero { count: letters, .. })) if count != 2 - letters as u128 % 2 => {}
            (Factor::Polynomials(ring), Some(Shape::SquareZero { last, .. })) if !goal.all => {
                let _ =
                    to(play(vec![pick(ring, Monomial::power(ring.letters.len(), last, 1).into(), work)?]));
            }
            _ => return Ok(None),
        }
        Ok(Some(&SQUARE_ZERO))
    }

    fn tame_kind(&self) -> Option<TameKind> {
        Some(if self.is_firm()?.0 { TameKind::Firm } else { TameKind::Fickle })
    }

    fn is_decreasing(&self) -> bool {
        self.is_principal()
    }

    fn algorithms(&self, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        if self.may_have_formula() { vec![Box::new(Factoring(self, convention))] } else { Vec::new() }
    }
}

/// The value by a theorem that needs the moduli factored. The moves are left to [`Game::deduce_moves`].
struct Factoring<'a>(&'a Finite, Convention);

impl Algorithm for Factoring<'_> {
    fn cost(&self, _: &SolveContext) -> Result<u64> {
        self.0.factors.iter().try_fold(1u64, |sum, factor| Ok(sum.saturating_add(factor.factoring_cost()?)))
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        let (ring, work) = (self.0, &mut Work::new(context.budget));
        ring.prepare(work)?;
        if ring.may_have_formula() {
            ring.factorise(work)?;
        }
        Ok(ring.value().map(|(value, by)| (shift(&value, self.1), Source::Theorem(by))))
    }

    fn moves_to(&mut self, _: Goal, _: &SolveContext, _: Sink) -> Result<Option<Source>> {
        Ok(None)
    }
}
