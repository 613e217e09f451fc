//! The moves of a statement as automata, in one numeration.

use std::cell::Cell;

use grundy_automata::{Automata, Dfa};
use grundy_core::{Budget, Error, ErrorKind, Result};
use grundy_logic::{Formula, Move, Numeration, Statement, Term, Var};
use num_bigint::BigUint;

use crate::{Games, Parts};

/// The positions of each game that are compared with the rules, and the options that one of those may have.
const COMPARED: usize = 48;
const MAX_OPTIONS: usize = 2000;

/// A move whose choices have been taken out.
pub struct Step {
    /// It holds between a position and the arguments of the parts.
    pub relation: Dfa,
    /// Those arguments, but for any that are the position's own.
    pub targets: Vec<Var>,
    /// The copies, the game and the arguments of each.
    pub parts: Vec<(u64, usize, Vec<Var>)>,
}

pub struct Prover {
    pub automata: Automata,
    pub statement: Statement,
    /// For each game, its steps, and the positions at which it cannot be played, each set with its reason.
    pub steps: Vec<Vec<Step>>,
    pub faults: Vec<Vec<(Dfa, String)>>,
    /// From the names to the position of the family.
    pub start: Step,
    /// The variables for a value, and for others beside it.
    pub value: [Var; 3],
    /// The most values that have been learned at once, if that has been tried.
    pub learned: Cell<Option<usize>>,
    /// What has stopped a try, other than its steps.
    pub limit: Option<String>,
}

/// The step, and where one of its arguments is negative.
fn step(
    automata: &Automata,
    statement: &mut Statement,
    own: &[Var],
    Move { choices, guard, parts }: &Move,
) -> Result<(Step, Dfa)> {
    let logic = &mut statement.logic;
    let (mut all, mut naturals, mut made) = (vec![*guard], Vec::new(), Vec::<(Term, Var)>::new());
    let mut target = |&argument: &Term| {
        let known =
            logic.as_var(argument).or_else(|| made.iter().find(|own| own.0 == argument).map(|own| own.1));
        known.unwrap_or_else(|| {
            let var = logic.fresh();
            let term = logic.var(var);
            all.push(logic.equal(term, argument));
            naturals.push(logic.is_natural(argument));
            made.push((argument, var));
            var
        })
    };
    let parts = Vec::from_iter(
        parts
            .iter()
            .map(|part| (part.copies, part.game, Vec::from_iter(part.arguments.iter().map(&mut target)))),
    );
    let mut targets =
        Vec::from_iter(parts.iter().flat_map(|part| part.2.clone()).filter(|var| !own.contains(var)));
    targets.sort_unstable();
    targets.dedup();
    let hidden = Vec::from_iter(choices.iter().copied().filter(|var| !targets.contains(var)));
    let (all, is_natural) = (logic.all(all), logic.all(naturals));
    let is_negative = logic.not(is_natural);
    let is_negative = logic.all([*guard, is_negative]);
    let [relation, negative] =
        [(&hidden[..], all), (choices, is_negative)].map(|(hidden, formula)| logic.exists(hidden, formula));
    Ok((
        Step { relation: automata.decide(logic, relation)?, targets, parts },
        automata.decide(logic, negative)?,
    ))
}

