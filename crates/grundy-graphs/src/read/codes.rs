//! A file of one graph6, sparse6 or digraph6 code.

use grundy_core::{Error, Result};

use super::{Parsed, fault, lines};
use crate::graph6;
use crate::names::Names;

fn codes(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines(text)
        .map(|(number, line)| (number, graph6::without_header(line.trim())))
        .filter(|line| !line.1.is_empty())
}

/// No edge is written with these characters alone.
pub fn is_marked(text: &str) -> bool {
    codes(text)
        .take(20)
        .all(|(_, code)| code.trim_start_matches([':', '&']).chars().all(|c| ('?'..='~').contains(&c)))
}

pub fn parse(text: &str) -> Result<Parsed> {
    let mut codes = codes(text);
    let (line, code) = codes.next().ok_or_else(|| Error::input("no graph follows the header"))?;
    let (graph, direction) = graph6::decode(code).map_err(|error| fault(line, error))?;
    match codes.next() {
        None => Ok(Parsed { graph, names: Names::From(0), direction: Some(direction) }),
        Some((line, _)) => Err(fault(line, "a second graph starts here, and `read` takes one")
            .with_hint("to solve each, write grundy table 'node_kayles(G)' G=@FILE")),
    }
}
