//! Recognises the graphs on which a convexity is a convex geometry, in about linear time.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use grundy_graphs::Neighbours;
use hashbrown::HashMap;

use super::Convexity;

/// Whether each vertex is extreme, if the convexity is a convex geometry on this graph.
pub fn extremes_of_geometry(graph: &Neighbours, convexity: Convexity) -> Option<Vec<bool>> {
    let (vertices, degree) = (0..graph.order(), |vertex: usize| graph[vertex].len());
    if convexity == Convexity::P3 {
        let stars = graph.edges().all(|(u, v)| degree(u) == 1 || degree(v) == 1);
        return stars.then(|| vertices.map(|vertex| degree(vertex) <= 1).collect());
    }
    let order = if convexity == Convexity::P3Star { by_degree(graph) } else { by_cardinality(graph) };
    let mut rank = vec![0; graph.order()];
    order.iter().enumerate().for_each(|(place, &vertex)| rank[vertex] = place);
    let rank = &rank;
    let below = |vertex: usize, end: usize| graph[vertex].iter().copied().filter(move |&u| rank[u] < end);
    let last = |vertex: usize, end: usize| below(vertex, end).max_by_key(|&u| rank[u]);
    // If the earlier neighbours of each vertex are a clique, so is any set whose last member is adjacent to the others.
    let is_clique = |vertex: usize, end: usize| {
        last(vertex, end).is_none_or(|last| below(vertex, end).all(|u| u == last || graph.adjacent(last, u)))
    };
    // In a trivially perfect graph the earlier neighbours of a vertex are its ancestors in a forest.
    let nested = |vertex: usize| {
        let depth = |vertex: usize| below(vertex, rank[vertex]).count();
        last(vertex, rank[vertex]).is_none_or(|parent| depth(vertex) == depth(parent) + 1)
    };
    let chordal = vertices.clone().all(|vertex| is_clique(vertex, rank[vertex]));
    let holds = chordal
        && match convexity {
            Convexity::Geodesic => is_distance_hereditary(graph),
            Convexity::P3Star => vertices.clone().all(nested),
            _ => true,
        };
    holds.then(|| vertices.map(|vertex| is_clique(vertex, usize::MAX)).collect())
}

fn by_degree(graph: &Neighbours) -> Vec<usize> {
    let mut order: Vec<usize> = (0..graph.order()).collect();
    order.sort_by_key(|&vertex| Reverse(graph[vertex].len()));
    order
}

/// Maximum cardinality search (Tarjan and Yannakakis, 1984): the next vertex has the most earlier neighbours.
/// Those of each vertex are then a clique exactly when the graph is chordal.
fn by_cardinality(graph: &Neighbours) -> Vec<usize> {
    let (mut order, mut counts) = (Vec::new(), vec![Some(0); graph.order()]);
    let mut buckets: Vec<Vec<usize>> = vec![(0..graph.order()).collect()];
    while let Some(bucket) = buckets.last_mut() {
        let Some(vertex) = bucket.pop() else {
            buckets.pop();
            continue;
        };
        if counts[vertex].take().is_none() {
            continue;
        }
        order.push(vertex);
        for &other in &graph[vertex] {
            let Some(count) = &mut counts[other] else { continue };
            *count += 1;
            buckets.resize(buckets.len().max(*count + 1), Vec::new());
            buckets[*count].push(other);
        }
    }
    order
}

/// Whether removing leaves and twins leaves nothing (Bandelt and Mulder, 1986). A chordal graph is then Ptolemaic.
/// Hashes of the neighbourhoods only propose twins, which are compared before one is removed.
fn is_distance_hereditary(graph: &Neighbours) -> bool {
    let vertices = 0..graph.order();
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let tags: Vec<u64> = vertices.clone().map(|vertex| hasher.hash_one(vertex)).collect();
    let mut hashes: Vec<u64> =
        vertices.clone().map(|vertex| graph[vertex].iter().fold(0, |hash, &u| hash ^ tags[u])).collect();
    let mut degrees: Vec<usize> = vertices.clone().map(|vertex| graph[vertex].len()).collect();
    let (mut present, mut queued) = (vec![true; graph.order()], vec![true; graph.order()]);
    // Each vertex that is present is in the queue, or is filed under its open and its closed neighbourhood.
    let (mut queue, mut filed) = (vertices.collect::<VecDeque<_>>(), HashMap::<u64, usize>::new());
    while let Some(vertex) = queue.pop_front() {
        queued[vertex] = false;
        let keys = [hashes[vertex], hashes[vertex] ^ tags[vertex]];
        let is_twin = |&twin: &usize| {
            let shared = |&u: &usize| !present[u] || u == twin || graph.adjacent(twin, u);
            degrees[twin] == degrees[vertex] && graph[vertex].iter().all(shared)
        };
        if degrees[vertex] > 1 && !keys.iter().filter_map(|key| filed.get(key)).any(is_twin) {
            filed.extend(keys.map(|key| (key, vertex)));
            continue;
        }
        present[vertex] = false;
        for &other in graph[vertex].iter().filter(|&&other| present[other]) {
            if !std::mem::replace(&mut queued[other], true) {
                filed.remove(&hashes[other]);
                filed.remove(&(hashes[other] ^ tags[other]));
                queue.push_back(other);
            }
            hashes[other] ^= tags[vertex];
            degrees[other] -= 1;
        }
    }
    !present.contains(&true)
}
