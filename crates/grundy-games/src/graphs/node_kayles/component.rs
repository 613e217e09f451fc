//! One connected component of the free vertices, as a game of its own.

use std::sync::Arc;

use grundy_core::{Budget, Call, Convention, Finding, Game, Goal, Graph, Move, Result, Rules, Sink, Theorem};
use num_traits::ToPrimitive;

use super::line::Line;
use super::{NodeKayles, SPEC, free};
use crate::graphs::constructors::Shape;

#[derive(Clone)]
struct Component {
    whole: NodeKayles,
    /// Its vertices in the whole graph. If it is a line, they are in order along it.
    vertices: Arc<[usize]>,
    /// The component, on the places of `vertices`.
    shape: Arc<Shape>,
}

/// The components, unless the one component is the whole graph and nothing more is known of it.
pub fn components(
    whole: &NodeKayles,
    neighbours: &[Vec<usize>],
    free: Vec<bool>,
) -> Option<Vec<Box<dyn Game>>> {
    let near = |vertex: usize| neighbours[vertex].iter().copied().filter(|&other| free[other]);
    let (mut unseen, mut places, mut games) =
        (free.clone(), vec![0; free.len()], Vec::<Box<dyn Game>>::new());
    // A depth-first walk from an end of a path, or from anywhere on a cycle, goes along it.
    let ends = (0..free.len()).filter(|&vertex| near(vertex).count() <= 1);
    for seed in ends.chain(0..free.len()) {
        let (mut vertices, mut stack) = (Vec::new(), vec![seed]);
        while let Some(vertex) = stack.pop() {
            if std::mem::take(&mut unseen[vertex]) {
                vertices.push(vertex);
                stack.extend(near(vertex));
            }
        }
        let shape = if vertices.is_empty() {
            continue;
        } else if vertices.iter().all(|&vertex| near(vertex).count() <= 2) {
            (if near(seed).count() <= 1 { Shape::Path } else { Shape::Cycle })(vertices.len().into())
        } else if vertices.len() == free.len() {
            return None;
        } else {
            vertices.sort_unstable();
            vertices.iter().enumerate().for_each(|(place, &vertex)| places[vertex] = place);
            let edges = vertices.iter().flat_map(|&u| near(u).filter(move |&v| u < v).map(move |v| (u, v)));
            Shape::Listed(Graph {
                order: vertices.len(),
                edges: edges.map(|(u, v)| (places[u], places[v])).collect(),
            })
        };
        games.push(Box::new(Component {
            whole: whole.clone(),
            vertices: vertices.into(),
            shape: Arc::new(shape),
        }));
    }
    Some(games)
}

impl Component {
    fn pick(&self, place: usize) -> Move {
        self.whole.pick(self.vertices[place].into())
    }

    fn line(&self) -> Option<Line> {
        match &*self.shape {
            Shape::Path(n) => Some(Line::Path(n.clone())),
            Shape::Cycle(n) => Some(Line::Cycle(n.clone())),
            _ => None,
        }
    }
}

impl Game for Component {
    fn call(&self) -> Call {
        Call::new(SPEC.name, [self.shape.call()])
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn Rules>> {
        let (game, neighbours) = (self.clone(), self.shape.graph()?.neighbours());
        free::rules(
            &neighbours,
            &vec![true; neighbours.len()],
            self.line().is_some(),
            budget,
            Box::new(move |place| game.pick(place)),
        )
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        self.line()
            .filter(|_| convention == Convention::Normal)
            .map(|line| line.theorem().gives(line.value()))
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        let line = self.line().filter(|_| goal.convention == Convention::Normal)?;
        let _ =
            line.picks_to(goal.value.integer(), |place| to(self.pick(place.to_usize().expect("a place"))));
        Some(line.theorem())
    }
}
