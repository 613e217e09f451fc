//! The engine's way to the memo: which table answers a question, and when a search should take over.

use std::sync::Arc;

use grundy_core::{
    Algorithm, Budget, Convention, Error, ErrorKind, Game, Goal, Identity, Result, Sink, SolveContext,
    Source, Value, fingerprint,
};
use hashbrown::HashMap;
use num_bigint::BigUint;
use num_traits::Zero;

use crate::cells::{Effort, FAIR, QUICK, THOROUGH};
use crate::game::Own;
use crate::listing::Listing;
use crate::machine::Instance;
use crate::memo::{Memo, Stop, Watch};
use crate::pool::{Lent, Pool};

/// A pruned search gains little on a start with fewer options than this.
const BROAD: usize = 12;

/// After so many new positions that no array holds, the rule is run on symbols with so much effort. So a small position is
/// never delayed, and a rule that does not fit loses only a part of its time.
const TRIES: [(usize, Effort); 3] = [(48, QUICK), (8192, FAIR), (1 << 20, THOROUGH)];

/// A pruned search is likely to win on a game that has so many scattered positions, and no value this large.
const MANY: usize = 20_000;
const LARGE: u32 = 8;

/// An instance, a convention, and whether outcomes are enough.
type Name = (Arc<Instance>, Convention, bool);

/// The tables of a file. `None` stands for one that gave up. The file is held so that no other can take its address.
struct Memos(HashMap<Name, Option<Box<Table>>>, #[expect(dead_code)] Arc<Pool>);

struct Table {
    memo: Memo,
    /// Whether one of its positions has been found to be no game on cells. The others are then not tried.
    has_no_cells: bool,
}

/// Looks for a better way to solve a start, as the memo grows.
struct Lookout<'a> {
    game: &'a Own,
    budget: &'a Budget,
    tries: &'a [(usize, Effort)],
    /// The scattered positions at the last try, or at the start.
    before: usize,
    may_yield: bool,
}

impl Watch for Lookout<'_> {
    fn scattered(&mut self, count: usize, largest: u32) -> Result<(), Stop> {
        let Self { game, budget, .. } = *self;
        if let Some((&(positions, effort), later)) = self.tries.split_first()
            && count >= self.before + positions
        {
            if game.derivation.within(game, effort, budget)?.is_some() {
                return Err(Stop::Search);
            }
            (self.before, self.tries) = (count, if game.derivation.is_open() { later } else { &[] });
        }
        let suits_a_search = largest < LARGE && count >= MANY && std::mem::take(&mut self.may_yield);
        if suits_a_search && game.list(BROAD, budget)?.1.len() >= BROAD { Err(Stop::Search) } else { Ok(()) }
    }
}

/// Stops at so many scattered positions.
struct UpTo(usize);

impl Watch for UpTo {
    fn scattered(&mut self, count: usize, _: u32) -> Result<(), Stop> {
        if count < self.0 { Ok(()) } else { Err(Stop::Search) }
    }
}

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
        work: impl FnOnce(&mut Memo, &Lent) -> Result<T, Stop>,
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
                let mut memo = Memo::new(self.convention, outcomes, budget)?;
                if let Some(saver) = budget.saver(format_args!("memo"), || Some(self.identity(outcomes))) {
                    memo.resume(saver, &machine.tables, budget)?;
                }
                memos.insert(name.clone(), Some(Box::new(Table { memo, has_no_cells: false })));
            }
            let slot = memos.get_mut(&name).expect("a table");
            let Some(Table { memo, has_no_cells }) = slot.as_deref_mut() else { return Ok(None) };
            let (tries, before) = (if *has_no_cells { &[][..] } else { &TRIES }, memo.scattered());
            let mut lookout = Lookout { game: self.game, budget, tries, before, may_yield: !outcomes };
            let result = memo.value(key, &machine, &mut lookout, context);
            if self.game.derivation.found().is_some() {
                return Ok(None);
            }
            *has_no_cells |= !self.game.derivation.is_open();
            match result.and_then(|_| work(memo, &machine)) {
                Ok(found) => Ok(Some(found)),
                Err(Stop::Error(error)) => {
                    if error.kind() == ErrorKind::Budget && budget.poll().is_ok() {
                        memos.remove(&name);
                    }
                    Err(error)
                }
                Err(Stop::Sums | Stop::Search | Stop::Threads) => {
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
        mut work: impl FnMut(&mut Memo, &Lent) -> Result<T, Stop>,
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

    /// Works out its value, or its outcome if it has none.
    pub fn settle(&self, context: &SolveContext) -> Result<()> {
        self.with_memo(!self.game.has_value(), context, |_, _| Ok(())).map(drop)
    }

    /// Writes the values of the game and of the positions after it, whose keys are given. They lie below a corner, and are
    /// worth so many cells.
    pub fn line(
        &self,
        key: impl Fn(usize) -> Vec<u8>,
        (corner, cells): (&[u8], u64),
        outcomes: bool,
        line: &mut [u64],
        context: &SolveContext,
    ) -> Result<Option<(usize, Source)>> {
        self.by_either(outcomes, context, |memo, machine| {
            memo.expect(corner, cells, machine, context.budget)?;
            // A position that may suit another way ends the line, and so comes first in the next.
            let watch = &mut UpTo(memo.scattered() + TRIES[0].0);
            Ok(memo.line(&key, line, machine, watch, context))
        })
    }
}

impl Algorithm for ByMemo<'_> {
    /// Nothing is known of it, so it counts as dearer than any table and cheaper than a search.
    fn cost(&self, context: &SolveContext) -> Result<u64> {
        if self.game.is_beyond_a_table(self.convention, context)? {
            return Err(Error::budget(
                "the position is too large for a table, and only its outcome has been proved",
            ));
        }
        Ok(1 << 61)
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        self.by_either(false, context, |memo, machine| {
            memo.value(&self.game.key, machine, &mut (), context).map(Value::new)
        })
    }

    fn has(&mut self, value: &Value, context: &SolveContext) -> Result<Option<(bool, Source)>> {
        if *value != 0 {
            return Ok(None);
        }
        self.by_either(true, context, |memo, machine| {
            memo.value(&self.game.key, machine, &mut (), context).map(|value| value.is_zero())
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
                    value ^= memo.value(part, machine, &mut (), context)? * (copies % 2);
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
