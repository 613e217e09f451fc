//! Games on graphs.

mod alike;
pub mod arc_kayles;
pub mod coloring;
pub mod convexity;
pub mod hackenbush;
pub mod node_kayles;
pub mod token;

use grundy_core::{Constructor, Constructors};

pub const CONSTRUCTORS: Constructors = Constructors {
    kind: "graph",
    game: node_kayles::SPEC.name,
    all: || {
        grundy_graphs::CONSTRUCTORS
            .iter()
            .map(|c| Constructor { name: c.name, forms: c.forms, summary: c.summary })
            .collect()
    },
};
