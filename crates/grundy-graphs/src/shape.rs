//! A graph as its user wrote it. Nothing is listed until a game asks.

use std::collections::HashSet;
use std::sync::Arc;

use grundy_core::{Arg, Args, Budget, Call, Data, Error, ErrorKind, Lease, Result, Scope};
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use crate::names::Names;
use crate::{CONSTRUCTORS, Family, Graph, Neighbours};

/// No graph with more vertices than this is listed edge by edge.
pub const MAX_VERTICES: usize = 100_000;
/// Nor one with more edges than this.
pub const MAX_EDGES: usize = 3_000_000;
/// The limit on both for a game that takes linear time.
const MAX_LARGE: usize = 20_000_000;

/// Whether the pairs of a graph are ordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// They are not.
    Edges,
    /// They are.
    Arcs,
}

/// What a game is played on. A pair may always be listed twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A graph with no loop.
    Simple,
    /// Any graph.
    Looped,
    /// A digraph with no loop and no pair of opposite arcs.
    Oriented,
    /// Any digraph.
    Directed,
}

impl Kind {
    /// Whether it has edges or arcs.
    pub fn direction(self) -> Direction {
        if matches!(self, Kind::Simple | Kind::Looped) { Direction::Edges } else { Direction::Arcs }
    }
}

type Lister = dyn Fn() -> Result<Vec<(usize, usize)>> + Send + Sync;

#[derive(Clone)]
enum Source {
    Family(Family),
    Listed(Arc<Graph>),
    /// It is made from other graphs, whose kind it has. It has at most this many edges.
    Built(BigUint, Arc<Lister>),
}

/// A graph of any size, with the names of its vertices. Inside the program they are 0, 1, 2 and so on.
#[derive(Clone)]
pub struct Shape {
    call: Arc<Call>,
    order: BigUint,
    direction: Direction,
    source: Source,
    pub(crate) names: Arc<Names>,
    /// What its edges and names are paid for with, if they were read.
    _leases: Option<Arc<[Lease]>>,
}

impl Shape {
    fn new(call: Call, order: BigUint, direction: Direction, source: Source) -> Self {
        Self {
            call: Arc::new(call),
            order,
            direction,
            source,
            names: Arc::new(Names::From(0)),
            _leases: None,
        }
    }

    pub(crate) fn of_family(call: &Call, family: Family) -> Self {
        let directed = matches!(family, Family::DirectedPath(_) | Family::DirectedCycle(_));
        let direction = if directed { Direction::Arcs } else { Direction::Edges };
        Self::new(call.clone(), family.order(), direction, Source::Family(family))
    }

    pub(crate) fn of_list(call: Call, graph: Graph, direction: Direction) -> Self {
        Self::new(call, graph.order.into(), direction, Source::Listed(Arc::new(graph)))
    }

    /// A graph with at most `size` edges. `list` is called only if both numbers are within the limits.
    pub(crate) fn built(
        call: &Call,
        (order, size): (BigUint, BigUint),
        direction: Direction,
        list: impl Fn() -> Result<Vec<(usize, usize)>> + Send + Sync + 'static,
    ) -> Self {
        Self::new(call.clone(), order, direction, Source::Built(size, Arc::new(list)))
    }

    pub(crate) fn named(self, names: impl Into<Arc<Names>>) -> Self {
        Self { names: names.into(), ..self }
    }

    pub(crate) fn holding(self, leases: impl Into<Arc<[Lease]>>) -> Self {
        Self { _leases: Some(leases.into()), ..self }
    }

    /// A graph that prints as its list of edges.
    pub fn from_graph(graph: Graph, direction: Direction) -> Self {
        let call = if direction == Direction::Edges { graph.call() } else { graph.directed_call() };
        Self::of_list(call, graph, direction)
    }

    /// The graph that one of these arguments names, if it is of the kind that is needed.
    pub fn read(args: &Args, arg: &Arg, kind: Kind) -> Result<Self> {
        arg.read(|data| Self::within(args.scope, data, kind))
            .inspect(|shape| args.depend_on(shape.call.origin))
    }

    /// As [`read`](Self::read), for a value that was not typed and names no file.
    pub fn of(data: &Data, kind: Kind) -> Result<Self> {
        Self::within(Scope::EMPTY, data, kind)
    }

    /// As [`of`](Self::of), with the files of a scope.
    pub fn within(scope: Scope, data: &Data, kind: Kind) -> Result<Self> {
        let arcs = kind.direction() == Direction::Arcs;
        let (needed, other) = if arcs { ("a digraph", "a graph") } else { ("a graph", "a digraph") };
        let refuse = |found: &str| {
            let hint = match arcs {
                true => "write one as in directed_path(5), digraph(3,[(0,1),(1,2)]) or read(\"file\")",
                false => "write one as in grid(3,4), graph(3,[(0,1),(1,2)]) or read(\"file\")",
            };
            Error::input(format!("{needed} is needed here, not {found}")).with_hint(hint)
        };
        let Data::Call(call) = data else { return Err(refuse(data.kind())) };
        let constructor = CONSTRUCTORS.iter().find(|constructor| constructor.name == call.name);
        let constructor = constructor.ok_or_else(|| refuse(&format!("`{}`", call.name)))?;
        let args = Args::bind(call, constructor.params, constructor.forms)?.within(scope);
        let mut shape = (constructor.build)(&args, kind)?;
        if args.origin() != shape.call.origin {
            Arc::make_mut(&mut shape.call).origin = args.origin();
        }
        if shape.direction != kind.direction() {
            return Err(refuse(other));
        }
        shape.check(kind).map(|()| shape)
    }

