//! The foot of a table for people.

use super::Row;
use crate::How;
use crate::listener::Listener;
use crate::report::grouped;
use crate::report::text;

/// How many positions are known in each way.
#[derive(Default)]
pub struct Reasons(pub Vec<(How, u64)>);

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

    pub fn print(&self, listener: &Listener) {
        self.0.iter().for_each(|(how, count)| {
            listener.line(format_args!("{} by {}", grouped(*count), text::how(how)))
        });
    }
}
