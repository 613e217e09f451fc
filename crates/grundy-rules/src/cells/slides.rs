//! Shifts of a part across the board.
//!
//! A slide takes each move to the one whose cells are a fixed number earlier. It is kept only on a set of moves where it
//! keeps every arc and every lack of one, so any part within that set has the same tree as its image.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Mutex;

use foldhash::fast::FixedState;
use grundy_core::{Bits, Budget, Lease, Result};
use grundy_graphs::Orbits;
use hashbrown::HashMap;

use super::node_kayles::Conflicts;

/// A row of a board is no longer than this.
const MAX_DISTANCE: u32 = 64;
const MAX_SLIDES: usize = 3;
const MAX_MOVES: usize = 512;
const RECENT: usize = 1 << 12;

/// With more symmetries, to slide each image of a part costs more than it saves.
const MAX_IMAGES: usize = 8;

struct Slide<B> {
    /// The moves that it takes, and those that it gives.
    from: B,
    to: B,
    /// The moves are in the order of their cells, so each goes back by one of a few numbers of places.
    shifts: Vec<(B, u32)>,
}

pub struct Slides<B> {
    slides: Vec<Slide<B>>,
    /// Some parts that can slide, each with the one that stands for it. Small parts are met again and again.
    recent: Vec<Mutex<(B, B)>>,
    _lease: Lease,
}

impl<B: Bits> Slide<B> {
    /// It drops the move that is in the most faults until there are none. It gives nothing if that leaves less than half.
    fn new(conflicts: &Conflicts, by_cells: &HashMap<&[u32], usize>, distance: u32) -> Option<Self> {
        let (order, links) = (conflicts.changes.len(), conflicts.links());
        let image = |cells: &Vec<u32>| {
            let earlier: Vec<u32> =
                cells.iter().map(|cell| cell.checked_sub(distance)).collect::<Option<_>>()?;
            by_cells.get(&earlier[..]).copied()
        };
        let images = Vec::from_iter(conflicts.changes.iter().map(image));
        let mut pairs = Vec::from_iter((0..order).filter_map(|v| Some((v, images[v]?))));
        (2 * pairs.len() >= order).then_some(())?;
        let mut sources = vec![None; order];
        pairs.iter().for_each(|&(v, image)| sources[image] = Some(v));
        let mut faults = Vec::new();
        for &(u, x) in &pairs {
            let near = links[u].iter().copied().chain(links[x].iter().filter_map(|&y| sources[y]));
            let differs =
                |&v: &usize| images[v].is_some_and(|y| conflicts.has_arc(u, v) != conflicts.has_arc(x, y));
            faults.extend(near.filter(differs).map(|v| [u, v]));
        }
        while !faults.is_empty() {
            let mut counts = vec![0; order];
            faults.as_flattened().iter().for_each(|&v| counts[v] += 1);
            let worst = (0..order).max_by_key(|&v| counts[v])?;
            faults.retain(|fault| !fault.contains(&worst));
            pairs.retain(|pair| pair.0 != worst);
            (2 * pairs.len() >= order && faults.len() < 16 * order).then_some(())?;
        }
        let [from, to] = [|pair: &(usize, usize)| pair.0, |pair: &(usize, usize)| pair.1]
            .map(|side| B::of(pairs.iter().map(|pair| side(pair) as u32)));
        let mut shifts = BTreeMap::<u32, B>::new();
        for (v, image) in pairs {
            let moved = shifts.entry(v.checked_sub(image)? as u32).or_insert(B::EMPTY);
            *moved = *moved | B::only(v as u32);
        }
        Some(Self { from, to, shifts: shifts.into_iter().map(|(by, moved)| (moved, by)).collect() })
    }
}

impl<B: Bits> Slides<B> {
    pub fn none(budget: &Budget) -> Self {
        Self { slides: Vec::new(), recent: Vec::new(), _lease: budget.empty_lease() }
    }

    pub fn of(conflicts: &Conflicts, budget: &Budget) -> Result<Self> {
        let by_cells =
            conflicts.changes.iter().enumerate().map(|(index, cells)| (&cells[..], index)).collect();
        let mut slides = Vec::<Slide<B>>::new();
        for distance in (1..=MAX_DISTANCE).filter(|_| conflicts.changes.len() <= MAX_MOVES) {
            // One that moves no new part is made of the others.
            let is_new = |slide: &Slide<B>| slides.iter().all(|other| !(slide.from & !other.from).is_empty());
            let slide =
                (slides.len() < MAX_SLIDES).then(|| Slide::new(conflicts, &by_cells, distance)).flatten();
            slides.extend(slide.filter(is_new));
        }
        let entries = if slides.is_empty() || budget.room() < 1 << 24 { 1 } else { RECENT };
        let lease = budget.lease(entries * size_of::<Mutex<(B, B)>>())?;
        Ok(Self {
            slides,
            recent: (0..entries).map(|_| Mutex::new((B::EMPTY, B::EMPTY))).collect(),
            _lease: lease,
        })
    }

    /// Each slide lowers the cells, so this ends.
    fn slid(&self, mut part: B) -> B {
        while let Some(slide) = self.slides.iter().find(|slide| (part & !slide.from).is_empty()) {
            part =
                slide.shifts.iter().fold(B::EMPTY, |image, &(moved, by)| image | (part & moved).lowered(by));
        }
        part
    }

    /// A part with the same tree, which most of its shifts and images share. The part is not empty.
    #[inline]
    pub fn least(&self, part: B, orbits: &Orbits<B>) -> B {
        let is_loose = |slide: &Slide<B>| (part & !slide.from).is_empty() || (part & !slide.to).is_empty();
        if orbits.count() > MAX_IMAGES || !self.slides.iter().any(is_loose) {
            return orbits.least(part);
        }
        let least = || {
            (0..orbits.count()).fold(!B::EMPTY, |least, map| least.min(self.slid(orbits.image(part, map))))
        };
        let place = FixedState::default().hash_one(part) as usize & (self.recent.len() - 1);
        let Ok(mut entry) = self.recent[place].try_lock() else { return least() };
        if entry.0 != part {
            *entry = (part, least());
        }
        entry.1
    }
}
