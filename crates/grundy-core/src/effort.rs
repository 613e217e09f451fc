//! Counts the steps of a computation that may never end, so that giving up does not depend on the machine.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::{Budget, Error, Result};

/// A step is about one look-up in a table. So many count as one node, and pass between looks at the clock.
const NODE: u64 = 1 << 14;

/// A count of steps, with a limit.
pub struct Effort {
    /// The budget that it polls.
    pub budget: Budget,
    /// Only one thread at a time spends.
    spent: AtomicU64,
    most: u64,
    counts_nodes: bool,
}

impl Effort {
    /// It gives up after `most` steps.
    pub fn new(budget: &Budget, most: u64) -> Self {
        Self { budget: budget.clone(), spent: 0.into(), most, counts_nodes: true }
    }

    /// For work beside a search, which has a limit of its own and counts its own nodes.
    pub(crate) fn uncounted(budget: &Budget) -> Self {
        Self { counts_nodes: false, ..Self::new(budget, u64::MAX) }
    }

    /// Counts steps.
    #[inline]
    pub fn spend(&self, steps: usize) -> Result<()> {
        let before = self.spent.load(Relaxed);
        let spent = before + steps as u64;
        self.spent.store(spent, Relaxed);
        let nodes = spent / NODE - before / NODE;
        if nodes == 0 {
            return Ok(());
        }
        self.budget.count(if self.counts_nodes { nodes } else { 0 }, 0);
        self.budget.poll()?;
        if spent > self.most { Err(Error::budget("it takes too long")) } else { Ok(()) }
    }

    /// Turns a failure into `None`, unless the time is up or the user has asked to stop.
    pub fn or_give_up<T>(&self, result: Result<T>) -> Result<Option<T>> {
        result.map(Some).or_else(|_| self.budget.poll().map(|()| None))
    }
}
