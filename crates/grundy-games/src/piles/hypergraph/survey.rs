//! What is known of a hypergraph, whatever its piles hold.

use grundy_core::{Budget, Result, Theorem};

use super::edges::{renumber, spectrum};
use super::symmetric::balance;
use super::theorems::{INTERSECTING, NECESSARY, SIZE_3, SYMMETRIC_DECREASING};
use super::transversal::{Pace, is_intersecting, witness};

/// The properties of a hypergraph.
pub struct Survey {
    /// A set of piles that breaks condition (T), unless (T) holds.
    pub witness: Option<Vec<usize>>,
    /// Whether it is SG-decreasing, if a theorem tells.
    pub decreasing: Option<(bool, &'static Theorem)>,
    /// The sizes of its edges, if it is symmetric.
    pub spectrum: Option<Vec<usize>>,
    /// Whether the Jenkyns-Mayberry formula gives all its values, if that is known.
    pub jm: Option<bool>,
}

/// Surveys edges from [`read_edges`](super::read_edges) on `count` piles.
pub fn survey(edges: &[Vec<usize>], count: usize, budget: &Budget) -> Result<Survey> {
    let pace = &mut Pace::within(budget);
    let witness = witness(edges, pace)?;
    let decreasing = if witness.is_some() {
        Some((false, &NECESSARY))
    } else if is_intersecting(edges, pace)? {
        Some((true, &INTERSECTING))
    } else if edges.iter().all(|edge| edge.len() <= 3) {
        Some((true, &SIZE_3))
    } else {
        // Piles in no edge play no part in this.
        let used = renumber(edges.iter()).0.len();
        spectrum(edges, used).map(|sizes| (balance(&sizes) > Some(used), &SYMMETRIC_DECREASING))
    };
    let spectrum = spectrum(edges, count);
    // The formula gives 0 to piles of 1. That is wrong for an SG-decreasing hypergraph with an edge, and the only
    // other one on fewer than three piles is Nim. With no edge, both the formula and the value are always 0.
    let jm = match &spectrum {
        Some(sizes) => Some(sizes.is_empty() || count >= 3 && balance(sizes) == Some(count)),
        None => matches!(decreasing, Some((true, _))).then_some(false),
    };
    Ok(Survey { witness, decreasing, spectrum, jm })
}
