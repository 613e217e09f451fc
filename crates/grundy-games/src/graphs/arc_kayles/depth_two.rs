//! Weighted Arc-Kayles on a reduced tree of depth 2, in normal play.

use grundy_core::{ProofStatus, Theorem};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

use super::net::Net;

pub const SMALL: Theorem = Theorem {
    id: "wak/small",
    statement: "An edge with weights a and b, both looped, has the normal value t(a,b) = (a+b) mod 2 + 2*(min(a,b) mod 2). The \
                path a, r, b with a loop on a has h(a,r,b), which is (a+b) mod 2 if r > b, and otherwise t(a,r).",
    status: ProofStatus::Proved,
};

/// Let C = A + B + L be the weight of all children. The formula says that the value is C mod 2 if r > B, and otherwise
/// has the low bit (A + r + L) mod 2 and the high bit m mod 2, where m = min(A,r). Induct on the weights. A move on a
/// child with c <= l keeps c <= l, so there are four kinds:
///
/// 1. Below a child with c <= l, if A > 0. It lowers A.
/// 2. From the root to such a child, if m > 0. It lowers A and r.
/// 3. Below a child with c > l, if L > 0. It lowers L.
/// 4. From the root to such a child, if r > 0 and B > 0. It lowers r and B. If then c = l, l passes from L to A.
///
/// Let r > B. Every move lowers C by 1 and keeps r >= B, and where r = B the low bit is C mod 2 too. So every option
/// has the other low bit. If C is odd, there is a move of kind 1, 3 or 4, which keeps r > B and leaves 0.
///
/// Let r <= B, which every move keeps. Kind 2 changes the high bit alone, and the others change the low bit, so no
/// option has the same value. If the high bit is 1, both values below 2 are options: one by kind 2, and the other by
/// lowering m, with kind 1 if A <= r and kind 4 if not. If the low bit is 1, a move changes it alone: kind 3 if L > 0,
/// and otherwise, as A + r is odd, kind 1 or 4 lowers the greater of A and r.
pub const DEPTH_TWO: Theorem = Theorem {
    id: "wak/depth-2",
    statement: "In a tree of depth 2 with root weight r, let a child weigh c and its children l in all. Let A sum c where c <= l, \
                and let B sum c - l and L sum l where c > l. The normal value is h(A,r,B) XOR (L mod 2).",
    status: ProofStatus::Derived,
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
