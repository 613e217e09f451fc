//! Games from rule files, against C++ written for the one game and against CPython running the same file.

use crate::run::*;

pub const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
pub const BY_CPYTHON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/baselines/by_cpython.py");

/// Each takes CPython some seconds.
const POSITIONS: [&str; 19] = [
    "add_or_divide(10**14+36)",
    "chessboard(700,700,size=999)",
    "constrained_nim(100000,3,30)",
    "delete_nim(250,250)",
    "distinct_split(74)",
    "divisor_nim(18000)",
    "lctr((400,)*400)",
    "lieges(10**6,3)",
    "paper_strip(2000)",
    "parity_duel(900,900)",
    "queens(8)",
    "square_nim(40000)",
    "stair_game((12,)*5)",
    "stone_game(45,45,45)",
    "strange_nim(5000,2)",
    "subtraction_pass(500000,3)",
    "tree_cut((-1,)+tuple(v//2 for v in range(26)))",
    "triangular_wythoff(50,50)",
    "turning_corners(50,50)",
];

fn file_of(position: &str) -> String {
    format!("{EXAMPLES}/{}.py", position.split('(').next().expect("a name"))
}

fn command<'a>(position: &'a str, file: &'a str) -> Vec<&'a str> {
    grundy(position, &[&ONE_THREAD[..], &["--rules", file]].concat())
}

/// Our run of a position of an example and the peer's, if that is installed. Their answers must agree.
fn both(position: &str, peer: &[&str], runs: usize) -> (Run, Option<Run>) {
    let [own, peer] = side_by_side([command(position, &file_of(position)), peer.to_vec()], runs);
    let own = own.expect("the program");
    // Any other note would say that the file is not compiled.
    let mut notes = own.output.lines().filter(|line| line.starts_with("note:"));
    assert!(notes.all(|note| note.contains("is not searched as a game on cells")), "{}", own.output);
    if let Some(answer) = peer.as_ref().map(|peer| peer.output.trim()) {
        let expected = if answer.parse::<u64>().is_ok() {
            format!("{VALUE}{answer},")
        } else {
            format!("\"outcome\":\"{answer}\"")
        };
        assert!(own.output.contains(&expected), "the peer disagrees on {position}");
    }
    (own, peer)
}

pub fn rules(runs: usize) {
    let columns = [
        "position",
        "time",
        "memory",
        "by_hand.cpp time",
        "memory",
        "our time over its",
        "our memory over its",
    ];
    heading("Rule files against C++", &columns);
    let (program, mut products) = (by_hand(), (1.0, 1.0));
    for (position, game, size) in [
        ("square_nim(10**6)", "square_nim", "1000000"),
        ("paper_strip(50000)", "paper_strip", "50000"),
        ("delete_nim(1500,1500)", "delete_nim", "1500"),
    ] {
        let (own, Some(peer)) = both(position, &[program, game, size], runs.max(3)) else {
            return println!("no C++ compiler");
        };
        let (time, memory) = (own.seconds / peer.seconds, own.peak_bytes as f64 / peer.peak_bytes as f64);
        println!("| `{position}` | {} | {} | {time:.2} | {memory:.2} |", own.cells(), peer.cells());
        products = (products.0 * time, products.1 * memory);
    }
    println!("| geometric mean | | | | | {:.2} | {:.2} |", f64::cbrt(products.0), f64::cbrt(products.1));

    heading("Rule files against CPython", &["position", "time", "memory", "CPython time", "memory", "ratio"]);
    for position in POSITIONS {
        let (own, Some(peer)) = both(position, &["python3", BY_CPYTHON, &file_of(position), position], runs)
        else {
            return println!("no python3");
        };
        println!("| `{position}` | {} | {} | {:.0} |", own.cells(), peer.cells(), peer.seconds / own.seconds);
    }

    heading("Reading and compiling a rule file, with a position of no size", &["position", "time", "memory"]);
    for position in ["paper_strip(3)", "tree_cut((-1,0))", "distinct_split(3)", "stone_game(0,0,1)"] {
        let [run] = side_by_side([command(position, &file_of(position))], runs.max(10));
        println!("| `{position}` | {} |", run.expect("the program").cells());
    }
}
