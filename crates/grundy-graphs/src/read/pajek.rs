//! Pajek: `*Vertices n` and perhaps their labels, and then sections of edges, arcs, lists of neighbours or a matrix.

use grundy_core::Result;

use super::input::Input;
use super::store::{Edges, List};
use super::vertices::labelled;
use super::{At, Parsed, check_order, fault, matrix, number, one_direction, quoted, second_graph};
use crate::Direction;
use crate::names::Names;

/// The first word of a line that starts a section, in lower case, and the next.
fn section(line: &str) -> Option<(String, &str)> {
    let mut words = line.trim_start().strip_prefix('*')?.split_whitespace();
    Some((words.next().filter(|word| word.len() < 20)?.to_lowercase(), words.next().unwrap_or_default()))
}

pub fn is_marked(input: &Input) -> Result<bool> {
    let first = input.first_line()?.1;
    Ok(!first.ends_with('}')
        && section(first).is_some_and(|(name, _)| name == "vertices" || name == "network"))
}

/// The label that a vertex's line goes on with.
fn label(rest: &str) -> Option<&str> {
    let in_quotes = rest.strip_prefix('"').and_then(|rest| {
        let is_last = |&(at, _): &(usize, _)| rest[at + 1..].chars().next().is_none_or(char::is_whitespace);
        Some(&rest[..rest.match_indices('"').find(is_last)?.0])
    });
    in_quotes.or(rest.split_whitespace().next())
}

pub fn parse(input: &Input) -> Result<Parsed> {
    let mut lines = input.lines();
    let (mut start, mut first) = lines.next()?.unwrap_or_default();
    if section(first).is_some_and(|(name, _)| name == "network") {
        (start, first) = lines.next()?.unwrap_or((start, ""));
    }
    let order = section(first).filter(|(name, _)| name == "vertices").map(|(_, order)| order);
    let order = order.ok_or_else(|| fault(start, "a Pajek network starts with `*Vertices n`"))?;
    let order = check_order(number(start, order)? as u64).at(start)?;
    let (mut labels, mut edges) = (List::new(input.budget), Edges::new(input.budget));
    // The direction of the section in hand and whether it has lists, and that of the edges so far.
    let (mut current, mut direction) = (None, None);
    while let Some((line, text)) = lines.next()? {
        let vertex = |word: &str| match number(line, word)? {
            vertex if (1..=order).contains(&vertex) => Ok(vertex - 1),
            vertex => Err(fault(line, format!("there is no vertex {vertex}, as they run from 1 to {order}"))),
        };
        if let Some((name, _)) = section(text) {
            current = Some(match &*name {
                "edges" | "edgeslist" => (Direction::Edges, name.ends_with("list")),
                "arcs" | "arcslist" => (Direction::Arcs, name.ends_with("list")),
                "matrix" if edges.is_empty() => {
                    let options = super::Options { header: Some(false), ..input.options };
                    let graph = matrix::parse(&Input { options, ..input.rest(&lines) })?.graph;
                    if graph.order != order {
                        return Err(fault(
                            line,
                            format!("there are {order} vertices, but {} rows", graph.order),
                        ));
                    }
                    (edges, current) = (Edges::of(graph.edges, input.budget)?, None);
                    break;
                }
                "vertices" | "network" => return Err(second_graph(line)),
                _ => return Err(fault(line, format!("the section {} cannot be read", quoted(text)))),
            });
            continue;
        }
        let mut words = text.split_whitespace();
        let first = words.next().expect("a line that is not blank");
        let u = vertex(first)?;
        let Some((this, is_list)) = current else {
            label(text.trim_start()[first.len()..].trim_start())
                .map_or(Ok(()), |label| labels.push((u, label)))?;
            continue;
        };
        one_direction(&mut direction, this).at(line)?;
        if !is_list && words.clone().next().is_none() {
            return Err(fault(line, "an edge needs two ends"));
        }
        words.take(if is_list { usize::MAX } else { 1 }).try_for_each(|word| edges.add(u, vertex(word)?))?;
    }
    let direction = direction.or(current.map(|section| section.0));
    match labelled(labels, order, input.budget)? {
        Some(named) => named.finish(edges, direction),
        None => Parsed::new(order, edges, Names::From(1), direction),
    }
}
