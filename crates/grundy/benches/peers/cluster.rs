//! Two estimates of what many workers would give on one position. Neither runs on more than one core.

#[path = "../../tests/conformance/pool.rs"]
mod pool;

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

use grundy_core::Limits;
use grundy_engine::cluster::{Aid, Question, Report};
use grundy_engine::{Engine, Moves, Query, Tuning};

use self::pool::{Fate, Simulated};
use crate::run::heading;

/// The round trip of a job, which is about that of Ray on one machine.
const LATENCY: Duration = Duration::from_millis(2);

fn position() -> String {
    std::env::var("GRUNDY_POSITION").unwrap_or("cram(5,9)".into())
}

/// Gives the virtual time.
fn solve(workers: usize, fate: Fate) -> Duration {
    let sum = || {
        grundy_workbench::internals::parse(
            &position(),
            &[],
            &grundy_workbench::internals::budget(Duration::MAX),
        )
        .expect("a position")
    };
    let pool = Simulated::new(workers, sum, Tuning::default(), fate);
    let (engine, aid) = (
        Engine::new(Limits::with_memory(1 << 30), Tuning::default()),
        Aid { pool: Some(&pool), store: None },
    );
    engine.solve_with(&sum(), &Query::new().moves(Moves::None), Some(aid)).expect("an answer");
    pool.now.get()
}

/// A question of a recorded search: its own work, and the questions that it asked, in their order.
#[derive(Default)]
struct Node {
    work: Duration,
    parent: usize,
    children: Vec<usize>,
}

/// Records the tree of one worker's search from its paths, in slices of about a millisecond. Node 0 stands above the roots.
fn record() -> Vec<Node> {
    let state = RefCell::new((vec![Node::default()], Vec::<(Question, usize)>::new()));
    solve(1, &|report: &mut Report, time| {
        let (nodes, path) = &mut *state.borrow_mut();
        let shared = path.iter().zip(&report.path).take_while(|(old, new)| old.0 == new.question).count();
        // What was finished within the slice is one job, under the last question that was open throughout.
        let kept = if path.is_empty() { report.path.len().min(1) } else { shared };
        path.truncate(shared);
        for depth in shared..=report.path.len().max(kept) {
            let (parent, number) = (path.last().map_or(0, |last| last.1), nodes.len());
            if depth == kept {
                nodes.push(Node { work: time, parent, children: Vec::new() });
                nodes[parent].children.push(number);
            }
            if let Some(stage) = report.path.get(depth) {
                let number = nodes.len();
                nodes.push(Node { parent, ..Node::default() });
                nodes[parent].children.push(number);
                path.push((stage.question.clone(), number));
            }
        }
        report.time *= 60;
        Some(time)
    });
    state.into_inner().0
}

/// The time of a replay. A question's first job must end before its others start, and the roots go one by one.
fn replay(nodes: &[Node], workers: usize) -> Duration {
    let (mut ready, mut running) = (BinaryHeap::new(), BinaryHeap::new());
    let (mut done, mut now, mut opening) = (vec![0; nodes.len()], Duration::ZERO, vec![0]);
    loop {
        while let Some(node) = opening.pop() {
            match nodes[node].children.first() {
                Some(&first) => opening.push(first),
                None => ready.push(Reverse(node)),
            }
        }
        // Only a job that starts an idle worker is paid for: the rest follow on within a slice.
        let mut delay = Duration::ZERO;
        while running.len() < workers
            && let Some(Reverse(job)) = ready.pop()
        {
            let work = nodes[job].work;
            running.push(Reverse((
                now + work + if work.is_zero() { work } else { std::mem::replace(&mut delay, LATENCY) },
                job,
            )));
        }
        let Some(Reverse((time, mut node))) = running.pop() else { return now };
        now = time;
        while node != 0 {
            node = nodes[node].parent;
            done[node] += 1;
            let rest = &nodes[node].children[done[node]..];
            if node == 0 || done[node] == 1 {
                opening.extend(rest.iter().take(if node == 0 { 1 } else { usize::MAX }));
            }
            if !rest.is_empty() {
                break;
            }
        }
    }
}

pub fn simulate(_: usize) {
    let nodes = record();
    let (jobs, alone) = (nodes.iter().filter(|node| !node.work.is_zero()).count(), replay(&nodes, 1));
    heading(
        &format!("SIMULATION: a replay of the {jobs} recorded jobs of {}", position()),
        &["workers", "gain"],
    );
    for workers in [16, 64, 256, 1024] {
        println!("| {workers} | {:.1} |", alone.div_duration_f64(replay(&nodes, workers)));
    }
    heading(
        "SIMULATION: the real planner and searches, on a virtual clock",
        &["workers", "nodes", "time", "gain"],
    );
    let mut alone = None;
    for workers in [1, 2, 4, 16] {
        let nodes = std::cell::Cell::new(0);
        let time = solve(workers, &|report: &mut Report, time| {
            nodes.set(nodes.get() + report.nodes);
            Some(time + LATENCY)
        });
        println!(
            "| {workers} | {} | {:.2} s | {:.2} |",
            nodes.get(),
            time.as_secs_f64(),
            alone.get_or_insert(time).div_duration_f64(time)
        );
    }
}
