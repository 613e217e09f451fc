//! Any other rule on cells: each move is a condition and a change of bits.
//!
//! A part of a position is some of the cells, and has the moves that read and write only those. If cells never change
//! back, one that has changed is a constant, and may belong to several parts.

use std::sync::OnceLock;

use grundy_core::{Bits, Budget, Call, Flow, Lease, Result, Ruleset, WithBits, WithStart, with_bits};
use grundy_graphs::{Graph, Orbits};

use super::Searchable;
use super::moves::{Change, Effect, Moves};
use super::symmetry::Symmetries;
use super::tree::{members, words};
use crate::symbolic::bdd::{Bdd, Bdds, Diagram, FALSE};

/// The steps in which symmetries are checked, and the size of the graph in which they are sought.
const SYMMETRY_STEPS: u64 = 1 << 22;
const MAX_PAIRS: usize = 1 << 15;

/// What is known of one move, beside its condition.
struct Outline {
    effect: Effect,
    /// The cells that its condition depends on, and those of them that must be clear or set.
    reads: Vec<u32>,
    must_be: [Vec<u32>; 2],
    /// Whether that is the whole condition.
    is_simple: bool,
    /// Whether setting a cell never makes it legal.
    only_fades: bool,
}

pub struct Changes {
    /// The cells that are turned over, so that in a monotone game all start clear.
    turned: Vec<bool>,
    /// The condition of each move, and last that of a move which ends the game.
    conditions: Diagram,
    moves: Vec<Outline>,
    is_monotone: bool,
    symmetries: OnceLock<Symmetries>,
}

impl Changes {
    pub fn of(moves: &Moves, bdds: &Bdds) -> Self {
        let is_monotone = moves.is_monotone();
        let turned = Vec::from_iter(moves.start.iter().map(|&set| set && is_monotone));
        let ending = if bdds.meet(moves.ending, moves.valid) { moves.ending } else { FALSE };
        let given = bdds.extract(&Vec::from_iter(moves.conditions.values().copied().chain([ending])));
        let conditions = bdds.substitute(&given, |cell| bdds.cell(cell).negated_if(turned[cell as usize]));
        let outline = |(effect, &condition): (&Effect, &Bdd)| {
            let (own, reads) = (bdds.extract(&[condition]), Vec::from_iter(bdds.support(condition)));
            let is = |cell: u32, set: bool| bdds.cell(cell).negated_if(!set);
            let must_be = [false, true].map(|set| {
                Vec::from_iter(reads.iter().copied().filter(|&cell| bdds.implies(condition, is(cell, set))))
            });
            let whole = bdds.all(
                must_be[0]
                    .iter()
                    .map(|&cell| is(cell, false))
                    .chain(must_be[1].iter().map(|&cell| is(cell, true))),
            );
            Outline {
                effect: effect
                    .iter()
                    .map(|&(cell, change)| (cell, if is_monotone { Change::Set } else { change }))
                    .collect(),
                is_simple: whole == condition,
                only_fades: is_monotone && bdds.is_decreasing(&own),
                reads,
                must_be,
            }
        };
        let moves = moves.conditions.keys().zip(&conditions).map(outline).collect();
        Self {
            turned,
            conditions: bdds.extract(&conditions),
            moves,
            is_monotone,
            symmetries: OnceLock::new(),
        }
    }

