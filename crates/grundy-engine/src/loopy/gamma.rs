//! Smith's generalised Grundy function, by one retrograde analysis for each value.
//!
//! A position *sees* i if one of its options has that value. It gets the value i, the least that it does not see,
//! once every option without a smaller value sees i: whoever raises the value can be answered. A position that
//! neither sees nor gets i is infinite. The pass for 0 alone gives every outcome, in linear time.

use grundy_core::{Budget, Lease, Result};

use super::arena::Lists;

/// The value is larger than any that has been passed.
const OPEN: u32 = u32::MAX;
const INFINITE: u32 = u32::MAX - 1;

#[derive(Clone, Copy)]
struct Mark {
    value: u32,
    /// The last value that it was found to see, plus 1.
    sees: u32,
    /// Until it has a value, its options that have no smaller one and do not see it. Then its depth.
    count: u32,
}

pub struct Gamma {
    marks: Vec<Mark>,
    _lease: Lease,
}

impl Gamma {
    /// With `zero_only` it stops after the first pass.
    pub fn of(options: &Lists, zero_only: bool, budget: &Budget) -> Result<Self> {
        let (parents, mut lease) = (options.reversed(budget)?, budget.empty_lease());
        let mut marks = lease.filled(Mark { value: OPEN, sees: 0, count: 0 }, options.len())?;
        let _lists = budget.lease(2 * options.len() * size_of::<u32>())?;
        let (mut open, mut queue) =
            (Vec::from_iter(0..options.len() as u32), Vec::with_capacity(options.len()));
        let mut value = 0;
        while !open.is_empty() && (value == 0 || !zero_only) {
            queue.clear();
            for chunk in open.chunks(4096) {
                budget.poll()?;
                for &position in chunk {
                    let larger = |option: &&u32| value == 0 || marks[**option as usize].value >= INFINITE;
                    marks[position as usize].count =
                        options.of(position).iter().filter(larger).count() as u32;
                    queue.extend((marks[position as usize].count == 0).then_some(position));
                }
            }
            queue.iter().for_each(|&position| marks[position as usize].value = value);
            Self::spread(value, &mut queue, &mut marks, &parents, budget)?;
            open.retain(|&position| {
                let mark = &mut marks[position as usize];
                if mark.value == OPEN && mark.sees != value + 1 {
                    mark.value = INFINITE;
                }
                mark.value == OPEN
            });
            value += 1;
        }
        Ok(Self { marks, _lease: lease })
    }

    /// Works back from the positions of `queue`, which have the value. First in is first out, so depths are least.
    fn spread(
        value: u32,
        queue: &mut Vec<u32>,
        marks: &mut [Mark],
        parents: &Lists,
        budget: &Budget,
    ) -> Result<()> {
        let mut next = 0;
        while let Some(&position) = queue.get(next) {
            if next % 1024 == 0 {
                budget.poll()?;
            }
            next += 1;
            let depth = marks[position as usize].count + 1;
            for &parent in parents.of(position) {
                let mark = &mut marks[parent as usize];
                if mark.value < INFINITE || std::mem::replace(&mut mark.sees, value + 1) == value + 1 {
                    continue;
                }
                // An option that has the value never sees it, so no count falls to 0 beside one.
                for &earlier in parents.of(parent) {
                    let mark = &mut marks[earlier as usize];
                    if mark.value == OPEN {
                        mark.count -= 1;
                        if mark.count == 0 {
                            (mark.value, mark.count) = (value, depth);
                            queue.push(earlier);
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// The value, if it is finite and was found, with its depth: the most times in a row that the opponent can raise
    /// it, if each is answered by a move back to that value at the least depth.
    pub fn finite(&self, position: u32) -> Option<(u32, u32)> {
        let Mark { value, count, .. } = self.marks[position as usize];
        (value < INFINITE).then_some((value, count))
    }

    pub fn is_infinite(&self, position: u32) -> bool {
        self.marks[position as usize].value == INFINITE
    }
}
