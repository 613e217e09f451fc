//! Formulas about natural numbers. Each is kept once, so equal ones share their automaton.

use hashbrown::HashMap;
use indexmap::IndexMap;
use num_bigint::BigInt;

use crate::term::{Term, Terms};

/// A variable, which ranges over 0, 1, 2 and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub u32);

/// A formula of some [`Logic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Formula(u32);

impl Formula {
    /// It never holds.
    pub const FALSE: Self = Self(0);
    /// It always holds.
    pub const TRUE: Self = Self(1);
    pub(crate) const TOO_LARGE: Self = Self(2);

    /// One of those two.
    pub fn of(truth: bool) -> Self {
        Self(truth.into())
    }

    /// Its truth, if it is one of those two.
    pub fn constant(self) -> Option<bool> {
        (self.0 < 2).then_some(self.0 == 1)
    }
}

/// An operation on each binary digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Bitwise {
    /// `x & y`.
    And,
    /// `x | y`.
    Or,
    /// `x ^ y`.
    Xor,
}

/// The outermost form of a formula. One variable may stand in several of its places.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// True or false.
    Constant(bool),
    /// It was too large to write down, so nothing can be decided of it.
    TooLarge,
    /// These multiples of distinct variables and this constant add to 0.
    Zero(Vec<(Var, BigInt)>, BigInt),
    /// They add to 0 or more.
    Natural(Vec<(Var, BigInt)>, BigInt),
    /// The operation on the first two gives the third.
    Bits(Bitwise, [Var; 3]),
    /// It is 1, or this base, or its square, and so on. The base is at least 2.
    Power(Var, u64),
    /// The second is the first times (m + √(m² + 4)) / 2, rounded down, where m is 1 or 2.
    Beatty(u32, [Var; 2]),
    /// It does not hold.
    Not(Formula),
    /// Two or more, which all hold.
    And(Vec<Formula>),
    /// It holds for some value of the variable.
    Exists(Var, Formula),
    /// It holds with the second variable in the place of the first. The second may be free in it too.
    Rename(Formula, Var, Var),
}

/// A translation of any use has far fewer formulas, and none so deep.
const MAX_FORMULAS: usize = 1 << 19;
const MAX_DEPTH: usize = 600;

/// Holds formulas and terms, and makes new ones.
#[derive(Clone)]
pub struct Logic {
    /// With the free variables of each in order, and its depth.
    nodes: IndexMap<Node, (Vec<Var>, usize)>,
    vars: u32,
    /// Whether a formula has been too large. All such are one, so what has been made of them since may be wrong.
    has_overflowed: bool,
    pub(crate) terms: Terms,
    /// The formula for each term that is compared with 0: as an equation or not.
    pub(crate) lowered: HashMap<(Term, bool), Formula>,
}

impl Default for Logic {
    fn default() -> Self {
        let first = [Node::Constant(false), Node::Constant(true), Node::TooLarge];
        let nodes = first.into_iter().map(|node| (node, (Vec::new(), 0))).collect();
        Self { nodes, vars: 0, has_overflowed: false, terms: Terms::default(), lowered: HashMap::new() }
    }
}

impl Logic {
    /// A variable that no formula has yet.
    pub fn fresh(&mut self) -> Var {
        self.vars += 1;
        Var(self.vars - 1)
    }

    /// What a formula says.
    pub fn node(&self, formula: Formula) -> &Node {
        self.nodes.get_index(formula.0 as usize).expect("a formula of this logic").0
    }

    /// Its free variables, in order.
    pub fn free(&self, formula: Formula) -> &[Var] {
        &self.nodes[formula.0 as usize].0
    }

