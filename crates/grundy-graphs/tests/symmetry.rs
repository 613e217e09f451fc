//! Automorphisms against a full enumeration, and canonical forms against the lists of all small graphs.

use std::collections::HashSet;

use grundy_core::{Budget, Call, Limits};
use grundy_graphs::{Kind, Shape, automorphisms, canonical, generate, involution, sample};

fn permutations(n: usize) -> Vec<Vec<usize>> {
    (0..n).fold(vec![Vec::new()], |shorter, last| {
        let longer = |list: &Vec<usize>, place| [&list[..place], &[last], &list[place..]].concat();
        shorter.iter().flat_map(|list| (0..=last).map(move |place| longer(list, place))).collect()
    })
}

#[test]
fn small_graphs_have_the_symmetries_of_a_full_enumeration() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let graph = sample(&mut |most| rng.u64(0..=most), 6).neighbours().unwrap();
        let n = graph.order();
        let colours: Vec<u64> = (0..n).map(|_| u64::from(rng.u8(..8) == 0)).collect();
        let mut all = permutations(n);
        all.retain(|p| {
            graph.edges().all(|(u, v)| graph.adjacent(p[u], p[v]))
                && (0..n).all(|v| colours[v] == colours[p[v]])
        });
        let found = automorphisms(&graph, &colours, 100);
        assert!(found.iter().all(|p| all.contains(p)));
        assert_eq!(found.len(), (all.len() - 1).min(100), "{graph:?}");
        for fixed in 0..3 {
            let apart = |u: usize, v: usize| !graph.adjacent(u, v);
            let fits = |p: &&Vec<usize>| {
                (0..n).all(|v| p[p[v]] == v && apart(v, p[v]))
                    && (0..n).filter(|&v| p[v] == v).count() <= fixed
            };
            match involution(&graph, &colours, fixed, apart) {
                Some(p) => assert!(all.contains(&p) && fits(&&p)),
                None => assert_eq!(all.iter().find(fits), None),
            }
        }
    }
}

#[test]
fn each_class_has_a_form_of_its_own_under_any_names() {
    let (mut rng, budget) = (fastrand::Rng::with_seed(1), Budget::new(Limits::with_memory(1 << 24)));
    let listed = [("graphs", 0u32), ("graphs", 7), ("trees", 12)]
        .map(|(name, order)| generate(&Call::new(name, [order])).unwrap());
    let regular =
        (5..14u32)
            .map(|n| Call::new("petersen", [n, 2]).into())
            .chain([Call::new("hypercube", [5u32]).into()]);
    let (mut forms, mut count) = (HashSet::new(), 0);
    for data in listed.into_iter().flatten().map(|data| data.unwrap().unwrap()).chain(regular) {
        let graph = Shape::of(&data, Kind::Simple).unwrap().neighbours().unwrap();
        let (form, mut names) = (canonical(&graph, &budget).unwrap(), Vec::from_iter(0..graph.order()));
        for _ in 0..3 {
            rng.shuffle(&mut names);
            assert_eq!(canonical(&graph.induced(&names), &budget).unwrap(), form);
        }
        forms.insert((form.order, form.edges));
        count += 1;
    }
    assert_eq!((forms.len(), count), (1 + 1044 + 551 + 10, forms.len()));
}
