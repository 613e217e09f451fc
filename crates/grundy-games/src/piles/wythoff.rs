//! Wythoff's game: take any number from one of two piles, or the same number from both.
//!
//! W. A. Wythoff, "A modification of the game of Nim" (1907); OEIS A004481. Try `wythoff(30,50)`.

use grundy_core::{Call, PairRules, Param, ProofStatus, Spec, Theorem};

use super::two_piles::{Level, ROW_PERIOD, Tail, TwoPiles, WythoffVariant};

pub const SPEC: Spec = Spec {
    name: "wythoff",
    forms: &["wythoff(a,b)"],
    params: &[Param::Required("a"), Param::Required("b")],
    summary: "take from one of two piles, or equally from both",
    rules: "There are piles of a and b tokens. A move takes any positive number from one pile, or the same positive \
            number from both.",
    example: "wythoff(30,50)",
    theorems: &[&P_POSITIONS, &MISERE, &ROW_PERIOD],
    remarks: &[],
    build: TwoPiles::<Wythoff>::build,
    sample: |random| Call::new(SPEC.name, [random(13) >> random(2), random(13) >> random(1)]),
};

const P_POSITIONS: Theorem = Theorem {
    id: "wythoff/p",
    statement: "With a <= b, the value is 0 exactly when a = floor((b - a) * phi), where phi is the golden ratio.",
    status: ProofStatus::Proved,
};

const MISERE: Theorem = Theorem {
    id: "wythoff/misere",
    statement: "The misère value is the normal value, except that 0 and 1 change places at (0,0), (0,1), (1,2) and (2,2).",
    status: ProofStatus::Proved,
};

struct Wythoff;

impl WythoffVariant for Wythoff {
    const NAME: &'static str = SPEC.name;
    const RULES: PairRules = PairRules::ALL;
    const LEVELS: &'static [Level] = &[Level { by: &P_POSITIONS, listed: &[], tail: Tail::golden(0) }];
    const MISERE: &'static Theorem = &MISERE;
    const PET: bool = false;
}
