//! Coins on distinct squares of a strip 0, 1, 2, ...: what Welter's game, Max-Welter and Silver Dollar share.

use std::fmt::Display;
use std::iter::successors;
use std::marker::PhantomData;
use std::ops::Range;

use grundy_core::{Args, Call, DynRuleset, Error, Flow, Move, Random, Result, Ruleset, WithStart};
use num_bigint::BigUint;

use crate::searchable;

/// Which coins may move, and where.
pub trait CoinRule: Send + Sync + 'static {
    const NAME: &'static str;

    /// Gives each move as the square left and the square reached. The coins are in increasing order.
    fn moves(coins: &[u64], to: &mut impl FnMut(u64, u64) -> Flow) -> Flow;
}

/// The run of empty squares just below each of some coins, which are in increasing order.
pub fn gaps(coins: &[u64]) -> impl Iterator<Item = Range<u64>> {
    (0..coins.len()).map(|i| i.checked_sub(1).map_or(0, |below| coins[below] + 1)..coins[i])
}

/// The empty squares below the last of some coins, which are in increasing order.
pub fn empty_squares(coins: &[BigUint]) -> impl Iterator<Item = BigUint> {
    (0..coins.len()).flat_map(move |i| {
        let first = i.checked_sub(1).map_or(BigUint::ZERO, |below| &coins[below] + 1u32);
        successors(Some(first), |square| Some(square + 1u32)).take_while(move |square| *square < coins[i])
    })
}

/// The squares in increasing order, or else the index of one that is listed for the second time.
pub fn sort_distinct(squares: &[BigUint]) -> Result<Vec<BigUint>, usize> {
    let mut order: Vec<usize> = (0..squares.len()).collect();
    order.sort_by_key(|&index| &squares[index]);
    match order.windows(2).find(|pair| squares[pair[0]] == squares[pair[1]]) {
        Some(pair) => Err(pair[1]),
        None => Ok(order.into_iter().map(|index| squares[index].clone()).collect()),
    }
}

pub const REPEATED: &str = "a square holds at most one coin, and one is listed twice";

/// Up to `count` distinct squares of `range`, in no set order.
pub fn draw(random: Random, count: u64, range: Range<u64>) -> Vec<u64> {
    let mut free: Vec<u64> = range.collect();
    (0..count.min(free.len() as u64)).map(|_| free.remove(random(free.len() as u64 - 1) as usize)).collect()
}

/// Samples are sized by their options, but the lower coins make play longer without adding any. Where they add more
/// than one move, this raises a top coin, so that the sample counts as a large one.
pub fn weigh(strips: &mut [Vec<u64>]) {
    let lower_moves = |coins: &Vec<u64>| {
        let count = coins.len().saturating_sub(1) as u64;
        coins.iter().sum::<u64>() - coins.iter().max().unwrap_or(&0) - (0..count).sum::<u64>()
    };
    if strips.iter().map(lower_moves).sum::<u64>() > 1 {
        strips.iter_mut().flatten().max().into_iter().for_each(|top| *top += 8);
    }
}

fn words(from: impl Display, to: impl Display) -> String {
    format!("move the coin on {from} to {to}")
}

/// Moves one of some coins in increasing order to a lower square, and keeps them in order.
fn relocate<T: Ord>(coins: &mut [T], from: &T, to: T) {
    let (old, new) = (coins.partition_point(|coin| coin < from), coins.partition_point(|coin| *coin < to));
    coins[old] = to;
    coins[new..=old].rotate_right(1);
}

struct StripRules<R>(PhantomData<R>);

impl<R: CoinRule> Ruleset for StripRules<R> {
    type Pos = Vec<u64>;

    /// Options are written in increasing order, so that play does not tell apart the k! spellings of one position.
    fn moves(&self, coins: &Vec<u64>, to: &mut impl FnMut(&[Vec<u64>]) -> Flow) -> Flow {
        let (mut sorted, mut option) = (coins.clone(), [Vec::new()]);
        sorted.sort_unstable();
        R::moves(&sorted, &mut |from, square| {
            option[0].clone_from(&sorted);
            relocate(&mut option[0], &from, square);
            to(&option)
        })
    }

    fn show(&self, coins: &Vec<u64>) -> Call {
        Call::new(R::NAME, coins.iter().copied())
    }

    fn describe(&self, coins: &Vec<u64>, option: &[Vec<u64>]) -> String {
        let mut sorted = coins.clone();
        sorted.sort_unstable();
        let missing = |some: &[u64], others: &[u64]| {
            *some.iter().find(|coin| others.binary_search(coin).is_err()).expect("a moved coin")
        };
        words(missing(&sorted, &option[0]), missing(&option[0], &sorted))
    }

    /// Coins that fill the foot of the strip never move, and only shorten it.
    fn canonical(&self, mut coins: Vec<u64>) -> Vec<u64> {
        coins.sort_unstable();
        let stuck = coins.iter().zip(0..).take_while(|&(&coin, square)| coin == square).count();
        coins.drain(..stuck);
        coins.iter_mut().for_each(|coin| *coin -= stuck as u64);
        coins
    }

    fn effort(&self, coins: &Vec<u64>) -> f32 {
        1.0 + coins.iter().zip(0..).map(|(&coin, below)| coin as f32 - below as f32).sum::<f32>().max(0.0)
    }
}

pub struct Strip<R> {
    written: Vec<BigUint>,
    /// The squares in increasing order.
    pub coins: Vec<BigUint>,
    rule: PhantomData<R>,
}

impl<R: CoinRule> Strip<R> {
    pub fn read(args: &Args) -> Result<Self> {
        let written = args.naturals("a square")?;
        let coins = sort_distinct(&written)
            .map_err(|index| Error::input(REPEATED).at(args.call().args[index].span))?;
        Ok(Self { written, coins, rule: PhantomData })
    }

    pub fn sample(random: Random) -> Call {
        let (count, empty) =
            [(0, 0), (1, 6), (2, 4), (3, 3), (3, 4), (4, 2), (4, 3), (5, 1)][random(7) as usize];
        let mut strips = [draw(random, count, 0..count + empty)];
        weigh(&mut strips);
        Call::new(R::NAME, strips.concat())
    }

    pub fn show(&self) -> Call {
        Call::new(R::NAME, self.written.iter().cloned())
    }

    pub fn bare_rules(&self) -> Result<Box<dyn DynRuleset>> {
        let start = self.written.iter().map(searchable).collect::<Result<_>>()?;
        Ok(Box::new(WithStart::new(StripRules::<R>(PhantomData), start)))
    }

    pub fn moved(&self, from: &BigUint, to: &BigUint) -> Move {
        let mut left = self.coins.clone();
        relocate(&mut left, from, to.clone());
        Move { text: words(from, to), to: Call::new(R::NAME, left).into() }
    }

    /// Whether all coins but the highest fill the foot of the strip.
    pub fn is_nim_heap(&self) -> bool {
        self.coins.len().checked_sub(2).is_none_or(|second| self.coins[second] == second.into())
    }
}
