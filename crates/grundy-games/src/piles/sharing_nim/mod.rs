//! Sharing Nim: shift tokens from one of three piles to a smaller one, which must not become the larger.
//!
//! N. B. Ho, "Three-pile Sharing Nim and the quadratic time winning strategy" (arXiv 1506.06961).
//! Try `sharing_nim(1,19,43)`.

mod table;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{
    Algorithm, Budget, Call, Convention, DynRuleset, Finding, Flow, Game, Goal, Move, Param, ProofStatus,
    Result, Ruleset, Sink, SolveContext, Source, Spec, Theorem, Value, WithStart,
};
use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive};

use self::table::Table;
use crate::searchable;

pub const SPEC: Spec = Spec {
    name: "sharing_nim",
    forms: &["sharing_nim(a,b,c)"],
    params: &[Param::Required("a"), Param::Required("b"), Param::Required("c")],
    summary: "shift tokens from one of three piles to a smaller one",
    rules: "There are piles of a, b and c tokens. A move shifts k >= 1 tokens from a pile p to a pile q, provided that \
            q + k <= p - k. Below, with a <= b <= c, w = c - a and e = min(b - a, c - b).",
    example: "sharing_nim(1,19,43)",
    theorems: &[&VALUE_0, &VALUE_1, &MOVE],
    remarks: &[&SHIFT, &PALINDROME, &SPREAD],
    build: |args| Ok(Arc::new(SharingNim([args.natural("a")?, args.natural("b")?, args.natural("c")?]))),
    sample: |random| {
        Call::new(SPEC.name, [random(14) >> random(2), random(14) >> random(1), random(14) >> random(1)])
    },
};

const VALUE_0: Theorem = Theorem {
    id: "sharing/value-0",
    statement: "The value is 0 exactly when e = 0, and w is 0 or an odd number times a power of 4.",
    status: ProofStatus::Proved,
};

const VALUE_1: Theorem = Theorem {
    id: "sharing/value-1",
    statement: "The value is 1 exactly when e = 0 and w mod 4 = 2, or (e,w) = (1,2), or e = 2 and w mod 4 = 1.",
    status: ProofStatus::Proved,
};

// The value 0 needs e = 0.
const MOVE: Theorem = Theorem {
    id: "sharing/move",
    statement: "A winning move leaves two equal piles, so from p to q beside o it shifts p - o, o - q or (p - q) / 2.",
    status: ProofStatus::Derived,
};

const SHIFT: Theorem = Theorem {
    id: "sharing/shift",
    statement: "Adding the same number to all three piles keeps the value.",
    status: ProofStatus::Proved,
};

const PALINDROME: Theorem = Theorem {
    id: "sharing/palindrome",
    statement: "The piles (0,x,w) and (0,w-x,w) have the same value, so a table needs only e and w.",
    status: ProofStatus::Proved,
};

const SPREAD: Theorem = Theorem {
    id: "sharing/spread",
    statement: "A position of value g >= 2 has e <= 2g - 1.",
    status: ProofStatus::Observed("w <= 200"),
};

/// The indices of the pile that gives and the pile that takes.
const WAYS: [(usize, usize); 6] = [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)];

/// Each move, as its way, the number shifted and the piles left.
fn shifts(piles: [u64; 3]) -> impl Iterator<Item = ((usize, usize), u64, [u64; 3])> {
    WAYS.into_iter().flat_map(move |(p, q)| {
        (1..=piles[p].saturating_sub(piles[q]) / 2).map(move |count| {
            let mut left = piles;
            (left[p], left[q]) = (piles[p] - count, piles[q] + count);
            ((p, q), count, left)
        })
    })
}

/// The numbers e and w.
fn shape(mut piles: [u64; 3]) -> (u64, u64) {
    piles.sort_unstable();
    let [a, b, c] = piles;
    ((b - a).min(c - b), c - a)
}

fn words(count: impl Display, from: impl Display, to: impl Display) -> String {
    format!("shift {count} from the pile of {from} to the pile of {to}")
}

struct Piles;

impl Ruleset for Piles {
    type Pos = [u64; 3];

    fn moves(&self, &piles: &[u64; 3], to: &mut impl FnMut(&[[u64; 3]]) -> Flow) -> Flow {
        shifts(piles).try_for_each(|(_, _, left)| to(&[left]))
    }

    fn show(&self, &piles: &[u64; 3]) -> Call {
        Call::new(SPEC.name, piles)
    }

    fn describe(&self, piles: &[u64; 3], option: &[[u64; 3]]) -> String {
        let left = option[0];
        let (p, q) =
            WAYS.into_iter().find(|&(p, q)| left[p] < piles[p] && left[q] > piles[q]).expect("a shift");
        words(piles[p] - left[p], piles[p], piles[q])
    }

