//! Kayles: knock down one pin, or two that stand side by side, anywhere in a row.
//!
//! R. K. Guy and C. A. B. Smith, "The G-values of various games" (1956). Try `kayles(10**18)`.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{
    Budget, Call, Convention, Desk, Finding, Flow, Game, Goal, Move, Param, Period, Result, Rooted, Rules,
    Ruleset, Sequence, Sink, Spec, Standing, Theorem,
};
use num_bigint::BigUint;
use num_traits::{CheckedSub, Zero};

use super::rows::KAYLES;
use crate::searchable;

pub const SPEC: Spec = Spec {
    name: "kayles",
    forms: &["kayles(n)"],
    params: &[Param::Required("n")],
    summary: "knock down one pin or two neighbours in a row",
    rules: "There is a row of n pins. A move knocks down one pin, or two that stand side by side, and may leave two rows. \
            Pins are counted from 1. Of a move and its mirror image, only the one nearer the left end is listed.",
    example: "kayles(10**18)",
    theorems: &[&PERIOD],
    remarks: &[],
    build: |args| Ok(Arc::new(Kayles(args.natural("n")?))),
    sample: |dice| row(dice(16)),
};

const PERIOD: Theorem = Theorem {
    id: "kayles/period",
    statement: "The normal values repeat with period 12 from 71 pins on, by Guy and Smith's test.",
    standing: Standing::Period,
};

fn row(pins: impl Into<BigUint>) -> Call {
    Call::new(SPEC.name, [pins.into()])
}

/// The move that knocks down `take` pins and leaves rows of `left` and `right`.
fn knock(take: u64, left: &BigUint, right: BigUint) -> Move {
    let text = match take {
        1 => format!("knock down pin {}", left + 1u32),
        _ => format!("knock down pins {} and {}", left + 1u32, left + 2u32),
    };
    let rows = (!left.is_zero()).then(|| row(left.clone())).into_iter().chain([row(right)]);
    Move { text, to: rows.collect() }
}

struct Pins;

impl Ruleset for Pins {
    type Pos = u64;

    fn moves(&self, &pins: &u64, to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        for rest in (1..=2).filter_map(|take| pins.checked_sub(take)) {
            for left in 0..=rest / 2 {
                to(&[left, rest - left])?;
            }
        }
        Continue(())
    }

    fn show(&self, &pins: &u64) -> Call {
        row(pins)
    }

    fn effort(&self, &pins: &u64) -> f32 {
        (pins * pins) as f32
    }
}

struct Kayles(BigUint);

impl Game for Kayles {
    fn call(&self) -> Call {
        row(self.0.clone())
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn Rules>> {
        let pins = searchable(&self.0)?;
        let narrate = move |_, rows: &[u64]| knock(pins - rows[0] - rows[1], &rows[0].into(), rows[1].into());
        Ok(Box::new(Rooted::new(Pins, pins).narrated(narrate)))
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        (convention == Convention::Normal).then(|| PERIOD.gives(KAYLES.value(&self.0)))
    }

    fn period(
        &self,
        of: Sequence,
        convention: Convention,
        _: &Desk,
    ) -> Result<Option<(Period, &'static Theorem)>> {
        let applies =
            convention == Convention::Normal && matches!(of, Sequence::Values(pins) if *pins == self.0);
        Ok(applies.then(|| (KAYLES.period(), &PERIOD)))
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        (goal.convention == Convention::Normal).then(|| {
            let _ = (1..=2u64).try_for_each(|take| {
                let Some(rest) = self.0.checked_sub(&take.into()) else { return Continue(()) };
                KAYLES.splits(&rest, &(&rest >> 1), goal.value.integer(), |left| {
                    to(knock(take, left, &rest - left))
                })
            });
            &PERIOD
        })
    }
}
