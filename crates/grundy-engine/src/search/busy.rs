//! Marks on the questions that threads are at work on, so that they do not repeat each other's proofs.
//!
//! A mark only changes the order in which options are tried, so a hash is enough.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use grundy_core::Key;

use crate::facts::Want;

const SLOTS: usize = 1 << 12;

#[inline]
fn scatter<K: Key>(key: K) -> u64 {
    let bits: u128 = key.into();
    let mixed = (bits as u64 ^ ((bits >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93)) as u128;
    let product = mixed * 0x9E37_79B9_7F4A_7C15;
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}

#[inline]
pub fn hash<K: Key>(key: K, want: Want) -> u64 {
    scatter(scatter(key) ^ u64::from(want.0))
}

pub struct Busy(Vec<AtomicU64>);

impl Busy {
    pub fn new() -> Self {
        Self((0..SLOTS).map(|_| AtomicU64::new(0)).collect())
    }

    fn slot<K: Key>(&self, key: K, want: Want) -> (&AtomicU64, u64) {
        let tag = hash(key, want);
        (&self.0[(tag >> 32) as usize % SLOTS], tag | 1)
    }

    pub fn mark<K: Key>(&self, key: K, want: Want) {
        let (slot, tag) = self.slot(key, want);
        slot.store(tag, Relaxed);
    }

    pub fn clear<K: Key>(&self, key: K, want: Want) {
        let (slot, tag) = self.slot(key, want);
        let _ = slot.compare_exchange(tag, 0, Relaxed, Relaxed);
    }

    #[inline]
    pub fn has<K: Key>(&self, key: K, want: Want) -> bool {
        let (slot, tag) = self.slot(key, want);
        slot.load(Relaxed) == tag
    }
}
