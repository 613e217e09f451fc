//! Text that is too long, too deep or too costly is refused, on a small stack.

mod common;

use std::time::Duration;

use common::{budget, culprit};
use grundy_core::{Budget, Data, ErrorKind, Limits, Result};
use grundy_lang::{Expr, position};

fn count_terms(text: &str) -> Result<usize> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(2 << 20);
        thread
            .spawn_scoped(scope, || position(text, &budget()).map(|sum| sum.0.len()))
            .unwrap()
            .join()
            .unwrap()
    })
}

#[track_caller]
fn refused(text: &str, words: &str) {
    let error = count_terms(text).unwrap_err();
    assert!(!culprit(&error, text).is_empty());
    assert!(error.message().contains(words), "{text:.80}: {error}");
}

fn nest(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), middle, &close.repeat(depth)].concat()
}

#[test]
fn deep_nesting_is_refused() {
    for open in ["(", "[", "f(", "-", "not ", "2**", "lambda:", "1 if 1 else ", "[)", "1if ", "not and + "] {
        refused(&nest(open, "1", "", 100_000), "nested");
    }
    for close in ["()", "[0]", ".get(0)"] {
        refused(&nest("", "a", close, 100_000), "nested");
    }
    refused(&nest("", "a", ".b", 100_000), "attributes");
    refused(&nest("f'{", "1", "", 100_000), "f-strings");
    refused(&nest("-", "1", "", 200), "nested");
    refused(&nest("{1:", "1", "", 790), "never closed");
}

#[test]
fn nesting_within_the_limit_fits_the_stack() {
    for (open, middle, close) in [
        ("-", "1", ""),
        ("max(", "1", ",1)"),
        ("zip(", "[]", ")"),
        ("''.join(", "''", ")"),
        ("sorted([],reverse=", "1", ")"),
        ("[x for x in ", "[1]", "]"),
        ("{1:1 for x in [1] if ", "1", "}"),
    ] {
        assert_eq!(count_terms(&format!("nim({})", nest(open, middle, close, 197))), Ok(1), "{open}");
    }
    refused(&nest("f(k=", "1", ")", 199), "value is nested");
}

#[test]
fn the_deepest_value_parses_back() {
    let deepest = |depth| Expr::parse(&nest("f() + 2*f(", "-1", ")", depth))?.eval(&[], &budget());
    let data = deepest(50).unwrap();
    assert_eq!(Expr::parse(&data.to_string()).unwrap().eval(&[], &budget()), Ok(data));
    assert!(deepest(51).is_err());
}

#[test]
fn long_flat_text_works() {
    assert_eq!(count_terms(&["nim(2**3,-1)"; 100_000].join("+")), Ok(100_000));
    assert_eq!(count_terms("sum(nim(k) for k in range(100_000))"), Ok(100_000));
    assert_eq!(count_terms(&format!("graph(9,[{}])", "(1,-2),".repeat(100_000))), Ok(1));
    assert_eq!(count_terms(&format!("nim({}1)", "not 0 + -1**2 and ".repeat(10_000))), Ok(1));
}

#[test]
fn a_long_sum_that_the_parser_discards_is_dropped_safely() {
    refused(&format!("nim({}1=2)", "1+".repeat(200_000)), "a name before");
}

#[test]
fn long_text_is_refused() {
    assert!(count_terms(&" ".repeat(5 << 20)).unwrap_err().message().contains("longer than 4 MB"));
    refused(&"1+".repeat(1_000_001), "operators");
}

#[test]
fn large_integers_are_refused() {
    assert_eq!(count_terms("nim(2**(2**20 - 1))"), Ok(1));
    for text in
        ["2**2**20", "9**9**9", "1<<10**12", "2**10**30", "(1<<10**6)*(1<<10**6)", &"9".repeat(400_000)]
    {
        refused(text, "bits");
    }
    refused("(1<<10**6)*((1<<10**6)*nim(1))", "bits");
}

#[test]
fn large_values_are_refused() {
    for text in [
        "nim(*range(10**12))",
        "nim(range(10**30))",
        "[[0]*10**6]*10**6",
        "'a'*10**12",
        "[k for k in range(10**12)]",
        "[1<<10**6 for k in range(10**6)]",
        "('a'*10**6).join('a'*10**6)",
    ] {
        refused(text, "items");
    }
    for (seed, double) in [("0", "[a,a]"), ("'a'", "a+a"), ("[0]", "[*a,*a]"), ("f()", "f(a,a)")] {
        refused(&format!("[a for a in [{seed}]{}]", format!(" for a in [{double}]").repeat(45)), "items");
    }
    refused(&format!("[a for a in [0]{}]", " for a in [[a]]".repeat(10_000)), "value is nested");
}

#[test]
fn a_deep_value_from_outside_is_refused() {
    let deep = (0..60).fold(Data::None, |inner, _| Data::List(vec![inner]));
    let error = Expr::parse("nim(a)").unwrap().eval(&[("a", deep)], &budget()).unwrap_err();
    assert_eq!(culprit(&error, "nim(a)"), "a");
}

#[test]
fn long_work_ends_without_a_timeout() {
    refused("sum(0 for _ in range(10**18))", "steps");
    refused("pow(3, 3**50000, 7**30000)", "steps");
    refused("all(a == a for a in [[0]*10**5] for _ in range(10**9))", "steps");
}

#[test]
fn long_work_heeds_the_clock() {
    let budget = Budget::new(Limits { timeout: Some(Duration::ZERO), ..Limits::with_memory(0) });
    let error = position("sum(0 for _ in range(10**18))", &budget).unwrap_err();
    assert_eq!((error.kind(), error.location().is_some()), (ErrorKind::Budget, true));
}
