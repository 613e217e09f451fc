//! `period`: asks the game for a proof, and otherwise looks for a period in the values.

use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{Data, Extent, Flow, Period, Sequence, SolveContext, Theorem};
use grundy_engine::Terms;
use grundy_lang::Expr;
use num_traits::ToPrimitive;

use super::{LAST_RESORT, Work};
use crate::error::{misuse, unless};
use crate::family::constants::{self, WELL_PAST};
use crate::family::{self, Asked, Condition, Found, Point, Report, Runner, Varying, interval};
use crate::request::{self, Family};
use crate::response::PeriodReport;
use crate::{Convention, Error, ErrorKind, Query, Solver, Value};

/// With no range and no time limit, values are gathered for so many steps of counted work, or for the second number
/// where a table may prove a period.
const STEPS: u64 = 4_000_000_000;
const PROOF_STEPS: u64 = 100_000_000_000;

/// With no range, a period is looked for after this many indices, and again at each doubling up to the last.
const FIRST_LOOK: u64 = 1 << 10;
const LAST_LOOK: u64 = 1 << 20;

/// Invalid positions are skipped among this many indices at the start.
const LEAD: u64 = 256;

/// Whether a period that was seen up to `last` has held long enough, and far enough past the largest constant.
fn is_well_past(period: &Period, last: u64, constant: u64) -> bool {
    last / WELL_PAST >= constant && last.saturating_sub(period.preperiod) / (WELL_PAST / 2) >= constant
}

fn proof((period, by): (Period, &'static Theorem)) -> PeriodReport {
    PeriodReport { period: Some(period), by: Some(by), ..PeriodReport::default() }
}

pub fn run(request::Period { family }: &request::Period, work: Work) -> Result<PeriodReport, Error> {
    let takes = |names| names == 1 || names == 2 && family.condition.is_some();
    let expr = crate::definitions::parse_open(&family.text, &family.ranges, takes, work.solver)?;
    match (&expr.free_names()[..], &family.condition) {
        (&[(name, _)], _) => of_values(family, &expr, name, work),
        ([_, _], _) if family.outcome => Err(misuse(
            "with two names, a period is that of the positions of one value",
            "leave out --outcome, and write --where 'value == 0'",
        )),
        (&[(first, _), (second, _)], Some(condition)) => {
            if !family.ranges.is_empty() {
                family::parse(family, work.solver)?;
            }
            of_positions(&expr, [first, second], condition, request::convention(family.misere), work.solver)
        }
        _ => {
            let hint = "write one as in 'wythoff(4,b)', or two with --where 'value == 3'";
            Err(misuse("a period needs a family with one free name", hint))
        }
    }
}

/// A period of the values of a family that is proved, by a table that goes no further than `last`.
pub fn proved(
    expr: &Expr,
    name: &str,
    last: Option<u64>,
    convention: Convention,
    solver: &Solver,
) -> Result<Option<(Period, &'static Theorem)>, Error> {
    let Some(varying) = Varying::of(expr, [name], solver) else { return Ok(None) };
    let by_table = |context: &SolveContext| {
        let heap =
            varying.heap().filter(|heap| convention == Convention::Normal && heap.may_prove_a_period())?;
        heap.survey(last.map_or(Extent::Steps(u64::MAX), Extent::Last), context)?
            .period
            .and_then(|(period, by)| Some((period, by?)))
    };
    Ok(solver.engine.with_context(|context| {
        let found = varying.game.period(Sequence::Values(varying.places[0]), convention, context);
        found.map(|found| found.or_else(|| by_table(context)))
    })?)
}

fn of_positions(
    expr: &Expr,
    names: [&str; 2],
    condition: &str,
    convention: Convention,
    solver: &Solver,
) -> Result<PeriodReport, Error> {
    let value = Condition::parse(condition, &names, false, solver)?.tested;
    let value = value.ok_or_else(|| {
        misuse("with two names, the condition must name one value", "write it as in --where 'value == 3'")
    })?;
    let found = Varying::of(expr, names, solver).map(|Varying { game, places, .. }| {
        solver
            .engine
            .with_context(|context| game.period(Sequence::Positions(places, &value), convention, context))
    });
    found.transpose()?.flatten().map(proof).ok_or_else(|| {
        misuse(
            "no test is known for a period of the positions of one value in this family",
            "fix one of the names, or list the positions with `grundy table`",
        )
    })
}

fn of_values(given: &Family, expr: &Expr, name: &str, work: Work) -> Result<PeriodReport, Error> {
    let Work { solver, link, listener, settings, .. } = work;
    let (convention, is_open) = (request::convention(given.misere), given.ranges.is_empty());
    let text = given.condition.as_deref().or(given.outcome.then_some("outcome == 'P'"));
    let condition = text.map(|text| Condition::parse(text, &[name], given.outcome, solver)).transpose()?;
    let own = condition.as_ref().map(|condition| condition.formula.constants(solver)).transpose()?;
    let constant =
        constants::of(expr, solver)?.into_iter().chain(own.into_iter().flatten()).max().unwrap_or(0);
    let last = constant.saturating_mul(2 * WELL_PAST).clamp(LAST_LOOK, 1 << 62).next_power_of_two() - 1;
    // Every index gives a term, so the runner is not told of the condition.
    let all = Family {
        ranges: if is_open { vec![format!("{name}=0..{last}")] } else { given.ranges.clone() },
        condition: None,
        outcome: condition.as_ref().is_some_and(|condition| !condition.uses_value),
        ..given.clone()
    };
    let family = family::parse(&all, solver)?;
    let (low, high) = interval(&family, name, "a period", solver)?;
    let is_counted = is_open && settings.budget.limits.timeout.is_none();
    if is_counted {
        solver.engine.limit_time(LAST_RESORT);
    }
    // A period that is only observed is dropped, unless it has held well past the constant.
    let observed = |mut report: PeriodReport, stopped: Option<Error>| {
        let last = report.range.map_or(0, |range| range.1);
        report.reason = report.period.take_if(|period| !is_well_past(period, last, constant)).map(|_| {
            format!(
                "the game has {}, and a period must hold up to {WELL_PAST} times that",
                constants::show(constant)
            )
        });
        report.could_go_on = is_open && stopped.is_none();
        unless(stopped, report)
    };
    if let Some(varying) = Varying::of(expr, [name], solver).filter(|_| condition.is_none()) {
        let from_low = |period: Period| Period { preperiod: period.preperiod.max(low), ..period };
        let of = Sequence::Values(varying.places[0]);
        if let Some((period, by)) =
            solver.engine.with_context(|context| varying.game.period(of, convention, context))?
        {
            return Ok(proof((from_low(period), by)));
        }
        if let Some(heap) = varying.heap().filter(|_| convention == Convention::Normal) {
            let extent = match (is_open, is_counted) {
                (false, _) => Extent::Last(high),
                (_, false) => Extent::Steps(u64::MAX),
                _ => Extent::Steps(if heap.may_prove_a_period() { PROOF_STEPS } else { STEPS }),
            };
            if let Some(survey) = solver.engine.with_context(|context| heap.survey(extent, context)) {
                let (period, by) = survey.period.map(|(period, by)| (from_low(period), by)).unzip();
                if let Some(found) = period.clone().zip(by.flatten()) {
                    return unless(survey.stopped, proof(found));
                }
                let (range, largest) = (Some((0, survey.last)), Some(survey.largest));
                let report =
                    PeriodReport { period, range, largest, rare: survey.rare, ..PeriodReport::default() };
                return observed(report, survey.stopped.map(Into::into));
            }
        }
    }
    let counted = is_counted.then(|| solver.for_steps(STEPS, settings.budget.counted_threads()));
    let solver = counted.as_ref().unwrap_or(solver);
    let runner = Runner::new(Asked { wants_early_results: true, ..Asked::of(&all) }, &family, solver)?;
    let (query, ends_past) = (runner.question.query.clone(), is_open.then_some(constant));
    let mut gatherer = Gatherer { condition, query, solver, low, ends_past, terms: None, invalid: None };
    let stopped = runner.run(link, &mut gatherer, listener).err();
    let terms = match (gatherer.terms, &stopped) {
        (Some(terms), None) => terms,
        (Some(terms), Some(error)) if error.kind() != ErrorKind::Input && !terms.are_too_few() => terms,
        _ => return Err(stopped.or(gatherer.invalid).expect("a reason why there is no term")),
    };
    // The end of the counted work is no failure.
    let stopped = stopped
        .filter(|error| error.kind() != ErrorKind::Budget || !solver.engine.budget().is_out_of_steps());
    observed(
        PeriodReport { period: terms.period(), range: Some(terms.range()), ..PeriodReport::default() },
        stopped,
    )
}

/// Takes the terms of a sequence: the values, or 1 where a condition holds and 0 elsewhere.
struct Gatherer<'a> {
    condition: Option<Condition>,
    query: Query,
    solver: &'a Solver,
    /// The first index.
    low: u64,
    /// If the user gave no range, it ends once a period has held for long, and well past this constant.
    ends_past: Option<u64>,
    terms: Option<Terms>,
    /// Why the first index that gives no position gives none.
    invalid: Option<Error>,
}

