//! Rules that are Node Kayles: a move picks a free vertex of a digraph, and removes it with all that it has an arc to.
//!
//! Let cells change only away from the start, and let each move be legal exactly while certain cells are unchanged. Then
//! a move is legal until one is played that changes such a cell. So the moves are the vertices, and a position is the
//! set of those that are still legal.

use std::sync::OnceLock;

use grundy_core::{Bits, Budget, Call, Flow, Result, Ruleset, WithBits, WithStart, with_bits};
use grundy_graphs::{Closed, Graph, Neighbours, Orbits, Slides};
use hashbrown::{HashMap, HashSet};

use super::Searchable;
use super::moves::Moves;
use super::symmetry::Symmetries;
use super::tree::{members, words};
use crate::symbolic::bdd::Bdds;

pub struct Conflicts {
    /// For each move, the cells that must be unchanged, and those that it changes.
    needs: Vec<Vec<u32>>,
    pub changes: Vec<Vec<u32>>,
    /// For each move, those that it disables, in order. It is one of them, or play would not end.
    disables: Vec<Vec<usize>>,
    /// The arcs without their directions.
    links: Neighbours,
    is_undirected: bool,
    symmetries: OnceLock<Symmetries>,
}

impl Conflicts {
    pub fn of(moves: &Moves, bdds: &Bdds) -> Option<Self> {
        if !moves.is_monotone() || bdds.meet(moves.ending, moves.valid) {
            return None;
        }
        let unchanged = |&cell: &u32| bdds.cell(cell).negated_if(!moves.start[cell as usize]);
        let needed = |&condition| {
            let legal = bdds.and(condition, moves.valid);
            let mut cells = Vec::from_iter(bdds.support(legal));
            cells.retain(|cell| bdds.implies(legal, unchanged(cell)));
            (bdds.and(bdds.all(cells.iter().map(unchanged)), moves.valid) == legal).then_some(cells)
        };
        let needs: Vec<Vec<u32>> = moves.conditions.values().map(needed).collect::<Option<_>>()?;
        let changes = Vec::from_iter(
            moves.conditions.keys().map(|effect| Vec::from_iter(effect.iter().map(|own| own.0))),
        );
        let mut needing = vec![Vec::new(); moves.start.len()];
        needs
            .iter()
            .enumerate()
            .for_each(|(own, cells)| cells.iter().for_each(|&cell| needing[cell as usize].push(own)));
        let disabled = |cells: &Vec<u32>| {
            let mut all = Vec::from_iter(cells.iter().flat_map(|&cell| &needing[cell as usize]).copied());
            bdds.spend(all.len());
            all.sort_unstable();
            all.dedup();
            (!bdds.is_spent()).then_some(all)
        };
        let disables: Vec<Vec<usize>> = changes.iter().map(disabled).collect::<Option<_>>()?;
        let arcs = || disables.iter().enumerate().flat_map(|(u, all)| all.iter().map(move |&v| (u, v)));
        let is_undirected = arcs().all(|(u, v)| disables[v].binary_search(&u).is_ok());
        let links = Graph { order: needs.len(), edges: arcs().collect() }.neighbours();
        Some(Self { needs, changes, disables, links, is_undirected, symmetries: OnceLock::new() })
    }

    /// Each takes a move to the one whose cells are a fixed number earlier.
    fn slides<B: Bits>(&self, budget: &Budget) -> Slides<B> {
        /// A row of a board is no longer than this.
        const MAX_DISTANCE: u32 = 64;
        let by_cells: HashMap<&[u32], usize> = self.changes.iter().map(Vec::as_slice).zip(0..).collect();
        let image = |cells: &[u32], distance| {
            let earlier: Vec<u32> =
                cells.iter().map(|cell| cell.checked_sub(distance)).collect::<Option<_>>()?;
            by_cells.get(&earlier[..]).copied()
        };
        let maps = (1..=MAX_DISTANCE)
            .map(|distance| self.changes.iter().map(|cells| image(cells, distance)).collect());
        Slides::among(maps, &self.links, |from, to| self.disables[from].binary_search(&to).is_ok(), budget)
    }

    fn symmetries(&self) -> Symmetries {
        let order = self.needs.len();
        if self.is_undirected {
            return Symmetries::of(&self.links, &vec![0; order], order, |_| true);
        }
        // An arc leaves a copy of its tail, and enters another of its head.
        let arcs = (0..order).flat_map(|u| self.disables[u].iter().map(move |&v| (order + u, 2 * order + v)));
        let copies = (0..order).flat_map(|v| [(v, order + v), (v, 2 * order + v)]);
        let graph = Graph { order: 3 * order, edges: arcs.chain(copies).collect() }.neighbours();
        Symmetries::of(&graph, &Vec::from_iter((0..3 * order).map(|v| (v / order) as u64)), order, |_| true)
    }

