//! Sets of vertices up to the automorphisms of a graph.
//!
//! Each vertex has a short random label, and the print of a set is the XOR of its labels. Of the images of a set, the
//! one with the least print stands for all. The prints of eight images fit one vector, and only that one image is built.

use grundy_core::{Bits, Budget, Lease, Result};

use crate::{Neighbours, automorphisms};

/// The identity among them. Each costs time at every option. Any subset of the group is sound, and only merges fewer sets.
const MAX_AUTOMORPHISMS: usize = 128;
const MAX_BYTES: usize = 1 << 22;

type Prints = [i16; 8];

/// Certificates hold the sets that these choose, so they must not change.
fn label(vertex: u32) -> i16 {
    let spread = (u64::from(vertex) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((spread ^ spread >> 29).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 48) as i16
}

/// Tables with a row for each subset of each four vertices.
pub struct Orbits<B> {
    rows: usize,
    /// The automorphisms, with the identity first. There are none if that is all.
    count: usize,
    /// By automorphism, and then by row.
    images: Vec<B>,
    /// By row, and then by automorphism. The identity fills the spare places.
    prints: Vec<Prints>,
    _lease: Lease,
}

/// The vectors in a row of prints. Only a few lengths are compiled.
fn vectors(count: usize) -> usize {
    if count <= 8 { 1 } else { count.div_ceil(16) * 2 }
}

impl<B: Bits> Orbits<B> {
    /// The identity alone.
    pub fn none(budget: &Budget) -> Self {
        Self { rows: 0, count: 0, images: Vec::new(), prints: Vec::new(), _lease: budget.empty_lease() }
    }

    /// Those that keep the colours. Except for a proof, they take at most a sixteenth of the memory that is left.
    pub fn new(graph: &Neighbours, colours: &[u64], budget: &Budget) -> Self {
        let rows = 16 * graph.order().div_ceil(4);
        let bytes =
            if budget.normal_form().is_some() { MAX_BYTES } else { MAX_BYTES.min(budget.room() / 16) };
        let most = (bytes / (rows * (size_of::<B>() + 2)).max(1)).min(MAX_AUTOMORPHISMS);
        let mut maps = vec![Vec::from_iter(0..graph.order())];
        if most > 1 {
            maps.extend(automorphisms(graph, colours, most - 1));
        }
        Self::of(&maps, budget).unwrap_or_else(|_| Self::none(budget))
    }

    /// These, each as its list of images. The identity is first, and there are at most 128.
    pub fn of(maps: &[Vec<usize>], budget: &Budget) -> Result<Self> {
        let (count, vectors, rows) = (maps.len(), vectors(maps.len()), 16 * maps[0].len().div_ceil(4));
        if count == 1 {
            return Ok(Self::none(budget));
        }
        let lease = budget.lease(rows * (count * size_of::<B>() + vectors * size_of::<Prints>()))?;
        let image = |row: usize, map: &[usize]| {
            let vertices = (row as u64 % 16).members().map(|bit| row / 16 * 4 + bit as usize);
            B::of(vertices.filter_map(|vertex| Some(*map.get(vertex)? as u32)))
        };
        let images: Vec<B> = maps.iter().flat_map(|map| (0..rows).map(move |row| image(row, map))).collect();
        let print = |row: usize, map: usize| {
            images[if map < count { map * rows + row } else { row }]
                .members()
                .fold(0, |print, v| print ^ label(v))
        };
        let prints = (0..rows * vectors)
            .map(|place| std::array::from_fn(|lane| print(place / vectors, place % vectors * 8 + lane)))
            .collect();
        Ok(Self { rows, count, images, prints, _lease: lease })
    }

    /// The number of automorphisms.
    pub fn count(&self) -> usize {
        self.count.max(1)
    }

    /// Gives the rows whose union is `set`.
    #[inline(always)]
    fn each_row(&self, set: B, mut row: impl FnMut(usize)) {
        for start in (0..B::WIDTH.min(self.rows as u32 / 4)).step_by(64) {
            let mut word = set.word_at(start);
            while word != 0 {
                let first = word.lowest() & !3;
                row((4 * (start + first)) as usize + (word >> first & 15) as usize);
                word &= !(15 << first);
            }
        }
    }

    /// The image under the automorphism at this place.
    #[inline]
    pub fn image(&self, set: B, map: usize) -> B {
        if map == 0 {
            return set;
        }
        let (rows, mut image) = (&self.images[map * self.rows..], B::EMPTY);
        self.each_row(set, |row| image = image | rows[row]);
        image
    }

    /// The images under the first `N` automorphisms. The last fills the spare places.
    #[inline(always)]
    pub fn images<const N: usize>(&self, set: B) -> [B; N] {
        let (mut images, starts) =
            ([B::EMPTY; N], std::array::from_fn::<_, N, _>(|map| map.min(self.count() - 1) * self.rows));
        self.each_row(set, |row| {
            (1..N).for_each(|map| images[map] = images[map] | self.images[starts[map] + row])
        });
        if self.count == 0 {
            [set; N]
        } else {
            std::array::from_fn(|map| if map == 0 { set } else { images[map] })
        }
    }

    /// The image of `set` with the least print. If there are several, it is the least of them.
    #[inline]
    pub fn least(&self, set: B) -> B {
        match vectors(self.count) {
            _ if self.count == 0 => set,
            1 => self.least_in::<1>(set),
            2 => self.least_in::<2>(set),
            4 => self.least_in::<4>(set),
            6 => self.least_in::<6>(set),
            8 => self.least_in::<8>(set),
            10 => self.least_in::<10>(set),
            12 => self.least_in::<12>(set),
            14 => self.least_in::<14>(set),
            _ => self.least_in::<16>(set),
        }
    }

    fn least_in<const N: usize>(&self, set: B) -> B {
        let (table, mut prints) = (self.prints.as_chunks::<N>().0, [[0; 8]; N]);
        self.each_row(set, |row| {
            let row = table[row].as_flattened();
            prints.as_flattened_mut().iter_mut().zip(row).for_each(|(print, more)| *print ^= more);
        });
        let prints = prints.as_flattened();
        let least = prints.iter().fold(i16::MAX, |least, &print| least.min(print));
        // This loop has no branch, so it becomes vector code. Most sets have one such image.
        let (mut first, mut last, count) = (i16::MAX, 0, self.count as i16);
        for (&print, map) in prints.iter().zip(0i16..) {
            let is_least = -i16::from((print == least) & (map < count));
            (first, last) = (first.min(map | !is_least & i16::MAX), last.max(map & is_least));
        }
        self.least_among(set, &prints[..=last as usize], first as usize)
    }

    /// The least of the images that have the same print as that under `first`. One copy serves every length of row.
    #[inline(never)]
    fn least_among(&self, set: B, prints: &[i16], first: usize) -> B {
        let later = (first + 1..prints.len()).filter(|&map| prints[map] == prints[first]);
        later.fold(self.image(set, first), |best, map| best.min(self.image(set, map)))
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::{Limits, Words};

    use super::*;
    use crate::Graph;

    fn on_a_cycle<B: Bits>(order: usize, rng: &mut fastrand::Rng) {
        let graph = Graph { order, edges: (0..order).map(|v| (v, (v + 1) % order)).collect() }.neighbours();
        let orbits = Orbits::<B>::new(&graph, &vec![0; order], &Budget::new(Limits::with_memory(1 << 28)));
        let order = order as u32;
        for round in 0..50 {
            // Every third set repeats along the cycle, so that prints tie.
            let (word, period) = (rng.u64(..), if round % 3 == 0 { 4 } else { 64 });
            let set = B::of((0..order).filter(|v| word.has(v % period)));
            let images: Vec<B> = (0..order)
                .flat_map(|turn| {
                    [1, order - 1].map(|way| B::of(set.members().map(|v| (v * way + turn) % order)))
                })
                .collect();
            let rank = |image: &B| (image.members().fold(0, |print, v| print ^ label(v)), *image);
            if 2 * order as usize <= MAX_AUTOMORPHISMS {
                assert_eq!(Some(orbits.least(set)), images.into_iter().min_by_key(rank), "{order}, {set:?}");
            } else {
                assert!(images.contains(&orbits.least(set)), "{order}, {set:?}");
            }
        }
    }

    #[test]
    fn the_stand_in_is_the_image_with_the_least_print() {
        let mut rng = fastrand::Rng::with_seed(1);
        [3, 4, 5, 16, 17, 32, 41, 49, 64].into_iter().for_each(|order| on_a_cycle::<u64>(order, &mut rng));
        [12, 65, 128].into_iter().for_each(|order| on_a_cycle::<u128>(order, &mut rng));
        [40, 129, 256].into_iter().for_each(|order| on_a_cycle::<Words<4>>(order, &mut rng));
    }
}
