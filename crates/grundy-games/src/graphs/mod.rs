//! Games on graphs.

mod alike;
pub mod convexity;
pub mod node_kayles;
