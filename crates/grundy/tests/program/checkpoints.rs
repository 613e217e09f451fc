#![allow(unsafe_code, reason = "it sets a limit of the system on the program")]
#![cfg(unix)]

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Child;

use crate::{Ran, command, data, fed, finish, folder_of, run, run_in, scratch};

fn size(path: &str) -> u64 {
    Path::new(path).metadata().map_or(0, |about| about.len())
}

fn nodes(ran: &Ran) -> u64 {
    let (_, stats) = ran.err.split_once("nodes ").unwrap_or_else(|| panic!("{}", ran.err));
    stats.split_once(',').unwrap().0.parse().unwrap()
}

/// Starts a command, and waits until it has saved so much.
fn started(args: &[&str], path: &str, bytes: u64) -> Child {
    let mut child = command(args).spawn().unwrap();
    while size(path) < bytes && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    child
}

#[test]
fn a_run_goes_on_after_a_kill_a_torn_record_damage_and_a_full_disk() {
    for asked in [
        &["solve", "cram(3,14)", "--moves=none"][..],
        &["solve", "wythoff(2000,2500)"],
        &["table", "cram(3,n)", "n=1..14"],
    ] {
        let (_folder, path) = scratch();
        let args = [asked, &["--checkpoint", &path, "--stats", "--threads=1"]].concat();
        let whole = run(&args);
        let (bytes, check) = (std::fs::read(&path).unwrap(), |ran: &Ran| {
            assert_eq!((ran.code, &ran.out), (0, &whole.out), "{}", ran.err)
        });
        let again = run(&args);
        check(&again);
        assert!(nodes(&again) < nodes(&whole) / 20);

        std::fs::remove_file(&path).unwrap();
        let mut child = started(&args, &path, bytes.len() as u64 / 4);
        child.kill().unwrap();
        child.wait().unwrap();
        check(&run(&args));

        for len in [7, 40, bytes.len() * 9 / 10] {
            std::fs::write(&path, &bytes[..len]).unwrap();
            check(&run(&args));
        }
        let mut damaged = bytes.clone();
        damaged[bytes.len() / 2] ^= 1;
        std::fs::write(&path, &damaged).unwrap();
        let ran = run(&args);
        check(&ran);
        assert!(ran.err.contains("are damaged") && std::fs::read(&path).unwrap().starts_with(&damaged));

        std::fs::remove_file(&path).unwrap();
        let (mut limited, most) = (command(&args), bytes.len() as u64 / 4);
        // SAFETY: both calls are safe between fork and exec.
        unsafe {
            limited.pre_exec(move || {
                libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
                libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: most, rlim_max: most });
                Ok(())
            })
        };
        let ran = finish(limited.spawn().unwrap());
        assert!(ran.code == 2 && ran.err.contains("cannot save to the checkpoint"), "{}", ran.err);
        check(&run(&args));
    }
}

#[test]
fn a_file_for_anything_else_is_refused_and_left_untouched() {
    let ((folder, path), text) = (scratch(), "def game(n):\n    for k in range(n):\n        yield game(k)\n");
    let refuses = |args: &[&str], words: &str| {
        let (before, ran) = (std::fs::read(&path).unwrap(), run(&[args, &["--checkpoint", &path]].concat()));
        assert!(ran.code == 2 && ran.out.is_empty() && ran.err.contains(words), "{words}: {}", ran.err);
        assert_eq!(std::fs::read(&path).unwrap(), before);
    };
    let fresh = |args: &[&str]| {
        let _ = std::fs::remove_file(&path);
        assert_eq!(run(&[args, &["--checkpoint", &path]].concat()).code, 0);
    };
    for (typed, code) in [("crum(3,7)", 2), ("cram(3,7)", 0)] {
        assert_eq!(run(&["solve", typed, "--checkpoint", &path]).code, code);
    }
    assert_eq!(run(&["solve", "cram(3, 7)", "--outcome", "--checkpoint", &path]).code, 0);
    refuses(&["solve", "cram(3,8)"], "the checkpoint of cram(3,7)");
    refuses(&["table", "kayles(n)", "n=1..5"], "the checkpoint of cram(3,7)");
    refuses(&["solve", "cram(3,7)", "--misere"], "misere");

    let (rules, graph) = (folder.path().join("game.py"), folder.path().join("graph.txt"));
    let args = ["solve", "game(50)", "--rules", rules.to_str().unwrap()];
    std::fs::write(&rules, text).unwrap();
    fresh(&args);
    refuses(&[&args[..], &["--loopy"]].concat(), "--loopy");
    std::fs::write(&rules, text.replace("range(n)", "range(1, n)")).unwrap();
    refuses(&args, "edited");

    let position = format!("node_kayles(read({graph:?}))");
    std::fs::write(&graph, "a b\nb c\nc d\nd e\n").unwrap();
    fresh(&["solve", &position]);
    std::fs::write(&graph, "a b\nb c\nc d\nd a\n").unwrap();
    refuses(&["solve", &position], "edited");

    for (text, words) in [
        ("my notes\n", "no checkpoint"),
        ("grundy checkpoint 3\n", "version 3"),
        ("grundy checkpoint 1\nnonsense", "damaged"),
    ] {
        std::fs::write(&path, text).unwrap();
        refuses(&["solve", "nim(1)"], words);
    }
}

#[test]
fn one_process_has_a_file_at_a_time() {
    let (_folder, path) = scratch();
    let args = ["solve", "cram(9,9)", "--memory=64M", "--threads=1", "--checkpoint", &path];
    let mut first = started(&args, &path, 1);
    let second = run(&args);
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(second.code == 2 && second.err.contains("in use by another run"), "{}", second.err);
    assert_eq!(run(&[&args[..], &["--timeout=50ms"]].concat()).code, 3);
}

