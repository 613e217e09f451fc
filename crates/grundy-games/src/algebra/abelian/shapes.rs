//! The game on shapes: from b1 <= b2 <= ..., move to any other c with c1 <= b1 <= c2 <= b2 <= ...

use std::ops::ControlFlow::Continue;

use grundy_core::{Budget, Convention, Error, Flow, Lease, Result, SolveContext, Theorem};

use super::{SHAPE, TWO_GENERATORS};

/// The theorem that solves this shape.
pub fn theorem(shape: &[u64]) -> &'static Theorem {
    if shape.len() <= 2 { &TWO_GENERATORS } else { &SHAPE }
}

/// What misère play adds, by XOR, to the value of a shape.
fn swap(shape: &[u64], convention: Convention) -> u64 {
    u64::from(convention == Convention::Misere && shape.last() <= Some(&1))
}

/// A shape of at most two entries, with zeros in front.
fn pair(shape: &[u64]) -> Option<[u64; 2]> {
    match *shape {
        [] => Some([0, 0]),
        [b] => Some([0, b]),
        [a, b] => Some([a, b]),
        _ => None,
    }
}

fn pair_value([a, b]: [u64; 2]) -> u64 {
    let (k, t) = (b - a, (b - a) * (b - a + 1) / 2);
    if a <= t { a + b } else { t + (a - t - 1) % (k + 1) }
}

pub fn value(shape: &[u64], convention: Convention, context: &SolveContext) -> Result<u64> {
    let normal = match pair(shape) {
        Some(pair) => pair_value(pair),
        None if shape.last() == Some(&1) => shape.len() as u64 % 2,
        None => with_table(shape, context, |table| Ok(table.value(shape)))?,
    };
    Ok(normal ^ swap(shape, convention))
}

/// Gives the options of this value.
pub fn options(
    shape: &[u64],
    value: u64,
    convention: Convention,
    context: &SolveContext,
    to: &mut dyn FnMut(&[u64]) -> Result<Flow>,
) -> Result<()> {
    // No value is above the sum of the shape.
    if value > shape.iter().sum() {
        return Ok(());
    }
    let mut offer = |option: &[u64], normal: u64| {
        if option != shape && normal ^ swap(option, convention) == value {
            to(option)
        } else {
            Ok(Continue(()))
        }
    };
    if let Some([a, b]) = pair(shape) {
        // With difference k, the first entry has at most k+1 choices. Each case of the formula allows one of them.
        for k in 0..=b {
            let (least, most) = (a.saturating_sub(k), a.min(b - k));
            let periodic = least + (value + 1 + (k + 1) - least % (k + 1)) % (k + 1);
            let mut firsts = [value.saturating_sub(k) / 2, periodic, 0, 1];
            firsts.sort_unstable();
            for first in
                firsts.chunk_by(u64::eq).map(|run| run[0]).filter(|first| (least..=most).contains(first))
            {
                let option = [first, first + k];
                if offer(&option[2 - shape.len()..], pair_value(option))?.is_break() {
                    return Ok(());
                }
            }
        }
        return Ok(());
    }
    let lows: Vec<u64> = [0].iter().chain(shape).take(shape.len()).copied().collect();
    if shape.last() == Some(&1) {
        return offer(&lows, (shape.len() as u64 - 1) % 2).map(drop);
    }
    with_table(shape, context, |table| {
        let mut option = lows.clone();
        while offer(&option, table.value(&option))?.is_continue() {
            context.budget.poll()?;
            let Some(place) = (0..shape.len()).find(|&place| option[place] < shape[place]) else { break };
            option[place] += 1;
            option[..place].copy_from_slice(&lows[..place]);
        }
        Ok(())
    })
}

/// Works with a table that holds `shape`. A kept table grows with room to spare, unless that costs far more.
fn with_table<T>(shape: &[u64], context: &SolveContext, work: impl FnOnce(&Table) -> Result<T>) -> Result<T> {
    context.with_kept("abelian shapes", |kept: &mut Option<Table>| {
        if !kept.as_ref().is_some_and(|table| table.ranks.holds(shape)) {
            let own = Ranks::new(shape.to_vec(), context.budget)?;
            let shared = kept.take().map(|old| old.ranks).and_then(|old| {
                let shared = Ranks::new(old.widened(shape), context.budget).ok()?;
                (shared.len() / 4 <= own.len().saturating_add(old.len().min(1 << 20))).then_some(shared)
            });
            *kept = Some(match shared.map(|ranks| Table::new(ranks, context.budget)) {
                Some(Ok(table)) => table,
                _ => Table::new(own, context.budget)?,
            });
        }
        work(kept.as_ref().expect("a table"))
    })
}

/// Numbers the shapes that lie under `top`, entry by entry. The last entry counts most.
struct Ranks {
    top: Vec<u64>,
    /// `below[j][x]` counts the beginnings c_0..c_j of such shapes with c_j < x.
    below: Vec<Vec<usize>>,
    _lease: Lease,
}

