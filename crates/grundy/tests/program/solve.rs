use serde_json::json;

use crate::{command, fed, finish, json, run};

#[test]
fn the_json_of_an_answer() {
    let expected = json!({
        "position": "nim(3,4,5)", "convention": "normal", "value": 2, "outcome": "N",
        "moves": [{"move": "take 2 from the heap of 3", "to": "nim(1,4,5)"}], "how": {"kind": "theorem", "id": "nim/value"},
    });
    assert_eq!(json(&["solve", "nim(3, 4, 5)"]), (0, expected));
}

#[test]
fn integers_from_two_to_the_53_are_strings() {
    assert_eq!(json(&["solve", "nim(2**53-1)"]).1["value"], json!(9007199254740991u64));
    assert_eq!(json(&["solve", "nim(2**53)"]).1["value"], json!("9007199254740992"));
}

#[test]
fn moves_are_null_when_not_sought_and_empty_when_there_is_none() {
    assert_eq!(json(&["solve", "nim(1)", "--moves", "none"]).1["moves"], json!(null));
    assert_eq!(json(&["solve", "nim(1,1)"]).1["moves"], json!([]));
    let (_, terminal) = json(&["solve", "nim(0)", "--misere"]);
    assert_eq!(
        [&terminal["convention"], &terminal["outcome"], &terminal["moves"]],
        [&json!("misere"), &json!("N"), &json!([])]
    );
    assert_eq!(json(&["solve", "nim(1,1,1)", "--moves", "all"]).1["moves"].as_array().unwrap().len(), 3);
    assert_eq!(json(&["solve", "nim(1)", "--outcome"]).1["value"], json!(null));
}

#[test]
fn each_part_of_a_sum_says_how_it_is_known() {
    let (_, answer) = json(&["solve", "cram(3,3) + wythoff(3,4) + kayles(900) + nim(1)"]);
    assert_eq!(answer["how"]["kind"], "sum");
    let kinds: Vec<_> = answer["how"]["parts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|part| part["how"]["kind"].as_str().unwrap())
        .collect();
    assert_eq!(kinds, ["search", "table", "period", "theorem"]);
    for method in ["search", "plain"] {
        assert_eq!(json(&["solve", "cram(4,4)", "--method", method]).1["how"]["kind"], "search");
    }
}

#[test]
fn an_outcome_with_no_value_exits_0_at_once_or_3_after_a_search() {
    let (code, answer) = json(&["solve", "wythoff(10**18,10**18+5)"]);
    assert_eq!(
        (code, &answer["value"], &answer["outcome"], answer["note"].is_string()),
        (0, &json!(null), &json!("N"), true)
    );
    let (code, answer) = json(&["solve", "cram(8,9)", "--timeout", "300ms"]);
    assert_eq!((code, &answer["outcome"], &answer["error"]["kind"]), (3, &json!("N"), &json!("budget")));
    let (code, answer) = json(&["solve", "wythoff(10**18,10**18+5) + nim(1)"]);
    assert_eq!((code, &answer["outcome"], &answer["parts"][1]["value"]), (3, &json!(null), &json!(1)));
}

#[test]
fn an_endless_list_of_moves_is_cut_and_says_so() {
    let (code, answer) = json(&["solve", "kayles(10**18)", "--moves", "all"]);
    assert_eq!((code, answer["moves"].as_array().unwrap().len()), (3, 100_000));
}

#[test]
fn a_batch_goes_on_after_a_bad_line_and_exits_with_its_highest_code() {
    let ran = fed(
        &["solve", "--batch", "-", "--json", "--timeout", "300ms"],
        b"nim(1\n\n# a comment\ncram(9,9)\nkayles(5)  # four\n\xff",
    );
    let objects = ran.objects();
    assert_eq!((ran.code, objects.len()), (3, 4));
    assert_eq!((&objects[0]["position"], &objects[0]["error"]["kind"]), (&json!("nim(1"), &json!("input")));
    assert_eq!(objects[1]["error"]["kind"], "budget");
    assert_eq!((&objects[2]["value"], &objects[2]["moves"]), (&json!(4), &json!(null)));
    assert_eq!(objects[3]["error"]["kind"], "input");
}

#[test]
fn statistics_go_to_standard_error_and_the_portable_code_counts_the_same_nodes() {
    let args = ["solve", "cram(4,7)", "--stats", "--threads", "1"];
    let (best, portable) =
        (run(&args), finish(command(&args).env("GRUNDY_SIMD", "portable").spawn().unwrap()));
    assert!(portable.err.contains("vector code portable") && !best.out.contains("nodes"));
    assert_eq!(
        (best.out, best.err.split(", peak").next()),
        (portable.out, portable.err.split(", peak").next())
    );
}

#[test]
fn a_list_of_moves_that_may_be_short_exits_3() {
    let (code, answer) = json(&["solve", "cram(70,70) + nim(1)", "--moves", "all"]);
    assert_eq!(
        (code, answer["moves"].as_array().unwrap().len(), &answer["error"]["kind"]),
        (3, 1, &json!("budget"))
    );
}

#[test]
fn equal_parts_of_different_terms_meet_in_a_misere_search() {
    let nodes = |text: &str| {
        run(&["solve", text, "--misere", "--stats", "--threads", "1", "--moves", "none"])
            .err
            .split(',')
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(nodes("sum(cram(2,3) for _ in range(6))"), nodes("6*cram(2,3)"));
    assert_eq!(
        nodes("kayles(9) + kayles(1) + kayles(1) + kayles(9) + kayles(8)"),
        nodes("2*kayles(9) + kayles(8)")
    );
}

#[test]
fn a_position_too_long_to_print_quickly_is_refused() {
    for text in ["nim(*[2**1000000]*101)", "sum(nim(n) for n in range(100001))"] {
        assert_eq!(json(&["solve", text]).0, 2, "{text}");
    }
    assert_eq!(json(&["solve", "sum(nim(n) for n in range(5000))", "--memory", "1M"]).0, 3);
}

#[test]
fn a_build_with_no_ray_says_where_to_get_one() {
    let ran = crate::run(&["solve", "nim(1)", "--cluster", "local"]);
    assert!(ran.code == 2 && ran.err.contains("pip install '.[cluster]'"), "{}", ran.err);
}
