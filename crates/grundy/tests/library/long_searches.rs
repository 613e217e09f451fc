//! What a search does only once it has gone on for a while: it evicts long positions, and replaces small misère parts.

use std::ops::ControlFlow::Continue;
use std::time::Duration;

use grundy::{Budget, Call, Convention, Flow, Method, Moves, Position, Pruning, Query, Ruleset, Solver};
use grundy_core::Limits;
use grundy_engine::{Engine, Tuning};
use grundy_workbench::internals;

use crate::memory_log::MemoryLog;

/// Cram on a board with a label that makes each position a hundred bytes long.
struct Labelled {
    columns: u32,
}

impl Ruleset for Labelled {
    type Pos = (u64, [u64; 12]);

    fn moves(&self, (cells, label): &Self::Pos, to: &mut impl FnMut(&[Self::Pos]) -> Flow) -> Flow {
        for cell in 0..32 {
            let across = (cell % self.columns + 1 < self.columns).then_some(1);
            for domino in across.into_iter().chain([self.columns]).map(|step| (1 | 1 << step) << cell) {
                if cells & domino == domino {
                    to(&[(cells ^ domino, *label)])?;
                }
            }
        }
        Continue(())
    }

    fn show(&self, position: &Self::Pos) -> Call {
        Call::new("labelled", [position.0])
    }
}

/// The value and the winning moves, the most bytes, and the nodes.
fn solve(position: &Position, query: &Query, limits: Limits) -> ((Option<u64>, usize), usize, u64) {
    let engine = Engine::new(limits, Tuning::default());
    let answer = engine
        .solve(internals::summands(position), query)
        .unwrap_or_else(|failure| panic!("{query:?}: {failure:?}"));
    let meter = engine.budget().meter();
    (
        (answer.value.and_then(|value| value.to_u64()), answer.moves.map_or(0, |moves| moves.len())),
        meter.peak(),
        meter.nodes(),
    )
}

#[test]
fn long_positions_are_evicted_and_the_answer_stays() {
    let (position, board) = (
        Position::new(Labelled { columns: 5 }, ((1 << 20) - 1, [u64::MAX; 12])),
        "cram(4,5)".parse().unwrap(),
    );
    for convention in [Convention::Normal, Convention::Misere] {
        let query = Query::new().convention(convention).moves(Moves::All);
        let (expected, ..) = solve(&board, &query, Limits::with_memory(1 << 30));
        for (pruning, threads) in
            [(Pruning::Couples, 1), (Pruning::Candidates, 3), (Pruning::ProofNumbers, 2)]
        {
            let query = query.clone().pruning(pruning);
            let (whole, bytes, _) = solve(&position, &query, Limits::with_memory(1 << 30));
            let (evicted, ..) =
                solve(&position, &query, Limits { threads, ..Limits::with_memory(bytes / 2) });
            assert_eq!([whole, evicted], [expected; 2], "{query:?}");
        }
    }
}

#[test]
fn a_checkpoint_that_is_written_between_evictions_is_true() {
    let (position, query) = ("sprouts(10)".parse().unwrap(), Query::new().moves(Moves::None));
    let log = MemoryLog::new(Vec::new(), usize::MAX, Duration::ZERO);
    let (first, _, nodes) =
        solve(&position, &query, Limits { log: Some(log.clone()), ..Limits::with_memory(600 << 10) });
    let log = MemoryLog::new(log.saved(), usize::MAX, Duration::ZERO);
    let (again, _, fewer) =
        solve(&position, &query, Limits { log: Some(log), ..Limits::with_memory(1 << 30) });
    assert!(
        first == again && first.0 == Some(1) && 10 * fewer < nodes,
        "{first:?} in {nodes} nodes, then {again:?} in {fewer}"
    );
}

#[test]
fn small_misere_parts_are_replaced_and_the_value_stays() {
    let query = Query::new().convention(Convention::Misere).moves(Moves::None);
    let solver = &mut Solver::new(Budget::new());
    for text in [
        "grundys_game(33)",
        "kayles(17) + dawsons_kayles(12)",
        "cram(3,7)",
        "node_kayles(grid(3,6)) + kayles(4)",
    ] {
        let position = text.parse().unwrap();
        let plain =
            solver.solve(&position, &query.clone().method(Method::Plain)).unwrap().value.unwrap().to_u64();
        for (pruning, threads) in [(Pruning::Couples, 1), (Pruning::ProofNumbers, 3)] {
            let limits = Limits { threads, ..Limits::with_memory(1 << 30) };
            assert_eq!(
                solve(&position, &query.clone().method(Method::Search).pruning(pruning), limits).0.0,
                plain,
                "{text}"
            );
        }
    }
    // With every part kept as it is, this takes over 200,000 nodes. Its value is also found from forms, with no search.
    let heap = "grundys_game(60)".parse().unwrap();
    let ((value, _), _, nodes) =
        solve(&heap, &query.clone().method(Method::Search), Limits::with_memory(1 << 30));
    assert!(
        value == solver.solve(&heap, &query).unwrap().value.unwrap().to_u64() && nodes < 20_000,
        "{value:?} in {nodes}"
    );
}
