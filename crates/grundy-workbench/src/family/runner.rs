//! Works through a family, and reports on its points in their order.
//!
//! Positions that lie in one table are read from it a line at a time. Graphs have nothing in common, and a claim
//! takes work at each point, so those are solved side by side. Any others are solved in turn, so that each has all the
//! threads and the tables of those before it. Sharing out points that a theorem answers costs more than it saves.

use std::iter::Peekable;
use std::ops::ControlFlow::Continue;

use grundy_core::{Data, Flow};
use grundy_lang::{Family, Points};

use super::{Asked, Found, Line, Point, Question, blocks, shards, threads};
use crate::cluster::Link;
use crate::listener::Listener;
use crate::position::bind;
use crate::rules::defining;
use crate::{Error, Solver};

/// Takes what is found.
pub trait Report {
    fn point(&mut self, point: &Point, found: Found) -> Result<Flow, Error>;

    /// Takes many points at once, all of which are selected. If it gives false, they come one by one.
    fn line(&mut self, _line: &Line) -> Result<bool, Error> {
        Ok(false)
    }

    /// Takes a bad value of a range, which gives no point.
    fn skip(&mut self, error: Error) -> Result<(), Error> {
        Err(error)
    }
}

/// The inner error is that of one bad value of a range, and the outer one ends the work.
pub type Step<T> = Result<Result<T, Error>, Error>;

pub type OwnedPoint<'a> = Vec<(&'a str, Data)>;

pub struct Steps<'a>(Points<'a>);

impl<'a> Iterator for Steps<'a> {
    type Item = Step<OwnedPoint<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.0.advance().map(|point| point.map(<[_]>::to_vec)) {
            Ok(point) => Some(Ok(Ok(point?))),
            Err(error) if self.0.goes_on() => Some(Ok(Err(error.into()))),
            Err(error) => Some(Err(error.into())),
        }
    }
}

pub struct Runner<'a> {
    pub question: Question,
    family: &'a Family,
    /// The first point is kept, since a pipe would not give it again.
    steps: Peekable<Steps<'a>>,
    solver: &'a Solver,
}

impl<'a> Runner<'a> {
    /// A wrong name or a missing argument would fail at every point, so it fails here.
    pub fn new(mut asked: Asked, family: &'a Family, solver: &'a Solver) -> Result<Self, Error> {
        let (budget, rules) = (solver.engine.budget(), &solver.rules);
        let mut steps = Steps(family.points(budget)).peekable();
        match steps.peek() {
            Some(Err(error)) => return Err(error.clone()),
            Some(Ok(Ok(point))) if let Ok(mut sum) = family.expr().position(point, budget) => {
                crate::spelling::respell(&mut sum, rules);
                let mut built_in = sum.0.iter().filter(|term| defining(rules, &term.call.name).is_none());
                built_in
                    .try_for_each(|term| bind(&term.call, rules).map(drop))
                    .map_err(|error| error.within(&asked.family))?;
                if !rules.is_empty() && asked.claim.is_none() {
                    let first = super::position(family.expr(), point, solver);
                    asked.outcome_only |= first.is_ok_and(|position| !position.has_value());
                }
            }
            _ => {}
        }
        let names = family.names().into_iter().map(Into::into).collect();
        Ok(Self {
            question: Question::new(asked, family.expr().clone(), names, solver)?,
            family,
            steps,
            solver,
        })
    }

    pub fn run(self, link: Option<&Link>, report: &mut dyn Report, listener: &Listener) -> Result<(), Error> {
        let Self { question, family, steps, solver } = self;
        let is_parallel =
            family.has_source() || question.claim.is_some() && solver.engine.budget().threads() > 1;
        if blocks::run(&question, family, solver, &mut Counting { report, listener })? {
            Ok(())
        } else if is_parallel && link.is_none() {
            threads::run(&question, (steps, family.has_source()), solver, &mut Counting { report, listener })
        } else {
            question.run(steps, solver, link, report, listener)
        }
    }
}

impl Question {
    /// Works through any points: on the cluster, or else in turn.
    pub fn run<'a>(
        &self,
        steps: impl Iterator<Item = Step<OwnedPoint<'a>>>,
        solver: &Solver,
        link: Option<&Link>,
        report: &mut dyn Report,
        listener: &Listener,
    ) -> Result<(), Error> {
        let report = &mut Counting { report, listener };
        if let Some(link) = link {
            return shards::run(self, steps, link, solver, report);
        }
        for step in steps {
            if report.step(step.map(|step| step.map(|point| (point, None))), self, solver)?.is_break() {
                break;
            }
        }
        Ok(())
    }
}

/// Shows the progress of a report.
pub struct Counting<'a> {
    pub report: &'a mut dyn Report,
    pub listener: &'a Listener<'a>,
}

impl Counting<'_> {
    pub fn point(&mut self, point: &Point, found: Found) -> Result<Flow, Error> {
        self.listener.count_done(1);
        if let Found::LeftOut = found { Ok(Continue(())) } else { self.report.point(point, found) }
    }

    /// Reports a step that was solved elsewhere, or else solves it here.
    pub fn step(
        &mut self,
        step: Step<(OwnedPoint, Option<Found>)>,
        question: &Question,
        solver: &Solver,
    ) -> Result<Flow, Error> {
        match step? {
            Ok((point, found)) => {
                self.point(&point, found.map_or_else(|| question.solve(&point, solver), Ok)?)
            }
            Err(error) => self.report.skip(error).map(Continue),
        }
    }
}

/// The result for one point, in a report that ends at its first error. That then names the point.
pub fn at_point(point: &Point, result: Result<(), Error>) -> Result<Flow, Error> {
    result.map(Continue).map_err(|error| match point.is_empty() {
        true => error,
        false => error.into_cause().and(format_args!(", at {}", crate::report::text::point(point))).into(),
    })
}
