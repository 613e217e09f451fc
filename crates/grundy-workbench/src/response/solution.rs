//! The response of `solve`, and of a line of a batch.

use serde_json::Value as Json;

use super::{Certified, Genus, Render};
use crate::report::json;
use crate::report::text::{self, Boards, Sheet};
use crate::{Answer, Convention, Outcome, Part};

/// All that is known of one position.
#[derive(Clone, Debug)]
pub struct Solution {
    /// The position, as it prints.
    pub position: String,
    /// The convention that was asked for.
    pub convention: Convention,
    /// The answer. Only a partial response can lack it.
    pub answer: Option<Answer>,
    /// If it does, what is known of each part.
    pub parts: Vec<Part>,
    /// The genus, if it was asked for.
    pub genus: Option<Genus>,
    /// The certificate, if one was asked for.
    pub certificate: Option<Certified>,
    pub(crate) wants_value: bool,
    pub(crate) wants_genus: bool,
    /// Those of the position, and of what each winning move leaves.
    pub(crate) boards: (Boards, Vec<Boards>),
}

/// The end of a batch, whose results have come as events.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batched {
    /// The positions that were read.
    pub positions: u64,
}

impl Render for Batched {}

impl Solution {
    /// The answer in one line, and one more for each move.
    pub(crate) fn summary(&self) -> String {
        let position = &self.position;
        let Some(answer) = &self.answer else { return format!("{position}: unknown") };
        let kind = if answer.convention == Convention::Misere { "misère " } else { "" };
        let facts = match &answer.value {
            Some(value) => format!("{kind}value {value}, outcome {}", answer.outcome),
            None => format!("{kind}outcome {}", answer.outcome),
        };
        let note = answer.note.as_ref().map(|note| format!("; {note}")).unwrap_or_default();
        let moves = answer
            .moves
            .iter()
            .flatten()
            .map(|found| format!("\n  {}, which leaves {}", found.text, found.to));
        let genus = self.genus.as_ref().map(|genus| format!(", genus {genus}")).unwrap_or_default();
        format!(
            "{position}: {facts}, by {}{note}{}{genus}",
            text::how(&answer.how),
            moves.collect::<String>()
        )
    }

    fn add_value_and_outcome(&self, answer: &Answer, sheet: &mut Sheet) {
        let winner = match answer.outcome {
            Outcome::P => "the player to move loses",
            Outcome::N => "the player to move wins",
            _ => "a draw: neither player can force a win",
        };
        let reason = |sheet: &mut Sheet| {
            sheet.add("  by", text::how(&answer.how));
            sheet.parts("", &answer.how.parts, 2);
        };
        let Some(value) = &answer.value else {
            if self.wants_value {
                sheet.add("value", "unknown");
            }
            sheet.add("outcome", format_args!("{}: {winner}", answer.outcome));
            return reason(sheet);
        };
        sheet.add("value", value);
        reason(sheet);
        let why = match answer.outcome {
            Outcome::P => ", as the value is 0",
            _ if value.finite().or(value.past_omega()).is_some() => ", as the value is not 0",
            Outcome::N => ", as an option has the value 0",
            _ => "",
        };
        sheet.add("outcome", format_args!("{}: {winner}{why}", answer.outcome));
    }
}

impl Render for Solution {
    fn text(&self) -> String {
        let (mut sheet, is_misere) =
            (Sheet::of(&self.position, &self.boards.0), self.convention == Convention::Misere);
        if is_misere {
            sheet.add("play", "misère: whoever moves last loses");
        }
        let Some(answer) = &self.answer else {
            sheet.add("outcome", "unknown");
            let informative = self.parts.len() > 1 || self.parts.iter().any(|part| part.how.is_some());
            sheet.parts("so far", if informative { &self.parts } else { &[] }, 0);
            return sheet.to_string();
        };
        self.add_value_and_outcome(answer, &mut sheet);
        if let Some(moves) = answer.remoteness {
            sheet.add(
                "length",
                format_args!("remoteness {moves}: the moves left if the winner hurries and the loser delays"),
            );
        }
        match answer.moves.as_deref() {
            Some([]) if answer.outcome == Outcome::N && is_misere => {
                sheet.add("move", "none: there is no move, which wins in misère play")
            }
            Some([]) if answer.outcome == Outcome::N => sheet.add("move", "none: the rules give WIN at once"),
            moves => sheet.moves(moves.unwrap_or_default(), &self.boards.0, &self.boards.1),
        }
        if let Some(genus) = &self.genus {
            sheet.add("genus", genus);
            sheet.add("  by", text::how(&genus.how));
            genus.form.iter().for_each(|form| sheet.add("form", form));
        }
        answer.note.iter().for_each(|note| sheet.add("note", note));
        self.certificate.iter().for_each(|certificate| sheet.line(certificate));
        sheet.to_string()
    }

    fn json(&self) -> Json {
        let mut object = json::known(&self.position, self.convention, self.answer.as_ref(), &self.parts);
        if self.wants_genus {
            object["genus"] = self.genus.as_ref().map(ToString::to_string).into();
            object["form"] = self.genus.as_ref().and_then(|genus| genus.form.as_deref()).into();
        }
        self.certificate.iter().for_each(|certificate| object["certificate"] = certificate.json());
        object
    }
}