    /// What a call makes, as a call that lists it. It is a digraph only if it cannot be a graph.
    pub fn written_out(scope: Scope, call: &Call) -> Result<Call> {
        let read = |kind| Self::within(scope, &call.clone().into(), kind);
        let shape = read(Kind::Looped).or_else(|error| match error.kind() {
            ErrorKind::Input => read(Kind::Directed).map_err(|_| error),
            _ => Err(error),
        })?;
        let graph = shape.graph()?;
        let names = Vec::from_iter((0..graph.order).map(|vertex| shape.label(vertex)));
        let edges = Vec::from_iter(graph.edges.iter().map(|&(u, v)| (names[u].clone(), names[v].clone())));
        let is_numbered = names.iter().enumerate().all(|(vertex, name)| *name == vertex.into());
        let name = if shape.direction == Direction::Edges { "graph" } else { "digraph" };
        Ok(Call::new(name, [if is_numbered { graph.order.into() } else { Data::List(names) }]).and(edges))
    }

    fn check(&self, kind: Kind) -> Result<()> {
        let (Some(graph), Kind::Simple | Kind::Oriented) = (self.listed(), kind) else { return Ok(()) };
        self.refuse_loops(graph)?;
        let mut arcs = HashSet::new();
        for &(u, v) in graph.edges.iter().filter(|_| kind == Kind::Oriented) {
            if arcs.insert((u, v)) && arcs.contains(&(v, u)) {
                let (u, v) = (self.label(u), self.label(v));
                return Err(Error::input(format!(
                    "opposite arcs are not allowed here, but {v} and {u} are joined both ways"
                )));
            }
        }
        Ok(())
    }

    /// `graph` is its own list of edges.
    pub(crate) fn refuse_loops(&self, graph: &Graph) -> Result<()> {
        if let Some(&(v, _)) = graph.edges.iter().find(|(u, v)| u == v) {
            return Err(Error::input(format!(
                "no loop is allowed here, but vertex {} has one",
                self.label(v)
            )));
        }
        Ok(())
    }

    pub(crate) fn direction(&self) -> Direction {
        self.direction
    }

    /// The graph in the notation.
    pub fn call(&self) -> Call {
        (*self.call).clone()
    }

    /// The number of vertices.
    pub fn order(&self) -> &BigUint {
        &self.order
    }

    /// At least the number of edges.
    pub fn size(&self) -> BigUint {
        match &self.source {
            Source::Family(family) => family.size(),
            Source::Listed(graph) => graph.edges.len().into(),
            Source::Built(size, _) => size.clone(),
        }
    }

    /// The named family that it was written as.
    pub fn family(&self) -> Option<&Family> {
        if let Source::Family(family) = &self.source { Some(family) } else { None }
    }

    /// Its edges, if they were given one by one. Those of a file may be past the limits of [`graph`](Self::graph).
    pub fn listed(&self) -> Option<&Arc<Graph>> {
        if let Source::Listed(graph) = &self.source { Some(graph) } else { None }
    }

    /// Whether it is written as a path, or as a grid of one row or column. Its vertices are then in order along it.
    pub fn is_path(&self) -> bool {
        match self.family() {
            Some(Family::Grid(rows, columns)) => rows.is_one() || columns.is_one(),
            family => matches!(family, Some(Family::Path(_))),
        }
    }

    /// The user's name for a vertex, to print in a move or to pass in a call.
    pub fn label(&self, vertex: impl Into<BigUint>) -> Data {
        self.names.label(vertex.into())
    }

    /// The vertex that the user names.
    pub fn vertex(&self, name: &Data) -> Result<BigUint> {
        self.names.vertex(name, &self.order)
    }

    /// The vertices of a list called `what`, in its order. None may be given twice.
    pub fn vertices(&self, list: &Data, what: &str) -> Result<Vec<BigUint>> {
        let mut seen = HashSet::new();
        let vertex = |name: &Data| match self.vertex(name)? {
            vertex if seen.insert(vertex.clone()) => Ok(vertex),
            _ => Err(Error::input(format!("vertex {name} is in {what} twice"))),
        };
        list.items(what)?.iter().map(vertex).collect()
    }

