//! `grundy count`: how many positions of a family have each value.

mod tuples;

use std::collections::BTreeMap;

use clap::Args;
use grundy_core::{Data, Flow, Period, Theorem};
use grundy_lang::Expr;
use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};
use serde_json::Value as Json;

use self::tuples::Tuples;
use super::args::{BudgetArgs, RuleArgs, Selection};
use super::checkpoint::Save;
use super::cluster::{Cluster, Link};
use super::console::Console;
use super::family::{Found, Line, Point, Question, Report, Request, Runner, at_point};
use super::formula::Formula;
use super::json::integer;
use super::misuse;
use crate::{Error, Outcome, Query, Solver, Value};

/// A range that is longer than this is counted from a period, if one can be proved.
const LONG: u32 = 100_000;

/// No more values than these are listed for people.
const SHOWN: usize = 100;

#[derive(Args)]
pub struct Count {
    /// A position with free names, such as 'kayles(n)'
    pub family: String,

    /// A range for each name, such as n=1..10**18
    ranges: Vec<String>,

    /// Add up a Python expression in the names over the losing positions
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, conflicts_with = "heaps")]
    sum: Option<String>,

    /// Count the sums of K positions of the family instead
    #[arg(long, value_name = "K", conflicts_with_all = ["misere", "outcome"])]
    heaps: Option<String>,

    /// Sums that differ only in their order count once
    #[arg(long, requires = "heaps")]
    unordered: bool,

    /// Give every count modulo M, such as 10**9+7
    #[arg(long = "mod", value_name = "M")]
    modulus: Option<String>,

    /// Whoever moves last loses
    #[arg(long, alias = "misère")]
    pub misere: bool,

    /// Count only who wins, which is often far cheaper
    #[arg(long)]
    outcome: bool,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    pub cluster: Cluster,

    #[command(flatten)]
    pub own: RuleArgs,

    #[command(flatten)]
    pub save: Save,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

#[derive(Default)]
struct Tally {
    by_value: BTreeMap<Value, BigUint>,
    losing: BigUint,
    winning: BigUint,
    drawn: BigUint,
    sum: BigInt,
    /// Whether some value is not known.
    lacks_values: bool,
}

struct Counter<'a> {
    sum: Option<Formula>,
    query: Query,
    outcome_only: bool,
    solver: &'a Solver,
    lease: grundy_core::Lease,
    tally: Tally,
    /// How often each small value has come in whole lines. It is added to the tally at the end.
    histogram: Vec<u64>,
}

impl Counter<'_> {
    /// Counts one position so many times.
    fn add(&mut self, point: &Point, found: Found, times: &BigUint) -> Result<(), Error> {
        let (Found::Solved(solved), tally) = (found, &mut self.tally) else { return Ok(()) };
        tally.lacks_values |= self.outcome_only || solved.result.is_ok() && !solved.has_value;
        let answer = solved.whole(!tally.lacks_values)?;
        if let Some(value) = answer.value.as_ref().filter(|_| !tally.lacks_values) {
            if !tally.by_value.contains_key(value) {
                self.lease.grow(256 + value.finite().map_or(0, BigUint::bits) as usize / 8)?;
            }
            *tally.by_value.entry(value.clone()).or_default() += times;
        }
        *match answer.outcome {
            Outcome::P => &mut tally.losing,
            Outcome::N => &mut tally.winning,
            _ => &mut tally.drawn,
        } += times;
        match self
            .sum
            .as_ref()
            .filter(|_| answer.outcome == Outcome::P)
            .map(|sum| sum.eval(point, Some(answer), &self.query, self.solver))
            .transpose()?
        {
            Some(Data::Int(term)) => tally.sum += term,
            Some(Data::Bool(truth)) => tally.sum += u8::from(truth),
            Some(other) => {
                return Err(misuse(
                    &format!("--sum gives {}", grundy_core::brief(&other)),
                    "it must give an integer",
                ));
            }
            None => {}
        }
        Ok(())
    }

    /// Counts a long range from one period of it, if a period with no saltus can be proved. Gives its theorem.
    fn by_period(&mut self, question: &Question) -> Result<Option<&'static Theorem>, Error> {
        let (family, convention) = (question.family, question.request.convention);
        let (Some([Data::Int(low), Data::Int(high)]), None, false) = (
            family.interval(self.solver.engine.budget())?,
            &self.sum,
            question.condition.as_ref().is_some_and(|condition| condition.uses_names),
        ) else {
            return Ok(None);
        };
        if low < BigInt::ZERO || &high - &low < LONG.into() {
            return Ok(None);
        }
        let name = family.names()[0];
        let proof = super::period::proved(family.expr(), name, high.to_u64(), convention, self.solver)?;
        let Some((Period { preperiod, period, .. }, by)) =
            proof.filter(|(period, _)| period.saltus.is_zero())
        else {
            return Ok(None);
        };
        let (start, mut index) = (low.clone().max(preperiod.into()), low);
        while index <= high && index < &start + period {
            let times = if index < start { 1.into() } else { (&high - &index) / period + 1u32 };
            let point = [(name, index.clone().into())];
            self.add(&point, question.solve(&point, self.solver)?, times.magnitude())?;
            index += 1;
        }
        Ok(Some(by))
    }

    fn finish(mut self) -> Tally {
        for (value, count) in (0u64..).zip(self.histogram).filter(|&(_, count)| count > 0) {
            *if value == 0 { &mut self.tally.losing } else { &mut self.tally.winning } += count;
            *self.tally.by_value.entry(Value::new(value)).or_default() += count;
        }
        Tally { lacks_values: self.tally.lacks_values || self.outcome_only, ..self.tally }
    }
}

