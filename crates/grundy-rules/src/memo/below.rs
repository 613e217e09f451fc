//! The memo on its own, so that a test can hold a team of threads to one thread.

use grundy_core::{Call, Convention, Error, Result, SolveContext};
use num_bigint::BigUint;

use super::worker::Pace;
use super::{Memo, Stop};
use crate::RuleFile;
use crate::listing::{Listing, explore};

impl RuleFile {
    /// The values of one of its positions and of others below it, `most` in all. Threads join in at once, however quick the positions are.
    pub fn values_below(
        &self,
        call: &Call,
        most: usize,
        convention: Convention,
        context: &SolveContext,
    ) -> Result<Vec<BigUint>> {
        let (budget, unfit) =
            (context.budget, || Error::input(format!("`{}` does not fit one memo", call.name)));
        let Ok([(1, Err(game))]) = <[_; 1]>::try_from(self.parts(call, budget)?) else { return Err(unfit()) };
        let (machine, mut memo) = (game.machine(true, budget)?, Memo::new(convention, false, budget)?);
        memo.pace = Some(Pace::default());
        let (mut found, mut listing) = (Vec::new(), Listing::new(budget));
        explore(vec![game.key.clone()], most, &mut Default::default(), |key| {
            let value = memo.value(key, &machine, &mut (), context);
            found.push(value.map_err(|stop| if let Stop::Error(error) = stop { error } else { unfit() })?);
            listing.fill(&machine, key, usize::MAX).map(|_| listing.own_parts())
        })?;
        Ok(found)
    }
}
