//! The table that all threads share: exact, bounded, and grown as it fills.

mod bucket;
mod layout;

use std::marker::PhantomData;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, fence};

use grundy_core::{Budget, Key, Result, Zeroed, prefetch, together};

use self::bucket::{Bucket, COST, EXACT, Entry};
use self::layout::{FULL_NOTE, Layout, MAX_BUCKETS, SHORT_NOTE};
use crate::facts::{ALL_SMALL, Facts, SMALL};

/// The place of the facts in a note.
const FACTS: u32 = FULL_NOTE - SMALL;
const _: () = assert!(size_of::<Bucket>() == 64 && COST | EXACT == (1 << FACTS) - 1);
const FIRST_BYTES: usize = 4096;

/// A value answers every question, so it is kept as long as another fact that took 2^4 times the nodes.
const VALUE_BONUS: u32 = 4;

/// A table is copied in runs of so many buckets.
const RUN: usize = 1 << 15;

/// Runs `$work` with the number of slots in a bucket as a constant.
macro_rules! with_slots {
    ($slots:expr, $SLOTS:ident => $work:expr) => {
        with_slots!($slots, $SLOTS => $work; 8 8, 5 5, _ 3)
    };
    ($slots:expr, $SLOTS:ident => $work:expr; $($pattern:tt $count:literal),*) => {
        match $slots {$($pattern => {
            const $SLOTS: usize = $count;
            $work
        })*}
    };
}

/// [`Facts`] in one word.
#[derive(Clone, Copy)]
pub struct Note(u32);

impl Note {
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn is_exact(self) -> bool {
        self.0 & EXACT != 0
    }

    /// The value if it is exact, and otherwise those that are ruled out.
    #[inline]
    pub fn bits(self) -> u32 {
        self.0 >> FACTS
    }
}

pub struct Table<K> {
    buckets: Zeroed<Bucket>,
    layout: Layout,
    key_bits: u32,
    greatest_key: u128,
    /// A value has been too large for a short note.
    needs_full_notes: AtomicBool,
    filled: Apart<AtomicUsize>,
    /// The size that it may grow to, in bytes.
    ceiling: usize,
    _keys: PhantomData<K>,
}

/// It is written often, so it shares no cache line with what threads only read.
#[repr(align(128))]
struct Apart<T>(T);

impl<K: Key> Table<K> {
    /// A table for keys of so many bits.
    pub fn new(key_bits: u32, ceiling: usize, budget: &Budget) -> Result<Self> {
        Self::with_bytes(FIRST_BYTES.min(ceiling), key_bits, false, ceiling, budget)
    }

    fn with_bytes(bytes: usize, key_bits: u32, full: bool, ceiling: usize, budget: &Budget) -> Result<Self> {
        let count = ((bytes / size_of::<Bucket>()) as u64).clamp(1, MAX_BUCKETS) as usize;
        Ok(Self {
            buckets: Zeroed::new(count, budget)?,
            layout: Layout::new(count, key_bits, if full { FULL_NOTE } else { SHORT_NOTE }),
            key_bits,
            greatest_key: u128::MAX >> (128 - key_bits.max(1)),
            needs_full_notes: full.into(),
            filled: Apart(0.into()),
            ceiling,
            _keys: PhantomData,
        })
    }

    #[inline(always)]
    fn check(&self, bits: u128) {
        assert!(bits <= self.greatest_key, "a key is longer than its game has said");
    }

    pub fn prefetch(&self, key: K) {
        prefetch(
            &self.buckets[with_slots!(self.layout.slots, SLOTS => self.layout.place::<SLOTS>(key.into()).0)],
        );
    }

