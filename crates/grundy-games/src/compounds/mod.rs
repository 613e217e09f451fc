//! Compounds: choose an edge, which is a set of components, and make one move in every component of it.
//!
//! E. Boros, V. Gurvich, N. B. Ho, K. Makino and P. Mursic, "Impartial games with decreasing Sprague-Grundy function
//! and their hypergraph compound". Try `compound(nim(2),nim(3),euclid(5,8),edges=[[0,1],[2]])`.

mod apart;
mod component;
mod extended;
mod product;
mod reduce;
mod selective;

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{
    Algorithm, Args, Budget, Call, Convention, Data, DynRuleset, Finding, Flow, Game, Goal, Move, Param,
    Random, Result, Sink, SolveContext, Spec, TameKind, Theorem,
};

use self::component::Component;
use crate::all_games;
use crate::piles::hypergraph::read_edges;

pub const COMPOUND: Spec = Spec {
    name: "compound",
    forms: &["compound(g0,g1,...,edges=[[0,1],...])"],
    params: &[Param::Many("components"), Param::Required("edges")],
    summary: "move in every game of one listed set",
    rules: "The components are any positions, counted from 0. An edge is a non-empty list of components. A move chooses \
            an edge and makes one move in every component of it, so an edge with a terminal component cannot be chosen.",
    example: "compound(nim(2),nim(3),euclid(5,8),edges=[[0,1],[2]])",
    theorems: &[&reduce::REDUCE, &apart::SUM, &selective::P_POSITIONS, &extended::EXTENDED],
    remarks: &[&reduce::CONVERSE],
    build: |args| {
        let components = components(args)?;
        let edges = read_edges(args.required("edges")?, components.len())?;
        Ok(Arc::new(Compound { components, edges: Some(edges.into()) }))
    },
    sample: |random| {
        if random(7) == 0 {
            return Call::new("compound", sample_extension(random))
                .with("edges", vec![vec![0], vec![1], vec![0, 1]]);
        }
        let components = sample_components(random);
        let (count, sets) = (components.len(), (1 << components.len()) - 2);
        let mut masks: Vec<u64> = (0..=random(2)).map(|_| 1 + random(sets)).collect();
        masks.sort_unstable();
        masks.dedup();
        let edges: Vec<Vec<usize>> =
            masks.into_iter().map(|mask| (0..count).filter(|i| mask >> i & 1 != 0).collect()).collect();
        Call::new("compound", components).with("edges", edges)
    },
};

pub const SELECTIVE: Spec = Spec {
    name: "selective",
    forms: &["selective(g0,g1,...)"],
    params: &[Param::Many("components")],
    summary: "move in as many of the games as you like",
    rules: "The components are any positions, counted from 0. A move chooses one or more of them and makes one move in each.",
    example: "selective(nim(10**18),proper_nim(4,5,6))",
    theorems: &[&selective::SUM, &selective::P_POSITIONS, &extended::EXTENDED, &apart::SUM],
    remarks: extended::TWO_PILES,
    build: |args| Ok(Arc::new(Compound { components: components(args)?, edges: None })),
    sample: |random| match random(3) {
        0 => Call::new("selective", sample_extension(random)),
        _ => Call::new("selective", sample_components(random)),
    },
};

fn sample_extension(random: Random) -> [Call; 2] {
    let piles = [0; 3].map(|_| 1 + random(2));
    [
        Call::new("nim", [random(2)]),
        if random(1) == 0 {
            Call::new("proper_nim", piles)
        } else {
            Call::new("moore_nim", piles).with("k", 2)
        },
    ]
}

fn components(args: &Args) -> Result<Arc<[Component]>> {
    args.call()
        .args
        .iter()
        .filter(|arg| arg.keyword.is_none())
        .map(|arg| arg.read(|data| Component::read(data, args.scope)))
        .collect()
}

/// One to three components with few moves: Nim heaps, sums, and now and then any game, compounds too.
fn sample_components(random: Random) -> Vec<Data> {
    let few_moves = |call: &Call| {
        let rules = Component::read(&call.clone().into(), grundy_core::Scope::EMPTY)
            .and_then(|component| component.rules(&Budget::new(grundy_core::Limits::with_memory(1 << 24))));
        rules.is_ok_and(|rules| rules.breadth(4) < 4)
    };
    let heaps_only = random(1) == 0;
    let mut component = || match random(if heaps_only { 0 } else { 3 }) {
        0 => Call::new("nim", [random(3)]).into(),
        1 => {
            Data::Sum([Call::new("nim", [random(1)]), Call::new("kayles", [random(2)])].into_iter().collect())
        }
        _ => loop {
            let call = (all_games()[random(all_games().len() as u64 - 1) as usize].sample)(random);
            if few_moves(&call) {
                break call.into();
            }
        },
    };
    let all = [component(), component(), component()];
    all[..1 + random(2) as usize].to_vec()
}

