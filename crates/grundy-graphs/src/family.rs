//! The named families of graphs. Each is kept as its parameters, so that theorems reach any size.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

/// A member of a named family. The [constructors](crate::CONSTRUCTORS) of the same names number its vertices.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Family {
    Path(BigUint),
    Cycle(BigUint),
    Complete(BigUint),
    CompleteBipartite(BigUint, BigUint),
    Star(BigUint),
    Wheel(BigUint),
    Grid(BigUint, BigUint),
    Hypercube(u32),
    Petersen(BigUint, BigUint),
    Queen(BigUint),
    PendantPath(BigUint, BigUint),
    DirectedPath(BigUint),
    DirectedCycle(BigUint),
}

fn distance(a: &BigUint, b: &BigUint) -> BigUint {
    a.max(b) - a.min(b)
}

impl Family {
    pub(crate) fn order(&self) -> BigUint {
        use Family::*;
        match self {
            Path(n) | Cycle(n) | Complete(n) | PendantPath(n, _) | DirectedPath(n) | DirectedCycle(n) => {
                n.clone()
            }
            CompleteBipartite(a, b) => a + b,
            Star(n) | Wheel(n) => n + 1u32,
            Grid(rows, columns) => rows * columns,
            Hypercube(d) => BigUint::one() << d,
            Petersen(n, _) => n * 2u32,
            Queen(n) => n * n,
        }
    }

    /// The number of edges.
    pub(crate) fn size(&self) -> BigUint {
        use Family::*;
        match self {
            _ if self.order().is_zero() => BigUint::ZERO,
            Path(n) | PendantPath(n, _) | DirectedPath(n) => n - 1u32,
            Cycle(n) | DirectedCycle(n) | Star(n) => n.clone(),
            Complete(n) => n * (n - 1u32) / 2u32,
            CompleteBipartite(a, b) => a * b,
            Wheel(n) => n * 2u32,
            Grid(rows, columns) => rows * columns * 2u32 - rows - columns,
            Hypercube(d) => (self.order() * d) >> 1,
            Petersen(n, _) => n * 3u32,
            Queen(n) => n * (n - 1u32) * (n * 5u32 - 1u32) / 3u32,
        }
    }

    /// The edges, of a graph that is small enough to list.
    pub(crate) fn edges(&self) -> Vec<(usize, usize)> {
        use Family::*;
        let small = |n: &BigUint| n.to_usize().expect("a parameter of a small graph");
        let order = small(&self.order());
        let path = |from: usize, to: usize| (from + 1..to).map(|v| (v - 1, v));
        let cycle = |from: usize, to: usize| path(from, to).chain([(to - 1, from)]);
        let pairs = (0..order).flat_map(|u| (u + 1..order).map(move |v| (u, v)));
        let spokes = (1..order).map(|v| (0, v));
        match self {
            _ if order == 0 => Vec::new(),
            Path(_) | DirectedPath(_) => path(0, order).collect(),
            Cycle(_) | DirectedCycle(_) => cycle(0, order).collect(),
            Complete(_) => pairs.collect(),
            CompleteBipartite(a, _) => {
                (0..small(a)).flat_map(|u| (small(a)..order).map(move |v| (u, v))).collect()
            }
            Star(_) => spokes.collect(),
            Wheel(_) => spokes.chain(cycle(1, order)).collect(),
            Grid(_, columns) => {
                let columns = small(columns);
                let across = path(0, order).filter(|(_, v)| v % columns != 0);
                across.chain((columns..order).map(|v| (v - columns, v))).collect()
            }
            Hypercube(d) => {
                let flips = (0..order).flat_map(|u| (0..*d).map(move |bit| (u, u ^ 1 << bit)));
                flips.filter(|(u, v)| u < v).collect()
            }
            Petersen(n, k) => {
                let (n, k) = (small(n), small(k));
                (0..n).flat_map(|i| [(i, (i + 1) % n), (i, n + i), (n + i, n + (i + k) % n)]).collect()
            }
            Queen(n) => {
                let n = small(n);
                let ray = move |u: usize, (down, right): (usize, isize)| {
                    (1..n).map_while(move |steps| {
                        let column = (u % n).checked_add_signed(right * steps as isize)?;
                        let row = u / n + down * steps;
                        (row < n && column < n).then_some((u, row * n + column))
                    })
                };
                let ways = [(0, 1), (1, -1), (1, 0), (1, 1)];
                (0..order).flat_map(|u| ways.into_iter().flat_map(move |way| ray(u, way))).collect()
            }
            PendantPath(_, i) => path(0, order - 1).chain([(small(i), order - 1)]).collect(),
        }
    }

    /// Whether an edge, or an arc either way, joins two vertices.
    pub(crate) fn adjacent(&self, u: &BigUint, v: &BigUint) -> bool {
        use Family::*;
        let (u, v) = (u.min(v), u.max(v));
        let gap = v - u;
        let steps = |n: &BigUint| (v / n - u / n, distance(&(u % n), &(v % n)));
        match self {
            _ if gap.is_zero() => false,
            Path(_) | DirectedPath(_) => gap.is_one(),
            Cycle(n) | DirectedCycle(n) => gap.is_one() || gap == n - 1u32,
            Complete(_) => true,
            CompleteBipartite(a, _) => u < a && a <= v,
            Star(_) => u.is_zero(),
            Wheel(n) => u.is_zero() || gap.is_one() || gap == n - 1u32,
            Grid(_, columns) => gap == *columns || gap.is_one() && steps(columns).0.is_zero(),
            Hypercube(_) => (u ^ v).count_ones() == 1,
            Petersen(n, _) if v < n => gap.is_one() || gap == n - 1u32,
            Petersen(n, _) if u < n => gap == *n,
            Petersen(n, k) => gap == *k || gap == n - k,
            Queen(n) => {
                let (down, across) = steps(n);
                down.is_zero() || across.is_zero() || down == across
            }
            PendantPath(n, i) if *v == n - 1u32 => u == i,
            PendantPath(..) => gap.is_one(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Family::*;
    use super::*;
    use crate::Graph;

    #[test]
    fn the_formulas_agree_with_the_lists() {
        for (a, b) in (0..8u32).flat_map(|a| (0..6u32).map(move |b| (a, b))) {
            let (n, m) = (|more: u32| BigUint::from(a + more), |more: u32| BigUint::from(b + more));
            let families = [
                Path(n(0)),
                Cycle(n(3)),
                Complete(n(0)),
                CompleteBipartite(n(0), m(0)),
                Star(n(0)),
                Wheel(n(3)),
                Grid(n(0), m(0)),
                Hypercube(b),
                Petersen(n(2 * b + 3), m(1)),
                Queen(m(0)),
                PendantPath(n(b + 4), m(1)),
                DirectedPath(n(0)),
                DirectedCycle(n(3)),
            ];
            for family in families {
                let graph = Graph { order: family.order().to_usize().unwrap(), edges: family.edges() };
                let neighbours = graph.neighbours();
                assert_eq!(family.size(), graph.edges.len().into(), "{family:?}");
                assert_eq!(neighbours.edges().count(), graph.edges.len(), "{family:?}");
                for (u, v) in (0..graph.order).flat_map(|u| (0..graph.order).map(move |v| (u, v))) {
                    assert_eq!(
                        family.adjacent(&u.into(), &v.into()),
                        neighbours.adjacent(u, v),
                        "{family:?}"
                    );
                }
            }
        }
    }
}
