//! Proper colouring with two colours on T(n,i), a path with a leaf at vertex i, in normal play.
//!
//! While that vertex, the fork, is blank, a state is its two arms of blank vertices and the colour of the leaf. A move
//! on an arm shortens it and splits off a run.
//!
//! Suppose that arms of L - 2, L - 1 and L vertices that end in one colour have equal values, whatever the rest of the
//! state. A longer arm then has the same option values as the arm of L, by induction, since the value of a run between
//! two colours does not depend on its length. So a table up to L, once it passes that test, gives every length.

use std::ops::ControlFlow::Continue;

use grundy_core::{Finding, Flow, Standing, Theorem};
use grundy_graphs::Family;
use num_bigint::BigUint;
use num_traits::{CheckedSub, One, ToPrimitive, Zero};

use super::runs::Run;
use super::{Brush, Coloring, span};

pub const PENDANT: Theorem = Theorem {
    id: "col/pendant-path",
    statement: "With k = 2, pendant_path(n,i) falls into runs once vertex i is coloured. Before that, its normal value \
                follows from a recursion on the blank arms at i and the colour of the leaf. It is used if a finite \
                test shows that long arms that end in a colour are all alike.",
    standing: Standing::Derived,
};

/// The blank vertices on one side of the fork, and the colour beyond them.
#[derive(Clone)]
struct Arm {
    length: BigUint,
    end: Option<u8>,
}

pub struct Pendant {
    fork: BigUint,
    leaf: (BigUint, Option<u8>),
    /// Toward vertex 0, and away from it.
    arms: [Arm; 2],
    /// The runs that are cut off already.
    rest: Vec<Run>,
}

/// Some moves with one colour.
enum Bundle {
    Fork,
    Leaf,
    /// On the arm of this side, those that leave it from `from` up to `end` vertices.
    Closed {
        side: usize,
        from: BigUint,
        end: BigUint,
    },
    /// On an arm with no end, those that split off a run of any length below `count`. That length is XORed into the value.
    Open {
        side: usize,
        count: BigUint,
    },
}

/// The values of the states. On each side, place 2m + x - 1 is an arm of m that ends in x, and the last place is an open arm.
struct Table {
    cap: usize,
    open: [BigUint; 2],
    values: Vec<BigUint>,
}

impl Table {
    fn side(&self) -> usize {
        2 * self.cap + 3
    }

    fn place(&self, arm: &Arm) -> usize {
        let length = arm.length.to_usize().map_or(self.cap, |length| length.min(self.cap));
        arm.end.map_or(self.side() - 1, |colour| 2 * length + usize::from(colour) - 1)
    }

    fn at(&self, [a, b]: [usize; 2], leaf: Option<u8>) -> &BigUint {
        &self.values[(a * self.side() + b) * 3 + leaf.map_or(2, |colour| usize::from(colour) - 1)]
    }

    fn new(cap: usize, open: [BigUint; 2]) -> Self {
        let mut table = Self { cap, open, values: Vec::new() };
        let arms = |open: &BigUint| -> Vec<Arm> {
            let closed =
                (0..=cap).flat_map(|m| [1, 2].map(|colour| Arm { length: m.into(), end: Some(colour) }));
            closed.chain([Arm { length: open.clone(), end: None }]).collect()
        };
        let [firsts, seconds] = table.open.each_ref().map(arms);
        for (first, second) in
            firsts.iter().flat_map(|first| seconds.iter().map(move |second| (first, second)))
        {
            for leaf in [Some(1), Some(2), None] {
                let value = mex(&table.options([first, second], leaf));
                table.values.push(value);
            }
        }
        table
    }

    fn is_steady(&self) -> bool {
        let long = 2 * self.cap - 2..2 * self.cap + 2;
        long.flat_map(|a| (0..self.side()).map(move |b| (a, b))).all(|(a, b)| {
            let same = |leaf| {
                self.at([a, b], leaf) == self.at([a - 2, b], leaf)
                    && self.at([b, a], leaf) == self.at([b, a - 2], leaf)
            };
            [Some(1), Some(2), None].into_iter().all(same)
        })
    }

