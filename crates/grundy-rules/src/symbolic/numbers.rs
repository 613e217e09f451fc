//! Integers that depend on the cells: masks, digit by digit, and counts, as sums of conditions.

use std::collections::BTreeMap;
use std::rc::Rc;

use grundy_core::{Error, Result};
use grundy_lang::script::{Comparison, Operator};
use num_bigint::{BigInt, Sign};

use super::bdd::{Bdd, Bdds, FALSE, TRUE};
use super::value::{FEW_CASES, Symbolic};
use super::{Runner, obstacle};
use crate::interpret::Value;

const MAX_DIGITS: usize = 4096;
const MAX_TOTALS: usize = 1100;

/// The terms of a count stay below this in all, so that no sum of two overflows.
const MAX_COUNT: u128 = 1 << 61;

/// An integer in two's complement.
#[derive(Clone)]
pub struct Digits {
    /// From the lowest.
    pub low: Vec<Bdd>,
    /// Every later digit.
    pub sign: Bdd,
    /// Whether it is a sum or a difference with a carry. Then it is a number, and no set of cells. A mask may pass
    /// through one, as in `m & (m - 1)`.
    pub has_carried: bool,
}

/// A constant, plus a weight for each condition that holds.
#[derive(Clone, Default)]
pub struct Count {
    constant: i64,
    /// No condition is constant or negated, so equal ones cancel.
    weights: BTreeMap<Bdd, i64>,
}

pub fn used_as_a_number() -> Error {
    obstacle("an integer of the position is used as a number, not as a set of bits")
}

impl Digits {
    pub fn of(n: &BigInt) -> Option<Self> {
        let low =
            (n.bits() as usize <= MAX_DIGITS).then(|| (0..n.bits()).map(|place| n.bit(place).into()))?;
        Some(Self { low: low.collect(), sign: (n.sign() == Sign::Minus).into(), has_carried: false })
    }

    pub fn at(&self, place: usize) -> Bdd {
        self.low.get(place).copied().unwrap_or(self.sign)
    }

    pub fn is_nonzero(&self, bdds: &Bdds) -> Bdd {
        bdds.any(self.low.iter().copied().chain([self.sign]))
    }

    fn pairwise(&self, other: &Self, mut digit: impl FnMut(Bdd, Bdd) -> Bdd) -> Self {
        // One more digit takes any carry, and after that all are alike.
        let places = 0..=self.low.len().max(other.low.len());
        let low = places.map(|place| digit(self.at(place), other.at(place))).collect();
        Self { low, sign: digit(self.sign, other.sign), has_carried: false }
    }

    /// Its value, where each digit is as `is_set` says.
    fn value(&self, is_set: impl Fn(Bdd) -> bool) -> Value {
        let mut n = BigInt::from(-i8::from(is_set(self.sign)));
        self.low.iter().zip(0..).for_each(|(&digit, place)| n.set_bit(place, is_set(digit)));
        Value::big(n)
    }
}

impl From<Digits> for Symbolic {
    fn from(mut digits: Digits) -> Self {
        while digits.low.pop_if(|last| *last == digits.sign).is_some() {}
        if digits.sign.is_constant() && digits.low.iter().all(|digit| digit.is_constant()) {
            Self::Known(digits.value(|digit| digit == TRUE))
        } else {
            Self::Digits(Rc::new(digits))
        }
    }
}

impl Count {
    /// The number of these that hold.
    pub fn of(conditions: impl IntoIterator<Item = Bdd>) -> Self {
        let mut count = Self::default();
        conditions.into_iter().for_each(|condition| count.add(condition, 1));
        count
    }

    fn add(&mut self, condition: Bdd, weight: i64) {
        match condition {
            TRUE => self.constant += weight,
            FALSE => {}
            _ if condition.is_negated() => {
                self.constant += weight;
                self.add(!condition, -weight);
            }
            _ => {
                let own = self.weights.entry(condition).or_default();
                *own += weight;
                if *own == 0 {
                    self.weights.remove(&condition);
                }
            }
        }
    }

