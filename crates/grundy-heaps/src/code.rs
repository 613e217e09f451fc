//! Guy and Smith's codes. Bit j of the digit in place k allows a move that takes k tokens and leaves j heaps.

use std::fmt;

use grundy_core::{Error, Reach, Result};

/// The rules of a take-and-break game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    /// The digits other than 0 with their places, which increase.
    digits: Vec<(usize, u8)>,
}

impl Code {
    /// Reads text such as `0.77`, `.77` or `4.0F`.
    pub fn parse(text: &str) -> Result<Self> {
        if let Some(stray) = text.chars().find(|&c| c != '.' && !c.is_ascii_hexdigit()) {
            let message =
                format!("a code has only a point and the digits 0 to 9 and A to F, and not {stray:?}");
            return Err(Error::input(message).with_hint("write it as in code=\"0.77\""));
        }
        let Some((whole, places)) = text.split_once('.') else {
            return Err(Error::input("a code needs its point").with_hint(Self::spellings(text)));
        };
        if places.contains('.') || whole.len() > 1 || text == "." {
            let message = "a code has one point, at most one digit before it, and at least one digit";
            return Err(Error::input(message).with_hint("write it as in code=\"0.77\""));
        }
        let whole = if whole.is_empty() { "0" } else { whole };
        let digits = whole.chars().chain(places.chars()).filter_map(|digit| digit.to_digit(16));
        let digits: Vec<_> =
            digits.map(|digit| digit as u8).enumerate().filter(|place| place.1 > 0).collect();
        if digits.first().is_some_and(|&(place, digit)| place == 0 && digit & 3 != 0) {
            let message =
                format!("the digit before the point must be 0, 4, 8 or C, as {whole} would allow a pass");
            return Err(Error::input(message));
        }
        Ok(Self { digits })
    }

    /// How to spell what was meant by these digits with no point.
    pub fn spellings(digits: &str) -> String {
        let digits = if digits.is_empty() || digits.len() > 40 { "77" } else { digits };
        match digits.split_at_checked(1) {
            Some((first @ ("0" | "4" | "8" | "c" | "C"), rest)) if digits != "0" => {
                let rest = if rest.is_empty() { "0" } else { rest };
                format!("write code=\"0.{digits}\" or code=\"{first}.{rest}\", which are different games")
            }
            _ => format!("write code=\"0.{digits}\""),
        }
    }

    /// The subtraction game with these members, which are positive and increase.
    pub fn subtraction(members: impl IntoIterator<Item = usize>) -> Self {
        Self { digits: members.into_iter().map(|member| (member, 3)).collect() }
    }

    /// Each kind of move: the tokens that it takes, and the heaps that it leaves.
    pub fn cuts(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let kinds = |&(place, digit): &(usize, u8)| {
            (0..4).filter(move |parts| digit >> parts & 1 == 1).map(move |parts| (place, parts))
        };
        self.digits.iter().flat_map(kinds)
    }

    /// The numbers of tokens whose taking may leave this many heaps, in increasing order.
    pub(crate) fn leaving(&self, parts: usize) -> Vec<usize> {
        self.cuts().filter(|cut| cut.1 == parts).map(|cut| cut.0).collect()
    }

    /// How far a move reaches.
    pub fn reach(&self) -> Reach {
        let parts = self.cuts().map(|cut| cut.1).fold(1, usize::max);
        Reach { taken: self.digits.last().map_or(0, |last| last.0), parts }
    }

    /// Whether every digit is 0 or 3.
    pub fn is_subtraction(&self) -> bool {
        self.digits.iter().all(|&(_, digit)| digit == 3)
    }
}

/// The one spelling of the game.
impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut digits = self.digits.iter().peekable();
        (0..=self.reach().taken.max(1)).try_for_each(|place| {
            let digit = digits.next_if(|next| next.0 == place).map_or(0, |next| next.1);
            write!(out, "{digit:X}{}", if place == 0 { "." } else { "" })
        })
    }
}
