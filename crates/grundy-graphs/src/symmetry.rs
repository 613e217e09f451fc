//! Automorphisms, by backtracking within the classes of colour refinement.
//!
//! Each search gives up after a number of steps in proportion to the graph. So what it finds is an automorphism, and
//! finding none proves nothing.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::Neighbours;

const NONE: usize = usize::MAX;

/// At most `most` automorphisms that keep the colours, each as its list of images. The identity is left out.
pub fn automorphisms(graph: &Neighbours, colours: &[u64], most: usize) -> Vec<Vec<usize>> {
    let mut found = Vec::new();
    Search::new(graph, &refine(graph, colours), None).run(&|_, _| true, &mut |images| {
        if images.iter().enumerate().any(|(vertex, &image)| vertex != image) {
            found.push(images.to_vec());
        }
        if found.len() < most { Continue(()) } else { Break(()) }
    });
    found
}

/// An automorphism that is its own inverse, keeps the colours, fixes at most `fixed` vertices, and swaps only
/// pairs that `may_swap` accepts.
pub fn involution(
    graph: &Neighbours,
    colours: &[u64],
    fixed: usize,
    may_swap: impl Fn(usize, usize) -> bool,
) -> Option<Vec<usize>> {
    if fixed == 0 && graph.order() % 2 == 1 {
        return None;
    }
    let (classes, mut found) = (refine(graph, colours), None);
    let mut search = Search::new(graph, &classes, Some(fixed));
    // Each class of odd size holds a fixed vertex.
    if search.members.iter().filter(|class| class.len() % 2 == 1).count() <= fixed {
        search.run(&may_swap, &mut |images| {
            found = Some(images.to_vec());
            Break(())
        });
    }
    found
}

/// Numbers classes of vertices from 0, so that no automorphism that keeps the colours mixes two classes.
fn refine(graph: &Neighbours, colours: &[u64]) -> Vec<usize> {
    const ROUNDS: usize = 24;
    let mix = |x: u64| (x ^ x >> 29).wrapping_add(0x632B_E59B_D9B4_E019).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let (mut hashes, mut distinct) = (colours.to_vec(), Vec::new());
    for _ in 0..ROUNDS {
        let around =
            |v: usize| graph[v].iter().fold(mix(!hashes[v]), |sum, &u| sum.wrapping_add(mix(hashes[u])));
        hashes = (0..graph.order()).map(|v| mix(around(v))).collect();
        // The colours go along, so that a clash of hashes cannot merge two of them.
        let mut sorted: Vec<(u64, u64)> = hashes.iter().copied().zip(colours.iter().copied()).collect();
        sorted.sort_unstable();
        sorted.dedup();
        if std::mem::replace(&mut distinct, sorted).len() == distinct.len() {
            break;
        }
    }
    hashes
        .iter()
        .zip(colours)
        .map(|(&hash, &colour)| distinct.partition_point(|&other| other < (hash, colour)))
        .collect()
}

struct Search<'a> {
    graph: &'a Neighbours,
    classes: &'a [usize],
    members: Vec<Vec<usize>>,
    images: Vec<usize>,
    taken: Vec<bool>,
    /// For an involution, the vertices that may still be fixed.
    fixed: Option<usize>,
    /// For each of the first few choices, the distances from its vertex and from its image. They show a wrong choice
    /// long before the edges would.
    landmarks: Vec<[Vec<usize>; 2]>,
    steps: usize,
}

impl<'a> Search<'a> {
    fn new(graph: &'a Neighbours, classes: &'a [usize], fixed: Option<usize>) -> Self {
        let mut members = vec![Vec::new(); classes.iter().max().map_or(0, |last| last + 1)];
        classes.iter().enumerate().for_each(|(vertex, &class)| members[class].push(vertex));
        let (images, taken) = (vec![NONE; graph.order()], vec![false; graph.order()]);
        Self { graph, classes, members, images, taken, fixed, landmarks: Vec::new(), steps: 0 }
    }

