//! Each method that saves its work, at sizes past the oracle: it gives the same answer after any stop, and does not
//! do again what it saved.

use grundy::{Convention, Method, Moves, Query, RuleFile};
use grundy_core::Limits;
use grundy_engine::{Engine, Tuning};
use grundy_workbench::internals;

use crate::memory_log::MemoryLog;

const RULES: &str = "
def squares(n, turned=False):
    for k in range(1, int(n ** 0.5) + 1):
        yield squares(n - k * k, not turned)

def below(n):
    if n > -3000:
        yield below(n - 1)
        yield below(n - 7)

def rows(t):
    for i, n in enumerate(t):
        for k in range(n):
            yield rows(t[:i] + (k,) + t[i + 1:])

def host(n):
    for k in range(n):
        yield host(k) + cram(3, n - k) + node_kayles(grid(2, k))
";

#[test]
fn every_method_goes_on_from_what_it_saved() {
    let (auto, mut rng) = (Query::new().moves(Moves::None), fastrand::Rng::with_seed(1));
    let [search, plain] = [Method::Search, Method::Plain].map(|method| auto.clone().method(method));
    let (misere, outcome) = (auto.clone().convention(Convention::Misere), auto.clone().outcome_only(true));
    for (stream, text, query) in [
        ("search", "cram(3,9)", &auto),
        ("search", "cram(3,4) + kayles(6)", &misere),
        ("search", "sprouts(7)", &outcome),
        ("search", "sprouts(6)", &misere),
        ("search", "host(7)", &search),
        ("plain", "cram(3,5)", &plain),
        ("pairs", "wythoff(400,700)", &auto),
        ("pairs", "r_wythoff(30,66000)", &misere),
        ("ranks", "chomp([10,10,10,9,9,9,9,8,8,3])", &auto),
        ("ranks", "chomp([200,150,3])", &auto),
        ("sieve", "chomp([9,9,9,8,8,7,3])", &outcome),
        ("heaps", "grundys_game(60000)", &auto),
        ("heaps", "octal(100000,code='0.6')", &auto),
        ("heaps", "octal(10**18,code='0.156')", &auto),
        ("heaps", "octal(600,code='0.9c')", &auto),
        ("heaps", "subtraction(5000,S='primes')", &auto),
        ("heaps", "subtraction(5000,S='squares')", &auto),
        ("heaps", "all_but(10**9,S=[30,71,101])", &auto),
        ("memo", "squares(6000)", &auto),
        ("memo", "below(3000)", &misere),
        ("memo", "rows((7,9,8,6))", &auto),
        ("memo", "rows((9,9,8,6,7))", &outcome),
    ] {
        let position = RuleFile::parse("rules.py", RULES).unwrap().position(text).unwrap();
        let run = |records, room, threads| {
            // With no pace, these would be computed one heap at a time.
            let is_in_bulk = text.contains("0000") && stream == "heaps";
            let log = MemoryLog::new(
                records,
                room,
                std::time::Duration::from_micros(if is_in_bulk { 200 } else { 0 }),
            );
            let engine = Engine::new(
                Limits { threads, log: Some(log.clone()), ..Limits::with_memory(1 << 30) },
                Tuning::default(),
            );
            let answer = engine
                .solve(internals::summands(&position), query)
                .map(|answer| (answer.value, answer.outcome));
            let nodes = engine.budget().meter().nodes();
            drop(engine);
            (answer.ok(), nodes, log.saved())
        };
        let plain = grundy::solve(&position, query).unwrap();
        let (answer, nodes, records) = run(Vec::new(), usize::MAX, 1);
        assert_eq!(answer, Some((plain.value, plain.outcome)), "{text}");
        assert!(records.iter().filter(|record| record.0.starts_with(stream)).count() > 3, "{text}");
        let (again, nodes_again, _) = run(records.clone(), usize::MAX, 1);
        assert!(again == answer && nodes_again <= nodes / 20, "{text}: {nodes_again} of {nodes} nodes");
        for round in 0..3 {
            let (stopped, _, mut saved) = run(Vec::new(), rng.usize(1..records.len() / 2), rng.usize(1..4));
            assert!(stopped.is_none() || stopped == answer, "{text}");
            saved.retain(|_| round == 0 || rng.u8(0..8) > 0);
            let (.., saved) = run(saved, rng.usize(1..records.len()), rng.usize(1..4));
            assert_eq!(run(saved, usize::MAX, rng.usize(1..4)).0, answer, "{text}");
        }
    }
}
