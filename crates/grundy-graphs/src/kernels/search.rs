//! Counts or lists the models of a formula: branch on a variable, propagate, split what is left into parts,
//! and remember the count of each part. This is the component caching of Bacchus, Dalmao and Pitassi.

use std::mem::take;

use grundy_core::{Budget, Lease, Result};
use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::cache::Cache;
use super::formula::{Formula, Literal, not, yes};
use super::parts::{Part, Splitter};

/// All that a listing remembers of the parts with no model.
const LISTING_CACHE: usize = 64 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    /// The number of models. The assignment is left as it was.
    Count,
    /// 1 if there is a model, which is left in the assignment.
    Model,
}

/// How the next variable is picked.
#[derive(Clone, Copy)]
enum Branching {
    /// In the order of their numbers, after any separators. It suits many models and a narrow frontier.
    Sweep,
    /// The one that forces most, either way. It suits few models.
    Force,
}

/// A part that is being counted.
#[derive(Default)]
struct Frame {
    part: Part,
    mark: usize,
    /// The branch that is still to be tried.
    other: Option<Literal>,
    /// The models of the branch that is done.
    total: BigUint,
    /// The present branch has this many models, times those of `parts`.
    product: BigUint,
    parts: Vec<Part>,
    /// The memory of this frame and those below.
    bytes: usize,
}

pub struct Search {
    pub formula: Formula,
    /// For each variable, the round in which it is a separator.
    rounds: Vec<u8>,
    /// How many times as long as the other branching the sweep runs.
    sweep_share: usize,
    /// The choices in the assignment whose other branch is unexplored: a mark, and that branch.
    open: Vec<(usize, Literal)>,
    start: usize,
    splitter: Splitter,
    budget: Budget,
    _lease: Lease,
}

impl Search {
    pub fn new(formula: Formula, rounds: Vec<u8>, width: usize, budget: &Budget) -> Result<Self> {
        let (splitter, lease) = (Splitter::new(&formula, budget)?, budget.lease(33 * rounds.len())?);
        let (start, sweep_share) = (formula.mark(), if width <= 12 { 8 } else { 1 });
        let budget = budget.clone();
        Ok(Self { formula, rounds, sweep_share, open: Vec::new(), start, splitter, budget, _lease: lease })
    }

    pub fn count(&mut self) -> Result<BigUint> {
        self.undo(self.start);
        self.race(Goal::Count, &mut Cache::new(usize::MAX, &self.budget))
    }

    /// Shows each model to `visit`, for as long as that says to go on.
    ///
    /// The open choices of one model divide all the others among their unexplored branches.
    pub fn list(&mut self, mut visit: impl FnMut(&Formula) -> Result<bool>) -> Result<()> {
        self.undo(self.start);
        let (mut cache, mut consistent) = (Cache::new(LISTING_CACHE, &self.budget), true);
        loop {
            let found = consistent && (self.dive()? || self.race(Goal::Model, &mut cache)?.is_one());
            if found && !visit(&self.formula)? {
                return Ok(());
            }
            let Some((mark, other)) = self.open.pop() else { return Ok(()) };
            self.undo(mark);
            consistent = self.assume(other)?;
        }
    }

    fn assume(&mut self, literal: Literal) -> Result<bool> {
        self.budget.poll()?;
        self.budget.count(1, 0);
        self.formula.assume(literal, &self.budget)
    }

    fn undo(&mut self, mark: usize) {
        self.formula.undo(mark);
        while self.open.pop_if(|choice| choice.0 >= mark).is_some() {}
    }

