//! Misère quotients, heap by heap (Plambeck and Siegel, "Misère quotients for impartial games", 2008).
//!
//! Two sums of heaps are alike if no third sum tells their outcomes apart. The classes form a monoid. Each heap with a move
//! is a generator. A new one is first tried as each element that is there. Otherwise the monoid is refined, at the least
//! position that it predicts wrongly, until none is left. That need not end, as a quotient can be infinite.

mod monoid;
pub mod presentation;
mod row;
mod verify;

use grundy_core::{Effort, Lease, Result};

use self::monoid::Counter;
pub use self::monoid::{Element, IDENTITY, Monoid};
pub use self::row::{NimHeaps, Row, Rules};
use self::verify::{Position, Verifier};

/// They are numbered in the order of their coming.
pub type Generator = u32;

/// Those of one generator, each a list of earlier ones.
type Options = Vec<Box<[Generator]>>;

/// A reduced monoid that predicts the outcome of every sum of its generators.
pub struct Quotient {
    pub monoid: Monoid,
    options: Vec<Options>,
    verifier: Verifier,
    lease: Lease,
}

impl Quotient {
    pub fn new(effort: &Effort) -> Result<Self> {
        let monoid = Monoid::trivial(effort);
        let (verifier, lease) = (Verifier::new(&monoid, effort)?, effort.budget.empty_lease());
        Ok(Self { monoid, options: Vec::new(), verifier, lease })
    }

    /// Adds a generator, which has an option. After an error the quotient is as it was.
    fn add(&mut self, options: Options, effort: &Effort) -> Result<Generator> {
        let generator = self.options.len();
        self.lease.grow(48 * options.len())?;
        self.options.push(options);
        let result = self.fit(effort).and_then(|fits| if fits { Ok(()) } else { self.enlarge(effort) });
        if result.is_err() {
            self.options.pop();
            (generator..self.monoid.generators()).for_each(|_| self.monoid.pop());
        }
        result.map(|()| generator as Generator)
    }

    /// Gives the new generator an old element, if one will do.
    fn fit(&mut self, effort: &Effort) -> Result<bool> {
        let moves = self.verifier.moves(&self.monoid, self.options.last().expect("a generator"), effort)?;
        for element in 0..self.monoid.order() as Element {
            if self.monoid.losing[element as usize] == Verifier::is_losing(&moves)
                && self.verifier.false_p(element, &moves).is_none()
            {
                self.monoid.push(element)?;
                if self.verifier.accepts(&self.monoid, &moves, effort)? {
                    return Ok(true);
                }
                self.monoid.pop();
            }
        }
        Ok(false)
    }

    fn enlarge(&mut self, effort: &Effort) -> Result<()> {
        let counter = (self.monoid.generators() as Generator, 2);
        self.monoid.push(IDENTITY)?;
        let mut candidate = self.monoid.counting(&[counter], &self.options, effort)?.reduced(effort)?;
        loop {
            let mut verifier = Verifier::new(&candidate, effort)?;
            let Some(failure) = verifier.least_failure(&candidate, &self.options, effort)? else {
                (self.monoid, self.verifier) = (candidate, verifier);
                return Ok(());
            };
            drop(verifier);
            candidate = self.mended(&candidate, &failure, effort)?.reduced(effort)?;
        }
    }

    /// The product with the fewest counters that predicts the least failure rightly. A counter for each of its generators
    /// makes it the least position of its element, so that always does.
    fn mended(&self, candidate: &Monoid, failure: &Position, effort: &Effort) -> Result<Monoid> {
        let prediction =
            |monoid: &Monoid| monoid.losing[monoid.with(IDENTITY, failure.iter().copied()) as usize];
        let all: Vec<Counter> =
            failure.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u32 + 1)).collect();
        let mut subsets = vec![Vec::<Counter>::new()];
        loop {
            let extended = |subset: &Vec<Counter>| {
                let more = all.iter().filter(|counter| subset.last().is_none_or(|last| counter.0 < last.0));
                more.map(|counter| [&subset[..], &[*counter]].concat()).collect::<Vec<_>>()
            };
            subsets = subsets.iter().flat_map(extended).collect();
            assert!(!subsets.is_empty(), "a failure that no counters mend");
            for counters in &subsets {
                let product = candidate.counting(counters, &self.options, effort)?;
                if prediction(&product) != prediction(candidate) {
                    return Ok(product);
                }
            }
        }
    }
}
