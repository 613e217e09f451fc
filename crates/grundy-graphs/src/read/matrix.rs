//! Adjacency matrices, with or without the names of their rows and columns.

use grundy_core::{Error, Result};

use super::entries::Sparse;
use super::heading::{named_columns, names_a_weight};
use super::input::Input;
use super::rows::{Row, Rows, real, whole};
use super::vertices::Named;
use super::{At, Parsed, adjlist, attempt, fault, quoted};
use crate::names::Names;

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
fn layout<'a>(input: &Input<'a>) -> Result<Layout<'a>> {
    let mut rows = Rows::new(input)?;
    let mut top = rows.take(2)?;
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
    let headed = input
        .options
        .header
        .unwrap_or(has_words || numbers || entry(&first.cells[0]).is_none() && count == width);
    let order = count - usize::from(headed);
    let labelled = width == order + 1 && (headed || entry(&first.cells[0]).is_none());
    if width != order + usize::from(labelled) || count == width + 2 {
        let rows = if count == width + 2 { "more".into() } else { order.to_string() };
        return Err(fault(
            second.line,
            format!("a matrix is square, but this row has {width} cells and there are {rows} rows"),
        ));
    }
    let mut header = headed.then(|| top.swap_remove(0));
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

/// Whether the rows are a matrix rather than edges. Only those of a few cells can be both.
pub fn fits(input: &Input) -> Result<bool> {
    if packed(input)?.is_some() {
        return Ok(true);
    }
    let Some(Layout { order, above, header, labelled }) = attempt(layout(input))? else { return Ok(false) };
    let top = Rows::new(input)?.take(above + order.min(3))?;
    let rows = &top[above..];
    if rows.is_empty()
        || named_columns(&top[0]).is_some()
        || names_a_weight(&top[0])
        || input.options.vertices.is_some()
        || top[0].has_dict
    {
        return Ok(false);
    }
    // Pandas numbers the rows and the columns of an edge list, as it does those of a matrix.
    let is_numbered = labelled
        && header.as_ref().is_some_and(|header| header.cells.iter().eq(&["0", "1", "2"][..order.min(3)]));
    if rows[0].cells.len() > 3 && !is_numbered {
        return adjlist::check_not(
            input,
            if header.is_some() { 0 } else { above },
            "a row of a matrix",
            "matrix",
        )
        .map(|()| true);
    }
    let entries = |row: &Row| {
        row.cells.iter().skip(labelled.into()).map(|cell| entry(cell)).collect::<Option<Vec<_>>>()
    };
    let square =
        rows.iter().map(|row| entries(row).filter(|row| row.len() == order)).collect::<Option<Vec<_>>>();
    let Some(square) = square else { return Ok(false) };
    let binary = square.iter().flatten().all(|&entry| entry == 0.0 || entry == 1.0);
    let symmetric = (0..order).all(|i| (0..i).all(|j| square[i][j] == square[j][i]));
    let hollow = (0..order).all(|i| square[i][i] == 0.0);
    let is_sure = match &header {
        Some(header) if labelled && !rows.iter().map(|row| &row.cells[0]).eq(&header.cells) => {
            return Ok(false);
        }
        // With a name in the corner, the first row may be an edge.
        Some(header)
            if labelled
                && !top[0].cells[0].is_empty()
                && top[0].cells.len() > order
                && (order == 1 || order == 2 && real(&header.cells[1]).is_some()) =>
        {
            false
        }
        Some(_) if labelled => !is_numbered || order == 1 || symmetric && hollow || binary && order == 3,
        None if labelled => order == 2 && symmetric && hollow,
        // Three edges of weight 1 on two vertices would be as binary.
        _ if binary && order != 2 => {
            order == 1 || square.iter().any(|row| row[2] == 0.0) || input.options.is_plain()
        }
        _ if binary || symmetric && order == 3 || hollow => false,
        _ => return Ok(false),
    };
    if is_sure {
        return Ok(true);
    }
    Err(fault(rows[0].line, format!("these rows may be a {order} by {order} matrix, or {order} edges"))
        .with_hint("add format=\"matrix\" or format=\"edges\""))
}

/// The input from the first row on, and the order, if the rows are words of 0 and 1 that make a square.
fn packed<'a>(input: &Input<'a>) -> Result<Option<(Input<'a>, usize)>> {
    let (mut lines, mut body) = (input.lines(), *input);
    let top = lines.clone().take(2)?;
    let order = top.last().map_or(0, |(_, text)| text.trim_start().len());
    // The order may be 10, which is no row as it is too short.
    if top.len() == 2 && top[0].1.trim_start() == order.to_string() {
        lines.next()?;
        body = input.rest(&lines);
    }
    let mut count = 0;
    while let Some((_, text)) = lines.next()? {
        let text = text.trim_start();
        if text.len() != order || !text.bytes().all(|byte| matches!(byte, b'0' | b'1')) {
            return Ok(None);
        }
        count += 1;
    }
    Ok((count == order && order > 0).then_some((body, order)))
}

pub fn parse(input: &Input) -> Result<Parsed> {
    let (mut entries, numbers) = (Sparse::new(input), Names::From(input.options.first.unwrap_or(0)));
    if let Some((body, order)) = packed(input)? {
        for (u, (line, text)) in body.lines().take(order)?.into_iter().enumerate() {
            input.budget.poll()?;
            text.trim_start().match_indices('1').try_for_each(|(v, _)| entries.add((u, v), 1.0, line))?;
        }
        return Parsed::new(order, entries.edges(input)?, numbers, None);
    }
    let Layout { order, above, header, labelled } = layout(input)?;
    let (mut rows, mut named, width) =
        (Rows::below(input, above)?, Named::new(input.budget), order + usize::from(labelled));
    for u in 0..order {
        let Some(&Row { line, ref cells, .. }) = rows.next()? else { break };
        if cells.len() != width {
            return Err(fault(
                line,
                format!("there are {} cells, but the rows of this matrix have {width}", cells.len()),
            ));
        }
        let (column, label) = (header.as_ref().map(|header| &header.cells[u]), labelled.then(|| &cells[0]));
        if let Some((column, label)) = column.zip(label).filter(|(column, label)| column != label) {
            return Err(fault(
                line,
                format!("the row is named {}, but its column {}", quoted(label), quoted(column)),
            )
            .with_hint("give the rows the names of the columns, in their order"));
        }
        if let Some(name) = label.or(column)
            && named.vertex(name).at(line)? != u
        {
            return Err(fault(line, format!("a second vertex is named {}", quoted(name))));
        }
        for (v, cell) in cells[labelled.into()..].iter().enumerate().filter(|(_, cell)| *cell != "0") {
            let entry = entry(cell).ok_or_else(|| {
                fault(line, format!("the entry {} is not a number from 0 up", quoted(cell)))
            })?;
            entries.add((u, v), entry, line)?;
        }
    }
    match named.len() {
        0 => Parsed::new(order, entries.edges(input)?, numbers, None),
        _ => named.finish(entries.edges(input)?, None),
    }
}