impl Prover {
    /// An input error says why nothing can be proved.
    pub fn new(mut statement: Statement, numeration: Numeration, budget: &Budget) -> Result<Self> {
        let automata = Automata::new(numeration, budget);
        let names = Vec::from_iter(statement.names.iter().map(|name| name.1));
        let first = Move { choices: Vec::new(), guard: statement.range, parts: statement.start.clone() };
        let (start, negative) = step(&automata, &mut statement, &names, &first)?;
        if automata.decide(&statement.logic, statement.range)?.is_empty() {
            return Err(Error::input("no position is within the bounds"));
        }
        let decided = statement
            .faults
            .iter()
            .map(|fault| Ok((automata.decide(&statement.logic, fault.condition)?, &*fault.words)));
        for fault in decided.chain([Ok((negative, "the family has a negative number"))]) {
            let (condition, words): (Dfa, &str) = Result::<_>::from(fault)?;
            if let Some(point) = automata.first(&condition, &names) {
                let at =
                    statement.names.iter().zip(point).map(|((name, _), value)| format!(" {name}={value}"));
                return Err(Error::input(format!("{words}, at{}", String::from_iter(at))));
            }
        }
        let (mut steps, mut faults) = (Vec::new(), Vec::new());
        for game in statement.games.clone() {
            let decided = game
                .faults
                .iter()
                .map(|fault| Ok((automata.decide(&statement.logic, fault.condition)?, fault.words.clone())));
            let (mut own_faults, mut own_steps) = (decided.collect::<Result<Vec<_>>>()?, Vec::new());
            for one in &game.moves {
                let (step, negative) = step(&automata, &mut statement, &game.position, one)?;
                own_faults.push((negative, "an option has a negative number".into()));
                own_steps.extend((!step.relation.is_empty()).then_some(step));
            }
            own_faults.retain(|fault| !fault.0.is_empty());
            steps.push(own_steps);
            faults.push(own_faults);
        }
        let value = [(); 3].map(|()| statement.logic.fresh());
        Ok(Self { automata, statement, steps, faults, start, value, learned: Cell::new(None), limit: None })
    }

    pub fn games(&self) -> std::ops::Range<usize> {
        0..self.steps.len()
    }

    pub fn position(&self, game: usize) -> &[Var] {
        &self.statement.games[game].position
    }

    pub fn names(&self) -> Vec<Var> {
        self.statement.names.iter().map(|name| name.1).collect()
    }

    pub fn decide(&mut self, formula: impl FnOnce(&mut grundy_logic::Logic) -> Formula) -> Result<Dfa> {
        let formula = formula(&mut self.statement.logic);
        self.automata.decide(&self.statement.logic, formula)
    }

    /// A set of positions of a game, as one of a part.
    pub fn of_part(&self, set: &Dfa, (_, game, arguments): &(u64, usize, Vec<Var>)) -> Result<Dfa> {
        self.automata.rename(set, self.position(*game), arguments)
    }

    /// The first position of a set, as its call.
    pub fn example(&self, game: usize, set: &Dfa) -> Option<String> {
        self.automata.first(set, self.position(game)).map(|point| self.statement.games[game].call(point))
    }

    /// Does work that is given up after so many steps, or if it needs too much of anything else but time.
    pub fn within<T>(&mut self, steps: u64, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        let outer = self.automata.budget.clone();
        let steps = outer.steps_left().map_or(steps, |left| steps.min(left.max(0) as u64));
        self.automata.budget = outer.for_steps(steps, 1);
        let result = work(self);
        outer.spend(steps.saturating_add_signed(-self.automata.budget.steps_left().unwrap_or(0)));
        let inner = std::mem::replace(&mut self.automata.budget, outer);
        match result {
            Err(error) if error.kind() == ErrorKind::Budget => {
                self.limit = self.limit.take().or((!inner.is_out_of_steps()).then(|| error.message().into()));
                self.automata.budget.poll().map(|()| None)
            }
            other => other.map(Some),
        }
    }

    /// The options of one position that a relation allows, unless they are more than so many.
    pub fn options_by(
        &self,
        game: usize,
        point: &[BigUint],
        (step, relation): (&Step, &Dfa),
        most: usize,
    ) -> Result<Option<Vec<Parts>>> {
        let own = self.position(game);
        let found = self.automata.list(&self.automata.at(relation, own, point)?, &step.targets, most)?;
        Ok(found
            .map(|found| found.into_iter().map(|targets| self.option(game, point, step, &targets)).collect()))
    }

