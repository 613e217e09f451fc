//! Octal and hexadecimal games: take tokens from a heap, and leave as many heaps as the code allows.
//!
//! R. K. Guy and C. A. B. Smith, "The G-values of various games" (1956). Try `octal(10**30,code="0.16")`.

use std::sync::Arc;

use grundy_core::Param::Required;
use grundy_core::{
    Args, Budget, Call, Data, Error, Game, ProofStatus, Random, Reach, Result, SolveContext, Spec, Theorem,
};
use grundy_heaps::{Code, Table};
use num_bigint::BigUint;
use num_traits::One;

use super::one_heap::{HeapRules, OneHeap, Parts, Tabled, Values, kept, take_and_split};
use super::{saltus, subtraction};

pub const SPEC: Spec = Spec {
    name: "octal",
    forms: &["octal(n,code=\"0.77\")"],
    params: &[Required("n"), Required("code")],
    summary: "take from a heap and split it, as an octal or hexadecimal code allows",
    rules: "There is a heap of n tokens. The digit in place k after the point governs the moves that take k tokens. It is \
            the sum of 1 if they may be the whole heap, 2 if one heap may be left, 4 if the rest may be split into two, \
            and 8 if into three. No heap is left empty. The digit before the point, 0, 4, 8 or C, governs splitting \
            without taking.",
    example: "octal(10**30,code=\"0.16\")",
    theorems: &[&PERIOD, &AUSTIN, &subtraction::MISERE],
    remarks: &[],
    build,
    sample,
};

pub const KAYLES: Spec = Spec {
    name: "kayles",
    forms: &["kayles(n)"],
    params: &[Required("n")],
    summary: "knock down one pin or two neighbours in a row",
    rules: "There is a row of n pins. A move knocks down one pin, or two that stand side by side, and may leave two rows. \
            Pins are counted from 1. Of a move and its mirror image, only the one nearer the left end is listed. \
            This is the octal game 0.77.",
    example: "kayles(10**18)",
    theorems: &[&PERIOD],
    remarks: &[],
    build: |args| Ok(OneHeap::game(Octal::named(KAYLES.name, "0.77"), args.natural("n")?)),
    sample: |random| Call::new(KAYLES.name, [random(16)]),
};

pub const DAWSONS_KAYLES: Spec = Spec {
    name: "dawsons_kayles",
    forms: &["dawsons_kayles(n)"],
    summary: "knock down two neighbours in a row of pins",
    rules: "As Kayles, but every move knocks down two pins that stand side by side. This is the octal game 0.07.",
    example: "dawsons_kayles(10**18)",
    build: |args| Ok(OneHeap::game(Octal::named(DAWSONS_KAYLES.name, "0.07"), args.natural("n")?)),
    sample: |random| Call::new(DAWSONS_KAYLES.name, [random(20)]),
    ..KAYLES
};

const PERIOD: Theorem = Theorem {
    id: "octal/period",
    statement: "Guy and Smith's test. Let a move take at most t tokens and leave at most m heaps, and let e >= 1. If \
                g(n+p) = g(n) for e <= n < me + (m-1)p + t, then so it is for all n >= e.",
    status: ProofStatus::Period,
};

pub const AUSTIN: Theorem = Theorem {
    id: "octal/austin",
    statement: "Austin's test. Let a move take at most t tokens, let some move leave three heaps, and let p >= t. Let s be a \
                power of two, with g(n) < s for n <= e and g(n) < 2s for n <= e + p. Let each value below 2s be that of an \
                odd and of an even heap from 1 to e + 2p; one is enough if three heaps can be left by taking both an odd \
                and an even number. If g(n+p) = g(n) + s for e < n <= e + 7p, then so it is for all n > e.",
    status: ProofStatus::Period,
};

fn build(args: &Args) -> Result<Arc<dyn Game>> {
    let code = args.required("code")?.read(|code| match code {
        Data::Str(text) => Code::parse(text),
        Data::Int(digits) => Err(Error::input("a code is text with a point, and not a number")
            .with_hint(Code::spellings(&digits.magnitude().to_string()))),
        other => Err(Error::input(format!("a code is text such as \"0.77\", and not {}", other.kind()))),
    })?;
    Ok(OneHeap::game(Octal { code, name: None }, args.natural("n")?))
}

fn sample(random: Random) -> Call {
    let (first, digits) =
        [("0", "03"), ("0", "01234567"), ("4", "01234567"), ("0", "0123456789ABCDEF")][random(3) as usize];
    let places: String = (0..=random(2))
        .map(|_| char::from(digits.as_bytes()[random(digits.len() as u64 - 1) as usize]))
        .collect();
    Octal { code: Code::parse(&format!("{first}.{places}")).expect("a code"), name: None }
        .call(random(13).into())
}

struct Octal {
    code: Code,
    /// That of a game with pins.
    name: Option<&'static str>,
}

impl Octal {
    fn named(name: &'static str, code: &str) -> Self {
        Self { code: Code::parse(code).expect("a code"), name: Some(name) }
    }
}

/// Lends the normal values of a code up to the heap `last`, to a game that comes down to it.
pub fn with_values<T>(
    code: &str,
    last: usize,
    context: &SolveContext,
    work: impl FnOnce(&dyn Fn(usize) -> u32) -> T,
) -> Result<T> {
    let heap_rules = Octal { code: Code::parse(code)?, name: None };
    kept(&heap_rules.name(), &heap_rules, context, |table| {
        table.reach(&last.into(), last, context.simd, context.budget)?;
        Ok(table.with_labels(|labels| {
            work(&|heap| if heap < table.computed() { table.get(heap) } else { labels.get(&heap.into()) })
        }))
    })
}

impl HeapRules for Octal {
    fn call(&self, heap: BigUint) -> Call {
        match self.name {
            Some(name) => Call::new(name, [heap]),
            None => Call::new(SPEC.name, [heap]).with("code", self.code.to_string()),
        }
    }

    fn cuts(&self, heap: u64) -> impl Iterator<Item = (u64, usize)> {
        self.code.cuts().map(|(take, parts)| (take as u64, parts)).take_while(move |cut| cut.0 <= heap)
    }

    fn values(&self) -> Values<'_> {
        Values::Table(self)
    }

    fn name(&self) -> String {
        self.code.to_string()
    }

    fn reach(&self) -> Option<Reach> {
        Some(self.code.reach())
    }

    fn tame(&self) -> Option<&'static Theorem> {
        self.code.is_subtraction().then_some(&subtraction::MISERE)
    }

    fn words(&self, take: &BigUint, parts: &[BigUint]) -> String {
        let first = if let [left, _] = parts { left + 1u32 } else { BigUint::one() };
        match self.name {
            None => take_and_split(take, parts),
            Some(_) if take.is_one() => format!("knock down pin {first}"),
            Some(_) => format!("knock down pins {first} and {}", &first + 1u32),
        }
    }
}

impl Tabled for Octal {
    fn table(&self, budget: &Budget) -> Table {
        Table::of_code(&self.code, budget)
    }

    fn test(&self) -> Option<(&'static Theorem, usize)> {
        Some((&PERIOD, self.code.reach().taken))
    }

    fn most(&self) -> usize {
        if self.code.reach().parts == 3 { 1 << 20 } else { usize::MAX }
    }

    fn climbing_options(
        &self,
        table: &Table,
        heap: &BigUint,
        goal: (&BigUint, bool),
        budget: &Budget,
        to: Parts,
    ) -> Result<()> {
        saltus::hexadecimal_options(self, table, heap, goal, budget, to)
    }
}
