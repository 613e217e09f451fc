//! R-Wythoff: Wythoff's game, except that a move in one pile must be made in the larger.
//!
//! Ho, "Two variants of Wythoff's game preserving its P-positions" (arXiv 1202.3186); Gu, "Sprague-Grundy values of
//! the R-Wythoff game" (2015). Try `r_wythoff(27727190963410,17136346427945)`.

use grundy_core::{Call, PairRules, Param, ProofStatus, Spec, Theorem};

use super::two_piles::{Greedy, Level, ROW_PERIOD, Tail, TwoPiles, WythoffVariant};

pub const SPEC: Spec = Spec {
    name: "r_wythoff",
    forms: &["r_wythoff(a,b)"],
    params: &[Param::Required("a"), Param::Required("b")],
    summary: "take from the larger of two piles, or equally from both",
    rules: "There are piles of a and b tokens. A move takes any positive number from the larger pile, or from either \
            if they are equal, or the same positive number from both.",
    example: "r_wythoff(30,50)",
    theorems: &[&VALUE_0, &VALUE_1, &VALUE_2, &VALUE_3, &MISERE, &ROW_PERIOD],
    remarks: &[&FAST, &OFFSETS],
    build: TwoPiles::<RWythoff>::build,
    sample: |random| Call::new(SPEC.name, [random(13) >> random(2), random(13) >> random(1)]),
};

const VALUE_0: Theorem = Theorem {
    id: "r-wythoff/value-0",
    statement: "With a <= b and L(n) = floor(n * phi), the value is 0 exactly when a = L(b - a).",
    status: ProofStatus::Proved,
};

const VALUE_1: Theorem = Theorem {
    id: "r-wythoff/value-1",
    statement: "The value is 1 exactly at (2,2), at (4,6), and where a = L(b - a) - 1, except at (2,4).",
    status: ProofStatus::Proved,
};

const VALUE_2: Theorem = Theorem {
    id: "r-wythoff/value-2",
    statement: "The positions of value 2 are ten listed pairs, and then for n >= 10 the pair (a,a + n) in which a is \
                the least number in no earlier pair.",
    status: ProofStatus::Proved,
};

const VALUE_3: Theorem = Theorem {
    id: "r-wythoff/value-3",
    statement: "The positions of value 3 are 22 listed pairs, and then for n >= 22 the pair (a,a + n) in which a is \
                the least number in no earlier pair.",
    status: ProofStatus::Proved,
};

const MISERE: Theorem = Theorem {
    id: "r-wythoff/misere",
    statement: "The misère value is the normal value, except that 0 and 1 change places at (0,0), (0,1), (1,2) and (2,2).",
    status: ProofStatus::Proved,
};

// The proof is with [`Greedy`].
const FAST: Theorem = Theorem {
    id: "r-wythoff/fast",
    statement: "For n >= 100, pair n of value 2 or 3 has a = x + j, where x is n - 4 or n - 6, and j pairs have \
                a <= x. So it is found in O(log n) steps, which is how those two theorems are applied.",
    status: ProofStatus::Derived,
};

const OFFSETS: Theorem = Theorem {
    id: "r-wythoff/offsets",
    statement: "After the listed pairs, a - L(b - a) is from -4 to -2 for value 2, and from -7 to -3 for value 3.",
    status: ProofStatus::ByAutomata,
};

const TWOS: &[(u8, u8)] =
    &[(0, 2), (1, 1), (3, 4), (5, 8), (6, 11), (7, 11), (9, 16), (10, 16), (12, 21), (13, 21)];

#[rustfmt::skip]
const THREES: &[(u8, u8)] = &[
    (0, 3), (1, 3), (2, 3), (4, 4), (5, 10), (6, 12), (7, 14), (8, 12), (9, 17), (11, 20), (13, 23),
    (15, 27), (16, 29), (18, 29), (19, 34), (21, 37), (22, 39), (24, 38), (25, 44), (26, 44), (28, 49), (30, 50),
];

struct RWythoff;

impl WythoffVariant for RWythoff {
    const NAME: &'static str = SPEC.name;
    const RULES: PairRules = PairRules { in_smaller: false, ..PairRules::ALL };
    const LEVELS: &'static [Level] = &[
        Level { by: &VALUE_0, listed: &[], tail: Tail::golden(0) },
        Level {
            by: &VALUE_1,
            listed: &[(2, 2), (4, 6)],
            tail: Tail::Golden { shift: -1, except: &[(2, 4)] },
        },
        Level { by: &VALUE_2, listed: TWOS, tail: Tail::Greedy(&Greedy::after(TWOS)) },
        Level { by: &VALUE_3, listed: THREES, tail: Tail::Greedy(&Greedy::after(THREES)) },
    ];
    const MISERE: &'static Theorem = &MISERE;
    const PET: bool = false;
}