    /// The option that a step gives with these values of its targets.
    pub fn option(&self, game: usize, point: &[BigUint], step: &Step, targets: &[BigUint]) -> Parts {
        let known = self.position(game).iter().zip(point).chain(step.targets.iter().zip(targets));
        let value = |var: &Var| {
            known.clone().find(|own| own.0 == var).expect("a variable of the step").1.clone().into()
        };
        step.parts
            .iter()
            .map(|(copies, game, arguments)| (*copies, *game, arguments.iter().map(value).collect()))
            .collect()
    }

    /// Holds the translation to the rules as they are played, at small and large positions of these sets. Gives how many.
    pub fn compare(&mut self, domains: &[Dfa], games: &mut dyn Games) -> Result<usize> {
        let (mut rng, mut count) = (fastrand::Rng::with_seed(1), 0);
        for game in self.games() {
            let own = self.position(game).to_vec();
            // A rule that changes far out does so where a move is first legal, or first is not.
            let mut firsts = Vec::from_iter(self.automata.first(&domains[game], &own));
            for step in self.steps[game].iter().take(COMPARED / 4) {
                let legal = self.automata.join(&step.targets, vec![step.relation.clone()])?;
                let both = [
                    self.automata.and(&domains[game], &legal)?,
                    self.automata.but_not(&domains[game], &legal)?,
                ];
                firsts.extend(both.iter().filter_map(|set| self.automata.first(set, &own)));
            }
            let draw = |round: usize| {
                let end = [3, 8, 8, 24, 80, 1 << 10, 1 << 20, 1 << 44][round % 8];
                let mut point = Vec::from_iter(own.iter().map(|_| {
                    let is_small = round.is_multiple_of(5) && rng.bool();
                    BigUint::from(rng.u64(..if is_small { 2 } else { end }))
                }));
                match round % 3 {
                    0 => point.sort(),
                    1 => point.sort_by(|a, b| b.cmp(a)),
                    _ => {}
                }
                point
            };
            let drawn = (0..40 * COMPARED)
                .map(draw)
                .filter(|point| self.automata.contains(&domains[game], &own, point));
            let mut seen = hashbrown::HashSet::new();
            let points = firsts.into_iter().chain(drawn).filter(|point| seen.insert(point.clone()));
            for point in Vec::from_iter(points.take(COMPARED / self.games().len().min(4))) {
                count += usize::from(self.compare_at(game, &point, games)?);
            }
        }
        Ok(count)
    }

    /// The same at one position. It says whether its options are few enough for that.
    pub fn compare_at(&mut self, game: usize, point: &[BigUint], games: &mut dyn Games) -> Result<bool> {
        let wins = self.statement.games[game].wins;
        let wins = self.decide(|_| wins)?;
        let listed = self.steps[game]
            .iter()
            .map(|step| self.options_by(game, point, (step, &step.relation), MAX_OPTIONS));
        let Some(options) = listed.collect::<Result<Option<Vec<_>>>>()? else { return Ok(false) };
        let listed = (self.automata.contains(&wins, self.position(game), point), &options.concat()[..]);
        match games.agrees(game, point, listed, &self.automata.budget)? {
            Some(false) => {
                let call = self.statement.games[game].call(point);
                Err(Error::input(format!(
                    "the translation of the rules differs from them at {call}, which is a fault of grundy"
                )))
            }
            agreed => Ok(agreed.is_some()),
        }
    }
}

/// Holds the translation of a statement to the rules as they are played, at positions that a proof has. Gives how many.
pub fn compare_with_rules(
    statement: Statement,
    proof: &grundy_logic::Proof,
    games: &mut dyn Games,
    budget: &Budget,
) -> Result<usize> {
    let mut prover = Prover::new(statement, proof.numeration, budget)?;
    let claims = crate::claims::Claims::of(proof, &prover)?;
    let domains = prover.games().map(|game| claims.domain(game, &prover)).collect::<Result<Vec<_>>>()?;
    prover.compare(&domains, games)
}
