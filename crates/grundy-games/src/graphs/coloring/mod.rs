//! Colouring games: give a blank vertex a colour, so that the whole colouring stays legal.
//!
//! G. Beaulieu, K. Burke and É. Duchêne, "Impartial coloring games", Theoret. Comput. Sci. 485 (2013).
//! Try `proper_coloring(pendant_path(13,5))` or `blue_red_coloring(directed_path(523))`.

mod blue_red;
mod board;
mod legal;
mod many;
mod mirror;
mod oriented;
mod pairs;
mod parts;
mod pendant;
mod pendant_table;
mod read;
mod runs;
mod search;
mod sequential;
mod specs;
mod weak;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use grundy_core::{
    Algorithm, Budget, Call, Convention, Data, DynRuleset, Finding, Flow, Game, Goal, Isomorphic, Move,
    Result, Sink, SolveContext, TameKind, Theorem,
};
use grundy_graphs::Shape;
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use self::board::{Board, Rule};
use self::pendant::Pendant;
use self::runs::Runs;
pub use self::specs::{BLUE_RED, DISTANCE, ORIENTED, PROPER, SEQUENTIAL, WEAK};

/// Receives moves, each as a vertex and a colour.
type Brush<'a> = &'a mut dyn FnMut(BigUint, BigUint) -> Flow;

/// Words a move in a part as a move in the whole.
type Host = Arc<dyn Fn(usize, BigUint) -> Move + Send + Sync>;

#[derive(Clone)]
struct Coloring {
    rule: Rule,
    shape: Arc<Shape>,
    k: BigUint,
    /// The distance within which colours must differ. It is 1 but in distance colouring.
    d: BigUint,
    /// The order of a sequential game, if one is given.
    order: Option<Arc<[usize]>>,
    colors: Arc<BTreeMap<BigUint, BigUint>>,
    /// It is listed at the first use, and does not depend on `colors`.
    board: Arc<OnceLock<Result<Arc<Board>>>>,
    host: Option<Host>,
}

/// The numbers from `from` up to `end`.
fn span(from: BigUint, end: &BigUint) -> impl Iterator<Item = BigUint> {
    std::iter::successors(Some(from), |number| Some(number + 1u32)).take_while(move |number| number < end)
}

/// The value of a game whose every play has an odd length, or an even one.
fn parity(odd: bool, convention: Convention) -> u32 {
    u32::from(odd) ^ convention.terminal_value()
}

/// A vertex of a listed graph.
fn index(vertex: &BigUint) -> usize {
    vertex.to_usize().expect("a vertex of a listed graph")
}

impl Coloring {
    fn blank(rule: Rule, shape: Shape, k: BigUint) -> Self {
        let (colors, board) = Default::default();
        Self { rule, shape: Arc::new(shape), k, d: BigUint::one(), order: None, colors, board, host: None }
    }

    fn with_colors<V: Into<BigUint>, C: Into<BigUint>>(
        &self,
        colors: impl IntoIterator<Item = (V, C)>,
    ) -> Self {
        let colors = colors.into_iter().map(|(vertex, colour)| (vertex.into(), colour.into())).collect();
        Self { colors: Arc::new(colors), ..self.clone() }
    }

    fn after(&self, vertex: BigUint, colour: BigUint) -> Self {
        self.with_colors((*self.colors).clone().into_iter().chain([(vertex, colour)]))
    }

    fn paint(&self, vertex: BigUint, colour: BigUint) -> Move {
        if let Some(host) = &self.host {
            return host(index(&vertex), colour);
        }
        let name = self.shape.label(vertex.clone());
        let text = match self.rule {
            Rule::BlueRed => format!("colour vertex {name} {}", if colour.is_one() { "blue" } else { "red" }),
            _ => format!("give vertex {name} colour {colour}"),
        };
        Move { text, to: self.after(vertex, colour).call().into() }
    }

    /// Whether the one rule is that vertices within distance `d` differ.
    fn keeps_apart(&self) -> bool {
        matches!(self.rule, Rule::Proper | Rule::Distance)
    }

    /// Whether it is proper colouring, under either name, with this many colours.
    fn is_proper(&self, k: u32) -> bool {
        self.keeps_apart() && self.d.is_one() && self.k == k.into()
    }

    /// Whether a recursion of its own gives the normal value, so that it is best left whole.
    fn has_recursion(&self) -> bool {
        Pendant::of(self).is_some() || blue_red::Stretches::of(self).is_some()
    }
}

