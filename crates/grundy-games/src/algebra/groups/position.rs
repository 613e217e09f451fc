//! A position of either game: its theorems if the group has any, and otherwise its lattice.

use std::sync::{Arc, OnceLock};

use grundy_core::{
    Algorithm, Args, Budget, Call, Convention, DynRuleset, Finding, Flow, Game, Goal, Limits, Move, Result,
    Sink, SolveContext, TameKind, Theorem, Value,
};

use super::element::Element;
use super::group::{Group, Kind};
use super::lattice::Listed;
use super::{Span, commutative, coprime, dihedral, symmetric};
use crate::algebra::abelian::Factoring;
use crate::algebra::once;

/// Up to this order the lattice gives the moves, so that every method names the same elements.
const SMALL_ORDER: u32 = 32;

/// Receives elements to pick.
pub type Picks<'a> = &'a mut dyn FnMut(Element) -> Flow;

/// A position that a theorem solves at any size.
pub trait Solved: Send + Sync {
    fn theorem(&self) -> &'static Theorem;

    /// Whether it is a P-position. This needs no factoring.
    fn is_lost(&self, convention: Convention, budget: &Budget) -> Result<bool>;

    fn value(&self, convention: Convention, context: &SolveContext) -> Result<u64>;

    /// Gives the moves to `value`, which is that of the goal, or says that it cannot.
    fn moves_to(&self, value: u64, goal: Goal, context: &SolveContext, to: Picks) -> Result<bool>;

    fn tame_kind(&self) -> Option<TameKind>;
}

/// The value in this convention of a tame game whose normal values 0 and 1 are all fickle. It is its own inverse.
pub fn as_heap(value: u64, convention: Convention) -> u64 {
    value ^ u64::from(convention == Convention::Misere && value <= 1)
}

pub fn tame_kind(fickle: bool) -> TameKind {
    if fickle { TameKind::Fickle } else { TameKind::Firm }
}

pub struct Setting {
    pub span: Span,
    pub group: Group,
    pub chosen: Vec<Element>,
}

impl Setting {
    fn call<'a>(&'a self, more: Option<&'a Element>) -> Call {
        self.span.call(&self.group.call, self.chosen.iter().chain(more).map(Element::data).collect())
    }

    pub fn pick(&self, element: &Element) -> Move {
        Move { text: format!("pick {}", element.words()), to: self.call(Some(element)).into() }
    }
}

pub struct Position {
    setting: Arc<Setting>,
    solved: OnceLock<Option<Box<dyn Solved>>>,
    blocks: OnceLock<Vec<coprime::Block>>,
}

impl Position {
    pub fn new(setting: Setting) -> Self {
        Self { setting: Arc::new(setting), solved: OnceLock::new(), blocks: OnceLock::new() }
    }

    pub fn build(span: Span, args: &Args) -> Result<Arc<dyn Game>> {
        let group = args.required("G")?.read(Group::read)?;
        let chosen = args.get("chosen").map_or(Ok(Vec::new()), |chosen| {
            chosen
                .read(|data| data.items("`chosen`")?.iter().map(|item| Element::read(&group, item)).collect())
        })?;
        Ok(Arc::new(Self::new(Setting { span, group, chosen })))
    }

    fn has_theorem(&self) -> bool {
        match self.setting.group.kind {
            Kind::Dihedral { dicyclic, .. } => !dicyclic || self.setting.span == Span::Normal,
            Kind::Symmetric { .. } => self.setting.span == Span::Normal,
            _ => commutative::orders(&self.setting.group).is_some(),
        }
    }

    fn solved(&self, budget: &Budget) -> Result<Option<&dyn Solved>> {
        let Setting { span, group, chosen } = &*self.setting;
        let solve = || match &group.kind {
            Kind::Dihedral { turns, dicyclic } => dihedral::solve(*span, turns, *dicyclic, chosen, budget),
            Kind::Symmetric { points, even } => Ok(symmetric::solve(points, *even, chosen)),
            _ => commutative::solve(self.setting.clone(), budget),
        };
        Ok(once(&self.solved, || self.has_theorem().then(solve).transpose())?.as_deref())
    }

    /// The coprime parts of a product, if there are several and they decide the game.
    fn blocks(&self, convention: Convention, budget: &Budget) -> Result<Option<&[coprime::Block]>> {
        if convention == Convention::Misere || self.setting.span == Span::Subgroup {
            return Ok(None);
        }
        let blocks = once(&self.blocks, || coprime::blocks(&self.setting, budget))?;
        Ok((blocks.len() > 1).then_some(blocks))
    }
}

impl Game for Position {
    fn call(&self) -> Call {
        self.setting.call(None)
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        Ok(Box::new(Listed::new(self.setting.clone(), budget)?))
    }

    fn deduce(&self, convention: Convention, context: &SolveContext) -> Result<Option<Finding>> {
        let (lost, by) = if let Some(solved) = self.solved(context.budget)? {
            (solved.is_lost(convention, context.budget)?, solved.theorem())
        } else if let Some(blocks) = self.blocks(convention, context.budget)? {
            (coprime::is_lost(blocks, context)?, &coprime::COPRIME)
        } else {
            return Ok(None);
        };
        Ok(Some(if lost { by.gives(0u8) } else { by.gives_a_win() }))
    }

    fn deduce_moves(&self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<&'static Theorem>> {
        let order = self.setting.group.order();
        let small = |order| order <= SMALL_ORDER.into();
        if order.map_or_else(
            || coprime::listed_order(&self.setting.group, context.budget).is_ok_and(small),
            small,
        ) {
            return Ok(None);
        }
        let to = &mut |element| to(self.setting.pick(&element));
        if let Some(solved) = self.solved(context.budget)? {
            let Some(value) = goal.value.to_u64() else { return Ok(Some(solved.theorem())) };
            return Ok(solved.moves_to(value, goal, context, to)?.then(|| solved.theorem()));
        }
        match self.blocks(goal.convention, context.budget)? {
            Some(blocks) if *goal.value == 0 => {
                coprime::winning_moves(blocks, goal, context, to).map(|()| Some(&coprime::COPRIME))
            }
            _ => Ok(None),
        }
    }

    fn tame_kind(&self) -> Option<TameKind> {
        // To find the quotient takes a moment only if little has been written.
        let quick = self.setting.chosen.is_empty() || self.call().to_string().len() <= 1000;
        quick.then(|| self.solved(&Budget::new(Limits::with_memory(1 << 26))).ok()??.tame_kind())?
    }

    fn algorithms(&self, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        let value = move |context: &SolveContext| {
            let solved = self.solved(context.budget)?.expect("a theorem");
            Ok((Value::new(solved.value(convention, context)?), solved.theorem()))
        };
        if self.has_theorem() { vec![Box::new(Factoring(value))] } else { Vec::new() }
    }
}
