//! Games on several piles of tokens.

pub mod exact_nim;
pub mod hypergraph;
pub mod max_welter;
pub mod moore_nim;
pub mod euclid;
pub mod fibonacci_nim;
pub mod imark;
pub mod nim;
pub mod proper_nim;
pub mod sharing_nim;
pub mod silver_dollar;
mod strip;
pub mod welter;
pub mod wythoff;
