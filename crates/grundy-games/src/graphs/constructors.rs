//! The ways to write a graph. A family is kept as its parameters, so that theorems reach any size.

use grundy_core::{Arg, Args, Call, Data, Error, Graph, Param, Result};
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

/// No graph with more vertices than this is listed edge by edge.
pub const MAX_VERTICES: usize = 100_000;

/// A name for graphs in the notation.
pub struct Constructor {
    /// The name.
    pub name: &'static str,
    /// The ways to call it.
    pub forms: &'static [&'static str],
    /// Its vertices and edges, in words.
    pub summary: &'static str,
    params: &'static [Param],
    build: fn(&Args) -> Result<Shape>,
}

/// Every constructor.
pub const CONSTRUCTORS: &[Constructor] = &[
    Constructor {
        name: "path",
        forms: &["path(n)"],
        summary: "vertices 0 to n-1, each joined to the next",
        params: &[Param::Required("n")],
        build: |args| Ok(Shape::Path(args.natural("n")?)),
    },
    Constructor {
        name: "cycle",
        forms: &["cycle(n)"],
        summary: "a path with its ends joined; n is at least 3",
        params: &[Param::Required("n")],
        build: |args| match args.natural("n")? {
            n if n < 3u32.into() => {
                Err(Error::input("a cycle has at least 3 vertices").at(args.required("n")?.span))
            }
            n => Ok(Shape::Cycle(n)),
        },
    },
    Constructor {
        name: "grid",
        forms: &["grid(r,c)"],
        summary: "r rows and c columns; row i, column j is vertex i*c+j",
        params: &[Param::Required("r"), Param::Required("c")],
        build: |args| Ok(Shape::Grid(args.natural("r")?, args.natural("c")?)),
    },
    Constructor {
        name: "graph",
        forms: &["graph(n,[(u,v),...])"],
        summary: "vertices 0 to n-1, with the edges listed",
        params: &[Param::Required("n"), Param::Required("edges")],
        build: listed,
    },
];

fn listed(args: &Args) -> Result<Shape> {
    let Some(order) = args.natural("n")?.to_usize().filter(|&order| order <= MAX_VERTICES) else {
        return Err(Error::input(format!("a listed graph has at most {MAX_VERTICES} vertices"))
            .at(args.required("n")?.span));
    };
    let edge = |(index, edge): (usize, &Data)| {
        let [u, v] = edge.items("an edge")? else {
            return Err(Error::input(format!(
                "an edge has two ends, but edge {} of the list does not",
                index + 1
            )));
        };
        let end =
            |end| vertex(end, &order.into()).map(|vertex| vertex.to_usize().expect("a vertex in range"));
        Ok((end(u)?, end(v)?))
    };
    let edges = args
        .required("edges")?
        .read(|edges| edges.items("`edges`")?.iter().enumerate().map(edge).collect())?;
    Ok(Shape::Listed(Graph { order, edges }))
}

/// A vertex of a graph of this order.
pub fn vertex(data: &Data, order: &BigUint) -> Result<BigUint> {
    match data.natural("a vertex")? {
        vertex if vertex < *order => Ok(vertex),
        vertex if order.bits() == 0 => {
            Err(Error::input(format!("there is no vertex {vertex}: the graph is empty")))
        }
        vertex => {
            Err(Error::input(format!("there is no vertex {vertex}: they run from 0 to {}", order - 1u32)))
        }
    }
}

/// A graph as it was written.
#[derive(Clone)]
pub enum Shape {
    Path(BigUint),
    Cycle(BigUint),
    Grid(BigUint, BigUint),
    Listed(Graph),
}

impl Shape {
    /// The graph that an argument names.
    pub fn read(arg: &Arg) -> Result<Self> {
        arg.read(|data| {
            if let Data::Call(call) = data
                && let Some(constructor) =
                    CONSTRUCTORS.iter().find(|constructor| constructor.name == call.name)
            {
                return (constructor.build)(&Args::bind(call, constructor.params, constructor.forms)?);
            }
            let found = if matches!(data, Data::Call(_)) { "a game" } else { data.kind() };
            let forms: Vec<&str> = CONSTRUCTORS.iter().map(|constructor| constructor.forms[0]).collect();
            Err(Error::input(format!("a graph is needed here, not {found}"))
                .with_hint(format!("write one of {}", forms.join(", "))))
        })
    }

    pub fn call(&self) -> Call {
        match self {
            Shape::Path(n) => Call::new("path", [n.clone()]),
            Shape::Cycle(n) => Call::new("cycle", [n.clone()]),
            Shape::Grid(rows, columns) => Call::new("grid", [rows.clone(), columns.clone()]),
            Shape::Listed(graph) => Call::new("graph", [graph.order]).and(graph.edges.clone()),
        }
    }

    /// Whether it is written as a path, or as a grid of one row or column.
    pub fn is_path(&self) -> bool {
        matches!(self, Shape::Path(_))
            || matches!(self, Shape::Grid(rows, columns) if rows.is_one() || columns.is_one())
    }

    pub fn order(&self) -> BigUint {
        match self {
            Shape::Path(n) | Shape::Cycle(n) => n.clone(),
            Shape::Grid(rows, columns) => rows * columns,
            Shape::Listed(graph) => graph.order.into(),
        }
    }

    /// An edge with both ends in `vertices`, which are sorted.
    pub fn edge_within(&self, vertices: &[BigUint]) -> Option<(BigUint, BigUint)> {
        let inside = |vertex: &BigUint| vertices.binary_search(vertex).is_ok();
        let later = |u: &BigUint| match self {
            Shape::Cycle(n) => vec![(u + 1u32) % n],
            Shape::Grid(_, columns) if (u + 1u32) % columns == BigUint::ZERO => vec![u + columns],
            Shape::Grid(_, columns) => vec![u + columns, u + 1u32],
            Shape::Path(_) | Shape::Listed(_) => vec![u + 1u32],
        };
        match self {
            Shape::Listed(graph) => {
                graph.edges.iter().map(|&(u, v)| (u.into(), v.into())).find(|(u, v)| inside(u) && inside(v))
            }
            _ => vertices.iter().find_map(|u| later(u).into_iter().find(inside).map(|v| (u.clone(), v))),
        }
    }

    /// The graph, edge by edge.
    pub fn graph(&self) -> Result<Graph> {
        let order = self.order().to_usize().filter(|&order| order <= MAX_VERTICES);
        let order =
            order.ok_or_else(|| Error::budget(format!("it has more than {MAX_VERTICES} vertices")))?;
        let edges = match self {
            Shape::Path(_) => (1..order).map(|v| (v - 1, v)).collect(),
            Shape::Cycle(_) => (0..order).map(|v| (v, (v + 1) % order)).collect(),
            Shape::Grid(_, columns) => {
                let columns = columns.to_usize().unwrap_or(usize::MAX);
                let across = (1..order).filter(|v| v % columns != 0).map(|v| (v - 1, v));
                across.chain((columns..order).map(|v| (v - columns, v))).collect()
            }
            Shape::Listed(graph) => graph.edges.clone(),
        };
        Ok(Graph { order, edges })
    }
}
