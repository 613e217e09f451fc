//! The sweeps in a checkpoint.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use grundy_core::{Budget, Convention, Diagonal, Identity, PairRules, Result, Saver, Tape};

use super::lines::Extent;

/// The values of all pairs, by their larger pile and then their smaller, in two bytes each or else four.
pub struct SavedPairs {
    tape: Tape,
    piles: usize,
    top: u32,
    unticked: usize,
}

impl SavedPairs {
    pub fn open(extent: Extent, rules: PairRules, convention: Convention, budget: &Budget) -> Option<Self> {
        let saver = budget.saver(format_args!("pairs {convention}"), || {
            let PairRules { in_smaller, diagonal, origin } = rules;
            let diagonal = match diagonal {
                Diagonal::Never => "never",
                Diagonal::Always => "always",
                Diagonal::SameQuotient => "quotient",
            };
            let Extent { small, large } = extent;
            Some(Identity::of_parameters(format!("{in_smaller} {diagonal} {origin} {small} {large}")))
        })?;
        let (piles, top) = (extent.small as usize + 1, extent.top_value() as u32);
        Some(Self { tape: Tape::new(saver), piles, top, unticked: 0 })
    }

    fn is_narrow(&self) -> bool {
        self.top < 1 << 16
    }

    /// Fills the columns of these larger piles, if all of them were saved.
    pub fn read(&mut self, larges: Range<usize>, columns: &mut [u32]) -> Result<bool> {
        let (piles, top, width) = (self.piles, self.top, if self.is_narrow() { 2 } else { 4 });
        let lens = larges.map(|large| piles.min(large + 1));
        let saved = self.tape.read(width * lens.clone().sum::<usize>(), 1)?;
        let cells = columns.chunks_mut(piles).zip(lens).flat_map(|(column, len)| &mut column[..len]);
        for (bytes, cell) in saved.chunks(width).zip(cells) {
            *cell = bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte));
            if *cell > top {
                return Err(Saver::senseless());
            }
        }
        Ok(!saved.is_empty())
    }

    pub fn write(&mut self, larges: Range<usize>, columns: &[u32]) -> Result<()> {
        for (large, column) in larges.zip(columns.chunks(self.piles)) {
            let values = column[..self.piles.min(large + 1)].iter();
            self.unticked += values.len();
            match self.is_narrow() {
                true => self.tape.write(values.map(|&value| (value as u16).to_le_bytes())),
                false => self.tape.write(values.map(|value| value.to_le_bytes())),
            }
        }
        // A look at the clock costs as much as a pair.
        if self.unticked < 256 {
            return Ok(());
        }
        self.unticked = 0;
        self.tape.tick()
    }
}

/// The ranks whose values have been read, as ranges that do not touch. A record is runs of a first rank, a length and cells.
#[derive(Default)]
pub struct Runs(BTreeMap<usize, usize>);

impl Runs {
    /// Gives each saved cell to `set`.
    pub fn read(
        mut saver: Saver,
        (count, width): (usize, usize),
        budget: &Budget,
        set: impl Fn(usize, usize) -> Result<()>,
    ) -> Result<Self> {
        let mut runs = Self::default();
        while let Some(record) = saver.next_record()? {
            budget.poll()?;
            let mut record = &record[..];
            while !record.is_empty() {
                let (first, len) = (Saver::take(&mut record)?, Saver::take(&mut record)?);
                let end =
                    first.checked_add(len).filter(|&end| end <= count as u64).ok_or_else(Saver::senseless)?;
                let cells = Saver::take_bytes(&mut record, len * width as u64)?.chunks(width);
                for (rank, bytes) in (first as usize..).zip(cells) {
                    set(rank, bytes.iter().rev().fold(0, |value, &byte| value << 8 | usize::from(byte)))?;
                }
                runs.add(first as usize..end as usize);
            }
        }
        Ok(runs)
    }

    pub fn write(
        ranks: Range<usize>,
        width: usize,
        get: impl Fn(usize) -> usize,
        saver: &mut Saver,
    ) -> Result<()> {
        saver.put(ranks.start as u64);
        saver.put(ranks.len() as u64);
        ranks.for_each(|rank| saver.bytes.extend_from_slice(&get(rank).to_le_bytes()[..width]));
        saver.tick()
    }

    fn add(&mut self, mut run: Range<usize>) {
        while let Some((&start, &end)) =
            self.0.range(..=run.end).next_back().filter(|(_, end)| **end >= run.start)
        {
            self.0.remove(&start);
            run = run.start.min(start)..run.end.max(end);
        }
        self.0.insert(run.start, run.end);
    }

    /// The first stretch of a block that has not been read.
    pub fn first_gap(&self, block: Range<usize>) -> Option<Range<usize>> {
        let start = self.0.range(..=block.start).next_back().map_or(0, |(_, &end)| end).max(block.start);
        let end = self
            .0
            .range(start..)
            .find(|&(_, &end)| end > start)
            .map_or(block.end, |(&next, _)| next.min(block.end));
        (start < end).then_some(start..end)
    }
}

/// A sieve marks positions far ahead of it, so only a copy of all its marks saves its work. A record is the word that
/// it has got to, the place of some words, and those words. The words of one copy come in order.
pub struct SavedSieve {
    saver: Saver,
    /// The words before this one are final, and have been saved so.
    settled: usize,
    due: Instant,
}

impl SavedSieve {
    const PIECE: usize = 1 << 15;

    /// Restores the marks, and gives the word to go on from. Marks from a copy that was cut short are true too.
    pub fn open(mut saver: Saver, words: &mut [u64], budget: &Budget) -> Result<(Self, usize)> {
        let (mut settled, mut whole_to) = (0, (0, 0));
        while let Some(record) = saver.next_record()? {
            budget.poll()?;
            let mut record = &record[..];
            let (reached, place) = (Saver::take(&mut record)? as usize, Saver::take(&mut record)? as usize);
            let saved = record.as_chunks().0;
            let own = words.get_mut(place..).and_then(|words| words.get_mut(..saved.len()));
            for (word, &bytes) in own.ok_or_else(Saver::senseless)?.iter_mut().zip(saved) {
                *word |= u64::from_le_bytes(bytes);
            }
            whole_to = match whole_to {
                _ if place == settled => (reached, place + saved.len()),
                (copy, end) if (copy, end) == (reached, place) => (copy, end + saved.len()),
                _ => (0, 0),
            };
            if whole_to.1 == words.len() {
                settled = settled.max(reached.min(words.len()));
            }
        }
        Ok((Self { due: Instant::now() + saver.pace(), saver, settled }, settled))
    }

    /// Saves a copy if one is due. Every position before the word `reached` has been dealt with.
    pub fn tick(&mut self, reached: usize, words: &[u64], budget: &Budget) -> Result<()> {
        let start = Instant::now();
        if start < self.due {
            return Ok(());
        }
        for (place, piece) in
            (self.settled..).step_by(Self::PIECE).zip(words[self.settled..].chunks(Self::PIECE))
        {
            budget.poll()?;
            self.saver.put(reached as u64);
            self.saver.put(place as u64);
            self.saver.bytes.extend(piece.iter().flat_map(|word| word.to_le_bytes()));
            self.saver.save()?;
        }
        // Copies take no more than a thirtieth of the time.
        let pace = self.saver.pace();
        let pause = if pace.is_zero() { Duration::ZERO } else { pace.max(30 * start.elapsed()) };
        (self.settled, self.due) = (reached, Instant::now() + pause);
        Ok(())
    }
}
