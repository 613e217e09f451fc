//! Proper colouring with two colours, on runs of blank vertices of any length.

use std::ops::ControlFlow::Continue;

use grundy_core::{Convention, Flow, ProofStatus, TameKind, Theorem};
use grundy_graphs::Family;
use num_bigint::BigUint;
use num_traits::{CheckedSub, One, Zero};

use super::{Brush, Coloring, pendant, span};

// The normal values are published. Every move between two coloured ends changes the value from 0 to 1 or back, so in
// misère play too such a run is the Nim heap 0 or 1. A move in a run of m with one end leaves a shorter one, of i, and
// for i < m - 1 either of those heaps. These sums are just the heaps below m, so by induction the run is the heap m.
// The options of a blank path are then sums of two heaps, of which one is at least 2 once n >= 4.
pub const PATH: Theorem = Theorem {
    id: "col/path",
    statement: "With k = 2, a run of m >= 1 blank vertices of a path is the Nim heap 1 between equal colours, 0 between \
                different ones, and m with a colour at one end only, in both conventions. The blank path(n) has the normal \
                value n mod 2, and the same misère value unless n <= 3, when that is the other of 0 and 1.",
    status: ProofStatus::Derived,
};

pub const CYCLE: Theorem = Theorem {
    id: "col/cycle",
    statement: "With k = 2, every play on a blank cycle has an even length, so its normal value is 0 and its misère value \
                is 1. Any move leaves a run between equal colours.",
    status: ProofStatus::Proved,
};

/// Consecutive blank vertices, with the colours just before and just after them.
#[derive(Clone)]
pub struct Run {
    pub start: BigUint,
    pub length: BigUint,
    pub ends: [Option<u8>; 2],
}

impl Coloring {
    /// The runs among the first `order` vertices, taken as a path or as a cycle that has a coloured vertex.
    /// Empty ones are included. On a cycle the last one goes on past `order`.
    pub(super) fn runs(&self, order: &BigUint, closed: bool) -> Vec<Run> {
        let coloured =
            self.colors.range(..order).map(|(v, x)| (v.clone(), Some(if x.is_one() { 1 } else { 2 })));
        let last = match coloured.clone().next() {
            Some((first, colour)) if closed => (first + order, colour),
            _ => (order.clone(), None),
        };
        let starts =
            [(BigUint::ZERO, None)].into_iter().chain(coloured.clone().map(|(v, colour)| (v + 1u32, colour)));
        let run = |((start, before), (end, after)): ((BigUint, _), (BigUint, _))| Run {
            length: end - &start,
            start,
            ends: [before, after],
        };
        starts.zip(coloured.chain([last])).skip(usize::from(closed)).map(run).collect()
    }
}

impl Run {
    pub fn value(&self) -> BigUint {
        match self.ends {
            [Some(x), Some(y)] => (x == y).into(),
            [None, None] => self.length.bit(0).into(),
            _ => self.length.clone(),
        }
    }

    fn is_firm(&self) -> bool {
        match self.ends {
            [Some(_), Some(_)] => false,
            [None, None] => self.length > 3u32.into(),
            _ => self.length > 1u32.into(),
        }
    }

    /// Whether colouring the vertex at this place leaves a firm run.
    fn leaves_firm(&self, place: &BigUint) -> bool {
        self.ends[0].is_none() && *place > BigUint::one()
            || self.ends[1].is_none() && place + 2u32 < self.length
    }

    /// Gives the place and the colour of each move that leaves this normal value.
    pub fn moves_to(&self, value: &BigUint, brush: Brush) -> Flow {
        let Some(last) = self.length.checked_sub(&BigUint::one()) else { return Continue(()) };
        [1u8, 2].into_iter().try_for_each(|colour| {
            let [before, after] = self.ends.map(|end| u32::from(end == Some(colour)));
            let (from, end) = (BigUint::from(before), &self.length - after);
            // What the open sides must have as the XOR of their lengths.
            let open = value ^ BigUint::from(before ^ after);
            let mut give = |place: BigUint| {
                if from <= place && place < end { brush(place, colour.into()) } else { Continue(()) }
            };
            match self.ends {
                [Some(_), Some(_)] if open.is_zero() => span(from.clone(), &end).try_for_each(give),
                [Some(_), Some(_)] => Continue(()),
                [None, Some(_)] => give(open),
                [Some(_), None] => last.checked_sub(&open).map_or(Continue(()), give),
                [None, None] => splits(&last, &open).try_for_each(give),
            }
        })
    }
}

