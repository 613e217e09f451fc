//! What is said of a certificate that has been written, checked or played from.

use std::fmt;
use std::path::PathBuf;

use grundy_core::show_bytes;
use serde_json::{Value as Json, json};

use super::{Proved, Render};
use crate::report::grouped;
use crate::report::text::Sheet;
use crate::{Convention, Outcome};

/// A certificate that has been written and checked. It prints as the last line of `solve`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Certified {
    /// Where it is.
    pub file: PathBuf,
    /// The number of its claims.
    pub claims: u64,
    /// Its size.
    pub bytes: u64,
    /// Whether it rests on the bare move rules alone.
    pub strict: bool,
}

/// Whether a certificate proves its claim.
#[derive(Clone, Debug)]
pub enum Verified {
    /// It does.
    Proved(Proof),
    /// It does, and its claim is a theorem for all sizes.
    Theorem(Box<VerifiedTheorem>),
    /// It does not, for this reason.
    Flawed(String),
}

/// What a certificate proves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proof {
    /// The position, as it prints.
    pub position: String,
    /// Who wins at the end.
    pub convention: Convention,
    /// The value, unless only the outcome is proved.
    pub value: Option<u32>,
    /// Who wins.
    pub outcome: Outcome,
    /// The number of claims.
    pub claims: u64,
    /// Whether it rests on the bare move rules alone.
    pub strict: bool,
    /// All that it rests on, beside the checker.
    pub trusted: Vec<String>,
    /// The built-in games whose names the certificate's own rule files have taken.
    pub hides: Vec<String>,
}

/// What the certificate of a theorem proves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VerifiedTheorem {
    /// The theorem.
    pub theorem: Proved,
    /// All that it rests on, beside the checker.
    pub trusted: Vec<String>,
    /// The built-in games whose names the certificate's own rule files have taken.
    pub hides: Vec<String>,
}

/// The end of a game, whose text has come as events.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Played {
    /// If no game was played because the certificate is no proof, the reason.
    pub flaw: Option<String>,
}

impl Certified {
    pub(crate) fn json(&self) -> Json {
        json!({"file": self.file.to_string_lossy(), "claims": self.claims, "bytes": self.bytes, "strict": self.strict})
    }
}

impl fmt::Display for Certified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rests =
            if self.strict { "the move rules alone" } else { "the moves, splits, symmetries and reductions" };
        let (claims, bytes) = (grouped(self.claims), show_bytes(self.bytes as usize));
        write!(f, "proof     {}: {claims} claims in {bytes}, from {rests}", self.file.display())
    }
}

impl Proof {
    /// Whoever reads `cram(6,7)` thinks of Cram.
    pub(crate) fn warning(hides: &[String]) -> Option<String> {
        let names = Some(hides.join("`, `")).filter(|names| !names.is_empty())?;
        Some(format!("the certificate's own rule file defines `{names}`, which hides the built-in game"))
    }
}

fn add_trusted(trusted: &[String], sheet: &mut Sheet) {
    trusted
        .iter()
        .zip(0..)
        .for_each(|(item, place)| sheet.add(if place == 0 { "trusted" } else { "" }, item));
}

impl Render for VerifiedTheorem {
    fn text(&self) -> String {
        let mut sheet = Sheet::default();
        Proof::warning(&self.hides).inspect(|warning| sheet.add("warning", warning));
        self.theorem.automata.iter().for_each(|automata| self.theorem.add_theorem(automata, &mut sheet));
        add_trusted(&self.trusted, &mut sheet);
        sheet.to_string()
    }

    fn json(&self) -> Json {
        let mut object = json!({"valid": true, "theorem": self.theorem.json(), "trusted": self.trusted});
        if let Some(warning) = Proof::warning(&self.hides) {
            (object["warning"], object["hides"]) = (warning.into(), json!(self.hides));
        }
        object
    }
}

impl Render for Verified {
    fn text(&self) -> String {
        let (mut sheet, proof) = match self {
            Verified::Proved(proof) => (Sheet::default(), proof),
            Verified::Theorem(theorem) => return theorem.text(),
            Verified::Flawed(flaw) => return format!("not proved: {flaw}"),
        };
        let play = if proof.convention == Convention::Misere { "misère" } else { "normal" };
        let value = proof.value.map(|value| format!("the value is {value}, and ")).unwrap_or_default();
        let winner = if proof.outcome == Outcome::P { "second" } else { "first" };
        Proof::warning(&proof.hides).inspect(|warning| sheet.add("warning", warning));
        sheet.add("position", &proof.position);
        sheet.add("proved", format_args!("in {play} play {value}the {winner} player wins"));
        sheet.add("claims", grouped(proof.claims));
        add_trusted(&proof.trusted, &mut sheet);
        sheet.to_string()
    }

    fn json(&self) -> Json {
        let proof = match self {
            Verified::Proved(proof) => proof,
            Verified::Theorem(theorem) => return theorem.json(),
            Verified::Flawed(flaw) => return json!({"valid": false, "reason": flaw}),
        };
        let mut object = json!({
            "warning": Proof::warning(&proof.hides), "hides": proof.hides,
            "valid": true, "position": proof.position, "convention": proof.convention.to_string(), "value": proof.value,
            "outcome": proof.outcome.to_string(), "claims": proof.claims, "strict": proof.strict, "trusted": proof.trusted,
        });
        if let Some(fields) = object.as_object_mut().filter(|_| proof.hides.is_empty()) {
            fields.retain(|name, _| name != "warning" && name != "hides");
        }
        object
    }

    fn is_negative(&self) -> bool {
        matches!(self, Verified::Flawed(_))
    }
}

impl Render for Played {
    fn text(&self) -> String {
        self.flaw.clone().map(|flaw| Verified::Flawed(flaw).text()).unwrap_or_default()
    }

    fn is_negative(&self) -> bool {
        self.flaw.is_some()
    }
}
