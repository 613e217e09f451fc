//! What a saved or cached fact is filed under.
//!
//! Two different games can print alike: `read("g.edges")` depends on a file, and `game(5)` on a rule file. So a
//! [`Call`] carries its [`Origin`], and only an [`Identity`], which holds both, can name a fact.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::{Call, Data};

/// The first 128 bits of a SHA-256 hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest([u8; 16]);

impl Digest {
    /// The digest of all that `write` gives.
    pub fn of(write: impl FnOnce(&mut dyn FnMut(&[u8]))) -> Self {
        let mut hasher = Sha256::new();
        write(&mut |bytes| hasher.update(bytes));
        Self(*hasher.finalize().first_chunk().expect("32 bytes"))
    }

    /// The digest of this one and then some bytes.
    pub fn and(self, bytes: &[u8]) -> Self {
        Self::of(|write| [&self.0, bytes].into_iter().for_each(write))
    }
}

/// What gives a call its meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// The notation alone.
    #[default]
    Notation,
    /// Also something from outside that has this digest, such as the graph in a file or the text of a rule.
    Content(Digest),
    /// Code that cannot be looked into, such as a user's ruleset in Rust.
    Opaque,
}

impl Origin {
    /// The origin of something that depends on both.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Origin::Opaque, _) | (_, Origin::Opaque) => Origin::Opaque,
            (Origin::Notation, only) | (only, Origin::Notation) => only,
            (Origin::Content(first), Origin::Content(second)) => Origin::Content(first.and(&second.0)),
        }
    }

    fn of_call(call: &Call) -> Self {
        call.args.iter().fold(call.origin, |origin, arg| origin.and(Self::of_data(&arg.data)))
    }

    fn of_data(data: &Data) -> Self {
        let all = |origins: &mut dyn Iterator<Item = Self>| origins.fold(Origin::Notation, Self::and);
        match data {
            Data::None | Data::Bool(_) | Data::Int(_) | Data::Str(_) => Origin::Notation,
            Data::List(items) | Data::Tuple(items) => all(&mut items.iter().map(Self::of_data)),
            Data::Dict(pairs) => {
                all(&mut pairs.iter().flat_map(|(key, value)| [key, value]).map(Self::of_data))
            }
            Data::Call(call) => Self::of_call(call),
            Data::Sum(sum) => all(&mut sum.0.iter().map(|term| Self::of_call(&term.call))),
        }
    }
}

/// A name that two games share only if they are the same game. It prints as the game does, and then any digest
/// after ` #`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Identity {
    text: String,
    digest: Option<Digest>,
}

impl Identity {
    /// The identity of a position or a sum, unless some of it is opaque.
    pub fn of(position: impl Into<Data>) -> Option<Self> {
        let data = position.into();
        let digest = match Origin::of_data(&data) {
            Origin::Notation => None,
            Origin::Content(digest) => Some(digest),
            Origin::Opaque => return None,
        };
        Some(Self { text: data.to_string(), digest })
    }

    /// The identity of a table that serves a whole family. The text must give every parameter of its rules.
    pub fn of_parameters(text: String) -> Self {
        Self { text, digest: None }
    }

    /// The printed identity without its digest.
    pub fn strip_digest(printed: &str) -> &str {
        let is_digest =
            |(_, digest): &(&str, &str)| digest.len() == 32 && u128::from_str_radix(digest, 16).is_ok();
        printed.rsplit_once(" #").filter(is_digest).map_or(printed, |(text, _)| text)
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        self.digest.map_or(Ok(()), |digest| write!(f, " #{:032x}", u128::from_be_bytes(digest.0)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_counts_however_deep_it_lies() {
        let identity = |origin| {
            let inner = Call::new("read", ["g"]).with_origin(origin);
            Identity::of(Call::new("compound", [vec![Call::new("game", [inner])]]))
        };
        let content = |byte| Origin::Content(Digest::of(|write| write(&[byte])));
        let [plain, one, two] =
            [Origin::Notation, content(1), content(2)].map(|origin| identity(origin).unwrap());
        assert!(plain != one && one != two && Some(&one) == identity(content(1)).as_ref());
        assert_eq!(Identity::strip_digest(&one.to_string()), plain.to_string());
        assert_eq!(identity(Origin::Opaque), None);
    }
}
