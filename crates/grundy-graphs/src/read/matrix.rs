//! Adjacency matrices, with or without the names of their rows and columns.

use grundy_core::{Error, Result};

use super::heading::named_columns;
use super::options::{Entries, Options};
use super::rows::{Row, Rows, real, whole};
use super::vertices::Named;
use super::{Parsed, check_edges, fault, quoted};
use crate::names::Names;
use crate::{Direction, Graph};

/// Where the entries are.
struct Layout<'a> {
    order: usize,
    /// The rows above them: a header, or the order.
    above: usize,
    /// The names of the columns.
    header: Option<Row<'a>>,
    /// Each row starts with its name.
    labelled: bool,
}

fn entry(cell: &str) -> Option<f64> {
    let truth = || ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(cell));
    real(cell).filter(|&real| real >= 0.0).or_else(|| truth().map(|truth| truth as f64))
}

/// Fails if the rows are not those of a square.
fn layout<'a>(text: &'a str, options: &Options) -> Result<Layout<'a>> {
    let mut rows = Rows::new(text);
    let top = rows.take(2)?;
    let (Some(first), Some(second)) = (top.first(), top.last()) else {
        return Err(Error::input("there are no rows"));
    };
    let (width, mut count) = (second.cells.len(), top.len());
    while count < width + 2 && rows.next()?.is_some() {
        count += 1;
    }
    if first.cells.len() == 1 && whole(&first.cells[0]) == Some(width) && count == width + 1 && width > 1 {
        return Ok(Layout { order: width, above: 1, header: None, labelled: false });
    }
    let in_order =
        |from: usize| first.cells.iter().zip(from..).all(|(cell, number)| whole(cell) == Some(number));
    let has_words = first.cells.iter().skip(1).any(|cell| entry(cell).is_none()) || first.cells[0].is_empty();
    let numbers = (count > width || first.cells.len() < width) && (in_order(0) || in_order(1));
    let headed =
        options.header.unwrap_or(has_words || numbers || entry(&first.cells[0]).is_none() && count == width);
    let order = count - usize::from(headed);
    let labelled = width == order + 1 && (headed || entry(&first.cells[0]).is_none());
    if width != order + usize::from(labelled) || count == width + 2 {
        let rows = if count == width + 2 { "more".into() } else { order.to_string() };
        return Err(fault(
            second.line,
            format!("a matrix is square, but this row has {width} cells and there are {rows} rows"),
        ));
    }
    let mut header = headed.then(|| first.clone());
    if let Some(Row { line, cells, .. }) = &mut header {
        if cells.len() != order && cells.len() != width {
            return Err(fault(
                *line,
                format!("the header has {} cells, but there are {order} rows", cells.len()),
            ));
        }
        cells.drain(..cells.len() - order);
    }
    Ok(Layout { order, above: usize::from(headed), header, labelled })
}

/// Whether the rows are a matrix rather than edges. Only those of two or three cells can be both.
pub fn fits(text: &str, options: &Options) -> Result<bool> {
    let Ok(Layout { order, above, header, labelled }) = layout(text, options) else { return Ok(false) };
    let top = Rows::new(text).take(above + order.min(3))?;
    let rows = &top[above..];
    if rows.is_empty() || named_columns(&top[0]).is_some() || options.vertices.is_some() {
        return Ok(false);
    } else if rows[0].cells.len() > 3 {
        return Ok(true);
    }
    let entries = |row: &Row| {
        row.cells.iter().skip(labelled.into()).map(|cell| entry(cell)).collect::<Option<Vec<_>>>()
    };
    let square =
        rows.iter().map(|row| entries(row).filter(|row| row.len() == order)).collect::<Option<Vec<_>>>();
    let Some(square) = square else { return Ok(false) };
    if labelled {
        return Ok(header
            .is_none_or(|header| rows.iter().zip(&header.cells).all(|(row, name)| row.cells[0] == *name)));
    }
    let binary = square.iter().flatten().all(|&entry| entry == 0.0 || entry == 1.0);
    let symmetric = order == 3 && (0..3).all(|i| (0..i).all(|j| square[i][j] == square[j][i]));
    match () {
        _ if binary && order != 2 => Ok(true),
        _ if binary || symmetric || (0..order).all(|i| square[i][i] == 0.0) => Err(fault(
            rows[0].line,
            format!("these rows may be a {order} by {order} matrix, or {order} edges"),
        )
        .with_hint("add format=\"matrix\" or format=\"edges\"")),
        _ => Ok(false),
    }
}