    /// Gives the note of each key to `each`, with the item beside that key. Nothing here branches on what the table
    /// holds, so its cache misses overlap.
    #[inline(always)]
    pub fn read_all<T: Copy>(&self, keys: &[K], items: &[T], mut each: impl FnMut(Note, T)) {
        const AT_ONCE: usize = 16;
        let (layout, buckets) = (self.layout, &self.buckets[..]);
        with_slots!(layout.slots, SLOTS => for (keys, items) in keys.chunks(AT_ONCE).zip(items.chunks(AT_ONCE)) {
            let (mut places, mut bits) = ([(&buckets[0], 0); AT_ONCE], 0);
            for (place, &key) in places.iter_mut().zip(keys) {
                let (bucket, entry) = layout.place::<SLOTS>(key.into());
                (*place, bits) = ((&buckets[bucket], entry.word), bits | key.into());
                prefetch(place.0);
            }
            self.check(bits);
            for ((&(bucket, word), &key), &item) in places.iter().zip(keys).zip(items) {
                let sought = Entry::with_low_bits::<SLOTS>(word, key.into());
                each(Note(bucket::read::<SLOTS>(bucket, sought, layout.note_mask)), item);
            }
        })
    }

    #[inline]
    pub fn get(&self, key: K) -> Facts {
        self.check(key.into());
        let note = Note(with_slots!(self.layout.slots, SLOTS => {
            let (bucket, sought) = self.layout.place::<SLOTS>(key.into());
            bucket::read::<SLOTS>(&self.buckets[bucket], sought, self.layout.note_mask)
        }));
        if note.is_exact() { Facts::Is(note.bits()) } else { Facts::Not(note.bits()) }
    }

    /// Adds facts that took `nodes` to find. Says whether that filled an empty slot.
    #[inline]
    pub fn put(&self, key: K, facts: Facts, nodes: u64) -> bool {
        let cost = (nodes | 1).ilog2().min(COST);
        // A damaged file may give any key.
        key.into() <= self.greatest_key
            && match facts {
                Facts::Is(value) => {
                    value <= ALL_SMALL
                        && self.write(key.into(), value << FACTS | EXACT | (cost + VALUE_BONUS).min(COST))
                }
                Facts::Not(excluded) => self.write(key.into(), excluded << FACTS | cost),
            }
    }

    /// A short note forgets the larger values that are ruled out.
    #[inline]
    fn write(&self, key: u128, note: u32) -> bool {
        let kept = note & self.layout.note_mask as u32;
        if kept != note && note & EXACT != 0 {
            self.needs_full_notes.store(true, Relaxed);
            return false;
        }
        kept != 0
            && with_slots!(self.layout.slots, SLOTS => {
                let (bucket, new) = self.layout.place::<SLOTS>(key);
                bucket::write::<SLOTS>(&self.buckets[bucket], new, self.layout.note_mask, kept)
            })
    }

    fn has_short_notes(&self) -> bool {
        self.needs_full_notes.load(Relaxed) && self.layout.note_mask.count_ones() < FULL_NOTE
    }

    /// Counts slots that were filled, and says whether the table should now grow.
    pub fn add_filled(&self, slots: usize) -> bool {
        let filled = self.filled.0.fetch_add(slots, Relaxed) + slots;
        // At this load about one bucket in fifty has overflowed.
        let is_crowded = 10 * filled
            > self.buckets.len() * if self.layout.slots == 8 { 40 } else { 4 * self.layout.slots };
        self.buckets.bytes() < self.ceiling && is_crowded || self.has_short_notes()
    }

    /// Moves to a larger table if the budget has room for one, and otherwise stays this size for good.
    /// It leaves so many bytes of the budget free.
    pub fn grow(&mut self, spare: usize, budget: &Budget) -> Result<()> {
        let (now, key_bits, full) =
            (self.buckets.bytes(), self.key_bits, self.needs_full_notes.load(Relaxed));
        // The old table and the new live side by side for a moment.
        let room = budget.room().saturating_sub(spare);
        let doubled = now * if now < 1 << 20 { 4 } else { 2 };
        // If this is the last step that fits, take all the room.
        let bytes = if 3 * doubled > room + now { room } else { doubled }.min(self.ceiling);
        let larger = (bytes - bytes % size_of::<Bucket>() > now + now / 4)
            .then(|| Self::with_bytes(bytes, key_bits, full, self.ceiling, budget).ok());
        match larger.flatten() {
            Some(larger) => *self = self.copied_to(larger, budget)?,
            // To lose every fact once is better than to keep no large value.
            None if self.has_short_notes() => {
                self.buckets.iter().flatten().for_each(|word| word.store(0, Relaxed));
                (self.layout, self.ceiling) = (Layout::new(self.buckets.len(), key_bits, FULL_NOTE), now);
            }
            None => self.ceiling = now,
        }
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        self.buckets.bytes()
    }

