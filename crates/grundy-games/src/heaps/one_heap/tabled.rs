//! A heap whose value is read from a table, or from the period that the table has proved.

use grundy_core::{
    Algorithm, Budget, Convention, Error, Extent, Goal, Identity, Labels, Result, Sink, SolveContext, Source,
    Survey, Theorem, Value, show_bytes,
};
use grundy_heaps::{Proof, Table};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::{HeapRules, OneHeap, Parts, Values, in_convention, options_among};
use crate::heaps::octal::AUSTIN;

pub trait Tabled {
    fn table(&self, budget: &Budget) -> Table;

    /// The theorem that can prove a period, and the fewest values that its test reads.
    fn test(&self) -> Option<(&'static Theorem, usize)> {
        None
    }

    /// The largest heap for which a whole table is tried, if there is room.
    fn most(&self) -> usize {
        usize::MAX
    }

    /// Whether the table holds for every heap, and not only up to the one that the rules were made for.
    fn is_whole(&self) -> bool {
        true
    }

    /// Gives the options of this value from a heap past a table whose period has a saltus: `all`, or at least one.
    fn climbing_options(
        &self,
        _table: &Table,
        _heap: &BigUint,
        (_value, _all): (&BigUint, bool),
        _budget: &Budget,
        _to: Parts,
    ) -> Result<()> {
        unreachable!("a saltus in a game that has no test for one")
    }
}

/// Works on the table that is kept for some rules.
pub fn kept<T>(
    name: &str,
    tabled: &dyn Tabled,
    context: &SolveContext,
    work: impl FnOnce(&mut Table) -> T,
) -> T {
    context.with_kept(name, |kept: &mut Option<Table>| {
        let saver =
            || context.budget.saver(format_args!("heaps"), || Some(Identity::of_parameters(name.into())));
        work(kept.get_or_insert_with(|| tabled.table(context.budget).saved_by(saver())))
    })
}

pub struct Lookup<'a, L> {
    game: &'a OneHeap<L>,
    tabled: &'a dyn Tabled,
    convention: Convention,
    /// In misère play, the theorem that leads from the normal values.
    tame: Option<&'static Theorem>,
}

impl<'a, L: HeapRules> Lookup<'a, L> {
    pub fn of(game: &'a OneHeap<L>, convention: Convention) -> Option<Self> {
        let Values::Table(tabled) = game.heap_rules().values() else { return None };
        Some(Self { game, tabled, convention, tame: game.follows(convention)? })
    }

    fn most(&self, budget: &Budget) -> usize {
        self.tabled.most().min(budget.memory() / 2)
    }

    fn theorem(&self, proof: Proof) -> &'static Theorem {
        if proof == Proof::Austin { &AUSTIN } else { self.tabled.test().expect("the test that was passed").0 }
    }

    /// Lends the table once it gives the heap's value, and says how that is known.
    fn reached<T>(
        &self,
        context: &SolveContext,
        work: impl FnOnce(&Table) -> Result<T>,
    ) -> Result<Option<(T, Source)>> {
        kept(&self.game.heap_rules().name(), self.tabled, context, |table| {
            table.reach(&self.game.size, self.most(context.budget), context.simd, context.budget)?;
            let by = self.tame.or(table.value(&self.game.size).1.map(|proof| self.theorem(proof)));
            Ok(Some((work(table)?, by.map_or(Source::Table, Source::Theorem))))
        })
    }

    /// The table grows by an eighth at a time, so that most of what was computed has been given when a budget ends.
    pub fn values(
        &self,
        first: u64,
        values: &mut [u64],
        context: &SolveContext,
    ) -> Result<Option<(usize, Source)>> {
        let wanted = values.len().min(16 + first as usize / 8);
        if self.cost(context).is_err() {
            return Ok(None);
        }
        kept(&self.game.heap_rules().name(), self.tabled, context, |table| {
            table.reach(
                &(first + wanted as u64 - 1).into(),
                self.most(context.budget),
                context.simd,
                context.budget,
            )?;
            let (count, proof) = table.values(first, &mut values[..wanted]);
            if self.convention == Convention::Misere {
                values[..count].iter_mut().for_each(|value| *value ^= u64::from(*value <= 1));
            }
            Ok(Some((
                count,
                self.tame.or(proof.map(|proof| self.theorem(proof))).map_or(Source::Table, Source::Theorem),
            )))
        })
    }

    pub fn survey(&self, extent: Extent, context: &SolveContext) -> Option<Survey> {
        self.tabled.is_whole().then(|| {
            kept(&self.game.heap_rules().name(), self.tabled, context, |table| {
                let mut survey = table.survey(extent, context.simd, context.budget);
                if let (Some((_, by)), Some(&(_, proof))) = (&mut survey.period, table.settled()) {
                    *by = Some(self.theorem(proof));
                }
                survey
            })
        })
    }
}

impl<L: HeapRules> Algorithm for Lookup<'_, L> {
    fn cost(&self, context: &SolveContext) -> Result<u64> {
        let (size, most) = (self.game.size.to_usize().unwrap_or(usize::MAX), self.most(context.budget));
        let why = match self.tabled.test() {
            None => "the game has no known period",
            Some((_, needed)) if needed > most => {
                "no period could be proved with fewer values than the largest move takes"
            }
            Some(_) => return Ok(size as u64),
        };
        match size <= most {
            true => Ok(size as u64),
            false => Err(Error::budget(format!(
                "{why}, and a table does not fit in the memory budget of {}",
                show_bytes(context.budget.memory())
            ))),
        }
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        self.reached(context, |table| {
            Ok(Value::new(in_convention(table.value(&self.game.size).0, self.convention)))
        })
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        let (heap_rules, heap, budget) = (self.game.heap_rules(), &self.game.size, context.budget);
        let options = |table: &Table, value: &BigUint, to: Parts| {
            let climbs = table.settled().is_some_and(|(period, _)| !period.saltus.is_zero());
            if climbs && *heap >= table.computed().into() {
                return self.tabled.climbing_options(table, heap, (value, goal.all), budget, to);
            }
            let value = value.to_u32();
            let wanted = |values: &[u32]| Some(values.iter().fold(0, |sum, value| sum ^ value)) == value;
            table.with_labels(|labels| {
                let labels = Labels { cycle: labels.cycle.filter(|_| !climbs), ..*labels };
                options_among(heap_rules, heap, &labels, &wanted, budget, to)
            })
        };
        let found = self
            .reached(context, |table| self.game.moves_by(goal, to, |value, to| options(table, value, to)))?;
        Ok(found.map(|((), source)| source))
    }
}
