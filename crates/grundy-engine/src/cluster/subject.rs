//! The name of a game tree, from which any process that has the same sum can build the same tree.

use std::sync::Arc;

use grundy_core::{Budget, Convention, DynRuleset, Error, Game, Result, Summand};
use serde::{Deserialize, Serialize};

use crate::explore::rules_in;
use crate::misere::whole::MisereSum;

/// One piece of a sum, in one convention.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Subject {
    /// Its summand, unless it is the whole sum in misère play.
    pub summand: Option<usize>,
    /// Its place among the parts of that summand, if it is only a part.
    pub part: Option<usize>,
    /// Whether its values are those of misère play.
    pub misere: bool,
    /// The piece in the notation.
    pub name: String,
}

impl Subject {
    /// The subject of `piece`, which is `summand` or a part of it, if that is to be found in `sum`.
    pub(crate) fn of(
        sum: &[Summand],
        summand: &Arc<dyn Game>,
        part: Option<usize>,
        piece: &dyn Game,
        convention: Convention,
    ) -> Option<Self> {
        let (index, call) = (sum.iter().position(|other| Arc::ptr_eq(&other.game, summand)), piece.call());
        let is_known = index.is_some() || call == MisereSum(sum.to_vec()).call();
        is_known.then(|| Self {
            summand: index,
            part,
            misere: convention == Convention::Misere,
            name: call.to_string(),
        })
    }

    pub(crate) fn rules(&self, sum: &[Summand], budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        let summand = match self.summand {
            Some(index) => sum.get(index).map(|summand| summand.game.clone()),
            None => Some(Arc::new(MisereSum(sum.to_vec())) as _),
        };
        let piece = match self.part {
            Some(part) => summand.and_then(|game| game.summands()?.into_iter().nth(part)).map(Arc::from),
            None => summand,
        };
        let piece = piece.filter(|piece| piece.call().to_string() == self.name);
        let piece = piece.ok_or_else(|| Error::input("a worker reads the position differently"))?;
        rules_in(&*piece, if self.misere { Convention::Misere } else { Convention::Normal }, budget)
    }
}
