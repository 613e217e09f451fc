//! Cram and Chomp beside igsolve.

use std::time::Duration;

use crate::run::*;

/// Its table cannot be smaller.
pub const IGSOLVE: [&str; 5] = ["igsolve", "--tt", "succinct", "--tt_size", "1"];

fn compare_boards(title: &str, boards: &[(&str, &str)], runs: usize) {
    peer_heading(title, "igsolve");
    let ratios = Vec::from_iter(boards.iter().map(|&(rows, columns)| {
        let peer = [&IGSOLVE[..], &["cram", "-r", rows, "-c", columns]].concat();
        compare(&format!("cram({rows},{columns})"), peer, IGSOLVE_VALUE, runs)
    }));
    if let Some(ratios) = ratios.into_iter().collect::<Option<Vec<_>>>() {
        let [one, two] = [0, 1]
            .map(|i| ratios.iter().map(|both| both[i]).product::<f64>().powf(1.0 / ratios.len() as f64));
        println!("\nGeometric mean of the ratios: {one:.1} on one thread, and {two:.1} on two.");
    }
}

pub fn cram(runs: usize) {
    compare_boards("Cram, with 1 GB each", &[("3", "15"), ("4", "11"), ("5", "8"), ("5", "9")], runs);
}

pub fn other_boards(runs: usize) {
    compare_boards("Cram on other boards", &[("4", "9"), ("5", "7"), ("3", "17")], runs);
}

/// A board of 5 x 8 with a tail. Its frame is that of 5 x 13, and its search is about as long as that of 5 x 9.
const WITH_A_TAIL: &str = "cram(\"........#####/........#####/........#####/........#####/.............\")";

pub fn wide(runs: usize) {
    heading(
        "Positions of one word and of two",
        &["position", "bits", "nodes", "time", "memory", "time of a node"],
    );
    let line_graph = |sides| format!("node_kayles(line_graph(grid({sides})))");
    for pair in [
        [("cram(5,9)".into(), 45), (WITH_A_TAIL.into(), 65)],
        [(line_graph("4,9"), 59), (line_graph("3,15"), 72)],
    ] {
        let both = side_by_side(pair.each_ref().map(|(position, _)| grundy(position, &ONE_THREAD)), runs);
        for ((position, bits), run) in pair.iter().zip(both.map(|run| run.expect("the program"))) {
            let nodes = run.number_after("nodes");
            println!(
                "| `{position}` | {bits} | {nodes} | {} | {:.2} µs |",
                run.cells(),
                1e6 * run.seconds / nodes as f64
            );
        }
    }
}

pub fn small_table(runs: usize) {
    heading(
        "Cram 5x8: our table holds 1% of the nodes, and that of igsolve is 1 GB",
        &["program", "method", "table entries", "nodes", "time"],
    );
    let ours =
        |memory, pruning| grundy("cram(5,8)", &["--threads", "1", "--memory", memory, "--pruning", pruning]);
    let whole = run(&ours("1G", "couples")).expect("the program");
    let (value, most) = (whole.number_after(VALUE), whole.number_after("nodes") / 100);
    let (prunings, methods) = (["couples", "candidates"], ["lvb", "br", "br-asp-set"]);
    let [couples, candidates] = prunings.map(|pruning| ours("100K", pruning));
    let [lvb, br, set] =
        methods.map(|method| [&IGSOLVE[..], &["-m", method, "cram", "-r", "5", "-c", "8"]].concat());
    let mut all =
        side_by_side_within([couples, candidates, lvb, br, set], runs, Duration::from_secs(60)).into_iter();
    for pruning in prunings {
        let run = all.next().flatten().expect("the program");
        let entries = run.number_after("table entries");
        assert!(run.number_after(VALUE) == value && entries <= most, "{}", run.output);
        println!("| grundy | {pruning} | {entries} | {} | {:.3} s |", run.number_after("nodes"), run.seconds);
    }
    for (method, run) in methods.into_iter().zip(all) {
        let cells = run.map_or("skipped: not installed | |".into(), |run| {
            if run.stopped {
                return format!("| | over {:.0} s", run.seconds);
            }
            assert_eq!(run.number_after(IGSOLVE_VALUE), value, "the peer disagrees");
            format!("{} | | {:.3} s", run.number_after("TT size:"), run.seconds)
        });
        println!("| igsolve | {method} | {cells} |");
    }
}

pub fn chomp(runs: usize) {
    peer_heading("Chomp", "igsolve");
    compare("chomp(11,14)", vec!["igsolve", "chomp", "-r", "11", "-c", "14"], IGSOLVE_VALUE, runs);
}
