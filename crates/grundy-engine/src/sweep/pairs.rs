//! The sweep for two piles. One question keeps only the options of its start. Many share a table.

use grundy_core::{
    Algorithm, Budget, Convention, Error, Goal, PairRules, Pairs, Result, Simd, Sink, SolveContext, Source,
    Value, Zeroed,
};

use super::lines::{Extent, sweep};
use super::{Filled, check_size};
use crate::How;
use crate::context::QueryContext;

/// All that the values depend on.
type Kind = (PairRules, Convention);

enum Cells {
    Narrow(Zeroed<u16>),
    Wide(Zeroed<u32>),
}

struct PairTable {
    kind: Kind,
    extent: Extent,
    cells: Cells,
}

impl PairTable {
    fn bytes(extent: Extent) -> u128 {
        extent.cells().saturating_mul(if extent.top_value() < 1 << 16 { 2 } else { 4 })
    }

    fn new(extent: Extent, kind: Kind, simd: Simd, budget: &Budget) -> Result<Self> {
        let len = extent.cells() as usize;
        let narrow = extent.top_value() < 1 << 16;
        let mut cells = if narrow {
            Cells::Narrow(Zeroed::new(len, budget)?)
        } else {
            Cells::Wide(Zeroed::new(len, budget)?)
        };
        sweep(extent, kind.0, kind.1, simd, budget, &mut |large, column| {
            let at = extent.cells_below(large) as usize;
            match &mut cells {
                Cells::Narrow(cells) => {
                    cells[at..].iter_mut().zip(column).for_each(|(cell, &value)| *cell = value as u16)
                }
                Cells::Wide(cells) => cells[at..][..column.len()].copy_from_slice(column),
            }
        })?;
        budget.count(0, len as u64);
        Ok(Self { kind, extent, cells })
    }

    fn get(&self, pair: Extent) -> Option<u32> {
        let inside = pair.small <= self.extent.small && pair.large <= self.extent.large;
        let at = inside.then(|| self.extent.cells_below(pair.large) as usize + pair.small as usize)?;
        Some(match &self.cells {
            Cells::Narrow(cells) => cells[at].into(),
            Cells::Wide(cells) => cells[at],
        })
    }

    /// The values of one pile beside each of those from `first` on, as far as the table has them. Gives their number.
    fn line(&self, fixed: u64, first: u64, values: &mut [u64]) -> usize {
        let Extent { small, large } = self.extent;
        let end = if fixed <= small {
            large + 1
        } else if fixed <= large {
            small + 1
        } else {
            0
        };
        let count = values.len().min(end.saturating_sub(first) as usize);
        let mut at = self.extent.cells_below(first.max(fixed)) as usize + first.min(fixed) as usize;
        for (value, other) in values[..count].iter_mut().zip(first..) {
            *value = match &self.cells {
                Cells::Narrow(cells) => cells[at].into(),
                Cells::Wide(cells) => cells[at].into(),
            };
            // The pairs with one larger pile lie side by side.
            at += if other < fixed { 1 } else { other.min(small) as usize + 1 };
        }
        count
    }
}

/// Sweeps all the pairs below a start, unless they are more than `most` or would take half the memory that is left.
pub fn fill_pairs(
    pairs: &Pairs,
    most: u64,
    context: &QueryContext,
) -> Result<Option<(Filled<'static>, How)>> {
    let (extent, kind) = (Extent::of(pairs.start), (pairs.rules, context.query.convention));
    let bytes = PairTable::bytes(extent).saturating_add(extent.bytes());
    if extent.cells() > most.into()
        || extent.top_value() >= u32::MAX.into()
        || bytes > context.budget.room() as u128 / 2
    {
        return Ok(None);
    }
    let table = PairTable::new(extent, kind, context.tuning.simd, context.budget)?;
    let line = move |first: &[u64], axis: usize, values: &mut [u64]| {
        table.line(first[1 - axis], first[axis], values)
    };
    Ok(Some((Box::new(line), How::source(Source::Table))))
}

/// What is kept from one query to the next, for each rule and convention.
#[derive(Default)]
struct PairTables {
    tables: Vec<PairTable>,
    /// Whether a sweep has been made before. A table only pays from the second on.
    swept: bool,
}

impl PairTables {
    fn table(&self, kind: Kind) -> Option<&PairTable> {
        self.tables.iter().find(|table| table.kind == kind)
    }

    /// Makes the table hold `pair`, if that is worth while and leaves most of the budget free.
    fn cover(&mut self, pair: Extent, kind: Kind, simd: Simd, budget: &Budget) -> Result<()> {
        if self.table(kind).is_some_and(|table| table.get(pair).is_some())
            || !std::mem::replace(&mut self.swept, true)
        {
            return Ok(());
        }
        let old = self.table(kind).map(|table| table.extent).unwrap_or_default();
        // Growing by a factor keeps the sweeps for a whole family within a few times the last one.
        let enlarge = |old: u64, new: u64| if new <= old { old } else { new.max(old + old / 2 + 8) };
        let large = enlarge(old.large, pair.large);
        let both = Extent { small: enlarge(old.small, pair.small).min(large), large };
        let affordable = |extent: Extent| {
            extent.top_value() < u32::MAX.into()
                && PairTable::bytes(extent) + extent.bytes() < budget.memory() as u128 / 4
        };
        let modest = both.cells() <= 16 * (old.cells() + pair.cells()) + 1000;
        if let Some(extent) =
            [both, pair].into_iter().skip(usize::from(!modest)).find(|&extent| affordable(extent))
        {
            self.tables.retain(|table| table.kind != kind);
            while self.tables.iter().map(|table| PairTable::bytes(table.extent)).sum::<u128>()
                > budget.memory() as u128 / 4
            {
                self.tables.remove(0);
            }
            self.tables.push(PairTable::new(extent, kind, simd, budget)?);
        }
        Ok(())
    }
}

