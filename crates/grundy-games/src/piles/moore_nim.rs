//! Moore's Nim: take tokens from 1 to k piles.
//!
//! Moore (1910); Jenkyns and Mayberry (1980). Try `moore_nim(3,5,6,7,k=2)`.

use std::sync::Arc;

use grundy_core::{Args, Call, Error, Param, Random, Result, Spec};
use num_bigint::BigUint;
use num_traits::Zero;

use super::hypergraph::theorems::*;
use super::hypergraph::{Form, Position};

pub const SPEC: Spec = Spec {
    name: "moore_nim",
    forms: &["moore_nim(a,b,...,k=2)"],
    params: &[Param::Many("piles"), Param::Required("k")],
    summary: "take from 1 to k piles",
    rules: "There are piles of a, b, ... tokens. A move chooses at least 1 and at most k piles, and takes a positive \
            number of tokens from each. The numbers may differ.",
    example: "moore_nim(3,5,6,7,k=2)",
    theorems: &[
        NIM,
        NIM_MISERE,
        &MOORE_LOW,
        &MOORE_MISERE,
        &PROPER_JM,
        &SYMMETRIC_DECREASING,
        &DECREASING_MISERE,
    ],
    remarks: &[],
    build: |args| Ok(Arc::new(Position::new(args.naturals("a pile")?, Form::Moore(read_k(args)?)))),
    sample: |random| {
        Call::new(SPEC.name, sample_piles(random)).with("k", [1, 2, 2, 2, 3][random(4) as usize])
    },
};

pub(super) fn read_k(args: &Args) -> Result<BigUint> {
    let (k, span) = (args.natural("k")?, args.required("k")?.span);
    if k.is_zero() {
        Err(Error::input("`k` must be at least 1: a move reduces some pile").at(span))
    } else {
        Ok(k)
    }
}

/// Up to five piles, which are the smaller the more there are.
pub(super) fn sample_piles(random: Random) -> Vec<u64> {
    let count = [0, 1, 2, 3, 3, 4, 4, 4, 5][random(8) as usize];
    (0..count).map(|_| random(7).min(1) + random(5 - count.min(4))).collect()
}