    /// Drops each entry for which `keep` says no, given its key and the logarithm of its cost.
    pub fn retain(&mut self, budget: &Budget, mut keep: impl FnMut(K, u32) -> bool) -> Result<()> {
        with_slots!(self.layout.slots, SLOTS => for (index, bucket) in self.buckets.iter().enumerate() {
            if index % 1024 == 0 {
                budget.poll()?;
            }
            let key = self.layout.keys::<SLOTS>(index);
            let entries: [_; SLOTS] = std::array::from_fn(|slot| Entry::at::<SLOTS>(bucket, slot));
            let is_dropped = entries.map(|entry| entry.word != 0 && !keep(K::from_bits(key(entry)), entry.word as u32 & COST));
            if is_dropped.contains(&true) {
                bucket.iter().for_each(|word| word.store(0, Relaxed));
                for (entry, _) in entries.into_iter().zip(is_dropped).filter(|&(entry, is_dropped)| entry.word != 0 && !is_dropped) {
                    self.write(key(entry), (entry.word & self.layout.note_mask) as u32);
                }
                let (dropped, filled) = (is_dropped.iter().filter(|&&is_dropped| is_dropped).count(), self.filled.0.get_mut());
                *filled = filled.saturating_sub(dropped);
            }
        });
        Ok(())
    }

    /// If the two have their keys in the same order, each thread writes to a run of its own.
    fn copied_to(&self, other: Self, budget: &Budget) -> Result<Self> {
        let next = AtomicUsize::new(0);
        let copy = || loop {
            let (first, mut filled) = (next.fetch_add(RUN, Relaxed), 0);
            if first >= self.buckets.len() {
                return Ok(());
            }
            budget.poll()?;
            with_slots!(self.layout.slots, SLOTS => for (index, bucket) in (first..).zip(&self.buckets[first..]).take(RUN) {
                let key = self.layout.keys::<SLOTS>(index);
                for entry in (0..SLOTS).map(|slot| Entry::at::<SLOTS>(bucket, slot)).take_while(|entry| entry.word != 0) {
                    filled += usize::from(other.write(key(entry), (entry.word & self.layout.note_mask) as u32));
                }
            });
            other.add_filled(filled);
        };
        let threads = budget.threads().min(self.buckets.len() / RUN);
        together(threads, copy, copy).into_iter().collect::<Result<()>>().map(|()| other)
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::Limits;

    use super::*;

    fn budget(memory: usize) -> Budget {
        Budget::new(Limits::with_memory(memory))
    }

    #[test]
    fn facts_about_one_key_are_merged() {
        let table = Table::<u64>::new(64, 64, &budget(1 << 20)).unwrap();
        assert_eq!(table.get(0), Facts::NONE);
        assert!(table.put(0, Facts::Not(0b001), 1));
        assert!(!table.put(0, Facts::Not(0b100), 1));
        assert_eq!(table.get(0), Facts::Not(0b101));
        table.put(0, Facts::Is(ALL_SMALL), 1);
        table.put(0, Facts::Not(0b10), 1);
        assert_eq!(table.get(0), Facts::Is(ALL_SMALL));
        table.put(1, Facts::Is(ALL_SMALL + 1), 1);
        assert_eq!(table.get(1), Facts::NONE, "a value too large to store is dropped, not cut");
    }

    #[test]
    fn the_cheapest_entry_is_replaced() {
        let table = Table::<u128>::new(128, 64, &budget(1 << 20)).unwrap();
        for (key, nodes) in [(1, 100), (1 << 64, 2), (1 << 64 | 1, u64::MAX), (7, 1)] {
            table.put(key, Facts::Is(3), nodes);
        }
        assert_eq!(
            [1, 1 << 64, 1 << 64 | 1, 7].map(|key| table.get(key).value()),
            [Some(3), None, Some(3), Some(3)]
        );
    }

    #[test]
    fn it_grows_into_most_of_the_budget_and_no_further() {
        let budget = budget(3 << 20);
        let mut table = Table::<u64>::new(64, usize::MAX, &budget).unwrap();
        table.put(u64::MAX, Facts::Is(9), u64::MAX);
        for key in 0..400_000 {
            if table.add_filled(table.put(key, Facts::Is(1), 1).into()) {
                table.grow(budget.memory() / 16, &budget).unwrap();
            }
        }
        assert_eq!(table.get(u64::MAX), Facts::Is(9));
        assert!((3 << 19..3 << 20).contains(&table.buckets.bytes()), "{}", table.buckets.bytes());
    }

    #[test]
    fn each_layout_gives_only_what_was_put_as_it_grows() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (key_bits, threads) in
            [8, 40, 49, 58, 64, 75, 88, 100, 128].into_iter().zip([1, 3].into_iter().cycle())
        {
            let budget = Budget::new(Limits { threads, ..Limits::with_memory(21 << 20) });
            let mut table = Table::<u128>::new(key_bits, usize::MAX, &budget).unwrap();
            // Sparse keys often differ in one bit alone.
            let mut draw = || (0..4).fold(0, |key, _| key ^ 1 << rng.u32(0..key_bits));
            let (keys, others) =
                (Vec::from_iter((0..200_000).map(|_| draw())), Vec::from_iter((0..50_000).map(|_| draw())));
            let value = |key: u128| (key % 32_749) as u32;
            for &key in &keys {
                if table.add_filled(table.put(key, Facts::Is(value(key)), 1).into()) {
                    table.grow(budget.memory() / 16, &budget).unwrap();
                }
            }
            assert!(
                keys.iter()
                    .chain(&others)
                    .all(|&key| table.get(key).value().is_none_or(|own| own == value(key)))
            );
            let kept = keys.iter().filter(|&&key| table.get(key) != Facts::NONE).count();
            assert!(kept > 170_000, "{kept} keys of {key_bits} bits");
        }
    }

