//! Node Kayles: pick a free vertex, and remove it with its neighbours.
//!
//! T. J. Schaefer, "On the complexity of some two-person perfect-information games" (1978).
//! Try `node_kayles(grid(3,8))` or `queens(8)`.

mod families;
mod free;
mod line;
mod listed;
mod mirror;
mod modules;
mod twins;

use std::sync::Arc;

use grundy_core::{
    Args, Budget, Call, Convention, Data, DynRuleset, Error, Finding, Game, Goal, Move, Param, ProofStatus,
    Random, Result, Sink, SolveContext, Spec, Theorem,
};
use grundy_graphs::{Family, Kind, Shape};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

pub use self::line::Line;
pub use self::listed::Listed;
pub use self::mirror::has_mirror;

pub const SPEC: Spec = Spec {
    name: "node_kayles",
    forms: &["node_kayles(G)", "node_kayles(G,chosen=[...])"],
    params: &[Param::Required("G"), Param::Optional("chosen")],
    summary: "pick a vertex of a graph, and remove it with its neighbours",
    rules: "A move picks a free vertex of the graph G. That vertex and its neighbours are then no longer free. `chosen` \
            lists the vertices already picked, which must be distinct and not adjacent. An edge listed twice counts once, \
            and a loop is an error. The game is the sum of those on the components.",
    example: "node_kayles(grid(3,8))",
    theorems: &[&line::PATH, &line::CYCLE, &mirror::MIRROR, &twins::TWINS, &modules::MODULES],
    remarks: &[&HEAP, &TWO_ROWS, &FOUR_ROWS],
    build: |args| build(args, Shape::read(args, args.required("G")?, Kind::Simple)?, false),
    sample: |random| sample(grundy_graphs::sample(random, 12), false, random),
};

pub const QUEENS: Spec = Spec {
    name: "queens",
    forms: &["queens(n)", "queens(n,chosen=[...])"],
    params: &[Param::Required("n"), Param::Optional("chosen")],
    summary: "place a queen where no other attacks it",
    rules: "A move puts a queen on an n by n board, in a row, a column and two diagonals that hold no queen. Row i, column \
            j is square i*n+j, all counted from 0, and `chosen` lists the squares of the queens already placed. It is Node \
            Kayles on queen_graph(n).",
    example: "queens(8)",
    theorems: &[&line::PATH, &line::CYCLE, &mirror::MIRROR, &twins::TWINS, &modules::MODULES],
    remarks: &[],
    build: |args| build(args, board(args.natural("n")?), true),
    sample: |random| sample(board((random(6).max(random(6))).into()), true, random),
};

// Let h be a power of two. By induction, the options of each smaller power have values below it. So H(h-1) has the
// value h - 1, and its options have all the values below that, and none from h on. A move in one side of a join removes
// the other. So the options of H(h) are those of H(h-1), alone or beside one vertex, and H(h-1) itself: all the values
// below h.
const HEAP: Theorem = Theorem {
    id: "nk/heap",
    statement: "The normal value of node_kayles(heap_graph(h)) is h. So a graph G has the value h exactly when \
                union(G,heap_graph(h)) is a P-position.",
    status: ProofStatus::Derived,
};

const TWO_ROWS: Theorem = Theorem {
    id: "nk/two-rows",
    statement: "The normal value of grid(2,n) is n mod 2.",
    status: ProofStatus::Observed("n <= 20"),
};

const FOUR_ROWS: Theorem = Theorem {
    id: "nk/four-rows",
    statement: "The normal value of grid(4,n) is 0.",
    status: ProofStatus::Observed("n <= 13"),
};

#[derive(Clone)]
struct NodeKayles {
    shape: Arc<Shape>,
    /// The vertices already picked, in increasing order.
    chosen: Arc<[BigUint]>,
    /// It is written as `queens`.
    queens: bool,
}

fn board(side: BigUint) -> Shape {
    Shape::of(&Call::new("queen_graph", [side]).into(), Kind::Simple).expect("a board")
}

