//! Star Silver Dollar: the Silver Dollar game on several strips, with room for only one coin on their shared square 0.
//!
//! Try `star_silver_dollar([2,5,9],[3])`.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{
    Algorithm, Args, Budget, Call, Convention, DenseIndex, DynRuleset, Error, Finding, Flow, Game, Goal,
    Param, ProofStatus, Random, Result, Ruleset, Sink, Spec, TameKind, Theorem, Value, WithStart,
};
use num_bigint::BigUint;
use num_traits::Zero;

use super::heads::Heads;
use super::nim::StarNim;
use super::{BLOCKED, Heaps, Names, Strips};
use crate::piles::silver_dollar::{self, Heap};
use crate::piles::strip::{REPEATED, draw, sort_distinct, weigh};

const NAMES: Names = Names { game: "star_silver_dollar", piece: "coin" };

pub const SPEC: Spec = Spec {
    name: NAMES.game,
    forms: &["star_silver_dollar([a,b,...],...)"],
    params: &[Param::Many("strips")],
    summary: "Silver Dollar on strips that share square 0",
    rules: "Each list gives the distinct squares of the coins on one strip. A move slides one coin down its strip, never \
            onto or over another coin. The strips share square 0, which holds at most one coin.",
    example: "star_silver_dollar([2,5,9],[3])",
    theorems: &[&HEADS, &BLOCKED, &silver_dollar::VALUE, &silver_dollar::MISERE],
    remarks: &[],
    build: |args| Ok(Arc::new(StarSilverDollar::read(args)?)),
    sample,
};

// No pair hinders a head. A move changes the value of the heads or the width of one pair, and so it changes the XOR.
// Every smaller XOR is reached as in Nim, since the heads reach every smaller value and a pair can narrow at will.
const HEADS: Theorem = Theorem {
    id: "star/heads",
    statement: "The head of a strip is its lowest coin if it has an odd number, and else its lowest two. Pair the other \
                coins in order. The value is that of the heads alone, XOR the numbers of empty squares inside the \
                pairs. Heads of one coin each are Star Nim.",
    status: ProofStatus::Derived,
};

fn sample(random: Random) -> Call {
    let (coins, squares) = [(1, 5), (1, 5), (2, 4), (3, 4), (3, 5), (4, 5)][random(5) as usize];
    let floor = u64::from(random(3) > 0);
    let mut strips = vec![draw(random, coins, floor..squares)];
    for _ in 0..[0, 1, 1, 1, 1, 2][random(5) as usize] {
        let (coins, squares) = [(0, 1), (1, 2), (1, 3), (1, 4), (2, 3), (3, 4)][random(5) as usize];
        strips.push(draw(random, coins, 1..squares));
    }
    weigh(&mut strips);
    if random(1) == 0 {
        strips.reverse();
    }
    Call::new(NAMES.game, strips)
}

/// How many coins of a strip are its head.
fn head(coins: usize) -> usize {
    coins.min(2 - coins % 2)
}

struct Coins;

impl Ruleset for Coins {
    type Pos = Vec<Vec<u64>>;

    fn moves(&self, strips: &Self::Pos, to: &mut impl FnMut(&[Self::Pos]) -> Flow) -> Flow {
        let lowest = u64::from(strips.iter().any(|strip| strip.contains(&0)));
        let mut option = [strips.clone()];
        for (strip, coins) in strips.iter().enumerate() {
            let (mut order, mut floor): (Vec<usize>, _) = ((0..coins.len()).collect(), lowest);
            order.sort_unstable_by_key(|&index| coins[index]);
            for index in order {
                for square in floor..coins[index] {
                    option[0][strip][index] = square;
                    to(&option)?;
                }
                (option[0][strip][index], floor) = (coins[index], coins[index] + 1);
            }
        }
        Continue(())
    }

    fn show(&self, strips: &Self::Pos) -> Call {
        Call::new(NAMES.game, strips.iter().cloned())
    }

    fn describe(&self, strips: &Self::Pos, option: &[Self::Pos]) -> String {
        NAMES.describe(strips, &option[0])
    }

    fn canonical(&self, mut strips: Self::Pos) -> Self::Pos {
        strips.retain(|strip| !strip.is_empty());
        strips.iter_mut().for_each(|strip| strip.sort_unstable());
        strips.sort_unstable();
        strips
    }

