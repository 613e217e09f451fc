//! Positions as bytes. The interpreter and compiled code write the same ones, and equal bytes are equal positions.
//!
//! A key is the number of a game and then its arguments. Each value starts with one byte, which for an integer from
//! -16 to 207 is all of it. A container has its length and then its members. If those are all integers of 16 bits, and not
//! all of one byte, they are a run of two bytes each.

use std::cell::Cell;
use std::ops::RangeInclusive;

use num_bigint::BigInt;

/// In place of a game of the file, a built-in one. Its name and keywords follow.
pub const FOREIGN: i64 = -1;

/// The bytes in a key.
pub const MAX_KEY: usize = 16 << 20;

const LEAST_SHORT: i64 = -16;

/// This and the next seven start an integer of 1 to 8 bytes.
const LONG: u8 = 0xE0;
const BIG: u8 = 0xE8;
const FLOAT: u8 = 0xE9;
const NONE: u8 = 0xEA;
const FALSE: u8 = 0xEB;
const TRUE: u8 = 0xEC;
const OBJECT: u8 = 0xED;
const MANY: u8 = 0xF0;
const RUN: u8 = 0xF8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Str,
    Tuple,
    List,
    Set,
    Frozen,
    Dict,
    Range,
    Sum,
}

pub enum Token {
    Int(i64),
    Big(BigInt),
    Float(f64),
    None,
    Bool(bool),
    /// The number of its class, its contents and its setting follow.
    Object,
    /// The start of a container.
    Many(Tag, usize),
}

/// The one byte of a short integer.
#[inline]
pub fn short(n: i64) -> Option<u8> {
    Some(n.wrapping_sub(LEAST_SHORT) as u64).filter(|&byte| byte < LONG.into()).map(|byte| byte as u8)
}

/// The start of a container of a few short integers.
#[inline]
pub fn short_head(tag: Tag, len: usize) -> Option<[u8; 2]> {
    short(len as i64).map(|len| [MANY + tag as u8, len])
}

/// The fewest bytes that hold a word with its sign.
#[inline]
pub fn width(n: i64) -> usize {
    (64 - (n ^ n >> 63).leading_zeros()) as usize / 8 + 1
}

/// A container whose members are all integers.
#[inline]
pub fn put_numbers(tag: Tag, numbers: impl ExactSizeIterator<Item = i64> + Clone, out: &mut Vec<u8>) {
    let start = out.len();
    put(Token::Many(tag, numbers.len()), out);
    let first = out.len();
    // Each try writes all of them, and is kept if they fitted. The OR of an offset and of that plus 32 is below 256
    // exactly when the number is short.
    if numbers.clone().next().is_none_or(|n| short(n).is_some()) {
        let mut all = 0;
        out.extend(numbers.clone().map(|n| n.wrapping_sub(LEAST_SHORT) as u64).map(|offset| {
            all |= offset | offset.wrapping_add(256 - u64::from(LONG));
            offset as u8
        }));
        if all < 256 {
            return;
        }
    }
    out.resize(first + 2 * numbers.len(), 0);
    let fill = |all: u64, (bytes, n): (&mut [u8; 2], i64)| {
        *bytes = (n as i16).to_le_bytes();
        all | n.wrapping_add(1 << 15) as u64
    };
    if tag != Tag::Str
        && out[first..].as_chunks_mut().0.iter_mut().zip(numbers.clone()).fold(0, fill) < 1 << 16
    {
        out[start] = RUN + tag as u8;
    } else {
        out.truncate(first);
        numbers.for_each(|n| put_number(n, out));
    }
}

#[inline]
pub fn put_number(n: i64, out: &mut Vec<u8>) {
    if let Some(byte) = short(n) {
        return out.push(byte);
    }
    let len = width(n);
    out.push(LONG + len as u8 - 1);
    out.extend_from_slice(&n.to_le_bytes());
    out.truncate(out.len() + len - 8);
}

#[inline]
pub fn put(token: Token, out: &mut Vec<u8>) {
    match token {
        Token::Int(n) => put_number(n, out),
        Token::Big(n) => put_big(n.to_signed_bytes_le().into_iter(), out),
        Token::Float(x) => out.extend([FLOAT].into_iter().chain(x.to_le_bytes())),
        Token::None => out.push(NONE),
        Token::Object => out.push(OBJECT),
        Token::Bool(truth) => out.push(if truth { TRUE } else { FALSE }),
        Token::Many(tag, len) => {
            out.push(MANY + tag as u8);
            put_number(len as i64, out);
        }
    }
}

/// An integer that does not fit a word, from the fewest bytes of its two's complement.
pub fn put_big(bytes: impl ExactSizeIterator<Item = u8>, out: &mut Vec<u8>) {
    out.push(BIG);
    put_number(bytes.len() as i64, out);
    out.extend(bytes);
}

pub fn put_text(letters: impl Iterator<Item = char> + Clone, out: &mut Vec<u8>) {
    put(Token::Many(Tag::Str, letters.clone().count()), out);
    letters.for_each(|letter| put_number(u32::from(letter).into(), out));
}

/// The start of the key of a call to a built-in game. The values of its arguments follow.
pub fn foreign_head<'a>(
    name: &str,
    positional: usize,
    keywords: impl ExactSizeIterator<Item = &'a str>,
) -> Vec<u8> {
    let mut out = Vec::new();
    put_number(FOREIGN, &mut out);
    put_text(name.chars(), &mut out);
    put_number(positional as i64, &mut out);
    put_number(keywords.len() as i64, &mut out);
    keywords.for_each(|keyword| put_text(keyword.chars(), &mut out));
    out
}

