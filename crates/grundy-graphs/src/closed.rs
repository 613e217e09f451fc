//! A graph as bit sets, for games whose positions are sets of its vertices.

use grundy_core::{Bits, Budget, Call, Lease, Result};

use crate::{Graph, Neighbours};

/// A graph as the set of each vertex and its neighbours.
pub struct Closed<B> {
    sets: Vec<B>,
    _lease: Lease,
}

impl<B: Bits> Closed<B> {
    /// Its memory is leased from `budget`.
    pub fn new(graph: &Neighbours, budget: &Budget) -> Result<Self> {
        let lease = budget.lease(graph.order() * size_of::<B>())?;
        let set = |v: usize| B::of(graph[v].iter().chain([&v]).map(|&u| u as u32));
        Ok(Self { sets: (0..graph.order()).map(set).collect(), _lease: lease })
    }

    /// The set without `vertex` and its neighbours.
    #[inline]
    pub fn after(&self, free: B, vertex: u32) -> B {
        free & !self.sets[vertex as usize]
    }

    /// The graph that a set induces, in the notation.
    pub fn show(&self, free: B) -> Call {
        let rank = |vertex: u32| (free & B::below(vertex)).count() as usize;
        let earlier =
            |v: u32| (self.sets[v as usize] & free & B::below(v)).members().map(move |u| (rank(u), rank(v)));
        Graph { order: free.count() as usize, edges: free.members().flat_map(earlier).collect() }.call()
    }

    /// The set and its neighbours.
    #[inline(always)]
    fn around(&self, set: B) -> B {
        let mut around = B::EMPTY;
        set.for_each(|vertex| around = around | self.sets[vertex as usize]);
        around
    }

    /// Gives the connected components.
    #[inline]
    pub fn split(&self, free: B, part: impl FnMut(B)) {
        self.split_from(free, free, part);
    }

    /// Gives the connected components of what is left of a connected set. Each of them touches what has gone.
    #[inline]
    pub fn split_rest(&self, whole: B, rest: B, part: impl FnMut(B)) {
        let seeds = self.around(whole ^ rest) & rest;
        self.split_from(rest, if seeds.is_empty() { rest } else { seeds }, part);
    }

    /// Each component has one of the `seeds`, so a search that has met them all is in the last one.
    #[inline(always)]
    fn split_from(&self, mut free: B, mut seeds: B, mut part: impl FnMut(B)) {
        while !seeds.is_empty() {
            let (before, mut open) = (free, B::only(seeds.lowest()));
            while !open.is_empty() {
                (free, seeds) = (free & !open, seeds & !open);
                if seeds.is_empty() {
                    free = B::EMPTY;
                    break;
                }
                open = self.around(open) & free;
            }
            part(before ^ free);
        }
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::{Limits, Words};

    use super::*;

    fn compare<B: Bits>(order: usize, rng: &mut fastrand::Rng) {
        let edges = (0..rng.usize(order / 2..2 * order)).map(|_| (rng.usize(..order), rng.usize(..order)));
        let graph = Graph { order, edges: edges.filter(|edge| edge.0 != edge.1).collect() }.neighbours();
        let closed = Closed::<B>::new(&graph, &Budget::new(Limits::with_memory(1 << 24))).unwrap();
        let components = |within: B| {
            let all = graph.components(|v| within.has(v as u32)).into_iter();
            let mut sets = Vec::from_iter(all.map(|own| B::of(own.vertices.into_iter().map(|v| v as u32))));
            sets.sort_unstable();
            sets
        };
        for whole in components(B::below(order as u32)) {
            for rest in whole.members().map(|vertex| closed.after(whole, vertex)) {
                let mut found = [Vec::new(), Vec::new()];
                closed.split(rest, |part| found[0].push(part));
                closed.split_rest(whole, rest, |part| found[1].push(part));
                found.iter_mut().for_each(|parts| parts.sort_unstable());
                assert_eq!(found, [components(rest), components(rest)]);
            }
        }
    }

    #[test]
    fn both_splits_give_the_components() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20 {
            compare::<u64>(rng.usize(2..=64), &mut rng);
            compare::<u128>(rng.usize(65..=128), &mut rng);
            compare::<Words<4>>(rng.usize(129..=200), &mut rng);
        }
    }
}
