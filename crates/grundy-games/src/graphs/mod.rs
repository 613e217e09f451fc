//! Games on graphs.

mod alike;
pub mod arc_kayles;
pub mod coloring;
pub mod convexity;
pub mod hackenbush;
pub mod node_kayles;
pub mod token;

use grundy_core::{Noun, Nouns};
use grundy_graphs::CONSTRUCTORS;

pub const NOUNS: Nouns = Nouns {
    kind: "graph",
    game: node_kayles::SPEC.name,
    all: || CONSTRUCTORS.iter().map(|c| Noun { name: c.name, forms: c.forms, summary: c.summary }).collect(),
};
