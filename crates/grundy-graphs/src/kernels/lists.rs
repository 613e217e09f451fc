//! Many short lists in one vector.

use std::ops::Index;

use grundy_core::{Budget, Error, Lease, Result};

/// Lists of numbers, paid for. Indexing gives one list.
pub struct Lists {
    starts: Vec<usize>,
    items: Vec<u32>,
    lease: Lease,
}

impl Index<u32> for Lists {
    type Output = [u32];

    #[inline]
    fn index(&self, list: u32) -> &[u32] {
        &self.items[self.starts[list as usize]..self.starts[list as usize + 1]]
    }
}

impl Lists {
    pub fn new(budget: &Budget) -> Self {
        Self { starts: vec![0], items: Vec::new(), lease: budget.empty_lease() }
    }

    /// `count` lists, from pairs of a list and an item.
    pub fn grouped(
        count: u32,
        pairs: impl Iterator<Item = (u32, u32)> + Clone,
        budget: &Budget,
    ) -> Result<Self> {
        let mut lease = budget.empty_lease();
        let mut starts = lease.filled(0, count as usize + 2)?;
        for (step, (list, _)) in pairs.clone().enumerate() {
            poll_at(step, budget)?;
            starts[list as usize + 2] += 1;
        }
        (1..starts.len()).for_each(|list| starts[list] += starts[list - 1]);
        let mut items = lease.filled(0, starts[count as usize + 1])?;
        for (step, (list, item)) in pairs.enumerate() {
            poll_at(step, budget)?;
            items[starts[list as usize + 1]] = item;
            starts[list as usize + 1] += 1;
        }
        starts.pop();
        Ok(Self { starts, items, lease })
    }

    pub fn push(&mut self, list: &[u32]) -> Result<()> {
        if self.count() == u32::MAX {
            return Err(too_many());
        }
        self.lease.reserve(&mut self.starts, 1)?;
        self.lease.reserve(&mut self.items, list.len())?;
        self.items.extend_from_slice(list);
        self.starts.push(self.items.len());
        Ok(())
    }

    /// The number of lists.
    pub fn count(&self) -> u32 {
        (self.starts.len() - 1) as u32
    }

    /// The number of items in all.
    pub fn size(&self) -> usize {
        self.items.len()
    }

    /// Each item, after its list.
    pub fn pairs(&self) -> impl Iterator<Item = (u32, u32)> + Clone + '_ {
        (0..self.count()).flat_map(move |list| self[list].iter().map(move |&item| (list, item)))
    }

    /// Whether a list, which must increase, has an item.
    pub fn has(&self, list: u32, item: u32) -> bool {
        self[list].binary_search(&item).is_ok()
    }

    /// For increasing lists of successors, each pair of joined vertices once.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32)> + Clone + '_ {
        self.pairs().filter(|&(u, v)| u < v || !self.has(v, u))
    }
}

/// Polls at some of the steps of a loop.
#[inline]
pub fn poll_at(step: usize, budget: &Budget) -> Result<()> {
    if step % 256 == 255 { budget.poll() } else { Ok(()) }
}

pub fn too_many() -> Error {
    Error::budget("the digraph gives more conditions than can be numbered")
}
