//! What a search needs of one thread's walk, be that depth first or best first.

use std::sync::Arc;

use grundy_core::{Budget, GameGraph, Key, Result};
use hashbrown::HashMap;

use super::best_first::{BestFirst, Estimate, Numbers, NumbersTable};
use super::busy::Busy;
use super::depth_first::DepthFirst;
use super::table::Table;
use super::{Candidates, Couples};
use crate::Pruning;
use crate::facts::{Facts, Want};

/// Only the positions this near the root are watched for an answer from elsewhere. Deeper ones are too small to be worth it.
pub const SHARED_DEPTH: usize = 64;

/// What the threads of a search share.
pub struct Tables<K> {
    pub facts: Table<K>,
    /// Only a best-first search has these.
    pub numbers: Option<NumbersTable>,
}

/// A question that a walk has worked on and not answered.
pub struct Lead<K> {
    pub key: K,
    pub want: Want,
    pub nodes: u64,
    pub numbers: Option<Numbers>,
}

pub trait Walk<K>: Send {
    /// Works for about `nodes` nodes. Gives the answer if it is found by then.
    fn run(&mut self, tables: &Tables<K>, nodes: u64) -> Result<Option<Facts>>;

    fn tally(&mut self) -> &mut Tally<K>;

    /// From now on it shares its marks with other threads.
    fn join(&mut self, busy: Arc<Busy>);

    /// Drops the work that facts from elsewhere have made needless.
    fn catch_up(&mut self, tables: &Tables<K>);

    /// Gives every key that it needs, and forgets any others.
    fn keys(&mut self, each: &mut dyn FnMut(K));

    /// Its questions near the root that have taken at least so many nodes.
    fn leads(&self, least: u64) -> Vec<Lead<K>>;
}

pub fn begin<K: Key>(
    pruning: Pruning,
    tree: Arc<dyn GameGraph<K>>,
    (key, want): (K, Want),
    budget: &Budget,
) -> Box<dyn Walk<K>> {
    match pruning {
        Pruning::Auto | Pruning::Couples => Box::new(DepthFirst::<K, Couples>::new(tree, key, want, budget)),
        Pruning::Candidates => Box::new(DepthFirst::<K, Candidates>::new(tree, key, want, budget)),
        Pruning::ProofNumbers => Box::new(BestFirst::new(tree, key, want, budget)),
    }
}

/// What a walk has done.
pub struct Tally<K> {
    pub nodes: u64,
    /// The slots of the table that it has filled.
    pub filled: u64,
    pub costly: Costly<K>,
}

impl<K: Key> Tally<K> {
    pub fn new() -> Self {
        Self { nodes: 0, filled: 0, costly: Costly::from(u64::MAX) }
    }

    /// Stores facts that took so many nodes.
    #[inline]
    pub fn record(&mut self, table: &Table<K>, key: K, facts: Facts, nodes: u64) {
        self.filled += u64::from(table.put(key, facts, nodes));
        self.costly.offer(key, facts, nodes);
    }
}

/// The facts that took at least so many nodes to find. If there are too many, the bar is raised.
pub struct Costly<K> {
    pub least: u64,
    pub found: Vec<(K, Facts, u64)>,
    /// For other workers of a cluster, the couples that it has put off after so many nodes too.
    pub open: Option<HashMap<(K, u32), Estimate>>,
}

impl<K> Costly<K> {
    const MOST: usize = 1 << 17;

    pub fn from(least: u64) -> Self {
        Self { least, found: Vec::new(), open: None }
    }

    #[inline]
    pub fn offer(&mut self, key: K, facts: Facts, nodes: u64) {
        if nodes >= self.least {
            self.keep(key, facts, nodes);
        }
    }

    fn keep(&mut self, key: K, facts: Facts, nodes: u64) {
        self.found.push((key, facts, nodes));
        if self.found.len() > Self::MOST {
            self.least = self.least.saturating_mul(2);
            self.found.retain(|found| found.2 >= self.least);
        }
    }
}
