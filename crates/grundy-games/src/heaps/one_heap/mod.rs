//! One heap of a take-and-break game. A game's own file gives its [`HeapRules`], and the rest is the same for all.

mod cuts;
mod set;
mod tabled;

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{
    Algorithm, Budget, Call, Convention, Coordinates, DynRuleset, Extent, Finding, Flow, Game, Goal, Heap,
    Labels, Move, Period, Reach, Result, Ruleset, Sequence, Sink, SolveContext, Source, Survey, TameKind,
    Theorem, WithStart,
};
use num_bigint::BigUint;
use num_traits::{One, Zero};

pub use self::cuts::options_among;
pub use self::set::FiniteSet;
pub use self::tabled::{Tabled, kept};
use crate::searchable;

/// Receives options, each as the heaps that it leaves, smallest first.
pub type Parts<'a> = &'a mut dyn FnMut(&[BigUint]) -> Flow;

pub trait HeapRules: Send + Sync + 'static {
    /// Whether the two heaps of a split must differ.
    const UNEQUAL: bool = false;

    fn call(&self, heap: BigUint) -> Call;

    /// Each kind of move from a heap: the tokens that it takes, at most all, and how many heaps it makes of the rest.
    fn cuts(&self, heap: u64) -> impl Iterator<Item = (u64, usize)>;

    /// Where the normal values come from.
    fn values(&self) -> Values<'_>;

    /// Two games may share it only if they have the same moves.
    fn name(&self) -> String {
        self.call(BigUint::ZERO).to_string()
    }

    fn reach(&self) -> Option<Reach> {
        None
    }

    /// A theorem by which every heap is tame, is fickle just if its value is 0 or 1, and splits into fickle heaps only as 1
    /// and 1.
    fn tame(&self) -> Option<&'static Theorem> {
        None
    }

    fn words(&self, take: &BigUint, parts: &[BigUint]) -> String {
        take_and_split(take, parts)
    }
}

/// A move in words.
pub fn take_and_split(take: &BigUint, parts: &[BigUint]) -> String {
    let Some((last, others @ [_, ..])) = parts.split_last() else {
        return if parts.is_empty() {
            format!("take {take}, the whole heap")
        } else {
            format!("take {take}")
        };
    };
    let others = others.iter().map(BigUint::to_string).collect::<Vec<_>>().join(", ");
    match take.is_zero() {
        true => format!("split the heap into {others} and {last}"),
        false => format!("take {take} and split the rest into {others} and {last}"),
    }
}

/// The cuts that take one of these numbers, which increase, and split nothing.
pub fn any_take(takes: impl Iterator<Item = u64>, heap: u64) -> impl Iterator<Item = (u64, usize)> {
    takes.take_while(move |&take| take <= heap).map(move |take| (take, usize::from(take < heap)))
}

pub enum Values<'a> {
    Formula(&'a dyn Formula),
    Table(&'a dyn Tabled),
}

pub trait Formula {
    fn theorem(&self) -> &'static Theorem;

    fn value(&self, heap: &BigUint) -> BigUint;

    /// Gives the options of this normal value.
    fn options(&self, heap: &BigUint, value: &BigUint, to: Parts) -> Flow;

    fn period(&self) -> Period;
}

struct Moves<L>(L);

impl<L: HeapRules> Ruleset for Moves<L> {
    type Pos = u64;

    fn moves(&self, &heap: &u64, to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        self.0.cuts(heap).try_for_each(|(take, parts)| match (parts, heap - take) {
            (0, 0) => to(&[]),
            (1, rest @ 1..) => to(&[rest]),
            (2, rest) => {
                (1..=rest / 2).filter(|a| !L::UNEQUAL || 2 * a < rest).try_for_each(|a| to(&[a, rest - a]))
            }
            (3, rest) => (1..=rest / 3)
                .try_for_each(|a| (a..=(rest - a) / 2).try_for_each(|b| to(&[a, b, rest - a - b]))),
            _ => Continue(()),
        })
    }

    fn show(&self, &heap: &u64) -> Call {
        self.0.call(heap.into())
    }

    fn effort(&self, &heap: &u64) -> f32 {
        (heap * heap) as f32
    }
}

pub struct OneHeap<L> {
    moves: Arc<Moves<L>>,
    size: BigUint,
}

impl<L: HeapRules> OneHeap<L> {
    pub fn game(heap_rules: L, size: BigUint) -> Arc<dyn Game> {
        Arc::new(Self { moves: Arc::new(Moves(heap_rules)), size })
    }

    fn heap_rules(&self) -> &L {
        &self.moves.0
    }

    fn move_to(&self, parts: &[BigUint]) -> Move {
        let (heap_rules, take) = (self.heap_rules(), &self.size - parts.iter().sum::<BigUint>());
        let heaps = parts.iter().cloned().chain(parts.is_empty().then_some(BigUint::ZERO));
        Move { text: heap_rules.words(&take, parts), to: heaps.map(|heap| heap_rules.call(heap)).collect() }
    }

    /// Whether the values in a convention follow from the normal ones, and if a theorem is needed, by which.
    fn follows(&self, convention: Convention) -> Option<Option<&'static Theorem>> {
        if convention == Convention::Normal { Some(None) } else { self.heap_rules().tame().map(Some) }
    }

    /// Gives the wanted moves, where `options` gives those of one normal value.
    fn moves_by(
        &self,
        goal: Goal,
        to: Sink,
        mut options: impl FnMut(&BigUint, Parts) -> Result<()>,
    ) -> Result<()> {
        let value = goal.value.integer();
        if goal.convention == Convention::Normal || value.bits() > 1 {
            return options(value, &mut |parts| to(self.move_to(parts)));
        }
        // The misère value is 0 or 1 for a fickle option of the other normal value, and for a firm one of the same.
        let mut flow = Continue(());
        for (value, fickle) in [(value ^ BigUint::one(), true), (value.clone(), false)] {
            if flow.is_continue() && (fickle || self.heap_rules().cuts(2).any(|cut| cut.1 > 1)) {
                options(&value, &mut |parts| {
                    if fickle == (parts.len() < 2 || parts.iter().all(One::is_one)) {
                        flow = to(self.move_to(parts));
                    }
                    flow
                })?;
            }
        }
        Ok(())
    }
}

