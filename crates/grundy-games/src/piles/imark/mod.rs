//! i-Mark: subtract a member of S from a heap, or divide it exactly by a member of D.
//!
//! Sopena, "i-Mark: a new subtraction division game" (2016); Friman and Nivasch, "Some i-Mark games" (arXiv 2007.00721);
//! Nivasch and Rubinstein, "A convergence technique for the game i-Mark" (arXiv 2503.23196).
//! Try `imark(10**18,S=[1],D=[2,3])`.

mod closed;
mod converge;
mod table;
mod ways;

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{
    Algorithm, Args, Budget, Call, Convention, DynRuleset, Error, Fact, Finding, Flow, Game, Goal, Move,
    Param, ProofStatus, Random, Result, Ruleset, Sink, Spec, Theorem, Value, WithStart,
};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use self::closed::{Form, INTERVAL, OUTCOME, TWO};
use self::ways::{Converging, Tabulation};

pub const SPEC: Spec = Spec {
    name: "imark",
    forms: &["imark(n,S=[...],D=[...])"],
    params: &[Param::Required("n"), Param::Required("S"), Param::Required("D")],
    summary: "subtract from a heap, or divide it exactly",
    rules: "There is a heap of n tokens, a set S of integers from 1 up and a set D of integers from 2 up. Neither set is \
            empty. A move subtracts a member of S that is at most n, or divides a positive n by a member of D that divides it.",
    example: "imark(10**18,S=[1],D=[2,3])",
    theorems: &[&OUTCOME, &INTERVAL, &TWO, &CONVERGE, &BOUND],
    remarks: &[&GAPS],
    build: |args| {
        Ok(Arc::new(Heap {
            n: args.natural("n")?,
            subtrahends: set(args, "S", 1)?,
            divisors: set(args, "D", 2)?,
        }))
    },
    sample,
};

const CONVERGE: Theorem = Theorem {
    id: "imark/converge",
    statement: "Guess the values of max S heaps in a row below n in every way, and extend each guess by the mex rule, with \
                the values of the quotients found likewise. If all guesses agree at n, that is its value. In normal play \
                with S = {1} and two divisors, a bounded margin always suffices.",
    status: ProofStatus::Proved,
};

/// A mex is at most the number of options, and the misère value 1 of a terminal heap is below the bound too.
const BOUND: Theorem = Theorem {
    id: "imark/bound",
    statement: "No value exceeds |S| + |D|, in either convention.",
    status: ProofStatus::Derived,
};

const GAPS: Theorem = Theorem {
    id: "imark/gaps",
    statement: "With S = {1} and D = {2,3}, each of the values 0, 1 and 2 recurs with bounded gaps.",
    status: ProofStatus::Proved,
};

/// A set of integers from `least` up, sorted.
fn set(args: &Args, name: &str, least: u32) -> Result<Vec<BigUint>> {
    args.required(name)?.read(|data| {
        let items = data.items(format_args!("`{name}`"))?.iter();
        let mut members = items
            .map(|item| item.natural(format_args!("a member of `{name}`")))
            .collect::<Result<Vec<_>>>()?;
        members.sort();
        members.dedup();
        match members.first() {
            None => Err(Error::input(format!("`{name}` cannot be empty"))),
            Some(first) if *first < least.into() => {
                Err(Error::input(format!("each member of `{name}` must be at least {least}, not {first}")))
            }
            Some(_) => Ok(members),
        }
    })
}

fn sample(random: Random) -> Call {
    let mut subset = |least: u64| {
        let members = 1 + random(14);
        (0..4).filter(|bit| members >> bit & 1 == 1).map(|bit| least + bit).collect()
    };
    let any = Sets { subtrahends: subset(1), divisors: subset(2) };
    let sets = match random(4) {
        0 => Sets { subtrahends: (1..=1 + random(2)).collect(), divisors: vec![2 + random(5)] },
        1 => Sets { subtrahends: vec![2], divisors: vec![3 + random(4)] },
        2 => Sets { subtrahends: vec![1], ..any },
        _ => any,
    };
    sets.show(&(random(14) >> (random(2) / 2)))
}

/// The members of S and D that fit a word.
struct Sets {
    subtrahends: Vec<u64>,
    divisors: Vec<u64>,
}

impl Ruleset for Sets {
    type Pos = u64;

    fn moves(&self, &n: &u64, to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        self.subtrahends.iter().filter_map(|&s| n.checked_sub(s)).try_for_each(|left| to(&[left]))?;
        self.divisors.iter().filter(|&&d| n > 0 && n % d == 0).try_for_each(|d| to(&[n / d]))
    }

    fn show(&self, &n: &u64) -> Call {
        Call::new(SPEC.name, [n]).with("S", self.subtrahends.clone()).with("D", self.divisors.clone())
    }

