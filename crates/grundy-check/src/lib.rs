//! The checker of certificates. It sees a game only as a tree of options, and does no search.
//!
//! A claim says that a position has a value, or that it does not. By the definition of the value as a mex:
//!
//! - `p = v` holds if each value below v is that of some option of p, and v is that of none;
//! - `p != v` holds if v is the value of some option of p.
//!
//! An option is a sum, whose value is the XOR of those of its parts. A claim may rest only on claims that come after it,
//! so all are true by induction from the last. `check.rs` is the whole argument, and the rest reads and holds the claims.
//!
//! [`theorem`] checks proofs for all sizes.

#![forbid(unsafe_code)]

mod check;
mod claims;
mod format;
mod lines;
pub mod theorem;

pub use check::{Failure, Listener, Term, check, terms};
pub use claims::{Claim, Claims};
pub use format::{Certificate, Statement, Trust, write_claim, write_term};
