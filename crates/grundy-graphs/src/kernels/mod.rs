//! Kernels, semikernels and Grundy functions of a digraph, as the models of one kind of formula.
//!
//! B_r(x) is the set of vertices other than x that a directed path of at most r arcs leads to from x.

mod cache;
mod conditions;
mod formula;
mod lists;
mod order;
mod parts;
mod search;

use std::ops::ControlFlow;

use grundy_core::{Budget, Error, Result};
use num_bigint::BigUint;

use self::conditions::Conditions;
use self::formula::yes;
use self::lists::Lists;
use self::search::Search;
use crate::{Direction, Graph, Shape};

/// What is looked for. `k` is at least 2 and `l` at least 1; the classical notions have exactly those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum What {
    /// Sets that miss B_(k-1)(x) for each x inside, and meet B_l(x) for each x outside.
    Kernels {
        /// The least distance between two members.
        k: usize,
        /// The greatest distance to the set.
        l: usize,
    },
    /// Non-empty independent sets, with an arc back from each vertex that an arc from the set leads to.
    Semikernels,
    /// Maps g such that g(x) is not taken on B_(k-1)(x), and each lesser value is taken on B_l(x).
    GrundyFunctions {
        /// The least distance between two vertices of one value.
        k: usize,
        /// The greatest distance to each lesser value.
        l: usize,
    },
}

impl What {
    fn distances(self) -> (usize, usize) {
        match self {
            What::Kernels { k, l } | What::GrundyFunctions { k, l } => (k, l),
            What::Semikernels => (2, 1),
        }
    }
}

/// The kernels, the semikernels or the Grundy functions of one digraph.
pub struct Census {
    what: What,
    conditions: Conditions,
    /// There is none if the conditions clash at once.
    search: Option<Search>,
    budget: Budget,
}

impl Census {
    /// It refuses a loop. An edge of an undirected graph stands for two opposite arcs.
    pub fn new(shape: &Shape, what: What, budget: &Budget) -> Result<Self> {
        match what.distances() {
            (..2, _) => return Err(Error::input("k must be at least 2")),
            (_, 0) => return Err(Error::input("l must be at least 1")),
            _ => {}
        }
        let graph = shape.graph()?;
        shape.refuse_loops(&graph)?;
        let mut conditions = if shape.direction() == Direction::Edges {
            let _room = budget.lease(2 * size_of_val(&graph.edges[..]))?;
            let edges = graph.edges.iter().flat_map(|&(u, v)| [(u, v), (v, u)]).collect();
            Conditions::new(&Graph { order: graph.order, edges }, what, budget)?
        } else {
            Conditions::new(&graph, what, budget)?
        };
        let search = plan(&mut conditions, budget)?;
        Ok(Self { what, conditions, search, budget: budget.clone() })
    }

    /// How many there are.
    pub fn count(&mut self) -> Result<BigUint> {
        let Some(search) = &mut self.search else { return Ok(BigUint::ZERO) };
        Ok(search.count()? - u32::from(self.what == What::Semikernels))
    }

    /// Shows each to `visit`, until that breaks off: the increasing vertices of a set, or the values of a function.
    /// The memory does not grow with their number.
    pub fn list(&mut self, mut visit: impl FnMut(&[usize]) -> ControlFlow<()>) -> Result<()> {
        let Some(search) = &mut self.search else { return Ok(()) };
        let mut found = Vec::new();
        search.list(|model| {
            self.conditions.read(model, &mut found, &self.budget)?;
            Ok((self.what == What::Semikernels && found.is_empty()) || visit(&found).is_continue())
        })
    }

    /// The first that [`list`](Self::list) shows.
    pub fn first(&mut self) -> Result<Option<Vec<usize>>> {
        let mut first = None;
        self.list(|found| {
            first = Some(found.to_vec());
            ControlFlow::Break(())
        })?;
        Ok(first)
    }
}

/// Writes the formula twice: to learn which vertices are forced, and then along a good order of the others.
fn plan(conditions: &mut Conditions, budget: &Budget) -> Result<Option<Search>> {
    let vertices: Vec<u32> = (0..conditions.near().count()).collect();
    let Some(draft) = conditions.formula(&vertices, budget)? else { return Ok(None) };
    let is_open = |&x: &u32| conditions.variables(x).any(|variable| draft.is_free(yes(variable)));
    let open: Vec<bool> = vertices.iter().map(is_open).collect();
    drop(draft);
    // A forced vertex still ties the open ones near it, by its clauses.
    let near = conditions.near();
    let ties = near.edges().filter(|&(x, y)| open[x as usize] || open[y as usize]);
    let graph = Lists::grouped(near.count(), ties.flat_map(|(x, y)| [(x, y), (y, x)]), budget)?;
    let order = order::order(&graph, budget)?;
    drop(graph);
    let Some(formula) = conditions.formula(&order.vertices, budget)? else { return Ok(None) };
    let round = |&x: &u32| std::iter::repeat_n(order.rounds[x as usize], conditions.variables(x).len());
    Search::new(formula, order.vertices.iter().flat_map(round).collect(), order.width, budget).map(Some)
}
