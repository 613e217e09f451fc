//! Every game at sizes from hard to absurd, in 2 GB of address space. A run that ignores its budget never ends, or is killed.

#![allow(unsafe_code, reason = "it sets a limit of the system on the program")]
#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::process::Child;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::Value as Json;

use crate::{command, finish};

fn capped(args: &[&str]) -> Child {
    let (mut command, most) = (command(args), 2 << 30);
    // SAFETY: the call is safe between fork and exec.
    unsafe {
        command.pre_exec(move || {
            libc::setrlimit(libc::RLIMIT_AS, &libc::rlimit { rlim_cur: most, rlim_max: most });
            Ok(())
        })
    };
    command.spawn().unwrap()
}

/// A sample with some of its numbers made large.
fn enlarged(spec: &grundy_core::Spec, rng: &mut Rng) -> String {
    const SIZES: [&str; 12] = [
        "13",
        "40",
        "127",
        "1000",
        "30000",
        "10**6",
        "10**7",
        "10**9",
        "2**61-1",
        "10**18",
        "(2**107-1)*(2**127-1)",
        "3**9000",
    ];
    let text = if rng.u8(0..3) == 0 {
        spec.example.into()
    } else {
        (spec.sample)(&mut |most| rng.u64(0..=most)).to_string()
    };
    let (size, share) = (*rng.choice(&SIZES).unwrap(), rng.u8(1..=4));
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_alphanumeric() == b.is_ascii_alphanumeric());
    let mut is_quoted = false;
    runs.map(|run| {
        let run = std::str::from_utf8(run).unwrap();
        is_quoted ^= run.matches('"').count() % 2 == 1;
        if !is_quoted && run.parse::<u64>().is_ok() && rng.u8(0..4) < share {
            format!("({size}+{run})")
        } else {
            run.into()
        }
    })
    .collect()
}

/// Gives each position with its result and its time.
fn solve_each(positions: &[String], options: &[&str]) -> Vec<(String, Json, Duration)> {
    let mut child =
        capped(&[&["solve", "--batch=-", "--json", "--moves=one", "--threads=2"], options].concat());
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let solve = |text: &String| {
        let start = Instant::now();
        writeln!(input, "{text}").unwrap();
        let line =
            output.next().unwrap_or_else(|| panic!("{text} with {options:?} ended the program")).unwrap();
        (format!("{text} {}", options.join(" ")), serde_json::from_str(&line).unwrap(), start.elapsed())
    };
    let results = positions.iter().map(solve).collect();
    drop(input);
    assert!(finish(child).code <= 3);
    results
}

fn hold(seed: u64, each: usize, timeout: &str) {
    let (mut rng, mut results) = (Rng::with_seed(seed), Vec::new());
    for options in [
        &["--memory=1G"][..],
        &["--memory=4M", "--misere"],
        &["--memory=4M", "--outcome"],
        &["--memory=256M", "--method=search"],
        &["--memory=256M", "--method=plain"],
    ] {
        let positions = grundy_games::all_games()
            .iter()
            .flat_map(|spec| Vec::from_iter((0..each).map(|_| enlarged(spec, &mut rng))));
        results.extend(solve_each(&Vec::from_iter(positions), &[options, &[timeout]].concat()));
    }
    let stopped = Vec::from_iter(
        results.iter().map(|result| &result.1["error"]).filter(|error| error["kind"] == "budget"),
    );
    let time =
        stopped.iter().filter(|error| error["message"].as_str().unwrap().contains("time budget")).count();
    let memory = stopped.len() - time;
    assert!(time > each * 10 && memory > each * 10, "{time} {memory}");
    results.sort_by_key(|result| std::cmp::Reverse(result.2));
    println!(
        "{} positions, of which {time} ran out of time and {memory} did not fit; the slowest:",
        results.len()
    );
    results.iter().take(12).for_each(|(text, _, time)| println!("{time:.2?} {text}"));
}

#[test]
fn every_game_keeps_to_its_time_and_its_memory() {
    hold(1, 4, "--timeout=15ms");
}

#[test]
#[ignore = "slow tier"]
fn many_more_budgets() {
    hold(2, 40, "--timeout=50ms");
}

#[test]
fn ctrl_c_stops_every_game() {
    let mut rng = Rng::with_seed(3);
    for spec in grundy_games::all_games() {
        let positions = Vec::from_iter((0..40).map(|_| enlarged(spec, &mut rng)));
        let mut child = capped(&[
            "solve",
            "--batch=-",
            "--memory=256M",
            "--threads=2",
            ["--method=auto", "--misere"][rng.usize(..2)],
        ]);
        let mut input = child.stdin.take().unwrap();
        // The first answer shows that the program listens for Ctrl-C.
        writeln!(input, "nim(1)").unwrap();
        crate::stopping::first_line(&mut child);
        writeln!(input, "{}", positions.join("\n")).unwrap();
        std::thread::sleep(Duration::from_millis(20));
        crate::stopping::press_ctrl_c(&child);
        assert_eq!(finish(child).code, 130, "{}", spec.name);
    }
}

#[test]
fn absurd_texts_end_without_a_budget() {
    let texts = [
        "nim(9**9**9)",
        "nim(*range(10**12))",
        &"(".repeat(20_000),
        "arc_kayles(complete(10**9))",
        "complete(10**9)",
        "hackenbush(complete(10**9))",
    ];
    for (text, object, _) in solve_each(&texts.map(String::from), &[]) {
        assert!(
            object["error"]["message"].is_string() || object["how"]["kind"] == "theorem",
            "{text}: {object}"
        );
    }
}