impl Ranks {
    fn new(top: Vec<u64>, budget: &Budget) -> Result<Self> {
        let (mut below, mut lease) = (Vec::<Vec<usize>>::new(), budget.empty_lease());
        for &most in &top {
            budget.poll()?;
            let mut counts = lease.filled(0usize, most as usize + 2)?;
            for x in 1..counts.len() {
                let shorter = below.last().map_or(1, |before| before[x.min(before.len() - 1)]);
                counts[x] = counts[x - 1].saturating_add(shorter);
            }
            below.push(counts);
        }
        Ok(Self { top, below, _lease: lease })
    }

    /// The number of beginnings of this length.
    fn beginnings(&self, length: usize) -> usize {
        self.below[..length].last().map_or(1, |counts| counts[counts.len() - 1])
    }

    fn len(&self) -> usize {
        self.beginnings(self.top.len())
    }

    fn holds(&self, shape: &[u64]) -> bool {
        shape.len() <= self.top.len()
            && shape.iter().rev().zip(self.top.iter().rev()).all(|(entry, most)| entry <= most)
    }

    /// A top above this one and `shape`.
    fn widened(&self, shape: &[u64]) -> Vec<u64> {
        let mut top = [&vec![0; shape.len().saturating_sub(self.top.len())], &self.top[..]].concat();
        for (most, &entry) in
            top.iter_mut().rev().zip(shape.iter().rev()).filter(|(most, entry)| **entry > **most)
        {
            *most = entry + entry / 4;
        }
        (1..top.len()).for_each(|place| top[place] = top[place].max(top[place - 1]));
        top
    }
}

/// The normal values of all the shapes under one.
struct Table {
    ranks: Ranks,
    values: Vec<u32>,
    _lease: Lease,
}

impl Table {
    fn new(ranks: Ranks, budget: &Budget) -> Result<Self> {
        if ranks.len() > budget.room() / 4 {
            return Err(Error::budget("the table of smaller shapes does not fit the memory budget"));
        }
        let mut lease = budget.empty_lease();
        let mut table = Self { values: lease.filled(0, ranks.len())?, ranks, _lease: lease };
        // Long shapes have values far below their sums, so the sets start narrow.
        let enough = table.ranks.top.iter().sum::<u64>() as usize / 64 + 1;
        let mut words = if table.ranks.top.len() > 8 { 1 } else { enough };
        while !table.fill(words, budget)? {
            words *= 2;
        }
        budget.count(table.values.len() as u64, table.values.len() as u64);
        Ok(table)
    }

    fn value(&self, shape: &[u64]) -> u64 {
        let places = shape.iter().rev().zip(self.ranks.below.iter().rev());
        self.values[places.map(|(&entry, below)| below[entry as usize]).sum::<usize>()].into()
    }

    /// Fills the table with sets of values of this many words, or says that they are too narrow.
    ///
    /// Let S_j(b) hold the values of b and of its options that change no entry after b_j. It is S_(j-1)(b), together with
    /// S_j(b') if lowering b_j by 1 leaves a shape b'. Those S_j(b') make up all the options. And b' is the last shape
    /// before b that begins with the same j entries, so one set for each beginning is enough.
    fn fill(&mut self, words: usize, budget: &Budget) -> Result<bool> {
        let (Ranks { top, below, .. }, mut lease) = (&self.ranks, budget.empty_lease());
        let sizes = (0..top.len()).map(|j| self.ranks.beginnings(j).saturating_mul(words));
        drop(budget.lease(sizes.clone().fold(0, usize::saturating_add).saturating_mul(8))?);
        let mut sets = sizes.map(|size| lease.filled(0u64, size)).collect::<Result<Vec<_>>>()?;
        let (mut shape, mut starts, mut seen) =
            (vec![0u64; top.len()], vec![0; top.len()], vec![0u64; words]);
        let stride = ((1 << 16) / (words * top.len()) + 1).next_power_of_two() - 1;
        for (index, value) in self.values.iter_mut().enumerate() {
            if index & stride == 0 {
                budget.poll()?;
            }
            let (mut rank, mut before) = (0, 0);
            seen.fill(0);
            for (j, &entry) in shape.iter().enumerate() {
                starts[j] = rank * words;
                let set = &mut sets[j][starts[j]..][..words];
                if entry > before {
                    seen.iter_mut().zip(&*set).for_each(|(seen, set)| *seen |= set);
                }
                set.copy_from_slice(&seen);
                (rank, before) = (rank + below[j][entry as usize], entry);
            }
            let Some(word) = seen.iter().position(|&word| word != u64::MAX) else { return Ok(false) };
            let bit = seen[word].trailing_ones();
            *value = 64 * word as u32 + bit;
            sets.iter_mut().zip(&starts).for_each(|(sets, start)| sets[start + word] |= 1 << bit);
            let may_rise =
                |&j: &usize| shape[j] < top[j] && shape.get(j + 1).is_none_or(|&next| shape[j] < next);
            if let Some(j) = (0..top.len()).find(may_rise) {
                shape[j] += 1;
                shape[..j].fill(0);
            }
        }
        Ok(true)
    }
}
