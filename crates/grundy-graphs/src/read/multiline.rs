//! The multiline adjacency lists of networkx: a row with a vertex and its degree, and then a row for each neighbour.

use grundy_core::Result;

use super::comments::{self, Layout};
use super::edges::check_brackets;
use super::input::Input;
use super::listing::Each;
use super::rows::Rows;
use super::store::Seen;
use super::{Parsed, adjlist, attempt, fault};

/// Whether one of the first rows is a neighbour with its dict, which no other format has.
pub fn is_marked(input: &Input, within: usize) -> Result<bool> {
    let mut rows = Rows::new(input)?;
    for _ in 0..within {
        match rows.next()? {
            Some(row) if row.has_dict => return Ok(row.cells.len() == 1),
            Some(row) if row.cells.len() == 2 => {}
            _ => break,
        }
    }
    Ok(false)
}

/// The number of edges, if the rows are such a list and every vertex has one row with its degree.
pub fn fits(input: &Input) -> Result<Option<usize>> {
    let (mut starts, mut all, mut size) = (Seen::new(input.budget), Seen::new(input.budget), 0);
    let walked = walk(input, &mut |line, u, v| {
        size += usize::from(v.is_some());
        all.insert(v.unwrap_or(u))?;
        if v.is_some() || starts.insert(u)? { Ok(true) } else { Err(fault(line, "a second row")) }
    });
    Ok(attempt(walked)?.filter(|()| starts.len() == all.len()).map(|()| size))
}

pub fn parse(input: &Input) -> Result<Parsed> {
    let below = adjlist::below_banner(input)?;
    let input = below.as_ref().unwrap_or(input);
    comments::check(
        input,
        Layout { above: 0, columns: Some([0, 0]), header: None, is_by_networkx: below.is_some() },
    )?;
    adjlist::collect(input, None, below.is_some(), &|each| walk(input, each))
}

fn walk(input: &Input, each: Each) -> Result<()> {
    let mut rows = Rows::new(input)?;
    while let Some(row) = rows.next()? {
        let (line, vertex) = (row.line, row.cells[0].clone());
        let degree = row.cells.get(1).filter(|_| row.cells.len() == 2 && !row.has_dict);
        let degree: usize = degree.and_then(|degree| degree.parse().ok()).ok_or_else(|| {
            fault(line, "a vertex and the number of its neighbours are expected")
                .with_hint("a name that has a separator needs double quotes")
        })?;
        check_brackets(&vertex, row)?;
        if !each(line, &vertex, None)? {
            break;
        }
        for found in 0..degree {
            let Some(row) = rows.next()?.filter(|row| row.cells.len() == 1) else {
                return Err(fault(
                    line,
                    format!("{degree} neighbours should follow, one a row, but {found} do"),
                ));
            };
            if !each(row.line, &vertex, Some(&row.cells[0]))? {
                return Ok(());
            }
        }
    }
    Ok(())
}
