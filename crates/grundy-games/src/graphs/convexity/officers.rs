//! The closed games on paths and cycles under p3 and p3*, which are the octal game 0.6, or Officers, in disguise.
//!
//! A run of m vertices between two chosen ones is a heap of m: a move leaves two runs that add up to m - 1, and a run of
//! one is covered. A run of m at an end of a path has the options of a heap of m + 1, with its last vertex counted twice.
//! Whether Officers is periodic is an open problem, so its values come from a table.

use grundy_core::{Convention, Error, ProofStatus, Result, SolveContext, Theorem};
use grundy_graphs::Family;

use super::ledger::{Ledger, Method, mex};
use super::{Convexity, Position};
use crate::heaps::octal::with_values;
use crate::searchable;

pub const P3_PATH: Theorem = Theorem {
    id: "cvx/p3-path",
    statement: "Under p3 and p3*, a closed game on a path or a cycle is a sum of heaps of the octal game 0.6: a heap of m for \
                each run of m vertices between chosen ones, and of m + 1 for a run at an end of a path. The triangle under \
                p3* is an exception.",
    status: ProofStatus::Derived,
};

pub struct Row<'a> {
    position: &'a Position,
    round: bool,
}

impl<'a> Row<'a> {
    pub fn of(position: &'a Position, convention: Convention) -> Option<Self> {
        let Position { shape, convexity, variant, .. } = position;
        let round =
            matches!(shape.family(), Some(Family::Cycle(n)) if *convexity == Convexity::P3 || n.bits() > 2);
        let holds = variant.closed && convexity.is_local() && convention == Convention::Normal;
        (holds && (round || shape.is_path())).then_some(Self { position, round })
    }

    /// Fills in the options, and gives the value.
    fn fill(&self, heaps: &dyn Fn(usize) -> u32, options: &mut [Option<u32>]) -> u32 {
        let order = options.len();
        // Vertex v is at v + 2. A path has posts at 0 and order + 3, which makes its end runs longer by one.
        let mut posts: Vec<usize> = self.position.chosen_listed().map(|vertex| vertex + 2).collect();
        if posts.is_empty() {
            let first =
                |v: usize| if self.round { heaps(order - 1) } else { heaps(v + 1) ^ heaps(order - v) };
            options.iter_mut().enumerate().for_each(|(vertex, option)| *option = Some(first(vertex)));
            return mex((0..order).map(first));
        }
        if self.round {
            posts.push(posts[0] + order);
        } else {
            posts = [&[0], &posts[..], &[order + 3]].concat();
        }
        let heap = |from: usize, to: usize| heaps(to - from - 1);
        let total = posts.windows(2).fold(0, |total, pair| total ^ heap(pair[0], pair[1]));
        for (from, to) in posts.windows(2).map(|pair| (pair[0], pair[1])).filter(|(from, to)| to - from > 2) {
            for place in (from + 1..to).filter(|place| self.round || (2..order + 2).contains(place)) {
                options[(place - 2) % order] =
                    Some(total ^ heap(from, to) ^ heap(from, place) ^ heap(place, to));
            }
        }
        total
    }
}

impl Method for Row<'_> {
    fn theorem(&self, _: Convention) -> &'static Theorem {
        &P3_PATH
    }

    fn cost(&self) -> Result<u64> {
        let unknown = |_| {
            let why = "its values are those of the octal game 0.6, which has no known period, and their table stops at 2**30";
            Error::budget(why)
        };
        searchable(self.position.shape.order()).map_err(unknown)
    }

    fn ledger(&self, _: Convention, context: &SolveContext) -> Result<Ledger> {
        let order = self.cost()? as usize;
        let mut lease = context.budget.lease(order)?;
        let mut options = lease.filled(None, order)?;
        let value = with_values("0.6", order, context, |heaps| self.fill(heaps, &mut options))?;
        Ok(Ledger { value, options, _lease: lease })
    }
}
