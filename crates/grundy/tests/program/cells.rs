//! Games on cells with the other features: counters, certificates, play, checkpoints and families.

use crate::{data, fed, json, run, scratch};

fn rules(name: &str) -> String {
    format!("--rules={}/../../examples/boards/{name}.py", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn a_small_position_stays_with_the_memo_and_a_larger_one_is_searched() {
    let how = |position| json(&["solve", position, &rules("dominoes")]).1["how"].clone();
    assert_eq!(how("board(2,3)")["method"], "memo");
    assert_eq!(how("board(4,5)")["id"], "rules/node-kayles");
    let table = |family, more: &[&str]| {
        run(&[&["table", family, "r=1..4", "c=1..6", "--format=json"], more].concat()).objects()
    };
    for convention in [&[][..], &["--misere"]] {
        let (own, built_in) = (
            table("board(r,c)", &[convention, &[&rules("domino_mask")]].concat()),
            table("cram(r,c)", convention),
        );
        assert!(
            own.len() == 24 && own.iter().zip(&built_in).all(|(own, other)| own["value"] == other["value"])
        );
    }
}

#[test]
fn only_the_counters_say_what_stood_in_the_way() {
    let file = format!("--rules={}/../../examples/lctr.py", env!("CARGO_MANIFEST_DIR"));
    assert_eq!(run(&["solve", "lctr((20,)*20)", &file]).err, "");
    let told = run(&["solve", "lctr((20,)*20)", &file, "--stats"]).err;
    assert!(
        told.contains("lctr.py, line") && told.contains("`lctr` is not searched as a game on cells"),
        "{told}"
    );
}

#[test]
fn a_board_that_is_too_large_for_a_strict_proof_gets_one_with_its_splits_and_symmetries() {
    let ((_folder, path), rules) = (scratch(), rules("dominoes"));
    for (position, value, play) in [("board(5,6)", 2, 0), ("board(5,6) + nim(1)", 3, 2)] {
        assert_eq!(run(&["solve", position, &rules, "--certificate", &path]).code, 0);
        assert!(std::fs::read_to_string(&path).unwrap().contains("\ntrusts forms dominoes/2"));
        let (code, checked) = json(&["verify", &path]);
        assert!(code == 0 && checked["value"] == value, "{checked}");
        assert_eq!(run(&["play", "--certificate", &path]).code, play);
    }
}

#[test]
fn stored_certificates_are_accepted_and_win_in_the_rule_s_own_notation() {
    let (all, (_folder, path)) = (std::fs::read_to_string(data("cells-2.proofs")).unwrap(), scratch());
    let (files, mut rng) =
        (Vec::from_iter(all.split("grundy certificate 2\n").skip(1)), fastrand::Rng::with_seed(1));
    assert_eq!(files.len(), 8);
    for file in files {
        std::fs::write(&path, format!("grundy certificate 2\n{file}")).unwrap();
        let checked = run(&["verify", &path, "--claims"]);
        assert!(checked.code == 0 && checked.out.contains("the part of"), "{}", checked.err);
        for _ in 0..3 {
            // A number that is no move is asked for again.
            let typed = String::from_iter(
                (0..200).map(|turn| format!("{}\n", rng.usize(1..2 + 12 / (1 + turn / 8)))),
            );
            let played = fed(&["play", "--certificate", &path], typed.as_bytes());
            assert!(
                played.out.contains("The engine wins.") && !played.out.contains("simpler sums"),
                "{}{}",
                played.out,
                played.err
            );
        }
        std::fs::write(&path, format!("grundy certificate 2\n{}", file.replace("/2\n", "/1\n"))).unwrap();
        assert_eq!(run(&["verify", &path]).code, 1);
    }
}

#[test]
fn the_positions_that_a_search_of_the_rule_itself_saved_are_read() {
    let (_folder, path) = scratch();
    std::fs::copy(data("dominoes-1.checkpoint"), &path).unwrap();
    let solve = |more: &[&str]| {
        let ran = run(&[
            &[
                "solve",
                "board(5,5)",
                &rules("dominoes"),
                "--method=search",
                "--threads=1",
                "--json",
                "--stats",
            ],
            more,
        ]
        .concat());
        let nodes: u64 = ran.err.split("nodes ").last().unwrap().split(',').next().unwrap().parse().unwrap();
        (ran.objects()[0]["value"].clone(), nodes)
    };
    let (afresh, resumed) = (solve(&[]), solve(&["--checkpoint", &path]));
    assert!(afresh.0 == 0 && resumed.0 == 0 && resumed.1 < afresh.1, "{afresh:?} {resumed:?}");
}
