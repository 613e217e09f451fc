//! A table of values that grows as it is asked, until a test shows that the rest repeats.

use std::time::Instant;

use grundy_core::{Budget, Error, Extent, Labels, Period, Reach, Result, Saver, Simd, Survey, Tape};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::all_but::AllBut;
use crate::hexadecimal::Hexadecimal;
use crate::octal::Octal;
use crate::primes::Primes;
use crate::source::{Source, Terms};
use crate::takes::Takes;
use crate::{Code, austin, cycle};

/// The test that a period has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// Guy and Smith's, or for an all-but game the like one with a saltus.
    Window,
    /// Austin's, for a hexadecimal game with a saltus.
    Austin,
}

/// A finite test for a period.
enum Test {
    Code(Code, Reach),
    /// With the largest number that may not be taken.
    AllBut(usize),
}

/// The normal values of one heap game.
pub struct Table {
    source: Box<dyn Source>,
    test: Option<Test>,
    /// The length at which the test is next tried. These lengths do not depend on what was asked.
    next_look: usize,
    settled: Option<(Period, Proof)>,
    /// Where its values are saved, and how many are computed between two saves.
    tape: Option<(Tape, usize)>,
}

/// A hexadecimal table takes the cube of its length in time. Once it is this long and its values grow, it is not made
/// longer in the hope of a period.
const HEXADECIMAL_HOPE: usize = 8192;

/// The test of a period may look at this many heaps, even if fewer are asked about.
const CHEAP: usize = 1024;

impl Table {
    fn new(source: impl Source + 'static, test: Option<Test>) -> Self {
        Self { source: Box::new(source), test, next_look: 8, settled: None, tape: None }
    }

    /// The same new table, which takes up the values in this stream and saves its own.
    pub fn saved_by(self, saver: Option<Saver>) -> Self {
        Self { tape: saver.map(|saver| (Tape::new(saver), 1)), ..self }
    }

    /// Of an octal or hexadecimal game.
    pub fn of_code(code: &Code, budget: &Budget) -> Self {
        let test = Some(Test::Code(code.clone(), code.reach()));
        match code.reach().parts {
            1 => Self::new(
                Takes::new(Box::new(code.leaving(1).into_iter()), Some(code.leaving(0)), budget),
                test,
            ),
            2 => Self::new(Octal::of_code(code, budget), test),
            _ => Self::new(Hexadecimal::new(code.clone(), budget), test),
        }
    }

    /// Of Grundy's game.
    pub fn of_grundys_game(budget: &Budget) -> Self {
        Self::new(Octal::of_grundys_game(budget), None)
    }

    /// Of the subtraction game with these members, which are positive and increase.
    pub fn of_sparse_set(members: impl Iterator<Item = usize> + Send + 'static, budget: &Budget) -> Self {
        Self::new(Takes::new(Box::new(members), None, budget), None)
    }

    /// Of the subtraction game of the primes.
    pub fn of_primes(budget: &Budget) -> Self {
        Self::new(Primes::new(budget), None)
    }

    /// Of the game in which any number may be taken but these, which are positive and increase.
    pub fn of_all_but(barred: Vec<usize>, budget: &Budget) -> Self {
        let test = Test::AllBut(barred.last().copied().unwrap_or(0));
        Self::new(AllBut::new(barred, budget), Some(test))
    }

    /// How many heaps have been computed.
    pub fn computed(&self) -> usize {
        self.source.terms().len()
    }

    /// The value of one of those.
    pub fn get(&self, heap: usize) -> u32 {
        self.source.terms().get(heap)
    }

    /// The least period, once it has passed a test.
    pub fn settled(&self) -> Option<&(Period, Proof)> {
        self.settled.as_ref()
    }

