//! The names for graphs in the notation, and the checks on their arguments.

use grundy_core::Param::{self, Many, Optional, Required};
use grundy_core::{Args, Data, Error, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::names::Names;
use crate::{Direction, Family, Graph, Kind, MAX_VERTICES, Shape, combine, gadgets, graph6, line_digraph};

/// A name for graphs in the notation.
pub struct Constructor {
    /// The name.
    pub name: &'static str,
    /// The ways to call it.
    pub forms: &'static [&'static str],
    /// Its vertices and edges, in words.
    pub summary: &'static str,
    pub(crate) params: &'static [Param],
    /// It is told the kind that is needed, which it asks of any graphs that it is made from.
    pub(crate) build: fn(&Args, Kind) -> Result<Shape>,
}

const N: &[Param] = &[Required("n")];
const G: &[Param] = &[Required("G")];

/// Every constructor.
pub const CONSTRUCTORS: &[Constructor] = &[
    Constructor {
        name: "path",
        forms: &["path(n)"],
        summary: "vertices 0 to n-1, each joined to the next",
        params: N,
        build: |args, _| family(args, Family::Path(args.natural("n")?)),
    },
    Constructor {
        name: "cycle",
        forms: &["cycle(n)"],
        summary: "a path with its ends joined; n is at least 3",
        params: N,
        build: |args, _| family(args, Family::Cycle(round(args)?)),
    },
    Constructor {
        name: "complete",
        forms: &["complete(n)"],
        summary: "n vertices, all joined",
        params: N,
        build: |args, _| family(args, Family::Complete(args.natural("n")?)),
    },
    Constructor {
        name: "complete_bipartite",
        forms: &["complete_bipartite(a,b)"],
        summary: "each of the first a vertices joined to each of the other b",
        params: &[Required("a"), Required("b")],
        build: |args, _| family(args, Family::CompleteBipartite(args.natural("a")?, args.natural("b")?)),
    },
    Constructor {
        name: "star",
        forms: &["star(n)"],
        summary: "the centre 0, joined to the leaves 1 to n",
        params: N,
        build: |args, _| family(args, Family::Star(args.natural("n")?)),
    },
    Constructor {
        name: "wheel",
        forms: &["wheel(n)"],
        summary: "the hub 0, joined to a cycle of the vertices 1 to n",
        params: N,
        build: |args, _| family(args, Family::Wheel(round(args)?)),
    },
    Constructor {
        name: "grid",
        forms: &["grid(r,c)"],
        summary: "r rows and c columns; row i, column j is vertex i*c+j",
        params: &[Required("r"), Required("c")],
        build: |args, _| family(args, Family::Grid(args.natural("r")?, args.natural("c")?)),
    },
    Constructor {
        name: "hypercube",
        forms: &["hypercube(d)"],
        summary: "the numbers of d bits, joined if they differ in one",
        params: &[Required("d")],
        build: |args, _| {
            let d = checked(args, "d", "a hypercube has at most 2**20 dimensions", |d| {
                d <= &(1u32 << 20).into()
            })?;
            family(args, Family::Hypercube(d.to_u32().expect("a small number")))
        },
    },
    Constructor {
        name: "petersen",
        forms: &["petersen(n,k)"],
        summary: "a cycle of n, each i joined to n+i, and n+i to n+(i+k)%n",
        params: &[Required("n"), Required("k")],
        build: |args, _| {
            let n = args.natural("n")?;
            let k = checked(args, "k", "petersen(n,k) needs 1 <= k < n/2", |k| k.bits() > 0 && k * 2u32 < n)?;
            family(args, Family::Petersen(n, k))
        },
    },
    Constructor {
        name: "queen_graph",
        forms: &["queen_graph(n)"],
        summary: "the squares of grid(n,n), joined by a queen's move",
        params: N,
        build: |args, _| family(args, Family::Queen(args.natural("n")?)),
    },
    Constructor {
        name: "pendant_path",
        forms: &["pendant_path(n,i)"],
        summary: "the tree T(n,i): path(n-1), and a leaf n-1 at its vertex i",
        params: &[Required("n"), Required("i")],
        build: |args, _| {
            let n = args.natural("n")?;
            let i = checked(args, "i", "pendant_path(n,i) needs 1 <= i <= n-3", |i| {
                i.bits() > 0 && i + 3u32 <= n
            })?;
            family(args, Family::PendantPath(n, i))
        },
    },
    Constructor {
        name: "graph",
        forms: &["graph(n,[(u,v),...])", "graph([names],[(u,v),...])"],
        summary: "vertices 0 to n-1 or with these names, and the edges listed",
        params: &[Required("n"), Required("edges")],
        build: |args, _| listed(args, Direction::Edges),
    },
    Constructor {
        name: "digraph",
        forms: &["digraph(n,[(u,v),...])", "digraph([names],[(u,v),...])"],
        summary: "as graph, with an arc from each u to its v",
        params: &[Required("n"), Required("edges")],
        build: |args, _| listed(args, Direction::Arcs),
    },
    Constructor {
        name: "directed_path",
        forms: &["directed_path(n)"],
        summary: "vertices 0 to n-1, each with an arc to the next",
        params: N,
        build: |args, _| family(args, Family::DirectedPath(args.natural("n")?)),
    },
    Constructor {
        name: "directed_cycle",
        forms: &["directed_cycle(n)"],
        summary: "a directed path with an arc from n-1 to 0; n is at least 3",
        params: N,
        build: |args, _| family(args, Family::DirectedCycle(round(args)?)),
    },
    Constructor {
        name: "g6",
        forms: &["g6(\"IheA@GUAo\")"],
        summary: "the graph with this graph6, sparse6 or digraph6 code",
        params: &[Required("code")],
        build: |args, _| {
            let (graph, direction) = args.required("code")?.read(|code| match code {
                Data::Str(code) => graph6::decode_typed(code),
                other => Err(args.misuse(format!("a graph6 code is a string, not {}", other.kind()))),
            })?;
            Ok(Shape::of_list(args.call().clone(), graph, direction))
        },
    },
    crate::read::READ,
    Constructor {
        name: "union",
        forms: &["union(G,H,...)"],
        summary: "the graphs side by side, numbered one after another",
        params: &[Many("graphs")],
        build: combine::union,
    },
    Constructor {
        name: "join",
        forms: &["join(G,H,...)"],
        summary: "their union, with every edge between two of them",
        params: &[Many("graphs")],
        build: combine::join,
    },
    Constructor {
        name: "cartesian",
        forms: &["cartesian(G,H)"],
        summary: "the Cartesian product; with h vertices in H, (u,v) is u*h+v",
        params: &[Required("G"), Required("H")],
        build: combine::cartesian,
    },
    Constructor {
        name: "complement",
        forms: &["complement(G)"],
        summary: "the vertices of G, joined where they are not in G",
        params: G,
        build: combine::complement,
    },
    Constructor {
        name: "line_graph",
        forms: &["line_graph(G)"],
        summary: "the edges of G in increasing order, joined if they meet",
        params: G,
        build: combine::line_graph,
    },
    Constructor {
        name: "line_digraph",
        forms: &["line_digraph(D)"],
        summary: "the arcs of D as listed, with an arc from (i,j) to each (j,m)",
        params: &[Required("D")],
        build: line_digraph::whole,
    },
    Constructor {
        name: "partial_line_digraph",
        forms: &["partial_line_digraph(D,arcs)", "partial_line_digraph(D,arcs,phi={arc:arc,...})"],
        summary: "these arcs of D, with an arc from (i,j) to each phi(j,m)",
        params: &[Required("D"), Required("arcs"), Optional("phi")],
        build: line_digraph::partial,
    },
    Constructor {
        name: "heap_graph",
        forms: &["heap_graph(h)"],
        summary: "a graph whose Node Kayles value is h",
        params: &[Required("h")],
        build: gadgets::heap_graph,
    },
    Constructor {
        name: "looped_tree",
        forms: &["looped_tree(m)"],
        summary: "the forest U(m), whose Weighted Arc-Kayles values all differ",
        params: &[Required("m")],
        build: gadgets::looped_tree,
    },
    Constructor {
        name: "expanded",
        forms: &["expanded(G)", "expanded(G,[w0,w1,...])"],
        summary: "the graph on which Arc-Kayles is Weighted Arc-Kayles on G",
        params: &[Required("G"), Optional("weights")],
        build: gadgets::expanded,
    },
    Constructor {
        name: "hull_gadget",
        forms: &["hull_gadget(G)", "hull_gadget(G,misere=True)"],
        summary: "a graph whose hull games have the winner of Node Kayles on G",
        params: &[Required("G"), Optional("misere")],
        build: gadgets::hull_gadget,
    },
    Constructor {
        name: "coloring_gadget",
        forms: &["coloring_gadget(G,k)"],
        summary: "G joined to a clique of k-1 last vertices, to be coloured 2 to k",
        params: &[Required("G"), Required("k")],
        build: gadgets::coloring_gadget,
    },
    Constructor {
        name: "blue_red_gadget",
        forms: &["blue_red_gadget(D)"],
        summary: "D and a last vertex with an arc to all, to be coloured blue",
        params: &[Required("D")],
        build: gadgets::blue_red_gadget,
    },
];

