//! Certificates as text.

use grundy_core::{Budget, ErrorKind, Limits};
use grundy_logic::{Encoding, Measure};

use super::games::{BINARY, Case};
use super::{budget, examples};
use crate::Failure;
use crate::theorem::{Certificate, check};

fn certificate(case: &Case) -> Certificate {
    Certificate {
        family: "g(n)".into(),
        bounds: vec!["n=0..".into()],
        formula: None,
        condition: None,
        outcome: false,
        rank: None,
        misere: case.statement.misere,
        rules: Vec::new(),
        games: case
            .statement
            .games
            .iter()
            .map(|rules| rules.call(rules.position.iter().map(|_| "_")))
            .collect(),
        proof: case.proof.clone(),
    }
}

fn text(certificate: &Certificate) -> String {
    let mut bytes = Vec::new();
    certificate.write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn read(text: &str, budget: &Budget) -> Result<Certificate, Failure> {
    Certificate::read(&mut text.lines().map(|line| Ok(line.into())), budget)
}

fn message(text: &str) -> String {
    match read(text, &budget()).unwrap_err() {
        Failure::Flaw(flaw) => flaw,
        Failure::Error(error) => error.to_string(),
    }
}

#[test]
fn what_is_written_is_read() {
    for case in super::proofs::true_cases() {
        let mut own = certificate(&case);
        assert_eq!(read(&text(&own), &budget()).unwrap(), own);
        own.rules = vec![("a \"b\".py".into(), "def g(n):\r\n    # è\nend\n".into()); 2];
        (own.formula, own.rank, own.outcome) = (Some("n\n% 3".into()), Some(String::new()), true);
        own.proof.rank.push(vec![
            Measure::Spread,
            Measure::Given(1),
            Measure::Linear(vec![i64::MIN], (-7).into()),
        ]);
        assert_eq!(read(&text(&own), &budget()).unwrap(), own);
    }
}

#[test]
fn thousands_of_letters_take_few_lines() {
    let own = certificate(&examples::nim(12));
    assert!(text(&own).len() < 1000);
    assert_eq!(read(&text(&own), &budget()).unwrap(), own);
}

#[test]
fn a_cut_file_is_noticed() {
    let whole = text(&certificate(&examples::nim(5)));
    assert!((0..whole.len() - 1).all(|end| read(&whole[..end], &budget()).is_err()));
}

#[test]
fn bad_lines_are_named() {
    let whole = text(&certificate(&examples::subtraction(BINARY, Encoding::Sets)));
    let cases = [
        ("theorem 1", "theorem 2", "format version 2"),
        ("theorem 1", "certificate 2", "no certificate of a theorem"),
        ("base 2", "base 1", "line 6: expected `numeration"),
        ("sets", "lists", "line 7: expected `encoding"),
        ("linear 1 0", "linear", "line 8: expected `row"),
        ("automaton 1 3", "automaton 1 0", "line 10: expected `automaton"),
        ("automaton 1 3", "automaton 99999999999 3", "too many letters"),
        ("automaton 1 3", "automaton 1 4000000000", "line 14: expected `accept 3"),
        ("accept 0 0 1", "accept 1 0 1", "line 11: expected `accept 0"),
        ("accept 0 0 1", "accept 0 0 3", "states below 3"),
        ("accept 0 0 1", "block b0 b0", "only earlier blocks"),
        ("accept 0 0 1", "accept 0 0", "expected 2 arrows"),
        ("accept 0 0 1", "accept 0 0 1 1", "no more than 2 arrows"),
        ("end\n", "end\nend", "nothing after"),
    ];
    for (old, new, words) in cases {
        let message = message(&whole.replacen(old, new, 1));
        assert!(message.contains(words), "{new}: {message}");
    }
}

#[test]
fn blocks_cannot_outgrow_the_budget() {
    let whole = text(&certificate(&examples::nim(1)));
    let mut file = whole[..whole.find("automaton").unwrap()].to_owned() + "automaton 24 1\nblock b0 0 0\n";
    file.extend((0..23).map(|block| format!("block b{} b{block} b{block}\n", block + 1)));
    let result = read(&file, &Budget::new(Limits::with_memory(1 << 20)));
    assert!(matches!(result, Err(Failure::Error(error)) if error.kind() == ErrorKind::Budget));
}

#[test]
fn a_file_with_a_changed_word_causes_no_panic() {
    let mut random = fastrand::Rng::with_seed(5);
    let case = examples::nim(4);
    let whole = text(&certificate(&case));
    let (words, mut refused) = (Vec::from_iter(whole.split_inclusive([' ', '\n'])), 0);
    for _ in 0..500 {
        let mut own = words.clone();
        let odd = ["", "-1 ", "4294967295 ", "9223372036854775807 ", "b ", "é\n"];
        let pool = if random.bool() { &odd[..] } else { &words };
        own[random.usize(..words.len())] = pool[random.usize(..pool.len())];
        let budget = Budget::new(Limits::with_memory(1 << 24));
        let result = read(&own.concat(), &budget)
            .and_then(|own| check(&mut case.statement.clone(), &own.proof, &budget));
        refused += usize::from(result.is_err());
    }
    assert!(refused > 400, "{refused}");
}

#[test]
fn the_example_of_the_manual_is_a_proof() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference/theorem-certificates.md");
    let manual = std::fs::read_to_string(path).unwrap();
    let example = manual.split("```").nth(1).unwrap().strip_prefix("text\n").unwrap();
    let (own, case) = (read(example, &budget()).unwrap(), examples::subtraction(BINARY, Encoding::Sets));
    assert_eq!(text(&own), example);
    assert_eq!(Case { proof: own.proof, ..case }.flaw(), None);
}
