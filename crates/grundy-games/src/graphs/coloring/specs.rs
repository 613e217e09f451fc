//! The six rulesets in words, and the statements about them that no answer cites.

use grundy_core::Param::{Optional, Required};
use grundy_core::{ProofStatus, Spec, Theorem};

use super::board::Rule;
use super::read::{build, sample};
use super::{blue_red, many, mirror, oriented, pairs, parts, pendant, pendant_table, runs, sequential, weak};
use crate::graphs::node_kayles;

/// Where a game is Node Kayles it cites the theorems of that game too.
const KAYLES: &[&Theorem] = node_kayles::SPEC.theorems;

/// A game's own theorems, and then those of Node Kayles.
const fn with_kayles<const N: usize>(own: &[&'static Theorem]) -> [&'static Theorem; N] {
    let (mut all, mut place) = ([KAYLES[0]; N], 0);
    while place < N {
        all[place] = if place < own.len() { own[place] } else { KAYLES[place - own.len()] };
        place += 1;
    }
    all
}

pub fn name(rule: Rule) -> &'static str {
    match rule {
        Rule::Proper => PROPER.name,
        Rule::Distance => DISTANCE.name,
        Rule::Oriented => ORIENTED.name,
        Rule::BlueRed => BLUE_RED.name,
        Rule::Weak => WEAK.name,
        Rule::Sequential => SEQUENTIAL.name,
    }
}

pub const PROPER: Spec = Spec {
    name: "proper_coloring",
    forms: &["proper_coloring(G,k=2)", "proper_coloring(G,k=2,colors={vertex:colour})"],
    params: &[Required("G"), Optional("k"), Optional("colors")],
    summary: "colour a vertex of a graph, unlike its neighbours",
    rules: "A move gives a blank vertex of the graph G one of the colours 1 to k that no neighbour has. Colours never \
            change, and play may end with some vertices blank. `colors` holds the colours already given. The game is the \
            sum of those on the components.",
    example: "proper_coloring(pendant_path(13,5))",
    theorems: &with_kayles::<{ 8 + KAYLES.len() }>(&[
        &pairs::PROPER,
        &many::MANY,
        &mirror::MIRROR,
        &runs::PATH,
        &runs::CYCLE,
        &pendant::PENDANT,
        &pendant_table::TABLE,
        &parts::TAME,
    ]),
    remarks: &[&HARD],
    build: |args| build(args, Rule::Proper),
    sample: |random| sample(Rule::Proper, random),
};

pub const DISTANCE: Spec = Spec {
    name: "distance_coloring",
    forms: &["distance_coloring(G,k=2,d=2)", "distance_coloring(G,k=2,d=2,colors={vertex:colour})"],
    params: &[Required("G"), Optional("k"), Optional("d"), Optional("colors")],
    summary: "colour a vertex of a graph, unlike all within distance d",
    rules: "A move gives a blank vertex of the graph G one of the colours 1 to k that no vertex within distance d has. \
            Distance is taken in all of G, through blank and coloured vertices alike. `colors` holds the colours already \
            given. The game is the sum of those on the components of G.",
    example: "distance_coloring(path(13))",
    theorems: &with_kayles::<{ 9 + KAYLES.len() }>(&[
        &pairs::DISTANCE,
        &pairs::PROPER,
        &many::MANY,
        &mirror::MIRROR,
        &runs::PATH,
        &runs::CYCLE,
        &pendant::PENDANT,
        &pendant_table::TABLE,
        &parts::TAME,
    ]),
    remarks: &[&DISTANCE_DATA],
    build: |args| build(args, Rule::Distance),
    sample: |random| sample(Rule::Distance, random),
};

pub const ORIENTED: Spec = Spec {
    name: "oriented_coloring",
    forms: &["oriented_coloring(D,k=3)", "oriented_coloring(D,k=3,colors={vertex:colour})"],
    params: &[Required("D"), Optional("k"), Optional("colors")],
    summary: "colour a vertex of a digraph, so that arcs between two colours all go one way",
    rules: "A move gives a blank vertex of the digraph D one of the colours 1 to k. No arc may then join equal colours, \
            and no two arcs, anywhere in D, may go from x to y and from y to x. D has no loop and no opposite arcs. \
            `colors` holds the colours already given. The game is not the sum of those on the components, which share \
            the pairs of colours in use. Games joined by + share nothing.",
    example: "oriented_coloring(directed_path(7))",
    theorems: &with_kayles::<{ 2 + KAYLES.len() }>(&[&pairs::PROPER, &oriented::SPARE]),
    remarks: &[&ORIENTED_DATA],
    build: |args| build(args, Rule::Oriented),
    sample: |random| sample(Rule::Oriented, random),
};

