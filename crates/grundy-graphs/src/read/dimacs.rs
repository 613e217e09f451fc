//! DIMACS: `c` comments, a line `p edge n m`, and a line `e u v` for each edge or `a u v` for each arc.

use grundy_core::{Error, Result};

use super::vertices::{Span, check_count};
use super::{Parsed, check_edges, check_order, fault, lines, quoted};
use crate::names::Names;
use crate::{Direction, Graph};

fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines(text).filter(|(_, line)| !line.trim_start().starts_with(['c', 'C']))
}

pub fn is_marked(text: &str) -> bool {
    let words: Vec<&str> =
        statements(text).take(1).flat_map(|line| line.1.split_whitespace()).take(5).collect();
    matches!(words[..], ["p" | "P", problem, _, _] if problem.starts_with(char::is_alphabetic))
}

pub fn parse(text: &str) -> Result<Parsed> {
    let mut statements = statements(text);
    let (start, problem) = statements.next().ok_or_else(|| Error::input("there is no line `p edge n m`"))?;
    let ["p" | "P", problem, order, size] = problem.split_whitespace().take(5).collect::<Vec<_>>()[..] else {
        return Err(fault(start, "a DIMACS graph starts with `p edge n m`"));
    };
    if matches!(problem, "cnf" | "wcnf" | "sat") {
        return Err(fault(start, "this is a formula, not a graph"));
    }
    let order = check_order(number(start, Some(order))? as u64).map_err(|error| fault(start, error))?;
    let size = number(start, Some(size))?;
    check_edges(size).map_err(|error| fault(start, error))?;

    let (mut edges, mut direction, mut span) = (Vec::new(), None, Span::default());
    for (line, statement) in statements {
        let mut words = statement.split_whitespace().peekable();
        let this = match words.next_if(|word| word.starts_with(char::is_alphabetic)) {
            // The files of the PACE challenges have no letter.
            None | Some("e" | "E") => Direction::Edges,
            Some("a" | "A") => Direction::Arcs,
            // Weights and coordinates of vertices.
            Some("n" | "v" | "d" | "x") => continue,
            Some("p" | "P") => return Err(fault(line, "a second graph starts here, and `read` takes one")),
            Some(other) => {
                return Err(fault(line, format!("a line starts with c, e or a, not {}", quoted(other))));
            }
        };
        if *direction.get_or_insert(this) != this {
            return Err(fault(line, "edges and arcs are mixed"));
        }
        let (u, v) = (number(line, words.next())?, number(line, words.next())?);
        [u, v].into_iter().for_each(|end| span.add(end, line));
        edges.push((u, v));
        check_edges(edges.len())?;
    }
    check_count(&edges, size, start)?;
    let first = if span.least.0 == 0 { 0 } else { 1 };
    span.check(first, order)?;
    edges.iter_mut().for_each(|(u, v)| (*u, *v) = (*u - first, *v - first));
    Ok(Parsed { graph: Graph { order, edges }, names: Names::From(first), direction })
}

/// One that is too long for a word is past every limit.
fn number(line: usize, word: Option<&str>) -> Result<usize> {
    match word.ok_or_else(|| fault(line, "an edge needs two ends"))? {
        word if word.bytes().all(|byte| byte.is_ascii_digit()) => Ok(word.parse().unwrap_or(usize::MAX)),
        word => Err(fault(line, format!("{} is not a whole number", quoted(word)))),
    }
}
