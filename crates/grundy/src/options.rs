//! The legal moves of a position, from the bare rules of its parts.

use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{Budget, Move, brief, in_whole};

use crate::{Error, ErrorKind, Position};

/// No position with more moves than this has them all listed.
pub const MAX_OPTIONS: usize = 1 << 20;

/// A move in words, and the position that it leaves.
pub type Step = (String, String);

impl Position {
    /// Up to `most` moves in each part, and whether they are all.
    pub(crate) fn some_moves(&self, most: usize, budget: &Budget) -> Result<(Vec<Step>, bool), Error> {
        let (mut steps, mut complete, mut lease) = (Vec::new(), true, budget.empty_lease());
        for (index, summand) in
            self.summands.iter().enumerate().filter(|(_, summand)| summand.copies.bits() > 0)
        {
            let rules = match summand.game.rules(budget) {
                Err(error) if error.kind() == ErrorKind::Budget => {
                    complete = false;
                    continue;
                }
                rules => rules?,
            };
            let (count, mut room) = (rules.breadth(most + 1), Ok(()));
            complete &= count <= most;
            rules.describe(&Vec::from_iter(0..count.min(most)), &mut |found| {
                let Move { text, to } = in_whole(&self.summands, index, found);
                let to = to.to_string();
                room = lease.grow(text.len() + to.len() + 100).and(budget.poll());
                steps.push((text, to));
                if room.is_ok() { Continue(()) } else { Break(()) }
            });
            room.and(budget.poll())?;
        }
        Ok((steps, complete))
    }

    /// Every move. It fails at once if there are more than `most`.
    pub(crate) fn all_moves(&self, most: usize, budget: &Budget) -> Result<Vec<Step>, Error> {
        let too_many =
            || grundy_core::Error::budget(format!("{} has too many options to list", brief(self))).into();
        let mut count = 0;
        for summand in self.summands.iter().filter(|summand| summand.copies.bits() > 0) {
            count += summand.game.rules(budget)?.breadth(most + 1);
            if count > most {
                return Err(too_many());
            }
        }
        Ok(self.some_moves(most, budget)?.0)
    }
}
