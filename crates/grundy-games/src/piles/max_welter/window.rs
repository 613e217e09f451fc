//! Cuts a position down to the coins from its highest adjacent pair up, and reads its value from their drops.

use std::ops::ControlFlow::Continue;

use grundy_core::{Algorithm, Convention, Error, Goal, Result, Sink, SolveContext, Source, Theorem, Value};
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::drops::{Drops, stand_in};
use super::{DROP_ZERO, FAR, MaxWelter, PREFIX, SHAPE, swapped};
use crate::piles::strip::{Strip, empty_squares};

pub struct Reduction<'a> {
    strip: &'a Strip<MaxWelter>,
    convention: Convention,
    top: &'a BigUint,
    /// Every coin but the top one.
    lower: &'a [BigUint],
    /// The index of the first coin of the highest adjacent pair among those.
    pair: Option<usize>,
    /// How far down the coins from that pair on are moved.
    shift: BigUint,
    by: &'static Theorem,
}

impl<'a> Reduction<'a> {
    pub fn of(strip: &'a Strip<MaxWelter>, convention: Convention) -> Option<Self> {
        let (top, lower) = strip.coins.split_last()?;
        let pair = lower.windows(2).rposition(|pair| (&pair[1] - &pair[0]).is_one());
        let mut shift = BigUint::ZERO;
        let mut by = if lower.first().is_none_or(|coin| coin.bits() == 0) { &DROP_ZERO } else { &FAR };
        if let Some(i) = pair {
            let (empty, most) = (&lower[i] - i, lower.len() - i - 1);
            // Only the parity of a huge number matters.
            let count = empty.to_u32().map_or(2 * most + usize::from(empty.bit(0)), |count| count as usize);
            shift = &lower[i] - stand_in(count, most);
            if shift.bits() > 0 {
                let apart = !(top - &lower[lower.len() - 1]).is_one();
                by = if count >= most && apart { &SHAPE } else { &PREFIX };
            }
        }
        Some(Self { strip, convention, top, lower, pair, shift, by })
    }

    /// The lower coins that matter, moved down.
    fn window(&self) -> Result<Vec<u32>> {
        let square = |coin: &BigUint| (coin - &self.shift).to_u32().filter(|&square| square <= 1 << 30);
        let window = self.lower[self.pair.unwrap_or(0)..].iter().map(square).collect::<Option<_>>();
        window.ok_or_else(|| Error::budget("the coins under the top one span too many squares to tabulate"))
    }

    /// The lowest square above all the lower coins.
    fn floor(&self) -> BigUint {
        self.lower.last().map_or(BigUint::ZERO, |second| second + 1u32)
    }
}

impl Algorithm for Reduction<'_> {
    fn cost(&self, context: &SolveContext) -> Result<u64> {
        Drops::cost(&self.window()?, context.budget)
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        let (window, steps) = (self.window()?, self.top - self.floor());
        let value = Drops::with(context, |drops| Ok(drops.outside(&window, context.budget)?.nth(steps)))?;
        Ok(Some((Value::new(swapped(&value, self.convention)), Source::Theorem(self.by))))
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        let (window, value) = (self.window()?, swapped(goal.value.integer(), self.convention));
        let mut give = |square: BigUint| to(self.strip.moved(self.top, &square));
        Drops::with(context, |drops| {
            if let Some(steps) = drops.outside(&window, context.budget)?.rank(&value) {
                let square = self.floor() + steps;
                let _ = if square < *self.top { give(square) } else { Continue(()) };
                return Ok(());
            }
            for square in (0..window[window.len() - 1]).filter(|square| window.binary_search(square).is_err())
            {
                if value != drops.after(&window, square, context.budget)?.into() {
                    continue;
                }
                let flow = match self.pair {
                    // Square 0 stands for every empty square below the pair.
                    Some(i) if square == 0 => empty_squares(&self.lower[..=i]).try_for_each(&mut give),
                    Some(_) if square < window[0] => Continue(()),
                    _ => give(&self.shift + square),
                };
                if flow.is_break() {
                    break;
                }
            }
            Ok(())
        })?;
        Ok(Some(Source::Theorem(self.by)))
    }
}
