//! The first part met of each shape stands for all later ones.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use grundy_core::{Bits, Budget, Lease};
use grundy_graphs::Neighbours;
use hashbrown::{DefaultHashBuilder, HashMap};

use super::labelling::Labelling;

const SHARDS: usize = 16;

/// Smaller parts merge in any graph, and save little when they do.
const LARGE: u32 = 16;
const TRIAL: u64 = 4000;

/// A map that threads share, and that stops growing when memory is short.
struct Shared<K, V> {
    shards: [Mutex<(HashMap<K, V>, Lease)>; SHARDS],
    hasher: DefaultHashBuilder,
    budget: Budget,
}

impl<K: Hash + Eq, V: Copy> Shared<K, V> {
    fn new(budget: &Budget) -> Self {
        let shards = std::array::from_fn(|_| Mutex::new((HashMap::new(), budget.empty_lease())));
        Self { shards, hasher: DefaultHashBuilder::default(), budget: budget.clone() }
    }

    fn shard(&self, key: &K) -> MutexGuard<'_, (HashMap<K, V>, Lease)> {
        self.shards[(self.hasher.hash_one(key) >> 32) as usize % SHARDS]
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    fn get(&self, key: &K) -> Option<V> {
        self.shard(key).0.get(key).copied()
    }

    /// Says whether there was room. The table of the search comes first, so half the budget is always left to it.
    fn put(&self, key: K, value: V) -> bool {
        let (map, lease) = &mut *self.shard(&key);
        let bytes = 2 * map.allocation_size() + 8 * size_of::<(K, V)>();
        let fits = map.len() < map.capacity()
            || self.budget.room() > self.budget.memory() / 2 + bytes && lease.resize(bytes).is_ok();
        if fits {
            map.insert(key, value);
        }
        fits
    }
}

pub struct Registry<B> {
    graph: Neighbours,
    /// A part of each shape, by a hash of its labelled edges.
    shapes: Shared<u64, B>,
    /// The stand-in of each part that has been asked about.
    known: Shared<B, B>,
    /// The large parts that have been labelled, and those of them whose shape was known.
    tried: AtomicU64,
    merged: AtomicU64,
}

thread_local! {
    static BUFFERS: RefCell<(Labelling, Vec<u32>, Vec<u32>)> = RefCell::default();
}

impl<B: Bits> Registry<B> {
    pub fn new(graph: &Neighbours, budget: &Budget) -> Self {
        Self {
            graph: graph.clone(),
            shapes: Shared::new(budget),
            known: Shared::new(budget),
            tried: 0.into(),
            merged: 0.into(),
        }
    }

    /// Labelling makes a node several times dearer, so it is given up for good unless many parts merge.
    #[inline]
    pub fn pays(&self) -> bool {
        self.tried.load(Relaxed) < TRIAL + 3 * self.merged.load(Relaxed)
    }

    #[inline]
    pub fn stand_in(&self, part: B) -> B {
        self.known.get(&part).unwrap_or_else(|| {
            let stand_in = self.identify(part);
            self.known.put(part, stand_in);
            if part.count() >= LARGE {
                self.tried.fetch_add(1, Relaxed);
                self.merged.fetch_add(u64::from(stand_in != part), Relaxed);
            }
            stand_in
        })
    }

    fn identify(&self, part: B) -> B {
        BUFFERS.with_borrow_mut(|(labelling, own, other)| {
            labelling.edges(&self.graph, part, own);
            let hash = self.shapes.hasher.hash_one(&own);
            let Some(first) = self.shapes.get(&hash) else {
                self.shapes.put(hash, part);
                return part;
            };
            labelling.edges(&self.graph, first, other);
            if own == other { first } else { part }
        })
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::Limits;
    use grundy_graphs::{Graph, automorphisms};

    use super::*;

    #[test]
    fn stand_ins_are_isomorphic_and_isomorphic_trees_share_one() {
        let (mut rng, budget) = (fastrand::Rng::with_seed(1), Budget::new(Limits::with_memory(1 << 24)));
        let mut merged = 0;
        for round in 0..600 {
            // Two connected graphs side by side. In even rounds the second is the first, shuffled.
            let (n, chords) = (rng.usize(1..9), rng.usize(0..3));
            let mut draw = || -> Vec<(usize, usize)> {
                let tree: Vec<_> = (1..n).map(|v| (rng.usize(..v), v)).collect();
                tree.into_iter().chain((0..chords).map(|_| (rng.usize(..n), rng.usize(..n)))).collect()
            };
            let (first, other) = (draw(), draw());
            let mut names: Vec<usize> = (n..2 * n).collect();
            rng.shuffle(&mut names);
            let second =
                if round % 2 == 0 { &first } else { &other }.iter().map(|&(u, v)| (names[u], names[v]));
            let graph =
                Graph { order: 2 * n, edges: first.iter().copied().chain(second).collect() }.neighbours();
            let (registry, low) = (Registry::<u64>::new(&graph, &budget), u64::below(n as u32));
            assert_eq!(registry.stand_in(low), low);
            if registry.stand_in(low << n) == low {
                // With a root marked in each, some automorphism must swap the two.
                let swaps = |root: usize| {
                    let colours: Vec<u64> = (0..2 * n).map(|v| u64::from(v == 0 || v == root)).collect();
                    automorphisms(&graph, &colours, usize::MAX).iter().any(|images| images[0] == root)
                };
                assert!((n..2 * n).any(swaps), "{graph:?}");
                merged += 1;
            } else {
                assert!(round % 2 == 1 || chords > 0, "{graph:?}");
            }
        }
        assert!(merged > 300);
    }
}