impl Game for Coloring {
    fn call(&self) -> Call {
        let mut call = Call::new(specs::name(self.rule), [self.shape.call()]);
        if !matches!(self.rule, Rule::BlueRed | Rule::Weak) {
            call = call.with("k", self.k.clone());
        }
        if self.rule == Rule::Distance {
            call = call.with("d", self.d.clone());
        }
        if let Some(order) = &self.order {
            call = call.with("order", order.iter().map(|&v| self.shape.label(v)).collect::<Vec<_>>());
        }
        let colors =
            self.colors.iter().map(|(v, colour)| (self.shape.label(v.clone()), colour.clone().into()));
        if self.colors.is_empty() { call } else { call.with("colors", Data::Dict(colors.collect())) }
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        let plain = search::rules(self, budget)?;
        let Some(by) = pairs::theorem(self) else { return Ok(plain) };
        Ok(Box::new(Isomorphic { plain, fast: pairs::whole(self)?.rules(budget)?, by }))
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        (Runs::of(self).map(|runs| runs.theorem.gives(runs.value(convention))))
            .or_else(|| pendant_table::theorem(self, convention))
            .or_else(|| many::theorem(self, convention))
            .or_else(|| weak::theorem(self, convention))
            .or_else(|| sequential::theorem(self, convention))
            .or_else(|| pairs::one_colour(self, convention))
            .or_else(|| mirror::theorem(self, convention))
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        let brush: Brush = &mut |vertex, colour| to(self.paint(vertex, colour));
        if let Some(runs) = Runs::of(self) {
            let _ = runs.moves_to(goal.value.integer(), goal.convention, brush);
            return Some(runs.theorem);
        }
        many::moves_to(self, goal, brush)
            .or_else(|| weak::moves_to(self, goal, brush))
            .or_else(|| pairs::one_colour_moves(self, goal, brush))
            .or_else(|| mirror::moves_to(self, goal, brush))
    }

    fn deduce(&self, convention: Convention, context: &SolveContext) -> Result<Option<Finding>> {
        match (self.rule, convention) {
            (Rule::Sequential, _) => sequential::deduce(self, convention, context),
            (Rule::Oriented, _) if !self.k.is_one() => oriented::deduce(self, convention, context),
            (_, Convention::Normal) if self.has_recursion() => {
                Pendant::of(self).map(|tree| tree.finding(context)).transpose()
            }
            _ => match parts::misere_finding(self, convention) {
                None => pairs::whole(self).map_or(Ok(None), |game| game.deduce(convention, context)),
                finding => Ok(finding),
            },
        }
    }

    fn deduce_moves(&self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<&'static Theorem>> {
        let brush: Brush = &mut |vertex, colour| to(self.paint(vertex, colour));
        match (self.rule, goal.convention) {
            (Rule::Sequential, _) => sequential::deduce_moves(self, goal, context, brush),
            (Rule::Oriented, _) if !self.k.is_one() => oriented::deduce_moves(self, goal, context, brush),
            (_, Convention::Normal) if self.has_recursion() => {
                Pendant::of(self).map(|tree| tree.moves_to(goal.value.integer(), context, brush)).transpose()
            }
            _ => match parts::misere_moves(self, goal, to) {
                None => pairs::whole(self).map_or(Ok(None), |game| game.deduce_moves(goal, context, to)),
                theorem => Ok(theorem),
            },
        }
    }

    fn summands(&self) -> Option<Vec<Box<dyn Game>>> {
        (!self.has_recursion()).then(|| parts::summands(self))?
    }

    fn tame_kind(&self) -> Option<TameKind> {
        let fixed_parity = || many::length(self).is_some() || weak::has_fixed_parity(self);
        Runs::of(self).map(|runs| runs.tame_kind()).or_else(|| fixed_parity().then_some(TameKind::Fickle))
    }

    fn algorithms(&self, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        let stretches = blue_red::Stretches::of(self).map(|way| Box::new(way) as Box<dyn Algorithm>);
        stretches.into_iter().filter(|_| convention == Convention::Normal).collect()
    }

    fn beyond_search(&self) -> bool {
        (self.shape.order() - self.colors.len()) * &self.k > 150u32.into()
            && !self.has_recursion()
            && mirror::theorem(self, Convention::Normal).is_some()
    }

    fn picture(&self) -> Option<Vec<String>> {
        self.shape.picture(|vertex| self.colors.get(&vertex.into()).map(|colour| format!("[{colour}]")))
    }
}
