//! `--rules`, with every command.

use crate::{fed, json, run};

const HEAPS: &str = "
def pins(n):
    for taken in (1, 2):
        for left in range(n - taken + 1):
            yield pins(left) + pins(n - taken - left)

def upward(n):
    if 0 < n < 9:
        yield upward(n + 1)

def ends(n):
    if n == 0:
        return WIN
    yield ends(n - 1)

def slow(n):
    step = 1 if n % 2 else 'one'
    if n:
        yield slow(n - len([step]))
";

/// The path of a new file with these bytes.
pub fn file(name: &str, bytes: impl AsRef<[u8]>) -> String {
    let path = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, bytes).unwrap();
    path
}

#[test]
fn every_command_treats_a_rule_as_it_does_the_built_in_game() {
    let path = file("commands.py", HEAPS);
    for command in [
        &["table", "GAME(n)", "n=0..40", "--format", "csv"][..],
        &["table", "GAME(n)", "n=0..12", "--format", "csv", "--misere"],
        &["table", "GAME(n) + nim(3)", "n=0..40", "--format", "csv", "--where", "value == 0"],
        &["quotient", "GAME(n)", "n=0..12", "--json"],
    ] {
        let with = |game: &str| {
            let words = Vec::from_iter(command.iter().map(|word| word.replace("GAME", game)));
            run(&[Vec::from_iter(words.iter().map(String::as_str)), vec!["--rules", &path]].concat())
        };
        let (own, built_in) = (with("pins"), with("kayles"));
        assert_eq!((own.code, &own.out, own.err.as_str()), (0, &built_in.out, ""), "{command:?}");
    }
    let (_, period) = json(&["period", "pins(n)", "--rules", &path]);
    assert_eq!([&period["preperiod"], &period["period"]], [71, 12]);
    assert_eq!(period["proved"], false);
    assert_eq!(json(&["classify", "pins(5)", "--rules", &path]).1["classes"]["tame"]["holds"], false);
    assert_eq!(
        json(&["solve", "pins(5)", "--genus", "--rules", &path]).1["genus"],
        json(&["solve", "kayles(5)", "--genus"]).1["genus"]
    );
    assert!(run(&["games", "--rules", &path]).out.starts_with("pins(n), from line 2\n"));
    let ran = run(&["quotient", "upward(n)", "n=0..5", "--rules", &path]);
    assert!(
        ran.code == 2 && ran.err.contains("upward(1) has an option that is not a sum of smaller heaps"),
        "{}",
        ran.err
    );
}

#[test]
fn a_game_with_verdicts_is_tabulated_by_outcome_and_refused_elsewhere() {
    let path = file("verdicts.py", HEAPS);
    assert_eq!(
        run(&["table", "ends(n)", "n=0..2", "--format", "csv", "--rules", &path]).out,
        "n,outcome\n0,N\n1,P\n2,N\n"
    );
    for command in [
        &["classify", "ends(3)"][..],
        &["solve", "ends(3)", "--genus"],
        &["period", "ends(n)"],
        &["quotient", "ends(n)"],
    ] {
        let ran = run(&[command, &["--rules", &path]].concat());
        assert!(ran.code == 2 && ran.err.contains("WIN or LOSS"), "{command:?}: {}", ran.err);
    }
}

#[test]
fn a_note_goes_to_standard_error_once() {
    let ran = run(&["table", "slow(n)", "n=0..50", "--json", "--rules", &file("note.py", HEAPS)]);
    assert_eq!((ran.code, ran.objects().len(), ran.err.lines().count()), (0, 51, 1));
    assert!(ran.err.contains("note.py, line 19: `step` holds values of different types"), "{}", ran.err);
}

#[test]
fn a_fault_has_its_file_and_line_and_the_rest_of_a_batch_goes_on() {
    let path = file("fault.py", "def game(n):\n\n    yield from (game(k) for k in range(6 // n - 6))\n");
    let ran = fed(&["solve", "--batch", "-", "--json", "--rules", &path], b"game(0)\ngame(1)\n");
    let [bad, good] = &ran.objects()[..] else { panic!("{}", ran.out) };
    assert_eq!(
        (ran.code, &bad["error"]["file"], &bad["error"]["line"], &good["value"]),
        (2, &path.as_str().into(), &3.into(), &0.into())
    );
    let ran = fed(&["solve", "--batch", "-", "--rules", &path], b"\n\n\n\ngame(0)\n");
    assert!(ran.err.contains("line 5: ZeroDivisionError") && ran.err.contains("fault.py:3:"), "{}", ran.err);
    assert_eq!(run(&["solve", "nim(1)", "--rules", "no such file.py"]).code, 2);
}

