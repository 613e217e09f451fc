//! McKay's codes graph6, sparse6 and digraph6. Each character less 63 holds six bits, and the first give the order.

use grundy_core::{Error, Result};

use crate::read::{check_edges, check_order};
use crate::{Direction, Graph};

/// A line of a file, without the header that the first may have.
pub fn without_header(line: &str) -> &str {
    let headers = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];
    headers.iter().find_map(|header| line.strip_prefix(header)).unwrap_or(line)
}

/// The graph with this code. That of sparse6 starts with `:`, and that of digraph6 with `&`.
pub fn decode(code: &str) -> Result<(Graph, Direction)> {
    let (format, marks) = match code.chars().next() {
        Some(':') => ("sparse6", 1),
        Some('&') => ("digraph6", 1),
        _ => ("graph6", 0),
    };
    if let Some((place, other)) = code.chars().enumerate().skip(marks).find(|(_, c)| !('?'..='~').contains(c))
    {
        return Err(Error::input(format!(
            "character {} of the {format} code is {other:?}, but they run from ? to ~",
            place + 1
        )));
    }
    let number = |digits: &[u8]| digits.iter().fold(0, |number, digit| number << 6 | u64::from(digit - 63));
    let (order, body) = match &code.as_bytes()[marks..] {
        [b'~', b'~', rest @ ..] if rest.len() >= 6 => (number(&rest[..6]), &rest[6..]),
        [b'~', rest @ ..] if rest.len() >= 3 && rest[0] != b'~' => (number(&rest[..3]), &rest[3..]),
        [] | [b'~', ..] => {
            return Err(Error::input(format!(
                "the {format} code ends before it gives the number of vertices"
            )));
        }
        [first, rest @ ..] => (number(&[*first]), rest),
    };
    let bits = body.iter().flat_map(|byte| (0..6).rev().map(move |bit| (byte - 63) >> bit & 1 == 1));
    if format == "sparse6" {
        return Ok((sparse(check_order(order)?, bits)?, Direction::Edges));
    }
    let (n, directed) = (u128::from(order), format == "digraph6");
    let needed = if directed { n * n } else { n * n.saturating_sub(1) / 2 }.div_ceil(6);
    if needed != body.len() as u128 {
        return Err(Error::input(format!(
            "the {format} code of a graph of order {order} has length {}, not {}",
            needed + (code.len() - body.len()) as u128,
            code.len()
        )));
    }
    let order = check_order(order)?;
    check_edges(body.iter().map(|byte| (byte - 63).count_ones() as usize).sum())?;
    let pair = move |v: usize, u: usize| if directed { (v, u) } else { (u, v) };
    let pairs = (0..order).flat_map(|v| (0..if directed { order } else { v }).map(move |u| pair(v, u)));
    let edges = pairs.zip(bits).filter(|pair| pair.1).map(|pair| pair.0).collect();
    Ok((Graph { order, edges }, if directed { Direction::Arcs } else { Direction::Edges }))
}

/// Each item is a bit that steps the current vertex on, and a vertex: a later one to jump to, or else a neighbour.
fn sparse(order: usize, mut bits: impl Iterator<Item = bool>) -> Result<Graph> {
    let width = usize::BITS - order.saturating_sub(1).leading_zeros();
    let mut take = |count| (0..count).try_fold(0, |number, _| Some(number << 1 | usize::from(bits.next()?)));
    let (mut current, mut edges) = (0, Vec::new());
    while let (Some(step), Some(other)) = (take(1), take(width)) {
        current += step;
        if current.max(other) >= order {
            // Only the padding of the last character may run past the vertices.
            if take(6).is_some() {
                return Err(Error::input(format!("the sparse6 code goes on past its {order} vertices")));
            }
            break;
        } else if other > current {
            current = other;
        } else {
            edges.push((other, current));
            check_edges(edges.len())?;
        }
    }
    Ok(Graph { order, edges })
}

/// The graph6 code of a graph of order at most 62. `adjacent` is asked about `u < v`.
pub fn encode(order: usize, adjacent: impl Fn(usize, usize) -> bool) -> String {
    let mut digits = vec![0; 1 + (order * order.saturating_sub(1) / 2).div_ceil(6)];
    digits[0] = order as u8;
    for (place, (u, v)) in (0..order).flat_map(|v| (0..v).map(move |u| (u, v))).enumerate() {
        digits[1 + place / 6] |= u8::from(adjacent(u, v)) << (5 - place % 6);
    }
    digits.into_iter().map(|digit| char::from(digit + 63)).collect()
}
