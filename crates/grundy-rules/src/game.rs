//! One position of a game of a rule file.

use std::sync::Arc;

use grundy_core::{
    Algorithm, Budget, Call, Convention, Coordinates, DynRuleset, Error, Finding, Game, Goal, Lines, Origin,
    Period, Result, Sequence, Sink, SolveContext, Theorem, brief,
};

use crate::RuleFile;
use crate::algorithm::ByMemo;
use crate::cells::{Board, Derivation, THOROUGH};
use crate::listing::Listing;
use crate::machine::{Instance, Machine};
use crate::pool::Lent;
use crate::sink::At;
use crate::tree::OwnRules;

#[derive(Clone)]
pub struct Own {
    pub file: RuleFile,
    pub instance: Arc<Instance>,
    pub key: Vec<u8>,
    pub call: Arc<Call>,
    pub derivation: Arc<Derivation>,
}

/// The built-in game that a rule has moved into.
pub fn built_in(machine: &Machine, key: &[u8]) -> Result<Arc<dyn Game>> {
    let (call, program) = (machine.show(At::Key(key))?, machine.program());
    let blame = |error: Error| {
        error.and(format_args!(", in the option {} of a game in {}", brief(&call), program.name))
    };
    let game = (program.registry.build)(&call).map_err(blame)?;
    if game.is_short() {
        Ok(game)
    } else {
        Err(blame(Error::input(
            "a rule can move only into a game that has finitely many positions, and no cycle",
        )))
    }
}

impl Own {
    pub fn machine(&self, may_compile: bool, budget: &Budget) -> Result<Lent> {
        self.file.pool.lend(&self.instance, may_compile && self.file.compiles, budget)
    }

    /// Its first options.
    pub fn list(&self, most: usize, budget: &Budget) -> Result<(Lent, Listing)> {
        let (machine, mut listing) = (self.machine(true, budget)?, Listing::new(budget));
        listing.fill(&machine, &self.key, most)?;
        Ok((machine, listing))
    }

    /// The same for any two positions whose keys mean the same.
    pub fn family(&self) -> String {
        format!("{:p} {:?}", self.file.pool, self.instance)
    }

    /// The position of the same game that has this key.
    pub fn at(&self, key: Vec<u8>, budget: &Budget) -> Result<Self> {
        let call = self.machine(false, budget)?.show(At::Key(&key))?.with_origin(Origin::Opaque);
        Ok(Self { key, call: Arc::new(call), derivation: Arc::default(), ..self.clone() })
    }

    /// Whether it has finite values, which follow from the text of the file alone.
    pub fn is_pure_and_valued(&self) -> bool {
        self.has_value() && !self.file.loopy && self.file.is_unchanged()
    }

    /// Its cells and moves, if they can be derived from the rule.
    pub fn board(&self, budget: &Budget) -> Result<Option<Arc<Board>>> {
        self.derivation.within(self, THOROUGH, budget)
    }

    pub fn may_stop_early(&self) -> bool {
        self.file.pool.program.analysis.may_stop_early(self.instance.game)
    }
}

impl Game for Own {
    fn call(&self) -> Call {
        (*self.call).clone()
    }

    fn is_built_in(&self) -> bool {
        false
    }

    fn may_repeat(&self) -> bool {
        self.file.loopy
    }

    fn has_value(&self) -> bool {
        !self.file.pool.program.analysis.has_verdicts(self.instance.game)
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        Ok(Box::new(OwnRules { game: self.clone(), budget: budget.clone() }))
    }

    /// The first is the rule as it stands, and the second has the splits and symmetries of its cells.
    fn normal_forms(&self, budget: &Budget) -> Result<u32> {
        Ok(1 + u32::from(self.board(budget)?.is_some()))
    }

    fn period(
        &self,
        of: Sequence,
        convention: Convention,
        context: &SolveContext,
    ) -> Result<Option<(Period, &'static Theorem)>> {
        let Sequence::Values(place) = of else { return Ok(None) };
        crate::period::prove(self, place, convention, context)
    }

    fn deduce(&self, convention: Convention, context: &SolveContext) -> Result<Option<Finding>> {
        self.prove(convention, context)
    }

    fn deduce_moves(&self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<&'static Theorem>> {
        self.proved_moves(goal, context, to)
    }

    fn beyond_search(&self) -> bool {
        self.is_huge()
    }

    fn coordinates(&self) -> Option<Coordinates> {
        Some(Coordinates::Arguments(self.coordinate_slots()))
            .filter(|&kind| kind != Coordinates::Arguments(0))
    }

    fn lines(&self) -> Option<&dyn Lines> {
        Some(self)
    }

    fn algorithms(&self, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        vec![Box::new(ByMemo { game: self, convention })]
    }
}
