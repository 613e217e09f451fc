//! The built-in games and their registry.

pub mod contest;
