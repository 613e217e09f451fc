//! `grundy check`: the first position of a family at which a formula fails.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::{Mutex, PoisonError};

use clap::Args;
use grundy_core::{Data, together};
use serde_json::{Value as Json, json};

use super::args::{Own, Spend};
use super::checkpoint::Save;
use super::cluster::{Cluster, Link, Shard, read_point};
use super::console::{Console, grouped};
use super::family::{self, Point, position};
use super::formula::{self, ANSWER, Formula};
use super::table::misuse;
use super::{NOT_FOUND, exit_code, json, text};
use crate::{Convention, Error, Moves, Query, Solver};

/// A thread takes one point at a time at first, and at most this many later.
const MAX_SHARE: usize = 256;

#[derive(Args)]
pub struct Check {
    /// A position with free names, such as 'wythoff(a,b)'
    pub family: String,

    /// A range for each name, such as a=0..20 b=0..a, p=partitions(12) or G=trees(9)
    ranges: Vec<String>,

    /// A Python expression for the value, or one that gives 'P' or 'N'
    #[arg(
        long,
        value_name = "EXPR",
        allow_hyphen_values = true,
        required_unless_present = "holds",
        conflicts_with = "holds"
    )]
    equals: Option<String>,

    /// A condition on the names, `value` and `outcome`. Either formula may use value_of(...) and outcome_of(...)
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    holds: Option<String>,

    /// Whoever moves last loses, also in value_of and outcome_of unless they are given misere=
    #[arg(long, alias = "misère")]
    pub misere: bool,

    #[command(flatten)]
    pub cluster: Cluster,

    #[command(flatten)]
    pub own: Own,

    #[command(flatten)]
    pub save: Save,

    #[command(flatten)]
    pub spend: Spend,
}

struct Counterexample {
    position: String,
    /// The value, or the outcome if the formula is of that.
    found: Data,
    expected: Option<Data>,
}

struct Claim<'a> {
    family: &'a grundy_lang::Family,
    formula: Formula,
    is_condition: bool,
    query: Query,
}

impl<'a> Claim<'a> {
    fn new(args: &Check, family: &'a grundy_lang::Family, solver: &Solver) -> Result<Self, Error> {
        let formula = Formula::parse(
            args.equals.as_ref().or(args.holds.as_ref()).expect("a formula"),
            args.holds.is_some(),
            solver,
        )?;
        let query = Query::new()
            .convention(if args.misere { Convention::Misere } else { Convention::Normal })
            .moves(Moves::None);
        Ok(Self { family, formula, is_condition: args.holds.is_some(), query })
    }

    fn refute(&self, point: &Point, solver: &Solver) -> Result<Option<Counterexample>, Error> {
        let position = position(self.family.expr(), point, solver)?;
        let solve = |outcome_only| solver.solve_on(&position, &self.query.clone().outcome_only(outcome_only));
        let answer = ANSWER
            .iter()
            .any(|name| self.formula.uses(name))
            .then(|| solve(!self.formula.uses("value")))
            .transpose()?;
        if let Some(answer) = answer.as_ref().filter(|_| self.formula.uses("value")) {
            formula::value(answer, &position)?;
        }
        let expected = match self.formula.eval(point, answer.as_ref(), &self.query, solver)? {
            Data::Bool(true) if self.is_condition => return Ok(None),
            Data::Bool(truth) => (!self.is_condition).then(|| u8::from(truth).into()),
            other => Some(other),
        };
        let is_outcome = match &expected {
            Some(Data::Str(text)) if grundy_rules::is_outcome(text) => true,
            Some(Data::Str(text)) if grundy_rules::is_infinite_value(text) => false,
            Some(Data::Int(_) | Data::Call(_)) => false,
            Some(other) => {
                return Err(misuse(
                    &format!("the formula gives {}", grundy_core::brief(other)),
                    "it must give an integer, 'P' or 'N'",
                ));
            }
            None => !position.has_value() || !self.formula.uses("value") && self.formula.uses("outcome"),
        };
        let answer = solve(is_outcome)?;
        let found = if is_outcome {
            answer.outcome.to_string().into()
        } else {
            formula::data(formula::value(&answer, &position)?)
        };
        Ok((expected.as_ref() != Some(&found)).then(|| Counterexample {
            position: position.to_string(),
            found,
            expected,
        }))
    }
}

/// The first point that did not pass, with its number.
type Stop<'a> = (u64, Vec<(&'a str, Data)>, Result<Counterexample, Error>);

