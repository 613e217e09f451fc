//! Pruned search, for games whose positions split and whose values are small.
//!
//! Every thread starts at the root and walks the same tree. They share results through the table, put off an
//! option that another is on, and drop a question as soon as another has answered it.

mod aided;
mod busy;
mod candidates;
mod couples;
mod expand;
mod node;
mod table;
mod worker;
mod worker_state;

use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock, RwLockReadGuard};

use grundy_core::{Budget, GameGraph, Key, Options, Result, Saver, StopOthers, together};

pub use self::aided::Aided;
use self::busy::Busy;
pub use self::candidates::Candidates;
pub use self::couples::Couples;
pub use self::node::Strategy;
use self::table::Table;
use self::worker::{Costly, Worker};
pub use self::worker_state::WorkerState;
use crate::Tuning;
use crate::cluster::Findings;
use crate::facts::{Facts, Solver, Want};
use crate::saved_facts::SavedFacts;

pub struct Search<K: Key, S> {
    tree: Arc<dyn GameGraph<K>>,
    /// Threads hold the lock for reading, a slice of work at a time. It is only taken for writing to grow.
    table: RwLock<Table<K>>,
    growing: Mutex<()>,
    budget: Budget,
    tuning: Tuning,
    /// What it has found that is worth keeping elsewhere.
    costly: Mutex<Costly<K>>,
    /// With a checkpoint, that takes those facts.
    saved_facts: Option<Mutex<SavedFacts<K>>>,
    has_resumed: bool,
    /// A proof has hooks of its own, so it is no news that some saved facts do not serve it.
    is_for_proof: bool,
    _strategy: PhantomData<fn() -> S>,
}

impl<K: Key, S: Strategy> Search<K, S> {
    pub fn new(tree: Arc<dyn GameGraph<K>>, tuning: Tuning, budget: &Budget) -> Result<Self> {
        let table = RwLock::new(Table::new(tree.key_bits(), tuning.table_bytes, budget)?);
        Ok(Self {
            tree,
            table,
            growing: Mutex::new(()),
            budget: budget.clone(),
            tuning,
            costly: Mutex::new(Costly::from(u64::MAX)),
            saved_facts: None,
            has_resumed: false,
            is_for_proof: false,
            _strategy: PhantomData,
        })
    }

    /// The same search, which takes up the facts in this stream and saves its own.
    pub fn saved_by(self, saver: Option<Saver>) -> Self {
        Self {
            saved_facts: saver
                .map(|saver| Mutex::new(SavedFacts::new(saver, self.tree.clone(), &self.budget))),
            ..self
        }
    }

    pub fn for_proof(self) -> Self {
        Self { is_for_proof: true, ..self }
    }

