//! Games in which a move leaves at most two heaps: the octal games, and Grundy's game.
//!
//! In most of them few heaps have a rare value (Berlekamp, Conway and Guy, Winning Ways). The options with a rare heap show
//! every common value that an option has. The least that they miss is the heap's value, unless a rare value below it is
//! missing too. This is exact for every mask, which decides only the speed. There are three ways to go on:
//! - while rare heaps are far apart, values are guessed in bulk and then verified, after Grossman's work on Officers;
//! - while they come often, one heap is done at a time;
//! - when they are a good share of all, every pair is scanned.

mod classes;
mod generate;
mod lanes;
mod scan;
mod verify;

use std::ops::Range;
use std::sync::Mutex;

use grundy_core::{Budget, Lease, Rare, Result, Simd, Tape, ahead, together};

use self::classes::{Census, Classes};
use self::generate::{Generator, MAX_BOUND};
use self::verify::Verifier;
use crate::Code;
use crate::source::{Source, Terms, least_unseen, narrow, read_narrow};

/// The most heaps that are verified at once.
const MAX_BATCH: usize = 1 << 12;

/// The numbers of tokens that may be taken, in increasing order.
struct Moves {
    /// Leaving nothing, one heap, and two.
    ends: Vec<usize>,
    takes: Vec<usize>,
    splits: Vec<usize>,
    /// Whether the two heaps must differ.
    unequal: bool,
}

impl Moves {
    /// The sizes of the smaller heap, when `rest` tokens are split.
    fn lefts(&self, rest: usize) -> Range<usize> {
        1..(rest + 2 - usize::from(self.unequal)) / 2
    }

    /// The tokens that each split of a heap leaves.
    fn rests(&self, heap: usize) -> impl Iterator<Item = usize> {
        self.splits.iter().map_while(move |&take| heap.checked_sub(take))
    }

    /// The parity that all splits take, if they agree.
    fn parity(&self) -> Option<usize> {
        Some(self.splits[0] % 2).filter(|&parity| self.splits.iter().all(|take| take % 2 == parity))
    }

    /// The most that a move takes.
    fn most(&self) -> usize {
        [&self.ends, &self.takes, &self.splits]
            .into_iter()
            .filter_map(|list| list.last())
            .fold(0, |a, &b| a.max(b))
    }

    fn mark_unsplit(&self, values: &[u16], seen: &mut [u8]) {
        let heap = values.len();
        seen[0] |= u8::from(self.ends.binary_search(&heap).is_ok());
        for take in self.takes.iter().take_while(|&&take| take < heap) {
            seen[usize::from(values[heap - take])] = 1;
        }
    }
}

/// When each way of going on is taken. It cannot change a value, and the tests shake it.
#[derive(Clone, Copy)]
pub struct Pace {
    /// Values are guessed once rare heaps are this far apart.
    pub gap: usize,
    /// Otherwise every pair is scanned if one heap in this many is rare.
    pub share: usize,
    /// So it is if the rare heaps, times the bound on the values, are this many times the heaps: guessing then costs more.
    pub crowd: usize,
    /// Threads are started for this many guesses, or for scans of heaps this large.
    pub threaded: usize,
}

pub struct Octal {
    moves: Moves,
    pub pace: Pace,
    values: Vec<u16>,
    /// A power of two above every value.
    bound: usize,
    census: Census,
    classes: Classes,
    rare: Vec<usize>,
    /// Values have been restored that `rare` does not account for.
    is_behind: bool,
    /// The classes are chosen again when the heaps, or the rare heaps, are this many.
    review_at: (usize, usize),
    generator: Option<Generator>,
    verifier: Option<Verifier>,
    lease: Lease,
}

impl Octal {
    /// The code must split, and into two heaps only.
    pub fn of_code(code: &Code, budget: &Budget) -> Self {
        Self::new(
            Moves { ends: code.leaving(0), takes: code.leaving(1), splits: code.leaving(2), unequal: false },
            budget,
        )
    }

    pub fn of_grundys_game(budget: &Budget) -> Self {
        Self::new(Moves { ends: Vec::new(), takes: Vec::new(), splits: vec![0], unequal: true }, budget)
    }

    fn new(moves: Moves, budget: &Budget) -> Self {
        Self {
            moves,
            pace: Pace { gap: 24, share: 12, crowd: 48, threaded: 8192 },
            values: Vec::new(),
            bound: 32,
            census: Census::default(),
            classes: Classes { mask: 1, parity: None },
            rare: Vec::new(),
            is_behind: false,
            review_at: (0, 0),
            generator: None,
            verifier: None,
            lease: budget.empty_lease(),
        }
    }

