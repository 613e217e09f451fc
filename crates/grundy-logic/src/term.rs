//! Integers that depend on the variables. A comparison of two is a formula that has no term in it.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use indexmap::IndexMap;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use crate::{Formula, Logic, Node, Var};

/// An integer of some [`Logic`]. It may be negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Atom {
    If(Formula, Term, Term),
    /// The one value of the variable for which the formula holds. Where there is none, the term must not be used.
    Defined(Var, Formula),
    Var(Var),
}

/// Multiples of atoms, and a constant.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Sum(BTreeMap<Atom, BigInt>, BigInt);

/// The least and the greatest value, where they are known.
pub type Bounds = [Option<BigInt>; 2];

#[derive(Clone, Default)]
pub struct Terms {
    sums: IndexMap<Sum, Bounds>,
    /// The greatest value of a defined variable.
    most: HashMap<Var, BigInt>,
    /// The term for an operation on some terms.
    pub results: HashMap<(&'static str, [Term; 2]), Term>,
}

impl Terms {
    pub fn len(&self) -> usize {
        self.sums.len()
    }
}

impl Logic {
    fn sum(&self, term: Term) -> &Sum {
        self.terms.sums.get_index(term.0 as usize).expect("a term of this logic").0
    }

    /// Bounds that hold wherever it may be used.
    pub fn bounds(&self, term: Term) -> &Bounds {
        &self.terms.sums[term.0 as usize]
    }

    fn bounds_of_atom(&self, atom: Atom) -> Bounds {
        match atom {
            Atom::Var(_) => [Some(BigInt::ZERO), None],
            Atom::Defined(var, _) => [Some(BigInt::ZERO), self.terms.most.get(&var).cloned()],
            Atom::If(_, yes, no) => {
                let both = |end: usize| self.bounds(yes)[end].clone().zip(self.bounds(no)[end].clone());
                [both(0).map(|(a, b)| a.min(b)), both(1).map(|(a, b)| a.max(b))]
            }
        }
    }

    fn term(&mut self, mut sum: Sum) -> Term {
        sum.0.retain(|_, times| !times.is_zero());
        let bounds = [0, 1].map(|end| {
            sum.0.iter().try_fold(sum.1.clone(), |total, (&atom, times)| {
                Some(
                    total
                        + self.bounds_of_atom(atom)[end ^ usize::from(times.is_negative())].as_ref()? * times,
                )
            })
        });
        Term(self.terms.sums.insert_full(sum, bounds).0 as u32)
    }

    fn atom(&mut self, atom: Atom) -> Term {
        self.term(Sum([(atom, BigInt::one())].into(), BigInt::ZERO))
    }

    /// A constant.
    pub fn number(&mut self, number: impl Into<BigInt>) -> Term {
        self.term(Sum(BTreeMap::new(), number.into()))
    }

    /// A variable.
    pub fn var(&mut self, var: Var) -> Term {
        self.atom(Atom::Var(var))
    }

    /// Its value, if it is a constant.
    pub fn constant(&self, term: Term) -> Option<&BigInt> {
        Some(self.sum(term)).filter(|sum| sum.0.is_empty()).map(|sum| &sum.1)
    }

    /// Its multiples of variables and its constant, if it has nothing else.
    pub fn linear(&self, term: Term) -> Option<(Vec<(Var, BigInt)>, &BigInt)> {
        let var = |(atom, times): (&Atom, &BigInt)| {
            if let Atom::Var(var) = atom { Some((*var, times.clone())) } else { None }
        };
        Some((self.sum(term).0.iter().map(var).collect::<Option<_>>()?, &self.sum(term).1))
    }

    /// The variable, if it is just one.
    pub fn as_var(&self, term: Term) -> Option<Var> {
        let (vars, constant) = self.linear(term)?;
        matches!(&vars[..], [(_, times)] if times.is_one() && constant.is_zero()).then(|| vars[0].0)
    }

