//! A position, and the theorem that fits the part of it that can still move.
//!
//! Edges with an empty pile are dropped first, and then piles in no edge. So `exact_nim(0,a,b,c,d,k=2)` has the
//! formula for four piles.

use std::sync::{Arc, OnceLock};

use grundy_core::{
    Algorithm, Budget, Call, Convention, DynRuleset, Finding, Game, Goal, Limits, Result, Sink, TameKind,
    Theorem, Value, WithStart,
};
use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::edges::{Edges, groups, holds, renumber, spectrum};
use super::hunt::{Hunt, Step};
use super::rules::{Board, Form, Written};
use super::theorems::*;
use super::transversal::{Pace, decreasing};
use super::{algorithms, moore, symmetric};
use crate::searchable;

/// What the shape of the edges says of the values.
#[derive(Clone, Copy)]
pub enum Law {
    Nim,
    /// Moore's Nim for this k, from 2 to n - 2.
    Moore(usize),
    /// The edges are symmetric, and the value is the height.
    Height(&'static Theorem),
    /// The edges are symmetric, and the Jenkyns-Mayberry formula holds.
    Jm(&'static Theorem),
    /// The edges are symmetric, and nothing is known.
    Open,
    Asymmetric,
}

impl Law {
    fn of(sizes: &[usize], n: usize) -> Self {
        match (sizes, symmetric::balance(sizes)) {
            ([] | [1], _) => Law::Nim,
            ([_], Some(balance)) if balance > n => Law::Height(&EXACT_NARROW),
            (_, Some(balance)) if balance > n => Law::Height(&SYMMETRIC_DECREASING),
            ([_], Some(balance)) if balance == n => Law::Jm(&EXACT_HALF),
            ([1, ..], Some(balance)) if balance == n => Law::Jm(&PROPER_JM),
            (_, Some(balance)) if balance == n => Law::Jm(&SYMMETRIC_JM),
            ([1, .., k], Some(_)) => Law::Moore(*k),
            _ => Law::Open,
        }
    }
}

pub struct Position {
    pub(super) board: Arc<Board>,
    /// The piles in play. None is empty, and they ascend if the edges are symmetric.
    pub(super) piles: Vec<BigInt>,
    /// The sizes of the edges, if those are symmetric.
    pub(super) sizes: Vec<usize>,
    pub(super) law: Law,
    /// It is one group of edges of the position that was written.
    is_part: bool,
    verdict: OnceLock<Option<Option<&'static Theorem>>>,
}

/// Takes a value of an SG-decreasing game from normal play to this convention, or back.
pub fn swapped(value: BigInt, convention: Convention) -> BigInt {
    if convention == Convention::Misere && value.bits() <= 1 { 1 - value } else { value }
}

impl Position {
    pub fn new(piles: Vec<BigUint>, form: Form) -> Self {
        let written = Arc::new(Written { piles, form });
        let is_open = |place: &usize| !written.piles[*place].is_zero();
        let mut places: Vec<usize> = (0..written.piles.len()).filter(is_open).collect();
        let (n, word) = (places.len(), |k: &BigUint| k.to_usize().unwrap_or(usize::MAX));
        let sizes: Vec<usize> = match &written.form {
            Form::Moore(k) => (1..=word(k).min(n)).collect(),
            Form::Exact(k) => Some(word(k)).into_iter().filter(|&k| k <= n).collect(),
            Form::Proper => (1..written.piles.len().min(n + 1)).collect(),
            Form::Hypergraph(edges) => {
                let (places, edges) = renumber(edges.iter().filter(|edge| edge.iter().all(is_open)));
                return Self::on(Board { written, places, edges: Edges::Listed(edges) }, false);
            }
        };
        if sizes.is_empty() {
            places.clear();
        }
        Self::on(Board { written, places, edges: Edges::Sizes(sizes) }, false)
    }

    fn on(mut board: Board, is_part: bool) -> Self {
        let sizes = match &board.edges {
            Edges::Sizes(sizes) => Some(sizes.clone()),
            Edges::Listed(edges) => spectrum(edges, board.places.len()),
        };
        if sizes.is_some() {
            board.places.sort_by_key(|&place| &board.written.piles[place]);
        }
        let piles: Vec<BigInt> =
            board.places.iter().map(|&place| board.written.piles[place].clone().into()).collect();
        let law = sizes.as_ref().map_or(Law::Asymmetric, |sizes| Law::of(sizes, piles.len()));
        let (board, sizes) = (Arc::new(board), sizes.unwrap_or_default());
        Self { board, piles, sizes, law, is_part, verdict: OnceLock::new() }
    }

    /// The piles in play as machine words.
    pub(super) fn packed(&self) -> Result<Vec<u32>> {
        self.piles.iter().map(|pile| Ok(searchable(pile.magnitude())? as u32)).collect()
    }

    /// The edges, if they are not symmetric.
    pub(super) fn listed(&self) -> Option<&[Vec<usize>]> {
        match (&self.board.edges, self.law) {
            (Edges::Listed(edges), Law::Asymmetric) => Some(edges),
            _ => None,
        }
    }

    /// Whether a theorem makes asymmetric edges SG-decreasing, if that is quick to tell.
    pub(super) fn verdict(&self) -> Option<Option<&'static Theorem>> {
        let tell = || self.listed().map_or(Some(None), |edges| decreasing(edges, &mut Pace::brief()).ok());
        *self.verdict.get_or_init(tell)
    }

    /// For asymmetric edges that are quickly seen to be SG-decreasing: why, and whether the height is 1.
    fn falls(&self) -> Option<(&'static Theorem, bool)> {
        let (theorem, edges) = (self.verdict()??, self.listed()?);
        let clash =
            |a: &[usize], b: &[usize]| a.iter().any(|pile| holds(b, pile) && self.piles[*pile].bits() == 1);
        Some((theorem, edges.iter().all(|a| edges.iter().all(|b| clash(a, b)))))
    }

    /// The groups of edges, if there are several.
    pub(super) fn parts(&self) -> Option<Vec<Position>> {
        let part = |group: Vec<&Vec<usize>>| {
            let (piles, edges) = renumber(group.into_iter());
            let places = piles.into_iter().map(|pile| self.board.places[pile]).collect();
            Self::on(Board { written: self.board.written.clone(), places, edges: Edges::Listed(edges) }, true)
        };
        let groups = groups(self.listed()?, self.piles.len());
        (groups.len() > 1).then(|| groups.into_iter().map(part).collect())
    }

    /// The k for which this is Moore's Nim, unless that is SG-decreasing by another theorem.
    fn moore(&self) -> Option<usize> {
        match self.law {
            Law::Nim => Some(1),
            Law::Moore(k) => Some(k),
            Law::Jm(_) if self.sizes[0] == 1 => Some(self.sizes.len()),
            _ => None,
        }
    }

    /// The theorem on the values of symmetric edges.
    pub(super) fn source(&self, convention: Convention) -> Option<&'static Theorem> {
        Some(match (self.law, convention) {
            (Law::Nim, Convention::Normal) => NIM,
            (Law::Nim, _) => NIM_MISERE,
            (Law::Moore(_), Convention::Normal) => &MOORE_LOW,
            (Law::Height(theorem) | Law::Jm(theorem), Convention::Normal) => theorem,
            (Law::Height(theorem), _) if *theorem == EXACT_NARROW => theorem,
            (Law::Height(_), _) => &DECREASING_MISERE,
            _ => self.moore().map(|_| &MOORE_MISERE)?,
        })
    }

