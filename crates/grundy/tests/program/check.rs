//! `grundy check`.

use serde_json::json;

use crate::rules::file;
use crate::{json, run};

#[test]
fn the_first_counterexample_is_the_same_on_any_number_of_threads() {
    for threads in ["1", "2", "7"] {
        let formula = "n + (n > 5000 and n % 7 == 0)";
        let (code, found) =
            json(&["check", "nim(n)", "n=0..10**30", "--equals", formula, "--threads", threads]);
        let example = json!({"at": {"n": 5005}, "position": "nim(5005)", "value": 5005, "expected": 5006});
        assert_eq!((code, found), (1, json!({"holds": false, "checked": 5006, "counterexample": example})));
    }
}

#[test]
fn formulas_give_values_outcomes_or_conditions_and_compare_games() {
    let rules = file("check.py", "def heap(n):\n    yield from map(heap, range(n))\n");
    for (words, checked) in [
        (
            &[
                "wythoff(a,b)",
                "b=0..40",
                "a=0..b",
                "--equals",
                "'P' if a == floor((b - a) * (1 + sqrt(5)) / 2) else 'N'",
            ][..],
            861,
        ),
        (
            &[
                "nim(*p)",
                "p=partitions(9)",
                "--holds",
                "(value == 0) == (outcome == 'P') and value <= sum(p)",
            ],
            30,
        ),
        (&["node_kayles(G)", "G=trees(7)", "--equals", "value_of(node_kayles(union(G, path(1)))) ^ 1"], 11),
        (
            &[
                "heap(n)",
                "n=2..20",
                "--misere",
                "--equals",
                "outcome_of(heap(n) + nim(1, 1))",
                "--rules",
                &rules,
            ],
            19,
        ),
        (&["nim(n, n)", "n=0..9", "--equals", "n / 2 - n / 2"], 10),
    ] {
        assert_eq!(
            json(&[&["check"], words].concat()),
            (0, json!({"holds": true, "checked": checked, "counterexample": null})),
            "{words:?}"
        );
    }
    let found = json(&["check", "node_kayles(G)", "G=graphs(4)", "--holds", "value < 2"]);
    assert_eq!(
        (found.0, &found.1["counterexample"]["value"], found.1["counterexample"]["expected"].is_null()),
        (1, &3.into(), true)
    );
}

#[test]
fn a_check_that_cannot_be_made_does_not_hold() {
    for (words, code, cause) in [
        (&["nim(n)", "n=0..9", "--equals", "m"][..], 2, "`m` is not defined"),
        (&["nim(n)", "n=0..9", "--equals", "n + 0 // (n - 4)"], 2, "at n=4: ZeroDivisionError"),
        (&["nim(n)", "n=0..9", "--equals", "n +"], 2, "ends too soon"),
        (&["nim(n)", "n=0..9", "--equals", "[n]"], 2, "must give an integer"),
        (&["nim(n)", "n=0..9", "--holds", "nim(n)"], 2, "value_of"),
        (&["nim(n)", "n=9..0", "--equals", "n"], 2, "nothing was checked"),
        (&["nim(n)", "n=0..10**30", "--equals", "n", "--timeout", "200ms"], 3, "time budget"),
    ] {
        let ran = run(&[&["check"], words].concat());
        assert!(
            ran.code == code && ran.err.contains(cause) && !ran.out.contains("for all"),
            "{words:?}: {}",
            ran.err
        );
    }
}

