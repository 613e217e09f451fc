//! `grundy period`: asks the game for a proof, and otherwise looks for a period in the values.

use grundy_core::{Budget, Data, Extent, Period, ProofStatus, Rare, Sequence, SolveContext, Theorem};
use grundy_engine::Terms;
use grundy_lang::{Expr, Family};
use serde_json::{Value as Json, json};

use super::console::Console;
use super::constants::{self, WELL_PAST};
use super::family::{Condition, interval, marked, position};
use super::json::integer;
use super::misuse;
use super::{LAST_RESORT, NOT_FOUND, args, exit_code};
use crate::{Convention, Error, ErrorKind, Moves, Query, Solver, Value};

/// With no range and no time limit, values are gathered for so many steps of counted work, or for the second number
/// where a table may prove a period.
const STEPS: u64 = 4_000_000_000;
const PROOF_STEPS: u64 = 100_000_000_000;

/// With no range, a period is looked for after this many indices, and again at each doubling up to the last.
const FIRST_LOOK: u64 = 1 << 10;
const LAST_LOOK: u64 = 1 << 20;

/// Invalid positions are skipped among this many indices at the start.
const LEAD: u64 = 256;

/// What is known of the period of a sequence.
#[derive(Default)]
struct Verdict {
    /// With the theorem that it rests on, unless it is only observed.
    period: Option<(Period, Option<&'static Theorem>)>,
    /// The first and the last index that were seen, if any were needed.
    range: Option<(u64, u64)>,
    /// For a heap game, its largest value with the first heap that has it, and its rare heaps.
    largest: Option<(u64, u64)>,
    rare: Option<Rare>,
    /// A period fits, but has not been seen well past this constant of the game.
    short_of: Option<u64>,
    stopped: Option<Error>,
}

/// Whether a period that was seen up to `last` has held long enough, and far enough past the largest constant.
fn is_well_past(period: &Period, last: u64, constant: u64) -> bool {
    last / WELL_PAST >= constant && last.saturating_sub(period.preperiod) / (WELL_PAST / 2) >= constant
}

impl Verdict {
    /// Drops a period that is only observed, unless it has held well past this constant.
    fn tested_past(mut self, constant: u64) -> Self {
        let last = self.range.map_or(0, |range| range.1);
        let dropped =
            self.period.take_if(|(period, by)| by.is_none() && !is_well_past(period, last, constant));
        Self { short_of: dropped.map(|_| constant), ..self }
    }

    fn reason(&self) -> Option<String> {
        let constant = constants::show(self.short_of?);
        Some(format!("the game has {constant}, and a period must hold up to {WELL_PAST} times that"))
    }

    fn proved((period, by): (Period, &'static Theorem)) -> Self {
        Self { period: Some((period, Some(by))), ..Self::default() }
    }

    fn by(&self) -> Option<&'static Theorem> {
        self.period.as_ref()?.1
    }

    fn json(&self) -> Json {
        let (period, by) = (self.period.as_ref().map(|found| &found.0), self.by());
        let mut object = json!({
            "preperiod": period.map(|found| integer(&found.preperiod)),
            "period": period.map(|found| integer(&found.period)),
            "saltus": period.map(|found| integer(&found.saltus)),
            "proved": by.is_some(),
            "by": by.map(|by| by.id),
            "range": self.range.map(|(first, last)| [integer(&first), integer(&last)]),
        });
        if let Some((value, heap)) = self.largest {
            object["largest"] = json!({"value": value, "heap": heap});
        }
        if let Some(Rare { mask, parity, count, last }) = self.rare {
            object["rare"] = json!({"mask": mask, "parity": parity, "count": count, "last": last});
        }
        self.reason().into_iter().for_each(|reason| object["reason"] = reason.into());
        self.stopped.iter().for_each(|error| object["error"] = super::json::error(error));
        object
    }

