//! Games from rule files, compiled and interpreted.

mod cells;
#[path = "../common/mod.rs"]
mod common;
mod cpython;
mod examples;
mod faults;
mod graphs;
mod groups;
mod play;
mod purity;
mod words;

use grundy::{Answer, Error, Moves, Query, RuleFile};

/// The file with the compiler, and without.
fn both(text: &str) -> [RuleFile; 2] {
    let load = || RuleFile::parse("test.py", text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    [load(), load().interpreted()]
}

fn example(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../../examples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn ask(file: &RuleFile, position: &str, query: &Query) -> Result<Answer, Error> {
    common::solver().solve(&file.position(position)?, query)
}

/// The value, or the outcome if there is none.
fn verdict(answer: &Answer) -> String {
    answer.value.as_ref().map_or(answer.outcome.to_string(), ToString::to_string)
}

fn value(file: &RuleFile, position: &str, query: &Query) -> String {
    let answer = ask(file, position, &query.clone().moves(Moves::None));
    verdict(&answer.unwrap_or_else(|error| panic!("{position} with {query:?}: {error}")))
}

/// What every winning move leaves.
fn winning(file: &RuleFile, position: &str, query: &Query) -> Result<Vec<String>, Error> {
    let moves = ask(file, position, &query.clone().moves(Moves::All))?.moves.unwrap();
    Ok(moves.into_iter().map(|found| found.to).collect())
}
