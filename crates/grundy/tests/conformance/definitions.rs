//! The rule of a game in the language of rule files has just the game's moves.

use std::collections::BTreeSet;

use fastrand::Rng;
use grundy::RuleFile;
use grundy_core::{Convention, Game};
use grundy_workbench::internals;

use crate::truth::{self, Truth};

/// Each option as the built-in game prints its parts, without those that have no move.
fn options(game: &dyn Game) -> BTreeSet<Vec<String>> {
    let parts = |text: String| {
        let terms = truth::terms(&truth::parse(&text)).into_iter();
        terms.filter(|term| !truth::moves(&*truth::parse(term)[0].game).is_empty()).collect()
    };
    truth::moves(game).into_iter().map(|found| parts(found.to.to_string())).collect()
}

#[test]
fn each_definition_has_the_moves_of_its_game() {
    let mut defined = 0;
    for spec in crate::games() {
        let Some(text) = grundy_games::definition(spec.name) else { continue };
        let (file, mut rng, mut truth) =
            (RuleFile::parse(spec.name, text).unwrap(), Rng::with_seed(1), Truth::default());
        for _ in 0..25 {
            let position = crate::sample(spec, &mut rng);
            let (own, built_in) = (file.position(&position).unwrap(), truth::parse(&position));
            let (by_rule, by_game) =
                (options(&*internals::summands(&own)[0].game), options(&*built_in[0].game));
            // One position may print in two ways, as a bar of Chomp does, so the options are told by their values.
            let mut values = |options: BTreeSet<Vec<String>>| {
                let both =
                    |terms| truth::CONVENTIONS.map(|convention| truth.value(&truth::text(terms), convention));
                BTreeSet::from_iter(options.iter().map(|terms| &terms[..]).map(both))
            };
            assert_eq!(values(by_rule), values(by_game), "{position}");
            let value = grundy::solve(&own, &grundy::Query::new()).unwrap().value.unwrap();
            assert_eq!(value, truth.value(&position, Convention::Normal), "{position}");
        }
        defined += 1;
    }
    assert!(defined > 30 || crate::games().len() < grundy_games::all_games().len());
}
