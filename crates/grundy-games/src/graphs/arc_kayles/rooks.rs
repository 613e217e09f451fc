//! Rooks on a board with holes: place a rook in a row and a column that hold none.
//!
//! A. Dailly, V. Gledel and M. Heinrich, arXiv:1709.05219. Try `rooks("##../##../..../....")`.

use std::sync::Arc;

use grundy_core::{Args, Call, Data, Game, Move, Param, ProofStatus, Random, Result, Spec, Theorem};
use grundy_graphs::Graph;

use super::listed::{Listed, MIRROR, Posed};
use super::net::{Net, REDUCTIONS};
use super::{depth_two, families, valuation};
use crate::boards::cram::board::Board;

pub const SPEC: Spec = Spec {
    name: "rooks",
    forms: &["rooks(\"..#/...\")"],
    params: &[Param::Required("board")],
    summary: "place a rook where no other attacks it, on a board with holes",
    rules: "The board is drawn with / between rows, . for a square and # for a hole. A move puts a rook on a square whose row \
            and column hold no rook. Rooks attack across holes, so what a move leaves is drawn with that row and column as \
            holes. Rows and columns are counted from 1.",
    example: "rooks(\"##.../##.../...../.....\")",
    theorems: &[
        &REDUCTIONS,
        &depth_two::SMALL,
        &families::FAMILIES,
        &MIRROR,
        &depth_two::DEPTH_TWO,
        &valuation::PERIODIC,
    ],
    remarks: &[&GRAPH, &ONE_HOLE],
    build,
    sample,
};

const GRAPH: Theorem = Theorem {
    id: "rooks/graph",
    statement: "The game is Arc-Kayles on the rows and the columns, with an edge for each square. Equal rows are twins, and so are \
                equal columns.",
    status: ProofStatus::Proved,
};

const ONE_HOLE: Theorem = Theorem {
    id: "rooks/one-hole",
    statement: "An R by C board with one hole of p rows and q columns is weighted_arc_kayles(path(4),[p,C-q,R-p,q]), a tree of \
                depth 2.",
    status: ProofStatus::Proved,
};

fn build(args: &Args) -> Result<Arc<dyn Game>> {
    let board = args.required("board")?.read(|data| match data {
        Data::Str(text) => Board::parse(text),
        _ => Err(args.misuse("rooks needs a drawing in quotes".into())),
    })?;
    let edges = board.empty_cells().map(|(row, column)| (row, board.rows + column)).collect();
    let net = Net::new(&Graph { order: board.rows + board.columns, edges }, None);
    let (call, picture) = (call(&board), board.picture());
    let place = move |u: usize, v: usize| {
        let (row, column, mut left) = (u.min(v), u.max(v) - board.rows, board.clone());
        board.empty_cells().filter(|cell| cell.0 == row || cell.1 == column).for_each(|cell| left.fill(cell));
        Move {
            text: format!("put a rook on row {}, column {}", row + 1, column + 1),
            to: self::call(&left).into(),
        }
    };
    Ok(Arc::new(Posed { call, picture, game: Listed::new(net, place) }))
}

fn call(board: &Board) -> Call {
    Call::new(SPEC.name, [board.to_string()])
}

fn sample(random: Random) -> Call {
    let (rows, columns, style) = (1 + random(4) as usize, 1 + random(4) as usize, random(2));
    let (mut board, hole) = (Board::empty(rows, columns), (random(3) as usize, random(3) as usize));
    for cell in Board::empty(rows, columns).empty_cells() {
        if if style == 0 { cell.0 < hole.0 && cell.1 < hole.1 } else { random(style + 1) == 0 } {
            board.fill(cell);
        }
    }
    call(&board)
}
