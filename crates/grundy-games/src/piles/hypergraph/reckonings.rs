//! The ways to a value or a move that need a budget.

use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{Convention, Desk, Goal, Reckoning, Result, Sink, Source, Value};
use num_bigint::{BigInt, BigUint};

use super::edges::Edges;
use super::hunt::{Hunt, Step};
use super::packing::Packing;
use super::position::{Law, Position, swapped};
use super::table::{Plan, Table};
use super::theorems::{DECREASING_MISERE, GROUPS};
use super::transversal::{Pace, decreasing};

pub fn all(position: &Position, convention: Convention) -> Vec<Box<dyn Reckoning + '_>> {
    let mut ways: Vec<Box<dyn Reckoning>> = Vec::new();
    if let Some(theorem) = position.source(convention).filter(|_| !matches!(position.law, Law::Moore(_))) {
        ways.push(Box::new(Formula(position, convention, Source::Theorem(theorem))));
    }
    if let Some(parts) = position.parts() {
        ways.extend((convention == Convention::Normal).then(|| Box::new(Groups(parts)) as _));
    } else if let Some(edges) = position.listed().filter(|_| position.verdict() != Some(None)) {
        ways.push(Box::new(Height(position, convention, edges)));
    }
    // Many single tokens make a vast table, of which a search may need little.
    let is_sparse = position.piles.len() > 24 && position.piles.iter().all(|pile| pile.bits() == 1);
    if !position.piles.is_empty() && !(is_sparse && position.listed().is_some()) {
        ways.push(Box::new(Tabulation(position, convention)));
    }
    ways
}

fn hunt(
    position: &Position,
    goal: Goal,
    desk: &Desk,
    to: Sink,
    search: impl FnOnce(&mut Hunt) -> Step,
) -> Result<()> {
    Hunt { board: &position.board, all: goal.all, budget: desk.budget, to }.run(search)
}

/// A formula, whose moves may have to be looked for in very many edges.
struct Formula<'a>(&'a Position, Convention, Source);

impl Reckoning for Formula<'_> {
    fn cost(&self, _: &Desk) -> Result<u64> {
        Ok(1)
    }

    fn value(&mut self, _: &Desk) -> Result<Option<(Value, Source)>> {
        Ok(self.0.formula(self.1).map(|value| (Value::new(value.into_parts().1), self.2)))
    }

    fn moves_to(&mut self, goal: Goal, desk: &Desk, to: Sink) -> Result<Option<Source>> {
        hunt(self.0, goal, desk, to, |hunt| self.0.formula_moves(goal, hunt)).map(|()| Some(self.2))
    }
}

/// The height of asymmetric edges, if they are SG-decreasing.
struct Height<'a>(&'a Position, Convention, &'a [Vec<usize>]);

impl Height<'_> {
    fn source(&self, desk: &Desk) -> Result<Option<Source>> {
        let theorem =
            self.0.verdict().map_or_else(|| decreasing(self.2, &mut Pace::within(desk.budget)), Ok)?;
        Ok(theorem
            .map(|theorem| if self.1 == Convention::Normal { theorem } else { &DECREASING_MISERE })
            .map(Source::Theorem))
    }
}

impl Reckoning for Height<'_> {
    fn cost(&self, _: &Desk) -> Result<u64> {
        Ok(self.2.len() as u64)
    }

    fn value(&mut self, desk: &Desk) -> Result<Option<(Value, Source)>> {
        let Some(source) = self.source(desk)? else { return Ok(None) };
        let height = Packing::new(self.2, desk.budget)?.height(&self.0.piles)?;
        Ok(Some((Value::new(swapped(height, self.1).into_parts().1), source)))
    }

    fn moves_to(&mut self, goal: Goal, desk: &Desk, to: Sink) -> Result<Option<Source>> {
        let Some(source) = self.source(desk)? else { return Ok(None) };
        let (packing, height) =
            (Packing::new(self.2, desk.budget)?, swapped(goal.value.integer().clone().into(), self.1));
        hunt(self.0, goal, desk, to, |hunt| {
            self.2.iter().try_for_each(|edge| packing.moves(&self.0.piles, edge, &height, hunt))
        })?;
        Ok(Some(source))
    }
}

/// The sum of the groups of edges, for a position that is asked about as a whole, as inside a compound.
struct Groups(Vec<Position>);