/// The value of a tame heap, from its normal value.
fn in_convention(value: BigUint, convention: Convention) -> BigUint {
    BigUint::from(convention == Convention::Misere && value.bits() <= 1) ^ value
}

fn tame_kind(value: &BigUint) -> TameKind {
    if value.bits() <= 1 { TameKind::Fickle } else { TameKind::Firm }
}

impl<L: HeapRules> Game for OneHeap<L> {
    fn call(&self) -> Call {
        self.heap_rules().call(self.size.clone())
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn DynRuleset>> {
        let with_start = WithStart::<Moves<L>>::new(self.moves.clone(), searchable(&self.size)?);
        let game = Self { moves: self.moves.clone(), size: self.size.clone() };
        let narrate =
            move |_, parts: &[u64]| game.move_to(&parts.iter().map(|&part| part.into()).collect::<Vec<_>>());
        Ok(Box::new(with_start.of_family(self.heap_rules().name()).narrated(narrate)))
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        let Values::Formula(formula) = self.heap_rules().values() else { return None };
        let by = self.follows(convention)?.unwrap_or(formula.theorem());
        Some(by.gives(in_convention(formula.value(&self.size), convention)))
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        let Values::Formula(formula) = self.heap_rules().values() else { return None };
        let by = self.follows(goal.convention)?.unwrap_or(formula.theorem());
        let options = |value: &BigUint, to: Parts| {
            let _ = formula.options(&self.size, value, to);
            Ok(())
        };
        self.moves_by(goal, to, options).ok().map(|()| by)
    }

    fn tame_kind(&self) -> Option<TameKind> {
        let Values::Formula(formula) = self.heap_rules().values() else { return None };
        self.heap_rules().tame().map(|_| tame_kind(&formula.value(&self.size)))
    }

    fn deduce_tame_kind(&self, context: &SolveContext) -> Result<Option<TameKind>> {
        match (self.heap_rules().tame(), tabled::Lookup::of(self, Convention::Normal)) {
            (Some(_), Some(mut lookup)) => {
                lookup.cost(context)?;
                Ok(lookup.value(context)?.map(|(value, _)| tame_kind(value.integer())))
            }
            _ => Ok(self.tame_kind()),
        }
    }

    fn algorithms(&self, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        tabled::Lookup::of(self, convention).into_iter().map(|lookup| Box::new(lookup) as _).collect()
    }

    fn period(
        &self,
        of: Sequence,
        convention: Convention,
        _: &SolveContext,
    ) -> Result<Option<(Period, &'static Theorem)>> {
        let applies = convention == Convention::Normal && matches!(of, Sequence::Values(0));
        Ok(match self.heap_rules().values() {
            Values::Formula(formula) if applies => Some((formula.period(), formula.theorem())),
            _ => None,
        })
    }

    fn coordinates(&self) -> Option<Coordinates> {
        matches!(self.heap_rules().values(), Values::Table(_)).then_some(Coordinates::Arguments(0b1))
    }

    fn heap(&self) -> Option<&dyn Heap> {
        Some(self)
    }
}

impl<L: HeapRules> Heap for OneHeap<L> {
    fn size(&self) -> &BigUint {
        &self.size
    }

    fn rules_name(&self) -> String {
        self.heap_rules().name()
    }

    fn options(&self, heap: u64, mut to: &mut dyn FnMut(&[u64]) -> Flow) -> Flow {
        self.moves.moves(&heap, &mut to)
    }

    fn reach(&self) -> Option<Reach> {
        self.heap_rules().reach()
    }

    fn moves_among(
        &self,
        labels: &Labels,
        wanted: &dyn Fn(&[u32]) -> bool,
        budget: &Budget,
        to: Sink,
    ) -> Result<()> {
        options_among(self.heap_rules(), &self.size, labels, wanted, budget, &mut |parts| {
            to(self.move_to(parts))
        })
    }

    fn values(
        &self,
        first: u64,
        convention: Convention,
        values: &mut [u64],
        context: &SolveContext,
    ) -> Result<Option<(usize, Source)>> {
        tabled::Lookup::of(self, convention).map_or(Ok(None), |lookup| lookup.values(first, values, context))
    }

    fn may_prove_a_period(&self) -> bool {
        matches!(self.heap_rules().values(), Values::Table(tabled) if tabled.test().is_some())
    }

    fn survey(&self, extent: Extent, context: &SolveContext) -> Option<Survey> {
        tabled::Lookup::of(self, Convention::Normal)?.survey(extent, context)
    }
}
