//! Games on several piles of tokens.

pub mod f_wythoff;
pub mod max_welter;
pub mod nim;
pub mod r_wythoff;
pub mod sharing_nim;
pub mod silver_dollar;
pub mod star;
mod strip;
mod two_piles;
pub mod welter;
pub mod wythoff;
