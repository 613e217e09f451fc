//! Star Nim: move a token to any lower square, with room for only one token on square 0.
//!
//! Farr and Ho's game has one token on each strip. Try `star_nim([6],[10])`.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{
    Algorithm, Budget, Call, Convention, DenseIndex, DynRuleset, Finding, Flow, Game, Goal, Move, Param,
    Period, ProofStatus, Random, Result, Ruleset, Sequence, Sink, SolveContext, Spec, TameKind, Theorem,
    Value, WithStart,
};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::heads::Heads;
use super::two_period::{Cycle, TWO_PERIOD, low_value};
use super::{BLOCKED, Heaps, Names, Strips, TWO_TOKENS};
use crate::heaps::nim_like::{NimSum, Subtraction};
use crate::piles::nim::Nim;
use crate::piles::two_piles::{Pair, ROW_PERIOD, Row, is_in_a_row};

const NAMES: Names = Names { game: "star_nim", piece: "token" };

pub const SPEC: Spec = Spec {
    name: NAMES.game,
    forms: &["star_nim([a],[b],...)"],
    params: &[Param::Many("strips")],
    summary: "Nim in which only one token may reach square 0",
    rules: "Each list gives the squares of the tokens on one strip, and the strips share square 0. A move takes a token \
            to any lower square, but square 0 holds at most one token. Tokens on one strip may jump, and may share any \
            other square.",
    example: "star_nim([6],[10])",
    theorems: &[&BLOCKED, &GREEDY, &TWO_MISERE, &GROUPING, &TWO_PERIOD, &ROW_PERIOD, Nim::VALUE, Nim::MISERE],
    remarks: &[&THREE_P, &TWO_BOUNDS],
    build: |args| Ok(Arc::new(StarNim(Strips::read(NAMES, args)?))),
    sample,
};

const GREEDY: Theorem = Theorem {
    id: "star/two-greedy",
    statement: "For two tokens and g = 0, 1, 2, ... in turn, each square a that is in no pair of value g yet takes the \
                least b >= max(a,1) that is in none either and gives (a,b) no smaller value. So the P-positions are \
                (0,1) and (a,a) for a >= 2.",
    status: ProofStatus::Proved,
};

// With a <= b, any other position has both kinds of swap position as options if a <= 2, and neither if a > 2. So its
// options have the same set of values in both conventions.
const TWO_MISERE: Theorem = Theorem {
    id: "star/two-misere",
    statement: "For two tokens, the misère value is the normal value, except that 0 and 1 change places at (0,1), (0,2), \
                (1,1) and (2,2).",
    status: ProofStatus::Derived,
};

// Tokens meet only on square 0, whichever strips they are on.
const GROUPING: Theorem = Theorem {
    id: "star/grouping",
    statement: "The game is the same however the tokens are grouped into strips.",
    status: ProofStatus::Derived,
};

const THREE_P: Theorem = Theorem {
    id: "star/three-p",
    statement: "Three tokens are a P-position exactly when the XOR of their squares is 0.",
    status: ProofStatus::ByAutomata,
};

const TWO_BOUNDS: Theorem = Theorem {
    id: "star/two-bounds",
    statement: "The value of two tokens on a <= b is at least b - a - 1 and at most a + b - 1.",
    status: ProofStatus::Observed("squares below 600"),
};

fn sample(random: Random) -> Call {
    let count = [0, 1, 2, 2, 2, 2, 3, 3, 4][random(8) as usize];
    let mut strips: Vec<Vec<u64>> = vec![Vec::new(); random(5) as usize / 5];
    for index in 0..count {
        let square = u64::from(index > 0 || random(3) > 0) * (1 + (random(16 / count) >> random(1)));
        match strips.last_mut() {
            Some(strip) if random(3) == 0 => strip.push(square),
            _ => strips.push(vec![square]),
        }
    }
    if random(1) == 0 {
        strips.reverse();
    }
    Call::new(NAMES.game, strips)
}

struct Tokens;

