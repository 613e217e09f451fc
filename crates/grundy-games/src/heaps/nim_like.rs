//! Several heaps of a subtraction game whose values have a closed form.
//!
//! In either convention such a heap equals the Nim heap of its normal value: by Ferguson's pairing, every heap
//! with a move has an option of value 0 or 1, and that is the proviso of Conway's misère mex rule.

use std::marker::PhantomData;
use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{
    Args, Budget, Call, Convention, DynRuleset, Finding, Flow, Game, Goal, Heap, Labels, Move, Result,
    Ruleset, Sink, TameKind, Theorem, WithStart,
};
use num_bigint::BigUint;

use crate::searchable;

/// A rule for what may be taken from a heap.
pub trait Subtraction: Send + Sync + 'static {
    const NAME: &'static str;
    const VALUE: &'static Theorem;
    const MISERE: &'static Theorem;

    /// The numbers that may be taken.
    fn takes(heap: u64) -> impl Iterator<Item = u64>;

    /// The normal value of a heap.
    fn value(heap: &BigUint) -> BigUint;

    /// The numbers whose taking leaves a heap of this value.
    fn takes_to(heap: &BigUint, value: &BigUint) -> impl Iterator<Item = BigUint>;
}

fn words<T: std::fmt::Display + PartialEq>(take: T, heaps: &[T], index: usize) -> String {
    let (heap, repeated) = (&heaps[index], heaps.iter().filter(|heap| **heap == heaps[index]).count() > 1);
    if repeated {
        format!("take {take} from the heap of {heap} in place {}", index + 1)
    } else {
        format!("take {take} from the heap of {heap}")
    }
}

struct HeapRules<S>(PhantomData<S>);

impl<S: Subtraction> Ruleset for HeapRules<S> {
    type Pos = Vec<u64>;

    fn moves(&self, heaps: &Vec<u64>, to: &mut impl FnMut(&[Vec<u64>]) -> Flow) -> Flow {
        let mut option = [heaps.clone()];
        for (index, &heap) in heaps.iter().enumerate() {
            for take in S::takes(heap) {
                option[0][index] = heap - take;
                to(&option)?;
            }
            option[0][index] = heap;
        }
        Continue(())
    }

    fn show(&self, heaps: &Vec<u64>) -> Call {
        Call::new(S::NAME, heaps.iter().copied())
    }

    fn describe(&self, heaps: &Vec<u64>, option: &[Vec<u64>]) -> String {
        let index =
            heaps.iter().zip(&option[0]).position(|(heap, left)| heap != left).expect("a changed heap");
        words(heaps[index] - option[0][index], heaps, index)
    }

    fn split(&self, heaps: Vec<u64>, part: &mut impl FnMut(Vec<u64>)) {
        heaps.into_iter().filter(|&heap| heap > 0).for_each(|heap| part(vec![heap]));
    }

    fn effort(&self, heaps: &Vec<u64>) -> f32 {
        heaps.iter().sum::<u64>() as f32
    }
}

/// Nim heaps, as far as their values in both conventions go.
pub struct NimSum {
    xor: BigUint,
    /// How many are larger than 1.
    large: usize,
}

impl NimSum {
    pub fn of(heaps: impl IntoIterator<Item = BigUint>) -> Self {
        let add = |sum: Self, heap: BigUint| Self {
            large: sum.large + usize::from(heap.bits() > 1),
            xor: sum.xor ^ heap,
        };
        heaps.into_iter().fold(Self { xor: BigUint::ZERO, large: 0 }, add)
    }

    pub fn tame_kind(&self) -> TameKind {
        if self.large == 0 { TameKind::Fickle } else { TameKind::Firm }
    }

    pub fn value(&self, convention: Convention) -> BigUint {
        &self.xor ^ BigUint::from(convention == Convention::Misere && self.large == 0)
    }

    /// The size that one of the heaps must change to, for the sum to meet the goal.
    pub fn replacement(&self, heap: &BigUint, goal: Goal) -> BigUint {
        let others_small = self.large == usize::from(heap.bits() > 1);
        let flip = goal.convention == Convention::Misere && others_small && goal.value.integer().bits() <= 1;
        &self.xor ^ heap ^ goal.value.integer() ^ BigUint::from(flip)
    }
}

pub struct Heaps<S> {
    heaps: Vec<BigUint>,
    rule: PhantomData<S>,
}

impl<S: Subtraction> Heaps<S> {
    pub fn build(args: &Args) -> Result<Arc<dyn Game>> {
        Ok(Arc::new(Self { heaps: args.naturals("a heap")?, rule: PhantomData }))
    }

    fn as_nim(&self) -> NimSum {
        NimSum::of(self.heaps.iter().map(S::value))
    }

    fn theorem_for(convention: Convention) -> &'static Theorem {
        if convention == Convention::Normal { S::VALUE } else { S::MISERE }
    }
}

impl<S: Subtraction> Game for Heaps<S> {
    fn call(&self) -> Call {
        Call::new(S::NAME, self.heaps.iter().cloned())
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn DynRuleset>> {
        let start = self.heaps.iter().map(searchable).collect::<Result<_>>()?;
        Ok(Box::new(WithStart::new(HeapRules::<S>(PhantomData), start)))
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        Some(Self::theorem_for(convention).gives(self.as_nim().value(convention)))
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        let nim = self.as_nim();
        let _ = self.heaps.iter().enumerate().try_for_each(|(index, heap)| {
            S::takes_to(heap, &nim.replacement(&S::value(heap), goal)).try_for_each(|take| {
                let mut left = self.heaps.clone();
                left[index] -= &take;
                to(Move { text: words(take, &self.heaps, index), to: Call::new(S::NAME, left).into() })
            })
        });
        Some(Self::theorem_for(goal.convention))
    }

    fn is_decreasing(&self) -> bool {
        // A heap whose value is its size is a Nim heap.
        let mut heaps = self.heaps.iter().filter(|heap| heap.bits() > 0);
        heaps.next().is_none_or(|heap| S::value(heap) == *heap) && heaps.next().is_none()
    }

    fn tame_kind(&self) -> Option<TameKind> {
        Some(self.as_nim().tame_kind())
    }

    fn heap(&self) -> Option<&dyn Heap> {
        (self.heaps.len() == 1).then_some(self)
    }
}

impl<S: Subtraction> Heap for Heaps<S> {
    fn size(&self) -> &BigUint {
        &self.heaps[0]
    }

    fn rules_name(&self) -> String {
        S::NAME.into()
    }

    fn options(&self, heap: u64, to: &mut dyn FnMut(&[u64]) -> Flow) -> Flow {
        S::takes(heap).try_for_each(|take| to((take < heap).then_some(heap - take).as_slice()))
    }

    fn moves_among(
        &self,
        labels: &Labels,
        wanted: &dyn Fn(&[u32]) -> bool,
        _: &Budget,
        to: Sink,
    ) -> Result<()> {
        let heap = searchable(self.size())?;
        let is_wanted =
            |take: &u64| wanted((*take < heap).then(|| labels.get(&(heap - take).into())).as_slice());
        let _ = S::takes(heap).filter(is_wanted).try_for_each(|take| {
            to(Move { text: words(take, &[heap], 0), to: Call::new(S::NAME, [heap - take]).into() })
        });
        Ok(())
    }
}
