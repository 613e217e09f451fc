//! Tells the formats apart: by their own marks, then by the extension, then by the shape of the rows.

use std::path::Path;

use grundy_core::{Error, Result};

use super::input::Input;
use super::rows::{Rows, real};
use super::{
    adjlist, attempt, codes, colons, dimacs, dot, fault, gml, heading, lgl, market, matrix, metis, multiline,
    nauty, pajek,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Codes,
    Dimacs,
    Dot,
    Xml,
    Gml,
    Pajek,
    Edges,
    Adjlist,
    Multiline,
    Lgl,
    Metis,
    Nauty,
    Matrix,
    Market,
}

/// The name of each format, and its extensions.
pub const FORMATS: &[(&str, Format, &[&str])] = &[
    ("graph6", Format::Codes, &["g6"]),
    ("sparse6", Format::Codes, &["s6"]),
    ("digraph6", Format::Codes, &["d6"]),
    ("dimacs", Format::Dimacs, &["dimacs", "col", "clq"]),
    ("dot", Format::Dot, &["dot", "gv"]),
    ("graphml", Format::Xml, &["graphml", "graphmlz"]),
    ("gexf", Format::Xml, &["gexf"]),
    ("gml", Format::Gml, &["gml"]),
    ("pajek", Format::Pajek, &["pajek"]),
    ("edges", Format::Edges, &["edges", "edgelist", "el"]),
    ("adjlist", Format::Adjlist, &["adjlist"]),
    ("multiline_adjlist", Format::Multiline, &["multiline_adjlist"]),
    ("lgl", Format::Lgl, &["lgl"]),
    ("metis", Format::Metis, &["metis"]),
    ("showg", Format::Nauty, &[]),
    ("matrix", Format::Matrix, &["matrix"]),
    ("mtx", Format::Market, &["mtx"]),
];

pub fn by_extension(path: &str) -> Option<Format> {
    let name = path.to_lowercase();
    let extension = Path::new(name.strip_suffix(".gz").unwrap_or(&name)).extension()?;
    FORMATS.iter().find(|format| format.2.iter().any(|own| extension == *own)).map(|format| format.1)
}

/// The format, and whether the extension gave it. That settles the doubts that `format=` would.
pub fn detect(path: &str, input: &Input) -> Result<(Format, bool)> {
    let named = by_extension(path);
    if let Some(format) = by_marks(input, named)? {
        return Ok((format, false));
    } else if let Some(format) = named {
        return Ok((format, true));
    } else if let Some(name) = foreign(input)?.or(path.ends_with(".tgf").then_some("TGF")) {
        return Err(Error::input(format!("the format is {name}, which cannot be read"))
            .with_hint("save the graph as GraphML, as GML or as an edge list"));
    }
    by_shape(input).map(|format| (format, false))
}

fn doubt(line: usize, [one, other]: [(&str, &str); 2]) -> Error {
    fault(line, format!("this may be {}, or {}", one.0, other.0))
        .with_hint(format!("add format=\"{}\" or format=\"{}\"", one.1, other.1))
}

const EDGES: (&str, &str) = ("an edge list", "edges");
const MULTILINE: (&str, &str) = ("a multiline adjacency list", "multiline_adjlist");

fn by_marks(input: &Input, named: Option<Format>) -> Result<Option<Format>> {
    if let Some(lists) = adjlist::below_banner(input)? {
        return Ok(Some(
            match (multiline::is_marked(&lists, usize::MAX)?, multiline::fits(&lists)?, named) {
                (true, ..) | (_, _, Some(Format::Multiline)) => Format::Multiline,
                // Without edges there are no dicts, and every row ends in 0.
                (_, Some(0), None) if !lists.first_line()?.1.is_empty() => {
                    return Err(doubt(lists.first_line()?.0, [("an adjacency list", "adjlist"), MULTILINE]));
                }
                _ => Format::Adjlist,
            },
        ));
    }
    let (line, first) = input.first_line()?;
    Ok(Some(match () {
        _ if input.text.trim_start().starts_with('<') => Format::Xml,
        _ if market::is_marked(input)? => Format::Market,
        _ if dot::is_marked(input)? => match first.split(' ').take(4).collect::<Vec<_>>()[..] {
            // The vertex `graph`, and a dict.
            [_, _, "{}"] if named == Some(Format::Edges) => return Ok(None),
            [_, _, "{}"] if named.is_none() => {
                return Err(doubt(line, [("an empty graph in DOT", "dot"), EDGES]));
            }
            _ => Format::Dot,
        },
        _ if gml::is_marked(input)? => Format::Gml,
        _ if dimacs::is_marked(input)? => Format::Dimacs,
        _ if pajek::is_marked(input)? => Format::Pajek,
        _ if nauty::is_marked(input)? => Format::Nauty,
        _ => return Ok(None),
    }))
}

/// A format that cannot be read, and whose lines might pass for edges.
fn foreign(input: &Input) -> Result<Option<&'static str>> {
    let (mut lines, first) = (input.lines(), input.first_line()?.1);
    let is_drawn = first.starts_with(['╙', '╟']) || first.starts_with("+-- ");
    let is_json =
        first.starts_with(['{', '[']) && (first.len() == 1 || first.contains(':') || first.starts_with("[["));
    let (word, rest) = first.split_once([' ', '\t']).unwrap_or((first, ""));
    Ok(Some(match word {
        "LEDA.GRAPH" => "LEDA",
        "DL" | "dl" if rest.is_empty() || rest.contains('=') => "UCINET's DL",
        "NAME" | "NAME:" if first.contains(':') => "TSPLIB",
        "!Graph" => "that of dreadnaut",
        _ if word.starts_with("\\documentclass") || word.starts_with("\\begin{") => "LaTeX",
        _ if is_drawn => "a drawing",
        _ if is_json && !first.ends_with("{}") => "JSON, or a value of Python",
        // TGF has a number and a label for each vertex, and a line of one `#` above the edges.
        _ if word.parse::<usize>().is_ok()
            && rest.split_whitespace().next().is_some_and(|label| real(label).is_none()) =>
        {
            let start = input.first_line()?.0;
            while let Some((line, text)) = lines.any()? {
                if line > start && text == "#" {
                    return Ok(Some("TGF"));
                }
            }
            return Ok(None);
        }
        _ => return Ok(None),
    }))
}

fn by_shape(input: &Input) -> Result<Format> {
    let line = input.first_line()?.0;
    Ok(match () {
        _ if attempt(Rows::new(input).and_then(|mut rows| rows.take(1)))?
            .is_some_and(|top| top.iter().any(|row| heading::named_columns(row).is_some())) =>
        {
            Format::Edges
        }
        _ if lgl::may_be(input)? => {
            return Err(doubt(line, [("LGL", "lgl"), ("an edge list with comments", "edges")]));
        }
        _ if codes::is_marked(input)? => Format::Codes,
        _ if colons::is_marked(input)? => match colons::may_be_edges(input)? {
            true => return Err(doubt(line, [EDGES, ("lists after colons", "adjlist")])),
            false => Format::Adjlist,
        },
        _ if attempt(multiline::is_marked(input, 1000))? == Some(true) => Format::Multiline,
        _ if matrix::fits(input)? => Format::Matrix,
        _ if multiline::fits(input)?.is_some_and(|size| size > 0) => {
            return Err(doubt(line, [MULTILINE, EDGES]));
        }
        _ if metis::may_be(input)? => return Err(doubt(line, [("a METIS graph", "metis"), EDGES])),
        _ => Format::Edges,
    })
}
