//! The engine as a game sees it, when one of its theorems rests on other games.

use grundy_core::{Convention, Game, Goal, Result, Sink, Subsolver, Value};

use crate::context::QueryContext;
use crate::piece::Piece;

impl Subsolver for QueryContext<'_> {
    fn cost(&self, game: &dyn Game, convention: Convention) -> Result<u64> {
        let mut piece = Piece::new(game, convention, self);
        if piece.value.is_some() { Ok(0) } else { piece.estimate(false) }
    }

    fn value(&self, game: &dyn Game, convention: Convention) -> Result<Value> {
        Piece::new(game, convention, self).solve().cloned()
    }

    fn has(&self, game: &dyn Game, convention: Convention, value: &Value) -> Result<bool> {
        Piece::new(game, convention, self).has(value)
    }

    fn moves_to(&self, game: &dyn Game, goal: Goal, to: Sink) -> Result<()> {
        let mut piece = Piece::new(game, goal.convention, self);
        match piece.moves_by_theorem(goal.value, goal.all, to) {
            Some((_, result)) => result,
            None => piece.computed_moves(goal.value, goal.all, to).1,
        }
    }
}
