//! Numbers for positions that are too long to be their own keys.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::{Budget, Error, Lease, REFUSED, Result};

/// Threads rarely meet at one of this many locks, and each shard is small enough to rehash quickly.
const SHARDS: u64 = 64;

/// The bit of an entry's length that says that it is to be kept.
const KEPT: u64 = 1 << 63;

/// Gives each distinct list of words one number, until it is evicted. Threads may share it.
///
/// No number is ever given twice. So a fact that is filed under an evicted number can no longer be found, but is never
/// taken for one about another position. The words lie in flat vectors, so dropping it is instant however much it holds.
pub struct Interner {
    shards: Vec<Mutex<Shard>>,
    /// Its seed is fixed, so that node counts are the same in every run.
    hasher: FixedState,
    bytes: AtomicUsize,
}

struct Shard {
    /// Each entry is its length and then its words. Its serial is the count of all the words that were added before it.
    words: Vec<u64>,
    offsets: HashTable<usize>,
    /// The serial and the offset of each entry that has outlived an eviction. Those come first, in their order.
    survivors: Vec<(u64, usize)>,
    /// The same for the first entry after them.
    first_new: (u64, usize),
    words_lease: Lease,
    offsets_lease: Lease,
}

fn entry(words: &[u64], offset: usize) -> &[u64] {
    &words[offset + 1..][..(words[offset] & !KEPT) as usize]
}

impl Shard {
    fn serial(&self, offset: usize) -> u64 {
        match offset.checked_sub(self.first_new.1) {
            Some(later) => self.first_new.0 + later as u64,
            None => self.survivors[self.survivors.partition_point(|survivor| survivor.1 < offset)].0,
        }
    }

    fn offset(&self, serial: u64) -> Option<usize> {
        let Some(later) = serial.checked_sub(self.first_new.0) else {
            let place = self.survivors.binary_search_by_key(&serial, |survivor| survivor.0);
            return place.ok().map(|place| self.survivors[place].1);
        };
        Some(self.first_new.1 + later as usize)
    }

    fn bytes(&self) -> usize {
        self.words_lease.bytes() + self.offsets_lease.bytes()
    }

    fn evict(&mut self, hasher: &FixedState) -> Result<()> {
        let (mut survivors, mut from, mut to) = (Vec::new(), 0, 0);
        while from < self.words.len() {
            let (is_kept, len) = (self.words[from] & KEPT != 0, 1 + entry(&self.words, from).len());
            if is_kept {
                survivors.push((self.serial(from), to));
                self.words[from] &= !KEPT;
                self.words.copy_within(from..from + len, to);
                to += len;
            }
            from += len;
        }
        self.first_new = (self.serial(from), to);
        self.words.truncate(to);
        self.words.shrink_to_fit();
        survivors.shrink_to_fit();
        self.offsets = HashTable::with_capacity(survivors.len());
        let hash = |&offset: &usize| hasher.hash_one(entry(&self.words, offset));
        for (_, offset) in &survivors {
            self.offsets.insert_unique(hash(offset), *offset, hash);
        }
        self.survivors = survivors;
        self.offsets_lease.resize(self.offsets.allocation_size())?;
        self.words_lease.resize(size_of_val(&self.words[..]) + size_of_val(&self.survivors[..]))
    }
}

impl Interner {
    /// An empty interner, whose growth is paid from `budget`.
    pub fn new(budget: &Budget) -> Self {
        let shard = |_| {
            Mutex::new(Shard {
                words: Vec::new(),
                offsets: HashTable::new(),
                survivors: Vec::new(),
                first_new: (0, 0),
                words_lease: budget.empty_lease(),
                offsets_lease: budget.empty_lease(),
            })
        };
        Self { shards: (0..SHARDS).map(shard).collect(), hasher: FixedState::default(), bytes: 0.into() }
    }

