//! The normal values of heap games, as fast as they can be had, and the tests that prove their periods.

mod all_but;
mod austin;
mod code;
mod cycle;
mod hexadecimal;
mod octal;
mod primes;
mod source;
mod table;
mod takes;
#[cfg(test)]
mod tests;

pub use code::Code;
pub use table::{Proof, Table};
