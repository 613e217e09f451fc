//! Games on several piles of tokens.

pub mod euclid;
pub mod exact_nim;
pub mod f_wythoff;
pub mod fibonacci_nim;
pub mod hypergraph;
pub mod imark;
pub mod max_welter;
pub mod moore_nim;
pub mod nim;
pub mod proper_nim;
pub mod r_wythoff;
pub mod sharing_nim;
pub mod silver_dollar;
pub mod star;
mod strip;
mod two_piles;
pub mod welter;
pub mod wythoff;
