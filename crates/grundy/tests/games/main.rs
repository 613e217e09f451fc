//! The built-in games, past the reach of the conformance suite.

mod arc_kayles;
mod coin_games;
mod coloring;
#[path = "../common/mod.rs"]
mod common;
mod compounds;
mod convexity;
mod draws;
mod groups;
mod heap_games;
mod hypergraph_nim;
mod node_kayles;
mod number_games;
mod reference;
mod rings;
mod sizes;
mod two_piles;
