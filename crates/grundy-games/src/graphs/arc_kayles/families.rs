//! Arc-Kayles on the named families, at any size.

use std::ops::ControlFlow::Continue;

use grundy_core::{Convention, Finding, Flow, Goal, ProofStatus, Theorem};
use grundy_graphs::Family;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{CheckedSub, Zero};

use super::listed::MIRROR;
use super::{ArcKayles, Edge};
use crate::boards::cram::EVEN;
use crate::graphs::node_kayles::Line;

pub const FAMILIES: Theorem = Theorem {
    id: "ak/families",
    statement: "In normal play a path or a cycle is Node Kayles on the path or cycle of its edges. Every play on complete(n) has \
                n/2 moves, rounded down, and every play on complete_bipartite(a,b) has min(a,b), which gives both values.",
    status: ProofStatus::Proved,
};

pub struct Formula<'a> {
    game: &'a ArcKayles,
    convention: Convention,
    form: Form,
}

enum Form {
    /// Every play has this many more moves. The first side of a bipartite graph has this many vertices.
    Parity(BigUint, Option<BigUint>),
    /// The edges of each free stretch of a path or a cycle, with its first vertex.
    Lines(Vec<(BigUint, Line)>),
    /// There is a mirror by this theorem, or will be once this edge is picked.
    Mirror(&'static Theorem, Option<Edge>),
}

fn vertices(from: BigUint, end: &BigUint) -> impl Iterator<Item = BigUint> {
    std::iter::successors(Some(from), |vertex| Some(vertex + 1u32)).take_while(move |vertex| vertex < end)
}

fn lines(game: &ArcKayles, round: bool) -> Form {
    let order = game.shape.order();
    let mut taken: Vec<BigUint> = game.chosen.iter().flat_map(|(u, v)| [u.clone(), v.clone()]).collect();
    taken.sort_unstable();
    let starts = taken.iter().map(|vertex| vertex + 1u32);
    let bounds: Vec<(BigUint, BigUint)> = match taken.first() {
        None if round => return Form::Lines(vec![(BigUint::ZERO, Line::Cycle(order.clone()))]),
        Some(first) if round => starts.zip(taken[1..].iter().cloned().chain([first + order])).collect(),
        _ => [BigUint::ZERO].into_iter().chain(starts).zip(taken.iter().chain([order]).cloned()).collect(),
    };
    let stretch = |(start, end): (BigUint, BigUint)| {
        end.checked_sub(&(&start + 1u32)).map(|edges| (start, Line::Path(edges)))
    };
    Form::Lines(bounds.into_iter().filter_map(stretch).collect())
}

impl<'a> Formula<'a> {
    pub fn of(game: &'a ArcKayles, convention: Convention) -> Option<Self> {
        let (played, order) = (game.chosen.len(), game.shape.order());
        let form = match game.shape.family()? {
            Family::Complete(n) => Form::Parity(n / 2u32 - played, None),
            Family::CompleteBipartite(a, b) => Form::Parity(a.min(b) - played, Some(a.clone())),
            Family::Star(n) => Form::Parity(BigUint::from(!n.is_zero()) - played, Some(1u32.into())),
            _ if convention == Convention::Misere => return None,
            _ if game.shape.is_path() => lines(game, false),
            Family::Cycle(_) => lines(game, true),
            Family::Hypercube(2..) if played == 0 => Form::Mirror(&MIRROR, None),
            Family::Petersen(n, _) if played == 0 && n.is_even() => Form::Mirror(&MIRROR, None),
            Family::Grid(rows, columns) if order.is_even() => {
                // With one side odd, a half turn exchanges the ends of just one edge.
                let central = (!order.is_zero() && (rows.is_odd() || columns.is_odd())).then(|| {
                    let last = rows / 2u32 * columns + columns / 2u32;
                    (order - 1u32 - &last, last)
                });
                match &game.chosen[..] {
                    [] => Form::Mirror(&EVEN, central),
                    [only] if Some(only) == central.as_ref() => Form::Mirror(&EVEN, None),
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some(Self { game, convention, form })
    }

    fn value(&self) -> u32 {
        match &self.form {
            Form::Parity(moves, _) => u32::from(moves.is_odd()) ^ self.convention.terminal_value(),
            Form::Lines(lines) => lines.iter().fold(0, |sum, (_, line)| sum ^ line.value()),
            Form::Mirror(..) => 0,
        }
    }

    pub fn finding(&self) -> Finding {
        match self.form {
            Form::Mirror(theorem, Some(_)) => theorem.gives_a_win(),
            Form::Mirror(theorem, None) => theorem.gives(0u32),
            _ => FAMILIES.gives(self.value()),
        }
    }

    /// As [`grundy_core::Game::moves_to`], with each move given as its edge.
    pub fn picks_to(
        &self,
        goal: Goal,
        pick: &mut dyn FnMut(BigUint, BigUint) -> Flow,
    ) -> Option<&'static Theorem> {
        let (order, total) = (self.game.shape.order(), self.value());
        let _ = match &self.form {
            Form::Mirror(theorem, central) => {
                let (u, v) = central.clone().filter(|_| *goal.value == 0 && !goal.all)?;
                let _ = pick(u, v);
                return Some(theorem);
            }
            Form::Parity(moves, side) if !moves.is_zero() && *goal.value == u64::from(total ^ 1) => {
                let taken: std::collections::HashSet<_> =
                    self.game.chosen.iter().flat_map(|(u, v)| [u, v]).collect();
                let free = |from: BigUint, end| vertices(from, end).filter(|vertex| !taken.contains(vertex));
                free(BigUint::ZERO, side.as_ref().unwrap_or(order)).try_for_each(|u| {
                    free(side.clone().unwrap_or(&u + 1u32), order).try_for_each(|v| pick(u.clone(), v))
                })
            }
            Form::Parity(..) => Continue(()),
            Form::Lines(lines) => lines.iter().try_for_each(|(start, line)| {
                line.picks_to(&(goal.value.integer() ^ BigUint::from(total ^ line.value())), |offset| {
                    pick((start + offset) % order, (start + offset + 1u32) % order)
                })
            }),
        };
        Some(&FAMILIES)
    }
}
