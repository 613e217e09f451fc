//! The games that are Node Kayles on the pairs (vertex, colour).

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{
    Args, Call, Convention, Data, Error, Finding, Game, Goal, Move, ProofStatus, Result, Theorem,
};
use grundy_graphs::{Graph, MAX_EDGES, Neighbours};
use num_traits::One;

use super::board::{BLUE, Board, RED, Rule};
use super::{Brush, Coloring};
use crate::graphs::node_kayles::{self, Listed};

pub const PROPER: Theorem = Theorem {
    id: "col/node-kayles",
    statement: "Proper colouring is Node Kayles on the product of G and complete(k), in both conventions. With one colour \
                it is Node Kayles on G, and so is oriented colouring, without the directions.",
    status: ProofStatus::Proved,
};

pub const DISTANCE: Theorem = Theorem {
    id: "dist/paths",
    statement: "Distance colouring is proper colouring of the graph that joins the vertices within distance d, and so a \
                game of Node Kayles. With k = 2, even paths and even cycles have a mirror.",
    status: ProofStatus::Proved,
};

pub const BLUE_RED: Theorem = Theorem {
    id: "br/node-kayles",
    statement: "Blue-red colouring is Node Kayles on the pairs (vertex, colour), where two are adjacent if they cannot both \
                be played. With its last vertex blue, blue_red_gadget(D) has both values of Node Kayles on D without \
                directions, so the game is PSPACE-complete.",
    status: ProofStatus::Proved,
};

/// Why the game is Node Kayles, if it is.
pub fn theorem(game: &Coloring) -> Option<&'static Theorem> {
    match game.rule {
        Rule::Proper => Some(&PROPER),
        Rule::Oriented if game.k.is_one() => Some(&PROPER),
        Rule::Distance => Some(&DISTANCE),
        Rule::BlueRed => Some(&BLUE_RED),
        _ => None,
    }
}

/// The legal moves at some blank vertices, which increase, and the graph of the clashes among them.
fn clashes(
    board: &Board,
    colours: &mut [u32],
    vertices: &[usize],
) -> Result<(Vec<(usize, u32)>, Neighbours)> {
    let (k, carried) = (board.k as usize, Default::default());
    let size = |&v: &usize| k.saturating_mul(k + 2 * board.near[v].len()) / 2;
    if vertices.iter().map(size).fold(0, usize::saturating_add) > MAX_EDGES {
        return Err(Error::budget("there are too many pairs of a vertex and a colour"));
    }
    let pairs = vertices.iter().flat_map(|&v| (1..=board.k).map(move |colour| (v, colour)));
    let pairs: Vec<_> = pairs.filter(|&(v, colour)| board.fits(colours, &carried, v, colour)).collect();
    let mut edges = Vec::new();
    for (place, &(v, x)) in pairs.iter().enumerate() {
        let mut clash = |pair| edges.extend(pairs.binary_search(&pair).ok().map(|other| (place, other)));
        (1..x).for_each(|y| clash((v, y)));
        for &u in &board.near[v] {
            clash((u, x));
            if board.rule == Rule::BlueRed && x == RED && board.arc(v, u) == (v, u) {
                clash((u, BLUE));
            }
        }
    }
    let graph = Graph { order: pairs.len(), edges }.neighbours();
    Ok((pairs, graph))
}

/// The game at some blank vertices, which increase. Its moves are in the order of the bare rules.
pub fn at(game: &Coloring, board: &Board, colours: &mut [u32], vertices: &[usize]) -> Result<Listed> {
    let ((pairs, graph), game) = (clashes(board, colours, vertices)?, game.clone());
    Ok(Listed::new(graph, move |place| game.paint(pairs[place].0.into(), pairs[place].1.into())))
}

pub fn whole(game: &Coloring) -> Result<Listed> {
    theorem(game).ok_or_else(|| Error::input("the game is not Node Kayles"))?;
    let (board, mut colours) = game.listed()?;
    let blank = board.candidates(&colours);
    at(game, &board, &mut colours, &blank)
}

/// With one colour on a named family, the game of Node Kayles itself, whose theorems reach any size.
fn bare(game: &Coloring) -> Option<Arc<dyn Game>> {
    game.shape.family()?;
    let graph = match game.rule {
        Rule::Oriented if game.k.is_one() => {
            Call::new(if game.line()? { "cycle" } else { "path" }, [game.shape.order().clone()])
        }
        _ => game.is_proper(1).then(|| game.shape.call())?,
    };
    let spec = node_kayles::SPEC;
    let call = Call::new(spec.name, [graph]).with("chosen", game.colors.keys().cloned().collect::<Vec<_>>());
    (spec.build)(&Args::bind(&call, spec.params, spec.forms).ok()?).ok()
}

pub fn one_colour(game: &Coloring, convention: Convention) -> Option<Finding> {
    bare(game)?.theorem(convention)
}

pub fn one_colour_moves(game: &Coloring, goal: Goal, brush: Brush) -> Option<&'static Theorem> {
    bare(game)?.moves_to(goal, &mut |Move { to, .. }| {
        let Data::List(chosen) = &to.0[0].call.args[1].data else { return Continue(()) };
        let vertices = chosen.iter().filter_map(|name| game.shape.vertex(name).ok());
        vertices
            .filter(|vertex| !game.colors.contains_key(vertex))
            .try_for_each(|vertex| brush(vertex, 1u32.into()))
    })
}
