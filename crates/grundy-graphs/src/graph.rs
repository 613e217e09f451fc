//! A graph edge by edge, and as lists of neighbours.

use std::collections::VecDeque;
use std::ops::{Index, Range};

use grundy_core::Call;

/// A graph or digraph on the vertices `0..order`. Loops and repeated edges are kept: each game treats them by its rules.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Graph {
    /// The number of vertices.
    pub order: usize,
    /// The edges or arcs, as listed.
    pub edges: Vec<(usize, usize)>,
}

impl Graph {
    /// The graph in the notation.
    pub fn call(&self) -> Call {
        Call::new("graph", [self.order]).and(self.edges.clone())
    }

    /// The digraph in the notation.
    pub fn directed_call(&self) -> Call {
        Call::new("digraph", [self.order]).and(self.edges.clone())
    }

    /// The graph without directions, loops or repeats.
    pub fn neighbours(&self) -> Neighbours {
        let arcs = || self.edges.iter().filter(|(u, v)| u != v).flat_map(|&(u, v)| [(u, v), (v, u)]);
        let mut ends = vec![0; self.order + 1];
        arcs().for_each(|(u, _)| ends[u] += 1);
        ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
        let mut all = vec![0; ends[self.order]];
        for (u, v) in arcs() {
            all[ends[u]] = v;
            ends[u] += 1;
        }
        let (mut near, mut start) = (Neighbours::with_room(self.order, all.len()), 0);
        for &end in &ends[..self.order] {
            let list = &mut all[std::mem::replace(&mut start, end)..end];
            list.sort_unstable();
            near.push(list.chunk_by(|a, b| a == b).map(|same| same[0]));
        }
        near
    }
}

/// A simple graph. Indexing by a vertex gives its neighbours, in increasing order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Neighbours {
    /// The lists end to end, and where each lies.
    all: Vec<usize>,
    lists: Vec<Range<usize>>,
}

impl Index<usize> for Neighbours {
    type Output = [usize];

    #[inline]
    fn index(&self, vertex: usize) -> &[usize] {
        &self.all[self.lists[vertex].clone()]
    }
}

/// The two connected graphs that have no vertex of degree 3 or more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Course {
    /// A path, which may be a single vertex.
    Path,
    /// A cycle.
    Cycle,
}

/// A connected component.
#[derive(Clone, Debug)]
pub struct Component {
    /// Its vertices: in order along it if it has a course, and otherwise in increasing order.
    pub vertices: Vec<usize>,
    /// Whether it is a path or a cycle.
    pub course: Option<Course>,
}

impl Neighbours {
    fn with_room(order: usize, arcs: usize) -> Self {
        Self { all: Vec::with_capacity(arcs), lists: Vec::with_capacity(order) }
    }

    /// Adds a vertex with these neighbours.
    fn push(&mut self, list: impl Iterator<Item = usize>) {
        let start = self.all.len();
        self.all.extend(list);
        self.all[start..].sort_unstable();
        self.lists.push(start..self.all.len());
    }

    /// The number of vertices.
    pub fn order(&self) -> usize {
        self.lists.len()
    }

    /// The number of edges.
    pub fn size(&self) -> usize {
        self.all.len() / 2
    }

    /// The graph that is left without some edges, whose ends may be in either order.
    pub fn without(&self, mut edges: Vec<(usize, usize)>) -> Self {
        edges.iter_mut().for_each(|edge| *edge = (edge.0.min(edge.1), edge.0.max(edge.1)));
        edges.sort_unstable();
        let mut left = Self::with_room(self.order(), self.all.len());
        for u in 0..self.order() {
            left.push(
                self[u].iter().copied().filter(|&v| edges.binary_search(&(u.min(v), u.max(v))).is_err()),
            );
        }
        left
    }

    /// Whether an edge joins the two vertices.
    pub fn adjacent(&self, u: usize, v: usize) -> bool {
        self[u].binary_search(&v).is_ok()
    }

    /// Each edge once, with its lesser end first, in increasing order.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        (0..self.order()).flat_map(move |u| self[u].iter().filter(move |&&v| u < v).map(move |&v| (u, v)))
    }

    /// The same graph, edge by edge.
    pub fn graph(&self) -> Graph {
        Graph { order: self.order(), edges: self.edges().collect() }
    }

    /// The graph that some distinct vertices induce. Each is renamed by its place in the list.
    pub fn induced(&self, vertices: &[usize]) -> Self {
        let mut places: Vec<(usize, usize)> = vertices.iter().copied().zip(0..).collect();
        places.sort_unstable();
        let place = |v: &usize| places.binary_search_by_key(v, |pair| pair.0).ok().map(|at| places[at].1);
        let mut induced = Self::with_room(vertices.len(), vertices.iter().map(|&u| self[u].len()).sum());
        vertices.iter().for_each(|&u| induced.push(self[u].iter().filter_map(place)));
        induced
    }

    /// The distance of each vertex from one, or `usize::MAX` if no path leads there.
    pub fn distances(&self, from: usize) -> Vec<usize> {
        let (mut distances, mut queue) = (vec![usize::MAX; self.order()], VecDeque::from([from]));
        distances[from] = 0;
        while let Some(vertex) = queue.pop_front() {
            for &other in &self[vertex] {
                if distances[other] == usize::MAX {
                    distances[other] = distances[vertex] + 1;
                    queue.push_back(other);
                }
            }
        }
        distances
    }

    /// The components of the graph that the kept vertices induce.
    pub fn components(&self, kept: impl Fn(usize) -> bool) -> Vec<Component> {
        let mut unseen: Vec<bool> = (0..self.order()).map(&kept).collect();
        let near = |vertex: usize| self[vertex].iter().copied().filter(|&other| kept(other));
        // A depth-first walk from an end of a path, or from anywhere on a cycle, goes along it.
        let ends = (0..self.order()).filter(|&vertex| near(vertex).nth(1).is_none());
        let mut components = Vec::new();
        for seed in ends.chain(0..self.order()) {
            let (mut vertices, mut stack) = (Vec::new(), vec![seed]);
            while let Some(vertex) = stack.pop() {
                if std::mem::take(&mut unseen[vertex]) {
                    vertices.push(vertex);
                    stack.extend(near(vertex).rev().filter(|&other| unseen[other]));
                }
            }
            if vertices.iter().any(|&vertex| near(vertex).nth(2).is_some()) {
                vertices.sort_unstable();
                components.push(Component { vertices, course: None });
            } else if !vertices.is_empty() {
                let course = if near(seed).nth(1).is_none() { Course::Path } else { Course::Cycle };
                components.push(Component { vertices, course: Some(course) });
            }
        }
        components
    }
}