pub const BLUE_RED: Spec = Spec {
    name: "blue_red_coloring",
    forms: &["blue_red_coloring(D)", "blue_red_coloring(D,colors={vertex:colour})"],
    params: &[Required("D"), Optional("colors")],
    summary: "colour a vertex of a digraph, so that arcs go from blue to red",
    rules: "A move makes a blank vertex of the digraph D blue (colour 1) or red (colour 2). Each arc with both ends \
            coloured must go from blue to red. D has no loop and no opposite arcs. `colors` holds the colours already \
            given. The game is the sum of those on the components.",
    example: "blue_red_coloring(directed_path(523))",
    theorems: &with_kayles::<{ 3 + KAYLES.len() }>(&[&pairs::BLUE_RED, &blue_red::PATH, &blue_red::CYCLE]),
    remarks: &[&BLUE_RED_DATA],
    build: |args| build(args, Rule::BlueRed),
    sample: |random| sample(Rule::BlueRed, random),
};

pub const WEAK: Spec = Spec {
    name: "weak_coloring",
    forms: &["weak_coloring(G)", "weak_coloring(G,colors={vertex:colour})"],
    params: &[Required("G"), Optional("colors")],
    summary: "colour a vertex of a graph, so that equal neighbours each see the other colour",
    rules: "A move gives a blank vertex of the graph G the colour 1 or 2. Two adjacent vertices may have the same colour \
            only if each already has a neighbour of the other. This rule is a reconstruction of the published one. \
            `colors` holds the colours already given. The game is the sum of those on the components of G.",
    example: "weak_coloring(wheel(6))",
    theorems: &[&weak::PATH, &weak::CYCLE, &mirror::MIRROR, &parts::TAME],
    remarks: &[],
    build: |args| build(args, Rule::Weak),
    sample: |random| sample(Rule::Weak, random),
};

pub const SEQUENTIAL: Spec = Spec {
    name: "sequential_coloring",
    forms: &["sequential_coloring(G,k=2)", "sequential_coloring(G,k=2,order=[...],colors={vertex:colour})"],
    params: &[Required("G"), Optional("k"), Optional("order"), Optional("colors")],
    summary: "colour the next vertex of a graph, unlike its neighbours",
    rules: "A move gives the first blank vertex of `order` one of the colours 1 to k that no neighbour has. If none fits, \
            the game is over. `order` lists every vertex once, by default as the graph numbers them. `colors` holds the \
            colours already given, to a first part of the order. The game is not the sum of those on the components, \
            which share the order. Games joined by + share nothing.",
    example: "sequential_coloring(path(5),order=[0,2,4,1,3])",
    theorems: &[&sequential::TWO, &many::SEQUENTIAL],
    remarks: &[],
    build: |args| build(args, Rule::Sequential),
    sample: |random| sample(Rule::Sequential, random),
};

const HARD: Theorem = Theorem {
    id: "col/hard",
    statement: "With its last k - 1 vertices coloured 2 to k, coloring_gadget(G,k) has both values of Node Kayles on G. So \
                the game is PSPACE-complete for every k.",
    status: ProofStatus::Proved,
};

const DISTANCE_DATA: Theorem = Theorem {
    id: "dist/small",
    statement: "With k = d = 2, every cycle has the normal value 0.",
    status: ProofStatus::Observed("n <= 19"),
};

const ORIENTED_DATA: Theorem = Theorem {
    id: "ori/small",
    statement: "With k = 3, the normal value of directed_path(n) is n mod 2, and that of directed_cycle(n) is 0 from n = 4.",
    status: ProofStatus::Observed("n <= 8"),
};

const BLUE_RED_DATA: Theorem = Theorem {
    id: "br/zeros",
    statement: "S(m,1,0) is never 0, so every directed cycle is a P-position. Just 34 directed paths with a vertex are \
                P-positions, and the longest has 8084 vertices.",
    status: ProofStatus::Observed("m <= 30000"),
};
