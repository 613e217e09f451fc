//! The options of a heap of any size, picked out by the labels of the heaps that they leave.

use std::ops::ControlFlow::Continue;

use grundy_core::{Budget, Flow, Labels, Result};
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

use super::{HeapRules, Parts};

pub fn options_among<L: HeapRules>(
    heap_rules: &L,
    heap: &BigUint,
    labels: &Labels,
    wanted: &dyn Fn(&[u32]) -> bool,
    budget: &Budget,
    to: Parts,
) -> Result<()> {
    budget.walk(|poll| {
        heap_rules.cuts(heap.to_u64().unwrap_or(u64::MAX)).try_for_each(|(take, parts)| {
            poll()?;
            let rest = heap - take;
            match (parts, rest.is_zero()) {
                (0, true) if wanted(&[]) => to(&[]),
                (1, false) if wanted(&[labels.get(&rest)]) => to(&[rest]),
                (2, false) => {
                    let range = (&BigUint::one(), &((&rest - u8::from(L::UNEQUAL)) >> 1));
                    labels.splits(&rest, range, |a, b| wanted(&[a, b]), poll, &mut |a| {
                        to(&[a.clone(), &rest - a])
                    })
                }
                (3, false) => triples(&rest, labels, wanted, poll, to),
                _ => Continue(()),
            }
        })
    })
}

fn triples(
    rest: &BigUint,
    labels: &Labels,
    wanted: &dyn Fn(&[u32]) -> bool,
    poll: &mut dyn FnMut() -> Flow,
    to: Parts,
) -> Flow {
    // A period can be moved from the smallest heap to the largest, so a whole period of misses is final.
    let patience = labels.cycle.map_or(usize::MAX, |(start, len)| start + len);
    let (mut least, mut misses) = (BigUint::one(), 0);
    while &least * 3u32 <= *rest && misses < patience {
        let (others, label) = (rest - &least, labels.get(&least));
        misses += 1;
        labels.splits(
            &others,
            (&least, &(&others >> 1)),
            |b, c| wanted(&[label, b, c]),
            poll,
            &mut |middle| {
                misses = 0;
                to(&[least.clone(), middle.clone(), &others - middle])
            },
        )?;
        least += 1u32;
    }
    Continue(())
}
