//! What stands above the edges of an edge list: a title, the names of the columns, or the counts that contests give.

use grundy_core::{Error, Result};

use super::options::Options;
use super::rows::{Row, Rows, is_balanced, real, whole};
use super::{fault, quoted};

const TAILS: &[&str] =
    &["source", "from", "src", "tail", "start", "parent", "node1", "vertex1", "fromnodeid"];
const HEADS: &[&str] =
    &["target", "to", "dst", "dest", "destination", "head", "end", "child", "node2", "vertex2", "tonodeid"];
/// A header is looked for among this many rows.
const TOP: usize = 6;

#[derive(Default)]
pub struct Heading {
    /// The rows that it takes.
    pub rows: usize,
    /// The columns of the two ends, if it names them.
    pub columns: Option<[usize; 2]>,
    /// The most cells that a row may have, if it says.
    pub width: Option<usize>,
    /// Its line, with the number of vertices and perhaps that of edges.
    pub counts: Option<(usize, usize, Option<usize>)>,
}

/// The columns of the two ends, if the row names them with the usual words.
pub fn named_columns(row: &Row) -> Option<[usize; 2]> {
    let word = |cell: &str| cell.to_lowercase().replace([' ', '_', '-'], "");
    let find = |words: &[&str]| row.cells.iter().position(|cell| words.contains(&&*word(cell)));
    Some([find(TAILS)?, find(HEADS)?])
}

pub fn find(text: &str, options: &Options) -> Result<Heading> {
    let top = Rows::new(text).take(TOP)?;
    let Some(first) = top.first().filter(|_| options.header != Some(false)) else {
        return Ok(Heading::default());
    };
    if let Some((place, columns)) =
        top.iter().enumerate().find_map(|(place, row)| Some((place, named_columns(row)?)))
        && top[..place].iter().all(|title| title.cells.len() == 1 && whole(&title.cells[0]).is_none())
    {
        // A header whose words go on to be vertices may be an edge.
        let row = &top[place];
        if options.header.is_none()
            && Rest::of(text, place, columns.map(|column| &*row.cells[column]))?.recurs
        {
            return Err(doubt(row, "a header"));
        }
        return Ok(Heading {
            rows: place + 1,
            columns: Some(columns),
            width: Some(row.cells.len()),
            counts: None,
        });
    }
    match first.cells.iter().map(|cell| whole(cell)).collect::<Option<Vec<usize>>>().as_deref() {
        // These are pandas' names for columns that have none.
        Some([0, 1, ..]) if options.header.is_some() => Ok(Heading { rows: 1, ..Heading::default() }),
        Some(&[order]) => counts(text, first, order, None, options),
        Some(&[order, size]) => counts(text, first, order, Some(size), options),
        _ => words(text, &top, options),
    }
}

fn doubt(row: &Row, what: &str) -> Error {
    fault(row.line, format!("{} may be {what}, or may be part of the graph", quoted(row.text.trim())))
        .with_hint(format!("add header=True if it is {what}, and header=False if not"))
}

/// A first row that is not counts.
fn words(text: &str, top: &[Row], options: &Options) -> Result<Heading> {
    let (first, width) = (&top[0], top[0].cells.len());
    // Pandas and R write the number of each row before it, and some people the weight.
    let indexed = width == 3
        && ["", "id", "index", "edge", "weight", "cost"].contains(&&*first.cells[0].to_lowercase());
    let header = Heading { rows: 1, columns: indexed.then_some([1, 2]), ..Heading::default() };
    let is_word = |cell: &str| real(cell).is_none();
    if options.header.is_some() || indexed && is_word(&first.cells[2]) {
        return Ok(header);
    } else if top.len() == 1 || !first.cells.iter().take(2).all(|cell| is_word(cell) && is_balanced(cell)) {
        return Ok(Heading::default());
    }
    let rest = Rest::of(text, 0, [&first.cells[0], &first.cells[1.min(width - 1)]])?;
    let over_weights =
        width == 3 && is_word(&first.cells[2]) && top[1].cells.get(2).is_some_and(|cell| !is_word(cell));
    match () {
        _ if rest.recurs || width == 3 && !is_word(&first.cells[2]) => Ok(Heading::default()),
        _ if rest.numbered || over_weights => Ok(header),
        _ => Err(doubt(first, "a header")),
    }
}

/// A first row of one or two numbers.
fn counts(text: &str, first: &Row, order: usize, size: Option<usize>, options: &Options) -> Result<Heading> {
    let counted = Heading { rows: 1, counts: Some((first.line, order, size)), ..Heading::default() };
    // Most edge lists are told at once, by a vertex that is too high.
    let (mut rows, mut ends, mut singles, mut weighted) = (Rows::new(text), Vec::new(), false, false);
    rows.next()?;
    while let Some(row) = rows.next()?.filter(|_| options.header.is_none()) {
        let end = |cell: usize| whole(&row.cells[cell.min(row.cells.len() - 1)]);
        match (end(0), end(1)) {
            (Some(u), Some(v)) if u.max(v) <= order => ends.push((u, v)),
            (Some(_), Some(_)) => return Ok(Heading::default()),
            _ => {
                // The vertices have names, so only the number of edges can tell.
                let fits = size == Some(super::lines(text).count() - 1) && ends.is_empty();
                return if fits { Err(doubt(first, "the counts")) } else { Ok(Heading::default()) };
            }
        }
        super::check_edges(ends.len())?;
        (singles, weighted) = (singles || row.cells.len() == 1, weighted || row.cells.len() > 2);
    }
    if options.header.is_some() {
        return Ok(counted);
    }
    let mut used: Vec<usize> = ends.iter().flat_map(|&(u, v)| [u, v]).collect();
    used.sort_unstable();
    used.dedup();
    let Some(size) = size else {
        let sure = !singles
            && !ends.is_empty()
            && used.len() <= order
            && (used.len() == order || ends.len() != order);
        return if sure { Ok(counted) } else { Err(doubt(first, "the number of vertices")) };
    };
    let what = "the numbers of vertices and edges";
    if used.first() == Some(&0) && used.last() == Some(&order) || order == 0 && size > 0 {
        return Ok(Heading::default());
    } else if super::vertices::check_count(&ends, size, first.line).is_err() {
        // A file that has been cut short still starts with numbers that are above all the others.
        let above = ends.len() > 1 && used.last().is_some_and(|&last| size > last);
        return if above { Err(doubt(first, what)) } else { Ok(Heading::default()) };
    }
    let repeated =
        ends.contains(&(order, size)) || options.kind == crate::Kind::Simple && ends.contains(&(size, order));
    let no_edge =
        size > order + 1 || options.is_plain() && (order == size || repeated && used.len() == order);
    if weighted || no_edge && options.vertices.is_none() { Ok(counted) } else { Err(doubt(first, what)) }
}

/// What the rows after one row say of it.
struct Rest {
    /// Their ends are all numbers.
    numbered: bool,
    /// One of its names is in them.
    recurs: bool,
}

impl Rest {
    fn of(text: &str, place: usize, names: [&str; 2]) -> Result<Self> {
        let (mut rows, mut numbered) = (Rows::new(text), true);
        rows.take(place + 1)?;
        while let Some(row) = rows.next()? {
            if row.cells.iter().any(|cell| names.contains(&&**cell)) {
                return Ok(Self { numbered: false, recurs: true });
            }
            numbered &= row.cells.iter().take(2).all(|cell| whole(cell).is_some());
        }
        Ok(Self { numbered, recurs: false })
    }
}