pub fn parse(text: &str, options: &Options) -> Result<Parsed> {
    let Layout { order, above, header, labelled } = layout(text, options)?;
    let (mut rows, mut named, mut lines) = (Rows::new(text), Named::default(), Vec::new());
    // The entries that are not 0, in increasing order of row and column.
    let mut entries = Vec::new();
    rows.take(above)?;
    while let Some(Row { line, cells, .. }) = rows.next()? {
        let (u, width) = (lines.len(), order + usize::from(labelled));
        if cells.len() != width {
            return Err(fault(
                *line,
                format!("there are {} cells, but the rows of this matrix have {width}", cells.len()),
            ));
        }
        let (column, label) = (header.as_ref().map(|header| &header.cells[u]), labelled.then(|| &cells[0]));
        if let Some((column, label)) = column.zip(label).filter(|(column, label)| column != label) {
            return Err(fault(
                *line,
                format!("the row is named {}, but its column {}", quoted(label), quoted(column)),
            )
            .with_hint("give the rows the names of the columns, in their order"));
        }
        if let Some(name) = label.or(column)
            && named.vertex(name).map_err(|error| fault(*line, error))? != u
        {
            return Err(fault(*line, format!("a second vertex is named {}", quoted(name))));
        }
        for (v, cell) in cells[labelled.into()..].iter().enumerate().filter(|(_, cell)| *cell != "0") {
            let entry = entry(cell).ok_or_else(|| {
                fault(*line, format!("the entry {} is not a number from 0 up", quoted(cell)))
            })?;
            entries.extend((entry != 0.0).then_some(((u, v), entry)));
        }
        check_edges(entries.len() / 2)?;
        lines.push(*line);
    }
    let edges = edges(&entries, &lines, options)?;
    match named.len() {
        0 => Ok(Parsed {
            graph: Graph { order, edges },
            names: Names::From(options.first.unwrap_or(0)),
            direction: None,
        }),
        _ => named.finish(edges, None),
    }
}

fn edges(
    entries: &[((usize, usize), f64)],
    lines: &[usize],
    options: &Options,
) -> Result<Vec<(usize, usize)>> {
    let (undirected, mut edges) = (options.kind.direction() == Direction::Edges, Vec::new());
    for &((u, v), entry) in entries {
        let mirror = entries.binary_search_by_key(&(v, u), |other| other.0).map_or(0.0, |at| entries[at].1);
        if undirected && mirror != entry && options.direction != Some(Direction::Edges) {
            let (row, column) = (u + 1, v + 1);
            return Err(fault(lines[u], format!(
                "the matrix is not symmetric: row {row}, column {column} is {entry}, but row {column}, column {row} is {mirror}"
            ))
            .with_hint("directed=False joins two vertices if either entry does"));
        }
        if undirected && (mirror > entry || mirror == entry && u > v) {
            continue;
        }
        let copies = match options.entries {
            Some(Entries::Counts) if entry.fract() == 0.0 => entry as usize,
            Some(Entries::Counts) => {
                return Err(fault(lines[u], format!("the entry {entry} is not a count")));
            }
            None if entry > 1.0 && entry.fract() == 0.0 && !options.is_plain() => {
                return Err(fault(
                    lines[u],
                    format!("the entry {entry} may be the weight of one edge, or a count of edges"),
                )
                .with_hint("add entries=\"weights\" or entries=\"counts\""));
            }
            _ => 1,
        };
        check_edges(edges.len().saturating_add(copies))?;
        edges.extend(std::iter::repeat_n((u, v), copies));
    }
    Ok(edges)
}
