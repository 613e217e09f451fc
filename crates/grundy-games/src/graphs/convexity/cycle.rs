//! Every position on a cycle, under the geodesic or the monophonic convexity.
//!
//! If the chosen vertices fit in an arc of at most `reach` edges, the shortest such arc is their interval and their hull.
//! Otherwise they cover the cycle. `reach` is the greatest length below n/2, or 1 for the monophonic convexity. A move
//! can lengthen the arc to any length up to `reach`. It can also end the game, unless one vertex is chosen and
//! n = 2 reach + 1.

use grundy_core::Goal;
use num_bigint::BigUint;
use num_traits::{CheckedSub, Zero};

use super::tame::Tame;

pub struct Cycle<'a> {
    pub order: &'a BigUint,
    pub reach: BigUint,
}

impl Cycle<'_> {
    /// The first vertex and the length of the shortest arc that holds some vertices.
    fn arc(&self, chosen: &[BigUint]) -> Option<(BigUint, BigUint)> {
        let round = (chosen.first()?, chosen.last()? - chosen.first()?);
        let others = chosen.windows(2).map(|pair| (&pair[1], self.order + &pair[0] - &pair[1]));
        let (first, length) = others.chain([round]).min_by(|a, b| a.1.cmp(&b.1))?;
        Some((first.clone(), length))
    }

    /// There is none if the game is over.
    pub fn value(&self, chosen: &[BigUint], closed: bool) -> Option<Tame> {
        let Some((_, length)) = self.arc(chosen) else {
            // All first moves are alike.
            let first = self.value(&[BigUint::ZERO], closed)?;
            return Some(Tame { value: first.value.is_zero().into(), ..first });
        };
        let room = self.reach.checked_sub(&length)?;
        let cannot_end = length.is_zero() && *self.order == &self.reach * 2u32 + 1u32;
        // In an open game each move but the last lowers reach + 1 - |chosen| by 1, and there is such a move down to 0.
        let even = (&self.reach + 1u32 - chosen.len()).trailing_zeros() != Some(0);
        Some(match (closed, cannot_end) {
            (true, false) => Tame::nim(&(room + 1u32), &BigUint::ZERO),
            // The options are the heaps from 1 to `reach`.
            (true, true) => Tame::terminal(),
            (false, false) if even => Tame::parity(true),
            (false, false) => Tame::firm(2),
            (false, true) if even => Tame::firm(0),
            (false, true) => Tame::parity(false),
        })
    }

    pub fn covers(&self, chosen: &[BigUint], vertex: &BigUint) -> bool {
        self.arc(chosen).is_some_and(|(first, length)| (vertex + self.order - first) % self.order <= length)
    }

    /// The ends of the arc and of its two extensions, and the moves that leave a heap of about the goal's size.
    pub fn landmarks(&self, chosen: &[BigUint], goal: Goal) -> Vec<BigUint> {
        let Some((first, length)) = self.arc(chosen) else { return Vec::new() };
        let heaps =
            Tame::candidates(goal).into_iter().filter_map(|heap| (&self.reach + 1u32).checked_sub(&heap));
        let lengths = heaps.chain([length.clone(), self.reach.clone()]);
        let ends = lengths.flat_map(|new| [&first + &new, &first + &length + self.order - new]);
        ends.map(|end| end % self.order).collect()
    }
}