    fn terms(&self) -> impl Iterator<Item = (Bdd, i64)> {
        self.weights.iter().map(|(&condition, &weight)| (condition, weight)).chain([(TRUE, self.constant)])
    }

    fn size(&self) -> u128 {
        self.terms().map(|term| u128::from(term.1.unsigned_abs())).sum()
    }

    /// Itself plus a multiple of another, unless that is too large.
    fn plus(mut self, other: &Self, times: i64) -> Option<Self> {
        (self.size() + other.size() * u128::from(times.unsigned_abs()) < MAX_COUNT).then_some(())?;
        other.terms().for_each(|(condition, weight)| self.add(condition, weight * times));
        Some(self)
    }

    /// The condition that it is more than another. Both must be made by [`of`](Self::of).
    pub fn exceeds(self, other: &Self, bdds: &Bdds) -> Bdd {
        let totals = self.plus(other, -1).and_then(|difference| difference.totals(bdds, |term| term));
        bdds.any(totals.unwrap_or_default().split_off(&1).into_values())
    }

    /// Each value with its condition, unless there are too many.
    fn totals(&self, bdds: &Bdds, settled: impl Fn(Bdd) -> Bdd) -> Option<BTreeMap<i64, Bdd>> {
        // From the last cell to the first, each step puts one node on top of what there is.
        let mut terms = Vec::from_iter(self.weights.clone());
        terms.sort_by_key(|term| std::cmp::Reverse(bdds.first_cell(term.0)));
        terms.into_iter().try_fold(
            [(self.constant, TRUE)].into(),
            |totals: BTreeMap<_, _>, (term, weight)| {
                bdds.spend(totals.len());
                let (term, mut next) = (settled(term), BTreeMap::new());
                for (total, before) in totals {
                    for (total, side) in [(total, !term), (total + weight, term)] {
                        let both = bdds.and(before, side);
                        if both != FALSE {
                            next.entry(total).and_modify(|own| *own = bdds.or(*own, both)).or_insert(both);
                        }
                    }
                }
                (next.len() <= MAX_TOTALS && !bdds.is_spent()).then_some(next)
            },
        )
    }

    /// If the weights are distinct powers of two, as in `sum(1 << i for ...)`.
    fn digits(&self) -> Option<Digits> {
        let constant = self.constant + self.weights.values().filter(|&&weight| weight < 0).sum::<i64>();
        let mut digits = Digits::of(&constant.into()).filter(|_| constant >= 0)?;
        digits.low.resize(64, FALSE);
        for (&condition, weight) in &self.weights {
            let digit = &mut digits.low[weight.trailing_zeros() as usize];
            (weight.unsigned_abs().is_power_of_two() && *digit == FALSE).then_some(())?;
            *digit = condition.negated_if(*weight < 0);
        }
        Some(digits)
    }
}

impl From<Count> for Symbolic {
    fn from(count: Count) -> Self {
        if count.weights.is_empty() {
            Self::Known(Value::Int(count.constant))
        } else {
            Self::Count(Rc::new(count))
        }
    }
}

fn is_integer(value: &Symbolic) -> bool {
    match value {
        Symbolic::Known(value) => value.is_integer(),
        Symbolic::Cases(cases) => cases.iter().all(|case| is_integer(&case.1)),
        _ => matches!(value, Symbolic::Digits(_) | Symbolic::Count(_)),
    }
}

fn is_bool(value: &Symbolic) -> bool {
    match value {
        Symbolic::Cases(cases) => cases.iter().any(|case| is_bool(&case.1)),
        _ => matches!(value, Symbolic::Known(Value::Bool(_))),
    }
}

fn count_of_cases(value: &Symbolic) -> usize {
    if let Symbolic::Cases(cases) = value { cases.len() } else { 1 }
}

