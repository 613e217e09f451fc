//! The two halves of the work on a point: solving it, and reporting it.

use std::ops::ControlFlow::{self, Break, Continue};

use grundy_core::Budget;

use grundy_lang::Family;

use super::{Condition, Point, Row, Writer};
use crate::cli::args::{Format, Table};
use crate::cli::console::{Console, grouped};
use crate::cli::family::{self, position};
use crate::cli::{OVER_BUDGET, exit_code, json, text};
use crate::{Answer, Error, Moves, Outcome, Position, Query, Solver};

/// No more failed positions than this are explained.
const MAX_COMPLAINTS: u64 = 5;

/// What is asked at each point.
pub struct Question<'a> {
    pub family: &'a Family,
    pub condition: Option<Condition>,
    pub query: Query,
    pub outcome_only: bool,
    pub format: Format,
}

pub struct Solved {
    pub position: Option<Shown>,
    pub result: Result<Answer, Error>,
    /// It has a row in the table.
    pub kept: bool,
}

/// Most formats never print a position, so it is not written out until one does.
pub enum Shown {
    Here(Position),
    Elsewhere(String),
}

impl Shown {
    pub fn display(&self) -> &dyn std::fmt::Display {
        match self {
            Shown::Here(position) => position,
            Shown::Elsewhere(text) => text,
        }
    }
}

impl<'a> Question<'a> {
    pub fn new(
        args: &Table,
        family: &'a Family,
        format: Format,
        mut outcome_only: bool,
    ) -> Result<Self, Error> {
        let condition =
            args.condition.as_ref().map(|text| Condition::parse(text, family, outcome_only)).transpose()?;
        // A list of positions shows no value, so it needs one only if its condition does.
        outcome_only |= format == Format::Grid
            && condition
                .as_ref()
                .is_some_and(|condition| !condition.uses_value || condition.tested.is_some());
        Ok(Self {
            family,
            condition,
            query: args.ask.query(Moves::None).outcome_only(outcome_only),
            outcome_only,
            format,
        })
    }

    /// Gives nothing if the condition rules the point out early. An error is one of the condition, and ends the table.
    pub fn solve(&self, point: &Point, solver: &Solver) -> Result<Option<Solved>, Error> {
        let (budget, expr) = (solver.engine.budget(), self.family.expr());
        if let Some(condition) = &self.condition
            && !condition.uses_answer
            && !condition.expr.holds(point, budget)?
        {
            return Ok(None);
        }
        let position = position(expr, point, solver);
        let solve = |query: &Query| solver.solve_on(position.as_ref().map_err(Error::clone)?, query);
        let tested = self.condition.as_ref().and_then(|condition| condition.tested.clone());
        let (result, passed) = match tested.map(|value| solve(&self.query.clone().testing(value))) {
            Some(Ok(answer)) if answer.outcome != Outcome::P => return Ok(None),
            Some(Ok(answer)) if self.format == Format::Grid => (Ok(answer), true),
            Some(Ok(_)) => (solve(&self.query), true),
            Some(Err(error)) => (Err(error.without_answer()), false),
            None => (solve(&self.query), false),
        };
        let kept = match (&self.condition, result.as_ref().map_or_else(Error::partial_answer, Some)) {
            _ if passed => true,
            (Some(condition), Some(answer))
                if condition.uses_answer && (answer.value.is_some() || !condition.uses_value) =>
            {
                condition.holds(point, answer, budget)?
            }
            // Whether it meets the condition is not known. JSON has room to say so, and a b-file ends there.
            (Some(condition), _) if condition.uses_answer => {
                matches!(self.format, Format::Json | Format::Bfile)
            }
            _ => true,
        };
        Ok(Some(Solved { position: position.ok().map(Shown::Here), result, kept }))
    }
}

/// Writes the rows, explains the failures, and keeps the exit code.
pub struct Report<'a> {
    question: &'a Question<'a>,
    writer: Box<dyn Writer + 'a>,
    budget: &'a Budget,
    console: &'a Console,
    code: u8,
    failures: u64,
}

impl<'a> Report<'a> {
    pub(super) fn new(
        question: &'a Question,
        writer: Box<dyn Writer + 'a>,
        budget: &'a Budget,
        console: &'a Console,
    ) -> Self {
        Self { question, writer, budget, console, code: 0, failures: 0 }
    }

    /// Breaks if the table cannot go on.
    pub fn add(&mut self, point: &Point, solved: Option<Solved>) -> ControlFlow<()> {
        self.console.count_done();
        let Some(Solved { position, result, kept }) = &solved else { return Continue(()) };
        let written = if *kept {
            self.writer.row(&Row { point, position: position.as_ref().map(Shown::display), result })
        } else {
            Ok(())
        };
        let no_value =
            result.as_ref().ok().filter(|answer| answer.value.is_none() && !self.question.outcome_only);
        let no_value =
            no_value.map(|answer| grundy_core::Error::budget(answer.note.clone().unwrap_or_default()).into());
        if let Some(error) = result.as_ref().err().or(written.as_ref().err()).or(no_value.as_ref()) {
            self.fail(Some(point), error);
            if let Err(stop) = self.budget.poll() {
                self.code = self.code.max(exit_code(&stop.into()));
                return Break(());
            }
        }
        if self.writer.has_ended() { Break(()) } else { Continue(()) }
    }

    /// Reports a bad value of a range, which gives no point.
    pub fn skip(&mut self, error: &Error) {
        if self.question.format == Format::Json {
            self.console.line(json::failure(Some(self.question.family.expr().text()), error));
        }
        self.fail(None, error);
    }

    fn fail(&mut self, point: Option<&Point>, error: &Error) {
        self.code = self.code.max(exit_code(error));
        // A row of JSON carries its own error.
        if self.question.format == Format::Json {
            return;
        }
        self.failures += 1;
        if self.failures <= MAX_COMPLAINTS || self.code > OVER_BUDGET {
            let names = point.map(family::show);
            self.console.fail(error, names.as_deref().map(text::Place::Point));
        }
    }

    /// Gives the exit code.
    pub fn finish(mut self) -> u8 {
        self.writer.finish();
        if self.failures > MAX_COMPLAINTS && !self.console.is_hosted() {
            self.console.complain(&format!(
                "error: {} more positions failed",
                grouped(self.failures - MAX_COMPLAINTS)
            ));
        }
        self.code
    }
}

/// Solves the points one after another, so that each has all the threads and the tables of those before it.
pub fn in_turn(question: &Question, solver: &Solver, report: &mut Report) -> Result<(), Error> {
    let mut points = question.family.points(solver.engine.budget());
    while let Some(point) = points.advance()? {
        if report.add(point, question.solve(point, solver)?).is_break() {
            break;
        }
    }
    Ok(())
}