    fn review(&mut self) -> Result<()> {
        let len = self.values.len();
        if len < self.review_at.0 && self.rare.len() < self.review_at.1 {
            return Ok(());
        }
        self.census.update(&self.values, self.bound);
        let classes = self.census.best(self.moves.parity());
        if classes != self.classes || self.is_behind {
            let count = rare_heaps(&self.values, classes).count();
            let more = count.saturating_sub(self.rare.len());
            self.lease.reserve(&mut self.rare, more)?;
            self.rare.clear();
            self.rare.extend(rare_heaps(&self.values, classes));
            (self.classes, self.generator, self.verifier, self.is_behind) = (classes, None, None, false);
        }
        if len >= self.review_at.0 {
            (self.review_at.0, self.verifier) = (2 * len + 16, None);
        }
        self.review_at.1 = self.rare.len() + self.rare.len() / 4 + 16;
        Ok(())
    }

    fn push(&mut self, value: usize) -> Result<()> {
        let (heap, stored) = (self.values.len(), narrow(value)?);
        self.lease.reserve(&mut self.values, 1)?;
        if heap > 0 && !self.classes.is_common(value, heap) {
            self.lease.reserve(&mut self.rare, 1)?;
            self.rare.push(heap);
        }
        self.values.push(stored);
        if value >= self.bound {
            (self.bound, self.review_at, self.generator, self.verifier) =
                (2 * self.bound, (0, 0), None, None);
        }
        Ok(())
    }

    /// Computes the next heap.
    fn step(&mut self, simd: Simd, budget: &Budget) -> Result<()> {
        let Self { moves, values, rare, classes, .. } = &*self;
        let (heap, mut seen) = (values.len(), vec![0; self.bound]);
        moves.mark_unsplit(values, &mut seen);
        for rest in moves.rests(heap) {
            for &left in rare[..rare.partition_point(|&left| left < rest)].iter() {
                if !moves.unequal || 2 * left != rest {
                    seen[usize::from(values[left] ^ values[rest - left])] = 1;
                }
            }
        }
        let commons = (0..self.bound / 2).map(|number| classes.common(number, heap));
        let ceiling = commons.into_iter().find(|&value| seen[value] == 0).unwrap_or(self.bound);
        for rest in moves.rests(heap) {
            if least_unseen(&seen) < ceiling {
                budget.poll()?;
                scan::mark(scan::pairs(values, rest, moves.lefts(rest)), &mut seen, ceiling, simd);
            }
        }
        self.push(least_unseen(&seen))
    }

    /// Computes up to `count` heaps from all their pairs. The pairs of two known heaps are shared among the threads.
    fn scan(&mut self, count: usize, simd: Simd, budget: &Budget) -> Result<()> {
        let (first, bound, moves, values) = (self.values.len(), self.bound, &self.moves, &self.values);
        let mut marks = vec![0; count * bound];
        let heaps = Mutex::new(marks.chunks_mut(bound).enumerate());
        let work = || loop {
            let Some((place, seen)) = heaps.lock().expect("no panic").next() else { return Ok(()) };
            for rest in moves.rests(first + place) {
                budget.poll()?;
                scan::mark(scan::pairs(values, rest, place + 1..moves.lefts(rest).end), seen, bound, simd);
            }
        };
        let threads = if first >= self.pace.threaded { budget.threads().min(count) } else { 1 };
        together(threads, work, work).into_iter().collect::<Result<()>>()?;
        for (place, seen) in marks.chunks_mut(bound).enumerate() {
            if self.bound > bound {
                break;
            }
            self.moves.mark_unsplit(&self.values, seen);
            for rest in self.moves.rests(first + place) {
                scan::mark_all(
                    scan::pairs(&self.values, rest, 1..self.moves.lefts(rest).end.min(place + 1)),
                    seen,
                );
            }
            self.push(least_unseen(seen))?;
        }
        Ok(())
    }

