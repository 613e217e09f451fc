//! The facts of a search in a checkpoint. A record is findings, as words.

use std::sync::Arc;
use std::time::{Duration, Instant};

use grundy_core::{Budget, GameGraph, Key, Result, Saver};

use crate::cluster::Findings;
use crate::facts::Facts;

pub struct SavedFacts<K: Key> {
    tree: Arc<dyn GameGraph<K>>,
    saver: Saver,
    budget: Budget,
    unsaved: Findings,
    /// A fact that took fewer nodes than this is not saved.
    pub least: u64,
    /// The time of the last save and the nodes by then, and how long the next may wait.
    last: (Instant, u64),
    wait: Duration,
    bytes: usize,
}

impl<K: Key> SavedFacts<K> {
    pub fn new(saver: Saver, tree: Arc<dyn GameGraph<K>>, budget: &Budget) -> Self {
        // The first save comes early, to find the speed of the search.
        let (last, wait) = ((Instant::now(), budget.meter().nodes()), saver.pace() / 64);
        let least = if wait.is_zero() { 1 } else { 4 };
        Self {
            tree,
            saver,
            budget: budget.clone(),
            unsaved: Findings::default(),
            least,
            last,
            wait,
            bytes: 0,
        }
    }

    /// Gives the facts that were saved.
    pub fn replay(&mut self, mut each: impl FnMut(Findings) -> Result<()>) -> Result<()> {
        while let Some(record) = self.saver.next_record()? {
            self.budget.poll()?;
            self.bytes += record.len();
            each(Findings::of(
                record.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes)).collect(),
            ))?;
        }
        self.last = (Instant::now(), self.budget.meter().nodes());
        Ok(())
    }

    pub fn note(&mut self, key: K, facts: Facts, nodes: u64) {
        self.unsaved.push(facts, nodes, |words| self.tree.export(key, words));
    }

    pub fn note_all(&mut self, findings: &Findings) {
        self.unsaved.0.extend(findings.costing(self.least).0);
    }

    /// Saves the facts if that is due.
    pub fn tick(&mut self) -> Result<()> {
        let (elapsed, pace) = (self.last.0.elapsed(), self.saver.pace());
        if elapsed < self.wait && self.unsaved.bytes() < 1 << 20 {
            return Ok(());
        }
        // A fact is worth saving if it took 2^-17 of the pace: some fifty times what saving it takes. The table that it
        // is to be read into has only so much room, so the bar is raised as the file grows, up to half of the pace.
        let nodes = (self.budget.meter().nodes() - self.last.1) as f64 / self.budget.threads() as f64;
        let worth = pace.div_duration_f64(elapsed) * nodes / f64::from(1 << 17);
        let halves = self.bytes / (self.budget.memory() / 2).max(1);
        self.least = (worth as u64).clamp(1, 1 << 20) << (2 * halves.min(8));
        (self.last, self.wait) = ((Instant::now(), self.budget.meter().nodes()), pace);
        self.save()
    }

    fn save(&mut self) -> Result<()> {
        if self.unsaved.bytes() == 0 {
            return Ok(());
        }
        self.bytes += self.unsaved.bytes();
        self.saver.bytes.extend(self.unsaved.0.drain(..).flat_map(u64::to_le_bytes));
        self.saver.save()
    }
}

impl<K: Key> Drop for SavedFacts<K> {
    fn drop(&mut self) {
        if self.saver.has_lasted() && !std::thread::panicking() {
            // The log's owner hears of a failure.
            let _ = self.save();
        }
    }
}
