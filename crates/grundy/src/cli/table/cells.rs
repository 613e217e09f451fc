//! A table for a host program: its cells as 64-bit integers, and a record of all else.

use grundy_core::Budget;
use grundy_lang::Family;
use serde_json::{Value as Json, json};

use super::npy::{MAX_CELLS, fit_cells};
use super::reasons::Reasons;
use super::{Line, Row, Writer, misuse};
use crate::cli::console::Console;
use crate::cli::json;
use crate::{Error, Outcome};

const UNKNOWN: i64 = -1;

pub struct Cells<'a> {
    outcome_only: bool,
    /// The length of each axis. Without that, the points are listed in the notation.
    shape: Option<Vec<u64>>,
    names: Vec<String>,
    points: Vec<Json>,
    /// The values that fit no cell, with their places.
    others: Vec<Json>,
    count: u64,
    reasons: Reasons,
    console: &'a Console,
}

impl<'a> Cells<'a> {
    pub fn new(
        family: &Family,
        has_condition: bool,
        outcome_only: bool,
        budget: &Budget,
        console: &'a Console,
    ) -> Result<Self, Error> {
        let shape =
            if has_condition || family.has_source() { None } else { family.shape(MAX_CELLS + 1, budget)? };
        let total =
            shape.as_ref().map(|shape| shape.iter().fold(1, |cells: u64, &len| cells.saturating_mul(len)));
        if total.is_some_and(|total| total > MAX_CELLS) {
            return Err(too_many());
        }
        let names = family.names().into_iter().map(Into::into).collect();
        Ok(Self {
            outcome_only,
            shape,
            names,
            points: Vec::new(),
            others: Vec::new(),
            count: 0,
            reasons: Reasons::default(),
            console,
        })
    }
}

fn too_many() -> Error {
    misuse(&format!("an array has at most {MAX_CELLS} cells"), "`count` and `check` take any number")
}

impl Writer for Cells<'_> {
    fn row(&mut self, row: &Row) -> Result<(), Error> {
        if self.count == MAX_CELLS {
            return Err(too_many());
        }
        let cell = row.answer().and_then(|answer| match &answer.value {
            _ if self.outcome_only => [Outcome::P, Outcome::N, Outcome::D]
                .iter()
                .position(|&one| one == answer.outcome)?
                .try_into()
                .ok(),
            Some(value) => value.to_u64().and_then(|value| value.try_into().ok()).or_else(|| {
                self.others.push(json!([self.count, value.to_string()]));
                None
            }),
            None => None,
        });
        self.console.write(&cell.unwrap_or(UNKNOWN).to_ne_bytes());
        if self.shape.is_none() {
            self.points.push(
                row.point
                    .iter()
                    .map(|(_, data)| match data {
                        grundy_core::Data::Int(number) => json::integer(number),
                        other => other.to_string().into(),
                    })
                    .collect(),
            );
        }
        self.count += 1;
        self.reasons.count(row, self.outcome_only);
        Ok(())
    }

    fn line(&mut self, line: &Line) -> bool {
        let fits = self.shape.is_some() && fit_cells(line);
        if fits {
            let most = if self.outcome_only { 1 } else { u64::MAX };
            self.console.write(
                Vec::from_iter(line.values.iter().map(|&value| value.min(most).to_ne_bytes())).as_flattened(),
            );
            self.count += line.values.len() as u64;
            self.reasons.add(line.how, line.values.len() as u64);
        }
        fits
    }

    fn finish(&mut self) {
        let mut table = json!({"shape": self.shape, "names": self.names, "outcomes": self.outcome_only, "how": self.reasons.listed().collect::<Json>()});
        (table["points"], table["others"]) =
            (std::mem::take(&mut self.points).into(), std::mem::take(&mut self.others).into());
        self.console.record(Json::from_iter([("table", table)]));
    }
}
