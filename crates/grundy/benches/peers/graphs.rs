//! Games on graphs, kernels of digraphs, and games with draws.

use std::io::{BufWriter, Write};

use crate::run::*;

pub fn graphs(runs: usize) {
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

/// The baseline is there after `cargo build --release --example strips`.
pub fn strips(runs: usize) {
    let program = std::path::Path::new(env!("CARGO_BIN_EXE_grundy")).with_file_name("examples/strips");
    peer_heading("Node Kayles on long strips", "strips");
    for (graph, family, n) in [
        ("petersen(35,2)", "petersen", "35"),
        ("petersen(39,2)", "petersen", "39"),
        ("grid(3,31)", "grid", "31"),
        ("grid(3,37)", "grid", "37"),
    ] {
        compare(&format!("node_kayles({graph})"), vec![&program.to_string_lossy(), family, n], "value", runs);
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

pub fn kernels(runs: usize) {
    /// The baseline is run up to this count.
    const LISTABLE: u64 = 2_000_000;
    heading(
        "Counting in digraphs, beside listing one by one with `--list`",
        &["digraph", "what", "count", "nodes", "time", "memory", "listing nodes", "time"],
    );
    let seeded = [
        (100, 3, 0, "kernels"),
        (100, 2, 50, "kernels"),
        (70, 2, 100, "kernels"),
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

/// A seeded digraph in a file, with four arcs out of each vertex but every twentieth, which has none. Gives its order.
fn write_digraph(path: &str, arcs: u32) -> std::io::Result<u32> {
    let (mut rng, mut file) = (fastrand::Rng::with_seed(1), BufWriter::new(std::fs::File::create(path)?));
    let order = arcs / 76 * 20;
    for u in (0..order).filter(|u| u % 20 != 19).flat_map(|u| [u; 4]) {
        writeln!(file, "{u} {}", rng.u32(..order))?;
    }
    file.flush().map(|()| order)
}

pub fn draws(runs: usize) {
    heading(
        "A token on a random digraph, read from an edge list",
        &["arcs", "reading alone", "memory", "outcome", "memory", "growth", "value", "memory", "growth"],
    );
    let (path, mut before) = (concat!(env!("CARGO_TARGET_TMPDIR"), "/random.edges"), None);
    for power in [6, 7] {
        let order = write_digraph(path, 10u32.pow(power)).expect("room for the file");
        let token = format!("token(read({path:?},vertices={order}),0)");
        // No copies of a game need no work.
        let none = format!("0*{token}");
        let options = ["--threads", "1", "--memory", "4G"];
        let outcome = [&options[..], &["--outcome"]].concat();
        let [read, outcome, value] =
            side_by_side([grundy(&none, &options), grundy(&token, &outcome), grundy(&token, &options)], runs)
                .map(|run| run.expect("the program"));
        let times = [outcome.seconds, value.seconds];
        let growth =
            |i: usize| before.map_or(String::new(), |old: [f64; 2]| format!("{:.1}", times[i] / old[i]));
        println!(
            "| 10^{power} | {} | {} | {} | {} | {} |",
            read.cells(),
            outcome.cells(),
            growth(0),
            value.cells(),
            growth(1)
        );
        before = Some(times);
    }
    std::fs::remove_file(path).expect("the file");
}
