//! The graphs that proofs construct: one of any value, and the reductions that show a game to be hard.

use grundy_core::{Args, Data, Error, Result};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::combine::{complement_of, side_by_side};
use crate::constructors::checked;
use crate::{Direction, Family, Graph, Kind, Shape};

/// A graph with 3^n vertices or more is soon past the limits on a list.
fn small(args: &Args, name: &str, least: usize, most: usize) -> Result<usize> {
    let rule = format!("{} needs {least} <= {name} <= {most}", args.call().name);
    let number = checked(args, name, &rule, |n| n.to_usize().is_some_and(|n| (least..=most).contains(&n)))?;
    Ok(number.to_usize().expect("a small number"))
}

/// H(0) is empty. For a power of two, H(h) is the join of H(h-1) with H(h-1) and one more vertex, whose options
/// take every value below h. Any other H(h) is the union of those of its bits.
pub fn heap_graph(args: &Args, _: Kind) -> Result<Shape> {
    let side = |shapes: Vec<Shape>, joined| side_by_side(args.call(), shapes, Direction::Edges, joined);
    let (h, vertex) = (small(args, "h", 0, 127)?, Shape::of_family(args.call(), Family::Path(1u32.into())));
    let mut powers: Vec<Shape> = Vec::new();
    while h >> powers.len() != 0 {
        let below = side(powers.iter().rev().cloned().collect(), false);
        powers.push(side(vec![below.clone(), side(vec![below, vertex.clone()], false)], true));
    }
    let bits = (0..powers.len()).rev().filter(|bit| h >> bit & 1 == 1);
    Ok(side(bits.map(|bit| powers[bit].clone()).collect(), false))
}

/// U(m) has a looped top vertex 0 and two copies of each earlier U. The top is joined to that of one copy in each pair.
pub fn looped_tree(args: &Args, _: Kind) -> Result<Shape> {
    let mut trees: Vec<Graph> = Vec::new();
    for _ in 0..small(args, "m", 1, 11)? {
        let mut tree = Graph { order: 1, edges: vec![(0, 0)] };
        for (copy, joined) in trees.iter().flat_map(|earlier| [(earlier, true), (earlier, false)]) {
            let top = tree.order;
            tree.edges.extend(joined.then_some((0, top)));
            tree.edges.extend(copy.edges.iter().map(|(u, v)| (top + u, top + v)));
            tree.order += copy.order;
        }
        trees.push(tree);
    }
    Ok(Shape::of_list(args.call().clone(), trees.pop().expect("a tree"), Direction::Edges))
}

/// Each vertex becomes as many twins as its weight, which is 1 by default. Each twin of a looped vertex gets a leaf.
/// The twins are numbered in the order of their vertices, and the leaves after them.
pub fn expanded(args: &Args, _: Kind) -> Result<Shape> {
    let shape = Shape::read(args, args.required("G")?, Kind::Looped)?;
    let graph = shape.graph()?;
    let weights = match args.get("weights") {
        Some(arg) => arg.read(|weights| shape.weights(weights))?,
        None => vec![1u32.into(); graph.order],
    };
    let mut edges: Vec<(usize, usize)> = graph.edges.iter().map(|&(u, v)| (u.min(v), u.max(v))).collect();
    edges.sort_unstable();
    edges.dedup();
    let leaves: BigUint = edges.iter().filter(|(u, v)| u == v).map(|&(v, _)| &weights[v]).sum();
    let joins: BigUint = edges.iter().filter(|(u, v)| u != v).map(|&(u, v)| &weights[u] * &weights[v]).sum();
    let sizes = (weights.iter().sum::<BigUint>() + &leaves, joins + leaves);
    Ok(Shape::built(args.call(), sizes, Direction::Edges, move || {
        let mut firsts = vec![0];
        weights
            .iter()
            .for_each(|w| firsts.push(firsts[firsts.len() - 1] + w.to_usize().expect("a small weight")));
        let (twins, mut leaves) = (|v: usize| firsts[v]..firsts[v + 1], firsts[weights.len()]..);
        let mut listed = Vec::new();
        for &(u, v) in edges.iter().filter(|&&(_, v)| !weights[v].is_zero()) {
            match u == v {
                true => listed.extend(twins(u).zip(&mut leaves)),
                false => listed.extend(twins(u).flat_map(|x| twins(v).map(move |y| (x, y)))),
            }
        }
        Ok(listed)
    }))
}

/// Let M(F) be the complement of F and one more edge. Any two vertices of M(F) that are not adjacent have all of it
/// as their hull, so the safe moves build an independent set of F. The misère gadget is M of G and an edge. The normal
/// one is M(G) with an isolated vertex and then a universal one, where each isolated vertex of G first becomes an edge.
pub fn hull_gadget(args: &Args, _: Kind) -> Result<Shape> {
    let (call, arg) = (args.call(), args.required("G")?);
    let given = Shape::read(args, arg, Kind::Simple)?;
    let misere = args.get("misere").map_or(Ok(false), |arg| {
        arg.read(|data| match data {
            Data::Bool(truth) => Ok(*truth),
            other => Err(Error::input(format!("`misere` must be True or False, not {}", other.kind()))),
        })
    })?;
    let clique = |n: u32| Shape::of_family(call, Family::Complete(n.into()));
    let side = |shapes: Vec<Shape>, joined| side_by_side(call, shapes, Direction::Edges, joined);
    let m = |f: Shape| complement_of(call, side(vec![f, clique(2)], false));
    if misere {
        return Ok(m(side(vec![given, clique(2)], false)));
    }
    if given.order().is_zero() {
        return Err(Error::input("the gadget for normal play needs a graph with a vertex").at(arg.span));
    }
    let neighbours = given.neighbours()?;
    let mut graph = neighbours.graph();
    for isolated in (0..neighbours.order()).filter(|&vertex| neighbours[vertex].is_empty()) {
        graph.edges.push((isolated, graph.order));
        graph.order += 1;
    }
    let f = Shape::of_list(call.clone(), graph, Direction::Edges);
    Ok(side(vec![side(vec![m(f), clique(1)], false), clique(1)], true))
}

/// Once the new vertices have the colours 2 to k, those of G can take only the colour 1.
pub fn coloring_gadget(args: &Args, _: Kind) -> Result<Shape> {
    let given = Shape::read(args, args.required("G")?, Kind::Simple)?;
    let k = checked(args, "k", "there is at least one colour", |k| !k.is_zero())?;
    let clique = Shape::of_family(args.call(), Family::Complete(k - 1u32));
    Ok(side_by_side(args.call(), vec![given, clique], Direction::Edges, true))
}

/// Once the new vertex is blue, those of D can only be red.
pub fn blue_red_gadget(args: &Args, _: Kind) -> Result<Shape> {
    let given = Shape::read(args, args.required("D")?, Kind::Oriented)?;
    let vertex = Shape::of_family(args.call(), Family::DirectedPath(1u32.into()));
    Ok(side_by_side(args.call(), vec![given, vertex], Direction::Arcs, true))
}
