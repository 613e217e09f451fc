//! The six rules of legality, on a listed graph. A colouring is a colour for each vertex, with 0 for none.

use std::collections::BTreeMap;

use grundy_core::{Error, Result};
use grundy_graphs::{Graph, MAX_EDGES, Neighbours};

pub const BLUE: u32 = 1;
pub const RED: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    Proper,
    Distance,
    Oriented,
    BlueRed,
    Weak,
    Sequential,
}

type Edge = (usize, usize);

/// The pairs of colours that arcs carry, each with one such arc.
pub type Carried = BTreeMap<(u32, u32), Edge>;

/// How a colouring breaks its rule.
pub enum Fault {
    /// The two ends have one colour.
    SameColour(Edge),
    /// The arcs carry two colours in opposite ways.
    Opposed(Edge, Edge),
    /// The arc does not go from blue to red.
    Backward(Edge),
    /// The two ends have one colour, and the first has no neighbour with the other.
    Lonely(Edge),
}

pub struct Board {
    pub rule: Rule,
    /// The number of colours, or `u32::MAX` if there are more.
    pub k: u32,
    /// The vertices that constrain each other.
    pub near: Neighbours,
    /// The arcs of a digraph, sorted.
    arcs: Vec<Edge>,
    /// The vertices in the order of a sequential game.
    pub turns: Vec<usize>,
}

impl Board {
    pub fn new(rule: Rule, k: u32, graph: &Graph) -> Self {
        let directed = matches!(rule, Rule::Oriented | Rule::BlueRed);
        let mut arcs = if directed { graph.edges.clone() } else { Vec::new() };
        arcs.sort_unstable();
        Self { rule, k, near: graph.neighbours(), arcs, turns: (0..graph.order).collect() }
    }

    /// The arc that joins two neighbours.
    pub fn arc(&self, u: usize, v: usize) -> Edge {
        if self.arcs.binary_search(&(u, v)).is_ok() { (u, v) } else { (v, u) }
    }

    pub fn carried(&self, colours: &[u32]) -> Carried {
        let arcs = self
            .arcs
            .iter()
            .filter(|&&(u, v)| self.rule == Rule::Oriented && colours[u] != 0 && colours[v] != 0);
        arcs.map(|&(u, v)| ((colours[u], colours[v]), (u, v))).collect()
    }

    /// A fault on an edge at the coloured vertex `v`. `carried` holds at least the arcs that avoid `v`.
    pub fn fault_at(&self, colours: &[u32], carried: &Carried, v: usize) -> Option<Fault> {
        let mut coloured = self.near[v].iter().copied().filter(|&u| colours[u] != 0);
        let alike = |&u: &usize| colours[u] == colours[v];
        match self.rule {
            Rule::Proper | Rule::Distance | Rule::Sequential => {
                coloured.find(alike).map(|u| Fault::SameColour((v, u)))
            }
            Rule::BlueRed => {
                let backward = |&(from, to): &Edge| (colours[from], colours[to]) != (BLUE, RED);
                coloured.map(|u| self.arc(u, v)).find(backward).map(Fault::Backward)
            }
            Rule::Weak => {
                let lonely = |u: usize| self.near[u].iter().all(|&w| colours[w] != 3 - colours[u]);
                let first = coloured.clone().find(alike)?;
                if lonely(v) {
                    return Some(Fault::Lonely((v, first)));
                }
                coloured.filter(alike).find(|&u| lonely(u)).map(|u| Fault::Lonely((u, v)))
            }
            Rule::Oriented => {
                let mut own = Carried::new();
                coloured.map(|u| self.arc(u, v)).find_map(|arc| {
                    let (x, y) = (colours[arc.0], colours[arc.1]);
                    if x == y {
                        return Some(Fault::SameColour(arc));
                    }
                    own.insert((x, y), arc);
                    carried.get(&(y, x)).or(own.get(&(y, x))).map(|&other| Fault::Opposed(arc, other))
                })
            }
        }
    }

    /// Whether the blank vertex `v` can take this colour, when `carried` is that of the legal colouring.
    pub fn fits(&self, colours: &mut [u32], carried: &Carried, v: usize, colour: u32) -> bool {
        colours[v] = colour;
        let fault = self.fault_at(colours, carried, v);
        colours[v] = 0;
        fault.is_none()
    }

    /// The vertices that the player to move may try to colour.
    pub fn candidates(&self, colours: &[u32]) -> Vec<usize> {
        let blank = self.turns.iter().copied().filter(|&v| colours[v] == 0);
        blank.take(if self.rule == Rule::Sequential { 1 } else { usize::MAX }).collect()
    }

    /// The distinct colours next to a vertex, in increasing order.
    pub fn seen(&self, colours: &[u32], v: usize) -> Vec<u32> {
        let mut seen: Vec<u32> =
            self.near[v].iter().map(|&u| colours[u]).filter(|&colour| colour != 0).collect();
        seen.sort_unstable();
        seen.dedup();
        seen
    }

    /// Where neighbours must differ, how many colours each vertex can still take.
    pub fn choices(&self, colours: &[u32]) -> Vec<usize> {
        let left = |v: usize| if colours[v] == 0 { self.k as usize - self.seen(colours, v).len() } else { 0 };
        (0..colours.len()).map(left).collect()
    }
}

/// The graph that joins the vertices at distance 1 to `d`.
pub fn power(graph: &Neighbours, d: usize) -> Result<Graph> {
    let (mut edges, mut reached_from, mut steps) = (Vec::new(), vec![usize::MAX; graph.order()], 0);
    for source in 0..graph.order() {
        let (mut queue, mut next) = (vec![(source, 0)], 0);
        reached_from[source] = source;
        while let Some(&(vertex, distance)) = queue.get(next).filter(|&&(_, distance)| distance < d) {
            let fresh =
                graph[vertex].iter().filter(|&&v| std::mem::replace(&mut reached_from[v], source) != source);
            queue.extend(fresh.map(|&v| (v, distance + 1)));
            (next, steps) = (next + 1, steps + graph[vertex].len());
        }
        edges.extend(queue.into_iter().filter(|&(v, _)| source < v).map(|(v, _)| (source, v)));
        if edges.len() > MAX_EDGES || steps > 30 * MAX_EDGES {
            return Err(Error::budget("the graph has too many pairs of vertices within distance d to list"));
        }
    }
    Ok(Graph { order: graph.order(), edges })
}
