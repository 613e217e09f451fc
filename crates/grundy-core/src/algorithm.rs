//! The ways to compute a value: a game's own tables and theorems that take work, and the engine's sweeps and searches.

use std::any::Any;
use std::cell::RefCell;

use crate::{Budget, Convention, Game, Goal, Result, Simd, Sink, Theorem, Value};

/// Where a computed answer comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// A theorem, or a proved period.
    Theorem(&'static Theorem),
    /// A table of every position below this one.
    Table,
    /// A bit for every position below this one, which says who wins.
    Sieve,
    /// A search of this name, and any theorem that made the game smaller.
    Search(&'static str, Option<&'static Theorem>),
    /// A function of the user's has returned it.
    Function,
    /// A table of the positions that were reached from this one.
    Memo {
        /// Whether it holds only who wins, and so stops at a winning move.
        outcomes: bool,
    },
}

/// One way to compute the value of one position, in the convention that it was made for.
pub trait Algorithm {
    /// About how many cells of a table it is worth, or a budget error if it plainly cannot fit. It does no work.
    /// The cheapest way is taken, and the next is tried if that one gives up.
    fn cost(&self, context: &SolveContext) -> Result<u64>;

    /// The same, if it will only be asked whether the value is 0.
    fn cost_of_outcome(&self, context: &SolveContext) -> Result<u64> {
        self.cost(context)
    }

    /// The value. `None` gives up: the method does not reach this position after all.
    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>>;

    /// Whether the position has this value. `None` leaves that to [`value`](Self::value).
    fn has(&mut self, _value: &Value, _context: &SolveContext) -> Result<Option<(bool, Source)>> {
        Ok(None)
    }

    /// Gives the wanted options, as [`Game::moves_to`] does. `None` gives up, and no move
    /// may have been given then.
    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>>;

    /// If it can be stopped half way with some results: the values that it has ruled out, and the source of those and of
    /// any moves that it has given.
    fn so_far(&self) -> Option<(&[u32], Source)> {
        None
    }
}

/// The engine, for a theorem that reduces a position to other games. Each question takes the best route.
pub trait Subsolver {
    /// Fails at once if the value is plainly out of reach. Otherwise says about how many cells of a table it is worth.
    fn cost(&self, game: &dyn Game, convention: Convention) -> Result<u64>;

    /// The value.
    fn value(&self, game: &dyn Game, convention: Convention) -> Result<Value>;

    /// Whether the game has this value, which can be far cheaper to tell.
    fn has(&self, game: &dyn Game, convention: Convention, value: &Value) -> Result<bool>;

    /// Gives the wanted options.
    fn moves_to(&self, game: &dyn Game, goal: Goal, to: Sink) -> Result<()>;
}

/// Tables that are kept from one query to the next, so that a family shares its work.
#[derive(Default)]
pub struct TableCache(RefCell<Vec<(String, Box<dyn Any + Send>)>>);

impl TableCache {
    /// No more than these are kept. The one used longest ago goes first.
    const ITEMS: usize = 16;

    /// Drops everything, which gives back the memory that it has leased.
    pub fn clear(&self) {
        self.0.borrow_mut().clear();
    }
}

/// What a computation works with.
#[derive(Clone, Copy)]
pub struct SolveContext<'a> {
    /// To poll in every long loop, and to lease every large allocation from.
    pub budget: &'a Budget,
    /// The vector code to use.
    pub simd: Simd,
    /// The kept tables.
    pub tables: &'a TableCache,
    /// Answers questions about other games.
    pub engine: &'a dyn Subsolver,
}

impl SolveContext<'_> {
    /// Works on the item of this type that is kept under `name`, which is `None` at first. The name must hold
    /// all that the item depends on, such as rule parameters and the convention. Whatever `work` leaves is kept,
    /// even after an error, so it must leave the item true or leave `None`.
    pub fn with_kept<T: Any + Send, R>(&self, name: &str, work: impl FnOnce(&mut Option<T>) -> R) -> R {
        let mut items = self.tables.0.borrow_mut();
        let place = items.iter().rposition(|(kept, item)| kept == name && item.is::<Option<T>>());
        let (name, mut item) =
            place.map_or_else(|| (name.to_owned(), Box::new(None::<T>) as _), |place| items.remove(place));
        drop(items);
        let result = work(item.downcast_mut().expect("the type that was looked for"));
        let mut items = self.tables.0.borrow_mut();
        if items.len() >= TableCache::ITEMS {
            items.remove(0);
        }
        items.push((name, item));
        result
    }
}
