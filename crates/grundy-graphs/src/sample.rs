//! Small graphs at random, for the conformance suite.

use grundy_core::{Call, Data, Random};

use crate::{Direction, Graph, Kind, Shape};

fn pairs(random: Random, order: u64) -> Vec<(usize, usize)> {
    let (density, all) = (1 + random(4), (0..order as usize).flat_map(|v| (0..v).map(move |u| (u, v))));
    all.filter(|_| random(6) < density).collect()
}

/// A simple graph of at most `most` vertices, where `most` is at least 4: a member of a family, a tree, a graph with
/// a mirror, one with named vertices, or any other.
pub fn sample(random: Random, most: u64) -> Shape {
    let n = if random(2) == 0 { random(most) } else { most - random(2) };
    let listed = |edges| Graph { order: n as usize, edges }.call();
    let call = match random(15) {
        0 => Call::new("path", [n]),
        1 => Call::new("cycle", [n.max(3)]),
        2 => Call::new("complete", [n]),
        3 => {
            let a = random(n);
            Call::new("complete_bipartite", [a, n - a])
        }
        4 => Call::new(["star", "wheel"][random(1) as usize], [n.max(4) - 1]),
        5 => {
            let rows = 1 + random(2);
            Call::new("grid", [rows, n / rows])
        }
        6 => Call::new("pendant_path", [n.max(4), 1 + random(n.max(4) - 4)]),
        7 | 8 => listed((1..n).map(|v| (random(v - 1) as usize, v as usize)).collect()),
        9 => {
            let image = |v: usize| n as usize - 1 - v;
            let half = pairs(random, n).into_iter().filter(|&(u, v)| v < image(u));
            listed(half.flat_map(|(u, v)| [(u, v), (image(u), image(v))]).collect())
        }
        10 => {
            let a = random(n);
            let [g, h] =
                [a, n - a].map(|order| Graph { order: order as usize, edges: pairs(random, order) }.call());
            Call::new(["union", "join"][random(1) as usize], [g, h])
        }
        11 => {
            let name = |v: usize| format!("v{}", n as usize - v);
            let edges: Vec<_> = pairs(random, n).into_iter().map(|(u, v)| (name(u), name(v))).collect();
            Call::new("graph", [(0..n as usize).map(name).collect::<Vec<_>>()]).and(edges)
        }
        _ => listed(pairs(random, n)),
    };
    Shape::of(&Data::from(call), Kind::Simple).expect("a sound sample")
}

/// An oriented graph of at most `most` vertices, where `most` is at least 3.
pub fn sample_oriented(random: Random, most: u64) -> Shape {
    let n = random(most);
    let call = match random(4) {
        0 => Call::new("directed_path", [n]),
        1 => Call::new("directed_cycle", [n.max(3)]),
        _ => {
            let arcs =
                pairs(random, n).into_iter().map(|(u, v)| if random(1) == 0 { (u, v) } else { (v, u) });
            return Shape::from_graph(Graph { order: n as usize, edges: arcs.collect() }, Direction::Arcs);
        }
    };
    Shape::of(&Data::from(call), Kind::Oriented).expect("a sound sample")
}
