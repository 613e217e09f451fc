//! Games on several piles of tokens.

pub mod max_welter;
pub mod nim;
pub mod sharing_nim;
pub mod silver_dollar;
pub mod star;
mod strip;
pub mod welter;
pub mod wythoff;
