//! An order of the vertices with a narrow frontier. It decides only how long a search takes.
//!
//! Once the first vertices are decided, what is left depends on them only through the frontier, so a cache
//! meets few different remainders.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use grundy_core::{Budget, Result};

use super::lists::{Lists, poll_at};

/// The steps that may go into trying other starts.
const EFFORT: usize = 300_000;

/// A line-up of the vertices.
pub struct Order {
    pub vertices: Vec<u32>,
    /// For each vertex, the round of halving in which it separates a long thin stretch, or `u8::MAX`.
    pub rounds: Vec<u8>,
    /// The size of the largest frontier.
    pub width: usize,
}

/// A connected graph in a row, with the size of the frontier after each vertex.
type Sweep = Vec<(u32, usize)>;

#[derive(Clone, Copy, Default)]
struct Visit {
    /// The sweep that the rest is about.
    sweep: usize,
    placed: bool,
    /// It is placed, or on the frontier.
    seen: bool,
    seen_neighbours: usize,
    placed_neighbours: usize,
}

struct Sweeper<'a> {
    graph: &'a Lists,
    visits: Vec<Visit>,
    sweeps: usize,
}

impl Sweeper<'_> {
    fn visit(&mut self, vertex: u32) -> &mut Visit {
        let visit = &mut self.visits[vertex as usize];
        if visit.sweep != self.sweeps {
            *visit = Visit { sweep: self.sweeps, ..Visit::default() };
        }
        visit
    }

    /// Always takes the vertex of the frontier that adds least to it. Ties go to the newest, or the oldest.
    fn sweep(&mut self, start: u32, newest: bool, budget: &Budget) -> Result<Sweep> {
        self.sweeps += 1;
        let (graph, mut sweep, mut heap) = (self.graph, Sweep::new(), BinaryHeap::new());
        let (mut seen, mut clock, mut next) = (0, 0i64, Some(start));
        let mut touched = Vec::new();
        while let Some(vertex) = next {
            poll_at(sweep.len(), budget)?;
            self.visit(vertex).placed = true;
            for &near in graph[vertex].iter().chain([&vertex]) {
                self.visit(near).placed_neighbours += 1;
                touched.push(near);
                if !std::mem::replace(&mut self.visit(near).seen, true) {
                    seen += 1;
                    graph[near].iter().for_each(|&far| self.visit(far).seen_neighbours += 1);
                    touched.extend(&graph[near]);
                }
            }
            for other in touched.drain(..) {
                let visit = *self.visit(other);
                if visit.seen && !visit.placed {
                    clock += if newest { 1 } else { -1 };
                    let unseen = graph[other].len() - visit.seen_neighbours;
                    heap.push((Reverse(unseen as u32), visit.placed_neighbours as u32, clock, other));
                }
            }
            sweep.push((vertex, seen - sweep.len() - 1));
            next = std::iter::from_fn(|| heap.pop()).map(|entry| entry.3).find(|&v| !self.visit(v).placed);
        }
        Ok(sweep)
    }
}

/// Roughly the number of remainders that a search along the sweep meets.
fn cost(sweep: &Sweep) -> f64 {
    sweep.iter().map(|&(_, frontier)| 2f64.powi(frontier.min(900) as i32)).sum()
}

/// `graph` lists each edge at both ends.
pub fn order(graph: &Lists, budget: &Budget) -> Result<Order> {
    let count = graph.count() as usize;
    let _room = budget.lease(160 * count + 64 * graph.size())?;
    let mut sweeper = Sweeper { graph, visits: vec![Visit::default(); count], sweeps: 0 };
    let (mut row, tries) = (Sweep::with_capacity(count), (EFFORT / (count + graph.size() + 1)).max(2));
    for seed in 0..graph.count() {
        poll_at(seed as usize, budget)?;
        if sweeper.visits[seed as usize].sweep > 0 {
            continue;
        }
        let mut best = sweeper.sweep(seed, true, budget)?;
        // The end of a sweep is far out, so it is the first of the other starts.
        let starts: Vec<u32> =
            best.iter().rev().step_by(best.len().div_ceil(tries / 2)).map(|v| v.0).collect();
        for (start, newest) in starts.into_iter().flat_map(|start| [(start, true), (start, false)]) {
            budget.poll()?;
            let sweep = sweeper.sweep(start, newest, budget)?;
            if cost(&sweep) < 0.99 * cost(&best) {
                best = sweep;
            }
        }
        row.extend(best);
    }
    let width = row.iter().map(|&(_, frontier)| frontier).max().unwrap_or(0);
    Ok(Order {
        rounds: halve(graph, &row),
        vertices: row.into_iter().map(|(vertex, _)| vertex).collect(),
        width,
    })
}

/// Each step of a search reads all that is left, so a long thin graph would take quadratic time from one end.
/// Deciding both ends of the edges across its middle splits it in two.
fn halve(graph: &Lists, row: &Sweep) -> Vec<u8> {
    let mut places = vec![0; row.len()];
    row.iter().enumerate().for_each(|(place, &(vertex, _))| places[vertex as usize] = place);
    let mut rounds = vec![u8::MAX; row.len()];
    let mut stretches = vec![(0..row.len(), 0)];
    while let Some((stretch, round)) = stretches.pop() {
        let (third, middle) = (stretch.len() / 3, stretch.start.midpoint(stretch.end));
        let cuts = (stretch.start + third..stretch.end - third).filter(|_| third > 4);
        let Some(cut) = cuts.min_by_key(|&cut| (row[cut - 1].1, cut.abs_diff(middle))) else { continue };
        let is_left = |vertex: u32| places[vertex as usize] < cut;
        let crosses =
            |&u: &u32| rounds[u as usize] == u8::MAX && graph[u].iter().any(|&v| is_left(u) != is_left(v));
        let separator: Vec<u32> = row[stretch.clone()].iter().map(|v| v.0).filter(crosses).collect();
        if separator.len() + 2 < stretch.len().ilog2() as usize {
            separator.iter().for_each(|&vertex| rounds[vertex as usize] = round);
            stretches.extend([(stretch.start..cut, round + 1), (cut..stretch.end, round + 1)]);
        }
    }
    rounds
}
