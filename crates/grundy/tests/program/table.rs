use serde_json::json;

use crate::run;

fn table(args: &[&str]) -> crate::Ran {
    run(&[&["table"], args].concat())
}

#[test]
fn a_table_has_the_values_of_the_oracle() {
    for family in [
        &["wythoff(a,b)", "a=0..25", "b=0..40"][..],
        &["chomp(p)", "p=partitions(9)"],
        &["kayles(n) + cram(2,n)", "n=0..6"],
    ] {
        for convention in [&[][..], &["--misere"]] {
            let csv =
                |method| table(&[family, convention, &["--format", "csv", "--method", method]].concat());
            assert_eq!((csv("auto").code, csv("auto").out), (0, csv("plain").out), "{family:?}");
        }
    }
}

#[test]
fn the_formats() {
    assert_eq!(
        table(&["nim(a,b)", "a=1..2", "b=0..a-1", "--format", "csv"]).out,
        "a,b,value\n1,0,1\n2,0,2\n2,1,3\n"
    );
    assert_eq!(table(&["nim(n)", "n=0..1", "--format", "csv", "--outcome"]).out, "n,outcome\n0,P\n1,N\n");
    assert_eq!(table(&["nim(len(s))", "s='=1+1'", "--format", "csv"]).out, "s,value\n\"\"\"=1+1\"\"\",4\n");
    assert_eq!(table(&["kayles(n)", "n=3..5", "--format", "bfile"]).out, "3 3\n4 1\n5 4\n");
    let rows = table(&["nim(n)", "n=2**60..2**60+1", "--json"]).objects();
    assert_eq!(
        (rows.len(), &rows[1]["at"], &rows[1]["value"]),
        (2, &json!({"n": "1152921504606846977"}), &json!("1152921504606846977"))
    );
}

#[test]
fn an_array_has_an_axis_for_each_name() {
    let bytes = table(&["nim(a,b)", "a=0..1", "b=4..6", "--format", "npy"]).bytes;
    let (header, cells) = bytes.split_at(10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]])));
    assert!(header.starts_with(b"\x93NUMPY\x01\x00") && header.len() % 64 == 0 && header.ends_with(b"\n"));
    assert!(
        String::from_utf8_lossy(header)
            .contains("{'descr': '<i8', 'fortran_order': False, 'shape': (2,3,), }")
    );
    assert_eq!(cells, [4i64, 5, 6, 5, 4, 7].map(i64::to_le_bytes).concat());
    let ran = table(&["nim(n)", "n=2**63-1..2**63", "--format", "npy"]);
    assert!(ran.code == 2 && ran.bytes.ends_with(&[i64::MAX, -1].map(i64::to_le_bytes).concat()));
}

#[test]
fn a_ragged_grid_keeps_its_columns_in_order() {
    let expected =
        "a\\b | 0 1 2\n----+------\n  0 |     2\n  1 |   0 3\n  2 | 2 3 0\n\n6 by theorem nim/value\n";
    assert_eq!(table(&["nim(a,b)", "a=0..2", "b=2-a..2"]).out, expected);
}

#[test]
fn a_condition_on_the_names_skips_positions_unbuilt() {
    let ran = table(&["chomp([a,b])", "a=1..2", "b=1..2", "--where", "a >= b"]);
    assert_eq!((ran.code, ran.out.as_str()), (0, "chomp([1,1])\nchomp([2,1])\nchomp([2,2])\n"));
}

#[test]
fn a_bad_point_is_named_and_the_rest_go_on() {
    let ran = table(&["node_kayles(cycle(n))", "n=2..4", "--format", "csv"]);
    assert_eq!((ran.code, ran.out.as_str()), (2, "n,value\n2,\n3,1\n4,0\n"));
    assert!(ran.err.contains("at n=2: a cycle has at least 3 vertices"), "{}", ran.err);
}

#[test]
fn a_misspelt_game_stops_the_table_at_once() {
    let ran = table(&["kales(n)", "n=0..10**12", "--format", "csv"]);
    assert_eq!((ran.code, ran.err.matches("did you mean `kayles`?").count()), (2, 1));
}