/// Threads take the points in order, and take no more once one has not passed. Gives the number that were taken.
fn search<'a>(claim: &Claim<'a>, solver: &'a Solver, console: &Console) -> (u64, Option<Stop<'a>>) {
    let (threads, first) = (solver.engine.budget().threads(), Mutex::new(None::<Stop>));
    let first_stop = || first.lock().unwrap_or_else(PoisonError::into_inner);
    let stop = |new: Stop<'a>| {
        let mut first = first_stop();
        if first.as_ref().is_none_or(|old| new.0 < old.0) {
            *first = Some(new);
        }
    };
    let (points, solvers) =
        (Mutex::new((0, claim.family.points(solver.engine.budget()))), Mutex::new(solver.shares(threads)));
    let work = || {
        let solver =
            solvers.lock().unwrap_or_else(PoisonError::into_inner).pop().expect("a solver for each thread");
        loop {
            let (mut share, mut guard) = (Vec::new(), points.lock().unwrap_or_else(PoisonError::into_inner));
            let (taken, points) = &mut *guard;
            while first_stop().is_none() && share.len() <= (*taken as usize / (64 * threads)).min(MAX_SHARE) {
                match points.advance() {
                    Ok(Some(point)) => share.push((std::mem::replace(taken, *taken + 1), point.to_vec())),
                    Ok(None) => break,
                    Err(error) => stop((*taken, Vec::new(), Err(error.into()))),
                }
            }
            drop(guard);
            if share.is_empty() {
                return;
            }
            for (number, point) in share
                .into_iter()
                .take_while(|(number, _)| first_stop().as_ref().is_none_or(|first| *number < first.0))
            {
                match claim.refute(&point, &solver).transpose() {
                    Some(result) => stop((number, point, result)),
                    None => console.count_done(),
                }
            }
        }
    };
    together(threads, work, work);
    let taken = points.into_inner().unwrap_or_else(PoisonError::into_inner).0;
    (taken, first.into_inner().unwrap_or_else(PoisonError::into_inner))
}

/// As [`search`], on a cluster. Its workers say only whether a point passes. One that does not is tried again here.
fn search_on<'a>(
    link: &Link,
    claim: &Claim<'a>,
    solver: &'a Solver,
    console: &Console,
) -> (u64, Option<Stop<'a>>) {
    let (mut points, mut taken, mut stop) = (claim.family.points(solver.engine.budget()), 0, None);
    let items = std::iter::from_fn(|| {
        let point = points.advance().map_err(Error::from).transpose()?;
        Some(point.map(|point| (point.to_vec(), link.write_point(point))))
    });
    let walked = link.shard((), items, solver.engine.budget(), |point, passed| {
        if passed != Some(true)
            && let Some(result) = claim.refute(&point, solver).transpose()
        {
            stop = Some((taken, point, result));
            return Ok(Break(()));
        }
        taken += 1;
        console.count_done();
        Ok(Continue(()))
    });
    (taken, walked.map_or_else(|error| Some((taken, Vec::new(), Err(error))), |()| stop))
}

/// A worker's part.
pub fn serve(args: &Check, shard: &Shard, solver: &Solver) -> Result<Vec<u8>, Error> {
    let family = family::parse(&args.family, &args.ranges)?;
    let claim = Claim::new(args, &family, solver)?;
    shard.serve(|point: Vec<String>| {
        Ok(matches!(claim.refute(&read_point(&family, &point, solver)?, solver), Ok(None)))
    })
}

pub fn run(
    args: &Check,
    as_json: bool,
    link: Option<&Link>,
    solver: &Solver,
    console: &Console,
) -> Result<u8, Error> {
    let family = family::parse(&args.family, &args.ranges)?;
    let claim = Claim::new(args, &family, solver)?;
    let (taken, stop) = match link {
        Some(link) => search_on(link, &claim, solver, console),
        None => search(&claim, solver, console),
    };
    let Some((checked, point, result)) = stop else {
        if taken == 0 {
            return Err(misuse(
                "the ranges are empty, so nothing was checked",
                "both ends of a range are included, and the lower comes first",
            ));
        }
        let ranges =
            if args.ranges.is_empty() { String::new() } else { format!(" with {}", args.ranges.join(" ")) };
        let words =
            format!("holds for all {} position{}{ranges}", grouped(taken), if taken == 1 { "" } else { "s" });
        console.line(if as_json {
            json!({"holds": true, "checked": taken, "counterexample": null}).to_string()
        } else {
            words
        });
        return Ok(0);
    };
    let at = family::show(&point);
    match (&result, as_json) {
        (Ok(Counterexample { position, found, expected }), true) => {
            let at = point.iter().map(|(name, data)| (*name, json::data(data))).collect::<Json>();
            let example = json!({"at": at, "position": position, "value": json::data(found), "expected": expected.as_ref().map(json::data)});
            console.line(json!({"holds": false, "checked": checked + 1, "counterexample": example}));
        }
        (Ok(Counterexample { position, found, expected }), false) => {
            let plain =
                |data: &Data| if let Data::Str(text) = data { text.clone() } else { data.to_string() };
            let label = if plain(found).starts_with(char::is_uppercase) { "outcome" } else { "value" };
            console.line(format_args!("fails at  {at}\nposition  {position}\n{label:10}{}", plain(found)));
            expected.iter().for_each(|expected| console.line(format_args!("expected  {}", plain(expected))));
            console.line(format_args!("it holds for the {} before that", grouped(checked)));
        }
        (Err(error), true) => console.line(
            json!({"holds": null, "checked": checked, "counterexample": null, "error": json::error(error)}),
        ),
        (Err(error), false) => {
            if checked > 0 {
                console.line(format_args!(
                    "holds for the first {}, and was checked no further",
                    grouped(checked)
                ));
            }
            console.complain(&text::error(error, (!at.is_empty()).then_some(text::Place::Point(&at))));
        }
    }
    Ok(result.map_or_else(|error| exit_code(&error), |_| NOT_FOUND))
}
