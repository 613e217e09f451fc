//! Subtraction games: take a member of a set from a heap.
//!
//! Winning Ways, chapter 4. Try `subtraction(10**18,S=[2,5,7])` or `subtraction(1000,S="squares")`.

use std::iter::successors;
use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::Param::Required;
use grundy_core::{
    Args, Budget, Call, Data, Error, Flow, Game, Period, ProofStatus, Random, Reach, Result, Spec, Theorem,
};
use grundy_heaps::{Code, Table};
use num_bigint::BigUint;
use num_traits::Zero;

use super::bit_tennis::BitTennis;
use super::nim_like::Subtraction;
use super::one_heap::{FiniteSet, Formula, HeapRules, OneHeap, Parts, Tabled, Values, any_take};

pub const SPEC: Spec = Spec {
    name: "subtraction",
    forms: &["subtraction(n,S=[1,3,4])", "subtraction(n,S=\"squares\")"],
    params: &[Required("n"), Required("S")],
    summary: "take a member of a set from a heap",
    rules: "There is a heap of n tokens. A move takes s of them, for any s in S. S is a list of positive numbers, or \
            \"squares\", \"primes\", \"powers_of_two\" (from 1) or \"fibonacci\".",
    example: "subtraction(10**18,S=[2,5,7])",
    theorems: &[&PERIOD, BitTennis::VALUE, &MISERE],
    remarks: &[],
    build,
    sample,
};

const PERIOD: Theorem = Theorem {
    id: "subtraction/period",
    statement: "If S is finite and g(n+p) = g(n) for max S heaps in a row, then so it is from there on.",
    status: ProofStatus::Period,
};

pub const MISERE: Theorem = Theorem {
    id: "subtraction/misere",
    statement: "In misère play too, a heap of a subtraction game equals the Nim heap of its normal value (Ferguson).",
    status: ProofStatus::Proved,
};

#[derive(Clone, Copy)]
enum Named {
    Squares,
    Primes,
    PowersOfTwo,
    Fibonacci,
}

const NAMES: [(&str, Named); 4] = [
    ("squares", Named::Squares),
    ("primes", Named::Primes),
    ("powers_of_two", Named::PowersOfTwo),
    ("fibonacci", Named::Fibonacci),
];

fn build(args: &Args) -> Result<Arc<dyn Game>> {
    let heap = args.natural("n")?;
    args.required("S")?.read(|set| match set {
        Data::Str(name) => match NAMES.iter().find(|known| known.0 == name) {
            Some(&(_, named)) => Ok(OneHeap::game(named, heap)),
            None => Err(Error::input(format!("no set is called {set}"))
                .with_hint("S is a list, or \"squares\", \"primes\", \"powers_of_two\" or \"fibonacci\"")),
        },
        _ => Ok(OneHeap::game(Finite(FiniteSet::read(set, &heap)?), heap)),
    })
}

fn sample(random: Random) -> Call {
    let set = if random(2) == 0 { NAMES[random(3) as usize].0.into() } else { FiniteSet::sample(random) };
    Call::new(SPEC.name, [random(30)]).with("S", set)
}

struct Finite(FiniteSet);

impl HeapRules for Finite {
    fn call(&self, heap: BigUint) -> Call {
        Call::new(SPEC.name, [heap]).with("S", self.0.members.clone())
    }

    fn cuts(&self, heap: u64) -> impl Iterator<Item = (u64, usize)> {
        any_take(self.0.active.iter().map(|&take| take as u64), heap)
    }

    fn values(&self) -> Values<'_> {
        Values::Table(self)
    }

    fn name(&self) -> String {
        format!("subtraction {:?}", self.0.active)
    }

    fn reach(&self) -> Option<Reach> {
        self.0.is_whole().then(|| Reach { taken: self.0.largest(), parts: 1 })
    }

    fn tame(&self) -> Option<&'static Theorem> {
        Some(&MISERE)
    }
}

impl Tabled for Finite {
    fn table(&self, budget: &Budget) -> Table {
        Table::of_code(&Code::subtraction(self.0.active.iter().copied()), budget)
    }

    fn test(&self) -> Option<(&'static Theorem, usize)> {
        Some((&PERIOD, self.0.largest()))
    }

    fn is_whole(&self) -> bool {
        self.0.is_whole()
    }
}

impl Named {
    fn members(self) -> Box<dyn Iterator<Item = u64> + Send> {
        match self {
            Named::Squares => Box::new((1u64..).map_while(|root| root.checked_mul(root))),
            Named::Primes => Box::new((2..).filter(|&n| num_prime::nt_funcs::is_prime64(n))),
            Named::PowersOfTwo => Box::new(BitTennis::takes(u64::MAX)),
            Named::Fibonacci => Box::new(
                successors(Some((1u64, 2u64)), |&(a, b)| Some((b, a.checked_add(b)?))).map(|pair| pair.0),
            ),
        }
    }
}

impl HeapRules for Named {
    fn call(&self, heap: BigUint) -> Call {
        Call::new(SPEC.name, [heap]).with("S", NAMES[*self as usize].0)
    }

    fn cuts(&self, heap: u64) -> impl Iterator<Item = (u64, usize)> {
        any_take(self.members(), heap)
    }

    fn values(&self) -> Values<'_> {
        if let Named::PowersOfTwo = self { Values::Formula(&BitTennis) } else { Values::Table(self) }
    }

    fn tame(&self) -> Option<&'static Theorem> {
        Some(&MISERE)
    }
}

impl Tabled for Named {
    fn table(&self, budget: &Budget) -> Table {
        match self {
            Named::Primes => Table::of_primes(budget),
            _ => Table::of_sparse_set(self.members().map_while(|take| take.try_into().ok()), budget),
        }
    }
}

impl Formula for BitTennis {
    fn theorem(&self) -> &'static Theorem {
        Self::VALUE
    }

    fn value(&self, heap: &BigUint) -> BigUint {
        <Self as Subtraction>::value(heap)
    }

    fn options(&self, heap: &BigUint, value: &BigUint, to: Parts) -> Flow {
        for left in Self::takes_to(heap, value).map(|take| heap - take) {
            if left.is_zero() { to(&[]) } else { to(&[left]) }?;
        }
        Continue(())
    }

    fn period(&self) -> Period {
        Period::least(|heap| Formula::value(self, &heap.into()), 0, 0, 3, 0)
    }
}