    fn look(&mut self, budget: &Budget) -> Result<()> {
        let terms = self.source.terms();
        self.settled = match (&self.test, terms) {
            (Some(Test::Code(code, reach)), _) => match (cycle::guy_smith(terms, *reach), terms) {
                (None, Terms::Wide(values)) => cycle::observed(terms, budget)?
                    .filter(|period| austin::confirms(code, values, period))
                    .map(|period| (period, Proof::Austin)),
                (period, _) => period.map(|period| (period, Proof::Window)),
            },
            // With a the largest barred number, every heap below n - a is an option of n, and so are the options of
            // n - a. So g(n) >= g(n - a), and in the same way g(n - a) exceeds the values below heap n - 2a. Thus g(n)
            // is the least number from g(n - a) up that no option among the last 2a heaps has, and g(n + p) = g(n) + s
            // for 2a heaps in a row implies it from there on. For a = 0 the game is Nim.
            (Some(Test::AllBut(largest)), Terms::Wide(values)) => {
                let period = cycle::arithmetic(values, largest.saturating_mul(2).max(1), budget)?;
                period.map(|period| (period, Proof::Window))
            }
            _ => None,
        };
        Ok(())
    }

    /// Reads or computes some more values, but none from `len` on.
    fn advance(&mut self, mut len: usize, simd: Simd, budget: &Budget) -> Result<()> {
        let (before, source) = (self.computed(), &mut self.source);
        if let Some((tape, stride)) = &mut self.tape {
            source.restore(len - before, tape)?;
            if source.terms().len() > before {
                return budget.poll();
            }
            len = len.min(before + *stride);
        }
        let (start, result) = (Instant::now(), source.extend(len, simd, budget));
        let more = source.terms().len() - before;
        budget.count(more as u64, more as u64);
        budget.spend((more as u64).saturating_mul(source.steps_per_heap() as u64));
        let Some((tape, stride)) = &mut self.tape else { return result };
        source.save(before, tape);
        if start.elapsed() > tape.pace() {
            *stride = stride.div_ceil(2);
        } else if more == *stride && start.elapsed() < tape.pace() / 4 {
            *stride *= 2;
        }
        tape.tick().and(result)
    }

    /// Computes until there are `len` values or the period is settled.
    pub fn extend(&mut self, len: usize, simd: Simd, budget: &Budget) -> Result<()> {
        while self.settled.is_none() && self.computed() < len {
            self.advance(len.min(self.next_look), simd, budget)?;
            if self.computed() == self.next_look {
                self.look(budget)?;
                self.next_look += self.next_look / 4;
            }
        }
        Ok(())
    }

    /// Computes for as long as a period may yet be settled, or until the table has taken about so many steps.
    fn seek(&mut self, steps: u64, simd: Simd, budget: &Budget) -> Result<()> {
        while self.settled.is_none() {
            let (len, terms) = (self.computed(), self.source.terms());
            let hexadecimal = matches!(self.test, Some(Test::Code(_, Reach { parts: 3, .. })));
            if (len as u64).saturating_mul(self.source.steps_per_heap() as u64) > steps
                || hexadecimal && len >= HEXADECIMAL_HOPE && largest(terms).1 as usize > len / 2
            {
                break;
            }
            self.extend(self.next_look, simd, budget)?;
        }
        Ok(())
    }

    /// Makes the value of a heap known. A heap above `most` is left to a period.
    pub fn reach(&mut self, heap: &BigUint, most: usize, simd: Simd, budget: &Budget) -> Result<()> {
        let result = match heap.to_usize().filter(|&heap| heap <= most) {
            Some(heap) if heap < self.computed() => return Ok(()),
            // A family asks for one heap after another, and the fast methods work on many at once.
            Some(heap) => self.extend((heap + 1).max(self.computed() + self.computed() / 64), simd, budget),
            None => self.seek(u64::MAX, simd, budget),
        };
        if self.settled.is_some() || *heap < self.computed().into() {
            return Ok(());
        }
        let last = self.computed().saturating_sub(1);
        match (result, &self.test) {
            (Err(error), _) if self.computed() == 0 => Err(error),
            (Err(error), test) => {
                let ((value, at), period) =
                    (largest(self.source.terms()), test.as_ref().map(|_| ", with no proved period"));
                Err(error.with_hint(format!(
                    "the values are known up to heap {last}{}; the largest is {value}, at heap {at}",
                    period.unwrap_or_default()
                )))
            }
            (Ok(()), _) => Err(Error::budget(match cycle::observed(self.source.terms(), budget)? {
                Some(Period { preperiod, period, saltus }) => format!(
                    "the heap is too large for a table, and the pattern of the values up to heap {last} (pre-period \
                     {preperiod}, period {period}, saltus {saltus}) is only observed: no test proves it"
                ),
                None => format!("the heap is too large for a table, and no period is seen up to heap {last}"),
            })),
        }
    }

