//! The first part met of each shape stands for all later ones.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, MutexGuard, PoisonError};

use grundy_core::{Bits, Budget, Lease};
use grundy_graphs::Neighbours;
use hashbrown::{DefaultHashBuilder, HashMap};

use super::labelling::Labelling;

const SHARDS: usize = 16;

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
}

thread_local! {
    static BUFFERS: RefCell<(Labelling, Vec<u32>, Vec<u32>)> = RefCell::default();
}

impl<B: Bits> Registry<B> {
    pub fn new(graph: &Neighbours, budget: &Budget) -> Self {
        Self { graph: graph.clone(), shapes: Shared::new(budget), known: Shared::new(budget) }
    }

    #[inline]
    pub fn stand_in(&self, part: B) -> B {
        self.known.get(&part).unwrap_or_else(|| {
            let stand_in = self.identify(part);
            self.known.put(part, stand_in);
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
