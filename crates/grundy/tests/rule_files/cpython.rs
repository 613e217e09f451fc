//! Seeded programs, run by CPython, by compiled code and by the interpreter. It needs `python3`.

use std::ops::Range;
use std::process::Command;

use grundy::{Convention, Method, Query, RuleFile};
use serde_json::Value as Json;

use crate::{both, value, winning};

fn programs(script: &str, kind: &str, seeds: Range<usize>) -> Vec<Json> {
    let script = &format!("{}/tests/rule_files/{script}.py", env!("CARGO_MANIFEST_DIR"));
    let mut command = Command::new("python3");
    let output = command
        .args([script, kind, &seeds.start.to_string(), &seeds.len().to_string()])
        .output()
        .expect("python3");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let programs = Vec::from_iter(
        output.stdout.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()),
    );
    assert!(!programs.is_empty() && (kind == "characters" || 10 * programs.len() > 9 * seeds.len()));
    programs
}

/// The options of a position, each of which ends the game, or else the name of its exception.
fn shown(file: &RuleFile, position: &str) -> Json {
    // All of them win, and the search lists them without looking at them.
    let found = winning(file, position, &Query::new().method(Method::Search).outcome_only(true));
    found.map_or_else(|error| error.message().split([':', ',']).next().into(), Json::from)
}

/// Gives the share of them that were compiled whole, in per cent.
fn single_expressions(kind: &str, seeds: Range<usize>) -> usize {
    let (cases, mut wrong, mut compiled) = (programs("expressions", kind, seeds), String::new(), 0);
    for case in &cases {
        let files = both(case["text"].as_str().unwrap());
        for (file, way) in files.iter().zip(["compiled", "interpreted"]) {
            let found = shown(file, "game(3)");
            if found != case["found"] {
                wrong += &format!("{}\n    is {}, and {way} {found}\n", case["body"], case["found"]);
            }
        }
        compiled += usize::from(case["found"].is_array() && files[0].take_notes().is_empty());
    }
    assert!(wrong.is_empty(), "{wrong}");
    100 * compiled / cases.len()
}

fn expressions(seeds: Range<usize>) {
    let (programs, mut compiled) = (programs("programs", "values", seeds), 0);
    for program in &programs {
        let (text, seed) = (program["text"].as_str().unwrap(), &program["seed"]);
        let (files, game) = (both(text), text.split_once("def game").unwrap().1);
        for (file, case) in files
            .iter()
            .flat_map(|file| program["cases"].as_array().unwrap().iter().map(move |case| (file, case)))
        {
            let position = case["position"].as_str().unwrap();
            let found = shown(file, position);
            assert_eq!(found, case["found"], "seed {seed}, {position}\ndef game{game}");
        }
        // The values that are shown are of all kinds, so `out` itself is often interpreted.
        compiled += usize::from(
            files[0]
                .take_notes()
                .iter()
                .all(|note| note.contains("`values`") || note.contains("too many different")),
        );
    }
    assert!(2 * compiled > programs.len(), "only {compiled} programs were compiled whole");
}

fn games(seeds: Range<usize>) {
    for program in programs("programs", "games", seeds) {
        let text = program["text"].as_str().unwrap();
        for (file, case) in both(text)
            .iter()
            .flat_map(|file| program["cases"].as_array().unwrap().iter().map(move |case| (file, case)))
        {
            let position = case["position"].as_str().unwrap();
            for (convention, expected) in
                [(Convention::Normal, &case["value"]), (Convention::Misere, &case["misere"])]
            {
                let Some(expected) = expected.as_u64() else { continue };
                let query = |method| Query::new().convention(convention).method(method);
                let sorted = |query| {
                    winning(file, position, &query).map(std::collections::BTreeSet::from_iter).unwrap()
                };
                let context = format!("{position} in {convention} play\n{text}");
                for method in [Method::Auto, Method::Search] {
                    assert_eq!(
                        value(file, position, &query(method)),
                        expected.to_string(),
                        "{method:?}, {context}"
                    );
                    let outcome = value(file, position, &query(method).outcome_only(true));
                    assert_eq!(outcome, if expected == 0 { "P" } else { "N" }, "{method:?}, {context}");
                }
                if !case["misere"].is_null() {
                    assert_eq!(sorted(query(Method::Auto)), sorted(query(Method::Plain)), "{context}");
                }
            }
        }
    }
}

#[test]
fn expressions_have_the_values_that_cpython_gives() {
    expressions(0..250);
}

#[test]
fn the_corners_of_the_language_are_those_of_cpython() {
    let compiled = single_expressions("listed", 0..0);
    assert!(compiled > 40, "only {compiled}% were compiled whole");
}

#[test]
fn the_modules_records_patterns_and_handlers_are_those_of_cpython() {
    let compiled = single_expressions("modules", 0..0);
    assert!(compiled > 15, "only {compiled}% were compiled whole");
    single_expressions("containers", 0..150);
}

#[test]
fn formats_numerals_and_sorts_are_those_of_cpython() {
    single_expressions("drawn", 0..150);
}

#[test]
fn every_character_has_the_kind_and_the_case_that_cpython_gives() {
    single_expressions("characters", 0..0x3000);
}

#[test]
fn the_logarithm_of_a_huge_integer_is_compiled() {
    let files = both("import math\ndef g(n):\n    if n > 1: yield g(int(math.log2(n)))\n");
    files.iter().for_each(|file| assert_eq!(value(file, "g(2**2000)", &Query::new()), "0"));
    assert_eq!(files[0].take_notes(), [""; 0]);
}

#[test]
fn a_view_at_the_top_level_is_not_its_dict() {
    let text =
        "D = {1: 2}\nV = D.values()\ndef g(n):\n    yield from (g(n - k) for k in V if len(D) < k <= n)\n";
    both(text).iter().for_each(|file| assert_eq!(value(file, "g(2)", &Query::new()), "1"));
}

#[test]
fn games_have_the_values_that_cpython_gives() {
    games(0..30);
}

#[test]
#[ignore = "slow"]
fn many_more_programs() {
    expressions(250..6000);
    games(30..600);
    single_expressions("drawn", 150..10_000);
    single_expressions("containers", 150..5000);
    single_expressions("characters", 0..0x110000);
}
