//! Solves a family over a growing box, and sets the smallest points apart to be fitted.
//!
//! How far it goes is set by counted steps of work and never by the clock, so a busy machine comes to the same terms.

use std::collections::HashSet;

use grundy_core::Data;
use grundy_lang::{Expr, Family};
use num_traits::ToPrimitive;

use crate::cli::family::{Condition, position};
use crate::cli::misuse;
use crate::{Answer, Error, ErrorKind, Outcome, Position, Query, Solver};

/// The points of the box, unless its steps end first.
const MAX_POINTS: usize = 24_000;
const BOX_STEPS: u64 = 8_000_000_000;

/// With several names the box is small, so this many points are then drawn from one that is ten times the fitted one.
const FAR_POINTS: usize = 400;
const FAR_STEPS: u64 = 2_000_000_000;

/// Unseen points for each fitted one, and the fewest that are fitted.
const RATIO: usize = 10;
const MIN_FITTED: usize = 5;

pub struct Known {
    pub point: Vec<i64>,
    /// Unless it is infinite, out of reach or not asked for.
    pub value: Option<i64>,
    pub outcome: Outcome,
}

/// How one name varies.
pub struct Axis {
    /// Its least value, and the number of its values that the user has asked to fit.
    pub low: i64,
    given: Option<u64>,
    /// The ends that depend on other names.
    bounds: [Option<Expr>; 2],
    /// The edge of the board, if the game has been seen to have no move well past that.
    pub edge: Option<i64>,
}

/// The points of a family that have been solved, and the means to solve more.
pub struct Terms {
    pub expr: Expr,
    pub names: Vec<String>,
    /// A point that does not meet it is left out.
    pub condition: Option<Condition>,
    pub axes: Vec<Axis>,
    /// Smallest first.
    pub known: Vec<Known>,
    /// How many are fitted, and how many lie in whole boxes.
    pub fitted: usize,
    pub boxed: usize,
    /// The sides of the largest whole box.
    pub sides: Vec<u64>,
    /// The points beyond it that have been tried.
    tried: HashSet<Vec<i64>>,
    query: Query,
    /// Its steps are counted.
    pub solver: Solver,
    /// Why the first point that is no position is none.
    invalid: Option<Error>,
}

fn integer(data: Data) -> Option<i64> {
    if let Data::Int(n) = data { n.to_i64().filter(|n| n.unsigned_abs() < 1 << 60) } else { None }
}

impl Terms {
    /// The sides of a box. They keep the proportions of any given ranges.
    fn sides(&self, size: u64) -> Vec<u64> {
        let longest = self.axes.iter().filter_map(|axis| axis.given).max().unwrap_or(1);
        let side = |axis: &Axis| {
            (u128::from(size) * u128::from(axis.given.unwrap_or(longest))).div_ceil(longest.into()) as u64
        };
        self.axes.iter().map(side).collect()
    }

    /// The position at a point, unless that lies outside the ranges.
    pub fn position(&self, point: &[i64]) -> Result<Option<Position>, Error> {
        let budget = self.solver.engine.budget();
        let named = Vec::from_iter(self.names.iter().zip(point).map(|(name, &n)| (&**name, n.into())));
        for (axis, &n) in self.axes.iter().zip(point) {
            let [low, high] = axis
                .bounds
                .each_ref()
                .map(|end| end.as_ref().map(|end| end.eval(&named, budget).map(integer)).transpose());
            let (low, high) =
                (low?.flatten().unwrap_or(axis.low), high?.flatten().into_iter().chain(axis.edge).min());
            if n < low || high.is_some_and(|high| n > high) {
                return Ok(budget.poll().map(|()| None)?);
            }
        }
        position(&self.expr, &named, &self.solver).map(Some)
    }

    /// Whether a point meets the condition. Without an answer, one that needs it is taken to hold.
    fn is_selected(&self, point: &[i64], answer: Option<&Answer>) -> Result<bool, Error> {
        let Some(condition) =
            self.condition.as_ref().filter(|condition| condition.uses_answer == answer.is_some())
        else {
            return Ok(true);
        };
        let named = Vec::from_iter(self.names.iter().zip(point).map(|(name, &n)| (&**name, n.into())));
        let is_told = answer.is_none_or(|answer| answer.value.is_some() || !condition.uses_value);
        Ok(is_told && condition.holds(&named, answer, &self.query, &self.solver)?)
    }

