//! Convexity games: choose vertices until their interval, or their hull, is the whole graph.
//!
//! Araújo, Brito, Folz, de Freitas and Sampaio, "Graph convexity impartial games: complexity and winning strategies"
//! (2024). Try `hull_game(grid(3,4))` or `closed_hull_game(pendant_path(201,64))`.

mod classes;
mod cycle;
mod extreme;
mod families;
mod forest;
mod keyed;
mod ledger;
mod nimbers;
mod officers;
mod plain;
mod space;
mod specs;
mod tame;

use std::sync::{Arc, OnceLock};

use grundy_core::{
    Algorithm, Budget, Call, Convention, Data, DynRuleset, Finding, Game, Goal, Move, Result, Sink,
    SolveContext, TameKind, Theorem,
};
use grundy_graphs::{Component, Course, Direction, Kind, Neighbours, Shape};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use self::extreme::{EXTREME, Extremes, GEOMETRY};
use self::families::Formula;
pub use self::specs::{CLOSED_HULL, CLOSED_INTERVAL, HULL, INTERVAL};

/// Which paths between two chosen vertices are covered.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Convexity {
    /// The shortest ones.
    Geodesic,
    /// The chordless ones.
    Monophonic,
    /// Those of three vertices.
    P3,
    /// The chordless ones of three vertices.
    P3Star,
}

impl Convexity {
    const ALL: [Self; 4] = [Self::Geodesic, Self::Monophonic, Self::P3, Self::P3Star];

    fn name(self) -> &'static str {
        ["geodesic", "monophonic", "p3", "p3*"][self as usize]
    }

    /// Whether only the common neighbours of two vertices can lie between them.
    fn is_local(self) -> bool {
        matches!(self, Self::P3 | Self::P3Star)
    }
}

/// One of the four games.
#[derive(Clone, Copy)]
struct Variant {
    /// The cover is the hull, and not the interval.
    hull: bool,
    /// A covered vertex may not be chosen.
    closed: bool,
}

#[derive(Clone)]
struct Position {
    variant: Variant,
    convexity: Convexity,
    shape: Arc<Shape>,
    /// In increasing order.
    chosen: Arc<[BigUint]>,
    /// For a component: the position that it is a part of, and its vertices there.
    whole: Option<Arc<(Position, Vec<usize>)>>,
    geometry: OnceLock<Option<Arc<Extremes>>>,
}

impl Position {
    fn new(variant: Variant, convexity: Convexity, shape: Shape, mut chosen: Vec<BigUint>) -> Self {
        chosen.sort_unstable();
        let (shape, chosen) = (Arc::new(shape), chosen.into());
        Self { variant, convexity, shape, chosen, whole: None, geometry: OnceLock::new() }
    }

    /// The same game with other vertices chosen.
    fn call_with(&self, chosen: impl IntoIterator<Item = impl Into<BigUint>>) -> Call {
        let mut call = Call::new(self.variant.name(), [self.shape.call()]);
        if self.convexity != Convexity::Geodesic {
            call = call.with("convexity", self.convexity.name());
        }
        let chosen: Vec<Data> = chosen.into_iter().map(|vertex| self.shape.label(vertex)).collect();
        if chosen.is_empty() { call } else { call.with("chosen", chosen) }
    }

    fn is_chosen(&self, vertex: &BigUint) -> bool {
        self.chosen.binary_search(vertex).is_ok()
    }

    fn chosen_with(&self, vertex: BigUint) -> Vec<BigUint> {
        let mut chosen = self.chosen.to_vec();
        chosen.insert(chosen.partition_point(|earlier| *earlier < vertex), vertex);
        chosen
    }

