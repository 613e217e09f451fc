//! Lets isomorphic parts of one graph meet in the table, by giving them one set of vertices to stand for them all.

mod labelling;
mod registry;

use std::sync::OnceLock;

use grundy_core::{Bits, Budget};
use grundy_graphs::{Neighbours, Orbits};

use self::registry::Registry;

/// A smaller graph is solved before any symmetry could pay for itself.
const LEAST_ORDER: usize = 10;

enum Way<B> {
    /// The graph is a path or a cycle, numbered along its length. All connected parts of one size are alike.
    Line,
    /// By the automorphisms, and then in a large sparse graph by shape. The parts of a dense graph rarely recur, and
    /// on one word a node is cheaper than the labelling that would save it. A proof cannot use shapes, since the part that
    /// stands for one is the first that was met.
    Symmetry(Orbits<B>, Option<Box<Registry<B>>>),
}

/// For a game whose positions are the connected induced subgraphs of one graph.
pub struct Canonicaliser<B> {
    graph: Neighbours,
    budget: Budget,
    /// It is chosen at the first use, since many rules are built and never searched.
    way: OnceLock<Way<B>>,
}

impl<B: Bits> Canonicaliser<B> {
    pub fn new(graph: &Neighbours, budget: &Budget) -> Self {
        Self { graph: graph.clone(), budget: budget.clone(), way: OnceLock::new() }
    }

    fn choose(&self) -> Way<B> {
        let Self { graph, budget, .. } = self;
        let (order, size) = (graph.order(), graph.edges().count());
        let closed = usize::from(order > 2 && graph.adjacent(0, order - 1));
        if size + 1 == order + closed && (1..order).all(|v| graph.adjacent(v - 1, v)) {
            Way::Line
        } else if order < LEAST_ORDER {
            Way::Symmetry(Orbits::none(budget), None)
        } else {
            let by_shape = order > 64 && size <= 4 * order && budget.normal_form().is_none();
            let registry = by_shape.then(|| Box::new(Registry::new(graph, budget)));
            Way::Symmetry(Orbits::new(graph, &vec![0; order], budget), registry)
        }
    }

    /// A set that induces a graph isomorphic to that of `part`, which is connected.
    #[inline]
    pub fn stand_in(&self, part: B) -> B {
        match self.way.get_or_init(|| self.choose()) {
            Way::Line => B::below(part.count()),
            Way::Symmetry(orbits, Some(registry)) if registry.pays() => registry.stand_in(orbits.least(part)),
            Way::Symmetry(orbits, _) => orbits.least(part),
        }
    }
}
