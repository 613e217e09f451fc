//! Fibonacci nim: take at most twice as many tokens as the last move took.
//!
//! Whinihan (1963); Larsson and Rubinstein-Salzedo, "Grundy values of Fibonacci nim" (arXiv 1410.0332).
//! Try `fibonacci_nim(1000)`.

mod low;
mod rows;
mod zeckendorf;

use std::sync::{Arc, OnceLock};

use grundy_core::{
    Algorithm, Budget, Call, Convention, DynRuleset, Error, Finding, Flow, Game, Goal, Move, Param,
    ProofStatus, Result, Ruleset, Sink, SolveContext, Source, Spec, Theorem, Value, WithStart, show_bytes,
};
use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive, Zero};

use self::rows::Rows;
use crate::searchable;

pub const SPEC: Spec = Spec {
    name: "fibonacci_nim",
    forms: &["fibonacci_nim(n)", "fibonacci_nim(n,r)"],
    params: &[Param::Required("n"), Param::Optional("r")],
    summary: "take at most twice what the last move took",
    rules: "There is a heap of n tokens. A move takes k of them, with 1 <= k <= r, and the next move may take up to 2k. \
            Without r, the first move may take any number but the whole heap. In a sum, each heap keeps its own r.",
    example: "fibonacci_nim(1000)",
    theorems: &[LOW[0], LOW[1], LOW[2], LOW[3], &START, &GROWTH, &MISERE],
    remarks: &[],
    build: |args| {
        let (n, given) = (args.natural("n")?, args.get("r").map(|_| args.natural("r")).transpose()?);
        let r = match &given {
            Some(r) => r.min(&n).clone(),
            None => n.checked_sub(&1u32.into()).unwrap_or_default(),
        };
        Ok(Arc::new(Heap { n, given, r, terms: Default::default() }))
    },
    sample: |random| {
        let start = Call::new(SPEC.name, [random(13) >> random(1)]);
        if random(2) == 0 { start } else { start.and(random(12) >> random(1)) }
    },
};

/// The theorem of each value up to 3.
const LOW: [&Theorem; 4] = [
    &Theorem {
        id: "fibonacci/value-0",
        statement: "Let z1 < z2 < z3 be the least terms of n as a greedy sum of 1, 2, 3, 5, 8, ..., infinite where there is \
                    none, and let r be at most n. The value is 0 exactly when r < z1.",
        status: ProofStatus::Proved,
    },
    &Theorem {
        id: "fibonacci/value-1",
        statement: "The value is 1 exactly when z1 = 1 and 1 <= r < z2.",
        status: ProofStatus::Proved,
    },
    &Theorem {
        id: "fibonacci/value-2",
        statement: "The value is 2 exactly when z1 = 2 and 2 <= r < z2.",
        status: ProofStatus::Proved,
    },
    &Theorem {
        id: "fibonacci/value-3",
        statement: "The value is 3 exactly when z1 = 1, z2 = 3 and 3 <= r < z3, or z1 = 3 and 3 <= r < z2 - 1.",
        status: ProofStatus::Proved,
    },
];

const START: Theorem = Theorem {
    id: "fibonacci/start",
    statement: "Let F(n) be the value with r = n. The start fibonacci_nim(n) has the value 0 if n is a Fibonacci number, \
                and F(n) otherwise. Also F(n) <= F(n+1) <= F(n) + 1.",
    status: ProofStatus::Proved,
};

const GROWTH: Theorem = Theorem {
    id: "fibonacci/growth",
    statement: "For n >= 1, F(ceil(3n/2)) >= F(n) + 1, and floor(log(n) / log(3/2)) <= F(n) <= ceil(2 sqrt(n)) + 1.",
    status: ProofStatus::Proved,
};

/// Taking the last token loses, so it is never of use, and whoever takes the last but one wins.
const MISERE: Theorem = Theorem {
    id: "fibonacci/misere-outcome",
    statement: "With n >= 1 and r >= 1, misère play has the outcome and the winning moves of normal play on n - 1 tokens \
                with the same r.",
    status: ProofStatus::Derived,
};

fn words(take: impl std::fmt::Display) -> String {
    format!("take {take}")
}

struct Takes;

impl Ruleset for Takes {
    type Pos = (u64, u64);

    fn moves(&self, &(n, r): &(u64, u64), to: &mut impl FnMut(&[(u64, u64)]) -> Flow) -> Flow {
        (1..=r.min(n)).try_for_each(|take| to(&[(n - take, 2 * take)]))
    }

    fn show(&self, &(n, r): &(u64, u64)) -> Call {
        Call::new(SPEC.name, [n, r])
    }

    fn describe(&self, &(n, _): &(u64, u64), option: &[(u64, u64)]) -> String {
        words(n - option[0].0)
    }

    fn canonical(&self, (n, r): (u64, u64)) -> (u64, u64) {
        (n, r.min(n))
    }

    fn effort(&self, &(n, r): &(u64, u64)) -> f32 {
        ((n + 1) * (r.min(n) + 1)) as f32
    }
}

struct Heap {
    n: BigUint,
    /// The quota as it was written.
    given: Option<BigUint>,
    /// The most that may be taken, which is at most n.
    r: BigUint,
    /// The terms of n and of n - 1.
    terms: [OnceLock<Vec<usize>>; 2],
}

