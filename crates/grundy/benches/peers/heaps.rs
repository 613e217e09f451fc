//! Octal games and misère quotients.

use crate::run::*;

fn octal_heap(code: &str, power: u32) -> String {
    format!("octal(10**{power},code={code:?})")
}

/// Each level of vector code that the processor has, beside the faster of ogsolve's two sparse methods.
pub fn octal(runs: usize) {
    let levels = grundy_core::Simd::all();
    let columns: Vec<_> = levels.iter().rev().flat_map(|level| [level.name(), "ratio"]).collect();
    heading(
        "Octal games, on one thread",
        &[&["code", "heaps", "value", "ogsolve", "method"], &columns[..]].concat(),
    );
    let mut products = vec![1.0; levels.len()];
    let cases = [("0.6", 6), ("0.161", 6), ("0.14", 6), ("0.376", 6), ("0.104", 6), ("0.007", 5)];
    for (place, (code, power)) in cases.into_iter().enumerate() {
        let (position, heaps) = (octal_heap(code, power), 10u32.pow(power).to_string());
        let timed =
            |method| side_by_side([vec!["ogsolve", code, "-m", method, "-n", &heaps]], runs)[0].take();
        // Without the parity of the heaps, which only rc2 uses, 0.104 takes quadratic time.
        let methods = ["rc", "rc2"].into_iter().filter(|&method| (code, method) != ("0.104", "rc"));
        let peers = methods.filter_map(|method| Some((timed(method)?, method)));
        let peer = peers.min_by(|a, b| a.0.seconds.total_cmp(&b.0.seconds));
        let (mut cells, mut value) = (String::new(), 0);
        for (level, product) in levels.iter().zip(&mut products).rev() {
            let setting = format!("GRUNDY_SIMD={}", level.name());
            let [ours] =
                side_by_side([[vec!["env", &setting], grundy(&position, &ONE_THREAD)].concat()], runs);
            let ours = ours.expect("the program");
            value = ours.number_after(VALUE);
            let ratio = peer.as_ref().map_or(f64::NAN, |(peer, _)| {
                assert_eq!(
                    peer.number_after(&format!("nimber of {heaps}:")),
                    value,
                    "the peer disagrees on {code}"
                );
                peer.seconds / ours.seconds
            });
            *product *= if place < 3 { ratio } else { 1.0 };
            cells += &format!(" {:.3} s | {ratio:.1} |", ours.seconds);
        }
        let peer = peer.map_or("skipped: not installed |".into(), |(peer, method)| {
            format!("{:.3} s | {method}", peer.seconds)
        });
        println!("| {code} | 10^{power} | {value} | {peer} |{cells}");
    }
    let means: Vec<_> = levels
        .iter()
        .zip(products)
        .rev()
        .map(|(level, product)| format!("{:.1} ({})", product.cbrt(), level.name()))
        .collect();
    println!("\nGeometric mean of the first three ratios: {}", means.join(", "));
}

pub fn growth(runs: usize) {
    heading(
        "Tables of N and 10 N heaps",
        &["game", "N", "time", "10 N: time", "memory", "bytes a heap", "growth", "two threads", "gain"],
    );
    for (code, power) in [
        ("0.6", 6),
        ("0.161", 7),
        ("0.14", 6),
        ("0.376", 5),
        ("0.104", 7),
        ("0.007", 4),
        ("Grundy's game", 6),
    ] {
        let heap = |power| {
            if code.contains('.') { octal_heap(code, power) } else { format!("grundys_game(10**{power})") }
        };
        let (small, large) = (heap(power), heap(power + 1));
        let commands =
            [grundy(&small, &ONE_THREAD), grundy(&large, &ONE_THREAD), grundy(&large, &TWO_THREADS)];
        let [small, one, two] = side_by_side(commands, runs).map(|run| run.expect("the program"));
        assert_eq!(one.number_after(VALUE), two.number_after(VALUE), "two threads disagree on {code}");
        println!(
            "| {code} | 10^{power} | {:.3} s | {} | {:.1} | {:.1} | {:.3} s | {:.2} |",
            small.seconds,
            one.cells(),
            one.peak_bytes as f64 / 10f64.powi(power as i32 + 1),
            one.seconds / small.seconds,
            two.seconds,
            one.seconds / two.seconds
        );
    }
}

pub fn misere(runs: usize) {
    heading("Misère quotients", &["game", "heaps", "order", "time", "memory"]);
    for (family, last) in [("kayles(n)", 180), ("dawsons_kayles(n)", 30), ("dawsons_kayles(n)", 33)] {
        let range = format!("n=0..{last}");
        let [run] =
            side_by_side([vec![env!("CARGO_BIN_EXE_grundy"), "quotient", family, &range, "--json"]], runs);
        let run = run.expect("the program");
        println!("| `{family}` | {last} | {} | {} |", run.number_after("\"order\":"), run.cells());
    }
}
