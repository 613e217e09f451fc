//! Times the program beside its peers, as whole processes from a cold start, and prints the ratios.
//!
//! `cargo bench --bench peers -- [--runs N] [SECTION...]`, where a section is `cram`, `chomp`, `wythoff`,
//! `piles`, `graphs`, `kernels`, `pruning` or `start`.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

use grundy_core::show_bytes;

/// The best of some runs of one command.
struct Run {
    seconds: f64,
    peak_bytes: usize,
    output: String,
}

impl Run {
    /// The first number after `label` in the output.
    fn number_after(&self, label: &str) -> u64 {
        let rest =
            self.output.split_once(label).unwrap_or_else(|| panic!("no {label:?} in {}", self.output)).1;
        rest.trim_start()
            .split(|c: char| !c.is_ascii_digit())
            .next()
            .and_then(|digits| digits.parse().ok())
            .expect("a number")
    }

    fn cells(&self) -> String {
        format!("{:.3} s | {}", self.seconds, show_bytes(self.peak_bytes))
    }
}

/// Runs a command once, unless its program is not installed.
fn run(words: &[&str]) -> Option<Run> {
    let (mut reader, writer) = std::io::pipe().expect("a pipe");
    let start = Instant::now();
    let errors = writer.try_clone().expect("a pipe");
    let child = Command::new(words[0])
        .args(&words[1..])
        .stdin(Stdio::null())
        .stdout(writer)
        .stderr(errors)
        .spawn()
        .ok()?;
    let mut output = String::new();
    reader.read_to_string(&mut output).expect("text");
    let mut status = 0;
    // SAFETY: zeros are a valid `rusage`, both pointers are to live locals, and nothing else waits for the child.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage);
        usage
    };
    let seconds = start.elapsed().as_secs_f64();
    assert_eq!(status, 0, "{words:?} failed: {output}");
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    Some(Run { seconds, peak_bytes: usage.ru_maxrss as usize * unit, output })
}

/// Runs the commands in turn, `runs` times over, so that a noisy spell meets them all. Keeps each one's best.
fn side_by_side<const N: usize>(commands: [Vec<&str>; N], runs: usize) -> [Option<Run>; N] {
    let mut best = [const { None::<Run> }; N];
    for (index, words) in (0..runs).flat_map(|_| commands.iter().enumerate()) {
        best[index] =
            best[index].take().into_iter().chain(run(words)).min_by(|a, b| a.seconds.total_cmp(&b.seconds));
    }
    best
}

