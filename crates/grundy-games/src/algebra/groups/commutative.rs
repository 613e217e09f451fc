//! Products of cyclic groups, in which both games are `abelian_group`.

use std::sync::Arc;

use grundy_core::{Budget, Convention, Goal, ProofStatus, Result, SolveContext, TameKind, Theorem};
use num_bigint::{BigInt, BigUint};

use super::Span;
use super::element::{Element, residue};
use super::group::{Group, Kind};
use super::position::{Picks, Setting, Solved};
use crate::algebra::abelian::{Abelian, Quotient};

pub const GROUP: Theorem = Theorem {
    id: "group/abelian",
    statement: "On a product of cyclic groups, the game is abelian_group on the quotient by the chosen elements.",
    status: ProofStatus::Proved,
};

/// The subgroups above U are those of G/U, and <U,g> is the cyclic subgroup of g there.
pub const SUBGROUP: Theorem = Theorem { id: "subgroup/abelian", status: ProofStatus::Derived, ..GROUP };

/// The orders of the factors, if they are all cyclic.
pub fn orders(group: &Group) -> Option<Vec<BigUint>> {
    match &group.kind {
        Kind::Cyclic(n) => Some(vec![n.clone()]),
        Kind::Product(factors) => Some(factors.iter().map(orders).collect::<Option<Vec<_>>>()?.concat()),
        _ => None,
    }
}

fn coordinates(element: &Element) -> Vec<BigUint> {
    match element {
        Element::Residue(k) => vec![k.clone()],
        Element::Tuple(parts) => parts.iter().flat_map(coordinates).collect(),
        _ => unreachable!("an element of a product of cyclic groups"),
    }
}

fn element(group: &Group, coordinates: &mut impl Iterator<Item = BigInt>) -> Element {
    match &group.kind {
        Kind::Cyclic(n) => {
            Element::Residue(residue(&coordinates.next().expect("a coordinate for each factor"), n))
        }
        Kind::Product(factors) => {
            Element::Tuple(factors.iter().map(|factor| element(factor, coordinates)).collect())
        }
        _ => unreachable!("a product of cyclic groups"),
    }
}

struct Commutative {
    setting: Arc<Setting>,
    quotient: Quotient,
    game: Abelian,
}

pub fn solve(setting: Arc<Setting>, budget: &Budget) -> Result<Box<dyn Solved>> {
    let chosen: Vec<_> = setting.chosen.iter().map(coordinates).collect();
    let quotient = Quotient::new(&orders(&setting.group).expect("cyclic factors"), &chosen, budget)?;
    Ok(Box::new(Commutative { setting, game: Abelian::new(quotient.orders.clone()), quotient }))
}

impl Solved for Commutative {
    fn theorem(&self) -> &'static Theorem {
        if self.setting.span == Span::Normal { &GROUP } else { &SUBGROUP }
    }

    fn is_lost(&self, convention: Convention, budget: &Budget) -> Result<bool> {
        self.game.is_lost(convention, budget)
    }

    fn value(&self, convention: Convention, context: &SolveContext) -> Result<u64> {
        Ok(self.game.value(convention, context)?.0.to_u64().expect("the value of a finite group"))
    }

    fn moves_to(&self, _: u64, goal: Goal, context: &SolveContext, to: Picks) -> Result<bool> {
        let invariants = self.game.invariants(context.budget)?;
        // Only in a cyclic group does a quotient come from a single subgroup.
        if goal.all && invariants.factors.len() > 1 {
            return Ok(false);
        }
        let lift = |option: &[BigUint]| self.quotient.lift(invariants.element(option)).into_iter();
        Ok(self
            .game
            .options(goal, context, &mut |option| to(element(&self.setting.group, &mut lift(option))))?
            .is_some())
    }

    fn tame_kind(&self) -> Option<TameKind> {
        self.game.kind()
    }
}
