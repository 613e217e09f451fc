//! Answers for people.

use std::fmt::{self, Display};

use grundy_core::{Data, brief};

use crate::{How, HowKind, Part, WinningMove};

/// No more parts of a sum, or boards, than these are shown.
const MAX_PARTS: usize = 20;
pub const MAX_BOARDS: usize = 4;

/// Each board of a position, as lines of text.
pub type Boards = Vec<Vec<String>>;

/// The value of each free name.
pub fn point<S: Display>(point: &[(S, Data)]) -> String {
    Vec::from_iter(point.iter().map(|(name, data)| format!("{name}={}", brief(data)))).join(", ")
}

pub fn paragraph(text: &str, indent: usize) -> String {
    let indent = " ".repeat(indent);
    textwrap::fill(text, textwrap::Options::new(80).initial_indent(&indent).subsequent_indent(&indent))
}

/// How something is known, in a few words.
pub fn how(how: &How) -> String {
    match (how.kind, how.id, how.method) {
        _ if let Some((formula, tested)) = &how.formula => format!("conjecture: {formula}; seen on {tested}"),
        (HowKind::Conjecture, Some(id), _) => format!("conjecture, and theorem {id} on the parts"),
        (HowKind::Function, ..) => "your own function".into(),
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
pub struct Sheet(Vec<String>);

impl Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("\n"))
    }
}

impl Sheet {
    /// It starts with a position and its boards.
    pub fn of(position: impl Display, boards: &Boards) -> Self {
        let mut sheet = Self::default();
        sheet.add("position", position);
        sheet.draw(boards, &[]);
        sheet
    }

    pub fn add(&mut self, label: &str, text: impl Display) {
        self.line(format_args!("{label:<10}{text}"));
    }

    /// A line with no margin.
    pub fn line(&mut self, text: impl Display) {
        self.0.push(text.to_string().trim_end().to_owned());
    }

    /// Those of the boards that `before` does not have, side by side.
    fn draw(&mut self, boards: &Boards, before: &[Vec<String>]) {
        let (mut old, mut pictures) = (before.to_vec(), Vec::new());
        for picture in boards {
            match old.iter().position(|known| known == picture) {
                Some(place) => _ = old.swap_remove(place),
                None => pictures.push(picture.clone()),
            }
        }
        let width = |picture: &Vec<String>| picture.iter().map(String::len).max().unwrap_or(0) + 4;
        if pictures.len() <= MAX_BOARDS && pictures.iter().map(width).sum::<usize>() <= 90 {
            for row in 0..pictures.iter().map(Vec::len).max().unwrap_or(0) {
                let cell = |picture: &Vec<String>| {
                    format!("{:1$}", picture.get(row).map_or("", String::as_str), width(picture))
                };
                self.add("", format_args!("  {}", pictures.iter().map(cell).collect::<String>()));
            }
        }
    }

    pub fn parts(&mut self, label: &str, parts: &[Part], depth: usize) {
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

    /// `after` has the boards that each move leaves, if they are to be drawn.
    pub fn moves(&mut self, moves: &[WinningMove], before: &Boards, after: &[Boards]) {
        for (index, found) in moves.iter().enumerate() {
            self.add("move", &found.text);
            if found.text.strip_prefix("move to ") != Some(&found.to) {
                self.add("  leaves", &found.to);
            }
            after.get(index).inspect(|after| self.draw(after, before));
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
