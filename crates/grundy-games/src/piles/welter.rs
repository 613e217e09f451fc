//! Welter's game: move any coin on a strip to any empty lower square.
//!
//! C. P. Welter (1954). Try `welter(1,4,6)`.

use std::cmp::Ordering;
use std::ops::ControlFlow::Continue;
use std::ops::Range;
use std::sync::Arc;

use grundy_core::{
    Budget, Call, Convention, DynRuleset, Finding, Flow, Game, Goal, Param, ProofStatus, Result, Sink, Spec,
    TameKind, Theorem,
};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::strip::{CoinRule, Strip, gaps};

pub const SPEC: Spec = Spec {
    name: Welter::NAME,
    forms: &["welter(a,b,...)"],
    params: &[Param::Many("squares")],
    summary: "move a coin to any empty lower square",
    rules: "Coins lie on distinct squares a, b, ... of a strip 0, 1, 2, ... A move takes any coin to any empty lower \
            square, and may jump over other coins.",
    example: "welter(1,4,6)",
    theorems: &[&VALUE, &MISERE],
    remarks: &[],
    build: |args| Ok(Arc::new(Strip::<Welter>::read(args)?)),
    sample: Strip::<Welter>::sample,
};

const VALUE: Theorem = Theorem {
    id: "welter/value",
    statement: "The value is the XOR of the squares and, for every two coins at distance d, of d XOR (d - 1).",
    status: ProofStatus::Proved,
};

// Call x and x' = 2k-1-x mirrors. A symmetric position is odd or even as the number of its coins on k or above is.
// A move between symmetric positions goes from x to x', so it changes the parity, and only the terminal has none.
// Let an asymmetric position have a symmetric option, by a move from z to y, so that y' is empty. If y' < z, then z to
// y' leads to the other parity. If not, z' holds a coin and z' > y, and z' to y does. Every asymmetric option of a
// symmetric position is of this kind: it holds two mirrors, and the higher can move to the lower of two empty ones.
// By induction, a symmetric position has its parity as its normal value and the opposite as its misère value, and the
// options of any other have the same set of values in both conventions.
const MISERE: Theorem = Theorem {
    id: "welter/misere",
    statement: "With k coins, the misère value is the normal value, except that 0 and 1 change places when one of the \
                squares x and 2k - 1 - x holds a coin for each x < k.",
    status: ProofStatus::Derived,
};

struct Welter;

impl CoinRule for Welter {
    const NAME: &'static str = "welter";

    fn moves(coins: &[u64], to: &mut impl FnMut(u64, u64) -> Flow) -> Flow {
        let mut below = Vec::new();
        for (&coin, gap) in coins.iter().zip(gaps(coins)) {
            below.extend((!gap.is_empty()).then_some(gap));
            below.iter().cloned().flatten().try_for_each(|square| to(coin, square))?;
        }
        Continue(())
    }
}

/// The coins in the order of their bits read from the lowest, so that each class modulo 2^j is a range.
///
/// Bit j of d XOR (d - 1) is set when 2^j divides d. So bit j of the value is the parity of the coins with bit j set
/// and the pairs that are congruent modulo 2^j, and no pair need be looked at.
struct Residues<'a>(Vec<&'a BigUint>);

fn lowest_bits_first(a: &BigUint, b: &BigUint) -> Ordering {
    fn reversed(n: &BigUint) -> impl Iterator<Item = u64> {
        n.iter_u64_digits().map(u64::reverse_bits)
    }
    reversed(a).cmp(reversed(b))
}

impl<'a> Residues<'a> {
    fn of(coins: &'a [BigUint]) -> Self {
        let mut coins: Vec<_> = coins.iter().collect();
        coins.sort_unstable_by(|a, b| lowest_bits_first(a, b));
        Self(coins)
    }

    /// The coins of a class modulo 2^j whose bit j is `bit`.
    fn narrow(&self, class: Range<usize>, j: u64, bit: bool) -> Range<usize> {
        let middle = class.start + self.0[class.clone()].partition_point(|coin| !coin.bit(j));
        if bit { middle..class.end } else { class.start..middle }
    }

