//! The free trees of one order, after Wright, Richmond, Odlyzko and McKay, "Constant time generation of free trees" (1986).
//!
//! A rooted tree is its greatest list of depths in preorder, and these lists are walked downwards. A free tree is rooted
//! at its centre, and of two centres at the one whose side is the larger.

use crate::graph6;

/// The greatest order that graph6 writes in one character. No one will see the end of it.
pub const MAX_ORDER: usize = 62;

/// Their graph6 codes, from the path to the star.
pub fn trees(order: usize) -> impl Iterator<Item = String> {
    let path: Vec<usize> = (0..=order / 2).chain(1..order.div_ceil(2)).take(order).collect();
    let next = |depths: &Vec<usize>| {
        let mut depths = depths.clone();
        let last = depths.iter().rposition(|&depth| depth > 1)?;
        lower(&mut depths, last);
        centre(&mut depths);
        Some(depths)
    };
    std::iter::successors(Some(path), next).map(move |depths| {
        let parents: Vec<_> = (0..order).map(|vertex| parent(&depths, vertex)).collect();
        graph6::encode(order, |u, v| parents[v] == Some(u))
    })
}

fn parent(depths: &[usize], vertex: usize) -> Option<usize> {
    depths[..vertex].iter().rposition(|&depth| depth < depths[vertex])
}

/// The next rooted tree that differs at `vertex`: from there on, it repeats what is left of the parent's subtree.
fn lower(depths: &mut [usize], vertex: usize) {
    let period = vertex - parent(depths, vertex).expect("a vertex below the root");
    (vertex..depths.len()).for_each(|later| depths[later] = depths[later - period]);
}

/// Where the root's first subtree ends.
fn first_end(depths: &[usize]) -> usize {
    (2..depths.len()).find(|&vertex| depths[vertex] == 1).unwrap_or(depths.len())
}

fn height(depths: &[usize]) -> usize {
    depths.iter().copied().max().unwrap_or(0)
}

/// If the root is not the chosen centre, skips to the next tree where it is.
fn centre(depths: &mut [usize]) {
    let end = first_end(depths);
    let first: Vec<usize> = depths[1..end].iter().map(|depth| depth - 1).collect();
    let rest = [&[0], &depths[end..]].concat();
    if (height(&first), first.len(), &first) <= (height(&rest), rest.len(), &rest) {
        return;
    }
    let deep = depths[end - 1] > 2;
    lower(depths, end - 1);
    if deep {
        // The first subtree has taken every vertex, so the last become a path that is as high.
        let height = height(&depths[..first_end(depths)]);
        depths.iter_mut().rev().zip((1..=height).rev()).for_each(|(depth, new)| *depth = new);
    }
}
