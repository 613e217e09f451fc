//! The positions of the least values of a game on two numbers, much further than a table reaches.
//!
//! The moves are read as lines. For each value, each direction keeps the lines on which that value has been seen, as intervals. A
//! row is then a few runs of equal values, and takes a few steps. This is only a guide: it takes a move to cover all of its line.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use grundy_automata::{Dfa, digits, places};
use grundy_core::{Budget, Result};
use grundy_logic::{Formula, Logic, Node, Part, Term, Var};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::Games;
use crate::prover::Prover;
use crate::speller::{Interval, learn_rows};

const FAR: i64 = 1 << 50;
const MAX_PIECES: usize = 64;

/// By how much two amounts may differ, where a move chooses both.
const MAX_DIFFERENCE: i64 = 2;

/// The runs of a row, on the average.
const MAX_RUNS: usize = 100;

/// The side of the square that is compared with the true values.
const SAMPLE: u64 = 32;

/// The factors of the row, the column and the choice, and a constant.
type Affine = [i64; 4];

/// A move on which all is affine. It is legal where none of its bounds is negative.
struct Piece {
    bounds: Vec<Affine>,
    to: [Affine; 2],
}

/// Some parallel lines.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Bundle {
    slope: i64,
    /// Whether the last row that has marked a line is needed.
    keeps_row: bool,
    of_row: [i64; 2],
    bounds: Vec<Affine>,
}

fn affine(sum: &[(Var, BigInt)], constant: &BigInt, vars: &[Var]) -> Option<Affine> {
    let mut affine = [0, 0, 0, constant.to_i32()?.into()];
    sum.iter().try_for_each(|(var, times)| {
        affine[vars.iter().position(|own| own == var)?] = times.to_i8()?.into();
        Some(())
    })?;
    Some(affine)
}

/// The bounds of each case in which a formula has this truth.
fn cases(formula: Formula, truth: bool, logic: &Logic, vars: &[Var]) -> Option<Vec<Vec<Affine>>> {
    let below = |own: Affine, by: i64| [-own[0], -own[1], -own[2], -own[3] - by];
    let cases = match logic.node(formula) {
        Node::Constant(own) => vec![Vec::new(); usize::from(*own == truth)],
        Node::Natural(sum, constant) => {
            affine(sum, constant, vars).map(|own| vec![vec![if truth { own } else { below(own, 1) }]])?
        }
        Node::Zero(sum, constant) if truth => {
            affine(sum, constant, vars).map(|own| vec![vec![own, below(own, 0)]])?
        }
        Node::Zero(sum, constant) => {
            affine(sum, constant, vars).map(|own| vec![vec![below(own, 1)], vec![below(below(own, 0), 1)]])?
        }
        Node::Not(inner) => cases(*inner, !truth, logic, vars)?,
        Node::And(all) if !truth => {
            all.iter().map(|&one| cases(one, false, logic, vars)).collect::<Option<Vec<_>>>()?.concat()
        }
        Node::And(all) => all.iter().try_fold(vec![Vec::new()], |so_far, &one| {
            let more = cases(one, true, logic, vars)?;
            let both =
                so_far.iter().flat_map(|a: &Vec<Affine>| more.iter().map(move |b| [&a[..], b].concat()));
            Some(Vec::from_iter(both)).filter(|both| both.len() <= MAX_PIECES)
        })?,
        _ => return None,
    };
    Some(cases).filter(|cases| cases.len() <= MAX_PIECES)
}

fn pieces(
    guard: Formula,
    to: [Term; 2],
    logic: &mut Logic,
    vars: &[Var],
    found: &mut Vec<Piece>,
) -> Option<()> {
    if let Some((place, (condition, terms))) = (0..2).find_map(|place| Some((place, logic.cases(to[place])?)))
    {
        return [condition, logic.not(condition)].into_iter().zip(terms).try_for_each(|(condition, term)| {
            let (guard, mut to) = (logic.all([guard, condition]), to);
            to[place] = term;
            pieces(guard, to, logic, vars, found)
        });
    }
    let [row, column] =
        to.map(|term| logic.linear(term).and_then(|(sum, constant)| affine(&sum, constant, vars)));
    let to = [row?, column?];
    found.extend(cases(guard, true, logic, vars)?.into_iter().map(|bounds| Piece { bounds, to }));
    (found.len() <= MAX_PIECES).then_some(())
}