    /// The chosen vertices of a graph that is small enough to list.
    fn chosen_listed(&self) -> impl Iterator<Item = usize> + '_ {
        self.chosen.iter().map(|vertex| vertex.to_usize().expect("a vertex of a listed graph"))
    }

    /// Whether each vertex of a listed graph is chosen.
    fn marks(&self, graph: &Neighbours) -> Vec<bool> {
        let mut marks = vec![false; graph.order()];
        self.chosen_listed().for_each(|vertex| marks[vertex] = true);
        marks
    }

    fn choose(&self, vertex: BigUint) -> Move {
        if let Some((whole, vertices)) = self.whole.as_deref() {
            return whole.choose(vertices[vertex.to_usize().expect("a vertex of a component")].into());
        }
        let text = format!("choose vertex {}", self.shape.label(vertex.clone()));
        Move { text, to: self.call_with(self.chosen_with(vertex)).into() }
    }

    fn geometry(&self) -> Option<&Extremes> {
        self.geometry.get_or_init(|| Extremes::of_geometry(self).map(Arc::new)).as_deref()
    }

    /// A path or a cycle is renumbered along its length, so that the formulas apply to it.
    fn component(&self, graph: &Neighbours, Component { vertices, course }: Component) -> Box<dyn Game> {
        let family = |name| {
            Shape::of(&Call::new(name, [vertices.len()]).into(), Kind::Simple).expect("a path or a cycle")
        };
        let shape = match course {
            Some(Course::Path) => family("path"),
            Some(Course::Cycle) => family("cycle"),
            None => Shape::from_graph(graph.induced(&vertices).graph(), Direction::Edges),
        };
        let chosen = (0..vertices.len()).filter(|&place| self.is_chosen(&vertices[place].into()));
        let part = Self::new(self.variant, self.convexity, shape, chosen.map(Into::into).collect());
        Box::new(Self { whole: Some(Arc::new((self.clone(), vertices))), ..part })
    }
}

impl Game for Position {
    fn call(&self) -> Call {
        self.call_with(self.chosen.iter().cloned())
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        plain::rules(self, budget)
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        Some(match Formula::of(self) {
            Some(formula) => formula.theorem(convention).gives(formula.value().under(convention)),
            None => GEOMETRY.gives(self.geometry()?.value().under(convention)),
        })
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        let choose = &mut |vertex| to(self.choose(vertex));
        if let Some(formula) = Formula::of(self) {
            let _ = formula.choices_to(goal, choose);
            return Some(formula.theorem(goal.convention));
        }
        let _ = self.geometry()?.choices_to(goal, choose);
        Some(&GEOMETRY)
    }

    fn deduce(&self, convention: Convention, context: &SolveContext) -> Result<Option<Finding>> {
        let extremes = Extremes::that_cover(self, context.budget)?;
        Ok(extremes.map(|extremes| EXTREME.gives(extremes.value().under(convention))))
    }

    fn deduce_moves(&self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<&'static Theorem>> {
        let Some(extremes) = Extremes::that_cover(self, context.budget)? else { return Ok(None) };
        let _ = extremes.choices_to(goal, &mut |vertex| to(self.choose(vertex)));
        Ok(Some(&EXTREME))
    }

    fn summands(&self) -> Option<Vec<Box<dyn Game>>> {
        if !self.variant.closed || self.whole.is_some() {
            return None;
        }
        let graph = self.shape.neighbours().ok()?;
        let components = graph.components(|_| true);
        let whole = matches!(components[..], [Component { course: None, .. }]);
        (!whole).then(|| components.into_iter().map(|part| self.component(&graph, part)).collect())
    }

    fn tame_kind(&self) -> Option<TameKind> {
        let fickle = match Formula::of(self) {
            Some(formula) => formula.value().fickle,
            None if self.variant.closed => forest::Forest::of(self)?.is_fickle(),
            None => self.geometry()?.value().fickle,
        };
        Some(if fickle { TameKind::Fickle } else { TameKind::Firm })
    }

    fn algorithms(&self, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        let forest = forest::Forest::of(self).map(|forest| ledger::algorithm(self, forest, convention));
        let row = officers::Row::of(self, convention).map(|row| ledger::algorithm(self, row, convention));
        forest.into_iter().chain(row).collect()
    }

    fn picture(&self) -> Option<Vec<String>> {
        self.shape.picture(|vertex| self.is_chosen(&vertex.into()).then(|| "*".into()))
    }
}
