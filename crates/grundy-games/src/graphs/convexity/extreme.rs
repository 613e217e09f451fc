//! The open games, when the extreme vertices cover the graph.

use std::ops::ControlFlow::Continue;

use grundy_core::{Bits, Budget, Flow, Goal, MAX_BITS, ProofStatus, Result, Theorem, WithBits, with_bits};
use grundy_graphs::Neighbours;
use num_bigint::BigUint;

use super::classes::extremes_of_geometry;
use super::space::Space;
use super::tame::Tame;
use super::{Convexity, Position};

/// The paper has the outcomes from the start. See [`value`] for the rest.
pub const EXTREME: Theorem = Theorem {
    id: "cvx/extreme",
    statement: "A vertex is extreme if no set covers it without holding it: under p3 if it has at most one neighbour, and \
                otherwise if its neighbours are a clique. If the extreme and the chosen vertices together cover the graph, an \
                open game ends when the last extreme one is chosen. Until then, with m vertices left, the normal value is \
                m mod 2 and the misère value is the other parity, except that both are 2 if m is even and just one of the m \
                is extreme.",
    status: ProofStatus::Derived,
};

pub const GEOMETRY: Theorem = Theorem {
    id: "cvx/geometry",
    statement: "The extreme vertices cover a convex geometry, so cvx/extreme solves both open games on it. The geometries are \
                the Ptolemaic graphs (geodesic), the chordal graphs (monophonic), the forests of stars (p3) and the \
                trivially perfect graphs (p3*).",
    status: ProofStatus::Proved,
};

/// With e extreme vertices among the m that are left, where `odd` tells of m. There is none if the game is over.
///
/// With e = 1 the options are the end, and m - 1 if m > 1: so the values alternate between fickle 1 and 2. With e > 1
/// and m even, all options are fickle 1. With m odd there is one that keeps e > 1, which is fickle 0, and any other is 2.
pub fn value(odd: bool, extremes: &BigUint) -> Option<Tame> {
    match extremes.bits() {
        0 => None,
        1 if !odd => Some(Tame::firm(2)),
        _ => Some(Tame::parity(odd)),
    }
}

/// The vertices that are not chosen, each with whether it is extreme.
pub struct Extremes(Vec<(usize, bool)>);

impl Extremes {
    fn new(chosen: &[bool], extreme: Vec<bool>) -> Self {
        Self(extreme.into_iter().enumerate().filter(|&(vertex, _)| !chosen[vertex]).collect())
    }

    fn graph(position: &Position) -> Option<Neighbours> {
        (!position.variant.closed).then(|| position.shape.neighbours().ok())?
    }

    pub fn of_geometry(position: &Position) -> Option<Self> {
        let graph = Self::graph(position)?;
        Some(Self::new(&position.marks(&graph), extremes_of_geometry(&graph, position.convexity)?))
    }

    /// Those of any graph, if they cover it together with the chosen vertices.
    pub fn that_cover(position: &Position, budget: &Budget) -> Result<Option<Self>> {
        let Some(graph) = Self::graph(position) else { return Ok(None) };
        let (chosen, extreme) = (position.marks(&graph), extremes(&graph, position.convexity, budget)?);
        let seeds: Vec<usize> = (0..graph.order()).filter(|&v| chosen[v] || extreme[v]).collect();
        let monophonic = position.convexity == Convexity::Monophonic;
        let covered = covers(position, &graph, &seeds, budget)?
            || monophonic
                && seeds.len() > 1
                && graph.order() <= MAX_BITS
                && with_bits(graph.order(), "vertices", Covers(position, &graph, &seeds, budget))??;
        Ok(covered.then(|| Self::new(&chosen, extreme)))
    }

    fn count(&self) -> usize {
        self.0.iter().filter(|(_, extreme)| *extreme).count()
    }

    pub fn value(&self) -> Tame {
        value(self.0.len() % 2 == 1, &self.count().into()).unwrap_or_else(Tame::terminal)
    }