fn build(args: &Args, shape: Shape, queens: bool) -> Result<Arc<dyn Game>> {
    let read = |data: &Data| {
        let mut chosen = shape.vertices(data, "`chosen`")?;
        chosen.sort_unstable();
        match shape.edge_within(&chosen)?.map(|(u, v)| (shape.label(u), shape.label(v))) {
            Some((u, v)) if queens => {
                Err(Error::input(format!("the queens on {u} and {v} attack each other")))
            }
            Some((u, v)) => Err(Error::input(format!("the chosen vertices {u} and {v} are adjacent"))),
            None => Ok(chosen),
        }
    };
    let chosen = args.get("chosen").map(|arg| arg.read(read)).transpose()?.unwrap_or_default();
    Ok(Arc::new(NodeKayles { shape: Arc::new(shape), chosen: chosen.into(), queens }))
}

fn sample(shape: Shape, queens: bool, random: Random) -> Call {
    let (order, density) = (shape.order().to_u64().expect("a small graph"), random(1));
    let mut chosen = Vec::new();
    for vertex in (0..order).filter(|_| random(5 + order / 4) < density) {
        chosen.push(vertex.into());
        if shape.edge_within(&chosen) != Ok(None) {
            chosen.pop();
        }
    }
    NodeKayles { shape: Arc::new(shape), chosen: chosen.into(), queens }.call()
}

impl NodeKayles {
    fn side(&self) -> Option<&BigUint> {
        if let (true, Some(Family::Queen(side))) = (self.queens, self.shape.family()) {
            Some(side)
        } else {
            None
        }
    }

    fn pick(&self, vertex: BigUint) -> Move {
        let text = match self.side() {
            Some(n) => {
                format!("put a queen on square {vertex} (row {}, column {})", &vertex / n, &vertex % n)
            }
            None => format!("pick vertex {}", self.shape.label(vertex.clone())),
        };
        let mut chosen = self.chosen.to_vec();
        chosen.insert(chosen.partition_point(|earlier| *earlier < vertex), vertex);
        Move { text, to: Self { chosen: chosen.into(), ..self.clone() }.call().into() }
    }

    /// The free vertices, and the game on them.
    fn listed(&self) -> Result<(Arc<[usize]>, Listed)> {
        let graph = self.shape.neighbours()?;
        let mut is_free = vec![true; graph.order()];
        for vertex in self.chosen.iter().filter_map(BigUint::to_usize) {
            graph[vertex].iter().chain([&vertex]).for_each(|&taken| is_free[taken] = false);
        }
        let free: Arc<[usize]> = (0..graph.order()).filter(|&vertex| is_free[vertex]).collect();
        let graph = if self.chosen.is_empty() { graph } else { graph.induced(&free) };
        let (game, vertices) = (self.clone(), free.clone());
        Ok((free, Listed::new(graph, move |place| game.pick(vertices[place].into()))))
    }
}

impl Game for NodeKayles {
    fn call(&self) -> Call {
        let call = match self.side() {
            Some(side) => Call::new(QUEENS.name, [side.clone()]),
            None => Call::new(SPEC.name, [self.shape.call()]),
        };
        let chosen: Vec<Data> = self.chosen.iter().map(|vertex| self.shape.label(vertex.clone())).collect();
        if chosen.is_empty() { call } else { call.with("chosen", chosen) }
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        self.listed()?.1.rules(budget)
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        families::theorem(self, convention)
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        families::picks_to(self, goal, &mut |vertex| to(self.pick(vertex)))
    }

    fn deduce(&self, convention: Convention, context: &SolveContext) -> Result<Option<Finding>> {
        self.listed().map_or(Ok(None), |(_, game)| game.deduce(convention, context))
    }

    fn deduce_moves(&self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<&'static Theorem>> {
        self.listed().map_or(Ok(None), |(_, game)| game.deduce_moves(goal, context, to))
    }

    fn summands(&self) -> Option<Vec<Box<dyn Game>>> {
        self.listed().ok()?.1.summands()
    }

    fn beyond_search(&self) -> bool {
        families::centre(self).is_some() && *self.shape.order() > 200u32.into()
    }

    fn picture(&self) -> Option<Vec<String>> {
        // The first try is cheap, and fails for any graph that is too large to draw.
        self.shape.picture(|_| None)?;
        let (free, _) = self.listed().ok()?;
        let chosen = if self.queens { "Q" } else { "*" };
        self.shape.picture(|vertex| {
            let mark = if self.chosen.contains(&vertex.into()) { chosen } else { "-" };
            free.binary_search(&vertex).is_err().then(|| mark.into())
        })
    }
}
