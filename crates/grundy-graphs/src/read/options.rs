//! The keywords of `read`.

use grundy_core::{Args, Data, Error, Result};
use num_traits::ToPrimitive;

use super::check_order;
use super::format::{FORMATS, Format};
use super::separator::SEPARATORS;
use crate::{Direction, Kind};

/// Which vertices an edge list or an adjacency list has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Declared {
    /// Those that it mentions.
    Listed,
    /// This many, with consecutive numbers.
    Count(usize),
}

/// What an entry of a matrix above 1 means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entries {
    Weights,
    Counts,
}

#[derive(Clone, Copy)]
pub struct Options {
    pub kind: Kind,
    pub format: Option<Format>,
    pub header: Option<bool>,
    pub vertices: Option<Declared>,
    pub first: Option<usize>,
    pub entries: Option<Entries>,
    pub direction: Option<Direction>,
    pub comments: Option<bool>,
    pub separator: Option<char>,
}

fn optional<T>(args: &Args, name: &str, rule: &str, read: impl Fn(&Data) -> Option<T>) -> Result<Option<T>> {
    let read = |data: &Data| read(data).ok_or_else(|| Error::input(format!("`{name}` must be {rule}")));
    args.get(name).map(|arg| arg.read(read)).transpose()
}

/// A parameter that is true, false or left out.
pub fn flag(args: &Args, name: &str) -> Result<Option<bool>> {
    optional(
        args,
        name,
        "True or False",
        |data| if let Data::Bool(truth) = data { Some(*truth) } else { None },
    )
}

fn word<T: Copy>(args: &Args, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
    let words: Vec<String> = choices.iter().map(|choice| format!("{:?}", choice.0)).collect();
    optional(args, name, &format!("one of {}", words.join(", ")), |data| {
        choices.iter().find(|choice| *data == choice.0.into()).map(|choice| choice.1)
    })
}

impl Options {
    pub fn new(args: &Args, kind: Kind) -> Result<Self> {
        let count = |data: &Data| check_order(data.natural("").ok()?.to_u64()?).ok();
        let declared = |data: &Data| {
            if *data == "listed".into() { Some(Declared::Listed) } else { count(data).map(Declared::Count) }
        };
        let rule = format!("\"listed\" or a number up to {}", super::MAX_COUNT);
        let separators = SEPARATORS.map(|separator| (separator.to_string(), separator));
        Ok(Self {
            kind,
            format: word(args, "format", &Vec::from_iter(FORMATS.iter().map(|format| (format.0, format.1))))?,
            header: flag(args, "header")?,
            vertices: optional(args, "vertices", &rule, declared)?,
            first: optional(args, "first", "0 or 1", |data| count(data).filter(|&first| first <= 1))?,
            entries: word(args, "entries", &[("weights", Entries::Weights), ("counts", Entries::Counts)])?,
            direction: flag(args, "directed")?
                .map(|arcs| if arcs { Direction::Arcs } else { Direction::Edges }),
            comments: flag(args, "comments")?,
            separator: word(
                args,
                "separator",
                &separators.each_ref().map(|(text, separator)| (&**text, *separator)),
            )?,
        })
    }

    /// Whether the game has no use for loops, and counts a repeated pair once.
    pub fn is_plain(&self) -> bool {
        matches!(self.kind, Kind::Simple | Kind::Oriented)
    }

    /// Refuses an option that the format would ignore.
    pub fn check_fit(&self, format: Format) -> Result<()> {
        use Format::*;
        let has_rows = matches!(format, Edges | Adjlist | Matrix);
        let unfit = [
            ("header", self.header.is_some() && !has_rows),
            ("first", self.first.is_some() && !has_rows && !matches!(format, Market | Nauty)),
            ("vertices", self.vertices.is_some() && !matches!(format, Edges | Adjlist | Multiline)),
            ("entries", self.entries.is_some() && !matches!(format, Matrix | Market | Pajek)),
            ("comments", self.comments.is_some() && !has_rows && format != Multiline),
            ("separator", self.separator.is_some() && !has_rows && format != Multiline),
        ];
        let Some((option, _)) = unfit.iter().find(|option| option.1) else { return Ok(()) };
        let name = FORMATS.iter().find(|named| named.1 == format).expect("a name").0;
        Err(Error::input(format!("`{option}` has no meaning, as the format is \"{name}\"")))
    }
}
