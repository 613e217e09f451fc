//! Wythoff's game: take any number from one of two piles, or the same number from both.
//!
//! W. A. Wythoff, "A modification of the game of Nim" (1907); OEIS A004481. Try `wythoff(30,50)`.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{
    Budget, Call, Chart, Convention, Error, Finding, Flow, Game, Goal, Move, PairRules, Pairs, Param, Result,
    Rooted, Rules, Ruleset, Sink, Spec, Standing, Temper, Theorem,
};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::searchable;

pub const SPEC: Spec = Spec {
    name: "wythoff",
    forms: &["wythoff(a,b)"],
    params: &[Param::Required("a"), Param::Required("b")],
    summary: "take from one of two piles, or equally from both",
    rules: "There are piles of a and b tokens. A move takes any positive number from one pile, or the same positive \
            number from both.",
    example: "wythoff(30,50)",
    theorems: &[&P_POSITIONS, &MISERE],
    remarks: &[],
    build: |args| Ok(Arc::new(Wythoff(args.natural("a")?, args.natural("b")?))),
    sample: |dice| Call::new(SPEC.name, [dice(13) >> dice(2), dice(13) >> dice(1)]),
};

const P_POSITIONS: Theorem = Theorem {
    id: "wythoff/p",
    statement: "With a <= b, the value is 0 exactly when a = floor((b - a) * phi), where phi is the golden ratio.",
    standing: Standing::Proved,
};

const MISERE: Theorem = Theorem {
    id: "wythoff/misere",
    statement: "The misère value is the normal value, except that 0 and 1 change places at (0,0), (0,1), (1,2) and (2,2).",
    standing: Standing::Proved,
};

struct Piles;

impl Ruleset for Piles {
    type Pos = (u64, u64);

    fn moves(&self, &(a, b): &(u64, u64), to: &mut impl FnMut(&[(u64, u64)]) -> Flow) -> Flow {
        (0..a).try_for_each(|left| to(&[(left, b)]))?;
        (0..b).try_for_each(|left| to(&[(a, left)]))?;
        (1..=a.min(b)).try_for_each(|take| to(&[(a - take, b - take)]))
    }

    fn show(&self, &(a, b): &(u64, u64)) -> Call {
        Call::new(SPEC.name, [a, b])
    }

    fn describe(&self, &from: &(u64, u64), option: &[(u64, u64)]) -> String {
        narrate(from, option[0]).text
    }

    fn canonical(&self, (a, b): (u64, u64)) -> (u64, u64) {
        (a.min(b), a.max(b))
    }

    fn effort(&self, &(a, b): &(u64, u64)) -> f32 {
        ((a + 1) * (b + 1)) as f32
    }
}

#[derive(PartialEq)]
struct Wythoff(BigUint, BigUint);

fn narrate(from: (u64, u64), to: (u64, u64)) -> Move {
    Wythoff(from.0.into(), from.1.into()).move_to(&Wythoff(to.0.into(), to.1.into()))
}

/// floor(n * phi), in integers: floating point goes wrong long before 10^18.
fn golden(n: &BigUint) -> BigUint {
    match n.to_u32().filter(|&n| n < 1 << 30).map(u64::from) {
        Some(n) => ((n + (5 * n * n).isqrt()) / 2).into(),
        None => (n + (n * n * 5u32).sqrt()) >> 1,
    }
}

/// The one pile that makes a P-position with this one. The pairs (floor(n phi), floor(n phi) + n) hold every
/// positive integer once, by Beatty's theorem, and floor(pile / phi) of their smaller members are below `pile`.
fn partner(pile: &BigUint) -> BigUint {
    let below = golden(pile) - pile;
    match golden(&(&below + 1u32)) == *pile {
        true => pile + below + 1u32,
        false => below,
    }
}

impl Wythoff {
    fn move_to(&self, option: &Wythoff) -> Move {
        let (first, second) = (&self.0 - &option.0, &self.1 - &option.1);
        let text = match (first.is_zero(), second.is_zero()) {
            (false, false) => format!("take {first} from both piles"),
            (false, true) => format!("take {first} from the pile of {}", self.0),
            (true, _) => format!("take {second} from the pile of {}", self.1),
        };
        Move { text, to: option.call().into() }
    }

    fn sorted(&self) -> (&BigUint, &BigUint) {
        if self.0 <= self.1 { (&self.0, &self.1) } else { (&self.1, &self.0) }
    }

    /// The normal value, at the four positions whose misère value is another.
    fn fickle_value(&self) -> Option<u32> {
        let (a, b) = self.sorted();
        match (a.to_u8()?, b.to_u8()?) {
            (0, 0) | (1, 2) => Some(0),
            (0, 1) | (2, 2) => Some(1),
            _ => None,
        }
    }

    fn is_p(&self, convention: Convention) -> bool {
        let (a, b) = self.sorted();
        match self.fickle_value() {
            Some(value) => value == convention.terminal_value(),
            None => *a == golden(&(b - a)),
        }
    }

    fn has_option(&self, option: &Wythoff) -> bool {
        let lower = option.0 <= self.0 && option.1 <= self.1 && option != self;
        lower && (option.0 == self.0 || option.1 == self.1 || &self.0 - &option.0 == &self.1 - &option.1)
    }

    fn theorem_for(convention: Convention) -> &'static Theorem {
        if convention == Convention::Normal { &P_POSITIONS } else { &MISERE }
    }
}

impl Game for Wythoff {
    fn call(&self) -> Call {
        Call::new(SPEC.name, [self.0.clone(), self.1.clone()])
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn Rules>> {
        Ok(Box::new(Rooted::new(Piles, (searchable(&self.0)?, searchable(&self.1)?))))
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        let theorem = Self::theorem_for(convention);
        Some(if self.is_p(convention) { theorem.gives(0u32) } else { theorem.gives_a_win() })
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        if *goal.value != 0 {
            return None;
        }
        // Each of the three lines through the position has one normal P-position.
        let (Wythoff(a, b), (small, large)) = (self, self.sorted());
        let fall = |pile: &BigUint| pile - small + golden(&(large - small));
        let lines =
            [Wythoff(partner(b), b.clone()), Wythoff(a.clone(), partner(a)), Wythoff(fall(a), fall(b))];
        let only_misere = [(0u32, 1u32), (1, 0), (2, 2)].map(|(a, b)| Wythoff(a.into(), b.into()));
        for option in lines.iter().chain(&only_misere) {
            if self.has_option(option)
                && option.is_p(goal.convention)
                && to(self.move_to(option)) != Continue(())
            {
                break;
            }
        }
        Some(Self::theorem_for(goal.convention))
    }

    fn temper(&self) -> Option<Temper> {
        Some(if self.fickle_value().is_some() { Temper::Fickle } else { Temper::Firm })
    }

    fn chart(&self) -> Option<Result<Chart>> {
        let start = self.0.to_u64().zip(self.1.to_u64());
        let start = start.ok_or_else(|| Error::budget("the table needs more memory than any machine has"));
        Some(start.map(|start| Chart::Pairs(Pairs { rules: PairRules::ALL, start, narrate })))
    }
}
