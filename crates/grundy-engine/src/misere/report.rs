//! The quotient of one heap game, in words.

use grundy_core::{Effort, Error, Heap, Period, Result};

use super::quotient::presentation::Presentation;
use super::quotient::{Quotient, Row};
use crate::Engine;

/// A verified quotient. An element is a word in the generators, such as `ab^2`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct QuotientReport {
    /// The number of elements.
    pub order: usize,
    /// Each generator, with the first heap that has it.
    pub generators: Vec<(String, usize)>,
    /// Pairs of equal words, from which every other equation follows.
    pub relations: Vec<(String, String)>,
    /// The elements of the P-positions.
    pub p_portion: Vec<String>,
    /// The element of each heap that was verified, from heap 0 on.
    pub heaps: Vec<String>,
    /// A proved period of those. The quotient is then that of all heaps.
    pub period: Option<Period>,
}

impl Engine {
    /// The misère quotient of the sums of heaps up to `last`, which is at most the size of `heap`. With it comes
    /// anything that stopped the work at an earlier heap.
    pub fn quotient(&self, heap: &dyn Heap, last: usize) -> Result<(QuotientReport, Option<Error>)> {
        let effort = Effort::new(self.budget(), u64::MAX);
        let (mut quotient, mut row) = (Quotient::new(&effort)?, Row::default());
        let stopped = match row.extend(&mut quotient, &heap, last, true, &effort) {
            Err(error) if row.generators.is_empty() => return Err(error),
            result => result.err(),
        };
        let (monoid, words) = (&quotient.monoid, Presentation::of(&quotient.monoid));
        let heap_of =
            |generator| row.generators.iter().position(|&other| other == Some(generator)).expect("a heap");
        let losing = (0..monoid.order()).filter(|&element| monoid.losing[element]);
        let report = QuotientReport {
            order: monoid.order(),
            generators: words
                .lettered
                .iter()
                .map(|&generator| (words.letter(generator), heap_of(generator)))
                .collect(),
            relations: words.relations(),
            p_portion: words.words(losing),
            heaps: (0..row.generators.len()).map(|heap| words.word(row.element(heap, &quotient))).collect(),
            period: row.cycle.map(|(start, len)| Period {
                preperiod: start as u64,
                period: len as u64,
                saltus: 0.into(),
            }),
        };
        Ok((report, stopped))
    }
}