    fn canonical(&self, piles: [u64; 3]) -> [u64; 3] {
        let (e, w) = shape(piles);
        [0, e, w]
    }

    fn effort(&self, &piles: &[u64; 3]) -> f32 {
        (shape(piles).1 as f32 + 1.0).powi(2)
    }
}

struct SharingNim([BigUint; 3]);

impl SharingNim {
    /// The normal value, if it is 0 or 1.
    fn low_value(&self) -> Option<u64> {
        let mut piles = self.0.each_ref();
        piles.sort_unstable();
        let [a, b, c] = piles;
        let (e, w) = ((b - a).min(c - b), c - a);
        match (e.to_u8()?, w.trailing_zeros()) {
            (0, twos) if twos.unwrap_or(0) % 2 == 0 => Some(0),
            (0, Some(1)) => Some(1),
            (1, _) if w.to_u8() == Some(2) => Some(1),
            (2, Some(0)) if !w.bit(1) => Some(1),
            _ => None,
        }
    }

    fn after(&self, (p, q): (usize, usize), count: &BigUint) -> Self {
        let mut piles = self.0.clone();
        piles[p] -= count;
        piles[q] += count;
        Self(piles)
    }

    fn shifted(&self, way: (usize, usize), count: &BigUint) -> Move {
        Move { text: words(count, &self.0[way.0], &self.0[way.1]), to: self.after(way, count).call().into() }
    }

    /// The legal numbers to shift that are near enough to making two piles equal to leave e <= 2.
    fn levelling(&self, (p, q): (usize, usize)) -> BTreeSet<BigUint> {
        let (from, to, other) = (&self.0[p], &self.0[q], &self.0[3 - p - q]);
        let Some(most) = from.checked_sub(to).map(|difference| difference >> 1) else {
            return BTreeSet::new();
        };
        let near = |slack: u32| {
            let beyond = |high: &BigUint, low: &BigUint| (high + slack).checked_sub(&(low + 2u32));
            [beyond(from, other), beyond(other, to), beyond(&most, &BigUint::ZERO)]
        };
        (0..=4).flat_map(near).flatten().filter(|count| count.bits() > 0 && *count <= most).collect()
    }
}

impl Game for SharingNim {
    fn call(&self) -> Call {
        Call::new(SPEC.name, self.0.clone())
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn DynRuleset>> {
        let [a, b, c] = &self.0;
        Ok(Box::new(WithStart::new(Piles, [searchable(a)?, searchable(b)?, searchable(c)?])))
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        (convention == Convention::Normal).then(|| match self.low_value() {
            Some(0) => VALUE_0.gives(0u32),
            Some(_) => VALUE_1.gives(1u32),
            None => VALUE_0.gives_a_win(),
        })
    }

    fn rules_out(&self, value: &Value, convention: Convention) -> Option<&'static Theorem> {
        (convention == Convention::Normal && *value == 1 && self.low_value() != Some(1)).then_some(&VALUE_1)
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        let value =
            goal.value.to_u64().filter(|&value| value <= 1 && goal.convention == Convention::Normal)?;
        let _ = WAYS.into_iter().try_for_each(|way| {
            self.levelling(way).iter().try_for_each(|count| match self.after(way, count).low_value() {
                Some(low) if low == value => to(self.shifted(way, count)),
                _ => Continue(()),
            })
        });
        Some(if value == 0 { &MOVE } else { &VALUE_1 })
    }

    fn algorithms(&self, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        let least = self.0.iter().min().expect("three piles");
        let piles = self.0.each_ref().map(|pile| (pile - least).to_u64().unwrap_or(u64::MAX));
        vec![Box::new(Tabulated { game: self, piles, convention })]
    }
}

struct Tabulated<'a> {
    game: &'a SharingNim,
    /// The piles less the smallest. The table refuses any that do not fit.
    piles: [u64; 3],
    convention: Convention,
}

impl Algorithm for Tabulated<'_> {
    fn cost(&self, context: &SolveContext) -> Result<u64> {
        Table::cost(shape(self.piles).1, context.budget)
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        let (e, w) = shape(self.piles);
        Table::with(context, self.convention, w, |table| Some((Value::new(table.get((e, w))), Source::Table)))
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        Table::with(context, self.convention, shape(self.piles).1, |table| {
            let _ = shifts(self.piles)
                .filter(|&(_, _, left)| *goal.value == table.get(shape(left)))
                .try_for_each(|(way, count, _)| to(self.game.shifted(way, &count.into())));
            Some(Source::Table)
        })
    }
}
