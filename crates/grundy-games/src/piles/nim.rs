//! Nim: take any positive number of tokens from one heap.
//!
//! C. L. Bouton, "Nim, a game with a complete mathematical theory" (1901). Try `nim(3,4,5)`.

use grundy_core::{Call, Param, ProofStatus, Spec, Theorem};
use num_bigint::BigUint;

use crate::heaps::nim_like::{Heaps, Subtraction};

pub const SPEC: Spec = Spec {
    name: Nim::NAME,
    forms: &["nim(a,b,...)"],
    params: &[Param::Many("heaps")],
    summary: "take any number of tokens from one heap",
    rules: "There are heaps of a, b, ... tokens. A move takes any positive number of tokens from one heap.",
    example: "nim(3,4,5)",
    theorems: &[Nim::VALUE, Nim::MISERE],
    remarks: &[],
    build: Heaps::<Nim>::build,
    sample: |random| Call::new(Nim::NAME, (0..random(4)).map(|_| random(7) >> random(1)).collect::<Vec<_>>()),
};

pub struct Nim;

impl Subtraction for Nim {
    const NAME: &'static str = "nim";

    const VALUE: &'static Theorem = &Theorem {
        id: "nim/value",
        statement: "The value is the XOR of the heaps.",
        status: ProofStatus::Proved,
    };

    const MISERE: &'static Theorem = &Theorem {
        id: "nim/misere",
        statement: "The misère value is the XOR of the heaps, XOR 1 if no heap is larger than 1.",
        status: ProofStatus::Proved,
    };

    fn takes(heap: u64) -> impl Iterator<Item = u64> {
        1..=heap
    }

    fn value(heap: &BigUint) -> BigUint {
        heap.clone()
    }

    fn takes_to(heap: &BigUint, value: &BigUint) -> impl Iterator<Item = BigUint> {
        (value < heap).then(|| heap - value).into_iter()
    }
}
