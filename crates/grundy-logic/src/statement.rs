//! What is to be proved: a family of positions, the rules of the games that it reaches, and any formula for its values.

use num_bigint::BigInt;

use crate::{Formula, Logic, Measure, Term, Var};

/// Some copies of a position.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// At least 1.
    pub copies: u64,
    /// Its place in [`Statement::games`].
    pub game: usize,
    /// One for each variable of that game's position. A negative one is outside every proof.
    pub arguments: Vec<Term>,
}

/// For all values of the choices at which the guard holds, the sum of the parts is an option.
#[derive(Clone, Debug)]
pub struct Move {
    /// Variables of its own, which may be free in the guard and the parts.
    pub choices: Vec<Var>,
    /// It implies that there is no verdict.
    pub guard: Formula,
    /// With none, the move ends the game.
    pub parts: Vec<Part>,
}

/// Where the code does not come to its end, as at an exception. All else holds only where there is no fault.
#[derive(Clone, Debug)]
pub struct Fault {
    /// Where.
    pub condition: Formula,
    /// The line, and what happens.
    pub words: String,
}

/// A game whose positions are some natural numbers.
#[derive(Clone, Debug)]
pub struct Rules {
    /// Its call, cut where each of those numbers stands.
    pub pieces: Vec<String>,
    /// They are the free variables of all that follows, and of no other game.
    pub position: Vec<Var>,
    /// Every option comes from one of these.
    pub moves: Vec<Move>,
    /// Where the player to move has won. It counts as one option of value 0.
    pub wins: Formula,
    /// Whether its text has `WIN` or `LOSS`. It then has only outcomes, in normal play, and is in no sum. A loss has no option.
    pub has_verdicts: bool,
    /// Its faults.
    pub faults: Vec<Fault>,
}

impl Rules {
    /// Its call, with these in the places of the numbers.
    pub fn call(&self, arguments: impl IntoIterator<Item = impl ToString>) -> String {
        let mut arguments = arguments.into_iter().map(|argument| argument.to_string());
        self.pieces.iter().map(|piece| piece.clone() + &arguments.next().unwrap_or_default()).collect()
    }
}

/// What a formula says of each position of a family.
#[derive(Clone, Copy, Debug)]
pub enum Expected {
    /// Its value.
    Value(Term),
    /// 2 to the power of its value, times 2 to the power of this number. So a formula that goes below 0 is still whole.
    Power(Term, u32),
    /// Where it is a P-position.
    Loses(Formula),
}

/// A theorem that is still to be proved.
#[derive(Clone)]
pub struct Statement {
    /// It holds all the formulas and terms.
    pub logic: Logic,
    /// The free names. Their variables are the free ones of the range, the start, the formula, the rank and the faults.
    pub names: Vec<(String, Var)>,
    /// Their bounds.
    pub range: Formula,
    /// The position of the family, as a sum.
    pub start: Vec<Part>,
    /// All that play can reach from there.
    pub games: Vec<Rules>,
    /// Without one, the proof itself gives the values.
    pub expected: Option<Expected>,
    /// What is to hold between the names and this variable, which is the value. It comes in place of a formula.
    pub condition: Option<(Formula, Var)>,
    /// The user's rank, which speaks of the game of a [direct](Self::direct) start.
    pub rank: Vec<Term>,
    /// Those of the family, the bounds and the formula. None may occur in the range.
    pub faults: Vec<Fault>,
    /// In misère play a position with no option, and so the empty sum, has the value 1, and values do not add.
    pub misere: bool,
}

impl Statement {
    /// If the start is one position whose arguments are the names, each once: its game, and those names in its order.
    pub fn direct(&self) -> Option<(usize, Vec<Var>)> {
        let [Part { copies: 1, game, arguments }] = &self.start[..] else { return None };
        let vars: Vec<Var> =
            arguments.iter().map(|&argument| self.logic.as_var(argument)).collect::<Option<_>>()?;
        (vars.len() == self.names.len() && self.names.iter().all(|name| vars.contains(&name.1)))
            .then_some((*game, vars))
    }

    /// A measure of the position of a game that has these arguments, none of which has a name in it. It gives nothing for a
    /// measure that does not suit the game.
    pub fn measure(&mut self, measure: &Measure, game: usize, arguments: &[Term]) -> Option<Term> {
        let (direct, logic) = (self.direct(), &mut self.logic);
        let mut extreme = |end: usize| arguments.iter().copied().reduce(|a, b| logic.in_order(a, b)[end]);
        match measure {
            Measure::Linear(weights, constant) if weights.len() == arguments.len() => {
                let start = logic.number(BigInt::clone(constant));
                Some(
                    weights
                        .iter()
                        .zip(arguments)
                        .fold(start, |sum, (&weight, &own)| logic.add_times(sum, weight, own)),
                )
            }
            Measure::Linear(..) => None,
            Measure::Spread => {
                extreme(1).zip(extreme(0)).map(|(most, least)| logic.add_times(most, -1, least))
            }
            Measure::Given(place) => {
                let (names, rank) = (direct.filter(|direct| direct.0 == game)?.1, *self.rank.get(*place)?);
                Some(
                    names
                        .iter()
                        .zip(arguments)
                        .fold(rank, |term, (&name, &own)| logic.substitute_in(term, name, own)),
                )
            }
        }
    }
}
