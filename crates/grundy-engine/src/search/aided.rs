//! A search that starts from the facts of a store, and gives its hard questions to a pool of workers.

use std::sync::Arc;

use grundy_core::{Key, Result};

use super::Search;
use super::team::Team;
use crate::cluster::{Aid, Driver, Findings, Planner, Subject};
use crate::facts::{Facts, Solver, Want};

/// A fact that took fewer nodes than this is found again more cheaply than it is kept.
const WORTH_KEEPING: u64 = 32;
/// Of the workers' facts, only such are needed to order the first moves.
const WORTH_KNOWING: u64 = 1024;

pub struct Aided<'a, K: Key> {
    search: Search<K>,
    subject: Subject,
    aid: Aid<'a>,
    planner: Option<Planner<'a>>,
    /// Many searches are made only to be weighed, so the store is not read until there is a question.
    has_read: bool,
}

impl<'a, K: Key> Aided<'a, K> {
    pub fn new(search: Search<K>, subject: Subject, aid: Aid<'a>) -> Self {
        if aid.store.is_some() {
            search.costly().least = WORTH_KEEPING;
        }
        let planner = aid.pool.map(|pool| Planner::new(pool, subject.clone(), search.pruning));
        Self { search, subject, aid, planner, has_read: false }
    }

    fn answer(&mut self, key: K, want: Want) -> Result<Facts> {
        let (search, mut position) = (&mut self.search, Vec::new());
        search.resume(|findings| {
            let costly = || Arc::new(findings.costing(WORTH_KEEPING));
            self.planner.iter_mut().for_each(|planner| planner.spread(costly()));
        })?;
        let Some(planner) = self.planner.as_mut().filter(|_| search.tree.export(key, &mut position)) else {
            return search.ask(key, want);
        };
        if let Some(facts) = search.advance(&mut Team::new(key, want), search.tuning.solo)? {
            return Ok(facts);
        }
        let learn = |findings: &Findings| {
            let kept = findings.costing(WORTH_KNOWING);
            search.learn(&kept, true)?;
            if let Some(mut saved_facts) = search.saved_facts() {
                saved_facts.note_all(findings);
                saved_facts.tick()?;
            }
            self.aid.store.map_or(Ok(()), |store| store.record(&self.subject, kept))
        };
        let recall = |key| search.recall(key);
        let evict = |in_use: &mut dyn Iterator<Item = K>| search.evict_all_but(|keep| in_use.for_each(keep));
        let (tree, budget) = (&*search.tree, &search.budget);
        planner.answer(key, want, &Driver { tree, recall: &recall, learn: &learn, evict: &evict, budget })
    }
}

impl<K: Key> Solver<K> for Aided<'_, K> {
    fn ask(&mut self, key: K, want: Want) -> Result<Facts> {
        let Some(store) = self.aid.store else { return self.answer(key, want) };
        if !std::mem::replace(&mut self.has_read, true) {
            for findings in store.recall(&self.subject)? {
                self.search.learn(&findings, false)?;
                self.search.evict_if_crowded(&mut [])?;
                self.planner.iter_mut().for_each(|planner| planner.spread(findings.clone()));
            }
        }
        let answer = self.answer(key, want);
        store.record(&self.subject, self.search.take_findings())?;
        answer
    }

    fn recall(&self, key: K) -> Facts {
        self.search.recall(key)
    }

    fn hold(&mut self, keys: &[K]) -> Result<()> {
        self.search.hold(keys)
    }
}
