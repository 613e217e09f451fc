//! The game on ideals: a move passes from I to I + (a). An ideal of a product is an ideal of each factor.

use std::ops::ControlFlow::Continue;
use std::sync::{Arc, Mutex, PoisonError};

use grundy_core::{
    AnyGameGraph, Budget, Call, DynRuleset, Error, Flow, Lease, Normalisation, Result, Ruleset, Simd, Sink,
    WithStart,
};
use hashbrown::HashMap;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::algebra::{Algebra, MAX_PICKS, distinct};
use super::factor::{Factor, Pick, integers_mod, play, product};
use super::presented::Presented;
use super::work::Work;
use crate::algebra::divisors::Factors;

/// The most first moves of a product.
const MAX_MOVES: usize = 1 << 20;

/// The lists of options are forgotten when they take more than this.
const CACHE_BYTES: usize = 1 << 26;

/// A subspace's rows, or in Z/n the divisor of n that generates it.
type Ideal = Vec<u64>;

/// The ideal itself, with the element 0, and then each option with its least element, in the order of those.
type Choices = Arc<Vec<(u64, Ideal)>>;

/// A factor that is small enough to search.
enum Small<'a> {
    Integers(u64, &'a Factors),
    Algebra(&'a Presented, &'a Algebra),
}

impl<'a> Small<'a> {
    fn of(factor: &'a Factor, work: &mut Work) -> Result<Self> {
        Ok(match factor {
            Factor::Integers(ring) => {
                let n =
                    ring.n.to_u64().ok_or_else(|| Error::budget("a search takes Z/n for n below 2**64"))?;
                Small::Integers(n, ring.primes(work)?)
            }
            Factor::Polynomials(ring) => Small::Algebra(ring, ring.algebra(work)?),
        })
    }

    fn zero(&self) -> Ideal {
        if let Small::Integers(n, _) = self { vec![*n] } else { Vec::new() }
    }

    /// The number of elements of the quotient.
    fn order(&self, ideal: &[u64]) -> f64 {
        match self {
            Small::Integers(..) => ideal[0] as f64,
            Small::Algebra(ring, algebra) => {
                (ring.field.0 as f64).powi((algebra.monomials.len() - ideal.len()) as i32)
            }
        }
    }

    /// The most that listing the choices from one ideal takes.
    fn bytes(&self) -> usize {
        match self {
            Small::Integers(_, primes) => {
                80 * primes.values().map(|&exponent| exponent as usize + 1).product::<usize>()
            }
            Small::Algebra(_, algebra) => algebra.breadth * (96 + 24 * algebra.monomials.len()),
        }
    }

    fn choices(&self, ideal: &[u64], plain: bool) -> Choices {
        let mut choices = vec![(0, ideal.to_vec())];
        match self {
            Small::Integers(..) if plain => {
                choices.extend(distinct((1..ideal[0]).map(|a| (a, vec![a.gcd(&ideal[0])]))))
            }
            Small::Algebra(_, algebra) if plain => choices.extend(distinct(algebra.plain_options(ideal))),
            Small::Integers(_, primes) => {
                let (n, mut divisors) = (ideal[0], vec![1]);
                for p in primes.keys().filter_map(ToPrimitive::to_u64) {
                    let next = |&d: &u64| (n / d).is_multiple_of(p).then(|| d * p);
                    divisors =
                        divisors.into_iter().flat_map(|d| std::iter::successors(Some(d), next)).collect();
                }
                divisors.sort_unstable();
                choices.extend(divisors.into_iter().filter(|&d| d < n).map(|d| (d, vec![d])));
            }
            Small::Algebra(_, algebra) => choices.extend(distinct(algebra.options(ideal))),
        }
        Arc::new(choices)
    }

    fn quotient(&self, ideal: &[u64]) -> Call {
        match self {
            Small::Integers(..) => integers_mod(ideal[0]),
            Small::Algebra(ring, algebra) => {
                let rows = ideal.iter().map(|&row| algebra.polynomial(row)).collect();
                ring.modulo(rows, &mut Work::unwatched()).expect("a ring of small dimension")
            }
        }
    }

    fn element(&self, a: u64) -> String {
        match self {
            Small::Integers(..) => a.to_string(),
            Small::Algebra(ring, algebra) => algebra.polynomial(a).show(&ring.letters),
        }
    }
}

/// The choices from ideals of each factor, which a product meets again and again.
type Cache = (HashMap<(usize, Ideal), Choices>, Lease);

struct Ideals {
    factors: Vec<Arc<Factor>>,
    /// Every element is tried, and not only one of each class of associates.
    plain: bool,
    cache: Mutex<Cache>,
    cache_bytes: usize,
}

impl Ideals {
    fn new(factors: &[Arc<Factor>], plain: bool, budget: &Budget) -> Arc<Self> {
        let cache = Mutex::new((HashMap::new(), budget.empty_lease()));
        Arc::new(Self {
            factors: factors.to_vec(),
            plain,
            cache,
            cache_bytes: CACHE_BYTES.min(budget.room() / 8),
        })
    }

