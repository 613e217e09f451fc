//! The normal values 0 to 3, and the moves to them, from Zeckendorf's form.

use std::ops::ControlFlow::Continue;

use grundy_core::Flow;
use num_bigint::BigUint;
use num_traits::CheckedSub;

use super::zeckendorf::{self, SMALL, fibonacci};

/// The value, if it is at most 3, of the heap with these terms and a quota r of at most the heap.
pub fn value(terms: &[usize], r: &BigUint) -> Option<usize> {
    let under = |place: usize, r: &BigUint| terms.get(place).is_none_or(|&index| *r < fibonacci(index));
    if under(0, r) {
        return Some(0);
    }
    // The indices 2, 3 and 4 are the terms 1, 2 and 3.
    match terms {
        [2, ..] if under(1, r) => Some(1),
        [3, ..] if under(1, r) => Some(2),
        [2, 4, ..] if under(2, r) => Some(3),
        [4, ..] if under(1, &(r + 1u32)) => Some(3),
        _ => None,
    }
}

/// Takes up to this many are tried one by one.
const FEW: u64 = 10;

/// Gives, in rising order, each take of at most r that leaves the value `goal`, which is at most 3. The heap has these
/// terms, and is at least r.
pub fn takes(terms: &[usize], r: &BigUint, goal: usize, each: &mut dyn FnMut(BigUint) -> Flow) -> Flow {
    let heap = stand_in(terms);
    for take in (1..=FEW).take_while(|&take| BigUint::from(take) <= *r) {
        let left = heap - take;
        if value(&zeckendorf::terms(&left.into()), &left.min(2 * take).into()) == Some(goal) {
            each(take.into())?;
        }
    }
    // A larger take k leaves h + c, where c <= 4 is made of the terms that the theorem names, and the least term of h
    // is above 2k, so at least 34. Then k + c is below the Fibonacci number before that term. So h is made of the
    // heap's own upper terms, and k + c is the sum of the rest: its tail.
    let remainders: &[u32] = [&[0][..], &[1], &[2], &[4, 3]][goal];
    let (mut tail, mut summed) = (BigUint::ZERO, 0);
    for cut in 1..=terms.len() {
        // Twice F(i-2) + F(i) exceeds F(i+2) by F(i-4), which is more than 2c once i >= 11.
        if cut >= 2 && cut < terms.len() && terms[cut - 1] >= 11 && terms[cut] == terms[cut - 2] + 4 {
            continue;
        }
        tail += zeckendorf::sum(&terms[summed..cut]);
        summed = cut;
        let least = terms.get(cut).map(|&index| fibonacci(index));
        for &c in remainders {
            let Some(take) = tail.checked_sub(&c.into()).filter(|take| *take > FEW.into()) else { continue };
            if take > *r {
                return Continue(());
            }
            if least.as_ref().is_none_or(|least| &take * 2u32 + u32::from(c == 3) < *least) {
                each(take)?;
            }
        }
    }
    Continue(())
}

/// A small heap that has the same terms below 34 as this one, after any take of at most [`FEW`].
///
/// Such a take borrows from no term past the first of 55 or more. Borrowing from F(i) leaves F(i-1), F(i-3) and so
/// on down, so of a large index only the parity matters.
fn stand_in(terms: &[usize]) -> u64 {
    let count = terms.partition_point(|&index| index < 10) + 1;
    terms.iter().take(count).map(|&index| SMALL[index.min(30 + index % 2)]).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_take_is_missed_below_a_huge_term() {
        let quota = 160u32;
        for (index, tail) in [29, 30, 31, 32, 100, 101]
            .into_iter()
            .flat_map(|index| (0..200u32).map(move |tail| (index, tail)))
        {
            let n = fibonacci(index) + tail - 20u32;
            let after = |take: u32| value(&zeckendorf::terms(&(&n - take)), &(2 * take).into());
            let values: Vec<_> = (1..=quota).map(|take| (BigUint::from(take), after(take))).collect();
            for goal in 0..4 {
                let mut found = Vec::new();
                let _ = takes(&zeckendorf::terms(&n), &quota.into(), goal, &mut |take| {
                    found.push(take);
                    Continue(())
                });
                let expected = values.iter().filter(|option| option.1 == Some(goal)).map(|option| &option.0);
                assert!(found.iter().eq(expected), "{n} to {goal}");
            }
        }
    }
}