#[test]
fn a_condition_that_cannot_mean_what_was_typed_is_an_error() {
    for (condition, cause) in [
        (r#"outcome != "p""#, "never equal"),
        ("outcome == 0", "never equal"),
        ("outcome != a", "never equal"),
        ("outcome != a % 2", "never equal"),
        ("outcome != (a == 0)", "never equal"),
        ("outcome != value", "never equal"),
        (r#"value != "P""#, "never equal"),
        (r#"(a == 0) != "P""#, "never equal"),
        (r#"outcome != ("P" if a else "n")"#, "never equal"),
        (r#"outcome != "pn"[a % 2]"#, "never equal"),
        (r#"outcome not in "pn""#, "never equal"),
        (r#"outcome not in ["P", "win"]"#, "never equal"),
        (r#"all(outcome != "p" for k in range(2))"#, "never equal"),
        (r#"a > 9 and outcome == "p" or a < 9"#, "never equal"),
        (r#""P" if a else "N""#, "not a condition"),
        (r#"outcome == "P" or "N""#, "not a condition"),
        ("outcome", "not a condition"),
        ("not outcome", "not a condition"),
        ("outcome and a >= 0", "not a condition"),
        ("value == 1 or 2", "not a condition"),
        ("a >= 0 and (value == 1 or -1)", "not a condition"),
        ("outcome != min(a, 1)", "never equal"),
        ("outcome != None", "never equal"),
        ("[a] != reversed([a])", "never equal"),
        ("value != nim(a)", "never equal"),
        (r#"a == "3" and value >= 0"#, "never equal"),
        ("value > 9, a > 9", "not a condition"),
        ("[k > 9 for k in range(2)]", "not a condition"),
        ("(k > 9 for k in range(2))", "not a condition"),
    ] {
        for command in [["check", "--holds"], ["table", "--where"], ["period", "--where"]] {
            let ran = run(&[command[0], "nim(a)", "a=0..40", command[1], condition]);
            assert!(
                ran.code == 2 && ran.err.contains(cause) && ran.out.is_empty(),
                "{command:?} {condition}: {}{}",
                ran.out,
                ran.err
            );
        }
    }
    for words in [
        ["check", "--holds", "outcome_of(nim(a))"],
        ["check", "--holds", "a.bit_length"],
        ["check", "--holds", r#"{0: "P"}.get(a, "N")"#],
        ["check", "--equals", r#""win" if a else "P""#],
        ["count", "--sum", "outcome == 0"],
    ] {
        assert_eq!(run(&[words[0], "nim(a)", "a=0..3", words[1], words[2]]).code, 2, "{words:?}");
    }
}

#[test]
fn a_condition_with_a_meaning_is_left_alone() {
    for condition in [
        r#"outcome in "PN" and outcome != "D""#,
        r#"outcome == (a and "N" or "P")"#,
        r#"outcome == "NP"[a == 0]"#,
        r#"value not in ("w", "inf({0})") and (value == 0) == (outcome == "P")"#,
        "a + 1",
        r#"(outcome, value)[1] == a and outcome < "Q""#,
        "a or not value",
        "[k for k in range(5) if k > a]",
        r#"s + "x" == "abx" and s * a != "b" and s"#,
    ] {
        let ranges = ["nim(a, 0 * len(s))", "a=0..3", r#"s=["ab"]"#];
        assert_eq!(
            json(&[&["check", "--holds", condition], &ranges[..]].concat()).1["holds"],
            true,
            "{condition}"
        );
        assert_eq!(
            run(&[&["table", "--where", condition], &ranges[..]].concat()).out.lines().count(),
            4,
            "{condition}"
        );
    }
}

#[test]
fn a_formula_may_name_the_convention_of_another_position() {
    let fails_at = |more: &[&str]| {
        json(&[&["check", "nim(n)", "n=0..3"], more].concat()).1["counterexample"]["at"]["n"].as_u64()
    };
    assert_eq!(fails_at(&["--misere", "--holds", "value == value_of(nim(n), misere=False)"]), Some(0));
    assert_eq!(fails_at(&["--misere", "--holds", "value == value_of(nim(n))"]), None);
    assert_eq!(fails_at(&["--holds", r#"(outcome_of(nim(n), misere=True) == "P") == (n == 1)"#]), None);
    assert_eq!(run(&["check", "nim(n)", "n=0..3", "--equals", r#"value_of(nim(n), misere="no")"#]).code, 2);
}
