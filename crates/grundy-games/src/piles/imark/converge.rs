//! Nivasch and Rubinstein's convergence method, which finds the value of one huge heap.
//!
//! Play from n stays in short windows, each of which ends at n divided by a product of divisors, rounded down. A window
//! starts from every guess at the max S values before it, and extends them all by the mex rule. The truth is always among
//! the guesses, so where they agree they are right. That argument holds in both conventions.
//!
//! The windows are filled from the lowest up, so no recursion is needed. A heap on which the guesses differ keeps the
//! set of their values, and a guess that needs that heap branches.

use std::collections::BTreeMap;

use grundy_core::{Budget, Lease, Result};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::table::Table;

/// The margin doubles up to this. A window is twice as long, since the windows above read half of it.
const MAX_MARGIN: usize = 2048;

/// With one subtraction the guesses are few, and merge only near multiples of the divisors. So the margin may
/// then grow with the divisors, up to this.
const MAX_WIDE_MARGIN: usize = 1 << 20;

/// No more guesses than this are carried.
const MAX_GUESSES: usize = 1 << 16;

/// The values that a heap may have, as bits.
pub type Candidates = u64;

/// A division, as seen from the top of a window.
#[derive(Clone, Copy, Default)]
struct Link {
    /// The window that holds the quotients.
    window: usize,
    /// How far below the top the first multiple of the divisor is.
    remainder: usize,
}

/// Every window that play from n can reach, from the highest down.
pub struct Windows {
    /// The highest heap of each.
    tops: Vec<usize>,
    /// For each window but the lowest few, a link for each divisor.
    links: Vec<Link>,
    _lease: Lease,
}

/// Sizes only matter while they are about as small as a window.
fn capped(n: &BigUint) -> usize {
    n.to_usize().unwrap_or(usize::MAX)
}

impl Windows {
    /// The bytes that each takes before it is filled.
    pub fn bytes_each(divisors: usize) -> usize {
        size_of::<usize>() + divisors * size_of::<Link>()
    }

    /// Heaps below `tabulated` are not divided further.
    fn below(n: &BigUint, divisors: &[BigUint], tabulated: usize, budget: &Budget) -> Result<Self> {
        let (mut tops, mut links, mut lease) = (Vec::new(), Vec::<Link>::new(), budget.empty_lease());
        // Each top that is yet to be numbered, with the links that lead to it.
        let mut pending = BTreeMap::from([(n.clone(), Vec::<usize>::new())]);
        let (mut pending_lease, entry_bytes) =
            (budget.empty_lease(), n.bits() as usize / 8 + 128 + 16 * divisors.len());
        while let Some((top, sources)) = pending.pop_last() {
            budget.poll()?;
            pending_lease.resize((pending.len() + divisors.len()) * entry_bytes)?;
            sources.into_iter().for_each(|link| links[link].window = tops.len());
            lease.reserve(&mut tops, 1)?;
            tops.push(capped(&top));
            if capped(&top) >= tabulated {
                lease.reserve(&mut links, divisors.len())?;
                for d in divisors {
                    let (quotient, remainder) = top.div_rem(d);
                    pending.entry(quotient).or_default().push(links.len());
                    links.push(Link { window: 0, remainder: capped(&remainder) });
                }
            }
        }
        Ok(Self { tops, links, _lease: lease })
    }
}

/// What the divisions from one heap reach.
#[derive(Clone, Copy, Default)]
struct Quotients {
    /// The values that are known.
    known: u64,
    /// The candidates of the other quotients, and how many of those quotients there are.
    doubtful: Candidates,
    doubts: u32,
}

/// The candidates of n, and of its options.
pub struct Findings {
    /// Of n - s, for s from 0 to max S at least.
    pub below: Vec<Candidates>,
    /// Of floor(n/d), for each divisor.
    pub quotients: Vec<Candidates>,
}

/// The method, for one rule set. A guess is a word that holds the last max S values, the latest in its low bits.
pub struct Convergence<'a> {
    divisors: &'a [BigUint],
    /// Where the value of each subtraction lies in a guess.
    shifts: Vec<u32>,
    /// max S.
    depth: usize,
    /// The bits of one value.
    width: u32,
    /// The guesses extended so far.
    pub steps: u64,
}

impl<'a> Convergence<'a> {
    /// `None` if a guess or a set of values does not fit a word. The sets must be sorted.
    pub fn new(subtrahends: &[BigUint], divisors: &'a [BigUint]) -> Option<Self> {
        let (depth, most) = (capped(subtrahends.last()?), subtrahends.len() + divisors.len());
        let width = most.ilog2() + 1;
        (most < 64 && depth <= (u64::BITS / width) as usize).then(|| {
            let shifts = subtrahends.iter().map(|s| (capped(s) as u32 - 1) * width).collect();
            Self { divisors, shifts, depth, width, steps: 0 }
        })
    }

