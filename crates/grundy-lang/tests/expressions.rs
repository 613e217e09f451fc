//! What expressions mean, and what is said of those that mean nothing.

mod common;

use common::{budget, culprit};
use grundy_core::{Data, Result, Span};
use grundy_lang::{BUILTINS, Expr, position};

fn eval(text: &str) -> Result<Data> {
    Expr::parse(text)?.eval(&[], &budget())
}

#[test]
fn values_are_those_of_python() {
    for line in include_str!("python.tsv").lines().skip(1) {
        let (text, expected) = line.split_once('\t').unwrap();
        assert_eq!(eval(text).unwrap().to_string(), expected, "{text}");
    }
}

#[test]
fn partitions_are_all_there_in_order() {
    assert_eq!(eval("partitions(4)").unwrap().to_string(), "[[4],[3,1],[2,2],[2,1,1],[1,1,1,1]]");
    let counts = eval("[sum(1 for p in partitions(n)) for n in (0,1,12,30)]").unwrap();
    assert_eq!(counts, vec![1, 1, 77, 5604].into());
}

#[test]
fn positions_keep_their_terms_as_written() {
    for (text, expected) in [
        ("\n  nim(3, 4)\n + cram(4,5) + nim(3,4)\n", "nim(3,4) + cram(4,5) + nim(3,4)"),
        ("0", "0"),
        ("sum([])", "0"),
        ("0 + nim(1) + 0", "nim(1)"),
        ("0*nim(1) + nim(2)*10**20", "0*nim(1) + 100000000000000000000*nim(2)"),
        ("2*(nim(1) + 3*nim(2))", "2*nim(1) + 6*nim(2)"),
        ("sum(k*kayles(k) for k in range(1,3))", "kayles(1) + 2*kayles(2)"),
        ("node_kayles(grid(3,8), chosen=range(2))", "node_kayles(grid(3,8),chosen=[0,1])"),
        ("compound(nim(2)+nim(1), nim(3), edges=[[0,1]])", "compound(nim(2) + nim(1),nim(3),edges=[[0,1]])"),
        ("f(k=1, *(2,3), **{'S': (n for n in [4])})", "f(2,3,k=1,S=[4])"),
    ] {
        assert_eq!(position(text, &budget()).unwrap().to_string(), expected);
    }
}

#[test]
fn calls_and_arguments_know_where_they_were_typed() {
    let text = " nim(1) + f(2+3, *[4], k=g(6))";
    let typed = |span: Span| &text[span.start as usize..span.end as usize];
    let call = &position(text, &budget()).unwrap().0[1].call;
    assert_eq!(typed(call.span), "f(2+3, *[4], k=g(6))");
    assert_eq!(call.args.iter().map(|arg| typed(arg.span)).collect::<Vec<_>>(), ["2+3", "[4]", "k=g(6)"]);
}

#[test]
fn calls_from_another_text_lose_their_spans() {
    let names = [("G", eval("          grid(3,8)").unwrap())];
    let Data::Call(call) = Expr::parse("G").unwrap().eval(&names, &budget()).unwrap() else { panic!() };
    assert_eq!((call.span, call.args[0].span), Default::default());
}

#[test]
fn free_names_come_once_in_the_order_written() {
    let expr = Expr::parse("f(a if b else a, [x + c for x in x], k=len(b))").unwrap();
    let names: Vec<_> = expr.free_names().into_iter().map(|(name, span)| (name, span.start)).collect();
    assert_eq!(names, [("a", 2), ("b", 7), ("c", 22), ("x", 33)]);
}

