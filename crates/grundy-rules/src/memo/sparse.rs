//! The values of positions that fill no box, by their keys.
//!
//! It probes in a line, and a short key lies in its slot, so most look-ups touch one cache line. A thread takes a
//! slot by its second word, and gives that its meaning last. Two threads may both add one key, with the same value.

use std::hash::BuildHasher;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use foldhash::fast::FixedState;
use grundy_core::{Budget, Lease, Result, Zeroed, prefetch};

/// The bytes of a key that a slot holds.
const SHORT: usize = 11;

/// An empty slot is 0. From the high end:
///
/// ```text
/// a short key   its first 8 bytes                     | value, length, the other 3 bytes
/// a long key    40 bits of hash, high 24 of an offset | value, LONG,   low 24 of the offset
/// ```
type Slot = [u64; 2];

const LONG: u64 = 0xFF << 24;

/// The second word of a slot that is being written. No key has it.
const TAKEN: u64 = 0xFE << 24;

#[derive(Clone, Copy, Default)]
pub struct Label(Slot);

pub struct Sparse {
    slots: Option<Zeroed<[AtomicU64; 2]>>,
    /// The long keys, each after its length.
    words: Vec<AtomicU64>,
    lease: Lease,
    used: Used,
}

/// It has a cache line to itself, since it changes with every new key.
#[derive(Default)]
#[repr(align(128))]
struct Used {
    slots: AtomicUsize,
    words: AtomicUsize,
}

