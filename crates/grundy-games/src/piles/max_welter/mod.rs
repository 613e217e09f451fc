//! Max-Welter: move the highest coin on a strip to any empty lower square.
//!
//! N. B. Ho, "The game Max-Welter" (arXiv 1202.4075). Try `max_welter(3,4,6,8)`.

mod drops;
mod window;

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{
    Algorithm, Budget, Call, Convention, DynRuleset, Finding, Flow, Game, Goal, Param, ProofStatus, Result,
    Sink, Spec, TameKind, Theorem, Value,
};
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use self::window::Reduction;
use super::strip::{CoinRule, Strip, empty_squares, gaps};

pub const SPEC: Spec = Spec {
    name: MaxWelter::NAME,
    forms: &["max_welter(a,b,...)"],
    params: &[Param::Many("squares")],
    summary: "move the highest coin to any empty lower square",
    rules: "Coins lie on distinct squares a_1 < ... < a_k of a strip 0, 1, 2, ... A move takes the highest coin to any \
            empty lower square, and may jump over other coins. Below, e_i is the number of empty squares under a_i.",
    example: "max_welter(3,4,6,8)",
    theorems: &[&VALUE_0, &VALUE_1, &MISERE, &DROP_ZERO, &PREFIX, &SHAPE, &GAP, &FAR],
    remarks: &[],
    build: |args| Ok(Arc::new(Strip::<MaxWelter>::read(args)?)),
    sample: Strip::<MaxWelter>::sample,
};

const VALUE_0: Theorem = Theorem {
    id: "max-welter/value-0",
    statement: "With k >= 2, the value is 0 exactly when a_k = a_(k-1) + 1 and a_(k-1) + k is even.",
    status: ProofStatus::Proved,
};

const VALUE_1: Theorem = Theorem {
    id: "max-welter/value-1",
    statement: "With k >= 2, the value is 1 exactly when a_k = a_(k-1) + 1 and a_(k-1) + k is odd, or a_k = k.",
    status: ProofStatus::Proved,
};

const MISERE: Theorem = Theorem {
    id: "max-welter/misere",
    statement: "The misère value is the normal value, with 0 and 1 exchanged.",
    status: ProofStatus::Proved,
};

// A coin on 0 never moves, and only shortens the strip.
const DROP_ZERO: Theorem = Theorem {
    id: "max-welter/drop-zero",
    statement: "If a_1 = 0, the value is that of the other coins, each one square lower. One coin alone is a Nim heap.",
    status: ProofStatus::Derived,
};

// Neither coin of the pair moves before the top two coins are adjacent, and from then on the value is known. Until
// then at most k-i-1 coins drop below a_i, and where they land makes no difference.
const PREFIX: Theorem = Theorem {
    id: "max-welter/prefix",
    statement: "If a_(i+1) = a_i + 1, the value depends only on a_i to a_k, the parity of k and min(e_i, k - i - 1).",
    status: ProofStatus::Derived,
};

// By the two rules above, a shift by 2 changes nothing. A shift by 1 exchanges the values 0 and 1 wherever the top two
// coins are adjacent, and all other values here are at least 2.
const SHAPE: Theorem = Theorem {
    id: "max-welter/shape",
    statement: "If a_(i+1) = a_i + 1, e_i >= k - i - 1 >= 1 and a_k >= a_(k-1) + 2, the value is that of the coins a_i \
                to a_k alone, moved down together until the lowest is on k - i - 1.",
    status: ProofStatus::Derived,
};

// Every drop below the pair has one value, 0 or 1, and `FAR` counts past it.
const GAP: Theorem = Theorem {
    id: "max-welter/gap",
    statement: "If a_(k-1) = a_(k-2) + 1, e_(k-1) >= 1 and a_k >= a_(k-1) + 2, the value is a_k - a_(k-1).",
    status: ProofStatus::Derived,
};

// The other options are the same position with a smaller gap, so each step up takes the next number outside V.
const FAR: Theorem = Theorem {
    id: "max-welter/far",
    statement: "Let V hold the values of the options that put the top coin below a_(k-1). The value is the n-th \
                smallest number outside V, where n = a_k - a_(k-1).",
    status: ProofStatus::Derived,
};

struct MaxWelter;

impl CoinRule for MaxWelter {
    const NAME: &'static str = "max_welter";

