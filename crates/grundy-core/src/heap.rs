//! Heap games, in which a move turns one heap into some smaller ones: the seam for periods and misère quotients.

use std::ops::ControlFlow::{Break, Continue};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::{Budget, Convention, Error, Flow, Period, Result, Sink, SolveContext, Source, Theorem};

/// One heap of a heap game.
pub trait Heap {
    /// Its number of tokens.
    fn size(&self) -> &BigUint;

    /// A name that two heaps share only if they have the same rules.
    fn rules_name(&self) -> String;

    /// Gives the options of any heap that is no larger than this one. Each is a list of heaps that are not empty.
    fn options(&self, heap: u64, to: &mut dyn FnMut(&[u64]) -> Flow) -> Flow;

    /// For a game with a finite code, how far its moves reach.
    fn reach(&self) -> Option<Reach> {
        None
    }

    /// Gives the moves that leave heaps whose labels are `wanted`. An empty heap is left out.
    fn moves_among(
        &self,
        labels: &Labels,
        wanted: &dyn Fn(&[u32]) -> bool,
        budget: &Budget,
        to: Sink,
    ) -> Result<()>;

    /// Writes the values of some heaps from `first` on, none larger than this one, if they come from a table. Gives how many
    /// it has written, and their source.
    fn values(
        &self,
        _first: u64,
        _convention: Convention,
        _values: &mut [u64],
        _context: &SolveContext,
    ) -> Result<Option<(usize, Source)>> {
        Ok(None)
    }

    /// Whether a table could prove a period of the normal values, so that a long one is worth the wait.
    fn may_prove_a_period(&self) -> bool {
        false
    }

    /// What the normal values show as far as this, if they come from a table.
    fn survey(&self, _extent: Extent, _context: &SolveContext) -> Option<Survey> {
        None
    }
}

/// The limits of a move in a game with a finite code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    /// The most tokens that it takes.
    pub taken: usize,
    /// The most heaps that it leaves, but at least 1.
    pub parts: usize,
}

/// How far a table of values is taken, unless a period is proved first.
#[derive(Clone, Copy, Debug)]
pub enum Extent {
    /// Up to this heap.
    Last(u64),
    /// For about so many steps of work, while there is hope of a period.
    Steps(u64),
}

/// What a table of values has shown.
#[derive(Clone, Debug)]
pub struct Survey {
    /// The last heap that was looked at.
    pub last: u64,
    /// The least period, with the theorem whose test it passed. With none, it is only observed.
    pub period: Option<(Period, Option<&'static Theorem>)>,
    /// The largest value, and the first heap that has it.
    pub largest: (u64, u64),
    /// For a game that splits a heap in two, its rare heaps.
    pub rare: Option<Rare>,
    /// What ended the table early.
    pub stopped: Option<Error>,
}

/// The heaps above 0 whose values have an even number of bits in common with a mask, chosen to make them few.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rare {
    /// The mask.
    pub mask: u64,
    /// Whether the rule is turned round at every other heap.
    pub parity: bool,
    /// How many there are.
    pub count: u64,
    /// The last of them.
    pub last: Option<u64>,
}

/// A number for each heap, such as its value or its element of a quotient.
#[derive(Clone, Copy)]
pub struct Labels<'a> {
    /// The label of a heap. With a cycle it is asked only up to the end of the first period.
    pub of: &'a dyn Fn(usize) -> u32,
    /// The first heap and the length of a period. With none, every heap that is asked about must have its own label.
    pub cycle: Option<(usize, usize)>,
}

impl Labels<'_> {
    /// The least heap that the cycle gives the same label.
    pub fn fold(&self, heap: &BigUint) -> usize {
        let folded = match self.cycle {
            Some((start, len)) if *heap >= start.into() => ((heap - start) % len + start).to_usize(),
            _ => heap.to_usize(),
        };
        folded.expect("a heap with a label")
    }

    /// The label of a heap.
    pub fn get(&self, heap: &BigUint) -> u32 {
        (self.of)(self.fold(heap))
    }

    /// Gives each `left` in `first..=last` for which the labels of `left` and `rest - left` are wanted, in
    /// increasing order. It breaks once `poll` does.
    pub fn splits(
        &self,
        rest: &BigUint,
        (first, last): (&BigUint, &BigUint),
        wanted: impl Fn(u32, u32) -> bool,
        poll: &mut dyn FnMut() -> Flow,
        each: &mut dyn FnMut(&BigUint) -> Flow,
    ) -> Flow {
        let (start, end) = self.cycle.map_or((0, usize::MAX), |(start, len)| (start, start + len));
        let (mut left, mut misses) = (first.clone(), 0);
        while left <= *last {
            poll()?;
            let right = rest - &left;
            // While both heaps are past the pre-period their labels repeat, so a whole period of misses is final.
            if misses >= end && right >= start.into() {
                (left, misses) = (rest - start + 1u32, 0);
                continue;
            }
            // On this stretch neither heap crosses an end of the cycle.
            let (up, down) = (self.fold(&left), self.fold(&right));
            let floor = if down >= start { start } else { 0 };
            let room = (last - &left).to_usize().unwrap_or(usize::MAX).min(1 << 14) + 1;
            let stretch = room.min(end - up).min(down - floor + 1);
            for step in 0..stretch {
                misses += 1;
                if wanted((self.of)(up + step), (self.of)(down - step)) {
                    misses = 0;
                    each(&(&left + step))?;
                }
            }
            left += stretch;
        }
        Continue(())
    }
}

impl Budget {
    /// Runs a walk that ends when its poll breaks, and gives the error that made the poll do so.
    pub fn walk(&self, walk: impl FnOnce(&mut dyn FnMut() -> Flow) -> Flow) -> Result<()> {
        let mut stopped = Ok(());
        let _ = walk(&mut || {
            stopped = self.poll();
            if stopped.is_ok() { Continue(()) } else { Break(()) }
        });
        stopped
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skipping_the_periodic_middle_loses_no_split() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let (start, len, rest) = (rng.usize(0..9), rng.usize(1..7), rng.usize(0..90));
            let table: Vec<u32> = (0..start + len).map(|_| rng.u32(0..6)).collect();
            let labels = Labels { of: &|heap| table[heap], cycle: Some((start, len)) };
            let (first, last, value) = (rng.usize(0..=rest), rng.usize(0..=rest), rng.u32(0..8));
            let (wanted, mut found) = (|a, b| a + 2 * b == value, Vec::new());
            let range = (&first.into(), &last.into());
            let _ = labels.splits(&rest.into(), range, wanted, &mut || Continue(()), &mut |left| {
                found.push(left.to_usize().unwrap());
                Continue(())
            });
            let label = |heap: usize| table[if heap < start { heap } else { start + (heap - start) % len }];
            let hits = (first..=last).filter(|&left| wanted(label(left), label(rest - left)));
            assert_eq!(found, hits.collect::<Vec<_>>());
        }
    }
}
