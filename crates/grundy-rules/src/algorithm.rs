//! The engine's way to the memo: which table answers a question, and when a search should take over.

use std::sync::Arc;

use grundy_core::{
    Algorithm, Convention, ErrorKind, Game, Goal, Identity, Result, Sink, SolveContext, Source, Value,
    fingerprint,
};
use hashbrown::HashMap;
use num_bigint::BigUint;
use num_traits::Zero;

use crate::cells::{Effort, FAIR, QUICK, THOROUGH};
use crate::game::Own;
use crate::listing::Listing;
use crate::machine::{Instance, Machine};
use crate::memo::{Memo, Stop};
use crate::pool::Pool;

/// A pruned search gains little on a start with fewer options than this.
const BROAD: usize = 12;

/// After so many new positions that no array holds, the rule is run on symbols with so much effort. So a small position is
/// never delayed, and a rule that does not fit loses only a part of its time.
const TRIES: [(usize, Effort); 3] = [(48, QUICK), (8192, FAIR), (1 << 20, THOROUGH)];

/// The tables of a file, by instance, convention and whether they hold outcomes. `None` stands for one that gave up.
/// The file is held so that no other can take its address.
struct Memos(HashMap<(Arc<Instance>, Convention, bool), Option<Box<Memo>>>, #[expect(dead_code)] Arc<Pool>);

pub struct ByMemo<'a> {
    pub game: &'a Own,
    pub convention: Convention,
}

impl ByMemo<'_> {
    /// The name of a table in a checkpoint. That is stamped with its files, and the fingerprint tells them apart.
    fn identity(&self, outcomes: bool) -> Identity {
        let Own { file, instance, .. } = self.game;
        let (file, held) = (
            fingerprint(file.source().1.bytes().map(u64::from)),
            if outcomes { "outcomes" } else { "values" },
        );
        let fixed = instance.fixed.iter().map(|bytes| {
            bytes.iter().flatten().fold(String::from(","), |text, byte| text + &format!("{byte:02x}"))
        });
        let fixed = String::from_iter(fixed);
        Identity::of_parameters(format!("{} {held} {file:x} {}{fixed}", self.convention, instance.game))
    }

    /// Works on the table of outcomes or of values. It gives nothing if that table cannot serve.
    fn with_memo<T>(
        &self,
        outcomes: bool,
        context: &SolveContext,
        work: impl FnOnce(&mut Memo, &Machine) -> Result<T, Stop>,
    ) -> Result<Option<T>> {
        let (Own { file, instance, key, .. }, budget) = (self.game, context.budget);
        if self.game.derivation.found().is_some() {
            return Ok(None);
        }
        context.with_kept(&format!("rules {:p} {}", file.pool, file.compiles), |kept: &mut Option<Memos>| {
            let memos = &mut kept.get_or_insert_with(|| Memos(HashMap::new(), file.pool.clone())).0;
            let name = (instance.clone(), self.convention, outcomes);
            if budget.room() < budget.memory() / 2 {
                memos.retain(|other, memo| other.0 == name.0 || memo.is_none());
            }
            let (machine, is_new) = (self.game.machine(true, budget)?, !memos.contains_key(&name));
            if is_new {
                let mut memo = Box::new(Memo::new(self.convention, outcomes, budget)?);
                if let Some(saver) = budget.saver(format_args!("memo"), || Some(self.identity(outcomes))) {
                    memo.resume(saver, &machine.tables, budget)?;
                }
                memos.insert(name.clone(), Some(memo));
            }
            let slot = memos.get_mut(&name).expect("a table");
            let Some(memo) = slot else { return Ok(None) };
            memo.may_yield = !outcomes;
            let mut result = Err(Stop::Pause);
            for (positions, effort) in if memo.has_no_cells { &[][..] } else { &TRIES }.iter().copied() {
                memo.pause_after(positions);
                result = memo.value(key, &machine, context).map(drop);
                memo.pause_after(usize::MAX);
                if !matches!(result, Err(Stop::Pause)) {
                    break;
                } else if self.game.derivation.within(self.game, effort, budget)?.is_some() {
                    return Ok(None);
                } else if !self.game.derivation.is_open() {
                    memo.has_no_cells = true;
                    break;
                }
            }
            if let Err(Stop::Pause) = result {
                result = memo.value(key, &machine, context).map(drop);
            }
            if let Err(Stop::Search) = result {
                let mut listing = Listing::new(budget);
                listing.fill(&machine, key, BROAD)?;
                if listing.len() < BROAD {
                    memo.may_yield = false;
                    result = memo.value(key, &machine, context).map(drop);
                }
            }
            memo.may_yield = false;
            match result.and_then(|()| work(memo, &machine)) {
                Ok(found) => Ok(Some(found)),
                Err(Stop::Error(error)) => {
                    if error.kind() == ErrorKind::Budget && budget.poll().is_ok() {
                        memos.remove(&name);
                    }
                    Err(error)
                }
                Err(Stop::Sums | Stop::Search | Stop::Pause) => {
                    *slot = None;
                    Ok(None)
                }
            }
        })
    }

    /// Whether the values have been asked for, so that they are the quickest way to an outcome too.
    fn has_values(&self, context: &SolveContext) -> bool {
        let Own { file, instance, .. } = self.game;
        context.with_kept(&format!("rules {:p} {}", file.pool, file.compiles), |kept: &mut Option<Memos>| {
            kept.as_ref().is_some_and(|memos| {
                memos.0.get(&(instance.clone(), self.convention, false)).is_some_and(Option::is_some)
            })
        })
    }

    /// Tries the table of outcomes if only the value 0 matters, and then that of values.
    fn by_either<T>(
        &self,
        zero_only: bool,
        context: &SolveContext,
        mut work: impl FnMut(&mut Memo, &Machine) -> Result<T, Stop>,
    ) -> Result<Option<(T, Source)>> {
        if zero_only
            && !self.has_values(context)
            && let Some(found) = self.with_memo(true, context, &mut work)?
        {
            return Ok(Some((found, Source::Memo { outcomes: true })));
        }
        let found = if self.game.has_value() { self.with_memo(false, context, work)? } else { None };
        Ok(found.map(|found| (found, Source::Memo { outcomes: false })))
    }
}

