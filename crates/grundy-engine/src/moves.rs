//! The winning moves of a sum: in one piece, to the value that balances the rest.

use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{
    Budget, Convention, Error, Lease, Move, Nimber, Outcome, Result, Source, TameKind, Value, in_whole,
};
use num_traits::One;

use crate::sum::{Entry, SumRule, Work};
use crate::{How, Moves, WinningMove};

/// No more winning moves than this are listed.
pub const MAX_MOVES: usize = 100_000;

/// The winning moves so far.
pub struct Found {
    pub moves: Vec<WinningMove>,
    budget: Budget,
    lease: Lease,
}

impl Found {
    pub fn new(budget: &Budget) -> Self {
        Self { moves: Vec::new(), budget: budget.clone(), lease: budget.empty_lease() }
    }

    /// The first is always kept.
    pub fn add(&mut self, Move { text, to }: Move, how: &How) -> Result<()> {
        let to = to.to_string();
        if self.moves.len() == MAX_MOVES {
            return Err(Error::budget(format!("there are more than {MAX_MOVES} winning moves")));
        } else if !self.moves.is_empty() {
            self.budget.poll()?;
            self.lease.grow(text.len() + to.len() + 2 * size_of::<WinningMove>())?;
        }
        self.moves.push(WinningMove { text, to, how: how.clone() });
        Ok(())
    }
}

impl Work<'_> {
    /// The moves that the query asks for. After a stop, only theorems are tried.
    pub fn winning_moves(
        &mut self,
        outcome: Outcome,
        stopped: &mut Option<Error>,
    ) -> Option<Vec<WinningMove>> {
        let query = self.context.query;
        if query.moves == Moves::None || outcome == Outcome::P {
            return (query.moves != Moves::None).then(Vec::new);
        }
        let mut found = Found::new(self.context.budget);
        let may_compute = stopped.is_none() && self.note.is_none();
        match self.find(query.moves == Moves::All, may_compute, &mut found) {
            Ok(true) => return Some(found.moves),
            Ok(false) if stopped.is_none() && !found.moves.is_empty() => {
                *stopped =
                    Some(Error::budget("there may be more winning moves, in a part that is too large"));
            }
            Ok(false) if stopped.is_none() => {
                let missing =
                    if query.moves == Moves::All { "all the winning moves" } else { "a winning move" };
                let earlier = self.note.take().map(|note| note + "; ").unwrap_or_default();
                self.note =
                    Some(format!("{earlier}no theorem gives {missing} in a form small enough to write"));
            }
            Ok(false) => {}
            Err(error) => *stopped = stopped.take().or(Some(error)),
        }
        (!found.moves.is_empty()).then_some(found.moves)
    }

    /// Says whether the moves found are all that were asked for.
    fn find(&mut self, all: bool, may_compute: bool, found: &mut Found) -> Result<bool> {
        let is_firm = |entry: &Entry| matches!(self.rule, SumRule::Tame(tame_kinds) if tame_kinds[entry.summand] == Some(TameKind::Firm));
        let firm: Vec<usize> =
            (0..self.entries.len()).filter(|&index| is_firm(&self.entries[index])).collect();
        let open = self.needed.last().copied().filter(|&hardest| self.entries[hardest].piece.value.is_none());
        if let Some(hardest) = open.filter(|_| !all || self.entries.len() == 1) {
            // Only the rest is solved. The hardest piece has an option that balances it, or has a smaller value.
            let balance = self.xor(Some(hardest)).expect("the easier pieces").0;
            let complete = self.find_in(hardest, &balance, &firm, all, may_compute, found)?;
            if !complete || !found.moves.is_empty() || self.entries.len() == 1 {
                return Ok(complete);
            }
        }
        if let Some(hardest) = open {
            if !may_compute || self.entries[hardest].piece.within_reach(false).is_err() {
                return Ok(false);
            }
            self.solve(hardest)?;
        }
        let total = self.xor(None).expect("every piece");
        // A piece is sure to have an option of each smaller value, so those come first, easiest first.
        let sure = |&index: &usize| {
            let value = self.entries[index].piece.value.as_ref();
            !all && value.is_some_and(|value| (Nimber(value.clone()) ^ &total).0 < *value)
        };
        let order: Vec<usize> =
            self.needed.iter().copied().filter(sure).chain(0..self.entries.len()).collect();
        let mut complete = true;
        for index in order {
            let first = self.entries[index].first;
            let piece = &mut self.entries[first].piece;
            if piece.value.is_none() && (!may_compute || piece.within_reach(false).is_err()) {
                complete = false;
                continue;
            }
            let balance = (Nimber(self.solve(index)?) ^ &total).0;
            complete &= self.find_in(index, &balance, &firm, all, may_compute, found)?;
            if !all && !found.moves.is_empty() {
                return Ok(true);
            }
        }
        Ok(complete)
    }

    /// Looks in one piece for moves to the value that balances the rest. Says whether it could look.
    fn find_in(
        &mut self,
        index: usize,
        balance: &Value,
        firm: &[usize],
        all: bool,
        may_compute: bool,
        found: &mut Found,
    ) -> Result<bool> {
        let (summands, entry) = (self.summands, &mut self.entries[index]);
        if balance.finite().is_none() && entry.piece.game.is_short() {
            return Ok(true);
        }
        // Beside fickle games alone, a tame option wins when its misère value is their normal value.
        let rest_is_fickle = matches!(self.rule, SumRule::Tame(_))
            && (firm.is_empty() || firm == [index] && summands[entry.summand].copies.is_one());
        let mut in_misere = rest_is_fickle.then(|| entry.piece.in_convention(Convention::Misere));
        let piece = in_misere.as_mut().unwrap_or(&mut entry.piece);
        // How they are known is told only after the last of them.
        let (before, untold, mut stopped) = (found.moves.len(), How::source(Source::Table), Ok(()));
        let mut keep = |local: Move| {
            stopped = found.add(in_whole(summands, entry.summand, local), &untold);
            if all && stopped.is_ok() { Continue(()) } else { Break(()) }
        };
        let (how, result) = match piece.moves_by_theorem(balance, all, &mut keep) {
            Some(found) => found,
            // The options of an infinite game cannot be listed.
            None if may_compute && piece.game.is_short() && piece.within_reach(*balance == 0).is_ok() => {
                piece.computed_moves(balance, all, &mut keep)
            }
            None => return Ok(false),
        };
        piece.forget();
        found.moves[before..].iter_mut().for_each(|found| found.how = how.clone());
        result.and(stopped).map(|()| true)
    }
}
