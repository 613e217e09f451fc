//! Coin-turning games. A move turns over an allowed set of coins, of which the last goes from heads to tails.
//!
//! Winning Ways, chapter 14. A game's own file gives its [`Coins`], and the rest is the same for all.

pub mod corners;
mod nimber;
pub mod rows;

use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use grundy_core::{
    Args, Budget, Call, Convention, Data, DynRuleset, Error, Finding, Flow, Game, Goal, Move, Random, Result,
    Ruleset, Sink, SolveContext, Theorem, WithStart,
};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A coin of a row is one number, and one of a board is two.
type Coin<const D: usize> = [BigUint; D];

/// Receives the coins that turn with the leading one, in increasing order. `None` is a set too large to write.
type Others<'a, const D: usize> = &'a mut dyn FnMut(Option<Vec<Coin<D>>>) -> Flow;

trait Coins<const D: usize>: Send + Sync + 'static {
    const NAME: &'static str;
    /// The least number of a coin.
    const FIRST: u64;
    /// No number has more bits than this.
    const BITS: u64 = u64::MAX;
    /// It gives the value of a lone head, and says that those of several add.
    const VALUE: &'static Theorem;

    /// Gives each set of coins that may turn with a leading one, in increasing order.
    fn turns(lead: [u64; D], to: &mut impl FnMut(&[[u64; D]]) -> Flow) -> Flow;

    /// The value of a lone head.
    fn value(coin: &Coin<D>) -> BigUint;

    /// Gives those turns for which the values of all the coins add up to `change`.
    fn turns_by(lead: &Coin<D>, change: &BigUint, poll: &mut dyn FnMut() -> Flow, to: Others<D>) -> Flow;
}

/// No larger number of a coin is searched: the positions can be as many as 2 to that power.
const SEARCHED: u64 = 4096;

fn data<const D: usize>(coin: &Coin<D>) -> Data {
    match &coin[..] {
        [only] => only.clone().into(),
        numbers => Data::Tuple(numbers.iter().cloned().map(Data::from).collect()),
    }
}

/// The heads after some coins are turned.
fn turned<T: Ord + Clone>(heads: &[T], coins: impl Iterator<Item = T>) -> Vec<T> {
    let mut all: Vec<T> = heads.iter().cloned().chain(coins).collect();
    all.sort();
    all.chunk_by(T::eq).filter(|same| same.len() == 1).map(|same| same[0].clone()).collect()
}

struct Heads<C, const D: usize> {
    /// In increasing order.
    heads: Vec<Coin<D>>,
    rule: PhantomData<C>,
}

impl<C: Coins<D>, const D: usize> Heads<C, D> {
    fn of(heads: Vec<Coin<D>>) -> Self {
        Self { heads, rule: PhantomData }
    }

    fn of_small(heads: &[[u64; D]]) -> Self {
        Self::of(heads.iter().map(|coin| coin.map(BigUint::from)).collect())
    }

    fn read(given: &Data) -> Result<Coin<D>> {
        let numbers = if D == 1 { std::slice::from_ref(given) } else { given.items("a coin")? };
        let numbers = numbers
            .iter()
            .map(|number| number.natural("the number of a coin"))
            .collect::<Result<Vec<_>>>()?;
        if numbers.iter().any(|number| *number < C::FIRST.into()) {
            return Err(Error::input(format!("the coins of {} are numbered from {}", C::NAME, C::FIRST)));
        } else if numbers.iter().any(|number| number.bits() > C::BITS) {
            return Err(Error::input(format!("the number of a coin must be below 2**{}", C::BITS)));
        }
        numbers.try_into().map_err(|_| Error::input("a coin is a pair such as (2,3)"))
    }

    fn build(args: &Args) -> Result<Arc<dyn Game>> {
        let mut heads = BTreeSet::new();
        for arg in &args.call().args {
            arg.read(|given| match heads.insert(Self::read(given)?) {
                true => Ok(()),
                false => Err(Error::input(format!("the coin {given} is listed twice"))),
            })?;
        }
        Ok(Arc::new(Self::of(heads.into_iter().collect())))
    }

