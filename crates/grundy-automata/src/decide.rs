//! The automaton of a formula.

use grundy_core::{Error, Result};
use grundy_logic::{Formula, Logic, Node};

use crate::{Automata, Dfa};

fn too_large() -> Error {
    Error::input("the rules or the formula have too many cases")
}

impl Automata {
    /// The values of its free variables for which a formula holds.
    pub fn decide(&self, logic: &Logic, formula: Formula) -> Result<Dfa> {
        if logic.is_full() {
            return Err(too_large());
        } else if let Some(known) = self.decided.borrow().get(&formula) {
            return Ok(known.clone());
        }
        let dfa = stacker::maybe_grow(256 << 10, 4 << 20, || self.decide_afresh(logic, formula))?;
        if self.budget.room() < self.budget.memory() / 2 {
            self.decided.borrow_mut().clear();
        }
        self.decided.borrow_mut().insert(formula, dfa.clone());
        Ok(dfa)
    }

    /// Sets that all hold exactly where a formula does.
    pub fn conjuncts(&self, logic: &Logic, formula: Formula) -> Result<Vec<Dfa>> {
        match logic.node(formula) {
            Node::And(all) => all.iter().map(|&one| self.decide(logic, one)).collect(),
            _ => Ok(vec![self.decide(logic, formula)?]),
        }
    }

    fn decide_afresh(&self, logic: &Logic, formula: Formula) -> Result<Dfa> {
        match logic.node(formula) {
            Node::Constant(truth) => self.constant(*truth),
            Node::TooLarge => Err(too_large()),
            Node::Zero(sum, constant) => self.linear(sum, constant, true),
            Node::Natural(sum, constant) => self.linear(sum, constant, false),
            Node::Bits(operation, vars) => self.bits(*operation, *vars),
            Node::Power(var, base) => self.power(*var, *base),
            Node::Beatty(m, vars) => self.beatty(*m, *vars),
            Node::Not(inner) => self.not(&self.decide(logic, *inner)?),
            Node::Rename(inner, from, to) => self.rename(&self.decide(logic, *inner)?, &[*from], &[*to]),
            Node::And(_) | Node::Exists(..) => {
                let (mut hidden, mut inner) = (Vec::new(), formula);
                while let Node::Exists(var, within) = *logic.node(inner) {
                    hidden.push(var);
                    inner = within;
                }
                self.join(&hidden, self.conjuncts(logic, inner)?)
            }
        }
    }
}
