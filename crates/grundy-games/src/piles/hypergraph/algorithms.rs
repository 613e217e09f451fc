//! The ways to a value or a move that need a budget.

use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{Algorithm, Convention, Game, Goal, Result, Sink, SolveContext, Source, TameKind, Value};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::edges::Edges;
use super::hunt::{Hunt, Step};
use super::moore::all_small;
use super::packing::Packing;
use super::position::{Law, Position, swapped};
use super::table::{Plan, Table};
use super::theorems::{DECREASING_MISERE, GROUPS};
use super::transversal::{Pace, decreasing};

pub fn all(position: &Position, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
    let mut ways: Vec<Box<dyn Algorithm>> = Vec::new();
    if let Some(theorem) = position.source(convention).filter(|_| !matches!(position.law, Law::Moore(_))) {
        ways.push(Box::new(Formula(position, convention, Source::Theorem(theorem))));
    }
    if let Some(parts) = position.parts() {
        let adds = convention == Convention::Normal || parts.iter().all(|part| part.tame_kind().is_some());
        ways.extend(adds.then(|| Box::new(Groups(parts, convention)) as _));
    } else if let Some(edges) = position.listed().filter(|_| position.verdict() != Some(None)) {
        ways.push(Box::new(Height(position, convention, edges)));
    }
    if !position.piles.is_empty() && !suits_a_search(position) {
        ways.push(Box::new(Tabulation(position, convention)));
    }
    ways
}

/// Many small piles make a vast table, of which a search needs little: it sorts symmetric piles, and meets only the
/// positions that can be reached.
fn suits_a_search(position: &Position) -> bool {
    let (piles, n) = (&position.piles, position.piles.len());
    if position.listed().is_some() {
        return n > 24 && all_small(piles);
    }
    let Some(top) = piles[n - 1].to_u8().map(usize::from) else { return false };
    let binomial = |n: usize, k: usize| (0..k).map(|i| (n - i) as f64 / (i + 1) as f64).product::<f64>();
    let options = |&size: &usize| binomial(n, size) * (top as f64).powi(size as i32);
    let work = || binomial(n + top, top) * position.sizes.iter().map(options).sum::<f64>() * n as f64;
    let cells: f64 = piles.iter().filter_map(ToPrimitive::to_f64).map(|pile| pile + 1.0).product();
    n <= 1000 && work() < cells.min(1e10)
}

fn hunt(
    position: &Position,
    goal: Goal,
    context: &SolveContext,
    to: Sink,
    search: impl FnOnce(&mut Hunt) -> Step,
) -> Result<()> {
    Hunt { board: &position.board, all: goal.all, budget: context.budget, to }.run(search)
}

/// A formula, whose moves may have to be looked for in very many edges.
struct Formula<'a>(&'a Position, Convention, Source);

impl Algorithm for Formula<'_> {
    fn cost(&self, _: &SolveContext) -> Result<u64> {
        Ok(1)
    }

    fn value(&mut self, _: &SolveContext) -> Result<Option<(Value, Source)>> {
        Ok(self.0.formula(self.1).map(|value| (Value::new(value.into_parts().1), self.2)))
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        hunt(self.0, goal, context, to, |hunt| self.0.formula_moves(goal, hunt)).map(|()| Some(self.2))
    }
}

/// The height of asymmetric edges, if they are SG-decreasing.
struct Height<'a>(&'a Position, Convention, &'a [Vec<usize>]);

impl Height<'_> {
    fn source(&self, context: &SolveContext) -> Result<Option<Source>> {
        let theorem =
            self.0.verdict().map_or_else(|| decreasing(self.2, &mut Pace::within(context.budget)), Ok)?;
        Ok(theorem
            .map(|theorem| if self.1 == Convention::Normal { theorem } else { &DECREASING_MISERE })
            .map(Source::Theorem))
    }
}

