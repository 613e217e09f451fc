//! Rule files for games on cells, beside a solver for the one game, the built-in Node Kayles, and CPython.

use crate::boards::IGSOLVE;
use crate::rules::{BY_CPYTHON, EXAMPLES};
use crate::run::*;

type Square = (i32, i32);

/// Prints a row for each file, and gives its speed over the baseline's. The baseline's value follows `label`.
fn compare_files(
    names: &[&str],
    position: &str,
    (baseline, label): (Vec<&str>, &str),
    runs: usize,
) -> Vec<f64> {
    let [Some(baseline)] = side_by_side([baseline], runs) else {
        println!("| {} | `{position}` | skipped: the baseline is not installed |", names.join(", "));
        return Vec::new();
    };
    let row = |name: &&str| {
        let file = format!("{EXAMPLES}/boards/{name}");
        let [own] = side_by_side([grundy(position, &[&ONE_THREAD[..], &["--rules", &file]].concat())], runs);
        let own = own.expect("the program");
        let ([value, nodes], ratio) =
            ([VALUE, "nodes"].map(|label| own.number_after(label)), baseline.seconds / own.seconds);
        assert_eq!(baseline.number_after(label), value, "the baseline disagrees on {position}");
        println!(
            "| `{name}` | `{position}` | {value} | {nodes} | {} | {:.3} s | {ratio:.2} |",
            own.cells(),
            baseline.seconds
        );
        ratio
    };
    names.iter().map(row).collect()
}

/// Node Kayles on the ways to put one of these pieces on a board. Two clash if they come within `reach` of each other.
fn node_kayles((rows, columns): Square, shapes: &[&[Square]], reach: i32) -> String {
    let squares = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let placed = squares.flat_map(|(r, c)| {
        shapes.iter().map(move |shape| Vec::from_iter(shape.iter().map(|own| (r + own.0, c + own.1))))
    });
    let pieces =
        Vec::from_iter(placed.filter(|piece| piece.iter().all(|own| own.0 < rows && own.1 < columns)));
    let clash = |&(u, v): &(usize, usize)| {
        pieces[u].iter().any(|a| pieces[v].iter().any(|b| (a.0 - b.0).abs().max((a.1 - b.1).abs()) <= reach))
    };
    let edges = Vec::from_iter((0..pieces.len()).flat_map(|u| (0..u).map(move |v| (v, u))).filter(clash));
    format!("node_kayles(graph({},{edges:?}))", pieces.len())
}

pub fn cells(runs: usize) {
    let title = |title, baseline| {
        heading(title, &["file", "position", "value", "nodes", "time", "memory", baseline, "ratio"])
    };
    title("Cram as a rule file", "igsolve time");
    let mut ratios = Vec::new();
    for (rows, columns) in [("4", "9"), ("5", "7"), ("5", "8")] {
        let peer = ([&IGSOLVE[..], &["cram", "-r", rows, "-c", columns]].concat(), IGSOLVE_VALUE);
        ratios.extend(compare_files(
            &["dominoes.py", "domino_mask.py"],
            &format!("board({rows},{columns})"),
            peer,
            runs,
        ));
    }
    println!(
        "\nGeometric mean of the ratios: {:.1}",
        ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64)
    );

    title("Rule files beside the same game typed as Node Kayles", "node_kayles time");
    let corners: [&[Square]; 4] = [
        &[(0, 0), (0, 1), (1, 0)],
        &[(0, 0), (0, 1), (1, 1)],
        &[(0, 0), (1, 0), (1, 1)],
        &[(0, 1), (1, 0), (1, 1)],
    ];
    for (name, position, typed) in [
        ("corners.py", "board(6,7)", node_kayles((6, 7), &corners, 0)),
        ("kings.py", "board(7,8)", node_kayles((7, 8), &[&[(0, 0)]], 1)),
    ] {
        compare_files(&[name], position, (grundy(&typed, &ONE_THREAD), VALUE), runs.max(3));
    }

    title("A poset game beside CPython with a memo", "CPython time");
    let (file, position) = (format!("{EXAMPLES}/boards/multiples.py"), "multiples(frozenset(range(2,25)))");
    compare_files(&["multiples.py"], position, (vec!["python3", BY_CPYTHON, &file, position], ""), runs);
}
