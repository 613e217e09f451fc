//! One independent game in a sum. A question goes to its theorems first, and then to the cheapest algorithm.

use std::sync::Arc;

use grundy_core::{
    Algorithm, Convention, Error, ErrorKind, Fact, Finding, Game, Goal, Result, Sink, SolveContext, Source,
    Value, brief,
};

use crate::cluster::Subject;
use crate::context::QueryContext;
use crate::explore::{explore, rules_in, saver};
use crate::sweep::sweep;
use crate::{How, Method, Part};

pub struct Piece<'a> {
    pub game: &'a dyn Game,
    convention: Convention,
    context: &'a QueryContext<'a>,
    /// The summand that it is, or its place among the parts of that.
    origin: Option<(&'a Arc<dyn Game>, Option<usize>)>,
    /// The engine's sweep or search, which keeps what it has worked out.
    general: Option<Box<dyn Algorithm + 'a>>,
    pub value: Option<Value>,
    ruled_out: Vec<Value>,
    deduced: bool,
    /// How the value is known, or else the last value that was ruled out.
    pub how: Option<How>,
}

type Costed<'a> = (u64, Box<dyn Algorithm + 'a>);

impl<'a> Piece<'a> {
    pub fn new(game: &'a dyn Game, convention: Convention, context: &'a QueryContext<'a>) -> Self {
        let mut piece = Self {
            game,
            convention,
            context,
            origin: None,
            general: None,
            value: None,
            ruled_out: Vec::new(),
            deduced: false,
            how: None,
        };
        piece.learn(piece.auto().then(|| game.theorem(convention)).flatten());
        piece
    }

    pub fn placed(self, summand: &'a Arc<dyn Game>, place: Option<usize>) -> Self {
        Self { origin: Some((summand, place)), ..self }
    }

    fn learn(&mut self, finding: Option<Finding>) {
        finding.into_iter().for_each(|Finding { fact, by }| self.note(fact, How::theorem(by)));
    }

    fn note(&mut self, fact: Fact, how: How) {
        self.how = Some(how);
        match fact {
            Fact::Is(value) => self.value = Some(value),
            Fact::IsNot(value) => self.rule_out(value),
        }
    }

    /// Tries the theorems that rest on other games, once.
    fn deduce(&mut self) -> Result<()> {
        if self.auto() && self.value.is_none() && !std::mem::replace(&mut self.deduced, true) {
            self.learn(self.game.deduce(self.convention, &self.context.solve_context())?);
        }
        Ok(())
    }

    /// The same game, with values taken in another convention.
    pub fn in_convention(&self, convention: Convention) -> Self {
        Self { origin: self.origin, ..Self::new(self.game, convention, self.context) }
    }

    fn auto(&self) -> bool {
        self.context.query.method == Method::Auto || self.game.is_settled()
    }

