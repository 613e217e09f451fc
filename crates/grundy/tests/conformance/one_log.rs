//! Asks many questions of one log, which saves everything. No game may take up another's records.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use grundy_core::{
    AnyGameGraph, Convention, DynRuleset, GameGraph, Key, Limits, Normalisation, ProductGame, Simd,
};
use grundy_engine::{Engine, Moves, Query, Tuning};

use crate::answers::ROUTES;
use crate::memory_log::MemoryLog;
use crate::truth::{self, Truth};

pub struct OneLog(Arc<MemoryLog>);

/// Node Kayles on a path or a cycle whose vertices are replaced by small graphs. Few prime quotients serve many of these.
pub fn modular_graph(rng: &mut Rng) -> String {
    let (length, mut edges, mut modules) =
        (rng.usize(5..7), Vec::new(), Vec::<std::ops::Range<usize>>::new());
    for place in 0..length {
        let first = modules.last().map_or(0, |module| module.end);
        let module = first..first + if place % 2 == 0 { rng.usize(2..5) } else { 1 };
        edges.extend(module.clone().flat_map(|u| (first..u).map(move |v| (u, v))).filter(|_| rng.bool()));
        edges.extend(
            modules
                .last()
                .into_iter()
                .flat_map(|last| last.clone().flat_map(|u| module.clone().map(move |v| (u, v)))),
        );
        modules.push(module);
    }
    format!("node_kayles(graph({},{edges:?}))", modules[length - 1].end)
}

impl OneLog {
    pub fn new() -> Self {
        Self(MemoryLog::new(vec![("earlier".into(), Vec::new())], usize::MAX, Duration::ZERO))
    }

    pub fn ask(&mut self, text: &str, truth: &mut Truth, rng: &mut Rng) {
        let summands = truth::parse(text);
        for (route, convention) in [ROUTES[0], *rng.choice(&ROUTES).unwrap()]
            .into_iter()
            .flat_map(|route| truth::CONVENTIONS.map(|c| (route, c)))
        {
            let query = Query::new()
                .convention(convention)
                .method(route.0)
                .pruning(route.1)
                .moves(*rng.choice(&[Moves::None, Moves::One]).unwrap());
            let engine = Engine::new(
                Limits { log: Some(self.0.clone()), ..Limits::with_memory(1 << 30) },
                Tuning::default(),
            );
            let answer = engine
                .remembering(engine.budget().log(), &summands, &query, || engine.solve(&summands, &query))
                .unwrap();
            assert_eq!(answer.value.unwrap(), truth.value(text, convention), "{text} with {query:?}");
            for found in answer.moves.unwrap_or_default() {
                assert_eq!(truth.value(&found.to, convention), 0, "{text} with {query:?}");
            }
        }
    }

    /// Builds the game of each stream from its name alone, and holds some of its facts to the oracle. Gives their number.
    pub fn check_facts(&self, truth: &mut Truth, rng: &mut Rng) -> usize {
        let mut streams = BTreeMap::<String, Vec<u64>>::new();
        for (stream, record) in self.0.saved() {
            streams
                .entry(stream)
                .or_default()
                .extend(record.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes)));
        }
        let check = |(stream, words): (&String, &Vec<u64>)| {
            let [kind @ ("search" | "plain"), convention, name] =
                stream.splitn(3, ' ').collect::<Vec<_>>()[..]
            else {
                return 0;
            };
            // No user can name this one. The values of the modular graphs test it.
            if name.starts_with("node_kayles_with_heaps") {
                return 0;
            }
            let (summands, budget) = (truth::parse(name), truth::budget());
            let (rules, convention): (Box<dyn DynRuleset>, _) = match convention {
                _ if name.starts_with('(') => (
                    Box::new(ProductGame::of(&summands, Convention::Misere, &budget).unwrap()),
                    Convention::Misere,
                ),
                "misere" => (
                    Box::new(ProductGame::alone(
                        summands[0].game.rules(&budget).unwrap(),
                        Convention::Misere,
                    )),
                    Convention::Misere,
                ),
                _ => (summands[0].game.rules(&budget).unwrap(), Convention::Normal),
            };
            let mut check = |position: &str, is_exact: bool, bits: u64| {
                let value = truth.value(position, convention);
                assert!(
                    if is_exact { value == bits } else { value >= 32 || bits >> value & 1 == 0 },
                    "{position} in {stream}"
                );
            };
            match rules
                .tree(
                    if kind == "plain" { Normalisation::None } else { Normalisation::All },
                    Simd::detect(),
                    &budget,
                )
                .unwrap()
            {
                AnyGameGraph::Narrow(tree) => sample_facts(&*tree, words, rng, &mut check),
                AnyGameGraph::Wide(tree) => sample_facts(&*tree, words, rng, &mut check),
            }
        };
        streams.iter().map(check).sum()
    }
}

fn sample_facts<K: Key>(
    tree: &dyn GameGraph<K>,
    mut words: &[u64],
    rng: &mut Rng,
    check: &mut dyn FnMut(&str, bool, u64),
) -> usize {
    let mut facts = Vec::new();
    while let Some(&head) = words.split_off_first() {
        facts.push((head, words.split_off(..(head as u32 >> 7) as usize).unwrap()));
    }
    let sample = rng.choose_multiple(facts, 4);
    sample.iter().for_each(|(head, position)| {
        check(&tree.show(tree.import(position).unwrap()), head & 1 == 1, head >> 32)
    });
    sample.len()
}
