//! Ranges and the walk over their points.

mod common;

use common::{budget, culprit};
use grundy_core::{Budget, ErrorKind, Limits, Result};
use grundy_lang::Family;

/// The first ten positions.
fn walk(family: &str, ranges: &[&str]) -> Result<String> {
    let (family, budget) = (Family::parse(family, ranges)?, budget());
    let (mut points, mut seen) = (family.points(&budget), Vec::new());
    while seen.len() < 10
        && let Some(point) = points.advance()?
    {
        seen.push(family.expr().position(point, &budget)?.to_string());
    }
    Ok(seen.join(" "))
}

#[test]
fn one_range_gives_its_values() {
    for (range, expected) in [
        ("n=1..3", "f(1) f(2) f(3)"),
        (" n = -2 .. -1 ", "f(-2) f(-1)"),
        ("n=2..1", ""),
        ("n=2**63-1..2**63", "f(9223372036854775807) f(9223372036854775808)"),
        ("n=len('..')..2", "f(2)"),
        ("n=1,2,4", "f(1) f(2) f(4)"),
        ("n=[[1,2],[4]]", "f([1,2]) f([4])"),
        ("n=range(0,5,2)", "f(0) f(2) f(4)"),
        ("n=partitions(3)", "f([3]) f([2,1]) f([1,1,1])"),
        ("n=7", "f(7)"),
        ("n='..#'", "f(\"..#\")"),
        ("n=grid(2,3)", "f(grid(2,3))"),
    ] {
        assert_eq!(walk("f(n)", &[range]).unwrap(), expected, "{range}");
    }
}

#[test]
fn the_last_range_varies_fastest_and_sees_the_others() {
    assert_eq!(walk("f(a,b)", &["a=0..2", "b=1..a"]).unwrap(), "f(1,1) f(2,1) f(2,2)");
    assert_eq!(walk("f(*p)", &["n=1..2", "p=partitions(n)"]).unwrap(), "f(1) f(2) f(1,1)");
    assert_eq!(walk("f(n)", &["p=[[1],[2,3]]", "n=(k*p[0] for k in p)"]).unwrap(), "f(1) f(4) f(6)");
    assert_eq!(walk("f(1)", &[]).unwrap(), "f(1)");
    assert_eq!(Family::parse("f(a,b)", &["b=0", "a=0"]).unwrap().names(), ["b", "a"]);
}

#[test]
fn ranges_are_lazy() {
    assert!(walk("f(n)", &["n=0..10**30"]).unwrap().ends_with("f(9)"));
    assert!(walk("f(n)", &["n=(k*k for k in range(10**30))"]).unwrap().ends_with("f(81)"));
    assert!(walk("f(n)", &["n=partitions(1000)"]).unwrap().starts_with("f([1000]) f([999,1])"));
}

#[test]
fn limits_apply_to_each_point_and_the_end_is_final() {
    let (family, budget) = (Family::parse("f(b)", &["a=1..30", "b=len('.'*8*10**6)+a"]).unwrap(), budget());
    let mut points = family.points(&budget);
    assert_eq!(std::iter::from_fn(|| points.advance().unwrap().map(|_| ())).count(), 30);
    assert_eq!(points.advance(), Ok(None));
}

#[test]
fn a_walk_can_be_stopped() {
    let limits = Limits::with_memory(0);
    limits.interrupt.trigger();
    let budget = Budget::new(limits);
    for inner in ["b=0..1", "b=1..0"] {
        let family = Family::parse("f(a,b)", &["a=0..10**18", inner]).unwrap();
        let mut points = family.points(&budget);
        let error = (0..1000).find_map(|_| points.advance().err()).unwrap();
        assert_eq!(error.kind(), ErrorKind::Interrupted);
    }
}

#[test]
fn errors_point_into_the_right_text() {
    let family = "f(a,b)";
    for (ranges, text, place, words) in [
        (&["a=0..3"][..], family, "b", "`b=0..20`"),
        (&["a=0", "b=0", "c=0"], "c=0", "c", "does not use `c`"),
        (&["a=0", "b=0", " a=1"], " a=1", "a", "two ranges"),
        (&["a=0..b", "b=0"], "a=0..b", "b", "before its range"),
        (&["a=0..a", "b=0"], "a=0..a", "a", "itself"),
        (&["a=0", "b=0..z"], "b=0..z", "z", "no range"),
        (&["0..3"], "0..3", "0..3", "`=`"),
        (&["1a=0"], "1a=0", "1a=", "a name"),
        (&["a="], "a=", "a=", "expected values"),
        (&["a=1.."], "a=1..", "1..", "each end"),
        (&["a=1...5"], "a=1...5", "..", "too many dots"),
        (&["a=1..9..2"], "a=1..9..2", "..", "range(0,21,2)"),
        (&["a=@graphs.g6"], "a=@graphs.g6", "@graphs.g6", "file"),
        (&["a=1..1e6"], "a=1..1e6", "1e6", "`10**6`"),
        (&["a=1..(2"], "a=1..(2", "(", "never closed"),
        (&["a=0", "b=0..'x'"], "b=0..'x'", "'x'", "expected an integer"),
        (&["a=0", "b=(1//a for _ in [0])"], "b=(1//a for _ in [0])", "1//a", "division by zero"),
    ] {
        let error = walk(family, ranges).unwrap_err();
        assert_eq!(culprit(&error, text), place, "{ranges:?}: {error}");
        assert!(error.to_string().contains(words), "{ranges:?}: {error}");
    }
}
