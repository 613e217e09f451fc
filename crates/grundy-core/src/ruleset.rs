//! The move rule of a game: the seam between games and solvers.

use std::ops::ControlFlow;

use crate::{Call, Pack};

/// Whether to go on listing options. Pass it up with `?`.
pub type Flow = ControlFlow<()>;

/// The rules of a finite impartial game.
///
/// `self` holds what no move changes, such as a board or a subtraction set. Only [`moves`](Self::moves) and
/// [`show`](Self::show) are needed. The rest make a search faster and are trusted, so compare them with the
/// plain method, which uses none of them.
pub trait Ruleset: Send + Sync + 'static {
    /// What a move changes.
    type Pos: Pack;

    /// Gives every option of `p` to `to`, in the same order each time, and stops when `to` says so.
    /// An option is a disjunctive sum of any number of parts.
    fn moves(&self, p: &Self::Pos, to: &mut impl FnMut(&[Self::Pos]) -> Flow) -> Flow;

    /// `p` in the notation.
    fn show(&self, p: &Self::Pos) -> Call;

    /// The move from `p` to `option`, in words.
    fn describe(&self, p: &Self::Pos, option: &[Self::Pos]) -> String {
        let option: crate::Sum = option.iter().map(|part| self.show(part)).collect();
        format!("move from {} to {option}", self.show(p))
    }

    /// Gives parts whose sum has the same game tree as `p`. It is used in both conventions.
    fn split(&self, p: Self::Pos, part: &mut impl FnMut(Self::Pos)) {
        part(p);
    }

    /// As [`split`](Self::split), for a position in an option of `_part`, which is one part. That may make it quicker.
    #[inline]
    fn split_option(&self, _part: &Self::Pos, p: Self::Pos, part: &mut impl FnMut(Self::Pos)) {
        self.split(p, part);
    }

    /// A position with the same game tree as `part`, which came from [`split`](Self::split). Symmetric parts
    /// should give the same one. It is used in both conventions. A certificate needs it to depend on `part` alone.
    fn canonical(&self, part: Self::Pos) -> Self::Pos {
        part
    }

    /// Normal play only: `part` has the nimber of the sum of the positions given to `simpler`, XOR the result.
    /// `part` came from [`split`](Self::split).
    fn reduce(&self, part: Self::Pos, simpler: &mut impl FnMut(Self::Pos)) -> u32 {
        simpler(part);
        0
    }

    /// A positive guess at the cost of solving `part`. The search tries first the option whose parts cost least in all.
    /// It cannot change an answer.
    fn effort(&self, _part: &Self::Pos) -> f32 {
        1.0
    }
}
