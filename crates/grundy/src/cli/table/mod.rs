//! `grundy table`: solves each position of a family, and hands it to a writer of the format asked for.

mod cells;
mod grid;
mod lines;
mod npy;
mod reasons;

use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{Budget, Flow};

use super::args::{Format, Table};
use super::cluster::Link;
use super::console::{Console, grouped};
use super::family::{self, Found, Line, Point, Report, Request, Runner};
use super::{OVER_BUDGET, exit_code, json, misuse, text};
use crate::{Answer, Error, Moves, Solver};

/// No more failed positions than this are explained.
const MAX_COMPLAINTS: u64 = 5;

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
}

pub fn run(
    args: &Table,
    as_json: bool,
    link: Option<&Link>,
    solver: &mut Solver,
    console: &Console,
) -> Result<u8, Error> {
    let format = match (args.format, as_json) {
        (None | Some(Format::Json), true) => Format::Json,
        (format, false) => format.unwrap_or(Format::Grid),
        (Some(_), true) => {
            return Err(misuse("--json and --format ask for different output", "give one of them"));
        }
    };
    if format != Format::Json && args.ask.moves.is_some_and(|moves| moves != Moves::None) {
        return Err(misuse("only a table in JSON has room for moves", "add --json"));
    }
    tabulate(args, format, link, solver, console).or_else(|error| match format {
        Format::Json => {
            console.line(json::failure(Some(&args.family), &error));
            Ok(exit_code(&error))
        }
        _ => Err(error),
    })
}

fn tabulate(
    args: &Table,
    format: Format,
    link: Option<&Link>,
    solver: &Solver,
    console: &Console,
) -> Result<u8, Error> {
    let (condition, ask, budget) = (args.selection.condition.as_deref(), &args.ask, solver.engine.budget());
    let is_list = format == Format::Grid && condition.is_some();
    let request = Request {
        moves: ask.moves.unwrap_or(Moves::None),
        method: ask.method,
        pruning: ask.pruning,
        wants_positions: is_list || format == Format::Json,
        wants_answers: !is_list,
        wants_early_results: true,
        ..Request::new(&args.family, &args.ranges, condition, ask.misere, ask.outcome)
    };
    let family = &request.family()?;
    if args.ranges.is_empty() {
        return Err(misuse(
            "a table needs a free name and its range",
            "`grundy solve` answers a single position",
        ));
    }
    let runner = Runner::new(request, family, solver)?;
    let outcome_only = runner.question.outcome_only;
    let writer: Box<dyn Writer> = match format {
        Format::Grid if is_list => Box::new(lines::Positions(console)),
        Format::Grid if family.has_source() => Box::new(lines::Columns::new(outcome_only, console)),
        Format::Grid => Box::new(grid::Grid::new(family, outcome_only, budget, console)?),
        Format::Csv => Box::new(lines::Csv::new(family, outcome_only, console)),
        Format::Json => Box::new(lines::Json { family, convention: args.ask.convention(), console }),
        Format::Npy if console.is_hosted() => {
            Box::new(cells::Cells::new(family, condition.is_some(), outcome_only, budget, console)?)
        }
        Format::Bfile | Format::Npy if outcome_only => {
            return Err(misuse("this format holds values, not outcomes", "use --format csv"));
        }
        Format::Bfile => Box::new(lines::BFile::new(family, condition.is_some(), budget, console)?),
        Format::Npy if condition.is_some() => {
            return Err(misuse("an array cannot leave positions out", "use --format csv"));
        }
        Format::Npy => Box::new(npy::Npy::new(family, budget, console)?),
    };
    let mut rows =
        Rows { family: &args.family, format, outcome_only, writer, budget, console, code: 0, failures: 0 };
    let result = runner.run(link, &mut rows, console);
    rows.writer.finish();
    if rows.failures > MAX_COMPLAINTS && !console.is_hosted() {
        console
            .complain(&format!("error: {} more positions failed", grouped(rows.failures - MAX_COMPLAINTS)));
    }
    result.map(|()| rows.code)
}

/// Writes the rows, explains the failures, and keeps the exit code.
struct Rows<'a> {
    family: &'a str,
    format: Format,
    outcome_only: bool,
    writer: Box<dyn Writer + 'a>,
    budget: &'a Budget,
    console: &'a Console,
    code: u8,
    failures: u64,
}

impl Rows<'_> {
    fn fail(&mut self, point: Option<&Point>, error: &Error) {
        self.code = self.code.max(exit_code(error));
        // A row of JSON carries its own error.
        if self.format == Format::Json {
            return;
        }
        self.failures += 1;
        if self.failures <= MAX_COMPLAINTS || self.code > OVER_BUDGET {
            let names = point.map(family::show);
            self.console.fail(error, names.as_deref().map(text::Place::Point));
        }
    }
}

impl Report for Rows<'_> {
    fn point(&mut self, point: &Point, found: Found) -> Result<Flow, Error> {
        let Found::Solved(solved) = found else { return Ok(Continue(())) };
        // Where it is not known whether the condition holds, JSON has room to say so, and a b-file ends.
        let written = match solved.is_selected || matches!(self.format, Format::Json | Format::Bfile) {
            true => self.writer.row(&Row {
                point,
                position: solved.position.as_ref().map(|shown| shown as _),
                result: &solved.result,
            }),
            false => Ok(()),
        };
        if let Err(error) = solved.whole(!self.outcome_only).and(written) {
            self.fail(Some(point), &error);
            if let Err(stop) = self.budget.poll() {
                self.code = self.code.max(exit_code(&stop.into()));
                return Ok(Break(()));
            }
        }
        Ok(if self.writer.has_ended() { Break(()) } else { Continue(()) })
    }

    fn line(&mut self, line: &Line) -> Result<bool, Error> {
        Ok(self.writer.line(line))
    }

    fn skip(&mut self, error: Error) -> Result<(), Error> {
        if self.format == Format::Json {
            self.console.line(json::failure(Some(self.family), &error));
        }
        self.fail(None, &error);
        Ok(())
    }
}