impl Piece {
    /// The columns of a row in which it is legal: with this choice, or as far as the bounds without the choice say.
    fn columns(&self, row: i64, choice: Option<i64>) -> Interval {
        self.bounds.iter().filter(|bound| bound[2] == 0 || choice.is_some()).fold(
            [0, FAR],
            |[low, end], &[a, b, t, constant]| match a * row + t * choice.unwrap_or(0) + constant {
                rest if b > 0 => [low.max(-rest.div_euclid(b)), end],
                rest if b < 0 => [low, end.min(rest.div_euclid(-b) + 1)],
                rest => [low, if rest < 0 { 0 } else { end }],
            },
        )
    }

    /// The columns that its lines move by for each row, if they cross the rows.
    fn slope(&self) -> Option<i64> {
        (self.to[0][2] != 0).then(|| self.to[0][2] * self.to[1][2])
    }

    /// By how much its line lies beside that of the position.
    fn offset(&self) -> i64 {
        self.slope().filter(|_| self.to[1][1] == 1).map_or(0, |slope| self.to[1][3] - slope * self.to[0][3])
    }

    /// Pieces that differ only in their offsets share their marks, which then have few gaps.
    fn bundle(&self) -> Option<Bundle> {
        let bounds = self.bounds.iter().copied().filter(|bound| bound[2] == 0).collect();
        Some(Bundle {
            slope: self.slope()?,
            keeps_row: self.to[1][1] == 0,
            of_row: self.to.map(|own| own[0]),
            bounds,
        })
    }

    /// Whether this way of working can follow it.
    fn is_followed(&self) -> bool {
        let ([row, column], slope) = (self.to, self.slope());
        let stays_in_its_row = row == [1, 0, 0, 0];
        let is_line = slope.is_some() && row[2].abs() == 1 || stays_in_its_row && column[2] != 0;
        row[1] == 0
            && (0..=1).contains(&column[1])
            && (is_line || row[2] == 0 && column[2] == 0 && !stays_in_its_row)
    }
}

/// Disjoint intervals by their starts, each with its end and the last row that has marked it.
#[derive(Default)]
struct Marks(BTreeMap<i64, (i64, i64)>);

impl Marks {
    fn mark(&mut self, [mut low, mut end]: Interval, row: i64) {
        let mut kept = Vec::new();
        while let Some((&start, &(stop, own))) =
            self.0.range(..=end).next_back().filter(|(_, (stop, _))| *stop >= low)
        {
            self.0.remove(&start);
            if own == row {
                (low, end) = (low.min(start), end.max(stop));
            } else {
                kept.extend(
                    [(start, (low, own)), (end, (stop, own))]
                        .into_iter()
                        .filter(|(start, (stop, _))| start < stop),
                );
            }
        }
        self.0.extend(kept.into_iter().chain([(low, (end, row))]));
    }

    /// The first interval that ends after a place.
    fn from(&self, place: i64) -> Option<(Interval, i64)> {
        let found = self
            .0
            .range(..=place)
            .next_back()
            .filter(|(_, own)| own.0 > place)
            .or_else(|| self.0.range(place..).next());
        found.map(|(&start, &(end, row))| ([start, end], row))
    }
}

/// The rows as runs, each a first column and a value. The value `cap` stands for all from there up.
struct Rows {
    runs: Vec<(i64, u8)>,
    starts: Vec<usize>,
}

impl Rows {
    fn row(&self, row: usize) -> &[(i64, u8)] {
        &self.runs[self.starts[row]..self.starts.get(row + 1).copied().unwrap_or(self.runs.len())]
    }

    /// The runs of one value in a row.
    fn intervals(&self, row: usize, value: u8) -> impl Iterator<Item = Interval> {
        self.intervals_of(row, value..=value)
    }

    fn intervals_of(&self, row: usize, values: RangeInclusive<u8>) -> impl Iterator<Item = Interval> {
        let runs = self.row(row);
        let end = |place: usize| runs.get(place + 1).map_or(FAR, |next| next.0);
        (0..runs.len())
            .filter(move |&place| values.contains(&runs[place].1))
            .map(move |place| [runs[place].0, end(place)])
    }
}

struct Sweep<'a> {
    pieces: &'a [Piece],
    /// For each bundle, its offsets and the marks of each value.
    marks: Vec<(Bundle, Vec<i64>, Vec<Marks>)>,
    /// The place there of each piece that has lines.
    bundles: Vec<Option<usize>>,
    rows: Rows,
}

