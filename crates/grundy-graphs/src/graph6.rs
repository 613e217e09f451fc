//! McKay's graph6: each character less 63 holds six bits. They give the order, and then a bit for each pair.

use grundy_core::{Error, Result};

use crate::Graph;

/// The graph with this code.
pub fn decode(code: &str) -> Result<Graph> {
    if let Some((place, other)) = code.chars().enumerate().find(|(_, c)| !('?'..='~').contains(c)) {
        return Err(Error::input(format!(
            "character {} of the graph6 code is {other:?}, but they run from ? to ~",
            place + 1
        )));
    }
    let number = |digits: &[u8]| digits.iter().fold(0, |number, digit| number << 6 | u64::from(digit - 63));
    let (order, pairs) = match code.as_bytes() {
        [b'~', b'~', rest @ ..] if rest.len() >= 6 => (number(&rest[..6]), &rest[6..]),
        [b'~', rest @ ..] if rest.len() >= 3 && rest[0] != b'~' => (number(&rest[..3]), &rest[3..]),
        [] | [b'~', ..] => {
            return Err(Error::input("the graph6 code ends before it gives the number of vertices"));
        }
        [first, rest @ ..] => (number(&[*first]), rest),
    };
    let needed = (u128::from(order) * u128::from(order.saturating_sub(1)) / 2).div_ceil(6);
    if needed != pairs.len() as u128 {
        return Err(Error::input(format!(
            "the graph6 code of a graph of order {order} has length {}, not {}",
            needed + (code.len() - pairs.len()) as u128,
            code.len()
        )));
    }
    let bits = pairs.iter().flat_map(|byte| (0..6).rev().map(move |bit| (byte - 63) >> bit & 1 == 1));
    let pairs = (0..order as usize).flat_map(|v| (0..v).map(move |u| (u, v)));
    Ok(Graph {
        order: order as usize,
        edges: pairs.zip(bits).filter(|pair| pair.1).map(|pair| pair.0).collect(),
    })
}
