//! `solve --remoteness`, against the definition.

use std::collections::HashMap;

use crate::{json, run};

/// For two heaps of a subtraction game, where a move may take any of these numbers from either.
fn by_definition(heaps: [u64; 2], takes: &[u64], misere: bool, known: &mut HashMap<[u64; 2], u64>) -> u64 {
    if !known.contains_key(&heaps) {
        let [a, b] = heaps;
        let options =
            takes.iter().flat_map(|&k| [a.checked_sub(k).map(|a| [a, b]), b.checked_sub(k).map(|b| [a, b])]);
        let all = Vec::from_iter(options.flatten().map(|option| by_definition(option, takes, misere, known)));
        let quickest_win = all.iter().filter(|&&own| (own % 2 == 0) != misere).min();
        known.insert(heaps, quickest_win.or(all.iter().max()).map_or(0, |own| own + 1));
    }
    known[&heaps]
}

#[test]
fn it_is_that_of_the_definition_in_both_conventions() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..40 {
        let (heaps, takes, misere) =
            ([rng.u64(..25), rng.u64(..25)], [rng.u64(1..3), rng.u64(3..8)], round % 2 == 1);
        let position = heaps.map(|heap| format!("subtraction({heap},{takes:?})")).join(" + ");
        let args =
            [&["solve", &position, "--remoteness"][..], if misere { &["--misere"] } else { &[] }].concat();
        assert_eq!(
            json(&args).1["remoteness"],
            by_definition(heaps, &takes, misere, &mut HashMap::new()),
            "{args:?}"
        );
    }
}

#[test]
fn splits_and_symmetries_keep_it() {
    let rules = format!("--rules={}/../../examples/boards/dominoes.py", env!("CARGO_MANIFEST_DIR"));
    for convention in ["--outcome", "--misere"] {
        let of = |position, method| {
            json(&["solve", position, "--remoteness", convention, method, &rules]).1["remoteness"]
                .as_u64()
                .unwrap()
        };
        let plain = of("cram(3,5)", "--method=plain");
        assert_eq!([of("cram(3,5)", "--method=auto"), of("board(3,5)", "--method=auto")], [plain; 2]);
    }
}

#[test]
fn where_it_is_out_of_reach_the_value_still_comes() {
    let ran = run(&["solve", "nim(10**6,10**6+1)", "--remoteness", "--memory=20M"]);
    assert!(
        ran.code == 3 && ran.out.contains("value     1") && ran.err.contains("the remoteness is not known"),
        "{}",
        ran.err
    );
}
