//! The counts that a contest's input starts with: `n`, or `n` and `m`, perhaps below the number of cases.

use grundy_core::{Error, Result};

use super::heading::doubt;
use super::input::Input;
use super::rows::{Row, Rows, whole};
use super::store::{Edges, Seen};
use super::vertices::check_count;
use super::{attempt, fault};
use crate::Kind;

const ORDER: &str = "the number of vertices";
const BOTH: &str = "the numbers of vertices and edges";

#[derive(Clone, Copy)]
pub struct Counts {
    pub line: usize,
    pub order: usize,
    pub size: Option<usize>,
}

/// The counts among the first rows, and how many rows stand above the edges. It fails if they may be part of the graph.
pub fn find(input: &Input, top: &[Row]) -> Result<Option<(usize, Counts)>> {
    let (first, is_stated) = (&top[0], input.options.header.is_some());
    let counts = |row: usize, order, size| Some((row + 1, Counts { line: top[row].line, order, size }));
    let second = top.get(1).and_then(Row::numbers).unwrap_or_default();
    match (&first.numbers().unwrap_or_default()[..], &second[..]) {
        ([], _) => Ok(None),
        (&[1], &[order @ (2..), size, ..]) if is_stated => Ok(counts(1, order, Some(size))),
        (&[1], &[order @ (2..), size, ..]) if Block::of(input, 2, order, size)?.is_some() => {
            Err(doubt_extra(first, "the number of cases"))
        }
        (&[order], &[size])
            if size > 0 && matches!(Block::of(input, 2, order, size)?, Some(Block::Whole)) =>
        {
            match is_stated {
                true => Ok(counts(1, order, Some(size))),
                false => Err(doubt(first, "the number of vertices, above that of edges")),
            }
        }
        (&[cases @ (2..)], _) if !is_stated && has_cases(input, cases)? => Err(fault(
            first.line,
            format!("{cases} may be the number of graphs that follow, and `read` takes one"),
        )
        .with_hint("give each a file of its own, or add header=False if every row is part of one graph")),
        (&[order], _) if is_stated || is_order(input, first, order)? => Ok(counts(0, order, None)),
        ([_], _) => Ok(None),
        (&[order, size], _) if is_stated || are_both(input, first, order, size)? => {
            Ok(counts(0, order, Some(size)))
        }
        (&[order, size, ..], _) => match Block::of(input, 1, order, size)? {
            Some(_) if is_stated => Ok(counts(0, order, Some(size))),
            Some(Block::Whole) => Err(doubt(first, BOTH)),
            Some(Block::Followed) if first.cells.len() == 2 => Err(doubt_extra(first, BOTH)),
            _ => Ok(None),
        },
    }
}

/// The doubt of a first row that is `what` only if some other line is no edge.
fn doubt_extra(row: &Row, what: &str) -> Error {
    doubt(row, what).with_hint(
        "if it counts, remove any line below the counts that is not an edge and add header=True; if not, add header=False",
    )
}

/// The two ends of a row. Those of a row of one cell are the same.
fn ends<'a>(row: &'a Row) -> [&'a str; 2] {
    [0, 1].map(|cell| &*row.cells[cell.min(row.cells.len() - 1)])
}

/// The vertices of some rows.
struct Census {
    seen: Seen,
    has_zero: bool,
    greatest: usize,
    has_names: bool,
}

impl Census {
    fn new(input: &Input) -> Self {
        Self { seen: Seen::new(input.budget), has_zero: false, greatest: 0, has_names: false }
    }

    fn add(&mut self, name: &str) -> Result<()> {
        let number = whole(name);
        (self.has_zero, self.has_names) =
            (self.has_zero || number == Some(0), self.has_names || number.is_none());
        self.greatest = self.greatest.max(number.unwrap_or(0));
        match number {
            Some(number) if !name.bytes().all(|byte| byte.is_ascii_digit()) => {
                self.seen.insert(&number.to_string())
            }
            _ => self.seen.insert(name),
        }
        .map(drop)
    }

    /// Whether they are among `order` numbers from 0 or from 1.
    fn is_within(&self, order: usize) -> bool {
        !self.has_names && (self.greatest < order || self.greatest == order && !self.has_zero)
    }

    /// Whether they have names, or would leave a gap even if these numbers were vertices too.
    fn is_sparse(&self, more: &[usize]) -> bool {
        let is_new = |number: &&usize| **number <= self.greatest && !self.seen.contains(&number.to_string());
        self.has_names
            || self.seen.len() + more.iter().filter(is_new).count() - usize::from(self.has_zero)
                < self.greatest
    }
}

/// As many edges as a row `n m` would announce, on at most `n` vertices.
enum Block {
    /// They are all that follows.
    Whole,
    /// A judge's further lines stand before or after them: a start, a pair of vertices, or counted queries.
    Followed,
}