    fn new_general(&self) -> Result<Box<dyn Algorithm + 'a>> {
        if let Some(dense_index) = self.auto().then(|| self.game.dense_index()).flatten() {
            return Ok(sweep(dense_index?, self.game, self.convention, self.context));
        }
        let subject = self.origin.zip(self.context.aid).and_then(|((summand, place), (_, sum))| {
            Subject::of(sum, summand, place, self.game, self.convention)
        });
        let QueryContext { budget, query, .. } = self.context;
        let saver = saver(query.method == Method::Plain, self.convention, || self.game.call(), budget);
        explore(rules_in(self.game, self.convention, budget)?, subject, saver, self.context)
    }

    fn cost(&self, algorithm: &dyn Algorithm, zero_only: bool) -> Result<u64> {
        let context = &self.context.solve_context();
        if zero_only { algorithm.cost_of_outcome(context) } else { algorithm.cost(context) }
    }

    /// The cost of the engine's own algorithm, unless that plainly cannot give the value, or with `zero_only` tell whether
    /// it is 0.
    fn general_cost(&mut self, zero_only: bool) -> Result<u64> {
        let general = self.general.take().map_or_else(|| self.new_general(), Ok);
        let costed = general.and_then(|general| Ok((self.cost(&*general, zero_only)?, general)));
        let (cost, general) = costed.map_err(|why| self.too_large(why))?;
        self.general = Some(general);
        Ok(cost)
    }

    fn too_large(&self, why: Error) -> Error {
        match why.kind() {
            ErrorKind::Budget if self.context.budget.poll().is_ok() => {
                Error::budget(format!("{} is too large: {why}", brief(&self.game.call())))
            }
            _ => why,
        }
    }

    /// The game's own ways that are cheaper than any sweep, cheapest first, and why the last of the others cannot fit.
    fn algorithms(&mut self, zero_only: bool) -> (Vec<Costed<'a>>, Option<Error>) {
        let (mut ways, mut refusal) = (Vec::new(), None);
        for way in if self.auto() { self.game.algorithms(self.convention) } else { Vec::new() } {
            match self.cost(&*way, zero_only) {
                Ok(cost) => ways.push((cost, way)),
                Err(why) => refusal = Some(self.too_large(why)),
            }
        }
        if !ways.is_empty()
            && self.game.dense_index().is_some()
            && let Ok(sweep) = self.general_cost(zero_only)
        {
            ways.retain(|&(cost, _)| cost < sweep);
        }
        ways.sort_by_key(|&(cost, _)| cost);
        (ways, refusal)
    }

    /// Asks the game's own algorithms in turn, and then the engine's. What that has ruled out is kept even if it is stopped.
    fn compute<T>(
        &mut self,
        zero_only: bool,
        mut ask: impl FnMut(&mut dyn Algorithm, &SolveContext) -> Result<Option<(T, Source)>>,
    ) -> Result<(T, How)> {
        let ((ways, refusal), context) = (self.algorithms(zero_only), &self.context.solve_context());
        for (_, mut way) in ways {
            if let Some((found, source)) = ask(&mut *way, context)? {
                return Ok((found, How::source(source)));
            }
        }
        // Where the game's own table cannot fit, a search would fare no better.
        refusal.filter(|_| self.game.dense_index().is_none()).map_or(Ok(()), Err)?;
        if self.general.is_none() || self.game.dense_index().is_some() {
            self.general_cost(zero_only)?;
        }
        let mut general = self.general.take().expect("an algorithm with a cost");
        let result = ask(&mut *general, context);
        if let Some((ruled_out, source)) = general.so_far() {
            let before = self.ruled_out.len();
            ruled_out.iter().for_each(|&value| self.rule_out(Value::new(value)));
            if self.ruled_out.len() > before && self.value.is_none() {
                self.how = Some(How::source(source));
            }
        }
        self.general = Some(general);
        let (found, source) = result?.expect("a sweep or a search never gives up");
        Ok((found, How::source(source)))
    }

    /// Gives back the memory of a sweep or a search. Any later question starts afresh.
    pub fn forget(&mut self) {
        self.general = None;
    }

    /// How hard the value is, or with `zero_only` whether it is 0. Fails at once if it is plainly out of reach.
    pub fn estimate(&mut self, zero_only: bool) -> Result<u64> {
        match self.algorithms(zero_only) {
            (ways, _) if !ways.is_empty() => Ok(ways[0].0.min(u64::MAX / 2)),
            (_, Some(refusal)) if self.game.dense_index().is_none() => Err(refusal),
            _ if self.auto() && self.game.beyond_search() => {
                Err(self.too_large(Error::budget("no search of it could finish")))
            }
            _ => self.general_cost(zero_only),
        }
    }

    pub fn within_reach(&mut self, zero_only: bool) -> Result<()> {
        self.estimate(zero_only).map(drop)
    }

    /// Orders pieces from the quickest to the slowest, roughly.
    pub fn difficulty(&mut self) -> u64 {
        if self.value.is_some() {
            return 0;
        }
        let difficulty = self.estimate(false);
        self.forget();
        difficulty.map_or(u64::MAX, |difficulty| difficulty.max(1))
    }

    /// Takes note if a theorem settles whether the piece has this value.
    pub fn try_theorems(&mut self, value: &Value) -> Result<()> {
        self.deduce()?;
        if self.auto()
            && self.known_to_have(value).is_none()
            && let Some(theorem) = self.game.rules_out(value, self.convention)
        {
            self.how = Some(How::theorem(theorem));
            self.rule_out(value.clone());
        }
        Ok(())
    }

    fn rule_out(&mut self, value: Value) {
        if let Err(place) = self.ruled_out.binary_search(&value) {
            self.ruled_out.insert(place, value);
        }
    }

    pub fn solve(&mut self) -> Result<&Value> {
        self.deduce()?;
        if self.value.is_none() {
            let (value, how) = self.compute(false, |way, context| way.value(context))?;
            (self.value, self.how) = (Some(value), Some(how));
        }
        Ok(self.value.as_ref().expect("a value"))
    }

    /// Whether the piece has this value, if that is known without any work.
    pub fn known_to_have(&self, value: &Value) -> Option<bool> {
        let excluded = self.ruled_out.contains(value) || value.finite().is_none() && self.game.is_short();
        self.value.as_ref().map(|own| own == value).or(excluded.then_some(false))
    }

    pub fn has(&mut self, value: &Value) -> Result<bool> {
        self.try_theorems(value)?;
        if let Some(known) = self.known_to_have(value) {
            return Ok(known);
        }
        let (fact, how) = self.compute(*value == 0, |way, context| {
            Ok(match way.has(value, context)? {
                Some((has, source)) => {
                    Some((if has { Fact::Is } else { Fact::IsNot }(value.clone()), source))
                }
                None => way.value(context)?.map(|(own, source)| (Fact::Is(own), source)),
            })
        })?;
        self.note(fact, how);
        Ok(self.value.as_ref() == Some(value))
    }

    /// Gives the options of this value if a theorem finds them, and says which.
    pub fn moves_by_theorem(&self, value: &Value, all: bool, to: Sink) -> Option<(How, Result<()>)> {
        let goal = Goal { value, convention: self.convention, all };
        let direct = self.auto().then(|| self.game.moves_to(goal, to))?;
        let theorem = match direct {
            Some(theorem) => Ok(Some(theorem)),
            None => self.game.deduce_moves(goal, &self.context.solve_context(), to),
        };
        match theorem {
            Ok(theorem) => Some((How::theorem(theorem?), Ok(()))),
            Err(error) => Some(self.stopped(error)),
        }
    }

    /// Moves that were given before an error are known by the sweep or the search that was at work, or else as the value is.
    fn stopped(&self, error: Error) -> (How, Result<()>) {
        let at_work = self.general.as_ref().and_then(|general| Some(How::source(general.so_far()?.1)));
        (at_work.or(self.how.clone()).unwrap_or(How::source(Source::Table)), Err(error))
    }

    /// Gives the options of this value by computation, even if it is then stopped, and says how they are known.
    pub fn computed_moves(&mut self, value: &Value, all: bool, to: Sink) -> (How, Result<()>) {
        let goal = Goal { value, convention: self.convention, all };
        match self.compute(*value == 0, |way, context| {
            Ok(way.moves_to(goal, context, to)?.map(|source| ((), source)))
        }) {
            Ok(((), how)) => (how, Ok(())),
            Err(error) => self.stopped(error),
        }
    }

    /// What is known, under this name.
    pub fn report(&self, position: String) -> Part {
        let ruled_out = if self.value.is_some() { Vec::new() } else { self.ruled_out.clone() };
        Part { position, value: self.value.clone(), ruled_out, how: self.how.clone() }
    }
}