    /// They are sought in a graph that joins each move to its cells, by a vertex whose colour says how the one bears on the
    /// other. That is only a hint, so each is then checked on the conditions themselves.
    fn symmetries(&self) -> Symmetries {
        let (order, roots) = (self.turned.len(), &self.conditions.roots);
        let mut colours = Vec::from_iter(
            (0..order + roots.len())
                .map(|v| u64::from(v >= order) + u64::from(v == order + self.moves.len())),
        );
        let mut edges = Vec::new();
        let is_small = roots.len() * self.conditions.nodes.len() < 1 << 26;
        for (index, &condition) in roots.iter().enumerate().filter(|_| is_small) {
            let mut weights = self.conditions.influences(condition, order);
            let effect = self.moves.get(index).into_iter().flat_map(|own| &own.effect);
            effect.for_each(|&(cell, change)| weights[cell as usize] |= (change as u64 + 1) << 62);
            for (cell, weight) in weights.into_iter().enumerate().filter(|pair| pair.1 != 0) {
                edges.extend([(cell, colours.len()), (colours.len(), order + index)]);
                colours.push(weight.max(3));
            }
        }
        if !is_small || colours.len() > MAX_PAIRS {
            (colours, edges) = ((0..order as u64).collect(), Vec::new());
        }
        let bdds = Bdds::new(SYMMETRY_STEPS);
        let own = bdds.substitute(&self.conditions, |cell| bdds.cell(cell));
        Symmetries::of(&Graph { order: colours.len(), edges }.neighbours(), &colours, order, |map| {
            let images = bdds.substitute(&self.conditions, |cell| bdds.cell(map[cell as usize] as u32));
            let keeps = |index: usize| {
                let effect =
                    |index: usize| self.moves.get(index).map(|own| own.effect.clone()).unwrap_or_default();
                let mut image = Vec::from_iter(
                    effect(index).into_iter().map(|(cell, change)| (map[cell as usize] as u32, change)),
                );
                image.sort_unstable();
                images[index] == own[map[order + index] - order]
                    && image == effect(map[order + index] - order)
            };
            !bdds.is_spent() && (0..roots.len()).all(keeps)
        })
    }

    /// A move that ends the game touches every cell.
    fn may_split(&self) -> bool {
        let cells = |own: &Outline| {
            Vec::from_iter(own.reads.iter().copied().chain(own.effect.iter().map(|own| own.0)))
        };
        let stars =
            self.moves.iter().map(cells).flat_map(|cells| {
                Vec::from_iter(cells.iter().map(|&cell| (cells[0] as usize, cell as usize)))
            });
        let is_connected = || {
            Graph { order: self.turned.len(), edges: stars.collect() }.neighbours().components(|_| true).len()
                == 1
        };
        self.conditions.roots[self.moves.len()] == FALSE && (self.is_monotone || !is_connected())
    }

    pub fn searchable(&self, start: &[bool], is_for_proof: bool, budget: &Budget) -> Result<Searchable> {
        let splits = self.may_split();
        with_bits(
            start.len() << usize::from(splits),
            "cells",
            Build { changes: self, start, splits, is_for_proof, budget },
        )?
    }

    /// The cells of a part, which has these members, and whether each is set.
    pub fn cells(&self, members: &[u32]) -> Vec<(usize, bool)> {
        let (order, has) = (self.turned.len(), |member: usize| members.contains(&(member as u32)));
        let own = (0..order).filter(|&cell| has(cell) || has(order + cell) || !self.may_split());
        own.map(|cell| (cell, has(cell) != self.turned[cell])).collect()
    }
}

struct Build<'a> {
    changes: &'a Changes,
    start: &'a [bool],
    splits: bool,
    is_for_proof: bool,
    budget: &'a Budget,
}

impl WithBits for Build<'_> {
    type Output = Result<Searchable>;

    fn with<B: Bits>(self) -> Self::Output {
        let Self { changes, start, splits, is_for_proof, budget } = self;
        let (order, turned) = (start.len(), changes.turned.clone());
        let maps = changes.symmetries.get_or_init(|| changes.symmetries()).usable(is_for_proof);
        let both = |map: &Vec<usize>| {
            Vec::from_iter(map.iter().copied().chain(map.iter().filter(|_| splits).map(|cell| order + cell)))
        };
        let packed = |(own, &condition): (&Outline, &Bdd)| {
            let of = |kind: Change| B::of(own.effect.iter().filter(|own| own.1 == kind).map(|own| own.0));
            let (set, clear, flip) = (of(Change::Set), of(Change::Clear), of(Change::Flip));
            let [zeros, ones] = own.must_be.each_ref().map(|cells| B::of(cells.iter().copied()));
            let touches = B::of(own.reads.iter().copied()) | set | clear | flip;
            Move {
                zeros,
                ones,
                condition: (!own.is_simple).then_some(condition),
                only_fades: own.only_fades,
                touches,
                set,
                clear,
                flip,
            }
        };
        let rules = Packed {
            _lease: budget.lease(
                changes.moves.len() * size_of::<Move<B>>() + size_of_val(&changes.conditions.nodes[..]),
            )?,
            order: order as u32,
            splits,
            is_monotone: changes.is_monotone,
            moves: changes.moves.iter().zip(&changes.conditions.roots).map(packed).collect(),
            ending: changes.conditions.roots[changes.moves.len()],
            conditions: changes.conditions.clone(),
            orbits: Orbits::of(&Vec::from_iter(maps.iter().map(both)), budget)?,
        };
        let position = move |cells: &[bool]| {
            let member = |cell: usize| {
                if cells[cell] != turned[cell] { Some(cell) } else { splits.then_some(order + cell) }
            };
            B::of((0..order).filter_map(member).map(|member| member as u32))
        };
        let rules = WithStart::new(rules, position(start));
        let rules =
            rules.rekeyed(|rules, words| B::below(rules.order << u32::from(rules.splits)).subset(words));
        Ok(Searchable {
            rules: Box::new(rules),
            encode: Box::new(move |cells| words(position(cells))),
            members: members::<B>,
        })
    }
}

