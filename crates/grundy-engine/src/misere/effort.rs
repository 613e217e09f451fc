//! Counts the steps of a computation that may never end, so that giving up does not depend on the machine.

use std::cell::Cell;

use grundy_core::{Budget, Error, Result};

/// A step is about one look-up in a table. So many count as one node, and pass between looks at the clock.
const NODE: u64 = 1 << 14;

pub struct Effort<'a> {
    pub budget: &'a Budget,
    spent: Cell<u64>,
    most: u64,
}

impl<'a> Effort<'a> {
    pub fn new(budget: &'a Budget, most: u64) -> Self {
        Self { budget, spent: Cell::new(0), most }
    }

    #[inline]
    pub fn spend(&self, steps: usize) -> Result<()> {
        let before = self.spent.replace(self.spent.get() + steps as u64);
        let nodes = self.spent.get() / NODE - before / NODE;
        if nodes == 0 {
            return Ok(());
        }
        self.budget.count(nodes, 0);
        self.budget.poll()?;
        if self.spent.get() > self.most { Err(Error::budget("it takes too long")) } else { Ok(()) }
    }

    /// Turns a failure into `None`, unless the time is up or the user has asked to stop.
    pub fn or_give_up<T>(&self, result: Result<T>) -> Result<Option<T>> {
        result.map(Some).or_else(|_| self.budget.poll().map(|()| None))
    }
}
