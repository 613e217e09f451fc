//! The engine as a game sees it, when one of its theorems rests on other games.

use grundy_core::{Consult, Convention, Desk, Game, Goal, Result, Sink, Value};

use crate::engine::Context;
use crate::piece::Piece;
use crate::{How, HowKind};

impl Context<'_> {
    /// Lends the desk, and says if any answer given there was only checked. What rests on that is only checked too.
    pub fn watching<T>(&self, work: impl FnOnce(&Desk) -> T) -> (T, Option<How>) {
        let outer = self.unproved.take();
        let result = work(&self.desk());
        (result, self.unproved.replace(outer))
    }

    fn note(&self, how: Option<How>) {
        if let Some(how) = how.filter(|how| how.kind == HowKind::Checked) {
            self.unproved.set(Some(how));
        }
    }
}

impl Consult for Context<'_> {
    fn cost(&self, game: &dyn Game, convention: Convention) -> Result<u64> {
        let mut piece = Piece::new(game, convention, self);
        if piece.value.is_some() { Ok(0) } else { piece.estimate(false) }
    }

    fn value(&self, game: &dyn Game, convention: Convention) -> Result<Value> {
        let mut piece = Piece::new(game, convention, self);
        piece.solve().cloned().inspect(|_| self.note(piece.how))
    }

    fn has(&self, game: &dyn Game, convention: Convention, value: &Value) -> Result<bool> {
        let mut piece = Piece::new(game, convention, self);
        piece.has(value).inspect(|_| self.note(piece.how))
    }

    fn moves_to(&self, game: &dyn Game, goal: Goal, to: Sink) -> Result<()> {
        let mut piece = Piece::new(game, goal.convention, self);
        let (how, result) = match piece.moves_by_theorem(goal.value, goal.all, to) {
            Some(found) => found,
            None => piece.moves_by_route(goal.value, goal.all, to)?,
        };
        self.note(Some(how));
        result
    }
}
