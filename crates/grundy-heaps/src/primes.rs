//! The subtraction game of the primes.
//!
//! An odd prime leads to a heap of the other parity. Nearly all heaps of one value have one parity, so a value that is
//! missing among the options has few heaps to try, and one that is there is soon found.

use grundy_core::{Budget, Lease, Result, Simd, Tape};

use crate::source::{Source, Terms, narrow, read_narrow};

pub struct Primes {
    values: Vec<u16>,
    /// The heaps of each value, the even ones apart from the odd.
    heaps: Vec<[Vec<usize>; 2]>,
    /// Whether 2i + 1 is prime.
    is_prime: Vec<bool>,
    lease: Lease,
}

impl Primes {
    pub fn new(budget: &Budget) -> Self {
        Self { values: Vec::new(), heaps: Vec::new(), is_prime: Vec::new(), lease: budget.empty_lease() }
    }

    fn push(&mut self, value: u16) -> Result<()> {
        let (heap, index) = (self.values.len(), usize::from(value));
        self.heaps.resize_with(self.heaps.len().max(index + 1), Default::default);
        self.lease.reserve(&mut self.heaps[index][heap % 2], 1)?;
        self.lease.reserve(&mut self.values, 1)?;
        self.values.push(value);
        self.heaps[index][heap % 2].push(heap);
        Ok(())
    }

    /// Sieves the next stretch of odd numbers.
    fn sieve(&mut self) -> Result<()> {
        let (from, more) = (self.is_prime.len(), 1 << 14);
        self.lease.reserve(&mut self.is_prime, more)?;
        self.is_prime.extend((from..from + more).map(|place| place > 0));
        for factor in (3..=(2 * (from + more)).isqrt()).step_by(2) {
            let first = factor * ((2 * from + 1).div_ceil(factor) | 1).max(factor);
            self.is_prime.iter_mut().skip(first / 2).step_by(factor).for_each(|prime| *prime = false);
        }
        Ok(())
    }
}

impl Source for Primes {
    fn extend(&mut self, len: usize, _: Simd, budget: &Budget) -> Result<()> {
        for heap in self.values.len()..len {
            if heap % 64 == 0 {
                budget.poll()?;
            }
            while heap / 2 >= self.is_prime.len() {
                self.sieve()?;
            }
            let is_option = |value: usize| {
                let mut others = self.heaps[value][1 - heap % 2].iter().rev();
                heap >= 2 && usize::from(self.values[heap - 2]) == value
                    || others.any(|other| self.is_prime[(heap - other) / 2])
            };
            let value = (0..self.heaps.len()).find(|&value| !is_option(value)).unwrap_or(self.heaps.len());
            self.push(narrow(value)?)?;
        }
        Ok(())
    }

    fn restore(&mut self, most: usize, tape: &mut Tape) -> Result<()> {
        read_narrow(most, tape)?.try_for_each(|value| self.push(value))
    }

    fn steps_per_heap(&self) -> usize {
        100 + self.values.len().isqrt()
    }

    fn terms(&self) -> Terms<'_> {
        Terms::Narrow(&self.values)
    }
}
