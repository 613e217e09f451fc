//! The theorems of selective compounds, where every non-empty set of components is an edge.

use std::ops::ControlFlow::{self, Break, Continue};

use grundy_core::{Convention, Error, Finding, Goal, ProofStatus, Result, Sink, SolveContext, Theorem};
use num_bigint::BigUint;
use num_traits::CheckedSub;

use super::component::Component;
use super::extended::Extended;
use super::{Compound, reduce};
use crate::heaps::nim_like::NimSum;

pub const SUM: Theorem = Theorem {
    id: "selective/sum",
    statement: "If every move in every component lowers its value, the compound equals one Nim heap: the ordinary sum of those values.",
    status: ProofStatus::Proved,
};

pub const P_POSITIONS: Theorem = Theorem {
    id: "selective/p",
    statement: "In normal play a selective compound is a P-position exactly when every component is.",
    status: ProofStatus::Proved,
};

/// Whether to go on listing. A stop may carry an error.
pub type Listing = ControlFlow<Option<Error>>;

pub fn or_stop<T>(result: Result<T>) -> ControlFlow<Option<Error>, T> {
    result.map_or_else(|error| Break(Some(error)), Continue)
}

pub fn ended(listing: Listing) -> Result<()> {
    listing.break_value().flatten().map_or(Ok(()), Err)
}

/// Gives every list with this total whose entries lie between `low` and `high`, both included.
pub fn fillings(
    low: &[BigUint],
    high: &[BigUint],
    total: &BigUint,
    mut each: impl FnMut(&[BigUint]) -> Listing,
) -> Listing {
    let possible = low.iter().zip(high).all(|(low, high)| low <= high) && *total <= high.iter().sum();
    let Some(mut spare) = total.checked_sub(&low.iter().sum()).filter(|_| possible) else {
        return Continue(());
    };
    // In lexicographic order from the greatest: fill from the front, then move one unit back and fill again.
    let (mut list, mut from) = (low.to_vec(), 0);
    loop {
        for place in from..list.len() {
            let more = (&high[place] - &low[place]).min(spare.clone());
            spare -= &more;
            list[place] = &low[place] + more;
        }
        each(&list)?;
        let (mut room_behind, mut place) = (false, list.len());
        loop {
            let Some(earlier) = place.checked_sub(1) else { return Continue(()) };
            place = earlier;
            if room_behind && list[place] > low[place] {
                break;
            }
            room_behind |= list[place] < high[place];
            spare += &list[place] - &low[place];
        }
        list[place] -= 1u32;
        (spare, from) = (spare + 1u32, place + 1);
    }
}

pub fn finding(
    compound: &Compound,
    convention: Convention,
    context: &SolveContext,
) -> Result<Option<Finding>> {
    if let Some(values) = reduce::values(compound, context)? {
        return Ok(Some(SUM.gives(NimSum::of([values.into_iter().sum()]).value(convention))));
    }
    if convention == Convention::Misere {
        return Ok(None);
    }
    if let Some(extended) = Extended::of(compound, context)? {
        return Ok(Some(extended.finding()));
    }
    let mut all_p = !compound.components.iter().any(Component::is_plainly_n);
    for component in compound.components.iter() {
        all_p = all_p && component.is_p(context)?;
    }
    Ok(Some(if all_p { P_POSITIONS.gives(0u32) } else { P_POSITIONS.gives_a_win() }))
}

pub fn moves_to(
    compound: &Compound,
    goal: Goal,
    context: &SolveContext,
    to: Sink,
) -> Result<Option<&'static Theorem>> {
    if let Some(values) = reduce::values(compound, context)? {
        let total: BigUint = values.iter().sum();
        let wanted = NimSum::of([total.clone()]).replacement(&total, goal);
        if wanted < total {
            ended(fillings(&vec![BigUint::ZERO; values.len()], &values, &wanted, |after| {
                let lists = or_stop(reduce::changes(
                    compound.components.iter().enumerate(),
                    &values,
                    after,
                    goal.all,
                    context,
                ))?;
                compound.play_all(&lists, to).map_break(|()| None)
            }))?;
        }
        return Ok(Some(&SUM));
    }
    if goal.convention == Convention::Misere {
        return Ok(None);
    }
    if let Some(extended) = Extended::of(compound, context)? {
        return extended.moves_to(goal, context, to).map(Some);
    }
    if *goal.value != 0 {
        return Ok(None);
    }
    // Every N component must be moved to a P-position, and no other can be.
    let mut lists = Vec::new();
    for (index, component) in compound.components.iter().enumerate() {
        let moves = component
            .is_p(context)
            .and_then(|p| (!p).then(|| component.moves_to(&BigUint::ZERO, goal.all, context)).transpose());
        match moves {
            Ok(moves) => lists.extend(moves.map(|moves| (index, moves))),
            // The budget has not run out, so the component is plainly too large.
            Err(_)
                if component
                    .single()
                    .is_some_and(|only| context.engine.cost(&*only.game, goal.convention).is_err()) =>
            {
                return context.budget.poll().map(|()| None);
            }
            Err(error) => return Err(error),
        }
    }
    if !lists.is_empty() {
        let _ = compound.play_all(&lists, to);
    }
    Ok(Some(&P_POSITIONS))
}