impl Ruleset for Tokens {
    type Pos = Vec<Vec<u64>>;

    fn moves(&self, strips: &Self::Pos, to: &mut impl FnMut(&[Self::Pos]) -> Flow) -> Flow {
        let floor = u64::from(strips.iter().any(|strip| strip.contains(&0)));
        let mut option = [strips.clone()];
        for (strip, tokens) in strips.iter().enumerate() {
            for (index, &token) in tokens.iter().enumerate() {
                for square in floor..token {
                    option[0][strip][index] = square;
                    to(&option)?;
                }
                option[0][strip][index] = token;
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
        if strips.len() != 1 {
            strips = vec![strips.concat()];
        }
        strips[0].sort_unstable();
        strips
    }

    fn reduce(&self, strips: Self::Pos, simpler: &mut impl FnMut(Self::Pos)) -> u32 {
        if strips.iter().any(|strip| strip.contains(&0)) {
            return strips.iter().flatten().fold(0, |xor, token| xor ^ token.saturating_sub(1) as u32);
        }
        simpler(strips);
        0
    }

    fn effort(&self, strips: &Self::Pos) -> f32 {
        1.0 + strips.iter().flatten().sum::<u64>() as f32
    }
}

pub(super) struct StarNim(Strips);

/// The normal value, at the four pairs whose misère value is another.
fn fickle_value(a: &BigUint, b: &BigUint) -> Option<u32> {
    match (a.min(b).to_u8()?, a.max(b).to_u8()?) {
        (0, 1) | (2, 2) => Some(0),
        (0, 2) | (1, 1) => Some(1),
        _ => None,
    }
}

fn is_p(a: &BigUint, b: &BigUint, convention: Convention) -> bool {
    fickle_value(a, b).map_or(a == b && !a.is_zero(), |value| value == convention.terminal_value())
}

fn two_token_theorem(convention: Convention) -> &'static Theorem {
    if convention == Convention::Normal { &GREEDY } else { &TWO_MISERE }
}

impl StarNim {
    /// One token on each strip.
    pub(super) fn of<'a>(tokens: impl Iterator<Item = &'a BigUint>) -> Self {
        Self(Strips { names: NAMES, squares: tokens.map(|token| vec![token.clone()]).collect() })
    }

    /// The lowest square that can be reached and the reason, if the game is Nim.
    fn floor(&self, convention: Convention) -> Option<(u32, &'static Theorem)> {
        if self.0.is_blocked() {
            return Some((1, &BLOCKED));
        }
        let by = if convention == Convention::Normal { Nim::VALUE } else { Nim::MISERE };
        self.0.pieces().nth(1).is_none().then_some((0, by))
    }

    fn as_nim(&self, floor: u32) -> NimSum {
        NimSum::of(self.0.pieces().filter(|(_, token)| !token.is_zero()).map(|(_, token)| token - floor))
    }

    /// Two tokens, as a row and a place in it.
    fn row(&self, convention: Convention) -> Option<Row<impl Fn(&Pair) -> Move>> {
        let (a, b) = self.two_tokens()?;
        let narrate = |to: &Pair| {
            let moved = self.0.pieces().zip(to).find(|((_, token), square)| token != square);
            moved.map(|((place, _), square)| self.0.moved(place, square)).expect("a move")
        };
        Some(Row { rules: TWO_TOKENS, convention, piles: [a.clone(), b.clone()], narrate })
    }

    /// The squares, if there are just two tokens.
    fn two_tokens(&self) -> Option<(&BigUint, &BigUint)> {
        let mut tokens = self.0.pieces().map(|(_, token)| token);
        tokens.next().zip(tokens.next()).filter(|_| tokens.next().is_none())
    }
}

