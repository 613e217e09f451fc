//! Lemoine and Viennot's strings, such as `0*2.AB|1AB+22`.

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};
use std::iter::Peekable;
use std::str::Chars;

use grundy_core::{Error, Result, brief};

use super::lands::{Rules, each_land, tidied};
use super::position::{END_BOUNDARY, END_REGION, LETTERS, MAX_SPOTS_AND_LIVES, ONE, Position, Region, TWO};

/// A letter, by its place in the alphabet from 1.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Letter {
    Small(u32),
    Capital(u32),
}

impl Display for Letter {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match *self {
            Letter::Small(number @ 1..=12) => write!(out, "{}", char::from(b'a' - 1 + number as u8)),
            Letter::Capital(number @ 1..=25) => write!(out, "{}", char::from(b'A' - 1 + number as u8)),
            Letter::Small(number) => write!(out, "m({number})"),
            Letter::Capital(number) => write!(out, "Z({number})"),
        }
    }
}

pub fn too_large() -> Error {
    Error::budget(format!(
        "a position of Sprouts has at most {MAX_SPOTS_AND_LIVES} spots and lives together, as {} lone spots have",
        MAX_SPOTS_AND_LIVES / 4
    ))
}

/// The letter that starts with `first`.
fn letter(first: char, rest: &mut Peekable<Chars>) -> Result<Letter> {
    if rest.next_if_eq(&'(').is_none() {
        if !matches!(first, 'a'..='l' | 'A'..='Y') {
            return Err(Error::input(format!("the letters are a to l and A to Y, so {first} is none"))
                .with_hint("further ones are written m(13) and Z(26)"));
        }
        let number = u32::from(first.to_ascii_lowercase()) + 1 - u32::from('a');
        return Ok(if first.is_lowercase() { Letter::Small(number) } else { Letter::Capital(number) });
    }
    let digits = String::from_iter(std::iter::from_fn(|| rest.next_if(char::is_ascii_digit)));
    match (first, digits.parse(), rest.next()) {
        ('m', Ok(number), Some(')')) => Ok(Letter::Small(number)),
        ('Z' | 'n', Ok(number), Some(')')) => Ok(Letter::Capital(number)),
        _ => Err(Error::input(
            "a letter with a number is written m(13) if it is small, and Z(26) if it is a capital",
        )),
    }
}

#[derive(Default)]
struct Reader {
    bytes: Vec<u8>,
    spots_and_lives: usize,
    letters: u8,
    /// The letters in scope, each with its name in the position, its corners so far, and the place of its last region.
    scope: HashMap<Letter, (u8, usize, usize)>,
}

impl Reader {
    fn count(&mut self, spots: usize, lives: usize) -> Result<()> {
        self.spots_and_lives = self.spots_and_lives.saturating_add(spots.saturating_mul(1 + lives));
        if self.spots_and_lives > MAX_SPOTS_AND_LIVES { Err(too_large()) } else { Ok(()) }
    }

    /// Ends the scope of the small letters, or of all.
    fn close(&mut self, capitals: bool, scope: &str, text: &str) -> Result<()> {
        let ended = self.scope.extract_if(|letter, _| capitals || matches!(letter, Letter::Small(_)));
        match ended.filter(|(_, (_, corners, _))| *corners != 2).min_by_key(|(_, (name, ..))| *name) {
            None => Ok(()),
            Some((letter, (_, corners, _))) => {
                let times = if corners == 1 { "once".into() } else { format!("{corners} times") };
                let kind = if capitals { "a capital" } else { "a small letter" };
                Err(Error::input(format!(
                    "{kind} must occur exactly twice in its {scope}, but {letter} occurs {times} in {}",
                    brief(&text)
                )))
            }
        }
    }

    /// `region` is the place of the count of lone spots.
    fn boundary(&mut self, text: &str, region: usize) -> Result<()> {
        let copies = text.strip_prefix("0*").filter(|count| count.bytes().all(|byte| byte.is_ascii_digit()));
        if let Some(copies) = copies.filter(|count| !count.is_empty()).or((text == "0").then_some("1")) {
            let copies = copies.parse().map_err(|_| too_large())?;
            return self.count(copies, 3).map(|()| self.bytes[region] += copies as u8);
        } else if text.is_empty() {
            return Err(Error::input("a boundary may not be empty").with_hint("the empty position is \"!\""));
        }
        let mut rest = text.chars().peekable();
        while let Some(symbol) = rest.next() {
            let corner = match symbol {
                '1' => self.count(1, 2).map(|()| ONE),
                '2' => self.count(1, 1).map(|()| TWO),
                'a'..='z' | 'A'..='Z' => self.corner(letter(symbol, &mut rest)?, region),
                '0' if rest.peek() != Some(&'*') => Err(Error::input(format!(
                    "a 0 is a boundary by itself, so it cannot be part of {}",
                    brief(&text)
                ))),
                '0' | '*' => Err(Error::input(
                    "only lone spots have a count, as in 0*3, which is followed by a . if the region goes on",
                )),
                '@' => Err(Error::input("an @ stands for another surface, and only the plane is played")),
                '3' => Err(Error::input("a 3 is a dead spot, and those are left out")),
                _ => Err(Error::input(format!("{symbol:?} is no symbol of Sprouts"))
                    .with_hint("the symbols are 0, 1, 2 and letters, with . | and + between them")),
            };
            self.bytes.push(corner?);
        }
        self.bytes.push(END_BOUNDARY);
        self.close(false, "boundary", text)
    }

