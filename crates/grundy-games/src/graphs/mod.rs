//! Games on graphs.

mod alike;
pub mod arc_kayles;
pub mod coloring;
pub mod convexity;
pub mod node_kayles;
