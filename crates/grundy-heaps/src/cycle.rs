//! Finds periods in linear time.
//!
//! Each test asks whether the last so many terms also stand earlier in the list. That is a search for a string, which
//! the two-way method does in linear time and constant space.

use bytemuck::{Pod, cast_slice};
use grundy_core::{Budget, Lease, Period, Reach, Result};
use memchr::memmem;

use crate::source::Terms;

/// The least p >= 1 such that the last `tail` terms, of which there is at least one, also stand p places earlier.
fn recurrence<T: Pod>(terms: &[T], tail: usize) -> Option<usize> {
    let start = terms.len().checked_sub(tail)?;
    let (size, bytes): (_, &[u8]) = (size_of::<T>(), cast_slice(terms));
    let needle = &bytes[start * size..];
    // Most lists have no period, and a short piece shows that far sooner.
    let piece = &needle[..needle.len().min(4096)];
    memmem::find(&bytes[..start * size + piece.len() - size], piece)?;
    let (finder, mut end) = (memmem::FinderRev::new(needle), bytes.len() - size);
    loop {
        match finder.rfind(&bytes[..end])? {
            place if place % size == 0 => return Some(start - place / size),
            place => end = place - place % size + needle.len(),
        }
    }
}

/// The first index from which the terms repeat after `period`, as far as they go.
fn onset<T: PartialEq>(terms: &[T], period: usize) -> usize {
    terms.iter().zip(&terms[period..]).rposition(|(term, later)| term != later).map_or(0, |last| last + 1)
}

fn found(preperiod: usize, period: usize, saltus: u32) -> Period {
    Period { preperiod: preperiod as u64, period: period as u64, saltus: saltus.into() }
}

/// The least period with which the last `tail` terms recur, leaving out the first `skip`.
fn plain<T: Pod + PartialEq>(terms: &[T], skip: usize, tail: usize) -> Option<Period> {
    recurrence(terms.get(skip..)?, tail).map(|period| found(onset(terms, period), period, 0))
}

/// Guy and Smith's test: with e >= 1, g(n + p) = g(n) for e <= n < me + (m - 1)p + t implies it for all n >= e. Past that
/// window the largest heap of any option of n + p has e + p tokens or more, and taking p from it matches the options of
/// n + p with those of n. That heap must not become empty, which is why the test cannot begin at heap 0.
pub fn guy_smith(terms: Terms, Reach { taken, parts }: Reach) -> Option<Period> {
    let tail = terms.len() - terms.len().checked_sub(taken.max(1))? / parts;
    match terms {
        Terms::Narrow(values) => plain(values, 1, tail),
        Terms::Wide(values) => plain(values, 1, tail),
    }
}

/// The differences of neighbours, which repeat exactly when the values do so with a saltus.
fn steps(values: &[u32], budget: &Budget) -> Result<(Vec<u32>, Lease)> {
    let lease = budget.lease(size_of_val(values))?;
    Ok((values.windows(2).map(|pair| pair[1].wrapping_sub(pair[0])).collect(), lease))
}

/// The least period with which the last `tail` steps recur. No value is negative, so a fall cannot last.
pub fn arithmetic(values: &[u32], tail: usize, budget: &Budget) -> Result<Option<Period>> {
    let (steps, _lease) = steps(values, budget)?;
    Ok(recurrence(&steps, tail).and_then(|period| {
        let start = onset(&steps, period);
        Some(found(start, period, values[start + period].checked_sub(values[start])?))
    }))
}

/// The least period that is believable: see [`Period::is_believable`]. It holds on the last quarter at least.
pub fn observed(terms: Terms, budget: &Budget) -> Result<Option<Period>> {
    let tail = (terms.len() / 4).max(1);
    let period = match terms {
        Terms::Narrow(values) => plain(values, 0, tail),
        Terms::Wide(values) => arithmetic(values, tail, budget)?,
    };
    let len = terms.len();
    Ok(period
        .filter(|found| Period::is_believable(found.period as usize, len - found.preperiod as usize, len)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recurrence_is_the_least_and_never_straddles_two_terms() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..30_000 {
            let terms: Vec<u16> = (0..rng.usize(1..24)).map(|_| [0, 1, 256, 257][rng.usize(..4)]).collect();
            let (len, tail) = (terms.len(), rng.usize(1..5));
            let recurs = |&p: &usize| terms[len - tail..] == terms[len - tail - p..len - p];
            assert_eq!(recurrence(&terms, tail), (1..=len.saturating_sub(tail)).find(recurs), "{terms:?}");
        }
    }
}