    fn text(&self) -> String {
        let (mut lines, (first, last)) = (Vec::new(), self.range.unwrap_or_default());
        if let Some((Period { preperiod, period, saltus }, _)) = &self.period {
            lines.push(format!("pre-period  {preperiod}\nperiod      {period}\nsaltus      {saltus}"));
        }
        lines.push(match self.by().map(|by| (by.id, by.status)) {
            Some((id, ProofStatus::Period)) => format!("proved      by the finite test of {id}"),
            Some((id, _)) => format!("proved      by theorem {id}"),
            None if self.period.is_some() => format!("observed    from {first} to {last}, and not proved"),
            None if let Some(reason) = self.reason() => {
                format!("the terms from {first} to {last} are too few to show a period: {reason}")
            }
            None => format!("no period is seen from {first} to {last}"),
        });
        lines.extend(self.largest.map(|(value, heap)| format!("largest     {value}, first at heap {heap}")));
        lines.extend(self.rare.map(|Rare { mask, parity, count, last }| {
            let last = last.map(|last| format!(", the last at {last}")).unwrap_or_default();
            format!(
                "rare heaps  {count}{last}, with the mask {mask:#x}{}",
                if parity { " and parity" } else { "" }
            )
        }));
        lines.join("\n")
    }
}

pub fn run(args: &args::Period, as_json: bool, solver: &mut Solver, console: &Console) -> Result<u8, Error> {
    let convention = if args.misere { Convention::Misere } else { Convention::Normal };
    let expr = Expr::parse(&args.family)?;
    let verdict = match (&expr.free_names()[..], &args.condition) {
        (&[(name, _)], _) => of_values(args, name, convention, solver, console)?,
        (&[(first, _), (second, _)], Some(condition)) => {
            if !args.ranges.is_empty() {
                Family::parse(&args.family, &args.ranges.iter().map(String::as_str).collect::<Vec<_>>())?;
            }
            of_positions(&expr, [first, second], condition, convention, solver)?
        }
        _ => {
            let hint = "write one as in 'wythoff(4,b)', or two with --where 'value == 3'";
            return Err(misuse("a period needs a family with one free name", hint));
        }
    };
    console.line(if as_json { verdict.json().to_string() } else { verdict.text() });
    if !as_json && verdict.period.is_none() && args.ranges.is_empty() && verdict.stopped.is_none() {
        console.line("to look further, give a range or --timeout");
    }
    match &verdict.stopped {
        Some(error) if as_json => Ok(exit_code(error)),
        Some(error) => Err(error.clone()),
        None => Ok(if verdict.period.is_some() { 0 } else { NOT_FOUND }),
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
    let Some((game, [mark])) = marked(expr, [name], solver) else { return Ok(None) };
    let by_table = |context: &SolveContext| {
        let heap = game.heap().filter(|heap| {
            convention == Convention::Normal && heap.size() == mark.integer() && heap.may_prove_a_period()
        })?;
        heap.survey(last.map_or(Extent::Steps(u64::MAX), Extent::Last), context)?
            .period
            .and_then(|(period, by)| Some((period, by?)))
    };
    Ok(solver.engine.with_context(|context| {
        game.period(Sequence::Values(mark.integer()), convention, context)
            .map(|found| found.or_else(|| by_table(context)))
    })?)
}

fn of_positions(
    expr: &Expr,
    names: [&str; 2],
    condition: &str,
    convention: Convention,
    solver: &Solver,
) -> Result<Verdict, Error> {
    let value = Condition::parse(condition, &names, false, solver)?.tested;
    let value = value.ok_or_else(|| {
        misuse("with two names, the condition must name one value", "write it as in --where 'value == 3'")
    })?;
    let proof = marked(expr, names, solver).map(|(game, [first, second])| {
        let sequence = Sequence::Positions([first.integer(), second.integer()], &value);
        solver.engine.with_context(|context| game.period(sequence, convention, context))
    });
    proof.transpose()?.flatten().map(Verdict::proved).ok_or_else(|| {
        misuse(
            "no test is known for a period of the positions of one value in this family",
            "fix one of the names, or list the positions with `grundy table`",
        )
    })
}

fn of_values(
    args: &args::Period,
    name: &str,
    convention: Convention,
    solver: &mut Solver,
    console: &Console,
) -> Result<Verdict, Error> {
    let text = args.condition.as_deref().or(args.outcome.then_some("outcome == 'P'"));
    let condition = text.map(|text| Condition::parse(text, &[name], args.outcome, solver)).transpose()?;
    let own = condition.as_ref().map(|condition| condition.formula.constants(solver)).transpose()?;
    let constants =
        constants::of(&Expr::parse(&args.family)?, solver)?.into_iter().chain(own.into_iter().flatten());
    let constant = constants.max().unwrap_or(0);
    let last = constant.saturating_mul(2 * WELL_PAST).clamp(LAST_LOOK, 1 << 62).next_power_of_two() - 1;
    let (open, widest) = (args.ranges.is_empty(), [format!("{name}=0..{last}")]);
    let ranges: Vec<_> = if open { &widest[..] } else { &args.ranges }.iter().map(String::as_str).collect();
    let family = Family::parse(&args.family, &ranges)?;
    let (low, high) = interval(&family, name, "a period", solver)?;
    let is_counted = open && !args.spend.has_timeout();
    if is_counted {
        solver.engine.limit_time(LAST_RESORT);
    }
    if let Some((game, [mark])) = marked(family.expr(), [name], solver).filter(|_| condition.is_none()) {
        let from_low = |period: Period| Period { preperiod: period.preperiod.max(low), ..period };
        let proof = solver
            .engine
            .with_context(|context| game.period(Sequence::Values(mark.integer()), convention, context))?;
        if let Some((period, by)) = proof {
            return Ok(Verdict::proved((from_low(period), by)));
        }
        if let Some(heap) =
            game.heap().filter(|heap| convention == Convention::Normal && heap.size() == mark.integer())
        {
            let extent = match (open, is_counted) {
                (false, _) => Extent::Last(high),
                (_, false) => Extent::Steps(u64::MAX),
                _ => Extent::Steps(if heap.may_prove_a_period() { PROOF_STEPS } else { STEPS }),
            };
            if let Some(survey) = solver.engine.with_context(|context| heap.survey(extent, context)) {
                let period = survey.period.map(|(period, by)| (from_low(period), by));
                let verdict =
                    Verdict { period, stopped: survey.stopped.map(Into::into), ..Verdict::default() };
                let (range, largest) = (Some((0, survey.last)), Some(survey.largest));
                return Ok(if verdict.by().is_some() {
                    verdict
                } else {
                    Verdict { range, largest, rare: survey.rare, ..verdict }.tested_past(constant)
                });
            }
        }
    }
    let counted = is_counted.then(|| solver.for_steps(STEPS));
    let solver = counted.as_ref().unwrap_or(solver);
    let outcome_only = condition.as_ref().is_some_and(|condition| !condition.uses_value);
    let query = Query::new().convention(convention).outcome_only(outcome_only).moves(Moves::None);
    let budget = solver.engine.budget();
    let term = |index: u64| {
        let point = [(name, Data::from(index))];
        let position = position(family.expr(), &point, solver)?;
        if !outcome_only && !position.has_value() {
            return Err(misuse("a game that can end with WIN or LOSS has no values", "add --outcome"));
        }
        let answer = solver.solve_on(&position, &query)?;
        console.count_done(1);
        match (&condition, &answer.value) {
            (Some(condition), value) if value.is_some() || !condition.uses_value => {
                Ok(Value::new(condition.holds(&point, Some(&answer), &query, solver)?))
            }
            (_, Some(value)) if value.finite().is_some() => Ok(value.clone()),
            (_, Some(value)) => Err(misuse(
                &format!("a period is one of integers, and a value here is {value}"),
                "give a condition with --where",
            )),
            (_, None) => Err(grundy_core::Error::budget(answer.note.unwrap_or_default()).into()),
        }
    };
    let (terms, stopped) = gather(low..=high, open.then_some(constant), budget, term)?;
    // The end of the counted work is no failure.
    let stopped = stopped.filter(|error| error.kind() != ErrorKind::Budget || !budget.is_out_of_steps());
    let period = terms.period().map(|period| (period, None));
    Ok(Verdict { period, range: Some(terms.range()), stopped, ..Verdict::default() }.tested_past(constant))
}

/// The terms of a range, and what stopped them short. A range that is `open` ends once a period has held for long, and
/// well past that constant.
fn gather(
    range: std::ops::RangeInclusive<u64>,
    open: Option<u64>,
    budget: &Budget,
    term: impl Fn(u64) -> Result<Value, Error>,
) -> Result<(Terms, Option<Error>), Error> {
    let (mut terms, mut invalid, mut stopped) = (None::<Terms>, None, None);
    let low = *range.start();
    for index in range {
        let added = term(index).and_then(|term| match &mut terms {
            Some(terms) => Ok(terms.push(&term)?),
            None => {
                terms = Some(Terms::new(index, &term, budget));
                Ok(())
            }
        });
        if let Err(error) = added {
            match error.kind() {
                ErrorKind::Input if index - low < LEAD && (open.is_some() || terms.is_none()) => {
                    (terms, invalid) = (None, invalid.or(Some(error)));
                }
                ErrorKind::Input if terms.is_none() => return Err(invalid.unwrap_or(error)),
                ErrorKind::Budget | ErrorKind::Interrupted
                    if terms.as_ref().is_some_and(|terms| !terms.are_too_few()) =>
                {
                    stopped = Some(error);
                    break;
                }
                _ => return Err(error),
            }
        }
        if let Some(constant) = open.filter(|_| index + 1 >= FIRST_LOOK && (index + 1).is_power_of_two())
            && let Some(found) = terms.as_ref().and_then(Terms::period)
            && found.preperiod < index / 8
            && is_well_past(&found, index, constant)
        {
            break;
        }
    }
    Ok((terms.ok_or_else(|| invalid.expect("a reason why there is no term"))?, stopped))
}
