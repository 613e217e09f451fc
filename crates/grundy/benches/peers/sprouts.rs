//! Sprouts beside SPOTS, and in misère play.

use crate::run::*;

const OUTCOME: &str = "\"outcome\":\"P\"";

pub fn sprouts(runs: usize) {
    heading(
        "Outcomes of Sprouts",
        &["spots", "outcome", "nodes", "time", "memory", "SPOTS time", "memory", "ratio", "two threads"],
    );
    // The peer leaves files in its folder, and would start from them the next time.
    let (folder, here) =
        (concat!(env!("CARGO_TARGET_TMPDIR"), "/spots"), std::env::current_dir().expect("a folder"));
    let mut ratios = Vec::new();
    for spots in [12, 13, 16, 17] {
        let (position, start) = (format!("sprouts({spots})"), format!("0*{spots}"));
        let ours = |threads: [&'static str; 4]| grundy(&position, &[&threads[..], &["--outcome"]].concat());
        let [one, two] =
            side_by_side([ours(ONE_THREAD), ours(TWO_THREADS)], runs).map(|run| run.expect("the program"));
        let peer = (0..runs).filter_map(|_| {
            let _ = std::fs::remove_dir_all(folder);
            std::fs::create_dir_all(folder)
                .and_then(|()| std::env::set_current_dir(folder))
                .expect("a folder");
            let peer = run(&["spots-solver", &start, "--algorithm", "pns"]);
            std::env::set_current_dir(&here).expect("a folder");
            peer
        });
        let is_lost = one.output.contains(OUTCOME);
        assert_eq!(two.output.contains(OUTCOME), is_lost, "two threads disagree on {position}");
        let peer = peer.min_by(|a, b| a.seconds.total_cmp(&b.seconds)).map_or(
            "skipped: not installed | |".into(),
            |peer| {
                assert!(
                    peer.output.contains(if is_lost { "is Loss" } else { "is Win" }),
                    "the peer disagrees on {position}"
                );
                ratios.push(peer.seconds / one.seconds);
                format!("{} | {:.1}", peer.cells(), peer.seconds / one.seconds)
            },
        );
        let outcome = if is_lost { "P" } else { "N" };
        println!(
            "| {spots} | {outcome} | {} | {} | {peer} | {:.3} s |",
            one.number_after("nodes"),
            one.cells(),
            two.seconds
        );
    }
    if !ratios.is_empty() {
        println!(
            "\nGeometric mean of the ratios: {:.1}.",
            ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64)
        );
    }
    heading(
        "Outcomes of misère Sprouts, each from a cold start",
        &["spots", "outcome", "nodes", "time", "memory"],
    );
    for spots in 7..=11 {
        let position = format!("sprouts({spots})");
        let [run] =
            side_by_side([grundy(&position, &[&ONE_THREAD[..], &["--outcome", "--misere"]].concat())], runs);
        let run = run.expect("the program");
        let outcome = if run.output.contains(OUTCOME) { "P" } else { "N" };
        println!("| {spots} | {outcome} | {} | {} |", run.number_after("nodes"), run.cells());
    }
}