    /// It fails only if a budget has ended, or the condition has a fault.
    fn solve(&mut self, point: Vec<i64>) -> Result<(), Error> {
        let solve = |position: Option<Position>| {
            position.map(|position| self.solver.solve_on(&position, &self.query)).transpose()
        };
        if !self.is_selected(&point, None)? {
            return Ok(self.solver.engine.budget().poll_after(2000)?);
        }
        match self.position(&point).and_then(solve) {
            Ok(Some(answer)) if !self.is_selected(&point, Some(&answer))? => {}
            Ok(answer) => self.known.extend(answer.map(|answer| Known {
                point,
                value: answer.value.and_then(|value| value.finite()?.to_i64()),
                outcome: answer.outcome,
            })),
            Err(error) if error.kind() == ErrorKind::Input => {
                self.invalid.get_or_insert(error);
                self.solver.engine.budget().poll_after(2000)?;
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn point(&self, offsets: impl IntoIterator<Item = u64>) -> Vec<i64> {
        self.axes.iter().zip(offsets).map(|(axis, offset)| axis.low + offset as i64).collect()
    }

    /// Solves those of some points that are new, in so many steps. Gives whether it got through them.
    pub fn add(&mut self, points: impl IntoIterator<Item = Vec<i64>>, steps: u64) -> Result<bool, Error> {
        self.solver.engine.budget().allow_steps(steps);
        for point in points {
            let is_outside = |((n, axis), &side): ((&i64, &Axis), &u64)| n - axis.low >= side as i64;
            if point.iter().zip(&self.axes).zip(&self.sides).any(is_outside) && !self.tried.contains(&point) {
                match self.solve(point.clone()) {
                    Ok(()) => _ = self.tried.insert(point),
                    Err(error) => return self.check_clock(error).map(|()| false),
                }
            }
        }
        Ok(true)
    }

    /// Passes an error on if the user or the clock has stopped the work. Being out of reach is no failure.
    pub fn check_clock(&self, error: Error) -> Result<(), Error> {
        let budget = self.solver.engine.budget();
        budget.allow_steps(u64::MAX);
        if error.kind() == ErrorKind::Budget { Ok(budget.poll()?) } else { Err(error) }
    }

    /// Solves the points of one box that are not in the box before it.
    fn shell(&mut self, size: u64) -> Result<(), Error> {
        let (inner, outer) = (self.sides(size - 1), self.sides(size));
        // The first name that is beyond the inner box.
        for first in
            (0..outer.len()).filter(|&first| inner[first] < outer[first] && !inner[..first].contains(&0))
        {
            let range = |axis: usize| {
                if axis < first {
                    0..inner[axis]
                } else if axis == first {
                    inner[axis]..outer[axis]
                } else {
                    0..outer[axis]
                }
            };
            let mut offsets = Vec::from_iter((0..outer.len()).map(|axis| range(axis).start));
            loop {
                self.solve(self.point(offsets.iter().copied()))?;
                let Some(axis) = (0..outer.len()).rfind(|&axis| offsets[axis] + 1 < range(axis).end) else {
                    break;
                };
                offsets[axis] += 1;
                (axis + 1..outer.len()).for_each(|later| offsets[later] = range(later).start);
            }
        }
        Ok(())
    }

    /// Points from boxes that grow from this size to `far`.
    fn scattered(&self, size: u64, far: u64) -> Vec<Vec<i64>> {
        let (mut random, count) =
            (fastrand::Rng::with_seed(size), if far > size { FAR_POINTS as u64 } else { 0 });
        let point = |step| {
            self.point(
                self.sides(size + (far - size) * step / count).into_iter().map(|side| random.u64(..side)),
            )
        };
        (1..=count).map(point).collect()
    }
}

/// With no ranges, every name starts at 1. Given ranges are fitted, and are tested beyond their upper ends.
pub fn gather(
    expr: &Expr,
    ranges: &[String],
    condition: Option<Condition>,
    query: &Query,
    solver: &Solver,
) -> Result<Terms, Error> {
    let budget = solver.engine.budget();
    let family = (!ranges.is_empty())
        .then(|| Family::parse(expr.text(), &Vec::from_iter(ranges.iter().map(String::as_str))))
        .transpose()?;
    let names = family
        .as_ref()
        .map_or_else(|| expr.free_names().into_iter().map(|(name, _)| name).collect(), Family::names);
    if !(1..=grundy_guess::MAX_NAMES).contains(&names.len()) {
        return Err(misuse(
            &format!("a guess needs from 1 to {} free names", grundy_guess::MAX_NAMES),
            "write them as in 'wythoff(a,b)'",
        ));
    }
    let refusal = || {
        misuse(
            "a guess needs ranges of integers that are written LO..HI, with LO <= HI",
            "put any step in the family, as in 'kayles(2*n)'",
        )
    };
    let axis = |place: usize| {
        let Some(family) = &family else {
            return Ok(Axis { low: 1, given: None, bounds: [None, None], edge: None });
        };
        let ends = family.ends(place).ok_or_else(refusal)?;
        let bounds = ends.map(|end| Some(end).filter(|end| !end.free_names().is_empty()).cloned());
        let [low, high] = [0, 1].map(|end| {
            bounds[end]
                .is_none()
                .then(|| integer(ends[end].eval(&[], budget)?).ok_or_else(refusal))
                .transpose()
        });
        let low = low?.unwrap_or(0);
        Ok(Axis {
            low,
            given: high?
                .map(|high| u64::try_from(high - low).map(|more| more + 1).map_err(|_| refusal()))
                .transpose()?,
            bounds,
            edge: None,
        })
    };
    let axes = (0..names.len()).map(axis).collect::<Result<Vec<_>, Error>>()?;
    let given = axes.iter().filter_map(|axis| axis.given).max().unwrap_or(0);
    let mut terms = Terms {
        expr: expr.clone(),
        names: names.into_iter().map(str::to_owned).collect(),
        condition,
        axes,
        known: Vec::new(),
        fitted: 0,
        boxed: 0,
        sides: Vec::new(),
        tried: HashSet::new(),
        query: query.clone(),
        solver: solver.for_steps(BOX_STEPS),
        invalid: None,
    };

    // The number of points in the box of each size.
    let (mut counts, mut lease) = (vec![0], budget.empty_lease());
    let stopped = loop {
        let (size, len) = (counts.len() as u64, terms.known.len());
        let enough = len
            >= MAX_POINTS.max(counts.get(given as usize).map_or(usize::MAX, |fitted| (RATIO + 1) * fitted))
            && size > 6;
        if enough || len == 0 && terms.sides(size).iter().product::<u64>() > 1000 && terms.invalid.is_some() {
            break None;
        }
        let result = terms.shell(size).and_then(|()| Ok(lease.resize(160 * terms.known.len())?));
        match result {
            Ok(()) => counts.push(terms.known.len()),
            Err(error) => break Some(error),
        }
    };
    stopped.map_or(Ok(()), |error| terms.check_clock(error))?;
    let (size, boxed) = (counts.len() - 1, counts[counts.len() - 1]);
    terms.known.truncate(boxed);
    let may_fit = |own: &usize| (RATIO + 1) * counts[*own] <= boxed && 2 * own <= size;
    let fitted_size =
        (0..=if given > 0 { size.min(given as usize) } else { size }).rfind(may_fit).unwrap_or(0);
    if counts[fitted_size] < if given > 0 && fitted_size == given as usize { 1 } else { MIN_FITTED } {
        let few = || {
            grundy_core::Error::budget(format!(
                "only {boxed} positions could be solved, which is too few to fit and to test"
            ))
            .into()
        };
        return Err(terms.invalid.filter(|_| boxed == 0).unwrap_or_else(few));
    }
    (terms.fitted, terms.boxed, terms.sides) = (counts[fitted_size], boxed, terms.sides(size as u64));
    terms.add(terms.scattered(size as u64, (RATIO * fitted_size) as u64), FAR_STEPS)?;
    Ok(terms)
}

impl Terms {
    /// The least and the greatest value of each name among these.
    pub fn ranges(&self, known: &[Known]) -> Vec<(&str, [i64; 2])> {
        let ends = |axis: usize| {
            known
                .iter()
                .map(|one| one.point[axis])
                .fold([i64::MAX, i64::MIN], |[low, high], n| [low.min(n), high.max(n)])
        };
        self.names.iter().enumerate().map(|(axis, name)| (&**name, ends(axis))).collect()
    }

    /// The same in words.
    pub fn extent(&self, known: &[Known]) -> String {
        Vec::from_iter(
            self.ranges(known).into_iter().map(|(name, [low, high])| format!("{name}={low}..{high}")),
        )
        .join(" ")
    }
}
