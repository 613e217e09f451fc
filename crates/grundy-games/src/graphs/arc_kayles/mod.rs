//! Arc-Kayles: pick an edge whose ends are both free, and remove those ends.
//!
//! T. J. Schaefer (1978); A. Dailly, V. Gledel and M. Heinrich, "A generalization of Arc-Kayles", arXiv:1709.05219.
//! Try `arc_kayles(petersen(7,2))`.

mod counters;
mod depth_two;
mod families;
mod free;
mod listed;
mod net;
pub mod rooks;
mod valuation;
pub mod weighted;

use std::sync::Arc;

use grundy_core::{
    Args, Budget, Call, Convention, Data, DynRuleset, Error, Finding, Game, Goal, Isomorphic, Move, Param,
    ProofStatus, Random, Result, Sink, SolveContext, Spec, TameKind, Theorem,
};
use grundy_graphs::{Family, Kind, Shape};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use self::families::Formula;
use self::listed::{Listed, MIRROR};
use self::net::Net;
use crate::boards::cram::{self, Cram};

pub const SPEC: Spec = Spec {
    name: "arc_kayles",
    forms: &["arc_kayles(G)", "arc_kayles(G,chosen=[(u,v),...])"],
    params: &[Param::Required("G"), Param::Optional("chosen")],
    summary: "pick an edge of a graph, and remove its two ends",
    rules: "A move picks an edge of the graph G whose ends are both free. They are then no longer free. `chosen` lists the \
            edges already picked, no two of which may share an end. An edge listed twice counts once, and a loop is an \
            error. The game is the sum of those on the components.",
    example: "arc_kayles(petersen(7,2))",
    theorems: &[
        &families::FAMILIES,
        &MIRROR,
        &GRID,
        &cram::EVEN,
        &cram::MIRROR,
        &cram::STRIP,
        &net::REDUCTIONS,
        &depth_two::SMALL,
        &depth_two::DEPTH_TWO,
        &valuation::PERIODIC,
    ],
    remarks: &[&LINE_GRAPH],
    build,
    sample,
};

const GRID: Theorem = Theorem {
    id: "ak/grid",
    statement: "Arc-Kayles on a grid is Cram, and takes its theorems and its search.",
    status: ProofStatus::Proved,
};

const LINE_GRAPH: Theorem = Theorem {
    id: "ak/line-graph",
    statement: "Arc-Kayles on G is Node Kayles on line_graph(G), and is the weighted game with every weight 1.",
    status: ProofStatus::Proved,
};

type Edge = (BigUint, BigUint);

#[derive(Clone)]
struct ArcKayles {
    shape: Arc<Shape>,
    /// The edges already picked, in increasing order, each with its lesser end first.
    chosen: Arc<[Edge]>,
}

fn build(args: &Args) -> Result<Arc<dyn Game>> {
    let shape = Shape::read(args, args.required("G")?, Kind::Simple)?;
    let chosen = args.get("chosen").map(|arg| arg.read(|data| read_chosen(data, &shape))).transpose()?;
    Ok(Arc::new(ArcKayles { shape: Arc::new(shape), chosen: chosen.unwrap_or_default().into() }))
}

fn read_chosen(data: &Data, shape: &Shape) -> Result<Vec<Edge>> {
    let ends = |edge: &Data| match edge.items("a chosen edge")? {
        [u, v] => Ok([u.clone(), v.clone()]),
        _ => Err(Error::input(format!("a chosen edge has two ends, but {edge} does not"))),
    };
    let ends: Vec<[Data; 2]> = data.items("`chosen`")?.iter().map(ends).collect::<Result<_>>()?;
    let ends = shape.vertices(&ends.concat().into(), "the chosen edges")?;
    let mut chosen: Vec<Edge> = ends.chunks(2).map(|pair| edge(pair[0].clone(), pair[1].clone())).collect();
    chosen.sort_unstable();
    match (!chosen.is_empty()).then(|| shape.missing_edge(&chosen)).transpose()?.flatten().cloned() {
        Some((u, v)) => Err(Error::input(format!("no edge joins {} and {}", shape.label(u), shape.label(v)))),
        None => Ok(chosen),
    }
}

fn edge(u: BigUint, v: BigUint) -> Edge {
    if u < v { (u, v) } else { (v, u) }
}

