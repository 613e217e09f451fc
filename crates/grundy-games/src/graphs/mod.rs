//! Games on graphs.

mod constructors;
pub mod node_kayles;

pub use constructors::{CONSTRUCTORS, Constructor};
