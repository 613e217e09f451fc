//! The budget, counted in steps, so that one routine serves both a brief try and a full computation.

use grundy_core::{Budget, Error, Lease, Limits, Result};

pub struct Work {
    pub budget: Budget,
    lease: Lease,
    left: usize,
    unpolled: usize,
}

impl Work {
    pub fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), lease: budget.empty_lease(), left: usize::MAX, unpolled: 0 }
    }

    /// For work that is known to be small.
    pub fn unwatched() -> Self {
        Self::new(&Budget::new(Limits::with_memory(usize::MAX)))
    }

    /// For a try where there is no budget. It gives up within milliseconds, and always at the same point.
    pub fn brief() -> Self {
        Self { left: 100_000, ..Self::unwatched() }
    }

    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.left = self.left.checked_sub(steps).ok_or_else(|| Error::budget("it takes too many steps"))?;
        self.unpolled += steps;
        if self.unpolled >= 1 << 12 {
            self.budget.poll_after(10 * std::mem::take(&mut self.unpolled) as u64)?;
        }
        Ok(())
    }

    /// Pays for memory until the work ends.
    pub fn keep(&mut self, bytes: usize) -> Result<()> {
        self.lease.grow(bytes)
    }
}
