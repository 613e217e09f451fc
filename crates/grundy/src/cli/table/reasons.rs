//! The foot of a table for people.

use super::Row;
use crate::How;
use crate::cli::console::{Console, grouped};
use crate::cli::text;

/// How many positions are known in each way.
#[derive(Default)]
pub struct Reasons(Vec<(How, u64)>);

impl Reasons {
    pub(super) fn count(&mut self, row: &Row, outcome_only: bool) {
        row.cell(outcome_only).and(row.answer()).into_iter().for_each(|answer| self.add(&answer.how, 1));
    }

    pub fn add(&mut self, how: &How, count: u64) {
        let key = |how: &How| (how.kind, how.id, how.method);
        match self.0.iter_mut().find(|reason| key(&reason.0) == key(how)) {
            Some(reason) => reason.1 += count,
            None => self.0.push((how.clone(), count)),
        }
    }

    /// Each way in words, with its count.
    pub fn listed(&self) -> impl Iterator<Item = (String, u64)> {
        self.0.iter().map(|(how, count)| (text::how(how), *count))
    }

    pub fn print(&self, console: &Console) {
        self.listed().for_each(|(how, count)| console.line(format_args!("{} by {how}", grouped(count))));
    }
}
