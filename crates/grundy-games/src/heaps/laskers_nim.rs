//! Lasker's Nim: take any number from a heap, or split it in two.
//!
//! E. Lasker, "Brettspiele der Völker" (1931); its values are due to Sprague. Try `laskers_nim(10**18+3)`.

use std::ops::ControlFlow::Continue;

use grundy_core::{Call, Flow, Param, Period, ProofStatus, Spec, Theorem};
use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive, Zero};

use super::one_heap::{Formula, HeapRules, OneHeap, Parts, Values, any_take};

pub const SPEC: Spec = Spec {
    name: "laskers_nim",
    forms: &["laskers_nim(n)"],
    params: &[Param::Required("n")],
    summary: "take any number from a heap, or split it in two",
    rules: "There is a heap of n tokens. A move takes any positive number from a heap, or splits it into two that are \
            not empty.",
    example: "laskers_nim(10**18+3)",
    theorems: &[&VALUE, &TAME],
    remarks: &[],
    build: |args| Ok(OneHeap::game(LaskersNim, args.natural("n")?)),
    sample: |random| LaskersNim.call(random(13).into()),
};

const VALUE: Theorem = Theorem {
    id: "lasker/value",
    statement: "The value of a heap is its size, except that the heaps 4k + 3 and 4k + 4 exchange theirs.",
    status: ProofStatus::Proved,
};

// Heaps 0 and 1 are Nim heaps, and are fickle. A larger heap has both as options. Its other options are tame by induction,
// so the two conventions give its options the same values above 1, and give it the same mex.
const TAME: Theorem = Theorem {
    id: "lasker/tame",
    statement: "Every heap is tame. Its misère value is its normal value, except that heaps 0 and 1 exchange theirs.",
    status: ProofStatus::Derived,
};

struct LaskersNim;

impl HeapRules for LaskersNim {
    fn call(&self, heap: BigUint) -> Call {
        Call::new(SPEC.name, [heap])
    }

    fn cuts(&self, heap: u64) -> impl Iterator<Item = (u64, usize)> {
        any_take(1..=heap, heap).chain([(0, 2)])
    }

    fn values(&self) -> Values<'_> {
        Values::Formula(self)
    }

    fn tame(&self) -> Option<&'static Theorem> {
        Some(&TAME)
    }
}

impl Formula for LaskersNim {
    fn theorem(&self) -> &'static Theorem {
        &VALUE
    }

    /// It is its own inverse.
    fn value(&self, heap: &BigUint) -> BigUint {
        match (heap.bit(1), heap.bit(0)) {
            (true, true) => heap + 1u32,
            (false, false) if !heap.is_zero() => heap - 1u32,
            _ => heap.clone(),
        }
    }

    fn options(&self, heap: &BigUint, value: &BigUint, to: Parts) -> Flow {
        match self.value(value) {
            left if left >= *heap => {}
            left if left.is_zero() => to(&[])?,
            left => to(&[left])?,
        }
        // The low two bits of the values x and y of the parts fix x + y. With x XOR y, that fixes the bits that they share.
        // The smaller part then takes any of the other bits.
        let low = (value % 4u32).to_u32().expect("a remainder");
        let free = value >> 2u32 << 2u32;
        for residue in 0..4u32 {
            let gain = |residue: u32| [2u32, 1, 1, 0][residue as usize];
            let Some(twice) = (heap + gain(residue) + gain(residue ^ low)).checked_sub(&(value + 2u32))
            else {
                continue;
            };
            let shared = &twice >> 1u32;
            if twice.bit(0) || !(&shared & value).is_zero() || &shared % 4u32 != (residue & !low).into() {
                continue;
            }
            let mut chosen = BigUint::ZERO;
            loop {
                let left = self.value(&(&shared | &chosen | BigUint::from(residue)));
                if &left * 2u32 > *heap {
                    break;
                } else if !left.is_zero() {
                    to(&[left.clone(), heap - &left])?;
                }
                if chosen == free {
                    break;
                }
                // The next subset of the free bits.
                chosen = (&chosen + (BigUint::from(1u32) << free.bits()) - &free) & &free;
            }
        }
        Continue(())
    }

    fn period(&self) -> Period {
        Period::least(|heap| self.value(&heap.into()) + 1u32 - heap, 0, 1, 4, 1)
    }
}
