//! Pruned search, for games whose positions split and whose values are small.
//!
//! Every thread starts at the root and walks the same tree. They share results through the table, put off an
//! option that another is on, and drop a question as soon as another has answered it.

mod busy;
mod candidates;
mod couples;
mod expand;
mod node;
mod table;
mod worker;

use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard};

use grundy_core::{Budget, Key, Result, Tree};

use self::busy::Busy;
pub use self::candidates::Candidates;
pub use self::couples::Couples;
use self::node::Strategy;
use self::table::Table;
use self::worker::Worker;
use crate::Tuning;
use crate::facts::{Facts, Solver, Want};
use grundy_core::{StopOthers, together};

pub struct Search<K, S> {
    tree: Arc<dyn Tree<K>>,
    /// Threads hold the lock for reading, a slice of work at a time. It is only taken for writing to grow.
    table: RwLock<Table<K>>,
    budget: Budget,
    tuning: Tuning,
    _strategy: PhantomData<fn() -> S>,
}

impl<K: Key, S: Strategy> Search<K, S> {
    pub fn new(tree: Arc<dyn Tree<K>>, tuning: Tuning, budget: &Budget) -> Result<Self> {
        let table = RwLock::new(Table::new(tuning.table_bytes, budget)?);
        Ok(Self { tree, table, budget: budget.clone(), tuning, _strategy: PhantomData })
    }

    fn table(&self) -> RwLockReadGuard<'_, Table<K>> {
        self.table.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Works until the answer is found or `stop` says so.
    fn work(&self, worker: &mut Worker<K, S>, stop: impl Fn(u64) -> bool) -> Result<Option<Facts>> {
        while !stop(worker.nodes) {
            self.budget.poll()?;
            let (nodes, filled, table) = (worker.nodes, worker.filled, self.table());
            let answer = worker.run(&table, self.tuning.slice)?;
            self.budget.count(worker.nodes - nodes, worker.filled - filled);
            let crowded = table.add_filled((worker.filled - filled) as usize);
            drop(table);
            if answer.is_some() {
                return Ok(answer);
            }
            if crowded {
                let mut table = self.table.write().unwrap_or_else(PoisonError::into_inner);
                // Another thread may have got here first.
                if table.add_filled(0) {
                    table.grow(&self.budget)?;
                }
            }
        }
        Ok(None)
    }
}

impl<K: Key, S: Strategy> Solver<K> for Search<K, S> {
    fn ask(&mut self, key: K, want: Want) -> Result<Facts> {
        let busy = OnceLock::new();
        let recruit = || Worker::new(&*self.tree, key, want, &self.budget);
        let (mut first, threads) = (recruit(), self.budget.threads());
        if let Some(facts) = self.work(&mut first, |nodes| threads > 1 && nodes >= self.tuning.solo)? {
            return Ok(facts);
        }

        let done = AtomicBool::new(false);
        let work = |mut worker| {
            let _stop = StopOthers(&done);
            Worker::join(&mut worker, busy.get_or_init(Busy::new));
            self.work(&mut worker, |_| done.load(Relaxed))
        };
        let results = together(threads, || work(first), || work(recruit()));
        // An answer stands even if another thread ran out of budget.
        results
            .into_iter()
            .filter_map(Result::transpose)
            .min_by_key(Result::is_err)
            .expect("a thread that ended")
    }

    fn recall(&self, key: K) -> Facts {
        self.table().get(key)
    }
}
