//! Permutations that keep the moves.

use grundy_graphs::{Neighbours, automorphisms};
use hashbrown::HashSet;

/// Each costs time at every option. Any subset of a group is sound, and only merges fewer positions.
const MAX_MAPS: usize = 128;

pub struct Symmetries {
    /// The identity is first.
    maps: Vec<Vec<usize>>,
}

impl Symmetries {
    /// The automorphisms of a coloured graph that pass a test, as they act on its first `order` vertices.
    pub fn of(
        graph: &Neighbours,
        colours: &[u64],
        order: usize,
        mut test: impl FnMut(&[usize]) -> bool,
    ) -> Self {
        let mut maps = vec![Vec::from_iter(0..order)];
        for mut map in automorphisms(graph, colours, MAX_MAPS - 1) {
            if !maps.iter().any(|known| *known == map[..order]) && test(&map) {
                map.truncate(order);
                maps.push(map);
            }
        }
        Self { maps }
    }

    /// A proof takes them only if they are a whole group. Then a part has one name however play has come to it, and a
    /// game can be played from the certificate.
    pub fn usable(&self, is_for_proof: bool) -> &[Vec<usize>] {
        let all = HashSet::<&Vec<usize>>::from_iter(&self.maps);
        let is_closed = |first: &Vec<usize>| {
            self.maps.iter().all(|second| all.contains(&Vec::from_iter(first.iter().map(|&v| second[v]))))
        };
        if !is_for_proof || self.maps.iter().all(is_closed) { &self.maps } else { &self.maps[..1] }
    }
}
