//! Each way in which a proof could fail, as a predicate that must never hold.
//!
//! The *domain* of a game is the set of its positions to which the proof gives a value. The start of the statement is treated
//! as one more move: from the free names, where they are in their range.
//!
//! A comparison of a term that has no value is false. So what is needed of a term is always asked for, and never inferred
//! from the failure of its opposite.

use grundy_core::{Budget, Error, Result};
use grundy_logic::{
    Bitwise, Encoding, Expected, Fault, Formula, Measure, Move, Node, Numeration, Proof, Statement, Term, Var,
};
use num_bigint::BigInt;

use super::automaton::sorted;
use super::predicate::{Form, Predicate, Predicates};
use super::shape;
use crate::Failure;

/// No automaton compares a number with its logarithm, so that is done value by value, up to this one.
const MAX_LOGARITHM: usize = 64;

/// Something that must never happen.
pub struct Condition {
    /// Where it happens.
    pub failures: Predicate,
    /// The game at whose positions it would. Without one, it is at the free names.
    pub game: Option<usize>,
    /// What happens.
    pub words: String,
}

/// A position that a move leads to, with a variable for each argument.
#[derive(Clone)]
struct Target {
    game: usize,
    vars: Vec<Var>,
    /// That those of them which are new equal their arguments.
    equations: Vec<Formula>,
}

/// Where some moves start.
struct Source {
    game: Option<usize>,
    vars: Vec<Var>,
    domain: Predicate,
}

struct Writer<'a, 'b> {
    statement: &'b mut Statement,
    proof: &'b Proof,
    predicates: Predicates<'a>,
    conditions: Vec<Condition>,
    /// With a graph, the variable for a value, and for a greater one.
    value: Var,
    greater: Var,
}

/// All the conditions. Each may take for granted that those before it hold.
pub fn of<'a>(
    statement: &mut Statement,
    proof: &Proof,
    budget: &'a Budget,
) -> Result<(Predicates<'a>, Vec<Condition>), Failure> {
    shape::check(statement, proof).map_err(Failure::Flaw)?;
    let [value, greater] = [(); 2].map(|()| statement.logic.fresh());
    let predicates = Predicates::new(budget);
    let mut writer = Writer { statement, proof, predicates, conditions: Vec::new(), value, greater };
    let games = 0..proof.values.len();
    games.clone().try_for_each(|game| writer.one_value(game))?;
    games.clone().try_for_each(|game| writer.game(game))?;
    writer.theorem()?;
    if writer.statement.logic.is_full() {
        return Err(Failure::Flaw("the formulas are too large to be decided".into()));
    }
    Ok((writer.predicates, writer.conditions))
}

impl Writer<'_, '_> {
    fn forbid(&mut self, game: Option<usize>, all: &[Predicate], words: impl Into<String>) -> Result<()> {
        let failures = self.predicates.all(all)?;
        self.conditions.push(Condition { failures, game, words: words.into() });
        Ok(())
    }

    /// The number of sets for each game, unless the values are a graph.
    fn sets(&self) -> Option<usize> {
        let count = self.proof.values.first().map_or(2, Vec::len);
        matches!(self.proof.encoding, Encoding::Sets | Encoding::Capped).then_some(count)
    }

    /// The value that stands for itself and all above it.
    fn cap(&self) -> Option<usize> {
        self.sets().filter(|_| self.proof.encoding == Encoding::Capped).map(|count| count - 1)
    }

    fn in_set(&mut self, game: usize, vars: &[Var], index: usize) -> Result<Predicate> {
        self.predicates.add(Form::Holds { game, index, vars: vars.to_vec() })
    }

    fn in_graph(&mut self, game: usize, vars: &[Var], value: Var) -> Result<Predicate> {
        self.in_set(game, &[vars, &[value]].concat(), 0)
    }

    fn in_domain(&mut self, game: usize, vars: &[Var]) -> Result<Predicate> {
        let Some(count) = self.sets() else {
            let graph = self.in_graph(game, vars, self.value)?;
            return self.predicates.exists(&[self.value], &[graph]);
        };
        let sets = (0..count).map(|index| self.in_set(game, vars, index)).collect::<Result<Vec<_>>>()?;
        self.predicates.any(&sets)
    }

