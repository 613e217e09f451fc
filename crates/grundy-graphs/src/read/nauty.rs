//! What nauty's `showg` and `listg` print: `Graph 1, order 4.` or only the order, and then lists, edges or a matrix.

use grundy_core::Result;

use super::counts::Counts;
use super::input::Input;
use super::store::Edges;
use super::vertices::{Span, check_count};
use super::{At, Parsed, check_order, colons, fault, matrix, number, second_graph};

/// The order that a title gives.
fn title(line: &str) -> Option<&str> {
    let (index, order) =
        line.trim_start().strip_prefix("Graph ")?.strip_suffix('.')?.split_once(", order ")?;
    [index, order].iter().all(|word| word.bytes().all(|byte| byte.is_ascii_digit())).then_some(order)
}

/// The numbers of a line that has just two.
fn pair(text: &str) -> Option<(usize, usize)> {
    let (u, v) = text.split_once(' ')?;
    Some((u.parse().ok()?, v.parse().ok()?))
}

/// Without a title, only the edges of `-e` need telling: they stand several to a line, with two spaces between.
pub fn is_marked(input: &Input) -> Result<bool> {
    Ok(match input.lines().take(2)?[..] {
        [(_, first), ..] if title(first).is_some() => true,
        [(_, first), (_, second)] => {
            pair(first).is_some()
                && second.contains("  ")
                && second.split("  ").take(100).all(|edge| pair(edge).is_some())
        }
        _ => false,
    })
}

pub fn parse(input: &Input) -> Result<Parsed> {
    let mut lines = input.lines();
    let (line, first) = lines.next()?.unwrap_or_default();
    let Some(order) = title(first) else { return edges(input) };
    let (order, body) = (check_order(number(line, order)? as u64).at(line)?, input.rest(&lines));
    let (mut count, mut lists) = (0, 0);
    while let Some((line, text)) = lines.next()? {
        (count, lists) = (count + 1, lists + usize::from(text.contains(':')));
        if title(text).is_some() {
            return Err(second_graph(line));
        }
    }
    let start = body.first_line()?.1;
    // The first line of the edges starts with the order, and a row of a matrix with 0 or 1.
    match () {
        _ if (start.contains(':') || count == 0) && lists != order => {
            Err(fault(line, format!("the order is given as {order}, but {lists} vertices have a row")))
        }
        _ if start.contains(':') || count == 0 => {
            colons::with_counts(&body, Some(Counts { line, order, size: None }))
        }
        _ if pair(start).is_some_and(|counts| counts.0 == order) => edges(&body),
        _ if count != order => {
            Err(fault(line, format!("the order is {order}, but the matrix has {count} rows"))
                .with_hint("showg prints the whole matrix without -t"))
        }
        _ => {
            let options = super::Options { header: Some(false), ..body.options };
            matrix::parse(&Input { options, ..body })
        }
    }
}

fn edges(input: &Input) -> Result<Parsed> {
    let (mut lines, mut edges, mut span) = (input.lines(), Edges::new(input.budget), Span::default());
    let (start, first) = lines.next()?.unwrap_or_default();
    let (order, size) = pair(first.trim_start()).ok_or_else(|| {
        fault(start, "`Graph 1, order n.` or the numbers of vertices and edges are expected")
    })?;
    let order = check_order(order as u64).at(start)?;
    while let Some((line, text)) = lines.next()? {
        let mut words = text.split_whitespace();
        while let Some(u) = words.next() {
            let v = words.next().ok_or_else(|| fault(line, "an edge needs two ends"))?;
            let [u, v] = [number(line, u)?, number(line, v)?];
            [u, v].into_iter().for_each(|end| span.add(end, line));
            edges.add(u, v).at(line)?;
        }
    }
    if edges.len() > size {
        return Err(fault(
            start,
            format!("the number of edges is given as {size}, and more follow; `read` takes one graph"),
        ));
    }
    check_count(&mut edges, size, start, input)?;
    let first = input.options.first.unwrap_or(usize::from(!span.is_empty() && span.greatest.0 >= order));
    span.finish((first, order), edges, None)
}
