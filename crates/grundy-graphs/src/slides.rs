//! Shifts of a part across a graph that repeats itself, as a board does.
//!
//! A slide takes some vertices to earlier ones. It is kept only on a set of vertices where it keeps every arc and every
//! lack of one, so any part within that set is isomorphic to its image.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::fast::FixedState;
use grundy_core::{Bits, Budget, Lease};

use crate::{Neighbours, Orbits};

const MAX_DIRECTIONS: usize = 3;
const MAX_ORDER: usize = 512;
const MAX_STEPS: usize = 64;
const MAX_SHIFTS: usize = 16;
const RECENT: usize = 1 << 14;

/// With more symmetries, to slide each image of a part costs more than it saves.
const MAX_IMAGES: usize = 8;

/// The image of each vertex that has one.
pub type PartialMap = Vec<Option<usize>>;

struct Slide<B> {
    /// The vertices that it takes.
    from: B,
    /// Each goes back by one of a few numbers of places.
    shifts: Vec<(B, u32)>,
}

impl<B: Bits> Slide<B> {
    fn new(map: &PartialMap) -> Option<Self> {
        let mut shifts = BTreeMap::<u32, B>::new();
        for (v, image) in pairs(map) {
            let moved = shifts.entry(v.checked_sub(image).filter(|&by| by > 0)? as u32).or_insert(B::EMPTY);
            *moved = *moved | B::only(v as u32);
        }
        let from = B::of(pairs(map).map(|pair| pair.0 as u32));
        let shifts = Vec::from_iter(shifts.into_iter().map(|(by, moved)| (moved, by)));
        (1..=MAX_SHIFTS).contains(&shifts.len()).then_some(Self { from, shifts })
    }
}

fn pairs(map: &PartialMap) -> impl Iterator<Item = (usize, usize)> {
    map.iter().enumerate().filter_map(|(v, image)| Some((v, (*image)?)))
}

/// Drops the vertex that is in the most faults until there are none. It gives nothing if that leaves less than half.
fn mended(
    mut map: PartialMap,
    links: &Neighbours,
    has_arc: &impl Fn(usize, usize) -> bool,
) -> Option<PartialMap> {
    let order = links.order();
    let is_large = |map: &PartialMap| 2 * pairs(map).count() >= order;
    is_large(&map).then_some(())?;
    let mut sources = vec![None; order];
    pairs(&map).all(|(v, image)| sources[image].replace(v).is_none()).then_some(())?;
    let mut faults = Vec::new();
    for (u, x) in pairs(&map) {
        let near = links[u].iter().copied().chain(links[x].iter().filter_map(|&y| sources[y]));
        let differs = |&v: &usize| map[v].is_some_and(|y| has_arc(u, v) != has_arc(x, y));
        faults.extend(near.filter(differs).map(|v| [u, v]));
    }
    while !faults.is_empty() {
        let mut counts = vec![0; order];
        faults.as_flattened().iter().for_each(|&v| counts[v] += 1);
        let worst = (0..order).max_by_key(|&v| counts[v])?;
        faults.retain(|fault| !fault.contains(&worst));
        map[worst] = None;
        (is_large(&map) && faults.len() < 16 * order).then_some(())?;
    }
    Some(map)
}

/// A guess at a slide that takes `from` to `to`. In a board that is numbered row by row, a slide keeps the order of
/// the neighbours of each vertex that is off the rim.
fn spread(graph: &Neighbours, from: usize, to: usize) -> PartialMap {
    let (mut map, mut open) = (vec![None; graph.order()], vec![(from, to)]);
    while let Some((v, image)) = open.pop() {
        if map[v].is_none() {
            map[v] = Some(image);
            let around = graph[v].iter().copied().zip(graph[image].iter().copied());
            if graph[v].len() == graph[image].len()
                && around.clone().all(|(u, x)| x < u && (u < v) == (x < image))
            {
                open.extend(around);
            }
        }
    }
    map
}

/// A number for this thread that others of its team seldom have. The first thread stays, and its helpers come and go.
fn thread_below(threads: usize) -> usize {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    thread_local!(static NUMBER: usize = COUNT.fetch_add(1, Relaxed));
    match NUMBER.with(|&number| number) {
        number if number == 0 || threads < 2 => 0,
        number => 1 + number % (threads - 1),
    }
}

