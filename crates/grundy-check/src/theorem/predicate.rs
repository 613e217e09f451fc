//! Formulas that may also speak of the automata of a proof.

use grundy_core::{Budget, Lease, Result};
use grundy_logic::{Formula, Logic, Node, Var};
use indexmap::IndexSet;

/// One of some [`Predicates`]. It comes after those that it is made of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Predicate(usize);

#[derive(PartialEq, Eq, Hash)]
pub enum Form {
    Plain(Formula),
    /// That automaton of that game holds these variables.
    Holds {
        game: usize,
        index: usize,
        vars: Vec<Var>,
    },
    Not(Predicate),
    All(Vec<Predicate>),
    /// They all hold, for some values of the variables.
    Exists(Vec<Var>, Vec<Predicate>),
}

/// Keeps each predicate once.
pub struct Predicates<'a> {
    forms: IndexSet<Form>,
    budget: &'a Budget,
    lease: Lease,
}

impl<'a> Predicates<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { forms: IndexSet::new(), budget, lease: budget.empty_lease() }
    }

    pub fn form(&self, predicate: Predicate) -> &Form {
        &self.forms[predicate.0]
    }

    pub fn add(&mut self, form: Form) -> Result<Predicate> {
        self.budget.poll()?;
        let members = if let Form::All(all) | Form::Exists(_, all) = &form { all.len() } else { 0 };
        self.lease.grow(256 + 16 * members)?;
        Ok(Predicate(self.forms.insert_full(form).0))
    }

    pub fn plain(&mut self, formula: Formula) -> Result<Predicate> {
        self.add(Form::Plain(formula))
    }

    pub fn not(&mut self, predicate: Predicate) -> Result<Predicate> {
        if let Form::Not(inner) = *self.form(predicate) { Ok(inner) } else { self.add(Form::Not(predicate)) }
    }

    pub fn all(&mut self, all: &[Predicate]) -> Result<Predicate> {
        match *all {
            [] => self.plain(Formula::TRUE),
            [only] => Ok(only),
            _ => self.add(Form::All(all.to_vec())),
        }
    }

    pub fn any(&mut self, any: &[Predicate]) -> Result<Predicate> {
        let denied = any.iter().map(|&one| self.not(one)).collect::<Result<Vec<_>>>()?;
        let none = self.all(&denied)?;
        self.not(none)
    }

    /// The first holds, and the second does not.
    pub fn without(&mut self, yes: Predicate, no: Predicate) -> Result<Predicate> {
        let no = self.not(no)?;
        self.all(&[yes, no])
    }

    pub fn exists(&mut self, vars: &[Var], all: &[Predicate]) -> Result<Predicate> {
        if vars.is_empty() { self.all(all) } else { self.add(Form::Exists(vars.to_vec(), all.to_vec())) }
    }
}

/// The variables of the quantifiers at the front of a formula, and the members of the conjunction under them.
pub fn quantified(logic: &Logic, mut formula: Formula) -> (Vec<Var>, Vec<Formula>) {
    let mut vars = Vec::new();
    while let Node::Exists(var, inner) = *logic.node(formula) {
        vars.push(var);
        formula = inner;
    }
    (vars, if let Node::And(all) = logic.node(formula) { all.clone() } else { vec![formula] })
}