    /// Looks for a model greedily, which spares the splitting where models abound.
    fn dive(&mut self) -> Result<bool> {
        let start = self.formula.mark();
        for literal in (0..self.formula.variables()).map(yes) {
            if self.formula.is_free(literal) {
                let mark = self.formula.mark();
                self.open.push((mark, not(literal)));
                if !self.assume(literal)? {
                    self.undo(mark);
                    if !self.assume(not(literal))? {
                        self.undo(start);
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// Gives the two branchings ever longer turns. They share the cache, so a turn takes up where the last ended.
    fn race(&mut self, goal: Goal, cache: &mut Cache) -> Result<BigUint> {
        let mut steps = self.rounds.len().saturating_mul(64);
        loop {
            for (branching, share) in [(Branching::Sweep, self.sweep_share), (Branching::Force, 1)] {
                if let Some(count) = self.run(goal, branching, steps.saturating_mul(share), cache)? {
                    return Ok(count);
                }
            }
            steps = steps.saturating_add(steps / 2);
        }
    }

    /// Gives up once it has read more than `steps` variables.
    fn run(
        &mut self,
        goal: Goal,
        branching: Branching,
        mut steps: usize,
        cache: &mut Cache,
    ) -> Result<Option<BigUint>> {
        let (start, mut lease, mut stack) = (self.formula.mark(), self.budget.empty_lease(), Vec::new());
        let mut frame = Frame { part: Part::whole(&self.formula), mark: start, ..Frame::default() };
        self.split(&mut frame, goal, &stack, &mut lease)?;
        loop {
            let branch = if let Some(part) = frame.parts.pop().filter(|_| !frame.product.is_zero()) {
                if let Some(count) = cache.get(&part.key).filter(|n| goal == Goal::Count || n.is_zero()) {
                    self.budget.poll()?;
                    frame.product *= count;
                    continue;
                }
                let Some(left) = steps.checked_sub(part.size) else {
                    self.undo(start);
                    return Ok(None);
                };
                steps = left;
                let (literal, mark) = (yes(self.pick(&part, branching)), self.formula.mark());
                self.open.push((mark, not(literal)));
                let child = Frame { part, mark, other: Some(not(literal)), ..Frame::default() };
                stack.push(std::mem::replace(&mut frame, child));
                literal
            } else {
                frame.total += take(&mut frame.product);
                let found = goal == Goal::Model && !frame.total.is_zero();
                if !found {
                    self.undo(frame.mark);
                }
                if let Some(other) = frame.other.take().filter(|_| !found) {
                    other
                } else {
                    let Some(parent) = stack.pop() else { return Ok(Some(frame.total)) };
                    let done = std::mem::replace(&mut frame, parent);
                    if !found {
                        cache.put(&done.part.key, &done.total);
                    }
                    frame.product *= done.total;
                    continue;
                }
            };
            if self.assume(branch)? {
                self.split(&mut frame, goal, &stack, &mut lease)?;
            }
        }
    }

    /// Starts a branch whose consequences have been drawn.
    fn split(&mut self, frame: &mut Frame, goal: Goal, below: &[Frame], lease: &mut Lease) -> Result<()> {
        frame.parts = self.splitter.split(&frame.part, &self.formula, &self.budget)?;
        let own = 2 * size_of::<Frame>() + frame.parts.iter().map(Part::bytes).sum::<usize>();
        frame.bytes = below.last().map_or(0, |parent| parent.bytes) + own;
        if frame.bytes > lease.bytes() {
            lease.resize(frame.bytes)?;
        }
        frame.product = BigUint::one();
        if goal == Goal::Count {
            // A variable alone is in no unmet clause.
            let tied = frame.parts.partition_point(|part| part.size > 1);
            frame.product <<= frame.parts.drain(tied..).len();
        }
        Ok(())
    }

    fn pick(&self, part: &Part, branching: Branching) -> u32 {
        let force = |literal: Literal| u128::from(self.formula.force(literal)) + 16;
        match branching {
            Branching::Sweep => part.variables().min_by_key(|&v| self.rounds[v as usize]),
            Branching::Force => part.variables().max_by_key(|&v| force(yes(v)) * force(not(yes(v)))),
        }
        .expect("a part has a variable")
    }
}
