//! DIMACS: `c` comments, a line `p edge n m`, and a line `e u v` for each edge or `a u v` for each arc.

use grundy_core::{Error, Result};

use super::input::{Input, Lines};
use super::store::Edges;
use super::vertices::{Span, check_count};
use super::{At, Parsed, check_edges, check_order, fault, number, one_direction, quoted, second_graph};
use crate::Direction;

/// In these problems a third number is a weight. In others it may be a third vertex.
const WEIGHTED: [&str; 6] = ["edge", "edges", "col", "sp", "max", "mat"];

fn statement<'a>(lines: &mut Lines<'a>) -> Result<Option<(usize, &'a str)>> {
    loop {
        match lines.next()? {
            Some((_, text)) if text.trim_start().starts_with(['c', 'C']) => {}
            other => return Ok(other),
        }
    }
}

pub fn is_marked(input: &Input) -> Result<bool> {
    let words: Vec<&str> =
        statement(&mut input.lines())?.unwrap_or_default().1.split_whitespace().take(5).collect();
    Ok(matches!(words[..], ["p" | "P", problem, order, _]
        if problem.starts_with(char::is_alphabetic) && !order.starts_with(['{', '#'])))
}

pub fn parse(input: &Input) -> Result<Parsed> {
    let mut lines = input.lines();
    let (start, problem) =
        statement(&mut lines)?.ok_or_else(|| Error::input("there is no line `p edge n m`"))?;
    let ["p" | "P", problem, order, size] = problem.split_whitespace().take(5).collect::<Vec<_>>()[..] else {
        return Err(fault(start, "a DIMACS graph starts with `p edge n m`"));
    };
    let is_one_of = |problems: &[&str]| problems.iter().any(|other| other.eq_ignore_ascii_case(problem));
    if is_one_of(&["cnf", "wcnf", "sat"]) {
        return Err(fault(start, "this is a formula, not a graph"));
    } else if is_one_of(&["hs", "htd"]) {
        return Err(fault(start, "this is a hypergraph, not a graph"));
    }
    let order = check_order(number(start, order)? as u64).at(start)?;
    let (size, is_weighted) = (number(start, size)?, is_one_of(&WEIGHTED));
    check_edges(size).at(start)?;

    let (mut edges, mut direction, mut span) = (Edges::new(input.budget), None, Span::default());
    while let Some((line, statement)) = statement(&mut lines)? {
        let mut words = statement.split_whitespace().take_while(|&word| word != "#").peekable();
        let (this, weights) = match words.next_if(|word| word.starts_with(char::is_alphabetic)) {
            // The files of the PACE challenges have no letter.
            None | Some("e" | "E") => (Direction::Edges, is_weighted.into()),
            // An arc of a flow has its bounds and its cost.
            Some("a" | "A") => (Direction::Arcs, 3),
            // Weights and coordinates of vertices.
            Some("n" | "v" | "d" | "x") => continue,
            Some("p" | "P") => return Err(second_graph(line)),
            Some(other) => {
                return Err(fault(line, format!("a line starts with c, e or a, not {}", quoted(other))));
            }
        };
        one_direction(&mut direction, this).at(line)?;
        let mut end = || number(line, words.next().ok_or_else(|| fault(line, "an edge needs two ends"))?);
        let (u, v) = (end()?, end()?);
        if words.nth(weights).is_some() {
            return Err(fault(line, "there are more numbers than an edge has, as in a hypergraph")
                .with_hint("below `p edge n m`, an edge has two ends and at most a weight"));
        }
        [u, v].into_iter().for_each(|end| span.add(end, line));
        edges.add(u, v).at(line)?;
    }
    check_count(&mut edges, size, start, input)?;
    span.finish((usize::from(span.least.0 != 0), order), edges, direction)
}