    /// `a + times * b`.
    pub fn add_times(&mut self, a: Term, times: impl Into<BigInt>, b: Term) -> Term {
        let (mut sum, times, Sum(atoms, constant)) = (self.sum(a).clone(), times.into(), self.sum(b));
        atoms.iter().for_each(|(&atom, own)| *sum.0.entry(atom).or_default() += own * &times);
        sum.1 += constant * times;
        self.term(sum)
    }

    /// `times * term + constant`.
    pub fn affine(&mut self, times: impl Into<BigInt>, term: Term, constant: impl Into<BigInt>) -> Term {
        let constant = self.number(constant);
        self.add_times(constant, times, term)
    }

    /// `yes` where the condition holds, and `no` elsewhere.
    pub fn choose(&mut self, condition: Formula, yes: Term, no: Term) -> Term {
        match condition.constant() {
            Some(truth) => [no, yes][usize::from(truth)],
            None if yes == no => yes,
            None => self.atom(Atom::If(condition, yes, no)),
        }
    }

    /// The natural number for which a formula holds, where there is just one. It is no more than `most`.
    pub fn define(
        &mut self,
        most: Option<BigInt>,
        formula: impl FnOnce(&mut Self, Var, Term) -> Formula,
    ) -> Term {
        let var = self.fresh();
        let term = self.var(var);
        let formula = formula(self, var, term);
        self.terms.most.extend(most.map(|most| (var, most)));
        self.atom(Atom::Defined(var, formula))
    }

    /// A formula about a variable that has the value of the term. It is false where the term is negative.
    pub fn with_var(&mut self, term: Term, formula: impl FnOnce(&mut Self, Var) -> Formula) -> Formula {
        if let Some(var) = self.as_var(term) {
            return formula(self, var);
        }
        let var = self.fresh();
        let own = self.var(var);
        let both = [self.equal(own, term), formula(self, var)];
        let both = self.all(both);
        self.exists(&[var], both)
    }

    /// `a == b`.
    pub fn equal(&mut self, a: Term, b: Term) -> Formula {
        let difference = self.add_times(a, -1, b);
        self.lower(difference, true)
    }

    /// `a <= b`.
    pub fn at_most(&mut self, a: Term, b: Term) -> Formula {
        let difference = self.add_times(b, -1, a);
        self.lower(difference, false)
    }

    /// `a < b`.
    pub fn less(&mut self, a: Term, b: Term) -> Formula {
        let not_less = self.at_most(b, a);
        self.not(not_less)
    }

    /// `term >= 0`.
    pub fn is_natural(&mut self, term: Term) -> Formula {
        self.lower(term, false)
    }

    /// `term == 0`.
    pub fn is_zero(&mut self, term: Term) -> Formula {
        self.lower(term, true)
    }

    /// A condition in the term, with the terms that it is where that holds and where it does not.
    pub fn cases(&mut self, term: Term) -> Option<(Formula, [Term; 2])> {
        let Sum(atoms, constant) = self.sum(term).clone();
        let condition = atoms
            .keys()
            .filter_map(|atom| if let Atom::If(own, ..) = atom { Some(*own) } else { None })
            .max()?;
        let case = |holds: bool| {
            let start = self.number(constant.clone());
            atoms.iter().fold(start, |total, (&atom, times)| {
                let own = match atom {
                    Atom::If(own, yes, no) if own == condition => [no, yes][usize::from(holds)],
                    _ => self.atom(atom),
                };
                self.add_times(total, times.clone(), own)
            })
        };
        Some((condition, [true, false].map(case)))
    }

