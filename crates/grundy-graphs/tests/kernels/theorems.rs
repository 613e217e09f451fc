//! The theorems on kernels and Grundy functions, and those on line digraphs.

use fastrand::Rng;
use grundy_core::{Call, Data};
use grundy_graphs::{Graph, Kind, Shape, What};

use crate::brute::Brute;
use crate::{FUNCTIONS, KERNELS, all, arcs, count, every_digraph, family, random};

#[test]
fn grundy_levels() {
    let mut rng = Rng::with_seed(4);
    let larger = (0..200).map(|i| random(4 + i % 4, rng.usize(2..12), &mut rng));
    for graph in (0..=3).flat_map(every_digraph).chain(larger) {
        for (k, l) in [(2, 1), (2, 2), (3, 1), (3, 2), (4, 3)] {
            let (what, brute) = (What::GrundyFunctions { k, l }, Brute::new(&graph));
            let (functions, kernels) = (all(&graph, what), all(&graph, What::Kernels { k, l }));
            assert_eq!(functions, brute.levels(k, l), "{what:?} of {graph:?}");
            assert!(graph.order > 5 || functions == brute.all(what), "{what:?} of {graph:?}");
            for g in functions {
                assert!(kernels.binary_search(&(0..graph.order).filter(|&x| g[x] == 0).collect()).is_ok());
            }
        }
    }
    let graph = Graph { order: 4, edges: vec![(0, 1), (0, 2), (1, 2), (1, 3), (3, 0), (3, 2)] };
    assert!(!all(&graph, KERNELS).is_empty() && all(&graph, FUNCTIONS).is_empty());
}

/// There is one exactly if there is a closed walk of odd length, which joins the two copies of a vertex.
fn has_odd_cycle(graph: &Graph) -> bool {
    let n = graph.order;
    (0..n).any(|start| {
        let mut reached = vec![[false; 2]; n];
        reached[start][0] = true;
        for &(u, v) in graph.edges.iter().cycle().take(2 * n * graph.edges.len()) {
            reached[v] = [reached[v][0] || reached[u][1], reached[v][1] || reached[u][0]];
        }
        reached[start][1]
    })
}

#[test]
fn kernel_exists() {
    let (mut rng, mut even) = (Rng::with_seed(5), 0);
    let larger = (0..500).map(|i| random(5 + i % 8, rng.usize(4..20), &mut rng));
    for graph in (0..=4).flat_map(every_digraph).chain(larger) {
        let has = |what| count(&arcs(&graph), what).bits() > 0;
        assert!(has(What::Kernels { k: 2, l: 2 }), "{graph:?}");
        if !has_odd_cycle(&graph) {
            even += usize::from(graph.order > 4);
            assert!(has(KERNELS) && has(FUNCTIONS), "{graph:?}");
        }
    }
    assert!(even > 100);
    for (n, what) in (3..=30).flat_map(|n| [(n, KERNELS), (n, FUNCTIONS)]) {
        assert_eq!(count(&family("directed_cycle", &[n]), what), (2 * (1 - n % 2)).into());
    }
}

/// A digraph with an arc into every vertex, a partial line digraph, and the head of each vertex of that.
struct Pair {
    d: Graph,
    ld: Graph,
    heads: Vec<usize>,
}

