//! Games whose heaps are played one at a time.

pub mod all_but;
pub mod bit_tennis;
pub mod grundys_game;
pub mod laskers_nim;
pub mod nim_like;
pub mod octal;
mod one_heap;
pub mod rows;
mod saltus;
pub mod subtraction;
