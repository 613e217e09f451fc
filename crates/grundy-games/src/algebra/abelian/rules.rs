//! The moves of a finite abelian group, for a search. A position is its invariant factors, with 1 in place of those
//! that are gone. Options are listed in lexicographic order.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{
    AnyGameGraph, Budget, Call, DynRuleset, Error, Flow, Lease, Normalisation, Result, Ruleset, Simd, Sink,
    Theorem, WithStart,
};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::{Invariants, OPTIONS, Quotient, pick, show};
use crate::algebra::factor::factors;

pub fn rules(invariants: Arc<Invariants>, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
    if invariants.factors.iter().any(Zero::is_zero) {
        return Err(Error::budget("an infinite group cannot be searched"));
    }
    let start: Option<Vec<u64>> = invariants.factors.iter().map(ToPrimitive::to_u64).collect();
    let start =
        start.ok_or_else(|| Error::budget("an invariant factor of 2**64 or more cannot be searched"))?;
    let mut divisors = vec![1];
    for (prime, exponent) in factors(&start.last().copied().unwrap_or(1).into(), budget)? {
        let prime = prime.to_u64().expect("a factor of a word");
        divisors =
            divisors.iter().flat_map(|d| (0..=exponent as u32).map(move |e| d * prime.pow(e))).collect();
    }
    divisors.sort_unstable();
    let interlacing = Arc::new(Interlacing { divisors });
    let fast = WithStart::new(interlacing.clone(), start.clone())
        .narrated(move |_, option: &[Vec<u64>]| pick(&invariants, &wide(&option[0])));
    Ok(Box::new(Both { interlacing, start, fast }))
}

fn wide(factors: &[u64]) -> Vec<BigUint> {
    factors.iter().map(|&factor| factor.into()).collect()
}

/// Gives every list with one item from each of `choices`, in lexicographic order.
fn each_choice(choices: &[Vec<u64>], mut to: impl FnMut(Vec<u64>) -> Flow) -> Flow {
    let mut picks = vec![0; choices.len()];
    loop {
        to(picks.iter().zip(choices).map(|(&pick, choice)| choice[pick]).collect())?;
        let Some(place) = (0..picks.len()).rfind(|&place| picks[place] + 1 < choices[place].len()) else {
            return Continue(());
        };
        picks[place] += 1;
        picks[place + 1..].fill(0);
    }
}

/// The bare rules: every group that can be reached, with its quotients by its elements.
struct Quotients {
    options: HashMap<Vec<u64>, BTreeSet<Vec<u64>>>,
    lease: Lease,
}

impl Quotients {
    fn new(start: &[u64], divisors: &Interlacing, budget: &Budget) -> Result<Self> {
        let (mut all, mut open) =
            (Self { options: HashMap::new(), lease: budget.empty_lease() }, vec![start.to_vec()]);
        while let Some(group) = open.pop() {
            if all.options.contains_key(&group) {
                continue;
            }
            // To multiply one coordinate by a unit is an automorphism, so each may be taken to divide its order.
            let choices: Vec<_> = group.iter().map(|&order| divisors.between(1, order)).collect();
            let (mut options, mut result) = (BTreeSet::new(), Ok(()));
            let _ = each_choice(&choices, |element| {
                if element != group {
                    result = quotient(&group, &element, budget).and_then(|option| {
                        all.lease.grow(usize::from(options.insert(option)) * (96 + 16 * group.len()))
                    });
                }
                if result.is_ok() { Continue(()) } else { Flow::Break(()) }
            });
            result?;
            open.extend(options.iter().cloned());
            all.options.insert(group, options);
        }
        Ok(all)
    }
}

fn quotient(group: &[u64], element: &[u64], budget: &Budget) -> Result<Vec<u64>> {
    let factors =
        Invariants::new(&Quotient::new(&wide(group), &[wide(element)], budget)?.orders, budget)?.factors;
    let gone = std::iter::repeat_n(1, group.len() - factors.len());
    Ok(gone.chain(factors.iter().map(|factor| factor.to_u64().expect("a divisor of a word"))).collect())
}

impl Ruleset for Quotients {
    type Pos = Vec<u64>;

    fn moves(&self, group: &Vec<u64>, to: &mut impl FnMut(&[Vec<u64>]) -> Flow) -> Flow {
        self.options[group].iter().try_for_each(|option| to(std::slice::from_ref(option)))
    }

    fn show(&self, group: &Vec<u64>) -> Call {
        show(wide(group))
    }
}

/// The same moves by [`OPTIONS`].
struct Interlacing {
    /// Those of the last factor, in increasing order.
    divisors: Vec<u64>,
}

impl Interlacing {
    /// The multiples of `low` that divide `high`.
    fn between(&self, low: u64, high: u64) -> Vec<u64> {
        let ratio = high / low;
        self.divisors
            .iter()
            .take_while(|&&d| d <= ratio)
            .filter(|&&d| ratio.is_multiple_of(d))
            .map(|d| d * low)
            .collect()
    }
}

impl Ruleset for Interlacing {
    type Pos = Vec<u64>;

    fn moves(&self, group: &Vec<u64>, to: &mut impl FnMut(&[Vec<u64>]) -> Flow) -> Flow {
        let choices: Vec<_> =
            [1].iter().chain(group).zip(group).map(|(&low, &high)| self.between(low, high)).collect();
        each_choice(&choices, |option| if option == *group { Continue(()) } else { to(&[option]) })
    }

    fn show(&self, group: &Vec<u64>) -> Call {
        show(wide(group))
    }

    fn effort(&self, group: &Vec<u64>) -> f32 {
        1.0 + group.iter().map(|factor| factor.ilog2() as f32).sum::<f32>()
    }
}

/// The bare rules take long to set up, so they are made only for the oracle.
struct Both {
    interlacing: Arc<Interlacing>,
    start: Vec<u64>,
    fast: WithStart<Interlacing>,
}

impl DynRuleset for Both {
    fn tree(&self, hooks: Normalisation, simd: Simd, budget: &Budget) -> Result<AnyGameGraph> {
        if hooks != Normalisation::None {
            return self.fast.tree(hooks, simd, budget);
        }
        WithStart::new(Quotients::new(&self.start, &self.interlacing, budget)?, self.start.clone())
            .tree(hooks, simd, budget)
    }

    fn describe(&self, indices: &[usize], to: Sink) {
        self.fast.describe(indices, to);
    }

    fn breadth(&self, cap: usize) -> usize {
        self.fast.breadth(cap)
    }

    fn theorem(&self) -> Option<&'static Theorem> {
        Some(&OPTIONS)
    }
}
