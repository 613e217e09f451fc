//! The rules of Node Kayles on a set of free vertices.

use grundy_core::{
    Bits, Budget, Call, DynRuleset, Flow, Lease, Result, Ruleset, WithBits, WithStart, with_bits,
};
use grundy_graphs::{Graph, Neighbours};

use super::SPEC;
use super::listed::Pick;
use crate::graphs::alike::Canonicaliser;

/// The vertices that are free after one move on a whole graph.
pub fn left_by(graph: &Neighbours, picked: usize) -> Vec<usize> {
    (0..graph.order()).filter(|&vertex| vertex != picked && !graph.adjacent(picked, vertex)).collect()
}

/// A graph as the set of each vertex and its neighbours.
pub struct Closed<B> {
    sets: Vec<B>,
    _lease: Lease,
}

impl<B: Bits> Closed<B> {
    pub fn new(graph: &Neighbours, budget: &Budget) -> Result<Self> {
        let lease = budget.lease(graph.order() * size_of::<B>())?;
        let set = |v: usize| B::of(graph[v].iter().chain([&v]).map(|&u| u as u32));
        Ok(Self { sets: (0..graph.order()).map(set).collect(), _lease: lease })
    }

    /// What is free once `vertex` is picked.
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

struct Free<B> {
    graph: Closed<B>,
    alike: Canonicaliser<B>,
}

impl<B: Bits> Ruleset for Free<B> {
    type Pos = B;

    fn moves(&self, &free: &B, to: &mut impl FnMut(&[B]) -> Flow) -> Flow {
        free.members().try_for_each(|vertex| to(&[self.graph.after(free, vertex)]))
    }

    fn show(&self, &free: &B) -> Call {
        Call::new(SPEC.name, [self.graph.show(free)])
    }

    fn split(&self, free: B, part: &mut impl FnMut(B)) {
        self.graph.split(free, part);
    }

    fn canonical(&self, part: B) -> B {
        self.alike.stand_in(part)
    }

    /// Every move on a clique ends it.
    fn reduce(&self, part: B, simpler: &mut impl FnMut(B)) -> u32 {
        let clique = part.members().all(|vertex| self.graph.after(part, vertex).is_empty());
        if !clique {
            simpler(part);
        }
        u32::from(clique)
    }

    fn effort(&self, part: &B) -> f32 {
        (part.count() as f32).powi(3)
    }
}

/// The game on all the vertices of a graph.
pub fn rules(graph: &Neighbours, budget: &Budget, pick: Pick) -> Result<Box<dyn DynRuleset>> {
    struct Build<'a>(&'a Neighbours, &'a Budget, Pick);

    impl WithBits for Build<'_> {
        type Output = Result<Box<dyn DynRuleset>>;

        fn with<B: Bits>(self) -> Self::Output {
            let Build(graph, budget, pick) = self;
            let rules = Free { graph: Closed::new(graph, budget)?, alike: Canonicaliser::new(graph, budget) };
            Ok(Box::new(
                WithStart::new(rules, B::below(graph.order() as u32)).narrated(move |index, _| pick(index)),
            ))
        }
    }

    with_bits(graph.order(), "vertices", Build(graph, budget, pick))?
}
