//! The counts of parts that have been met, under their whole keys. When it is full it forgets the older half.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use grundy_core::{Budget, Lease};
use hashbrown::HashTable;
use num_bigint::BigUint;

struct Generation {
    /// An entry is the lengths of its key and of its count, and then the two.
    words: Vec<u32>,
    offsets: HashTable<usize>,
    words_lease: Lease,
    offsets_lease: Lease,
}

fn hash(key: &[u32]) -> u64 {
    FixedState::default().hash_one(key)
}

fn key_at(words: &[u32], offset: usize) -> &[u32] {
    &words[offset + 2..][..words[offset] as usize]
}

impl Generation {
    fn new(budget: &Budget) -> Self {
        let (words_lease, offsets_lease) = (budget.empty_lease(), budget.empty_lease());
        Self { words: Vec::new(), offsets: HashTable::new(), words_lease, offsets_lease }
    }

    fn get(&self, key: &[u32]) -> Option<BigUint> {
        let &offset = self.offsets.find(hash(key), |&offset| key_at(&self.words, offset) == key)?;
        Some(BigUint::from_slice(&self.words[offset + 2 + key.len()..][..self.words[offset + 1] as usize]))
    }

    /// Gives nothing if there is no room.
    fn put(&mut self, key: &[u32], count: &BigUint, limit: usize) -> Option<()> {
        let digits = count.iter_u32_digits();
        let (offset, length) = (self.words.len(), 2 + key.len() + digits.len());
        // The vector may be half as large again as its words, and the table may double.
        (6 * (offset + length) + 2 * self.offsets.allocation_size() <= limit).then_some(())?;
        self.words_lease.reserve(&mut self.words, length).ok()?;
        let rehash = |&offset: &usize| hash(key_at(&self.words, offset));
        if self.offsets.len() == self.offsets.capacity() {
            self.offsets_lease.resize(2 * self.offsets.allocation_size() + 64).ok()?;
            self.offsets.try_reserve(1, rehash).ok()?;
        }
        self.offsets.insert_unique(hash(key), offset, rehash);
        self.words.extend([key.len() as u32, digits.len() as u32]);
        self.words.extend_from_slice(key);
        self.words.extend(digits);
        Some(())
    }
}

pub struct Cache {
    young: Generation,
    old: Generation,
    /// The bytes that each generation may take.
    limit: usize,
    budget: Budget,
}

impl Cache {
    /// It takes at most `bytes`, and leaves a quarter of the free memory to the search.
    pub fn new(bytes: usize, budget: &Budget) -> Self {
        let limit = bytes.min(budget.room() / 4 * 3) / 2;
        Self { young: Generation::new(budget), old: Generation::new(budget), limit, budget: budget.clone() }
    }

    pub fn get(&mut self, key: &[u32]) -> Option<BigUint> {
        self.young.get(key).or_else(|| self.old.get(key).inspect(|count| self.put(key, count)))
    }

    pub fn put(&mut self, key: &[u32], count: &BigUint) {
        self.budget.count(0, 1);
        if self.young.put(key, count, self.limit).is_none() {
            self.old = std::mem::replace(&mut self.young, Generation::new(&self.budget));
            self.young.put(key, count, self.limit);
        }
    }
}
