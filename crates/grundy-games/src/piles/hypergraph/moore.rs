//! The values 0 and 1 of Moore's Nim, where a move reduces 1 to k piles, and the moves to them.

use std::cmp::Reverse;

use num_bigint::BigInt;

use super::edges::{first_subset, next_subset};
use super::hunt::{Hunt, Step};

/// The piles from the largest down, and for each bit how many of them are long enough to have it.
fn by_length(piles: &[BigInt]) -> (Vec<usize>, impl Fn(u64) -> usize) {
    let mut order: Vec<usize> = (0..piles.len()).collect();
    order.sort_by_key(|&pile| Reverse(piles[pile].bits()));
    let lengths: Vec<u64> = order.iter().map(|&pile| piles[pile].bits()).collect();
    (order, move |bit| lengths.partition_point(|&length| length > bit))
}

pub fn all_small(piles: &[BigInt]) -> bool {
    piles.iter().all(|pile| pile.bits() <= 1)
}

/// The normal value, if it is 0 or 1.
pub fn low_value(piles: &[BigInt], k: usize) -> Option<usize> {
    let (order, reach) = by_length(piles);
    let count = |bit| order[..reach(bit)].iter().filter(|&&pile| piles[pile].bit(bit)).count() % (k + 1);
    let length = order.first().map_or(0, |&pile| piles[pile].bits());
    Some(count(0)).filter(|&low| low <= 1 && (1..length).all(|bit| count(bit) == 0))
}

/// A way to set one bit of an option, so that the piles that have it number `residue` modulo k+1.
struct Column {
    /// The piles that were reduced at a higher bit, which may have this one or not.
    free: Vec<usize>,
    set: Vec<bool>,
    /// The other piles that have the bit. Clearing it reduces them.
    tight: Vec<usize>,
    cleared: Vec<bool>,
    residue: usize,
    k: usize,
}

impl Column {
    /// Takes the first way that clears at least `least` piles, if there is one.
    fn start(&mut self, least: usize) -> bool {
        let (free, tight, modulus) = (self.free.len(), self.tight.len(), self.k + 1);
        let to_set = |cleared: usize| (self.residue + modulus - (tight - cleared) % modulus) % modulus;
        let Some(cleared) = (least..=tight.min(self.k - free)).find(|&cleared| to_set(cleared) <= free)
        else {
            return false;
        };
        (self.set, self.cleared) = (first_subset(free, to_set(cleared)), first_subset(tight, cleared));
        true
    }

    fn advance(&mut self) -> bool {
        next_subset(&mut self.set)
            || next_subset(&mut self.cleared)
            || self.start(self.cleared.iter().filter(|&&cleared| cleared).count() + 1)
    }

    fn write(&self, option: &mut [BigInt], bit: u64) {
        self.free.iter().zip(&self.set).for_each(|(&pile, &set)| option[pile].set_bit(bit, set));
        self.tight.iter().zip(&self.cleared).for_each(|(&pile, &gone)| option[pile].set_bit(bit, !gone));
    }
}

/// The options of normal value `value`, 0 or 1, that pass `keep`, found from the highest bit down.
///
/// With f free piles, the count of a bit can be raised by up to f or lowered by up to k - f, which covers every
/// residue unless it would go below 0. So there is no dead end but for value 1 with no free pile and no odd one,
/// and then every higher bit was forced.
pub fn moves(piles: &[BigInt], k: usize, value: usize, keep: fn(&[BigInt]) -> bool, hunt: &mut Hunt) -> Step {
    let (order, reach) = by_length(piles);
    let length = order.first().map_or(0, |&pile| piles[pile].bits());
    // The highest bit at which each pile differs from the start.
    let (mut option, mut reduced_at) = (piles.to_vec(), vec![None; piles.len()]);
    let (mut bit, mut fresh) = (length.saturating_sub(1), true);
    while bit < length {
        let is_free = |pile: &usize| reduced_at[*pile] > Some(bit);
        let (free, mut tight): (Vec<_>, Vec<_>) = order[..reach(bit)].iter().copied().partition(is_free);
        tight.retain(|&pile| piles[pile].bit(bit));
        let set = free.iter().map(|&pile| option[pile].bit(bit)).collect();
        let cleared = tight.iter().map(|&pile| !option[pile].bit(bit)).collect();
        let mut column = Column { free, set, tight, cleared, residue: if bit == 0 { value } else { 0 }, k };
        if !(if fresh { column.start(0) } else { column.advance() }) {
            column.tight.iter().for_each(|&pile| reduced_at[pile] = None);
            for &pile in &order[..reach(bit)] {
                option[pile].set_bit(bit, piles[pile].bit(bit));
            }
            (bit, fresh) = (bit + 1, false);
            continue;
        }
        column.write(&mut option, bit);
        column
            .tight
            .iter()
            .zip(&column.cleared)
            .for_each(|(&pile, gone)| reduced_at[pile] = gone.then_some(bit));
        fresh = bit > 0;
        if fresh {
            bit -= 1;
        } else if option != piles && keep(&option) {
            hunt.found(&option)?;
        }
    }
    Ok(())
}

/// The options of misère value `value`, 0 or 1.
pub fn misere_moves(piles: &[BigInt], k: usize, value: usize, hunt: &mut Hunt) -> Step {
    if all_small(piles) {
        return moves(piles, k, 1 - value, |_| true, hunt);
    }
    // First those with no pile above 1, whose normal value is the other one.
    let (free, tight): (Vec<_>, Vec<_>) = (0..piles.len()).partition(|&pile| piles[pile].bits() > 1);
    let mut column = Column { free, set: Vec::new(), tight, cleared: Vec::new(), residue: 1 - value, k };
    let mut more = column.free.len() <= k && column.start(0);
    while more {
        let mut option = vec![BigInt::ZERO; piles.len()];
        column.write(&mut option, 0);
        hunt.found(&option)?;
        more = column.advance();
    }
    moves(piles, k, value, |option| !all_small(option), hunt)
}