    fn saved_facts(&self) -> Option<MutexGuard<'_, SavedFacts<K>>> {
        self.saved_facts
            .as_ref()
            .map(|saved_facts| saved_facts.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Many searches are made only to be weighed, so the checkpoint is not read until there is a question.
    fn resume(&mut self, mut also: impl FnMut(Findings)) -> Result<()> {
        let is_new = !std::mem::replace(&mut self.has_resumed, true);
        let Some(mut saved_facts) = self.saved_facts().filter(|_| is_new) else { return Ok(()) };
        saved_facts.replay(|findings| self.learn(&findings).map(|()| also(findings)))
    }

    fn table(&self) -> RwLockReadGuard<'_, Table<K>> {
        self.table.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn costly(&self) -> MutexGuard<'_, Costly<K>> {
        self.costly.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn recruit(&self, key: K, want: Want) -> Worker<K, S> {
        let mut worker = Worker::new(self.tree.clone(), key, want, &self.budget);
        worker.costly.least =
            self.saved_facts().map_or_else(|| self.costly().least, |saved_facts| saved_facts.least);
        worker
    }

    /// Works until the answer is found, or `stop` says so, or the worker must wait.
    fn work(&self, worker: &mut Worker<K, S>, stop: impl Fn(u64) -> bool) -> Result<Option<Facts>> {
        let mut answer = Ok(None);
        while answer == Ok(None) && !stop(worker.nodes) && worker.waits_for.is_none() {
            answer = self.slice(worker);
            if let Some(mut saved_facts) = self.saved_facts() {
                worker
                    .costly
                    .found
                    .drain(..)
                    .for_each(|(key, facts, nodes)| saved_facts.note(key, facts, nodes));
                answer = answer.and_then(|answer| saved_facts.tick().map(|()| answer));
                worker.costly.least = saved_facts.least;
            }
        }
        let mut costly = self.costly();
        worker.costly.found.drain(..).for_each(|(key, facts, nodes)| costly.offer(key, facts, nodes));
        answer
    }

    fn slice(&self, worker: &mut Worker<K, S>) -> Result<Option<Facts>> {
        self.budget.poll()?;
        let (nodes, filled, table) = (worker.nodes, worker.filled, self.table());
        let answer = worker.run(&table, self.tuning.slice)?;
        self.budget.spend(1500 * (worker.nodes - nodes));
        self.budget.count(worker.nodes - nodes, worker.filled - filled);
        let crowded = table.add_filled((worker.filled - filled) as usize);
        drop(table);
        if crowded && answer.is_none() {
            self.grow()?;
        }
        Ok(answer)
    }

    /// Only the first thread to get here waits to write. A later one that did would starve while the others read.
    fn grow(&self) -> Result<()> {
        let _turn = self.growing.lock().unwrap_or_else(PoisonError::into_inner);
        if !self.table().add_filled(0) {
            return Ok(());
        }
        self.table.write().unwrap_or_else(PoisonError::into_inner).grow(&self.budget)
    }

    /// Gives up the costly facts that it holds.
    fn take_findings(&self) -> Findings {
        let mut findings = Findings::default();
        for (key, facts, nodes) in self.costly().found.drain(..) {
            findings.push(facts, nodes, |words| self.tree.export(key, words));
        }
        findings
    }

    /// Puts facts from elsewhere into the table. They may be from a search with other hooks, so a position may now be a sum.
    fn learn(&self, findings: &Findings) -> Result<()> {
        const AT_ONCE: usize = 32;
        let (mut rest, mut batch) = (findings.iter().peekable(), Vec::new());
        let mut sum = Options::new(&self.budget);
        while rest.peek().is_some() {
            for (words, facts, nodes) in rest.by_ref().take(AT_ONCE) {
                sum.clear();
                let is_known = self.tree.restore(words, &mut sum)?;
                match self.hardest_part(sum.keys(), nodes)? {
                    Some((key, others)) => batch.push((key, facts.beside(sum.nimbers()[0] ^ others), nodes)),
                    None if self.is_for_proof || is_known && sum.keys().is_empty() => {}
                    None => self.budget.log().iter().for_each(|log| log.count_unused(1)),
                }
            }
            let table = self.table();
            batch.iter().for_each(|fact| table.prefetch(fact.0));
            let filled = batch.drain(..).filter(|&(key, facts, nodes)| table.put(key, facts, nodes)).count();
            let crowded = table.add_filled(filled);
            drop(table);
            if crowded {
                self.grow()?;
            }
        }
        Ok(())
    }

    /// The hardest part of a sum and the nimber of the others, if each of those takes at most about so many nodes.
    fn hardest_part(&self, parts: &[K], nodes: u64) -> Result<Option<(K, u32)>> {
        const LEAST_NODES: u64 = 256;
        if parts.len() < 2 {
            return Ok(parts.first().map(|&part| (part, 0)));
        }
        let (mut efforts, mut others) = (vec![0.0; parts.len()], 0);
        self.tree.efforts(parts, &mut efforts);
        let hardest = (0..parts.len()).max_by(|&a, &b| efforts[a].total_cmp(&efforts[b])).expect("a part");
        for (_, &part) in parts.iter().enumerate().filter(|part| part.0 != hardest) {
            let mut value = self.table().get(part).value();
            if value.is_none() {
                let mut worker = Worker::new(self.tree.clone(), part, Want::VALUE, &self.budget);
                while value.is_none() && worker.nodes < nodes.max(LEAST_NODES) {
                    value = self.slice(&mut worker)?.and_then(Facts::value);
                }
            }
            let Some(value) = value else { return Ok(None) };
            others ^= value;
        }
        Ok(Some((parts[hardest], others)))
    }
}

impl<K: Key, S: Strategy> Solver<K> for Search<K, S> {
    fn ask(&mut self, key: K, want: Want) -> Result<Facts> {
        self.resume(drop)?;
        let (busy, recruit) = (OnceLock::new(), || self.recruit(key, want));
        let (mut first, threads) = (recruit(), self.budget.threads());
        if let Some(facts) = self.work(&mut first, |nodes| threads > 1 && nodes >= self.tuning.solo)? {
            return Ok(facts);
        }

        let done = AtomicBool::new(false);
        let work = |mut worker| {
            let _stop = StopOthers(&done);
            Worker::join(&mut worker, busy.get_or_init(|| Arc::new(Busy::new())).clone());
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