#[test]
fn a_timeout_ends_the_whole_table_and_keeps_what_is_known() {
    let ran = table(&["cram(n,n)", "n=1,2,3,9,4", "--timeout", "500ms"]);
    assert_eq!((ran.code, ran.out.lines().nth(1)), (3, Some("value  0 0 0 ?")));
    assert_eq!(table(&["nim(n)", "n=0..10**30", "--timeout", "100ms", "--where", "value < 0"]).code, 3);
}

#[test]
fn requests_that_no_format_can_meet_are_refused() {
    for (args, words) in [
        (&["nim(a,b)", "a=0..2"][..], "has no range"),
        (&["nim(1)"], "needs a free name"),
        (&["nim(a,b)", "a=0..2", "b=0..2", "--format", "bfile"], "one free name"),
        (&["nim(a,b)", "a=0..2", "b=0..a", "--format", "npy"], "earlier name"),
        (&["nim(a)", "a=0..2", "--where", "valeu == 0"], "value"),
        (&["nim(a)", "a=0..2", "--where", "value == 0", "--outcome"], "--outcome"),
        (&["nim(a)", "a=0..10**9"], "--format csv"),
    ] {
        let ran = table(args);
        assert!(ran.code == 2 && ran.bytes.is_empty() && ran.err.contains(words), "{args:?}: {}", ran.err);
    }
}

#[test]
fn a_condition_that_a_theorem_settles_needs_no_value() {
    for (condition, count) in [("value == 0", 1), ("outcome == 'N'", 2)] {
        let ran =
            table(&["wythoff(a,b)", "a=618033988749894851", "b=10**18+4..10**18+6", "--where", condition]);
        assert_eq!((ran.code, ran.out.lines().count(), ran.err.as_str()), (0, count, ""));
    }
}

#[test]
fn testing_for_one_value_keeps_the_rows_that_have_it() {
    for (family, options) in [
        ("wythoff(a,b)", &[][..]),
        ("wythoff(a,b) + nim(1)", &["--misere"]),
        ("kayles(a) + kayles(b)", &["--misere"]),
    ] {
        for value in 0..3 {
            let csv = |condition: String| {
                table(
                    &[&[family, "a=0..5", "b=0..6", "--format", "csv", "--where", &condition], options]
                        .concat(),
                )
                .out
            };
            assert_eq!(csv(format!("value == {value}")), csv(format!("{value} == value")), "{family}");
        }
    }
}

#[test]
fn a_b_file_holds_only_integers_at_consecutive_indices() {
    for (args, code, out, cause) in [
        (&["abelian_group(n)", "n=0..3"][..], 2, "", "only integers"),
        (&["abelian_group(2-n)", "n=0..3"], 2, "0 1\n1 0\n", "only integers"),
        (&["kayles(n)", "n=1,2,4"], 2, "", "4 follows 2"),
        (&["kayles(n)", "n=1,1"], 2, "", "1 follows 1"),
        (&["kayles(n)", "n=3,2"], 2, "", "2 follows 3"),
        (&["kayles(n)", "n=0..9", "--where=value == 1"], 2, "", "4 follows 1"),
        (&["kayles(n)", "n=0..3", "--where=n > 1"], 0, "2 2\n3 3\n", ""),
        (&["kayles(n)", "n=range(2)"], 0, "0 0\n1 1\n", ""),
        (&["kayles([1,-1,1][n])", "n=0..2"], 2, "0 1\n", "negative"),
        (&["wythoff([1,10**18,1][n],[0,10**18,0][n])", "n=0..2"], 3, "0 1\n", "out of reach"),
    ] {
        let ran = run(&[&["table", "--format=bfile"], args].concat());
        assert!(
            (ran.code, &*ran.out) == (code, out) && ran.err.contains(cause),
            "{args:?}: {}{}",
            ran.out,
            ran.err
        );
    }
}
