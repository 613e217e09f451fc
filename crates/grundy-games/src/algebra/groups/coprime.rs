//! The group game on a product whose parts have coprime orders.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::OnceLock;

use grundy_core::{Budget, Convention, Data, Goal, Move, ProofStatus, Result, SolveContext, Theorem, Value};
use num_bigint::BigUint;
use num_traits::One;

use super::element::Element;
use super::finite::Finite;
use super::group::{Group, Kind};
use super::position::{Picks, Position, Setting};
use crate::algebra::factor::{factors, gcd};
use crate::algebra::once;

/// Powers of (g,h) give (g,1) and (1,h), so a move is a move in one part or in both. From parts that are all P, every move
/// spoils one. From any others, the winning moves are those that mend each N part and leave the rest.
pub const COPRIME: Theorem = Theorem {
    id: "group/coprime",
    statement: "If G and H have coprime orders, G x H is a normal P-position exactly when both are.",
    status: ProofStatus::Derived,
};

/// Factors whose orders are coprime to those of the others.
pub struct Block {
    places: Vec<usize>,
    group: Group,
    game: Position,
    lost: OnceLock<bool>,
}

/// The order of a group that can be listed.
pub fn listed_order(group: &Group, budget: &Budget) -> Result<BigUint> {
    Ok(Finite::new(group, budget)?.order.into())
}

/// The primes of an order: those of `number`, and all up to `factorial`.
#[derive(Clone)]
struct Primes {
    number: BigUint,
    factorial: BigUint,
}

impl Primes {
    fn of(group: &Group, budget: &Budget) -> Result<Self> {
        let one = Self { number: BigUint::one(), factorial: BigUint::one() };
        match (group.order(), &group.kind) {
            (Some(number), _) => Ok(Self { number, ..one }),
            (_, Kind::Symmetric { points, .. }) => Ok(Self { factorial: points.clone(), ..one }),
            (_, Kind::Product(factors)) => factors.iter().try_fold(one, |all, factor| {
                budget.poll()?;
                Ok(all.with(Self::of(factor, budget)?))
            }),
            _ => Ok(Self { number: listed_order(group, budget)?, ..one }),
        }
    }

    fn with(self, other: Self) -> Self {
        Self { number: self.number * other.number, factorial: self.factorial.max(other.factorial) }
    }

    fn meets(&self, other: &Self, budget: &Budget) -> Result<bool> {
        let reaches = |a: &Self, b: &Self| -> Result<bool> {
            Ok(!a.factorial.is_one()
                && (!b.factorial.is_one()
                    || factors(&b.number, budget)?.keys().any(|prime| *prime <= a.factorial)))
        };
        Ok(!gcd(&self.number, &other.number, budget)?.is_one()
            || reaches(self, other)?
            || reaches(other, self)?)
    }
}

pub fn blocks(setting: &Setting, budget: &Budget) -> Result<Vec<Block>> {
    let Kind::Product(factors) = &setting.group.kind else { return Ok(Vec::new()) };
    let mut parts: Vec<(Primes, Vec<usize>)> = Vec::new();
    for (place, factor) in factors.iter().enumerate() {
        let (mut primes, mut places) = (Primes::of(factor, budget)?, vec![place]);
        for index in (0..parts.len()).rev() {
            budget.poll()?;
            if parts[index].0.meets(&primes, budget)? {
                let (more_primes, more_places) = parts.swap_remove(index);
                (primes, places) = (primes.with(more_primes), [more_places, places].concat());
            }
        }
        parts.push((primes, places));
    }
    let block = |(_, places): (Primes, Vec<usize>)| {
        let project = |element: &Element| match (element, &places[..]) {
            (Element::Tuple(parts), &[only]) => parts[only].clone(),
            (Element::Tuple(parts), _) => {
                Element::Tuple(places.iter().map(|&place| parts[place].clone()).collect())
            }
            _ => unreachable!("an element of a product"),
        };
        let group = match places[..] {
            [only] => factors[only].clone(),
            _ => Group::product(places.iter().map(|&place| factors[place].clone()).collect()),
        };
        let chosen = setting.chosen.iter().map(project).collect();
        let game = Position::new(Setting { span: setting.span, group: group.clone(), chosen });
        Block { places, group, game, lost: OnceLock::new() }
    };
    Ok(parts.into_iter().map(block).collect())
}

impl Block {
    fn is_lost(&self, context: &SolveContext) -> Result<bool> {
        once(&self.lost, || context.engine.has(&self.game, Convention::Normal, &Value::default())).copied()
    }

    /// The winning elements, or the identity alone if the block must be left as it is.
    fn mending(&self, goal: Goal, context: &SolveContext) -> Result<Vec<Element>> {
        if self.is_lost(context)? {
            return Ok(vec![Element::identity(&self.group)]);
        }
        let mut moves = Vec::new();
        context.engine.moves_to(&self.game, goal, &mut |found: Move| {
            moves.push(found.to);
            if goal.all { Continue(()) } else { Break(()) }
        })?;
        let picked = |to: &grundy_core::Sum| match to.0[0].call.args.last().map(|chosen| &chosen.data) {
            Some(Data::List(chosen)) => Element::read(&self.group, &chosen[chosen.len() - 1]),
            _ => unreachable!("a move adds to `chosen`"),
        };
        moves.iter().map(picked).collect()
    }
}

pub fn is_lost(blocks: &[Block], context: &SolveContext) -> Result<bool> {
    blocks.iter().try_fold(true, |lost, block| Ok(block.is_lost(context)? && lost))
}

pub fn winning_moves(blocks: &[Block], goal: Goal, context: &SolveContext, to: Picks) -> Result<()> {
    if is_lost(blocks, context)? {
        return Ok(());
    }
    let choices: Vec<_> = blocks.iter().map(|block| block.mending(goal, context)).collect::<Result<_>>()?;
    let mut picks = vec![0; blocks.len()];
    loop {
        let mut parts: Vec<(usize, Element)> = Vec::new();
        for ((block, choice), &pick) in blocks.iter().zip(&choices).zip(&picks) {
            match (&block.places[..], choice[pick].clone()) {
                ([_, _, ..], Element::Tuple(several)) => {
                    parts.extend(block.places.iter().copied().zip(several))
                }
                (places, only) => parts.push((places[0], only)),
            }
        }
        parts.sort_by_key(|part| part.0);
        let flow = to(Element::Tuple(parts.into_iter().map(|part| part.1).collect()));
        let next = (0..picks.len()).find(|&index| picks[index] + 1 < choices[index].len());
        let Some(index) = next.filter(|_| flow.is_continue()) else { return Ok(()) };
        context.budget.poll()?;
        picks[index] += 1;
        picks[..index].fill(0);
    }
}
