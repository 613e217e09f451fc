//! The values of many positions of one game at once, so that a family costs little more than the sweep of its corner.

use grundy_core::{Convention, DenseIndex, Game, Heap, Line, Lines, Outcome, Result, Value};

use crate::sweep::{Filled, fill_pairs, fill_ranked};
use crate::{Answer, Engine, How, Query};

/// The positions of a game whose [coordinates](Game::coordinates) are no larger than those of one of them, its corner.
pub struct Block<'a> {
    engine: &'a Engine,
    convention: Convention,
    /// It is false for a game that can end with a verdict.
    pub has_value: bool,
    table: Table<'a>,
}

enum Table<'a> {
    /// It is made longer as it is read.
    Heap(&'a dyn Heap),
    Swept(Filled<'a>, How),
    /// The game's own, with whether outcomes are enough, and the cells that it is worth.
    Own(&'a dyn Lines, bool, u64),
}

impl Engine {
    /// The block below a corner, unless its game has no table of at most so many cells that fits the budget.
    /// If the query is for outcomes only, the block may give 1 for every value but 0.
    pub fn block<'a>(&'a self, corner: &'a dyn Game, query: &Query, most: u64) -> Result<Option<Block<'a>>> {
        if !corner.has_value() && (query.convention == Convention::Misere || !query.outcome_only) {
            return Ok(None);
        }
        let context = self.context(query);
        let table = match (corner.heap(), corner.dense_index().transpose()?) {
            (Some(heap), _) => Some(Table::Heap(heap)),
            (_, Some(DenseIndex::Pairs(pairs))) => {
                fill_pairs(&pairs, most, &context)?.map(|(filled, how)| Table::Swept(filled, how))
            }
            (_, Some(DenseIndex::Ranked(ranked))) => {
                fill_ranked(ranked, corner, most, &context)?.map(|(filled, how)| Table::Swept(filled, how))
            }
            (None, None) => corner.lines().map(|lines| Table::Own(lines, query.outcome_only, most)),
        };
        Ok(table.map(|table| Block {
            engine: self,
            convention: query.convention,
            has_value: corner.has_value(),
            table,
        }))
    }
}

impl Block<'_> {
    /// Writes the values of the positions from `first` on, as its coordinate `axis` rises by 1 each time. Gives how many
    /// it has written, and how they are known. It may stop early, and gives nothing if it does not hold `first`.
    pub fn line(&self, first: &[u64], axis: usize, values: &mut [u64]) -> Result<Option<(usize, How)>> {
        let written = match &self.table {
            Table::Heap(heap) => {
                let written = self.engine.with_context(|solve_context| {
                    heap.values(first[0], self.convention, values, solve_context)
                })?;
                written.map(|(count, source)| (count, How::source(source)))
            }
            Table::Swept(filled, how) => Some((filled(first, axis, values), how.clone())),
            &Table::Own(lines, outcomes, cells) => {
                let line = Line { first, axis, convention: self.convention, outcomes, cells };
                let (count, source) =
                    self.engine.with_context(|context| lines.line(line, values, context))?;
                return Ok(Some((count, How::source(source))));
            }
        };
        self.engine.budget().poll_after(values.len() as u64)?;
        Ok(written.filter(|(count, _)| *count > 0))
    }
}

impl Answer {
    /// The answer to a query with no moves, for a position of a [`Block`].
    pub fn of_block(value: u64, how: How, query: &Query) -> Self {
        let outcome = if value == 0 { Outcome::P } else { Outcome::N };
        let value = (!query.outcome_only).then(|| Value::new(value));
        Self { convention: query.convention, value, outcome, moves: None, how, remoteness: None, note: None }
    }
}
