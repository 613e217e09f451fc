//! Graphs made from other graphs.

use grundy_core::{Args, Call, Result};
use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive, Zero};

use crate::{Direction, Kind, Shape};

fn operands(args: &Args, kind: Kind) -> Result<Vec<Shape>> {
    args.call().args.iter().map(|arg| Shape::read(args, arg, kind)).collect()
}

pub fn union(args: &Args, kind: Kind) -> Result<Shape> {
    Ok(side_by_side(args.call(), operands(args, kind)?, kind.direction(), false))
}

pub fn join(args: &Args, kind: Kind) -> Result<Shape> {
    let kind = if kind == Kind::Looped { kind } else { Kind::Simple };
    Ok(side_by_side(args.call(), operands(args, kind)?, Direction::Edges, true))
}

/// The disjoint union. If it is `joined`, each vertex has an edge or arc to those of all earlier graphs.
pub fn side_by_side(call: &Call, shapes: Vec<Shape>, direction: Direction, joined: bool) -> Shape {
    let (mut order, mut size) = (BigUint::ZERO, BigUint::ZERO);
    for shape in &shapes {
        size += shape.size() + if joined { &order * shape.order() } else { BigUint::ZERO };
        order += shape.order();
    }
    Shape::built(call, (order, size), direction, move || {
        let (mut edges, mut first) = (Vec::new(), 0);
        for shape in &shapes {
            let graph = shape.graph()?;
            edges.extend(graph.edges.iter().map(|(u, v)| (first + u, first + v)));
            if joined {
                edges.extend((first..first + graph.order).flat_map(|u| (0..first).map(move |v| (u, v))));
            }
            first += graph.order;
        }
        Ok(edges)
    })
}

pub fn cartesian(args: &Args, kind: Kind) -> Result<Shape> {
    let (g, h) =
        (Shape::read(args, args.required("G")?, kind)?, Shape::read(args, args.required("H")?, kind)?);
    let sizes = (g.order() * h.order(), g.size() * h.order() + g.order() * h.size());
    Ok(Shape::built(args.call(), sizes, kind.direction(), move || {
        if g.order().is_zero() || h.order().is_zero() {
            return Ok(Vec::new());
        }
        let (g, h) = (g.graph()?, h.graph()?);
        let n = h.order;
        let within = (0..g.order).flat_map(|u| h.edges.iter().map(move |(v, w)| (u * n + v, u * n + w)));
        let between = g.edges.iter().flat_map(|(t, u)| (0..n).map(move |v| (t * n + v, u * n + v)));
        Ok(within.chain(between).collect())
    }))
}

pub fn complement(args: &Args, _: Kind) -> Result<Shape> {
    Ok(complement_of(args.call(), Shape::read(args, args.required("G")?, Kind::Simple)?))
}

pub fn complement_of(call: &Call, shape: Shape) -> Shape {
    let (order, names) = (shape.order().clone(), shape.names.clone());
    let pairs = &order * order.checked_sub(&1u32.into()).unwrap_or_default() / 2u32;
    let list = move || {
        let neighbours = shape.neighbours()?;
        let pairs = (0..neighbours.order()).flat_map(|v| (0..v).map(move |u| (u, v)));
        Ok(pairs.filter(|&(u, v)| !neighbours.adjacent(u, v)).collect())
    };
    Shape::built(call, (order, pairs), Direction::Edges, list).named(names)
}

pub fn line_graph(args: &Args, _: Kind) -> Result<Shape> {
    let shape = Shape::read(args, args.required("G")?, Kind::Simple)?;
    let stars = move || {
        let neighbours = shape.neighbours()?;
        let mut stars = vec![Vec::new(); neighbours.order()];
        for (edge, (u, v)) in neighbours.edges().enumerate() {
            stars[u].push(edge);
            stars[v].push(edge);
        }
        Ok(stars)
    };
    let degrees: Vec<u64> = stars()?.iter().filter_map(|star| star.len().to_u64()).collect();
    let size: u64 = degrees.iter().map(|degree| degree * degree.saturating_sub(1) / 2).sum();
    let order = degrees.iter().sum::<u64>() / 2;
    Ok(Shape::built(args.call(), (order.into(), size.into()), Direction::Edges, move || {
        let mut edges = Vec::new();
        for star in stars()? {
            edges.extend(
                (0..star.len()).flat_map(|j| (0..j).map(move |i| (i, j))).map(|(i, j)| (star[i], star[j])),
            );
        }
        Ok(edges)
    }))
}
