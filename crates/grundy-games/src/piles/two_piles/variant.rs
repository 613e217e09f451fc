//! A variant of Wythoff's game, from its rules and its positions of low value.

use std::marker::PhantomData;
use std::sync::Arc;

use grundy_core::{
    Algorithm, Args, Budget, Call, Convention, Coordinates, DenseIndex, DynRuleset, Error, Finding, Flow,
    Game, Goal, Move, PairRules, Pairs, Period, Result, Ruleset, Sequence, Sink, SolveContext, Source,
    TameKind, Theorem, Value, WithStart,
};
use num_traits::{ToPrimitive, Zero};

use super::greedy::QUICK_BITS;
use super::levels::{Level, Place, Tail};
use super::{Pair, Row, is_in_a_row, is_move, sorted};
use crate::searchable;

pub trait WythoffVariant: Send + Sync + 'static {
    const NAME: &'static str;
    const RULES: PairRules;
    /// The positions of normal value 0, 1 and so on, as far as they are known.
    const LEVELS: &'static [Level];
    const MISERE: &'static Theorem;
    /// Whether misère play exchanges the values 0 and 1 everywhere. If not, it does so at `FICKLE`.
    const PET: bool;
}

/// Each pair with its normal value.
const FICKLE: [((u8, u8), usize); 4] = [((0, 0), 0), ((0, 1), 1), ((1, 2), 0), ((2, 2), 1)];

struct Piles<V>(PhantomData<V>);

impl<V: WythoffVariant> Ruleset for Piles<V> {
    type Pos = (u64, u64);

    fn moves(&self, &(a, b): &(u64, u64), to: &mut impl FnMut(&[(u64, u64)]) -> Flow) -> Flow {
        if V::RULES.in_smaller || a >= b {
            (0..a).try_for_each(|left| to(&[(left, b)]))?;
        }
        if V::RULES.in_smaller || b >= a {
            (0..b).try_for_each(|left| to(&[(a, left)]))?;
        }
        let mut takes = V::RULES.diagonal_from(a.min(b), a.max(b)).rev().map(|left| a.min(b) - left);
        takes.try_for_each(|take| to(&[(a - take, b - take)]))
    }

    fn show(&self, &(a, b): &(u64, u64)) -> Call {
        Call::new(V::NAME, [a, b])
    }

    fn describe(&self, &from: &(u64, u64), option: &[(u64, u64)]) -> String {
        narrate_words::<V>(from, option[0]).text
    }

    fn canonical(&self, (a, b): (u64, u64)) -> (u64, u64) {
        (a.min(b), a.max(b))
    }

    fn effort(&self, &(a, b): &(u64, u64)) -> f32 {
        ((a + 1) * (b + 1)) as f32
    }
}

fn narrate<V: WythoffVariant>(from: &Pair, to: &Pair) -> Move {
    let (first, second) = (&from[0] - &to[0], &from[1] - &to[1]);
    let text = match (first.is_zero(), second.is_zero()) {
        (false, false) => format!("take {first} from both piles"),
        (false, true) => format!("take {first} from the pile of {}", from[0]),
        (true, _) => format!("take {second} from the pile of {}", from[1]),
    };
    Move { text, to: Call::new(V::NAME, to.clone()).into() }
}

fn narrate_words<V: WythoffVariant>(from: (u64, u64), to: (u64, u64)) -> Move {
    narrate::<V>(&[from.0.into(), from.1.into()], &[to.0.into(), to.1.into()])
}

pub struct TwoPiles<V>(Pair, PhantomData<V>);

/// Where these take no budget, they fail rather than take long.
impl<V: WythoffVariant> TwoPiles<V> {
    pub fn build(args: &Args) -> Result<Arc<dyn Game>> {
        Ok(Arc::new(Self([args.natural("a")?, args.natural("b")?], PhantomData)))
    }

    /// The value, if it has a level.
    fn level(value: &Value) -> Option<usize> {
        value.integer().to_usize().filter(|&value| value < V::LEVELS.len())
    }

