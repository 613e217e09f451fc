//! Euclid: take a multiple of the smaller pile from the larger. Grossman's game and M-Euclid stop earlier.
//!
//! Cole and Davie (1969); Grossman (1997); Nivasch (2006); Cairns, Ho and Lengyel (2011); Cairns and Ho,
//! "A restriction of Euclid" (2012). Try `euclid(10**18,7**15)`.

mod quotients;

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{
    Args, Budget, Call, Convention, DynRuleset, Error, Finding, Flow, Game, Goal, Move, Param, ProofStatus,
    Random, Result, Ruleset, Sink, Spec, TameKind, Theorem, WithStart,
};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use self::quotients::Run;

const PARAMS: &[Param] = &[Param::Required("a"), Param::Required("b")];

pub const EUCLID: Spec = Spec {
    name: "euclid",
    forms: &["euclid(a,b)"],
    params: PARAMS,
    summary: "take a multiple of the smaller pile from the larger",
    rules: "There are piles of a and b tokens. A move takes a positive multiple of the smaller pile from the larger. \
            Play ends when a pile is empty.",
    example: "euclid(10**18,7**15)",
    theorems: &[&EUCLID_VALUE, &EUCLID_MISERE],
    remarks: &[&COMPARE],
    build: |args| Variant::Euclid.build(args),
    sample: |random| Variant::Euclid.sample(random),
};

pub const GROSSMAN: Spec = Spec {
    name: "grossman",
    forms: &["grossman(a,b)"],
    params: PARAMS,
    summary: "Euclid, until the piles are equal",
    rules: "There are piles of a and b tokens, and neither may ever be empty. A move takes a positive multiple of the \
            smaller pile from the larger. Play ends when the piles are equal.",
    example: "grossman(10**18,7**15)",
    theorems: &[&GROSSMAN_VALUE, &GROSSMAN_MISERE],
    remarks: &[&COMPARE],
    build: |args| Variant::Grossman.build(args),
    sample: |random| Variant::Grossman.sample(random),
};

pub const M_EUCLID: Spec = Spec {
    name: "m_euclid",
    forms: &["m_euclid(a,b)"],
    params: PARAMS,
    summary: "Euclid, until one pile divides the other",
    rules: "There are piles of a and b tokens, and neither may be empty. A move takes a positive multiple of the smaller \
            pile from the larger. Play ends when one pile is a multiple of the other.",
    example: "m_euclid(10**18,7**15)",
    theorems: &[&M_EUCLID_VALUE, &M_EUCLID_MISERE],
    remarks: &[&COMPARE],
    build: |args| Variant::MEuclid.build(args),
    sample: |random| Variant::MEuclid.sample(random),
};

const EUCLID_VALUE: Theorem = Theorem {
    id: "euclid/value",
    statement: "With 1 <= a <= b, let q(0), ..., q(n) be the quotients of Euclid's algorithm on b/a, and i the largest \
                index with q(0) = ... = q(i-1) <= q(i). The value is q(0) - (i mod 2).",
    status: ProofStatus::Proved,
};

const GROSSMAN_VALUE: Theorem = Theorem {
    id: "grossman/value",
    statement: "With a <= b, the value is floor(b/a - a/b).",
    status: ProofStatus::Proved,
};

const M_EUCLID_VALUE: Theorem = Theorem {
    id: "m-euclid/value",
    statement: "With a <= b, let q(0), ..., q(n) be the quotients of Euclid's algorithm on b/a. The value is 0 if n = 0. \
                Otherwise it is q(0) - (i mod 2), where i is the largest index below n with q(0) = ... = q(i-1) <= q(i).",
    status: ProofStatus::Proved,
};

const COMPARE: Theorem = Theorem {
    id: "euclid/compare",
    statement: "Let q(0), ..., q(n) be the quotients of Euclid's algorithm on b/a. Grossman's game has Euclid's value, \
                less (-1)^n if all the quotients are equal. For n >= 1, M-Euclid has Euclid's value, less (-1)^n if \
                q(0) = ... = q(n-1) <= q(n).",
    status: ProofStatus::Proved,
};

