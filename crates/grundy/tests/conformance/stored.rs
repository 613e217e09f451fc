//! Certificates that a release wrote, for every game. They name positions by their words, as checkpoints do, so a
//! change to a packing or a hook that would spoil users' files fails here.

use std::collections::BTreeSet;

use fastrand::Rng;
use grundy::Query;

use crate::{certificates, truth};

/// Those of the games that came after version 1. A new game's are added here.
const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/certificates-2-games.txt");

fn position(certificate: &str) -> &str {
    certificate.split_once("position \"").unwrap().1.split_once('(').unwrap().0
}

#[test]
fn the_certificates_of_version_1_are_accepted_and_every_game_has_some() {
    let later = std::fs::read_to_string(PATH).unwrap();
    let text = [include_str!("../data/certificates-1.txt"), &later].concat();
    for file in text.split_terminator("\n\n") {
        let result = certificates::verify(&Vec::from_iter(file.lines().map(String::from)));
        assert!(result.is_ok(), "{:?} in\n{file}", result.err());
    }
    let known = BTreeSet::from_iter(text.split_terminator("\n\n").map(position));
    let missing = crate::games()
        .into_iter()
        .filter(|spec| !known.contains(spec.name) && !new_certificates(spec).is_empty());
    let new = String::from_iter(missing.map(new_certificates));
    if std::env::var_os("GRUNDY_ADD_CERTIFICATES").is_some() {
        std::fs::write(PATH, later + &new).unwrap();
    } else {
        assert!(new.is_empty(), "a game has none; run this test with GRUNDY_ADD_CERTIFICATES=1");
    }
}

#[test]
fn the_larger_certificates_of_version_1_are_accepted() {
    let files = include_str!("../data/certificates-1-hooks.txt").split_terminator("\n\n");
    assert!(files.clone().count() > 140);
    for file in files {
        let result = certificates::verify(&Vec::from_iter(file.lines().map(String::from)));
        assert!(result.is_ok(), "{:?} in {}", result.err(), position(file));
    }
}

#[test]
fn the_certificates_of_version_2_are_accepted() {
    let files = include_str!("../data/certificates-2.txt").split_terminator("\n\n");
    assert_eq!(files.clone().filter(|file| file.contains("trusts forms")).count(), 4);
    for file in files {
        let result = certificates::verify(&Vec::from_iter(file.lines().map(String::from)));
        assert!(result.is_ok(), "{:?} in {}", result.err(), position(file));
    }
}

/// One of modest length among some samples, with hooks in each convention and without them.
fn new_certificates(spec: &grundy_core::Spec) -> String {
    let mut rng = Rng::with_seed(1);
    let samples = Vec::from_iter(
        (0..30).map(|_| crate::sample(spec, &mut rng)).filter(|text| truth::parse(text)[0].game.is_short()),
    );
    let kinds = [(0, true), (0, false), (1, false)].into_iter().filter_map(|(convention, strict)| {
        let query = Query::new().convention(truth::CONVENTIONS[convention]);
        let files = samples.iter().map(|text| certificates::write(text, &query, strict));
        files.min_by_key(|file| file.len().abs_diff(600))
    });
    kinds.map(|file| file + "\n").collect()
}
