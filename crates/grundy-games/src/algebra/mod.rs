//! Games in which a move divides out an element, from M. Brandenburg, *Algebraic games - playing with groups and
//! rings*, Int. J. Game Theory 47 (2018).

mod factor;

use grundy_core::Noun;

/// The direct product, of groups or of rings.
const PRODUCT: Noun = Noun {
    name: "product",
    forms: &["product(A,B,...)"],
    summary: "the direct product of groups, or of rings",
};
