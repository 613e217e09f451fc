//! What stands above the edges of an edge list: a title, the names of the columns, or counts.

use grundy_core::{Error, Result};

use super::counts::{self, Counts};
use super::input::Input;
use super::rows::{Row, Rows, is_balanced, real, whole};
use super::{fault, quoted};

const TAILS: &[&str] =
    &["source", "from", "src", "tail", "start", "parent", "node1", "vertex1", "fromnodeid"];
const HEADS: &[&str] =
    &["target", "to", "dst", "dest", "destination", "head", "end", "child", "node2", "vertex2", "tonodeid"];
const WEIGHTS: &[&str] =
    &["w", "weight", "cost", "length", "dist", "distance", "value", "capacity", "label", "type", "time"];
/// A header is looked for among this many rows.
const TOP: usize = 6;

#[derive(Default)]
pub struct Heading {
    /// The rows that it takes.
    pub rows: usize,
    /// The line that names the columns.
    pub header: Option<usize>,
    /// The columns of the two ends, if it names them.
    pub columns: Option<[usize; 2]>,
    /// The most cells that a row may have, if it says.
    pub width: Option<usize>,
    /// Its words are those of an edge list.
    pub is_of_edges: bool,
    pub counts: Option<Counts>,
}

/// The columns of the two ends, if the row names them with the usual words.
pub fn named_columns(row: &Row) -> Option<[usize; 2]> {
    let word = |cell: &str| cell.to_lowercase().replace([' ', '_', '-'], "");
    let find = |words: &[&str]| row.cells.iter().position(|cell| words.contains(&&*word(cell)));
    Some([find(TAILS)?, find(HEADS)?]).filter(|_| !row.has_dict)
}

/// Whether it is the header of two ends and a weight. A letter would as soon name a vertex.
pub fn names_a_weight(row: &Row) -> bool {
    matches!(&row.cells[..], [_, _, third] if third.len() > 1 && WEIGHTS.contains(&&*third.to_lowercase()))
}

pub fn find(input: &Input) -> Result<Heading> {
    let (top, header) = (Rows::new(input)?.take(TOP)?, input.options.header);
    let Some(first) = top.first().filter(|first| header.unwrap_or(!first.has_dict)) else {
        return Ok(Heading::default());
    };
    if let Some((place, columns)) =
        top.iter().enumerate().find_map(|(place, row)| Some((place, named_columns(row)?)))
        && top[..place].iter().all(|title| whole(&title.cells[0]).is_none())
    {
        // A header whose words go on to be vertices may be an edge, and so may a title of several cells.
        let (row, is_titled) = (&top[place], top[..place].iter().all(|title| title.cells.len() == 1));
        let recurs =
            header.is_none() && Rest::of(input, place, columns.map(|column| &*row.cells[column]))?.recurs;
        match (is_titled || header.is_some(), recurs) {
            (true, false) => return Ok(of_columns(row, place, columns)),
            (true, true) => return Err(doubt(row, "a header")),
            (false, false) => return Err(doubt(first, "a title above the header")),
            (false, true) => {}
        }
    }
    // Pandas numbers the columns that have no names, and leaves an empty cell above the numbers of the rows.
    let counts_up = |cells: &[_]| {
        (2..=3).contains(&cells.len())
            && cells.iter().map(|cell: &std::borrow::Cow<str>| whole(cell)).eq((0..cells.len()).map(Some))
    };
    if first.cells[0].is_empty() && counts_up(&first.cells[1..]) {
        return Ok(of_columns(first, 0, [1, 2]));
    } else if counts_up(&first.cells) && header.is_some() {
        return Ok(Heading { rows: 1, header: Some(first.line), is_of_edges: true, ..Heading::default() });
    } else if counts_up(&first.cells) && top.len() > 1 && first.text.contains(',') {
        let is_apart = |names| Rest::of(input, 0, names).map(|rest| !rest.recurs);
        if is_apart(["0", "1"])? && is_apart(["2", "2"])? {
            return Err(doubt(first, "a header"));
        }
    }
    match counts::find(input, &top)? {
        Some((rows, counts)) => Ok(Heading { rows, counts: Some(counts), ..Heading::default() }),
        None => words(input, &top),
    }
}

