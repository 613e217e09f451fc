//! Grundy's game: split a heap into two of different sizes.
//!
//! P. M. Grundy, "Mathematics and games" (1939). Nobody knows whether its values are periodic. Try `grundys_game(10**6)`.

use grundy_core::{Budget, Call, Param, Spec};
use grundy_heaps::Table;
use num_bigint::BigUint;

use super::one_heap::{HeapRules, OneHeap, Tabled, Values};

pub const SPEC: Spec = Spec {
    name: "grundys_game",
    forms: &["grundys_game(n)"],
    params: &[Param::Required("n")],
    summary: "split a heap into two unequal heaps",
    rules: "There is a heap of n tokens. A move splits a heap into two that are not empty and differ in size.",
    example: "grundys_game(10000)",
    theorems: &[],
    remarks: &[],
    build: |args| Ok(OneHeap::game(GrundysGame, args.natural("n")?)),
    sample: |random| GrundysGame.call(random(18).into()),
};

struct GrundysGame;

impl HeapRules for GrundysGame {
    const UNEQUAL: bool = true;

    fn call(&self, heap: BigUint) -> Call {
        Call::new(SPEC.name, [heap])
    }

    fn cuts(&self, _: u64) -> impl Iterator<Item = (u64, usize)> {
        [(0, 2)].into_iter()
    }

    fn values(&self) -> Values<'_> {
        Values::Table(self)
    }
}

impl Tabled for GrundysGame {
    fn table(&self, budget: &Budget) -> Table {
        Table::of_grundys_game(budget)
    }
}