#[test]
fn expressions_see_their_names_from_any_thread() {
    let names = [("value", Data::None), ("outcome", "P".into()), ("a", 1.into()), ("b", vec![2].into())];
    for (text, expected) in [
        ("value == 0 and a < b[0]", false),
        ("outcome == \"P\"", true),
        ("value is None or value > 1", true),
        ("not b[1:]", true),
    ] {
        let expr = Expr::parse(text).unwrap();
        let holds = std::thread::scope(|scope| scope.spawn(|| expr.eval(&names, &budget())).join());
        assert_eq!(holds.unwrap(), Ok(Data::Bool(expected)), "{text}");
    }
}

#[test]
fn builtins_are_never_games() {
    for name in BUILTINS {
        assert!(!matches!(eval(&format!("{name}(1)")), Ok(Data::Call(_))), "{name}");
    }
}

#[test]
fn errors_name_the_cause_and_point_at_it() {
    for (text, place, words) in [
        ("nim(3,4", "(", "never closed"),
        ("nim(3,4))", ")", "closes nothing"),
        ("nim([3,4)", ")", "does not match the `[`"),
        ("nim(3 4)", "4", "a comma"),
        ("nim(3) +", "+", "ends too soon"),
        ("3nim(4)", "nim", "needs a `*`"),
        ("cram(\"..#)", "\"..#)", "no closing quote"),
        ("cram(..#./....)", "(", "in quotes"),
        ("nim(1) ⊕ nim(2)", "⊕", "unexpected character"),
        ("nim(007)", "007", "cannot start with 0"),
        ("nim(1=2)", "1", "a name before `=`"),
        ("value = 0", "=", "`==`"),
        (" ", " ", "empty"),
        ("octal(5,code=0.77)", "0.77", "\"0.77\""),
        ("nim(1e18)", "1e18", "`10**18`"),
        ("nim(7/2)", "7/2", "`//`"),
        ("nim(lambda: 1)", "lambda: 1", "lambdas"),
        ("nim(a.b)", "a.b", "attributes"),
        ("nim(f'{1}')", "f'{1}'", "f-strings"),
        ("nim({1,2})", "{1,2}", "sets"),
        ("nim(1 is 1)", "1 is 1", "only with None"),
        ("nim(max([], key=len))", "key=len", "no `key`"),
        ("f(k=1,k=2)", "k=2", "given twice"),
        ("f(k=1,**{'k':2})", "**{'k':2}", "given twice"),
        ("f(**{'a b':2})", "**{'a b':2}", "names"),
        ("f(k=1,2)", "2", "without a name"),
        ("nim", "nim", "`nim(...)`"),
        ("nim(n)", "n", "has no value"),
        ("nim(true)", "true", "`True`"),
        ("3+4", "3+4", "found an integer"),
        ("[nim(1)]", "[nim(1)]", "`sum(...)`"),
        ("nim(1)+3", "nim(1)+3", "only another position"),
        ("-1*nim(1)", "-1*nim(1)", "cannot be negative"),
        ("nim(lenn([1]) == 1)", "lenn([1]) == 1", "did you mean `len`"),
        ("nim(1 if prime(3) else 2)", "prime(3)", "not a builtin"),
        ("nim(1, 2%0)", "2%0", "division by zero"),
        ("nim(1 << -1)", "1 << -1", "negative"),
        ("nim(2**-1)", "2**-1", "fraction"),
        ("nim(None < 1)", "None < 1", "cannot compare None with an integer"),
        ("nim([1][-2])", "[1][-2]", "out of range"),
        ("nim({[1]:2})", "{[1]:2}", "cannot be a key"),
        ("nim(*3)", "3", "loop over"),
        ("nim(range(1,'a'))", "'a'", "expected an integer"),
        ("nim(len())", "len()", "takes 1 argument, not 0"),
        ("nim(a for a,b in [[1]])", "a,b", "too few"),
        ("nim(1 for a in [1] if b for b in [1])", "b", "before its `for`"),
    ] {
        let error = position(text, &budget()).unwrap_err();
        assert_eq!(culprit(&error, text), place, "{text}: {error}");
        assert!(error.to_string().contains(words), "{text}: {error}");
    }
}
