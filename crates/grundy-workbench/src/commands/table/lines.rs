//! The formats with one position a line. They are written as the table is made, in constant memory.

use std::fmt;

use grundy_core::{Budget, Data, Lease};
use grundy_lang::Family;
use num_bigint::BigInt;

use super::grid::UNKNOWN;
use super::reasons::Reasons;
use super::{Line, Point, Row, Writer, misuse};
use crate::listener::Listener;
use crate::rules::helper_of;
use crate::{Convention, Error, Event, Solver};

/// The positions alone, which `solve --batch` can read. One that a helper makes is left as the family writes it.
pub struct Positions<'a> {
    pub family: &'a Family,
    pub solver: &'a Solver,
    pub listener: &'a Listener<'a>,
}

impl Writer for Positions<'_> {
    fn row(&mut self, row: &Row) -> Result<(), Error> {
        let Some(position) = row.position else { return Ok(()) };
        let (rules, budget) = (&self.solver.rules, self.solver.engine.budget());
        let written =
            (!rules.is_empty()).then(|| self.family.expr().position(row.point, budget).ok()).flatten();
        match written.filter(|sum| sum.0.iter().any(|term| helper_of(rules, &term.call.name).is_some())) {
            Some(written) => self.listener.line(written),
            None => self.listener.line(position),
        }
        Ok(())
    }
}

/// A column for each name, for people. A column widens when it must, since no row waits for a later one.
pub struct Columns<'a> {
    outcome_only: bool,
    widths: Vec<usize>,
    reasons: Reasons,
    listener: &'a Listener<'a>,
}

impl<'a> Columns<'a> {
    /// One long cell widens its column no further than this.
    const WIDEST: usize = 60;

    pub fn new(outcome_only: bool, listener: &'a Listener<'a>) -> Self {
        Self { outcome_only, widths: Vec::new(), reasons: Reasons::default(), listener }
    }

    fn print(&self, cells: &[impl fmt::Display], last: &dyn fmt::Display) {
        self.listener.line(fmt::from_fn(|f| {
            cells.iter().zip(&self.widths).try_for_each(|(cell, width)| write!(f, "{cell:width$}  "))?;
            last.fmt(f)
        }));
    }
}

impl Writer for Columns<'_> {
    fn row(&mut self, row: &Row) -> Result<(), Error> {
        let cells: Vec<String> = row.point.iter().map(|(_, data)| data.to_string()).collect();
        let names =
            self.widths.is_empty().then(|| row.point.iter().map(|(name, _)| *name).collect::<Vec<_>>());
        self.widths.extend(names.iter().flatten().map(|name| name.len()));
        for (width, cell) in self.widths.iter_mut().zip(&cells) {
            *width = cell.len().max(*width).min(Self::WIDEST);
        }
        if let Some(names) = names {
            self.print(&names, if self.outcome_only { &"outcome" } else { &"value" });
        }
        self.print(&cells, row.cell(self.outcome_only).unwrap_or(&UNKNOWN));
        self.reasons.count(row, self.outcome_only);
        Ok(())
    }

    fn finish(&mut self) {
        if !self.widths.is_empty() {
            self.listener.line("");
            self.reasons.print(self.listener);
        }
    }
}

pub struct Csv<'a> {
    outcome_only: bool,
    listener: &'a Listener<'a>,
}

impl<'a> Csv<'a> {
    pub fn new(family: &Family, outcome_only: bool, listener: &'a Listener<'a>) -> Self {
        listener.line(format_args!(
            "{},{}",
            family.names().join(","),
            if outcome_only { "outcome" } else { "value" }
        ));
        Self { outcome_only, listener }
    }
}

/// The cells of some names, each with a comma after it.
fn csv_cells(point: &Point) -> impl fmt::Display {
    fmt::from_fn(|f| {
        point.iter().try_for_each(|(_, data)| match data {
            Data::Int(_) | Data::Bool(_) | Data::None => write!(f, "{data},"),
            // A string keeps the quotes of the notation, so no spreadsheet takes it for a formula.
            _ => write!(f, "\"{}\",", data.to_string().replace('"', "\"\"")),
        })
    })
}

