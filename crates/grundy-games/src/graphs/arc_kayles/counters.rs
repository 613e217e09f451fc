//! The rules of Weighted Arc-Kayles on the weights of a fixed graph.

use std::marker::PhantomData;

use grundy_core::{Call, DynRuleset, Error, Flow, MAX_BITS, Pack, Result, Ruleset, WithStart};
use grundy_graphs::{Graph, Neighbours};

use super::listed::Pick;
use super::net::Net;
use super::weighted::SPEC;
use crate::searchable;

/// A weight for each vertex. One that is packed has `width` bits for each.
trait Weights: Pack {
    fn zeros(order: usize) -> Self;
    fn get(&self, vertex: usize, width: usize) -> u32;
    fn set(&mut self, vertex: usize, width: usize, weight: u32);
}

impl Weights for u128 {
    fn zeros(_: usize) -> Self {
        0
    }

    fn get(&self, vertex: usize, width: usize) -> u32 {
        (self >> (vertex * width)) as u32 & ((1 << width) - 1)
    }

    fn set(&mut self, vertex: usize, width: usize, weight: u32) {
        *self ^= u128::from(self.get(vertex, width) ^ weight) << (vertex * width);
    }
}

impl Weights for Vec<u32> {
    fn zeros(order: usize) -> Self {
        vec![0; order]
    }

    fn get(&self, vertex: usize, _: usize) -> u32 {
        self[vertex]
    }

    fn set(&mut self, vertex: usize, _: usize, weight: u32) {
        self[vertex] = weight;
    }
}

struct Counters<W> {
    edges: Vec<(usize, usize)>,
    graph: Neighbours,
    loops: Vec<bool>,
    width: usize,
    _weights: PhantomData<W>,
}

impl<W: Weights> Counters<W> {
    fn all(&self, weights: &W) -> impl Iterator<Item = u32> {
        (0..self.graph.order()).map(|vertex| weights.get(vertex, self.width))
    }

    fn around(&self, weights: &W, vertex: usize) -> u64 {
        self.graph[vertex].iter().map(|&other| u64::from(weights.get(other, self.width))).sum()
    }
}

impl<W: Weights> Ruleset for Counters<W> {
    type Pos = W;

    fn moves(&self, weights: &W, to: &mut impl FnMut(&[W]) -> Flow) -> Flow {
        for &(u, v) in &self.edges {
            if let (a @ 1.., b @ 1..) = (weights.get(u, self.width), weights.get(v, self.width)) {
                let mut left = weights.clone();
                left.set(u, self.width, a - 1);
                left.set(v, self.width, b - 1);
                to(&[left])?;
            }
        }
        Flow::Continue(())
    }

    fn show(&self, weights: &W) -> Call {
        let graph = Graph { order: self.graph.order(), edges: self.edges.clone() };
        Call::new(SPEC.name, [graph.call()]).and(self.all(weights).collect::<Vec<_>>())
    }

    /// The components that have a move.
    fn split(&self, mut rest: W, part: &mut impl FnMut(W)) {
        let mut stack = Vec::new();
        for seed in 0..self.graph.order() {
            if rest.get(seed, self.width) == 0 || !self.loops[seed] && self.around(&rest, seed) == 0 {
                continue;
            }
            let mut found = W::zeros(self.graph.order());
            stack.push(seed);
            while let Some(vertex) = stack.pop() {
                if let weight @ 1.. = rest.get(vertex, self.width) {
                    found.set(vertex, self.width, weight);
                    rest.set(vertex, self.width, 0);
                    stack.extend(&self.graph[vertex]);
                }
            }
            part(found);
        }
    }

    /// A vertex with no loop can spend no more than its neighbours have.
    fn canonical(&self, mut part: W) -> W {
        for vertex in (0..self.graph.order()).filter(|&vertex| !self.loops[vertex]) {
            let useful = self.around(&part, vertex).min(part.get(vertex, self.width).into());
            part.set(vertex, self.width, useful as u32);
        }
        part
    }

    /// A lone vertex has only its loop.
    fn reduce(&self, part: W, simpler: &mut impl FnMut(W)) -> u32 {
        let total: u64 = self.all(&part).map(u64::from).sum();
        if self.all(&part).any(|weight| u64::from(weight) == total) {
            return total as u32 % 2;
        }
        simpler(part);
        0
    }

    fn effort(&self, part: &W) -> f32 {
        self.all(part).map(|weight| (weight as f32 + 1.0).log2()).sum::<f32>().powi(3)
    }
}

/// The game on `net`, whose first moves are `edges`, in that order. They must be all that can be played.
pub fn rules(net: &Net, edges: Vec<(usize, usize)>, pick: Pick) -> Result<Box<dyn DynRuleset>> {
    fn build<W: Weights>(
        net: &Net,
        weights: &[u64],
        width: usize,
        edges: Vec<(usize, usize)>,
        pick: Pick,
    ) -> Box<dyn DynRuleset> {
        let mut start = W::zeros(net.order());
        weights.iter().enumerate().for_each(|(vertex, &weight)| start.set(vertex, width, weight as u32));
        let (graph, loops) = (net.graph.clone(), net.loops.clone());
        let rules = Counters { edges: edges.clone(), graph, loops, width, _weights: PhantomData };
        Box::new(WithStart::new(rules, start).narrated(move |index, _| pick(edges[index].0, edges[index].1)))
    }

    if net.order() > MAX_BITS {
        return Err(Error::budget(format!("a search takes at most {MAX_BITS} vertices")));
    }
    let weights: Vec<u64> = net.weights.iter().map(searchable).collect::<Result<_>>()?;
    let width = net.weights.iter().map(|weight| weight.bits() as usize).max().unwrap_or(0).max(1);
    Ok(if width * net.order() <= 128 { build::<u128> } else { build::<Vec<u32>> }(
        net, &weights, width, edges, pick,
    ))
}