    fn corner(&mut self, letter: Letter, region: usize) -> Result<u8> {
        if !self.scope.contains_key(&letter) {
            self.count(1, 1)?;
            self.scope.insert(letter, (LETTERS + self.letters, 0, usize::MAX));
            self.letters += 1;
        }
        let (name, corners, last_region) = self.scope.get_mut(&letter).expect("a letter in scope");
        *corners += 1;
        if std::mem::replace(last_region, region) == region && matches!(letter, Letter::Capital(_)) {
            return Err(Error::input(format!(
                "a capital lies in two regions, but {letter} occurs twice in one"
            ))
            .with_hint("a spot with two corners on one boundary has a small letter"));
        }
        Ok(*name)
    }
}

/// Reads the present notation, or that of Glop 1, which ends each boundary, region and land with `.`, `}` and `]`.
pub fn parse(text: &str) -> Result<Position> {
    let words = Vec::from_iter(text.split_whitespace());
    if words
        .windows(2)
        .any(|pair| pair[0].ends_with(char::is_alphanumeric) && pair[1].starts_with(char::is_alphanumeric))
    {
        return Err(Error::input("a space may not stand between two symbols")
            .with_hint("put a . between boundaries, and nothing between corners"));
    }
    let mut text = words.concat();
    if text == "!" {
        return Ok(Position::default());
    } else if let Some(older) = text.strip_suffix("}]!") {
        text =
            older.strip_suffix('.').unwrap_or(older).replace(".}", "}").replace("}]", "+").replace('}', "|");
    }
    let mut reader = Reader::default();
    for land in text.split('+') {
        for region in land.split('|') {
            let start = reader.bytes.len();
            reader.bytes.push(0);
            region.split('.').try_for_each(|boundary| reader.boundary(boundary, start))?;
            match reader.bytes[start..] {
                [0] => reader.bytes.truncate(start),
                _ => reader.bytes.push(END_REGION),
            }
        }
        reader.close(true, "land", land)?;
    }
    Ok(tidied(&Position(reader.bytes), Rules::None))
}

/// A region as it is printed: its lone spots, and the symbols of each other boundary.
pub struct Spelling {
    pub starts_land: bool,
    pub lone_spots: u8,
    pub boundaries: Vec<Vec<String>>,
}

pub fn lone_spots(count: u8) -> Option<String> {
    (count > 0).then(|| if count == 1 { "0".into() } else { format!("0*{count}") })
}

impl Display for Spelling {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let others = self.boundaries.iter().map(|symbols| symbols.concat());
        out.write_str(&Vec::from_iter(lone_spots(self.lone_spots).into_iter().chain(others)).join("."))
    }
}

/// The regions, land by land.
pub fn spell(position: &Position) -> Vec<Spelling> {
    fn number(known: &mut Vec<u8>, letter: u8) -> u32 {
        known.extend((!known.contains(&letter)).then_some(letter));
        known.iter().take_while(|&&other| other != letter).count() as u32 + 1
    }
    let mut regions = Vec::new();
    each_land(position, Rules::None, &mut |land| {
        let mut capitals = Vec::new();
        regions.extend(land.regions().enumerate().map(|(index, region): (_, Region)| {
            let boundary = |corners: &[u8]| {
                let mut small = Vec::new();
                let symbol = |&corner: &u8| match corners.iter().filter(|&&other| other == corner).count() {
                    _ if corner < LETTERS => corner.to_string(),
                    1 => Letter::Capital(number(&mut capitals, corner)).to_string(),
                    _ => Letter::Small(number(&mut small, corner)).to_string(),
                };
                corners.iter().map(symbol).collect()
            };
            let boundaries = region.boundaries().map(boundary).collect();
            Spelling { starts_land: index == 0, lone_spots: region.lone_spots(), boundaries }
        }));
    });
    regions
}

impl Display for Position {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for (index, region) in spell(self).iter().enumerate() {
            let before = match (index, region.starts_land) {
                (0, _) => "",
                (_, true) => "+",
                (_, false) => "|",
            };
            write!(out, "{before}{region}")?;
        }
        out.write_str(if self.0.is_empty() { "!" } else { "" })
    }
}
