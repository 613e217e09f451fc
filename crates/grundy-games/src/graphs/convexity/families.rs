//! Cliques, stars, complete bipartite graphs, paths and cycles of any size, at any position. All are tame.

use std::ops::ControlFlow::Continue;

use grundy_core::{Convention, Flow, Goal, ProofStatus, Theorem};
use grundy_graphs::Family;
use num_bigint::BigUint;
use num_traits::{CheckedSub, One, Zero};

use super::cycle::Cycle;
use super::extreme::{self, GEOMETRY};
use super::tame::Tame;
use super::{Convexity, Position, Variant, forest};

/// The proofs are the comments of [`Formula::at`] and of [`Cycle`].
pub const FAMILIES: Theorem = Theorem {
    id: "cvx/families",
    statement: "Every position has a formula on a clique; on a path or a cycle, geodesic or monophonic; and on \
                complete_bipartite(a,b) with a, b >= 2, except in the open interval game. From the start, under the geodesic \
                convexity, a clique, a path or a cycle of n vertices has the normal value n mod 2. On the bipartite graph \
                both values are 0, or 2 in the closed interval game with a + b odd.",
    status: ProofStatus::Derived,
};

enum Form<'a> {
    Clique,
    /// With this centre, and at least two leaves.
    Star(BigUint),
    /// With this many vertices on the first side, and at least two on each.
    Bipartite(&'a BigUint),
    /// With at least four vertices.
    Path,
    Cycle(Cycle<'a>),
}

pub struct Formula<'a> {
    position: &'a Position,
    order: &'a BigUint,
    form: Form<'a>,
}

impl<'a> Formula<'a> {
    pub fn of(position: &'a Position) -> Option<Self> {
        let Position { shape, convexity, variant, .. } = position;
        let (order, several) = (shape.order(), |n: &BigUint| n.bits() > 1);
        let form = match shape.family()? {
            Family::Complete(_) => Form::Clique,
            Family::Star(leaves) if several(leaves) => Form::Star(BigUint::ZERO),
            // The four convexities agree on these.
            Family::CompleteBipartite(a, b) if a.is_one() && several(b) => Form::Star(BigUint::ZERO),
            Family::CompleteBipartite(a, b) if b.is_one() && several(a) => Form::Star(a.clone()),
            Family::CompleteBipartite(a, b) if several(a.min(b)) && (variant.hull || variant.closed) => {
                Form::Bipartite(a)
            }
            _ if convexity.is_local() => return None,
            Family::Cycle(n) => {
                let reach = if *convexity == Convexity::Geodesic { (n - 1u32) / 2u32 } else { 1u32.into() };
                Form::Cycle(Cycle { order, reach })
            }
            _ if shape.is_path() && order.bits() > 2 => Form::Path,
            _ => return None,
        };
        Some(Self { position, order, form })
    }

