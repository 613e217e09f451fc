//! Games in which a move divides out an element, from M. Brandenburg, *Algebraic games - playing with groups and
//! rings*, Int. J. Game Theory 47 (2018).

pub mod abelian;
mod divisors;
mod factor;
pub mod groups;
pub mod rings;

use std::sync::OnceLock;

use grundy_core::{Constructor, Result};

/// The direct product, of groups or of rings.
const PRODUCT: Constructor = Constructor {
    name: "product",
    forms: &["product(A,B,...)"],
    summary: "the direct product of groups, or of rings",
};

/// What `cell` holds, made at the first call that succeeds.
fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}
