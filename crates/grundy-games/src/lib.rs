//! The built-in games and their registry. They name no solver.

mod algebra;
mod boards;
mod coins;
mod compounds;
pub mod contest;
mod definitions;
mod graphs;
mod heaps;
mod pieces;
mod piles;
mod sources;
mod sprouts;

use grundy_core::{Constructors, Error, Result, Spec};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

pub use algebra::groups::NumberedGroup;
pub use boards::cram::{WEIGHTS as CRAM_WEIGHTS, weighted as weighted_cram};
pub use definitions::definition;
pub use pieces::{Pieces, pieces};
pub use piles::hypergraph::{Survey, read_edges, survey};
pub use sources::{Work, sources};

/// Every game. A line here gives a game its name in the notation, its help and the conformance suite.
// A constant would compile the games again in each crate that names it, and a static in this crate's unit tests.
#[inline(never)]
pub fn all_games() -> &'static [&'static Spec] {
    &[
        &piles::nim::SPEC,
        &piles::moore_nim::SPEC,
        &piles::exact_nim::SPEC,
        &piles::proper_nim::SPEC,
        &piles::hypergraph::SPEC,
        &piles::wythoff::SPEC,
        &piles::r_wythoff::SPEC,
        &piles::f_wythoff::SPEC,
        &piles::sharing_nim::SPEC,
        &piles::welter::SPEC,
        &piles::max_welter::SPEC,
        &piles::silver_dollar::SPEC,
        &piles::euclid::EUCLID,
        &piles::euclid::GROSSMAN,
        &piles::euclid::M_EUCLID,
        &piles::fibonacci_nim::SPEC,
        &piles::imark::SPEC,
        &piles::star::nim::SPEC,
        &piles::star::silver_dollar::SPEC,
        &heaps::octal::SPEC,
        &heaps::octal::KAYLES,
        &heaps::octal::DAWSONS_KAYLES,
        &heaps::subtraction::SPEC,
        &heaps::all_but::SPEC,
        &heaps::grundys_game::SPEC,
        &heaps::laskers_nim::SPEC,
        &heaps::bit_tennis::SPEC,
        &coins::rows::TURNING_TURTLES,
        &coins::rows::MOCK_TURTLES,
        &coins::rows::RULER,
        &coins::corners::SPEC,
        &boards::cram::SPEC,
        &boards::chomp::SPEC,
        &graphs::node_kayles::SPEC,
        &graphs::node_kayles::QUEENS,
        &graphs::arc_kayles::SPEC,
        &graphs::arc_kayles::weighted::SPEC,
        &graphs::arc_kayles::rooks::SPEC,
        &graphs::convexity::INTERVAL,
        &graphs::convexity::HULL,
        &graphs::convexity::CLOSED_INTERVAL,
        &graphs::convexity::CLOSED_HULL,
        &graphs::coloring::PROPER,
        &graphs::coloring::DISTANCE,
        &graphs::coloring::ORIENTED,
        &graphs::coloring::BLUE_RED,
        &graphs::coloring::WEAK,
        &graphs::coloring::SEQUENTIAL,
        &graphs::hackenbush::SPEC,
        &graphs::token::SPEC,
        &sprouts::SPEC,
        &algebra::abelian::SPEC,
        &algebra::groups::GROUP_GAME,
        &algebra::groups::SUBGROUP_GAME,
        &algebra::rings::SPEC,
        &compounds::COMPOUND,
        &compounds::SELECTIVE,
    ]
}

/// The game of this name in the notation.
pub fn game_named(name: &str) -> Option<&'static Spec> {
    all_games().iter().copied().find(|spec| spec.name == name)
}

/// Everything that a game is played on.
#[inline(never)]
pub fn all_constructors() -> &'static [Constructors] {
    &[graphs::CONSTRUCTORS, algebra::groups::CONSTRUCTORS, algebra::rings::CONSTRUCTORS]
}

/// A heap or a side as a machine word. Above 2^30, its options or its longest play could not be held.
fn searchable(size: &BigUint) -> Result<u64> {
    let size = size.to_u64().filter(|&size| size <= 1 << 30);
    size.ok_or_else(|| Error::budget("a size above 2**30 cannot be searched"))
}
