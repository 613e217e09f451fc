//! McKay's codes graph6, sparse6 and digraph6. Each character less 63 holds six bits, and the first give the order.

use grundy_core::{Budget, Error, Lease, Limits, Result};

use crate::read::{Edges, check_edges, check_order, tick};
use crate::{Direction, Graph};

/// A code without the spaces round it, or the header that the first of a file may have.
pub fn without_header(line: &str) -> &str {
    let (line, headers) = (line.trim(), [">>graph6<<", ">>sparse6<<", ">>digraph6<<"]);
    headers.iter().find_map(|header| line.strip_prefix(header)).unwrap_or(line)
}

/// The graph with this code, and the lease for its edges. A code of sparse6 starts with `:`, and of digraph6 with `&`.
pub fn decode(code: &str, budget: &Budget) -> Result<(Graph, Direction, Lease)> {
    let mut edges = Edges::new(budget);
    let (order, direction) = walk(without_header(code), budget, Some(&mut edges))?;
    edges.into_graph(order).map(|(graph, lease)| (graph, direction, lease))
}

/// As [`decode`], for a code in the notation, which has no budget. The limit on edges bounds it.
pub fn decode_typed(code: &str) -> Result<(Graph, Direction)> {
    decode(code, &Budget::new(Limits::with_memory(usize::MAX)))
        .map(|(graph, direction, _)| (graph, direction))
}

/// Fails if [`decode`] would find fault with the code. It takes no memory.
pub fn check(code: &str, budget: &Budget) -> Result<()> {
    walk(code, budget, None).map(drop)
}

/// Checks the characters after the first `marks`, and counts their bits that are 1.
fn check_digits(code: &str, marks: usize, format: &str, budget: &Budget) -> Result<usize> {
    let mut ones = 0;
    for (place, c) in code.chars().enumerate().skip(marks) {
        tick(budget, place)?;
        if !('?'..='~').contains(&c) {
            return Err(Error::input(format!(
                "character {} of the {format} code is {c:?}, but they run from ? to ~",
                place + 1
            )));
        }
        ones += (c as u32 - 63).count_ones() as usize;
    }
    Ok(ones)
}

fn bits(digits: &[u8]) -> impl Iterator<Item = bool> {
    digits.iter().flat_map(|byte| (0..6).rev().map(move |bit| (byte - 63) >> bit & 1 == 1))
}

/// Checks a code, and gives its order and direction. Its edges go to any list.
fn walk(code: &str, budget: &Budget, edges: Option<&mut Edges>) -> Result<(usize, Direction)> {
    let (format, marks) = match code.chars().next() {
        Some(':') => ("sparse6", 1),
        Some('&') => ("digraph6", 1),
        Some(';') => {
            return Err(Error::input("a code of incremental sparse6 needs the graph before it")
                .with_hint("a range such as G=@FILE reads a file of them"));
        }
        _ => ("graph6", 0),
    };
    let ones = check_digits(code, marks, format, budget)?;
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
    if format == "sparse6" {
        let order = check_order(order)?;
        return sparse(order, body, budget, edges).map(|()| (order, Direction::Edges));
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
    let in_order = bits(&code.as_bytes()[marks..code.len() - body.len()]).filter(|&bit| bit).count();
    let order = check_order(order)?;
    check_edges(ones - in_order)?;
    if let Some(edges) = edges {
        let pair = move |v: usize, u: usize| if directed { (v, u) } else { (u, v) };
        let pairs = (0..order).flat_map(|v| (0..if directed { order } else { v }).map(move |u| pair(v, u)));
        for (step, (pair, bit)) in pairs.zip(bits(body)).enumerate() {
            if bit { edges.push(pair) } else { tick(budget, step) }?;
        }
    }
    Ok((order, if directed { Direction::Arcs } else { Direction::Edges }))
}

/// The bits of a vertex in sparse6.
fn width(order: usize) -> u32 {
    usize::BITS - order.saturating_sub(1).leading_zeros()
}

/// Each item is a bit that steps the current vertex on, and a vertex: a later one to jump to, or else a neighbour.
fn sparse(order: usize, body: &[u8], budget: &Budget, mut edges: Option<&mut Edges>) -> Result<()> {
    // Nauty gives the only vertex no bits, and networkx gives it one.
    let zeros = if order == 1 { bits(body).take_while(|&bit| usize::from(bit) == 0).count() } else { 0 };
    if zeros > 0 && zeros % 2 == 0 {
        let message = format!(
            "the sparse6 code of one vertex has {zeros} loops to nauty, and {} to networkx",
            zeros / 2
        );
        return Err(Error::input(message).with_hint("write the graph as in graph(1,[(0,0)])"));
    }
    let mut bits = bits(body);
    let mut take = |count| (0..count).try_fold(0, |number, _| Some(number << 1 | usize::from(bits.next()?)));
    let (mut current, mut items) = (0, 0);
    while let (Some(step), Some(other)) = (take(1), take(width(order))) {
        (current, items) = (current + step, items + 1);
        tick(budget, items)?;
        if current.max(other) >= order {
            // Only the padding of the last character may run past the vertices.
            if take(6).is_some() {
                return Err(Error::input(format!("the sparse6 code goes on past its {order} vertices")));
            }
            break;
        } else if other > current {
            current = other;
        } else if let Some(edges) = &mut edges {
            edges.add(other, current)?;
        }
    }
    Ok(())
}

/// The sparse6 code of the graph that a code of incremental sparse6 makes of the one `before`. After its `;` it lists
/// the edges that change.
pub fn increment(before: &str, code: &str, budget: &Budget) -> Result<String> {
    let mut edges = Edges::new(budget);
    let (order, Direction::Edges) = walk(before, budget, Some(&mut edges))? else {
        return Err(Error::input("a code of incremental sparse6 cannot follow a digraph"));
    };
    check_digits(code, 1, "incremental sparse6", budget)?;
    sparse(order, &code.as_bytes()[1..], budget, Some(&mut edges))?;
    let both = Edges::of(edges.iter().map(|&(u, v)| (v, u)), budget)?.sorted()?;
    let kept = both.chunk_by(|one, other| one == other).filter(|same| same.len() % 2 == 1);
    let _room = budget.lease(both.len() * 20)?;
    Ok(encode_sparse(order, kept.map(|same| same[0])))
}

/// The edges come in increasing order, each with its greater end first.
fn encode_sparse(order: usize, edges: impl Iterator<Item = (usize, usize)>) -> String {
    let (mut digits, mut len, width) = (Vec::<u8>::new(), 0usize, width(order));
    let mut put = |number: usize, count: u32| {
        for bit in (0..count).rev() {
            digits.resize(len / 6 + 1, 0);
            digits[len / 6] |= u8::from((number as u64) >> bit & 1 == 1) << (5 - len % 6);
            len += 1;
        }
        (6 - len as u32 % 6) % 6
    };
    let (marks, digits_of_order) = if order < 63 {
        (0, 6)
    } else if order < 258_048 {
        (6, 18)
    } else {
        (12, 36)
    };
    put(usize::MAX, marks);
    let (mut current, mut padding) = (0, put(order, digits_of_order));
    for (v, u) in edges {
        if v > current + 1 {
            put(1 << width | v, width + 1);
        }
        padding = put(usize::from(v == current + 1) << width | u, width + 1);
        current = v;
    }
    // Padding of ones alone would then read as a loop at the last vertex.
    let is_tight = padding > width && order == 1 << width && current + 2 == order;
    put((1 << (padding - u32::from(is_tight))) - 1, padding);
    [':'].into_iter().chain(digits.into_iter().map(|digit| char::from(digit + 63))).collect()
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
