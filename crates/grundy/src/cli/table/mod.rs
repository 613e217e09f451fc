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
use crate::{Answer, Error, Moves, Outcome, Position, Query, Solver, Value};

/// No more failed positions than this are explained.
const MAX_COMPLAINTS: u64 = 5;

const ANSWER: [&str; 2] = ["value", "outcome"];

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
    /// The number, if the condition is `value == NUMBER`. A theorem may settle that where the value is out of reach.
    tested: Option<Value>,
    pub uses_value: bool,
    /// It uses `value` or `outcome`. Otherwise it is tried before the position is even built.
    uses_answer: bool,
}

impl Condition {
    pub fn parse(text: &str, family: &Family, outcome_only: bool) -> Result<Self, Error> {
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
        let compared = text.split_once("==").filter(|(left, _)| left.trim() == "value");
        let tested = compared.and_then(|(_, right)| right.trim().parse::<u64>().ok()).map(Value::new);
        Ok(Self { expr, tested, uses_value, uses_answer: uses_value || uses_outcome })
    }

    pub fn holds(&self, point: &Point, answer: &Answer, budget: &Budget) -> Result<bool, Error> {
        let value = answer.value.as_ref().map_or(Data::None, |value| {
            value.finite().map_or_else(|| value.to_string().into(), |number| number.clone().into())
        });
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
        let (mut outcome_only, budget) = (args.ask.outcome, solver.engine.budget());
        if args.ranges.is_empty() {
            return Err(misuse(
                "a table needs a free name and its range",
                "`grundy solve` answers a single position",
            ));
        }
        if family.names().iter().any(|name| ANSWER.contains(name)) {
            return Err(misuse(
                "in a table, `value` and `outcome` stand for the answer",
                "give the range another name",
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
        // A list of positions shows no value, so it needs one only if its condition does.
        outcome_only |= format == Format::Grid
            && condition
                .as_ref()
                .is_some_and(|condition| !condition.uses_value || condition.tested.is_some());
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
        let query = args.ask.query(Moves::None).outcome_only(outcome_only);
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
            self.console.count_done();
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
            let solve = |query: &Query| self.solver.solve_on(position.as_ref().map_err(Error::clone)?, query);
            let tested = self.condition.as_ref().and_then(|condition| condition.tested.clone());
            let test = tested.map(|value| solve(&self.query.clone().testing(value)));
            let (result, passed) = match test {
                Some(Ok(answer)) if answer.outcome != Outcome::P => continue,
                Some(Ok(answer)) if self.format == Format::Grid => (Ok(answer), true),
                Some(Ok(_)) => (solve(&self.query), true),
                Some(Err(error)) => (Err(error.without_answer()), false),
                None => (solve(&self.query), false),
            };
            let row = Row { point, position: position.as_ref().ok(), result: &result };
            let kept = match (&self.condition, row.answer()) {
                _ if passed => true,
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
