//! Shares the memory budget between the tables and the positions that are too long to be their own keys.
//!
//! Those positions may take half. Past that, all are evicted but the ones that are in use and the ones whose facts cost most.

use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;

use grundy_core::{Interner, Key, Result};

use super::Search;
use super::best_first::NumbersTable;
use super::walk::{Tables, Walk};

impl<K: Key> Search<K> {
    /// Those that it may evict from.
    fn interners(&self) -> Vec<&Interner> {
        let mut all = Vec::new();
        if self.held.is_some() {
            self.tree.interners(&mut all);
            all.sort_unstable_by_key(|&interner| std::ptr::from_ref(interner));
            all.dedup_by(|a, b| std::ptr::eq(*a, *b));
        }
        all
    }

    fn numbered_bytes(&self) -> usize {
        self.interners().into_iter().map(Interner::bytes).sum()
    }

    /// Only the first thread to get here waits to write. A later one that did would starve while the others read.
    pub(super) fn grow(&self) -> Result<()> {
        let _turn = self.growing.lock().unwrap_or_else(PoisonError::into_inner);
        let crowded = |tables: &Tables<K>| {
            (tables.facts.add_filled(0), tables.numbers.as_ref().is_some_and(NumbersTable::is_crowded))
        };
        let (facts, numbers) = crowded(&self.tables());
        if !facts && !numbers {
            return Ok(());
        }
        let tables = &mut *self.tables.write().unwrap_or_else(PoisonError::into_inner);
        tables.numbers.iter_mut().filter(|_| numbers).for_each(|numbers| numbers.grow(&self.budget));
        if !facts {
            return Ok(());
        }
        let (memory, numbered) = (self.budget.memory(), self.numbered_bytes());
        let (numbers, headroom) =
            tables.numbers.as_ref().map_or((0, 0), |table| (table.bytes(), table.headroom()));
        // The stacks can need more at any time and cannot forget, so they keep a share. So do the others, which are growing too.
        let stacks = self.budget.meter().held().saturating_sub(tables.facts.bytes() + numbered + numbers);
        let others = (2 * numbered).min((memory / 2).saturating_sub(numbered)) + headroom.min(2 * numbers);
        tables.facts.grow((memory / 16).max(2 * stacks) + others, &self.budget)
    }

    pub(super) fn must_evict(&self) -> bool {
        let (half, room) = (self.budget.memory() / 2, self.budget.room());
        room < half && {
            let bytes = self.numbered_bytes();
            (bytes > half || bytes / 3 > room) && bytes > self.survivors.load(Relaxed) / 4 * 5
        }
    }

    /// No other walk may go on afterwards.
    pub(super) fn evict_if_crowded(&self, walks: &mut [Box<dyn Walk<K>>]) -> Result<()> {
        self.evict_all_but(|keep| walks.iter_mut().for_each(|walk| walk.keys(keep)))
    }

    /// If positions must be evicted, `in_use` is asked for the keys that its caller still needs.
    pub(super) fn evict_all_but(&self, in_use: impl FnOnce(&mut dyn FnMut(K))) -> Result<()> {
        if !self.must_evict() {
            return Ok(());
        }
        let (tree, mut room) = (&*self.tree, self.numbered_bytes() / 2);
        tree.keep_own();
        let mut keep = |key: K| room = room.saturating_sub(tree.keep(key).expect("a position in use"));
        self.held.iter().flat_map(|held| &held.0).copied().for_each(&mut keep);
        self.costly().found.iter().for_each(|found| keep(found.0));
        self.costly().open.iter_mut().for_each(|open| open.clear());
        in_use(&mut keep);

        let table = &mut self.tables.write().unwrap_or_else(PoisonError::into_inner).facts;
        // The entries of each cost are counted, and one in 64 is weighed.
        let (mut counts, mut all, mut weighed) = ([0usize; 32], 0usize, 0);
        table.retain(&self.budget, |key, cost| {
            if tree.is_numbered(key) {
                weighed += if all % 64 == 0 { tree.keep(key).unwrap_or(0) } else { 0 };
                (counts[cost as usize], all) = (counts[cost as usize] + 1, all + 1);
            }
            true
        })?;
        let mut places = room.saturating_sub(weighed) / (weighed / all.div_ceil(64).max(1)).max(48);
        for count in counts.iter_mut().rev() {
            *count = places.min(*count);
            places -= *count;
        }
        table.retain(&self.budget, |key, cost| {
            let left = &mut counts[cost as usize];
            !tree.is_numbered(key) || *left > 0 && tree.keep(key).inspect(|_| *left -= 1).is_some()
        })?;
        self.interners().into_iter().try_for_each(Interner::evict)?;
        self.survivors.store(self.numbered_bytes(), Relaxed);
        Ok(())
    }
}
