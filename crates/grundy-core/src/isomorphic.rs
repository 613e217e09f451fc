//! A game that is searched as another game with the same tree.

use crate::{AnyGameGraph, Budget, DynRuleset, Normalisation, Result, Simd, Sink, Theorem};

/// The oracle sees the bare rules, and a search sees the faster game. Their first moves must match one to one, in order.
pub struct Isomorphic {
    /// The game's own rules, which also word its moves.
    pub plain: Box<dyn DynRuleset>,
    /// The other game.
    pub fast: Box<dyn DynRuleset>,
    /// Why the two trees are the same.
    pub by: &'static Theorem,
}

impl DynRuleset for Isomorphic {
    fn tree(&self, hooks: Normalisation, simd: Simd, budget: &Budget) -> Result<AnyGameGraph> {
        if hooks == Normalisation::None { &self.plain } else { &self.fast }.tree(hooks, simd, budget)
    }

    fn describe(&self, indices: &[usize], to: Sink) {
        self.plain.describe(indices, to);
    }

    fn breadth(&self, cap: usize) -> usize {
        self.fast.breadth(cap)
    }

    fn theorem(&self) -> Option<&'static Theorem> {
        Some(self.by)
    }
}