fn family(args: &Args, family: Family) -> Result<Shape> {
    Ok(Shape::of_family(args.call(), family))
}

/// A number that must pass a test, whose failure `rule` explains.
pub(crate) fn checked(
    args: &Args,
    name: &str,
    rule: &str,
    test: impl Fn(&BigUint) -> bool,
) -> Result<BigUint> {
    let number = args.natural(name)?;
    if test(&number) { Ok(number) } else { Err(Error::input(rule).at(args.required(name)?.span)) }
}

fn round(args: &Args) -> Result<BigUint> {
    checked(args, "n", "a cycle has at least 3 vertices", |n| *n >= 3u32.into())
}

fn listed(args: &Args, direction: Direction) -> Result<Shape> {
    let (order, names) = args.required("n")?.read(|data| {
        let (order, labels) = match data {
            Data::List(labels) | Data::Tuple(labels) => (labels.len().into(), Some(labels)),
            _ => (data.natural("`n`")?, None),
        };
        if order > MAX_VERTICES.into() {
            return Err(Error::input(format!("a listed graph has at most {MAX_VERTICES} vertices")));
        }
        Ok((order, labels.map_or(Ok(Names::From(0)), |labels| Names::listed(labels.clone()))?))
    })?;
    let small = |vertex: BigUint| vertex.to_usize().expect("a vertex in range");
    let edge = |(index, edge): (usize, &Data)| match edge.items("an edge")? {
        [u, v] => Ok((small(names.vertex(u, &order)?), small(names.vertex(v, &order)?))),
        _ => Err(Error::input(format!("an edge has two ends, but edge {} of the list does not", index + 1))),
    };
    let edges = args
        .required("edges")?
        .read(|edges| edges.items("`edges`")?.iter().enumerate().map(edge).collect())?;
    Ok(Shape::of_list(args.call().clone(), Graph { order: small(order), edges }, direction).named(names))
}
