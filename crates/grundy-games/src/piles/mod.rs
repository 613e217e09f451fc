//! Games on several piles of tokens.

pub mod euclid;
pub mod fibonacci_nim;
pub mod imark;
pub mod nim;
pub mod wythoff;