    fn theorem_for(value: usize, convention: Convention) -> &'static Theorem {
        if convention == Convention::Normal { V::LEVELS[value].by } else { V::MISERE }
    }

    /// The normal value, where the misère value is another.
    fn fickle_value(place: &Place) -> Option<usize> {
        match V::PET {
            true => (0..2).find(|&value| V::LEVELS[value].holds(place, None).expect("a golden level")),
            false => FICKLE.iter().find(|(pair, _)| place.tiny == Some(*pair)).map(|&(_, value)| value),
        }
    }

    fn has(place: &Place, value: usize, convention: Convention, budget: Option<&Budget>) -> Result<bool> {
        match (convention == Convention::Misere).then(|| Self::fickle_value(place)).flatten() {
            Some(normal) => Ok(value == normal ^ 1),
            None => V::LEVELS[value].holds(place, budget),
        }
    }

    fn low_value(&self, convention: Convention, budget: Option<&Budget>) -> Result<Option<usize>> {
        let place = Place::of(&self.0);
        for value in 0..V::LEVELS.len() {
            if Self::has(&place, value, convention, budget)? {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    fn low_moves(&self, goal: Goal, budget: Option<&Budget>, to: Sink) -> Result<Option<&'static Theorem>> {
        let Some(value) = Self::level(goal.value) else { return Ok(None) };
        let swaps = goal.convention == Convention::Misere && value < 2;
        let mut candidates = V::LEVELS[value ^ usize::from(swaps && V::PET)].candidates(&self.0, budget)?;
        candidates.extend(FICKLE.iter().filter(|_| swaps).map(|&((a, b), _)| [a.into(), b.into()]));
        let mut options = Vec::new();
        for option in candidates.into_iter().flat_map(|[a, b]| [[a.clone(), b.clone()], [b, a]]) {
            if is_move(V::RULES, &self.0, &option)
                && !options.contains(&option)
                && Self::has(&Place::of(&option), value, goal.convention, budget)?
            {
                options.push(option);
            }
        }
        let _ = options.iter().try_for_each(|option| to(narrate::<V>(&self.0, option)));
        Ok(Some(Self::theorem_for(value, goal.convention)))
    }

    fn row(&self, convention: Convention) -> Row<impl Fn(&Pair) -> Move> {
        Row {
            rules: V::RULES,
            convention,
            piles: self.0.clone(),
            narrate: |to: &Pair| narrate::<V>(&self.0, to),
        }
    }
}

impl<V: WythoffVariant> Game for TwoPiles<V> {
    fn call(&self) -> Call {
        Call::new(V::NAME, self.0.clone())
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn DynRuleset>> {
        Ok(Box::new(WithStart::new(
            Piles::<V>(PhantomData),
            (searchable(&self.0[0])?, searchable(&self.0[1])?),
        )))
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        // Level 0 is tried first and never fails.
        Some(match self.low_value(convention, None) {
            Ok(Some(value)) => Self::theorem_for(value, convention).gives(value),
            _ => Self::theorem_for(0, convention).gives_a_win(),
        })
    }

    fn rules_out(&self, value: &Value, convention: Convention) -> Option<&'static Theorem> {
        let value = Self::level(value)?;
        let has = Self::has(&Place::of(&self.0), value, convention, None).ok()?;
        (!has).then(|| Self::theorem_for(value, convention))
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        self.low_moves(goal, None, to).ok()?
    }

    /// Beside an empty pile, the other is a Nim heap.
    fn is_decreasing(&self) -> bool {
        sorted(&self.0)[0].bits() == 0
    }

    fn tame_kind(&self) -> Option<TameKind> {
        Some(if Self::fickle_value(&Place::of(&self.0)).is_some() {
            TameKind::Fickle
        } else {
            TameKind::Firm
        })
    }

    fn algorithms(&self, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        let [small, large] = sorted(&self.0);
        if is_in_a_row(small, large) {
            return vec![Box::new(self.row(convention))];
        }
        let greedy = V::LEVELS.iter().any(|level| matches!(level.tail, Tail::Greedy(_)));
        if greedy && (large - small).bits() > QUICK_BITS && Place::of(&self.0).is_near_line() {
            return vec![Box::new(LongPiles(self, convention))];
        }
        Vec::new()
    }

    fn period(
        &self,
        of: Sequence,
        convention: Convention,
        context: &SolveContext,
    ) -> Result<Option<(Period, &'static Theorem)>> {
        self.row(convention).period(of, context)
    }

    fn coordinates(&self) -> Option<Coordinates> {
        Some(Coordinates::Arguments(0b11))
    }

    fn dense_index(&self) -> Option<Result<DenseIndex>> {
        let start = self.0[0].to_u64().zip(self.0[1].to_u64());
        let start = start.ok_or_else(|| Error::budget("the table needs more memory than any machine has"));
        Some(
            start.map(|start| {
                DenseIndex::Pairs(Pairs { rules: V::RULES, start, narrate: narrate_words::<V> })
            }),
        )
    }
}

/// The theorems on low values, for piles so long that applying them needs a budget.
struct LongPiles<'a, V>(&'a TwoPiles<V>, Convention);

impl<V: WythoffVariant> Algorithm for LongPiles<'_, V> {
    fn cost(&self, _: &SolveContext) -> Result<u64> {
        Ok(self.0.0[0].bits().saturating_pow(2) / 64)
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        let found = |value| (Value::new(value), Source::Theorem(TwoPiles::<V>::theorem_for(value, self.1)));
        Ok(self.0.low_value(self.1, Some(context.budget))?.map(found))
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        Ok(self.0.low_moves(goal, Some(context.budget), to)?.map(Source::Theorem))
    }
}
