//! Proved periods of rule files, against long tables.

use fastrand::Rng;

use crate::{json, run, scratch};

fn period_of(rule: &str, more: &[&str]) -> (serde_json::Value, Vec<u64>) {
    let (_folder, path) = scratch();
    std::fs::write(&path, format!("def g(k, n):\n{rule}")).unwrap();
    let table =
        run(&[&["table", "g(3,n)", "n=0..3000", "--format=bfile", "--rules", &path], more].concat()).out;
    let values = table.lines().filter_map(|line| line.split_once(' ')?.1.parse().ok()).collect();
    (json(&[&["period", "g(3,n)", "--rules", &path], more].concat()).1, values)
}

#[test]
fn seeded_rules_have_the_least_period_of_their_tables() {
    let mut rng = Rng::with_seed(1);
    let tests = [
        "True",
        "n % A",
        "n % A != 1",
        "(n + k) // A % 2",
        "n & A",
        "n >> 1 & 1",
        "n < B",
        "2 * n > B",
        "n != B",
        "n not in (A, B)",
        "min(n, B) % A",
    ];
    for round in 0..30 {
        let mut rule = String::new();
        for _ in 0..rng.usize(1..5) {
            let test = tests[rng.usize(..tests.len())]
                .replace('A', &rng.u8(2..6).to_string())
                .replace('B', &rng.u16(5..400).to_string());
            let take = ["k", "n % 3 + 1", "1", "2", "5", "7"][rng.usize(..6)];
            rule += &format!("    if n >= {take} and {test}: yield g(k, n - ({take}))\n");
        }
        rule +=
            ["", "    if n % 7 == 3: yield 0\n", "    if 1 < n < 20: yield g(k, n // 2)\n"][rng.usize(..3)];
        let (found, values) = period_of(&rule, if round % 2 == 0 { &[] } else { &["--misere"] });
        let period =
            (1..).find(|&period| (1500..3001 - period).all(|n| values[n] == values[n + period])).unwrap();
        let preperiod = (0..1500).rfind(|&n| values[n] != values[n + period]).map_or(0, |last| last + 1);
        assert!(
            found["proved"] == true && found["period"] == period && found["preperiod"] == preperiod,
            "{rule}{found}"
        );
    }
}

#[test]
fn a_rule_that_may_change_later_is_not_proved() {
    for far in ["n.bit_length() > 40", "n * n > 10**30", "n == 10**12", "str(n).count('7') > 9"] {
        let (found, _) = period_of(
            &format!("    if n: yield g(k, n - 1)\n    if {far}: yield g(k, n - 2)\n"),
            &["--timeout=2s"],
        );
        assert_ne!(found["proved"], true, "{far}");
    }
    for option in ["g(k, n // 2)", "g(k, 0)", "g(k, n - 1) + g(k, n - 1)"] {
        assert_ne!(period_of(&format!("    if n: yield {option}\n"), &[]).0["proved"], true, "{option}");
    }
}
