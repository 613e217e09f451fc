//! Answers and errors for people.

use std::io::IsTerminal;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use grundy_core::brief;

use crate::{Answer, Convention, Error, How, HowKind, Outcome, Part, Position, WinningMove};

/// No more parts of a sum, or boards, than these are shown.
const MAX_PARTS: usize = 20;
const MAX_PICTURES: usize = 4;

/// Which of many positions an error is about.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    Line(usize),
    Point(&'a str),
}

/// An error, with the fault marked in its text.
pub fn error(error: &Error, place: Option<Place>) -> String {
    let (title, line) = match place {
        None => (error.message().to_owned(), 1),
        Some(Place::Line(line)) => (format!("line {line}: {}", error.message()), line),
        Some(Place::Point(names)) => (format!("at {names}: {}", error.message()), 1),
    };
    let mut group = Group::with_title(Level::ERROR.primary_title(title));
    if let Some((text, span)) = error.location().filter(|(text, span)| text.get(span.clone()).is_some()) {
        let file = error.line().map(|(file, _)| file);
        let snippet = Snippet::source(text).line_start(if file.is_some() { 1 } else { line }).path(file);
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
    }
    if let Some(hint) = error.hint() {
        group = group.element(Level::HELP.message(hint));
    }
    let colour = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
}

/// How something is known, in a few words.
pub fn how(how: &How) -> String {
    match (how.kind, how.id, how.method) {
        _ if let Some((formula, tested)) = &how.formula => format!("conjecture: {formula}; seen on {tested}"),
        (HowKind::Conjecture, Some(id), _) => format!("conjecture, and theorem {id} on the parts"),
        (HowKind::Period, Some(id), _) => format!("proved period {id}"),
        (HowKind::Sum, Some(id), _) => format!("theorem {id} on the parts"),
        (HowKind::Search, Some(id), Some(method)) => format!("search ({method}) with theorem {id}"),
        (HowKind::Theorem, Some(id), Some(_)) => format!("theorem {id}, cited and not computed"),
        (_, Some(id), _) => format!("theorem {id}"),
        (kind, None, method) => format!("{} ({})", kind.name(), method.unwrap_or_default()),
    }
}

/// Lines with labels in a margin.
#[derive(Default)]
struct Sheet(Vec<String>);

impl Sheet {
    fn add(&mut self, label: &str, text: impl std::fmt::Display) {
        self.0.push(format!("{label:<10}{text}").trim_end().to_owned());
    }

    /// The boards of `position` that `before` does not have, side by side.
    fn draw(&mut self, position: &Position, before: &[Vec<String>]) -> Vec<Vec<String>> {
        let (mut old, mut pictures) = (before.to_vec(), Vec::new());
        for picture in
            position.summands.iter().filter_map(|summand| summand.game.picture()).take(MAX_PICTURES + 1)
        {
            match old.iter().position(|known| *known == picture) {
                Some(place) => _ = old.swap_remove(place),
                None => pictures.push(picture),
            }
        }
        let width = |picture: &Vec<String>| picture.iter().map(String::len).max().unwrap_or(0) + 4;
        if pictures.len() <= MAX_PICTURES && pictures.iter().map(width).sum::<usize>() <= 90 {
            for row in 0..pictures.iter().map(Vec::len).max().unwrap_or(0) {
                let cell = |picture: &Vec<String>| {
                    format!("{:1$}", picture.get(row).map_or("", String::as_str), width(picture))
                };
                self.add("", format_args!("  {}", pictures.iter().map(cell).collect::<String>()));
            }
        }
        pictures
    }

    fn parts(&mut self, label: &str, parts: &[Part], depth: usize) {
        let shown = &parts[..parts.len().min(MAX_PARTS)];
        let cells: Vec<_> = shown.iter().map(|part| (brief(&part.position), known(part))).collect();
        let widths = cells
            .iter()
            .fold((0, 0), |(left, right), cell| (cell.0.len().max(left), cell.1.len().max(right)));
        for (index, (part, (position, value))) in shown.iter().zip(cells).enumerate() {
            let reason = part.how.as_ref().map(|reason| format!("by {}", how(reason))).unwrap_or_default();
            let line =
                format!("{:depth$}{position:1$}  {value:2$}  {reason}", "", widths.0, widths.1.min(40));
            self.add(if index == 0 { label } else { "" }, line);
            part.how.iter().for_each(|reason| self.parts("", &reason.parts, depth + 2));
        }
        if parts.len() > MAX_PARTS {
            self.add("", format_args!("{:depth$}and {} more", "", parts.len() - MAX_PARTS));
        }
    }