    fn moves(coins: &[u64], to: &mut impl FnMut(u64, u64) -> Flow) -> Flow {
        gaps(coins).flatten().try_for_each(|square| to(coins[coins.len() - 1], square))
    }
}

/// Turns a normal value into one of the convention, and back.
fn swapped(value: &BigUint, convention: Convention) -> BigUint {
    value ^ BigUint::from(convention == Convention::Misere && value.bits() <= 1)
}

fn cited(normal: &'static Theorem, convention: Convention) -> &'static Theorem {
    if convention == Convention::Normal { normal } else { &MISERE }
}

fn low_theorem(value: u8) -> &'static Theorem {
    if value == 0 { &VALUE_0 } else { &VALUE_1 }
}

impl Strip<MaxWelter> {
    /// The normal value, if it is 0 or 1, of as many coins as here with these two highest.
    fn low_value(&self, second: &BigUint, top: &BigUint) -> Option<u8> {
        let count = self.coins.len();
        match (top - second).is_one() {
            true => Some(u8::from(second.bit(0) != (count % 2 == 1))),
            false => (top.to_usize() == Some(count)).then_some(1),
        }
    }

    /// The normal value, if a formula gives it.
    fn formula(&self) -> Option<(BigUint, &'static Theorem)> {
        let [lower @ .., second, top] = &self.coins[..] else {
            return Some((self.coins.first().cloned().unwrap_or_default(), &DROP_ZERO));
        };
        if let Some(value) = self.low_value(second, top) {
            Some((value.into(), low_theorem(value)))
        } else if self.is_nim_heap() {
            Some((top - second - 1u32, &DROP_ZERO))
        } else {
            lower.last().filter(|&third| (second - third).is_one()).map(|_| (top - second, &GAP))
        }
    }

    /// Gives the squares that the top coin can go to for a normal value of 0 or 1.
    fn low_squares(&self, value: u8, to: &mut impl FnMut(BigUint) -> Flow) -> Flow {
        let [lower @ .., second, top] = &self.coins[..] else {
            return if self.coins.iter().any(|coin| *coin > value.into()) {
                to(value.into())
            } else {
                Continue(())
            };
        };
        // Above the second coin, only the next two squares can serve.
        for square in [second + 1u32, second + 2u32] {
            if square < *top && self.low_value(second, &square) == Some(value) {
                to(square)?;
            }
        }
        // Either the coins that stay fix the value of every drop, or the drop must land next to the new top coin.
        if lower.last().is_some_and(|third| (second - third).is_one()) || *second == self.coins.len().into() {
            if self.low_value(&(second - 1u32), second) == Some(value) {
                empty_squares(&self.coins[..=lower.len()]).try_for_each(to)?;
            }
        } else if second.bits() > 0 && self.low_value(&(second - 1u32), second) == Some(value) {
            to(second - 1u32)?;
        }
        Continue(())
    }
}

impl Game for Strip<MaxWelter> {
    fn call(&self) -> Call {
        self.show()
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn DynRuleset>> {
        self.bare_rules()
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        Some(match self.formula() {
            Some((value, by)) => cited(by, convention).gives(swapped(&value, convention)),
            None => cited(&VALUE_0, convention).gives_a_win(),
        })
    }

    fn rules_out(&self, value: &Value, convention: Convention) -> Option<&'static Theorem> {
        let [.., second, top] = &self.coins[..] else { return None };
        let value = swapped(value.integer(), convention);
        let by = match value.to_u8() {
            Some(low @ 0..=1) => (self.low_value(second, top) != Some(low)).then(|| low_theorem(low)),
            _ => (value + 1u32 < top - second).then_some(&FAR),
        };
        by.map(|by| cited(by, convention))
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        let value = swapped(goal.value.integer(), goal.convention).to_u8().filter(|&value| value <= 1)?;
        let _ =
            self.low_squares(value, &mut |square| to(self.moved(&self.coins[self.coins.len() - 1], &square)));
        Some(cited(if self.coins.len() < 2 { &DROP_ZERO } else { low_theorem(value) }, goal.convention))
    }

    fn tame_kind(&self) -> Option<TameKind> {
        let low = self.formula().is_some_and(|(value, _)| value.bits() <= 1);
        Some(if low { TameKind::Fickle } else { TameKind::Firm })
    }

    fn is_decreasing(&self) -> bool {
        self.is_nim_heap()
    }

    fn algorithms(&self, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        Reduction::of(self, convention).into_iter().map(|way| Box::new(way) as _).collect()
    }
}
