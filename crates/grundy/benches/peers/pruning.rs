//! The pruned searches beside each other, with tables that hold less and less.

use std::time::{Duration, Instant};

use grundy_core::{Limits, Value};
use grundy_engine::{Engine, Method, Moves, Pruning, Query, Tuning};

use crate::run::heading;

const PATIENCE: Duration = Duration::from_secs(6);

/// A bucket of the table, and a middling number of entries for it. It holds 3, 5 or 8, by the length of the keys.
const BUCKET: (usize, usize) = (64, 5);

struct Search {
    value: Value,
    nodes: u64,
    entries: usize,
    time: Duration,
}

fn search(position: &str, pruning: Pruning, table_bytes: usize) -> Option<Search> {
    let sum = grundy_workbench::internals::parse(
        position,
        &[],
        &grundy_workbench::internals::budget(Duration::MAX),
    )
    .expect("a position");
    let limits = Limits { timeout: Some(PATIENCE), ..Limits::with_memory(1 << 30) };
    let (start, engine) = (Instant::now(), Engine::new(limits, Tuning { table_bytes, ..Tuning::default() }));
    let query = Query::new().moves(Moves::None).method(Method::Search).pruning(pruning);
    let (value, meter) = (engine.solve(&sum, &query).ok()?.value.expect("a value"), engine.budget().meter());
    Some(Search { value, nodes: meter.nodes(), entries: meter.stored() as usize, time: start.elapsed() })
}

pub fn pruning(runs: usize) {
    heading(
        "The pruned searches, on one thread",
        &[
            "position",
            "table",
            "couples nodes",
            "time",
            "candidates nodes",
            "time",
            "proof numbers nodes",
            "time",
        ],
    );
    for position in
        ["cram(3,15)", "cram(5,8)", "node_kayles(grid(5,9))", "chomp(7,8)", "nim(18,20,23)", "sprouts(12)"]
    {
        let whole = search(position, Pruning::Auto, usize::MAX).expect("an answer");
        for percent in [None, Some(10), Some(1)] {
            let bytes =
                percent.map_or(usize::MAX, |percent| whole.entries * percent / 100 / BUCKET.1 * BUCKET.0);
            let cells = [Pruning::Couples, Pruning::Candidates, Pruning::ProofNumbers].map(|pruning| {
                let best = (0..runs)
                    .map_while(|_| search(position, pruning, bytes))
                    .min_by_key(|search| search.time);
                best.map_or(
                    format!("| over {} s", PATIENCE.as_secs()),
                    |Search { value, nodes, time, .. }| {
                        assert_eq!(value, whole.value, "the searches disagree on {position}");
                        format!("{nodes} | {:.3} s", time.as_secs_f64())
                    },
                )
            });
            let table = percent.map_or("whole".into(), |percent| format!("{percent}%"));
            println!("| `{position}` | {table} | {} |", cells.join(" | "));
        }
    }
}
