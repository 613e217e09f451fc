//! What the theorems say of the named families, at any size.

use std::ops::ControlFlow::Continue;

use grundy_core::{Convention, Finding, Flow, Goal, Theorem};
use grundy_graphs::Family;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{CheckedSub, Zero};

use super::mirror::MIRROR;
use super::modules::MODULES;
use super::twins::TWINS;
use super::{Line, NodeKayles};

/// A run of vertices, from the first up to the end, such that picking any free one leaves this value.
type Run = (BigUint, BigUint, u32);

/// For a graph whose free vertices fall into a few such runs, those that are not empty.
fn runs(game: &NodeKayles, convention: Convention) -> Option<(&'static Theorem, Vec<Run>)> {
    let (order, first) = (game.shape.order(), game.chosen.first());
    // The value of isolated vertices is their parity.
    let isolated = |count: BigUint| u32::from(count.is_odd()) ^ convention.terminal_value();
    let sides = |a: BigUint| {
        let side = |(from, end): (BigUint, BigUint)| {
            let left = (&end - &from).checked_sub(&(game.chosen.len() + 1).into())?;
            first.is_none_or(|first| (&from..&end).contains(&first)).then(|| (from, end, isolated(left)))
        };
        [(BigUint::ZERO, a.clone()), (a, order.clone())].into_iter().filter_map(side).collect()
    };
    Some(match game.shape.family()? {
        Family::Complete(n) if first.is_some() || n.is_zero() => (&TWINS, Vec::new()),
        Family::Complete(n) => (&TWINS, vec![(BigUint::ZERO, n.clone(), convention.terminal_value())]),
        Family::CompleteBipartite(a, b) if a.is_zero() || b.is_zero() => (&TWINS, sides(BigUint::ZERO)),
        Family::CompleteBipartite(a, _) => (&TWINS, sides(a.clone())),
        Family::Star(_) => (&TWINS, sides(1u32.into())),
        Family::Wheel(_) if first.is_some_and(Zero::is_zero) => (&MODULES, Vec::new()),
        Family::Wheel(n) if first.is_none() && convention == Convention::Normal => {
            let rim = (1u32.into(), order.clone(), Line::Path(n - 3u32).value());
            (&MODULES, vec![(BigUint::ZERO, 1u32.into(), 0), rim])
        }
        _ => return None,
    })
}

/// The free stretches of a path, a cycle or the rim of a wheel.
struct Stretches {
    /// Each with its first vertex.
    lines: Vec<(BigUint, Line)>,
    /// A vertex past the last of the graph is this much too large.
    round: BigUint,
}

fn stretches(game: &NodeKayles) -> Option<Stretches> {
    // A stretch starts two after a chosen vertex, and the next chosen vertex comes one after its end.
    let (starts, nexts) = (game.chosen.iter().map(|vertex| vertex + 2u32), game.chosen.iter().cloned());
    let order = game.shape.order();
    let (bounds, round): (Vec<(BigUint, BigUint)>, _) = match (game.shape.family()?, game.chosen.first()) {
        _ if game.shape.is_path() => {
            ([BigUint::ZERO].into_iter().chain(starts).zip(nexts.chain([order + 1u32])).collect(), order)
        }
        (Family::Cycle(n), None) => {
            return Some(Stretches {
                lines: vec![(BigUint::ZERO, Line::Cycle(n.clone()))],
                round: n.clone(),
            });
        }
        (Family::Cycle(n) | Family::Wheel(n), Some(first)) => {
            (starts.zip(nexts.skip(1).chain([first + n])).collect(), n)
        }
        _ => return None,
    };
    let stretch =
        |(start, next): (BigUint, BigUint)| Some((Line::Path(next.checked_sub(&(&start + 1u32))?), start));
    let lines = bounds.into_iter().filter_map(stretch).map(|(line, start)| (start, line)).collect();
    Some(Stretches { lines, round: round.clone() })
}

impl Stretches {
    /// They are all paths unless there is just one.
    fn theorem(&self) -> &'static Theorem {
        self.lines.first().map_or(&super::line::PATH, |(_, line)| line.theorem())
    }

    fn value(&self) -> u32 {
        self.lines.iter().fold(0, |sum, (_, line)| sum ^ line.value())
    }
}

/// The centre of an odd board. Every vertex that a half turn takes to a neighbour is next to it.
fn odd_board(game: &NodeKayles) -> Option<BigUint> {
    let board = matches!(game.shape.family()?, Family::Grid(..) | Family::Queen(_));
    (board && game.shape.order().is_odd()).then(|| game.shape.order() >> 1)
}

/// The vertex that wins by leaving a position with a mirror.
pub fn centre(game: &NodeKayles) -> Option<BigUint> {
    odd_board(game).filter(|_| game.chosen.is_empty())
}

/// Whether a half turn, or the antipodal map of a cube, is a mirror.
fn has_mirror(game: &NodeKayles) -> bool {
    match (game.shape.family(), &game.chosen[..]) {
        (Some(Family::Grid(rows, columns)), []) => rows.is_even() && columns.is_even(),
        (Some(Family::Hypercube(d)), []) => *d >= 2,
        (Some(Family::Petersen(n, _)), []) => n.is_even(),
        (_, [only]) => odd_board(game).as_ref() == Some(only),
        _ => false,
    }
}

pub fn theorem(game: &NodeKayles, convention: Convention) -> Option<Finding> {
    if let Some((theorem, runs)) = runs(game, convention) {
        let mex = (0..).find(|&value| runs.iter().all(|run| run.2 != value))?;
        return Some(theorem.gives(if runs.is_empty() { convention.terminal_value() } else { mex }));
    }
    match stretches(game) {
        _ if convention == Convention::Misere => None,
        Some(stretches) => Some(stretches.theorem().gives(stretches.value())),
        None if has_mirror(game) => Some(MIRROR.gives(0u32)),
        None => centre(game).map(|_| MIRROR.gives_a_win()),
    }
}

/// As [`grundy_core::Game::moves_to`], with each move given as its vertex.
pub fn picks_to(
    game: &NodeKayles,
    goal: Goal,
    pick: &mut dyn FnMut(BigUint) -> Flow,
) -> Option<&'static Theorem> {
    if let Some((theorem, runs)) = runs(game, goal.convention) {
        let _ =
            runs.into_iter().filter(|run| *goal.value == u64::from(run.2)).try_for_each(|(from, end, _)| {
                let vertices = std::iter::successors(Some(from), |vertex| Some(vertex + 1u32));
                vertices.take_while(|vertex| *vertex < end).try_for_each(|vertex| {
                    if game.chosen.binary_search(&vertex).is_ok() { Continue(()) } else { pick(vertex) }
                })
            });
        return Some(theorem);
    }
    if goal.convention == Convention::Misere {
        return None;
    }
    let Some(stretches) = stretches(game) else {
        let _ = pick(centre(game).filter(|_| *goal.value == 0 && !goal.all)?);
        return Some(&MIRROR);
    };
    let total = stretches.value();
    let _ = stretches.lines.iter().try_for_each(|(start, line)| {
        line.picks_to(&(goal.value.integer() ^ BigUint::from(total ^ line.value())), |offset| {
            let vertex = start + offset;
            pick(if vertex < *game.shape.order() { vertex } else { vertex - &stretches.round })
        })
    });
    Some(stretches.theorem())
}
