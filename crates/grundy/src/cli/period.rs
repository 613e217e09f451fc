//! `grundy period`: asks the game for a proof, and otherwise looks for a period in the values.

use std::time::Duration;

use grundy_core::{Budget, Data, Game, Period, Sequence, Theorem};
use grundy_engine::Terms;
use grundy_lang::{Expr, Family};
use num_traits::ToPrimitive;
use serde_json::json;

use super::args;
use super::console::Console;
use super::json::integer;
use super::table::{Condition, misuse};
use crate::{Convention, Error, ErrorKind, Moves, Position, Query, Solver, Value};

const NOT_FOUND: u8 = 1;

/// With no range and no time limit, values are gathered for this long at most.
const PATIENCE: Duration = Duration::from_secs(4);

/// With no range, a period is looked for after this many indices, and again at each doubling up to the last.
const FIRST_LOOK: u64 = 1 << 10;
const LAST_LOOK: u64 = 1 << 20;

/// Invalid positions are skipped among this many indices at the start.
const LEAD: u64 = 256;

enum Verdict {
    Proved(Period, &'static Theorem),
    /// With the first and the last index that were seen.
    Observed(Option<Period>, (u64, u64)),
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
    let (period, by, range) = match &verdict {
        Verdict::Proved(period, by) => (Some(period), Some(by.id), None),
        Verdict::Observed(period, range) => (period.as_ref(), None, Some(range)),
    };
    if as_json {
        console.line(json!({
            "preperiod": period.map(|found| integer(&found.preperiod)),
            "period": period.map(|found| integer(&found.period)),
            "saltus": period.map(|found| integer(&found.saltus)),
            "proved": by.is_some(),
            "by": by,
            "range": range.map(|(first, last)| [integer(first), integer(last)]),
        }));
    } else {
        if let Some(Period { preperiod, period, saltus }) = period {
            console.line(format_args!("pre-period  {preperiod}\nperiod      {period}\nsaltus      {saltus}"));
        }
        console.line(match &verdict {
            Verdict::Proved(_, by) => format!("proved      by the finite test of {}", by.id),
            Verdict::Observed(Some(_), (first, last)) => {
                format!("observed    from {first} to {last}, and not proved")
            }
            Verdict::Observed(None, (first, last)) => format!("no period is seen from {first} to {last}"),
        });
    }
    Ok(if period.is_some() { 0 } else { NOT_FOUND })
}

fn position(expr: &Expr, point: &[(&str, Data)], budget: &Budget) -> Result<Position, Error> {
    Position::resolve(expr.position(point, budget)?, expr.text(), budget)
}

/// Asks the game for a proof, if the family is one call in which each name stands once, and by itself. Then the game
/// can tell what varies from one position whose names are given sizes that occur nowhere else in it.
fn prove<const N: usize>(
    expr: &Expr,
    names: [&str; N],
    solver: &Solver,
    ask: impl FnOnce(&dyn Game, [Value; N]) -> grundy_core::Result<Option<(Period, &'static Theorem)>>,
) -> Result<Option<(Period, &'static Theorem)>, Error> {
    let marks: [Value; N] = std::array::from_fn(|place| Value::new(3u128.pow(80) + place as u128));
    let point: Vec<_> =
        names.into_iter().zip(marks.iter().map(|mark| mark.integer().clone().into())).collect();
    if !names.iter().all(|name| expr.is_call_on(name)) {
        return Ok(None);
    }
    let Ok(position) = position(expr, &point, solver.engine.budget()) else { return Ok(None) };
    let text = position.to_string();
    match &position.summands[..] {
        [only] if marks.iter().all(|mark| text.matches(&mark.to_string()).count() == 1) => {
            Ok(ask(&*only.game, marks)?)
        }
        _ => Ok(None),
    }
}

fn of_positions(
    expr: &Expr,
    names: [&str; 2],
    condition: &str,
    convention: Convention,
    solver: &Solver,
) -> Result<Verdict, Error> {
    let value = match Expr::parse(condition)?.equates("value", solver.engine.budget())? {
        Some(Data::Int(value)) => value.to_biguint().map(Value::new),
        _ => None,
    };
    let value = value.ok_or_else(|| {
        misuse("with two names, the condition must name one value", "write it as in --where 'value == 3'")
    })?;
    let proof = prove(expr, names, solver, |game, [first, second]| {
        let sequence = Sequence::Positions([first.integer(), second.integer()], &value);
        solver.engine.with_desk(|desk| game.period(sequence, convention, desk))
    })?;
    proof.map(|(period, by)| Verdict::Proved(period, by)).ok_or_else(|| {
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
    let (open, widest) = (args.ranges.is_empty(), [format!("{name}=0..{}", LAST_LOOK - 1)]);
    let ranges: Vec<_> = if open { &widest[..] } else { &args.ranges }.iter().map(String::as_str).collect();
    let family = Family::parse(&args.family, &ranges)?;
    let index = |end: Data| if let Data::Int(end) = end { end.to_i64()?.to_u64() } else { None };
    let ends = family.interval(solver.engine.budget())?.and_then(|[low, high]| index(low).zip(index(high)));
    let Some((low, high)) = ends.filter(|(low, high)| low <= high) else {
        let hint = format!("write it as in `{name}=0..500`, and put any step or offset in the family");
        return Err(misuse("a period needs one range LO..HI with 0 <= LO <= HI < 2**63", &hint));
    };
    let condition = args.condition.as_ref().map(|text| Condition::parse(text, &family, false)).transpose()?;
    if condition.is_none() {
        let proof = prove(family.expr(), [name], solver, |game, [mark]| {
            solver.engine.with_desk(|desk| game.period(Sequence::Values(mark.integer()), convention, desk))
        })?;
        if let Some((period, by)) = proof {
            return Ok(Verdict::Proved(Period { preperiod: period.preperiod.max(low), ..period }, by));
        }
    }
    if open {
        solver.engine.limit_time(PATIENCE);
    }
    let (query, budget) = (Query::new().convention(convention).moves(Moves::None), solver.engine.budget());
    let term = |index: u64| {
        let point = [(name, Data::from(index))];
        let answer = solver.solve_on(&position(family.expr(), &point, budget)?, &query)?;
        console.count_done();
        match (&condition, &answer.value) {
            (Some(condition), value) if value.is_some() || !condition.uses_value => {
                Ok(Value::new(condition.holds(&point, &answer, budget)?))
            }
            (_, Some(value)) if value.finite().is_some() => Ok(value.clone()),
            (_, Some(value)) => Err(misuse(
                &format!("a period is one of integers, and a value here is {value}"),
                "give a condition with --where",
            )),
            (_, None) => Err(grundy_core::Error::budget(answer.note.unwrap_or_default()).into()),
        }
    };
    let terms = gather(low, high, open, budget, term)?;
    Ok(Verdict::Observed(terms.period(), terms.range()))
}

/// The terms from `low` to `high`. An `open` range ends with the budget, or once a period has held for long.
fn gather(
    low: u64,
    high: u64,
    open: bool,
    budget: &Budget,
    term: impl Fn(u64) -> Result<Value, Error>,
) -> Result<Terms, Error> {
    let (mut terms, mut invalid) = (None::<Terms>, None);
    for index in low..=high {
        let added = term(index).and_then(|term| match &mut terms {
            Some(terms) => Ok(terms.push(&term)?),
            None => {
                terms = Some(Terms::new(index, &term, budget));
                Ok(())
            }
        });
        if let Err(error) = added {
            match error.kind() {
                ErrorKind::Input if index - low < LEAD && (open || terms.is_none()) => {
                    (terms, invalid) = (None, invalid.or(Some(error)));
                }
                ErrorKind::Input if terms.is_none() => return Err(invalid.unwrap_or(error)),
                ErrorKind::Budget if open && terms.as_ref().is_some_and(|terms| !terms.are_too_few()) => {
                    break;
                }
                _ => return Err(error),
            }
        }
        let look = open && index + 1 >= FIRST_LOOK && (index + 1).is_power_of_two();
        if look && terms.as_ref().and_then(Terms::period).is_some_and(|found| found.preperiod < index / 8) {
            break;
        }
    }
    terms.ok_or_else(|| invalid.expect("a reason why there is no term"))
}