    /// Guesses and verifies up to the heap `end`, `batch` heaps at a time. It says whether it got there. With two threads
    /// one batch is verified while the next is guessed.
    fn speculate(&mut self, end: usize, batch: usize, simd: Simd, budget: &Budget) -> Result<bool> {
        let Self { moves, values, classes, bound, census, .. } = self;
        // After an error they may be half way through a change, so they are put back only at the end.
        let mut generator =
            self.generator.take().unwrap_or_else(|| Generator::new(moves, *classes, *bound, budget));
        let mut verifier = self.verifier.take().map_or_else(
            || {
                census.update(values, *bound);
                Verifier::new(moves, *classes, values, census, *bound, budget)
            },
            Ok,
        )?;
        generator.catch_up(moves, &self.rare, values, budget)?;
        let mut sure = values.len();
        self.lease.reserve(values, end - sure)?;
        let (threaded, mut left) = (budget.threads() > 1 && end - sure >= self.pace.threaded, end - sure);
        let mut batches = std::iter::from_fn(|| {
            let mut guesses = Some(vec![0; batch.min(left)]).filter(|_| left > 0)?;
            Some(generator.guess(&mut guesses, simd, budget).map(|made| {
                left = if made < guesses.len() { 0 } else { left - made };
                guesses.truncate(made);
                guesses
            }))
        });
        let mut verify = |batches: &mut dyn Iterator<Item = Result<Vec<u16>>>| -> Result<()> {
            for guesses in batches {
                values.extend(guesses?);
                let wrong = verifier.check(moves, values, sure, simd, budget)?;
                sure = wrong.unwrap_or(values.len());
                if wrong.is_some() {
                    break;
                }
            }
            Ok(())
        };
        let result = if threaded { ahead(batches, verify) } else { verify(&mut batches) };
        values.truncate(sure);
        result?;
        generator.rewind(sure);
        verifier.rewind(sure);
        (self.generator, self.verifier) = (Some(generator), Some(verifier));
        Ok(sure == end)
    }

    /// About how far apart the rare heaps are by now.
    fn gap(&self) -> usize {
        let since = |back: usize| self.values.len() - self.rare.iter().nth_back(back).unwrap_or(&0);
        (since(7) / 8).max(since(0) / 2)
    }
}

fn rare_heaps(values: &[u16], classes: Classes) -> impl Iterator<Item = usize> + '_ {
    (1..values.len()).filter(move |&heap| !classes.is_common(values[heap].into(), heap))
}

impl Source for Octal {
    fn extend(&mut self, len: usize, simd: Simd, budget: &Budget) -> Result<()> {
        while self.values.len() < len {
            budget.poll()?;
            self.review()?;
            let (heap, gap) = (self.values.len(), self.gap());
            let crowded = self.rare.len() * self.bound / self.pace.crowd > heap;
            if !crowded && gap >= self.pace.gap && heap > self.moves.most() + 2 && self.bound <= MAX_BOUND {
                let batch = (gap / 2).next_multiple_of(64).clamp(64, MAX_BATCH);
                let end = (heap + gap.max(batch)).min(self.review_at.0).min(len);
                if !self.speculate(end, batch, simd, budget)? {
                    self.step(simd, budget)?;
                }
            } else if crowded || self.rare.len() * self.pace.share > heap {
                self.scan((heap / 64 + 1).min(128).min(len - heap), simd, budget)?;
            } else {
                self.step(simd, budget)?;
            }
        }
        Ok(())
    }

    fn restore(&mut self, most: usize, tape: &mut Tape) -> Result<()> {
        let values = read_narrow(most, tape)?;
        if let Some(largest) = values.clone().max() {
            self.lease.reserve(&mut self.values, values.len())?;
            self.values.extend(values);
            self.bound = self.bound.max((usize::from(largest) + 1).next_power_of_two());
            (self.review_at, self.is_behind) = ((0, 0), true);
        }
        Ok(())
    }

    fn steps_per_heap(&self) -> usize {
        // Guessing costs little for each rare heap, and a scan little for each pair.
        150 + self.moves.splits.len() * (self.rare.len() / 8).min(self.values.len() / 16)
    }

    fn terms(&self) -> Terms<'_> {
        Terms::Narrow(&self.values)
    }

    fn rare(&self, len: usize) -> Option<Rare> {
        let (values, mut census) = (&self.values[..len], Census::default());
        census.update(values, self.bound);
        let classes = census.best(self.moves.parity());
        let (count, last) =
            rare_heaps(values, classes).fold((0, None), |(count, _), heap| (count + 1, Some(heap as u64)));
        Some(Rare { mask: classes.mask as u64, parity: classes.parity.is_some(), count, last })
    }
}
