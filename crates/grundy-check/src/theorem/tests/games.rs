//! Ways to write statements and proofs by hand.

use grundy_logic::{
    Automaton, Encoding, Formula, Logic, Measure, Move, Numeration, Part, Proof, Rules, Statement, Term, Var,
};

use super::budget;
use crate::Failure;
use crate::theorem::arithmetic::places;
use crate::theorem::automaton::{letters, sorted};
use crate::theorem::decide::Decider;
use crate::theorem::predicate::Predicates;

pub const BINARY: Numeration = Numeration::Base(2);

/// The letters of a tuple, from the highest.
pub fn word(numeration: Numeration, numbers: &[u64]) -> Vec<usize> {
    let most = numbers.iter().copied().max().unwrap_or(0);
    let places = Vec::from_iter(
        places(numeration).map_while(|place| u64::try_from(place).ok().filter(|&place| place <= most)),
    );
    let mut rests = numbers.to_vec();
    let letter = |place: &u64| {
        let digits = rests.iter_mut().rev().map(|rest| std::mem::replace(rest, *rest % place) / place);
        digits.fold(0, |letter, digit| letter * numeration.radix() + digit as usize)
    };
    places.iter().rev().map(letter).collect()
}

pub fn holds(automaton: &Automaton, numeration: Numeration, numbers: &[u64]) -> bool {
    let letters = automaton.next.len() / automaton.accepts.len();
    let step = |state: usize, letter| automaton.next[state * letters + letter] as usize;
    automaton.accepts[word(numeration, numbers).into_iter().fold(0, step)]
}

pub fn empty_proof(numeration: Numeration, encoding: Encoding) -> Proof {
    Proof { numeration, encoding, values: Vec::new(), rank: Vec::new() }
}

/// The automaton of a formula, with a track for each of these variables, which are in order.
pub fn automaton(
    logic: &mut Logic,
    numeration: Numeration,
    formula: Formula,
    vars: &[Var],
) -> Result<Automaton, Failure> {
    let (budget, proof) = (budget(), empty_proof(numeration, Encoding::Sets));
    let dfa = Decider::new(logic, &Predicates::new(&budget), &proof, &budget).formula(formula)?;
    assert_eq!(sorted(vars.iter().chain(&dfa.vars).copied()), vars);
    let radix = numeration.radix();
    let digit =
        |letter: usize, var: &Var| letter / radix.pow(vars.binary_search(var).unwrap() as u32) % radix;
    let view = |letter| dfa.vars.iter().rev().fold(0, |own, var| own * radix + digit(letter, var));
    let views = Vec::from_iter((0..letters(numeration, vars.len())?).map(view));
    let arrows =
        (0..dfa.accepts.len() as u32).flat_map(|state| views.iter().map(move |&letter| (state, letter)));
    let next = arrows.map(|(state, letter)| dfa.step(state, letter)).collect();
    Ok(Automaton { tracks: vars.len(), accepts: dfa.accepts.clone(), next })
}

pub fn part(game: usize, arguments: &[Term]) -> Part {
    Part { copies: 1, game, arguments: arguments.to_vec() }
}

/// A statement about all positions of its first game, with a proof whose rank is the sum of the heaps.
#[derive(Clone)]
pub struct Case {
    pub statement: Statement,
    pub proof: Proof,
}

impl Case {
    /// The game has no moves yet, and the proof no values.
    pub fn new(heaps: usize, numeration: Numeration, encoding: Encoding) -> Self {
        let mut logic = Logic::default();
        let names = Vec::from_iter((0..heaps).map(|place| (format!("x{place}"), logic.fresh())));
        let start = vec![part(0, &Vec::from_iter(names.iter().map(|name| logic.var(name.1))))];
        let (games, rank, faults) = Default::default();
        let statement = Statement {
            logic,
            names,
            range: Formula::TRUE,
            start,
            games,
            expected: None,
            condition: None,
            rank,
            faults,
            misere: false,
        };
        let mut case =
            Self { statement, proof: Proof { rank: vec![vec![]], ..empty_proof(numeration, encoding) } };
        case.add_game(heaps);
        case
    }

    pub fn add_game(&mut self, heaps: usize) {
        let position = Vec::from_iter((0..heaps).map(|_| self.logic().fresh()));
        let pieces = format!("g({})", vec!["_"; heaps].join(",")).split('_').map(Into::into).collect();
        let rules = Rules {
            pieces,
            position,
            moves: vec![],
            wins: Formula::FALSE,
            has_verdicts: false,
            faults: vec![],
        };
        self.statement.games.push(rules);
        self.proof.values.push(Vec::new());
        self.proof.rank[0].push(Measure::Linear(vec![1; heaps], 0.into()));
    }

