//! Kernels, semikernels and Grundy functions against their definitions, and at sizes that only formulas reach.

mod brute;
mod theorems;

use std::ops::ControlFlow;
use std::time::Duration;

use brute::Brute;
use fastrand::Rng;
use grundy_core::{Budget, Call, ErrorKind, Limits};
use grundy_graphs::{Census, Direction, Graph, Kind, Shape, What};
use num_bigint::BigUint;

const KERNELS: What = What::Kernels { k: 2, l: 1 };
const FUNCTIONS: What = What::GrundyFunctions { k: 2, l: 1 };

fn budget(memory: usize) -> Budget {
    Budget::new(Limits { timeout: Some(Duration::from_secs(60)), ..Limits::with_memory(memory) })
}

fn arcs(graph: &Graph) -> Shape {
    Shape::from_graph(graph.clone(), Direction::Arcs)
}

fn census(shape: &Shape, what: What) -> Census {
    Census::new(shape, what, &budget(1 << 30)).unwrap()
}

fn count(shape: &Shape, what: What) -> BigUint {
    census(shape, what).count().unwrap()
}

/// The sorted list, which the count and the first one must agree with.
fn all(graph: &Graph, what: What) -> Vec<Vec<usize>> {
    let (mut census, mut all) = (census(&arcs(graph), what), Vec::new());
    let first = census.first().unwrap();
    let count = census.count().unwrap();
    let keep = |found: &[usize]| {
        all.push(found.to_vec());
        ControlFlow::Continue(())
    };
    census.list(keep).unwrap();
    assert_eq!((count, first.as_ref()), (all.len().into(), all.first()), "{what:?} of {graph:?}");
    all.sort();
    all
}

/// Some arcs are repeated, and none, some or all have an opposite.
fn random(order: usize, size: usize, rng: &mut Rng) -> Graph {
    let (mut edges, opposite) = (Vec::new(), [0, 1, 3][rng.usize(..3)]);
    for _ in (0..size).filter(|_| order > 1) {
        let u = rng.usize(..order);
        let v = (u + rng.usize(1..order)) % order;
        edges.push((u, v));
        edges.extend((rng.u8(..3) < opposite).then_some((v, u)));
    }
    Graph { order, edges }
}

fn every_digraph(order: usize) -> impl Iterator<Item = Graph> {
    let pairs: Vec<_> =
        (0..order).flat_map(|u| (0..order).map(move |v| (u, v))).filter(|(u, v)| u != v).collect();
    (0..1 << pairs.len()).map(move |bits| Graph {
        order,
        edges: (0..pairs.len()).filter(|i| bits >> i & 1 == 1).map(|i| pairs[i]).collect(),
    })
}

fn family(name: &'static str, sizes: &[usize]) -> Shape {
    let kind = if name.starts_with("directed") { Kind::Directed } else { Kind::Simple };
    Shape::of(&Call::new(name, sizes.to_vec()).into(), kind).unwrap()
}

#[test]
fn sets_are_those_of_the_definitions() {
    let mut rng = Rng::with_seed(1);
    let larger = (0..250).map(|i| random(4 + i % 8, rng.usize(2..24), &mut rng));
    for graph in (0..=3).flat_map(every_digraph).chain(larger) {
        let distances = [(2, 1), (2, 2), (3, 1), (3, 2), (2, 4), (4, 3), (usize::MAX, usize::MAX)];
        for what in distances.map(|(k, l)| What::Kernels { k, l }).into_iter().chain([What::Semikernels]) {
            assert_eq!(all(&graph, what), Brute::new(&graph).all(what), "{what:?} of {graph:?}");
        }
    }
}

/// Listing keeps no count of any part, so it checks the cache where a brute force cannot go.
#[test]
fn counts_are_the_lengths_of_lists_of_valid_things() {
    let mut rng = Rng::with_seed(2);
    let two = What::Kernels { k: 3, l: 2 };
    for (what, order) in [(KERNELS, 32), (two, 30), (What::Semikernels, 18), (FUNCTIONS, 12)].repeat(25) {
        let graph = random(order, rng.usize(order..3 * order), &mut rng);
        let (all, brute) = (all(&graph, what), Brute::new(&graph));
        assert!(all.is_sorted_by(|a, b| a < b) && all.iter().all(|it| brute.is(what, it)), "{graph:?}");
    }
}