impl Runner<'_, '_> {
    /// The digits of an integer.
    pub fn digits(&mut self, value: &Symbolic) -> Result<Digits> {
        let digits = match value {
            Symbolic::Known(n) => Digits::of(&n.integer()?).ok_or_else(used_as_a_number)?,
            Symbolic::Digits(digits) => (**digits).clone(),
            Symbolic::Cases(cases) => self.join_digits(cases)?,
            Symbolic::Count(count) if let Some(digits) = count.digits() => digits,
            Symbolic::Count(count) => {
                let case = |(n, condition)| (condition, Symbolic::Known(Value::Int(n)));
                let cases = Vec::from_iter(self.totals(count)?.into_iter().map(case));
                self.join_digits(&cases)?
            }
            _ => return Err(value.sample().is_not("an integer")),
        };
        self.spend(digits.low.len() / 4).map(|()| digits)
    }

    fn join_digits(&mut self, cases: &[(Bdd, Symbolic)]) -> Result<Digits> {
        let (bdds, mut joined) = (self.bdds, None::<Digits>);
        for (condition, case) in cases {
            let Some(own) = self.within(*condition, |this| this.digits(case))? else { continue };
            joined = Some(joined.map_or_else(
                || own.clone(),
                |rest| Digits {
                    has_carried: own.has_carried || rest.has_carried,
                    ..own.pairwise(&rest, |own, rest| bdds.either(*condition, own, rest))
                },
            ));
        }
        joined.ok_or_else(used_as_a_number)
    }

    /// A small integer as a count, unless it is a mask of several cells.
    fn count(&self, value: &Symbolic) -> Option<Count> {
        let count = match value {
            Symbolic::Known(n) => Count { constant: n.small()?, ..Count::default() },
            Symbolic::Count(count) => (**count).clone(),
            Symbolic::Digits(digits) if digits.sign == FALSE && digits.low.len() < 60 => {
                (digits.low.iter().filter(|digit| !digit.is_constant()).count() == 1).then_some(())?;
                let mut count = Count::default();
                digits.low.iter().zip(0..).for_each(|(&digit, place)| count.add(digit, 1 << place));
                count
            }
            Symbolic::Cases(cases) => self.join_counts(cases)?,
            _ => return None,
        };
        self.bdds.spend(count.weights.len());
        Some(count).filter(|count| count.size() < MAX_COUNT)
    }

    /// The last case, plus the difference of each other under its condition.
    fn join_counts(&self, cases: &[(Bdd, Symbolic)]) -> Option<Count> {
        let ((_, last), others) = cases.split_last()?;
        let last = self.count(last)?;
        others.iter().try_fold(last.clone(), |joined, (condition, case)| {
            let mut own = Count::default();
            for (term, weight) in self.count(case)?.plus(&last, -1)?.terms() {
                own.add(self.bdds.and(*condition, term), weight);
            }
            joined.plus(&own, 1)
        })
    }

    /// Integers that are not all known are joined into one, so that a loop does not double its cases at each turn.
    pub fn join_numbers(&mut self, cases: &[(Bdd, Symbolic)]) -> Result<Option<Symbolic>> {
        if cases.iter().all(|case| case.1.known().is_some())
            || cases.iter().any(|case| !is_integer(&case.1) || is_bool(&case.1))
        {
            return Ok(None);
        }
        let has_digits = cases.iter().any(|case| matches!(case.1, Symbolic::Digits(_)));
        match (!has_digits).then(|| self.join_counts(cases)).flatten() {
            Some(count) => Ok(Some(count.into())),
            None => self.join_digits(cases).map(|digits| Some(digits.into())),
        }
    }

    /// Each value of a count, with its condition.
    pub fn totals(&mut self, count: &Count) -> Result<BTreeMap<i64, Bdd>> {
        count.totals(self.bdds, |term| self.settled(term)).ok_or_else(used_as_a_number)
    }

    pub fn count_is(&mut self, count: &Count, test: impl Fn(i64) -> bool) -> Result<Bdd> {
        let totals = self.totals(count)?;
        Ok(self.bdds.any(totals.into_iter().filter(|total| test(total.0)).map(|total| total.1)))
    }

