//! A table of Fibonacci nim that holds, for each heap, only the quotas at which its value changes.
//!
//! A larger quota adds options, so the value never falls along a row, and it passes v at the least take that reaches
//! each of 0 to v. A stretch of value v in row m is what a stretch of later heaps reach by moving to m. So each value
//! keeps the stretches that offer it to the current heap, and the least take goes to the latest of their rows.

use grundy_core::{Budget, Convention, Error, Lease, Result};

/// The end of a list, and the last heap of an offer that never ends.
const NEVER: u32 = u32::MAX;

/// A move to `row` leaves a given value, from each heap up to `last`.
#[derive(Clone, Copy)]
struct Offer {
    row: u32,
    last: u32,
}

/// An offer that no heap can take up yet, in a linked list.
#[derive(Clone, Copy)]
struct Waiting {
    offer: Offer,
    value: u16,
    next: u32,
}

pub struct Rows {
    terminal: u16,
    /// Row n has the stretches from `starts[n]` to `starts[n + 1]`.
    starts: Vec<usize>,
    /// The least quota of each stretch.
    quotas: Vec<u32>,
    values: Vec<u16>,
    /// For each value, the open offers that no later row's outlasts. Rows rise, and so the last heaps fall.
    open: Vec<Vec<Offer>>,
    /// For each heap, the list of the offers that open at it.
    opening: Vec<u32>,
    waiting: Vec<Waiting>,
    /// The list of unused places in `waiting`.
    free: u32,
    lease: Lease,
}

impl Rows {
    /// The largest heap, for which quotas and heaps that are yet to come still fit 32 bits.
    pub const MAX_HEAP: u32 = 1 << 30;

    /// Fewer bytes than a row takes, on average, in any table of some size.
    pub const ROW_BYTES: usize = 64;

    pub fn new(convention: Convention, budget: &Budget) -> Self {
        Self {
            terminal: convention.terminal_value() as u16,
            starts: vec![0],
            quotas: Vec::new(),
            values: Vec::new(),
            open: Vec::new(),
            opening: Vec::new(),
            waiting: Vec::new(),
            free: NEVER,
            lease: budget.empty_lease(),
        }
    }

    /// The number of rows.
    pub fn count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    pub fn value(&self, heap: u32, quota: u32) -> u16 {
        let (start, end) = (self.starts[heap as usize], self.starts[heap as usize + 1]);
        let passed = self.quotas[start..end].partition_point(|&least| least <= quota);
        if passed == 0 { self.terminal } else { self.values[start + passed - 1] }
    }

    /// The table with every row up to `heap`.
    pub fn reaching(mut self, heap: u32, budget: &Budget) -> Result<Self> {
        for row in self.count()..=heap {
            if row % 256 == 0 {
                budget.poll()?;
            }
            let before = self.quotas.len();
            self.open_offers(row)?;
            self.fill(row)?;
            self.make_offers(row)?;
            budget.count(1, (self.quotas.len() - before) as u64);
        }
        Ok(self)
    }

    fn open_offers(&mut self, heap: u32) -> Result<()> {
        let mut place = self.opening.get(heap as usize).copied().unwrap_or(NEVER);
        while place != NEVER {
            let Waiting { offer, value, next } = self.waiting[place as usize];
            let open = &mut self.open[usize::from(value)];
            let later = open.partition_point(|other| other.row < offer.row);
            if open.get(later).is_none_or(|other| other.last < offer.last) {
                let outlasted = open[..later].partition_point(|other| other.last > offer.last);
                self.lease.reserve(open, 1)?;
                open.drain(outlasted..later);
                open.insert(outlasted, offer);
            }
            self.waiting[place as usize].next = self.free;
            (self.free, place) = (place, next);
        }
        Ok(())
    }

    fn fill(&mut self, heap: u32) -> Result<()> {
        self.lease.reserve(&mut self.quotas, self.open.len() + 1)?;
        self.lease.reserve(&mut self.values, self.open.len() + 1)?;
        self.lease.reserve(&mut self.starts, 1)?;
        let (mut quota, mut value) = (1, if heap == 0 { self.terminal } else { 0 });
        while let Some(open) = self.open.get_mut(usize::from(value)) {
            while open.pop_if(|offer| offer.last < heap).is_some() {}
            let Some(take) = open.last().map(|offer| heap - offer.row) else { break };
            if take > quota {
                self.quotas.push(quota);
                self.values.push(value);
                quota = take;
            }
            value =
                value.checked_add(1).ok_or_else(|| Error::budget("a value is too large for the table"))?;
        }
        self.quotas.push(quota);
        self.values.push(value);
        self.starts.push(self.quotas.len());
        let more = (usize::from(value) + 1).saturating_sub(self.open.len());
        self.lease.reserve(&mut self.open, more)?;
        self.open.resize(self.open.len() + more, Vec::new());
        Ok(())
    }

    /// Taking k leaves the quota 2k, so the quotas of a stretch are reached from `row` plus their halves.
    fn make_offers(&mut self, row: u32) -> Result<()> {
        let more = ((row + row / 2 + 2) as usize).saturating_sub(self.opening.len());
        self.lease.reserve(&mut self.opening, more)?;
        self.opening.resize(self.opening.len() + more, NEVER);
        for stretch in self.starts[row as usize]..self.quotas.len() {
            let first = row + self.quotas[stretch].div_ceil(2);
            let last = self.quotas.get(stretch + 1).map_or(NEVER, |next| row + (next - 1) / 2);
            if first > last {
                continue;
            }
            let list = &mut self.opening[first as usize];
            let waiting = Waiting { offer: Offer { row, last }, value: self.values[stretch], next: *list };
            if self.free != NEVER {
                *list = self.free;
                self.free = std::mem::replace(&mut self.waiting[self.free as usize], waiting).next;
            } else if self.waiting.len() < NEVER as usize {
                *list = self.waiting.len() as u32;
                self.lease.reserve(&mut self.waiting, 1)?;
                self.waiting.push(waiting);
            } else {
                return Err(Error::budget("the table has too many stretches to number"));
            }
        }
        Ok(())
    }
}
