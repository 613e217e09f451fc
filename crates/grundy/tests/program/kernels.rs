//! `grundy kernels`, and the line digraphs.

use fastrand::Rng;
use grundy::{Outcome, Query};
use serde_json::{Value as Json, json as object};

use crate::{json, run};

/// The things that `--list` prints, which its last line must count.
fn listed(digraph: &str, what: &str) -> Vec<Json> {
    let mut lines = run(&["kernels", digraph, "--what", what, "--list", "--json"]).objects();
    assert_eq!(lines.pop().unwrap()["count"], lines.len());
    lines.iter().map(|line| line["found"].clone()).collect()
}

#[test]
fn every_reference_row() {
    let rows: Vec<&str> = include_str!("../data/digraphs.tsv").lines().skip(1).collect();
    assert!(rows.len() >= 100);
    for row in rows {
        let [digraph, what, k, l, count] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let distances = if k.is_empty() { vec![] } else { vec!["--k", k, "--l", l] };
        let (code, answer) = json(&[&["kernels", digraph, "--what", what], &distances[..]].concat());
        assert_eq!((code, answer["count"].to_string()), (0, count.into()), "{row}");
        assert_eq!(answer["example"].is_null(), count == "0", "{row}");
    }
}

#[test]
fn loopy_kernel() {
    let (mut rng, mut drawn, mut finite) = (Rng::with_seed(1), 0, 0);
    let mut solver = grundy::Solver::new(grundy::Budget::new().threads(1));
    for _ in 0..100 {
        let n = rng.usize(2..=8);
        let arc = |_| {
            let u = rng.usize(..n);
            (u, (u + rng.usize(1..n)) % n)
        };
        let digraph = format!("digraph({n},{:?})", Vec::from_iter((0..3 * n / 2).map(arc)));
        let token =
            |v| solver.solve(&format!("token({digraph},{v})").parse().unwrap(), &Query::new()).unwrap();
        let tokens: Vec<_> = (0..n).map(token).collect();
        let (kernels, functions) = (listed(&digraph, "kernels"), listed(&digraph, "grundy-functions"));
        for (v, token) in tokens.iter().enumerate() {
            for kernel in kernels.iter().filter(|_| token.outcome != Outcome::D) {
                let inside = kernel.as_array().unwrap().contains(&v.into());
                assert_eq!(inside, token.outcome == Outcome::P, "{v} in {digraph}");
            }
            if let Some(value) = token.value.as_ref().unwrap().to_u64() {
                assert!(functions.iter().all(|g| g[v] == object!([v, value])), "{v} in {digraph}");
            }
        }
        if tokens.iter().any(|token| token.outcome == Outcome::D) {
            drawn += 1;
        } else {
            assert_eq!(kernels.len(), 1, "{digraph}");
        }
        if tokens.iter().all(|token| token.value.as_ref().unwrap().to_u64().is_some()) {
            finite += 1;
            assert_eq!(functions.len(), 1, "{digraph}");
        }
    }
    assert!(drawn >= 10 && finite >= 10, "{drawn} {finite}");
}

#[test]
fn answers_use_the_names_and_large_counts_are_strings() {
    let digraph = r#"digraph(["a","b","c"],[("a","b"),("b","c")])"#;
    assert_eq!(listed(digraph, "kernels"), [object!(["a", "c"])]);
    assert_eq!(listed(digraph, "grundy-functions"), [object!([["a", 0], ["b", 1], ["c", 0]])]);
    assert_eq!(json(&["kernels", digraph, "--k", "10**30", "--l", "10**30"]).1["example"], object!(["c"]));
    for (pairs, count) in [(52, object!(1u64 << 52)), (53, object!((1u64 << 53).to_string()))] {
        let digraph = format!("digraph(2*{pairs},[(v,v+1-v%2*2) for v in range(2*{pairs})])");
        assert_eq!(json(&["kernels", &digraph]).1["count"], count);
    }
}