    fn reduce(&self, mut strips: Self::Pos, simpler: &mut impl FnMut(Self::Pos)) -> u32 {
        let (blocked, mut xor) = (strips.iter().any(|strip| strip.contains(&0)), 0);
        for strip in &mut strips {
            strip.sort_unstable();
            if blocked {
                strip.retain(|&coin| coin > 0);
            }
            let kept = if blocked { 0 } else { head(strip.len()) };
            for pair in strip[kept..].rchunks(2) {
                xor ^= if let [lower, upper] = pair { upper - lower - 1 } else { pair[0] - 1 };
            }
            strip.truncate(kept);
        }
        if !blocked {
            simpler(strips);
        }
        xor as u32
    }

    fn effort(&self, strips: &Self::Pos) -> f32 {
        1.0 + strips.iter().flatten().sum::<u64>() as f32
    }
}

struct StarSilverDollar {
    strips: Strips,
    /// The coins of each strip in increasing order, apart from one on square 0.
    sorted: Vec<Vec<BigUint>>,
}

impl StarSilverDollar {
    fn read(args: &Args) -> Result<Self> {
        let strips = Strips::read(NAMES, args)?;
        let mut sorted = Vec::new();
        for (squares, arg) in strips.squares.iter().zip(&args.call().args) {
            let mut coins = sort_distinct(squares).map_err(|_| Error::input(REPEATED).at(arg.span))?;
            coins.retain(|coin| !coin.is_zero());
            sorted.push(coins);
        }
        Ok(Self { strips, sorted })
    }

    /// The heaps and the reason, if the strips cannot hinder one another.
    fn independent(&self, convention: Convention) -> Option<(Heaps<'_>, &'static Theorem)> {
        let (floor, by) = match self.sorted.iter().filter(|coins| !coins.is_empty()).count() {
            _ if self.strips.is_blocked() => (BigUint::from(1u32), &BLOCKED),
            0 | 1 => (BigUint::ZERO, silver_dollar::theorem_for(convention)),
            _ => return None,
        };
        let heaps =
            |strip: usize| Heap::all(&self.sorted[strip], &floor).into_iter().map(move |heap| (strip, heap));
        Some((Heaps((0..self.sorted.len()).flat_map(heaps).collect()), by))
    }

    /// The reduction to the heads, if it holds in this convention and leads to a simpler game.
    fn heads(&self, convention: Convention) -> Option<Heads<'_>> {
        if self.strips.is_blocked() {
            return None;
        }
        let (mut heads, mut places, mut pairs) = (Vec::new(), Vec::new(), Heaps::default());
        for (strip, coins) in self.sorted.iter().enumerate().filter(|(_, coins)| !coins.is_empty()) {
            let (head, rest) = coins.split_at(head(coins.len()));
            let written = |coin| self.strips.squares[strip].iter().position(|square| square == coin);
            places.extend(head.iter().map(|coin| (strip, written(coin).expect("a coin"))));
            pairs.0.extend(
                Heap::all(rest, &(&head[head.len() - 1] + 1u32)).into_iter().map(|heap| (strip, heap)),
            );
            heads.push(head.to_vec());
        }
        let game: Box<dyn Game> = match (pairs.0.is_empty(), places.len() == heads.len()) {
            (false, _) if convention == Convention::Misere => return None,
            (_, true) => Box::new(StarNim::of(heads.iter().flatten())),
            (false, false) => {
                Box::new(Self { strips: Strips { names: NAMES, squares: heads.clone() }, sorted: heads })
            }
            (true, false) => return None,
        };
        Some(Heads { strips: &self.strips, game, places, pairs, convention, by: &HEADS })
    }
}

impl Game for StarSilverDollar {
    fn call(&self) -> Call {
        self.strips.call()
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn DynRuleset>> {
        Ok(Box::new(WithStart::new(Coins, self.strips.packed()?)))
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        match self.independent(convention) {
            Some((heaps, by)) => Some(heaps.value(by, convention)),
            None => self.heads(convention)?.theorem(),
        }
    }

    fn rules_out(&self, value: &Value, convention: Convention) -> Option<&'static Theorem> {
        self.heads(convention)?.rules_out(value)
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        let Some((heaps, by)) = self.independent(goal.convention) else {
            return self.heads(goal.convention)?.moves_by_theorem(goal, to);
        };
        let _ = heaps.moves_to(&self.strips, goal, to);
        Some(by)
    }

    fn tame_kind(&self) -> Option<TameKind> {
        match self.independent(Convention::Normal) {
            Some((heaps, _)) => Some(heaps.tame_kind()),
            None => self.heads(Convention::Misere)?.game.tame_kind(),
        }
    }

    fn algorithms(&self, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        self.heads(convention).into_iter().map(|way| Box::new(way) as _).collect()
    }

    fn dense_index(&self) -> Option<Result<DenseIndex>> {
        self.strips.dense_index(|from, to| NAMES.narrate(from, to))
    }
}
