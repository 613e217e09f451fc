//! Sweeps: every position below the start, from the bottom up. They suit games whose values are large.

mod lines;
mod pairs;
mod ranked;
mod saved;

use grundy_core::{Algorithm, Budget, Convention, DenseIndex, Error, Game, Result, show_bytes};

pub use self::pairs::fill_pairs;
pub use self::ranked::fill_ranked;
use crate::context::QueryContext;

/// Reads a whole table. Given the coordinates of a position and the one that rises, it writes the values from there on,
/// and says how many it has written.
pub type Filled<'a> = Box<dyn Fn(&[u64], usize, &mut [u64]) -> usize + 'a>;

/// The sweep of a dense index.
pub fn sweep<'a>(
    dense_index: DenseIndex,
    game: &'a dyn Game,
    convention: Convention,
    context: &'a QueryContext<'a>,
) -> Box<dyn Algorithm + 'a> {
    match dense_index {
        DenseIndex::Pairs(pairs) => Box::new(pairs::PairsSweep::new(pairs, convention, context)),
        DenseIndex::Ranked(ranked) => Box::new(ranked::RankedSweep::new(ranked, game, convention, context)),
    }
}

/// Fails if a sweep of this size is larger than the whole memory budget.
fn check_size(bytes: u128, budget: &Budget) -> Result<()> {
    if bytes <= budget.memory() as u128 {
        return Ok(());
    }
    Err(Error::budget(match usize::try_from(bytes) {
        Ok(bytes) => format!(
            "the table needs {}, and the memory budget is {}",
            show_bytes(bytes),
            show_bytes(budget.memory())
        ),
        Err(_) => "the table needs more memory than any machine has".into(),
    }))
}