/// Some slides of one graph, each with its powers.
pub struct Slides<B> {
    /// For each direction, the slides by 1, 2, ... steps. Each takes fewer vertices than the last.
    directions: Vec<Vec<Slide<B>>>,
    /// For each direction, the vertices that one step takes, and those that it gives.
    rooms: Vec<B>,
    /// Some parts that can slide, each with the one that stands for it. Small parts are met again and again.
    /// Threads that shared these would take each other's cache lines, so there is a run for each.
    recent: Vec<Mutex<(B, B)>>,
    _lease: Option<Lease>,
}

impl<B: Bits> Slides<B> {
    /// No slide.
    pub fn none() -> Self {
        Self { directions: Vec::new(), rooms: Vec::new(), recent: Vec::new(), _lease: None }
    }

    /// The largest few of these maps that can be mended into slides of a digraph. `links` are its arcs without their directions.
    pub fn among(
        maps: impl Iterator<Item = PartialMap>,
        links: &Neighbours,
        has_arc: impl Fn(usize, usize) -> bool,
        budget: &Budget,
    ) -> Self {
        let maps =
            maps.take_while(|_| links.order() <= MAX_ORDER).filter_map(|map| mended(map, links, &has_arc));
        let (mut found, mut maps) = (Self::none(), Vec::from_iter(maps));
        // A step along a row or a column takes more vertices than one along a diagonal.
        maps.sort_by_cached_key(|map| std::cmp::Reverse(pairs(map).count()));
        for map in maps {
            let Some(step) = Slide::<B>::new(&map) else { continue };
            // One that moves no new part is made of the others.
            if found.rooms.iter().step_by(2).any(|&from| (step.from & !from).is_empty()) {
                continue;
            }
            found.rooms.extend([step.from, B::of(pairs(&map).map(|pair| pair.1 as u32))]);
            let further = |last: &PartialMap| Some(Vec::from_iter(last.iter().map(|image| map[(*image)?])));
            let powers = std::iter::successors(Some(map.clone()), further).take(MAX_STEPS);
            found.directions.push(powers.map_while(|map| Slide::new(&map)).collect());
            if found.rooms.len() == 2 * MAX_DIRECTIONS {
                break;
            }
        }
        let bytes = budget.threads() * RECENT * size_of::<Mutex<(B, B)>>();
        if !found.rooms.is_empty()
            && bytes < budget.room() / 32
            && let Ok(lease) = budget.lease(bytes)
        {
            found.recent.resize_with(budget.threads() * RECENT, || Mutex::new((B::EMPTY, B::EMPTY)));
            found._lease = Some(lease);
        }
        found
    }

    /// Those that take a vertex near the centre of a graph to one near it.
    pub fn of(graph: &Neighbours, budget: &Budget) -> Self {
        let reach =
            |&v: &usize| graph.distances(v).into_iter().fold(0, |sum: usize, far| sum.saturating_add(far));
        let Some(centre) = (0..graph.order()).take_while(|_| graph.order() <= MAX_ORDER).min_by_key(reach)
        else {
            return Self::none();
        };
        let distances = graph.distances(centre);
        let near = (0..centre).rev().filter(|&v| distances[v] <= 2).take(24);
        Self::among(near.map(|v| spread(graph, centre, v)), graph, |u, v| graph.adjacent(u, v), budget)
    }

    #[inline(always)]
    fn slid(&self, mut part: B) -> B {
        for powers in &self.directions {
            let steps = powers.partition_point(|slide| (part & !slide.from).is_empty());
            if let Some(slide) = powers.get(steps.wrapping_sub(1)) {
                part = slide
                    .shifts
                    .iter()
                    .fold(B::EMPTY, |image, &(moved, by)| image | (part & moved).lowered(by));
            }
        }
        part
    }

