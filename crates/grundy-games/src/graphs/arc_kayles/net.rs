//! A graph with weights and loops, and the reductions of Weighted Arc-Kayles.

use std::collections::HashMap;

use grundy_core::{Budget, Call, ProofStatus, Result, Theorem};
use grundy_graphs::{Graph, Neighbours};
use num_bigint::BigUint;
use num_traits::{One, Zero};

// Each step only drops moves that another move does as well, or counters that could never run out.
pub const REDUCTIONS: Theorem = Theorem {
    id: "wak/reductions",
    statement: "These steps keep both values. Delete a vertex with no loop if all its neighbours have one. Delete a vertex with \
                no loop that weighs as much as all its neighbours, and give each of them a loop. Merge two vertices with the \
                same neighbours, and a loop on both or neither, adding their weights. What is left is searched.",
    status: ProofStatus::Proved,
};

/// A vertex of weight 0 is out of play.
#[derive(Clone)]
pub struct Net {
    pub graph: Neighbours,
    pub loops: Vec<bool>,
    pub weights: Vec<BigUint>,
}

impl Net {
    /// With no weights given, each is 1.
    pub fn new(graph: &Graph, weights: Option<Vec<BigUint>>) -> Self {
        let mut loops = vec![false; graph.order];
        graph.edges.iter().filter(|(u, v)| u == v).for_each(|&(v, _)| loops[v] = true);
        Self {
            graph: graph.neighbours(),
            loops,
            weights: weights.unwrap_or_else(|| vec![BigUint::one(); graph.order]),
        }
    }

    pub fn order(&self) -> usize {
        self.graph.order()
    }

    pub fn is_live(&self, vertex: usize) -> bool {
        !self.weights[vertex].is_zero()
    }

    /// Whether it is plain Arc-Kayles.
    pub fn is_unit(&self) -> bool {
        !self.loops.contains(&true) && self.weights.iter().all(BigUint::is_one)
    }

    /// The edges and loops that can be played, in increasing order.
    pub fn edges(&self) -> Vec<(usize, usize)> {
        let loops = (0..self.order()).filter(|&v| self.loops[v]).map(|v| (v, v));
        let mut edges = Vec::from_iter(
            self.graph.edges().chain(loops).filter(|&(u, v)| self.is_live(u) && self.is_live(v)),
        );
        edges.sort_unstable();
        edges
    }

    pub fn call(&self) -> Call {
        let graph = Graph { order: self.order(), edges: self.edges() }.call();
        match self.is_unit() {
            true => Call::new(super::SPEC.name, [graph]),
            false => Call::new(super::weighted::SPEC.name, [graph]).and(self.weights.clone()),
        }
    }

    pub fn induced(&self, vertices: &[usize]) -> Self {
        Self {
            graph: self.graph.induced(vertices),
            loops: vertices.iter().map(|&v| self.loops[v]).collect(),
            weights: vertices.iter().map(|&v| self.weights[v].clone()).collect(),
        }
    }

    pub fn live(&self) -> Vec<usize> {
        (0..self.order()).filter(|&vertex| self.is_live(vertex)).collect()
    }

    /// What a move leaves.
    pub fn after(&self, (u, v): (usize, usize)) -> Self {
        let mut net = self.clone();
        net.weights[u] -= 1u32;
        net.weights[v] -= u32::from(u != v);
        net
    }

    /// The vertices in play with their twins merged, and the place there of each.
    pub fn merged(&self) -> (Self, Vec<usize>) {
        let (mut classes, mut kept, mut weights) = (HashMap::new(), Vec::new(), Vec::<BigUint>::new());
        let mut places = vec![usize::MAX; self.order()];
        for vertex in self.live() {
            let around =
                Vec::from_iter(self.graph[vertex].iter().copied().filter(|&other| self.is_live(other)));
            places[vertex] = *classes.entry((around, self.loops[vertex])).or_insert_with(|| {
                kept.push(vertex);
                weights.push(BigUint::ZERO);
                kept.len() - 1
            });
            weights[places[vertex]] += &self.weights[vertex];
        }
        (Self { weights, ..self.induced(&kept) }, places)
    }

    /// Deletes a vertex if it is useless or heavy.
    fn delete(&mut self, vertex: usize) {
        if self.loops[vertex] || !self.is_live(vertex) {
            return;
        }
        let around = || self.graph[vertex].iter().copied().filter(|&other| self.is_live(other));
        if around().all(|other| self.loops[other])
            || around().map(|other| &self.weights[other]).sum::<BigUint>() <= self.weights[vertex]
        {
            self.weights[vertex].set_zero();
            self.graph[vertex].iter().for_each(|&other| self.loops[other] = true);
        }
    }

    /// Reduces until no step applies. Every vertex of the result is in play.
    pub fn reduced(mut self, budget: &Budget) -> Result<Self> {
        loop {
            budget.poll()?;
            let order = self.order();
            (0..order).chain((0..order).rev()).for_each(|vertex| self.delete(vertex));
            self = self.merged().0;
            if self.order() == order {
                return Ok(self);
            }
        }
    }

    /// The same game with a leaf in place of each loop, if it then is plain Arc-Kayles.
    pub fn unlooped(self) -> Self {
        if !self.weights.iter().all(BigUint::is_one) {
            return self;
        }
        let mut graph = self.graph.graph();
        for vertex in (0..self.order()).filter(|&vertex| self.loops[vertex]) {
            graph.edges.push((vertex, graph.order));
            graph.order += 1;
        }
        Self::new(&graph, None)
    }
}