// The three misère rules name the positions from which all play is forced, whose two values are 0 and 1. Any other
// position with a forced option has two, of opposite values, because one of them is the only option of the other:
// (a, 0) and (a, a) in Euclid, (a, a) and (a, 2a) in Grossman's game, or else (a, r) and (a, a + r) with r = b mod a.
// So by induction its options have the same set of values in both conventions.

const EUCLID_MISERE: Theorem = Theorem {
    id: "euclid/misere",
    statement: "The misère value is the normal value, except that 0 and 1 change places when a pile is empty or the \
                piles are equal.",
    status: ProofStatus::Derived,
};

const GROSSMAN_MISERE: Theorem = Theorem {
    id: "grossman/misere",
    statement: "The misère value is the normal value, except that 0 and 1 change places when the last quotient of \
                Euclid's algorithm is at most 2 and all the others are 1.",
    status: ProofStatus::Derived,
};

const M_EUCLID_MISERE: Theorem = Theorem {
    id: "m-euclid/misere",
    statement: "The misère value is the normal value, except that 0 and 1 change places when every quotient of Euclid's \
                algorithm before the last is 1.",
    status: ProofStatus::Derived,
};

#[derive(Clone, Copy, PartialEq)]
enum Variant {
    Euclid,
    Grossman,
    MEuclid,
}

impl Variant {
    fn name(self) -> &'static str {
        match self {
            Variant::Euclid => EUCLID.name,
            Variant::Grossman => GROSSMAN.name,
            Variant::MEuclid => M_EUCLID.name,
        }
    }

    fn theorem(self, convention: Convention) -> &'static Theorem {
        let (normal, misere) = match self {
            Variant::Euclid => (&EUCLID_VALUE, &EUCLID_MISERE),
            Variant::Grossman => (&GROSSMAN_VALUE, &GROSSMAN_MISERE),
            Variant::MEuclid => (&M_EUCLID_VALUE, &M_EUCLID_MISERE),
        };
        if convention == Convention::Normal { normal } else { misere }
    }

    fn build(self, args: &Args) -> Result<Arc<dyn Game>> {
        let pile = |name| match args.natural(name)? {
            pile if pile.is_zero() && self != Variant::Euclid => {
                let message =
                    format!("`{name}` cannot be 0: each pile of {} has at least one token", self.name());
                Err(Error::input(message)
                    .with_hint("only euclid allows an empty pile")
                    .at(args.required(name)?.span))
            }
            pile => Ok(pile),
        };
        Ok(Arc::new(Piles { variant: self, piles: [pile("a")?, pile("b")?] }))
    }

    fn sample(self, random: Random) -> Call {
        let least = u64::from(self != Variant::Euclid);
        Call::new(self.name(), [least + (random(13) >> random(1)), least + (random(13) >> random(1))])
    }

    /// How many multiples of the smaller pile may be taken from the larger.
    fn multiples<T: Integer + Clone>(self, small: &T, large: &T) -> T {
        if small.is_zero() {
            return T::zero();
        }
        let (quotient, rest) = large.div_rem(small);
        match self {
            Variant::Grossman if rest.is_zero() => quotient - T::one(),
            Variant::MEuclid if rest.is_zero() => T::zero(),
            _ => quotient,
        }
    }
}

fn words(take: impl std::fmt::Display, pile: impl std::fmt::Display) -> String {
    format!("take {take} from the pile of {pile}")
}

impl Ruleset for Variant {
    type Pos = (u64, u64);

    fn moves(&self, &(a, b): &(u64, u64), to: &mut impl FnMut(&[(u64, u64)]) -> Flow) -> Flow {
        (1..=self.multiples(&a.min(b), &a.max(b)))
            .try_for_each(|times| to(&[if a <= b { (a, b - times * a) } else { (a - times * b, b) }]))
    }

    fn show(&self, &(a, b): &(u64, u64)) -> Call {
        Call::new(self.name(), [a, b])
    }