    /// The vertices breadth first from the rarest, each with an earlier neighbour if it has one.
    fn walk(&self) -> Vec<(usize, usize)> {
        let mut seeds: Vec<usize> = (0..self.graph.order()).collect();
        seeds.sort_by_key(|&vertex| self.members[self.classes[vertex]].len());
        let (mut walk, mut seen, mut next) = (Vec::new(), vec![false; seeds.len()], 0);
        for seed in seeds {
            if !std::mem::replace(&mut seen[seed], true) {
                walk.push((seed, NONE));
            }
            while let Some(&(parent, _)) = walk.get(next) {
                let fresh = self.graph[parent].iter().filter(|&&v| !std::mem::replace(&mut seen[v], true));
                walk.extend(fresh.map(|&v| (v, parent)));
                next += 1;
            }
        }
        walk
    }

    /// Maps `vertex` to `image`, if that keeps both edges and non-edges among the vertices mapped so far.
    fn map(&mut self, vertex: usize, image: usize) -> bool {
        self.steps += self.graph[vertex].len();
        let mapped = self.graph[vertex].iter().map(|&u| self.images[u]).filter(|&other| other != NONE);
        let fits = self.landmarks.iter().all(|[before, after]| before[vertex] == after[image])
            && mapped.clone().all(|other| self.graph.adjacent(image, other))
            && mapped.count() == self.graph[image].iter().filter(|&&u| self.taken[u]).count();
        if fits {
            (self.images[vertex], self.taken[image]) = (image, true);
        }
        fits
    }

    fn unmap(&mut self, vertex: usize) {
        self.taken[std::mem::replace(&mut self.images[vertex], NONE)] = false;
    }

    fn assign(&mut self, vertex: usize, image: usize, may_swap: &dyn Fn(usize, usize) -> bool) -> bool {
        self.steps += 1;
        let fixed = self.fixed;
        match fixed {
            _ if self.taken[image] || self.classes[vertex] != self.classes[image] => false,
            None => self.map(vertex, image),
            Some(left) if vertex == image => {
                let fits = left > 0 && self.map(vertex, image);
                self.fixed = Some(left - usize::from(fits));
                fits
            }
            Some(_) if !may_swap(vertex, image) || !self.map(vertex, image) => false,
            Some(_) => {
                let fits = self.map(image, vertex);
                if !fits {
                    self.unmap(vertex);
                }
                fits
            }
        }
    }

    fn retract(&mut self, vertex: usize) {
        match (self.fixed, self.images[vertex]) {
            (Some(left), image) if image == vertex => self.fixed = Some(left + 1),
            (Some(_), image) => self.unmap(image),
            (None, _) => {}
        }
        self.unmap(vertex);
    }

    fn run(
        &mut self,
        may_swap: &dyn Fn(usize, usize) -> bool,
        each: &mut dyn FnMut(&[usize]) -> ControlFlow<()>,
    ) {
        let walk = self.walk();
        let size: usize = (0..walk.len()).map(|vertex| 1 + self.graph[vertex].len()).sum();
        let patience = (2000 * size).min(1_000_000 + 50 * size);
        let landmarks = walk.len().checked_ilog2().unwrap_or(0).min(8) as usize;
        // Each choice made is a place in the walk and the candidate to try after it.
        let (mut choices, mut place, mut next) = (Vec::new(), 0, 0);
        while self.steps <= patience {
            let candidate = match walk.get(place) {
                Some(&(vertex, _)) if self.images[vertex] != NONE => {
                    (place, self.steps) = (place + 1, self.steps + 1);
                    continue;
                }
                Some(&(vertex, NONE)) => self.members[self.classes[vertex]].get(next).copied(),
                Some(&(_, parent)) => self.graph[self.images[parent]].get(next).copied(),
                None if each(&self.images).is_break() => return,
                None => None,
            };
            next += 1;
            match candidate {
                Some(image) if self.assign(walk[place].0, image, may_swap) => {
                    if choices.len() < landmarks {
                        self.landmarks.push([walk[place].0, image].map(|from| self.graph.distances(from)));
                        self.steps += size;
                    }
                    choices.push((place, next));
                    (place, next) = (place + 1, 0);
                }
                Some(_) => {}
                None => {
                    let Some(last) = choices.pop() else { return };
                    (place, next) = last;
                    self.landmarks.truncate(choices.len());
                    self.retract(walk[place].0);
                }
            }
        }
    }
}