    /// The moves of a state, each bundle with its colour and the value that it leaves.
    fn options(&self, arms: [&Arm; 2], leaf: Option<u8>) -> Vec<(Bundle, u8, BigUint)> {
        let (places, mut options) = (arms.map(|arm| self.place(arm)), Vec::new());
        for colour in [1, 2] {
            let beyond = |length: BigUint, end: Option<u8>| match end == Some(colour) && length.is_zero() {
                true => None,
                false => Some(Run { start: BigUint::ZERO, length, ends: [Some(colour), end] }.value()),
            };
            let [a, b] = arms.map(|arm| beyond(arm.length.clone(), arm.end));
            if let (Some(a), Some(b), Some(c)) = (a, b, beyond(leaf.is_none().into(), leaf)) {
                options.push((Bundle::Fork, colour, a ^ b ^ c));
            }
            options.extend(
                leaf.is_none().then(|| (Bundle::Leaf, colour, self.at(places, Some(colour)).clone())),
            );
            for (side, arm) in arms.into_iter().enumerate() {
                for kept in (0..=self.cap).take_while(|&kept| arm.length > kept.into()) {
                    let Some(run) = beyond(&arm.length - (kept + 1), arm.end) else { continue };
                    let mut places = places;
                    places[side] = 2 * kept + usize::from(colour) - 1;
                    let (left, from) = (self.at(places, leaf), BigUint::from(kept));
                    options.push(match arm.end {
                        _ if kept < self.cap => {
                            (Bundle::Closed { side, end: &from + 1u32, from }, colour, left ^ run)
                        }
                        Some(x) => (
                            Bundle::Closed { side, from, end: &arm.length - u32::from(x == colour) },
                            colour,
                            left ^ run,
                        ),
                        None => (Bundle::Open { side, count: run + 1u32 }, colour, left.clone()),
                    });
                }
            }
        }
        options
    }
}

fn mex(options: &[(Bundle, u8, BigUint)]) -> BigUint {
    let mut least = BigUint::zero();
    // An open bundle holds the whole aligned block that ends where `least` XOR its value first differs from its count.
    let past = |least: &BigUint, (bundle, _, value): &(Bundle, u8, BigUint)| match bundle {
        Bundle::Open { count, .. } => {
            let run = Some(least ^ value).filter(|run| run < count)?;
            let low = (run ^ count).bits() - 1;
            Some(((least >> low) + 1u32) << low)
        }
        _ => (least == value).then(|| least + 1u32),
    };
    while let Some(next) = options.iter().find_map(|option| past(&least, option)) {
        least = next;
    }
    least
}

impl Pendant {
    pub fn of(game: &Coloring) -> Option<Self> {
        let Family::PendantPath(n, fork) = game.shape.family()? else { return None };
        (game.is_proper(2) && !game.colors.contains_key(fork)).then_some(())?;
        let (leaf, mut rest) = (n - 1u32, game.runs(&(n - 1u32), false));
        let Run { start, length, ends } = rest.remove(rest.iter().rposition(|run| run.start <= *fork)?);
        let arms = [
            Arm { length: fork - &start, end: ends[0] },
            Arm { length: start + length - fork - 1u32, end: ends[1] },
        ];
        let colour = game.colors.get(&leaf).and_then(BigUint::to_u8);
        Some(Self { fork: fork.clone(), leaf: (leaf, colour), arms, rest })
    }

    /// A table that holds for these arms, and the value of the whole position.
    fn solve(&self) -> Option<(Table, BigUint)> {
        let open = self.arms.clone().map(|arm| if arm.end.is_none() { arm.length } else { BigUint::ZERO });
        let table =
            [6, 12, 24].into_iter().map(|cap| Table::new(cap, open.clone())).find(Table::is_steady)?;
        let own = table.at(self.arms.each_ref().map(|arm| table.place(arm)), self.leaf.1).clone();
        Some((table, self.rest.iter().fold(own, |sum, run| sum ^ run.value())))
    }

    pub fn finding(self) -> Option<Finding> {
        Some(PENDANT.gives(self.solve()?.1))
    }

    pub fn moves_to(&self, value: &BigUint, brush: Brush) -> Option<&'static Theorem> {
        let (table, total) = self.solve()?;
        let _ = self.give(&table, value, &total, brush);
        Some(&PENDANT)
    }

    fn give(&self, table: &Table, value: &BigUint, total: &BigUint, brush: Brush) -> Flow {
        let target = self.rest.iter().fold(value.clone(), |sum, run| sum ^ run.value());
        let vertex =
            |side, kept: BigUint| if side == 0 { &self.fork - kept - 1u32 } else { &self.fork + kept + 1u32 };
        for (bundle, colour, left) in table.options(self.arms.each_ref(), self.leaf.1) {
            let mut give = |vertex| brush(vertex, colour.into());
            match bundle {
                Bundle::Open { side, count } => {
                    let run = Some(&target ^ left).filter(|run| *run < count);
                    let kept =
                        run.and_then(|run| self.arms[side].length.checked_sub(&(run + BigUint::one())));
                    kept.into_iter().try_for_each(|kept| give(vertex(side, kept)))?;
                }
                _ if left != target => {}
                Bundle::Fork => give(self.fork.clone())?,
                Bundle::Leaf => give(self.leaf.0.clone())?,
                Bundle::Closed { side, from, end } => {
                    span(from, &end).try_for_each(|kept| give(vertex(side, kept)))?
                }
            }
        }
        for run in &self.rest {
            run.moves_to(&(value ^ total ^ run.value()), &mut |place, colour| {
                brush(&run.start + place, colour)
            })?;
        }
        Continue(())
    }
}
