//! With enough colours, the length of play is known from the start.

use grundy_core::{Convention, Finding, Goal, ProofStatus, Theorem};
use grundy_graphs::Family;
use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::board::Rule;
use super::{Brush, Coloring, parity};

// A move takes at most one colour from each neighbour, and also one neighbour that could still be coloured. So each of
// these vertices keeps more colours than such neighbours, and is coloured in the end.
pub const MANY: Theorem = Theorem {
    id: "col/many",
    statement: "If k exceeds every degree, all vertices get coloured, and both values follow from the parity of the blank \
                ones. In mid-game it is enough that each vertex with a colour left has more of them than it has such \
                neighbours.",
    status: ProofStatus::Derived,
};

// When its turn comes, only its earlier neighbours are coloured, and they leave a vertex some colour.
pub const SEQUENTIAL: Theorem = Theorem {
    id: "seq/many",
    statement: "If each blank vertex has fewer than k earlier neighbours, all get coloured, and both values follow from \
                their parity. With one colour, play stops at the first vertex that has an earlier neighbour.",
    status: ProofStatus::Derived,
};

/// A bound from the name of the graph on the vertices that can take a colour from any one vertex.
fn most_rivals(game: &Coloring) -> Option<BigUint> {
    use Family::*;
    let (d, in_order) = (&game.d, game.rule == Rule::Sequential && game.order.is_none());
    Some(match game.shape.family()? {
        PendantPath(..) | Star(_) if in_order => 1u32.into(),
        _ if in_order && game.shape.is_path() => 1u32.into(),
        Grid(..) if in_order => 2u32.into(),
        Wheel(_) if in_order => 3u32.into(),
        CompleteBipartite(a, _) if in_order => a.clone(),
        _ if game.line().is_some() => d * 2u32,
        Grid(rows, columns) if d.is_one() && *rows.min(columns) == 2u32.into() => 3u32.into(),
        Grid(..) => d * (d + 1u32) * 2u32,
        _ if !d.is_one() => return None,
        PendantPath(..) | Petersen(..) => 3u32.into(),
        Hypercube(d) => (*d).into(),
        CompleteBipartite(a, b) => a.max(b).clone(),
        Queen(n) => n * 4u32,
        _ => return None,
    })
}

/// The number of moves in every play, if one of the theorems gives it.
pub fn length(game: &Coloring) -> Option<BigUint> {
    let (order, blank) = (game.shape.order(), game.shape.order() - game.colors.len());
    (game.keeps_apart() || game.rule == Rule::Sequential).then_some(())?;
    if game.k >= *order || most_rivals(game).is_some_and(|rivals| rivals < game.k) {
        return Some(blank);
    }
    let (board, colours) = game.listed().ok()?;
    if game.rule != Rule::Sequential {
        let choices = board.choices(&colours);
        let mut live = (0..colours.len()).filter(|&v| choices[v] > 0);
        let count = live.clone().count();
        return live
            .all(|v| board.near[v].iter().filter(|&&u| choices[u] > 0).count() < choices[v])
            .then(|| count.into());
    }
    let mut past: Vec<bool> = colours.iter().map(|&colour| colour != 0).collect();
    let crowded = board.turns[game.colors.len()..].iter().position(|&v| {
        past[v] = true;
        board.near[v].iter().filter(|&&u| past[u]).count() >= board.k as usize
    });
    crowded.map_or(Some(blank), |turn| (board.k == 1).then(|| turn.into()))
}

fn cited(game: &Coloring) -> &'static Theorem {
    if game.rule == Rule::Sequential { &SEQUENTIAL } else { &MANY }
}

pub fn theorem(game: &Coloring, convention: Convention) -> Option<Finding> {
    Some(cited(game).gives(parity(length(game)?.bit(0), convention)))
}

pub fn moves_to(game: &Coloring, goal: Goal, brush: Brush) -> Option<&'static Theorem> {
    let length = length(game)?;
    if !length.is_zero() && *goal.value == u64::from(parity(!length.bit(0), goal.convention)) {
        game.each_move(brush)?;
    }
    Some(cited(game))
}
