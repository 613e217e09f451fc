//! The sweep for positions that are numbered densely: a cell each for values, or a bit each for outcomes.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use grundy_core::{
    Algorithm, Budget, Convention, Game, Goal, Identity, Ranked, Result, Saver, Sink, SolveContext, Source,
    Value, Zeroable, Zeroed, together,
};

use super::saved::{Runs, SavedSieve};
use super::{Filled, check_size};
use crate::How;
use crate::context::QueryContext;
use crate::facts::capped;

/// The options looked up, or the parents marked, between two polls of the budget.
const POLL_EVERY: usize = 1 << 18;

/// A value that threads can share. The end of a wave orders its writes before the reads of the next.
trait Cell: Zeroable + Send + Sync + 'static {
    /// The number of values, if it is small enough to give each a flag whatever the game.
    const FLAGS: usize = 0;
    fn get(&self) -> usize;
    fn set(&self, value: usize);
}

macro_rules! cell {
    ($Atomic:ty, $integer:ty $(, $flags:expr)?) => {
        impl Cell for $Atomic {
            $(const FLAGS: usize = $flags;)?

            #[inline]
            fn get(&self) -> usize {
                self.load(Relaxed) as usize
            }

            #[inline]
            fn set(&self, value: usize) {
                self.store(value as $integer, Relaxed);
            }
        }
    };
}
cell!(AtomicU8, u8, 256);
cell!(AtomicU16, u16);
cell!(AtomicU32, u32);

type Lookup = Box<dyn Fn(usize) -> u32>;

pub struct RankedSweep<'a> {
    ranked: Box<dyn Ranked>,
    game: &'a dyn Game,
    convention: Convention,
    values: Option<Lookup>,
    /// A bit for each N-position.
    sieved: Option<Zeroed<u64>>,
    budget: &'a Budget,
    solo: u64,
}

impl<'a> RankedSweep<'a> {
    pub fn new(
        ranked: Box<dyn Ranked>,
        game: &'a dyn Game,
        convention: Convention,
        context: &QueryContext<'a>,
    ) -> Self {
        Self {
            ranked,
            game,
            convention,
            values: None,
            sieved: None,
            budget: context.budget,
            solo: context.tuning.solo,
        }
    }

    fn start(&self) -> usize {
        self.ranked.count() - 1
    }

    fn saver(&self, kind: &str) -> Option<Saver> {
        let kind = format_args!("{kind} {} {}", self.convention, self.ranked.count());
        self.budget.saver(kind, || Identity::of(self.game.call()))
    }

    fn cell_bytes(&self) -> u128 {
        match self.ranked.most_options() {
            0..=0xFF => 1,
            0x100..=0xFFFF => 2,
            _ => 4,
        }
    }

    fn values(&mut self) -> Result<&Lookup> {
        if self.values.is_none() {
            self.sieved = None;
            self.values = Some(match self.cell_bytes() {
                1 => self.sweep::<AtomicU8>()?,
                2 => self.sweep::<AtomicU16>()?,
                _ => self.sweep::<AtomicU32>()?,
            });
        }
        Ok(self.values.as_ref().expect("the values"))
    }

    fn sweep<C: Cell>(&self) -> Result<Lookup> {
        let (ranked, budget, convention) = (&*self.ranked, self.budget, self.convention);
        let cells = Zeroed::<C>::new(ranked.count(), budget)?;
        let set = |rank: usize, value| {
            cells[rank].set(value);
            if value <= ranked.most_options().max(1) { Ok(()) } else { Err(Saver::senseless()) }
        };
        let read = |saver| Runs::read(saver, (cells.len(), size_of::<C>()), budget, set);
        let done = self.saver("ranks").map(read).transpose()?.unwrap_or_default();
        // Each thread takes one for a wave, and puts it back.
        let savers = Mutex::new(Vec::from_iter((0..budget.threads()).map_while(|_| self.saver("ranks"))));
        let savers = || savers.lock().unwrap_or_else(PoisonError::into_inner);
        let waves = if budget.threads() > 1 { ranked.waves() } else { vec![vec![0..ranked.count()]] };
        for wave in waves {
            let next = AtomicUsize::new(0);
            let work = || {
                let mut saver = savers().pop();
                while let Some(mut block) = wave.get(next.fetch_add(1, Relaxed)).cloned() {
                    while let Some(gap) = done.first_gap(block.clone()) {
                        block.start = gap.end;
                        sweep_block(ranked, gap, &cells, convention, saver.as_mut(), budget)?;
                    }
                }
                savers().extend(saver);
                Ok(())
            };
            let small = (wave.iter().map(Range::len).sum::<usize>() as u64) < self.solo;
            let threads = if small { 1 } else { budget.threads().min(wave.len()) };
            together(threads, work, work).into_iter().collect::<Result<()>>()?;
        }
        Ok(Box::new(move |rank| cells[rank].get() as u32))
    }

