//! Lets isomorphic parts of one graph meet in the table, by giving them one set of vertices to stand for them all.

mod labelling;
mod orbits;
mod registry;

use std::sync::OnceLock;

use grundy_core::{Bits, Budget};
use grundy_graphs::Neighbours;

pub use self::orbits::Orbits;
use self::registry::Registry;

/// A smaller graph is solved before any symmetry could pay for itself.
const LEAST_ORDER: usize = 10;

enum Way<B> {
    /// The graph is a path or a cycle, numbered along its length. All connected parts of one size are alike.
    Line,
    Orbits(Orbits<B>),
    Registry(Registry<B>),
}

/// For a game whose positions are the connected induced subgraphs of one graph.
pub struct Alike<B> {
    graph: Neighbours,
    budget: Budget,
    /// It is chosen at the first use, since many rules are built and never searched.
    way: OnceLock<Way<B>>,
}

impl<B: Bits> Alike<B> {
    pub fn new(graph: &Neighbours, budget: &Budget) -> Self {
        Self { graph: graph.clone(), budget: budget.clone(), way: OnceLock::new() }
    }

    /// The parts of a sparse graph recur in many places that no automorphism links. Those of a dense one rarely do.
    fn choose(&self) -> Way<B> {
        let (order, size) = (self.graph.order(), self.graph.edges().count());
        let round = (1..order).all(|v| self.graph.adjacent(v - 1, v));
        let closed = usize::from(order > 2 && self.graph.adjacent(0, order - 1));
        let force = std::env::var("ALIKE").unwrap_or_default();
        if round && size + 1 == order + closed {
            Way::Line
        } else if order < LEAST_ORDER || force == "none" {
            Way::Orbits(Orbits::none(&self.budget))
        } else if force != "orbits" && (size <= 2 * order || force == "iso") {
            Way::Registry(Registry::new(&self.graph, &self.budget))
        } else {
            Way::Orbits(Orbits::new(&self.graph, &vec![0; order], &self.budget))
        }
    }

    /// A set that induces a graph isomorphic to that of `part`, which is connected.
    #[inline]
    pub fn stand_in(&self, part: B) -> B {
        match self.way.get_or_init(|| self.choose()) {
            Way::Line => B::below(part.count()),
            Way::Orbits(orbits) => orbits.least(part),
            Way::Registry(registry) => registry.stand_in(part),
        }
    }
}