    /// The value of a heap that has been reached, with the test that it rests on if it is past the table.
    pub fn value(&self, heap: &BigUint) -> (BigUint, Option<Proof>) {
        if let Some(heap) = heap.to_usize().filter(|&heap| heap < self.computed()) {
            return (self.get(heap).into(), None);
        }
        let (Period { preperiod, period, saltus }, proof) = self.settled().expect("a heap that was reached");
        let value = self.with_labels(|labels| labels.get(heap));
        ((heap - preperiod) / period * saltus.magnitude() + value, Some(*proof))
    }

    /// As [`value`](Self::value), for the heaps from `first` on. It stops at the end of the table, or at a value that does not
    /// fit, and gives how many it has written.
    pub fn values(&self, first: u64, values: &mut [u64]) -> (usize, Option<Proof>) {
        let terms = self.source.terms();
        if first < terms.len() as u64 {
            return (
                values
                    .iter_mut()
                    .zip(first as usize..terms.len())
                    .map(|(value, heap)| *value = terms.get(heap).into())
                    .count(),
                None,
            );
        }
        let (Period { preperiod, period, saltus }, proof) = self.settled().expect("a heap that was reached");
        let (saltus, mut rounds, mut place) =
            (saltus.to_u64().unwrap_or(u64::MAX), (first - preperiod) / period, (first - preperiod) % period);
        let mut next = || {
            let value =
                rounds.checked_mul(saltus)?.checked_add(terms.get((preperiod + place) as usize).into());
            (rounds, place) = if place + 1 == *period { (rounds + 1, 0) } else { (rounds, place + 1) };
            value
        };
        (values.iter_mut().map_while(|value| next().map(|found| *value = found)).count(), Some(*proof))
    }

    /// Lends the values as labels. They leave out any saltus.
    pub fn with_labels<T>(&self, work: impl FnOnce(&Labels) -> T) -> T {
        let cycle = self.settled().map(|(found, _)| (found.preperiod as usize, found.period as usize));
        let terms = self.source.terms();
        work(&Labels { of: &|heap| terms.get(heap), cycle })
    }

    /// What the values show. The period is given with no theorem: see [`settled`](Self::settled).
    pub fn survey(&mut self, extent: Extent, simd: Simd, budget: &Budget) -> Survey {
        let (len, mut result) = match extent {
            Extent::Last(last) => {
                let len = usize::try_from(last).unwrap_or(usize::MAX).saturating_add(1);
                (len, self.extend(len.max(CHEAP), simd, budget))
            }
            Extent::Steps(steps) => (usize::MAX, self.seek(steps, simd, budget)),
        };
        if self.settled.is_none() {
            result = result.and(self.look(budget));
        }
        let terms = self.source.terms().first(len.min(self.computed()));
        let period = match &self.settled {
            Some((period, _)) => Some(period.clone()),
            None => cycle::observed(terms, budget).unwrap_or_default(),
        };
        Survey {
            last: terms.len().saturating_sub(1) as u64,
            period: period.map(|period| (period, None)),
            largest: largest(terms),
            rare: self.source.rare(terms.len()),
            stopped: result.err().filter(|_| self.settled.is_none()),
        }
    }
}

/// The largest value, and the first heap that has it.
fn largest(terms: Terms) -> (u64, u64) {
    fn of<T: Copy + Ord + Default + Into<u64>>(values: &[T]) -> (u64, u64) {
        let most = values.iter().copied().max().unwrap_or_default();
        (most.into(), values.iter().position(|&value| value == most).unwrap_or(0) as u64)
    }
    match terms {
        Terms::Narrow(values) => of(values),
        Terms::Wide(values) => of(values),
    }
}