#[derive(Clone)]
struct Compound {
    components: Arc<[Component]>,
    /// For a selective compound there is no list: every non-empty set is an edge.
    edges: Option<Arc<[Vec<usize>]>>,
}

impl Compound {
    fn call_of(&self, components: impl IntoIterator<Item = Data>) -> Call {
        match &self.edges {
            Some(edges) => Call::new(COMPOUND.name, components).with("edges", edges.to_vec()),
            None => Call::new(SELECTIVE.name, components),
        }
    }

    /// Whether the theorems of selective compounds are the ones to try: every set is an edge, and no list of
    /// edges on SG-decreasing games says more.
    fn is_selective(&self) -> bool {
        let all_sets = |edges: &[Vec<usize>]| {
            self.components.len() < 32 && edges.len() + 1 == 1 << self.components.len()
        };
        self.edges
            .as_deref()
            .is_none_or(|edges| all_sets(edges) && !self.components.iter().all(Component::is_decreasing))
    }

    /// The move made of these moves in components, which are in order.
    fn play(&self, moves: &[(usize, &Move)]) -> Move {
        let mut components: Vec<Data> = self.components.iter().map(Component::data).collect();
        moves.iter().for_each(|(index, found)| components[*index] = found.to.clone().into_data());
        let words: Vec<String> =
            moves.iter().map(|(index, found)| format!("in component {index}, {}", found.text)).collect();
        Move { text: words.join("; "), to: self.call_of(components).into() }
    }

    /// Gives every way to choose one of the listed moves in each of some components.
    fn play_all(&self, lists: &[(usize, Vec<Move>)], to: Sink) -> Flow {
        let sizes: Vec<usize> = lists.iter().map(|(_, moves)| moves.len()).collect();
        each_choice(&sizes, |choice| {
            to(self.play(
                &lists
                    .iter()
                    .zip(choice)
                    .map(|((index, moves), &chosen)| (*index, &moves[chosen]))
                    .collect::<Vec<_>>(),
            ))
        })
    }
}

/// Gives every list of numbers below `sizes`, with the last one changing fastest.
fn each_choice<B>(
    sizes: &[usize],
    mut each: impl FnMut(&[usize]) -> std::ops::ControlFlow<B>,
) -> std::ops::ControlFlow<B> {
    let (mut choice, mut more) = (vec![0; sizes.len()], !sizes.contains(&0));
    while more {
        each(&choice)?;
        let place = (0..sizes.len()).rfind(|&place| choice[place] + 1 < sizes[place]);
        more = place.is_some();
        if let Some(place) = place {
            choice[place] += 1;
            choice[place + 1..].fill(0);
        }
    }
    Continue(())
}

impl Game for Compound {
    fn call(&self) -> Call {
        self.call_of(self.components.iter().map(Component::data))
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        product::rules(self, budget)
    }

    fn deduce(&self, convention: Convention, context: &SolveContext) -> Result<Option<Finding>> {
        if self.is_selective() {
            selective::finding(self, convention, context)
        } else {
            reduce::finding(self, convention, context)
        }
    }

    fn deduce_moves(&self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<&'static Theorem>> {
        if self.is_selective() {
            selective::moves_to(self, goal, context, to)
        } else {
            reduce::moves_by_theorem(self, goal, context, to)
        }
    }

    fn tame_kind(&self) -> Option<TameKind> {
        let values: Vec<_> = self.components.iter().map(Component::known_heap).collect::<Option<_>>()?;
        match self.edges {
            Some(_) => reduce::heaps(self, values).tame_kind(),
            None => Some(crate::heaps::nim_like::NimSum::of([values.into_iter().sum()]).tame_kind()),
        }
    }

    fn is_decreasing(&self) -> bool {
        // Where a value is not known at once, a large heap stands for it: that asks it of the hypergraph itself.
        let values =
            self.components.iter().map(|component| component.known_heap().unwrap_or(u128::MAX.into()));
        self.components.iter().all(Component::is_decreasing)
            && (self.edges.is_none() || reduce::heaps(self, values.collect()).is_decreasing())
    }

    fn algorithms(&self, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        reduce::algorithm(self, convention).into_iter().chain(apart::algorithm(self, convention)).collect()
    }
}
