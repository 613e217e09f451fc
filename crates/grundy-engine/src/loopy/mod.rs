//! Sums in which some games may repeat a position. Endless play is a draw.
//!
//! C. A. B. Smith, "Graphs and composite games" (1966); A. S. Fraenkel and Y. Yesha, "The generalized Sprague-Grundy
//! function and its invariance under certain mappings" (1986).
//!
//! A move to the value 0 can lead round a cycle for ever, so the first winning move is chosen to make progress. It is
//! in a game that cannot repeat, if there is such a move. Otherwise it is the one that leaves the least sum of values,
//! and then of depths. If the opponent has raised a value, the move back to it lowers the depth. If the opponent has
//! lowered one, the usual reply lowers another. So each round either uses up a move of a finite game or lowers
//! those sums. They depend on the position alone, so a player may ask afresh at each turn.

pub(crate) mod arena;
mod gamma;

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{
    Budget, Call, Convention, DynRuleset, Error, Finding, Game, Goal, Move, Nimber, Normalisation, Outcome,
    ProductGame, ProofStatus, Result, Sink, Summand, Theorem, Value, in_whole,
};
use num_bigint::BigUint;
use num_traits::{One, Zero};

use self::arena::{Lists, START};
use self::gamma::Gamma;
use crate::context::QueryContext;
use crate::moves::MAX_MOVES;
use crate::sum::{SumRule, Work};
use crate::{Answer, Failure, How, HowKind, Method, Moves, Part, Query, WinningMove};

const SUM: Theorem = Theorem {
    id: "loopy/sum",
    statement: "Finite values add by XOR, a finite value is XORed into each member of inf(K), and two infinite values give inf({}).",
    status: ProofStatus::Proved,
};

fn retrograde() -> How {
    How::computed(HowKind::Table, "retrograde")
}

/// One game that may repeat, analysed.
struct Token {
    /// Its place in the sum. The whole sum taken as one game has none.
    place: Option<usize>,
    rules: Box<dyn DynRuleset>,
    options: Lists,
    gamma: Gamma,
}

impl Token {
    fn new(
        place: Option<usize>,
        rules: Box<dyn DynRuleset>,
        zero_only: bool,
        context: &QueryContext,
    ) -> Result<Self> {
        let hooks =
            if context.query.method == Method::Plain { Normalisation::None } else { Normalisation::KeepTree };
        let (options, rules) = arena::explore(rules, hooks, context.tuning.simd, context.budget)?;
        Ok(Self { place, gamma: Gamma::of(&options, zero_only, context.budget)?, rules, options })
    }

    /// The finite values and depths of a position's options, each with its index.
    fn seen(&self, position: u32) -> impl Iterator<Item = (usize, (u32, u32))> {
        let options = self.options.of(position).iter().enumerate();
        options.filter_map(|(index, &option)| Some((index, self.gamma.finite(option)?)))
    }

    /// After the first pass alone, it has the right outcome and may be wrong otherwise.
    fn value(&self) -> Value {
        let infinite = || Value::loopy(self.seen(START).map(|(_, (value, _))| Value::new(value)));
        self.gamma.finite(START).map_or_else(infinite, |(value, _)| Value::new(value))
    }

    fn remoteness(&self) -> Option<u64> {
        let won = self
            .seen(START)
            .filter(|(_, (value, _))| *value == 0)
            .map(|(_, (_, depth))| 2 * u64::from(depth) + 1);
        self.gamma
            .finite(START)
            .filter(|&(value, _)| value == 0)
            .map(|(_, depth)| 2 * u64::from(depth))
            .or(won.min())
    }

    /// Its first moves with these indices, which increase, as moves in the whole sum.
    fn moves(&self, indices: &[usize], summands: &[Summand]) -> Vec<Move> {
        let mut moves = Vec::new();
        self.rules.describe(indices, &mut |found| {
            moves.push(if let Some(place) = self.place { in_whole(summands, place, found) } else { found });
            Continue(())
        });
        moves
    }
}

/// Stands in a finite sum for an analysed game, with its value if that is finite. Its moves are found here instead.
struct Frozen(Arc<dyn Game>, u32);

impl Game for Frozen {
    fn call(&self) -> Call {
        self.0.call()
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn DynRuleset>> {
        unreachable!("its value is known")
    }

    fn theorem(&self, _: Convention) -> Option<Finding> {
        Some(SUM.gives(self.1))
    }

    fn is_settled(&self) -> bool {
        true
    }

    fn moves_to(&self, _: Goal, _: Sink) -> Option<&'static Theorem> {
        Some(&SUM)
    }
}