impl Game for StarNim {
    fn call(&self) -> Call {
        self.0.call()
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn DynRuleset>> {
        Ok(Box::new(WithStart::new(Tokens, self.0.packed()?)))
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        if let Some((floor, by)) = self.floor(convention) {
            return Some(by.gives(self.as_nim(floor).value(convention)));
        }
        let ((a, b), by) = (self.two_tokens()?, two_token_theorem(convention));
        if is_p(a, b, convention) {
            return Some(by.gives(0u32));
        }
        // Up to 255, a sweep is quicker than the proofs of the periods.
        let low = (a.bits() > 8).then(|| low_value(a, b, convention)).flatten();
        Some(low.map_or_else(|| by.gives_a_win(), |value| TWO_PERIOD.gives(value)))
    }

    fn rules_out(&self, value: &Value, convention: Convention) -> Option<&'static Theorem> {
        let (a, b) = self.two_tokens()?;
        (Cycle::quick(value, convention)?.partner(a) != *b).then_some(&TWO_PERIOD)
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        if let Some((floor, by)) = self.floor(goal.convention) {
            let nim = self.as_nim(floor);
            let _ = self.0.pieces().filter(|(_, token)| !token.is_zero()).try_for_each(|(place, token)| {
                let square = nim.replacement(&(token - floor), goal) + floor;
                if square < *token { to(self.0.moved(place, &square)) } else { Continue(()) }
            });
            return Some(by);
        }
        let (a, b) = self.two_tokens()?;
        if *goal.value != 0 {
            let cycle = Cycle::quick(goal.value, goal.convention)?;
            let _ = self.0.pieces().zip([b, a]).try_for_each(|((place, token), other)| {
                let square = cycle.partner(other);
                if square < *token { to(self.0.moved(place, &square)) } else { Continue(()) }
            });
            return Some(&TWO_PERIOD);
        }
        // A P-position has equal squares, or one token on 0.
        let _ = self.0.pieces().zip([b, a]).try_for_each(|((place, token), other)| {
            let wins = |square: &&BigUint| *square < token && is_p(square, other, goal.convention);
            [&BigUint::ZERO, other]
                .into_iter()
                .filter(wins)
                .try_for_each(|square| to(self.0.moved(place, square)))
        });
        Some(two_token_theorem(goal.convention))
    }

    fn tame_kind(&self) -> Option<TameKind> {
        if let Some((floor, _)) = self.floor(Convention::Normal) {
            return Some(self.as_nim(floor).tame_kind());
        }
        let (a, b) = self.two_tokens()?;
        Some(if fickle_value(a, b).is_some() { TameKind::Fickle } else { TameKind::Firm })
    }

    fn is_decreasing(&self) -> bool {
        self.floor(Convention::Normal).is_some_and(|(floor, _)| {
            self.0.pieces().filter(|(_, token)| **token > floor.into()).count() <= 1
        })
    }

    fn algorithms(&self, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        let mut ways: Vec<Box<dyn Algorithm>> = Vec::new();
        if let (Some((a, b)), None) = (self.two_tokens(), self.0.pair()) {
            ways.push(Box::new(Heads {
                strips: &self.0,
                game: Box::new(Self::of([a, b].into_iter())),
                places: self.0.pieces().map(|(place, _)| place).collect(),
                pairs: Heaps::default(),
                convention,
                by: &GROUPING,
            }));
        }
        if self.two_tokens().is_some_and(|(a, b)| is_in_a_row(a.min(b), a.max(b))) {
            ways.extend(self.row(convention).map(|row| Box::new(row) as _));
        }
        ways
    }

    fn period(
        &self,
        of: Sequence,
        convention: Convention,
        context: &SolveContext,
    ) -> Result<Option<(Period, &'static Theorem)>> {
        match (of, self.row(convention)) {
            (_, None) => Ok(None),
            // Two integers vary, and there are no others.
            (Sequence::Positions(_, value), _) => {
                Ok(Some((Cycle::prove(value, convention, context.budget)?.period(), &TWO_PERIOD)))
            }
            (Sequence::Values(_), Some(row)) => row.period(of, context),
        }
    }

    fn dense_index(&self) -> Option<Result<DenseIndex>> {
        self.0.dense_index(|from, to| NAMES.narrate(from, to))
    }
}