    /// That the variable for a value stands for this one.
    fn value_is(&mut self, value: usize) -> Result<Predicate> {
        let number =
            if self.proof.encoding == Encoding::Powers { BigInt::from(1) << value } else { value.into() };
        let own = self.statement.logic.var(self.value);
        self.equals(own, number)
    }

    fn equals(&mut self, term: Term, number: BigInt) -> Result<Predicate> {
        let number = self.statement.logic.number(number);
        self.predicates.plain(self.statement.logic.equal(term, number))
    }

    /// That the variable for a value stands for one.
    fn is_value(&mut self) -> Result<Predicate> {
        self.predicates.plain(match self.proof.encoding {
            Encoding::Powers => self.statement.logic.formula(Node::Power(self.value, 2)),
            _ => Formula::TRUE,
        })
    }

    /// That the graph gives the position more than the variable for a value.
    fn exceeds_value(&mut self, game: usize, vars: &[Var]) -> Result<Predicate> {
        let [value, greater] = [self.value, self.greater].map(|var| self.statement.logic.var(var));
        let less = self.predicates.plain(self.statement.logic.less(value, greater))?;
        let graph = self.in_graph(game, vars, self.greater)?;
        self.predicates.exists(&[self.greater], &[graph, less])
    }

    /// No position has two values.
    fn one_value(&mut self, game: usize) -> Result<()> {
        const WORDS: &str = "the proof gives two values";
        let vars = &self.statement.games[game].position.clone();
        let Some(count) = self.sets() else {
            let (graph, exceeds) = (self.in_graph(game, vars, self.value)?, self.exceeds_value(game, vars)?);
            if self.proof.encoding == Encoding::Powers {
                let is_value = self.is_value()?;
                let other = self.predicates.not(is_value)?;
                self.forbid(Some(game), &[graph, other], "the proof gives a number that is no power of two")?;
            }
            return self.forbid(Some(game), &[graph, exceeds], WORDS);
        };
        let mut earlier = self.in_set(game, vars, 0)?;
        for index in 1..count {
            let set = self.in_set(game, vars, index)?;
            self.forbid(Some(game), &[earlier, set], WORDS)?;
            earlier = self.predicates.any(&[earlier, set])?;
        }
        Ok(())
    }

    /// A formula of the statement, which may speak only of these variables.
    fn about(&mut self, formula: Formula, vars: &[Var]) -> Result<Predicate, Failure> {
        if !self.statement.logic.free(formula).iter().all(|var| vars.contains(var)) {
            return Err(Failure::Flaw("the statement has a variable that belongs nowhere".into()));
        }
        Ok(self.predicates.plain(formula)?)
    }

    fn no_faults(&mut self, source: &Source, faults: &[Fault]) -> Result<(), Failure> {
        for Fault { condition, words } in faults {
            let fault = self.about(*condition, &source.vars)?;
            self.forbid(source.game, &[source.domain, fault], format!("there is a fault: {words}"))?;
        }
        Ok(())
    }

    /// The parts of a move, each of whose arguments must be a natural number.
    fn targets(&mut self, source: &Source, one: &Move) -> Result<Vec<Target>, Failure> {
        let (mut targets, known) = (Vec::new(), [&source.vars[..], &one.choices].concat());
        for part in &one.parts {
            let mut target = Target { game: part.game, vars: Vec::new(), equations: Vec::new() };
            for &argument in &part.arguments {
                let logic = &mut self.statement.logic;
                if let Some(var) = logic.as_var(argument).filter(|var| known.contains(var)) {
                    target.vars.push(var);
                    continue;
                }
                let var = logic.fresh();
                let own = logic.var(var);
                let equation = logic.equal(own, argument);
                let is_natural = logic.exists(&[var], equation);
                let both = [one.guard, logic.not(is_natural)];
                let both = logic.all(both);
                let escapes = logic.exists(&one.choices, both);
                let escapes = self.about(escapes, &source.vars)?;
                let words = format!("{} has an argument that is no natural number", source.result());
                self.forbid(source.game, &[source.domain, escapes], words)?;
                target.vars.push(var);
                target.equations.push(equation);
            }
            targets.push(target);
        }
        Ok(targets)
    }