struct LoopySum<'a> {
    summands: &'a [Summand],
    context: &'a QueryContext<'a>,
    tokens: Vec<Token>,
    /// The number of games whose values are infinite.
    infinite: BigUint,
}

/// Answers a query in normal play.
pub fn answer(summands: &[Summand], context: &QueryContext) -> Result<Answer, Box<Failure>> {
    let QueryContext { query, budget, .. } = *context;
    let alone = match summands {
        [only] if only.copies.is_one() => Some(only.game.rules(budget)?),
        _ if query.method == Method::Plain => {
            Some(Box::new(ProductGame::of(summands, Convention::Normal, budget)?) as _)
        }
        _ => None,
    };
    let mut sum = LoopySum { summands, context, tokens: Vec::new(), infinite: BigUint::ZERO };
    if let Some(rules) = alone {
        let token = Token::new(None, rules, query.outcome_only && query.tested == 0, context)?;
        let answer = Answer { remoteness: token.remoteness(), ..sum.blank(retrograde()) };
        sum.add(token, &BigUint::one());
        let finite = sum.tokens[0].gamma.finite(START).map_or(0, |(value, _)| value);
        return sum.finish(answer, Nimber(query.tested.clone()) ^ &Nimber(Value::new(finite)));
    }
    for (place, Summand { copies, game }) in summands.iter().enumerate() {
        if game.may_repeat() && !copies.is_zero() {
            sum.add(Token::new(Some(place), game.rules(budget)?, false, context)?, copies);
        }
    }
    sum.with_the_rest()
}