/// The values of a start and of its options: by the smaller pile that is left, by the larger, and along the diagonal.
struct Spokes {
    value: u32,
    lines: [Zeroed<u32>; 3],
}

pub struct PairsSweep<'a> {
    pairs: Pairs,
    extent: Extent,
    kind: Kind,
    solve_context: SolveContext<'a>,
    spokes: Option<Spokes>,
    simd: Simd,
    budget: &'a Budget,
}

impl<'a> PairsSweep<'a> {
    pub fn new(pairs: Pairs, convention: Convention, context: &'a QueryContext<'a>) -> Self {
        let extent = Extent::of(pairs.start);
        Self {
            kind: (pairs.rules, convention),
            pairs,
            extent,
            solve_context: context.solve_context(),
            spokes: None,
            simd: context.tuning.simd,
            budget: context.budget,
        }
    }

    fn with_tables<R>(&self, work: impl FnOnce(&mut PairTables) -> R) -> R {
        self.solve_context
            .with_kept("pairs", |tables: &mut Option<PairTables>| work(tables.get_or_insert_default()))
    }

    fn sweep_spokes(&self) -> Result<Spokes> {
        let Extent { small, large } = self.extent;
        let line = |len: u64| Zeroed::new(len as usize + 1, self.budget);
        let [mut by_small, mut by_large, mut diagonal] = [line(small)?, line(large)?, line(small)?];
        sweep(self.extent, self.kind.0, self.kind.1, self.simd, self.budget, &mut |pile, column| {
            if pile == small {
                by_large[..column.len()].copy_from_slice(column);
            } else if pile > small {
                by_large[pile as usize] = column[small as usize];
            }
            if let Some(left) = pile.checked_sub(large - small) {
                diagonal[left as usize] = column[left as usize];
            }
            if pile == large {
                by_small.copy_from_slice(column);
            }
        })?;
        Ok(Spokes { value: by_small[small as usize], lines: [by_small, by_large, diagonal] })
    }

    fn start_value(&mut self) -> Result<u32> {
        if let Some(spokes) = &self.spokes {
            return Ok(spokes.value);
        }

        let kept = self.with_tables(|tables| -> Result<_> {
            tables.cover(self.extent, self.kind, self.simd, self.budget)?;
            Ok(tables.table(self.kind).and_then(|table| table.get(self.extent)))
        })?;
        match kept {
            Some(value) => Ok(value),
            None => Ok(self.spokes.insert(self.sweep_spokes()?).value),
        }
    }
}

impl Algorithm for PairsSweep<'_> {
    fn cost(&self, _: &SolveContext) -> Result<u64> {
        check_size(self.extent.bytes().saturating_add(4 * self.extent.top_value()), self.budget)?;
        match self.extent.top_value() < u32::MAX.into() {
            true => Ok(self.extent.cells().min(1 << 60) as u64),
            false => Err(Error::budget("the values are too large for a table")),
        }
    }

    fn value(&mut self, _: &SolveContext) -> Result<Option<(Value, Source)>> {
        Ok(Some((Value::new(self.start_value()?), Source::Table)))
    }

    fn has(&mut self, value: &Value, _: &SolveContext) -> Result<Option<(bool, Source)>> {
        Ok(Some((*value == u64::from(self.start_value()?), Source::Table)))
    }

    fn moves_to(&mut self, goal: Goal, _: &SolveContext, to: Sink) -> Result<Option<Source>> {
        self.start_value()?;
        let (Extent { small, large }, start) = (self.extent, self.pairs.start);
        let lowered =
            |line: usize, left: u64| [(left, large), (small, left), (left, left + large - small)][line];
        let value_of = |line: usize, left: u64| match &self.spokes {
            Some(spokes) => Some(spokes.lines[line][left as usize]),
            None => self.with_tables(|tables| tables.table(self.kind)?.get(Extent::of(lowered(line, left)))),
        };
        let (rules, wanted) = (self.pairs.rules, goal.value.to_u64());
        let in_smaller = if rules.in_smaller || small == large { 0..small } else { 0..0 };
        let in_larger = u64::from(!rules.origin && small == 0)..large;
        let lines = [in_smaller, in_larger, rules.diagonal_from(small, large)];
        let _ = lines.into_iter().enumerate().try_for_each(|(line, lefts)| {
            let found = lefts
                .filter(|&left| value_of(line, left).is_some_and(|own| Some(own.into()) == wanted))
                .map(|left| lowered(line, left));
            let mut in_order = found.map(|(a, b)| if start.0 <= start.1 { (a, b) } else { (b, a) });
            in_order.try_for_each(|option| to((self.pairs.narrate)(start, option)))
        });
        Ok(Some(Source::Table))
    }
}
