//! `table`: solves each position of a family, and hands it to a writer of the format asked for.

mod cells;
mod grid;
mod lines;
mod npy;
mod reasons;

use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{Budget, Flow};

use super::Work;
use crate::error::{misuse, unless};
use crate::family::{self, Asked, Found, Line, Point, Report, Runner};
use crate::listener::Listener;
use crate::report::text;
use crate::request::{Format, Table, convention};
use crate::response::Tabulated;
use crate::{Answer, Error, Event, Moves, Place};

/// One position of the family.
struct Row<'a> {
    point: &'a Point<'a>,
    /// It is missing if the point gives no valid position.
    position: Option<&'a dyn std::fmt::Display>,
    result: &'a Result<Answer, Error>,
}

impl Row<'_> {
    fn answer(&self) -> Option<&Answer> {
        self.result.as_ref().map_or_else(Error::partial_answer, Some)
    }

    /// The value, or the outcome if only that was asked for.
    fn cell(&self, outcome_only: bool) -> Option<&dyn std::fmt::Display> {
        let answer = self.answer()?;
        if outcome_only { Some(&answer.outcome) } else { Some(answer.value.as_ref()?) }
    }
}

trait Writer {
    /// Fails if the format cannot hold the row. Such a row is written as unknown.
    fn row(&mut self, row: &Row) -> Result<(), Error>;

    /// Writes many rows at once. If it gives false, they come one by one.
    fn line(&mut self, _line: &Line) -> bool {
        false
    }

    /// Whether it can take no more rows.
    fn has_ended(&self) -> bool {
        false
    }

    fn finish(&mut self) {}

    /// The table, if it has been kept and not written out.
    fn into_array(self: Box<Self>) -> Option<Tabulated> {
        None
    }
}

pub fn run(request: &Table, work: Work) -> Result<Tabulated, Error> {
    if request.format != Format::Rows && request.moves.is_some_and(|moves| moves != Moves::None) {
        return Err(misuse("only a table in JSON has room for moves", "add --json"));
    }
    tabulate(request, work).map_err(|error| error.about(&request.family.text))
}

fn tabulate(request: &Table, Work { solver, link, listener, .. }: Work) -> Result<Tabulated, Error> {
    let (given, format, budget) = (&request.family, request.format, solver.engine.budget());
    let has_condition = given.condition.is_some();
    let is_list = format == Format::Grid && has_condition;
    let asked = Asked {
        moves: request.moves.unwrap_or(Moves::None),
        method: request.method,
        pruning: request.pruning,
        wants_positions: is_list || format == Format::Rows,
        wants_answers: !is_list,
        wants_early_results: true,
        ..Asked::of(given)
    };
    let family = &family::parse(given, solver)?;
    if given.ranges.is_empty() {
        return Err(misuse(
            "a table needs a free name and its range",
            "`grundy solve` answers a single position",
        ));
    }
    let runner = Runner::new(asked, family, solver)?;
    let outcome_only = runner.question.outcome_only;
    let writer: Box<dyn Writer> = match format {
        Format::Array => Box::new(cells::Cells::new(family, has_condition, outcome_only, budget)?),
        Format::Rows => Box::new(lines::Events { family, convention: convention(given.misere), listener }),
        Format::Grid if is_list => Box::new(lines::Positions { family, solver, listener }),
        Format::Grid if family.has_source() => Box::new(lines::Columns::new(outcome_only, listener)),
        Format::Grid => Box::new(grid::Grid::new(family, outcome_only, budget, listener)?),
        Format::Csv => Box::new(lines::Csv::new(family, outcome_only, listener)),
        Format::Bfile | Format::Npy if outcome_only => {
            return Err(misuse("this format holds values, not outcomes", "use --format csv"));
        }
        Format::Bfile => Box::new(lines::BFile::new(family, has_condition, budget, listener)?),
        Format::Npy if has_condition => {
            return Err(misuse("an array cannot leave positions out", "use --format csv"));
        }
        Format::Npy => Box::new(npy::Npy::new(family, budget, listener)?),
    };
    let mut rows =
        Rows { family: &given.text, format, outcome_only, writer, budget, listener, failure: None };
    let stopped = runner.run(link, &mut rows, listener).err().or(rows.failure);
    rows.writer.finish();
    match rows.writer.into_array() {
        Some(array) => unless(stopped, array),
        None => stopped.map_or(Ok(Tabulated::default()), Err),
    }
}

/// Writes the rows, and reports the failures.
struct Rows<'a> {
    family: &'a str,
    format: Format,
    outcome_only: bool,
    writer: Box<dyn Writer + 'a>,
    budget: &'a Budget,
    listener: &'a Listener<'a>,
    failure: Option<Error>,
}

impl Report for Rows<'_> {
    fn point(&mut self, point: &Point, found: Found) -> Result<Flow, Error> {
        let Found::Solved(solved) = found else { return Ok(Continue(())) };
        // Where it is not known whether the condition holds, JSON has room to say so, and a b-file ends.
        let written = match solved.is_selected || matches!(self.format, Format::Rows | Format::Bfile) {
            true => self.writer.row(&Row {
                point,
                position: solved.position.as_ref().map(|shown| shown as _),
                result: &solved.result,
            }),
            false => Ok(()),
        };
        if let Err(error) = solved.whole(!self.outcome_only).and(written) {
            let error = error.at(Place::Point(text::point(point)));
            if self.format != Format::Rows {
                self.listener.send(Event::Failed(&error));
            }
            error.reported().keep_if_graver(&mut self.failure);
            if let Err(stop) = self.budget.poll() {
                Error::from(stop).reported().keep_if_graver(&mut self.failure);
                return Ok(Break(()));
            }
        }
        Ok(if self.writer.has_ended() { Break(()) } else { Continue(()) })
    }

    fn line(&mut self, line: &Line) -> Result<bool, Error> {
        Ok(self.writer.line(line))
    }

    fn skip(&mut self, error: Error) -> Result<(), Error> {
        let error = error.about(self.family);
        self.listener.send(Event::Failed(&error));
        error.reported().keep_if_graver(&mut self.failure);
        Ok(())
    }
}
