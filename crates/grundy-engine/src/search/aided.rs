//! A search that starts from the facts of a store, and gives its hard questions to a pool of workers.

use std::sync::Arc;

use grundy_core::{Key, Result};

use super::{Search, Strategy};
use crate::cluster::{Aid, Planner, Question, Subject};
use crate::facts::{Facts, Solver, Want};

/// A fact that took fewer nodes than this is found again more cheaply than it is kept.
const WORTH_KEEPING: u64 = 32;
/// Of the workers' facts, only such are needed to order the first moves.
const WORTH_KNOWING: u64 = 1024;

pub struct Aided<'a, K: Key, S> {
    search: Search<K, S>,
    subject: Subject,
    aid: Aid<'a>,
    planner: Option<Planner<'a>>,
    /// Many searches are made only to be weighed, so the store is not read until there is a question.
    has_read: bool,
}

impl<'a, K: Key, S: Strategy> Aided<'a, K, S> {
    pub fn new(search: Search<K, S>, subject: Subject, candidates: bool, aid: Aid<'a>) -> Self {
        if aid.store.is_some() {
            search.costly().least = WORTH_KEEPING;
        }
        let planner = aid.pool.map(|pool| Planner::new(pool, subject.clone(), candidates));
        Self { search, subject, aid, planner, has_read: false }
    }

    fn answer(&mut self, key: K, want: Want) -> Result<Facts> {
        let (search, mut position) = (&mut self.search, Vec::new());
        search.resume(|findings| {
            let costly = || Arc::new(findings.costing(WORTH_KEEPING));
            self.planner.iter_mut().for_each(|planner| planner.spread(costly(), None));
        })?;
        let Some(planner) = self.planner.as_mut().filter(|_| search.tree.export(key, &mut position)) else {
            return search.ask(key, want);
        };
        if let Some(facts) =
            search.work(&mut search.recruit(key, want), |nodes| nodes >= search.tuning.solo)?
        {
            return Ok(facts);
        }
        planner.answer(Question { position, want }, &search.budget, &mut |findings| {
            let kept = findings.costing(WORTH_KNOWING);
            search.learn(&kept)?;
            if let Some(mut saved_facts) = search.saved_facts() {
                saved_facts.note_all(&findings.costing(WORTH_KEEPING));
                saved_facts.tick()?;
            }
            self.aid.store.map_or(Ok(()), |store| store.record(&self.subject, kept))
        })
    }
}

impl<K: Key, S: Strategy> Solver<K> for Aided<'_, K, S> {
    fn ask(&mut self, key: K, want: Want) -> Result<Facts> {
        let Some(store) = self.aid.store else { return self.answer(key, want) };
        if !std::mem::replace(&mut self.has_read, true) {
            for findings in store.recall(&self.subject)? {
                self.search.learn(&findings)?;
                self.planner.iter_mut().for_each(|planner| planner.spread(findings.clone(), None));
            }
        }
        let answer = self.answer(key, want);
        store.record(&self.subject, self.search.take_findings())?;
        answer
    }

    fn recall(&self, key: K) -> Facts {
        self.search.recall(key)
    }
}