    fn shard(&self, index: u64) -> MutexGuard<'_, Shard> {
        self.shards[(index % SHARDS) as usize].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs work that may change the size of a shard.
    fn resizing(&self, shard: &mut Shard, work: impl FnOnce(&mut Shard) -> Result<()>) -> Result<()> {
        let (before, result) = (shard.bytes(), work(shard));
        if shard.bytes() != before {
            self.bytes.fetch_add(shard.bytes().wrapping_sub(before), Relaxed);
        }
        result
    }

    /// The number of `words`.
    pub fn intern(&self, words: &[u64]) -> Result<u64> {
        let hash = self.hasher.hash_one(words);
        // The table uses the lowest and the highest bits of the hash, so the shard takes some between.
        let index = (hash >> 40) % SHARDS;
        let shard = &mut *self.shard(index);
        if let Some(&offset) = shard.offsets.find(hash, |&offset| entry(&shard.words, offset) == words) {
            return Ok(shard.serial(offset) * SHARDS + index);
        }
        let offset = shard.words.len();
        self.resizing(shard, |shard| {
            shard.words_lease.reserve(&mut shard.words, words.len() + 1)?;
            let rehash = |&offset: &usize| self.hasher.hash_one(entry(&shard.words, offset));
            if shard.offsets.len() == shard.offsets.capacity() {
                shard.offsets_lease.resize(2 * shard.offsets.allocation_size() + 64)?;
                shard.offsets.try_reserve(1, rehash).map_err(|_| Error::budget(REFUSED))?;
            }
            shard.offsets.insert_unique(hash, offset, rehash);
            Ok(())
        })?;
        shard.words.push(words.len() as u64);
        shard.words.extend_from_slice(words);
        Ok(shard.serial(offset) * SHARDS + index)
    }

    /// Reads the words with this number, which has not been evicted. `read` must not use the interner.
    pub fn read<T>(&self, number: u64, read: impl FnOnce(&[u64]) -> T) -> T {
        let shard = self.shard(number);
        read(entry(&shard.words, shard.offset(number / SHARDS).expect("a number that has been kept")))
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// Has a number outlive the next eviction. Gives about the bytes that this adds, or nothing if it is gone already.
    pub fn keep(&self, number: u64) -> Option<usize> {
        let mut shard = self.shard(number);
        let offset = shard.offset(number / SHARDS)?;
        let len = shard.words[offset];
        shard.words[offset] |= KEPT;
        Some(if len & KEPT == 0 { 8 * len as usize + 40 } else { 0 })
    }

    /// Drops every entry that has not been kept since the last eviction.
    pub fn evict(&self) -> Result<()> {
        (0..SHARDS)
            .try_for_each(|index| self.resizing(&mut self.shard(index), |shard| shard.evict(&self.hasher)))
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
    fn an_eviction_keeps_the_numbers_that_are_kept_and_never_gives_the_others_again() {
        let budget = Budget::new(Limits::with_memory(1 << 24));
        let (interner, mut given) = (Interner::new(&budget), std::collections::HashMap::new());
        let mut last = vec![None; 3000];
        for round in 2..7 {
            for (n, kept) in last.iter_mut().enumerate() {
                let words = vec![n as u64; 1 + n % 5];
                let number = interner.intern(&words).unwrap();
                assert!(kept.map_or(!given.contains_key(&number), |kept| kept == number));
                assert_eq!(interner.read(number, <[u64]>::to_vec), words);
                given.insert(number, n);
                *kept = (n % round == 0).then(|| interner.keep(number).map(|_| number).unwrap());
            }
            let before = interner.bytes();
            interner.evict().unwrap();
            assert!(interner.bytes() < before && interner.bytes() == budget.meter().held());
        }
        assert_eq!(given.keys().filter(|&&number| interner.keep(number).is_some()).count(), 500);
    }

    #[test]
    fn it_stops_at_the_memory_budget() {
        let interner = Interner::new(&Budget::new(Limits::with_memory(1 << 16)));
        assert!((0..1 << 13).any(|n| interner.intern(&[n]).is_err()));
    }
}
