//! Ctrl-C, closed pipes and terminals.

#![allow(unsafe_code, reason = "it sends signals to the program, and gives it a terminal")]
#![cfg(unix)]

use std::io::{BufRead, BufReader, Read, Write};
use std::os::fd::FromRawFd;
use std::process::Child;

use crate::{command, finish};

pub fn press_ctrl_c(child: &Child) {
    // SAFETY: a plain system call, on a child that has not been waited for.
    assert_eq!(unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGINT) }, 0);
}

/// Reads one line, and no further.
pub fn first_line(child: &mut Child) -> String {
    let mut line = String::new();
    BufReader::with_capacity(1, child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    line
}

#[test]
fn ctrl_c_ends_a_batch_that_waits_for_input() {
    let mut child = command(&["solve", "--batch", "-"]).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"nim(1)\n").unwrap();
    assert!(first_line(&mut child).starts_with("nim(1): value 1"));
    press_ctrl_c(&child);
    assert_eq!(finish(child).code, 130);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child = command(&["table", "nim(n)", "n=0..10**30", "--format", "bfile"]).spawn().unwrap();
    assert_eq!(first_line(&mut child), "0 0\n");
    drop(child.stdout.take());
    let ran = finish(child);
    assert_eq!((ran.code, ran.err.as_str()), (0, ""));
}

/// Our end of a new terminal, and the program's.
fn terminal() -> (std::fs::File, std::fs::File) {
    let (mut ours, mut theirs) = (0, 0);
    // SAFETY: `openpty` fills in two new descriptors, each of which then gets one owner.
    unsafe {
        assert_eq!(
            libc::openpty(
                &mut ours,
                &mut theirs,
                std::ptr::null_mut(),
                std::ptr::null_mut(),
                std::ptr::null_mut()
            ),
            0
        );
        (std::fs::File::from_raw_fd(ours), std::fs::File::from_raw_fd(theirs))
    }
}

#[test]
fn long_work_shows_progress_on_a_terminal_and_ctrl_c_prints_what_is_known() {
    let (mut terminal, screen) = terminal();
    let child = command(&["solve", "cram(8,9)", "--json", "--memory", "64M"]).stderr(screen).spawn().unwrap();
    let mut shown = Vec::new();
    while !shown.ends_with(b" nodes") {
        shown.push(0);
        terminal.read_exact(shown.last_chunk_mut::<1>().unwrap()).unwrap();
    }
    press_ctrl_c(&child);
    let ran = finish(child);
    let object = &ran.objects()[0];
    assert_eq!(
        (ran.code, object["outcome"].as_str(), object["error"]["kind"].as_str()),
        (130, Some("N"), Some("interrupted"))
    );
}

#[test]
fn a_period_or_a_quotient_that_is_stopped_prints_what_was_found() {
    let cases = [
        ("period", r#"octal(n,code="0.6")"#, "largest"),
        ("period", "wythoff(n,n)", "range"),
        ("quotient", "dawsons_kayles(n)", "order"),
    ];
    for (name, family, field) in cases {
        let (mut terminal, screen) = terminal();
        let child = command(&[name, family, "n=0..10**12", "--json"]).stderr(screen).spawn().unwrap();
        // Progress is shown once work has lasted a second.
        terminal.read_exact(&mut [0]).unwrap();
        press_ctrl_c(&child);
        let ran = finish(child);
        let object = &ran.objects()[0];
        assert!(
            ran.code == 130 && object["error"]["kind"] == "interrupted" && !object[field].is_null(),
            "{object}"
        );
    }
}

#[test]
fn no_progress_goes_to_a_pipe() {
    let ran = crate::run(&["solve", "cram(9,9)", "--json", "--timeout", "1.3s", "--memory", "64M"]);
    assert_eq!((ran.code, ran.err.as_str()), (3, ""));
}

#[test]
fn a_table_prints_and_stops_while_its_pipe_is_open() {
    for (option, code) in [("--format=csv", 130), ("--timeout=1s", 3), ("--where=1//(value-2)", 2)] {
        let mut child = command(&["table", "node_kayles(G)", "G=@-", "--threads=3", option]).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(b"A_\n").unwrap();
        while !first_line(&mut child).contains("A_") {
            assert!(child.try_wait().unwrap().is_none());
        }
        match code {
            130 => press_ctrl_c(&child),
            2 => stdin.write_all(b"BW\n").unwrap(),
            _ => {}
        }
        assert_eq!(finish(child).code, code);
    }
}

#[test]
fn a_listing_of_kernels_stops_at_a_closed_pipe_and_at_ctrl_c() {
    for code in [0, 130] {
        let mut child = command(&["kernels", "cycle(300)", "--both-ways", "--list"]).spawn().unwrap();
        assert!(first_line(&mut child).starts_with('['));
        match code {
            0 => drop(child.stdout.take()),
            _ => press_ctrl_c(&child),
        }
        let ran = finish(child);
        assert_eq!((ran.code, ran.err.is_empty()), (code, code == 0), "{}", ran.err);
    }
}

#[test]
fn ctrl_c_ends_a_compiled_rule_that_never_does() {
    let path =
        crate::rules::file("endless.py", "def game(n):\n    while n:\n        n = n % 5 + 1\n    yield 0\n");
    let mut child =
        command(&["table", "game(n)", "n=0..1", "--format", "bfile", "--rules", &path]).spawn().unwrap();
    assert_eq!(first_line(&mut child), "0 1\n");
    press_ctrl_c(&child);
    let ran = finish(child);
    assert!(ran.code == 130 && ran.err.contains("interrupted"), "{}", ran.err);
}
