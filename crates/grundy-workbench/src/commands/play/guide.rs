//! The winning strategy that a certificate holds. It does no search.
//!
//! The winner always moves to a sum whose parts cancel in pairs or have claimed values with the XOR 0. Whatever the
//! answer to that is, it is mirrored, or the claims give a reply that restores the balance.

use std::collections::{BTreeMap, HashMap};

use grundy_check::{Certificate, Claim, Claims};
use grundy_core::{
    AnyGameGraph, Budget, DynRuleset, Error, GameGraph, Height, Key, Normalisation, Options, Result, Summand,
};
use num_traits::ToPrimitive;

use super::{MAX_LISTED, Step};
use crate::{Convention, Position, Solver};

const MAX_PARTS: usize = 4096;

/// A Nim heap plus parts, each with the index of its tree.
#[derive(Clone, Default)]
pub struct State {
    heap: u32,
    parts: Vec<(usize, u128)>,
}

/// A tree, whatever the width of its keys.
trait Keyed {
    /// The options of a key, or with none the start.
    fn list(&self, key: Option<u128>, budget: &Budget) -> Result<Vec<(u32, Vec<u128>)>>;
    /// The start, with any reductions.
    fn reduced(&self, budget: &Budget) -> Result<(u32, Vec<u128>)>;
    /// The position with these words, if the tree has it.
    fn find(&self, words: &[u64], budget: &Budget) -> Result<Option<(u32, Vec<u128>)>>;
    fn words(&self, key: u128) -> Vec<u64>;
    fn text(&self, key: u128) -> String;
    fn is_end(&self, key: u128) -> bool;
}

impl<K: Key> Keyed for Box<dyn GameGraph<K>> {
    fn list(&self, key: Option<u128>, budget: &Budget) -> Result<Vec<(u32, Vec<u128>)>> {
        let mut options = Options::new(budget);
        match key {
            Some(key) => self.expand(K::from_bits(key), &mut options)?,
            None => self.start(false, &mut options)?,
        }
        let widened = |(nimber, parts): (u32, Vec<K>)| (nimber, parts.into_iter().map(Into::into).collect());
        Ok(options.gathered()?.0.into_iter().map(widened).collect())
    }

    fn reduced(&self, budget: &Budget) -> Result<(u32, Vec<u128>)> {
        let mut start = Options::new(budget);
        self.start(true, &mut start)?;
        Ok((start.nimbers()[0], start.keys().iter().map(|&key| key.into()).collect()))
    }

    fn text(&self, key: u128) -> String {
        self.show(K::from_bits(key))
    }

    fn is_end(&self, key: u128) -> bool {
        self.height(K::from_bits(key)) == Height::Zero
    }

    fn find(&self, words: &[u64], budget: &Budget) -> Result<Option<(u32, Vec<u128>)>> {
        let mut found = Options::new(budget);
        let is_known = self.locate(words, &mut found)?;
        Ok(is_known.then(|| (found.nimbers()[0], found.keys().iter().map(|&key| key.into()).collect())))
    }

    fn words(&self, key: u128) -> Vec<u64> {
        let mut words = Vec::new();
        self.export(K::from_bits(key), &mut words);
        words
    }
}

fn claimed_value(words: &[u64], claims: &Claims) -> Option<u32> {
    claims.on(words).find_map(|(_, claim)| if let Claim::Is(value) = claim { Some(value) } else { None })
}

fn keyed(rules: &dyn DynRuleset, hooks: Normalisation, budget: &Budget) -> Result<Box<dyn Keyed>> {
    Ok(match rules.tree(hooks, crate::solver::simd(), budget)? {
        AnyGameGraph::Narrow(tree) => Box::new(tree),
        AnyGameGraph::Wide(tree) => Box::new(tree),
    })
}

pub struct Guide {
    pub certificate: Certificate,
    /// Each tree, and its term of the certificate unless its copies cancel.
    trees: Vec<(Box<dyn Keyed>, Option<usize>)>,
    newest_form: u32,
    /// Whether the parts of the claims are no positions of the notation, as those of a game on cells are not.
    has_unnamed_parts: bool,
    pub state: State,
    /// Its moves, and the first that wins.
    listed: Vec<(Step, State)>,
    pub winning: Option<Step>,
}