    fn describe(&self, &(a, b): &(u64, u64), option: &[(u64, u64)]) -> String {
        words((a - option[0].0) + (b - option[0].1), a.max(b))
    }

    fn canonical(&self, (a, b): (u64, u64)) -> (u64, u64) {
        (a.min(b), a.max(b))
    }

    fn effort(&self, &(a, b): &(u64, u64)) -> f32 {
        1.0 + a as f32 + b as f32
    }
}

#[derive(Clone)]
struct Piles {
    variant: Variant,
    piles: [BigUint; 2],
}

impl Piles {
    /// The place of the pile that is taken from.
    fn larger(&self) -> usize {
        usize::from(self.piles[0] <= self.piles[1])
    }

    fn sorted(&self) -> (&BigUint, &BigUint) {
        (&self.piles[1 - self.larger()], &self.piles[self.larger()])
    }

    fn normal_value(&self) -> BigUint {
        let (a, b) = self.sorted();
        if a.is_zero() {
            return BigUint::ZERO;
        }
        if self.variant == Variant::Grossman {
            return (b * b - a * a) / (a * b);
        }
        let run = Run::of(a, b);
        let index = match self.variant == Variant::MEuclid && run.reaches_the_end {
            true => run.length.checked_sub(1),
            false => Some(run.index()),
        };
        index.map_or(BigUint::ZERO, |index| run.first - index % 2)
    }

    /// Whether all play from here is forced.
    fn is_fickle(&self) -> bool {
        let (a, b) = self.sorted();
        if self.variant == Variant::Euclid {
            return a.is_zero() || a == b;
        }
        let run = Run::of(a, b);
        run.has_ones_before_the_last() && (self.variant == Variant::MEuclid || run.next <= 2u32.into())
    }

    fn value(&self, convention: Convention) -> BigUint {
        let value = self.normal_value();
        let swap = convention == Convention::Misere && value.bits() <= 1 && self.is_fickle();
        value ^ BigUint::from(swap)
    }
}

impl Game for Piles {
    fn call(&self) -> Call {
        Call::new(self.variant.name(), self.piles.clone())
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn DynRuleset>> {
        let start = self.piles[0].to_u64().zip(self.piles[1].to_u64());
        let start = start.ok_or_else(|| Error::budget("a pile of 2**64 or more cannot be searched"))?;
        // The quotients count the options.
        let (mut a, mut b) = start;
        while a > 0 {
            if b / a > 1 << 30 {
                return Err(Error::budget("a quotient above 2**30 cannot be searched"));
            }
            (a, b) = (b % a, a);
        }
        Ok(Box::new(WithStart::new(self.variant, start)))
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        Some(self.variant.theorem(convention).gives(self.value(convention)))
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        let ((a, b), value) = (self.sorted(), goal.value.integer());
        let multiples = self.variant.multiples(a, b);
        if !multiples.is_zero() {
            // An option in which a goes q >= 1 times into the other pile has the normal value q or q - 1.
            let quotient = b / a;
            let candidates = match value.bits() <= 1 {
                true => [2u32, 1, 0].map(BigUint::from).to_vec(),
                false => vec![value + 1u32, value.clone(), BigUint::ZERO],
            };
            let times = candidates.into_iter().filter(|left| *left < quotient).map(|left| &quotient - left);
            let _ = times.filter(|times| *times <= multiples).try_for_each(|times| {
                let (take, mut option) = (times * a, self.clone());
                option.piles[self.larger()] -= &take;
                match option.value(goal.convention) == *value {
                    true => to(Move { text: words(take, b), to: option.call().into() }),
                    false => Continue(()),
                }
            });
        }
        Some(self.variant.theorem(goal.convention))
    }

    fn tame_kind(&self) -> Option<TameKind> {
        Some(if self.is_fickle() { TameKind::Fickle } else { TameKind::Firm })
    }

    fn is_decreasing(&self) -> bool {
        // When one pile divides the other, the game is a Nim heap.
        let (a, b) = self.sorted();
        a.is_zero() || b.is_multiple_of(a)
    }
}