    fn sample(random: Random, most: u64) -> Call {
        let heads: BTreeSet<_> = (0..random(4)).map(|_| [(); D].map(|()| C::FIRST + random(most))).collect();
        Self::of_small(&heads.into_iter().collect::<Vec<_>>()).call()
    }

    fn move_to(&self, after: Self) -> Move {
        let coins: Vec<_> = turned(&self.heads, after.heads.iter().cloned());
        let is_run = D == 1 && coins.len() > 3;
        let names: Vec<String> = coins.iter().map(|coin| data(coin).to_string()).collect();
        let text = match &names[..] {
            [first, .., last] if is_run => format!("turn coins {first} to {last}"),
            [others @ .., last] if !others.is_empty() => {
                format!("turn coins {} and {last}", others.join(", "))
            }
            only => format!("turn coin {}", only[0]),
        };
        Move { text, to: after.call().into() }
    }

    fn total(&self) -> BigUint {
        self.heads.iter().map(C::value).fold(BigUint::ZERO, |sum, value| sum ^ value)
    }
}

struct Turning<C, const D: usize>(PhantomData<C>);

impl<C: Coins<D>, const D: usize> Ruleset for Turning<C, D> {
    type Pos = Vec<[u64; D]>;

    fn moves(&self, heads: &Self::Pos, to: &mut impl FnMut(&[Self::Pos]) -> Flow) -> Flow {
        heads.iter().try_for_each(|&lead| {
            C::turns(lead, &mut |others| to(&[turned(heads, others.iter().copied().chain([lead]))]))
        })
    }

    fn show(&self, heads: &Self::Pos) -> Call {
        Heads::<C, D>::of_small(heads).call()
    }

    fn reduce(&self, heads: Self::Pos, simpler: &mut impl FnMut(Self::Pos)) -> u32 {
        heads.into_iter().for_each(|head| simpler(vec![head]));
        0
    }

    fn effort(&self, heads: &Self::Pos) -> f32 {
        1.0 + heads.iter().flatten().sum::<u64>() as f32
    }
}

impl<C: Coins<D>, const D: usize> Game for Heads<C, D> {
    fn call(&self) -> Call {
        Call::new(C::NAME, self.heads.iter().map(data))
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn DynRuleset>> {
        if self.heads.iter().flatten().any(|number| *number > SEARCHED.into()) {
            return Err(Error::budget(format!("a coin past {SEARCHED} cannot be searched")));
        }
        let small = |coin: &Coin<D>| coin.each_ref().map(|number| number.to_u64().expect("a small number"));
        let (start, game) = (self.heads.iter().map(small).collect(), Self::of(self.heads.clone()));
        let narrate = move |_, option: &[Vec<[u64; D]>]| game.move_to(Self::of_small(&option[0]));
        Ok(Box::new(WithStart::new(Turning::<C, D>(PhantomData), start).narrated(narrate)))
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        (convention == Convention::Normal).then(|| C::VALUE.gives(self.total()))
    }

    fn deduce_moves(&self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<&'static Theorem>> {
        if goal.convention == Convention::Misere {
            return Ok(None);
        }
        let (change, mut given, mut unwritten) = (self.total() ^ goal.value.integer(), false, false);
        // A head that can lower its own value is sure to have such a turn.
        let (sure, unsure): (Vec<_>, Vec<_>) =
            self.heads.iter().partition(|head| change.bits() > 0 && C::value(head).bit(change.bits() - 1));
        context.budget.walk(|poll| {
            sure.into_iter().chain(unsure).try_for_each(|lead| {
                poll()?;
                C::turns_by(lead, &change, poll, &mut |others| {
                    unwritten |= others.is_none();
                    let Some(others) = others else { return Continue(()) };
                    given = true;
                    to(self.move_to(Self::of(turned(&self.heads, others.into_iter().chain([lead.clone()])))))?;
                    if goal.all { Continue(()) } else { Break(()) }
                })
            })
        })?;
        match (unwritten, given) {
            (true, false) => Ok(None),
            (true, true) if goal.all => {
                Err(Error::budget("another winning move turns too many coins to write"))
            }
            _ => Ok(Some(C::VALUE)),
        }
    }
}