#[test]
fn a_count_does_not_depend_on_the_numbering_or_the_memory() {
    let mut rng = Rng::with_seed(3);
    for (what, order, size) in
        [(KERNELS, 70, 100), (What::Semikernels, 70, 130), (FUNCTIONS, 26, 32)].repeat(5)
    {
        let (graph, mut names) = (random(order, size, &mut rng), Vec::from_iter(0..order));
        rng.shuffle(&mut names);
        let renamed =
            Graph { order, edges: graph.edges.iter().map(|&(u, v)| (names[u], names[v])).collect() };
        let cramped = Census::new(&arcs(&renamed), what, &budget(256 << 10)).unwrap().count().unwrap();
        assert_eq!(cramped, count(&arcs(&graph), what), "{what:?} of {graph:?}");
    }
}

/// The term n of a sequence in which each term is the sum of those at some places of the window before it.
fn term<const N: usize>(first: [u32; N], places: [usize; 2], n: usize) -> BigUint {
    let mut window = first.map(BigUint::from);
    for _ in 0..n {
        window[0] = &window[places[0]] + &window[places[1]];
        window.rotate_left(1);
    }
    window[0].clone()
}

#[test]
fn long_paths_and_cycles_follow_their_recurrences() {
    // With both arcs, a kernel is a maximal independent set, and a semikernel any independent set.
    let n = 100_000;
    assert_eq!(count(&family("cycle", &[n]), KERNELS), term([3, 0, 2], [0, 1], n));
    assert_eq!(count(&family("path", &[n]), What::Semikernels) + 1u32, term([1, 2], [0, 1], n));
    assert_eq!(count(&family("path", &[5000]), KERNELS), term([1, 1, 2], [0, 1], 5000));
    assert_eq!(count(&family("directed_path", &[n]), FUNCTIONS), 1u32.into());
    assert_eq!(count(&family("directed_path", &[n]), What::Semikernels), (n / 2).into());
    assert_eq!(count(&family("directed_cycle", &[n]), FUNCTIONS), 2u32.into());
    assert_eq!(census(&family("directed_cycle", &[n - 1]), KERNELS).first().unwrap(), None);
    assert_eq!(count(&family("complete", &[7]), FUNCTIONS), 5040u32.into());
}

#[test]
fn one_odd_cycle_is_not_hidden_by_many_choices() {
    let pairs = (0..400).map(|v| (v, v ^ 1));
    let mut graph = Graph { order: 403, edges: pairs.chain([(400, 401), (401, 402)]).collect() };
    assert_eq!(count(&arcs(&graph), KERNELS), BigUint::from(1u32) << 200);
    graph.edges.push((402, 400));
    assert!(all(&graph, KERNELS).is_empty() && all(&graph, FUNCTIONS).is_empty());
}

#[test]
fn a_listing_takes_no_memory_for_what_it_has_shown() {
    let (budget, mut shown) = (budget(64 << 10), 0);
    let visit = |_: &[usize]| {
        shown += 1;
        if shown < 100_000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    Census::new(&family("cycle", &[60]), KERNELS, &budget).unwrap().list(visit).unwrap();
    assert_eq!((shown, budget.meter().held()), (100_000, 0));
}

#[test]
fn budgets_stop_the_work() {
    let far = What::Kernels { k: usize::MAX, l: 1 };
    let error = Census::new(&family("directed_cycle", &[100_000]), far, &budget(16 << 20)).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Budget);
    let limits = Limits::with_memory(1 << 30);
    let mut census = Census::new(&family("grid", &[30, 30]), KERNELS, &Budget::new(limits.clone())).unwrap();
    limits.interrupt.trigger();
    assert_eq!(census.count().unwrap_err().kind(), ErrorKind::Interrupted);
    assert_eq!(census.first().unwrap_err().kind(), ErrorKind::Interrupted);
}
