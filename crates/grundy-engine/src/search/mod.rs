//! Pruned search, for games whose positions split and whose values are small.
//!
//! Every thread starts at the root and walks the same tree. They share results through the table, put off an
//! option that another is on, and drop a question as soon as another has answered it.

mod aided;
mod best_first;
mod busy;
mod candidates;
mod couples;
mod depth_first;
mod expand;
mod memory;
mod node;
mod table;
mod team;
mod walk;
mod worker_state;

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use grundy_core::{Budget, GameGraph, Key, Lease, Options, Result, Saver};

pub use self::aided::Aided;
use self::best_first::NumbersTable;
pub use self::best_first::{Estimate, Numbers};
use self::candidates::Candidates;
use self::couples::Couples;
pub use self::expand::cost;
use self::table::Table;
use self::team::Team;
use self::walk::{Costly, Tables};
pub use self::worker_state::WorkerState;
use crate::cluster::Findings;
use crate::facts::{Facts, Solver, Want};
use crate::saved_facts::SavedFacts;
use crate::{Pruning, Tuning};

pub struct Search<K: Key> {
    tree: Arc<dyn GameGraph<K>>,
    pruning: Pruning,
    /// Threads hold the lock for reading, a slice of work at a time. It is only taken for writing to grow or to evict.
    tables: RwLock<Tables<K>>,
    growing: Mutex<()>,
    /// The keys that its caller will ask about. Until it has been told those, it evicts no position.
    held: Option<(Vec<K>, Lease)>,
    /// The bytes of long positions that the last eviction left.
    survivors: AtomicUsize,
    budget: Budget,
    tuning: Tuning,
    /// What it has found that is worth keeping elsewhere.
    costly: Mutex<Costly<K>>,
    /// With a checkpoint, that takes those facts.
    saved_facts: Option<Mutex<SavedFacts<K>>>,
    has_resumed: bool,
    /// A proof has hooks of its own, so it is no news that some saved facts do not serve it.
    is_for_proof: bool,
}

impl<K: Key> Search<K> {
    pub fn new(
        tree: Arc<dyn GameGraph<K>>,
        pruning: Pruning,
        tuning: Tuning,
        budget: &Budget,
    ) -> Result<Self> {
        let numbers = || NumbersTable::new(tuning.table_bytes.min(budget.memory() / 4), budget);
        let tables = Tables {
            facts: Table::new(tree.key_bits(), tuning.table_bytes, budget)?,
            numbers: (pruning == Pruning::ProofNumbers).then(numbers).transpose()?,
        };
        Ok(Self {
            tree,
            pruning,
            tables: RwLock::new(tables),
            growing: Mutex::new(()),
            held: None,
            survivors: 0.into(),
            budget: budget.clone(),
            tuning,
            costly: Mutex::new(Costly::from(u64::MAX)),
            saved_facts: None,
            has_resumed: false,
            is_for_proof: false,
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
        saved_facts.replay(|findings| {
            self.learn(&findings, false)?;
            also(findings);
            self.evict_if_crowded(&mut [])
        })
    }

    fn tables(&self) -> RwLockReadGuard<'_, Tables<K>> {
        self.tables.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn costly(&self) -> MutexGuard<'_, Costly<K>> {
        self.costly.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives up the costly facts that it holds.
    fn take_findings(&self) -> Findings {
        let mut findings = Findings::default();
        for (key, facts, nodes) in self.costly().found.drain(..) {
            findings.push(facts, nodes, |words| self.tree.export(key, words));
        }
        for ((key, value), estimate) in self.costly().open.iter_mut().flat_map(|open| open.drain()) {
            findings.push_open(value, estimate, |words| self.tree.export(key, words));
        }
        findings
    }

    /// Puts facts from elsewhere into the table. Unless they are from a search with the same hooks, a position may now be a sum.
    fn learn(&self, findings: &Findings, has_same_hooks: bool) -> Result<()> {
        const AT_ONCE: usize = 32;
        let (mut rest, mut batch) = (findings.iter().peekable(), Vec::new());
        let mut sum = Options::new(&self.budget);
        while rest.peek().is_some() {
            for (words, facts, nodes) in rest.by_ref().take(AT_ONCE) {
                if has_same_hooks {
                    batch.push((self.tree.import(words)?, facts, nodes));
                    continue;
                }
                sum.clear();
                let is_known = self.tree.restore(words, &mut sum)?;
                match self.hardest_part(sum.keys(), nodes)? {
                    Some((key, others)) => batch.push((key, facts.beside(sum.nimbers()[0] ^ others), nodes)),
                    None if self.is_for_proof || is_known && sum.keys().is_empty() => {}
                    None => self.budget.log().iter().for_each(|log| log.count_unused(1)),
                }
            }
            let tables = self.tables();
            let table = &tables.facts;
            batch.iter().for_each(|fact| table.prefetch(fact.0));
            let filled = batch.drain(..).filter(|&(key, facts, nodes)| table.put(key, facts, nodes)).count();
            let crowded = table.add_filled(filled);
            drop(tables);
            if crowded {
                self.grow()?;
            }
        }
        for (words, value, estimate) in findings.open().filter(|_| has_same_hooks) {
            let hash = busy::hash(self.tree.import(words)?, Want::is(value));
            if let Some(numbers) = &self.tables().numbers
                && numbers.get(hash).is_none_or(|own| own.nodes < estimate.nodes)
            {
                numbers.put(hash, estimate);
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
            let mut value = self.recall(part).value();
            if value.is_none() {
                let mut walk =
                    walk::begin(Pruning::Couples, self.tree.clone(), (part, Want::VALUE), &self.budget);
                while value.is_none() && walk.tally().nodes < nodes.max(LEAST_NODES) {
                    value = self.slice(&mut *walk)?.and_then(Facts::value);
                }
            }
            let Some(value) = value else { return Ok(None) };
            others ^= value;
        }
        Ok(Some((parts[hardest], others)))
    }
}

impl<K: Key> Solver<K> for Search<K> {
    fn ask(&mut self, key: K, want: Want) -> Result<Facts> {
        self.resume(drop)?;
        Ok(self.advance(&mut Team::new(key, want), u64::MAX)?.expect("an answer"))
    }

    fn recall(&self, key: K) -> Facts {
        self.tables().facts.get(key)
    }

    fn hold(&mut self, keys: &[K]) -> Result<()> {
        self.held = Some((keys.to_vec(), self.budget.lease(size_of_val(keys))?));
        Ok(())
    }
}