impl Gatherer<'_> {
    fn term(&self, point: &Point, found: Found) -> Result<Value, Error> {
        let Found::Solved(solved) = found else { unreachable!("only a claim passes or fails") };
        let needs_value = self.condition.as_ref().is_none_or(|condition| condition.uses_value);
        if needs_value && solved.result.is_ok() && !solved.has_value {
            return Err(misuse("a game that can end with WIN or LOSS has no values", "add --outcome"));
        }
        let answer = solved.whole(needs_value)?;
        match (&self.condition, answer.value.clone().unwrap_or_default()) {
            (Some(condition), _) => {
                Ok(Value::new(condition.holds(point, Some(answer), &self.query, self.solver)?))
            }
            (_, value) if value.finite().is_some() => Ok(value),
            (_, value) => Err(misuse(
                &format!("a period is one of integers, and a value here is {value}"),
                "give a condition with --where",
            )),
        }
    }
}

impl Report for Gatherer<'_> {
    fn point(&mut self, point: &Point, found: Found) -> Result<Flow, Error> {
        let index = if let Data::Int(index) = &point[0].1 { index.to_u64() } else { None }.expect("an index");
        match (self.term(point, found), &mut self.terms) {
            (Ok(term), Some(terms)) => terms.push(&term)?,
            (Ok(term), terms) => *terms = Some(Terms::new(index, &term, self.solver.engine.budget())),
            (Err(error), _) if error.kind() != ErrorKind::Input => return Err(error),
            (Err(error), terms)
                if index - self.low < LEAD && (self.ends_past.is_some() || terms.is_none()) =>
            {
                *terms = None;
                self.invalid.get_or_insert(error);
            }
            (Err(error), None) => return Err(self.invalid.take().unwrap_or(error)),
            (Err(error), _) => return Err(error),
        }
        let has_held = |constant| {
            let found = self.terms.as_ref().and_then(Terms::period);
            found.is_some_and(|found| found.preperiod < index / 8 && is_well_past(&found, index, constant))
        };
        let is_due = index + 1 >= FIRST_LOOK && (index + 1).is_power_of_two();
        Ok(if is_due && self.ends_past.is_some_and(has_held) { Break(()) } else { Continue(()) })
    }
}
