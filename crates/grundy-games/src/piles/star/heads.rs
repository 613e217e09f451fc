//! Answers for a position from a smaller game on some of its pieces, its heads, and from the pairs of the others.

use std::ops::ControlFlow::Continue;

use grundy_core::{
    Algorithm, Convention, Data, Fact, Finding, Flow, Game, Goal, Move, Result, Sink, SolveContext, Source,
    Theorem, Value,
};

use super::{Heaps, Place, Strips};

pub struct Heads<'a> {
    pub strips: &'a Strips,
    /// The game of the heads alone.
    pub game: Box<dyn Game>,
    /// Where each piece of that game comes from, in the order that it writes them.
    pub places: Vec<Place>,
    /// There are none in misère play.
    pub pairs: Heaps<'a>,
    pub convention: Convention,
    pub by: &'static Theorem,
}

impl Heads<'_> {
    /// Turns a value of the heads into one of the whole, and back.
    fn beside_pairs(&self, value: &Value) -> Value {
        Value::new(self.pairs.as_nim().value(Convention::Normal) ^ value.integer())
    }

    /// A move of the heads, as one of the whole position.
    fn lift(&self, found: &Move) -> Move {
        let strips = found.to.0[0].call.args.iter().flat_map(|arg| arg.data.items("").expect("a strip"));
        let squares = strips.map(|square: &Data| square.natural("").expect("a square"));
        let moved = |((strip, index), square): &(Place, _)| self.strips.squares[*strip][*index] != *square;
        let (place, square) = self.places.iter().copied().zip(squares).find(moved).expect("a moved piece");
        self.strips.moved(place, &square)
    }

    fn pair_moves(&self, heads: &Value, goal: Goal, to: Sink) -> Flow {
        let value = &Value::new(heads.integer() ^ goal.value.integer());
        self.pairs.moves_to(self.strips, Goal { value, ..goal }, to)
    }

    pub fn theorem(&self) -> Option<Finding> {
        let fact = match self.game.theorem(self.convention)?.fact {
            Fact::Is(value) => Fact::Is(self.beside_pairs(&value)),
            Fact::IsNot(value) => Fact::IsNot(self.beside_pairs(&value)),
        };
        Some(Finding { fact, by: self.by })
    }

    pub fn rules_out(&self, value: &Value) -> Option<&'static Theorem> {
        self.game.rules_out(&self.beside_pairs(value), self.convention).map(|_| self.by)
    }

    /// Gives the wanted options, if the theorems of the heads suffice.
    pub fn moves_by_theorem(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        let own = self.game.theorem(self.convention).and_then(|finding| match finding.fact {
            Fact::Is(value) => Some(value),
            Fact::IsNot(_) => None,
        });
        let (complete, value) = (own.is_some() || self.pairs.0.is_empty(), &self.beside_pairs(goal.value));
        let mut given = false;
        let mut give = |found| {
            given = true;
            to(found)
        };
        if goal.all && !complete {
            return None;
        }
        let mut flow = Continue(());
        let settled = self.game.moves_to(Goal { value, ..goal }, &mut |found| {
            flow = give(self.lift(&found));
            flow
        });
        // One move in a pair will do, even if the moves of the heads are out of reach.
        if let Some(own) = own.filter(|_| flow.is_continue() && (settled.is_some() || !goal.all)) {
            let _ = self.pair_moves(&own, goal, &mut give);
        }
        (given || complete && settled.is_some()).then_some(self.by)
    }
}

impl Algorithm for Heads<'_> {
    fn cost(&self, context: &SolveContext) -> Result<u64> {
        context.engine.cost(&*self.game, self.convention)
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        let heads = context.engine.value(&*self.game, self.convention)?;
        Ok(Some((self.beside_pairs(&heads), Source::Theorem(self.by))))
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        if self.pairs.0.is_empty()
            || self.pair_moves(&context.engine.value(&*self.game, self.convention)?, goal, to).is_continue()
        {
            let value = &self.beside_pairs(goal.value);
            context
                .engine
                .moves_to(&*self.game, Goal { value, ..goal }, &mut |found| to(self.lift(&found)))?;
        }
        Ok(Some(Source::Theorem(self.by)))
    }
}
