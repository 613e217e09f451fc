//! Holds a team of threads to one thread. The team joins at once here, so that it shares even the quickest positions.

use grundy_core::{
    Budget, Convention, Game, Goal, Limits, Result, Simd, Sink, SolveContext, Subsolver, TableCache, Value,
};
use grundy_rules::{Registry, RuleFile};
use num_bigint::BigUint;

const RULES: &str = "
def chain(n):
    for k in (1, 4, 9, 16, 25):
        if k <= n: yield chain(n - k)

def strip(n):
    for left in range(n - 1):
        yield strip(left) + strip(n - 2 - left)

def copies(n):
    for k in range(1, min(n, 9)):
        yield k * copies(n - k) + copies(n // 2) + copies(n // 3)

def large(a, b):
    for k in range(a): yield large(k, b)
    for k in range(b): yield large(a, k)
    for k in range(min(a, b)): yield large(a - k - 1, b - k - 1)

def far(a, b):
    for i, j in ((1, 0), (0, 1), (3, 2), (0, 4)):
        if i * 10**9 <= a and j <= b: yield far(a - i * 10**9, b - j)

def heaps(h):
    for i in range(len(h)):
        for less in range(h[i]):
            yield heaps(h[:i] + (less,) + h[i + 1:]) if less % 5 else heaps(h[:i]) + heaps(h[i + 1:])

def words(h):
    for i in range(len(h)):
        if h[i] > 0: yield words(h[:i] + (h[i] - 1,) + h[i + 1:])

def mixed(n):
    for k in (1, 2.0, 5):
        if k <= n: yield mixed(int(n - k)) + mixed(n // 7)

def loops(a, b):
    if a: yield loops(a - 1, b)
    if b: yield loops(a, b - 1)
    if (a, b) == (70, 70): yield loops(75, 71)

def fails(a, b):
    if a: yield fails(a - 1, b)
    if b: yield fails(a, b - 1 + 0 // ((a + b) % 150 + (a < 40)))
";

struct NoEngine;

impl Subsolver for NoEngine {
    fn cost(&self, _: &dyn Game, _: Convention) -> Result<u64> {
        unreachable!()
    }

    fn value(&self, _: &dyn Game, _: Convention) -> Result<Value> {
        unreachable!()
    }

    fn has(&self, _: &dyn Game, _: Convention, _: &Value) -> Result<bool> {
        unreachable!()
    }

    fn moves_to(&self, _: &dyn Game, _: Goal, _: Sink) -> Result<()> {
        unreachable!()
    }
}

/// The values of the start and of many positions below it, or the error.
fn values(position: &str, convention: Convention, threads: usize) -> Result<Vec<BigUint>, String> {
    let budget = &Budget::new(Limits { threads, ..Limits::with_memory(1 << 28) });
    let registry = Registry { names: Vec::new, build: |_| unreachable!(), group: |_, _| None };
    let file = RuleFile::load("test.py", RULES, registry, budget).unwrap();
    let call = grundy_lang::position(position, budget).unwrap().0.remove(0).call;
    let context =
        SolveContext { budget, simd: Simd::detect(), tables: &TableCache::default(), engine: &NoEngine };
    file.values_below(&call, 1500, convention, &context).map_err(|error| error.to_string())
}

#[test]
fn threads_find_the_values_that_one_does() {
    let single = ["chain(60000)", "large(70,90)", "far(150 * 10**9, 150)", "words((3,0,0) * 4 + (9,30))"];
    let sums = ["strip(1500)", "copies(9000)", "heaps((7,6,8,7,6))", "mixed(3000)"];
    let misere = single.map(|position| (position, Convention::Misere));
    for (position, convention) in
        single.into_iter().chain(sums).map(|own| (own, Convention::Normal)).chain(misere)
    {
        let alone = values(position, convention, 1).unwrap();
        assert!(alone.iter().any(|value| *value != alone[0]), "{position}");
        for threads in [2, 3, 8] {
            assert!(
                values(position, convention, threads).unwrap() == alone,
                "{position}, {convention}, {threads}"
            );
        }
    }
}

#[test]
fn threads_meet_the_fault_that_one_does() {
    for (position, words) in [("loops(200,200)", "for ever"), ("fails(200,200)", "ZeroDivisionError")] {
        let alone = values(position, Convention::Normal, 1).unwrap_err();
        assert!(alone.contains(words), "{alone}");
        (2..5).for_each(|threads| {
            assert_eq!(values(position, Convention::Normal, threads).unwrap_err(), alone)
        });
    }
}
