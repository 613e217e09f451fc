//! What there is to draw of a call.

use grundy_core::{Budget, Contents, Data, Scope};
use grundy_graphs::{Kind, Shape};
use serde_json::{Value as Json, json};

use crate::Disk;

/// No graph with more vertices or edges is drawn.
const MAX_DRAWN: (usize, usize) = (80, 400);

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

/// For a call to a built-in game or a constructor, its `board` as lines of text or else its `graph`.
pub fn drawing(call: grundy_core::Call) -> Json {
    let budget = Budget::new(crate::Budget::new().limits);
    let scope = Scope { file: &|path| Contents::read(&Disk, path, &budget), ..Scope::EMPTY };
    let board = crate::position::build(&call, &[], scope).ok().and_then(|game| game.picture());
    let graph = call.args.first().and_then(|first| graph(scope, &first.data));
    let graph = self::graph(scope, &call.into()).or(graph);
    json!({"board": board, "graph": graph})
}
