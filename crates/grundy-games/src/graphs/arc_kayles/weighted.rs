//! Weighted Arc-Kayles: pick an edge whose ends both have a counter, and take one from each. A loop takes just one.
//!
//! A. Dailly, V. Gledel and M. Heinrich, arXiv:1709.05219. Try `weighted_arc_kayles(path(5),[10**9,10**18,7,9,4])`.

use std::sync::Arc;

use grundy_core::{Args, Call, Game, Move, Param, ProofStatus, Random, Result, Spec, Theorem};
use grundy_graphs::{Graph, Kind, Shape};
use num_bigint::BigUint;

use super::listed::{Listed, MIRROR, Posed};
use super::net::{Net, REDUCTIONS};
use super::{depth_two, families, valuation};

pub const SPEC: Spec = Spec {
    name: "weighted_arc_kayles",
    forms: &["weighted_arc_kayles(G,[w0,w1,...])", "weighted_arc_kayles(G,{vertex:w,...})"],
    params: &[Param::Required("G"), Param::Optional("weights")],
    summary: "pick an edge of a graph, and lower the weights of both its ends",
    rules: "Each vertex of the graph G has a weight, which is 1 if none are given. A move picks an edge whose ends both have a \
            positive weight, and lowers each by 1. A loop lowers its vertex by 1 only. An edge listed twice counts once. The \
            game is the sum of those on the components.",
    example: "weighted_arc_kayles(cycle(3),[5,6,7])",
    theorems: &[
        &REDUCTIONS,
        &depth_two::SMALL,
        &depth_two::DEPTH_TWO,
        &valuation::PERIODIC,
        &families::FAMILIES,
        &MIRROR,
    ],
    remarks: &[&EXPAND, &UNBOUNDED],
    build,
    sample,
};

const EXPAND: Theorem = Theorem {
    id: "wak/expand",
    statement: "Arc-Kayles on expanded(G,weights) has both values of the weighted game on G.",
    status: ProofStatus::Proved,
};

const UNBOUNDED: Theorem = Theorem {
    id: "wak/unbounded",
    statement: "With every weight 1, the forests looped_tree(m) all have different normal values. So the values of Arc-Kayles \
                on trees are unbounded.",
    status: ProofStatus::Proved,
};

fn build(args: &Args) -> Result<Arc<dyn Game>> {
    let shape = Shape::read(args, args.required("G")?, Kind::Looped)?;
    let weights = args.get("weights").map(|arg| arg.read(|weights| shape.weights(weights))).transpose()?;
    let net = Net::new(&*args.required("G")?.read(|_| shape.graph())?, weights);
    let (call, weights) = (call(shape.call(), net.weights.clone()), net.weights.clone());
    let picture = shape.picture(|vertex| Some(weights[vertex].to_string()));
    let pick = move |u: usize, v: usize| {
        let (u, v, mut left) = (u.min(v), u.max(v), weights.clone());
        left[u] -= 1u32;
        left[v] -= u32::from(u != v);
        let text = match u == v {
            true => format!("pick the loop at {}", shape.label(u)),
            false => format!("pick the edge ({},{})", shape.label(u), shape.label(v)),
        };
        Move { text, to: self::call(shape.call(), left).into() }
    };
    Ok(Arc::new(Posed { call, picture, game: Listed::new(net, pick) }))
}

fn call(graph: Call, weights: Vec<BigUint>) -> Call {
    Call::new(SPEC.name, [graph]).and(weights)
}

fn sample(random: Random) -> Call {
    let mut graph = grundy_graphs::sample(random, 5).neighbours().expect("a small graph").graph();
    let listed = |order, edges: &[(usize, usize)]| Graph { order, edges: edges.to_vec() };
    let (graph, weights) = match random(7) {
        0 => (
            listed(
                6,
                &[(0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (5, 0), (0, 2), (3, 5)][..5 + random(3) as usize],
            ),
            vec![1; 6],
        ),
        // A tree of depth 2 that is too heavy to be searched by choice.
        1 => (
            listed(6, &[(0, 1), (1, 2), (0, 3), (3, 4), (0, 5), (5, 5)]),
            vec![3 + random(1), 3, 1 + random(1), 4, 3, 3],
        ),
        2 => {
            (listed(3, &[(0, 0), (0, 1), (1, 2), (2, 0)]), vec![10 + random(9), 1 + random(1), 1 + random(1)])
        }
        _ => {
            graph.edges.extend((0..graph.order).filter(|_| random(4) == 0).map(|vertex| (vertex, vertex)));
            let weights = (0..graph.order).map(|_| random(3)).collect();
            (graph, weights)
        }
    };
    call(graph.call(), weights.into_iter().map(Into::into).collect())
}
