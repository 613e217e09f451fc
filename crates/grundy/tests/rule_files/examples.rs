//! The files of `examples/`, against values from other sources.

use std::collections::BTreeMap;

use grundy::{Method, Outcome, Query};

use crate::{ask, both, example, value, winning};

fn rows() -> BTreeMap<&'static str, Vec<(&'static str, &'static str)>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    for line in include_str!("../data/rules.tsv").lines().skip(1) {
        let [file, position, value, _] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("bad row {line}")
        };
        files.entry(file).or_default().push((position, value));
    }
    assert_eq!(files.len(), 19);
    files
}

#[test]
fn the_compiler_gives_every_value_and_leaves_nothing_to_the_interpreter() {
    for (name, rows) in rows() {
        let [file, _] = both(&example(name));
        for (position, expected) in rows {
            assert_eq!(value(&file, position, &Query::new()), expected, "{position}");
            let outcome = if ["0", "P"].contains(&expected) { "P" } else { "N" };
            assert_eq!(value(&file, position, &Query::new().outcome_only(true)), outcome, "{position}");
        }
        assert_eq!(file.take_notes(), [""; 0]);
    }
}

#[test]
fn the_interpreter_gives_every_value() {
    for (name, rows) in rows() {
        let [_, file] = both(&example(name));
        rows.iter().for_each(|(position, expected)| {
            assert_eq!(value(&file, position, &Query::new()), *expected, "{position}")
        });
    }
}

#[test]
fn the_searches_agree_and_the_winning_moves_parse_back() {
    for (name, rows) in rows() {
        let [file, _] = both(&example(name));
        for (position, expected) in &rows[..4] {
            let moves = winning(&file, position, &Query::new()).unwrap();
            for method in [Method::Search, Method::Plain] {
                assert_eq!(value(&file, position, &Query::new().method(method)), *expected, "{position}");
                assert_eq!(
                    winning(&file, position, &Query::new().method(method)).unwrap(),
                    moves,
                    "{position}"
                );
            }
            assert!(moves.is_empty() == ["0", "P"].contains(expected) || *expected == "N", "{position}");
            moves.iter().for_each(|left| {
                assert_eq!(ask(&file, left, &Query::new()).unwrap().outcome, Outcome::P, "{left}")
            });
        }
    }
}

#[test]
fn games_from_papers_have_their_reference_values() {
    let rows = Vec::from_iter(
        include_str!("../data/papers.tsv").lines().skip(1).map(|line| Vec::from_iter(line.split('\t'))),
    );
    for rows in rows.chunk_by(|a, b| a[0] == b[0]) {
        let [file, _] = both(&example(&format!("papers/{}", rows[0][0])));
        for row in rows {
            let query = Query::new().outcome_only(["P", "N"].contains(&row[2]));
            assert_eq!(value(&file, row[1], &query), row[2], "{row:?}");
        }
        assert_eq!(file.take_notes(), [""; 0]);
    }
}

#[test]
fn digits_and_spread_lists_are_compiled() {
    for (name, position) in [("palindrome_take", "palindrome_take(333)"), ("spread_list", "counts(20,31)")] {
        let [file, plain] = both(&example(&format!("contests/{name}.py")));
        assert_eq!(value(&file, position, &Query::new()), value(&plain, position, &Query::new()));
        assert_eq!(file.take_notes(), [""; 0]);
    }
}