    /// A part that is isomorphic to this one, and that most of its shifts and images share. The orbits are the same each time.
    #[inline]
    pub fn least(&self, part: B, orbits: &Orbits<B>) -> B {
        if orbits.count() > MAX_IMAGES || self.rooms.iter().all(|&room| !(part & !room).is_empty()) {
            return orbits.least(part);
        }
        let place = RECENT * thread_below(self.recent.len() / RECENT)
            + FixedState::default().hash_one(part) as usize % RECENT;
        let Some(Ok(mut entry)) = self.recent.get(place).map(Mutex::try_lock) else {
            return self.least_slid(part, orbits);
        };
        if entry.0 != part {
            *entry = (part, self.least_slid(part, orbits));
        }
        entry.1
    }

    fn least_slid(&self, part: B, orbits: &Orbits<B>) -> B {
        let least = |images: &[B]| {
            images[..orbits.count()].iter().fold(!B::EMPTY, |least, &image| least.min(self.slid(image)))
        };
        if orbits.count() <= 4 {
            least(&orbits.images::<4>(part))
        } else {
            least(&orbits.images::<MAX_IMAGES>(part))
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use grundy_core::Limits;

    use super::*;
    use crate::{Graph, canonical};

    /// A board whose cells are joined by these steps, with some edges that are taken out.
    fn board(
        rows: usize,
        columns: usize,
        steps: &[(usize, isize)],
        mut keep: impl FnMut() -> bool,
    ) -> Neighbours {
        let step = |v: usize, &(down, right): &(usize, isize)| {
            let column = (v % columns).checked_add_signed(right).filter(|&column| column < columns)?;
            (v / columns + down < rows).then(|| (v, (v / columns + down) * columns + column))
        };
        let edges = (0..rows * columns).flat_map(|v| steps.iter().filter_map(move |by| step(v, by)));
        Graph { order: rows * columns, edges: edges.filter(|_| keep()).collect() }.neighbours()
    }

    fn least_of(graph: &Neighbours) -> impl Fn(u128) -> u128 + use<> {
        let budget = Budget::new(Limits::with_memory(1 << 26));
        let (orbits, slides) =
            (Orbits::new(graph, &vec![0; graph.order()], &budget), Slides::of(graph, &budget));
        move |set| slides.least(set, &orbits)
    }

    #[test]
    fn a_set_is_isomorphic_to_what_stands_for_it_on_boards_with_flaws() {
        const STEPS: [(usize, isize); 6] = [(0, 1), (1, 0), (1, 1), (1, -1), (0, 2), (1, 2)];
        let (mut rng, budget, mut moved) =
            (fastrand::Rng::with_seed(1), Budget::new(Limits::with_memory(1 << 26)), 0);
        for round in 0..120 {
            let (rows, steps) = (rng.usize(2..8), &STEPS[..rng.usize(2..=6)]);
            let columns = rng.usize(6..=90 / rows);
            let graph = board(rows, columns, steps, || round % 3 == 0 || rng.usize(..80) > 0);
            let least = least_of(&graph);
            let shape = |set: u128| {
                canonical(&graph.induced(&Vec::from_iter(set.members().map(|v| v as usize))), &budget)
                    .unwrap()
            };
            for _ in 0..30 {
                let (row, column) = (rng.usize(..rows), rng.usize(..columns));
                let near = (0..rows * columns)
                    .filter(|v| row.abs_diff(v / columns) < 2 && column.abs_diff(v % columns) < 3);
                let set = u128::of(near.filter(|_| rng.usize(..5) > 0).map(|v| v as u32));
                assert_eq!(shape(least(set)), shape(set), "{set:x} in {graph:?}");
                moved += usize::from(round % 3 > 0 && least(set) != set);
            }
        }
        assert!(moved > 1000, "{moved}");
    }

    #[test]
    fn every_place_of_a_shape_in_a_grid_has_one_key() {
        let least = least_of(&board(5, 20, &[(0, 1), (1, 0)], || true));
        let shapes: [u128; 2] = [0b111 | 0b001 << 20, 0b100 | 0b111 << 20];
        let places = (0..4)
            .flat_map(|row| (0..18).flat_map(move |column| shapes.map(|shape| shape << (20 * row + column))));
        assert_eq!(BTreeSet::from_iter(places.map(least)).len(), 1);
    }
}