    /// The value by [`source`](Self::source), if that gives it.
    pub(super) fn formula(&self, convention: Convention) -> Option<BigInt> {
        self.source(convention)?;
        let normal = match self.law {
            Law::Height(_) => {
                return Some(swapped(symmetric::height(&self.piles, self.sizes[0]), convention));
            }
            Law::Jm(_) => symmetric::jenkyns_mayberry(&self.piles, self.sizes[0]),
            Law::Moore(k) => moore::low_value(&self.piles, k)?.into(),
            _ => self.piles.iter().fold(BigInt::ZERO, |sum, pile| sum ^ pile),
        };
        Some(if moore::all_small(&self.piles) { swapped(normal, convention) } else { normal })
    }

    /// Gives the options that [`source`](Self::source) finds. In Moore's Nim the goal must be 0 or 1.
    pub(super) fn formula_moves(&self, goal: Goal, hunt: &mut Hunt) -> Step {
        let (piles, value) = (&self.piles, BigInt::from(goal.value.integer().clone()));
        let own = self.formula(goal.convention);
        match (self.law, self.moore().zip(value.to_usize().filter(|&value| value <= 1))) {
            _ if own.as_ref() == Some(&value) => Ok(()),
            (_, Some((k, low))) if goal.convention == Convention::Misere => {
                moore::misere_moves(piles, k, low, hunt)
            }
            (_, Some((k, low))) => moore::moves(piles, k, low, |_| true, hunt),
            (Law::Height(_), _) => {
                symmetric::moves(piles, &self.sizes, false, &swapped(value, goal.convention), hunt)
            }
            (Law::Jm(_), _) => symmetric::moves(piles, &self.sizes, true, &value, hunt),
            _ => {
                let change = piles.iter().fold(value, |sum, pile| sum ^ pile);
                (0..piles.len()).filter(|&pile| piles[pile].bit(change.bits() - 1)).try_for_each(|pile| {
                    let mut option = piles.clone();
                    option[pile] ^= &change;
                    hunt.found(&option)
                })
            }
        }
    }