    #[test]
    fn a_value_too_large_for_a_short_note_brings_full_ones() {
        for (ceiling, earlier) in [(usize::MAX, Facts::Is(7)), (FIRST_BYTES, Facts::NONE)] {
            let budget = budget(1 << 20);
            let mut table = Table::<u64>::new(49, ceiling, &budget).unwrap();
            assert!(
                table.put(1, Facts::Is(7), 1)
                    && table.put(3, Facts::Not(ALL_SMALL - 1), 1)
                    && !table.add_filled(2)
            );
            assert_eq!(table.get(3), Facts::Not((1 << 15) - 2));
            assert!(!table.put(2, Facts::Is(1 << 15), 1) && table.add_filled(0));
            assert_eq!(table.get(2), Facts::NONE);
            table.grow(budget.memory() / 16, &budget).unwrap();
            assert!(table.put(2, Facts::Is(1 << 15), 1) && !table.add_filled(1));
            assert_eq!([table.get(1), table.get(2)], [earlier, Facts::Is(1 << 15)]);
        }
    }

    #[test]
    fn a_key_that_is_too_long_is_not_taken_for_a_shorter_one() {
        let table = Table::<u64>::new(40, 64, &budget(1 << 20)).unwrap();
        assert!(!table.put(1 << 40 | 5, Facts::Is(1), 1));
        assert_eq!(table.get(5), Facts::NONE);
    }

    #[test]
    fn threads_that_fight_over_one_bucket_never_read_a_torn_entry() {
        let table = Table::<u128>::new(128, 64, &budget(1 << 20)).unwrap();
        let hits = AtomicUsize::new(0);
        std::thread::scope(|scope| {
            for seed in 0..4 {
                let (table, hits) = (&table, &hits);
                scope.spawn(move || {
                    let mut rng = fastrand::Rng::with_seed(seed);
                    for _ in 0..300_000 {
                        let (high, low) = (rng.u32(0..3), rng.u32(0..3));
                        let key = u128::from(high) << 64 | u128::from(low);
                        if rng.bool() {
                            table.put(key, Facts::Is(3 * high + low), rng.u64(..) >> rng.u32(40..64));
                        } else if let Facts::Is(value) = table.get(key) {
                            assert_eq!(value, 3 * high + low);
                            hits.fetch_add(1, Relaxed);
                        }
                    }
                });
            }
        });
        assert!(hits.into_inner() > 0);
    }
}
