//! Tells the formats apart: by their own marks, then by the extension, then by the shape of the rows.

use std::path::Path;

use grundy_core::{Error, Result};

use super::options::Options;
use super::{codes, dimacs, dot, matrix};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Codes,
    Dimacs,
    Dot,
    GraphMl,
    Edges,
    Matrix,
}

pub const FORMATS: &[(&str, Format)] = &[
    ("graph6", Format::Codes),
    ("sparse6", Format::Codes),
    ("digraph6", Format::Codes),
    ("dimacs", Format::Dimacs),
    ("dot", Format::Dot),
    ("graphml", Format::GraphMl),
    ("edges", Format::Edges),
    ("matrix", Format::Matrix),
];

pub fn detect(path: &str, text: &str, options: &Options) -> Result<Format> {
    let extension = Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let foreign = |name: &str| {
        Err(Error::input(format!("the format is {name}, which cannot be read"))
            .with_hint("save the graph as GraphML or as an edge list"))
    };
    Ok(match &*extension {
        _ if text.trim_start().starts_with('<') => Format::GraphMl,
        _ if text.starts_with("%%MatrixMarket") => return foreign("Matrix Market"),
        _ if dot::is_marked(text) => Format::Dot,
        _ if dimacs::is_marked(text) => Format::Dimacs,
        "g6" | "s6" | "d6" => Format::Codes,
        "dimacs" | "col" | "clq" => Format::Dimacs,
        "dot" | "gv" => Format::Dot,
        "graphml" => Format::GraphMl,
        "edges" | "edgelist" | "el" => Format::Edges,
        "matrix" => Format::Matrix,
        "adjlist" => return foreign("an adjacency list"),
        "gml" | "json" | "mtx" => return foreign(&extension.to_uppercase()),
        _ if codes::is_marked(text) => Format::Codes,
        _ if matrix::fits(text, options)? => Format::Matrix,
        _ => Format::Edges,
    })
}
