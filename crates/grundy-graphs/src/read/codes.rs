//! A file of one graph6, sparse6 or digraph6 code.

use grundy_core::{Error, ErrorKind, Result};

use super::input::{Input, Lines};
use super::{At, Parsed, second_graph};
use crate::graph6;
use crate::names::Names;

fn next<'a>(lines: &mut Lines<'a>) -> Result<Option<(usize, &'a str)>> {
    while let Some((line, text)) = lines.next()? {
        let code = graph6::without_header(text);
        if !code.is_empty() {
            return Ok(Some((line, code)));
        }
    }
    Ok(None)
}

/// No edge is written with these characters alone.
pub fn is_marked(input: &Input) -> Result<bool> {
    let mut lines = input.lines();
    for _ in 0..20 {
        let code = next(&mut lines)?.unwrap_or_default().1.trim_start_matches([':', '&', ';']);
        if !code.bytes().take(1 << 20).all(|byte| (b'?'..=b'~').contains(&byte)) {
            return Ok(false);
        }
    }
    Ok(true)
}

pub fn parse(input: &Input) -> Result<Parsed> {
    let mut lines = input.lines();
    let (line, code) = next(&mut lines)?.ok_or_else(|| Error::input("no graph follows the header"))?;
    let (graph, direction, lease) =
        graph6::decode(code, input.budget).at(line).map_err(|error| match error.kind() {
            ErrorKind::Input if input.options.format.is_none() && code.chars().all(char::is_alphabetic) => {
                error.with_hint("if it is a name, no row has the two ends of an edge")
            }
            _ => error,
        })?;
    match next(&mut lines)? {
        None => Ok(Parsed { graph, names: Names::From(0), direction: Some(direction), leases: vec![lease] }),
        Some((line, _)) => {
            Err(second_graph(line).with_hint("to solve each, write grundy table 'node_kayles(G)' G=@FILE"))
        }
    }
}
