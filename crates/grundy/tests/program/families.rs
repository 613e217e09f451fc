//! What the commands on families share: tables that are read in blocks, threads, `--where` and `--outcome`.

use serde_json::json;

use crate::{json, run, scratch};

/// What a command prints, and the nodes that it takes.
fn printed(words: &[&str]) -> (String, u64) {
    let ran = run(&[words, &["--stats"]].concat());
    let nodes = ran.err.rsplit_once("nodes ").unwrap().1.split_once(',').unwrap().0.parse().unwrap();
    (format!("{} {}", ran.code, ran.out), nodes)
}

const BLOCKS: &[&[&str]] = &[
    &["wythoff(a,b)", "a=0..19", "b=0..30"],
    &["wythoff(b,a)", "a=7..40", "b=a//2..25"],
    &["r_wythoff(a,b)", "a=(20,3,11)", "b=-2..99"],
    &["f_wythoff(a+1,b)", "a=0..25", "b=0..a"],
    &["wythoff(4,b)", "b=0..400"],
    &["kayles(n)", "n=0..2000"],
    &["subtraction(n,[1,k])", "k=2..5", "n=0..300"],
    &["subtraction(n,'squares')", "n=5..400"],
    &["all_but(n,[2,3])", "n=0..1500"],
    &["octal(n,code='0.9C')", "n=0..700"],
    &["grundys_game(n)", "n=1..300"],
    &["chomp([a,b,c])", "a=0..7", "b=0..7", "c=0..7"],
    &["chomp([a,b,c,d,e,f])", "a=1..5", "b=0..a", "c=0..b", "d=0..c", "e=0..d", "f=0..e"],
    &["chomp(r,c)", "r=0..2", "c=0..128"],
];

/// A last range that is listed, and not written `LO..HI`, is solved point by point.
fn point_by_point(words: &[&str]) -> Vec<String> {
    let (last, rest) = words.split_last().unwrap();
    let (name, (low, high)) =
        last.split_once('=').map(|(name, ends)| (name, ends.split_once("..").unwrap())).unwrap();
    rest.iter().map(|word| word.to_string()).chain([format!("{name}=range({low},{high}+1)")]).collect()
}

#[test]
fn a_block_has_the_values_of_its_points() {
    for words in BLOCKS {
        let slow = point_by_point(words);
        let slow = Vec::from_iter(slow.iter().map(String::as_str));
        let is_heap = !words[0].contains("wythoff") && !words[0].contains("chomp");
        for command in [
            &["table", "--format=csv"][..],
            &["table", "--format=csv", "--outcome"],
            &["table", "--format=csv", "--misere"],
            &["table", "--where=2 == value"],
            &["table", "--where=outcome == 'P'", "--misere"],
            &["table", "--format=csv", "--where=value % 3 == 1"],
            &["count", "--json"],
            &["count", "--json", "--outcome"],
            &["check", "--holds=value < 9", "--json"],
        ] {
            if !(is_heap && command.contains(&"--misere")) {
                assert_eq!(
                    printed(&[command, words].concat()).0,
                    printed(&[command, &slow].concat()).0,
                    "{command:?} {words:?}"
                );
            }
        }
    }
}

#[test]
fn a_tame_heap_and_a_far_period_are_read_in_blocks() {
    for words in [
        &["subtraction(n,[1,3,4])", "n=0..500", "--misere"][..],
        &["octal(n,code='0.9C')", "n=10**17..10**17+500"],
    ] {
        let slow = point_by_point(&words[..2]);
        let table = |ranges: &[&str]| run(&[&["table", "--format=bfile"], ranges, &words[2..]].concat()).out;
        assert_eq!(table(&words[..2]), table(&[&slow[0], &slow[1]]));
        assert_eq!(table(&words[..2]).lines().count(), 501);
    }
}

