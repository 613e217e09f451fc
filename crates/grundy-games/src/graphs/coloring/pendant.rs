//! Proper colouring with two colours on T(n,i), a path with a leaf at vertex i, in normal play.
//!
//! While that vertex, the fork, is blank, a state is its two arms of blank vertices and the colour of the leaf. A move
//! on an arm shortens it and splits off a run.

use grundy_core::{Finding, ProofStatus, Result, SolveContext, Theorem};
use grundy_graphs::Family;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::runs::Run;
use super::{Brush, Coloring};

pub const PENDANT: Theorem = Theorem {
    id: "col/pendant-path",
    statement: "With k = 2, pendant_path(n,i) falls into runs once vertex i is coloured. Before that, its normal value \
                follows from a recursion on the blank arms at i and the colour of the leaf.",
    status: ProofStatus::Derived,
};

/// A bound on the work, which is about a tenth of the states times their moves. It takes some minutes.
const MOST_WORK: u128 = 40_000_000_000;

/// The number of blank vertices on one side of the fork, and the colour beyond them.
type Arm = (usize, Option<u8>);

pub struct Pendant {
    fork: BigUint,
    leaf: (BigUint, Option<u8>),
    /// Toward vertex 0, and away from it.
    arms: [Arm; 2],
    /// The runs that are cut off already.
    rest: Vec<Run>,
}

enum Site {
    Fork,
    Leaf,
    /// On the arm of this side, leaving it this many vertices.
    Arm(usize, usize),
}

/// The value of the run between a vertex of this colour and the end of an arm, unless the two clash.
fn beyond(colour: u8, (length, end): Arm) -> Option<usize> {
    let alike = end == Some(colour);
    (!alike || length > 0).then(|| if end.is_some() { alike.into() } else { length })
}

impl Pendant {
    /// The position, if its fork is blank and the recursion is within reach.
    pub fn of(game: &Coloring) -> Option<Self> {
        let Family::PendantPath(n, fork) = game.shape.family()? else { return None };
        (game.is_proper(2) && !game.colors.contains_key(fork)).then_some(())?;
        let (leaf, mut rest) = (n - 1u32, game.runs(&(n - 1u32), false));
        let Run { start, length, ends } = rest.remove(rest.iter().rposition(|run| run.start <= *fork)?);
        let (a, b) = ((fork - &start).to_u16()?, (start + length - fork - 1u32).to_u16()?);

        let (arms, colour) =
            ([(a.into(), ends[0]), (b.into(), ends[1])], game.colors.get(&leaf).and_then(BigUint::to_u8));
        Some(Self { fork: fork.clone(), leaf: (leaf, colour), arms, rest })
            .filter(|tree| tree.work() <= MOST_WORK)
    }

    fn work(&self) -> u128 {
        let [x, y] = self.arms.map(|arm| arm.0 as u128 + 1);
        2 * x * y * (x + y)
    }

    /// The place of a state in the table. On each side the shortened arms come first, and then the present one.
    fn place(&self, arms: [Arm; 2], leaf: Option<u8>) -> usize {
        let rank = |side: usize| {
            2 * arms[side].0 + usize::from(arms[side].0 < self.arms[side].0 && arms[side].1 == Some(2))
        };
        (rank(0) * (2 * self.arms[1].0 + 1) + rank(1)) * 3 + leaf.map_or(2, |colour| usize::from(colour) - 1)
    }

    /// Gives each move of a state, with its colour and the value that it leaves.
    fn options(
        &self,
        table: &[usize],
        arms: [Arm; 2],
        leaf: Option<u8>,
        mut each: impl FnMut(Site, u8, usize),
    ) {
        for colour in [1, 2] {
            if let [Some(a), Some(b), Some(c)] =
                [arms[0], arms[1], (leaf.is_none().into(), leaf)].map(|arm| beyond(colour, arm))
            {
                each(Site::Fork, colour, a ^ b ^ c);
            }
            if leaf.is_none() {
                each(Site::Leaf, colour, table[self.place(arms, Some(colour))]);
            }
            for (side, (length, end)) in arms.into_iter().enumerate() {
                for kept in 0..length {
                    let Some(run) = beyond(colour, (length - 1 - kept, end)) else { continue };
                    let mut left = arms;
                    left[side] = (kept, Some(colour));
                    each(Site::Arm(side, kept), colour, table[self.place(left, leaf)] ^ run);
                }
            }
        }
    }

    /// The value of every state, the value at the fork, and that of the other runs.
    fn solve(&self, context: &SolveContext) -> Result<(Vec<usize>, BigUint, BigUint)> {
        let [firsts, seconds] = self.arms.map(|arm| -> Vec<Arm> {
            (0..arm.0).flat_map(|length| [(length, Some(1)), (length, Some(2))]).chain([arm]).collect()
        });
        let (mut lease, own) = (context.budget.empty_lease(), self.place(self.arms, self.leaf.1));
        let mut table = lease.filled(0, 3 * firsts.len() * seconds.len())?;
        // A state has fewer moves than this, so a greater value does not matter to its mex.
        let mut seen = vec![usize::MAX; firsts.len() + seconds.len() + 4];
        for arms in firsts.iter().flat_map(|&first| seconds.iter().map(move |&second| [first, second])) {
            context.budget.poll()?;
            for leaf in [Some(1), Some(2), None] {
                let place = self.place(arms, leaf);
                self.options(&table, arms, leaf, |_, _, value| {
                    seen.get_mut(value).into_iter().for_each(|mark| *mark = place)
                });
                table[place] = seen.iter().take_while(|&&mark| mark == place).count();
            }
        }
        let own = table[own].into();
        Ok((table, own, self.rest.iter().fold(BigUint::ZERO, |sum, run| sum ^ run.value())))
    }

    pub fn finding(&self, context: &SolveContext) -> Result<Finding> {
        self.solve(context).map(|(_, own, rest)| PENDANT.gives(own ^ rest))
    }

    pub fn moves_to(
        &self,
        value: &BigUint,
        context: &SolveContext,
        brush: Brush,
    ) -> Result<&'static Theorem> {
        let ((table, own, rest), mut found) = (self.solve(context)?, Vec::new());
        let target = value ^ rest;
        self.options(&table, self.arms, self.leaf.1, |site, colour, left| {
            let vertex = match site {
                Site::Fork => self.fork.clone(),
                Site::Leaf => self.leaf.0.clone(),
                Site::Arm(0, kept) => &self.fork - kept - 1u32,
                Site::Arm(_, kept) => &self.fork + kept + 1u32,
            };
            found.extend((target == left.into()).then_some((vertex, colour)));
        });
        if found.into_iter().try_for_each(|(vertex, colour)| brush(vertex, colour.into())).is_continue() {
            let _ = self.rest.iter().try_for_each(|run| {
                run.moves_to(&(&target ^ &own ^ run.value()), &mut |place, colour| {
                    brush(&run.start + place, colour)
                })
            });
        }
        Ok(&PENDANT)
    }
}
