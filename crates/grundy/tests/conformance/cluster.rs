//! Puts queries to pools whose workers are slow, forgetful and mortal. The answer must not move.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use grundy_core::{Convention, Limits, Result};
use grundy_engine::cluster::{Aid, FactStore, Findings, Report, Subject};
use grundy_engine::{Engine, Method, Moves, Pruning, Query, Tuning};

use crate::pool::Simulated;
use crate::truth::{self, Truth};

#[derive(Default)]
struct Notes(RefCell<Vec<(Subject, Arc<Findings>)>>);

impl FactStore for Notes {
    fn recall(&self, subject: &Subject) -> Result<Vec<Arc<Findings>>> {
        Ok(self.0.borrow().iter().filter(|note| note.0 == *subject).map(|note| note.1.clone()).collect())
    }

    fn record(&self, subject: &Subject, findings: Findings) -> Result<()> {
        self.0.borrow_mut().push((subject.clone(), Arc::new(findings)));
        Ok(())
    }
}

/// Gives the number of jobs.
pub fn check(text: &str, truth: &mut Truth, rng: &mut Rng) -> usize {
    let (options, notes, jobs) = (truth::options(&truth::parse(text)), Notes::default(), Cell::new(0));
    let (tiny, random) = (8 * truth::entries(text), RefCell::new(rng.fork()));
    let fate = |report: &mut Report| {
        let random = &mut *random.borrow_mut();
        jobs.set(jobs.get() + 1);
        assert!(jobs.get() < 200_000, "{text} does not end");
        // So a slice is a few nodes.
        report.time = Duration::from_millis(15 * report.nodes);
        (random.u8(..50) > 0).then(|| report.time * random.u32(1..4))
    };
    for convention in truth::CONVENTIONS {
        let value = truth.value(text, convention);
        let winning = Vec::from_iter(
            options.iter().filter(|option| truth.value(&truth::text(option), convention) == 0).cloned(),
        );
        // Each query starts from the notes of those before.
        for pruning in [Pruning::Couples, Pruning::Candidates, Pruning::ProofNumbers] {
            let (table_bytes, threads) =
                (*rng.choice(&[tiny, usize::MAX]).unwrap(), [1, 1, 1, 2][rng.usize(..4)]);
            let tuning = Tuning { table_bytes, slice: 1, solo: 0, ..Tuning::default() };
            let member = || {
                (truth::parse(text), Engine::new(Limits { threads, ..Limits::with_memory(1 << 30) }, tuning))
            };
            let pool = Simulated::new(rng.usize(1..=5), member, &fate);
            let method = if rng.u8(..4) == 0 { Method::Auto } else { Method::Search };
            let query = Query::new().convention(convention).method(method).pruning(pruning).moves(Moves::All);
            let aid = Aid { pool: Some(&pool), store: Some(&notes) };
            let answer = Engine::new(Limits::with_memory(1 << 30), tuning).solve_with(
                &truth::parse(text),
                &query,
                Some(aid),
            );
            let answer = answer.unwrap_or_else(|failure| panic!("{text} with {query:?}: {failure:?}"));
            let mut found = Vec::from_iter(
                answer.moves.iter().flatten().map(|found| truth::terms(&truth::parse(&found.to))),
            );
            found.sort();
            found.dedup();
            assert_eq!(
                (answer.value.unwrap().to_u64(), &found),
                (Some(value), &winning),
                "{text} with {query:?}"
            );
        }
    }
    jobs.get()
}

#[test]
fn a_driver_and_workers_with_little_memory_evict_and_go_on() {
    let (text, query) = ("cram(4,7)", Query::new().convention(Convention::Misere).moves(Moves::None));
    let engine = |memory| Engine::new(Limits::with_memory(memory), Tuning { solo: 0, ..Tuning::default() });
    let fate = |report: &mut Report| {
        report.time = Duration::from_millis(report.nodes);
        Some(report.time)
    };
    for pruning in [Pruning::Couples, Pruning::ProofNumbers] {
        let (query, pool) = (
            query.clone().pruning(pruning),
            Simulated::new(3, || (truth::parse(text), engine(1 << 20)), &fate),
        );
        let shared = engine(200 << 10).solve_with(
            &truth::parse(text),
            &query,
            Some(Aid { pool: Some(&pool), store: None }),
        );
        assert_eq!(shared.unwrap(), engine(1 << 30).solve(&truth::parse(text), &query).unwrap());
    }
}

#[test]
fn a_deep_search_is_shared_and_its_answer_stays() {
    for text in
        ["cram(5,7)", "sprouts(8)", "node_kayles(petersen(13,3))", "node_kayles(grid(4,7),chosen=[0])"]
    {
        let (query, mut times) = (Query::new().moves(Moves::None), Vec::new());
        let engine = || Engine::new(Limits::with_memory(1 << 30), Tuning { solo: 0, ..Tuning::default() });
        let alone = engine().solve(&truth::parse(text), &query).unwrap();
        let fate = |report: &mut Report| {
            report.time = Duration::from_millis(report.nodes);
            Some(report.time + Duration::from_millis(1))
        };
        for workers in [1, 8] {
            let pool = Simulated::new(workers, || (truth::parse(text), engine()), &fate);
            let aid = Aid { pool: Some(&pool), store: None };
            assert_eq!(engine().solve_with(&truth::parse(text), &query, Some(aid)).unwrap(), alone, "{text}");
            times.push(pool.now.get());
        }
        // The clock counts nodes, so this is no timed test.
        assert!(text.starts_with("node_kayles") || 2 * times[1] < times[0], "{times:?}");
    }
}
