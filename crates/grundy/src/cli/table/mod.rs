//! `grundy table`: solves each position of a family, and hands it to a writer of the format asked for.

mod grid;
mod lines;
mod npy;

use grundy_core::{Budget, Data};
use grundy_engine::brief;
use grundy_lang::{Expr, Family};

use super::args::{Format, Table};
use super::console::{Console, grouped};
use super::{OVER_BUDGET, exit_code, text};
use crate::position::bind;
use crate::{Answer, Error, Moves, Position, Query, Solver};

/// No more failed positions than this are explained.
const MAX_COMPLAINTS: u64 = 5;

/// The values of the free names.
type Point<'a> = [(&'a str, Data)];

/// One position of the family.
struct Row<'a> {
    point: &'a Point<'a>,
    /// It is missing if the point gives no valid position.
    position: Option<&'a Position>,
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

    fn finish(&mut self) {}
}

pub fn misuse(message: &str, hint: &str) -> Error {
    grundy_core::Error::input(message).with_hint(hint).into()
}

/// `--where`.
pub struct Condition {
    expr: Expr,
    pub uses_value: bool,
    /// It uses `value` or `outcome`. Otherwise it is tried before the position is even built.
    uses_answer: bool,
}

impl Condition {
    pub fn parse(text: &str, family: &Family, outcome_only: bool) -> Result<Self, Error> {
        const ANSWER: [&str; 2] = ["value", "outcome"];
        let expr = Expr::parse(text)?;
        family.check_names(&expr, &ANSWER)?;
        let [uses_value, uses_outcome] =
            ANSWER.map(|name| expr.free_names().iter().any(|free| free.0 == name));
        if uses_value && outcome_only {
            return Err(misuse(
                "the condition uses `value`, which --outcome does not find",
                "write outcome == \"P\"",
            ));
        }
        if family.names().iter().any(|name| ANSWER.contains(name)) {
            return Err(misuse(
                "with --where, `value` and `outcome` stand for the answer",
                "give the range another name",
            ));
        }
        Ok(Self { expr, uses_value, uses_answer: uses_value || uses_outcome })
    }

    pub fn holds(&self, point: &Point, answer: &Answer, budget: &Budget) -> Result<bool, Error> {
        let value = answer.value.as_ref().map_or(Data::None, |value| value.integer().clone().into());
        let names = [point, &[("value", value), ("outcome", answer.outcome.to_string().into())]].concat();
        Ok(self.expr.holds(&names, budget)?)
    }
}

pub fn run(args: &Table, as_json: bool, solver: &mut Solver, console: &Console) -> Result<u8, Error> {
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
    Walk::run(args, format, solver, console).or_else(|error| match format {
        Format::Json => {
            console.line(super::json::failure(Some(&args.family), &error));
            Ok(exit_code(&error))
        }
        _ => Err(error),
    })
}

struct Walk<'a> {
    family: &'a Family,
    condition: Option<Condition>,
    query: Query,
    outcome_only: bool,
    format: Format,
    solver: &'a Solver,
    console: &'a Console,
    code: u8,
    failures: u64,
}

