//! `--where`: a condition on the names of a family, and perhaps on the answer.

use grundy_core::Data;

use super::Point;
use crate::error::misuse;
use crate::family::formula::{ANSWER, Formula};
use crate::{Answer, Error, Query, Solver, Value};

pub struct Condition {
    pub formula: Formula,
    /// The number, if the condition is `value == NUMBER`. A theorem may settle that where the value is out of reach.
    pub tested: Option<Value>,
    pub uses_value: bool,
    /// It uses `value` or `outcome`. Otherwise it is tried before the position is even built.
    pub uses_answer: bool,
    pub uses_names: bool,
}

impl Condition {
    pub fn parse(text: &str, names: &[&str], outcome_only: bool, solver: &Solver) -> Result<Self, Error> {
        let formula = Formula::parse(text, true, solver)?;
        formula.check_names(names, solver)?;
        let [uses_value, uses_outcome] = ANSWER.map(|name| formula.uses(name));
        if uses_value && outcome_only {
            return Err(misuse(
                "the condition uses `value`, but there are only outcomes with --outcome, or in a game that ends with WIN or LOSS",
                "write outcome == \"P\"",
            ));
        }
        Ok(Self {
            tested: formula.tested_value(solver),
            uses_value,
            uses_answer: uses_value || uses_outcome,
            uses_names: names.iter().any(|name| formula.uses(name)),
            formula,
        })
    }

    pub fn holds(
        &self,
        point: &Point,
        answer: Option<&Answer>,
        query: &Query,
        solver: &Solver,
    ) -> Result<bool, Error> {
        Ok(self.formula.eval(point, answer, query, solver)? == Data::Bool(true))
    }
}