    pub fn logic(&mut self) -> &mut Logic {
        &mut self.statement.logic
    }

    pub fn heaps(&mut self, game: usize) -> Vec<Term> {
        self.statement.games[game].position.iter().map(|&var| self.statement.logic.var(var)).collect()
    }

    pub fn names(&mut self) -> Vec<Term> {
        self.statement.start[0].arguments.clone()
    }

    /// `make` has the heaps and then the choices.
    pub fn add_move(
        &mut self,
        game: usize,
        choices: usize,
        make: impl FnOnce(&mut Logic, &[Term]) -> (Formula, Vec<Part>),
    ) {
        let choices = Vec::from_iter((0..choices).map(|_| self.logic().fresh()));
        let terms = [self.heaps(game), choices.iter().map(|&var| self.logic().var(var)).collect()].concat();
        let (guard, parts) = make(self.logic(), &terms);
        self.statement.games[game].moves.push(Move { choices, guard, parts });
    }

    /// Take k times these amounts from the heaps of the first game, for any positive k or just for 1.
    pub fn add_subtraction(&mut self, amounts: &[i64], is_repeated: bool) {
        self.add_move(0, is_repeated.into(), |logic, terms| {
            let one = logic.number(1);
            let times = *terms.get(amounts.len()).unwrap_or(&one);
            let rests = Vec::from_iter(
                terms.iter().zip(amounts).map(|(&heap, amount)| logic.add_times(heap, -amount, times)),
            );
            let mut all = Vec::from_iter(rests.iter().map(|&rest| logic.is_natural(rest)));
            all.push(logic.at_most(one, times));
            (logic.all(all), vec![part(0, &rests)])
        });
    }

    /// Gives a game its next automaton. `make` has the heaps, and then the value if there is a track for it.
    pub fn add_automaton(&mut self, game: usize, make: impl FnOnce(&mut Logic, &[Term]) -> Formula) {
        let mut vars = self.statement.games[game].position.clone();
        if matches!(self.proof.encoding, Encoding::Graph | Encoding::Powers) {
            vars.push(self.logic().fresh());
        }
        let terms = Vec::from_iter(vars.iter().map(|&var| self.logic().var(var)));
        let formula = make(self.logic(), &terms);
        let automaton = automaton(&mut self.statement.logic, self.proof.numeration, formula, &vars).unwrap();
        self.proof.values[game].push(automaton);
    }

    /// Claims these values for a game, which are below `count` if they are sets.
    pub fn claim(&mut self, game: usize, count: usize, value: impl FnOnce(&mut Logic, &[Term]) -> Term) {
        let (heaps, encoding) = (self.heaps(game), self.proof.encoding);
        let value = value(self.logic(), &heaps);
        self.proof.values[game].clear();
        if matches!(encoding, Encoding::Graph | Encoding::Powers) {
            return self.add_automaton(game, |logic, terms| logic.equal(terms[heaps.len()], value));
        }
        for own in 0..count {
            let (is_cap, own) = (encoding == Encoding::Capped && own + 1 == count, self.logic().number(own));
            self.add_automaton(game, |logic, _| {
                if is_cap { logic.at_most(own, value) } else { logic.equal(own, value) }
            });
        }
    }

    /// Why it is no proof.
    pub fn flaw(&self) -> Option<String> {
        match crate::theorem::check(&mut self.statement.clone(), &self.proof, &budget()) {
            Ok(()) => None,
            Err(Failure::Flaw(flaw)) => Some(flaw),
            Err(Failure::Error(error)) => panic!("{error}"),
        }
    }
}

/// `term % modulus`.
pub fn modulo(logic: &mut Logic, term: Term, modulus: u32) -> Term {
    logic.remainder(term, &modulus.into())
}

/// `term == number`.
pub fn is(logic: &mut Logic, term: Term, number: u64) -> Formula {
    let number = logic.number(number);
    logic.equal(term, number)
}

/// The term, but 1 more where the heap is this number.
pub fn altered(logic: &mut Logic, term: Term, heap: Term, number: u64) -> Term {
    let there = is(logic, heap, number);
    let extra = logic.indicator(there);
    logic.add_times(term, 1, extra)
}
