//! The program, run as its users run it.

mod budgets;
mod cells;
mod certificates;
mod check;
mod checkpoints;
mod classify;
mod count;
mod families;
mod functions;
mod graphs;
mod guess;
mod heaps;
mod input;
mod kernels;
mod machine;
mod manual;
mod output;
mod pictures;
mod play;
mod prove;
mod remoteness;
mod rule_periods;
mod rules;
mod sieve;
mod solve;
mod statistics;
mod stopping;
mod table;
mod terms;

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value as Json;

const GRUNDY: &str = env!("CARGO_BIN_EXE_grundy");

struct Ran {
    code: i32,
    bytes: Vec<u8>,
    out: String,
    err: String,
}

impl Ran {
    fn objects(&self) -> Vec<Json> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}")))
            .collect()
    }
}

fn command(args: &[&str]) -> Command {
    let mut command = Command::new(GRUNDY);
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn finish(child: std::process::Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let (out, err) =
        (String::from_utf8_lossy(&output.stdout).into(), String::from_utf8_lossy(&output.stderr).into());
    Ran {
        code: output.status.code().unwrap_or_else(|| panic!("killed: {err}")),
        bytes: output.stdout,
        out,
        err,
    }
}

fn fed(args: &[&str], input: &[u8]) -> Ran {
    let mut child = command(args).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_vec());
    std::thread::spawn(move || stdin.write_all(&input));
    finish(child)
}

/// A new folder, and a path in it.
fn scratch() -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file").to_str().unwrap().to_owned();
    (folder, path)
}

/// The path of a file in `tests/data`.
fn data(name: &str) -> String {
    format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// The path of a file in `examples`.
fn example(name: &str) -> String {
    format!("{}/../../examples/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Runs a command in a folder.
fn run_in(folder: &std::path::Path, args: &[&str]) -> Ran {
    finish(command(args).current_dir(folder).spawn().unwrap())
}

/// A new folder with a copy of each of these files of `tests/data/cases`.
fn folder_of(cases: &[&str]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in cases {
        std::fs::copy(data(&format!("cases/{name}")), folder.path().join(name)).unwrap();
    }
    folder
}

fn run(args: &[&str]) -> Ran {
    fed(args, b"")
}

/// The exit code and the one object of a command run with `--json`.
fn json(args: &[&str]) -> (i32, Json) {
    let ran = run(&[args, &["--json"]].concat());
    let [object] = &ran.objects()[..] else { panic!("not one object: {}{}", ran.out, ran.err) };
    (ran.code, object.clone())
}

#[test]
fn the_catalogue_has_every_game_with_an_example_that_runs() {
    let games = run(&["games", "--json"]).objects();
    assert_eq!(games.len(), grundy_games::all_games().len());
    for game in games {
        let (name, example) = (game["name"].as_str().unwrap(), game["example"].as_str().unwrap());
        assert!(run(&["games"]).out.contains(name));
        let page = run(&["games", name]).out;
        assert!(
            page.contains(example)
                && game["theorems"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .all(|theorem| page.contains(theorem["id"].as_str().unwrap()))
        );
        assert_eq!(run(&["solve", example]).code, 0);
    }
    let ran = run(&["games", "kales"]);
    assert!(ran.code == 2 && ran.err.contains("did you mean `kayles`?"), "{}", ran.err);
}

#[test]
fn every_published_theorem_has_a_source() {
    let theorems = run(&["games", "--json"])
        .objects()
        .into_iter()
        .flat_map(|game| game["theorems"].as_array().unwrap().clone());
    for theorem in theorems {
        let sources = theorem["sources"].as_array().unwrap();
        assert_eq!(
            !sources.is_empty(),
            theorem["basis"].as_str().unwrap().starts_with("published"),
            "{theorem}"
        );
        assert!(
            sources
                .iter()
                .all(|work| ["text", "abstract", "secondhand"].contains(&work["opened"].as_str().unwrap()))
        );
    }
    let page =
        Vec::from_iter(run(&["games", "sharing_nim"]).out.split_whitespace().map(String::from)).join(" ");
    assert!(page.contains("arxiv.org/abs/1506.06961>. Only its abstract was opened."), "{page}");
}

#[test]
fn a_contest_prints_what_the_judge_expects() {
    assert_eq!(fed(&["contest", "bit-tennis-2"], b"2 2\r\n1 2\r\n").out, "Julia\n");
    let object = &fed(&["contest", "steven-todd", "--json"], b"2\n1 1\n").objects()[0];
    assert_eq!(
        (object["winner"].as_str(), object["how"]["id"].as_str()),
        (Some("Todd"), Some("steven-todd/winner"))
    );
    let ran = fed(&["contest", "operator-game"], b"3\n1 2\n");
    assert!(ran.code == 2 && ran.out.is_empty() && ran.err.contains("a_3"), "{}", ran.err);
    assert_eq!(run(&["contest", "tennis"]).code, 2);
    assert_eq!(run(&["contest", "--json"]).objects().len(), 3);
}

#[test]
fn completions_name_the_commands_and_options() {
    for shell in ["bash", "zsh", "fish"] {
        let script = run(&["completions", shell]).out;
        assert!(
            ["table", "misere", "operator-game"].iter().filter(|word| script.contains(*word)).count() >= 2,
            "{shell}"
        );
    }
}
