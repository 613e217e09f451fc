//! `grundy prove` on the table of theorems, and on the largest proofs that it finds.

use crate::rules::EXAMPLES;
use crate::run::*;

fn prove(args: &[&str], runs: usize) -> Run {
    let [run] =
        side_by_side([[&[env!("CARGO_BIN_EXE_grundy"), "prove", "--threads", "1"], args].concat()], runs);
    run.expect("the program")
}

pub fn theorems(runs: usize) {
    let mut groups = [("with a formula", Vec::new()), ("learned", Vec::new())];
    for row in include_str!("../../tests/data/theorems.tsv").lines() {
        let [file, family, bounds, options, formula, "proved"] = Vec::from_iter(row.split('\t'))[..] else {
            continue;
        };
        let file = format!("{EXAMPLES}/{file}");
        let mut args = vec![family, "--rules", &file];
        args.extend(bounds.split(' ').chain(options.split_whitespace()));
        args.extend(["--equals", formula].into_iter().filter(|_| !formula.is_empty()));
        groups[usize::from(formula.is_empty())].1.push((prove(&args, runs), family));
    }
    heading("The table of theorems", &["theorems", "median time", "the slowest", "its time", "most memory"]);
    for (name, mut all) in groups {
        all.sort_by(|a, b| a.0.seconds.total_cmp(&b.0.seconds));
        let ((slowest, family), median) = (&all[all.len() - 1], all[all.len() / 2].0.seconds);
        let memory =
            grundy_core::show_bytes(all.iter().map(|own| own.0.peak_bytes).max().expect("a theorem"));
        println!(
            "| {} {name} | {median:.3} s | `{family}` | {:.3} s | {memory} |",
            all.len(),
            slowest.seconds
        );
    }
    heading("Large proofs", &["family", "options", "states of the last automaton", "time", "memory"]);
    for [family, option, argument] in [
        ["nim(a,b,c,d,e,f,g,h,i,j,k,l)", "--equals", "a^b^c^d^e^f^g^h^i^j^k^l"],
        ["fibonacci_nim(n,r)", "--values", "5"],
        ["fibonacci_nim(n,r)", "--values", "6"],
        ["fibonacci_nim(n,r)", "--values", "7"],
        ["r_wythoff(a,b)", "--values", "3"],
        ["r_wythoff(a,b)", "--values", "4"],
        ["r_wythoff(a,b)", "--values", "5"],
        ["wythoff(a,b)", "--values", "2"],
    ] {
        let run = prove(&[family, option, argument], runs);
        let states = run
            .output
            .lines()
            .find_map(|line| line.strip_prefix("states")?.split_once(" for "))
            .expect("a proof");
        let last = states.0.rsplit(' ').next().expect("a number");
        println!("| `{family}` | `{option} {argument}` | {last} | {} |", run.cells());
    }
}
