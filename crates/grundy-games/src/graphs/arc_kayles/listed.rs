//! Any of the three games on a listed graph, or on one of its components.

use std::sync::Arc;

use grundy_core::{
    Budget, Call, Convention, DynRuleset, Finding, Game, Goal, Move, ProofStatus, Result, Sink, SolveContext,
    Theorem,
};
use grundy_graphs::{Component, Course};
use num_traits::ToPrimitive;

use super::families::FAMILIES;
use super::net::Net;
use super::valuation::{self, Valuation};
use super::{SPEC, counters, free};
use crate::graphs::node_kayles::{Line, has_mirror};

// An edge shares no end with its image, so after it is picked the image is still free.
pub const MIRROR: Theorem = Theorem {
    id: "ak/mirror",
    statement: "If an involution of the free vertices fixes none and takes none to a neighbour, the normal value is 0. So it is \
                for hypercubes from d = 2, and for petersen(n,k) with n even.",
    status: ProofStatus::Derived,
};

/// Words the move on an edge or a loop.
pub type Pick = Arc<dyn Fn(usize, usize) -> Move + Send + Sync>;

pub struct Listed {
    net: Net,
    pick: Pick,
    /// It is plain Arc-Kayles on a path or a cycle, numbered along its length.
    course: Option<Course>,
    connected: bool,
    /// The reductions have done all that they can.
    reduced: bool,
}

impl Listed {
    /// The game on the vertices in play.
    pub fn new(net: Net, pick: impl Fn(usize, usize) -> Move + Send + Sync + 'static) -> Self {
        let live = net.live();
        let net = if live.len() == net.order() { net } else { net.induced(&live) };
        Self {
            net,
            pick: Arc::new(move |u, v| pick(live[u], live[v])),
            course: None,
            connected: false,
            reduced: false,
        }
    }

    /// What the reductions leave, to be asked for its value and never for a move.
    pub fn reduced(net: Net) -> Self {
        let game = Self {
            reduced: true,
            ..Self::new(net, |_, _| unreachable!("a move in a game that is only valued"))
        };
        match <[Component; 1]>::try_from(game.net.graph.components(|_| true)) {
            Ok([whole]) => game.component(whole),
            Err(_) => game,
        }
    }

    fn component(&self, Component { vertices, course }: Component) -> Self {
        let (net, pick) = (self.net.induced(&vertices), self.pick.clone());
        let course = course.filter(|_| net.is_unit());
        Self {
            course,
            connected: true,
            reduced: self.reduced,
            ..Self::new(net, move |u, v| pick(vertices[u], vertices[v]))
        }
    }

    /// The edges, as the vertices of a game of Node Kayles.
    fn line(&self, convention: Convention) -> Option<Line> {
        let (course, order) = (self.course.filter(|_| convention == Convention::Normal)?, self.net.order());
        Some(if course == Course::Path { Line::Path((order - 1).into()) } else { Line::Cycle(order.into()) })
    }

    fn valuation(&self, convention: Convention, context: &SolveContext) -> Result<Option<Valuation>> {
        let valuation =
            (!self.reduced).then(|| Valuation::of(self.net.clone(), convention, context)).transpose()?;
        Ok(valuation.filter(|valuation| valuation.improves(&self.net)))
    }
}

impl Game for Listed {
    fn call(&self) -> Call {
        let named = |name| Call::new(SPEC.name, [Call::new(name, [self.net.order()])]);
        self.course.map_or_else(
            || self.net.call(),
            |course| named(if course == Course::Path { "path" } else { "cycle" }),
        )
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        match self.net.is_unit() {
            true => free::rules(&self.net.graph, budget, self.pick.clone()),
            false => counters::rules(&self.net, self.net.edges(), self.pick.clone()),
        }
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        let mirrored =
            || convention == Convention::Normal && self.net.is_unit() && has_mirror(&self.net.graph);
        self.line(convention)
            .map(|line| FAMILIES.gives(line.value()))
            .or_else(|| mirrored().then(|| MIRROR.gives(0u32)))
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        let _ = self.line(goal.convention)?.picks_to(goal.value.integer(), |place| {
            let first = place.to_usize().expect("a place");
            to((self.pick)(first, (first + 1) % self.net.order()))
        });
        Some(&FAMILIES)
    }

    fn deduce(&self, convention: Convention, context: &SolveContext) -> Result<Option<Finding>> {
        let Some(valuation) = self.valuation(convention, context)? else { return Ok(None) };
        Ok(Some(valuation.theorem().gives(valuation.value(convention, context)?)))
    }

    fn deduce_moves(&self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<&'static Theorem>> {
        let picks = |_| valuation::picks_to(&self.net, goal, context, &mut |u, v| to((self.pick)(u, v)));
        self.valuation(goal.convention, context)?.map(picks).transpose()
    }

    fn summands(&self) -> Option<Vec<Box<dyn Game>>> {
        let playable = |vertex: usize| self.net.loops[vertex] || !self.net.graph[vertex].is_empty();
        let parts = (!self.connected).then(|| self.net.graph.components(playable))?;
        Some(parts.into_iter().map(|part| Box::new(self.component(part)) as _).collect())
    }
}

/// A listed game under the call and the picture of the game that it was given as.
pub struct Posed {
    pub call: Call,
    pub picture: Option<Vec<String>>,
    pub game: Listed,
}

impl Game for Posed {
    fn call(&self) -> Call {
        self.call.clone()
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        self.game.rules(budget)
    }

    fn deduce(&self, convention: Convention, context: &SolveContext) -> Result<Option<Finding>> {
        self.game.deduce(convention, context)
    }

    fn deduce_moves(&self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<&'static Theorem>> {
        self.game.deduce_moves(goal, context, to)
    }

    fn summands(&self) -> Option<Vec<Box<dyn Game>>> {
        self.game.summands()
    }

    fn picture(&self) -> Option<Vec<String>> {
        self.picture.clone()
    }
}
