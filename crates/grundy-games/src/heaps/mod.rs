//! Games whose heaps are played one at a time.

pub mod bit_tennis;
pub mod kayles;
pub mod rows;
pub mod subtraction;