impl Sweep<'_> {
    /// The first columns from here on in which a piece leads to a value.
    fn reached(&self, place: usize, value: u8, [row, column]: [i64; 2], legal: Interval) -> Option<Interval> {
        let piece = &self.pieces[place];
        let [to_row, to_column] = piece.to.map(|own| own[0] * row + own[3]);
        let (follows, column) = (piece.to[1][1] == 1, column.max(legal[0]));
        let [low, end] = match piece.slope() {
            Some(slope) => {
                let marks = &self.marks[self.bundles[place]?].2[value as usize];
                let line = to_column - slope * to_row - piece.offset();
                if follows {
                    marks.from(line + column)?.0.map(|end| end - line)
                } else {
                    let (_, last) = marks.from(line).filter(|(own, _)| own[0] <= line)?;
                    piece.columns(row, Some((last - to_row) * piece.to[0][2]))
                }
            }
            None if piece.to[1][2] != 0 => {
                [self.rows.row(row as usize).iter().find(|run| run.1 == value)?.0 + 1, FAR]
            }
            None => {
                let mut runs =
                    self.rows.intervals(usize::try_from(to_row).ok().filter(|_| to_row < row)?, value);
                match follows {
                    true => runs.find(|run| run[1] > to_column + column)?.map(|end| end - to_column),
                    false => runs.any(|run| (run[0]..run[1]).contains(&to_column)).then_some([0, FAR])?,
                }
            }
        };
        Some([low.max(column), end.min(legal[1])]).filter(|[low, end]| low < end)
    }

    /// Adds a row, and gives the work that it took.
    fn add_row(&mut self, row: i64, width: i64, cap: u8) -> usize {
        let legal = Vec::from_iter(self.pieces.iter().map(|piece| piece.columns(row, None)));
        self.rows.starts.push(self.rows.runs.len());
        // For each value, the column up to which it is known to be reached.
        let (mut column, mut reached, mut work) = (0, vec![0; cap.into()], 0);
        while column < width && work < 100 * MAX_RUNS {
            let next = |sweep: &Self, value: u8| {
                let all = legal
                    .iter()
                    .enumerate()
                    .filter_map(|(place, &legal)| sweep.reached(place, value, [row, column], legal));
                all.min_by_key(|&[low, end]| (low, -end))
            };
            let is_missing = |&value: &u8| {
                if reached[value as usize] <= column {
                    reached[value as usize] =
                        next(self, value).filter(|own| own[0] == column).map_or(0, |own| own[1]);
                }
                reached[value as usize] <= column
            };
            let value = (0..cap).find(is_missing).unwrap_or(cap);
            if self.rows.row(row as usize).last().is_none_or(|run| run.1 != value) {
                self.rows.runs.push((column, value));
            }
            let until =
                (value < cap).then(|| next(self, value)).flatten().map_or(FAR, |own| own[0].max(column + 1));
            (column, work) = (reached[..value as usize].iter().copied().fold(until, i64::min), work + 1);
        }
        for (Bundle { slope, keeps_row, .. }, offsets, marks) in &mut self.marks {
            for (value, marks) in (0..).zip(marks) {
                for (run, offset) in self
                    .rows
                    .intervals(row as usize, value)
                    .flat_map(|run| offsets.iter().map(move |own| (run, own)))
                {
                    let lines = run.map(|end| if end == FAR { FAR } else { end - *slope * row - offset });
                    marks.mark(lines, if *keeps_row { row } else { 0 });
                }
            }
        }
        work
    }
}

impl Prover {
    /// The few diagonals on which a move stays, if it takes nearly the same from both numbers.
    fn diagonals(&mut self, guard: Formula, position: &[Var], to: [Term; 2]) -> Option<Vec<Piece>> {
        let (logic, mut found) = (&mut self.statement.logic, Vec::new());
        let [first, second] = [0, 1].map(|place| {
            let own = logic.var(position[place]);
            logic.add_times(own, -1, to[place])
        });
        let (more, mut rest) = (logic.add_times(second, -1, first), guard);
        for difference in -MAX_DIFFERENCE..=MAX_DIFFERENCE {
            let logic = &mut self.statement.logic;
            let number = logic.number(difference);
            let is_on_it = logic.equal(more, number);
            let off_it = [rest, logic.not(is_on_it)];
            rest = logic.all(off_it);
            if !self.decide(|logic| logic.all([guard, is_on_it])).ok()?.is_empty() {
                found.push(Piece { bounds: Vec::new(), to: [[1, 0, -1, 0], [0, 1, -1, -difference]] });
            }
        }
        self.decide(|_| rest).ok()?.is_empty().then_some(found)
    }