#[test]
fn a_file_reads_the_same_in_utf_16_and_a_later_file_hides_an_earlier_one() {
    let wide = file(
        "wide.py",
        Vec::from_iter(
            "\u{feff}def pins(n):\r\n    yield nim(0)\r\n".encode_utf16().flat_map(u16::to_le_bytes),
        ),
    );
    let first = file("first.py", HEAPS);
    assert_eq!(json(&["solve", "pins(5)", "--rules", &first, "--rules", &wide]).1["value"], 1);
    assert_eq!(json(&["solve", "pins(5)", "--rules", &wide, "--rules", &first]).1["value"], 4);
}

#[test]
fn the_top_level_of_a_file_keeps_to_the_budget() {
    for (name, text) in
        [("loop.py", "while True:\n    pass\n"), ("hoard.py", "x = [[0] * 1000 for _ in range(10**9)]\n")]
    {
        assert_eq!(
            run(&["solve", "nim(1)", "--timeout", "300ms", "--memory", "20M", "--rules", &file(name, text)])
                .code,
            3
        );
    }
}

/// Its games have helpers, lambdas and comprehensions before them, all of which count towards their numbers.
#[test]
fn stored_files_of_a_rule_file_with_several_games_still_open() {
    let data = |name: &str| format!("{}/tests/data/several-games{name}", env!("CARGO_MANIFEST_DIR"));
    let (rules, (_folder, saved)) = (data(".py"), crate::scratch());
    let verified = run(&["verify", &data("-1.proof"), "--strict", "--rules", &rules]);
    assert!(verified.code == 0 && verified.out.contains("the value is 2"), "{}", verified.err);

    // The file has no answer with all its moves, so these come from the values of its memo. That of `split` was too
    // quick to be saved, and takes 20 nodes.
    std::fs::copy(data("-1.checkpoint"), &saved).unwrap();
    let args = ["solve", "take(30) + split(9)", "--rules", &rules, "--moves=all", "--stats"];
    let (fresh, resumed) = (run(&args), run(&[&args[..], &["--checkpoint", &saved]].concat()));
    assert_eq!((resumed.code, &resumed.out), (0, &fresh.out), "{}", resumed.err);
    assert!(resumed.err.contains("nodes 20,") && !fresh.err.contains("nodes 20,"), "{}", resumed.err);
}

const GRIDS: &str = "
def vectors(S, x, y, turn=0):
    for a, b in S:
        if a <= x and b <= y:
            yield vectors(S, x - a, y - b, 1 - turn)

def upward(x, y):
    if x + y < 70:
        yield upward(x + 2, y) + upward(y, 69)
        yield upward(x, y + 1) if x % 3 else nim(y % 5)

def with_list(n, m, taken):
    for k in range(1, min(n, 4) + 1):
        if [k] != taken and k != m % 5:
            yield with_list(n - k, m + k % 2, [k])

def ends(x, y):
    if x * y == 12:
        return LOSS
    if x: yield ends(x - 1, y)
    if y > 1: yield ends(x, y - 2)

def wide(x, y):
    for k in range(x * 9): yield wide(0, k)
    for k in range(y): yield wide(0, k) if k % 7 else wide(0, int(k / 1.0))

def fails(x, y):
    if x + 0 // (x * y - 221):
        yield fails(x - 1, y)
";

#[test]
fn a_family_that_is_read_by_lines_is_the_same_point_by_point() {
    let rules = file("grids.py", GRIDS);
    for family in [
        "vectors(((2,6),(3,3),(1,0),(0,2)),x,y)",
        "vectors(((1,2),(0,1)),y,x+3,1)",
        "upward(x,y)",
        "with_list(y,x,[])",
        "ends(x,y)",
        "wide(x,y)",
        "fails(x,y)",
    ] {
        for options in [&[][..], &["--outcome"], &["--misere"], &["--misere", "--outcome"]] {
            if family.starts_with("upward") && options.contains(&"--misere") {
                continue;
            }
            let table = |more: &[&str]| {
                let ran = run(&[
                    &["table", family, "x=0..19", "y=2..60", "--rules", &rules, "--format", "csv"],
                    options,
                    more,
                ]
                .concat());
                (ran.code, ran.out)
            };
            // A condition on the names alone has the points solved one by one.
            let by_lines = table(&[]);
            assert_eq!(by_lines, table(&["--where", "x >= 0"]), "{family} {options:?}");
            assert!(
                by_lines.1.lines().count() > 500 || family.starts_with("ends") && by_lines.0 != 0,
                "{family} {by_lines:?}"
            );
        }
    }
}

#[test]
fn threads_share_a_memo_and_its_checkpoint() {
    let (rules, saved) =
        (file("shared.py", HEAPS), format!("{}/shared.checkpoint", env!("CARGO_TARGET_TMPDIR")));
    let _ = std::fs::remove_file(&saved);
    let solve = ["solve", "pins(25000)", "--rules", &rules, "--threads", "3", "--checkpoint", &saved];
    run(&[&solve[..], &["--timeout", "0.25"]].concat());
    assert_eq!(json(&solve).1["value"], json(&["solve", "kayles(25000)"]).1["value"]);
}