    fn moves(&mut self, moves: &[WinningMove], boards: &[Vec<String>]) {
        for (index, found) in moves.iter().enumerate() {
            self.add("move", &found.text);
            if found.text.strip_prefix("move to ") != Some(&found.to) {
                self.add("  leaves", &found.to);
            }
            if moves.len() <= MAX_PICTURES && !boards.is_empty() {
                Position::parse(&found.to).iter().for_each(|left| _ = self.draw(left, boards));
            }
            if moves.get(index + 1).is_none_or(|next| next.how != found.how) {
                self.add("  by", how(&found.how));
            }
        }
    }
}

/// What is known of a part's value.
fn known(part: &Part) -> String {
    match (&part.value, &part.how) {
        (Some(value), _) => format!("= {value}"),
        (None, None) => "unknown".into(),
        (None, Some(how)) if part.ruled_out.is_empty() => {
            if how.parts.is_empty() { "cancels" } else { "" }.into()
        }
        (None, Some(_)) => format!(
            "is not {}",
            part.ruled_out.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
        ),
    }
}

/// A position with its boards.
pub fn board(position: &Position) -> String {
    let mut sheet = Sheet::default();
    sheet.add("position", position);
    sheet.draw(position, &[]);
    sheet.0.join("\n")
}

/// All that is known of a position.
pub fn report(
    position: &Position,
    convention: Convention,
    outcome_only: bool,
    result: &Result<Answer, Error>,
    genus: Option<&grundy_engine::Genus>,
) -> String {
    let mut sheet = Sheet::default();
    sheet.add("position", position);
    let boards = sheet.draw(position, &[]);
    if convention == Convention::Misere {
        sheet.add("play", "misère: whoever moves last loses");
    }
    let answer = match result.as_ref().or_else(|error| error.partial_answer().ok_or(error)) {
        Ok(answer) => answer,
        Err(error) => {
            sheet.add("outcome", "unknown");
            let informative = error.parts().len() > 1 || error.parts().iter().any(|part| part.how.is_some());
            sheet.parts("so far", if informative { error.parts() } else { &[] }, 0);
            return sheet.0.join("\n");
        }
    };
    let winner = match answer.outcome {
        Outcome::P => "the player to move loses",
        Outcome::N => "the player to move wins",
        _ => "a draw: neither player can force a win",
    };
    let reason = |sheet: &mut Sheet| {
        sheet.add("  by", how(&answer.how));
        sheet.parts("", &answer.how.parts, 2);
    };
    if let Some(value) = &answer.value {
        sheet.add("value", value);
        reason(&mut sheet);
        let why = match answer.outcome {
            Outcome::P => ", as the value is 0",
            _ if value.finite().or(value.past_omega()).is_some() => ", as the value is not 0",
            Outcome::N => ", as an option has the value 0",
            _ => "",
        };
        sheet.add("outcome", format_args!("{}: {winner}{why}", answer.outcome));
    } else {
        if !outcome_only {
            sheet.add("value", "unknown");
        }
        sheet.add("outcome", format_args!("{}: {winner}", answer.outcome));
        reason(&mut sheet);
    }
    if let Some(moves) = answer.remoteness {
        sheet.add(
            "length",
            format_args!("remoteness {moves}: the moves left if the winner hurries and the loser delays"),
        );
    }
    match answer.moves.as_deref() {
        Some([]) if answer.outcome == Outcome::N => {
            let why = if convention == Convention::Misere {
                "there is no move, which wins in misère play"
            } else {
                "the rules give WIN at once"
            };
            sheet.add("move", format_args!("none: {why}"))
        }
        moves => sheet.moves(moves.unwrap_or_default(), &boards),
    }
    if let Some(genus) = genus {
        sheet.add("genus", genus);
        sheet.add("  by", how(&genus.how));
        genus.form.iter().for_each(|form| sheet.add("form", form));
    }
    answer.note.iter().for_each(|note| sheet.add("note", note));
    sheet.0.join("\n")
}

/// An answer in one line, and one more for each move.
pub fn summary(position: &Position, answer: &Answer) -> String {
    let kind = if answer.convention == Convention::Misere { "misère " } else { "" };
    let facts = match &answer.value {
        Some(value) => format!("{kind}value {value}, outcome {}", answer.outcome),
        None => format!("{kind}outcome {}", answer.outcome),
    };
    let note = answer.note.as_ref().map(|note| format!("; {note}")).unwrap_or_default();
    let moves =
        answer.moves.iter().flatten().map(|found| format!("\n  {}, which leaves {}", found.text, found.to));
    format!("{position}: {facts}, by {}{note}{}", how(&answer.how), moves.collect::<String>())
}