    pub fn choices_to(&self, goal: Goal, to: &mut impl FnMut(BigUint) -> Flow) -> Flow {
        let count @ 1.. = self.count() else { return Continue(()) };
        let after = |left: usize| value(self.0.len().is_multiple_of(2), &left.into());
        let meets = [count, count - 1].map(|left| after(left).unwrap_or_else(Tame::terminal).meets(goal));
        self.0.iter().filter(|(_, extreme)| meets[usize::from(*extreme)]).try_for_each(|&(v, _)| to(v.into()))
    }
}

fn extremes(graph: &Neighbours, convexity: Convexity, budget: &Budget) -> Result<Vec<bool>> {
    let mut extreme: Vec<bool> = (0..graph.order()).map(|vertex| graph[vertex].len() <= 1).collect();
    if convexity == Convexity::P3 {
        return Ok(extreme);
    }
    for vertex in 0..graph.order() {
        budget.poll()?;
        let near = &graph[vertex];
        let joined = |(i, &u): (usize, &usize)| near[..i].iter().all(|&v| graph.adjacent(u, v));
        let least = near.iter().all(|&u| graph[u].len() >= near.len());
        if !extreme[vertex] && least && near.iter().enumerate().all(joined) {
            // Its neighbours of the same degree are its twins.
            extreme[vertex] = true;
            near.iter().filter(|&&u| graph[u].len() == near.len()).for_each(|&twin| extreme[twin] = true);
        }
    }
    Ok(extreme)
}

/// Whether the seeds cover a graph of any size. Of the chordless paths it follows only the shortest.
fn covers(position: &Position, graph: &Neighbours, seeds: &[usize], budget: &Budget) -> Result<bool> {
    let (mut ends, mut open) = (vec![false; graph.order()], seeds.to_vec());
    seeds.iter().for_each(|&seed| ends[seed] = true);
    let (mut covered, mut left) = (ends.clone(), graph.order() - seeds.len());
    while left > 0
        && let Some(from) = open.pop()
    {
        budget.poll()?;
        let counts = |&end: &usize| {
            ends[end] && end != from && (position.convexity == Convexity::P3 || !graph.adjacent(from, end))
        };
        let found = match position.convexity.is_local() {
            true => {
                graph[from].iter().copied().filter(|&v| !covered[v] && graph[v].iter().any(counts)).collect()
            }
            false => on_shortest_paths(graph, from, ends.clone()),
        };
        for vertex in found.into_iter().filter(|&vertex| !std::mem::replace(&mut covered[vertex], true)) {
            left -= 1;
            if position.variant.hull {
                ends[vertex] = true;
                open.push(vertex);
            }
        }
    }
    Ok(left == 0)
}

/// The vertices on the shortest paths from one vertex to the marked ones.
fn on_shortest_paths(graph: &Neighbours, from: usize, mut marked: Vec<bool>) -> Vec<usize> {
    let (mut depth, mut order, mut next) = (vec![usize::MAX; graph.order()], vec![from], 0);
    depth[from] = 0;
    while let Some(&vertex) = order.get(next) {
        next += 1;
        for &other in &graph[vertex] {
            if depth[other] == usize::MAX {
                depth[other] = depth[vertex] + 1;
                order.push(other);
            }
        }
    }
    for &vertex in order.iter().rev() {
        marked[vertex] |= graph[vertex].iter().any(|&other| marked[other] && depth[other] > depth[vertex]);
    }
    order.retain(|&vertex| marked[vertex]);
    order
}

/// The same question by bit sets, which is exact for every convexity.
struct Covers<'a>(&'a Position, &'a Neighbours, &'a [usize], &'a Budget);

impl WithBits for Covers<'_> {
    type Output = Result<bool>;

    fn with<B: Bits>(self) -> Result<bool> {
        let space = Space::<B>::new(self.0, self.1, self.3)?;
        Ok(space.cover(B::of(self.2.iter().map(|&seed| seed as u32))) == space.all)
    }
}
