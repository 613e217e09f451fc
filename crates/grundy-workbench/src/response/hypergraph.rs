//! The response of `hypergraph`.

use grundy_core::Data;
use serde_json::{Value as Json, json};

use super::{Render, Theorem};

/// The properties of a hypergraph.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HypergraphReport {
    /// The number of piles.
    pub piles: usize,
    /// The edges.
    pub edges: Vec<Vec<usize>>,
    /// A set of piles that breaks condition (T), unless (T) holds.
    pub witness: Option<Vec<usize>>,
    /// Whether it is SG-decreasing, if a theorem tells.
    pub decreasing: Option<(bool, &'static Theorem)>,
    /// The sizes of its edges, if it is symmetric.
    pub spectrum: Option<Vec<usize>>,
    /// Whether the Jenkyns-Mayberry formula gives all its values, if that is known.
    pub jm: Option<bool>,
}

impl Render for HypergraphReport {
    fn text(&self) -> String {
        let Self { piles, edges, witness, decreasing, spectrum, jm } = self.clone();
        let word = |truth: bool| if truth { "yes" } else { "no" };
        let fails = |set| format!("fails: no edge inside {} meets all the others there", Data::from(set));
        let unknown = "unknown: (T) is not enough with an edge of 4 piles or more";
        let lines = [
            ("piles", piles.to_string()),
            ("edges", edges.len().to_string()),
            ("condition (T)", witness.map_or("holds".into(), fails)),
            (
                "SG-decreasing",
                decreasing.map_or(unknown.into(), |(is, by)| format!("{}, by theorem {}", word(is), by.id)),
            ),
            (
                "symmetric",
                spectrum.map_or("no".into(), |sizes| format!("yes, with spectrum {}", Data::from(sizes))),
            ),
            ("JM", jm.map_or("unknown", word).into()),
        ];
        lines.map(|(name, text)| format!("{name:15}{text}")).join("\n")
    }

    fn json(&self) -> Json {
        let Self { piles, edges, witness, decreasing, spectrum, jm } = self;
        json!({
            "piles": piles, "edges": edges, "condition_t": witness.is_none(), "witness": witness,
            "sg_decreasing": decreasing.map(|(verdict, _)| verdict), "symmetric": spectrum.is_some(), "spectrum": spectrum,
            "jm": jm, "how": decreasing.map(|(_, theorem)| json!({"kind": "theorem", "id": theorem.id})),
        })
    }
}
