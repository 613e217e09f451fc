//! Games on graphs.

mod alike;
pub mod node_kayles;
