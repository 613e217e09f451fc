//! Three games on a row of coins. Try `mock_turtles(3,7,8)`.

use std::ops::ControlFlow::Continue;

use grundy_core::{Flow, Param, ProofStatus, Spec, Theorem};
use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::{Coin, Coins, Heads, Others};

pub const TURNING_TURTLES: Spec = Spec {
    name: Turtles::NAME,
    forms: &["turning_turtles(a,b,...)"],
    params: &[Param::Many("heads")],
    summary: "turn one or two coins of a row",
    rules: "The coins of a row are numbered from 1, and a, b, ... show heads. A move turns one or two coins, of which the \
            higher goes from heads to tails.",
    example: "turning_turtles(1,4,6)",
    theorems: &[Turtles::VALUE],
    remarks: &[],
    build: Heads::<Turtles, 1>::build,
    sample: |random| Heads::<Turtles, 1>::sample(random, 5),
};

pub const MOCK_TURTLES: Spec = Spec {
    name: MockTurtles::NAME,
    forms: &["mock_turtles(a,b,...)"],
    summary: "turn one, two or three coins of a row",
    rules: "The coins of a row are numbered from 0, and a, b, ... show heads. A move turns one, two or three coins, of \
            which the highest goes from heads to tails.",
    example: "mock_turtles(3,7,8)",
    theorems: &[MockTurtles::VALUE],
    build: Heads::<MockTurtles, 1>::build,
    sample: |random| Heads::<MockTurtles, 1>::sample(random, 5),
    ..TURNING_TURTLES
};

pub const RULER: Spec = Spec {
    name: Ruler::NAME,
    forms: &["ruler(a,b,...)"],
    summary: "turn a run of coins in a row",
    rules: "The coins of a row are numbered from 1, and a, b, ... show heads. A move turns any run of consecutive coins, \
            of which the highest goes from heads to tails.",
    example: "ruler(4,6)",
    theorems: &[Ruler::VALUE],
    build: Heads::<Ruler, 1>::build,
    sample: |random| Heads::<Ruler, 1>::sample(random, 5),
    ..TURNING_TURTLES
};

struct Turtles;

impl Coins<1> for Turtles {
    const NAME: &'static str = "turning_turtles";
    const FIRST: u64 = 1;
    const VALUE: &'static Theorem = &Theorem {
        id: "coins/turning-turtles",
        statement: "The value is the XOR of the numbers of the heads.",
        status: ProofStatus::Proved,
    };

    fn turns([lead]: [u64; 1], to: &mut impl FnMut(&[[u64; 1]]) -> Flow) -> Flow {
        to(&[])?;
        (1..lead).try_for_each(|other| to(&[[other]]))
    }

    fn value([coin]: &Coin<1>) -> BigUint {
        coin.clone()
    }

    fn turns_by([lead]: &Coin<1>, change: &BigUint, _: &mut dyn FnMut() -> Flow, to: Others<1>) -> Flow {
        match lead ^ change {
            other if other.is_zero() => to(Some(Vec::new())),
            other if other < *lead => to(Some(vec![[other]])),
            _ => Continue(()),
        }
    }
}

struct MockTurtles;

impl Coins<1> for MockTurtles {
    const NAME: &'static str = "mock_turtles";
    const FIRST: u64 = 0;
    const VALUE: &'static Theorem = &Theorem {
        id: "coins/mock-turtles",
        statement: "The value is the XOR, over the heads n, of whichever of 2n and 2n + 1 has an odd number of one bits.",
        status: ProofStatus::Proved,
    };

    fn turns([lead]: [u64; 1], to: &mut impl FnMut(&[[u64; 1]]) -> Flow) -> Flow {
        to(&[])?;
        (0..lead).try_for_each(|high| {
            to(&[[high]])?;
            (0..high).try_for_each(|low| to(&[[low], [high]]))
        })
    }

    fn value([coin]: &Coin<1>) -> BigUint {
        (coin << 1u32) + (coin.count_ones() + 1) % 2
    }

    fn turns_by(lead: &Coin<1>, change: &BigUint, _: &mut dyn FnMut() -> Flow, to: Others<1>) -> Flow {
        // An odd number of bits is the value of one coin. An even number is that of two, whose numbers have this XOR.
        let rest = Self::value(lead) ^ change;
        let numbers = &rest >> 1u32;
        if rest.is_zero() {
            return to(Some(Vec::new()));
        } else if rest.count_ones() % 2 == 1 {
            return if numbers < lead[0] { to(Some(vec![[numbers]])) } else { Continue(()) };
        }
        let top = BigUint::one() << (numbers.bits() - 1);
        let highs = std::iter::successors(Some(top.clone()), |high| Some((high + 1u32) | &top));
        highs
            .take_while(|high| *high < lead[0])
            .try_for_each(|high| to(Some(vec![[&high ^ &numbers], [high]])))
    }
}

struct Ruler;

/// No longer run of coins is written out.
const LONGEST_RUN: u32 = 100_000;

impl Coins<1> for Ruler {
    const NAME: &'static str = "ruler";
    const FIRST: u64 = 1;
    const VALUE: &'static Theorem = &Theorem {
        id: "coins/ruler",
        statement: "The value is the XOR, over the heads n, of the largest power of two that divides n.",
        status: ProofStatus::Proved,
    };

    fn turns([lead]: [u64; 1], to: &mut impl FnMut(&[[u64; 1]]) -> Flow) -> Flow {
        let lower: Vec<_> = (1..lead).map(|coin| [coin]).collect();
        (0..=lower.len()).rev().try_for_each(|first| to(&lower[first..]))
    }

    fn value([coin]: &Coin<1>) -> BigUint {
        BigUint::one() << coin.trailing_zeros().expect("a coin above 0")
    }

    fn turns_by([lead]: &Coin<1>, change: &BigUint, _: &mut dyn FnMut() -> Flow, to: Others<1>) -> Flow {
        // The values of the coins 1 to n add up to the Gray code of n, so the run's length follows from undoing that.
        let mut flipped = change.clone();
        for shift in (0..64).map(|power| 1u64 << power).take_while(|&shift| shift < change.bits()) {
            flipped ^= &flipped >> shift;
        }
        let before = lead ^ flipped;
        if before >= *lead {
            return Continue(());
        }
        let run = std::iter::successors(Some(&before + 1u32), |coin| Some(coin + 1u32))
            .take_while(|coin| coin < lead);
        let is_short = lead - &before <= (u64::from(LONGEST_RUN) / lead.bits().div_ceil(64)).max(1).into();
        to(is_short.then(|| run.map(|coin| [coin]).collect()))
    }
}