impl Heap {
    fn take(&self, take: BigUint) -> Move {
        Move { text: words(&take), to: Call::new(SPEC.name, [&self.n - &take, take * 2u32]).into() }
    }

    /// The terms and the quota of the heap whose normal play decides this convention. Misère play needs a move.
    fn as_normal(&self, convention: Convention) -> (&[usize], BigUint) {
        let spare = usize::from(convention == Convention::Misere);
        let n = &self.n - spare;
        (self.terms[spare].get_or_init(|| zeckendorf::terms(&n)), n.min(self.r.clone()))
    }

    fn low_value(&self, convention: Convention) -> Option<usize> {
        let (terms, r) = self.as_normal(convention);
        low::value(terms, &r)
    }

    /// Whether the value is F(n), and `value` is outside the bounds on that.
    fn outgrows(&self, value: &BigUint) -> bool {
        let whole = &self.r + 1u32 >= self.n && self.low_value(Convention::Normal) != Some(0);
        let too_small = || {
            let power = value.to_u32().filter(|&value| u64::from(value) < 2 * self.n.bits());
            power.is_some_and(|value| BigUint::from(3u32).pow(value + 1) <= &self.n << (value + 1))
        };
        let too_large =
            || value.checked_sub(&2u32.into()).is_some_and(|root| &root * &root >= &self.n * 4u32);
        whole && (too_small() || too_large())
    }
}

impl Game for Heap {
    fn call(&self) -> Call {
        Call::new(SPEC.name, [&self.n].into_iter().chain(&self.given).cloned())
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn DynRuleset>> {
        Ok(Box::new(WithStart::new(Takes, (searchable(&self.n)?, searchable(&self.r)?))))
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        Some(match convention {
            Convention::Normal => match self.low_value(convention) {
                Some(0) if self.given.is_none() => START.gives(0u32),
                Some(value) => LOW[value].gives(value),
                None => LOW[0].gives_a_win(),
            },
            Convention::Misere if self.r.is_zero() => MISERE.gives(1u32),
            Convention::Misere if self.low_value(convention) == Some(0) => MISERE.gives(0u32),
            Convention::Misere => MISERE.gives_a_win(),
        })
    }

    fn rules_out(&self, value: &Value, convention: Convention) -> Option<&'static Theorem> {
        if convention == Convention::Misere {
            return None;
        }
        match value.integer().to_usize().filter(|&value| value < LOW.len()) {
            Some(value) => (self.low_value(convention) != Some(value)).then_some(LOW[value]),
            None => self.outgrows(value.integer()).then_some(&GROWTH),
        }
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        let value = goal.value.integer().to_usize()?;
        let theorem = match goal.convention {
            Convention::Normal => *LOW.get(value)?,
            Convention::Misere => (value == 0).then_some(&MISERE)?,
        };
        if !self.r.is_zero() {
            let (terms, r) = self.as_normal(goal.convention);
            let _ = low::takes(terms, &r, value, &mut |take| to(self.take(take)));
        }
        Some(theorem)
    }

    fn algorithms(&self, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        vec![Box::new(Tabulation { heap: self, convention })]
    }
}

struct Tabulation<'a> {
    heap: &'a Heap,
    convention: Convention,
}

impl Tabulation<'_> {
    fn position(&self) -> Result<(u32, u32)> {
        let n = self.heap.n.to_u32().filter(|&n| n <= Rows::MAX_HEAP);
        n.zip(self.heap.r.to_u32()).ok_or_else(|| Error::budget("the table stops at a heap of 2**30"))
    }

    fn with_kept<T>(&self, context: &SolveContext, work: impl FnOnce(&mut Option<Rows>) -> T) -> T {
        context.with_kept(&self.convention.to_string(), work)
    }

    fn with_rows<T>(
        &self,
        n: u32,
        context: &SolveContext,
        read: impl FnOnce(&Rows) -> Result<T>,
    ) -> Result<T> {
        self.with_kept(context, |kept| {
            let rows = kept.take().unwrap_or_else(|| Rows::new(self.convention, context.budget));
            read(kept.insert(rows.reaching(n, context.budget)?))
        })
    }
}

impl Algorithm for Tabulation<'_> {
    fn cost(&self, context: &SolveContext) -> Result<u64> {
        let (n, _) = self.position()?;
        let bytes = (n as usize).saturating_mul(Rows::ROW_BYTES);
        if bytes > context.budget.memory() {
            let (needed, memory) = (show_bytes(bytes), show_bytes(context.budget.memory()));
            return Err(Error::budget(format!(
                "its table needs over {needed}, and the memory budget is {memory}"
            )));
        }
        let count = self.with_kept(context, |kept| kept.as_ref().map_or(0, Rows::count));
        Ok(u64::from((n + 1).saturating_sub(count)) * Rows::ROW_BYTES as u64)
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        let (n, r) = self.position()?;
        self.with_rows(n, context, |rows| Ok(Some((Value::new(rows.value(n, r)), Source::Table))))
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        let ((n, r), wanted) = (self.position()?, goal.value.integer().to_u16());
        self.with_rows(n, context, |rows| {
            for take in 1..=r {
                if take % 4096 == 0 {
                    context.budget.poll()?;
                }
                if Some(rows.value(n - take, 2 * take)) == wanted
                    && to(self.heap.take(take.into())).is_break()
                {
                    break;
                }
            }
            Ok(Some(Source::Table))
        })
    }
}
