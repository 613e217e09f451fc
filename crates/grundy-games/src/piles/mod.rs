//! Games on several piles of tokens.

pub mod exact_nim;
pub mod hypergraph;
pub mod moore_nim;
pub mod nim;
pub mod proper_nim;
pub mod wythoff;
