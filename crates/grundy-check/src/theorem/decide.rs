//! The automaton of a predicate.

use std::rc::Rc;

use grundy_core::{Budget, Result};
use grundy_logic::{Formula, Logic, Node, Numeration, Proof, Var};
use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use super::arithmetic::{exponent, places};
use super::automaton::{Automata, Dfa, sorted};
use super::predicate::{Form, Predicate, Predicates, quantified};
use crate::Failure;

/// Why the numeration has no automaton for formulas of this form, if it has none.
pub fn obstacle(node: &Node, numeration: Numeration) -> Option<String> {
    let what = match *node {
        Node::TooLarge => return Some("a formula is too large to be decided".into()),
        Node::Bits(..) if numeration != Numeration::Base(2) => "operations on bits".into(),
        Node::Power(_, base) if exponent(numeration, base).is_none() => format!("the powers of {base}"),
        Node::Beatty(m, _)
            if !matches!((m, numeration), (1, Numeration::Zeckendorf) | (2, Numeration::Pell)) =>
        {
            format!("multiples of √{}", u128::from(m).pow(2) + 4)
        }
        _ => return None,
    };
    Some(format!("{what} cannot be decided in {numeration}"))
}

/// Keeps each automaton that it makes.
pub struct Decider<'a> {
    logic: &'a Logic,
    predicates: &'a Predicates<'a>,
    proof: &'a Proof,
    automata: Automata<'a>,
    of_formulas: HashMap<Formula, Rc<Dfa>>,
    of_predicates: HashMap<Predicate, Rc<Dfa>>,
    comparisons: HashMap<(Vec<BigInt>, BigInt), [Dfa; 2]>,
}

impl<'a> Decider<'a> {
    pub fn new(logic: &'a Logic, predicates: &'a Predicates, proof: &'a Proof, budget: &'a Budget) -> Self {
        let automata = Automata { numeration: proof.numeration, budget };
        let (of_formulas, of_predicates, comparisons) = Default::default();
        Self { logic, predicates, proof, automata, of_formulas, of_predicates, comparisons }
    }

    /// Values of its free variables at which it holds, if there are any.
    pub fn example(&mut self, predicate: Predicate) -> Result<Option<HashMap<Var, BigUint>>, Failure> {
        let dfa = self.predicate(predicate)?;
        if dfa.is_empty() {
            return Ok(None);
        }
        let mut example = HashMap::<Var, BigUint>::new();
        for (&letter, place) in dfa.shortest().iter().flatten().rev().zip(places(self.proof.numeration)) {
            self.automata.budget.poll()?;
            for (&var, digit) in dfa.vars.iter().zip(self.automata.digits(letter)) {
                *example.entry(var).or_default() += &place * digit;
            }
        }
        Ok(Some(example))
    }

    fn predicate(&mut self, predicate: Predicate) -> Result<Rc<Dfa>, Failure> {
        if let Some(known) = self.of_predicates.get(&predicate) {
            return Ok(known.clone());
        }
        let (automata, form) = (self.automata, self.predicates.form(predicate));
        let mut each =
            |all: &[Predicate]| all.iter().map(|&one| self.predicate(one)).collect::<Result<Vec<_>, _>>();
        let dfa = match form {
            Form::Plain(formula) => self.formula(*formula)?,
            Form::Holds { game, index, vars } => {
                let given = &self.proof.values[*game][*index];
                automata.restricted(&automata.table(&given.accepts, &given.next, vars)?)?.into()
            }
            Form::Not(inner) => automata.not(&*self.predicate(*inner)?)?.into(),
            Form::All(all) => join(automata, each(all)?)?,
            Form::Exists(vars, all) => eliminate(automata, vars.clone(), each(all)?)?,
        };
        self.of_predicates.insert(predicate, dfa.clone());
        Ok(dfa)
    }

    pub fn formula(&mut self, formula: Formula) -> Result<Rc<Dfa>, Failure> {
        if let Some(known) = self.of_formulas.get(&formula) {
            return Ok(known.clone());
        }
        let (logic, automata) = (self.logic, self.automata);
        let dfa = match logic.node(formula) {
            Node::Not(inner) => automata.not(&*self.formula(*inner)?)?.into(),
            Node::And(_) | Node::Exists(..) => {
                let ((vars, members), mut all) = (quantified(logic, formula), Vec::new());
                for member in members {
                    all.push(self.formula(member)?);
                }
                eliminate(automata, vars, all)?
            }
            &Node::Rename(inner, from, to) => {
                let inner = self.formula(inner)?;
                let tracks = Vec::from_iter(inner.vars.iter().map(|&var| if var == from { to } else { var }));
                automata.renamed(&inner, &tracks)?.into()
            }
            simple => self.simple(simple)?,
        };
        self.of_formulas.insert(formula, dfa.clone());
        Ok(dfa)
    }

    #[inline(never)]
    fn simple(&mut self, node: &Node) -> Result<Rc<Dfa>, Failure> {
        let automata = self.automata;
        if let Some(obstacle) = obstacle(node, automata.numeration) {
            return Err(Failure::Flaw(obstacle));
        }
        Ok(Rc::new(match node {
            Node::Constant(truth) => automata.constant(*truth)?,
            Node::Zero(sum, constant) | Node::Natural(sum, constant) => {
                let (vars, weights): (Vec<Var>, Vec<BigInt>) = sum.iter().cloned().unzip();
                let key = (weights, constant.clone());
                if !self.comparisons.contains_key(&key) {
                    self.comparisons.insert(key.clone(), automata.compare(&key.0, constant)?);
                }
                automata
                    .renamed(&self.comparisons[&key][usize::from(matches!(node, Node::Natural(..)))], &vars)?
            }
            Node::Bits(operation, vars) => automata.renamed(&automata.bits(*operation)?, vars)?,
            Node::Power(var, base) => {
                let exponent = exponent(automata.numeration, *base).expect("there is no obstacle");
                automata.renamed(&automata.powers(exponent)?, &[*var])?
            }
            Node::Beatty(_, vars) => automata.renamed(&automata.beatty()?, vars)?,
            _ => unreachable!("a formula that is made of others"),
        }))
    }
}

/// Where they all hold.
fn join(automata: Automata, mut all: Vec<Rc<Dfa>>) -> Result<Rc<Dfa>> {
    all.sort_by_key(|dfa| (dfa.vars.len(), dfa.accepts.len()));
    let Some((first, rest)) = all.split_first() else { return Ok(automata.constant(true)?.into()) };
    rest.iter().try_fold(first.clone(), |so_far, dfa| Ok(automata.and(&so_far, dfa)?.into()))
}

/// Where they all hold for some values of the variables. A variable goes as soon as those that have it are joined, and the
/// one that needs the fewest tracks goes first.
fn eliminate(automata: Automata, mut bound: Vec<Var>, mut all: Vec<Rc<Dfa>>) -> Result<Rc<Dfa>> {
    loop {
        let with = |var: Var| all.iter().filter(move |dfa| dfa.vars.contains(&var));
        bound.retain(|&var| with(var).next().is_some());
        let tracks = bound.iter().map(|&var| sorted(with(var).flat_map(|dfa| dfa.vars.iter().copied())));
        let Some(tracks) = tracks.min_by_key(Vec::len) else { return join(automata, all) };
        let (inside, outside): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|dfa| dfa.vars.iter().all(|var| tracks.contains(var)));
        let mut going = bound.clone();
        going.retain(|var| outside.iter().all(|dfa| !dfa.vars.contains(var)));
        all = outside;
        all.push(automata.exists(&going, &*join(automata, inside)?)?.into());
    }
}
