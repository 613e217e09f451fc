//! Exact k-Nim: take tokens from exactly k piles.
//!
//! Boros, Gurvich, Ho, Makino and Mursic, "On the Sprague-Grundy function of Exact k-Nim" (2018).
//! Try `exact_nim(1,2,3,4,k=2)`.

use std::sync::Arc;

use grundy_core::{Call, Param, Spec};

use super::hypergraph::theorems::*;
use super::hypergraph::{Form, Position};
use super::moore_nim::{read_k, sample_piles};

pub const SPEC: Spec = Spec {
    name: "exact_nim",
    forms: &["exact_nim(a,b,...,k=2)"],
    params: &[Param::Many("piles"), Param::Required("k")],
    summary: "take from exactly k piles",
    rules: "There are piles of a, b, ... tokens. A move chooses exactly k piles, and takes a positive number of tokens \
            from each. The numbers may differ.",
    example: "exact_nim(1,2,3,4,k=2)",
    theorems: &[NIM, NIM_MISERE, &EXACT_NARROW, &EXACT_HALF],
    remarks: &[&EXACT_HEIGHT],
    build: |args| Ok(Arc::new(Position::new(args.naturals("a pile")?, Form::Exact(read_k(args)?)))),
    sample: |random| {
        Call::new(SPEC.name, sample_piles(random)).with("k", [1, 2, 2, 2, 3][random(4) as usize])
    },
};
