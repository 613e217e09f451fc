//! The game on a finitely generated abelian group: pick an element other than 0, and divide it out.
//!
//! Brandenburg (2018). Try `abelian_group(4,8,3)`.

mod invariants;
mod rules;
mod shapes;
mod smith;
mod solve;

use std::sync::Arc;

use grundy_core::{
    Algorithm, Budget, Call, Convention, Data, DynRuleset, Finding, Game, Goal, Move, Param, ProofStatus,
    Random, Result, Sink, SolveContext, Source, Spec, TameKind, Theorem, Value,
};
use num_bigint::BigUint;
use num_traits::{One, Zero};

use self::invariants::Invariants;
pub use self::smith::Quotient;
pub use self::solve::Abelian;

pub const SPEC: Spec = Spec {
    name: "abelian_group",
    forms: &["abelian_group(a,b,...)"],
    params: &[Param::Many("orders")],
    summary: "divide an abelian group by one of its elements",
    rules: "The group is Z/a x Z/b x ..., where a factor 0 is Z. A move picks an element other than 0, and leaves the \
            quotient by the subgroup that it generates. The element is written in the factors as they are given, and the \
            quotient by its invariant factors. Of the elements with isomorphic quotients, only one is listed.",
    example: "abelian_group(4,8,3)",
    theorems: &[&OPTIONS, &SQUARE, &MISERE, &TWO_GENERATORS, &SHAPE, &INFINITE],
    remarks: &[],
    build: |args| Ok(Arc::new(Abelian::new(args.naturals("the order of a factor")?))),
    sample,
};

/// If B = A/<a>, then for any d, dB needs as many generators as dA or one fewer, which gives the divisions. Conversely,
/// with the element of [`Invariants::element`], the k by k minors of the relations have the gcd m1...mk.
const OPTIONS: Theorem = Theorem {
    id: "abelian/options",
    statement: "The options of the group with invariant factors n1 | n2 | ... are the other groups whose factors \
                satisfy m1 | n1 | m2 | n2 | ..., where 1 is allowed.",
    status: ProofStatus::Derived,
};

const SQUARE: Theorem = Theorem {
    id: "abelian/square",
    statement: "The normal P-positions are the groups B x B. The one winning move lowers the invariant factors to \
                equal pairs.",
    status: ProofStatus::Proved,
};

/// Call (Z/p)^s elementary. Its one option is (Z/p)^(s-1), so its two values are 0 and 1. Take any other group, with s
/// invariant factors. By [`OPTIONS`], its elementary options are 1 and the Z/p if s = 1; both (Z/p)^s and (Z/p)^(s-1)
/// if the first s-1 factors are one prime p; and otherwise none. So they give both 0 and 1, or nothing, in either
/// convention. By induction the other options have equal values, and so has the group. That makes the game tame.
const MISERE: Theorem = Theorem {
    id: "abelian/misere",
    statement: "For a prime p, (Z/p)^s has value s mod 2, and the other of 0 and 1 as its misère value. The two values \
                of every other group are equal.",
    status: ProofStatus::Derived,
};

/// By [`SHAPE`] and induction. The second case has values below a, in the block t, ..., t+k that belongs to its k. Its
/// options of the first case have values a or more, and those with the same k lower a by 1 to k, so none has its value.
/// Let v < a be below the value, and lie in the block of j. Then j <= k, and the j+1 options (c,c+j) with a-j <= c <= a
/// include one with c = v+1 mod j+1, of value v. In the first case, (0,v) or (v-b,b) gives each v from a to a+b-1.
const TWO_GENERATORS: Theorem = Theorem {
    id: "abelian/two-generators",
    statement: "Let gcd(m,n) and lcm(m,n) have a and b prime factors, k = b-a and t = k(k+1)/2. Then Z/m x Z/n has \
                value a+b if a <= t, and otherwise t + (a-t-1) mod (k+1).",
    status: ProofStatus::Proved,
};

