//! All-but games: take any number from a heap but a few.
//!
//! A. Siegel, "Finite excluded subtraction sets and infinite modular Nim" (2005). Try `all_but(10**18,S=[2,3])`.

use std::ops::ControlFlow::Continue;

use grundy_core::Param::Required;
use grundy_core::{Budget, Call, ProofStatus, Result, Spec, Theorem};
use grundy_heaps::Table;
use num_bigint::BigUint;
use num_traits::Zero;

use super::one_heap::{FiniteSet, HeapRules, OneHeap, Parts, Tabled, Values, any_take};
use super::saltus::heaps_of;
use super::subtraction::MISERE;

pub const SPEC: Spec = Spec {
    name: "all_but",
    forms: &["all_but(n,S=[2,3])"],
    params: &[Required("n"), Required("S")],
    summary: "take any number from a heap that is not in a list",
    rules: "There is a heap of n tokens. A move takes any positive number of them that is not in the list S.",
    example: "all_but(10**18,S=[2,3])",
    theorems: &[&PERIOD, &MISERE],
    remarks: &[],
    build: |args| {
        let heap = args.natural("n")?;
        Ok(OneHeap::game(AllBut(args.required("S")?.read(|set| FiniteSet::read(set, &heap))?), heap))
    },
    sample: |random| Call::new(SPEC.name, [random(30)]).with("S", FiniteSet::sample(random)),
};

const PERIOD: Theorem = Theorem {
    id: "all_but/period",
    statement: "If g(n+p) = g(n) + s for 2 max S heaps in a row, then so it is from there on. That always comes to pass.",
    status: ProofStatus::Period,
};

struct AllBut(FiniteSet);

impl HeapRules for AllBut {
    fn call(&self, heap: BigUint) -> Call {
        Call::new(SPEC.name, [heap]).with("S", self.0.members.clone())
    }

    fn cuts(&self, heap: u64) -> impl Iterator<Item = (u64, usize)> {
        any_take((1..=heap).filter(|&take| self.0.active.binary_search(&(take as usize)).is_err()), heap)
    }

    fn values(&self) -> Values<'_> {
        Values::Table(self)
    }

    fn name(&self) -> String {
        format!("all but {:?}", self.0.active)
    }

    fn tame(&self) -> Option<&'static Theorem> {
        Some(&MISERE)
    }
}

impl Tabled for AllBut {
    fn table(&self, budget: &Budget) -> Table {
        Table::of_all_but(self.0.active.clone(), budget)
    }

    fn test(&self) -> Option<(&'static Theorem, usize)> {
        Some((&PERIOD, self.0.largest()))
    }

    fn is_whole(&self) -> bool {
        self.0.is_whole()
    }

    fn climbing_options(
        &self,
        table: &Table,
        heap: &BigUint,
        (value, _): (&BigUint, bool),
        _: &Budget,
        to: Parts,
    ) -> Result<()> {
        let _ = heaps_of(table, value).try_for_each(|left| match left {
            left if left >= *heap || self.0.members.binary_search(&(heap - &left)).is_ok() => Continue(()),
            left if left.is_zero() => to(&[]),
            left => to(&[left]),
        });
        Ok(())
    }
}
