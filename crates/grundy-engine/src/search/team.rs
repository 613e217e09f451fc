//! The threads that work on one question.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use grundy_core::{Key, Result, StopOthers, together};

use super::Search;
use super::busy::Busy;
use super::walk::{self, Walk};
use crate::facts::{Facts, Want};

pub struct Team<K> {
    pub question: (K, Want),
    pub walks: Vec<Box<dyn Walk<K>>>,
    pub nodes: u64,
}

impl<K> Team<K> {
    pub fn new(key: K, want: Want) -> Self {
        Self { question: (key, want), walks: Vec::new(), nodes: 0 }
    }
}

impl<K: Key> Search<K> {
    /// Works until the answer is found, or for about so many more nodes.
    pub(super) fn advance(&self, team: &mut Team<K>, nodes: u64) -> Result<Option<Facts>> {
        let end = team.nodes.saturating_add(nodes);
        while team.nodes < end {
            // An easy question is answered before other threads could start.
            let is_solo = self.budget.threads() == 1 || team.nodes < self.tuning.solo;
            self.recruit(team, if is_solo { 1 } else { self.budget.threads() });
            let pause = if is_solo && self.budget.threads() > 1 { end.min(self.tuning.solo) } else { end };
            if let Some(facts) = self.work_together(team, pause)? {
                return Ok(Some(facts));
            }
            self.evict_if_crowded(&mut team.walks)?;
        }
        Ok(None)
    }

    fn recruit(&self, team: &mut Team<K>, size: usize) {
        if team.walks.len() >= size {
            return;
        }
        team.walks
            .resize_with(size, || walk::begin(self.pruning, self.tree.clone(), team.question, &self.budget));
        if size > 1 {
            let busy = Arc::new(Busy::new());
            team.walks.iter_mut().for_each(|walk| walk.join(busy.clone()));
        }
    }

    /// Works until the answer is found, or the team has done so many nodes in all, or positions must be evicted.
    fn work_together(&self, team: &mut Team<K>, pause: u64) -> Result<Option<Facts>> {
        let (threads, nodes, done) = (team.walks.len(), AtomicU64::new(team.nodes), AtomicBool::new(false));
        let walks = Mutex::new(team.walks.iter_mut());
        let work = || {
            let walk = walks.lock().unwrap_or_else(PoisonError::into_inner).next().expect("a walk");
            let _stop = StopOthers(&done);
            self.work(&mut **walk, |more| {
                nodes.fetch_add(more, Relaxed) + more >= pause || done.load(Relaxed)
            })
        };
        let results = if threads == 1 { vec![work()] } else { together(threads, work, work) };
        team.nodes = nodes.into_inner();
        // An answer stands even if another thread ran out of budget.
        results.into_iter().filter_map(Result::transpose).min_by_key(Result::is_err).transpose()
    }

    /// `stop` is told the nodes of each slice.
    fn work(&self, walk: &mut dyn Walk<K>, stop: impl Fn(u64) -> bool) -> Result<Option<Facts>> {
        walk.tally().costly.least =
            self.saved_facts().map_or_else(|| self.costly().least, |saved| saved.least);
        walk.tally().costly.open = self.costly().open.as_ref().map(|_| Default::default());
        let answer = loop {
            let (before, mut answer) = (walk.tally().nodes, self.slice(walk));
            let tally = walk.tally();
            if let Some(mut saved_facts) = self.saved_facts() {
                tally
                    .costly
                    .found
                    .drain(..)
                    .for_each(|(key, facts, nodes)| saved_facts.note(key, facts, nodes));
                answer = answer.and_then(|answer| saved_facts.tick().map(|()| answer));
                tally.costly.least = saved_facts.least;
            }
            if stop(tally.nodes - before) || answer != Ok(None) || self.must_evict() {
                break answer;
            }
        };
        let mut costly = self.costly();
        walk.tally().costly.found.drain(..).for_each(|(key, facts, nodes)| costly.offer(key, facts, nodes));
        costly
            .open
            .iter_mut()
            .for_each(|open| open.extend(walk.tally().costly.open.take().into_iter().flatten()));
        answer
    }

    pub(super) fn slice(&self, walk: &mut dyn Walk<K>) -> Result<Option<Facts>> {
        self.budget.poll()?;
        let (before, tables) = ((walk.tally().nodes, walk.tally().filled), self.tables());
        let answer = walk.run(&tables, self.tuning.slice)?;
        let (nodes, filled) = (walk.tally().nodes - before.0, walk.tally().filled - before.1);
        self.budget.spend(1500 * nodes);
        self.budget.count(nodes, filled);
        let is_crowded = tables.facts.add_filled(filled as usize)
            || tables.numbers.as_ref().is_some_and(|numbers| numbers.is_crowded());
        drop(tables);
        if is_crowded && answer.is_none() {
            self.grow()?;
        }
        Ok(answer)
    }
}
