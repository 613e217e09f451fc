//! How a key becomes a bucket and an entry, from which it can be had again.
//!
//! The low bits of a key are stored as they are, if a slot is longer than a word. The rest are scrambled, one to one for each
//! value of the low bits, into the top of a word. Such words are dealt in order to the buckets, so with at least 2^i buckets
//! those of one bucket differ even without their top i bits. That makes room for the note, and confuses no two keys.

use super::bucket::{Entry, plain_bits};

pub const MAX_BUCKETS: u64 = 1 << 32;

/// The shortest note rules out values below 15, and holds those below 2^15.
pub const SHORT_NOTE: u32 = 21;
pub const FULL_NOTE: u32 = 32;

const ODD: [u64; 2] = [0x9E37_79B9_7F4A_7C15, 0xD6E8_FEB8_6659_FD93];
const INVERSE: [u64; 2] = [0xF1DE_83E1_9937_733D, 0xCFEE_444D_8B59_A89B];
const _: () = assert!(ODD[0].wrapping_mul(INVERSE[0]) == 1 && ODD[1].wrapping_mul(INVERSE[1]) == 1);

#[derive(Clone, Copy)]
pub struct Layout {
    buckets: u64,
    /// The top bits that a bucket implies.
    implied: u32,
    /// The bits of a word that are scrambled, and the factor that takes a number there.
    top: u64,
    factor: u64,
    pub slots: usize,
    /// The bits of a word that hold the note.
    pub note_mask: u64,
}

#[inline(always)]
fn spread<const SLOTS: usize>(Entry { half, extra, .. }: Entry) -> u64 {
    let product = u128::from(extra ^ u64::from(half).wrapping_mul(ODD[0])) * u128::from(ODD[1]);
    if SLOTS == 3 { product as u64 ^ (product >> 64) as u64 } else { u64::from(half).wrapping_mul(ODD[1]) }
}

impl Layout {
    /// The most slots that have room for such keys and notes.
    pub fn new(buckets: usize, key_bits: u32, least_note: u32) -> Self {
        let implied = buckets.ilog2();
        // A slot is found by its word alone, so that must seldom be the word of another key. The width changes in few
        // steps, since a table is quicker to copy to one whose keys are in the same order.
        let width = |slots| key_bits.saturating_sub(plain_bits(slots)).max(32 + (implied & !7).min(16));
        let fits = |&slots: &usize| width(slots) <= 64 && width(slots) + least_note <= 64 + implied;
        let slots = [8, 5].into_iter().find(fits).unwrap_or(3);
        let spare = 64 - width(slots);
        let note_mask = (1 << (spare + implied).min(FULL_NOTE)) - 1;
        Self { buckets: buckets as u64, implied, top: !0 << spare, factor: ODD[0] << spare, slots, note_mask }
    }

    /// The bucket of a key, and its entry with an empty note.
    #[inline(always)]
    pub fn place<const SLOTS: usize>(&self, key: u128) -> (usize, Entry) {
        let plain = Entry::with_low_bits::<SLOTS>(0, key);
        let word = ((key >> plain_bits(SLOTS)) as u64).wrapping_mul(self.factor) ^ spread::<SLOTS>(plain);
        let word = ((word ^ word >> 32) & self.top).wrapping_mul(ODD[1]);
        (
            ((u128::from(word) * u128::from(self.buckets)) >> 64) as usize,
            Entry { word: word << self.implied, ..plain },
        )
    }

    /// The key of each entry of this bucket.
    #[inline(always)]
    pub fn keys<const SLOTS: usize>(self, bucket: usize) -> impl Fn(Entry) -> u128 {
        let first = ((bucket as u128) << 64).div_ceil(self.buckets.into()) as u64;
        move |entry| {
            let word = first
                + (((entry.word & !self.note_mask) >> self.implied).wrapping_sub(first) & !0 >> self.implied);
            let word = word.wrapping_mul(INVERSE[1]);
            let word = ((word ^ word >> 32 ^ spread::<SLOTS>(entry)) & self.top).wrapping_mul(INVERSE[0]);
            let low = u128::from(entry.extra) << 32 | u128::from(entry.half);
            u128::from(word >> self.top.trailing_zeros()) << plain_bits(SLOTS) | low
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn round_trip<const SLOTS: usize>(layout: Layout, key: u128) {
        let (bucket, entry) = layout.place::<SLOTS>(key);
        assert!((bucket as u64) < layout.buckets && entry.word & layout.note_mask == 0);
        assert_eq!(layout.keys::<SLOTS>(bucket)(Entry { word: entry.word | layout.note_mask, ..entry }), key);
    }

    #[test]
    fn a_bucket_and_a_slot_give_the_key_back() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200_000 {
            let (buckets, key_bits) = (1 + (rng.u32(..) >> rng.u32(..32)) as usize, rng.u32(1..=128));
            let least_note = rng.u32(SHORT_NOTE..=FULL_NOTE);
            let layout = Layout::new(buckets, key_bits, least_note);
            let key = if rng.bool() { u128::MAX } else { rng.u128(..) } >> (128 - key_bits);
            assert!(layout.note_mask.count_ones() >= least_note);
            match layout.slots {
                8 => round_trip::<8>(layout, key),
                5 => round_trip::<5>(layout, key),
                _ => round_trip::<3>(layout, key),
            }
        }
    }

    #[test]
    fn a_word_holds_any_key_of_one_word_from_128_megabytes_on() {
        let slots = |bytes: usize, key_bits| Layout::new(bytes / 64, key_bits, SHORT_NOTE).slots;
        assert_eq!([slots(128 << 20, 64), slots(127 << 20, 64), slots(4096, 49)], [8, 5, 8]);
        assert_eq!([slots(2 << 20, 90), slots(1 << 30, 128)], [5, 3]);
    }
}