    /// That the move leads to these of its parts, and the variables that this adds to those of the source.
    fn leads_to(
        &mut self,
        source: &Source,
        one: &Move,
        targets: &[Target],
    ) -> Result<(Predicate, Vec<Var>), Failure> {
        let vars = targets.iter().flat_map(|target| &target.vars);
        let new = Vec::from_iter(vars.copied().filter(|var| !source.vars.contains(var)));
        let hidden = Vec::from_iter(one.choices.iter().copied().filter(|var| !new.contains(var)));
        let logic = &mut self.statement.logic;
        let all = logic.all(targets.iter().flat_map(|target| target.equations.clone()).chain([one.guard]));
        let relation = logic.exists(&hidden, all);
        Ok((self.about(relation, &[&source.vars[..], &new].concat())?, sorted(new)))
    }

    fn measure(&mut self, measure: &Measure, game: usize, vars: &[Var]) -> Result<Term, Failure> {
        let arguments = Vec::from_iter(vars.iter().map(|&var| self.statement.logic.var(var)));
        // The user's rank has its names replaced one at a time.
        let is_clash = matches!(measure, Measure::Given(_))
            && self.statement.names.iter().any(|name| vars.contains(&name.1));
        let term = self.statement.measure(measure, game, &arguments).filter(|_| !is_clash);
        term.ok_or_else(|| Failure::Flaw("a measure of the rank does not suit its game".into()))
    }

    /// That some row of the rank falls and stays natural, and those before it stay the same.
    fn falls(&mut self, game: usize, vars: &[Var], target: &Target) -> Result<Predicate, Failure> {
        let mut falls = Formula::FALSE;
        for row in self.proof.rank.iter().rev() {
            let before = self.measure(&row[game], game, vars)?;
            let after = self.measure(&row[target.game], target.game, &target.vars)?;
            let logic = &mut self.statement.logic;
            let above = logic.affine(1, after, 1);
            let (here, later) = (
                [logic.at_most(above, before), logic.is_natural(after)],
                [logic.equal(before, after), falls],
            );
            let cases = [logic.all(here), logic.all(later)];
            falls = logic.any(cases);
        }
        self.about(falls, &[vars, &target.vars].concat())
    }

