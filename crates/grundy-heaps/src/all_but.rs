//! All-but games. Every smaller heap is an option but a few, so a value that has occurred is missing only if all
//! its heaps are among those few.

use grundy_core::{Budget, Error, Lease, Result, Saver, Simd, Tape};

use crate::source::{Source, Terms};

pub struct AllBut {
    /// In increasing order.
    barred: Vec<usize>,
    values: Vec<u32>,
    /// How many heaps have each value.
    counts: Vec<u32>,
    lease: Lease,
}

impl AllBut {
    pub fn new(barred: Vec<usize>, budget: &Budget) -> Self {
        Self { barred, values: Vec::new(), counts: Vec::new(), lease: budget.empty_lease() }
    }
}

impl Source for AllBut {
    fn extend(&mut self, len: usize, _: Simd, budget: &Budget) -> Result<()> {
        let Self { barred, values, counts, lease } = self;
        let between_polls = (1 << 16) / (barred.len() + 1) + 1;
        for heap in values.len()..len {
            if heap % between_polls == 0 {
                budget.poll()?;
            }
            if heap >= u32::MAX as usize {
                return Err(Error::budget("the table of an all-but game stops at 2**32 heaps"));
            }
            lease.reserve(values, 1)?;
            lease.reserve(counts, 1)?;
            let hidden = barred.iter().map_while(|&take| Some(values[heap.checked_sub(take)?] as usize));
            hidden.clone().for_each(|value| counts[value] -= 1);
            let value = hidden.clone().filter(|&value| counts[value] == 0).min().unwrap_or(counts.len());
            hidden.for_each(|value| counts[value] += 1);
            counts.resize(counts.len().max(value + 1), 0);
            counts[value] += 1;
            values.push(value as u32);
        }
        Ok(())
    }

    fn restore(&mut self, most: usize, tape: &mut Tape) -> Result<()> {
        let Self { values, counts, lease, .. } = self;
        for &bytes in tape.read(4, most)?.as_chunks().0 {
            let value = u32::from_le_bytes(bytes);
            lease.reserve(values, 1)?;
            lease.reserve(counts, 1)?;
            counts.extend((value as usize == counts.len()).then_some(0));
            *counts.get_mut(value as usize).ok_or_else(Saver::senseless)? += 1;
            values.push(value);
        }
        Ok(())
    }

    fn steps_per_heap(&self) -> usize {
        20 + 2 * self.barred.len()
    }

    fn terms(&self) -> Terms<'_> {
        Terms::Wide(&self.values)
    }
}
