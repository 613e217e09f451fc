//! The commands for a program that holds this one within itself, as the Python package does. None of it is stable.

mod inbox;
mod kept;
mod look;
mod task;

use std::sync::Arc;
use std::time::Duration;

use grundy_core::{Budget, Summand};
use grundy_engine::cluster::Aid;

pub(super) use self::inbox::Inbox;
pub use self::kept::forget;
pub(super) use self::kept::{Page, keep_solver, take_solver};
pub use self::look::{drawing, options, registry};
pub use self::task::Task;
pub use super::cluster::{Connect, Transport, Worker};
use super::{json, solve};
pub use crate::checkpoint_1::Version1;
pub use crate::rules::Functions;
use crate::rules::Source;
use crate::{Error, Position, Query, RuleFile};

/// The stack of a main thread, on which the limits of the notation rest.
pub(super) const STACK: usize = 8 << 20;

/// The default budget, for no longer than this.
pub fn budget(time: Duration) -> Budget {
    Budget::new(crate::Budget::new().threads(1).timeout(time).0)
}

/// Reads a rule file. With `unordered_sets` it holds functions of the host's, which must not rest on sorted sets.
pub fn rule_file(name: &str, text: &str, unordered_sets: bool, budget: &Budget) -> Result<RuleFile, Error> {
    RuleFile::parse_within(name, text, budget).map(|file| file.with_unordered_sets(unordered_sets))
}

/// Whether it is a rule file that is still just as it was loaded.
pub fn is_unchanged(file: &RuleFile) -> bool {
    file.as_text().is_some_and(grundy_rules::RuleFile::is_unchanged)
}

/// A host's own functions, to be given where a rule file is.
pub fn hosted(functions: Arc<dyn Functions>) -> RuleFile {
    RuleFile(Source::Hosted { functions, loopy: false })
}

/// Reads the notation.
pub fn parse(text: &str, files: &[RuleFile], budget: &Budget) -> Result<Vec<Summand>, Error> {
    Ok(Position::parse_within(text, files, budget)?.summands)
}

/// The names of the functions of a file.
pub fn names(file: &RuleFile) -> Vec<&str> {
    file.names().collect()
}

/// An error without what is known.
pub fn cause(error: Error) -> grundy_core::Error {
    error.into_cause()
}

/// An error as JSON.
pub fn error_json(error: &Error) -> String {
    json::error(error).to_string()
}

/// What `solve` gives a host, if that is an answer and comes within this time. It needs no thread.
pub fn solve_at_once(
    text: &str,
    files: Vec<RuleFile>,
    query: &Query,
    outcome_only: bool,
    time: Duration,
) -> Option<String> {
    let mut solver = take_solver(crate::Budget::new().threads(1).timeout(time));
    solver.files = files;
    let found = solver.parse(text).ok().and_then(|position| {
        let page = Page::of(&position, text);
        let answer = solver
            .solve_with(&position, query, Aid { pool: None, store: page.as_ref().map(|page| page as _) })
            .ok()?;
        // An answer that was cut short may lack what a patient one has.
        solver.engine.budget().poll().ok()?;
        Some(solve::for_host(&position, answer.convention, outcome_only, &Ok(answer), None).to_string())
    });
    keep_solver(solver);
    found
}
