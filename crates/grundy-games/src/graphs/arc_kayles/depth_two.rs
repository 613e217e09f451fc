//! Weighted Arc-Kayles on a reduced tree of depth 2, in normal play.

use grundy_core::{Standing, Theorem};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

use super::net::Net;

pub const SMALL: Theorem = Theorem {
    id: "wak/small",
    statement: "An edge with weights a and b, both looped, has the normal value t(a,b) = (a+b) mod 2 + 2*(min(a,b) mod 2). The \
                path a, r, b with a loop on a has h(a,r,b), which is (a+b) mod 2 if r > b, and otherwise t(a,r).",
    standing: Standing::Proved,
};

pub const DEPTH_TWO: Theorem = Theorem {
    id: "wak/depth-2",
    statement: "In a tree of depth 2 with root weight r, let a child weigh c and its children l in all. Let A sum c where c <= l, \
                and let B sum c - l and L sum l where c > l. The normal value is h(A,r,B) XOR (L mod 2).",
    standing: Standing::Checked(
        "up to 4 children with small weights, and 500 random trees of up to 10 vertices",
    ),
};

/// The value of a reduced component, if it has this form from some root.
///
/// The reductions have turned each child with c <= l into a looped leaf, and merged the leaves of any other into one.
/// A loop on the root stands for a leaf as heavy as it is.
pub fn value(net: &Net) -> Option<(u32, &'static Theorem)> {
    if net.graph.edges().count() + 1 != net.order() {
        return None;
    }
    // Any vertex but the root has at most two neighbours.
    let hub = (0..net.order()).find(|&vertex| net.graph[vertex].len() > 2);
    let roots = hub.map_or(0..net.order().min(5), |hub| hub..hub + 1);
    roots.filter_map(|root| from(net, root)).min_by_key(|(_, theorem)| *theorem == &DEPTH_TWO)
}

fn from(net: &Net, root: usize) -> Option<(u32, &'static Theorem)> {
    let (mut a, mut b, mut l) = (BigUint::ZERO, BigUint::ZERO, BigUint::ZERO);
    for &child in &net.graph[root] {
        let own = &net.weights[child];
        match (net.loops[child], &net.graph[child]) {
            (true, [_]) => a += own,
            (false, [_]) => b += own,
            (false, &[x, y]) => {
                let leaf = x + y - root;
                if net.loops[leaf] || net.graph[leaf].len() > 1 || net.weights[leaf] >= *own {
                    return None;
                }
                b += own - &net.weights[leaf];
                l += &net.weights[leaf];
            }
            _ => return None,
        }
    }
    let r = &net.weights[root];
    let h = match net.loops[root] || *r <= b {
        true => u32::from((&a + r).is_odd()) + 2 * u32::from(r.min(&a).is_odd()),
        false => u32::from((a + b).is_odd()),
    };
    Some((h ^ u32::from(l.is_odd()), if l.is_zero() { &SMALL } else { &DEPTH_TWO }))
}
