//! A compound of SG-decreasing games is hypergraph Nim on their values.
//!
//! The options of such a game have exactly the smaller values and are SG-decreasing too. So, but for repeated
//! options, it has the game tree of a Nim heap, and the reduction holds in misère play as well.

use std::ops::ControlFlow::Break;
use std::sync::Arc;

use grundy_core::{
    Algorithm, Convention, Finding, Flow, Game, Goal, Move, ProofStatus, Result, Sink, SolveContext, Source,
    Theorem, Value,
};
use num_bigint::BigUint;

use super::Compound;
use super::component::Component;
use crate::piles::hypergraph::hypergraph_nim;

pub const REDUCE: Theorem = Theorem {
    id: "compound/reduce",
    statement: "If every move in every component lowers its value, the compound is hypergraph Nim on those values, with the same edges.",
    status: ProofStatus::Proved,
};

pub const CONVERSE: Theorem = Theorem {
    id: "compound/converse",
    statement: "A game is SG-decreasing exactly when selective(q,nim(k)) has the value of q plus k, for every k and every position q of it.",
    status: ProofStatus::Proved,
};

pub fn heaps(compound: &Compound, values: Vec<BigUint>) -> Arc<dyn Game> {
    hypergraph_nim(values, compound.edges.iter().flat_map(|edges| edges.iter().cloned()).collect())
}

/// The values of the components, if all are SG-decreasing.
pub fn values(compound: &Compound, context: &SolveContext) -> Result<Option<Vec<BigUint>>> {
    let decreasing = compound.components.iter().all(Component::is_decreasing);
    decreasing
        .then(|| compound.components.iter().map(|component| component.value(context)).collect())
        .transpose()
}

/// For each component whose value changes, its moves to the new value.
pub fn changes<'a>(
    components: impl Iterator<Item = (usize, &'a Component)>,
    before: &[BigUint],
    after: &[BigUint],
    all: bool,
    context: &SolveContext,
) -> Result<Vec<(usize, Vec<Move>)>> {
    let changed = components.zip(before.iter().zip(after)).filter(|(_, (before, after))| before != after);
    changed
        .map(|((index, component), (_, after))| Ok((index, component.moves_to(after, all, context)?)))
        .collect()
}

/// Turns the moves in hypergraph Nim that `find` gives into moves in the compound.
fn lifted<T>(
    compound: &Compound,
    values: &[BigUint],
    all: bool,
    context: &SolveContext,
    to: Sink,
    find: impl FnOnce(Sink) -> Result<T>,
) -> Result<T> {
    let mut stopped = Ok(());
    let found = find(&mut |option: Move| -> Flow {
        let piles =
            option.to.0[0].call.args.iter().take(values.len()).map(|pile| pile.data.natural("a pile"));
        let lists = piles
            .collect::<Result<Vec<_>>>()
            .and_then(|piles| changes(compound.components.iter().enumerate(), values, &piles, all, context));
        lists.map_err(|error| stopped = Err(error)).map_or(Break(()), |lists| compound.play_all(&lists, to))
    })?;
    stopped.map(|()| found)
}

pub fn finding(
    compound: &Compound,
    convention: Convention,
    context: &SolveContext,
) -> Result<Option<Finding>> {
    let finding = values(compound, context)?.and_then(|values| heaps(compound, values).theorem(convention));
    Ok(finding.map(|finding| Finding { by: &REDUCE, ..finding }))
}

pub fn moves_by_theorem(
    compound: &Compound,
    goal: Goal,
    context: &SolveContext,
    to: Sink,
) -> Result<Option<&'static Theorem>> {
    let Some(values) = values(compound, context)? else { return Ok(None) };
    let game = heaps(compound, values.clone());
    lifted(compound, &values, goal.all, context, to, |to| Ok(game.moves_to(goal, to).map(|_| &REDUCE)))
}

struct Reduced<'a>(&'a Compound, Convention);

pub fn algorithm(compound: &Compound, convention: Convention) -> Option<Box<dyn Algorithm + '_>> {
    let applies = compound.edges.is_some() && compound.components.iter().all(Component::is_decreasing);
    applies.then(|| Box::new(Reduced(compound, convention)) as _)
}

impl Algorithm for Reduced<'_> {
    fn cost(&self, context: &SolveContext) -> Result<u64> {
        let values: Option<Vec<BigUint>> = self.0.components.iter().map(Component::known_heap).collect();
        values.map_or(Ok(1), |values| context.engine.cost(&*heaps(self.0, values), self.1))
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        let value =
            values(self.0, context)?.map(|values| context.engine.value(&*heaps(self.0, values), self.1));
        Ok(value.transpose()?.map(|value| (value, Source::Theorem(&REDUCE))))
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        let Some(values) = values(self.0, context)? else { return Ok(None) };
        let game = heaps(self.0, values.clone());
        lifted(self.0, &values, goal.all, context, to, |to| context.engine.moves_to(&*game, goal, to))?;
        Ok(Some(Source::Theorem(&REDUCE)))
    }
}