    pub fn theorem(&self, convention: Convention) -> &'static Theorem {
        match self.form {
            Form::Star(_) | Form::Path if !self.position.variant.closed => &GEOMETRY,
            Form::Star(_) => forest::theorem(convention),
            _ => &FAMILIES,
        }
    }

    pub fn value(&self) -> Tame {
        self.at(&self.position.chosen).unwrap_or_else(Tame::terminal)
    }

    /// The value with these vertices chosen. There is none if the game is over.
    fn at(&self, chosen: &[BigUint]) -> Option<Tame> {
        let (Variant { closed, hull }, left) = (self.position.variant, self.order - chosen.len());
        let has = |vertex: &BigUint| u32::from(chosen.binary_search(vertex).is_ok());
        let exactly = |moves: BigUint| (!moves.is_zero()).then(|| Tame::parity(moves.bit(0)));
        match &self.form {
            // Two vertices cover everything.
            Form::Clique if self.position.convexity == Convexity::P3 => {
                exactly(self.order.clone().min(2u32.into()).checked_sub(&chosen.len().into())?)
            }
            // Every set is convex.
            Form::Clique => exactly(left),
            Form::Star(centre) => {
                let leaves = &left + has(centre) - 1u32;
                match chosen.len() {
                    _ if !closed => extreme::value(left.bit(0), &leaves),
                    // The centre and a second leaf leave different parities.
                    1 if has(centre) == 0 => Some(Tame::firm(2)),
                    // So only the centre counts as a first move.
                    0 => Some(Tame::parity(!leaves.bit(0))),
                    _ => exactly(leaves),
                }
            }
            // Two vertices on one side cover the other side, and their hull is everything.
            Form::Bipartite(a) => {
                let (b, i) = (self.order - *a, chosen.partition_point(|vertex| vertex < a));
                let alike = a.bit(0) == b.bit(0);
                match (i, chosen.len() - i) {
                    (0, 0) => Some(Tame::firm(if hull || alike { 0 } else { 2 })),
                    (1, 1) if hull => Some(Tame::parity(true)),
                    (0, 1) | (1, 0) if hull => Some(Tame::firm(2)),
                    (2.., 2..) => None,
                    _ if hull => None,
                    (2.., _) => exactly(*a - i),
                    (_, j @ 2..) => exactly(b - j),
                    // The options have the parities of a and of b.
                    (1, 1) if alike => Some(Tame::parity(!a.bit(0))),
                    (1, 1) => Some(Tame::firm(2)),
                    // The options are the last case, and the parity of the side that is begun.
                    _ if alike => Some(Tame::firm(2)),
                    _ => Some(Tame::parity(a.bit(0) != (i == 1))),
                }
            }
            Form::Path if !closed => {
                extreme::value(left.bit(0), &(2 - has(&BigUint::ZERO) - has(&(self.order - 1u32))).into())
            }
            // The two ends outside the hull are heaps of Nim.
            Form::Path => match (chosen.first(), chosen.last()) {
                (Some(first), Some(last)) => {
                    let beyond = self.order - 1u32 - last;
                    (!first.is_zero() || !beyond.is_zero()).then(|| Tame::nim(first, &beyond))
                }
                // The heaps add up to n - 1, so every option has its parity. If that is even, the middle gives 0.
                _ => Some(Tame::firm(self.order.bit(0).into())),
            },
            Form::Cycle(cycle) => cycle.value(chosen, closed),
        }
    }

    /// Whether a vertex that is not chosen is covered, in a game that is not over.
    fn covers(&self, vertex: &BigUint) -> bool {
        let chosen = &*self.position.chosen;
        match &self.form {
            Form::Clique => false,
            Form::Star(centre) => vertex == centre && chosen.len() > 1,
            Form::Bipartite(a) => chosen.iter().filter(|&other| (other < a) != (vertex < a)).count() > 1,
            Form::Path => chosen.first().is_some_and(|first| first < vertex) && chosen.last() > Some(vertex),
            Form::Cycle(cycle) => cycle.covers(chosen, vertex),
        }
    }

    /// Between two of these vertices, either all moves meet the goal or none does.
    fn landmarks(&self, goal: Goal) -> Vec<BigUint> {
        let (chosen, end) = (&*self.position.chosen, self.order - 1u32);
        let mut landmarks = match (&self.form, chosen.first().zip(chosen.last())) {
            (Form::Bipartite(a), _) => vec![(*a).clone()],
            (Form::Cycle(cycle), _) => cycle.landmarks(chosen, goal),
            (Form::Path, Some((first, last))) => {
                let moves =
                    |value: BigUint| [Some(&value ^ (&end - last)), end.checked_sub(&(&value ^ first))];
                let moves = Tame::candidates(goal).into_iter().flat_map(moves).flatten();
                moves.filter(|vertex| *vertex < end).chain([first.clone(), last.clone()]).collect()
            }
            _ => Vec::new(),
        };
        landmarks.extend([BigUint::ZERO, end]);
        landmarks
    }

    pub fn choices_to(&self, goal: Goal, to: &mut impl FnMut(BigUint) -> Flow) -> Flow {
        let (position, closed) = (self.position, self.position.variant.closed);
        if self.at(&position.chosen).is_none() {
            return Continue(());
        }
        if matches!(self.form, Form::Path) && closed && position.chosen.is_empty() {
            return heaps_with(&(self.order - 1u32), goal.value.integer(), to);
        }
        let mut cuts: Vec<BigUint> = self.landmarks(goal).into_iter().flat_map(|v| [&v + 1u32, v]).collect();
        cuts.sort_unstable();
        cuts.dedup();
        let meets = |vertex: &BigUint| {
            let after = self.at(&position.chosen_with(vertex.clone())).unwrap_or_else(Tame::terminal);
            !(closed && self.covers(vertex)) && after.meets(goal)
        };
        for pair in cuts.windows(2) {
            let run = std::iter::successors(Some(pair[0].clone()), |vertex| Some(vertex + 1u32));
            let mut run = run.take_while(|v| *v < pair[1]).filter(|v| !position.is_chosen(v)).peekable();
            if run.peek().is_some_and(meets) {
                run.try_for_each(&mut *to)?;
            }
        }
        Continue(())
    }
}

/// Gives the first of each two heaps with this sum and this XOR. They share the bits of half the difference, and each bit
/// of the XOR goes to either.
fn heaps_with(sum: &BigUint, xor: &BigUint, to: &mut impl FnMut(BigUint) -> Flow) -> Flow {
    let shared = sum.checked_sub(xor).filter(|twice| !twice.bit(0)).map(|twice| twice >> 1u32);
    let Some(shared) = shared.filter(|shared| (shared & xor).is_zero()) else { return Continue(()) };
    let mut own = xor.clone();
    loop {
        to(&shared | &own)?;
        if own.is_zero() {
            return Continue(());
        }
        own = (own - 1u32) & xor;
    }
}
