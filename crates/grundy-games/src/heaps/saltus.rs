//! Options of a heap past the table, in a game whose values climb by a saltus in each period.

use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{Budget, Error, Labels, Result};
use grundy_heaps::Table;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{CheckedSub, ToPrimitive, Zero};

use super::one_heap::{HeapRules, Parts, options_among};

/// Every heap of this value.
pub fn heaps_of<'a>(table: &'a Table, value: &'a BigUint) -> impl Iterator<Item = BigUint> + 'a {
    let (found, _) = table.settled().expect("a period");
    let (start, period) = (found.preperiod as usize, found.period as usize);
    (0..start + period).filter_map(move |heap| {
        let (periods, over) = value.checked_sub(&table.get(heap).into())?.div_rem(found.saltus.magnitude());
        (over.is_zero() && (heap >= start || periods.is_zero())).then(|| periods * period + heap)
    })
}

/// Up to this heap, every option of a hexadecimal game is tried.
const LISTED: usize = 20_000;

pub fn hexadecimal_options(
    heap_rules: &impl HeapRules,
    table: &Table,
    heap: &BigUint,
    (value, all): (&BigUint, bool),
    budget: &Budget,
    to: Parts,
) -> Result<()> {
    let of = |heap: &BigUint| table.value(heap).0;
    if let Some(last) = heap.to_usize().filter(|&heap| heap <= LISTED) {
        let values: Vec<u32> =
            (0..=last).map(|heap| of(&heap.into()).to_u32().expect("a small value")).collect();
        let wanted = |parts: &[u32]| value.to_u32() == Some(parts.iter().fold(0, |sum, value| sum ^ value));
        return options_among(
            heap_rules,
            heap,
            &Labels { of: &|heap| values[heap], cycle: None },
            &wanted,
            budget,
            to,
        );
    }
    // A low value is had with two equal heaps, which cancel. One near the heap's own is had with all heaps small but one.
    let (found, _) = table.settled().expect("a period");
    let (small, mut given) = (found.preperiod + 8 * found.period, false);
    budget.walk(|poll| {
        let mut offer = |rest: &BigUint, mut parts: Vec<BigUint>| {
            poll()?;
            parts.extend(rest.checked_sub(&parts.iter().sum()));
            parts.sort();
            let is_split = parts.iter().sum::<BigUint>() == *rest && !parts[0].is_zero();
            given = is_split && parts.iter().map(of).fold(BigUint::ZERO, |sum, part| sum ^ part) == *value;
            if given {
                let _ = to(&parts);
                return Break(());
            }
            Continue(())
        };
        for (take, parts) in heap_rules.cuts(u64::MAX) {
            let Some(rest) = heap.checked_sub(&take.into()) else { break };
            match parts {
                1 => offer(&rest, Vec::new())?,
                2 => (1..=small).try_for_each(|a| offer(&rest, vec![a.into()]))?,
                3 => {
                    for odd in heaps_of(table, value).filter(|odd| *odd < rest) {
                        offer(&rest, vec![(&rest - &odd) >> 1, odd])?;
                    }
                    (1..=small)
                        .try_for_each(|b| (1..=b).try_for_each(|a| offer(&rest, vec![a.into(), b.into()])))?
                }
                _ => {}
            }
        }
        Continue(())
    })?;
    match given && !all {
        true => Ok(()),
        false => Err(Error::budget(format!("the moves of this game are all tried only up to heap {LISTED}"))),
    }
}