    /// Goes up through the ranks. One that is still unmarked is a P-position, and marks its parents as N.
    fn sieve(&self) -> Result<Zeroed<u64>> {
        let (ranked, count) = (&*self.ranked, self.ranked.count());
        let mut wins = Zeroed::<u64>::new(count.div_ceil(64), self.budget)?;
        let saved = self.saver("sieve").map(|saver| SavedSieve::open(saver, &mut wins, self.budget));
        let (mut saved, first) = saved.transpose()?.map_or((None, 0), |(saved, first)| (Some(saved), first));
        let (mut work, mut ticked, mut counted, mut result) = (0, 0, count.min(64 * first), Ok(()));
        for word in first..wins.len() {
            if let Some(saved) = saved.as_mut().filter(|_| work > ticked) {
                ticked = work;
                saved.tick(word, &wins, self.budget)?;
            }
            let mut done = !u64::MAX.unbounded_shr((64 * word + 64).saturating_sub(count) as u32);
            while wins[word] | done != !0 {
                let bit = (wins[word] | done).trailing_ones();
                let rank = 64 * word + bit as usize;
                done |= 1 << bit;
                if self.convention == Convention::Misere && self.options(rank).is_empty() {
                    wins[word] |= 1 << bit;
                    continue;
                }
                ranked.parents(rank, &mut |parent| {
                    wins[parent / 64] |= 1 << (parent % 64);
                    work += 1;
                    if work % POLL_EVERY == 0 {
                        self.budget.count((rank - std::mem::replace(&mut counted, rank)) as u64, 0);
                        result = self.budget.poll_after(2 * POLL_EVERY as u64);
                    }
                    result.is_ok()
                });
                result.clone()?;
            }
        }
        self.budget.count((count - counted) as u64, 0);
        Ok(wins)
    }

    fn options(&self, rank: usize) -> Vec<usize> {
        let mut options = Vec::new();
        self.ranked.options(rank..rank + 1, &mut |ranks| {
            options.extend_from_slice(ranks);
            true
        });
        options
    }

    fn rank_has(&mut self, rank: usize, value: u64) -> Result<bool> {
        if value != 0 || self.values.is_some() {
            return Ok(u64::from(self.values()?(rank)) == value);
        }
        if self.sieved.is_none() {
            self.sieved = Some(self.sieve()?);
        }
        Ok(self.sieved.as_ref().is_some_and(|wins| wins[rank / 64] >> (rank % 64) & 1 == 0))
    }
}

/// Sweeps or sieves all the positions below a start, unless they are more than `most` or do not fit.
pub fn fill_ranked(
    ranked: Box<dyn Ranked>,
    game: &dyn Game,
    most: u64,
    context: &QueryContext,
) -> Result<Option<(Filled<'static>, How)>> {
    let (mut sweep, zero_only) =
        (RankedSweep::new(ranked, game, context.query.convention, context), context.query.outcome_only);
    if sweep.ranked.count() as u64 > most || sweep.cells(zero_only).is_err() {
        return Ok(None);
    }
    if zero_only { sweep.rank_has(sweep.start(), 0).map(drop) } else { sweep.values().map(drop) }?;
    let (how, RankedSweep { ranked, values, sieved, .. }) = (How::source(sweep.source()), sweep);
    let value: Lookup = match sieved {
        Some(wins) => Box::new(move |rank| (wins[rank / 64] >> (rank % 64) & 1) as u32),
        None => values.expect("the values"),
    };
    let line = move |first: &[u64], axis: usize, values: &mut [u64]| {
        let mut at = first.to_vec();
        let mut next = || ranked.rank_at(&at).inspect(|_| at[axis] += 1);
        values.iter_mut().map_while(|cell| next().map(|rank| *cell = value(rank).into())).count()
    };
    Ok(Some((Box::new(line), how)))
}

