//! Games on boards of square cells.

pub mod chomp;
pub mod cram;
mod lanes;

/// The most rows and columns of a board that is drawn for people.
const PICTURE: (usize, usize) = (24, 40);
