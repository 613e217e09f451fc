//! One component of a compound: any position, a sum too.

use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{
    Args, Budget, Call, Convention, Data, Error, Fact, Game, Goal, Move, ProductGame, Result, Scope,
    SolveContext, Summand, Value, in_whole,
};
use num_bigint::BigUint;
use num_traits::{One, Zero};

use crate::game_named;

/// Enough moves in one component to pass the limit on any list of winning moves.
const MAX_MOVES: usize = 1 << 17;

pub struct Component(Vec<Summand>);

impl Component {
    pub fn read(data: &Data, scope: Scope) -> Result<Self> {
        let built_in = |call: &Call| {
            let spec = game_named(&call.name);
            let spec = spec.ok_or_else(|| {
                Error::input(format!("a component must be a position, and `{}` is not a game", call.name))
            })?;
            let game = (spec.build)(&Args::bind(call, spec.params, spec.forms)?.within(scope))?;
            Ok(vec![Summand { copies: BigUint::one(), game }])
        };
        let summands = |copies: &BigUint, call: &Call| {
            let mut summands = (scope.own_game)(call).unwrap_or_else(|| built_in(call))?;
            Summand::need_values(&summands, "in a compound")?;
            if summands.iter().any(|summand| !summand.game.is_short()) {
                let message = "a component must have finitely many positions, none of which can repeat";
                return Err(Error::input(message).at(call.span));
            }
            summands.iter_mut().for_each(|summand| summand.copies *= copies);
            Ok(summands)
        };
        Ok(Self(match data {
            Data::Call(call) => summands(&BigUint::one(), call)?,
            Data::Sum(sum) => sum
                .0
                .iter()
                .map(|term| summands(&term.copies, &term.call))
                .collect::<Result<Vec<_>>>()?
                .concat(),
            Data::Int(n) if n.is_zero() => Vec::new(),
            other => {
                let error = Error::input(format!("a component must be a position, not {}", other.kind()));
                return Err(error.with_hint("a heap is written nim(3), and the edges edges=[[0,1],[2]]"));
            }
        }))
    }

    pub fn data(&self) -> Data {
        Summand::sum(&self.0).into_data()
    }

    pub fn rules(&self, budget: &Budget) -> Result<ProductGame> {
        ProductGame::of(&self.0, Convention::Normal, budget)
    }

    /// The games whose values count in its own.
    pub fn games(&self) -> impl Iterator<Item = &dyn Game> {
        self.0.iter().filter(|summand| summand.copies.bit(0)).map(|summand| &*summand.game)
    }

    /// The game, if there is just one.
    pub fn single(&self) -> Option<&Summand> {
        self.0.first().filter(|only| self.0.len() == 1 && only.copies.is_one())
    }

    pub fn is_decreasing(&self) -> bool {
        self.0.is_empty() || self.single().is_some_and(|only| only.game.is_decreasing())
    }

    /// The Nim heap that it is equal to, if it is SG-decreasing and a theorem gives its value.
    pub fn known_heap(&self) -> Option<BigUint> {
        match self
            .0
            .first()
            .filter(|_| self.is_decreasing())
            .map(|only| only.game.theorem(Convention::Normal))
        {
            None => self.0.is_empty().then_some(BigUint::ZERO),
            Some(finding) => {
                if let Fact::Is(value) = finding?.fact {
                    Some(value.integer().clone())
                } else {
                    None
                }
            }
        }
    }

    pub fn value(&self, context: &SolveContext) -> Result<BigUint> {
        self.games().try_fold(BigUint::ZERO, |sum, game| {
            Ok(sum ^ context.engine.value(game, Convention::Normal)?.integer())
        })
    }

    /// Whether a theorem says at once that the player to move wins.
    pub fn is_plainly_n(&self) -> bool {
        let finding = self.single().and_then(|only| only.game.theorem(Convention::Normal));
        finding.is_some_and(|finding| match finding.fact {
            Fact::Is(value) => value != 0,
            Fact::IsNot(value) => value == 0,
        })
    }

    pub fn is_p(&self, context: &SolveContext) -> Result<bool> {
        match self.single() {
            Some(only) => context.engine.has(&*only.game, Convention::Normal, &Value::default()),
            None => Ok(self.value(context)?.is_zero()),
        }
    }

    /// The moves to a normal value: all of them, or one if there is any.
    pub fn moves_to(&self, value: &BigUint, all: bool, context: &SolveContext) -> Result<Vec<Move>> {
        let (mut moves, most, mut lease) =
            (Vec::new(), if all { MAX_MOVES } else { 1 }, context.budget.empty_lease());
        let total = if self.single().is_some() { None } else { Some(self.value(context)?) };
        for (index, Summand { game, .. }) in
            self.0.iter().enumerate().filter(|(_, summand)| !summand.copies.is_zero())
        {
            let wanted = match &total {
                Some(total) => value ^ total ^ context.engine.value(&**game, Convention::Normal)?.integer(),
                None => value.clone(),
            };
            let mut room = Ok(());
            context.engine.moves_to(
                &**game,
                Goal { value: &Value::new(wanted), convention: Convention::Normal, all },
                &mut |found| {
                    let found = in_whole(&self.0, index, found);
                    room = context.budget.poll().and_then(|()| lease.grow(16 * found.to.to_string().len()));
                    moves.push(found);
                    if moves.len() < most && room.is_ok() { Continue(()) } else { Break(()) }
                },
            )?;
            room?;
            if moves.len() >= most {
                break;
            }
        }
        Ok(moves)
    }
}