impl Writer for Csv<'_> {
    fn row(&mut self, row: &Row) -> Result<(), Error> {
        self.listener.line(format_args!(
            "{}{}",
            csv_cells(row.point),
            row.cell(self.outcome_only).unwrap_or(&"")
        ));
        Ok(())
    }

    fn line(&mut self, line: &Line) -> bool {
        let (head, mut digits) = (csv_cells(line.head).to_string(), itoa::Buffer::new());
        let mut text = String::with_capacity((head.len() + 16) * line.values.len());
        for (last, &value) in (line.first..).zip(line.values) {
            text.extend([&head, digits.format(last), ","]);
            text.push_str(if self.outcome_only {
                ["N", "P"][usize::from(value == 0)]
            } else {
                digits.format(value)
            });
            text.push('\n');
        }
        self.listener.write(text.as_bytes());
        true
    }
}

/// Each row whole, as an event.
pub struct Events<'a> {
    pub family: &'a Family,
    pub convention: Convention,
    pub listener: &'a Listener<'a>,
}

impl Writer for Events<'_> {
    fn row(&mut self, row: &Row) -> Result<(), Error> {
        let position = row
            .position
            .map_or_else(|| self.family.expr().text().to_owned(), |position| position.to_string());
        let (point, convention, result) = (row.point, self.convention, row.result);
        self.listener.send(Event::Row(crate::Row { point, position: &position, convention, result }));
        Ok(())
    }
}

/// The OEIS format: an index and an integer on each line, with no gap between the indices.
pub struct BFile<'a> {
    next: Option<BigInt>,
    /// The lines so far, if a gap may yet turn up. No part of such a table is written.
    held: Option<(Vec<u8>, Lease)>,
    has_ended: bool,
    listener: &'a Listener<'a>,
}

impl<'a> BFile<'a> {
    pub fn new(
        family: &Family,
        has_condition: bool,
        budget: &Budget,
        listener: &'a Listener<'a>,
    ) -> Result<Self, Error> {
        if family.names().len() != 1 {
            return Err(misuse("a b-file has one free name", "use --format csv"));
        }
        let may_have_gaps = has_condition || family.interval(budget)?.is_none();
        let held = may_have_gaps.then(|| (Vec::new(), budget.empty_lease()));
        Ok(Self { next: None, held, has_ended: false, listener })
    }

    /// The line of a row, unless its value is unknown.
    fn line(&mut self, row: &Row) -> Result<Option<String>, Error> {
        let Data::Int(index) = &row.point[0].1 else {
            return Err(misuse("the index of a b-file is an integer", "use --format csv"));
        };
        if let Some(next) = self.next.replace(index + 1).filter(|next| next != index) {
            let message =
                format!("the indices of a b-file are consecutive, but {index} follows {}", next - 1);
            return Err(misuse(
                &message,
                "put any step in the family, as in 'kayles(2*n)', or use --format csv",
            ));
        }
        match row.answer().and_then(|answer| answer.value.as_ref()) {
            Some(value) if value.finite().is_none() => Err(misuse(
                &format!("a b-file holds only integers, and this value is {value}"),
                "use --format csv",
            )),
            value => Ok(value.map(|value| format!("{index} {value}\n"))),
        }
    }
}

impl Writer for BFile<'_> {
    fn row(&mut self, row: &Row) -> Result<(), Error> {
        self.has_ended = true;
        let Some(line) = self.line(row).inspect_err(|_| self.held = None)? else { return Ok(()) };
        match &mut self.held {
            Some((bytes, lease)) => lease.reserve(bytes, line.len()).map(|()| bytes.extend(line.bytes()))?,
            None => self.listener.write(line.as_bytes()),
        }
        self.has_ended = false;
        Ok(())
    }

    fn has_ended(&self) -> bool {
        self.has_ended
    }

    fn finish(&mut self) {
        self.held.iter().for_each(|(bytes, _)| self.listener.write(bytes));
    }
}