fn sample(random: Random) -> Call {
    let shape = match random(7) {
        // A half turn maps this board to itself.
        0 => return Call::new(SPEC.name, [Call::new("grid", [3, 4])]).with("chosen", vec![(0, 1), (10, 11)]),
        1 | 2 => Shape::of(&Call::new("grid", [2 + random(1), 2 + random(2)]).into(), Kind::Simple)
            .expect("a grid"),
        _ => grundy_graphs::sample(random, 10),
    };
    let (edges, density) = (shape.neighbours().expect("a small graph").graph().edges, random(1));
    let mut chosen: Vec<(usize, usize)> = Vec::new();
    for (u, v) in edges.iter().copied().filter(|_| random(edges.len() as u64 / 2) < density) {
        if chosen.iter().all(|&(x, y)| ![x, y].contains(&u) && ![x, y].contains(&v)) {
            chosen.push((u, v));
        }
    }
    ArcKayles {
        shape: Arc::new(shape),
        chosen: chosen.into_iter().map(|(u, v)| (u.into(), v.into())).collect(),
    }
    .call()
}

impl ArcKayles {
    fn pick(&self, u: impl Into<BigUint>, v: impl Into<BigUint>) -> Move {
        let (edge, mut chosen) = (edge(u.into(), v.into()), self.chosen.to_vec());
        let text = format!(
            "pick the edge ({},{})",
            self.shape.label(edge.0.clone()),
            self.shape.label(edge.1.clone())
        );
        chosen.insert(chosen.partition_point(|earlier| *earlier < edge), edge);
        Move { text, to: Self { chosen: chosen.into(), ..self.clone() }.call().into() }
    }

    /// The vertices that are not free, of a graph that is small enough to list.
    fn taken(&self) -> impl Iterator<Item = usize> + '_ {
        self.chosen.iter().flat_map(|(u, v)| [u, v]).filter_map(BigUint::to_usize)
    }

    fn net(&self) -> Result<Net> {
        let mut net = Net::new(&*self.shape.graph()?, None);
        self.taken().for_each(|vertex| net.weights[vertex] = BigUint::ZERO);
        Ok(net)
    }

    fn listed(&self) -> Result<Listed> {
        let game = self.clone();
        Ok(Listed::new(self.net()?, move |u, v| game.pick(u, v)))
    }

    /// For a grid, the same position in Cram, and the number of columns.
    fn cram(&self) -> Option<(Cram, usize)> {
        let Family::Grid(rows, columns) = self.shape.family().filter(|_| !self.shape.is_path())? else {
            return None;
        };
        let (game, width) = (self.clone(), columns.to_usize()?);
        let word = move |[(a, b), (c, d)]: [(usize, usize); 2]| game.pick(a * width + b, c * width + d);
        Some((Cram::disguised((rows, columns), self.taken().map(|v| (v / width, v % width)), word)?, width))
    }
}

impl Game for ArcKayles {
    fn call(&self) -> Call {
        let named = |(u, v): &Edge| (self.shape.label(u.clone()), self.shape.label(v.clone()));
        let (call, chosen) =
            (Call::new(SPEC.name, [self.shape.call()]), Vec::from_iter(self.chosen.iter().map(named)));
        if chosen.is_empty() { call } else { call.with("chosen", chosen) }
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        let Some((board, width)) = self.cram() else { return self.listed()?.rules(budget) };
        let (game, fast) = (self.clone(), board.rules(budget)?);
        let edges =
            board.dominoes().into_iter().map(|[(a, b), (c, d)]| (a * width + b, c * width + d)).collect();
        let plain = counters::rules(&self.net()?, edges, Arc::new(move |u, v| game.pick(u, v)))?;
        Ok(Box::new(Isomorphic { plain, fast, by: &GRID }))
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        Formula::of(self, convention)
            .map_or_else(|| self.cram()?.0.theorem(convention), |formula| Some(formula.finding()))
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        match Formula::of(self, goal.convention) {
            Some(formula) => formula.picks_to(goal, &mut |u, v| to(self.pick(u, v))),
            None => self.cram()?.0.moves_to(goal, to),
        }
    }

    fn deduce(&self, convention: Convention, context: &SolveContext) -> Result<Option<Finding>> {
        self.cram()
            .is_none()
            .then(|| self.listed().ok())
            .flatten()
            .map_or(Ok(None), |game| game.deduce(convention, context))
    }

    fn deduce_moves(&self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<&'static Theorem>> {
        self.cram()
            .is_none()
            .then(|| self.listed().ok())
            .flatten()
            .map_or(Ok(None), |game| game.deduce_moves(goal, context, to))
    }

    fn summands(&self) -> Option<Vec<Box<dyn Game>>> {
        self.cram().map_or_else(|| self.listed().ok()?.summands(), |(board, _)| board.summands())
    }

    fn tame_kind(&self) -> Option<TameKind> {
        Formula::of(self, Convention::Misere).map(|_| TameKind::Fickle)
    }

    fn beyond_search(&self) -> bool {
        self.cram().is_some_and(|(board, _)| board.beyond_search())
    }

    fn picture(&self) -> Option<Vec<String>> {
        self.shape.picture(|vertex| self.taken().any(|taken| taken == vertex).then(|| "#".into()))
    }
}