fn of_columns(row: &Row, place: usize, columns: [usize; 2]) -> Heading {
    let (header, columns, width) = (Some(row.line), Some(columns), Some(row.cells.len()));
    Heading { rows: place + 1, header, columns, width, is_of_edges: true, counts: None }
}

pub fn doubt(row: &Row, what: &str) -> Error {
    fault(row.line, format!("{} may be {what}, or may be part of the graph", quoted(row.text.trim())))
        .with_hint(format!("add header=True if it is {what}, and header=False if not"))
}

/// A first row that is not counts, and does not name the ends with the usual words.
fn words(input: &Input, top: &[Row]) -> Result<Heading> {
    let (first, width) = (&top[0], top[0].cells.len());
    let is_among =
        |column: usize, words: &[&str]| width == 3 && words.contains(&&*first.cells[column].to_lowercase());
    // Pandas and R write the number of each row before it, and some people the weight.
    let indexed = is_among(0, &["", "id", "index", "edge", "weight", "cost"]);
    let (columns, is_of_edges) = (indexed.then_some([1, 2]), indexed || is_among(2, WEIGHTS));
    let header = Heading { rows: 1, header: Some(first.line), columns, is_of_edges, ..Heading::default() };
    let is_word = |cell: &str| real(cell).is_none();
    if indexed && (is_word(&first.cells[2]) || input.options.header.is_some()) {
        return Ok(header);
    }
    if first.cells[0].is_empty() && width > 2 {
        return Err(fault(first.line, "the first cell is empty, as in a header, but the others do not name the ends of an edge or the columns of a square")
.with_hint("call the two ends source and target; a matrix is checked by format=\"matrix\""));
    }
    let may_be = top.len() > 1
        && first
            .cells
            .iter()
            .take(2)
            .all(|cell| is_word(cell) && is_balanced(cell) && !cell.starts_with(['(', '[', '{']));
    if input.options.header.is_none() && !may_be {
        return Ok(Heading::default());
    }
    let rest = Rest::of(input, 0, [&first.cells[0], &first.cells[1.min(width - 1)]])?;
    let over_weights = width == 3
        && is_word(&first.cells[2])
        && top.get(1).and_then(|row| real(row.cells.get(2)?)).is_some();
    // Two words with a space between them are as likely to be two names, unless they are a pair.
    let is_pair = match &first.cells[..] {
        [u, v] if !first.text.contains(['\t', ';', ',', '|']) => {
            let stem = |word: &str| word.trim_end_matches(|c: char| c.is_ascii_digit()).to_lowercase();
            matches!((&*stem(u), &*stem(v)), ("u", "v") | ("i", "j")) || u != v && stem(u) == stem(v)
        }
        [u, v, ..] => u != v,
        _ => true,
    };
    match () {
        _ if input.options.header.is_some() => {}
        _ if rest.recurs || width == 3 && !is_word(&first.cells[2]) => return Ok(Heading::default()),
        _ if rest.numbered && is_pair || over_weights => {}
        _ => return Err(doubt(first, "a header")),
    }
    if rest.is_indexed && top.len() > 2 && width > 1 && !is_of_edges {
        return Err(fault(
            first.line,
            "the first of the three columns may be an end, or may number the rows",
        )
        .with_hint("name them in this line, as in source,target,weight or id,source,target"));
    }
    Ok(header)
}

/// What the rows after one row say of it.
struct Rest {
    /// Their ends are all numbers.
    numbered: bool,
    /// They have three cells, of which the first counts up from 0 or 1.
    is_indexed: bool,
    /// One of its names is in them.
    recurs: bool,
}

impl Rest {
    fn of(input: &Input, place: usize, names: [&str; 2]) -> Result<Self> {
        let (mut rows, mut expected) = (Rows::below(input, place + 1)?, 0..=1);
        let mut rest = Self { numbered: true, is_indexed: true, recurs: false };
        while let Some(row) = rows.next()? {
            if row.cells.iter().any(|cell| names.contains(&&**cell)) {
                return Ok(Self { numbered: false, is_indexed: false, recurs: true });
            }
            rest.numbered &= row.cells.iter().take(2).all(|cell| whole(cell).is_some());
            match whole(&row.cells[0]).filter(|index| row.cells.len() == 3 && expected.contains(index)) {
                Some(index) => expected = index + 1..=index + 1,
                None => rest.is_indexed = false,
            }
        }
        Ok(rest)
    }
}
