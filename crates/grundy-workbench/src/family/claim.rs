//! What `check` holds each position to: a formula for its value or its outcome, or a condition.

use grundy_core::Data;
use serde::{Deserialize, Serialize};

use super::Point;
use crate::error::misuse;
use crate::family::formula::{self, ANSWER, Formula};
use crate::response::Counterexample;
use crate::{Answer, Error, Position, Query, Solver};

#[derive(Clone, Serialize, Deserialize)]
pub struct ClaimText {
    pub formula: String,
    pub is_condition: bool,
    /// A formula of integers only says where the value is 0.
    pub outcome_only: bool,
}

pub struct Claim {
    formula: Formula,
    is_condition: bool,
    outcome_only: bool,
}

/// What the formula makes of one point.
enum Expected {
    Truth(bool),
    Outcome(Data),
    Value(Data),
}

impl Claim {
    pub fn parse(text: &ClaimText, solver: &Solver) -> Result<Self, Error> {
        let formula = Formula::parse(&text.formula, text.is_condition, solver)?;
        if text.outcome_only && formula.uses("value") {
            return Err(misuse(
                "the formula uses `value`, which --outcome does not find",
                "write outcome == \"P\"",
            ));
        }
        Ok(Self { formula, is_condition: text.is_condition, outcome_only: text.outcome_only })
    }

    /// Whether its text shows that outcomes will not do.
    pub fn needs_values(&self) -> bool {
        self.formula.uses("value") || !(self.is_condition || self.outcome_only || self.formula.gives_text())
    }

    fn expected(
        &self,
        point: &Point,
        answer: Option<&Answer>,
        query: &Query,
        solver: &Solver,
    ) -> Result<Expected, Error> {
        let value = match self.formula.eval(point, answer, query, solver)? {
            Data::Bool(truth) if self.is_condition => return Ok(Expected::Truth(truth)),
            Data::Str(text) if grundy_rules::is_outcome(&text) => return Ok(Expected::Outcome(text.into())),
            Data::Str(text) if grundy_rules::is_infinite_value(&text) => {
                return Ok(Expected::Value(text.into()));
            }
            Data::Bool(truth) => u8::from(truth).into(),
            value @ (Data::Int(_) | Data::Call(_)) => value,
            other => {
                let message = format!("the formula gives {}", grundy_core::brief(&other));
                return Err(misuse(&message, "it must give an integer, 'P' or 'N'"));
            }
        };
        Ok(match self.outcome_only {
            true => Expected::Outcome(if value == 0u8.into() { "P" } else { "N" }.into()),
            false => Expected::Value(value),
        })
    }

    /// Whether it holds of an answer that is known already.
    pub fn accepts(&self, point: &Point, answer: &Answer, query: &Query, solver: &Solver) -> bool {
        self.expected(point, Some(answer), query, solver).is_ok_and(|expected| match expected {
            Expected::Truth(truth) => truth,
            Expected::Outcome(outcome) => outcome == answer.outcome.to_string().into(),
            Expected::Value(value) => Some(value) == answer.value.as_ref().map(formula::data),
        })
    }

    /// It solves no more than the formula asks for.
    pub fn refute(
        &self,
        point: &Point,
        position: &Position,
        query: &Query,
        solver: &Solver,
    ) -> Result<Option<Counterexample>, Error> {
        let solve = |outcome_only| solver.solve_on(position, &query.clone().outcome_only(outcome_only));
        let [uses_value, uses_outcome] = ANSWER.map(|name| self.formula.uses(name));
        let answer = (uses_value || uses_outcome).then(|| solve(!uses_value)).transpose()?;
        if let Some(answer) = answer.as_ref().filter(|_| uses_value) {
            formula::value(answer, position)?;
        }
        let (is_outcome, expected) = match self.expected(point, answer.as_ref(), query, solver)? {
            Expected::Truth(true) => return Ok(None),
            Expected::Truth(false) => {
                (!position.has_value() || self.outcome_only || uses_outcome && !uses_value, None)
            }
            Expected::Outcome(outcome) => (true, Some(outcome)),
            Expected::Value(value) => (false, Some(value)),
        };
        let answer = solve(is_outcome)?;
        let found = match is_outcome {
            true => answer.outcome.to_string().into(),
            false => formula::data(formula::value(&answer, position)?),
        };
        Ok((expected.as_ref() != Some(&found)).then(|| Counterexample {
            at: point.iter().map(|(name, data)| (name.to_string(), data.clone())).collect(),
            position: position.to_string(),
            found,
            expected,
        }))
    }
}
