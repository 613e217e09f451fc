//! F-Wythoff: Wythoff's game, except that a move in both piles must keep the integer part of their ratio.
//!
//! Ho, "Variants of Wythoff's game translating its P-positions"; Jiao, "On the Sprague-Grundy values of the
//! F-Wythoff game" (2013). Try `f_wythoff(5,10**30)`.

use grundy_core::{Call, Diagonal, PairRules, Param, ProofStatus, Spec, Theorem};

use super::two_piles::{Level, ROW_PERIOD, Tail, TwoPiles, WythoffVariant};

pub const SPEC: Spec = Spec {
    name: "f_wythoff",
    forms: &["f_wythoff(a,b)"],
    params: &[Param::Required("a"), Param::Required("b")],
    summary: "take from one pile, or from both if their quotient stays",
    rules: "There are piles of a and b tokens. A move takes any positive number from one pile. Or it takes the same \
            positive number from both, if that empties neither and the larger divided by the smaller, rounded down, \
            stays the same.",
    example: "f_wythoff(5,10**30)",
    theorems: &[&VALUE_0, &VALUE_1, &VALUE_2, &MISERE, &ROW_PERIOD],
    remarks: &[&DIAGONAL],
    build: TwoPiles::<FWythoff>::build,
    sample: |random| Call::new(SPEC.name, [random(13) >> random(2), random(13) >> random(1)]),
};

const VALUE_0: Theorem = Theorem {
    id: "f-wythoff/value-0",
    statement: "With a <= b and L(n) = floor(n * phi), the value is 0 exactly at (0,0) and where a = L(b - a) + 1.",
    status: ProofStatus::Proved,
};

const VALUE_1: Theorem = Theorem {
    id: "f-wythoff/value-1",
    statement: "The value is 1 exactly at (0,1) and where a = L(b - a) + 2.",
    status: ProofStatus::Proved,
};

const VALUE_2: Theorem = Theorem {
    id: "f-wythoff/value-2",
    statement: "The value is 2 exactly at (0,2), at (1,3), and where a = L(b - a) + 4.",
    status: ProofStatus::Proved,
};

const MISERE: Theorem = Theorem {
    id: "f-wythoff/misere",
    statement: "The misère value is the normal value, except that 0 and 1 change places.",
    status: ProofStatus::Proved,
};

const DIAGONAL: Theorem = Theorem {
    id: "f-wythoff/diagonal",
    statement: "For each d, the positions (a,a + d) take every value.",
    status: ProofStatus::Proved,
};

struct FWythoff;

impl WythoffVariant for FWythoff {
    const NAME: &'static str = SPEC.name;
    const RULES: PairRules = PairRules { diagonal: Diagonal::SameQuotient, ..PairRules::ALL };
    const LEVELS: &'static [Level] = &[
        Level { by: &VALUE_0, listed: &[(0, 0)], tail: Tail::golden(1) },
        Level { by: &VALUE_1, listed: &[(0, 1)], tail: Tail::golden(2) },
        Level { by: &VALUE_2, listed: &[(0, 2), (1, 3)], tail: Tail::golden(4) },
    ];
    const MISERE: &'static Theorem = &MISERE;
    const PET: bool = true;
}
