//! The components of a position, each as a game that may have a theorem of its own.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{Call, Convention, Fact, Finding, Game, Goal, ProofStatus, Sink, TameKind, Theorem, Value};
use grundy_graphs::{Component, Course, Direction, Graph, Kind, Shape};
use num_bigint::BigUint;

use super::board::{Board, Rule};
use super::{Coloring, pairs};

// A run is a Nim heap by `col/path`, which also gives the two values of a blank path, and so does `col/cycle` of a
// cycle. A game whose plays have a fixed parity has only the values 0 and 1, which misère play exchanges. The rest is
// `classes/tame-sum`.
pub const TAME: Theorem = Theorem {
    id: "col/components",
    statement: "Paths, cycles and components whose plays have a fixed parity are tame. The misère value of their sum is \
                its normal value, XOR 1 if every one is fickle.",
    status: ProofStatus::Derived,
};

fn line(course: Course, order: usize) -> Shape {
    let call = Call::new(if course == Course::Path { "path" } else { "cycle" }, [order]);
    Shape::of(&call.into(), Kind::Simple).expect("a path or a cycle")
}

/// The game on `shape`, whose vertices from `first` on stand for `vertices`.
fn hosted(game: &Coloring, rule: Rule, shape: Shape, first: usize, vertices: &[usize]) -> Coloring {
    let (whole, vertices) = (game.clone(), vertices.to_vec());
    let host = Arc::new(move |place: usize, colour| whole.paint(vertices[place - first].into(), colour));
    Coloring { host: Some(host), ..Coloring::blank(rule, shape, game.k.clone()) }
}

/// A component of the vertices that can still be coloured. Each colour that one of them sees is put on a leaf.
fn proper_part(game: &Coloring, board: &Board, colours: &[u32], part: &Component) -> Coloring {
    let (vertices, order) = (&part.vertices, part.vertices.len());
    let seen =
        |(place, &v): (usize, &usize)| board.seen(colours, v).into_iter().map(move |colour| (place, colour));
    let leaves: Vec<(usize, u32)> = vertices.iter().enumerate().flat_map(seen).collect();
    let (before, after) =
        (leaves.iter().find(|leaf| leaf.0 == 0), leaves.iter().find(|leaf| leaf.0 == order - 1 && order > 1));
    let ends = before.map(|leaf| (0, leaf.1));
    let first = ends.iter().count();
    let ends: Vec<_> = ends.into_iter().chain(after.map(|leaf| (first + order, leaf.1))).collect();
    match part.course {
        Some(course) if ends.len() == leaves.len() && (course == Course::Path || leaves.is_empty()) => {
            hosted(game, Rule::Proper, line(course, order + ends.len()), first, vertices).with_colors(ends)
        }
        _ => {
            let mut edges = board.near.induced(vertices).graph().edges;
            edges.extend(leaves.iter().zip(order..).map(|(&(place, _), leaf)| (place, leaf)));
            let shape = Shape::from_graph(Graph { order: order + leaves.len(), edges }, Direction::Edges);
            hosted(game, Rule::Proper, shape, 0, vertices)
                .with_colors((order..).zip(leaves.iter().map(|leaf| leaf.1)))
        }
    }
}

/// A component of the whole graph, since in the weak game a move reaches past a coloured vertex.
fn weak_part(game: &Coloring, board: &Board, colours: &[u32], part: &Component) -> Coloring {
    let vertices = &part.vertices;
    let shape = match part.course {
        Some(course) => line(course, vertices.len()),
        None => Shape::from_graph(board.near.induced(vertices).graph(), Direction::Edges),
    };
    let coloured = vertices.iter().map(|&v| colours[v]).enumerate().filter(|&(_, colour)| colour != 0);
    hosted(game, Rule::Weak, shape, 0, vertices).with_colors(coloured)
}

type PartOf = fn(&Coloring, &Board, &[u32], &Component) -> Coloring;