    fn value(&self) -> BigUint {
        let (mut squares, mut pairs) = (BigUint::ZERO, Vec::new());
        for (index, &coin) in self.0.iter().enumerate() {
            squares ^= coin;
            let (mut earlier, mut j) = (0..index, 0);
            while !earlier.is_empty() {
                if j / 32 == pairs.len() {
                    pairs.push(0);
                }
                pairs[j / 32] ^= (earlier.len() as u32 & 1) << (j % 32);
                earlier = self.narrow(earlier, j as u64, coin.bit(j as u64));
                j += 1;
            }
        }
        squares ^ BigUint::new(pairs)
    }

    /// The square that `coin` must go to for the value to change by XOR with `change`, if that is a lower one.
    ///
    /// As a function of one coin's square x, the value is animating: its bit j is bit j of x, plus the number of other
    /// coins congruent to x modulo 2^j, plus a constant. So exactly one x serves, and its bits follow from the lowest up.
    fn target(&self, coin: &BigUint, change: &BigUint) -> Option<BigUint> {
        let (mut square, mut old, mut new) = (BigUint::ZERO, 0..self.0.len(), 0..self.0.len());
        let mut j = 0;
        while j < coin.bits() || old.len() > 1 || !new.is_empty() {
            // While the classes agree, the counts cancel. After that, only the old class holds the coin itself.
            let others = old != new && (old.len() - 1 + new.len()) % 2 == 1;
            let bit = coin.bit(j) ^ change.bit(j) ^ others;
            if bit && j >= coin.bits() || old == new && j >= coin.bits() {
                return None;
            }
            if bit {
                square.set_bit(j, true);
            }
            (old, new) = (self.narrow(old, j, coin.bit(j)), self.narrow(new, j, bit));
            j += 1;
        }
        (change.bits() <= j && square < *coin).then_some(square)
    }
}

/// How many coins lie on each pair of mirrored squares.
struct Mirrors {
    counts: Vec<u8>,
    bare: usize,
}

impl Mirrors {
    fn of(coins: &[BigUint]) -> Self {
        let mut mirrors = Self { counts: vec![0; coins.len()], bare: coins.len() };
        for coin in coins {
            if let Some(pair) = mirrors.pair(coin) {
                mirrors.bare -= usize::from(mirrors.counts[pair] == 0);
                mirrors.counts[pair] += 1;
            }
        }
        mirrors
    }

    fn pair(&self, square: &BigUint) -> Option<usize> {
        let width = 2 * self.counts.len();
        square.to_usize().filter(|&square| square < width).map(|square| square.min(width - 1 - square))
    }

    fn symmetric(&self) -> bool {
        self.bare == 0
    }

    fn symmetric_after(&self, from: &BigUint, to: &BigUint) -> bool {
        let (from, to) = (self.pair(from), self.pair(to));
        let holds =
            |pair: Option<usize>, count| usize::from(pair.is_some_and(|pair| self.counts[pair] == count));
        if from == to { self.symmetric() } else { self.bare + holds(from, 1) == holds(to, 0) }
    }
}

impl Game for Strip<Welter> {
    fn call(&self) -> Call {
        self.show()
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn DynRuleset>> {
        self.bare_rules()
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        let value = Residues::of(&self.coins).value();
        Some(match convention {
            Convention::Normal => VALUE.gives(value),
            Convention::Misere => MISERE.gives(value ^ BigUint::from(Mirrors::of(&self.coins).symmetric())),
        })
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        let (residues, mirrors) = (Residues::of(&self.coins), Mirrors::of(&self.coins));
        let (change, misere) =
            (residues.value() ^ goal.value.integer(), goal.convention == Convention::Misere);
        let _ = [false, true].into_iter().filter(|&swapped| misere || !swapped).try_for_each(|swapped| {
            let change = &change ^ BigUint::from(swapped);
            if change.is_zero() {
                return Continue(());
            }
            self.coins.iter().try_for_each(|coin| match residues.target(coin, &change) {
                Some(square) if !misere || mirrors.symmetric_after(coin, &square) == swapped => {
                    to(self.moved(coin, &square))
                }
                _ => Continue(()),
            })
        });
        Some(if misere { &MISERE } else { &VALUE })
    }

    fn tame_kind(&self) -> Option<TameKind> {
        Some(if Mirrors::of(&self.coins).symmetric() { TameKind::Fickle } else { TameKind::Firm })
    }

    fn is_decreasing(&self) -> bool {
        self.is_nim_heap()
    }
}
