//! Puts whole queries to the engine, with its settings shaken. The answer must not move.

use fastrand::Rng;
use grundy_core::{Limits, Outcome, Simd};
use grundy_engine::{Engine, Method, Moves, Pruning, Query, Tuning};

use crate::truth::{self, Truth};

pub const ROUTES: [(Method, Pruning); 6] = [
    (Method::Auto, Pruning::Auto),
    (Method::Auto, Pruning::Candidates),
    (Method::Search, Pruning::Couples),
    (Method::Search, Pruning::Candidates),
    (Method::Search, Pruning::ProofNumbers),
    (Method::Plain, Pruning::Auto),
];

pub fn check(text: &str, truth: &mut Truth, rng: &mut Rng) {
    let summands = truth::parse(text);
    let options = truth::options(&summands);
    // About a third of the positions fit. In much less, a long and narrow game would take exponential time.
    let tiny = 4 * truth::positions(text) as usize;
    for convention in truth::CONVENTIONS {
        let value = truth.value(text, convention);
        let winning: Vec<_> = options
            .iter()
            .filter(|option| truth.value(&truth::text(option), convention) == 0)
            .cloned()
            .collect();
        for (method, pruning) in ROUTES {
            let tuning = Tuning {
                simd: *rng.choice(&Simd::all()).unwrap(),
                table_bytes: *rng.choice(&[tiny, 2 * tiny, usize::MAX]).unwrap(),
                slice: rng.u64(1..5),
                solo: rng.u64(0..3),
            };
            let engine =
                Engine::new(Limits { threads: rng.usize(1..=4), ..Limits::with_memory(1 << 30) }, tuning);
            // The second query meets whatever the first has left in the engine.
            for outcome_only in [rng.bool(), rng.bool()] {
                let moves =
                    *rng.choice(&[Moves::None, Moves::One, Moves::One, Moves::All, Moves::All]).unwrap();
                let query = Query::new()
                    .convention(convention)
                    .method(method)
                    .pruning(pruning)
                    .outcome_only(outcome_only)
                    .moves(moves);
                let context = format!("{text} with {query:?}, {tuning:?}");
                let answer = engine
                    .solve(&summands, &query)
                    .unwrap_or_else(|failure| panic!("{context}: {failure:?}"));
                assert_eq!(
                    answer.value.map(|value| value.to_u64().unwrap()),
                    (!outcome_only).then_some(value),
                    "{context}"
                );
                assert_eq!(answer.outcome, if value == 0 { Outcome::P } else { Outcome::N }, "{context}");
                assert_eq!((answer.note, answer.moves.is_some()), (None, moves != Moves::None), "{context}");
                let mut found: Vec<_> = answer
                    .moves
                    .iter()
                    .flatten()
                    .map(|found| truth::terms(&truth::parse(&found.to)))
                    .collect();
                if moves == Moves::One {
                    assert!(
                        found.len() == winning.len().min(1) && found.iter().all(|to| winning.contains(to)),
                        "{context}: {found:?}"
                    );
                } else if moves == Moves::All {
                    found.sort();
                    found.dedup();
                    assert_eq!(found, winning, "{context}");
                }
            }
        }
    }
}
