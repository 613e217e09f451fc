//! Outcomes, values and moves of an abelian group, from its invariant factors.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::{Arc, OnceLock};

use grundy_core::{Budget, Convention, Flow, Goal, Result, SolveContext, TameKind, Theorem, Value};
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

use super::{INFINITE, Invariants, MISERE, SQUARE, shapes};
use crate::algebra::divisors::{Divisor, Factors, proper_divisors};
use crate::algebra::factor::{factors_beside, is_plainly_prime, is_prime};
use crate::algebra::once;

/// The notation reads no integer of more bits.
const WRITABLE_BITS: u64 = 1 << 20;

/// Receives the invariant factors of options.
type Options<'a> = &'a mut dyn FnMut(&[BigUint]) -> Flow;

/// A product of cyclic groups. What has been worked out is kept, so a move can be given after the time is up.
pub struct Abelian {
    pub(super) orders: Vec<BigUint>,
    invariants: OnceLock<Arc<Invariants>>,
    starts_elementary: OnceLock<bool>,
    ratios: OnceLock<Vec<Factors>>,
}

impl Abelian {
    pub fn new(orders: Vec<BigUint>) -> Self {
        Self {
            orders,
            invariants: OnceLock::new(),
            starts_elementary: OnceLock::new(),
            ratios: OnceLock::new(),
        }
    }

    pub fn invariants(&self, budget: &Budget) -> Result<&Arc<Invariants>> {
        once(&self.invariants, || Invariants::new(&self.orders, budget).map(Arc::new))
    }

    /// Whether the first invariant factor is a prime, and all but the last are equal to it.
    fn starts_elementary(&self, budget: &Budget) -> Result<bool> {
        let factors = &self.invariants(budget)?.factors;
        let test =
            || Ok(factors[0] == factors[factors.len().saturating_sub(2)] && is_prime(&factors[0], budget)?);
        once(&self.starts_elementary, test).copied()
    }

    /// The primes of each finite invariant factor that the one before does not have.
    fn ratios(&self, budget: &Budget) -> Result<&Vec<Factors>> {
        let (torsion, one) = (self.invariants(budget)?.torsion(), [BigUint::one()]);
        once(&self.ratios, || {
            one.iter()
                .chain(torsion)
                .zip(torsion)
                .map(|(low, high)| factors_beside(&(high / low), &self.orders, budget))
                .collect()
        })
    }

    /// The elementary groups are fickle, and all others firm.
    pub fn kind(&self) -> Option<TameKind> {
        let mut orders = self.orders.iter().filter(|order| !order.is_one());
        let Some(first) = orders.next() else { return Some(TameKind::Fickle) };
        Some(if orders.all(|order| order == first) && is_plainly_prime(first)? {
            TameKind::Fickle
        } else {
            TameKind::Firm
        })
    }

    /// Whether it is a P-position.
    pub fn is_lost(&self, convention: Convention, budget: &Budget) -> Result<bool> {
        let factors = &self.invariants(budget)?.factors;
        let square = factors.chunks(2).all(|pair| pair.len() == 2 && pair[0] == pair[1]);
        let swapped = convention == Convention::Misere
            && (factors.is_empty() || self.starts_elementary(budget)? && factors.first() == factors.last());
        Ok(square != swapped)
    }

    pub fn value(&self, convention: Convention, context: &SolveContext) -> Result<(Value, &'static Theorem)> {
        let invariants = self.invariants(context.budget)?;
        let (rank, shape) =
            (invariants.factors.len() - invariants.torsion().len(), shape(self.ratios(context.budget)?));
        let value = shapes::value(&shape, if rank == 0 { convention } else { Convention::Normal }, context)?;
        let by = match rank {
            0 if convention == Convention::Misere && shape.last() <= Some(&1) => &MISERE,
            0 => shapes::theorem(&shape),
            _ => &INFINITE,
        };
        Ok((if rank % 2 == 1 { Value::omega_plus(value) } else { Value::new(value) }, by))
    }

