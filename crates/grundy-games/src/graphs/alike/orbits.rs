//! Sets of vertices up to the automorphisms of a graph.

use grundy_core::{Bits, Budget, Lease};
use grundy_graphs::{Neighbours, automorphisms};

/// Each costs time at every option. Any subset of the group is sound, and only merges fewer sets.
const MAX_AUTOMORPHISMS: usize = 63;

/// Some automorphisms, the identity apart, as tables of the images of each four vertices.
pub struct Orbits<B> {
    /// The images under all of them lie together: first by the four, then by the subset of those.
    images: Vec<B>,
    count: usize,
    _lease: Lease,
}

impl<B: Bits> Orbits<B> {
    pub fn none(budget: &Budget) -> Self {
        Self { images: Vec::new(), count: 0, _lease: budget.empty_lease() }
    }

    /// Those that keep the colours, as many as fit a sixteenth of the memory that is left.
    pub fn new(graph: &Neighbours, colours: &[u64], budget: &Budget) -> Self {
        let rows = 16 * graph.order().div_ceil(4);
        let room = (budget.room() / 16).min(1 << 22) / (rows * size_of::<B>()).max(1);
        let maps =
            if room == 0 { Vec::new() } else { automorphisms(graph, colours, room.min(MAX_AUTOMORPHISMS)) };
        let Ok(lease) = budget.lease(rows * maps.len() * size_of::<B>()) else { return Self::none(budget) };
        let image = |row: usize, map: &[usize]| {
            let vertices = (row as u64 % 16).members().map(|bit| row / 16 * 4 + bit as usize);
            B::of(vertices.filter_map(|vertex| Some(*map.get(vertex)? as u32)))
        };
        let images = (0..rows).flat_map(|row| maps.iter().map(move |map| image(row, map))).collect();
        Self { images, count: maps.len(), _lease: lease }
    }

    /// Gives the images of `set`, always in the same order.
    #[inline]
    pub fn with_images<T>(&self, set: B, read: impl FnOnce(&[B]) -> T) -> T {
        // Most graphs have few symmetries, and a short array is quicker to clear.
        match self.count {
            0 => read(&[]),
            1..8 => read(self.fill(set, &mut [B::EMPTY; 7])),
            _ => read(self.fill(set, &mut [B::EMPTY; MAX_AUTOMORPHISMS])),
        }
    }

    #[inline]
    fn fill<'a>(&self, mut set: B, images: &'a mut [B]) -> &'a [B] {
        let images = &mut images[..self.count];
        while !set.is_empty() {
            let first = set.lowest() & !3;
            let subset = set.word_at(first) as usize & 15;
            let row = &self.images[(4 * first as usize + subset) * self.count..][..self.count];
            images.iter_mut().zip(row).for_each(|(image, &more)| *image = *image | more);
            set = set & !B::below(first + 4);
        }
        images
    }

    /// The least of `set` and its images.
    #[inline]
    pub fn least(&self, set: B) -> B {
        self.with_images(set, |images| images.iter().copied().fold(set, B::min))
    }
}