/// Whether these packed values have a set, or a position, which may have one.
pub fn may_hold_a_set(bytes: &[u8]) -> bool {
    let mut reader = Reader::new(bytes);
    let mut tokens = std::iter::from_fn(|| (!reader.is_empty()).then(|| reader.token()));
    tokens.any(|token| matches!(token, Token::Many(Tag::Set | Tag::Frozen | Tag::Sum, _)))
}

/// Whether the arguments in a key hold a position of its own game, at any depth.
pub fn holds_its_own_game(key: &[u8]) -> bool {
    let mut reader = Reader::new(key);
    let (game, mut open) = (reader.number(), vec![reader]);
    while let Some(mut reader) = open.pop() {
        while !reader.is_empty() {
            let Token::Many(Tag::Sum, terms) = reader.token() else { continue };
            for _ in 0..terms {
                let (_copies, mut term) = (reader.number(), Reader::new(reader.bytes()));
                match term.number() {
                    own if own == game => return true,
                    FOREIGN => _ = term.foreign_head(),
                    _ => {}
                }
                open.push(term);
            }
        }
    }
    false
}

/// The rest of a key that was written here, so nothing is checked.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    rest: &'a [u8],
    /// The integers that are left of a run.
    run: usize,
}

impl<'a> Reader<'a> {
    #[inline]
    pub fn new(key: &'a [u8]) -> Self {
        Self { rest: key, run: 0 }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    #[inline]
    fn take(&mut self, len: usize) -> &'a [u8] {
        self.rest.split_off(..len).expect("a whole key")
    }

    /// The next value, if it is an integer that fits a word.
    #[inline]
    pub fn try_number(&mut self) -> Option<i64> {
        match self.rest[0] {
            _ if self.run > 0 => {
                self.run -= 1;
                Some(i16::from_le_bytes(self.take(2).as_chunks().0[0]).into())
            }
            0..LONG => Some(i64::from(self.take(1)[0]) + LEAST_SHORT),
            first @ LONG..BIG => {
                let bytes = &self.take(usize::from(first - LONG) + 2)[1..];
                let word = bytes.iter().fold(0, |word, &byte| word >> 8 | u64::from(byte) << 56);
                Some(word as i64 >> (64 - 8 * bytes.len()))
            }
            _ => None,
        }
    }

    #[inline]
    pub fn number(&mut self) -> i64 {
        self.try_number().expect("a number")
    }

    /// Fills the cells, if so many integers within the bounds come next.
    #[inline]
    pub fn numbers(&mut self, cells: &[Cell<i64>], bounds: RangeInclusive<i64>) -> Option<()> {
        if self.run > 0 {
            let run = self.take(2 * cells.len()).as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes));
            let (least, most) =
                run.clone().fold((i16::MAX, i16::MIN), |(least, most), n| (n.min(least), n.max(most)));
            cells.iter().zip(run).for_each(|(cell, n)| cell.set(n.into()));
            self.run = 0;
            return (bounds.contains(&least.into()) && bounds.contains(&most.into())).then_some(());
        }
        let bytes = &self.rest[..cells.len()];
        let (least, most) =
            bytes.iter().fold((u8::MAX, 0), |(least, most), &byte| (byte.min(least), byte.max(most)));
        if most < LONG && [least, most].iter().all(|&byte| bounds.contains(&(i64::from(byte) + LEAST_SHORT)))
        {
            cells
                .iter()
                .zip(self.take(cells.len()))
                .for_each(|(cell, &byte)| cell.set(i64::from(byte) + LEAST_SHORT));
            return Some(());
        }
        cells
            .iter()
            .try_for_each(|cell| self.try_number().filter(|n| bounds.contains(n)).map(|n| cell.set(n)))
    }

    pub fn letter(&mut self) -> char {
        char::from_u32(self.number() as u32).expect("a letter")
    }

    /// Bytes that follow their count.
    pub fn bytes(&mut self) -> &'a [u8] {
        let len = self.number();
        self.take(len as usize)
    }

    #[inline]
    pub fn token(&mut self) -> Token {
        const TAGS: [Tag; 8] =
            [Tag::Str, Tag::Tuple, Tag::List, Tag::Set, Tag::Frozen, Tag::Dict, Tag::Range, Tag::Sum];
        if let Some(n) = self.try_number() {
            return Token::Int(n);
        }
        match self.take(1)[0] {
            BIG => Token::Big(BigInt::from_signed_bytes_le(self.bytes())),
            FLOAT => Token::Float(f64::from_le_bytes(self.take(8).try_into().expect("eight bytes"))),
            NONE => Token::None,
            OBJECT => Token::Object,
            first @ (FALSE | TRUE) => Token::Bool(first == TRUE),
            first => {
                let len = self.number() as usize;
                self.run = if first >= RUN { len } else { 0 };
                Token::Many(TAGS[usize::from(first % 8)], len)
            }
        }
    }

    fn text(&mut self) -> String {
        self.take(1);
        (0..self.number()).map(|_| self.letter()).collect()
    }

    /// After [`FOREIGN`], the name of the game, and the keyword of each argument that has one.
    pub fn foreign_head(&mut self) -> (String, Vec<Option<String>>) {
        let (name, positional, named) = (self.text(), self.number(), self.number());
        (name, (-positional..named).map(|place| (place >= 0).then(|| self.text())).collect())
    }
}