    /// It may have a few values, or one for each digit, as the lowest bit of a mask has.
    pub fn outcomes_of_digits(&mut self, digits: &Digits) -> Result<Vec<(Bdd, Value)>> {
        let mut open = Vec::from_iter(digits.low.iter().copied().chain([digits.sign]));
        open.retain(|digit| !digit.is_constant());
        let mut conditions = vec![TRUE];
        for &digit in &open {
            self.spend(conditions.len())?;
            let sides =
                conditions.iter().flat_map(|&before| [digit, !digit].map(|own| self.bdds.and(before, own)));
            conditions = sides.filter(|&side| self.may(side)).collect();
            if conditions.len() > FEW_CASES.max(open.len() + 1) {
                return Err(used_as_a_number());
            }
        }
        let outcome = |own: Bdd| (own, digits.value(|digit| self.bdds.meet(own, digit)));
        Ok(conditions.into_iter().map(outcome).collect())
    }

    fn add_digits(&self, a: &Digits, b: &Digits, subtracts: bool) -> Digits {
        let (bdds, mut carry, mut has_carried) = (self.bdds, FALSE, a.has_carried || b.has_carried);
        let sum = a.pairwise(b, |a, b| {
            let (differ, before) = (bdds.xor(a, b), carry);
            carry = self.settled(bdds.either(differ.negated_if(subtracts), before, b));
            has_carried |= carry != FALSE;
            bdds.xor(differ, before)
        });
        Digits { has_carried, ..sum }
    }

    /// An operator on two integers, unless it is better done on each of their values.
    pub fn arithmetic(&mut self, a: &Symbolic, operator: Operator, b: &Symbolic) -> Result<Option<Symbolic>> {
        use Operator::*;
        if !is_integer(a) || !is_integer(b) {
            return Ok(None);
        }
        let (bdds, cases) = (self.bdds, count_of_cases(a).max(count_of_cases(b)));
        let is_listed = |value: &Symbolic| matches!(value, Symbolic::Known(_) | Symbolic::Cases(_));
        let (are_listed, by) = (is_listed(a) && is_listed(b), b.known().and_then(Value::small));
        let counts = || self.count(a).zip(self.count(b));
        let count = match operator {
            Add | Sub if are_listed && cases > 2 && (a.known().is_some() || b.known().is_some()) => {
                return Ok(None);
            }
            Add | Sub => counts().and_then(|(a, b)| a.plus(&b, if operator == Add { 1 } else { -1 })),
            Mul if !are_listed => counts()
                .map(|(a, b)| if a.weights.is_empty() { (b, a) } else { (a, b) })
                .and_then(|(a, b)| b.weights.is_empty().then(|| Count::default().plus(&a, b.constant))?),
            _ => None,
        };
        if let Some(count) = count {
            return Ok(Some(count.into()));
        }
        let power = by.filter(|&by| by > 0 && by.count_ones() == 1).map(i64::ilog2);
        let known = |n: i64| Symbolic::Known(Value::Int(n));
        Ok(Some(match (operator, a) {
            (And | Or | Xor, _) if are_listed && (cases <= FEW_CASES || is_bool(a) && is_bool(b)) => {
                return Ok(None);
            }
            (And, _) => self.digits(a)?.pairwise(&self.digits(b)?, |a, b| bdds.and(a, b)).into(),
            (Or, _) => self.digits(a)?.pairwise(&self.digits(b)?, |a, b| bdds.or(a, b)).into(),
            (Xor, _) => self.digits(a)?.pairwise(&self.digits(b)?, |a, b| bdds.xor(a, b)).into(),
            (Add | Sub, _) => {
                let (a, b) = (self.digits(a)?, self.digits(b)?);
                self.add_digits(&a, &b, operator == Sub).into()
            }
            (Shl | Shr, Symbolic::Digits(digits)) => {
                let mut shifted = Vec::new();
                for (condition, by) in self.outcomes(b)? {
                    let by = usize::try_from(by.index()?).ok().filter(|&by| by <= MAX_DIGITS);
                    let (by, low) = (by.ok_or_else(used_as_a_number)?, digits.low.iter().copied());
                    let low: Vec<Bdd> = match operator {
                        Shl => std::iter::repeat_n(FALSE, by).chain(low).collect(),
                        _ => low.skip(by).collect(),
                    };
                    self.spend(low.len() / 4)?;
                    shifted.push((condition, Digits { low, ..**digits }.into()));
                }
                self.join(shifted)?
            }
            (Mul | Div, Symbolic::Digits(_)) if let Some(power) = power => {
                return self.arithmetic(a, if operator == Mul { Shl } else { Shr }, &known(power.into()));
            }
            (Mod, Symbolic::Digits(_)) if let Some(power) = power => {
                return self.arithmetic(a, And, &known((1 << power) - 1));
            }
            _ => return Ok(None),
        }))
    }

