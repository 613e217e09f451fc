//! Collections that are paid for from the budget, and poll it as they grow.

use std::ops::Deref;

use foldhash::HashSet;
use grundy_core::{Budget, Lease, Result};

use super::{MAX_COUNT, check_edges};
use crate::{Direction, Graph};

/// Polls at one step in some thousands of a loop.
#[inline]
pub fn tick(budget: &Budget, step: usize) -> Result<()> {
    if step % 4096 == 4095 { budget.poll() } else { Ok(()) }
}

pub struct List<'a, T> {
    items: Vec<T>,
    lease: Lease,
    budget: &'a Budget,
}

impl<T> Deref for List<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<'a, T> List<'a, T> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { items: Vec::new(), lease: budget.empty_lease(), budget }
    }

    pub fn of(items: impl IntoIterator<Item = T>, budget: &'a Budget) -> Result<Self> {
        let (mut list, mut items) = (Self::new(budget), items.into_iter());
        list.lease.reserve(&mut list.items, items.size_hint().0)?;
        items.try_for_each(|item| list.push(item)).map(|()| list)
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<()> {
        tick(self.budget, self.items.len())?;
        self.lease.reserve(&mut self.items, 1)?;
        self.items.push(item);
        Ok(())
    }

    /// Keeps, in order, the items for which `keep` is true. It is given the place of each, and may change it.
    pub fn revise(&mut self, mut keep: impl FnMut(usize, &mut T) -> bool) -> Result<()> {
        let mut len = 0;
        for place in 0..self.items.len() {
            tick(self.budget, place)?;
            if keep(place, &mut self.items[place]) {
                self.items.swap(len, place);
                len += 1;
            }
        }
        self.items.truncate(len);
        Ok(())
    }

    /// The items, and a lease for just them.
    pub fn finish(mut self) -> Result<(Vec<T>, Lease)> {
        self.items.shrink_to_fit();
        self.lease.resize(self.items.capacity() * size_of::<T>())?;
        Ok((self.items, self.lease))
    }
}

impl<T: Ord> List<'_, T> {
    pub fn sorted(mut self) -> Result<Self> {
        /// A long list is split at its median, so that no step takes long.
        fn sort<T: Ord>(items: &mut [T], budget: &Budget) -> Result<()> {
            if items.len() < 1 << 18 {
                items.sort_unstable();
                return Ok(());
            }
            budget.poll()?;
            let (low, _, high) = items.select_nth_unstable(items.len() / 2);
            sort(low, budget).and_then(|()| sort(high, budget))
        }
        if !self.items.is_sorted() {
            sort(&mut self.items, self.budget)?;
        }
        Ok(self)
    }

    /// In increasing order, and each once.
    pub fn distinct(self) -> Result<Self> {
        let mut list = self.sorted()?;
        list.items.dedup();
        Ok(list)
    }
}

pub type Edges<'a> = List<'a, (usize, usize)>;

impl Edges<'_> {
    /// Adds an edge, within the limit on their number.
    #[inline]
    pub fn add(&mut self, u: usize, v: usize) -> Result<()> {
        check_edges(self.len() + 1)?;
        self.push((u, v))
    }

    pub fn rename(&mut self, name: impl Fn(usize) -> usize) -> Result<()> {
        self.revise(|_, (u, v)| {
            (*u, *v) = (name(*u), name(*v));
            true
        })
    }

    /// Drops each edge that has the ends and the key of an earlier one. `key` is asked by an edge's place.
    pub fn merge(&mut self, direction: Direction, key: impl Fn(usize) -> Option<usize>) -> Result<()> {
        let ends =
            |(u, v): (usize, usize)| if direction == Direction::Arcs || u < v { (u, v) } else { (v, u) };
        let keyed =
            self.iter().enumerate().filter_map(|(place, &edge)| Some((ends(edge), key(place)?, place)));
        let keyed = List::of(keyed, self.budget)?.sorted()?;
        let repeats = keyed.windows(2).filter(|pair| (pair[0].0, pair[0].1) == (pair[1].0, pair[1].1));
        let repeats = List::of(repeats.map(|pair| pair[1].2), self.budget)?.sorted()?;
        let mut repeats = repeats.iter().peekable();
        self.revise(|place, _| repeats.next_if_eq(&&place).is_none())
    }

    pub fn into_graph(self, order: usize) -> Result<(Graph, Lease)> {
        self.finish().map(|(edges, lease)| (Graph { order, edges }, lease))
    }
}

/// A set of the names in a file. The usual ones, which are small numbers, take a bit each.
pub struct Seen {
    bits: Vec<u64>,
    others: HashSet<Box<str>>,
    len: usize,
    lease: Lease,
}

impl Seen {
    pub fn new(budget: &Budget) -> Self {
        Self { bits: Vec::new(), others: HashSet::default(), len: 0, lease: budget.empty_lease() }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    fn small(name: &str) -> Option<usize> {
        let is_padded = name.len() > 1 && name.starts_with(['0', '+']);
        name.parse().ok().filter(|&number| number <= MAX_COUNT && !is_padded)
    }

    pub fn contains(&self, name: &str) -> bool {
        match Self::small(name) {
            Some(number) => self.bits.get(number / 64).is_some_and(|word| word >> (number % 64) & 1 == 1),
            None => self.others.contains(name),
        }
    }

    /// Says whether the name is new.
    pub fn insert(&mut self, name: &str) -> Result<bool> {
        if self.contains(name) {
            return Ok(false);
        } else if let Some(number) = Self::small(name) {
            let more = (number / 64 + 1).saturating_sub(self.bits.len());
            self.lease.reserve(&mut self.bits, more)?;
            self.bits.extend(std::iter::repeat_n(0, more));
            self.bits[number / 64] |= 1 << (number % 64);
        } else {
            self.lease.grow(name.len() + 80)?;
            self.others.insert(name.into());
        }
        self.len += 1;
        Ok(true)
    }
}
