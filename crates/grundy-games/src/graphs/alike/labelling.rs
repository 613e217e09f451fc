//! An order on the vertices of a connected graph that depends little on their names.
//!
//! It is the same for isomorphic trees, and for most other sparse graphs. Nothing rests on that: two graphs are taken
//! to be alike only once their edges have been compared.

use grundy_core::Bits;
use grundy_graphs::Neighbours;

/// Rounds of colour refinement on what is left when all pendant trees are gone.
const ROUNDS: usize = 2;
const UNSEEN: u32 = u32::MAX;

fn mix(x: u64) -> u64 {
    (x ^ x >> 31).wrapping_add(0x632B_E59B_D9B4_E019).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// Buffers, in which the vertices of the part in hand are numbered from 0.
#[derive(Default)]
pub struct Labelling {
    places: Vec<u32>,
    starts: Vec<u32>,
    near: Vec<u32>,
    degrees: Vec<u32>,
    hashes: Vec<u64>,
    next_hashes: Vec<u64>,
    queue: Vec<u32>,
    ranks: Vec<u32>,
}

impl Labelling {
    /// Writes the edges that `part` induces, as pairs of ranks in increasing order.
    pub fn edges<B: Bits>(&mut self, graph: &Neighbours, part: B, edges: &mut Vec<u32>) {
        self.load(graph, part);
        let root = self.colour();
        let Self { starts, near, hashes, queue, ranks, .. } = self;
        ranks.clear();
        ranks.resize(hashes.len(), UNSEEN);
        queue.clear();
        queue.push(root);
        ranks[root as usize] = 0;
        edges.clear();
        for rank in 0..hashes.len() {
            let (vertex, fresh, listed) = (queue[rank] as usize, queue.len(), edges.len());
            let around = &near[starts[vertex] as usize..starts[vertex + 1] as usize];
            queue.extend(around.iter().filter(|&&other| ranks[other as usize] == UNSEEN));
            queue[fresh..].sort_unstable_by_key(|&other| hashes[other as usize]);
            (fresh..queue.len()).for_each(|later| ranks[queue[later] as usize] = later as u32);
            let earlier =
                around.iter().map(|&other| ranks[other as usize]).filter(|&other| other < rank as u32);
            edges.extend(earlier.map(|other| (rank as u32) << 16 | other));
            edges[listed..].sort_unstable();
        }
    }

    fn load<B: Bits>(&mut self, graph: &Neighbours, part: B) {
        let Self { places, starts, near, queue, .. } = self;
        places.resize(places.len().max(graph.order()), UNSEEN);
        queue.clear();
        queue.extend(part.members());
        queue.iter().zip(0..).for_each(|(&vertex, place)| places[vertex as usize] = place);
        near.clear();
        starts.clear();
        starts.push(0);
        for &vertex in queue.iter() {
            near.extend(
                graph[vertex as usize].iter().map(|&other| places[other]).filter(|&place| place != UNSEEN),
            );
            starts.push(near.len() as u32);
        }
        queue.iter().for_each(|&vertex| places[vertex as usize] = UNSEEN);
    }

    /// Gives each vertex a hash that isomorphisms keep, and chooses a root by it: the centre of a tree, or else a
    /// vertex on a cycle or between two.
    fn colour(&mut self) -> u32 {
        let Self { starts, near, degrees, hashes, next_hashes, queue, .. } = self;
        let (order, around) =
            (starts.len() - 1, |v: usize| &near[starts[v] as usize..starts[v + 1] as usize]);
        degrees.clear();
        degrees.extend(starts.windows(2).map(|pair| pair[1] - pair[0]));
        hashes.clear();
        hashes.resize(order, 1);
        queue.clear();
        queue.extend((0..order as u32).filter(|&vertex| degrees[vertex as usize] == 1));
        // The leaves go in layers, each into the hash of its neighbour. A vertex that has gone has the degree UNSEEN.
        let mut gone = 0;
        while gone < queue.len() && order - gone > 2 {
            let layer = gone..queue.len();
            gone = layer.end;
            for place in layer {
                let leaf = queue[place] as usize;
                degrees[leaf] = UNSEEN;
                let parent = around(leaf).iter().map(|&v| v as usize).find(|&v| degrees[v] != UNSEEN);
                let parent = parent.expect("a connected part");
                hashes[parent] = hashes[parent].wrapping_add(mix(mix(hashes[leaf])));
                degrees[parent] -= 1;
                queue.extend((degrees[parent] == 1).then_some(parent as u32));
            }
        }
        for _ in 0..ROUNDS {
            next_hashes.clear();
            next_hashes.extend(hashes.iter().map(|&hash| mix(hash)));
            for vertex in (0..order).filter(|&vertex| degrees[vertex] != UNSEEN) {
                let sum =
                    around(vertex).iter().fold(0u64, |sum, &v| sum.wrapping_add(next_hashes[v as usize]));
                hashes[vertex] = sum ^ next_hashes[vertex] >> 1;
            }
        }
        (0..order).min_by_key(|&vertex| (degrees[vertex], hashes[vertex])).expect("a vertex") as u32
    }
}
