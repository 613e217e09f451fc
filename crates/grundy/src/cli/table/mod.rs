//! `grundy table`: solves each position of a family, and hands it to a writer of the format asked for.

mod cells;
mod grid;
mod lines;
mod npy;
mod parallel;
mod reasons;
mod shards;
mod walk;

use grundy_core::{Budget, Data};
use grundy_lang::{Expr, Family};

pub use self::shards::serve;
use self::walk::{Question, Report};
use super::args::{Format, Table};
use super::cluster::Link;
use super::console::Console;
use super::exit_code;
use super::family::{self, Point};
use super::formula::{self, ANSWER};
use crate::position::bind;
use crate::rules::defining;
use crate::{Answer, Error, Moves, Position, Solver, Value};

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

trait Writer: Send {
    /// Fails if the format cannot hold the row. Such a row is written as unknown.
    fn row(&mut self, row: &Row) -> Result<(), Error>;

    /// Whether it can take no more rows.
    fn has_ended(&self) -> bool {
        false
    }

    fn finish(&mut self) {}
}

pub fn misuse(message: &str, hint: &str) -> Error {
    grundy_core::Error::input(message).with_hint(hint).into()
}

/// `--where`.
pub struct Condition {
    expr: Expr,
    /// The same text, which is only checked for sense.
    formula: grundy_rules::Formula,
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
        let formula = grundy_rules::Formula::parse(text, true, Vec::new(), crate::rules::REGISTRY)?;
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
        Ok(Self { expr, formula, tested, uses_value, uses_answer: uses_value || uses_outcome })
    }

    pub fn holds(&self, point: &Point, answer: &Answer, budget: &Budget) -> Result<bool, Error> {
        self.formula.check_sense(point)?;
        let value = answer.value.as_ref().map_or(Data::None, formula::data);
        let names = [point, &[("value", value), ("outcome", answer.outcome.to_string().into())]].concat();
        Ok(self.expr.holds(&names, budget)?)
    }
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
            console.line(super::json::failure(Some(&args.family), &error));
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
    let family = &family::parse(&args.family, &args.ranges)?;
    let (mut outcome_only, budget) = (args.ask.outcome, solver.engine.budget());
    if args.ranges.is_empty() {
        return Err(misuse(
            "a table needs a free name and its range",
            "`grundy solve` answers a single position",
        ));
    }
    // The first point is kept, since a pipe would not give it again.
    let mut points = parallel::steps(family.points(budget)).peekable();
    match points.peek() {
        Some(Err(error)) => return Err(error.clone()),
        // A wrong name or a missing argument would fail at every point, so it is reported once.
        Some(Ok(Ok(point))) if let Ok(mut sum) = family.expr().position(point, budget) => {
            crate::spelling::respell(&mut sum, &solver.files);
            let mut built_in = sum.0.iter().filter(|term| defining(&solver.files, &term.call.name).is_none());
            built_in
                .try_for_each(|term| bind(&term.call, &solver.files).map(drop))
                .map_err(|error| error.within(&args.family))?;
            if !solver.files.is_empty() {
                let first = Position::resolve(sum, &args.family, &solver.files, budget);
                outcome_only |= first.is_ok_and(|position| !position.has_value());
            }
        }
        _ => {}
    }
    let question = Question::new(args, family, format, outcome_only)?;
    let (condition, given_outcome_only, outcome_only) =
        (&question.condition, outcome_only, question.outcome_only);
    let writer: Box<dyn Writer> = match format {
        Format::Grid if condition.is_some() => Box::new(lines::Positions(console)),
        Format::Grid if family.has_source() => Box::new(lines::Columns::new(outcome_only, console)),
        Format::Grid => Box::new(grid::Grid::new(family, outcome_only, budget, console)?),
        Format::Csv => Box::new(lines::Csv::new(family, outcome_only, console)),
        Format::Json => Box::new(lines::Json { family, convention: args.ask.convention(), console }),
        Format::Npy if console.is_hosted() => {
            Box::new(cells::Cells::new(family, outcome_only, budget, console)?)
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
    let mut report = Report::new(&question, writer, budget, console);
    // Graphs have nothing in common, while the points of any other family may share a table.
    let walked = match link {
        Some(link) => shards::walk(&question, given_outcome_only, points, link, solver, &mut report),
        None if family.has_source() => parallel::walk(&question, points, solver, &mut report, console),
        None => walk::in_turn(&question, solver, &mut report),
    };
    let code = report.finish();
    walked.map(|()| code)
}
