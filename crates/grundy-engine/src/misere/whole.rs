//! A misère sum whose parts cannot be solved apart.

use std::sync::Arc;

use grundy_core::{Budget, Call, Convention, Data, DynRuleset, Game, ProductGame, Result, Summand};
use num_bigint::BigUint;
use num_traits::One;

use crate::context::QueryContext;
use crate::sum::{SumRule, Work};
use crate::{Answer, Failure};

/// Takes a misère sum as one game.
pub(crate) fn misere_whole(summands: &[Summand], context: &QueryContext) -> Result<Answer, Box<Failure>> {
    if matches!(summands, [only] if only.copies.is_one()) {
        return Work::answer(summands, SumRule::Alone, context);
    }
    let whole = Summand { copies: BigUint::one(), game: Arc::new(MisereSum(summands.to_vec())) };
    Work::answer(&[whole], SumRule::Xor, context)
}

/// The one game whose normal values are the misère values of a sum.
pub(crate) struct MisereSum(pub Vec<Summand>);

impl Game for MisereSum {
    /// A call with no name prints as the sum in brackets.
    fn call(&self) -> Call {
        Call::new("", [Data::Sum(Summand::sum(&self.0))])
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        Ok(Box::new(ProductGame::of(&self.0, Convention::Misere, budget)?.for_search()))
    }
}
