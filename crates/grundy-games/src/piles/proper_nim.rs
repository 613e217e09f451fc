//! Proper Nim: take tokens from some piles, but not from all.
//!
//! Jenkyns and Mayberry (1980). Try `proper_nim(5,6,6)`.

use std::sync::Arc;

use grundy_core::{Call, Param, Spec};

use super::hypergraph::theorems::*;
use super::hypergraph::{Form, Position};
use super::moore_nim::sample_piles;

pub const SPEC: Spec = Spec {
    name: "proper_nim",
    forms: &["proper_nim(a,b,...)"],
    params: &[Param::Many("piles")],
    summary: "take from some piles, but not from all",
    rules: "There are n piles of a, b, ... tokens, and empty piles count. A move chooses at least 1 and at most n-1 \
            piles, and takes a positive number of tokens from each. The numbers may differ.",
    example: "proper_nim(5,6,6)",
    theorems: &[NIM, NIM_MISERE, &PROPER_JM, &MOORE_MISERE, &SYMMETRIC_DECREASING, &DECREASING_MISERE],
    remarks: &[],
    build: |args| Ok(Arc::new(Position::new(args.naturals("a pile")?, Form::Proper))),
    sample: |random| Call::new(SPEC.name, sample_piles(random)),
};