/// Each a with a + b = `sum` and a XOR b = `xor` for some b. They share the bits of (sum - xor) / 2, and deal out the rest.
fn splits(sum: &BigUint, xor: &BigUint) -> impl Iterator<Item = BigUint> {
    let shared = sum.checked_sub(xor).filter(|twice| !twice.bit(0)).map(|twice| twice >> 1);
    let shared = shared.filter(|shared: &BigUint| (shared & xor).is_zero());
    shared.into_iter().flat_map(move |shared| {
        let fewer = move |bits: &BigUint| bits.checked_sub(&BigUint::one()).map(|less| less & xor);
        std::iter::successors(Some(xor.clone()), fewer).map(move |bits| bits | &shared)
    })
}

/// A position that is a sum of runs, or is a blank cycle.
pub struct Runs {
    pub theorem: &'static Theorem,
    runs: Vec<Run>,
    order: BigUint,
}

impl Runs {
    pub fn of(game: &Coloring) -> Option<Self> {
        let order = game.is_proper(2).then(|| game.shape.order().clone())?;
        let (theorem, runs) = match (game.line(), game.shape.family()?) {
            (Some(true), _) if game.colors.is_empty() => (&CYCLE, Vec::new()),
            (Some(closed), _) => (if closed { &CYCLE } else { &PATH }, game.runs(&order, closed)),
            (_, Family::PendantPath(_, fork)) => {
                let (colour, leaf) = (game.colors.get(fork)?, &order - 1u32);
                let mut runs = game.runs(&leaf, false);
                let ends = [Some(if colour.is_one() { 1 } else { 2 }), None];
                runs.push(Run { length: (!game.colors.contains_key(&leaf)).into(), start: leaf, ends });
                (&pendant::PENDANT, runs)
            }
            _ => return None,
        };
        Some(Self { theorem, runs, order })
    }

    pub fn tame_kind(&self) -> TameKind {
        if self.runs.iter().any(Run::is_firm) { TameKind::Firm } else { TameKind::Fickle }
    }

    pub fn value(&self, convention: Convention) -> BigUint {
        let flip = convention == Convention::Misere && self.tame_kind() == TameKind::Fickle;
        self.runs.iter().fold(flip.into(), |sum, run| sum ^ run.value())
    }

    pub fn moves_to(&self, value: &BigUint, convention: Convention, brush: Brush) -> Flow {
        if self.runs.is_empty() {
            let mut vertices = span(BigUint::ZERO, &self.order)
                .take_while(|_| *value == super::parity(true, convention).into());
            return vertices.try_for_each(|v| {
                [1u32, 2].into_iter().try_for_each(|colour| brush(v.clone(), colour.into()))
            });
        }
        let (total, firm) =
            (self.value(Convention::Normal), self.runs.iter().filter(|run| run.is_firm()).count());
        for run in &self.runs {
            let target = value ^ &total ^ run.value();
            let mut give = |place: BigUint, colour| brush((&run.start + place) % &self.order, colour);
            let always_firm = firm > usize::from(run.is_firm()) || run.is_firm() && run.ends == [None, None];
            if convention == Convention::Normal || always_firm {
                run.moves_to(&target, &mut give)?;
                continue;
            }
            // An option with no firm run has its normal value XOR 1.
            for firm in [false, true].into_iter().filter(|&firm| !firm || run.ends.contains(&None)) {
                run.moves_to(&(&target ^ BigUint::from(!firm)), &mut |place, colour| {
                    if run.leaves_firm(&place) == firm { give(place, colour) } else { Continue(()) }
                })?;
            }
        }
        Continue(())
    }
}