    /// An equality or an order of two integers that have no cases, and are not both known.
    pub fn compare_numbers(
        &mut self,
        a: &Symbolic,
        comparison: Comparison,
        b: &Symbolic,
    ) -> Result<Option<Bdd>> {
        use Comparison::*;
        if matches!((a, b), (Symbolic::Linear(_), _) | (_, Symbolic::Linear(_))) {
            return self.compare_linear(a, comparison, b).map(|holds| Some(holds.into()));
        } else if !is_integer(a) || !is_integer(b) {
            return Ok(None);
        }
        let has_digits = [a, b].iter().any(|side| matches!(side, Symbolic::Digits(_)));
        let difference = (!has_digits).then(|| self.count(a)?.plus(&self.count(b)?, -1)).flatten();
        let (a, b, negate) = match comparison {
            Eq | Lt => (a, b, false),
            Ne | Ge => (a, b, true),
            _ => (b, a, comparison == Le),
        };
        let (bdds, is_equality) = (self.bdds, matches!(comparison, Eq | Ne));
        let holds = match difference {
            Some(difference) if is_equality => self.count_is(&difference, |n| n == 0)?,
            Some(difference) if matches!(comparison, Lt | Ge) => self.count_is(&difference, |n| n < 0)?,
            Some(difference) => self.count_is(&difference, |n| n > 0)?,
            None => {
                let (a, b) = (self.digits(a)?, self.digits(b)?);
                match is_equality {
                    true => !a.pairwise(&b, |a, b| bdds.xor(a, b)).is_nonzero(bdds),
                    false => self.add_digits(&a, &b, true).sign,
                }
            }
        };
        Ok(Some(holds.negated_if(negate)))
    }

    /// The digits of an integer that is never negative. There is at least one.
    pub fn natural(&mut self, value: &Symbolic) -> Result<Vec<Bdd>> {
        let mut digits = self.digits(value)?;
        digits.low.resize(digits.low.len().max(1), FALSE);
        if self.may(digits.sign) { Err(used_as_a_number()) } else { Ok(digits.low) }
    }

    /// The same for an argument of an option, which must be a set of cells.
    pub fn mask(&mut self, value: &Symbolic) -> Result<Vec<Bdd>> {
        let has_carried = matches!(value, Symbolic::Digits(digits) if digits.has_carried);
        if has_carried || !is_integer(value) || is_bool(value) {
            Err(used_as_a_number())
        } else {
            self.natural(value)
        }
    }

    pub fn bit_length(&mut self, value: &Symbolic) -> Result<Symbolic> {
        let (mut shorter, mut cases) = (TRUE, Vec::new());
        for (place, digit) in self.natural(value)?.into_iter().enumerate().rev() {
            cases.push((self.bdds.and(digit, shorter), Symbolic::Known(Value::Int(place as i64 + 1))));
            shorter = self.bdds.and(!digit, shorter);
        }
        cases.push((shorter, Symbolic::Known(Value::Int(0))));
        self.join(cases)
    }
}
