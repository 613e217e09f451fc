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

    /// Gives the connected components.
    #[inline]
    pub fn split(&self, mut free: B, mut part: impl FnMut(B)) {
        while !free.is_empty() {
            let (mut found, mut open) = (B::EMPTY, B::only(free.lowest()));
            while !open.is_empty() {
                (found, free) = (found | open, free & !open);
                if free.is_empty() {
                    break;
                }
                open = open.members().fold(B::EMPTY, |next, vertex| next | self.sets[vertex as usize]) & free;
            }
            part(found);
        }
    }
}