struct Move<B> {
    /// The cells that must be clear, those that must be set, and the whole condition if it asks for more.
    zeros: B,
    ones: B,
    condition: Option<Bdd>,
    only_fades: bool,
    touches: B,
    set: B,
    clear: B,
    flip: B,
}

/// A position is the cells that are set. If the game splits, the cells of the part that are clear follow those.
struct Packed<B> {
    order: u32,
    splits: bool,
    is_monotone: bool,
    moves: Vec<Move<B>>,
    ending: Bdd,
    conditions: Diagram,
    orbits: Orbits<B>,
    _lease: Lease,
}

impl<B: Bits> Packed<B> {
    /// The cells of a part, and those that are set.
    #[inline]
    fn unpack(&self, part: B) -> (B, B) {
        let (all, set) = (B::below(self.order), part & B::below(self.order));
        (if self.splits { set | part.lowered(self.order) } else { all }, set)
    }

    #[inline]
    fn pack(&self, cells: B, set: B) -> B {
        if self.splits { set & cells | (cells & !set).raised(self.order) } else { set }
    }

    #[inline]
    fn holds(&self, condition: Bdd, set: B) -> bool {
        self.conditions.holds(condition, |cell| set.has(cell))
    }

    /// The moves of a part that pass the quick half of their test.
    #[inline]
    fn likely(&self, cells: B, set: B) -> impl Iterator<Item = &Move<B>> {
        self.moves
            .iter()
            .filter(move |own| (own.touches & !cells | own.zeros & set | own.ones & !set).is_empty())
    }

    /// It errs only by saying yes.
    #[inline]
    fn may_yet_be_played(&self, own: &Move<B>, set: B) -> bool {
        let has_faded =
            || own.only_fades && own.condition.is_some_and(|condition| !self.holds(condition, set));
        !self.is_monotone || (own.zeros & set).is_empty() && !(own.set & !set).is_empty() && !has_faded()
    }
}

impl<B: Bits> Ruleset for Packed<B> {
    type Pos = B;

    fn moves(&self, &part: &B, to: &mut impl FnMut(&[B]) -> Flow) -> Flow {
        let (cells, set) = self.unpack(part);
        if self.holds(self.ending, set) {
            to(&[])?;
        }
        let mut legal = self
            .likely(cells, set)
            .filter(|own| own.condition.is_none_or(|condition| self.holds(condition, set)));
        legal.try_for_each(|own| to(&[self.pack(cells, (set | own.set) & !own.clear ^ own.flip)]))
    }

    fn show(&self, part: &B) -> Call {
        Call::new("cells", [Vec::from_iter(part.members())])
    }

    /// Two moves are in one part if they touch one cell that can still change.
    fn split(&self, position: B, part: &mut impl FnMut(B)) {
        if !self.splits {
            return part(position);
        }
        let (cells, set) = self.unpack(position);
        let (open, mut parts) = (if self.is_monotone { !set } else { cells }, Vec::<B>::new());
        for own in self
            .moves
            .iter()
            .filter(|own| (own.touches & !cells).is_empty() && self.may_yet_be_played(own, set))
        {
            let mut joined = own.touches;
            parts.retain(|&other| {
                let is_apart = (other & own.touches & open).is_empty();
                joined = if is_apart { joined } else { joined | other };
                is_apart
            });
            parts.push(joined);
        }
        parts.into_iter().for_each(|cells| part(self.pack(cells, set)));
    }

    fn canonical(&self, part: B) -> B {
        self.orbits.least(part)
    }

    fn effort(&self, &part: &B) -> f32 {
        let (cells, set) = self.unpack(part);
        (1.0 + self.likely(cells, set).count() as f32).powi(3)
    }
}
