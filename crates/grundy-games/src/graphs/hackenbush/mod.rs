//! Green Hackenbush: cut an edge, and whatever loses its hold on the ground falls.
//!
//! Winning Ways, chapter 7. Try `hackenbush(grid(5,5),ground=[0])`.

mod fusion;

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::Param::{Optional, Required};
use grundy_core::{
    Algorithm, Args, Bits, Budget, Call, Convention, Data, DynRuleset, Error, Flow, Game, Goal, Move,
    ProofStatus, Random, Result, Ruleset, Sink, SolveContext, Source, Spec, Theorem, Value, WithBits,
    WithStart, with_bits,
};
use grundy_graphs::{Direction, Graph, Kind, Shape};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use self::fusion::Fusion;

pub const SPEC: Spec = Spec {
    name: "hackenbush",
    forms: &["hackenbush(G,ground=[0])", "hackenbush(G,ground=[0],cut=[(u,v),...])"],
    params: &[Required("G"), Required("ground"), Optional("cut")],
    summary: "cut an edge of a graph that stands on the ground",
    rules: "Some vertices of the graph G are on the ground. A move cuts an edge, and every edge that then has no path to \
            the ground falls. Loops and repeated edges count. `cut` lists the edges already cut.",
    example: "hackenbush(grid(5,5),ground=[0])",
    theorems: &[&FUSION],
    remarks: &[],
    build,
    sample,
};

const FUSION: Theorem = Theorem {
    id: "hackenbush/fusion",
    statement: "The vertices of a cycle may be merged, the ground being one vertex. A loop is then worth 1, and a bridge 1 \
                more than the XOR of all that it holds up.",
    status: ProofStatus::Proved,
};

type Edge = (usize, usize);

#[derive(Clone)]
struct Hackenbush {
    shape: Shape,
    ground: Vec<BigUint>,
    /// The lesser end of each comes first.
    cut: Vec<Edge>,
}

fn ordered((u, v): Edge) -> Edge {
    (u.min(v), u.max(v))
}

fn build(args: &Args) -> Result<Arc<dyn Game>> {
    let shape = Shape::read(args, args.required("G")?, Kind::Looped)?;
    let ground = args.required("ground")?.read(|list| shape.vertices(list, "ground"))?;
    let mut game = Hackenbush { shape, ground, cut: Vec::new() };
    if let Some(cut) = args.get("cut") {
        cut.read(|list| {
            for edge in list.items("cut")? {
                let [u, v] = edge.items("an edge")? else {
                    return Err(Error::input("an edge is a pair such as (0,1)"));
                };
                let end =
                    |name: &Data| Ok::<_, Error>(game.shape.vertex(name)?.to_usize().unwrap_or(usize::MAX));
                let edge = ordered((end(u)?, end(v)?));
                game.cut.push(edge);
            }
            game.status().map(drop)
        })?;
    }
    Ok(Arc::new(game))
}

fn sample(random: Random) -> Call {
    let order = 1 + random(6) as usize;
    let edges = (0..random(9))
        .map(|_| (random(order as u64 - 1) as usize, random(order as u64 - 1) as usize))
        .collect();
    let ground = (0..order).filter(|&vertex| random(4) < [4, 1][vertex.min(1)]).map(BigUint::from).collect();
    Hackenbush { shape: Shape::from_graph(Graph { order, edges }, Direction::Edges), ground, cut: Vec::new() }
        .call()
}

/// The edges that have not been cut.
struct Picture {
    /// In increasing order.
    edges: Vec<Edge>,
    /// Their ends, where all the ground is vertex 0 and any other is one more than its number.
    ends: Vec<Edge>,
    order: usize,
}

impl Picture {
    /// Whether the edge is a copy of the one before, so that cutting it is no new move.
    fn repeats(&self, edge: usize) -> bool {
        edge > 0 && self.edges[edge] == self.edges[edge - 1]
    }
}

impl Hackenbush {
    fn name(&self, (u, v): Edge) -> Data {
        (self.shape.label(u), self.shape.label(v)).into()
    }

    fn graph(&self) -> Result<Arc<Graph>> {
        self.shape.listed().cloned().map_or_else(|| self.shape.graph(), Ok)
    }

    fn status(&self) -> Result<Picture> {
        let graph = self.graph()?;
        let (mut edges, mut cut): (Vec<_>, _) =
            (graph.edges.iter().copied().map(ordered).collect(), self.cut.clone());
        edges.sort_unstable();
        cut.sort_unstable();
        let mut cut = cut.into_iter().peekable();
        edges.retain(|edge| cut.next_if_eq(edge).is_none());
        if let Some(edge) = cut.next() {
            return Err(Error::input(format!("there is no edge {} left to cut", self.name(edge))));
        }
        let mut ground: Vec<_> = self.ground.iter().filter_map(BigUint::to_usize).collect();
        ground.sort_unstable();
        let end = |vertex: usize| if ground.binary_search(&vertex).is_ok() { 0 } else { vertex + 1 };
        let ends: Vec<_> = edges.iter().map(|&(u, v)| (end(u), end(v))).collect();
        let order = 1 + ends.iter().map(|&(u, v)| u.max(v)).max().unwrap_or(0);
        Ok(Picture { edges, ends, order })
    }