#[test]
fn a_family_takes_one_sweep_of_its_corner() {
    for (family, corner) in [
        (&["chomp([a,b,c,d])", "a=1..12", "b=0..a", "c=0..b", "d=0..c"][..], "chomp(4,12)"),
        (&["wythoff(a,b)", "a=0..200", "b=0..300"], "wythoff(200,300)"),
    ] {
        assert_eq!(printed(&[&["count"], family].concat()).1, printed(&["solve", corner, "--moves=none"]).1);
    }
}

#[test]
fn an_array_and_a_picture_are_the_same_from_a_block() {
    let (folder, _) = scratch();
    for (words, more) in [
        (&["wythoff(a,b)", "a=0..20", "b=3..1500"], &[][..]),
        (&["wythoff(a,b)", "a=0..70", "b=a..700"], &["--outcome"]),
    ] {
        let slow = point_by_point(words);
        let [fast, slow] = [words.to_vec(), Vec::from_iter(slow.iter().map(String::as_str))].map(|words| {
            let path = folder.path().join("plot.png");
            assert_eq!(run(&[&["plot", "-o", path.to_str().unwrap()], &words[..], more].concat()).code, 0);
            (
                std::fs::read(path).unwrap(),
                crate::command(&[&["table", "--format=npy"], &words[..]].concat()).output().unwrap().stdout,
            )
        });
        assert!(fast == slow, "{words:?}");
    }
}

#[test]
fn a_counterexample_does_not_wait_for_a_hard_point_after_it() {
    let (family, formula) = ("nim(n) if n <= 9000 else cram(9,9)", "n + (n == 9000)");
    let (code, found) =
        json(&["check", family, "n=0..20000", "--equals", formula, "--threads=2", "--timeout=60s"]);
    assert_eq!((code, &found["counterexample"]["at"]["n"]), (1, &9000.into()));
}

#[test]
fn no_table_is_filled_for_points_that_are_not_needed() {
    let chomp = ["chomp([a,b,c])", "a=1..450", "b=0..a", "c=0..b"];
    let (refuted, nodes) = printed(&[&["check", "--holds", "value < 5"], &chomp[..]].concat());
    assert!(refuted.starts_with("1 fails at") && nodes < 10_000, "{refuted} {nodes}");
    let (listed, nodes) = printed(&["table", "octal(n,code='0.007')", "n=1..10**6", "--where", "n < 20"]);
    assert!(listed.lines().count() == 19 && nodes < 10_000, "{listed} {nodes}");
    let stopped = run(&[&["table", "--format=csv", "--timeout=2s"], &chomp[..]].concat());
    assert!(
        stopped.code == 3 && stopped.out.starts_with("a,b,c,value\n1,0,0,0\n1,1,0,1\n"),
        "{}",
        stopped.err
    );
}

#[test]
fn tables_that_grow_with_a_family_agree_with_one_for_all() {
    for family in [
        &["wythoff(a,b)", "a=0..299", "b=0..299"][..],
        &["wythoff(a,b)", "a=700..800", "b=700..800"],
        &["chomp([a,b,c])", "a=1..32", "b=0..a", "c=0..b"],
    ] {
        let (table, mut counts) = (run(&[&["table", "--format=csv"], family].concat()).out, json!({}));
        for value in table.lines().skip(1).map(|line| line.rsplit_once(',').unwrap().1) {
            counts[value] = (counts[value].as_u64().unwrap_or(0) + 1).into();
        }
        assert_eq!(counts, json(&[&["count"], family].concat()).1["by_value"], "{family:?}");
    }
}

#[test]
fn a_game_with_verdicts_has_moves_and_no_values() {
    let rules = format!("--rules={}/../../examples/add_or_divide.py", env!("CARGO_MANIFEST_DIR"));
    assert_eq!(json(&["moves", "add_or_divide(5)", &rules]).1["note"], "the rules give WIN at once");
    assert_eq!(
        run(&["check", "add_or_divide(n)", "n=1..9", "--where=value > 0", "--holds=n < 0", &rules]).code,
        2
    );
}

