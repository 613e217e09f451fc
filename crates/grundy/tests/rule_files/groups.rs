//! Finite groups as values, against the built-in games and the axioms.

use grundy::{Convention, ErrorKind, Query};

use crate::{ask, both, example, value};

const RULES: &str = "
from math import gcd

def enlarge(G, chosen=()):
    subgroup = G.generated(chosen)
    yield from (enlarge(G, G.generated([*subgroup, g])) for g in G.elements if g not in subgroup)

def divide(G, chosen=()):
    kernel = G.generated(G.product(G.inverse(h), g, h) for g in chosen for h in G)
    yield from (divide(G, kernel | {g}) for g in G if g not in kernel)

def order(G):
    assert len(set(G)) == len(G) and G.identity == G.elements[0] == G.product() and G.identity in G
    for a in G:
        assert G.product(a, G.inverse(a)) == G.identity and G.product(a, G.identity) == a
        assert all(G.product(a, G.product(b, c)) == G.product(a, b, c) for b in G for c in G.elements[-3:])
    return nim(len(G))

def residues(n, step=0, picked=0):
    step = step or n
    if step > 1:
        if picked < n // step:
            yield residues(n, step, picked + 1)
        yield from (residues(n, gcd(step, g), picked + 1) for g in range(n) if g % step)

def equal(G, a, b, c):
    return nim(int(G.product(a, b) == c))
";

const GROUPS: [(&str, u32); 9] = [
    ("cyclic(1)", 1),
    ("cyclic(12)", 12),
    ("dihedral(6)", 12),
    ("dicyclic(2)", 8),
    ("symmetric(1)", 1),
    ("alternating(4)", 12),
    ("abelian_group(2,4)", 8),
    ("permutations([[1,0,2,3],[0,1,3,2]])", 4),
    ("product(symmetric(3),cyclic(2))", 12),
];

#[test]
fn rules_that_compute_in_a_group_agree_with_the_built_in_games() {
    for file in &both(RULES) {
        for (group, order) in GROUPS {
            assert_eq!(value(file, &format!("order({group})"), &Query::new()), order.to_string());
            for (own, built_in) in [("enlarge", "subgroup_game"), ("divide", "group_game")] {
                for query in [Query::new(), Query::new().convention(Convention::Misere)] {
                    let [own, built_in] = [own, built_in].map(|game| format!("{game}({group})"));
                    assert_eq!(value(file, &own, &query), value(file, &built_in, &query), "{own}");
                }
            }
        }
    }
}

#[test]
fn a_rule_on_a_group_is_compiled() {
    let [file, plain] = &both(&example("generate.py"));
    for (group, _) in GROUPS {
        let position = format!("generate({group})");
        assert_eq!(
            value(file, &position, &Query::new()),
            value(plain, &position, &Query::new()),
            "{position}"
        );
    }
    assert_eq!(file.take_notes(), [""; 0]);
}

#[test]
fn the_left_factor_acts_first() {
    let [file, _] = &both(RULES);
    for product in ["symmetric(3),(1,0,2),(0,2,1),(2,0,1)", "dihedral(5),'s','r','r^4*s'"] {
        assert_eq!(value(file, &format!("equal({product})"), &Query::new()), "1", "{product}");
    }
}

#[test]
fn the_generating_game_on_a_cyclic_group_is_that_on_residues() {
    for file in &both(&(example("generate.py") + RULES)) {
        for n in 1..=30 {
            let [any, cyclic] = [format!("generate(cyclic({n}))"), format!("residues({n})")];
            assert_eq!(value(file, &any, &Query::new()), value(file, &cyclic, &Query::new()), "{n}");
        }
    }
}

#[test]
fn what_is_no_group_no_element_or_too_large_is_named() {
    let [file, _] = &both(RULES);
    for (position, kind, words) in [
        ("enlarge(cyclic(4),[4])", ErrorKind::Input, "no element 4"),
        ("enlarge(cyclic(0))", ErrorKind::Input, "at least 1"),
        ("enlarge(abelian_group(0))", ErrorKind::Input, "must be finite"),
        ("enlarge(nim(3))", ErrorKind::Input, "has no `generated`"),
        ("enlarge(cyclic(100001))", ErrorKind::Budget, "more than 100000 elements"),
        ("enlarge(symmetric(10**9))", ErrorKind::Budget, "more than 100000 elements"),
    ] {
        let error = ask(file, position, &Query::new()).unwrap_err();
        assert!(error.kind() == kind && error.message().contains(words), "{position}: {error}");
    }
}
