//! The rules of Node Kayles on a set of free vertices.

use std::ops::ControlFlow::Continue;

use grundy_core::{
    Bits, Budget, Call, Flow, Graph, Lease, Move, Result, Rooted, Rules, Ruleset, WithBits, with_bits,
};

use super::SPEC;
use crate::graphs::constructors::Shape;

struct Free<B> {
    /// Each vertex with its neighbours.
    closed: Vec<B>,
    /// The graph is a path or a cycle, numbered along its length.
    in_line: bool,
    _lease: Lease,
}

impl<B: Bits> Ruleset for Free<B> {
    type Pos = B;

    fn moves(&self, &free: &B, to: &mut impl FnMut(&[B]) -> Flow) -> Flow {
        for vertex in free.members() {
            to(&[free & !self.closed[vertex as usize]])?;
        }
        Continue(())
    }

    fn show(&self, &free: &B) -> Call {
        let rank = |vertex: u32| (free & B::below(vertex)).count() as usize;
        let earlier = |v: u32| {
            (self.closed[v as usize] & free & B::below(v)).members().map(move |u| (rank(u), rank(v)))
        };
        let graph = Graph { order: free.count() as usize, edges: free.members().flat_map(earlier).collect() };
        Call::new(SPEC.name, [Shape::Listed(graph).call()])
    }

    /// The connected components.
    fn split(&self, mut free: B, part: &mut impl FnMut(B)) {
        while !free.is_empty() {
            let (mut found, mut open) = (B::EMPTY, B::only(free.lowest()));
            while !open.is_empty() {
                (found, free) = (found | open, free & !open);
                if free.is_empty() {
                    break;
                }
                open =
                    open.members().fold(B::EMPTY, |next, vertex| next | self.closed[vertex as usize]) & free;
            }
            part(found);
        }
    }

    /// Along a line, all connected parts of one size are alike.
    fn canonical(&self, part: B) -> B {
        if self.in_line { B::below(part.count()) } else { part }
    }

    /// Every move on a clique ends it.
    fn reduce(&self, part: B, simpler: &mut impl FnMut(B)) -> u32 {
        let clique = part.members().all(|vertex| (part & !self.closed[vertex as usize]).is_empty());
        if !clique {
            simpler(part);
        }
        u32::from(clique)
    }

    fn effort(&self, part: &B) -> f32 {
        (part.count() as f32).powi(3)
    }
}

type Pick = Box<dyn Fn(usize) -> Move + Send + Sync>;

/// The game on the `free` vertices of a graph. `pick` words the move at a vertex.
pub fn rules(
    neighbours: &[Vec<usize>],
    free: &[bool],
    in_line: bool,
    budget: &Budget,
    pick: Pick,
) -> Result<Box<dyn Rules>> {
    struct Build<'a>(&'a [Vec<usize>], &'a [bool], bool, &'a Budget, Pick);

    impl WithBits for Build<'_> {
        type Output = Result<Box<dyn Rules>>;

        fn with<B: Bits>(self) -> Self::Output {
            let Build(neighbours, free, in_line, budget, pick) = self;
            let lease = budget.lease(neighbours.len() * size_of::<B>())?;
            let closed = (0..)
                .zip(neighbours)
                .map(|(v, near)| B::of(near.iter().map(|&u| u as u32).chain([v])))
                .collect();
            let free: Vec<usize> = (0..free.len()).filter(|&vertex| free[vertex]).collect();
            let start = B::of(free.iter().map(|&vertex| vertex as u32));
            Ok(Box::new(
                Rooted::new(Free { closed, in_line, _lease: lease }, start)
                    .narrated(move |index, _| pick(free[index])),
            ))
        }
    }

    with_bits(neighbours.len(), "vertices", Build(neighbours, free, in_line, budget, pick))?
}