    fn pieces(&mut self) -> Option<Vec<Piece>> {
        let ([game], mut found) = (&self.statement.games.clone()[..], Vec::new()) else { return None };
        (game.position.len() == 2 && !game.has_verdicts && !self.statement.misere).then_some(())?;
        for one in &game.moves {
            let [part @ Part { copies: 1, .. }] = &one.parts[..] else { return None };
            let (to, vars) =
                (part.arguments[..].try_into().ok()?, [&game.position[..], &one.choices].concat());
            match one.choices.len() {
                ..=1 => pieces(one.guard, to, &mut self.statement.logic, &vars, &mut found)?,
                _ => found.extend(self.diagonals(one.guard, &game.position, to)?),
            }
        }
        found.iter().all(Piece::is_followed).then_some(found)
    }

    /// Claims for the values below a cap, from no more than so many rows. It gives nothing if it cannot follow the moves.
    pub fn sparse_sets(
        &mut self,
        region: &Dfa,
        (cap, most): (u8, i64),
        games: &mut dyn Games,
    ) -> Result<Option<Vec<Dfa>>> {
        let (Some(pieces), numeration, budget) =
            (self.pieces(), self.automata.numeration, &self.automata.budget)
        else {
            return Ok(None);
        };
        let places = Vec::from_iter(
            places(numeration).map_while(|place| place.to_i64().filter(|&place| place <= most)),
        );
        let side = places[places.len() - 1];
        let Some(rows) = sweep(&pieces, side, cap, budget)? else { return Ok(None) };
        let own = self.position(0);
        let sample = (0..SAMPLE * SAMPLE).map(|place| [place / SAMPLE, place % SAMPLE]);
        let sample = Vec::from_iter(
            sample.filter(|point| self.automata.contains(region, own, &point.map(Into::into))),
        );
        let value = |&[row, column]: &[u64; 2]| {
            rows.row(row as usize).iter().rfind(|run| run.0 <= column as i64).map(|run| run.1.into())
        };
        let truth = games.values(0, (sample.as_flattened(), sample.len()), cap == 1, budget)?;
        if sample.iter().zip(truth).any(|(point, truth)| value(point) != Some(truth.min(cap.into()))) {
            return Ok(None);
        }
        let (radix, _lease) = (numeration.radix(), budget.lease(200 * side as usize)?);
        let spelt = |row: i64| {
            digits(&(row as u64).into(), numeration)
                .into_iter()
                .fold(0, |word, digit| word * radix as u64 + u64::from(digit))
        };
        let spelt = Vec::from_iter((0..side).map(spelt));
        let learn = |values: RangeInclusive<u8>| {
            let row = |(row, &word): (usize, &u64)| (word, rows.intervals_of(row, values.clone()).collect());
            learn_rows(spelt.iter().enumerate().map(row), &places, numeration, budget).transpose()
        };
        self.parted(region, usize::from(cap) + 1, |value| {
            // Where the values rise along a row, those up to one have a simpler set than it alone.
            let value = value as u8;
            let found = learn(value..=value).or_else(|| if value > 0 { learn(0..=value) } else { None });
            found.map(|automaton| self.automata.import(&automaton?, own)).transpose()
        })
    }
}

/// The first so many rows, unless they have too many runs.
fn sweep(pieces: &[Piece], side: i64, cap: u8, budget: &Budget) -> Result<Option<Rows>> {
    let all = Vec::from_iter(std::collections::BTreeSet::from_iter(pieces.iter().filter_map(Piece::bundle)));
    let bundles = pieces.iter().map(|piece| all.binary_search(&piece.bundle()?).ok()).collect();
    let unmarked = |bundle: Bundle| {
        let own = pieces.iter().filter(|piece| piece.bundle().as_ref() == Some(&bundle));
        let offsets = own.map(Piece::offset).collect();
        (bundle, offsets, (0..cap).map(|_| Marks::default()).collect())
    };
    let marks = all.into_iter().map(unmarked).collect();
    let (mut sweep, mut lease, mut work) = (
        Sweep { pieces, marks, bundles, rows: Rows { runs: Vec::new(), starts: Vec::new() } },
        budget.empty_lease(),
        0,
    );
    for row in 0..side {
        let own = sweep.add_row(row, 4 * side, cap);
        budget.poll_after((100 * own * pieces.len()) as u64)?;
        lease.resize(48 * sweep.rows.runs.len())?;
        work += own;
        if work > MAX_RUNS * (row as usize + 100) {
            return Ok(None);
        }
    }
    Ok(Some(sweep.rows))
}
