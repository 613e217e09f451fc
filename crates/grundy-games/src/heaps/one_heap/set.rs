//! A finite set of numbers that may, or may not, be taken from a heap.

use grundy_core::{Data, Error, Random, Result};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

pub struct FiniteSet {
    /// In increasing order.
    pub members: Vec<BigUint>,
    /// Those that a table must know of. Leaving out a large one that is more than the heap lets a period show sooner.
    /// One that no table could reach is cut down to a number of which the same is true.
    pub active: Vec<usize>,
}

impl FiniteSet {
    /// The set, for heaps up to `heap`.
    pub fn read(set: &Data, heap: &BigUint) -> Result<Self> {
        let members = set.items("S")?.iter().map(|member| member.natural("a member of S"));
        let mut members = members.collect::<Result<Vec<_>>>()?;
        members.sort();
        members.dedup();
        if members.first().is_some_and(Zero::is_zero) {
            return Err(Error::input("the members of S must be positive, as no move takes 0"));
        }
        let active = members.iter().filter(|member| *member <= heap || member.bits() <= 20);
        let active =
            active.map(|member| member.to_usize().unwrap_or(usize::MAX).min(usize::MAX / 2)).collect();
        Ok(Self { members, active })
    }

    pub fn sample(random: Random) -> Data {
        let (most, chosen) = (1 + random(6), random(127));
        (1..=most).filter(|member| chosen >> (member - 1) & 1 == 1).collect::<Vec<_>>().into()
    }

    pub fn is_whole(&self) -> bool {
        self.active.len() == self.members.len()
    }

    pub fn largest(&self) -> usize {
        self.active.last().copied().unwrap_or(0)
    }
}
