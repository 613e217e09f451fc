//! `count`: how many positions of a family have each value.

mod tuples;

use std::collections::BTreeMap;

use grundy_core::{Data, Flow, Period, Theorem};
use grundy_lang::{Expr, Family};
use grundy_prove::Verdict;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use self::tuples::Tuples;
use super::{Work, prove};
use crate::error::misuse;
use crate::family::formula::Formula;
use crate::family::{self, Asked, Found, Line, Point, Question, Report, Runner, at_point};
use crate::request::{self, Count};
use crate::response::Counts;
use crate::{Error, Outcome, Query, Solver, Value};

/// A range that is longer than this is counted from a period, if one can be proved.
const LONG: u32 = 100_000;

/// So many positions are counted from a proof by automata, if one is found in 16 steps for each, and in no more than so many.
const LARGE: u64 = 1 << 27;
const PROOF_STEPS: u64 = 1 << 34;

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
    fn by_period(&mut self, question: &Question, family: &Family) -> Result<Option<&'static Theorem>, Error> {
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
        let proof = super::period::proved(
            family.expr(),
            name,
            high.to_u64(),
            question.asked.convention,
            self.solver,
        )?;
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

    /// Counts large ranges of integers from a proof for all sizes, if one is found that tells all that is asked.
    fn by_proof(
        &mut self,
        given: &request::Family,
        family: &Family,
    ) -> Result<Option<&'static Theorem>, Error> {
        let solver = self.solver;
        let question = (given.condition.is_none() && self.sum.is_none() && !family.has_source())
            .then(|| prove::Question::new(&given.text, &given.ranges, given.misere, solver).ok());
        let Some(question) = question.flatten() else { return Ok(None) };
        let Some(total) = question.size(solver).filter(|total| *total >= LARGE.into()) else {
            return Ok(None);
        };
        let steps = (&total * 16u8).to_u64().map_or(PROOF_STEPS, |steps| steps.min(PROOF_STEPS));
        let verdict = prove::try_small(&question, solver)
            .map(|_| question.try_to_prove(self.outcome_only.then_some(1), steps, solver));
        let Ok(Some(Verdict::Proved(mut theorem))) = verdict.unwrap_or(Ok(None)) else {
            return Ok(solver.engine.budget().poll().map(|()| None)?);
        };
        theorem.spend_from(solver.engine.budget());
        if !prove::certificate::check_own(&theorem, &theorem.proof()?, true, solver)? {
            return Ok(None);
        }
        let counts = if self.outcome_only { Some(Vec::new()) } else { theorem.counts()? };
        let Some((counts, losing)) = counts.zip(theorem.count_losing()?) else { return Ok(None) };
        (self.tally.winning, self.tally.losing) = (total - &losing, losing);
        let counts = counts.into_iter().filter(|(_, count)| !count.is_zero());
        self.tally.by_value = counts.map(|(value, count)| (Value::new(value), count)).collect();
        Ok(Some(&grundy_rules::BY_AUTOMATA))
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

pub fn run(request: &Count, Work { solver, link, listener, .. }: Work) -> Result<Counts, Error> {
    let given = &request.family;
    let others = [(request.sum.is_some(), "--sum"), (given.misere, "--misere"), (given.outcome, "--outcome")];
    if let Some((_, other)) = others.iter().find(|(is_given, _)| *is_given && request.heaps.is_some()) {
        return Err(misuse(&format!("--heaps cannot be used with {other}"), "leave one of them out"));
    } else if request.unordered && request.heaps.is_none() {
        return Err(misuse("--unordered is about sums of several positions", "add --heaps <K>"));
    }
    let (family, budget) = (family::parse(given, solver)?, solver.engine.budget());
    let (heaps, modulus) = (
        natural(request.heaps.as_ref(), 1, "--heaps", solver)?,
        natural(request.modulus.as_ref(), 1, "--mod", solver)?,
    );
    let runner = Runner::new(Asked::of(given), &family, solver)?;
    let mut counter = Counter {
        sum: request.sum.as_ref().map(|text| Formula::parse(text, false, solver)).transpose()?,
        query: runner.question.query.clone(),
        outcome_only: runner.question.outcome_only,
        solver,
        lease: budget.empty_lease(),
        tally: Tally::default(),
        histogram: Vec::new(),
    };
    let period = counter.by_period(&runner.question, &family)?;
    let theorem = if period.is_none() { counter.by_proof(given, &family)? } else { None };
    if period.or(theorem).is_none() {
        runner.run(link, &mut counter, listener)?;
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
            Tuples { size, unordered: request.unordered, modulus: modulus.clone() }.count(&single, budget)?;
        (tally.losing, tally.winning) =
            (counts.get(&0).cloned().unwrap_or_default(), counts.range(1..).map(|pair| pair.1).sum());
        tally.by_value = counts.into_iter().map(|(value, count)| (Value::new(value), count)).collect();
    }
    let reduced = |count: BigUint| modulus.iter().fold(count, |count, modulus| count % modulus);
    let sum = modulus.iter().fold(tally.sum, |sum, modulus| sum.mod_floor(&modulus.clone().into()));
    let by_value = tally.by_value.into_iter().map(|(value, count)| (value, reduced(count)));
    Ok(Counts {
        total: reduced(&tally.losing + &tally.winning + &tally.drawn),
        losing: reduced(tally.losing),
        winning: reduced(tally.winning),
        drawn: (!tally.drawn.is_zero()).then(|| reduced(tally.drawn)),
        sum: request.sum.is_some().then_some(sum),
        by_value: (!tally.lacks_values).then(|| by_value.collect()),
        modulus: modulus.clone(),
        period,
        theorem,
    })
}
