//! What the solvers of one query share.

use grundy_core::{Budget, Result, SolveContext, Summand, TableCache, TameKind};
use num_traits::Zero;

use crate::cluster::Aid;
use crate::{Query, Tuning};

/// What every part of one query needs.
pub(crate) struct QueryContext<'a> {
    pub query: &'a Query,
    pub budget: &'a Budget,
    pub tuning: Tuning,
    pub tables: &'a TableCache,
    /// Help for the searches, and the sum that it is given for.
    pub aid: Option<(Aid<'a>, &'a [Summand])>,
}

impl QueryContext<'_> {
    pub fn solve_context(&self) -> SolveContext<'_> {
        SolveContext { budget: self.budget, simd: self.tuning.simd, tables: self.tables, engine: self }
    }

    /// Does some work that is worth a try, on one thread and in about so many bytes.
    pub fn within<T>(&self, bytes: usize, work: impl FnOnce(&QueryContext) -> T) -> T {
        let budget = &self.budget.share((self.budget.room() / bytes).max(1));
        work(&QueryContext { budget, tables: &TableCache::default(), aid: None, ..*self })
    }

    /// The kind of each summand that has a copy, if all those are tame.
    pub fn tame_kinds(&self, summands: &[Summand]) -> Result<Option<Vec<Option<TameKind>>>> {
        let mut tame_kinds = vec![None; summands.len()];
        for (tame_kind, summand) in
            tame_kinds.iter_mut().zip(summands).filter(|(_, summand)| !summand.copies.is_zero())
        {
            *tame_kind = summand.game.deduce_tame_kind(&self.solve_context())?;
            if tame_kind.is_none() {
                return Ok(None);
            }
        }
        Ok(Some(tame_kinds))
    }
}
