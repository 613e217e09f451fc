//! One independent game in a sum. A question goes to its theorems first, and then to the best route.

use grundy_core::{Convention, Error, ErrorKind, Fact, Game, Goal, Result, Sink, Value};

use crate::engine::Context;
use crate::explore::explore;
use crate::misere::MisereRules;
use crate::moves::brief;
use crate::route::Route;
use crate::sweep::sweep;
use crate::{How, Method, Part};

pub struct Piece<'a> {
    pub game: &'a dyn Game,
    convention: Convention,
    context: &'a Context<'a>,
    route: Option<Box<dyn Route + 'a>>,
    pub value: Option<Value>,
    ruled_out: Vec<Value>,
    /// How the value is known, or else the last value that was ruled out.
    pub how: Option<How>,
}

/// A route computes no value near 2^64, so all larger ones are alike to it.
fn capped(value: &Value) -> u64 {
    value.to_u64().unwrap_or(u64::MAX)
}

impl<'a> Piece<'a> {
    pub fn new(game: &'a dyn Game, convention: Convention, context: &'a Context<'a>) -> Self {
        let mut piece =
            Self { game, convention, context, route: None, value: None, ruled_out: Vec::new(), how: None };
        if let Some(finding) = piece.auto().then(|| game.theorem(convention)).flatten() {
            piece.how = Some(How::theorem(finding.by));
            match finding.fact {
                Fact::Is(value) => piece.value = Some(value),
                Fact::IsNot(value) => piece.ruled_out.push(value),
            }
        }
        piece
    }

    /// The same game, with values taken in another convention.
    pub fn in_convention(&self, convention: Convention) -> Self {
        Self::new(self.game, convention, self.context)
    }

    fn auto(&self) -> bool {
        self.context.query.method == Method::Auto
    }

    fn new_route(&self) -> Result<Box<dyn Route + 'a>> {
        if let Some(chart) = self.auto().then(|| self.game.chart()).flatten() {
            return Ok(sweep(chart?, self.convention, self.context));
        }
        let rules = self.game.rules(self.context.budget)?;
        let misere = self.convention == Convention::Misere;
        explore(if misere { Box::new(MisereRules::of(rules)) } else { rules }, self.context)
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
            ErrorKind::Budget => Error::budget(format!("{} is too large: {why}", brief(&self.game.call()))),
            _ => why,
        }
    }

    /// Gives the route's memory back. Any later question starts afresh.
    pub fn forget(&mut self) {
        self.route = None;
    }

    /// Fails, at once, if no route could plainly give the value, or with `zero_only` tell whether it is 0.
    pub fn within_reach(&mut self, zero_only: bool) -> Result<()> {
        if self.auto() && self.game.beyond_search() {
            return Err(self.too_large(Error::budget("no search of it could finish")));
        }
        self.route(zero_only).map(drop)
    }

    /// Orders pieces from the quickest to the slowest, roughly.
    pub fn difficulty(&mut self) -> u64 {
        if self.value.is_some() {
            return 0;
        }
        let difficulty = self.within_reach(false).and_then(|()| Ok(self.route(false)?.difficulty()));
        self.forget();
        difficulty.unwrap_or(u64::MAX)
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
        if self.value.is_none() {
            self.value = Some(Value::new(self.compute(false, |route| route.value())?));
        }
        Ok(self.value.as_ref().expect("a value"))
    }

    /// Whether the piece has this value, if that is known without any work.
    pub fn known_to_have(&self, value: &Value) -> Option<bool> {
        self.value.as_ref().map(|own| own == value).or(self.ruled_out.contains(value).then_some(false))
    }

    pub fn has(&mut self, value: &Value) -> Result<bool> {
        if let Some(known) = self.known_to_have(value) {
            return Ok(known);
        }
        let has = self.compute(*value == 0, |route| route.has(capped(value)))?;
        if has {
            self.value = Some(value.clone())
        } else {
            self.rule_out(value.clone())
        }
        Ok(has)
    }

    /// Gives the options of this value if a theorem finds them, and says which.
    pub fn moves_by_theorem(&self, value: &Value, all: bool, to: Sink) -> Option<How> {
        let goal = Goal { value, convention: self.convention, all };
        self.auto().then(|| self.game.moves_to(goal, to)).flatten().map(How::theorem)
    }

    /// Gives the options of this value by the route, even if it is then stopped, and says how they are known.
    pub fn moves_by_route(&mut self, value: &Value, all: bool, to: Sink) -> Result<(How, Result<()>)> {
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
