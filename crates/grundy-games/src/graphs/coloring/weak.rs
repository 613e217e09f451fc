//! Weak colouring on paths and cycles of any length.
//!
//! A blank vertex can take neither colour just when its neighbours have different colours and each of them has no
//! other coloured neighbour. So play ends with every vertex coloured, or in the *pattern* 1, blank, 2, blank, 1 and so
//! on, all round a cycle or from end to end of a path. The pattern leaves an even number of blanks, except on a path
//! of 4j + 3 vertices.
//!
//! There, let r moves be missing from the pattern. For r >= 1 some move breaks it, and leaves the value that parity
//! gives. So r = 0 is terminal, r = 1 has options of the values 0 and 1, and from r = 2 on parity holds again.

use std::ops::ControlFlow::Continue;

use grundy_core::{Convention, Finding, Goal, ProofStatus, Theorem};
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::board::Rule;
use super::{Brush, Coloring, parity};

// The pattern fits only if 4 divides the order, and leaves half the vertices blank.
pub const CYCLE: Theorem = Theorem {
    id: "weak/cycle",
    statement: "Every play on a cycle leaves an even number of blank vertices, so both values follow from the parity of \
                those that are blank now.",
    status: ProofStatus::Derived,
};

pub const PATH: Theorem = Theorem {
    id: "weak/path",
    statement: "Both values of a path follow from the parity of its blank vertices, with two exceptions when n mod 4 = 3. \
                The colouring 1, blank, 2, blank, 1 and so on is terminal, and one move short of it both values are 2.",
    status: ProofStatus::Derived,
};

fn cited(game: &Coloring) -> Option<&'static Theorem> {
    Some(if game.line().filter(|_| game.rule == Rule::Weak)? { &CYCLE } else { &PATH })
}

/// Which of the two patterns a move belongs to.
fn phase(vertex: &BigUint, colour: &BigUint) -> Option<bool> {
    (!vertex.bit(0)).then(|| vertex.bit(1) ^ colour.is_one())
}

/// On a path of 4j + 3 vertices whose colours all belong to one pattern, the moves that are missing from it.
fn missing(game: &Coloring) -> Option<BigUint> {
    let (order, mut phases) = (game.shape.order(), game.colors.iter().map(|(v, colour)| phase(v, colour)));
    let first = phases.next().unwrap_or(Some(true))?;
    (!game.line()? && order.bit(0) && order.bit(1) && phases.all(|phase| phase == Some(first)))
        .then(|| (order >> 1) + 1u32 - game.colors.len())
}

fn value(missing: Option<BigUint>, odd: bool, convention: Convention) -> u32 {
    match missing.and_then(|missing| missing.to_u8()) {
        Some(0) => convention.terminal_value(),
        Some(1) => 2,
        _ => parity(odd, convention),
    }
}

fn has_odd_blanks(game: &Coloring) -> bool {
    (game.shape.order() - game.colors.len()).bit(0)
}

pub fn has_fixed_parity(game: &Coloring) -> bool {
    cited(game).is_some() && missing(game).is_none()
}

pub fn theorem(game: &Coloring, convention: Convention) -> Option<Finding> {
    Some(cited(game)?.gives(value(missing(game), has_odd_blanks(game), convention)))
}

pub fn moves_to(game: &Coloring, goal: Goal, brush: Brush) -> Option<&'static Theorem> {
    let (theorem, odd) = (cited(game)?, !has_odd_blanks(game));
    let wanted = |missing| *goal.value == u64::from(value(missing, odd, goal.convention));
    let next = missing(game).filter(|missing| *missing > BigUint::ZERO).map(|missing| missing - 1u32);
    let (if_kept, if_broken) = (wanted(next), wanted(None));
    let own = game.colors.first_key_value().map(|(v, colour)| phase(v, colour));
    // The few moves that keep the pattern are not looked for in a path that is too long to list.
    (if_broken || !if_kept || game.board().is_ok()).then_some(())?;
    if if_kept || if_broken {
        game.each_move(&mut |vertex, colour| {
            let phase = phase(&vertex, &colour);
            let kept = phase.is_some() && own.is_none_or(|own| own == phase);
            let wanted = if kept { if_kept } else { if_broken };
            if wanted { brush(vertex, colour) } else { Continue(()) }
        })?;
    }
    Some(theorem)
}