fn grundy<'a>(position: &'a str, options: &[&'a str]) -> Vec<&'a str> {
    [&[env!("CARGO_BIN_EXE_grundy"), "solve", position, "--moves", "none", "--json", "--stats"], options]
        .concat()
}

const ONE_THREAD: [&str; 4] = ["--threads", "1", "--memory", "1G"];
const TWO_THREADS: [&str; 4] = ["--threads", "2", "--memory", "1G"];
const VALUE: &str = "\"value\":";
const IGSOLVE_VALUE: &str = "Nimber of initial position:";

fn heading(title: &str, columns: &[&str]) {
    println!("\n{title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn peer_heading(title: &str, peer: &str) {
    heading(
        title,
        &[
            "position",
            "value",
            "nodes",
            "time",
            "memory",
            &format!("{peer} time"),
            "memory",
            "ratio",
            "two threads",
            "gain",
        ],
    );
}

/// Prints a row, and gives the ratio if the peer ran. `label` comes before the peer's value.
fn compare(position: &str, peer: Vec<&str>, label: &str, runs: usize) -> Option<f64> {
    let [one, peer, two] =
        side_by_side([grundy(position, &ONE_THREAD), peer, grundy(position, &TWO_THREADS)], runs);
    let (one, two) = (one.expect("the program"), two.expect("the program"));
    let value = one.number_after(VALUE);
    assert_eq!(two.number_after(VALUE), value, "two threads disagree on {position}");
    let ratio = peer.as_ref().map(|peer| peer.seconds / one.seconds);
    let peer = peer.zip(ratio).map_or("skipped: not installed | |".into(), |(peer, ratio)| {
        assert_eq!(peer.number_after(label), value, "the peer disagrees on {position}");
        format!("{} | {ratio:.1}", peer.cells())
    });
    let (nodes, gain) = (one.number_after("nodes"), one.seconds / two.seconds);
    println!(
        "| `{position}` | {value} | {nodes} | {} | {peer} | {:.3} s | {gain:.2} |",
        one.cells(),
        two.seconds
    );
    ratio
}

fn cram(runs: usize) {
    peer_heading("Cram, with 1 GB each", "igsolve");
    let ratios = [("3", "15"), ("4", "11"), ("5", "8"), ("5", "9")].map(|(rows, columns)| {
        let peer = vec!["igsolve", "--tt", "succinct", "--tt_size", "1", "cram", "-r", rows, "-c", columns];
        compare(&format!("cram({rows},{columns})"), peer, IGSOLVE_VALUE, runs)
    });
    if let Some(product) = ratios.into_iter().product::<Option<f64>>() {
        println!("\nGeometric mean of the ratios: {:.1}", product.powf(1.0 / ratios.len() as f64));
    }
}

fn chomp(runs: usize) {
    peer_heading("Chomp", "igsolve");
    compare("chomp(11,14)", vec!["igsolve", "chomp", "-r", "11", "-c", "14"], IGSOLVE_VALUE, runs);
}

/// The path of the baseline, compiled afresh. With no C++ compiler there is none, and its column says so.
fn by_hand() -> &'static str {
    let program = concat!(env!("CARGO_TARGET_TMPDIR"), "/by_hand");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/baselines/by_hand.cpp");
    let _ = std::fs::remove_file(program);
    run(&["c++", "-std=c++17", "-O3", "-march=native", "-o", program, source]);
    program
}

fn wythoff(runs: usize) {
    peer_heading("Wythoff", "by_hand.cpp");
    compare("wythoff(1500,1500)", vec![by_hand(), "wythoff", "1500"], "", runs.max(3));
}

fn graphs(runs: usize) {
    peer_heading("Node Kayles", "by_hand.cpp");
    compare("queens(10)", vec![by_hand(), "queens", "10"], "", runs);
    compare("node_kayles(grid(3,19))", vec![by_hand(), "grid3", "19"], "", runs);
    heading("Arc-Kayles on a grid is Cram", &["position", "value", "nodes", "time", "memory"]);
    let positions = ["arc_kayles(grid(5,8))", "cram(5,8)"];
    let both = side_by_side(positions.map(|position| grundy(position, &ONE_THREAD)), runs.max(3));
    for (position, run) in positions.into_iter().zip(both.map(|run| run.expect("the program"))) {
        println!(
            "| `{position}` | {} | {} | {} |",
            run.number_after(VALUE),
            run.number_after("nodes"),
            run.cells()
        );
    }
}

/// A seeded digraph with `degree` arcs out of each vertex, some of them repeats. Of these, `percent` in a hundred
/// get an opposite arc.
fn sparse_digraph(order: u32, degree: usize, percent: u32) -> String {
    let (mut rng, mut arcs) = (fastrand::Rng::with_seed(1), Vec::new());
    for u in (0..order).flat_map(|u| std::iter::repeat_n(u, degree)) {
        let v = (u + rng.u32(1..order)) % order;
        arcs.push((u, v));
        arcs.extend((rng.u32(..100) < percent).then_some((v, u)));
    }
    format!("digraph({order},{arcs:?})")
}

fn kernels(runs: usize) {
    /// The baseline is run up to this count.
    const LISTABLE: u64 = 2_000_000;
    heading(
        "Counting in digraphs, beside listing one by one with `--list`",
        &["digraph", "what", "count", "nodes", "time", "memory", "listing nodes", "time"],
    );
    let seeded = [
        (100, 3, 0, "kernels"),
        (100, 2, 50, "kernels"),
        (100, 2, 100, "kernels"),
        (200, 3, 0, "kernels"),
        (200, 2, 25, "kernels"),
        (300, 3, 0, "kernels"),
        (100, 3, 0, "semikernels"),
        (100, 2, 100, "semikernels"),
        (100, 2, 0, "grundy-functions"),
        (100, 3, 0, "grundy-functions"),
    ]
    .map(|(order, degree, percent, what)| {
        let name = format!("{order} vertices, {degree} arcs from each, {percent}% opposed");
        (name, sparse_digraph(order, degree, percent), what, None)
    });
    let named = ["grid(7,7)", "grid(10,10)", "cycle(100000)"]
        .map(|graph| (format!("`{graph}`, both ways"), graph.to_owned(), "kernels", Some("--both-ways")));
    for (name, digraph, what, option) in seeded.into_iter().chain(named) {
        let timed = |more: &[&'static str]| {
            let words =
                [env!("CARGO_BIN_EXE_grundy"), "kernels", &digraph, "--what", what, "--json", "--stats"];
            let [run] = side_by_side([[&words[..], &ONE_THREAD, option.as_slice(), more].concat()], runs);
            run.expect("the program")
        };
        let counted = timed(&[]);
        let rest = counted.output.split_once("\"count\":").expect("a count").1.trim_start_matches('"');
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next().expect("a number");
        let listable = digits.parse().ok().filter(|&count: &u64| count <= LISTABLE);
        let listing = listable.map_or("too many |".into(), |count| {
            let listed = timed(&["--list"]);
            assert_eq!(listed.number_after("\"count\":"), count, "the listing disagrees on {name}");
            format!("{} | {:.3} s", listed.number_after("nodes"), listed.seconds)
        });
        let count = if digits.len() > 24 { format!("{} digits", digits.len()) } else { digits.into() };
        println!(
            "| {name} | {what} | {count} | {} | {} | {listing} |",
            counted.number_after("nodes"),
            counted.cells()
        );
    }
}

fn pruning(runs: usize) {
    heading(
        "The two pruned searches, on one thread",
        &["position", "memory", "couples nodes", "time", "candidates nodes", "time"],
    );
    let boards = ["cram(3,15)", "cram(4,9)", "cram(5,8)", "node_kayles(grid(5,9))"];
    for (position, memory) in
        boards.into_iter().flat_map(|position| ["1G", "1M", "256K"].map(|memory| (position, memory)))
    {
        let command =
            |pruning| grundy(position, &["--threads", "1", "--memory", memory, "--pruning", pruning]);
        let both =
            side_by_side(["couples", "candidates"].map(command), runs).map(|run| run.expect("the program"));
        assert_eq!(
            both[0].number_after(VALUE),
            both[1].number_after(VALUE),
            "the searches disagree on {position}"
        );
        let cells = both.map(|run| format!("{} | {:.3} s", run.number_after("nodes"), run.seconds));
        println!("| `{position}` | {memory} | {} |", cells.join(" | "));
    }
}

/// Our own run of a position that must be answered by a table.
fn tabled(position: &str, runs: usize) -> Run {
    let [run] = side_by_side([grundy(position, &["--threads", "1", "--memory", "2G"])], runs);
    run.filter(|run| run.output.contains("\"kind\":\"table\""))
        .unwrap_or_else(|| panic!("{position} took no table"))
}

fn piles(runs: usize) {
    heading(
        "Two piles of n, on one thread",
        &["game", "n = 1000", "n = 3000", "over Wythoff", "n = 10000", "memory", "growth from 1000"],
    );
    let mut wythoff = None;
    for game in ["wythoff(N,N)", "r_wythoff(N,N)", "f_wythoff(N,N)", "star_nim([N],[N-100])"] {
        let [small, middle, large] = [1000, 3000, 10_000]
            .map(|n| tabled(&game.replace('N', &n.to_string()), if n < 10_000 { runs.max(5) } else { runs }));
        let (ratio, growth) =
            (middle.seconds / *wythoff.get_or_insert(middle.seconds), large.seconds / small.seconds);
        println!(
            "| `{}` | {:.3} s | {:.3} s | {ratio:.2} | {} | {growth:.0} |",
            game.replace('N', "n"),
            small.seconds,
            middle.seconds,
            large.cells()
        );
    }
    heading(
        "One heap of n, on one thread",
        &["game", "n", "time", "memory", "10 n: time", "memory", "growth"],
    );
    for (game, power) in [("imark(N,S=[2],D=[2,4])", 8), ("fibonacci_nim(N)", 4)] {
        let [small, large] =
            [power, power + 1].map(|power| tabled(&game.replace('N', &format!("10**{power}")), runs));
        println!(
            "| `{}` | 10^{power} | {} | {} | {:.1} |",
            game.replace('N', "n"),
            small.cells(),
            large.cells(),
            large.seconds / small.seconds
        );
    }
}

fn start(runs: usize) {
    heading("Quick questions, with the default budget", &["position", "time", "memory"]);
    for position in ["nim(3,4,5)", "imark(10**18,S=[1],D=[2,3])"] {
        let [run] = side_by_side([grundy(position, &[])], runs.max(20));
        println!("| `{position}` | {} |", run.expect("the program").cells());
    }
}

type Section = (&'static str, fn(usize));

fn main() {
    const SECTIONS: [Section; 8] = [
        ("cram", cram),
        ("chomp", chomp),
        ("wythoff", wythoff),
        ("piles", piles),
        ("graphs", graphs),
        ("kernels", kernels),
        ("pruning", pruning),
        ("start", start),
    ];
    let (mut runs, mut chosen, mut arguments) = (1, Vec::new(), std::env::args().skip(1));
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--bench" => {}
            "--runs" => {
                runs = arguments
                    .next()
                    .and_then(|runs| runs.parse().ok())
                    .filter(|&runs| runs > 0)
                    .expect("a count of runs")
            }
            name => chosen
                .push(*SECTIONS.iter().find(|section| section.0 == name).expect("the name of a section")),
        }
    }
    if chosen.is_empty() { &SECTIONS } else { &chosen[..] }.iter().for_each(|(_, section)| section(runs));
}
