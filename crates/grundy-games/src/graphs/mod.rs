//! Games on graphs.

mod alike;
pub mod coloring;
pub mod convexity;
pub mod node_kayles;