#[test]
fn one_is_found_where_all_cannot_be_counted() {
    let (code, answer) = json(&["kernels", "grid(100,100)", "--both-ways", "--first"]);
    assert!(code == 0 && answer["count"].is_null() && answer["example"].is_array());
    let (code, answer) = json(&["kernels", "grid(25,25)", "--both-ways", "--timeout", "1s"]);
    assert!(code == 3 && answer["count"].is_null() && answer["error"]["kind"] == "budget");
    assert_eq!(json(&["kernels", "directed_cycle(5)", "--first"]).1["count"], 0);
}

#[test]
fn line_digraphs_keep_the_order_of_the_arcs() {
    let d = "digraph(3,[(2,0),(0,1),(2,0),(1,0),(0,2)])";
    assert_eq!(listed(&format!("line_digraph({d})"), "kernels"), [object!([0, 2]), object!([1, 3])]);
    // The arc (2,1) goes to the first of the two kept arcs into 1, unless phi says otherwise.
    let call = "partial_line_digraph(digraph(4,[(0,1),(3,1),(2,1),(1,0),(0,2),(0,3)]),[(3,1),(0,1),(1,0),(0,2),(0,3)]";
    for (phi, last) in [("", 0), (",phi={(2,1):(0,1)}", 1)] {
        let arcs = format!("[(0,2),(1,2),(2,1),(2,3),(2,4),(4,0),(3,{last})]");
        let [mut built, mut written] =
            [format!("{call}{phi})"), format!("digraph(5,{arcs})")].map(|d| listed(&d, "semikernels"));
        [&mut built, &mut written].iter_mut().for_each(|sets| sets.sort_by_key(Json::to_string));
        assert_eq!(built, written);
    }
}

#[test]
fn bad_input_names_its_cause() {
    let refused = |args: &[&str], code: i32, cause: &str| {
        let ran = run(args);
        assert!(ran.code == code && ran.out.is_empty() && ran.err.contains(cause), "{args:?}: {}", ran.err);
    };
    for (args, cause) in [
        (&["union(directed_path(2),digraph(1,[(0,0)]))"][..], "vertex 2 has one"),
        (&["path(3)"], "--both-ways"),
        (&["directed_pth(3)"], "did you mean `directed_path`?"),
        (&["nim(3)"], "a digraph is needed"),
        (&["directed_path(3)", "--k", "1"], "k must be at least 2"),
        (&["directed_path(3)", "--l", "0"], "l must be at least 1"),
        (&["directed_path(3)", "--l", "-1"], "l cannot be negative"),
        (&["directed_path(3)", "--what", "semikernels", "--k", "3"], "take no --k"),
        (&["line_digraph(path(3))"], "a digraph is needed"),
        (&["partial_line_digraph(directed_path(2),[(0,1)])"], "incoming arc, but vertex 0 has none"),
    ] {
        refused(&[&["kernels"], args].concat(), 2, cause);
    }
    for (rest, cause) in [
        ("[(0,1),(1,0)]", "into every vertex, but vertex 2 has none"),
        ("[(0,1),(1,2)]", "D has no arc (1,2)"),
        ("[(0,1),(0,1)]", "twice"),
        ("[(0,1,2)]", "two ends"),
        ("[(0,1),(1,0),(0,2)],phi=[]", "must be a dict"),
        ("[(0,1),(1,0),(0,2)],phi={(1,0):(2,0)}", "must fix"),
        ("[(0,1),(1,0),(0,2)],phi={(2,0):(0,1)}", "must keep the head"),
        ("[(0,1),(1,0),(0,2)],phi={(2,0):(2,0)}", "must lead into"),
    ] {
        let call = format!("partial_line_digraph(digraph(3,[(0,1),(0,2),(1,0),(2,0)]),{rest})");
        refused(&["kernels", &call], 2, cause);
    }
    refused(&["solve", "node_kayles(line_digraph(directed_path(3)))"], 2, "a graph is needed");
    let hub = "digraph(40001,[(0,v) for v in range(1,40001)]+[(v,0) for v in range(1,40001)])";
    refused(&["kernels", &format!("line_digraph({hub})")], 3, "more than 3000000 edges");
    refused(&["kernels", "line_digraph(directed_path(10**18))"], 3, "more than 100000 vertices");
}