    /// What keeps the sum of the move's parts from having a value here.
    fn obstacle_to_sum(&self, one: &Move) -> Option<&'static str> {
        let adds = match self.proof.encoding {
            Encoding::Sets => true,
            Encoding::Graph => self.proof.numeration == Numeration::Base(2),
            Encoding::Capped | Encoding::Powers => false,
        };
        if one.parts.len() <= 1 && one.parts.iter().all(|part| part.copies == 1) {
            None
        } else if self.statement.misere {
            Some("values do not add in misère play")
        } else if shape::has_verdicts(self.statement) {
            Some("a game can end with WIN or LOSS")
        } else if !adds && one.parts.iter().filter(|part| part.copies % 2 == 1).count() > 1 {
            Some("values in this encoding cannot be added")
        } else {
            None
        }
    }

    /// With sets, where the sum has each value from 0 on. With a graph, only where it has that of the variable for a value.
    fn values_of_sum(&mut self, targets: &[Target]) -> Result<Vec<Predicate>> {
        let of_empty_sum = usize::from(self.statement.misere);
        let Some(count) = self.sets() else {
            let Some((first, rest)) = targets.split_first() else {
                return Ok(vec![self.value_is(of_empty_sum)?]);
            };
            let mut total = if rest.is_empty() { self.value } else { self.statement.logic.fresh() };
            let mut sum = self.in_graph(first.game, &first.vars, total)?;
            for (place, target) in rest.iter().enumerate() {
                let logic = &mut self.statement.logic;
                let (own, next) =
                    (logic.fresh(), if place + 1 == rest.len() { self.value } else { logic.fresh() });
                let xor =
                    self.predicates.plain(logic.formula(Node::Bits(Bitwise::Xor, [total, own, next])))?;
                let graph = self.in_graph(target.game, &target.vars, own)?;
                (sum, total) = (self.predicates.exists(&[total, own], &[sum, graph, xor])?, next);
            }
            return Ok(vec![sum]);
        };
        // An XOR of values is below this power of two.
        let values = 0..count.next_power_of_two().max(2);
        let Some((first, rest)) = targets.split_first() else {
            return values.map(|value| self.predicates.plain(Formula::of(value == of_empty_sum))).collect();
        };
        let mut sums = (0..count)
            .map(|value| self.in_set(first.game, &first.vars, value))
            .collect::<Result<Vec<_>>>()?;
        for target in rest {
            let mut longer = Vec::new();
            for value in values.clone() {
                let mut ways = Vec::new();
                for own in (0..count).filter(|own| own ^ value < sums.len()) {
                    let set = self.in_set(target.game, &target.vars, own)?;
                    ways.push(self.predicates.all(&[sums[own ^ value], set])?);
                }
                longer.push(self.predicates.any(&ways)?);
            }
            sums = longer;
        }
        sums.resize(values.len(), self.predicates.plain(Formula::FALSE)?);
        Ok(sums)
    }

    /// Requires that the move stays in the domains, lowers the rank and leads to something that has a value. Gives where it
    /// reaches each value, in the manner of [`Self::values_of_sum`], or nothing if it may never be made.
    fn follow(&mut self, source: &Source, one: &Move) -> Result<Vec<Predicate>, Failure> {
        let targets = self.targets(source, one)?;
        for target in &targets {
            let (leads, _) = self.leads_to(source, one, std::slice::from_ref(target))?;
            let inside = self.in_domain(target.game, &target.vars)?;
            let outside = self.predicates.not(inside)?;
            let words = format!("the proof gives no value to a part of {}", source.result());
            self.forbid(source.game, &[source.domain, leads, outside], words)?;
            if let Some(game) = source.game {
                let falls = self.falls(game, &source.vars, target)?;
                let stays = self.predicates.not(falls)?;
                self.forbid(
                    source.game,
                    &[source.domain, leads, stays],
                    "the rank does not fall to a part of an option",
                )?;
            }
        }
        // Two copies of a position cancel.
        let odd = targets.into_iter().zip(&one.parts).filter(|(_, part)| part.copies % 2 == 1);
        let odd = Vec::from_iter(odd.map(|(target, _)| target));
        let (leads, new) = self.leads_to(source, one, &odd)?;
        if let Some(obstacle) = self.obstacle_to_sum(one) {
            self.forbid(
                source.game,
                &[source.domain, leads],
                format!("{} is a sum, but {obstacle}", source.result()),
            )?;
            return Ok(Vec::new());
        }
        let sums = self.values_of_sum(&odd)?;
        Ok(sums.into_iter().map(|sum| self.predicates.exists(&new, &[leads, sum])).collect::<Result<_>>()?)
    }

    /// In the domain the rules have no fault, play stays there and ends, and each value is the mex of those of the options.
    fn game(&mut self, game: usize) -> Result<(), Failure> {
        let rules = self.statement.games[game].clone();
        let vars = &rules.position;
        let source = Source { game: Some(game), vars: vars.clone(), domain: self.in_domain(game, vars)? };
        self.no_faults(&source, &rules.faults)?;
        let reached =
            rules.moves.iter().map(|one| self.follow(&source, one)).collect::<Result<Vec<_>, _>>()?;
        // A win, and an end in misère play, each count as an option of value 0.
        let logic = &mut self.statement.logic;
        let mut wins = rules.wins;
        if self.statement.misere {
            let movable = Vec::from_iter(rules.moves.iter().map(|one| logic.exists(&one.choices, one.guard)));
            let movable = logic.any(movable);
            wins = logic.not(movable);
        }
        let wins = self.about(wins, vars)?;
        let ways = |value: usize| Vec::from_iter(reached.iter().filter_map(|own| own.get(value).copied()));
        let Some(count) = self.sets() else {
            let both = [wins, self.value_is(0)?];
            let wins = self.predicates.all(&both)?;
            let option = self.predicates.any(&[ways(0), vec![wins]].concat())?;
            let (own, no_option) = (self.in_graph(game, vars, self.value)?, self.predicates.not(option)?);
            self.forbid(source.game, &[own, option], "an option has the same value")?;
            let missing = [self.exceeds_value(game, vars)?, self.is_value()?, no_option];
            return Ok(self.forbid(source.game, &missing, "a lower value is that of no option")?);
        };
        let mut higher = source.domain;
        for value in 0..self.cap().unwrap_or(count) {
            let option =
                self.predicates.any(&[ways(value), Vec::from_iter((value == 0).then_some(wins))].concat())?;
            let (own, no_option) = (self.in_set(game, vars, value)?, self.predicates.not(option)?);
            self.forbid(source.game, &[own, option], format!("an option has the same value, {value}"))?;
            higher = self.predicates.without(higher, own)?;
            self.forbid(
                source.game,
                &[higher, no_option],
                format!("the lower value {value} is that of no option"),
            )?;
        }
        Ok(())
    }

    /// The statement's condition holds with each value that the start may have.
    fn meets(
        &mut self,
        (holds, value): (Formula, Var),
        source: &Source,
        values: &[Predicate],
    ) -> Result<(), Failure> {
        if self.proof.encoding == Encoding::Powers || source.vars.contains(&value) {
            return Err(Failure::Flaw("a condition cannot be checked with these values".into()));
        }
        for (number, &has) in values.iter().enumerate() {
            let (is_graph, is_cap, logic) =
                (self.sets().is_none(), self.cap() == Some(number), &mut self.statement.logic);
            let (own, given) =
                (logic.var(value), if is_graph { logic.var(self.value) } else { logic.number(number) });
            let both =
                [if is_cap { logic.at_most(given, own) } else { logic.equal(given, own) }, logic.not(holds)];
            let both = logic.all(both);
            let fails = logic.exists(&[value], both);
            let fails = self.about(fails, &[&source.vars[..], &[self.value]].concat())?;
            self.forbid(None, &[has, fails], "the start does not meet the condition")?;
        }
        Ok(())
    }

    /// In the range the statement has no fault, and the start has a value, which is the expected one.
    fn theorem(&mut self) -> Result<(), Failure> {
        const WORDS: &str = "the start does not have the value of the formula";
        let vars = Vec::from_iter(self.statement.names.iter().map(|name| name.1));
        let range = self.about(self.statement.range, &vars)?;
        let source = Source { game: None, vars, domain: range };
        self.no_faults(&source, &self.statement.faults.clone())?;
        let start =
            Move { choices: Vec::new(), guard: self.statement.range, parts: self.statement.start.clone() };
        let values = self.follow(&source, &start)?;
        if let Some(condition) = self.statement.condition {
            self.meets(condition, &source, &values)?;
        }
        // Without values, a condition already says that the range is empty.
        let (Some(expected), Some(&first)) = (self.statement.expected, values.first()) else { return Ok(()) };
        let (term, shift) = match expected {
            Expected::Value(term) => (term, None),
            Expected::Power(term, shift) if shift <= u16::MAX.into() => (term, Some(shift as usize)),
            Expected::Power(..) => {
                return Err(Error::budget("the formula has too large a power of two").into());
            }
            Expected::Loses(formula) => {
                let both = [first, if self.sets().is_some() { range } else { self.value_is(0)? }];
                let (loses, said) =
                    (self.predicates.exists(&[self.value], &both)?, self.about(formula, &source.vars)?);
                for (yes, no) in [(loses, said), (said, loses)] {
                    let differs = self.predicates.without(yes, no)?;
                    self.forbid(
                        None,
                        &[range, differs],
                        "the start does not have the outcome of the formula",
                    )?;
                }
                return Ok(());
            }
        };
        let number = |value: usize| shift.map_or(value.into(), |shift| BigInt::from(1) << (value + shift));
        if self.sets().is_some() {
            for (value, &has) in values.iter().enumerate() {
                if self.cap() == Some(value) {
                    self.forbid(
                        None,
                        &[has],
                        format!("the proof says only that the value is at least {value}"),
                    )?;
                } else {
                    let agrees = self.equals(term, number(value))?;
                    let differs = self.predicates.not(agrees)?;
                    self.forbid(None, &[has, differs], WORDS)?;
                }
            }
            return Ok(());
        }
        let agrees = if shift.is_some() == (self.proof.encoding == Encoding::Powers) {
            let logic = &mut self.statement.logic;
            let own = logic.var(self.value);
            let own = logic.affine(BigInt::from(1) << shift.unwrap_or(0), own, 0);
            self.predicates.plain(logic.equal(term, own))?
        } else {
            let mut cases = Vec::new();
            for value in 0..=MAX_LOGARITHM {
                let both = [self.value_is(value)?, self.equals(term, number(value))?];
                cases.push(self.predicates.all(&both)?);
            }
            self.predicates.any(&cases)?
        };
        let differs = self.predicates.not(agrees)?;
        Ok(self.forbid(None, &[first, differs], WORDS)?)
    }
}

impl Source {
    /// What its moves lead to.
    fn result(&self) -> &'static str {
        if self.game.is_some() { "an option" } else { "the start" }
    }
}
