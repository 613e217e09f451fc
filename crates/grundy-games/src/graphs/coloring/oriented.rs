//! Oriented colouring with more colours than vertices.

use std::sync::Arc;

use grundy_core::{Convention, Finding, Goal, ProofStatus, Result, SolveContext, Theorem};
use num_bigint::BigUint;
use num_traits::One;

use super::{Brush, Coloring, span};

// While a vertex is blank, fewer than n colours are in use. So n colours always include an unused one, and all
// unused colours are alike.
pub const SPARE: Theorem = Theorem {
    id: "ori/spare",
    statement: "On n vertices, any k above n gives the same values as k = n, which is searched.",
    status: ProofStatus::Derived,
};

fn has_spare_colours(game: &Coloring) -> bool {
    game.k > *game.shape.order() && !game.k.is_one()
}

fn without_spares(game: &Coloring) -> Coloring {
    let palette = game.palette();
    let renamed =
        game.colors.iter().map(|(v, colour)| (v.clone(), palette.partition_point(|&other| other <= colour)));
    Coloring {
        k: game.shape.order().clone().max(BigUint::one()),
        board: Arc::default(),
        ..game.with_colors(renamed)
    }
}

pub fn deduce(game: &Coloring, convention: Convention, context: &SolveContext) -> Result<Option<Finding>> {
    let value = has_spare_colours(game)
        .then(|| context.engine.value(&without_spares(game), convention))
        .transpose()?;
    Ok(value.map(|value| SPARE.gives(value.integer().clone())))
}

pub fn deduce_moves(
    game: &Coloring,
    goal: Goal,
    context: &SolveContext,
    brush: Brush,
) -> Result<Option<&'static Theorem>> {
    if !has_spare_colours(game) {
        return Ok(None);
    }
    let (palette, end) = (game.palette(), &game.k + 1u32);
    let unused = || span(BigUint::one(), &end).filter(|colour| palette.binary_search(&colour).is_err());
    for vertex in span(BigUint::ZERO, game.shape.order()).filter(|vertex| !game.colors.contains_key(vertex)) {
        for (place, colour) in palette.iter().copied().cloned().chain(unused().take(1)).enumerate() {
            let option = without_spares(&game.after(vertex.clone(), colour.clone()));
            if option.check().is_err() || !context.engine.has(&option, goal.convention, goal.value)? {
                continue;
            }
            let mut give = |colour| brush(vertex.clone(), colour);
            let flow = if place < palette.len() { give(colour) } else { unused().try_for_each(give) };
            if flow.is_break() {
                return Ok(Some(&SPARE));
            }
        }
    }
    Ok(Some(&SPARE))
}