impl Report for Counter<'_> {
    fn point(&mut self, point: &Point, found: Found) -> Result<Flow, Error> {
        at_point(point, self.add(point, found, &1u32.into()))
    }

    fn line(&mut self, line: &Line) -> Result<bool, Error> {
        let bound = line.values.iter().fold(0, |all, value| all | value);
        if self.sum.is_some() || bound >= 1 << 20 {
            return Ok(false);
        }
        let more = (bound as usize + 1).saturating_sub(self.histogram.len());
        self.lease.reserve(&mut self.histogram, more)?;
        self.histogram.resize(self.histogram.len() + more, 0);
        line.values.iter().for_each(|&value| self.histogram[value as usize] += 1);
        Ok(true)
    }
}

fn natural(
    text: Option<&String>,
    least: u32,
    option: &str,
    solver: &Solver,
) -> Result<Option<BigUint>, Error> {
    let Some(text) = text else { return Ok(None) };
    let number = Expr::parse(text)?.eval(&[], solver.engine.budget())?.natural(option)?;
    if number < least.into() {
        Err(misuse(&format!("{option} must be at least {least}"), "give a larger number"))
    } else {
        Ok(Some(number))
    }
}

pub fn run(
    args: &Count,
    as_json: bool,
    link: Option<&Link>,
    solver: &Solver,
    console: &Console,
) -> Result<u8, Error> {
    let request = Request::new(
        &args.family,
        &args.ranges,
        args.selection.condition.as_deref(),
        args.misere,
        args.outcome,
    );
    let (family, budget) = (request.family()?, solver.engine.budget());
    let (heaps, modulus) = (
        natural(args.heaps.as_ref(), 1, "--heaps", solver)?,
        natural(args.modulus.as_ref(), 1, "--mod", solver)?,
    );
    let runner = Runner::new(request, &family, solver)?;
    let mut counter = Counter {
        sum: args.sum.as_ref().map(|text| Formula::parse(text, false, solver)).transpose()?,
        query: runner.question.query.clone(),
        outcome_only: runner.question.outcome_only,
        solver,
        lease: budget.empty_lease(),
        tally: Tally::default(),
        histogram: Vec::new(),
    };
    let period = counter.by_period(&runner.question)?;
    if period.is_none() {
        runner.run(link, &mut counter, console)?;
    }
    let mut tally = counter.finish();
    if let Some(size) = heaps {
        let single = tally
            .by_value
            .iter()
            .map(|(value, count)| Some((value.to_u64()?, count.clone())))
            .collect::<Option<_>>();
        let single = single.filter(|_| !tally.lacks_values).ok_or_else(|| {
            misuse("--heaps needs every position to have a small integer value", "leave it out")
        })?;
        let counts =
            Tuples { size, unordered: args.unordered, modulus: modulus.clone() }.count(&single, budget)?;
        (tally.losing, tally.winning) =
            (counts.get(&0).cloned().unwrap_or_default(), counts.range(1..).map(|pair| pair.1).sum());
        tally.by_value = counts.into_iter().map(|(value, count)| (Value::new(value), count)).collect();
    }
    let reduced = |count: BigInt| {
        modulus
            .as_ref()
            .map_or(count.clone(), |modulus| num_integer::Integer::mod_floor(&count, &modulus.clone().into()))
    };
    let mut lines = vec![
        ("total", (&tally.losing + &tally.winning + &tally.drawn).into()),
        ("losing", tally.losing.into()),
        ("winning", tally.winning.into()),
    ];
    lines.extend((!tally.drawn.is_zero()).then(|| ("drawn", tally.drawn.into())));
    lines.extend(args.sum.as_ref().map(|_| ("sum", tally.sum)));
    let lines = lines.into_iter().map(|(label, count)| (label, reduced(count)));
    let values =
        tally.by_value.iter().map(|(value, count)| (value.to_string(), reduced(count.clone().into())));
    if as_json {
        let mut object: Json = lines.map(|(label, count)| (label, integer(&count))).collect();
        object["by_value"] = (!tally.lacks_values)
            .then(|| values.map(|(value, count)| (value, integer(&count))).collect::<Json>())
            .into();
        period.into_iter().for_each(|by| object["period"] = by.id.into());
        console.line(object);
        return Ok(0);
    }
    lines.for_each(|(label, count)| console.line(format_args!("{label:10}{count}")));
    modulus.iter().for_each(|modulus| console.line(format_args!("modulo    {modulus}")));
    period.into_iter().for_each(|by| console.line(format_args!("  by      proved period {}", by.id)));
    if !tally.lacks_values && values.len() > 0 {
        console.line("\nvalue     count");
        values.clone().take(SHOWN).for_each(|(value, count)| console.line(format_args!("{value:9} {count}")));
        if values.len() > SHOWN {
            console.line(format_args!("and {} more values, which --json lists", values.len() - SHOWN));
        }
    }
    Ok(0)
}