impl Walk<'_> {
    fn run(args: &Table, format: Format, solver: &Solver, console: &Console) -> Result<u8, Error> {
        let family =
            &Family::parse(&args.family, &args.ranges.iter().map(String::as_str).collect::<Vec<_>>())?;
        let (outcome_only, budget) = (args.ask.outcome, solver.engine.budget());
        if args.ranges.is_empty() {
            return Err(misuse(
                "a table needs a free name and its range",
                "`grundy solve` answers a single position",
            ));
        }
        // A wrong name or a missing argument would fail at every point, so it is reported once.
        if let Some(Ok(sum)) =
            family.points(budget).advance()?.map(|point| family.expr().position(point, budget))
        {
            sum.0
                .iter()
                .try_for_each(|term| bind(&term.call).map(drop))
                .map_err(|error| error.within(&args.family))?;
        }
        let condition =
            args.condition.as_ref().map(|text| Condition::parse(text, family, outcome_only)).transpose()?;
        let mut writer: Box<dyn Writer> = match format {
            Format::Grid if condition.is_some() => Box::new(lines::Positions(console)),
            Format::Grid => Box::new(grid::Grid::new(family, outcome_only, budget, console)?),
            Format::Csv => Box::new(lines::Csv::new(family, outcome_only, console)),
            Format::Json => Box::new(lines::Json { family, convention: args.ask.convention(), console }),
            Format::Bfile | Format::Npy if outcome_only => {
                return Err(misuse("this format holds values, not outcomes", "use --format csv"));
            }
            Format::Bfile => Box::new(lines::BFile::new(family, console)?),
            Format::Npy if condition.is_some() => {
                return Err(misuse("an array cannot leave positions out", "use --format csv"));
            }
            Format::Npy => Box::new(npy::Npy::new(family, budget, console)?),
        };
        let query = args.ask.query(Moves::None);
        let mut walk =
            Walk { family, condition, query, outcome_only, format, solver, console, code: 0, failures: 0 };
        let walked = walk.all(&mut *writer);
        writer.finish();
        if walk.failures > MAX_COMPLAINTS {
            console.complain(&format!(
                "error: {} more positions failed",
                grouped(walk.failures - MAX_COMPLAINTS)
            ));
        }
        walked.map(|()| walk.code)
    }

    fn all(&mut self, writer: &mut dyn Writer) -> Result<(), Error> {
        let (budget, expr) = (self.solver.engine.budget(), self.family.expr());
        let mut points = self.family.points(budget);
        while let Some(point) = points.advance()? {
            if let Some(condition) = &self.condition
                && !condition.uses_answer
                && !condition.expr.holds(point, budget)?
            {
                continue;
            }
            let position = expr
                .position(point, budget)
                .map_err(Error::from)
                .and_then(|sum| Position::resolve(sum, expr.text(), budget));
            let result = position
                .as_ref()
                .map_err(Error::clone)
                .and_then(|position| self.solver.solve_on(position, &self.query));
            let row = Row { point, position: position.as_ref().ok(), result: &result };
            let kept = match (&self.condition, row.answer()) {
                (Some(condition), Some(answer))
                    if condition.uses_answer && (answer.value.is_some() || !condition.uses_value) =>
                {
                    condition.holds(point, answer, budget)?
                }
                // Whether it meets the condition is not known. Only JSON has room to say so.
                (Some(condition), _) if condition.uses_answer => self.format == Format::Json,
                _ => true,
            };
            let written = if kept { writer.row(&row) } else { Ok(()) };
            self.console.count_done();
            let no_value = result.as_ref().ok().filter(|answer| answer.value.is_none() && !self.outcome_only);
            let no_value = no_value
                .map(|answer| grundy_core::Error::budget(answer.note.clone().unwrap_or_default()).into());
            if let Some(error) = result.as_ref().err().or(written.as_ref().err()).or(no_value.as_ref()) {
                self.fail(point, error);
                if let Err(stop) = budget.poll() {
                    self.code = self.code.max(exit_code(&stop.into()));
                    break;
                }
            }
        }
        Ok(())
    }

    fn fail(&mut self, point: &Point, error: &Error) {
        self.code = self.code.max(exit_code(error));
        // A row of JSON carries its own error.
        self.failures += u64::from(self.format != Format::Json);
        if (1..=MAX_COMPLAINTS).contains(&self.failures)
            || self.code > OVER_BUDGET && self.format != Format::Json
        {
            let names: Vec<String> =
                point.iter().map(|(name, data)| format!("{name}={}", brief(data))).collect();
            self.console.complain(&text::error(error, Some(text::Place::Point(&names.join(", ")))));
        }
    }
}