    fn small(&self, index: usize) -> Small<'_> {
        match &*self.factors[index] {
            Factor::Integers(ring) => Small::Integers(
                ring.n.to_u64().expect("a small ring"),
                ring.known_primes().expect("its primes"),
            ),
            Factor::Polynomials(ring) => Small::Algebra(ring, ring.known_algebra().expect("a small ring")),
        }
    }

    fn start(&self) -> Vec<Ideal> {
        (0..self.factors.len()).map(|index| self.small(index).zero()).collect()
    }

    fn choices(&self, index: usize, ideal: &Ideal) -> Choices {
        let (cache, key) =
            (|| self.cache.lock().unwrap_or_else(PoisonError::into_inner), (index, ideal.clone()));
        if let Some(known) = cache().0.get(&key) {
            return known.clone();
        }
        let choices = self.small(index).choices(ideal, self.plain);
        let bytes = 128 + choices.iter().map(|(_, ideal)| 64 + 8 * ideal.capacity()).sum::<usize>();
        let (known, lease) = &mut *cache();
        if lease.bytes() + bytes > self.cache_bytes {
            known.clear();
            let _ = lease.resize(0);
        }
        if lease.grow(bytes).is_ok() {
            known.insert(key, choices.clone());
        }
        choices
    }
}

impl Ruleset for Ideals {
    type Pos = Vec<Ideal>;

    fn moves(&self, ideals: &Self::Pos, to: &mut impl FnMut(&[Self::Pos]) -> Flow) -> Flow {
        let choices: Vec<Choices> =
            ideals.iter().enumerate().map(|(i, ideal)| self.choices(i, ideal)).collect();
        let (mut chosen, mut option) = (vec![0; ideals.len()], [ideals.clone()]);
        while let Some(turned) = (0..ideals.len()).rfind(|&i| chosen[i] + 1 < choices[i].len()) {
            chosen[turned] += 1;
            chosen[turned + 1..].fill(0);
            (turned..ideals.len()).for_each(|i| option[0][i].clone_from(&choices[i][chosen[i]].1));
            to(&option)?;
        }
        Continue(())
    }

    fn show(&self, ideals: &Self::Pos) -> Call {
        product(ideals.iter().enumerate().map(|(i, ideal)| self.small(i).quotient(ideal)).collect())
    }

    fn effort(&self, ideals: &Self::Pos) -> f32 {
        ideals.iter().enumerate().map(|(i, ideal)| self.small(i).order(ideal)).product::<f64>().min(1e30)
            as f32
    }
}

/// The oracle tries every element, and so reaches less far. Both list the same first moves, in the same order.
struct Searched {
    factors: Vec<Arc<Factor>>,
    fast: WithStart<Ideals>,
    /// Pays for the first moves, and for one list of choices in each thread.
    _lease: Lease,
}

pub fn rules(factors: &[Arc<Factor>], budget: &Budget) -> Result<Box<dyn DynRuleset>> {
    let (mut work, mut first, mut count) = (Work::new(budget), Vec::new(), 1usize);
    let (ideals, mut lease) = (Ideals::new(factors, false, budget), budget.empty_lease());
    for (index, factor) in factors.iter().enumerate() {
        budget.poll()?;
        let small = Small::of(factor, &mut work)?;
        lease.grow(small.bytes().saturating_mul(1 + budget.threads()))?;
        first.push(ideals.choices(index, &small.zero()));
        count = count.saturating_mul(first[index].len());
        if count > MAX_MOVES {
            return Err(Error::budget(format!(
                "a search takes products with up to {MAX_MOVES} principal ideals"
            )));
        }
    }
    let fast = WithStart::<Ideals>::new(ideals.clone(), ideals.start()).narrated(move |number, _| {
        // The number of a move, counted from 1, has the choice in each factor as a digit.
        let (mut rest, mut picks) = (number + 1, Vec::new());
        for (index, choices) in first.iter().enumerate().rev() {
            let ((a, ideal), small) = (&choices[rest % choices.len()], ideals.small(index));
            picks.push(Pick { element: small.element(*a), leaves: small.quotient(ideal) });
            rest /= choices.len();
        }
        picks.reverse();
        play(picks)
    });
    Ok(Box::new(Searched { factors: factors.to_vec(), fast, _lease: lease }))
}

impl DynRuleset for Searched {
    fn tree(&self, hooks: Normalisation, simd: Simd, budget: &Budget) -> Result<AnyGameGraph> {
        if hooks != Normalisation::None {
            return self.fast.tree(hooks, simd, budget);
        }
        let plain = Ideals::new(&self.factors, true, budget);
        let start = plain.start();
        if start.iter().enumerate().any(|(i, zero)| plain.small(i).order(zero) > MAX_PICKS as f64) {
            return Err(Error::budget(format!("the plain method takes rings of up to {MAX_PICKS} elements")));
        }
        WithStart::<Ideals>::new(plain, start).tree(hooks, simd, budget)
    }

    fn describe(&self, indices: &[usize], to: Sink) {
        self.fast.describe(indices, to);
    }

    fn breadth(&self, cap: usize) -> usize {
        self.fast.breadth(cap)
    }
}