impl LoopySum<'_> {
    fn add(&mut self, token: Token, copies: &BigUint) {
        if token.gamma.finite(START).is_none() {
            self.infinite += copies;
        }
        self.tokens.push(token);
    }

    /// An answer that has no move in a finite game, and is otherwise still to be filled in.
    fn blank(&self, how: How) -> Answer {
        let moves = (self.context.query.moves != Moves::None).then(Vec::new);
        Answer {
            convention: Convention::Normal,
            value: None,
            outcome: Outcome::D,
            moves,
            how,
            remoteness: None,
            note: None,
        }
    }

    /// Puts what is known of the analysed games among the parts of the sum.
    fn credit(&self, parts: &mut [Part]) {
        for (token, place) in self.tokens.iter().filter_map(|token| Some((token, token.place?))) {
            let (copies, value) = (&self.summands[place].copies, token.value());
            if let Some(part) = parts.get_mut(place).filter(|_| copies.bit(0) || value.finite().is_none()) {
                let value =
                    if value.finite().is_some() || copies.is_one() { value } else { Value::loopy([]) };
                (part.value, part.how) = (Some(value), Some(retrograde()));
            }
        }
    }

    /// Solves the games of finite value as any other sum, unless two infinite ones settle it.
    fn with_the_rest(&self) -> Result<Answer, Box<Failure>> {
        if self.infinite > BigUint::one() {
            let part = |summand: &Summand| Part {
                position: summand.term().to_string(),
                value: None,
                ruled_out: Vec::new(),
                how: None,
            };
            let mut parts: Vec<Part> = self.summands.iter().map(part).collect();
            self.credit(&mut parts);
            return self.finish(self.blank(How::sum(&SUM, parts)), Nimber::default());
        }
        let (mut rest, asked, finite) = (self.summands.to_vec(), self.context.query, self.infinite.is_zero());
        for (token, place) in self.tokens.iter().filter_map(|token| Some((token, token.place?))) {
            let value = token.gamma.finite(START).map_or(0, |(value, _)| value);
            rest[place].game = Arc::new(Frozen(rest[place].game.clone(), value));
        }
        // Beside an infinite value, no move in another game wins.
        let moves = if finite { asked.moves } else { Moves::None };
        let query = Query {
            moves,
            outcome_only: asked.outcome_only && finite && moves == Moves::None,
            ..asked.clone()
        };
        let context = QueryContext { query: &query, ..*self.context };
        let mut answer = Work::answer(&rest, SumRule::Xor, &context).map_err(|mut failure| {
            // What was found of the finite games alone may say nothing of the whole.
            if let Some(answer) = failure.answer.take_if(|_| !finite) {
                failure.parts = answer.how.parts;
            }
            self.credit(failure.answer.as_mut().map_or(&mut failure.parts, |answer| &mut answer.how.parts));
            failure
        })?;
        self.credit(&mut answer.how.parts);
        answer.how.id = Some(SUM.id);
        match answer.value.take() {
            Some(value) if finite => self.finish(answer, Nimber(value)),
            Some(value) => self.finish(self.blank(answer.how), Nimber(value)),
            None if finite => Ok(answer),
            None => {
                let error = Error::budget(answer.note.unwrap_or_default());
                Err(Box::new(Failure { error, answer: None, parts: answer.how.parts }))
            }
        }
    }

    /// Completes an answer, given the XOR of all the values that are not infinite.
    fn finish(&self, mut answer: Answer, finite: Nimber) -> Result<Answer, Box<Failure>> {
        let (query, endless) =
            (self.context.query, self.tokens.iter().find(|token| token.gamma.finite(START).is_none()));
        let value = match endless {
            None => finite.0.clone(),
            Some(token) if self.infinite.is_one() => (Nimber(token.value()) ^ &finite).0,
            Some(_) => Value::loopy([]),
        };
        answer.outcome = value.outcome();
        answer.value = (!query.outcome_only).then_some(value);
        let mut result = Ok(());
        match (&mut answer.moves, answer.outcome, endless) {
            (Some(_), Outcome::D, Some(token)) => answer.note = Some(self.hold(token, &finite.0)),
            (Some(moves), Outcome::N, _) if moves.is_empty() || query.moves == Moves::All => {
                result = self.win(&finite, moves);
            }
            _ => {}
        }
        match result {
            Ok(()) => Ok(answer),
            Err(error) => Err(Box::new(Failure { error, answer: Some(answer), parts: Vec::new() })),
        }
    }

    /// Adds the winning moves in the analysed games, those that make most progress first.
    fn win(&self, finite: &Nimber, moves: &mut Vec<WinningMove>) -> Result<()> {
        let mut ranked = Vec::new();
        for (number, token) in self.tokens.iter().enumerate() {
            let own = token.gamma.finite(START);
            let (value, depth) = own.unwrap_or_default();
            let wanted = (Nimber(Value::new(value)) ^ finite).0;
            let options = token.seen(START).filter(|(_, option)| wanted == u64::from(option.0));
            let change = |(to, deep): (u32, u32)| {
                (i64::from(to) - i64::from(value), i64::from(deep) - i64::from(depth))
            };
            if own.is_none() || self.infinite.is_zero() {
                ranked.extend(options.map(|(index, option)| (number, index, change(option))));
            }
        }
        let (all, count) = (self.context.query.moves == Moves::All, ranked.len());
        ranked.sort_by_key(|&(.., change)| change);
        ranked.truncate(if all { MAX_MOVES } else { 1 });
        ranked.sort_unstable();
        let (mut found, mut lease) = (Vec::new(), self.context.budget.empty_lease());
        // The text of a move holds the whole position.
        let bytes = if all { 2 * Summand::sum(self.summands).to_string().len() } else { 0 };
        for batch in ranked.chunk_by(|a, b| a.0 == b.0).flat_map(|own| own.chunks(64)) {
            self.context.budget.poll()?;
            lease.grow(batch.len() * bytes)?;
            let worded = self.tokens[batch[0].0]
                .moves(&Vec::from_iter(batch.iter().map(|entry| entry.1)), self.summands);
            found.extend(batch.iter().zip(worded).map(|(entry, Move { text, to })| {
                (entry.2, WinningMove { text, to: to.to_string(), how: retrograde() })
            }));
        }
        found.sort_by_key(|&(change, _)| change);
        moves.extend(found.into_iter().map(|(_, found)| found));
        if all && count > MAX_MOVES {
            Err(Error::budget(format!("there are more than {MAX_MOVES} winning moves")))
        } else {
            Ok(())
        }
    }

    /// Says how to keep a draw. If the infinite game has no such move, the rest can be lowered to the least value that
    /// the game does not see, and there it has one.
    fn hold(&self, token: &Token, rest: &Value) -> String {
        let sees = |position: u32, wanted: &Value| {
            token.seen(position).any(|(_, (value, _))| *wanted == u64::from(value))
        };
        let draws = |&option: &u32| {
            token.gamma.is_infinite(option) && !(self.infinite.is_one() && sees(option, rest))
        };
        let found = token
            .options
            .of(START)
            .iter()
            .position(draws)
            .and_then(|index| token.moves(&[index], self.summands).pop());
        found.map_or_else(
            || {
                let least = (0u32..).map(Value::new).find(|value| !sees(START, value)).expect("a mex");
                format!("to hold the draw, move in the games of finite value so that together they have the value {least}")
            },
            |found| format!("to hold the draw: {}", found.text),
        )
    }
}
