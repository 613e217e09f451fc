//! Games on several piles of tokens.

pub mod f_wythoff;
pub mod nim;
pub mod r_wythoff;
mod two_piles;
pub mod wythoff;
