//! Games on graphs.

mod alike;
pub mod coloring;
pub mod node_kayles;