#[test]
fn a_checkpoint_of_version_1_is_taken_up() {
    let ((_folder, path), data) = (scratch(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data"));
    std::fs::copy(data.join("solve-1.checkpoint"), &path).unwrap();
    let rules =
        crate::rules::file("stamped.py", "def game(n):\n    for k in range(n):\n        yield game(k)\n");
    let args =
        ["solve", "cram(3,11) + game(9)", "--rules", &rules, "--stats", "--moves=none", "--method=search"];
    let (fresh, resumed) = (run(&args), run(&[&args[..], &["--checkpoint", &path]].concat()));
    assert_eq!((resumed.code, &resumed.out, nodes(&resumed)), (0, &fresh.out, 0), "{}", resumed.err);
}

#[test]
fn the_search_facts_of_every_game_in_version_1_are_used() {
    for (name, convention) in [("normal", &[][..]), ("misere", &["--misere"])] {
        let ((_folder, path), batch) =
            (scratch(), std::fs::read(data(&format!("games-{name}-1.batch"))).unwrap());
        std::fs::copy(data(&format!("games-{name}-1.checkpoint")), &path).unwrap();
        let solve = |more: &[&str]| {
            let ran =
                fed(&[&["solve", "--batch=-", "--stats", "--threads=1"], convention, more].concat(), &batch);
            // One answer in normal play was of the kind `checked`.
            let is_noted = name == "normal" && more.contains(&"--checkpoint");
            let notes = Vec::from_iter(ran.err.lines().filter(|line| line.starts_with("note")));
            assert!(
                ran.code == 0
                    && notes.len() == usize::from(is_noted)
                    && notes.iter().all(|note| note.contains("got 1 of")),
                "{}",
                ran.err
            );
            ran
        };
        let values = |ran: &Ran| {
            Vec::from_iter(ran.out.lines().map(|line| line.split(", by ").next().unwrap().to_owned()))
        };
        let (fresh, saved) =
            (solve(&["--method=search"]), solve(&["--method=search", "--checkpoint", &path]));
        assert_eq!((values(&saved), nodes(&saved)), (values(&fresh), 0));
        // No answer to this question was saved, so the facts must serve.
        let [fresh, saved] = [&[][..], &["--checkpoint", &path]]
            .map(|more| solve(&[&["--method=search", "--outcome"], more].concat()));
        assert_eq!(fresh.out, saved.out);
        assert!(nodes(&saved) < nodes(&fresh) / 100, "{} of {}", nodes(&saved), nodes(&fresh));
    }
}

const TWO_GRAPHS: &str = r#"node_kayles(union(read("a.edges"),read("b.edges")))"#;

#[test]
fn graphs_with_one_prime_quotient_and_other_modules_keep_their_own_facts() {
    let folder = folder_of(&["a.edges", "b.edges"]);
    for moves in ["--moves=none", "--moves=one"] {
        let ran = run_in(folder.path(), &["solve", TWO_GRAPHS, moves, "--json", "--checkpoint=new"]);
        assert_eq!((ran.objects()[0]["value"].as_u64(), &*ran.err), (Some(4), ""));
    }
    let count =
        run_in(folder.path(), &["count", "node_kayles(G)", "G=trees(14)", "--json", "--checkpoint=trees"]);
    assert_eq!(count.objects()[0]["losing"], 850);
}

#[test]
fn a_wrong_answer_that_version_1_saved_is_worked_out_again() {
    let folder = folder_of(&["a.edges", "b.edges", "wrong-1.checkpoint"]);
    let solve = |moves| {
        run_in(folder.path(), &["solve", TWO_GRAPHS, moves, "--json", "--checkpoint=wrong-1.checkpoint"])
    };
    let first = solve("--moves=none");
    assert!(first.err.contains("is done again"), "{}", first.err);
    for ran in [first, solve("--moves=none"), solve("--moves=one")] {
        assert_eq!((ran.code, ran.objects()[0]["value"].as_u64()), (0, Some(4)));
    }
}

#[test]
fn games_of_two_files_that_print_alike_keep_their_own_facts() {
    let folder = folder_of(&[]);
    let rule = |takes| {
        format!(
            "def g(n):\n    for k in ((1,) if n > 3000 else {takes}):\n        if k <= n:\n            yield g(n - k)\n"
        )
    };
    std::fs::write(folder.path().join("a.py"), rule("(1, 2)") + "def first(n):\n    return g(n)\n").unwrap();
    std::fs::write(folder.path().join("b.py"), rule("(1, 2, 3, 4, 5, 6)")).unwrap();
    let batch = "first(3000)\ng(3000)\nfirst(3001)\ng(3001)\nselective(first(3000))\nselective(g(3000))\nselective(first(3000)) + selective(g(3000))\n";
    std::fs::write(folder.path().join("batch"), batch).unwrap();
    for more in [
        &["--method=auto"][..],
        &["--method=search", "--checkpoint=c"],
        &["--checkpoint=c"],
        &["--checkpoint=c"],
    ] {
        let ran = run_in(
            folder.path(),
            &[&["solve", "--batch=batch", "--rules=a.py", "--rules=b.py", "--json"], more].concat(),
        );
        let values = Vec::from_iter(ran.objects().iter().map(|answer| answer["value"].as_u64().unwrap()));
        assert_eq!(values, [0, 4, 1, 0, 0, 4, 4], "{more:?}");
    }
}
