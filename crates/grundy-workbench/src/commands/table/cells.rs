//! A table as an array in memory.

use grundy_core::Budget;
use grundy_lang::Family;

use super::npy::{MAX_CELLS, UNKNOWN, fit_cells};
use super::reasons::Reasons;
use super::{Line, Row, Writer};
use crate::error::misuse;
use crate::response::Tabulated;
use crate::{Error, Outcome};

pub struct Cells {
    table: Tabulated,
    reasons: Reasons,
}

impl Cells {
    pub fn new(family: &Family, has_condition: bool, outcomes: bool, budget: &Budget) -> Result<Self, Error> {
        let shape =
            if has_condition || family.has_source() { None } else { family.shape(MAX_CELLS + 1, budget)? };
        let total = shape
            .as_ref()
            .map_or(0, |shape| shape.iter().fold(1, |cells: u64, &len| cells.saturating_mul(len)));
        if total > MAX_CELLS {
            return Err(too_many());
        }
        let names = family.names().into_iter().map(Into::into).collect();
        let mut table = Tabulated { names, shape, outcomes, ..Tabulated::default() };
        table
            .cells
            .try_reserve_exact(total as usize)
            .map_err(|_| grundy_core::Error::budget(grundy_core::REFUSED))?;
        Ok(Self { table, reasons: Reasons::default() })
    }
}

fn too_many() -> Error {
    misuse(&format!("an array has at most {MAX_CELLS} cells"), "`count` and `check` take any number")
}

impl Writer for Cells {
    fn row(&mut self, row: &Row) -> Result<(), Error> {
        let Tabulated { shape, points, cells, others, outcomes, .. } = &mut self.table;
        if cells.len() as u64 == MAX_CELLS {
            return Err(too_many());
        }
        let cell = row.answer().and_then(|answer| match &answer.value {
            _ if *outcomes => (0..)
                .zip([Outcome::P, Outcome::N, Outcome::D])
                .find(|one| one.1 == answer.outcome)
                .map(|one| one.0),
            Some(value) => value.to_u64().and_then(|value| value.try_into().ok()).or_else(|| {
                others.push((cells.len(), value.clone()));
                None
            }),
            None => None,
        });
        cells.push(cell.unwrap_or(UNKNOWN));
        points.extend(shape.is_none().then(|| row.point.iter().map(|(_, data)| data.clone()).collect()));
        self.reasons.count(row, *outcomes);
        Ok(())
    }

    fn line(&mut self, line: &Line) -> bool {
        let fits = self.table.shape.is_some() && fit_cells(line);
        if fits {
            let most = if self.table.outcomes { 1 } else { u64::MAX };
            self.table.cells.extend(line.values.iter().map(|&value| value.min(most) as i64));
            self.reasons.add(line.how, line.values.len() as u64);
        }
        fits
    }

    fn into_array(self: Box<Self>) -> Option<Tabulated> {
        Some(Tabulated { how: self.reasons.0, ..self.table })
    }
}