impl Pair {
    fn random(rng: &mut Rng) -> Self {
        // Arcs that go one step round `period` classes leave no cycle shorter than that.
        let (order, period) = (rng.usize(4..=8), rng.usize(1..=4));
        let fits = |&(u, v): &(usize, usize)| u != v && (u + 1) % period == v % period;
        let mut edges: Vec<_> =
            (0..order).flat_map(|u| (0..order).map(move |v| (u, v))).filter(fits).collect();
        rng.shuffle(&mut edges);
        let entry = |v: usize| *edges.iter().find(|arc| arc.1 == v).unwrap();
        let mut kept: Vec<_> = (0..order).map(entry).collect();
        edges.retain(|arc| !kept.contains(arc));
        edges.truncate(rng.usize(1..=4));
        let dropped = edges.split_off(rng.usize(..=edges.len()));
        kept.extend(edges);
        rng.shuffle(&mut kept);
        let d = Graph { order, edges: [&kept[..], &dropped].concat() };
        let mut image = |&arc: &(usize, usize)| {
            (arc, rng.choice(kept.iter().copied().filter(|to| to.1 == arc.1).collect::<Vec<_>>()).unwrap())
        };
        let phi: Vec<_> = kept.iter().map(|&arc| (arc, arc)).chain(dropped.iter().map(&mut image)).collect();
        let dict = Data::Dict(phi.iter().map(|&(from, to)| (from.into(), to.into())).collect());
        let call = match dropped[..] {
            [] => Call::new("line_digraph", [d.directed_call()]),
            _ => Call::new("partial_line_digraph", [d.directed_call()]).and(kept.clone()).with("phi", dict),
        };
        let ld = Graph::clone(&Shape::of(&call.into(), Kind::Directed).unwrap().graph().unwrap());
        let onward =
            |&(i, j)| phi.iter().filter(move |(arc, _)| arc.0 == j).map(move |&(_, to)| ((i, j), to));
        let defined: Vec<_> = kept.iter().flat_map(onward).collect();
        assert_eq!(Vec::from_iter(ld.edges.iter().map(|&(a, b)| (kept[a], kept[b]))), defined);
        Self { d, ld, heads: kept.iter().map(|arc| arc.1).collect() }
    }

    /// What D has, lifted, and what LD has.
    fn both(&self, what: What) -> [Vec<Vec<usize>>; 2] {
        let lift = |it: Vec<usize>| match what {
            What::GrundyFunctions { .. } => self.heads.iter().map(|&head| it[head]).collect(),
            _ => (0..self.heads.len()).filter(|&arc| it.contains(&self.heads[arc])).collect(),
        };
        let mut lifted: Vec<Vec<usize>> = all(&self.d, what).into_iter().map(lift).collect();
        lifted.sort();
        [lifted, all(&self.ld, what)]
    }
}

/// Pairs, with each (k,l) such that l <= k <= girth(D) and k <= 4.
fn cases(seed: u64, mut check: impl FnMut(&Pair, usize, usize)) {
    let (mut rng, mut met) = (Rng::with_seed(seed), [0; 3]);
    for pair in (0..400).map(|_| Pair::random(&mut rng)) {
        for (k, cases) in (2..=Brute::new(&pair.d).girth()).zip(&mut met) {
            *cases += usize::from(pair.ld.order > pair.d.order);
            (1..=k).for_each(|l| check(&pair, k, l));
        }
    }
    assert!(met.iter().all(|&cases| cases >= 20), "{met:?}");
}

#[test]
fn line_kernels() {
    cases(6, |pair, k, l| {
        let [lifted, found] = pair.both(What::Kernels { k, l });
        assert!(lifted.len() <= found.len() && lifted.iter().all(|set| found.contains(set)), "{:?}", pair.d);
        assert!(l == k || lifted == found, "({k},{l}) on {:?}", pair.d);
    });
}

#[test]
fn line_semikernels() {
    let mut rng = Rng::with_seed(7);
    for pair in (0..400).map(|_| Pair::random(&mut rng)) {
        let [below, above] = [&pair.d, &pair.ld].map(|graph| all(graph, What::Semikernels).len());
        assert!(below <= above && (below == 0) == (above == 0), "{:?}", pair.d);
    }
}

#[test]
fn line_grundy() {
    cases(8, |pair, k, l| {
        if l < k {
            let [lifted, found] = pair.both(What::GrundyFunctions { k, l });
            assert_eq!(lifted, found, "({k},{l}) on {:?}", pair.d);
        }
    });
}

#[test]
fn a_line_digraph_is_of_the_kind_asked_for() {
    for d in every_digraph(3) {
        let call = Call::new("line_digraph", [d.directed_call()]).into();
        let ld = Shape::of(&call, Kind::Directed).unwrap().graph().unwrap();
        assert_eq!(Shape::of(&call, Kind::Oriented).is_ok(), Brute::new(&ld).girth() > 2);
        assert!(Shape::of(&call, Kind::Simple).is_err() && Shape::of(&call, Kind::Looped).is_err());
    }
}