impl Algorithm for ByMemo<'_> {
    /// Nothing is known of it, so it counts as dearer than any table and cheaper than a search.
    fn cost(&self, _: &SolveContext) -> Result<u64> {
        Ok(1 << 61)
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        self.by_either(false, context, |memo, machine| {
            memo.value(&self.game.key, machine, context).map(Value::new)
        })
    }

    fn has(&mut self, value: &Value, context: &SolveContext) -> Result<Option<(bool, Source)>> {
        if *value != 0 {
            return Ok(None);
        }
        self.by_either(true, context, |memo, machine| {
            memo.value(&self.game.key, machine, context).map(|value| value.is_zero())
        })
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        let found = self.by_either(*goal.value == 0, context, |memo, machine| {
            let (mut listing, mut wanted) = (Listing::new(context.budget), Vec::new());
            listing.fill(machine, &self.game.key, usize::MAX)?;
            for index in 0..listing.len() {
                context.budget.poll()?;
                let mut value =
                    BigUint::from(listing.option(index).len() == 0 && self.convention == Convention::Misere);
                for (part, copies) in listing.option(index) {
                    if !memo.adds() && (copies > 1 || listing.option(index).len() > 1) {
                        return Err(Stop::Sums);
                    }
                    value ^= memo.value(part, machine, context)? * (copies % 2);
                }
                wanted.extend((value == *goal.value.integer()).then_some(index));
                if !goal.all && !wanted.is_empty() {
                    break;
                }
            }
            Ok(listing.tell(machine, wanted.into_iter().map(Ok), to)?)
        })?;
        Ok(found.map(|((), source)| source))
    }
}
