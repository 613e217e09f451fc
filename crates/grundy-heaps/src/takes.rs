//! Games in which no move splits a heap.

use grundy_core::{Budget, Lease, Result, Simd, Tape};

use crate::source::{Source, Terms, least_unseen, narrow, read_narrow};

/// Gives the numbers that may be taken, in increasing order.
pub type Members = Box<dyn Iterator<Item = usize> + Send>;

pub struct Takes {
    /// The heaps that may be taken whole, in increasing order.
    ends: Vec<usize>,
    /// What may be taken from the next heap, leaving some of it, and what may be from later ones.
    takes: Vec<usize>,
    later: std::iter::Peekable<Members>,
    /// Whether every number that may be taken may also be the whole heap.
    whole: bool,
    values: Vec<u16>,
    /// More than any value.
    bound: usize,
    lease: Lease,
}

impl Takes {
    /// With no `ends`, it is a subtraction game.
    pub fn new(takes: Members, ends: Option<Vec<usize>>, budget: &Budget) -> Self {
        let (whole, ends, later) = (ends.is_none(), ends.unwrap_or_default(), takes.peekable());
        Self {
            ends,
            takes: Vec::new(),
            later,
            whole,
            values: Vec::new(),
            bound: 1,
            lease: budget.empty_lease(),
        }
    }
}

impl Source for Takes {
    fn extend(&mut self, len: usize, _: Simd, budget: &Budget) -> Result<()> {
        let (mut seen, mut work) = (Vec::new(), 0);
        for heap in self.values.len()..len {
            while let Some(take) = self.later.next_if(|&take| take < heap + usize::from(self.whole)) {
                self.takes.push(take);
            }
            work += self.takes.len() + 1;
            if work > 1 << 16 {
                work = 0;
                budget.poll()?;
            }
            let ends =
                self.ends.last().is_some_and(|&last| heap <= last) && self.ends.binary_search(&heap).is_ok();
            let options = self.takes.iter().map(|take| self.values[heap - take]);
            let value = if self.bound <= 64 {
                options.fold(u64::from(ends), |seen, value| seen | 1 << value).trailing_ones() as usize
            } else {
                seen.clear();
                seen.resize(self.bound, 0);
                seen[0] = ends.into();
                options.for_each(|value| seen[usize::from(value)] = 1);
                least_unseen(&seen)
            };
            self.lease.reserve(&mut self.values, 1)?;
            self.values.push(narrow(value)?);
            self.bound = self.bound.max(value + 1);
        }
        Ok(())
    }

    fn restore(&mut self, most: usize, tape: &mut Tape) -> Result<()> {
        let values = read_narrow(most, tape)?;
        self.lease.reserve(&mut self.values, values.len())?;
        self.bound = self.bound.max(usize::from(values.clone().max().unwrap_or(0)) + 1);
        self.values.extend(values);
        Ok(())
    }

    fn steps_per_heap(&self) -> usize {
        20 + self.takes.len()
    }

    fn terms(&self) -> Terms<'_> {
        Terms::Narrow(&self.values)
    }
}
