//! A list of positions.

use grundy_core::{Budget, Lease, Result};

/// Keys end to end.
pub struct Path {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    lease: Lease,
}

impl Path {
    pub fn new(budget: &Budget) -> Self {
        Self { bytes: Vec::new(), ends: Vec::new(), lease: budget.empty_lease() }
    }

    pub fn copy(&self, budget: &Budget) -> Result<Self> {
        let mut copy = Self::new(budget);
        (0..self.len()).try_for_each(|index| copy.push(self.get(index))).map(|()| copy)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        &self.bytes[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    pub fn last(&self) -> Option<&[u8]> {
        self.len().checked_sub(1).map(|last| self.get(last))
    }

    #[inline]
    pub fn push(&mut self, key: &[u8]) -> Result<()> {
        self.lease.reserve(&mut self.bytes, key.len())?;
        self.lease.reserve(&mut self.ends, 1)?;
        self.bytes.extend_from_slice(key);
        self.ends.push(self.bytes.len());
        Ok(())
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.ends.truncate(len);
        self.bytes.truncate(self.ends.last().copied().unwrap_or(0));
    }
}