    fn effort(&self, &n: &u64) -> f32 {
        1.0 + n as f32
    }
}

/// A move, by the index of its subtrahend or its divisor.
#[derive(Clone, Copy)]
enum Step {
    Subtract(usize),
    Divide(usize),
}

#[derive(Clone)]
struct Heap {
    n: BigUint,
    subtrahends: Vec<BigUint>,
    divisors: Vec<BigUint>,
}

impl Heap {
    fn with_size(&self, n: BigUint) -> Call {
        Call::new(SPEC.name, [n]).with("S", self.subtrahends.clone()).with("D", self.divisors.clone())
    }

    /// The subtrahends and the divisors that are at most n. No other is ever used.
    fn in_play(&self) -> (&[BigUint], &[BigUint]) {
        let count = |set: &[BigUint]| set.partition_point(|member| *member <= self.n);
        (&self.subtrahends[..count(&self.subtrahends)], &self.divisors[..count(&self.divisors)])
    }

    /// The legal moves, in the order of the bare rules.
    fn steps(&self) -> impl Iterator<Item = Step> {
        let (subtrahends, divisors) = self.in_play();
        let exact = (0..divisors.len()).filter(|&index| self.n.is_multiple_of(&self.divisors[index]));
        (0..subtrahends.len()).map(Step::Subtract).chain(exact.map(Step::Divide))
    }

    fn after(&self, step: Step) -> BigUint {
        match step {
            Step::Subtract(index) => &self.n - &self.subtrahends[index],
            Step::Divide(index) => &self.n / &self.divisors[index],
        }
    }

    fn narrate(&self, step: Step) -> Move {
        let text = match step {
            Step::Subtract(index) => format!("subtract {}", self.subtrahends[index]),
            Step::Divide(index) => format!("divide by {}", self.divisors[index]),
        };
        Move { text, to: self.with_size(self.after(step)).into() }
    }

    fn give(&self, wanted: impl Fn(Step) -> bool, to: Sink) {
        let _ = self
            .steps()
            .try_for_each(|step| if wanted(step) { to(self.narrate(step)) } else { Continue(()) });
    }

    fn form(&self, convention: Convention) -> Option<Form<'_>> {
        Form::of(&self.subtrahends, &self.divisors).filter(|_| convention == Convention::Normal)
    }

    fn exceeds_bound(&self, value: &Value) -> bool {
        *value.integer() > (self.subtrahends.len() + self.divisors.len()).into()
    }

    /// Whether no play has more than 2^bits subtractions.
    fn is_short(&self, bits: u32) -> bool {
        self.n <= &self.subtrahends[0] << bits
    }
}

impl Game for Heap {
    fn call(&self) -> Call {
        self.with_size(self.n.clone())
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn DynRuleset>> {
        let n = self.n.to_u64().ok_or_else(|| Error::budget("a heap of 2**64 or more cannot be searched"))?;
        if !self.is_short(30) {
            return Err(Error::budget("a play of more than 2**30 moves cannot be searched"));
        }
        let words = |set: &[BigUint]| set.iter().map_while(BigUint::to_u64).collect();
        let sets = Sets { subtrahends: words(&self.subtrahends), divisors: words(&self.divisors) };
        let (heap, steps): (_, Vec<Step>) = (self.clone(), self.steps().collect());
        Ok(Box::new(WithStart::new(sets, n).narrated(move |index, _| heap.narrate(steps[index]))))
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        self.form(convention).map(|form| Finding { fact: form.near(&self.n)(0), by: form.theorem() })
    }

    fn rules_out(&self, value: &Value, _: Convention) -> Option<&'static Theorem> {
        self.exceeds_bound(value).then_some(&BOUND)
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        if self.exceeds_bound(goal.value) {
            return Some(&BOUND);
        }
        let form = self
            .form(goal.convention)
            .filter(|form| *goal.value == 0 || !matches!(form, Form::Outcome { .. }))?;
        let (below, wanted) = (form.near(&self.n), Fact::Is(goal.value.clone()));
        let fact = |step| match step {
            Step::Subtract(index) => below(self.subtrahends[index].to_u64().expect("a short step")),
            Step::Divide(_) => form.near(&self.after(step))(0),
        };
        self.give(|step| fact(step) == wanted, to);
        Some(form.theorem())
    }

    fn algorithms(&self, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        let mut ways: Vec<Box<dyn Algorithm>> = Vec::new();
        let converging = Converging(self, convention);
        if converging.method().is_some() {
            ways.push(Box::new(converging));
        }
        // Huge subtrahends skip nearly all of a table, so a search does better.
        if self.n.bits() <= 32 || !self.is_short(10) {
            ways.push(Box::new(Tabulation(self, convention)));
        }
        ways
    }
}
