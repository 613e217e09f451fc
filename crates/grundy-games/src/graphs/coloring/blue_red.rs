//! Blue-red colouring on directed paths and cycles, in normal play, by a recursion that takes quadratic time.

use std::ops::ControlFlow::Continue;

use grundy_core::{
    Algorithm, Error, Flow, Goal, Lease, ProofStatus, Result, Sink, SolveContext, Source, Theorem, Value,
};
use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive};

use super::board::{BLUE, RED, Rule};
use super::runs::Run;
use super::{Coloring, index};

pub const PATH: Theorem = Theorem {
    id: "br/path",
    statement: "Let S(m,p,q) be the normal value of m blank vertices of a directed path, with p = 1 after a blue vertex and \
                q = 1 before a red one. It is 0 for m <= 0, and otherwise the mex of S(j-1,p,0) XOR S(m-1-j,1,q) for \
                p <= j < m and of S(j,p,1) XOR S(m-2-j,0,q) for 0 <= j < m-q.",
    status: ProofStatus::Proved,
};

pub const CYCLE: Theorem = Theorem {
    id: "br/cycle",
    statement: "Every move on directed_cycle(n) leaves the normal value S(n-2,1,0), which is computed. The cycle has the \
                value 0 unless that is 0.",
    status: ProofStatus::Proved,
};

/// The table for this many vertices would take hours.
const LONGEST: usize = 1 << 20;

/// S(m,p,q), as entry m + 1 of row p + q. Reversing the path and swapping the colours exchanges p and q.
struct Table {
    rows: [Vec<u16>; 3],
    lease: Lease,
}

impl Table {
    fn extend(&mut self, longest: usize, context: &SolveContext) -> Result<()> {
        let more = (longest + 2).saturating_sub(self.rows[0].len());
        self.rows.iter_mut().try_for_each(|row| self.lease.reserve(row, more))?;
        let mut seen = vec![0u32; 1 << u16::BITS];
        let seen: &mut [u32; 1 << u16::BITS] =
            seen.as_mut_slice().try_into().expect("a place for each value");
        let mut stamp = 0;
        for m in self.rows[0].len() - 1..=longest {
            context.budget.poll()?;
            let mut values = [0; 3];
            for (value, (p, q)) in values.iter_mut().zip([(0, 0), (1, 0), (1, 1)]) {
                stamp += 1;
                // The red moves are the blue moves of the reversed stretch.
                for (p, q) in [(p, q), (q, p)].into_iter().take(1 + usize::from(p != q)) {
                    for (before, after) in
                        self.rows[p][p..m].iter().zip(self.rows[1 + q][1..=m - p].iter().rev())
                    {
                        seen[usize::from(before ^ after)] = stamp;
                    }
                }
                let mex = seen.iter().position(|&mark| mark != stamp);
                *value = mex.ok_or_else(|| Error::budget("a value does not fit 16 bits"))? as u16;
            }
            self.rows.iter_mut().zip(values).for_each(|(row, value)| row.push(value));
            context.budget.count(3, 3);
        }
        Ok(())
    }

    fn value(&self, stretch: &Stretch) -> u16 {
        self.rows[stretch.p + stretch.q][index(&stretch.length) + 1]
    }

    /// Gives the place and the colour of each move that leaves this value.
    fn moves_to(&self, stretch: &Stretch, value: u16, mut give: impl FnMut(usize, u32) -> Flow) -> Flow {
        let m = index(&stretch.length);
        for (colour, p, q) in [(BLUE, stretch.p, stretch.q), (RED, stretch.q, stretch.p)] {
            for j in (p..m).filter(|&j| self.rows[p][j] ^ self.rows[1 + q][m - j] == value) {
                give(if colour == BLUE { j } else { m - 1 - j }, colour)?;
            }
        }
        Continue(())
    }
}

/// A run without its dead vertices: one just after a red vertex, and one just before a blue one.
struct Stretch {
    start: BigUint,
    length: BigUint,
    p: usize,
    q: usize,
}

impl Stretch {
    fn of(run: Run) -> Option<Self> {
        let is = |end: usize, colour: u32| usize::from(run.ends[end] == Some(colour as u8));
        let length = run.length.checked_sub(&(is(0, RED) + is(1, BLUE)).into())?;
        Some(Self { start: &run.start + is(0, RED), length, p: is(0, BLUE), q: is(1, RED) })
    }
}

pub struct Stretches<'a> {
    game: &'a Coloring,
    /// For a blank cycle, what any move leaves.
    stretches: Vec<Stretch>,
    blank_cycle: bool,
}

impl<'a> Stretches<'a> {
    pub fn of(game: &'a Coloring) -> Option<Self> {
        let (closed, order) = (game.line().filter(|_| game.rule == Rule::BlueRed)?, game.shape.order());
        let blank_cycle = closed && game.colors.is_empty();
        let runs = if blank_cycle {
            game.with_colors([(0u32, BLUE)]).runs(order, true)
        } else {
            game.runs(order, closed)
        };
        Some(Self { game, stretches: runs.into_iter().filter_map(Stretch::of).collect(), blank_cycle })
    }

    fn longest(&self) -> Result<usize> {
        let longest =
            self.stretches.iter().map(|stretch| &stretch.length).max().map_or(Some(0), BigUint::to_usize);
        let refusal = || {
            Error::budget("the recursion takes quadratic time, and stops at 2**20 blank vertices in a row")
        };
        longest.filter(|&longest| longest <= LONGEST).ok_or_else(refusal)
    }

    /// Works with the table and the XOR of the stretches.
    fn with_table<T>(
        &self,
        context: &SolveContext,
        work: impl FnOnce(&Table, u16) -> T,
    ) -> Result<(T, Source)> {
        context.with_kept(PATH.id, |kept| {
            let empty =
                || Table { rows: std::array::from_fn(|_| vec![0, 0]), lease: context.budget.empty_lease() };
            let table = kept.get_or_insert_with(empty);
            table.extend(self.longest()?, context)?;
            let total = self.stretches.iter().fold(0, |sum, stretch| sum ^ table.value(stretch));
            Ok((work(table, total), Source::Theorem(if self.blank_cycle { &CYCLE } else { &PATH })))
        })
    }
}

impl Algorithm for Stretches<'_> {
    fn cost(&self, _: &SolveContext) -> Result<u64> {
        Ok((self.longest()? as u64).pow(2))
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        self.with_table(context, |_, total| {
            Value::new(if self.blank_cycle { u16::from(total == 0) } else { total })
        })
        .map(Some)
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        let (game, order) = (self.game, self.game.shape.order());
        let give = |table: &Table, total: u16| {
            let Some(value) = goal.value.integer().to_u16() else { return Continue(()) };
            if self.blank_cycle {
                let moves = (0..index(order)).flat_map(|v| [(v, BLUE), (v, RED)]);
                return moves
                    .take_while(|_| value == total)
                    .try_for_each(|(v, colour)| to(game.paint(v.into(), colour.into())));
            }
            self.stretches.iter().try_for_each(|stretch| {
                table.moves_to(stretch, value ^ total ^ table.value(stretch), |place, colour| {
                    to(game.paint((&stretch.start + place) % order, colour.into()))
                })
            })
        };
        Ok(Some(self.with_table(context, give)?.1))
    }
}