#[test]
fn every_command_takes_a_condition() {
    let family = ["nim(a,b)", "a=0..9", "b=0..9"];
    for (condition, total) in [
        ("a < b", 45),
        ("value in {0, 1}", 20),
        ("outcome == 'P' and math.sqrt(a) < 2", 4),
        ("[a, 1] in partitions(4)", 10),
    ] {
        let asked = |words: &[&str]| json(&[words, &family, &["--where", condition]].concat()).1;
        let (_folder, path) = scratch();
        assert_eq!(asked(&["count"])["total"], total);
        assert_eq!(asked(&["check", "--equals", "a ^ b"])["checked"], total);
        assert_eq!(asked(&["plot", "-o", &format!("{path}.svg")])["positions"], total);
        assert_eq!(run(&[&["table", "--where", condition], &family[..]].concat()).out.lines().count(), total);
    }
    let far = |more: &[&str]| json(&[&["count", "kayles(n)", "n=1..10**15"], more].concat()).1;
    assert_eq!(far(&["--where", "value == 8"])["total"], far(&[])["by_value"]["8"]);
    assert_eq!(json(&["guess", "nim(a,b)", "--where", "a > b", "--outcome"]).1["formula"], "'N'");
    for (condition, place, hint) in [("valeu == a", "valeu", "`value`"), ("outcome == P", "P", "\"P\"")] {
        let ran = run(&[&["count", "--where", condition], &family[..]].concat());
        assert!(
            ran.code == 2 && ran.err.contains(&format!("`{place}`")) && ran.err.contains(hint),
            "{}",
            ran.err
        );
    }
    let none = run(&[&["check", "--equals", "0", "--where", "a > 9"], &family[..]].concat());
    assert!(none.code == 2 && none.err.contains("no position meets"), "{}", none.err);
}

#[test]
fn a_value_is_tested_whichever_side_it_stands_on() {
    for condition in ["value == 0", "0 == value", "(value) == 2**3 - pow(2, 3)"] {
        let ran = run(&["table", "chomp(n,n+1)", "n=40..41", "--where", condition]);
        assert_eq!((ran.code, &*ran.out), (0, ""), "{}", ran.err);
    }
}

#[test]
fn check_and_period_take_outcomes() {
    let check = |formula| json(&["check", "nim(a,b)", "a=0..9", "b=0..9", "--outcome", "--equals", formula]);
    assert_eq!(check("a - b").1["holds"], true);
    assert_eq!(
        check("a + b").1["counterexample"],
        json!({"at": {"a": 1, "b": 1}, "position": "nim(1,1)", "value": "P", "expected": "N"})
    );
    assert_eq!(check("value").0, 2);
    assert_eq!(json(&["period", "laskers_nim(n % 3)", "--outcome"]).1["period"], 3);
}

#[test]
fn every_move_is_listed_with_what_it_leaves() {
    for (position, more) in
        [("nim(2,3) + kayles(4)", &[][..]), ("2*kayles(3)", &["--misere"]), ("cram(2,3) + chomp([2,1])", &[])]
    {
        let (code, listed) = json(&[&["moves", position], more].concat());
        let moves = listed["moves"].as_array().unwrap();
        let solved = |position| json(&[&["solve", position, "--method=plain"], more].concat()).1;
        assert!(
            code == 0 && moves.iter().all(|one| solved(one["to"].as_str().unwrap())["value"] == one["value"]),
            "{listed}"
        );
        let mex = (0..).find(|value| moves.iter().all(|one| one["value"] != *value));
        assert_eq!(solved(position)["value"].as_u64(), mex);
    }
    assert_eq!(json(&["moves", "nim(0)"]).1["moves"], json!([]));
    assert_eq!(run(&["moves", "nim(10**7)"]).code, 3);
    let (code, stopped) = json(&["moves", "cram(9,9)", "--timeout=200ms"]);
    assert!(
        code == 3
            && stopped["moves"].as_array().unwrap().len() == 144
            && stopped["moves"][143]["value"].is_null()
    );
}
