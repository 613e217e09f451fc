//! Walks at random through a game's tree. At each part, the options seen through the hooks must have the same
//! values as those of the bare rules.

use std::collections::BTreeSet;

use fastrand::Rng;
use grundy_core::{AnyGameGraph, Convention, GameGraph, Height, Key, Normalisation, Options, Simd};

use crate::truth::{self, Truth};

pub fn check(text: &str, truth: &mut Truth, rng: &mut Rng) {
    let rules = truth::parse(text)[0].game.rules(&truth::budget()).unwrap();
    let levels = [
        (Normalisation::All, Convention::Normal),
        (Normalisation::KeepTree, Convention::Normal),
        (Normalisation::KeepTree, Convention::Misere),
    ];
    for (hooks, convention) in levels {
        for simd in Simd::all() {
            match rules.tree(hooks, simd, &truth::budget()).unwrap() {
                AnyGameGraph::Narrow(tree) => walk(&*tree, text, convention, truth, rng),
                AnyGameGraph::Wide(tree) => walk(&*tree, text, convention, truth, rng),
            }
        }
    }
}

fn values<K: Key>(
    tree: &dyn GameGraph<K>,
    options: &Options<K>,
    convention: Convention,
    truth: &mut Truth,
) -> BTreeSet<u64> {
    let value = |(nimber, parts): (u32, Vec<K>)| {
        assert!(nimber == 0 || convention == Convention::Normal, "a reduction in misère play");
        let parts: Vec<String> = parts.into_iter().map(|part| tree.show(part)).collect();
        u64::from(nimber) ^ truth.value(&truth::text(&parts), convention)
    };
    options.gathered().unwrap().0.into_iter().map(value).collect()
}

fn walk<K: Key>(
    tree: &dyn GameGraph<K>,
    start: &str,
    convention: Convention,
    truth: &mut Truth,
    rng: &mut Rng,
) {
    let mut options = Options::new(&truth::budget());
    tree.start(true, &mut options).unwrap();
    assert_eq!(
        values(tree, &options, convention, truth),
        [truth.value(start, convention)].into(),
        "the parts of {start}"
    );
    while let Some(&key) = rng.choice(options.keys()) {
        let text = tree.show(key);
        let bare = truth::options(&truth::parse(&text));
        let expected = bare.iter().map(|option| truth.value(&truth::text(option), convention)).collect();
        options.clear();
        tree.expand(key, &mut options).unwrap();
        assert_eq!(
            values(tree, &options, convention, truth),
            expected,
            "{text}, from {start}, in {convention} play"
        );
        let ends = |option: &Vec<String>| truth::options(&truth::parse(&truth::text(option))).is_empty();
        let height = if bare.is_empty() {
            Height::Zero
        } else if bare.iter().all(ends) {
            Height::One
        } else {
            Height::More
        };
        assert_eq!(tree.height(key), height, "{text}");
    }
}