    /// A number for each vertex, from a list in their order or from a dict by their names.
    pub fn weights(&self, given: &Data) -> Result<Vec<BigUint>> {
        let count =
            if let Data::Dict(pairs) = given { pairs.len() } else { given.items("the weights")?.len() };
        if self.order != count.into() {
            return Err(Error::input(format!(
                "each vertex needs one weight: the number of vertices is {}, and of weights {count}",
                self.order
            )));
        }
        let Data::Dict(pairs) = given else {
            return given.items("the weights")?.iter().map(|weight| weight.natural("a weight")).collect();
        };
        let mut weights = vec![BigUint::ZERO; count];
        for (name, weight) in pairs {
            weights[self.vertex(name)?.to_usize().expect("a vertex in range")] =
                weight.natural("a weight")?;
        }
        Ok(weights)
    }

    /// The graph edge by edge, or at once a budget error if it is past the limits.
    pub fn graph(&self) -> Result<Arc<Graph>> {
        self.graph_within(MAX_VERTICES, MAX_EDGES)
    }

    /// As [`graph`](Self::graph), with the far larger limits of a game that takes linear time.
    pub fn large_graph(&self, budget: &Budget) -> Result<Arc<Graph>> {
        if let Some(graph) = self.listed() {
            return Ok(graph.clone());
        }
        let size = self.size().to_usize().filter(|&size| size <= MAX_LARGE).unwrap_or(0);
        let _room = budget.lease(size * size_of::<(usize, usize)>())?;
        self.graph_within(MAX_LARGE, MAX_LARGE)
    }

    fn graph_within(&self, vertices: usize, edges: usize) -> Result<Arc<Graph>> {
        let past =
            |limit: usize, what: &str| Error::budget(format!("the graph has more than {limit} {what}"));
        let order = self.order.to_usize().filter(|&order| order <= vertices);
        let order = order.ok_or_else(|| past(vertices, "vertices"))?;
        if self.size() > edges.into() {
            return Err(past(edges, "edges"));
        }
        Ok(match &self.source {
            Source::Listed(graph) => graph.clone(),
            Source::Family(family) => Arc::new(Graph { order, edges: family.edges() }),
            Source::Built(_, list) => Arc::new(Graph { order, edges: list()? }),
        })
    }

    /// As [`graph`](Self::graph), without directions, loops or repeats. It is worked out at each call.
    pub fn neighbours(&self) -> Result<Neighbours> {
        Ok(self.graph()?.neighbours())
    }

    /// The first of these pairs of vertices that no edge joins.
    pub fn missing_edge<'a>(
        &self,
        pairs: &'a [(BigUint, BigUint)],
    ) -> Result<Option<&'a (BigUint, BigUint)>> {
        if let Some(family) = self.family() {
            return Ok(pairs.iter().find(|(u, v)| !family.adjacent(u, v)));
        }
        let (neighbours, small) =
            (self.neighbours()?, |v: &BigUint| v.to_usize().expect("a vertex in range"));
        Ok(pairs.iter().find(|(u, v)| !neighbours.adjacent(small(u), small(v))))
    }

    /// An edge or arc with both ends in `vertices`, which increase.
    pub fn edge_within(&self, vertices: &[BigUint]) -> Result<Option<(BigUint, BigUint)>> {
        /// Among more vertices than this, trying every pair takes longer than listing the graph.
        const FEW: usize = 1000;
        let find = |family: &Family, reach: usize| {
            let later = |i: usize| vertices[i + 1..].iter().take(reach).chain(vertices.last());
            let mut pairs = vertices.iter().enumerate().flat_map(|(i, u)| later(i).map(move |v| (u, v)));
            pairs.find(|(u, v)| family.adjacent(u, v)).map(|(u, v)| (u.clone(), v.clone()))
        };
        match self.family() {
            _ if vertices.len() < 2 => Ok(None),
            Some(family) if self.is_path() || matches!(family, Family::Cycle(_)) => Ok(find(family, 1)),
            Some(family) if vertices.len() <= FEW => Ok(find(family, FEW)),
            _ => {
                let inside = |vertex: usize| vertices.binary_search(&vertex.into()).is_ok();
                let edge = self.graph()?.edges.iter().copied().find(|&(u, v)| inside(u) && inside(v));
                Ok(edge.map(|(u, v)| (u.into(), v.into())))
            }
        }
    }

    /// For a small grid or chessboard, its rows, where each vertex is drawn by `mark` or else by its number.
    pub fn picture(&self, mark: impl Fn(usize) -> Option<String>) -> Option<Vec<String>> {
        let (Family::Grid(rows, columns) | Family::Queen(rows @ columns)) = self.family()? else {
            return None;
        };
        let [rows, columns] =
            [rows, columns].map(|side| side.to_usize().filter(|side| (1..=20).contains(side)));
        let (rows, columns) = (rows?, columns?);
        let cells: Vec<String> =
            (0..rows * columns).map(|v| mark(v).unwrap_or_else(|| v.to_string())).collect();
        let width = cells.iter().map(String::len).chain([(cells.len() - 1).to_string().len()]).max()?;
        let line =
            |row: &[String]| row.iter().map(|cell| format!("{cell:>width$}")).collect::<Vec<_>>().join(" ");
        Some(cells.chunks(columns).map(line).collect())
    }
}
