//! A compound in which no edge that can be played has two components is their disjunctive sum.

use grundy_core::{
    Algorithm, Convention, Game, Goal, ProofStatus, Result, Sink, SolveContext, Source, Theorem, Value,
};
use num_bigint::BigUint;

use super::Compound;
use super::component::Component;

// A terminal component stays so, and its edges are never played. Each other edge is a move in one component.
pub const SUM: Theorem = Theorem {
    id: "compound/sum",
    statement: "If every edge without a terminal component has just one component, the compound is the sum of those components.",
    status: ProofStatus::Derived,
};

struct Apart<'a> {
    compound: &'a Compound,
    /// The components that can move.
    live: Vec<usize>,
    convention: Convention,
}

pub fn algorithm(compound: &Compound, convention: Convention) -> Option<Box<dyn Algorithm + '_>> {
    let open: Vec<bool> =
        compound.components.iter().map(|component| component.known_heap() != Some(BigUint::ZERO)).collect();
    let live: Vec<usize> = match &compound.edges {
        Some(edges) => {
            let playable = edges.iter().filter(|edge| edge.iter().all(|&index| open[index]));
            playable.map(|edge| (edge.len() == 1).then_some(edge[0])).collect::<Option<_>>()?
        }
        None => Some((0..open.len()).filter(|&index| open[index]).collect::<Vec<_>>())
            .filter(|live| live.len() <= 1)?,
    };
    let apart = Apart { compound, live, convention };
    (convention == Convention::Normal || apart.only_game().is_some()).then(|| Box::new(apart) as _)
}

impl Apart<'_> {
    fn components(&self) -> impl Iterator<Item = (usize, &Component)> {
        self.live.iter().map(|&index| (index, &self.compound.components[index]))
    }

    /// The one game that can move, which needs no rule for sums and so serves in misère play too.
    fn only_game(&self) -> Option<(usize, &dyn Game)> {
        let (index, component) = self.components().next().filter(|_| self.live.len() == 1)?;
        Some((index, &*component.single()?.game))
    }

    fn total(&self, context: &SolveContext) -> Result<BigUint> {
        self.components().try_fold(BigUint::ZERO, |sum, (_, component)| Ok(sum ^ component.value(context)?))
    }
}

impl Algorithm for Apart<'_> {
    fn cost(&self, context: &SolveContext) -> Result<u64> {
        let mut games = self.components().flat_map(|(_, component)| component.games());
        games.try_fold(0u64, |cost, game| Ok(cost.max(context.engine.cost(game, self.convention)?)))
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        let value = match self.only_game() {
            Some((_, game)) => context.engine.value(game, self.convention)?,
            None => Value::new(self.total(context)?),
        };
        Ok(Some((value, Source::Theorem(&SUM))))
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        if let Some((index, game)) = self.only_game() {
            context.engine.moves_to(game, goal, &mut |found| to(self.compound.play(&[(index, &found)])))?;
            return Ok(Some(Source::Theorem(&SUM)));
        }
        let change = self.total(context)? ^ goal.value.integer();
        for (index, component) in self.components() {
            let moves = component.moves_to(&(component.value(context)? ^ &change), goal.all, context)?;
            if self.compound.play_all(&[(index, moves)], to).is_break() {
                break;
            }
        }
        Ok(Some(Source::Theorem(&SUM)))
    }
}