    /// Doubles the margin until `enough` accepts the findings. `None` gives up, at a limit or after `allowance` steps.
    pub fn run(
        &mut self,
        n: &BigUint,
        table: &mut Table,
        allowance: u64,
        budget: &Budget,
        enough: impl Fn(&Findings) -> bool,
    ) -> Result<Option<Findings>> {
        let mut margin = self.depth.next_power_of_two().max(4);
        let windows = Windows::below(n, self.divisors, 2 * margin + self.depth, budget)?;
        let wide =
            self.divisors.last().filter(|_| self.depth == 1).map_or(0, |d| capped(d).saturating_mul(16));
        while margin <= wide.clamp(MAX_MARGIN, MAX_WIDE_MARGIN) && self.steps <= allowance {
            table.reach(2 * margin + self.depth, budget)?;
            let findings = self.fill_all(n, &windows, 2 * margin, table, allowance, budget)?;
            if let Some(findings) = findings.filter(&enough) {
                return Ok(Some(findings));
            }
            margin *= 2;
        }
        Ok(None)
    }

    fn fill_all(
        &mut self,
        n: &BigUint,
        windows: &Windows,
        length: usize,
        table: &Table,
        allowance: u64,
        budget: &Budget,
    ) -> Result<Option<Findings>> {
        let tabulated =
            |top: usize| (0..=top).rev().take(length).map(|heap| 1 << table.value(heap)).collect();
        if capped(n) < length + self.depth {
            let quotients = self.divisors.iter().map(|d| 1 << table.value(capped(&(n / d)))).collect();
            return Ok(Some(Findings { below: tabulated(capped(n)), quotients }));
        }
        let (mut lease, mut cells_lease) = (budget.empty_lease(), budget.empty_lease());
        let mut filled: Vec<Vec<Candidates>> = lease.filled(Vec::new(), windows.tops.len())?;
        let links = |window: usize| &windows.links[window * self.divisors.len()..][..self.divisors.len()];
        let mut kept = filled.len();
        for (window, &top) in windows.tops.iter().enumerate().rev() {
            cells_lease.resize((kept - window) * length * size_of::<Candidates>())?;
            if top < length + self.depth {
                filled[window] = tabulated(top);
                continue;
            }
            let (quotients, mut steps) = (self.quotients(links(window), &filled, length), 0);
            let cells = self.fill(&quotients, &mut steps, budget)?;
            self.steps += steps;
            budget.count(steps, 0);
            // A window that settles nothing shows that the margin is too short.
            let settles =
                |cells: &Vec<Candidates>| cells[..length / 2].iter().any(|cell| cell.is_power_of_two());
            let Some(cells) = cells.filter(|cells| settles(cells) && self.steps <= allowance) else {
                return Ok(None);
            };
            filled[window] = cells;
            // No higher window reads below this one's last quotient.
            let needed = links(window).last().map_or(window, |link| link.window) + 1;
            filled[needed..kept].fill(Vec::new());
            kept = needed;
        }
        let quotients = links(0).iter().map(|link| filled[link.window][0]).collect();
        Ok(Some(Findings { below: filled.swap_remove(0), quotients }))
    }

    /// For each heap of a window and each guessed heap before it, from the top down.
    fn quotients(&self, links: &[Link], filled: &[Vec<Candidates>], length: usize) -> Vec<Quotients> {
        let mut heaps = vec![Quotients::default(); length + self.depth];
        for (link, d) in links.iter().zip(self.divisors) {
            let multiples = heaps.iter_mut().skip(link.remainder).step_by(capped(d));
            for (heap, &candidates) in multiples.zip(&filled[link.window]) {
                if candidates.is_power_of_two() {
                    heap.known |= candidates;
                } else {
                    heap.doubtful |= candidates;
                    heap.doubts += 1;
                }
            }
        }
        heaps
    }

    /// The candidates of each heap of a window, from the top down, unless there are too many guesses.
    fn fill(&self, heaps: &[Quotients], steps: &mut u64, budget: &Budget) -> Result<Option<Vec<Candidates>>> {
        let mut cells = vec![0; heaps.len()];
        let (mut guesses, mut next, mut lease) = (vec![0u64], Vec::new(), budget.empty_lease());
        let (value_mask, guess_mask) =
            ((1 << self.width) - 1, u64::MAX >> (64 - self.depth as u32 * self.width));
        for (place, (heap, cell)) in heaps.iter().zip(&mut cells).rev().enumerate() {
            if place % 64 == 0 {
                budget.poll()?;
            }
            let held =
                &self.shifts[..self.shifts.partition_point(|&shift| shift < place as u32 * self.width)];
            for &guess in &guesses {
                let seen =
                    held.iter().fold(heap.known, |seen, shift| seen | 1 << (guess >> shift & value_mask));
                // An option whose value is not at hand can lift the mex by one free value. Before the window, any
                // value may be the one that it fills.
                let missing = (self.shifts.len() - held.len()) as u32;
                let fillable = if missing > 0 { u64::MAX } else { heap.doubtful };
                let mut free = !seen;
                lease.reserve(&mut next, (missing + heap.doubts + 1) as usize)?;
                for _ in 0..=missing + heap.doubts {
                    let value = free.trailing_zeros();
                    next.push((guess << self.width | u64::from(value)) & guess_mask);
                    *cell |= 1 << value;
                    if fillable >> value & 1 == 0 {
                        break;
                    }
                    free &= free - 1;
                }
            }
            *steps += next.len() as u64;
            if next.len() > 1 {
                next.sort_unstable();
                next.dedup();
            }
            if next.len() > MAX_GUESSES {
                return Ok(None);
            }
            std::mem::swap(&mut guesses, &mut next);
            next.clear();
        }
        cells.truncate(heaps.len() - self.depth);
        Ok(Some(cells))
    }
}