    /// That it is 0, or else that it is not negative.
    fn lower(&mut self, term: Term, is_equation: bool) -> Formula {
        let [least, most] = self.bounds(term);
        if most.as_ref().is_some_and(Signed::is_negative)
            || is_equation && least.as_ref().is_some_and(Signed::is_positive)
        {
            return Formula::FALSE;
        } else if least.as_ref().is_some_and(|least| !least.is_negative()) && (!is_equation || least == most)
        {
            return Formula::TRUE;
        } else if let Some(&known) = self.lowered.get(&(term, is_equation)) {
            return known;
        } else if self.is_full() {
            return Formula::TOO_LARGE;
        }
        let formula = stacker::maybe_grow(64 << 10, 1 << 20, || self.lower_afresh(term, is_equation));
        self.lowered.insert((term, is_equation), formula);
        formula
    }

    /// The conditions come out first, since a definition may have no value outside its own case.
    fn lower_afresh(&mut self, term: Term, is_equation: bool) -> Formula {
        if let Some((condition, cases)) = self.cases(term) {
            let [yes, no] = cases.map(|case| self.lower(case, is_equation));
            return self.either(condition, yes, no);
        }
        let Some((mut vars, constant)) = self.linear(term) else {
            let mut sum = self.sum(term).clone();
            let Some((Atom::Defined(var, definition), times)) = sum.0.pop_first() else {
                unreachable!("a definition")
            };
            let rest = self.term(sum.clone());
            let other = self.affine(-&times, rest, 0);
            if let Some(other) = self.as_var(other).filter(|_| is_equation && times.abs().is_one()) {
                return self.rename(definition, var, other);
            }
            sum.0.insert(Atom::Var(var), times);
            let plain = self.term(sum);
            let both = [definition, self.lower(plain, is_equation)];
            let both = self.all(both);
            return self.exists(&[var], both);
        };
        let mut divisor = vars.iter().fold(BigInt::ZERO, |all, (_, times)| all.gcd(times));
        let is_turned = vars[0].1.is_negative();
        if is_equation && !constant.is_multiple_of(&divisor) {
            return Formula::FALSE;
        }
        // With its first multiple made positive, an inequality is the denial of another.
        let mut constant = constant.div_floor(&divisor);
        if is_turned {
            (divisor, constant) = (-divisor, -constant - u8::from(!is_equation));
        }
        vars.iter_mut().for_each(|(_, times)| *times /= &divisor);
        let formula = self.formula(if is_equation {
            Node::Zero(vars, constant)
        } else {
            Node::Natural(vars, constant)
        });
        if is_turned && !is_equation { self.not(formula) } else { formula }
    }

    /// The formula with a natural number in the place of a variable.
    pub fn substitute(&mut self, formula: Formula, var: Var, by: Term) -> Formula {
        if !self.free(formula).contains(&var) {
            return formula;
        }
        self.with_var(by, |logic, own| logic.rename(formula, var, own))
    }

    /// The same for a term.
    pub fn substitute_in(&mut self, term: Term, var: Var, by: Term) -> Term {
        self.replace(term, (var, by), &mut HashMap::new())
    }

    fn replace(&mut self, term: Term, (var, by): (Var, Term), done: &mut HashMap<Term, Term>) -> Term {
        if let Some(&known) = done.get(&term) {
            return known;
        }
        let Sum(atoms, constant) = self.sum(term).clone();
        let mut total = self.number(constant);
        for (atom, times) in atoms {
            let new = match atom {
                Atom::Var(own) if own == var => by,
                Atom::If(condition, yes, no) => {
                    let [yes, no] = [yes, no].map(|case| {
                        stacker::maybe_grow(64 << 10, 1 << 20, || self.replace(case, (var, by), done))
                    });
                    let condition = self.substitute(condition, var, by);
                    self.choose(condition, yes, no)
                }
                Atom::Defined(own, definition) if self.free(definition).contains(&var) => {
                    self.define(self.terms.most.get(&own).cloned(), |logic, new, _| {
                        let renamed = logic.rename(definition, own, new);
                        logic.substitute(renamed, var, by)
                    })
                }
                _ => self.atom(atom),
            };
            total = self.add_times(total, times, new);
        }
        *done.entry(term).or_insert(total)
    }
}