/// The components, each with its vertices.
fn parts(game: &Coloring) -> Option<Vec<(Coloring, Vec<usize>)>> {
    if game.host.is_some() || !(game.keeps_apart() || game.rule == Rule::Weak) {
        return None;
    }
    let (board, colours) = game.listed().ok().filter(|(board, _)| board.k < u32::MAX)?;
    let (components, part_of): (_, PartOf) = match game.rule {
        Rule::Weak => (board.near.components(|_| true), weak_part),
        _ => {
            let choices = board.choices(&colours);
            (board.near.components(|v| choices[v] > 0), proper_part)
        }
    };
    Some(components.into_iter().map(|part| (part_of(game, &board, &colours, &part), part.vertices)).collect())
}

/// A part's value by theorem.
fn settled(part: &Coloring, convention: Convention) -> Option<BigUint> {
    match part.theorem(convention)?.fact {
        Fact::Is(value) => Some(value.integer().clone()),
        Fact::IsNot(_) => None,
    }
}

/// Whether theorems give the normal value of every component.
pub fn are_settled(game: &Coloring) -> bool {
    parts(game).is_some_and(|parts| parts.iter().all(|(part, _)| part.tame_kind().is_some()))
}

pub fn summands(game: &Coloring) -> Option<Vec<Box<dyn Game>>> {
    let Some(parts) = parts(game) else { return pairs::whole(game).ok()?.summands() };
    let is_settled = |part: &Coloring| settled(part, Convention::Normal).is_some();
    if game.rule == Rule::Weak {
        let worthwhile = parts.len() != 1 || is_settled(&parts[0].0);
        return worthwhile.then(|| parts.into_iter().map(|(part, _)| Box::new(part) as _).collect());
    }
    let ((board, mut colours), mut games) = (game.listed().ok()?, Vec::<Box<dyn Game>>::new());
    let alone = parts.len() == 1 && game.colors.is_empty();
    for (part, mut vertices) in parts {
        if is_settled(&part) {
            games.push(Box::new(part));
            continue;
        }
        // A game that is left whole is reported under its own name.
        (!alone || board.k == 1).then_some(())?;
        vertices.sort_unstable();
        games.extend(pairs::at(game, &board, &mut colours, &vertices).ok()?.summands()?);
    }
    Some(games)
}

/// The components if all are tame, with the normal value of each and whether it is firm.
fn tame_parts(game: &Coloring, convention: Convention) -> Option<Vec<(Coloring, BigUint, bool)>> {
    let tame = |(part, _): (Coloring, _)| {
        let firm = part.tame_kind()? == TameKind::Firm;
        settled(&part, Convention::Normal).map(|value| (part, value, firm))
    };
    (convention == Convention::Misere).then(|| parts(game))??.into_iter().map(tame).collect()
}

fn total(parts: &[(Coloring, BigUint, bool)]) -> (BigUint, usize) {
    parts
        .iter()
        .fold((BigUint::ZERO, 0), |(sum, count), (_, value, firm)| (sum ^ value, count + usize::from(*firm)))
}

pub fn misere_finding(game: &Coloring, convention: Convention) -> Option<Finding> {
    let (sum, firm) = total(&tame_parts(game, convention)?);
    Some(TAME.gives(sum ^ BigUint::from(firm == 0)))
}

/// Beside a firm part an option counts by its normal value, and beside fickle ones alone by its misère value.
pub fn misere_moves(game: &Coloring, goal: Goal, to: Sink) -> Option<&'static Theorem> {
    let parts = tame_parts(game, goal.convention)?;
    let ((sum, firm), mut flow) = (total(&parts), Continue(()));
    for (part, value, is_firm) in &parts {
        let convention = if firm > usize::from(*is_firm) { Convention::Normal } else { Convention::Misere };
        let value = &Value::new(goal.value.integer() ^ &sum ^ value);
        part.moves_to(Goal { value, convention, ..goal }, &mut |found| {
            flow = to(found);
            flow
        });
        if flow.is_break() {
            break;
        }
    }
    Some(&TAME)
}