    /// Gives the wanted options, unless they are infinitely many or too long to write.
    pub fn options(
        &self,
        goal: Goal,
        context: &SolveContext,
        to: Options,
    ) -> Result<Option<&'static Theorem>> {
        let invariants = self.invariants(context.budget)?;
        if *goal.value == 0 {
            return self.lost_options(goal, context.budget, to);
        }
        let (torsion, all) = (invariants.torsion(), &invariants.factors);
        let rank = all.len() - torsion.len();
        let Some(wanted) = goal.value.finite().or(goal.value.past_omega()) else {
            return Ok(Some(&INFINITE));
        };
        let wanted = wanted.to_u64().unwrap_or(u64::MAX);
        // An option has an infinite value when its rank is odd.
        let keeps_rank = goal.value.finite().is_none() == (rank % 2 == 1);
        if rank == 0 && !keeps_rank {
            return Ok(Some(&INFINITE));
        }
        let mut ratios = self.ratios(context.budget)?.clone();
        let mut top = shape(&ratios);
        let last = top.last().copied().unwrap_or(0);
        if !keeps_rank {
            if wanted > top.iter().sum::<u64>() + WRITABLE_BITS {
                return Ok(None);
            }
            // One Z becomes finite. The options of this value are options of a large enough finite group.
            ratios.push([(BigUint::from(2u8), wanted + 2)].into());
            top = shape(&ratios);
        }
        let convention = if top.len() == all.len() { goal.convention } else { Convention::Normal };
        // A new prime in the last factor could be any prime.
        let mut listed = true;
        if goal.all && !keeps_rank {
            shapes::options(&top, wanted, convention, context, &mut |option| {
                listed = option[torsion.len()] == last;
                Ok(if listed { Continue(()) } else { Break(()) })
            })?;
        }
        if !listed {
            return Ok(None);
        }
        let (one, mut given) = ([BigUint::one()], false);
        shapes::options(&top, wanted, convention, context, &mut |option| {
            let counts = option.iter().zip([0].iter().chain(&top)).map(|(count, low)| count - low);
            let mut divisors: Vec<_> =
                ratios.iter().zip(counts).map(|(ratio, count)| Divisor::first(ratio, count)).collect();
            loop {
                let lows = one.iter().chain(torsion);
                let mut factors: Vec<BigUint> =
                    lows.zip(&divisors).map(|(low, divisor)| low * divisor.value()).collect();
                if !keeps_rank && factors[torsion.len()].bits() > WRITABLE_BITS {
                    listed = false;
                    return Ok(Break(()));
                }
                factors.resize(all.len(), BigUint::ZERO);
                given = true;
                let flow = to(&factors);
                if flow.is_break() || !divisors.iter_mut().any(Divisor::advance) {
                    return Ok(flow);
                }
                context.budget.poll()?;
            }
        })?;
        Ok((listed || given).then_some(if rank == 0 { shapes::theorem(&top) } else { &INFINITE }))
    }

    /// The options of value 0. Only a cyclic group in misère play needs a factor: it must move to a prime order.
    fn lost_options(&self, goal: Goal, budget: &Budget, to: Options) -> Result<Option<&'static Theorem>> {
        let (factors, misere) = (&self.invariants(budget)?.factors, goal.convention == Convention::Misere);
        let size = factors.len();
        let mut option = factors.clone();
        match &factors[..] {
            [] => {}
            [n] if misere && n.is_zero() && goal.all => return Ok(None),
            [n] if misere && n.is_zero() => option[0] = 2u8.into(),
            [n] if misere => drop(proper_divisors(n, 1, goal.all, budget, &mut |prime| to(&[prime]))?),
            [prime, ..] if misere && self.starts_elementary(budget)? => {
                option[size - 1] = prime.clone();
                if size % 2 == 0 {
                    option[0] = BigUint::one();
                }
            }
            _ => {
                for pair in option.rchunks_mut(2) {
                    pair[pair.len() - 1] = if pair.len() == 2 { pair[0].clone() } else { BigUint::one() };
                }
            }
        }
        if option != *factors {
            let _ = to(&option);
        }
        Ok(Some(if misere { &MISERE } else { &SQUARE }))
    }
}

/// How many primes each finite invariant factor has.
fn shape(ratios: &[Factors]) -> Vec<u64> {
    let add = |count: &mut u64, ratio: &Factors| {
        *count += ratio.values().sum::<u64>();
        Some(*count)
    };
    ratios.iter().scan(0, add).collect()
}
