//! METIS, without weights: a line `n m`, and then a line of neighbours for each vertex from 1 to `n`, which may be blank.

use grundy_core::Result;

use super::input::{Input, mark};
use super::store::Edges;
use super::{At, Parsed, adjlist, attempt, check_order, fault, number};
use crate::Direction;
use crate::names::Names;

/// Whether the lines fit. Of an edge list, that is true only by a rare chance.
pub fn may_be(input: &Input) -> Result<bool> {
    // Lists that give each edge from both ends have the same sum either way round.
    let (mut sum, mut entries) = (0usize, 0);
    let walked = walk(input, |u, v| {
        sum = sum.wrapping_add(u.wrapping_mul(v).wrapping_mul(u.wrapping_sub(v)));
        entries += 1;
        if u == v { Err(fault(0, "a loop")) } else { Ok(()) }
    });
    Ok(attempt(walked)?.is_some() && sum == 0 && entries > 0)
}

pub fn parse(input: &Input) -> Result<Parsed> {
    let mut arcs = Edges::new(input.budget);
    let order = walk(input, |u, v| arcs.add(u - 1, v - 1))?;
    let direction = Some(input.options.kind.direction()).filter(|&direction| direction == Direction::Edges);
    adjlist::join_sides(Parsed::new(order, arcs, Names::From(1), direction)?, input)
}

/// Gives `each` a vertex with each of its neighbours, and returns the order.
fn walk(input: &Input, mut each: impl FnMut(usize, usize) -> Result<()>) -> Result<usize> {
    let mut lines = input.lines();
    let (start, first) = lines.next()?.unwrap_or_default();
    let ([order, size] | [order, size, "0" | "00" | "000"]) =
        first.split_whitespace().take(4).collect::<Vec<_>>()[..]
    else {
        return Err(fault(start, "a METIS graph without weights starts with `n m`"));
    };
    let (order, size) = (check_order(number(start, order)? as u64).at(start)?, number(start, size)?);
    let (mut vertex, mut entries) = (0, 0usize);
    while let Some((line, text)) = lines.any()? {
        if mark(text.trim_start()).is_some() {
            continue;
        }
        vertex += 1;
        for word in text.split_whitespace() {
            let neighbour = number(line, word)?;
            if vertex > order {
                return Err(fault(line, format!("there are more lines than the {order} vertices")));
            } else if !(1..=order).contains(&neighbour) {
                return Err(fault(
                    line,
                    format!("there is no vertex {neighbour}, as they run from 1 to {order}"),
                ));
            }
            super::store::tick(input.budget, entries)?;
            entries += 1;
            each(vertex, neighbour)?;
        }
    }
    if size.checked_mul(2) != Some(entries) {
        return Err(fault(
            start,
            format!("{size} edges make twice as many entries, but there are {entries}"),
        ));
    }
    Ok(order)
}
