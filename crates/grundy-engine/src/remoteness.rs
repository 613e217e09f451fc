//! The remoteness: the moves that are left if the winner hurries and the loser delays (C. A. B. Smith, 1966).
//!
//! That of a sum does not follow from those of its parts, so every position of the whole is listed.

use grundy_core::{Budget, Convention, Error, Normalisation, ProductGame, Result, Summand, brief};
use num_traits::One;

use crate::loopy::arena::{self, Lists, START};
use crate::{Engine, Method, Query};

impl Engine {
    /// The remoteness of a sum, unless it is drawn.
    pub fn remoteness(&self, summands: &[Summand], query: &Query) -> Result<Option<u64>> {
        let budget = self.budget();
        if let Some(summand) = summands.iter().find(|summand| !summand.game.has_value()) {
            let name = brief(&summand.game.call());
            return Err(Error::input(format!(
                "{name} can end with WIN or LOSS, which is no move, so it has no remoteness"
            )));
        }
        let rules = match summands {
            [only] if only.copies.is_one() => only.game.rules(budget)?,
            _ => Box::new(ProductGame::of(summands, Convention::Normal, budget)?),
        };
        let hooks = if query.method == Method::Plain { Normalisation::None } else { Normalisation::KeepTree };
        of_start(&arena::explore(rules, hooks, self.tuning.simd, budget)?.0, query.convention, budget)
    }
}

/// Positions are settled from the ends, in the order of their remoteness. So one is won by its first option that is found to
/// be lost, and lost by its last that is found to be won.
fn of_start(options: &Lists, convention: Convention, budget: &Budget) -> Result<Option<u64>> {
    let (earlier, mut lease, count) = (options.reversed(budget)?, budget.empty_lease(), options.len());
    let (mut open, mut settled) = (lease.filled(0, count)?, Vec::new());
    lease.reserve(&mut settled, count)?;
    for (position, open) in (0..).zip(&mut open) {
        *open = options.of(position).len() as u32;
        settled.extend((*open == 0).then_some((position, 0u32)));
    }
    let mut next = 0;
    while let Some(&(position, remoteness)) = settled.get(next) {
        if position == START {
            return Ok(Some(remoteness.into()));
        } else if next % 4096 == 0 {
            budget.poll()?;
        }
        let is_lost = remoteness.is_multiple_of(2) == (convention == Convention::Normal);
        for &before in earlier.of(position) {
            let open = &mut open[before as usize];
            settled.extend((*open == 1 || is_lost && *open > 0).then_some((before, remoteness + 1)));
            *open = if is_lost { 0 } else { open.saturating_sub(1) };
        }
        next += 1;
    }
    Ok(None)
}