    /// Whether [`formula_moves`](Self::formula_moves) serves this goal, and needs no budget.
    fn is_quick(&self, goal: Goal) -> bool {
        let n = self.piles.len();
        match self.law {
            Law::Nim => true,
            // In misère play many options may be passed over between two that are given.
            _ if self.moore().is_some() && goal.value.integer().bits() <= 1 => {
                !goal.all || goal.convention == Convention::Normal || n <= 64
            }
            Law::Moore(_) => false,
            _ => n <= 8 && self.piles[n - 1].bits() <= 1024,
        }
    }
}

impl Game for Position {
    fn call(&self) -> Call {
        match &self.board.edges {
            Edges::Listed(edges) if self.is_part => {
                Call::new(super::SPEC.name, self.piles.clone()).with("edges", edges.clone())
            }
            _ => self.board.written.form.call(self.board.written.piles.clone()),
        }
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn DynRuleset>> {
        Ok(Box::new(WithStart::<Board>::new(self.board.clone(), self.packed()?)))
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        if let Some((theorem, is_one)) = self.falls() {
            let theorem = if convention == Convention::Normal { theorem } else { &DECREASING_MISERE };
            return Some(if is_one {
                theorem.gives(1 - convention.terminal_value())
            } else {
                theorem.gives_a_win()
            });
        }
        let theorem = self.source(convention)?;
        Some(
            self.formula(convention)
                .map_or(theorem.gives_a_win(), |value| theorem.gives(value.into_parts().1)),
        )
    }

    fn rules_out(&self, value: &Value, convention: Convention) -> Option<&'static Theorem> {
        let is_high = *value == 1 && matches!(self.law, Law::Moore(_)) && self.formula(convention).is_none();
        self.source(convention).filter(|_| is_high)
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        let theorem = self.source(goal.convention).filter(|_| self.is_quick(goal))?;
        let budget = &Budget::new(Limits::with_memory(usize::MAX));
        let hunt = Hunt { board: &self.board, all: goal.all, budget, to };
        hunt.run(|hunt| self.formula_moves(goal, hunt)).expect("a budget with no end");
        Some(theorem)
    }

    fn summands(&self) -> Option<Vec<Box<dyn Game>>> {
        Some(self.parts()?.into_iter().map(|part| Box::new(part) as _).collect())
    }

    fn tame_kind(&self) -> Option<TameKind> {
        let fickle = match (self.law, self.moore()) {
            (_, Some(k)) => moore::all_small(&self.piles) && self.piles.len() % (k + 1) <= 1,
            (Law::Height(_), _) => symmetric::height(&self.piles, self.sizes[0]).bits() <= 1,
            _ => match self.parts() {
                Some(parts) => parts
                    .iter()
                    .try_fold(true, |all, part| Some(all & (part.tame_kind()? == TameKind::Fickle)))?,
                None => self.falls()?.1,
            },
        };
        Some(if fickle { TameKind::Fickle } else { TameKind::Firm })
    }

    fn is_decreasing(&self) -> bool {
        self.piles.len() <= 1 || matches!(self.law, Law::Height(_)) || matches!(self.verdict(), Some(Some(_)))
    }

    fn algorithms(&self, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        algorithms::all(self, convention)
    }
}
