//! Tables of pile games, and questions that need none.

use crate::run::*;

pub fn wythoff(runs: usize) {
    peer_heading("Wythoff", "by_hand.cpp");
    compare("wythoff(1500,1500)", vec![by_hand(), "wythoff", "1500"], "", runs.max(3));
}

/// Our own run of a position that must be answered by a table.
fn tabled(position: &str, runs: usize) -> Run {
    let [run] = side_by_side([grundy(position, &["--threads", "1", "--memory", "2G"])], runs);
    run.filter(|run| run.output.contains("\"kind\":\"table\""))
        .unwrap_or_else(|| panic!("{position} took no table"))
}

pub fn piles(runs: usize) {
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

pub fn start(runs: usize) {
    heading("Quick questions, with the default budget", &["position", "time", "memory"]);
    for position in ["nim(3,4,5)", "imark(10**18,S=[1],D=[2,3])"] {
        let [run] = side_by_side([grundy(position, &[])], runs.max(20));
        println!("| `{position}` | {} |", run.expect("the program").cells());
    }
}
