//! The response of `moves`.

use grundy_core::brief;
use serde_json::{Value as Json, json};

use super::Render;
use crate::report::json;
use crate::report::text::{self, Boards, Sheet};
use crate::{Answer, Convention, Outcome};

const WINS: &str = "the rules give WIN at once";

/// Every legal move of a position.
#[derive(Clone, Debug)]
pub struct MoveList {
    /// The position, as it prints.
    pub position: String,
    /// The convention that was asked for.
    pub convention: Convention,
    /// The moves.
    pub moves: Vec<LegalMove>,
    /// None is listed, because the rules end the game with `WIN` here.
    pub wins_at_once: bool,
    pub(crate) outcome_only: bool,
    pub(crate) boards: Boards,
}

/// A move, and what is known of the position that it leaves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LegalMove {
    /// The move in words.
    pub text: String,
    /// The whole position that it leaves, in the notation.
    pub to: String,
    /// The answer for that. Only in a partial response can it be missing.
    pub answer: Option<Answer>,
}

impl LegalMove {
    /// Whether it is known to lead to a P-position.
    pub fn wins(&self) -> bool {
        self.answer.as_ref().is_some_and(|answer| answer.outcome == Outcome::P)
    }

    fn cells(&self) -> [String; 6] {
        let (answer, unknown) = (self.answer.as_ref(), || "?".to_owned());
        let value = answer.and_then(|answer| answer.value.as_ref()).map_or_else(unknown, brief);
        let outcome = answer.map_or_else(unknown, |answer| answer.outcome.to_string());
        let how = answer.map(|answer| text::how(&answer.how)).unwrap_or_default();
        [if self.wins() { "*" } else { " " }.into(), self.text.clone(), self.to.clone(), value, outcome, how]
    }

    fn json(&self) -> Json {
        let answer = self.answer.as_ref();
        json!({
            "move": self.text, "to": self.to, "value": answer.and_then(|answer| answer.value.as_ref()).map(json::value),
            "outcome": answer.map(|answer| answer.outcome.to_string()), "how": answer.map(|answer| json::how(&answer.how)),
        })
    }
}

impl Render for MoveList {
    fn text(&self) -> String {
        let mut sheet = Sheet::of(&self.position, &self.boards);
        if self.convention == Convention::Misere {
            sheet.add("play", "misère: whoever moves last loses");
        }
        let winning = self.moves.iter().filter(|one| one.wins()).count();
        let marks =
            if winning > 0 { format!(", of which * marks {winning} to a P-position") } else { String::new() };
        sheet.add("moves", format_args!("{}{marks}", self.moves.len()));
        let heading =
            self.moves.first().map(|_| [" ", "move", "leaves", "value", "outcome", "by"].map(String::from));
        let rows = Vec::from_iter(heading.into_iter().chain(self.moves.iter().map(LegalMove::cells)));
        let widths: [usize; 6] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60)
        });
        for row in &rows {
            let cells =
                row.iter().zip(widths).enumerate().filter(|(column, _)| !self.outcome_only || *column != 3);
            sheet.line(String::from_iter(cells.map(|(_, (cell, width))| format!("{cell:width$}  "))));
        }
        if self.wins_at_once {
            sheet.add("note", WINS);
        }
        sheet.to_string()
    }

    fn json(&self) -> Json {
        let mut object = json!({"position": self.position, "convention": self.convention.to_string()});
        object["moves"] = self.moves.iter().map(LegalMove::json).collect();
        if self.wins_at_once {
            object["note"] = WINS.into();
        }
        object
    }
}