impl Groups {
    fn values(&self, desk: &Desk) -> Result<(Vec<BigUint>, BigUint)> {
        let value = |part| {
            Ok(desk
                .budget
                .poll()
                .and_then(|()| desk.engine.value(part, Convention::Normal))?
                .integer()
                .clone())
        };
        let values = self.0.iter().map(|part| value(part)).collect::<Result<Vec<_>>>()?;
        let total = values.iter().fold(BigUint::ZERO, |sum, value| sum ^ value);
        Ok((values, total))
    }
}

impl Reckoning for Groups {
    fn cost(&self, desk: &Desk) -> Result<u64> {
        self.0
            .iter()
            .try_fold(0, |sum, part| Ok(desk.engine.cost(part, Convention::Normal)?.saturating_add(sum)))
    }

    fn value(&mut self, desk: &Desk) -> Result<Option<(Value, Source)>> {
        Ok(Some((Value::new(self.values(desk)?.1), Source::Theorem(&GROUPS))))
    }

    fn moves_to(&mut self, goal: Goal, desk: &Desk, to: Sink) -> Result<Option<Source>> {
        let (values, total) = self.values(desk)?;
        let change = total ^ goal.value.integer();
        let mut parts: Vec<_> = self.0.iter().zip(&values).collect();
        // A part is sure to have an option of each smaller value.
        parts.sort_by_cached_key(|&(_, value)| value ^ &change > *value);
        let mut enough = false;
        for (part, value) in parts {
            desk.budget.poll()?;
            desk.engine.moves_to(
                part,
                Goal { value: &Value::new(value ^ &change), ..goal },
                &mut |found| {
                    let flow = if to(found).is_break() || !goal.all { Break(()) } else { Continue(()) };
                    enough = flow.is_break();
                    flow
                },
            )?;
            if enough {
                break;
            }
        }
        Ok(Some(Source::Theorem(&GROUPS)))
    }
}

/// A table, which is kept for other positions with the same edges.
struct Tabulation<'a>(&'a Position, Convention);

impl Tabulation<'_> {
    fn edges(&self) -> Edges {
        self.0
            .listed()
            .map_or_else(|| Edges::Sizes(self.0.sizes.clone()), |edges| Edges::Listed(edges.to_vec()))
    }

    fn with_table<T>(&self, desk: &Desk, work: impl FnOnce(&Table, &[u32]) -> Result<T>) -> Result<T> {
        let (edges, piles, budget) = (self.edges(), self.0.packed()?, desk.budget);
        desk.with_kept(
            &format!("hypergraph {} {edges:?} {}", piles.len(), self.1),
            |kept: &mut Option<Table>| {
                if !kept.as_ref().is_some_and(|table| table.covers(&piles)) {
                    let needed = Plan::new(&edges, piles.clone(), budget)?;
                    let grow =
                        |(&pile, top): (&u32, u32)| if pile > top { pile.max(top + top / 2) } else { top };
                    let wider = kept.take().map(|table| piles.iter().zip(table.tops).map(grow).collect());
                    let wider = wider.and_then(|tops| Plan::new(&edges, tops, budget).ok()).filter(|wider| {
                        wider.cells() / 64 <= needed.cells().max(1 << 14)
                            && wider.bytes() <= budget.room() / 2
                    });
                    let plan = wider.unwrap_or(needed);
                    if plan.bytes() > budget.room() {
                        desk.shelf.clear();
                    }
                    *kept = Some(plan.fill(self.1, budget)?);
                }
                work(kept.as_ref().expect("a table"), &piles)
            },
        )
    }
}

impl Reckoning for Tabulation<'_> {
    fn cost(&self, desk: &Desk) -> Result<u64> {
        let cells = Plan::new(&self.edges(), self.0.packed()?, desk.budget)?.cells();
        Ok((cells as u64).saturating_mul(8))
    }

    fn value(&mut self, desk: &Desk) -> Result<Option<(Value, Source)>> {
        self.with_table(desk, |table, piles| Ok(Some((Value::new(table.value(piles)), Source::Table))))
    }

    fn moves_to(&mut self, goal: Goal, desk: &Desk, to: Sink) -> Result<Option<Source>> {
        self.with_table(desk, |table, piles| {
            let mut tried = 0u64;
            hunt(self.0, goal, desk, to, |hunt| {
                self.0.board.options(piles, |option| {
                    tried += 1;
                    if tried.is_multiple_of(1 << 14) {
                        desk.budget.poll()?;
                    }
                    match *goal.value == u64::from(table.value(option)) {
                        true => {
                            hunt.found(&option.iter().map(|&pile| BigInt::from(pile)).collect::<Vec<_>>())
                        }
                        false => Ok(()),
                    }
                })
            })
        })?;
        Ok(Some(Source::Table))
    }
}
