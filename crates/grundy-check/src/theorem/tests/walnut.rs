//! The export for Walnut.

use std::process::Command;

use grundy_logic::{Encoding, Fault, Formula, Node, Numeration};
use hashbrown::HashMap;

use super::examples;
use super::games::{BINARY, Case};
use super::proofs::{false_cases, true_cases};
use crate::theorem::walnut;

fn files(case: &Case, name: &str) -> Vec<(String, String)> {
    walnut(&mut case.statement.clone(), &case.proof, name).unwrap()
}

fn commands(text: &str) -> Vec<&str> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with("# ")).collect()
}

fn all_cases() -> impl Iterator<Item = Case> {
    true_cases().into_iter().chain(false_cases().into_iter().map(|(case, _)| case))
}

#[test]
fn each_call_is_of_an_earlier_name_with_its_number_of_arguments() {
    for case in all_cases() {
        let files = files(&case, "g");
        let mut tracks = HashMap::new();
        for (name, text) in &files[1..] {
            tracks.insert(
                name.strip_suffix(".txt").unwrap(),
                Some(text.lines().next().unwrap().split(' ').count()),
            );
        }
        for line in commands(&files[0].1) {
            for call in line.split('$').skip(1) {
                let (name, arguments) = call[..call.find(')').unwrap()].split_once('(').unwrap();
                let count = arguments.split(',').count();
                assert_eq!(*tracks.get_mut(name).expect(line).get_or_insert(count), count, "{line}");
            }
            let count = line.starts_with("reg ").then(|| line.matches("msd_").count());
            assert_eq!(tracks.insert(line.split(' ').nth(1).unwrap(), count), None, "{line}");
        }
    }
}

#[test]
fn an_automaton_is_written_with_its_first_track_first() {
    let mut case = Case::new(2, BINARY, Encoding::Sets);
    case.add_automaton(0, |logic, heaps| logic.is_zero(heaps[1]));
    let states =
        "0 1\n0 0 -> 0\n1 0 -> 0\n0 1 -> 1\n1 1 -> 1\n\n1 0\n0 0 -> 1\n1 0 -> 1\n0 1 -> 1\n1 1 -> 1\n";
    assert_eq!(
        files(&case, "a-b")[1..],
        [("grundy_a_b_game0_0.txt".into(), format!("msd_2 msd_2\n\n{states}"))]
    );
}

#[test]
fn the_words_of_a_user_stay_in_comments() {
    let with_words = |words: &str| {
        let mut case = examples::nim(1);
        case.statement.names[0].0 = words.into();
        case.statement.games[0].pieces = vec![words.into(); 2];
        case.statement.games[0].faults.push(Fault { condition: Formula::FALSE, words: words.into() });
        files(&case, "g").remove(0).1
    };
    const ODD: &str = "../a\nquit;\rquit:\u{2028}\u{85}\"$é";
    let [plain, odd] = ["a", ODD].map(with_words);
    assert_eq!(commands(&plain), commands(&odd));
    assert!(odd.chars().all(|own| own == '\n' || own.is_ascii() && !own.is_control()));
    assert!(odd.lines().filter(|line| line.starts_with('#')).all(|line| !line.contains([';', ':'])));
    for (name, _) in files(&examples::nim(1), ODD) {
        assert!(
            name.strip_suffix(".txt").unwrap().chars().all(|own| own.is_ascii_alphanumeric() || own == '_')
        );
    }
}

#[test]
fn what_cannot_be_written_is_an_error() {
    let error = |change: fn(&mut Case)| {
        let mut case = examples::subtraction(Numeration::Pell, Encoding::Sets);
        change(&mut case);
        walnut(&mut case.statement, &case.proof, "g").unwrap_err().to_string()
    };
    assert!(error(|case| case.proof.values[0][0].next.clear()).contains("one arrow for each"));
    let powers = |case: &mut Case| {
        let name = case.statement.names[0].1;
        case.statement.range = case.logic().formula(Node::Power(name, 2));
    };
    assert!(error(powers).contains("powers of 2 cannot be decided in Pell"));
}

/// `WALNUT` names a program that runs Walnut on a command file, whose automata lie beside it.
#[test]
#[ignore = "it needs Walnut"]
fn walnut_stops_at_the_same_condition_as_the_checker() {
    let program = std::env::var_os("WALNUT").expect("WALNUT is set");
    for (place, case) in all_cases().enumerate() {
        let folder = std::env::temp_dir().join(format!("grundy-walnut-{}-{place}", std::process::id()));
        let files = files(&case, &format!("msd_3 é{place}"));
        std::fs::create_dir(&folder).unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.join(name), text).unwrap());
        let output = Command::new(&program).arg(folder.join(&files[0].0)).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        let answers = Vec::from_iter(printed.lines().filter(|line| ["TRUE", "FALSE"].contains(line)));
        let conditions =
            Vec::from_iter(files[0].1.lines().filter(|line| line.starts_with("# It never happens")));
        assert_eq!(
            answers.len(),
            conditions.len(),
            "{folder:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        let failed = answers.iter().position(|&answer| answer == "FALSE").map(|first| conditions[first]);
        match (case.flaw(), failed) {
            (None, None) => {}
            (Some(flaw), Some(failed)) => {
                let words = flaw.split_once(", ").unwrap().1.replace(':', ",").replace('è', "e");
                assert!(failed.contains(&words), "{folder:?}: {flaw}, but {failed}");
            }
            other => panic!("{folder:?}: {other:?}"),
        }
        std::fs::remove_dir_all(folder).unwrap();
    }
}