impl Block {
    fn of(input: &Input, above: usize, order: usize, size: usize) -> Result<Option<Self>> {
        let (mut rows, mut census) = (Rows::below(input, above)?, Census::new(input));
        let (mut edges, mut has_single, mut is_query) = (0, false, true);
        while let Some(row) = rows.next()?.filter(|_| edges <= size.saturating_add(1)) {
            if row.cells.len() == 1 && edges <= size {
                has_single = true;
                continue;
            } else if edges < size {
                ends(row).into_iter().try_for_each(|end| census.add(end))?;
            } else {
                let is_vertex =
                    |end: &str| census.seen.contains(end) || whole(end).is_some_and(|end| end <= order);
                is_query = edges == size && ends(row).into_iter().all(is_vertex);
            }
            edges += 1;
            // Most edge lists are told at once, by having too many vertices.
            if census.seen.len() > order {
                return Ok(None);
            }
        }
        Ok(match () {
            _ if size == 0
                || edges < size
                || !(census.is_within(order) || census.is_sparse(&[order, size])) =>
            {
                None
            }
            _ if has_single || edges > size && is_query => Some(Self::Followed),
            _ => (edges == size).then_some(Self::Whole),
        })
    }
}

/// Whether the rows below the first are so many graphs, each of a row `n m` and its edges.
fn has_cases(input: &Input, cases: usize) -> Result<bool> {
    let mut rows = Rows::below(input, 1)?;
    for _ in 0..cases {
        let Some(&[order, size, ..]) = rows.next()?.and_then(Row::numbers).as_deref() else {
            return Ok(false);
        };
        for _ in 0..size {
            let is_inside =
                |row: &Row| ends(row).into_iter().all(|end| whole(end).is_none_or(|end| end <= order));
            if !rows.next()?.is_some_and(is_inside) {
                return Ok(false);
            }
        }
    }
    Ok(rows.next()?.is_none())
}

/// Whether a first row of one number is the number of vertices, and not a vertex.
fn is_order(input: &Input, first: &Row, order: usize) -> Result<bool> {
    let (mut rows, mut census, mut starts) = (Rows::below(input, 1)?, Census::new(input), Census::new(input));
    let (mut count, mut singles) = (0, 0);
    while let Some(row) = rows.next()? {
        ends(row).into_iter().try_for_each(|end| census.add(end))?;
        starts.add(&row.cells[0])?;
        (count, singles) = (count + 1, singles + usize::from(row.cells.len() == 1));
    }
    let used = census.seen.len();
    if !census.has_names && census.greatest <= order {
        let sure = singles == 0 && count > 0 && used <= order && (used == order || count != order);
        return if sure { Ok(true) } else { Err(doubt(first, ORDER)) };
    } else if used <= order && census.is_sparse(&[order]) {
        return Err(doubt(first, ORDER));
    }
    // A vertex that is in an edge needs no row of its own, unless every vertex has one, or starts just one.
    starts.add(&first.cells[0])?;
    let lists_all = starts.seen.len() >= used && (singles + 1 >= used || starts.seen.len() == count + 1);
    if census.seen.contains(&order.to_string()) && !lists_all {
        return Err(fault(
            first.line,
            format!("{order} may count something, as the vertex {order} needs no row of its own"),
        )
        .with_hint("remove each line that is not part of one graph, or add header=False if there is none"));
    }
    Ok(false)
}

/// Whether a first row of two numbers is surely the counts. It fails if they fit all the other rows and are not sure.
fn are_both(input: &Input, first: &Row, order: usize, size: usize) -> Result<bool> {
    let (mut rows, mut census, mut edges) =
        (Rows::below(input, 1)?, Census::new(input), Edges::new(input.budget));
    let (mut weighted, mut has_single) = (false, false);
    while let Some(row) = rows.next()? {
        // Most edge lists are told at once, by a vertex that is too high.
        let [Some(u), Some(v)] = ends(row).map(|end| whole(end).filter(|&end| end <= order)) else {
            return Ok(false);
        };
        ends(row).into_iter().try_for_each(|end| census.add(end))?;
        match row.cells.len() {
            1 => has_single = true,
            _ => edges.add(u, v)?,
        }
        weighted |= row.cells.len() > 2;
    }
    let (options, listed) = (input.options, edges.len());
    let repeated =
        edges.contains(&(order, size)) || options.kind == Kind::Simple && edges.contains(&(size, order));
    if !census.is_within(order) && census.has_zero || order == 0 && size > 0 {
        return Ok(false);
    } else if attempt(check_count(&mut edges, size, first.line, input))?.is_none() {
        // A file that has been cut short still starts with numbers that are above all the others.
        let is_above = listed > 1 && size > census.greatest;
        return if is_above { Err(doubt_extra(first, BOTH)) } else { Ok(false) };
    }
    let no_edge = size > order.saturating_add(1)
        || options.is_plain() && (order == size || repeated && census.seen.len() == order);
    match () {
        _ if weighted || no_edge && options.vertices.is_none() => Ok(true),
        _ if has_single || listed > size => Err(doubt_extra(first, BOTH)),
        _ => Err(doubt(first, BOTH)),
    }
}
