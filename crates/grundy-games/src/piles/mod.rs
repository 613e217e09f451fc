//! Games on several piles of tokens.

pub mod nim;
pub mod wythoff;