#[inline]
fn word(bytes: &[u8]) -> u64 {
    match bytes.first_chunk() {
        Some(&whole) => u64::from_le_bytes(whole),
        None => bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// The number of words that a key takes outside its slot.
fn words_for(len: usize) -> usize {
    if len > SHORT { (len + 4).div_ceil(8) } else { 0 }
}

/// Those words.
#[inline]
fn words_of(key: &[u8]) -> impl Iterator<Item = u64> {
    let (whole, rest) = key[4..].as_chunks();
    let middle = whole.iter().map(|&bytes| u64::from_le_bytes(bytes));
    [word(key) << 32 | key.len() as u64]
        .into_iter()
        .chain(middle)
        .chain((!rest.is_empty()).then(|| word(rest)))
}

/// What the slot of a key holds, apart from the value and any offset.
#[inline]
fn label(key: &[u8]) -> Slot {
    match key.split_at(key.len().min(8)) {
        (head, tail) if key.len() <= SHORT => [word(head), word(tail) | (key.len() as u64) << 24],
        _ => [FixedState::default().hash_one(key) << 24, LONG],
    }
}

/// Where the probe for a slot starts, among so many.
#[inline]
fn home([first, second]: Slot, len: usize) -> usize {
    let (first, second) = if second & LONG == LONG { (first >> 24, 0) } else { (first, second as u32) };
    ((u128::from(FixedState::default().hash_one((first, second))) * len as u128) >> 64) as usize
}

impl Sparse {
    pub fn new(budget: &Budget) -> Self {
        Self { slots: None, words: Vec::new(), lease: budget.empty_lease(), used: Used::default() }
    }

    pub fn len(&self) -> usize {
        self.used.slots.load(Relaxed)
    }

    /// Whether a slot of a long key is that of this one. The lengths are compared first.
    fn holds(&self, [first, second]: Slot, key: &[u8]) -> bool {
        let mut own = self.words[((first & 0xFF_FFFF) << 24 | second & 0xFF_FFFF) as usize..].iter();
        words_of(key).all(|word| own.next().is_some_and(|own| own.load(Relaxed) == word))
    }

    /// Starts to fetch the slot of a key.
    #[inline]
    pub fn prepare(&self, key: &[u8]) -> Label {
        let label = label(key);
        if let Some(slots) = &self.slots {
            prefetch(&slots[home(label, slots.len())]);
        }
        Label(label)
    }

    #[inline]
    pub fn get(&self, key: &[u8]) -> Option<u32> {
        self.get_prepared(key, Label(label(key)))
    }

    #[inline]
    pub fn get_prepared(&self, key: &[u8], Label(label): Label) -> Option<u32> {
        let (slots, mask) = (
            self.slots.as_deref()?,
            if key.len() <= SHORT { [!0, u32::MAX.into()] } else { [!0 << 24, LONG] },
        );
        let mut place = home(label, slots.len());
        loop {
            let second = Some(slots[place][1].load(Acquire)).filter(|&second| second != 0)?;
            let slot = [slots[place][0].load(Relaxed), second];
            if [slot[0] & mask[0], slot[1] & mask[1]] == label
                && (key.len() <= SHORT || self.holds(slot, key))
            {
                return Some((slot[1] >> 32) as u32);
            }
            place = (place + 1) & (slots.len() - 1);
        }
    }

    /// Gives the number of keys, or nothing if there is no room.
    pub fn insert(&self, key: &[u8], value: u32) -> Option<usize> {
        let take = |used: &AtomicUsize, more: usize, most: usize| {
            used.try_update(Relaxed, Relaxed, |used| Some(used + more).filter(|&used| used <= most)).ok()
        };
        let (slots, [mut first, mut second]) = (self.slots.as_deref()?, label(key));
        if key.len() > SHORT {
            let start = take(&self.used.words, words_for(key.len()), self.words.len())?;
            let mut own = self.words[start..].iter();
            words_of(key).for_each(|word| own.next().expect("a word").store(word, Relaxed));
            (first, second) = (first | start as u64 >> 24, second | start as u64 & 0xFF_FFFF);
        }
        let earlier = take(&self.used.slots, 1, most_keys(slots.len()))?;
        let start = home([first, second], slots.len());
        let is_won = |[_, own]: &&[AtomicU64; 2]| {
            own.load(Relaxed) == 0 && own.compare_exchange(0, TAKEN, Relaxed, Relaxed).is_ok()
        };
        let slot = slots[start..].iter().chain(slots).find(is_won).expect("a table that is not full");
        slot[0].store(first, Relaxed);
        slot[1].store(second | u64::from(value) << 32, Release);
        Some(earlier + 1)
    }

    /// Makes room for one more key of this length.
    pub fn make_room(&mut self, len: usize, budget: &Budget) -> Result<()> {
        let old = self.slots.as_deref().unwrap_or_default();
        if self.len() >= most_keys(old.len()) {
            let larger: Zeroed<[AtomicU64; 2]> = Zeroed::new((2 * old.len()).max(256), budget)?;
            for slots in old.chunks(1 << 16) {
                budget.poll()?;
                let slots = slots.iter().map(|slot| slot.each_ref().map(|word| word.load(Relaxed)));
                for slot in slots.filter(|slot| slot[1] != 0) {
                    let mut probe = larger[home(slot, larger.len())..].iter().chain(&*larger);
                    let free = probe.find(|own| own[1].load(Relaxed) == 0).expect("a table that is not full");
                    free.iter().zip(slot).for_each(|(own, word)| own.store(word, Relaxed));
                }
            }
            self.slots = Some(larger);
        }
        let needed = *self.used.words.get_mut() + words_for(len);
        if needed > self.words.len() {
            let len = needed + (needed / 8).max(1 << 10);
            let more = len - self.words.len();
            self.lease.reserve(&mut self.words, more)?;
            self.words.resize_with(len, AtomicU64::default);
        }
        Ok(())
    }

    /// Adds a key unless it is there, and makes any room that this needs.
    pub fn restore(&mut self, key: &[u8], value: u32, budget: &Budget) -> Result<()> {
        if self.get(key).is_none() {
            self.make_room(key.len(), budget)?;
            self.insert(key, value).expect("room");
        }
        Ok(())
    }
}

fn most_keys(slots: usize) -> usize {
    slots / 8 * 5
}
