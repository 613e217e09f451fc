//! A family that is one game, some of whose integers vary. Theorems about periods and heaps speak of those.

use std::sync::Arc;

use grundy_core::{Call, Data, Game, Heap};
use grundy_lang::Expr;
use num_bigint::BigInt;

use crate::Solver;

/// The last index that any range of a period or a quotient may have.
const LAST: i64 = i64::MAX;

pub struct Varying<const N: usize> {
    /// The game at the last index, whose heap or row holds all the others.
    pub game: Arc<dyn Game>,
    /// Where each name stands among the integers of its call.
    pub places: [usize; N],
    /// The calls at the index before, in each name.
    pub before: [Call; N],
}

/// Takes the integers out of some data, in their order.
fn take_integers(data: &mut Data, integers: &mut Vec<BigInt>) {
    match data {
        Data::Int(integer) => integers.push(std::mem::take(integer)),
        Data::List(items) | Data::Tuple(items) => {
            items.iter_mut().for_each(|item| take_integers(item, integers))
        }
        Data::Call(call) => call.args.iter_mut().for_each(|arg| take_integers(&mut arg.data, integers)),
        _ => {}
    }
}

/// The place of the one integer in which two calls differ, if it falls from `index` by 1.
fn place(calls: [Call; 2], index: i64) -> Option<usize> {
    let [(shape, high), (same, low)] = calls.map(|call| {
        let (mut shape, mut integers) = (Data::from(call), Vec::new());
        take_integers(&mut shape, &mut integers);
        (shape, integers)
    });
    let differ = Vec::from_iter((0..high.len()).filter(|&place| high.get(place) != low.get(place)));
    let &[place] = &differ[..] else { return None };
    (shape == same && high[place] == index.into() && low[place] == (index - 1).into()).then_some(place)
}

impl<const N: usize> Varying<N> {
    /// If the family is one call in which each name stands once, and by itself.
    pub fn of(expr: &Expr, names: [&str; N], solver: &Solver) -> Option<Self> {
        // A function of the user's that returns another game may treat small numbers in its own way.
        let callee = crate::spelling::respelt(expr.callee()?, &solver.rules);
        crate::rules::helper_of(&solver.rules, callee).is_none().then_some(())?;
        // The names stay apart, in case the game sorts them.
        let last = |name: usize| LAST - 2 * name as i64;
        let game = |lowered: Option<usize>| {
            let point: [_; N] = std::array::from_fn(|name| {
                (names[name], (last(name) - i64::from(lowered == Some(name))).into())
            });
            let [only] = <[_; 1]>::try_from(super::position(expr, &point, solver).ok()?.summands).ok()?;
            Some(only.game).filter(|game| game.call().name == callee)
        };
        let top = names.iter().all(|name| expr.is_call_on(name)).then(|| game(None))??;
        let before: [Call; N] =
            (0..N).map(|name| Some(game(Some(name))?.call())).collect::<Option<Vec<_>>>()?.try_into().ok()?;
        let places = (0..N)
            .map(|name| place([top.call(), before[name].clone()], last(name)))
            .collect::<Option<Vec<_>>>()?;
        Some(Self { game: top, places: places.try_into().ok()?, before })
    }
}

impl Varying<1> {
    /// The size of the heap, if the name stands for that.
    pub const SIZE: u64 = LAST as u64;

    /// The heap, if the name is the size of one of a built-in game. That is the first integer of its call.
    pub fn heap(&self) -> Option<&dyn Heap> {
        self.game.heap().filter(|heap| self.places == [0] && *heap.size() == Self::SIZE.into())
    }
}