impl Algorithm for Height<'_> {
    fn cost(&self, _: &SolveContext) -> Result<u64> {
        Ok(self.2.len() as u64)
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        let Some(source) = self.source(context)? else { return Ok(None) };
        let height = Packing::new(self.2, context.budget)?.height(&self.0.piles)?;
        Ok(Some((Value::new(swapped(height, self.1).into_parts().1), source)))
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        let Some(source) = self.source(context)? else { return Ok(None) };
        let (packing, height) =
            (Packing::new(self.2, context.budget)?, swapped(goal.value.integer().clone().into(), self.1));
        hunt(self.0, goal, context, to, |hunt| {
            self.2.iter().try_for_each(|edge| packing.moves(&self.0.piles, edge, &height, hunt))
        })?;
        Ok(Some(source))
    }
}

/// The sum of the groups of edges, where the engine does not split them: inside a compound, and in misère play,
/// where they must be tame.
struct Groups(Vec<Position>, Convention);

impl Groups {
    /// The normal value of each group, and their XOR.
    fn values(&self, context: &SolveContext) -> Result<(Vec<BigUint>, BigUint)> {
        let mut values = Vec::new();
        for part in &self.0 {
            context.budget.poll()?;
            values.push(context.engine.value(part, Convention::Normal)?.integer().clone());
        }
        let total = values.iter().fold(BigUint::ZERO, |sum, value| sum ^ value);
        Ok((values, total))
    }

    /// In misère play, the groups that are firm.
    fn firm(&self) -> Option<Vec<usize>> {
        let is_firm = |&index: &usize| self.0[index].tame_kind() == Some(TameKind::Firm);
        (self.1 == Convention::Misere).then(|| (0..self.0.len()).filter(is_firm).collect())
    }
}

impl Algorithm for Groups {
    fn cost(&self, context: &SolveContext) -> Result<u64> {
        self.0
            .iter()
            .try_fold(0, |sum, part| Ok(context.engine.cost(part, Convention::Normal)?.saturating_add(sum)))
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        let flip = BigUint::from(self.firm().is_some_and(|firm| firm.is_empty()));
        Ok(Some((Value::new(self.values(context)?.1 ^ flip), Source::Theorem(&GROUPS))))
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        let (values, total) = self.values(context)?;
        let change = total ^ goal.value.integer();
        let (mut order, firm): (Vec<usize>, _) = ((0..values.len()).collect(), self.firm());
        // A part is sure to have an option of each smaller value.
        order.sort_by_cached_key(|&index| &values[index] ^ &change > values[index]);
        let mut enough = false;
        for index in order {
            context.budget.poll()?;
            // Beside fickle groups alone, it is the misère value of the option that adds to their normal values.
            let alone = firm.as_ref().is_some_and(|firm| firm.iter().all(|&other| other == index));
            let convention = if alone { Convention::Misere } else { Convention::Normal };
            let goal = Goal { value: &Value::new(&values[index] ^ &change), convention, ..goal };
            context.engine.moves_to(&self.0[index], goal, &mut |found| {
                let flow = if to(found).is_break() || !goal.all { Break(()) } else { Continue(()) };
                enough = flow.is_break();
                flow
            })?;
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

    fn with_table<T>(
        &self,
        context: &SolveContext,
        work: impl FnOnce(&Table, &[u32]) -> Result<T>,
    ) -> Result<T> {
        let (edges, piles, budget) = (self.edges(), self.0.packed()?, context.budget);
        context.with_kept(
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
                        context.tables.clear();
                    }
                    *kept = Some(plan.fill(self.1, budget)?);
                }
                work(kept.as_ref().expect("a table"), &piles)
            },
        )
    }
}

impl Algorithm for Tabulation<'_> {
    fn cost(&self, context: &SolveContext) -> Result<u64> {
        let cells = Plan::new(&self.edges(), self.0.packed()?, context.budget)?.cells();
        Ok((cells as u64).saturating_mul(8))
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        self.with_table(context, |table, piles| Ok(Some((Value::new(table.value(piles)), Source::Table))))
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        self.with_table(context, |table, piles| {
            let mut tried = 0u64;
            hunt(self.0, goal, context, to, |hunt| {
                self.0.board.options(piles, |option| {
                    tried += 1;
                    if tried.is_multiple_of(1 << 14) {
                        context.budget.poll()?;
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
