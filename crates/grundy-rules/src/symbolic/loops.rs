//! Iteration. A generator is run to its end, and the body of the loop is run at each of its yields.

use std::rc::Rc;

use grundy_core::Result;

use super::bdd::{Bdd, FALSE, TRUE};
use super::containers::{Items, Sequence};
use super::value::{Source, Symbolic};
use super::{Each, Runner, obstacle};
use crate::interpret::{Range, Value};

fn changed_in_a_loop() -> grundy_core::Error {
    obstacle("a container changes during a loop over it")
}

/// The ranges of these cases, if they differ only in their lengths.
fn ranges(cases: &[(Bdd, Symbolic)]) -> Option<Vec<(Bdd, Range)>> {
    let range = |case: &(Bdd, Symbolic)| {
        if let Symbolic::Known(Value::Range(range)) = &case.1 { Some((case.0, **range)) } else { None }
    };
    let ranges: Vec<_> = cases.iter().map(range).collect::<Option<_>>()?;
    let form = |range: &(Bdd, Range)| (range.1.start, range.1.step);
    ranges.iter().all(|range| form(range) == form(&ranges[0])).then_some(ranges)
}

impl<'a, 'v> Runner<'a, 'v> {
    /// Gives each item. Afterwards the path has the positions that took them all.
    pub fn iterate(&mut self, value: &Symbolic, each: Each<'_, 'a, 'v>) -> Result<()> {
        match value {
            Symbolic::Known(value) => {
                let mut iter = self.vm.iterate(value)?;
                while self.path != FALSE
                    && let Some(item) = self.interpret(|vm| vm.next(&mut iter))?
                {
                    self.adopt(item).and_then(|item| each(self, item))?;
                }
            }
            // As in `range(mask.bit_length())`.
            Symbolic::Cases(cases) if let Some(mut ranges) = ranges(cases) => {
                ranges.sort_by_key(|range| range.1.len());
                let (mut reached, mut count) = (TRUE, 0);
                for (condition, range) in ranges {
                    while count < range.len() && self.may(reached) {
                        let item = self.adopt(Value::wide(range.start + count * range.step))?;
                        self.branch(reached, |this| each(this, item))?;
                        count += 1;
                    }
                    reached = self.bdds.and(reached, !condition);
                }
            }
            Symbolic::Cases(cases) => cases
                .iter()
                .try_for_each(|(condition, case)| self.branch(*condition, |this| this.iterate(case, each)))?,
            // What is appended meanwhile comes too.
            Symbolic::Row(row) => {
                let (edits, mut place) = (row.edits(), 0);
                while let Some((present, item)) = { row.items().get(place).cloned() } {
                    self.spend(1)?;
                    self.branch(present, |this| each(this, item))?;
                    place += 1;
                    if row.edits() != edits && self.path != FALSE {
                        return Err(changed_in_a_loop());
                    }
                }
            }
            Symbolic::Set(set) => {
                let edits = set.edits();
                for (present, item) in set.items() {
                    self.spend(1)?;
                    self.branch(present, |this| each(this, item))?;
                    if set.edits() != edits && self.path != FALSE {
                        return Err(changed_in_a_loop());
                    }
                }
            }
            Symbolic::Iterator(iterator) => {
                if self.may(iterator.used.get()) {
                    return Err(obstacle("an iterator is taken up a second time"));
                }
                let is_shared = iterator.used.replace(self.bdds.or(iterator.used.get(), self.path)) != FALSE;
                match &iterator.source {
                    Source::Call(function, ..) if *function == self.game => {
                        return Err(obstacle("the rule loops over the options of another position"));
                    }
                    Source::Call(function, arguments, outer) => {
                        let returned = self.run(*function, arguments.clone(), outer.clone(), each)?;
                        self.path = self.bdds.any(returned.into_iter().map(|end| end.0));
                    }
                    Source::Known(_) if is_shared => {
                        return Err(obstacle("an iterator is used under two conditions"));
                    }
                    Source::Known(iter) => self.iterate(&Symbolic::Known(iter.clone()), each)?,
                    Source::Reversed(row) => {
                        let mut items = self.items(row)?;
                        items.reverse();
                        self.iterate(&self.row(Sequence::Tuple, items), each)?;
                    }
                    Source::Zip(rows) => self.zip(rows, each)?,
                }
            }
            _ => return Err(value.sample().is_not("something to loop over")),
        }
        Ok(())
    }

    fn zip(&mut self, rows: &[Symbolic], each: Each<'_, 'a, 'v>) -> Result<()> {
        let mut columns = Vec::new();
        for row in rows {
            let items = self.collect(row)?;
            columns
                .push(self.certain(items).ok_or_else(|| obstacle("`zip` pairs items that may be absent"))?);
        }
        for place in 0..columns.iter().map(Vec::len).min().unwrap_or(0) {
            let row = self
                .row(Sequence::Tuple, columns.iter().map(|column| (TRUE, column[place].clone())).collect());
            self.branch(TRUE, |this| each(this, row))?;
        }
        Ok(())
    }

    /// `zip` or `reversed`. They read ahead, so they take no generator, and their lists can no longer change.
    pub fn read_ahead(&mut self, rows: &[Symbolic], reverses: bool) -> Result<Symbolic> {
        for row in rows {
            let is_range = matches!(row, Symbolic::Known(Value::Range(_)));
            if row.sequence().is_none()
                && !is_range
                && !matches!(row, Symbolic::Cases(cases) if cases.iter().all(|case| case.1.sequence().is_some()))
            {
                return Err(obstacle("`zip` or `reversed` is given something other than a sequence"));
            }
            row.seal();
        }
        Ok(if reverses { Source::Reversed(rows[0].clone()) } else { Source::Zip(rows.to_vec()) }.into())
    }

    /// Every item of something to loop over.
    pub fn collect(&mut self, value: &Symbolic) -> Result<Items> {
        if value.sequence().is_some() {
            return self.items(value);
        } else if let Symbolic::Set(set) = value {
            return Ok(Rc::as_ref(set).items());
        }
        let (whole, mut items) = (self.path, Items::new());
        self.iterate(value, &mut |this, item| {
            items.push((if this.path == whole { TRUE } else { this.path }, item));
            this.spend(4)
        })?;
        Ok(items)
    }
}
