//! The heaps of one game in a quotient, and the theorem that settles all the later ones.

use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{Effort, Flow, Heap, Reach, Result};

use super::{Element, Generator, IDENTITY, Quotient};

/// What a quotient needs of a heap game.
pub trait Rules {
    fn options(&self, heap: u64, to: &mut dyn FnMut(&[u64]) -> Flow) -> Flow;

    fn reach(&self) -> Option<Reach>;
}

impl Rules for &dyn Heap {
    fn options(&self, heap: u64, to: &mut dyn FnMut(&[u64]) -> Flow) -> Flow {
        Heap::options(*self, heap, to)
    }

    fn reach(&self) -> Option<Reach> {
        Heap::reach(*self)
    }
}

/// The heaps that misère values are measured with.
pub struct NimHeaps;

impl Rules for NimHeaps {
    fn options(&self, heap: u64, to: &mut dyn FnMut(&[u64]) -> Flow) -> Flow {
        (0..heap).try_for_each(|left| to(&[left]))
    }

    fn reach(&self) -> Option<Reach> {
        None
    }
}

#[derive(Default)]
pub struct Row {
    /// For each heap from 0 on, its generator if it has a move.
    pub generators: Vec<Option<Generator>>,
    /// The first heap and the length of a proved period of the elements. The quotient is then that of all heaps. It holds
    /// only while no other generator is added.
    pub cycle: Option<(usize, usize)>,
}

impl Row {
    pub fn element(&self, heap: usize, quotient: &Quotient) -> Element {
        quotient.monoid.with(IDENTITY, self.generators[heap])
    }

    /// Adds the heaps up to `last`. With `may_stop`, it stops once a period is proved.
    pub fn extend(
        &mut self,
        quotient: &mut Quotient,
        rules: &dyn Rules,
        last: usize,
        may_stop: bool,
        effort: &Effort,
    ) -> Result<()> {
        while self.generators.len() <= last && self.cycle.is_none() {
            let (mut options, mut lease, mut result) = (Vec::new(), effort.budget.empty_lease(), Ok(()));
            let _ = rules.options(self.generators.len() as u64, &mut |heaps| {
                options.push(heaps.iter().filter_map(|&heap| self.generators[heap as usize]).collect());
                result = effort.spend(40).and_then(|()| lease.grow(48));
                if result.is_ok() { Continue(()) } else { Break(()) }
            });
            result?;
            effort.spend(40 + self.generators.len())?;
            self.generators.push((!options.is_empty()).then(|| quotient.add(options, effort)).transpose()?);
            self.cycle = rules.reach().filter(|_| may_stop).and_then(|reach| self.period(quotient, reach));
        }
        Ok(())
    }

    /// Plambeck and Siegel's test is Guy and Smith's, on the elements of one partial quotient: it must reach the heap
    /// m(e + p) + t, for some e >= 1 from which they repeat.
    fn period(&self, quotient: &Quotient, Reach { taken, parts }: Reach) -> Option<(usize, usize)> {
        let last = self.generators.len() - 1;
        let room = last.checked_sub(taken)? / parts.max(2);
        let repeats = |heap: usize, period: usize| {
            self.element(heap, quotient) == self.element(heap + period, quotient)
        };
        let period = (1..room)
            .find(|&period| (room - period..=last - period).rev().all(|heap| repeats(heap, period)))?;
        Some(((0..room - period).rfind(|&heap| !repeats(heap, period)).map_or(0, |heap| heap + 1), period))
    }
}