/// By [`OPTIONS`], m_i is n_(i-1) times any divisor of n_i/n_(i-1). So it can have any count of primes between theirs,
/// and has as many as n_i only if it is n_i. The shapes of the options are thus the options of the shape.
const SHAPE: Theorem = Theorem {
    id: "abelian/shape",
    statement: "Count the prime factors b1 <= b2 <= ... of the invariant factors. A finite group has the values of the \
                game that moves to any other list with c1 <= b1 <= c2 <= b2 <= ...",
    status: ProofStatus::Derived,
};

/// Let T have shape b, ending in l. The options are T' x Z^r for the options T' of T, and F x Z^(r-1), where F has shape
/// (b',c), b' is b or an option of b, and c >= l. Those F take every value v: the shapes (b,l), ..., (b,l+v) are options
/// of one another, so one has value v or more, and its own options are such F too. In misère play the same holds, as the
/// elementary F come in pairs. So by induction the second kind gives all integers and no more if r is odd, and only
/// infinite values if r is even, and the first kind then plays T. As (b,c+1) has (b,c) and all its options
/// as options, (b,c) has value at least c - l, which bounds the search for a move.
const INFINITE: Theorem = Theorem {
    id: "abelian/infinite",
    statement: "If T is finite with normal value v, and r >= 1, then T x Z^r has value v for even r and the ordinal w+v \
                for odd r, in both conventions.",
    status: ProofStatus::Derived,
};

fn sample(random: Random) -> Call {
    let mut orders: Vec<u64> =
        (0..=random(2)).map(|_| [1, 2, 2, 3, 4, 4, 6, 8, 9, 12][random(9) as usize]).collect();
    if orders.len() < 3 && random(3) == 0 {
        orders.extend(orders.clone().iter().filter(|&&order| order < 8));
    }
    Call::new(SPEC.name, orders)
}

/// The group with these invariant factors, in the notation.
fn show(factors: impl IntoIterator<Item = BigUint>) -> Call {
    let factors: Vec<BigUint> = factors.into_iter().filter(|factor| !factor.is_one()).collect();
    Call::new(SPEC.name, if factors.is_empty() { vec![BigUint::one()] } else { factors })
}

/// The move to the option with the invariant factors `option`.
fn pick(from: &Invariants, option: &[BigUint]) -> Move {
    let mut element: Vec<Data> = from.element(option).into_iter().map(Data::from).collect();
    let element = if element.len() == 1 { element.remove(0) } else { Data::Tuple(element) };
    Move { text: format!("pick {element}"), to: show(option.iter().cloned()).into() }
}

impl Game for Abelian {
    fn call(&self) -> Call {
        Call::new(SPEC.name, self.orders.iter().cloned())
    }

    fn is_short(&self) -> bool {
        !self.orders.iter().any(Zero::is_zero)
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        rules::rules(self.invariants(budget)?.clone(), budget)
    }

    fn deduce(&self, convention: Convention, context: &SolveContext) -> Result<Option<Finding>> {
        let by = if convention == Convention::Normal { &SQUARE } else { &MISERE };
        Ok(Some(if self.is_lost(convention, context.budget)? { by.gives(0u8) } else { by.gives_a_win() }))
    }

    fn deduce_moves(&self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<&'static Theorem>> {
        let invariants = self.invariants(context.budget)?;
        self.options(goal, context, &mut |option| to(pick(invariants, option)))
    }

    fn tame_kind(&self) -> Option<TameKind> {
        self.kind()
    }

    fn algorithms(&self, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        vec![Box::new(Factoring(move |context: &SolveContext| self.value(convention, context)))]
    }
}

/// A value that a theorem gives once some numbers are factored. The moves are left to [`Game::deduce_moves`].
pub struct Factoring<F>(pub F);

impl<F: Fn(&SolveContext) -> Result<(Value, &'static Theorem)>> Algorithm for Factoring<F> {
    fn cost(&self, _: &SolveContext) -> Result<u64> {
        Ok(1 << 10)
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        self.0(context).map(|(value, by)| Some((value, Source::Theorem(by))))
    }

    fn moves_to(&mut self, _: Goal, _: &SolveContext, _: Sink) -> Result<Option<Source>> {
        Ok(None)
    }
}
