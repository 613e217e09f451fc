//! Games on strips that share their square 0.
//!
//! G. Farr and N. B. Ho, "The Sprague-Grundy function for some nearly disjunctive sums of Nim and Silver Dollar games"
//! (arXiv 1702.07068).

mod heads;
pub mod nim;
pub mod silver_dollar;
mod two_period;

use std::fmt::Display;

use grundy_core::{
    Args, Call, Convention, DenseIndex, Diagonal, Error, Finding, Flow, Goal, Move, PairRules, Pairs,
    ProofStatus, Result, Sink, TameKind, Theorem,
};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::silver_dollar::Heap;
use crate::heaps::nim_like::NimSum;
use crate::searchable;

// Square 0 is the only one that the strips share, and its coin never leaves. In misère play `silver/misere` holds for
// the heaps of several strips together, by the same proof.
const BLOCKED: Theorem = Theorem {
    id: "star/blocked",
    statement: "Once square 0 is taken, the strips are independent games on the squares from 1 up. In both conventions \
                the value is that of Nim with the heaps of all the strips.",
    status: ProofStatus::Derived,
};

/// A game's name in the notation, and its word for what moves.
#[derive(Clone, Copy)]
struct Names {
    game: &'static str,
    piece: &'static str,
}

impl Names {
    fn words(self, strip: usize, from: impl Display, to: impl Display) -> String {
        format!("on strip {}, move the {} on {from} to {to}", strip + 1, self.piece)
    }

    fn describe(self, strips: &[Vec<u64>], option: &[Vec<u64>]) -> String {
        let strip = strips.iter().zip(option).position(|(old, new)| old != new).expect("a changed strip");
        let (from, to) =
            strips[strip].iter().zip(&option[strip]).find(|(old, new)| old != new).expect("a move");
        self.words(strip, from, to)
    }

    /// The move between two positions that have one piece on each of two strips.
    fn narrate(self, from: (u64, u64), to: (u64, u64)) -> Move {
        let [from, to] = [from, to].map(|(a, b)| [vec![a], vec![b]]);
        Move { text: self.describe(&from, &to), to: Call::new(self.game, to).into() }
    }
}

/// A strip, and an index among the squares written for it.
type Place = (usize, usize);

/// The squares of each strip, as written.
struct Strips {
    names: Names,
    squares: Vec<Vec<BigUint>>,
}

impl Strips {
    fn read(names: Names, args: &Args) -> Result<Self> {
        let (mut squares, mut on_zero) = (Vec::new(), 0);
        for arg in &args.call().args {
            let items = arg.read(|data| data.items("a strip")).map_err(|error| {
                error.with_hint(format!(
                    "write one list of squares for each strip, as in {}([3],[5])",
                    names.game
                ))
            })?;
            let strip: Vec<_> = arg.read(|_| items.iter().map(|item| item.natural("a square")).collect())?;
            on_zero += strip.iter().filter(|square| square.is_zero()).count();
            if on_zero > 1 {
                let rule =
                    format!("the shared square 0 holds at most one {}, and it is listed twice", names.piece);
                return Err(Error::input(rule).at(arg.span));
            }
            squares.push(strip);
        }
        Ok(Self { names, squares })
    }

    fn call(&self) -> Call {
        Call::new(self.names.game, self.squares.iter().cloned())
    }

    fn packed(&self) -> Result<Vec<Vec<u64>>> {
        self.squares.iter().map(|strip| strip.iter().map(searchable).collect()).collect()
    }

    /// Every piece, in the order written.
    fn pieces(&self) -> impl Iterator<Item = (Place, &BigUint)> {
        self.squares.iter().enumerate().flat_map(|(strip, squares)| {
            squares.iter().enumerate().map(move |(index, square)| ((strip, index), square))
        })
    }

    fn is_blocked(&self) -> bool {
        self.pieces().any(|(_, square)| square.is_zero())
    }

    fn moved(&self, (strip, index): Place, to: &BigUint) -> Move {
        let mut left = self.squares.clone();
        let from = std::mem::replace(&mut left[strip][index], to.clone());
        Move { text: self.names.words(strip, from, to), to: Call::new(self.names.game, left).into() }
    }

    /// The move of the first piece on `from` in a strip.
    fn slid(&self, strip: usize, from: &BigUint, to: &BigUint) -> Move {
        self.moved(
            (strip, self.squares[strip].iter().position(|square| square == from).expect("a piece")),
            to,
        )
    }

    /// The squares, if there are just two strips with one piece each.
    fn pair(&self) -> Option<(&BigUint, &BigUint)> {
        let [first, second] = &self.squares[..] else { return None };
        let ([a], [b]) = (&first[..], &second[..]) else { return None };
        Some((a, b))
    }

    fn dense_index(&self, narrate: fn((u64, u64), (u64, u64)) -> Move) -> Option<Result<DenseIndex>> {
        let (a, b) = self.pair()?;
        let start = a.to_u64().zip(b.to_u64());
        let start = start.ok_or_else(|| Error::budget("the table needs more memory than any machine has"));
        Some(start.map(|start| DenseIndex::Pairs(Pairs { rules: TWO_TOKENS, start, narrate })))
    }
}

/// Either token can go down any distance, but not both to 0.
const TWO_TOKENS: PairRules = PairRules { in_smaller: true, diagonal: Diagonal::Never, origin: false };

/// The heaps of Silver Dollar on several strips, each with its strip.
#[derive(Default)]
struct Heaps<'a>(Vec<(usize, Heap<'a>)>);

impl Heaps<'_> {
    fn as_nim(&self) -> NimSum {
        NimSum::of(self.0.iter().map(|(_, heap)| heap.size.clone()))
    }

    fn value(&self, by: &'static Theorem, convention: Convention) -> Finding {
        by.gives(self.as_nim().value(convention))
    }

    fn tame_kind(&self) -> TameKind {
        self.as_nim().tame_kind()
    }

    fn moves_to(&self, strips: &Strips, goal: Goal, to: Sink) -> Flow {
        let nim = self.as_nim();
        let slide = |(strip, heap): &(usize, Heap)| {
            let (from, square) = heap.resize(&nim.replacement(&heap.size, goal))?;
            Some(strips.slid(*strip, from, &square))
        };
        self.0.iter().filter_map(slide).try_for_each(to)
    }
}