impl Guide {
    /// The certificate has been checked, and this is its position.
    pub fn new(certificate: Certificate, position: &Position, budget: &Budget) -> Result<Self> {
        let (statement, sum) = (&certificate.statement, &position.summands);
        let forms = statement.trust.forms(sum, budget)?;
        let has_unnamed_parts =
            sum.iter().zip(&forms).any(|(own, &form)| !own.game.is_built_in() && form > 1);
        if has_unnamed_parts && !matches!(&sum[..], [only] if only.copies.bits() == 1) {
            return Err(Error::input(
                "a sum that holds a game on cells cannot be played from this certificate",
            )
            .with_hint("write the certificate with --strict, or play without one"));
        }
        let terms = grundy_check::terms(sum, &forms, statement.convention)?;
        let games = match statement.convention {
            Convention::Misere => vec![(terms[0].rules(budget)?, Some(1), Some(0))],
            Convention::Normal => {
                let game = |(alone, &form): (&[Summand], &u32)| {
                    let term = terms.iter().position(|term| std::ptr::eq(term.summands, alone));
                    Ok((alone[0].game.rules(&budget.for_proof(form))?, alone[0].copies.to_usize(), term))
                };
                sum.chunks(1)
                    .zip(&forms)
                    .filter(|(alone, _)| alone[0].copies.bits() > 0)
                    .map(game)
                    .collect::<Result<_>>()?
            }
        };
        let (mut trees, mut state) = (Vec::new(), State::default());
        for (rules, copies, term) in games {
            let tree = keyed(&*rules, statement.hooks(), budget)?;
            let (nimber, parts) = tree.list(None, budget)?.remove(0);
            let copies = copies.filter(|&copies| copies <= MAX_PARTS && state.parts.len() <= MAX_PARTS);
            for _ in 0..copies.ok_or_else(|| {
                Error::budget(format!("a game from a certificate has at most {MAX_PARTS} parts"))
            })? {
                state.heap ^= nimber;
                state.parts.extend(parts.iter().map(|&part| (trees.len(), part)));
            }
            trees.push((tree, term));
        }
        let newest_form = forms.iter().copied().max().unwrap_or(1);
        Ok(Self {
            certificate,
            trees,
            newest_form,
            has_unnamed_parts,
            state,
            listed: Vec::new(),
            winning: None,
        })
    }

    /// A state in the notation.
    fn text(&self, State { heap, parts }: &State) -> String {
        let parts = parts.iter().map(|&(tree, key)| self.trees[tree].0.text(key)).filter(|text| text != "0");
        let all = Vec::from_iter(parts.chain((*heap > 0).then(|| format!("nim({heap})"))));
        if all.is_empty() { "0".into() } else { all.join(" + ") }
    }

    fn is_balanced(&self, state: &State) -> bool {
        let mut is_odd = BTreeMap::new();
        state.parts.iter().for_each(|&part| *is_odd.entry(part).or_insert(false) ^= true);
        let sum =
            is_odd.into_iter().filter(|&(_, is_odd)| is_odd).try_fold(state.heap, |sum, ((tree, key), _)| {
                let (tree, term) = &self.trees[tree];
                Some(sum ^ claimed_value(&tree.words(key), &self.certificate.terms[(*term)?].1)?)
            });
        sum == Some(0)
    }

    /// The options of the present state, each as the sum that it prints as.
    fn options(&self, budget: &Budget) -> Result<Vec<(Step, State)>> {
        let (State { heap, parts }, mut lease) = (&self.state, budget.empty_lease());
        let mut states = Vec::from_iter((0..*heap).map(|heap| State { heap, parts: parts.clone() }));
        for (place, &(tree, key)) in
            parts.iter().enumerate().filter(|(place, part)| !parts[..*place].contains(part))
        {
            let options = self.trees[tree].0.list(Some(key), budget)?.into_iter();
            // Misère play adds a last move to each end, which is no move of the game.
            let is_normal = self.certificate.statement.convention == Convention::Normal;
            for (nimber, keys) in options.filter(|(_, keys)| is_normal || !keys.is_empty()) {
                let new = Vec::from_iter(keys.into_iter().map(|key| (tree, key)));
                lease.grow(size_of_val(&parts[..]) + size_of_val(&new[..]) + 200)?;
                states.push(State {
                    heap: heap ^ nimber,
                    parts: [&parts[..place], &new, &parts[place + 1..]].concat(),
                });
            }
        }
        let worded = |state| {
            let text = self.text(&state);
            lease.grow(4 * text.len()).and(budget.poll()).map(|()| ((format!("move to {text}"), text), state))
        };
        states.into_iter().map(worded).collect()
    }

