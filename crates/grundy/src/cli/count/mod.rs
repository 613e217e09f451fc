//! `grundy count`: how many positions of a family have each value.

mod tuples;

use std::collections::BTreeMap;

use clap::Args;
use grundy_core::{Data, Period, Theorem};
use grundy_lang::{Expr, Family};
use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};
use serde_json::Value as Json;

use self::tuples::Tuples;
use super::args::{Own, Spend};
use super::checkpoint::Save;
use super::console::Console;
use super::family::{self, Point, position};
use super::formula::{self, Formula};
use super::json::integer;
use super::table::misuse;
use crate::{Convention, Error, Moves, Outcome, Query, Solver, Value};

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
    pub own: Own,

    #[command(flatten)]
    pub save: Save,

    #[command(flatten)]
    pub spend: Spend,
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
    family: &'a Family,
    sum: Option<Formula>,
    query: Query,
    outcome_only: bool,
    solver: &'a Solver,
    lease: grundy_core::Lease,
    tally: Tally,
}

impl Counter<'_> {
    /// Counts one position so many times.
    fn add(&mut self, point: &Point, times: &BigUint) -> Result<(), Error> {
        let position = position(self.family.expr(), point, self.solver)?;
        let (answer, tally) = (self.solver.solve_on(&position, &self.query)?, &mut self.tally);
        tally.lacks_values |= self.outcome_only || !position.has_value();
        if !tally.lacks_values {
            let value = formula::value(&answer, &position)?;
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
            .map(|sum| sum.eval(point, Some(&answer), &self.query, self.solver))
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
    fn by_period(&mut self, convention: Convention) -> Result<Option<&'static Theorem>, Error> {
        let (Some([Data::Int(low), Data::Int(high)]), None) =
            (self.family.interval(self.solver.engine.budget())?, &self.sum)
        else {
            return Ok(None);
        };
        if low < BigInt::ZERO || &high - &low < LONG.into() {
            return Ok(None);
        }
        let name = self.family.names()[0];
        let proof = super::period::proved(self.family.expr(), name, high.to_u64(), convention, self.solver)?;
        let Some((Period { preperiod, period, .. }, by)) =
            proof.filter(|(period, _)| period.saltus.is_zero())
        else {
            return Ok(None);
        };
        let (start, mut index) = (low.clone().max(preperiod.into()), low);
        while index <= high && index < &start + period {
            let times = if index < start { 1.into() } else { (&high - &index) / period + 1u32 };
            self.add(&[(name, index.clone().into())], times.magnitude())?;
            index += 1;
        }
        Ok(Some(by))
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

pub fn run(args: &Count, as_json: bool, solver: &Solver, console: &Console) -> Result<u8, Error> {
    let (family, budget) = (family::parse(&args.family, &args.ranges)?, solver.engine.budget());
    let (heaps, modulus) = (
        natural(args.heaps.as_ref(), 1, "--heaps", solver)?,
        natural(args.modulus.as_ref(), 1, "--mod", solver)?,
    );
    let convention = if args.misere { Convention::Misere } else { Convention::Normal };
    let query = Query::new().convention(convention).outcome_only(args.outcome).moves(Moves::None);
    let sum = args.sum.as_ref().map(|text| Formula::parse(text, false, solver)).transpose()?;
    let mut counter = Counter {
        family: &family,
        sum,
        query,
        outcome_only: args.outcome,
        solver,
        lease: budget.empty_lease(),
        tally: Tally::default(),
    };
    let period = counter.by_period(convention)?;
    if period.is_none() {
        family::each(&family, solver, console, |point| counter.add(point, &1u32.into()))?;
    }
    let mut tally = counter.tally;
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
