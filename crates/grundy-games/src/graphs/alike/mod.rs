//! Lets isomorphic parts of one graph meet in the table, by giving them one set of vertices to stand for them all.

mod labelling;
mod registry;

use std::sync::OnceLock;

use grundy_core::{Bits, Budget};
use grundy_graphs::{Neighbours, Orbits, Slides};

use self::registry::Registry;

/// A smaller graph is solved before any symmetry could pay for itself.
const LEAST_ORDER: usize = 10;
const LEAST_SLID: usize = 30;

enum Way<B> {
    /// The graph is a path or a cycle, numbered along its length. All connected parts of one size are alike.
    Line,
    /// By the automorphisms and slides, and then in a large sparse graph by shape. The parts of a dense graph rarely recur, and
    /// on one word a node is cheaper than the labelling that would save it. A proof cannot use shapes, since the part that
    /// stands for one is the first that was met.
    Symmetry(Orbits<B>, Slides<B>, Option<Box<Registry<B>>>),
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
            Way::Symmetry(Orbits::none(budget), Slides::none(), None)
        } else {
            let (orbits, is_searched) =
                (Orbits::new(graph, &vec![0; order], budget), budget.normal_form().is_none());
            let has_slides = is_searched && order >= LEAST_SLID && size <= 6 * order;
            // Where the automorphisms take any place to any other, they have merged nearly all parts of one shape.
            let is_uniform = orbits.count() >= order && (0..order).all(|v| graph[v].len() == graph[0].len());
            let by_shape = is_searched && order > 64 && size <= 4 * order && !is_uniform;
            let registry = by_shape.then(|| Box::new(Registry::new(graph, budget)));
            Way::Symmetry(
                orbits,
                if has_slides { Slides::of(graph, budget) } else { Slides::none() },
                registry,
            )
        }
    }

    /// A set that induces a graph isomorphic to that of `part`, which is connected.
    #[inline]
    pub fn stand_in(&self, part: B) -> B {
        match self.way.get_or_init(|| self.choose()) {
            Way::Line => B::below(part.count()),
            Way::Symmetry(orbits, slides, Some(registry)) if registry.pays() => {
                registry.stand_in(slides.least(part, orbits))
            }
            Way::Symmetry(orbits, slides, _) => slides.least(part, orbits),
        }
    }
}