    /// The same for two texts that the certificate takes for one position.
    /// `as_written` is for a text that the certificate has printed, and that might be turned or renumbered if it were read.
    fn shape(&self, text: &str, as_written: bool, solver: &Solver) -> Option<(u32, Vec<String>)> {
        let (statement, budget) = (&self.certificate.statement, solver.engine.budget());
        let hooks = statement.hooks().min(if statement.convention == Convention::Normal {
            Normalisation::All
        } else {
            Normalisation::KeepTree
        });
        let (mut heap, mut texts) = (0, Vec::new());
        for Summand { copies, game } in solver.parse(text).ok()?.summands {
            let form = self.newest_form.min(game.normal_forms(budget).ok()?);
            let tree = keyed(&*game.rules(&budget.for_proof(form)).ok()?, hooks, budget).ok()?;
            let (nimber, parts) = tree
                .reduced(budget)
                .ok()
                .filter(|start| !as_written || start.1.len() + usize::from(start.0 != 0) <= 1)?;
            for _ in 0..copies.to_usize().filter(|&copies| copies <= MAX_PARTS)? {
                heap ^= nimber;
                let text = |&part| if as_written { game.call().to_string() } else { tree.text(part) };
                texts.extend(parts.iter().filter(|&&part| !tree.is_end(part)).map(text));
            }
        }
        texts.sort();
        Some((heap, texts))
    }

    /// The moves of the position as its game words them, if each can be found among the options and none that wins is lost.
    fn matched(
        &self,
        options: &[(Step, State)],
        position: &Position,
        solver: &Solver,
    ) -> Option<Vec<(Step, State)>> {
        let (steps, _) =
            position.some_moves(MAX_LISTED, solver.engine.budget()).ok().filter(|(_, complete)| *complete)?;
        let (winning, others): (Vec<_>, Vec<_>) =
            options.iter().partition(|(_, state)| self.is_balanced(state));
        let shapes = others.iter().chain(&winning).flat_map(|((_, text), state)| {
            [false, true].map(|as_written| Some((self.shape(text, as_written, solver)?, state)))
        });
        let by_shape: HashMap<_, _> = shapes.flatten().collect();
        let find = |step: Step| {
            by_shape.get(&self.shape(&step.1, false, solver)?).map(|&state| (step, state.clone()))
        };
        let found = steps.into_iter().map(find);
        if winning.is_empty() {
            return found.collect();
        }
        // The engine needs only one.
        found.flatten().find(|(_, state)| self.is_balanced(state)).map(|found| vec![found])
    }

    /// The moves of the position, each with the parts of what it leaves. Those have claims however play has come to them.
    fn located(&self, position: &Position, solver: &Solver) -> Result<Vec<(Step, State)>> {
        let (budget, convention) = (solver.engine.budget(), self.certificate.statement.convention);
        let locate = |step: Step| {
            let summands = solver.parse(&step.1).map_err(crate::Error::into_cause)?.summands;
            let Some(term) = grundy_check::terms(&summands, &[1], convention)?.pop() else {
                return Ok((step, State::default()));
            };
            let plain = keyed(&*term.rules(budget)?, Normalisation::None, budget)?;
            let words = plain.words(plain.list(None, budget)?[0].1[0]);
            let (heap, parts) = self.trees[0].0.find(&words, budget)?.ok_or_else(grundy_core::no_position)?;
            Ok((step, State { heap, parts: parts.into_iter().map(|part| (0, part)).collect() }))
        };
        position
            .some_moves(1 << 20, budget)
            .map_err(crate::Error::into_cause)?
            .0
            .into_iter()
            .map(locate)
            .collect()
    }

    /// Lists the moves of the present state, which stands for this position. Says whether they lead to simpler sums instead.
    pub fn moves(&mut self, position: &Position, solver: &Solver) -> Result<(Vec<Step>, bool)> {
        let options = if self.has_unnamed_parts { Vec::new() } else { self.options(solver.engine.budget())? };
        let matched = match self.has_unnamed_parts {
            true => Some(self.located(position, solver)?),
            false => self.matched(&options, position, solver),
        };
        let is_simplified = matched.is_none();
        self.listed = matched.unwrap_or(options);
        let winning = self.listed.iter().position(|(_, state)| self.is_balanced(state));
        // Two states can print alike, so the one that wins goes first.
        winning.iter().for_each(|&place| self.listed.swap(0, place));
        self.winning = winning.map(|_| self.listed[0].0.clone());
        Ok((self.listed.iter().map(|(step, _)| step.clone()).collect(), is_simplified))
    }

    /// Makes one of the listed moves.
    pub fn follow(&mut self, step: &Step) {
        self.state = self.listed.iter().find(|(listed, _)| listed == step).expect("a listed move").1.clone();
    }
}