fn sweep_block<C: Cell>(
    ranked: &dyn Ranked,
    block: Range<usize>,
    cells: &[C],
    convention: Convention,
    mut saver: Option<&mut Saver>,
    budget: &Budget,
) -> Result<()> {
    let mut finish = |ranks: Range<usize>| {
        budget.count(ranks.len() as u64, ranks.len() as u64);
        saver
            .as_mut()
            .map_or(Ok(()), |saver| Runs::write(ranks, size_of::<C>(), |rank| cells[rank].get(), saver))
    };
    // A flag for each value, as bytes: setting one then waits for no earlier store.
    let flags = (ranked.most_options().max(C::FLAGS) + 2).next_multiple_of(16);
    let mut lease = budget.empty_lease();
    let mut seen = lease.filled(0u8, flags)?;
    let (mut rank, mut counted, mut work, mut result) = (block.start, block.start, 0, budget.poll());
    ranked.options(block, &mut |options| {
        let seen = &mut seen[..flags.max(C::FLAGS)];
        options.iter().for_each(|&option| seen[cells[option].get()] = 1);
        let ones =
            seen.as_chunks::<16>().0.iter().map(|&flags| u128::from_le_bytes(flags) ^ (u128::MAX / 0xFF));
        let (chunk, gaps) = ones.enumerate().find(|&(_, gaps)| gaps != 0).expect("a clear flag");
        let mex = 16 * chunk + gaps.trailing_zeros() as usize / 8;
        cells[rank].set(if options.is_empty() { convention.terminal_value() as usize } else { mex });
        seen.fill(0);
        rank += 1;
        work += options.len() + flags / 64;
        if work >= POLL_EVERY {
            (counted, work, result) = (rank, 0, finish(counted..rank).and(budget.poll_after(work as u64)));
        }
        result.is_ok()
    });
    finish(counted..rank).and(result)
}

impl RankedSweep<'_> {
    /// What it is worth, unless it cannot fit.
    fn cells(&self, zero_only: bool) -> Result<u64> {
        let count = self.ranked.count() as u128;
        check_size(if zero_only { count / 8 } else { count * self.cell_bytes() }, self.budget)?;
        Ok((8 * count).min(1 << 60) as u64)
    }

    fn source(&self) -> Source {
        if self.sieved.is_some() { Source::Sieve } else { Source::Table }
    }
}

impl Algorithm for RankedSweep<'_> {
    fn cost(&self, _: &SolveContext) -> Result<u64> {
        self.cells(false)
    }

    fn cost_of_outcome(&self, _: &SolveContext) -> Result<u64> {
        self.cells(true)
    }

    fn value(&mut self, _: &SolveContext) -> Result<Option<(Value, Source)>> {
        let start = self.start();
        Ok(Some((Value::new(self.values()?(start)), self.source())))
    }

    fn has(&mut self, value: &Value, _: &SolveContext) -> Result<Option<(bool, Source)>> {
        Ok(Some((self.rank_has(self.start(), capped(value))?, self.source())))
    }

    fn moves_to(&mut self, goal: Goal, _: &SolveContext, to: Sink) -> Result<Option<Source>> {
        for option in self.options(self.start()) {
            if self.rank_has(option, capped(goal.value))? && to(self.ranked.narrate(option)).is_break() {
                break;
            }
        }
        Ok(Some(self.source()))
    }

    fn so_far(&self) -> Option<(&[u32], Source)> {
        Some((&[], self.source()))
    }
}
