//! One independent game in a sum. A question goes to its theorems first, and then to the best route.

use std::sync::Arc;

use grundy_core::{
    Algorithm, Convention, Error, ErrorKind, Fact, Finding, Game, Goal, Result, Sink, SolveContext, Source,
    Value, brief,
};

use crate::cluster::Subject;
use crate::context::QueryContext;
use crate::explore::{explore, rules_in, saver};

use crate::route::Route;
use crate::sweep::sweep;
use crate::{How, Method, Part};

pub struct Piece<'a> {
    pub game: &'a dyn Game,
    convention: Convention,
    context: &'a QueryContext<'a>,
    /// The summand that it is, or its place among the parts of that.
    origin: Option<(&'a Arc<dyn Game>, Option<usize>)>,
    route: Option<Box<dyn Route + 'a>>,
    pub value: Option<Value>,
    ruled_out: Vec<Value>,
    deduced: bool,
    /// How the value is known, or else the last value that was ruled out.
    pub how: Option<How>,
}

/// A route computes no value near 2^64, so all larger ones are alike to it.
fn capped(value: &Value) -> u64 {
    value.to_u64().unwrap_or(u64::MAX)
}

type Costed<'a> = (u64, Box<dyn Algorithm + 'a>);

impl<'a> Piece<'a> {
    pub fn new(game: &'a dyn Game, convention: Convention, context: &'a QueryContext<'a>) -> Self {
        let mut piece = Self {
            game,
            convention,
            context,
            origin: None,
            route: None,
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
        let Some(Finding { fact, by }) = finding else { return };
        self.how = Some(How::theorem(by));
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

    fn new_route(&self) -> Result<Box<dyn Route + 'a>> {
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

    /// The route, unless it plainly cannot give the value, or with `zero_only` tell whether that is 0.
    fn route(&mut self, zero_only: bool) -> Result<&mut dyn Route> {
        let route = self.route.take().map_or_else(|| self.new_route(), Ok);
        match route.and_then(|route| route.fits(zero_only).map(|()| route)) {
            Ok(route) => Ok(&mut **self.route.insert(route)),
            Err(why) => Err(self.too_large(why)),
        }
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
            match way.cost(&self.context.solve_context()) {
                Ok(cost) => ways.push((cost, way)),
                Err(why) => refusal = Some(self.too_large(why)),
            }
        }
        if !ways.is_empty()
            && self.game.dense_index().is_some()
            && let Ok(route) = self.route(zero_only)
        {
            let sweep = route.difficulty();
            ways.retain(|&(cost, _)| cost < sweep);
        }
        ways.sort_by_key(|&(cost, _)| cost);
        (ways, refusal)
    }

    /// The first answer that one of these ways gives.
    fn first_of<T>(
        &self,
        ways: Vec<Costed>,
        mut ask: impl FnMut(&mut dyn Algorithm, &SolveContext) -> Result<Option<(T, Source)>>,
    ) -> Result<Option<(T, How)>> {
        for (_, mut way) in ways {
            if let Some((found, source)) = ask(&mut *way, &self.context.solve_context())? {
                return Ok(Some((found, How::source(source))));
            }
        }
        Ok(None)
    }

    /// Asks the game's own ways in turn. `None` leaves the question to the route.
    fn by_algorithm<T>(
        &mut self,
        zero_only: bool,
        ask: impl FnMut(&mut dyn Algorithm, &SolveContext) -> Result<Option<(T, Source)>>,
    ) -> Result<Option<(T, How)>> {
        let (ways, refusal) = self.algorithms(zero_only);
        if let Some(found) = self.first_of(ways, ask)? {
            return Ok(Some(found));
        }
        // Where the game's own table cannot fit, a search would fare no better.
        refusal.filter(|_| self.game.dense_index().is_none()).map_or(Ok(None), Err)
    }

    /// Finds the value in one of the game's own ways, if it can.
    fn value_by_algorithm(&mut self, zero_only: bool) -> Result<()> {
        if let Some((value, how)) =
            self.by_algorithm(zero_only, |way, solve_context| way.value(solve_context))?
        {
            (self.value, self.how) = (Some(value), Some(how));
        }
        Ok(())
    }

    /// Gives the route's memory back. Any later question starts afresh.
    pub fn forget(&mut self) {
        self.route = None;
    }

    /// How hard the value is, or with `zero_only` whether it is 0. Fails at once if it is plainly out of reach.
    pub fn estimate(&mut self, zero_only: bool) -> Result<u64> {
        match self.algorithms(zero_only) {
            (ways, _) if !ways.is_empty() => Ok(ways[0].0.min(u64::MAX / 2)),
            (_, Some(refusal)) if self.game.dense_index().is_none() => Err(refusal),
            _ if self.auto() && self.game.beyond_search() => {
                Err(self.too_large(Error::budget("no search of it could finish")))
            }
            _ => Ok(self.route(zero_only)?.difficulty()),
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

    /// Asks the route, and keeps what it has ruled out even if it is then stopped.
    fn compute<T>(&mut self, zero_only: bool, ask: impl FnOnce(&mut dyn Route) -> Result<T>) -> Result<T> {
        let route = self.route(zero_only)?;
        let result = ask(route);
        let (ruled_out, how) = (route.ruled_out(), route.how());
        let before = self.ruled_out.len();
        ruled_out.into_iter().for_each(|value| self.rule_out(Value::new(value)));
        if result.is_ok() || self.ruled_out.len() > before {
            self.how = Some(how);
        }
        result
    }

    fn rule_out(&mut self, value: Value) {
        if let Err(place) = self.ruled_out.binary_search(&value) {
            self.ruled_out.insert(place, value);
        }
    }

    pub fn solve(&mut self) -> Result<&Value> {
        self.deduce()?;
        if self.value.is_none() {
            self.value_by_algorithm(false)?;
        }
        if self.value.is_none() {
            self.value = Some(Value::new(self.compute(false, |route| route.value())?));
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
        if *value == 0
            && self.known_to_have(value).is_none()
            && let (ways, _) = self.algorithms(true)
            && let Some((is_zero, how)) =
                self.first_of(ways, |way, solve_context| way.is_zero(solve_context))?
        {
            self.how = Some(how);
            return Ok(self.settle(value, is_zero));
        }
        if self.known_to_have(value).is_none() {
            self.value_by_algorithm(*value == 0)?;
        }
        if let Some(known) = self.known_to_have(value) {
            return Ok(known);
        }
        let has = self.compute(*value == 0, |route| route.has(capped(value)))?;
        Ok(self.settle(value, has))
    }

    fn settle(&mut self, value: &Value, has: bool) -> bool {
        if has {
            self.value = Some(value.clone())
        } else {
            self.rule_out(value.clone())
        }
        has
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

    /// Moves that were given before an error are known as the value is.
    fn stopped(&self, error: Error) -> (How, Result<()>) {
        (self.how.clone().unwrap_or(How::source(Source::Table)), Err(error))
    }

    /// Gives the options of this value by computation, even if it is then stopped, and says how they are known.
    pub fn moves_by_route(&mut self, value: &Value, all: bool, to: Sink) -> Result<(How, Result<()>)> {
        let goal = Goal { value, convention: self.convention, all };
        match self.by_algorithm(*value == 0, |way, solve_context| {
            Ok(way.moves_to(goal, solve_context, to)?.map(|source| ((), source)))
        }) {
            Ok(Some(((), how))) => return Ok((how, Ok(()))),
            Ok(None) => {}
            Err(error) => return Ok(self.stopped(error)),
        }
        let route = self.route(*value == 0)?;
        let result = route.moves_to(capped(value), all, to);
        Ok((route.how(), result))
    }

    /// What is known, under this name.
    pub fn report(&self, position: String) -> Part {
        let ruled_out = if self.value.is_some() { Vec::new() } else { self.ruled_out.clone() };
        Part { position, value: self.value.clone(), ruled_out, how: self.how.clone() }
    }
}
