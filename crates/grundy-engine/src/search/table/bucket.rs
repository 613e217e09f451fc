//! One cache line of the shared table. A slot holds a note, and enough of a key to tell it from all others of this bucket.
//!
//! ```text
//! 8 slots   w0 w1 w2 w3 w4 w5 w6 w7
//! 5 slots   w0 w1 w2 w3 w4    | version h0 h1 h2 h3 h4
//! 3 slots   w0 w1 w2 x0 x1 x2 | version h0 h1 h2
//! a slot    the word w has the note in its low bits; the half word h and the word x have the low bits of the key
//! a note    bits 0 to 4: log2 of the nodes spent; bit 5: exact; above: the value, or those ruled out
//! ```
//!
//! A slot of one word is read and written whole. For longer ones a writer makes the version odd, writes, and makes it even
//! again. Nobody waits: a reader that sees the version odd or changed has missed, and a writer that cannot get in drops
//! its note. An empty slot has the word 0, and slots are filled in order.
//!
//! The atomics come from the module above, so that the model checker can run this file with its own.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::{AtomicU64, fence};

pub type Bucket = [AtomicU64; 8];

pub const COST: u32 = 0x1F;
pub const EXACT: u32 = 0x20;

/// The bits of a slot beyond its first word, in a bucket of so many.
pub const fn plain_bits(slots: usize) -> u32 {
    match slots {
        8 => 0,
        5 => 32,
        _ => 96,
    }
}

/// The word that holds the version.
const fn head(slots: usize) -> usize {
    if slots == 5 { 5 } else { 6 }
}

/// The word that holds a slot's half word, and the offset in it.
const fn half_place(slots: usize, slot: usize) -> (usize, usize) {
    (head(slots) + slot.div_ceil(2), 32 * ((slot + 1) % 2))
}

/// The contents of a slot.
#[derive(Clone, Copy)]
pub struct Entry {
    pub word: u64,
    pub half: u32,
    pub extra: u64,
}

impl Entry {
    #[inline(always)]
    pub fn with_low_bits<const SLOTS: usize>(word: u64, key: u128) -> Self {
        Self {
            word,
            half: if SLOTS < 8 { key as u32 } else { 0 },
            extra: if SLOTS == 3 { (key >> 32) as u64 } else { 0 },
        }
    }

    #[inline(always)]
    pub fn at<const SLOTS: usize>(bucket: &Bucket, slot: usize) -> Self {
        let (word, offset) = half_place(SLOTS, slot);
        Self {
            word: bucket[slot % 8].load(Relaxed),
            half: if SLOTS < 8 { (bucket[word % 8].load(Relaxed) >> offset) as u32 } else { 0 },
            extra: if SLOTS == 3 { bucket[(3 + slot) % 8].load(Relaxed) } else { 0 },
        }
    }

    /// Its note if it is for the key of `sought`, and otherwise a number that is too large for a note.
    #[inline(always)]
    fn against(self, sought: Self) -> u64 {
        self.word ^ sought.word
            | u64::from(self.half ^ sought.half | u32::from(self.extra != sought.extra)) << 32
    }
}

/// The first slot whose word is that of `sought` but for the note, or else the last.
#[inline(always)]
fn likely_slot<const SLOTS: usize>(bucket: &Bucket, sought: Entry, note_mask: u64) -> usize {
    let mut found = SLOTS - 1;
    for slot in (0..SLOTS - 1).rev() {
        found = select_unpredictable(bucket[slot].load(Relaxed) ^ sought.word <= note_mask, slot, found);
    }
    found
}

/// The note of a key, or 0.
#[inline(always)]
pub fn read<const SLOTS: usize>(bucket: &Bucket, sought: Entry, note_mask: u64) -> u32 {
    let version = |order| if SLOTS < 8 { bucket[head(SLOTS)].load(order) as u32 } else { 0 };
    let before = version(Acquire);
    let note = Entry::at::<SLOTS>(bucket, likely_slot::<SLOTS>(bucket, sought, note_mask)).against(sought);
    fence(Acquire);
    let note = note | u64::from(version(Relaxed) ^ before & !1) << 32;
    select_unpredictable(note <= note_mask, note as u32, 0)
}

/// Adds a note to that of a key. Says whether that filled an empty slot.
#[inline(always)]
pub fn write<const SLOTS: usize>(bucket: &Bucket, new: Entry, note_mask: u64, mut note: u32) -> bool {
    if SLOTS < 8 {
        let first = bucket[head(SLOTS)].load(Relaxed);
        if first & 1 != 0 || bucket[head(SLOTS)].compare_exchange(first, first | 1, Acquire, Relaxed).is_err()
        {
            return false;
        }
        fence(Release);
    }
    // The slot with the same word, or else an empty one, or else the cheapest.
    let mut best = u32::MAX;
    for (slot, word) in bucket[..SLOTS].iter().enumerate() {
        let word = word.load(Relaxed);
        let worth = select_unpredictable(word == 0, 1, 2 + (word as u32 & COST));
        best = best.min(select_unpredictable(word ^ new.word <= note_mask, 0, worth << 3) | slot as u32);
    }
    let (slot, entry) = (best as usize % 8, Entry::at::<SLOTS>(bucket, best as usize % 8));
    if let Some(old) = Some(entry.against(new)).filter(|&old| old <= note_mask).map(|old| old as u32) {
        let facts = match (old & EXACT, note & EXACT) {
            (0, 0) => old | note,
            (0, _) => note,
            _ => old,
        };
        note = facts & !COST | (old & COST).max(note & COST);
    }
    bucket[slot].store(new.word | u64::from(note), Relaxed);
    if SLOTS == 3 {
        bucket[3 + slot].store(new.extra, Relaxed);
    }
    if SLOTS < 8 {
        let (word, offset) = half_place(SLOTS, slot);
        let others = bucket[word].load(Relaxed) & !(u64::from(u32::MAX) << offset);
        bucket[word].store(others | u64::from(new.half) << offset, Relaxed);
        let first = bucket[head(SLOTS)].load(Relaxed);
        bucket[head(SLOTS)].store(first >> 32 << 32 | u64::from((first as u32).wrapping_add(1)), Release);
    }
    entry.word == 0
}
