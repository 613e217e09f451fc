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
    with_file(position, &file_of(position), peer, runs)
}

fn with_file(position: &str, file: &str, peer: &[&str], runs: usize) -> (Run, Option<Run>) {
    let [own, peer] = side_by_side([command(position, file), peer.to_vec()], runs);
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

fn family(runs: usize) {
    heading(
        "A family of a rule file against a CPython loop",
        &["work", "time", "memory", "CPython time", "memory", "ratio"],
    );
    let (file, by_loop) =
        (format!("{EXAMPLES}/papers/vector_sub.py"), BY_CPYTHON.replace("by_cpython", "vector_sub"));
    let family = "vector_sub(x,y,((2,6),(3,3),(6,1),(19,6)))";
    let count = [
        env!("CARGO_BIN_EXE_grundy"),
        "count",
        family,
        "x=0..1499",
        "y=0..1499",
        "--outcome",
        "--rules",
        &file,
    ];
    if let [Some(own), Some(peer)] =
        side_by_side([[&count[..], &ONE_THREAD].concat(), vec!["python3", &by_loop, "1500"]], runs)
    {
        assert_eq!(own.number_after("losing"), peer.number_after(""));
        println!(
            "| `count --outcome` of `vector_sub`, 1500 x 1500 | {} | {} | {:.1} |",
            own.cells(),
            peer.cells(),
            peer.seconds / own.seconds
        );
    }
}

fn threads(runs: usize) {
    heading(
        "The memo on two threads",
        &["position", "one thread", "memory", "two threads", "memory", "ratio"],
    );
    for (name, position) in [
        ("square_nim", "square_nim(5*10**6)"),
        ("paper_strip", "paper_strip(150000)"),
        ("delete_nim", "delete_nim(2500,2500)"),
        ("stone_game", "stone_game(150,150,150)"),
        ("stair_game", "stair_game((23,)*5)"),
        ("boards/graph_games", "take_away(complete(8))"),
    ] {
        let file = format!("{EXAMPLES}/{name}.py");
        let commands = [ONE_THREAD, TWO_THREADS]
            .map(|threads| grundy(position, &[&threads[..], &["--rules", &file]].concat()));
        let [one, two] = side_by_side(commands, runs).map(|run| run.expect("the program"));
        assert_eq!(one.number_after(VALUE), two.number_after(VALUE));
        println!("| `{position}` | {} | {} | {:.2} |", one.cells(), two.cells(), one.seconds / two.seconds);
    }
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

    heading("Digits and lists", &["position", "time", "memory", "CPython time", "memory", "ratio"]);
    for (name, position) in [("palindrome_take", "palindrome_take(5000)"), ("spread_list", "counts(800,800)")]
    {
        let file = format!("{EXAMPLES}/contests/{name}.py");
        if let (own, Some(peer)) = with_file(position, &file, &["python3", BY_CPYTHON, &file, position], runs)
        {
            println!(
                "| `{position}` | {} | {} | {:.1} |",
                own.cells(),
                peer.cells(),
                peer.seconds / own.seconds
            );
        }
    }

    family(runs.max(3));
    threads(runs);

    heading("Reading and compiling a rule file, with a position of no size", &["position", "time", "memory"]);
    for position in ["paper_strip(3)", "tree_cut((-1,0))", "distinct_split(3)", "stone_game(0,0,1)"] {
        let [run] = side_by_side([command(position, &file_of(position))], runs.max(10));
        println!("| `{position}` | {} |", run.expect("the program").cells());
    }
}