    fn without(&self, edges: impl IntoIterator<Item = Edge>) -> Call {
        Self { cut: self.cut.iter().copied().chain(edges).collect(), ..self.clone() }.call()
    }

    fn cutting(&self, edge: Edge) -> Move {
        Move { text: format!("cut the edge {}", self.name(edge)), to: self.without([edge]).into() }
    }
}

/// A position is the set of the edges that stand.
struct Cutting<B> {
    game: Hackenbush,
    picture: Picture,
    /// For each edge, those that share with it an end that is not on the ground.
    touching: Vec<B>,
    grounded: B,
}

impl<B: Bits> Cutting<B> {
    /// The edges that are joined to some of `seeds` above the ground.
    fn joined(&self, edges: B, seeds: B) -> B {
        let (mut reached, mut fresh) = (seeds & edges, seeds & edges);
        while !fresh.is_empty() {
            fresh = fresh.members().fold(B::EMPTY, |near, edge| near | self.touching[edge as usize])
                & edges
                & !reached;
            reached = reached | fresh;
        }
        reached
    }

    fn cuts(&self, edges: B) -> impl Iterator<Item = u32> {
        edges.members().filter(move |&edge| !self.picture.repeats(edge as usize) || !edges.has(edge - 1))
    }
}

impl<B: Bits> Ruleset for Cutting<B> {
    type Pos = B;

    fn moves(&self, &edges: &B, to: &mut impl FnMut(&[B]) -> Flow) -> Flow {
        self.cuts(edges).try_for_each(|edge| to(&[self.joined(edges & !B::only(edge), self.grounded)]))
    }

    fn show(&self, edges: &B) -> Call {
        let all = self.picture.edges.iter().zip(0..);
        self.game.without(all.filter(|&(_, place)| !edges.has(place)).map(|(&edge, _)| edge))
    }

    fn split(&self, mut edges: B, part: &mut impl FnMut(B)) {
        while !edges.is_empty() {
            let plant = self.joined(edges, B::only(edges.lowest()));
            edges = edges & !plant;
            part(plant);
        }
    }

    fn effort(&self, edges: &B) -> f32 {
        (edges.count().min(100) as f32).exp2()
    }
}

struct Search(Hackenbush, Picture);

impl WithBits for Search {
    type Output = Box<dyn DynRuleset>;

    fn with<B: Bits>(self) -> Box<dyn DynRuleset> {
        let Search(game, picture) = self;
        let at = |vertex: usize| {
            B::of(
                (0..)
                    .zip(&picture.ends)
                    .filter(|(_, ends)| [ends.0, ends.1].contains(&vertex))
                    .map(|edge| edge.0),
            )
        };
        let above = |vertex: usize| if vertex == 0 { B::EMPTY } else { at(vertex) };
        let (touching, grounded) = (picture.ends.iter().map(|&(u, v)| above(u) | above(v)).collect(), at(0));
        let rules = Arc::new(Cutting { game, picture, touching, grounded });
        let start = rules.joined(B::below(rules.picture.edges.len() as u32), grounded);
        Box::new(WithStart::<Cutting<B>>::new(rules.clone(), start).narrated(move |index, _| {
            rules.game.cutting(rules.picture.edges[rules.cuts(start).nth(index).expect("a move") as usize])
        }))
    }
}

impl Game for Hackenbush {
    fn call(&self) -> Call {
        let ground: Vec<_> = self.ground.iter().map(|vertex| self.shape.label(vertex.clone())).collect();
        let call = Call::new(SPEC.name, [self.shape.call()]).with("ground", ground);
        let cut: Vec<_> = self.cut.iter().map(|&edge| self.name(edge)).collect();
        if cut.is_empty() { call } else { call.with("cut", cut) }
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn DynRuleset>> {
        let picture = self.status()?;
        with_bits(picture.edges.len(), "edges", Search(self.clone(), picture))
    }

    fn algorithms(&self, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        if convention == Convention::Normal { vec![Box::new(self)] } else { Vec::new() }
    }
}

impl Algorithm for &Hackenbush {
    fn cost(&self, _: &SolveContext) -> Result<u64> {
        Ok(self.graph()?.edges.len() as u64)
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        let picture = self.status()?;
        let value = Fusion::new(&picture.ends, picture.order, context.budget)?.survey(None)?.value();
        Ok(Some((Value::new(value), Source::Theorem(&FUSION))))
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        let picture = self.status()?;
        if let Some(value) = goal.value.integer().to_usize() {
            Fusion::new(&picture.ends, picture.order, context.budget)?.cuts_to(value, &mut |edge| {
                if picture.repeats(edge) { Continue(()) } else { to(self.cutting(picture.edges[edge])) }
            })?;
        }
        Ok(Some(Source::Theorem(&FUSION)))
    }
}
