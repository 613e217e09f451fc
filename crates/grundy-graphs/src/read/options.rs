//! The keywords of `read`.

use grundy_core::{Args, Data, Error, Result};
use num_traits::ToPrimitive;

use super::check_order;
use super::format::{FORMATS, Format};
use crate::{Direction, Kind};

/// Which vertices an edge list has.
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

pub struct Options {
    pub kind: Kind,
    pub format: Option<Format>,
    pub header: Option<bool>,
    pub vertices: Option<Declared>,
    pub first: Option<usize>,
    pub entries: Option<Entries>,
    pub direction: Option<Direction>,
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
        Ok(Self {
            kind,
            format: word(args, "format", FORMATS)?,
            header: flag(args, "header")?,
            vertices: optional(args, "vertices", &rule, declared)?,
            first: optional(args, "first", "0 or 1", |data| count(data).filter(|&first| first <= 1))?,
            entries: word(args, "entries", &[("weights", Entries::Weights), ("counts", Entries::Counts)])?,
            direction: flag(args, "directed")?
                .map(|arcs| if arcs { Direction::Arcs } else { Direction::Edges }),
        })
    }

    /// Whether the game has no use for loops, and counts a repeated pair once.
    pub fn is_plain(&self) -> bool {
        matches!(self.kind, Kind::Simple | Kind::Oriented)
    }

    /// Refuses an option that the format would ignore.
    pub fn check_fit(&self, format: Format) -> Result<()> {
        let (edges, matrix) = (format == Format::Edges, format == Format::Matrix);
        let unfit = [
            ("header", self.header.is_some() && !edges && !matrix),
            ("first", self.first.is_some() && !edges && !matrix),
            ("vertices", self.vertices.is_some() && !edges),
            ("entries", self.entries.is_some() && !matrix),
        ];
        let Some((option, _)) = unfit.iter().find(|option| option.1) else { return Ok(()) };
        let name = FORMATS.iter().find(|named| named.1 == format).expect("a name").0;
        Err(Error::input(format!("`{option}` has no meaning, as the format is \"{name}\"")))
    }
}
