//! Cram and Chomp beside igsolve, and the two pruned searches beside each other.

use crate::run::*;

pub fn cram(runs: usize) {
    peer_heading("Cram, with 1 GB each", "igsolve");
    let ratios = [("3", "15"), ("4", "11"), ("5", "8"), ("5", "9")].map(|(rows, columns)| {
        let peer = vec!["igsolve", "--tt", "succinct", "--tt_size", "1", "cram", "-r", rows, "-c", columns];
        compare(&format!("cram({rows},{columns})"), peer, IGSOLVE_VALUE, runs)
    });
    if let Some(product) = ratios.into_iter().product::<Option<f64>>() {
        println!("\nGeometric mean of the ratios: {:.1}", product.powf(1.0 / ratios.len() as f64));
    }
}

pub fn chomp(runs: usize) {
    peer_heading("Chomp", "igsolve");
    compare("chomp(11,14)", vec!["igsolve", "chomp", "-r", "11", "-c", "14"], IGSOLVE_VALUE, runs);
}

pub fn pruning(runs: usize) {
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
