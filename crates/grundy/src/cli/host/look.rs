//! What a host shows of the registry and of a position.

use grundy_core::{Budget, Contents, Data, Param, Scope, Summand};
use grundy_games::{CONSTRUCTORS, GAMES};
use grundy_graphs::{Kind, Shape};
use serde_json::{Value as Json, json};

use crate::cli::games::game_json;
use crate::disk::Disk;
use crate::options::MAX_OPTIONS;
use crate::{Error, Position};

/// No graph with more vertices or edges is drawn.
const MAX_DRAWN: (usize, usize) = (80, 400);

/// Every game with its `parameters`, and then every constructor with its `kind`, as JSON.
pub fn registry() -> String {
    let parameter = |param: &Param| match param {
        Param::Required(name) => name.to_string(),
        Param::Optional(name) => format!("{name}="),
        Param::Many(name) => format!("*{name}"),
    };
    let games = GAMES.iter().map(|spec| {
        let mut game = game_json(spec);
        game["parameters"] = spec.params.iter().map(parameter).collect();
        game
    });
    let constructors = CONSTRUCTORS.iter().flat_map(|constructors| {
        (constructors.all)().into_iter().map(|constructor| json!({"name": constructor.name, "signatures": constructor.forms, "summary": constructor.summary, "kind": constructors.kind}))
    });
    games.chain(constructors).collect::<Json>().to_string()
}

/// Every option of a position, in the notation.
pub fn options(summands: Vec<Summand>, budget: &Budget) -> Result<Vec<String>, Error> {
    Ok(Position::of(summands).all_moves(MAX_OPTIONS, budget)?.into_iter().map(|step| step.1).collect())
}

/// A small graph as its `vertices` in the notation, its `edges`, and whether it is `directed`.
fn graph(scope: Scope, data: &Data) -> Option<Json> {
    let (shape, kind) = [Kind::Looped, Kind::Directed]
        .into_iter()
        .find_map(|kind| Some((Shape::within(scope, data, kind).ok()?, kind)))?;
    let graph = (*shape.order() <= MAX_DRAWN.0.into() && shape.size() <= MAX_DRAWN.1.into())
        .then(|| shape.graph().ok())??;
    let vertices = Vec::from_iter((0..graph.order).map(|vertex| shape.label(vertex).to_string()));
    Some(json!({"vertices": vertices, "edges": graph.edges, "directed": kind == Kind::Directed}))
}

/// For a call to a built-in game or a constructor, its `board` as lines of text or else its `graph`, as JSON.
pub fn drawing(call: grundy_core::Call) -> String {
    let budget = Budget::new(crate::Budget::new().0);
    let scope = Scope { file: &|path| Contents::read(&Disk, path, &budget), ..Scope::EMPTY };
    let board = crate::position::build(&call, &[], scope).ok().and_then(|game| game.picture());
    let graph = call.args.first().and_then(|first| graph(scope, &first.data));
    let graph = self::graph(scope, &call.into()).or(graph);
    json!({"board": board, "graph": graph}).to_string()
}
