//! Node Kayles on every vertex of a listed graph: a component, or another game in disguise.

use std::sync::{Arc, OnceLock};

use grundy_core::{
    Budget, Call, Convention, DynRuleset, Finding, Game, Goal, Move, Result, Sink, SolveContext, Theorem,
    Value,
};
use grundy_graphs::{Course, Neighbours};
use num_traits::ToPrimitive;

use super::mirror::{self, MIRROR};
use super::modules::{Decomposition, MODULES};
use super::twins::{Reduction, TWINS};
use super::{Line, SPEC, free};

/// Words the move at a vertex.
pub type Pick = Arc<dyn Fn(usize) -> Move + Send + Sync>;

/// The first moves of its rules are its vertices, in order.
pub struct Listed {
    graph: Neighbours,
    pick: Pick,
    /// It is a path or a cycle, numbered along its length.
    course: Option<Course>,
    connected: bool,
    centre: OnceLock<Option<usize>>,
}

impl Listed {
    pub fn new(graph: Neighbours, pick: impl Fn(usize) -> Move + Send + Sync + 'static) -> Self {
        Self { graph, pick: Arc::new(pick), course: None, connected: false, centre: OnceLock::new() }
    }

    /// The game, to be asked for its value and never for a move.
    pub fn unworded(graph: Neighbours) -> Self {
        Self::new(graph, |_| unreachable!("a move in a game that is only valued"))
    }

    fn line(&self) -> Option<Line> {
        let length = self.graph.order().into();
        Some(if self.course? == Course::Path { Line::Path(length) } else { Line::Cycle(length) })
    }

    fn centre(&self, value: &Value, convention: Convention) -> Option<usize> {
        let wanted = convention == Convention::Normal && *value == 0;
        *wanted.then(|| self.centre.get_or_init(|| mirror::centre(&self.graph)))?
    }

    /// The nimber, as the XOR of those of its components.
    pub fn nimber(&self, context: &SolveContext) -> Result<u32> {
        let value = |game: &dyn Game| {
            let value = context.engine.value(game, Convention::Normal)?;
            Ok(value.integer().to_u32().expect("a value below the order"))
        };
        match self.summands() {
            Some(games) => games.iter().try_fold(0, |sum, game| value(&**game).map(|value| sum ^ value)),
            None => value(self),
        }
    }
}

impl Game for Listed {
    fn call(&self) -> Call {
        let graph = match self.course {
            Some(Course::Path) => Call::new("path", [self.graph.order()]),
            Some(Course::Cycle) => Call::new("cycle", [self.graph.order()]),
            None => self.graph.graph().call(),
        };
        Call::new(SPEC.name, [graph])
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        free::rules(&self.graph, budget, self.pick.clone())
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        match self.line() {
            _ if convention == Convention::Misere => None,
            Some(line) => Some(line.theorem().gives(line.value())),
            None => mirror::has_mirror(&self.graph).then(|| MIRROR.gives(0u32)),
        }
    }

    fn rules_out(&self, value: &Value, convention: Convention) -> Option<&'static Theorem> {
        self.centre(value, convention).map(|_| &MIRROR)
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        let Some(line) = self.line().filter(|_| goal.convention == Convention::Normal) else {
            let _ = to((self.pick)((!goal.all).then(|| self.centre(goal.value, goal.convention))??));
            return Some(&MIRROR);
        };
        let _ =
            line.picks_to(goal.value.integer(), |place| to((self.pick)(place.to_usize().expect("a place"))));
        Some(line.theorem())
    }

    fn deduce(&self, convention: Convention, context: &SolveContext) -> Result<Option<Finding>> {
        Ok(match convention {
            Convention::Normal => match Decomposition::of(&self.graph, context)? {
                Some(modules) => Some(MODULES.gives(modules.value(context)?)),
                None => None,
            },
            Convention::Misere => match Reduction::of(&self.graph, context.budget)? {
                Some(reduction) => Some(TWINS.gives(reduction.misere_value(context)?.integer().clone())),
                None => None,
            },
        })
    }

    fn deduce_moves(&self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<&'static Theorem>> {
        let pick = &mut |vertex| to((self.pick)(vertex));
        match goal.convention {
            Convention::Normal => Decomposition::of(&self.graph, context)?
                .map(|modules| modules.picks_to(goal.value, context, pick).map(|()| &MODULES)),
            Convention::Misere => Reduction::of(&self.graph, context.budget)?
                .map(|reduction| reduction.misere_picks_to(goal.value, context, pick).map(|()| &TWINS)),
        }
        .transpose()
    }

    fn summands(&self) -> Option<Vec<Box<dyn Game>>> {
        let component = |grundy_graphs::Component { vertices, course }| -> Box<dyn Game> {
            let (graph, pick) = (self.graph.induced(&vertices), self.pick.clone());
            Box::new(Self { course, connected: true, ..Self::new(graph, move |place| pick(vertices[place])) })
        };
        (!self.connected).then(|| self.graph.components(|_| true).into_iter().map(component).collect())
    }
}
