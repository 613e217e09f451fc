//! The options of one position, as the solvers receive them.

use crate::{Budget, Error, Lease, Result};

/// Each option's nimber and parts.
type Gathered<K> = Vec<(u32, Vec<K>)>;

/// A list of options. Each is a nimber plus a sum of parts. A thread reuses one list for every node.
#[derive(Debug)]
pub struct Options<K> {
    nimbers: Vec<u32>,
    keys: Vec<K>,
    owners: Vec<u32>,
    lease: Lease,
    budget: Budget,
}

impl<K: Copy> Options<K> {
    /// An empty list, whose growth is paid from `budget`.
    pub fn new(budget: &Budget) -> Self {
        let (lease, budget) = (budget.empty_lease(), budget.clone());
        Self { nimbers: Vec::new(), keys: Vec::new(), owners: Vec::new(), lease, budget }
    }

    /// Empties the list.
    #[inline]
    pub fn clear(&mut self) {
        self.nimbers.clear();
        self.keys.clear();
        self.owners.clear();
    }

    /// Starts an option. A position may have more options than the budget allows, so this polls it.
    #[inline]
    pub fn open(&mut self, nimber: u32) -> Result<()> {
        if self.nimbers.len() % 64 == 63 {
            self.budget.poll()?;
            if self.nimbers.len().max(self.keys.len()) >= 1 << 30 {
                return Err(Error::budget("a position has too many options to list"));
            }
        }
        self.lease.reserve(&mut self.nimbers, 1)?;
        self.nimbers.push(nimber);
        Ok(())
    }

    /// Adds a part to the last option.
    #[inline]
    pub fn add_part(&mut self, key: K) -> Result<()> {
        self.extend(&[], &[key], &[self.nimbers.len() as u32 - 1])
    }

    /// Adds a nimber to the last option.
    #[inline]
    pub fn add_nimber(&mut self, nimber: u32) {
        *self.nimbers.last_mut().expect("an open option") ^= nimber;
    }

    /// Adds options and parts in bulk. Part `i` belongs to option `owners[i]` of the whole list.
    #[inline(always)]
    pub fn extend(&mut self, nimbers: &[u32], keys: &[K], owners: &[u32]) -> Result<()> {
        self.lease.reserve(&mut self.nimbers, nimbers.len())?;
        self.lease.reserve(&mut self.keys, keys.len())?;
        self.lease.reserve(&mut self.owners, owners.len())?;
        self.nimbers.extend_from_slice(nimbers);
        self.keys.extend_from_slice(keys);
        self.owners.extend_from_slice(owners);
        Ok(())
    }

    /// As [`extend`](Self::extend), from the first so many items of arrays. A copy of a fixed size needs no call.
    #[inline(always)]
    pub fn extend_from_arrays<const M: usize, const N: usize>(
        &mut self,
        (nimbers, options): (&[u32; M], usize),
        (keys, owners, parts): (&[K; N], &[u32; N], usize),
    ) -> Result<()> {
        let (options, parts) = (self.nimbers.len() + options, self.keys.len() + parts);
        self.extend(nimbers, keys, owners)?;
        self.nimbers.truncate(options);
        self.keys.truncate(parts);
        self.owners.truncate(parts);
        Ok(())
    }

    /// The nimber of each option, apart from its parts.
    pub fn nimbers(&self) -> &[u32] {
        &self.nimbers
    }

    /// The parts of all options, in no set order.
    pub fn keys(&self) -> &[K] {
        &self.keys
    }

    /// The index of the option of each of the [`keys`](Self::keys).
    pub fn owners(&self) -> &[u32] {
        &self.owners
    }

    /// The part at this place of [`keys`](Self::keys), with the index of its option.
    #[inline]
    pub fn part(&self, place: usize) -> (usize, K) {
        (self.owners[place] as usize, self.keys[place])
    }

    /// Each part with the index of its option.
    pub fn parts(&self) -> impl Iterator<Item = (usize, K)> + '_ {
        self.owners.iter().map(|&owner| owner as usize).zip(self.keys.iter().copied())
    }

    /// Each option's nimber and parts, gathered. It allocates, so it is not for a hot loop.
    pub fn gathered(&self) -> Result<(Gathered<K>, Lease)> {
        let lease = self.budget.lease(48 * self.nimbers.len() + 4 * size_of_val(&self.keys[..]))?;
        let mut options: Vec<_> = self.nimbers.iter().map(|&nimber| (nimber, Vec::new())).collect();
        self.parts().for_each(|(owner, key)| options[owner].1.push(key));
        Ok((options, lease))
    }

    /// The budget that pays for the list.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }
}
