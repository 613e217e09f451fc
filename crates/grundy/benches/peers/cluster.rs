//! What many workers would give on one position: the real planner and searches, on one core and a virtual clock.

#[path = "../../tests/conformance/pool.rs"]
mod pool;

use std::cell::RefCell;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use grundy_core::Limits;
use grundy_engine::cluster::{Aid, Job, Report};
use grundy_engine::{Engine, Moves, Query, Tuning};
use grundy_workbench::internals;

use self::pool::{Costs, Simulated};
use crate::run::heading;

/// The round trip of a job, and the driver's time for a job and for a byte. They are about those of Ray on one machine.
const LATENCY: Duration = Duration::from_millis(2);
const PER_JOB: Duration = Duration::from_micros(500);
const PER_BYTE: Duration = Duration::from_nanos(1);

/// The memory of all the workers together.
const MEMORY: usize = 12 << 30;
/// One fact in so many is watched for a second finder.
const SAMPLE: u64 = 64;

#[derive(Default)]
struct Counts {
    nodes: u64,
    busy: Duration,
    facts: usize,
    distinct: HashSet<u64>,
}

struct Network {
    /// The jobs are so many times shorter, and a message costs nothing unless that is 1.
    haste: u32,
    counts: RefCell<Counts>,
}

impl Costs for Network {
    fn job(&self, _: &Job, report: &mut Report) -> Option<Duration> {
        let (counts, time) = (&mut *self.counts.borrow_mut(), report.time);
        let hasher: RandomState = counts.distinct.hasher().clone();
        for hash in
            report.findings.facts().map(|fact| hasher.hash_one(fact)).filter(|hash| hash % SAMPLE == 0)
        {
            counts.facts += 1;
            counts.distinct.insert(hash);
        }
        (counts.nodes, counts.busy, report.time) =
            (counts.nodes + report.nodes, counts.busy + time, time * self.haste);
        Some(if self.haste == 1 { time + LATENCY } else { time })
    }

    fn driver(&self, job: &Job, worked: Duration) -> Duration {
        let bytes: usize = job.known.iter().map(|findings| findings.bytes()).sum();
        if self.haste == 1 { worked + PER_JOB + PER_BYTE * bytes as u32 } else { Duration::ZERO }
    }
}

fn list(variable: &str, default: &str) -> Vec<String> {
    std::env::var(variable).unwrap_or(default.into()).split(' ').map(String::from).collect()
}

/// `GRUNDY_POSITIONS` and `GRUNDY_WORKERS` take lists with spaces. `16/10` is 16 workers that share ten times as often, at no cost.
pub fn simulate(_: usize) {
    heading(
        "SIMULATION: the real planner and searches, on a virtual clock",
        &["position", "workers", "nodes", "times those of one", "facts found twice", "busy", "time", "gain"],
    );
    for position in list("GRUNDY_POSITIONS", "cram(5,11) sprouts(41)") {
        let sum = || internals::parse(&position, &[], &internals::budget(Duration::MAX)).expect("a position");
        let (query, mut first) = (Query::new().moves(Moves::None).outcome_only(true), None);
        for size in list("GRUNDY_WORKERS", "1 16 64") {
            let (workers, haste) = size.split_once('/').unwrap_or((&size, "1"));
            let workers: usize = workers.parse().expect("a number of workers");
            let network = Network { haste: haste.parse().expect("a factor"), counts: RefCell::default() };
            let engine = |memory| Engine::new(Limits::with_memory(memory), Tuning::default());
            let pool = Simulated::new(workers, || (sum(), engine(MEMORY / workers)), &network);
            let aid = Aid { pool: Some(&pool), store: None };
            let outcome = engine(1 << 30).solve_with(&sum(), &query, Some(aid)).expect("an answer").outcome;
            let (Counts { nodes, busy, facts, distinct }, time) = (network.counts.take(), pool.now.get());
            let &mut (expected, least_nodes, alone) = first.get_or_insert((outcome, nodes, time));
            assert_eq!(outcome, expected, "{size} workers disagree on {position}");
            println!(
                "| `{position}` | {size} | {nodes} | {:.2} | {:.0}% | {:.0}% | {:.1} s | {:.1} |",
                nodes as f64 / least_nodes as f64,
                100.0 * (facts - distinct.len()) as f64 / facts.max(1) as f64,
                100.0 * busy.div_duration_f64(time) / workers as f64,
                time.as_secs_f64(),
                alone.div_duration_f64(time)
            );
        }
    }
}
