//! Edge lists: two ends a row and perhaps a weight, which is ignored. A row of one name is a vertex.

use grundy_core::{Error, Result};

use super::comments::{self, Layout};
use super::heading::{self, Heading};
use super::input::Input;
use super::listing::{self, Each};
use super::rows::{Row, Rows, is_balanced, real};
use super::separator::SEPARATORS;
use super::{Parsed, adjlist, fault, quoted};

const ARROWS: [&str; 10] = ["-", "--", "->", "<->", "<-", "=>", "-->", "–", "→", ":"];

pub fn parse(input: &Input) -> Result<Parsed> {
    let (heading, options) = (heading::find(input)?, input.options);
    let columns = heading.columns.unwrap_or([0, 1]);
    comments::check(
        input,
        Layout { above: heading.rows, columns: Some(columns), header: heading.header, is_by_networkx: false },
    )?;
    if options.format.is_none() && !heading.is_of_edges {
        adjlist::check_not(input, heading.rows, "a weighted edge", "edges")?;
    }
    if heading.counts.is_none() && options.vertices.is_none() {
        let mut has_edges = false;
        walk(input, &heading, &mut |_, _, v| {
            has_edges = v.is_some();
            Ok(!has_edges)
        })?;
        if !has_edges {
            return Err(Error::input("no row has the two ends of an edge").with_hint(
                "separate them by a space, a tab, a comma or a semicolon; if the graph has no edges, add vertices=\"listed\"",
            ));
        }
    }
    let parsed = listing::collect(input, heading.counts, &|each| walk(input, &heading, each))?;
    // Names in brackets that never recur may each be an edge.
    if let Some(row) = Rows::below(input, heading.rows)?.next()?
        && row.text.trim_start().starts_with(['(', '[', '{'])
        && row.cells[0].contains(SEPARATORS)
        && (!row.has_dict && options.vertices.is_none())
        && parsed.graph.order == 2 * parsed.graph.edges.len()
    {
        return Err(fault(row.line, format!("{} may be a vertex, or may be an edge", quoted(&row.cells[0])))
            .with_hint(
                "give each edge a row, without brackets, or add vertices=\"listed\" if it is a vertex",
            ));
    }
    Ok(parsed)
}

fn walk(input: &Input, heading: &Heading, each: Each) -> Result<()> {
    let (mut rows, mut model, [tail, head]) =
        (Rows::below(input, heading.rows)?, None, heading.columns.unwrap_or([0, 1]));
    while let Some(row) = rows.next()? {
        let cell = |column: usize| row.cells.get(column).map(|cell| &**cell).filter(|cell| !cell.is_empty());
        let (u, v) =
            (cell(tail).ok_or_else(|| fault(row.line, "the first end of the edge is missing"))?, cell(head));
        if !row.is_plain {
            [u].into_iter().chain(v).try_for_each(|name| check_brackets(name, row))?;
        }
        match v {
            Some(_) => check_width(row, input, heading, &mut model)?,
            None => check_alone(u, row, tail)?,
        }
        if !each(row.line, u, v)? {
            break;
        }
    }
    Ok(())
}

pub fn check_brackets(name: &str, row: &Row) -> Result<()> {
    if is_balanced(name) || row.text.contains(&format!("\"{name}\"")) {
        return Ok(());
    }
    Err(fault(row.line, format!("the name {} has an unmatched bracket", quoted(name))).with_hint(
        "write an edge without brackets, and put double quotes round a name that has an unmatched one",
    ))
}

/// Checks a row that has one end, in the column `tail`.
fn check_alone(name: &str, row: &Row, tail: usize) -> Result<()> {
    let is_split = row.text.trim() == name && name.contains(SEPARATORS);
    let hint = match () {
        _ if row.cells.len() > tail + 1 || row.has_dict => {
            return Err(fault(row.line, "the second end of the edge is missing"));
        }
        _ if is_split && name.starts_with(['(', '[', '{']) => {
            "give each edge a row, without brackets, and put double quotes round a name that stands alone"
        }
        _ if is_split => "put it in double quotes if it is one vertex, or start it with # if it is a comment",
        _ if name.contains('\n') => "check its quotes",
        _ => return Ok(()),
    };
    Err(fault(row.line, format!("{} is one cell, and an edge has two", quoted(name))).with_hint(hint))
}

/// Rows of other widths may be lists of neighbours, or a damaged matrix. `model` is the line and width of the first edge.
fn check_width(
    row: &Row,
    input: &Input,
    heading: &Heading,
    model: &mut Option<(usize, usize)>,
) -> Result<()> {
    let width = row.cells.len();
    let message = match (heading.width, *model.get_or_insert((row.line, width))) {
        _ if width == 3 && heading.columns.is_none() && ARROWS.contains(&&*row.cells[1]) => {
            return Err(fault(
                row.line,
                format!("{} stands between the ends of the edge", quoted(&row.cells[1])),
            )
            .with_hint("separate them by a space or a comma alone"));
        }
        (Some(most), _) if width > most => format!("there are {width} cells, but the header has {most}"),
        (Some(_), _) => return Ok(()),
        _ if width > 2 && row.has_dict => {
            return Err(fault(
                row.line,
                format!("there are {width} cells before the dict, but an edge has two ends"),
            )
            .with_hint("put double quotes round a name that has a separator"));
        }
        _ if width > 3 => format!("there are {width} cells, but an edge has two ends and at most a weight"),
        (_, (line, other)) if other != width => {
            format!("there are {width} cells, but line {line} has {other}")
        }
        _ if width == 3 && heading.header.is_none() && real(&row.cells[2]).is_none() => {
            format!("the third cell, {}, is not a weight", quoted(&row.cells[2]))
        }
        _ => return Ok(()),
    };
    let hint = "a header such as source,target,label allows other columns; a name that has a separator needs double quotes";
    Err(fault(row.line, message).with_hint(match adjlist::starts(input, heading.rows)? {
        Some(_) => format!("if each row is a vertex and then its neighbours, add format=\"adjlist\"; {hint}"),
        None => format!("{hint}; a matrix is square, and format=\"matrix\" checks it"),
    }))
}
