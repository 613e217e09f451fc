//! The options of the positions that a walk has expanded lately. It comes back to most of them several times.

use std::ops::Range;

use grundy_core::{Budget, Key, Lease};
use hashbrown::HashMap;

/// An unsolved part of an option, with the nimber of that option if it is the last part.
#[derive(Clone, Copy)]
pub struct Listed<K> {
    pub key: K,
    pub effort: f32,
    pub ends: Option<u32>,
}

/// The most bytes, and the share of the budget that all threads may take together.
const MOST: usize = 256 << 20;
const SHARE: usize = 32;
/// About the bytes of an entry of the map.
const ENTRY_BYTES: usize = 96;

pub struct Recent<K> {
    /// Each position has the values that it is known not to have, and its parts.
    positions: HashMap<K, (u32, Range<usize>)>,
    parts: Vec<Listed<K>>,
    leases: [Lease; 2],
    most: usize,
}

impl<K: Key> Recent<K> {
    pub fn new(budget: &Budget) -> Self {
        let (leases, most) =
            ([(); 2].map(|()| budget.empty_lease()), MOST.min(budget.memory() / SHARE / budget.threads()));
        Self { positions: HashMap::new(), parts: Vec::new(), leases, most }
    }

    pub fn get(&self, key: K) -> Option<(u32, &[Listed<K>])> {
        self.positions.get(&key).map(|(excluded, parts)| (*excluded, &self.parts[parts.clone()]))
    }

    /// When it is full, it forgets all that it has.
    pub fn put(&mut self, key: K, excluded: u32, parts: &[Listed<K>]) {
        if size_of_val(&self.parts[..]) + ENTRY_BYTES * self.positions.len() > self.most {
            self.clear();
        }
        let (entries, first) = (self.positions.capacity().max(self.positions.len() + 1), self.parts.len());
        if size_of_val(parts) < self.most
            && self.leases[0]
                .reserve(&mut self.parts, parts.len())
                .and_then(|()| self.leases[1].resize(ENTRY_BYTES * entries))
                .is_ok()
        {
            self.parts.extend_from_slice(parts);
            self.positions.insert(key, (excluded, first..self.parts.len()));
        }
    }

    pub fn clear(&mut self) {
        self.positions.clear();
        self.parts.clear();
    }
}
