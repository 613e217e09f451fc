//! One small pile beside one of any size, by the period of its row.

use grundy_core::{
    Algorithm, Budget, Convention, Diagonal, Error, Goal, Move, PairRules, Period, ProofStatus, Result,
    Sequence, Sink, SolveContext, Source, Theorem, Value,
};
use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive};

use super::columns::{Columns, SPREAD};
use super::{Pair, is_move, sorted};

pub const ROW_PERIOD: Theorem = Theorem {
    id: "rows/period",
    statement: "For each a there are s and p such that, for b >= s, the value of (a,b + p) is that of (a,b) plus p. \
                The rows up to a have finitely many states, and a repeated state proves such a period.",
    status: ProofStatus::Period,
};

/// Whether the pair lies in the part of a short row where a period can begin.
pub fn is_in_a_row(small: &BigUint, large: &BigUint) -> bool {
    small.to_u8().is_some_and(|small| *large > (u32::from(small) + 1).pow(2).into())
}

/// A position, with the way to word a move to another pair.
pub struct Row<N> {
    pub rules: PairRules,
    pub convention: Convention,
    pub piles: Pair,
    pub narrate: N,
}

/// A sweep of this many cells takes no time to speak of, and the test is not tried if it would take the other number.
const FEWEST_CELLS: f64 = 250e3;
const MOST_CELLS: f64 = 130e6;

/// About how many cells the test takes for a row, unless that is too many. The curves are fitted to measurements.
fn effort(rules: PairRules, row: &BigUint, budget: &Budget) -> Option<u64> {
    let row = f64::from(row.to_u8()?);
    let cells = match rules.diagonal {
        Diagonal::Always if rules.in_smaller => row.powi(4) / 4.0,
        Diagonal::Always => (2.1 * row).exp2(),
        Diagonal::SameQuotient => (1.1 * row).exp2(),
        Diagonal::Never => (2.6 * row).exp2(),
    };
    (cells <= MOST_CELLS.min(budget.memory() as f64 / 3.0)).then_some((cells + FEWEST_CELLS) as u64)
}

impl<N> Row<N> {
    /// Works on a table that holds the row, unless the test gives up.
    fn with_columns<R>(
        &self,
        row: u64,
        context: &SolveContext,
        work: impl FnOnce(&Columns) -> R,
    ) -> Result<Option<R>> {
        context.with_kept(
            &format!("rows {:?} {}", self.rules, self.convention),
            |kept: &mut Option<Columns>| {
                if kept.as_ref().is_none_or(|columns| columns.rows as u64 <= row) {
                    *kept = None;
                    *kept = Columns::prove(row, self.rules, self.convention, context.budget)?;
                }
                Ok(kept.as_ref().map(work))
            },
        )
    }

    /// The least period of the row in which one of the piles varies.
    pub fn period(&self, of: Sequence, context: &SolveContext) -> Result<Option<(Period, &'static Theorem)>> {
        let Sequence::Values(free @ (0 | 1)) = of else { return Ok(None) };
        let fixed = &self.piles[1 - free];
        let Some(row) = effort(self.rules, fixed, context.budget).and(fixed.to_u64()) else {
            return Ok(None);
        };
        let first = u64::from(row == 0 && !self.rules.origin);
        self.with_columns(row, context, |columns| {
            (
                Period::least(|pile| columns.offset(row, pile), first, columns.start, columns.period, 1),
                &ROW_PERIOD,
            )
        })
    }

    fn row_and_pile(&self) -> (u64, &BigUint) {
        let [small, large] = sorted(&self.piles);
        (small.to_u64().expect("a row with a cost"), large)
    }
}

impl<N: Fn(&Pair) -> Move> Algorithm for Row<N> {
    fn cost(&self, context: &SolveContext) -> Result<u64> {
        effort(self.rules, sorted(&self.piles)[0], context.budget)
            .ok_or_else(|| Error::budget("the period of its row is too long"))
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        let (row, pile) = self.row_and_pile();
        self.with_columns(row, context, |columns| {
            (Value::new(columns.value(row, pile)), Source::Theorem(&ROW_PERIOD))
        })
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        let ((row, pile), value) = (self.row_and_pile(), goal.value.integer());
        // The value lies in the window of its column: the pile that is left, or the row if that is larger.
        let window = (0..=2 * SPREAD).filter_map(|step| (value + step).checked_sub(&SPREAD.into()));
        let lefts = (0..row).map(BigUint::from).chain(window.filter(|left| *left >= row.into()));
        let pairs = ((0..row).map(|left| (left, pile.clone())))
            .chain(lefts.map(|left| (row, left)))
            .chain((0..row).map(|left| (left, pile - (row - left))));
        let in_order = |(row, pile): (u64, BigUint)| match self.piles[0] <= self.piles[1] {
            true => [row.into(), pile],
            false => [pile, row.into()],
        };
        self.with_columns(row, context, |columns| {
            let _ = pairs
                .filter(|pair| is_move(self.rules, &self.piles, &in_order(pair.clone())))
                .filter(|(row, pile)| columns.value(*row, pile) == *value)
                .try_for_each(|pair| to((self.narrate)(&in_order(pair))));
            Source::Theorem(&ROW_PERIOD)
        })
    }
}
