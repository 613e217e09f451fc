//! Numbers for positions that are too long to be their own keys.

use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::{Budget, Error, Lease, REFUSED, Result};

/// Threads rarely meet at one of this many locks, and each shard is small enough to rehash quickly.
const SHARDS: u64 = 64;

/// Gives each distinct list of words one number, for as long as it lives. Threads may share it.
///
/// The words lie in flat vectors, so dropping it is instant however much it holds.
pub struct Interner {
    shards: Vec<Mutex<Shard>>,
    /// Its seed is fixed, so that node counts are the same in every run.
    hasher: FixedState,
}

struct Shard {
    /// Each entry is its length and then its words. An entry's number gives its shard and its offset.
    words: Vec<u64>,
    offsets: HashTable<usize>,
    words_lease: Lease,
    offsets_lease: Lease,
}

fn entry(words: &[u64], offset: usize) -> &[u64] {
    &words[offset + 1..][..words[offset] as usize]
}

impl Interner {
    /// An empty interner, whose growth is paid from `budget`.
    pub fn new(budget: &Budget) -> Self {
        let shard = |_| {
            let (words_lease, offsets_lease) = (budget.empty_lease(), budget.empty_lease());
            Mutex::new(Shard { words: Vec::new(), offsets: HashTable::new(), words_lease, offsets_lease })
        };
        Self { shards: (0..SHARDS).map(shard).collect(), hasher: FixedState::default() }
    }

    fn shard(&self, index: u64) -> MutexGuard<'_, Shard> {
        self.shards[(index % SHARDS) as usize].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The number of `words`.
    pub fn intern(&self, words: &[u64]) -> Result<u64> {
        let hash = self.hasher.hash_one(words);
        // The table uses the lowest and the highest bits of the hash, so the shard takes some between.
        let index = (hash >> 40) % SHARDS;
        let shard = &mut *self.shard(index);
        if let Some(&offset) = shard.offsets.find(hash, |&offset| entry(&shard.words, offset) == words) {
            return Ok(offset as u64 * SHARDS + index);
        }
        shard.words_lease.reserve(&mut shard.words, words.len() + 1)?;
        let offset = shard.words.len();
        let stored = &shard.words;
        let rehash = |&offset: &usize| self.hasher.hash_one(entry(stored, offset));
        if shard.offsets.len() == shard.offsets.capacity() {
            shard.offsets_lease.resize(2 * shard.offsets.allocation_size() + 64)?;
            shard.offsets.try_reserve(1, rehash).map_err(|_| Error::budget(REFUSED))?;
        }
        shard.offsets.insert_unique(hash, offset, rehash);
        shard.words.push(words.len() as u64);
        shard.words.extend_from_slice(words);
        Ok(offset as u64 * SHARDS + index)
    }

    /// Reads the words with this number. `read` must not use the interner.
    pub fn read<T>(&self, number: u64, read: impl FnOnce(&[u64]) -> T) -> T {
        read(entry(&self.shard(number).words, (number / SHARDS) as usize))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    #[test]
    fn equal_words_and_only_those_share_a_number() {
        let interner = Interner::new(&Budget::new(Limits::with_memory(1 << 24)));
        let lists: Vec<Vec<u64>> = (0..5000u64).map(|n| vec![n / 7; n as usize % 7]).collect();
        let numbers: Vec<u64> = lists.iter().map(|words| interner.intern(words).unwrap()).collect();
        for (words, &number) in lists.iter().zip(&numbers) {
            assert_eq!(interner.intern(words).unwrap(), number);
            assert_eq!(&interner.read(number, <[u64]>::to_vec), words);
        }
    }

    #[test]
    fn it_stops_at_the_memory_budget() {
        let interner = Interner::new(&Budget::new(Limits::with_memory(1 << 16)));
        assert!((0..1 << 13).any(|n| interner.intern(&[n]).is_err()));
    }
}
