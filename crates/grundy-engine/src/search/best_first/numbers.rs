//! Proof numbers, and the table that holds those of open couples.
//!
//! They only order the work, so the table has hashes and not keys, and its threads take no locks.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use grundy_core::{Budget, Result, Zeroed, prefetch};
use serde::{Deserialize, Serialize};

use crate::facts::{Facts, only};

/// Guesses at the work that is left to show that a couple is won by the player to move, and that it is lost.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Numbers {
    pub win: f32,
    pub loss: f32,
}

/// A loss takes about so many times the work of a win, and so much more for each smaller value that is open.
const LOSS: f32 = 7.0;
const SMALLER: f32 = 0.7;
/// Options share much of their proofs, so all but the hardest count only so much.
const UNSHARED: f32 = 0.6;

impl Numbers {
    pub const INFINITE: Self = Self { win: f32::INFINITY, loss: f32::INFINITY };

    /// Those of a sum, for each unit of the work that is left in its parts.
    pub const OF_SUM: Self = Self { win: 0.7, loss: 1.1 };

    /// A transposition is counted once for each way to it, so sums would overflow.
    const MOST: f32 = 1e30;

    /// Those of a position that has not been expanded, for one value.
    pub fn guess(effort: f32, facts: Facts, value: u32) -> Self {
        let open_below = (!facts.excluded() & (only(value).max(1) - 1)).count_ones();
        let win = effort.clamp(1e-9, Self::MOST / 256.0);
        Self { win, loss: win * (LOSS + SMALLER * open_below as f32) }
    }

    /// Those of a couple with these open options. One that is lost wins it, and all must be won to lose it.
    pub fn over(options: impl Iterator<Item = Self>) -> Self {
        let (mut win, mut all, mut most) = (Self::MOST, 0f32, 0f32);
        for option in options {
            (win, all, most) = (win.min(option.loss), all + option.win, most.max(option.win));
        }
        Self { win, loss: (most + UNSHARED * (all - most)).min(Self::MOST) }
    }

    /// Those of a sum with several unsolved parts, from the couple that is next to be settled for each.
    pub fn of_sum(parts: impl Iterator<Item = Self>) -> Self {
        let all = parts.map(Self::least).sum::<f32>().min(Self::MOST);
        Self { win: all * Self::OF_SUM.win, loss: all * Self::OF_SUM.loss }
    }

    /// The work that is left to settle it one way or the other.
    pub fn least(self) -> f32 {
        self.win.min(self.loss)
    }
}

/// Numbers, and the nodes that have gone into them.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub numbers: Numbers,
    pub nodes: f32,
}

/// The first word of an entry is a hash, with the top of the float of its nodes in place of these bits. The second has the numbers.
const NODES: u64 = (1 << 20) - 1;
const NODES_SHIFT: u32 = 11;

type Bucket = [[AtomicU64; 2]; 4];

pub struct NumbersTable {
    buckets: Zeroed<Bucket>,
    filled: AtomicUsize,
    ceiling: usize,
}

impl NumbersTable {
    pub fn new(ceiling: usize, budget: &Budget) -> Result<Self> {
        Self::with_bytes(ceiling.min(4096), ceiling, budget)
    }

    fn with_bytes(bytes: usize, ceiling: usize, budget: &Budget) -> Result<Self> {
        let buckets = Zeroed::new((bytes / size_of::<Bucket>()).max(1), budget)?;
        Ok(Self { buckets, filled: 0.into(), ceiling })
    }

    fn bucket(&self, hash: u64) -> &Bucket {
        &self.buckets[((u128::from(hash & !NODES) * self.buckets.len() as u128) >> 64) as usize]
    }

    fn slot(&self, hash: u64) -> Option<&[AtomicU64; 2]> {
        self.bucket(hash).iter().find(|slot| slot[0].load(Relaxed) ^ hash <= NODES)
    }

    pub fn prefetch(&self, hash: u64) {
        prefetch(self.bucket(hash));
    }

    pub fn get(&self, hash: u64) -> Option<Estimate> {
        let [head, numbers] = self.slot(hash)?.each_ref().map(|word| word.load(Relaxed));
        let nodes = f32::from_bits(((head & NODES) as u32) << NODES_SHIFT);
        let (win, loss) = (f32::from_bits(numbers as u32), f32::from_bits((numbers >> 32) as u32));
        // Another thread may have written only the first word.
        (numbers != 0).then_some(Estimate { numbers: Numbers { win, loss }, nodes })
    }

    pub fn put(&self, hash: u64, Estimate { numbers, nodes }: Estimate) {
        let head = hash & !NODES | u64::from(nodes.to_bits() >> NODES_SHIFT);
        self.write(head, u64::from(numbers.win.to_bits()) | u64::from(numbers.loss.to_bits()) << 32);
    }

    /// It takes the place of the entry with the fewest nodes.
    fn write(&self, head: u64, numbers: u64) {
        let cheapest = || self.bucket(head).iter().min_by_key(|slot| slot[0].load(Relaxed) & NODES);
        let slot = self.slot(head).or_else(cheapest).expect("a slot");
        if slot[0].load(Relaxed) == 0 {
            self.filled.fetch_add(1, Relaxed);
        }
        slot[0].store(head, Relaxed);
        slot[1].store(numbers, Relaxed);
    }

    /// Frees the entry of a couple that is settled.
    pub fn remove(&self, hash: u64) {
        if self.slot(hash).is_some_and(|slot| slot[0].swap(0, Relaxed) != 0) {
            let _ = self.filled.fetch_update(Relaxed, Relaxed, |filled| filled.checked_sub(1));
        }
    }

    pub fn bytes(&self) -> usize {
        self.buckets.bytes()
    }

    /// The bytes that it may yet take.
    pub fn headroom(&self) -> usize {
        self.ceiling.saturating_sub(self.bytes())
    }

    pub fn is_crowded(&self) -> bool {
        self.filled.load(Relaxed) > self.buckets.len() * 3 / 2 && self.headroom() >= size_of::<Bucket>()
    }

    /// Moves to a larger table if the budget has room for one, and otherwise stays this size for good.
    pub fn grow(&mut self, budget: &Budget) {
        let bytes = (2 * self.bytes()).min(self.ceiling);
        let fits = bytes + budget.memory() / 16 <= budget.room();
        let Some(larger) = fits.then(|| Self::with_bytes(bytes, self.ceiling, budget).ok()).flatten() else {
            self.ceiling = 0;
            return;
        };
        let entries =
            self.buckets.iter().flatten().map(|slot| slot.each_ref().map(|word| word.load(Relaxed)));
        entries.filter(|entry| entry[0] != 0).for_each(|[head, numbers]| larger.write(head, numbers));
        *self = larger;
    }
}
