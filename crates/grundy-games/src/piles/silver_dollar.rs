//! The Silver Dollar game without the dollar: slide a coin down a strip, never onto or over another.
//!
//! N. G. de Bruijn's game, in J. H. Conway, "On Numbers and Games". Try `silver_dollar(2,5,9)`.

use std::sync::Arc;

use grundy_core::{
    Budget, Call, Convention, DynRuleset, Finding, Flow, Game, Goal, Param, ProofStatus, Result, Sink, Spec,
    TameKind, Theorem,
};
use num_bigint::BigUint;

use super::strip::{CoinRule, Strip, gaps};
use crate::heaps::nim_like::NimSum;

pub const SPEC: Spec = Spec {
    name: SilverDollar::NAME,
    forms: &["silver_dollar(a,b,...)"],
    params: &[Param::Many("squares")],
    summary: "slide a coin down a strip, without jumping",
    rules: "Coins lie on distinct squares a, b, ... of a strip 0, 1, 2, ... A move slides one coin down any positive \
            distance, never onto or over another coin. No coin leaves the strip.",
    example: "silver_dollar(2,5,9)",
    theorems: &[&VALUE, &MISERE],
    remarks: &[],
    build: |args| Ok(Arc::new(Strip::<SilverDollar>::read(args)?)),
    sample: Strip::<SilverDollar>::sample,
};

pub const VALUE: Theorem = Theorem {
    id: "silver/value",
    statement: "Pair the coins from the top. The value is the XOR of the numbers of empty squares inside the pairs and, \
                if a coin is left over, of its square.",
    status: ProofStatus::Proved,
};

// A move changes one heap, up or down, so it changes their misère Nim value. Every move of Nim can be made, and these
// reach every smaller value unless all heaps are empty. Then the value is 1, and if any coin can move, it is the lower
// of a pair: one step makes a single heap of 1, whose value is 0.
pub const MISERE: Theorem = Theorem {
    id: "silver/misere",
    statement: "The misère value is that of Nim with the numbers of silver/value as its heaps.",
    status: ProofStatus::Derived,
};

pub fn theorem_for(convention: Convention) -> &'static Theorem {
    if convention == Convention::Normal { &VALUE } else { &MISERE }
}

struct SilverDollar;

impl CoinRule for SilverDollar {
    const NAME: &'static str = "silver_dollar";

    fn moves(coins: &[u64], to: &mut impl FnMut(u64, u64) -> Flow) -> Flow {
        coins
            .iter()
            .zip(gaps(coins))
            .try_for_each(|(&coin, mut gap)| gap.try_for_each(|square| to(coin, square)))
    }
}

/// A run of empty squares that acts as a Nim heap.
pub struct Heap<'a> {
    pub size: BigUint,
    upper: &'a BigUint,
    /// The coin under the run, and how far that can slide.
    lower: Option<(&'a BigUint, BigUint)>,
}

impl<'a> Heap<'a> {
    /// The heaps of coins in increasing order, which may go no lower than `floor`.
    pub fn all(coins: &'a [BigUint], floor: &BigUint) -> Vec<Self> {
        let room = |i: usize| if i == 0 { &coins[0] - floor } else { &coins[i] - &coins[i - 1] - 1u32 };
        let heap = |i: usize| Self {
            size: room(i),
            upper: &coins[i],
            lower: i.checked_sub(1).map(|lower| (&coins[lower], room(lower))),
        };
        (0..coins.len()).rev().step_by(2).map(heap).collect()
    }

    /// The slide that gives the heap another size, as the square left and the square reached.
    pub fn resize(&self, size: &BigUint) -> Option<(&'a BigUint, BigUint)> {
        if *size < self.size {
            return Some((self.upper, self.upper - (&self.size - size)));
        }
        let ((lower, room), growth) = (self.lower.as_ref()?, size - &self.size);
        (growth.bits() > 0 && growth <= *room).then(|| (*lower, *lower - growth))
    }
}

fn as_nim(heaps: &[Heap]) -> NimSum {
    NimSum::of(heaps.iter().map(|heap| heap.size.clone()))
}

impl Strip<SilverDollar> {
    fn heaps(&self) -> Vec<Heap<'_>> {
        Heap::all(&self.coins, &BigUint::ZERO)
    }
}

impl Game for Strip<SilverDollar> {
    fn call(&self) -> Call {
        self.show()
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn DynRuleset>> {
        self.bare_rules()
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        Some(theorem_for(convention).gives(as_nim(&self.heaps()).value(convention)))
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        let heaps = self.heaps();
        let nim = as_nim(&heaps);
        let mut slides = heaps.iter().filter_map(|heap| heap.resize(&nim.replacement(&heap.size, goal)));
        let _ = slides.try_for_each(|(from, square)| to(self.moved(from, &square)));
        Some(theorem_for(goal.convention))
    }

    fn tame_kind(&self) -> Option<TameKind> {
        Some(as_nim(&self.heaps()).tame_kind())
    }

    fn is_decreasing(&self) -> bool {
        self.is_nim_heap()
    }
}
