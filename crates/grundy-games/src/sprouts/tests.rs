use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::ControlFlow::Continue;

use grundy_core::{Pack, Ruleset};

use super::lands::{Rules, tidied};
use super::notation::parse;
use super::position::Position;
use super::{Curves, diagram, each_move, played};

fn words(position: &Position) -> Vec<u64> {
    let mut words = Vec::new();
    position.pack(&mut |word| words.push(word));
    words
}

fn unpacked(words: &[u64]) -> Position {
    let mut words = words.iter();
    let position = Position::unpack(&mut || *words.next().unwrap());
    assert_eq!(words.next(), None);
    position
}

fn options(position: &Position) -> Vec<Position> {
    let mut options = Vec::new();
    let _ = each_move(position, |_, option| {
        options.push(option.clone().renamed());
        Continue(())
    });
    options
}

fn lands(position: &Position) -> Vec<Position> {
    let mut lands = Vec::new();
    Curves.split(position.clone(), &mut |land| lands.push(Curves.canonical(land)));
    lands.sort_by(|a, b| a.0.cmp(&b.0));
    lands
}

/// Numbers game trees, with equal options merged.
#[derive(Default)]
struct Trees {
    numbers: HashMap<BTreeSet<usize>, usize>,
    of_sums: HashMap<Vec<Position>, usize>,
    bare: HashMap<Position, usize>,
}

impl Trees {
    fn number(&mut self, options: BTreeSet<usize>) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(options).or_insert(next)
    }

    fn with_hooks(&mut self, sum: Vec<Position>) -> usize {
        if let Some(&known) = self.of_sums.get(&sum) {
            return known;
        }
        let mut trees = BTreeSet::new();
        for place in 0..sum.len() {
            for option in options(&sum[place]) {
                let mut next = [&sum[..place], &sum[place + 1..], &lands(&option)].concat();
                next.sort_by(|a, b| a.0.cmp(&b.0));
                trees.insert(self.with_hooks(next));
            }
        }
        let tree = self.number(trees);
        *self.of_sums.entry(sum).or_insert(tree)
    }

    fn without_hooks(&mut self, position: Position) -> usize {
        if let Some(&known) = self.bare.get(&position) {
            return known;
        }
        let trees = options(&position).into_iter().map(|option| self.without_hooks(option)).collect();
        let tree = self.number(trees);
        *self.bare.entry(position).or_insert(tree)
    }
}

fn count_trees(spots: u8) -> (usize, usize) {
    let mut trees = Trees::default();
    trees.with_hooks(lands(&Position::of_spots(spots)));
    (trees.numbers.len(), HashSet::<_>::from_iter(trees.of_sums.keys().flatten()).len())
}

#[test]
fn the_counts_of_game_trees_are_the_published_ones() {
    let counts = [2, 3, 4, 5].map(count_trees);
    assert_eq!(counts.map(|count| count.0), [10, 55, 713, 10_461]);
}

#[test]
#[ignore = "slow tier"]
fn so_is_the_count_from_six_spots() {
    assert_eq!(count_trees(6).0, 150_147);
}

#[test]
fn the_hooks_keep_the_game_tree_of_the_bare_rules() {
    let (mut rng, mut trees) = (fastrand::Rng::with_seed(1), Trees::default());
    for _ in 0..120 {
        let spots = rng.u8(2..=7);
        let position = played(spots, (3 * u64::from(spots)).saturating_sub(9), &mut |most| rng.u64(0..=most));
        let tree = trees.without_hooks(position.clone());
        assert_eq!(trees.with_hooks(lands(&position)), tree, "{position}");
        assert_eq!(trees.without_hooks(tidied(&position, Rules::FirstTwo)), tree, "{position}");
    }
    assert!(trees.numbers.len() > 100);
}

#[test]
fn positions_survive_their_words_and_their_text() {
    let mut rng = fastrand::Rng::with_seed(2);
    let many = String::from_iter((1..=240).map(|number| format!("Z({number})")));
    let large = ["0*120".into(), format!("{many}|{many}")].map(|text| parse(&text).unwrap());
    let positions = (0..200).map(|_| played(rng.u8(0..=12), rng.u64(0..=24), &mut |most| rng.u64(0..=most)));
    for position in positions.chain(large) {
        assert_eq!(unpacked(&words(&position)), position);
        assert_eq!(parse(&position.to_string()).unwrap(), position);
        lands(&position).iter().for_each(|land| assert_eq!(unpacked(&words(land)), *land));
    }
}

#[test]
fn the_options_of_three_spots_are_those_of_the_literature() {
    let options = options(&Position::of_spots(3));
    assert_eq!(Vec::from_iter(options.iter().map(Position::to_string)), ["0.1a1a", "AB|0*2.AB", "0.AB|0.AB"]);
}

#[test]
fn each_way_to_write_a_position_is_read() {
    for (text, printed) in [
        ("0.AB.}AB.}]!", "0.AB|AB"),
        ("0.0.}]22.}]!", "0*2+22"),
        (" 1b1b . 0 * 2 ", "0*2.1a1a"),
        ("0*18|1a1a", "0*18+1a1a"),
        ("1m(13)1m(13).n(26)|2Z(26)", "1a1a.A|2A"),
        ("AB|CD|AB|CD", "AB|AB+AB|AB"),
        ("0*0", "!"),
    ] {
        assert_eq!(parse(text).unwrap().to_string(), printed);
    }
}

#[test]
fn a_malformed_string_is_told_the_rule_that_it_breaks() {
    for (text, rule) in [
        ("", "may not be empty"),
        ("0..1", "may not be empty"),
        ("AB|AB+", "may not be empty"),
        ("01", "a 0 is a boundary by itself"),
        ("1a.1a", "a occurs once in 1a"),
        ("aaaa", "a occurs 4 times"),
        ("AB|A+B", "B occurs once in AB|A"),
        ("A|A|A", "A occurs 3 times"),
        ("A1A", "A occurs twice in one"),
        ("A.A", "A occurs twice in one"),
        ("0@1", "a 0 is a boundary by itself"),
        ("1@", "another surface"),
        ("1*2", "only lone spots have a count"),
        ("a(3)a(3)", "m(13)"),
        ("1x1x", "so x is none"),
        ("0*1 2", "a space may not"),
        ("1é", "'é' is no symbol"),
        ("0*121", "at most 480"),
        ("0*99999999999999999999999", "at most 480"),
    ] {
        let message = parse(text).unwrap_err().message().to_string();
        assert!(message.contains(rule), "{text}: {message}");
    }
}

#[test]
fn the_diagram_has_a_ring_for_each_boundary_and_a_chord_for_each_small_letter() {
    let lines = diagram::diagram(&parse("0*2.1ab2ba.A|1A+22").unwrap()).unwrap();
    let expected = [
        "region 1  0 0 .-1-a-b-2-b-a-. .-A-.",
        "              |   | '---' | | '---'",
        "              |   '-------' |",
        "              '-------------'",
        "region 2  .-1-A-.",
        "          '-----'",
        "+",
        "region 3  .-2-2-.",
        "          '-----'",
    ];
    assert_eq!(lines, expected);
}
