//! Condition (T), and the theorems that tell from it whether a hypergraph is SG-decreasing.
//!
//! A hub of a family is an edge that meets all of it. (T) says that the edges inside any set of piles, if there are
//! any, have a hub among them.

use std::collections::{HashSet, VecDeque};

use grundy_core::{Budget, Error, Limits, Result, Theorem};

use super::edges::holds;
use super::theorems::{INTERSECTING, SIZE_3};

/// Counts steps, and ends the work when the budget or the allowance runs out.
pub struct Pace {
    budget: Budget,
    steps: u64,
    allowance: u64,
}

impl Pace {
    pub fn within(budget: &Budget) -> Self {
        Self { budget: budget.clone(), steps: 0, allowance: u64::MAX }
    }

    /// For questions that have no budget.
    pub fn brief() -> Self {
        Self { allowance: 1 << 20, ..Self::within(&Budget::new(Limits::with_memory(usize::MAX))) }
    }

    pub fn step(&mut self, steps: usize) -> Result<()> {
        let before = self.steps;
        self.steps += steps as u64;
        if self.steps > self.allowance {
            return Err(Error::budget("the allowance of steps ran out"));
        }
        if before >> 14 != self.steps >> 14 { self.budget.poll() } else { Ok(()) }
    }

    fn meet(&mut self, a: &[usize], b: &[usize]) -> Result<bool> {
        self.step(a.len())?;
        Ok(a.iter().any(|pile| holds(b, pile)))
    }

    fn is_hub(&mut self, edge: &[usize], family: &[&Vec<usize>]) -> Result<bool> {
        for other in family {
            if !self.meet(edge, other)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

pub fn is_intersecting(edges: &[Vec<usize>], pace: &mut Pace) -> Result<bool> {
    let family: Vec<_> = edges.iter().collect();
    for (index, edge) in edges.iter().enumerate() {
        if !pace.is_hub(edge, &family[..index])? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A set of piles that breaks (T), if there is one.
///
/// Sets grow from single edges. If a set has a hub, a witness around it must hold an edge that misses the hub, so each
/// such edge is added in turn. Along one branch every hub meets all the edges added before and misses the next one.
/// With edges of at most d piles, the skew Bollobás inequality then bounds the depth by binomial(2d,d).
pub fn witness(edges: &[Vec<usize>], pace: &mut Pace) -> Result<Option<Vec<usize>>> {
    let (mut queue, mut seen) = (edges.iter().cloned().collect::<VecDeque<_>>(), HashSet::new());
    let (mut lease, total) = (pace.budget.empty_lease(), edges.iter().map(Vec::len).sum());
    seen.extend(edges.iter().cloned());
    while let Some(set) = queue.pop_front() {
        pace.step(total)?;
        let mut inside: Vec<_> =
            edges.iter().filter(|edge| edge.iter().all(|pile| holds(&set, pile))).collect();
        inside.sort_by_key(|edge| edge.len());
        // A large hub misses few edges.
        let mut hubs = inside.iter().rev().map(|edge| Ok(pace.is_hub(edge, &inside)?.then_some(*edge)));
        let Some(hub) = hubs.find_map(Result::transpose).transpose()? else { return Ok(Some(set)) };
        for edge in edges {
            if pace.meet(edge, hub)? {
                continue;
            }
            pace.step(set.len())?;
            let mut larger = [&set[..], edge].concat();
            larger.sort_unstable();
            larger.dedup();
            if !seen.contains(&larger) {
                lease.grow(2 * size_of_val(&larger[..]) + 8 * size_of_val(&larger))?;
                queue.push_back(larger.clone());
                seen.insert(larger);
            }
        }
    }
    Ok(None)
}

/// A theorem by which these edges are SG-decreasing.
pub fn decreasing(edges: &[Vec<usize>], pace: &mut Pace) -> Result<Option<&'static Theorem>> {
    if is_intersecting(edges, pace)? {
        return Ok(Some(&INTERSECTING));
    }
    Ok((edges.iter().all(|edge| edge.len() <= 3) && witness(edges, pace)?.is_none()).then_some(&SIZE_3))
}