    pub fn searchable(&self, start: &[bool], is_for_proof: bool, budget: &Budget) -> Result<Searchable> {
        with_bits(self.needs.len(), "moves", Build { conflicts: self, start, is_for_proof, budget })?
    }
}

struct Build<'a> {
    conflicts: &'a Conflicts,
    start: &'a [bool],
    is_for_proof: bool,
    budget: &'a Budget,
}

impl WithBits for Build<'_> {
    type Output = Result<Searchable>;

    fn with<B: Bits>(self) -> Self::Output {
        let Self { conflicts, start, is_for_proof, budget } = self;
        let (order, links) = (conflicts.needs.len(), &conflicts.links);
        let mut maps =
            conflicts.symmetries.get_or_init(|| conflicts.symmetries()).usable(is_for_proof).to_vec();
        if !is_for_proof
            && let Some(largest) = links.components(|_| true).into_iter().max_by_key(|own| own.vertices.len())
        {
            // Nearly all the work is in the largest part, so one map for each way to move that is enough.
            let mut seen = HashSet::new();
            maps.retain(|map| seen.insert(Vec::from_iter(largest.vertices.iter().map(|&v| map[v]))));
        }
        let mirror = |map: &Vec<usize>| {
            let spoilers = (0..order).filter(|&v| map[v] == v || links.adjacent(v, map[v]));
            (0..order).all(|v| map[map[v]] == v).then(|| (map.clone(), B::of(spoilers.map(|v| v as u32))))
        };
        let rules = Free {
            all: B::below(order as u32),
            disables: conflicts.disables.iter().map(|all| B::of(all.iter().map(|&v| v as u32))).collect(),
            links: Closed::new(links, budget)?,
            orbits: Orbits::of(&maps, budget)?,
            mirrors: maps.iter().skip(1).filter_map(mirror).take(if is_for_proof { 0 } else { 4 }).collect(),
            slides: if is_for_proof { Slides::none() } else { conflicts.slides(budget) },
        };
        let (all, needs, start) = (rules.all, conflicts.needs.clone(), start.to_vec());
        let encode = move |cells: &[bool]| {
            let is_legal =
                |&v: &u32| needs[v as usize].iter().all(|&cell| cells[cell as usize] == start[cell as usize]);
            words(B::of((0..order as u32).filter(is_legal)))
        };
        let rules = WithStart::new(rules, all)
            .with_key_bits(order as u32)
            .rekeyed(|rules, words| rules.all.subset(words));
        Ok(Searchable { rules: Box::new(rules), encode: Box::new(encode), members: members::<B> })
    }
}

/// The game on a set of free vertices. A proof has only the splits, the symmetries and the cliques.
struct Free<B> {
    all: B,
    disables: Vec<B>,
    links: Closed<B>,
    orbits: Orbits<B>,
    /// Some symmetries that are their own inverses, each with the vertices that it fixes or takes to a neighbour.
    mirrors: Vec<(Vec<usize>, B)>,
    slides: Slides<B>,
}

impl<B: Bits> Ruleset for Free<B> {
    type Pos = B;

    fn moves(&self, &free: &B, to: &mut impl FnMut(&[B]) -> Flow) -> Flow {
        free.members().try_for_each(|vertex| to(&[free & !self.disables[vertex as usize]]))
    }

    fn show(&self, free: &B) -> Call {
        Call::new("moves", [Vec::from_iter(free.members())])
    }

    fn split(&self, free: B, part: &mut impl FnMut(B)) {
        self.links.split(free, part);
    }

    fn split_option(&self, &whole: &B, free: B, part: &mut impl FnMut(B)) {
        self.links.split_rest(whole, free, part);
    }

    fn canonical(&self, part: B) -> B {
        self.slides.least(part, &self.orbits)
    }

    /// Every move on a clique ends it. With a mirror, the image of each move is a legal reply that restores the symmetry.
    fn reduce(&self, part: B, simpler: &mut impl FnMut(B)) -> u32 {
        if part.members().all(|vertex| (part & !self.disables[vertex as usize]).is_empty()) {
            return 1;
        }
        let has_mirror = |(map, spoilers): &(Vec<usize>, B)| {
            (part & *spoilers).is_empty()
                && part.members().all(|vertex| part.has(map[vertex as usize] as u32))
        };
        if !self.mirrors.iter().any(has_mirror) {
            simpler(part);
        }
        0
    }

    /// The cost grows with the moves, and with the length of play, which is about the sum of 1 / the moves that each disables.
    /// The weights were chosen by the node counts of small boards of dominoes, corners and kings.
    fn effort(&self, &part: &B) -> f32 {
        let share = |vertex: u32| 0.18 + 0.6 / (self.disables[vertex as usize] & part).count() as f32;
        part.members().map(share).sum::<f32>().min(100.0).exp2()
    }
}