    /// All the forms that have been written.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.keys()
    }

    /// Whether no more can be written. Nothing may then be decided.
    pub fn is_full(&self) -> bool {
        self.has_overflowed || self.nodes.len() + self.terms.len() > MAX_FORMULAS
    }

    /// The formula of this form.
    pub fn formula(&mut self, node: Node) -> Formula {
        if let Some(known) = self.nodes.get_index_of(&node) {
            return Formula(known as u32);
        }
        let (mut free, inner) = match &node {
            Node::Constant(_) | Node::TooLarge => (Vec::new(), &[][..]),
            Node::Zero(sum, _) | Node::Natural(sum, _) => (sum.iter().map(|term| term.0).collect(), &[][..]),
            Node::Bits(_, vars) => (vars.to_vec(), &[][..]),
            Node::Power(var, _) => (vec![*var], &[][..]),
            Node::Beatty(_, vars) => (vars.to_vec(), &[][..]),
            Node::And(all) => (Vec::new(), &all[..]),
            Node::Not(one) | Node::Exists(_, one) | Node::Rename(one, ..) => {
                (Vec::new(), std::slice::from_ref(one))
            }
        };
        free.extend(inner.iter().flat_map(|&one| self.free(one)));
        if let Node::Exists(bound, _) | Node::Rename(_, bound, _) = &node {
            free.retain(|var| var != bound);
        }
        if let Node::Rename(.., to) = &node {
            free.push(*to);
        }
        free.sort_unstable();
        free.dedup();
        let depth = 1 + inner.iter().map(|one| self.nodes[one.0 as usize].1).max().unwrap_or(0);
        if depth > MAX_DEPTH || self.is_full() || inner.contains(&Formula::TOO_LARGE) {
            self.has_overflowed = true;
            return Formula::TOO_LARGE;
        }
        Formula(self.nodes.insert_full(node, (free, depth)).0 as u32)
    }

    /// It does not hold.
    pub fn not(&mut self, formula: Formula) -> Formula {
        match *self.node(formula) {
            Node::Constant(truth) => Formula::of(!truth),
            Node::Not(inner) => inner,
            _ => self.formula(Node::Not(formula)),
        }
    }

    /// All of them hold.
    pub fn all(&mut self, formulas: impl IntoIterator<Item = Formula>) -> Formula {
        let mut all = Vec::new();
        for formula in formulas {
            match self.node(formula) {
                Node::Constant(true) => {}
                Node::Constant(false) => return Formula::FALSE,
                Node::And(more) => all.extend(more),
                _ => all.push(formula),
            }
        }
        all.sort_unstable();
        all.dedup();
        let has = |one: &Formula| all.binary_search(one).is_ok();
        let follows =
            |one: &Formula| has(one) || matches!(self.node(*one), Node::And(own) if own.iter().all(has));
        let is_denied = |one: &Formula| matches!(self.node(*one), Node::Not(inner) if follows(inner));
        match all[..] {
            [] => Formula::TRUE,
            [only] => only,
            _ if all.iter().any(is_denied) => Formula::FALSE,
            _ => self.formula(Node::And(all)),
        }
    }

    /// At least one of them holds.
    pub fn any(&mut self, formulas: impl IntoIterator<Item = Formula>) -> Formula {
        let denied = Vec::from_iter(formulas.into_iter().map(|formula| self.not(formula)));
        let none = self.all(denied);
        self.not(none)
    }

    /// `yes` where the condition holds, and `no` elsewhere.
    pub fn either(&mut self, condition: Formula, yes: Formula, no: Formula) -> Formula {
        if yes == no {
            return yes;
        }
        let otherwise = self.not(condition);
        let cases = [self.all([condition, yes]), self.all([otherwise, no])];
        self.any(cases)
    }

    /// It holds for some values of these variables.
    pub fn exists(&mut self, vars: &[Var], formula: Formula) -> Formula {
        vars.iter().rev().fold(formula, |inner, &var| {
            if self.free(inner).contains(&var) { self.formula(Node::Exists(var, inner)) } else { inner }
        })
    }

    /// It holds with `to` in the place of `from`.
    pub fn rename(&mut self, formula: Formula, from: Var, to: Var) -> Formula {
        if from != to && self.free(formula).contains(&from) {
            self.formula(Node::Rename(formula, from, to))
        } else {
            formula
        }
    }
}
