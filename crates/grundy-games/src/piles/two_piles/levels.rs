//! The positions of one low value. They lie along the line b = a phi, where phi is the golden ratio.

use grundy_core::{Budget, Result, Theorem};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::greedy::{DRIFT, Greedy};
use super::{Pair, sorted};

/// The positions of one normal value, as pairs a <= b.
pub struct Level {
    pub by: &'static Theorem,
    pub listed: &'static [(u8, u8)],
    pub tail: Tail,
}

/// The pairs of a level that follow a rule. No two have the same difference n = b - a.
pub enum Tail {
    /// Those with a = floor(n phi) + `shift`, with some exceptions.
    Golden { shift: i8, except: &'static [(u8, u8)] },
    /// Those whose a is the least number in no earlier pair.
    Greedy(&'static Greedy),
}

impl Tail {
    pub const fn golden(shift: i8) -> Self {
        Self::Golden { shift, except: &[] }
    }
}

/// floor(n * phi), in integers: floating point goes wrong long before 10^18.
fn golden(n: &BigUint) -> BigUint {
    match n.to_u32().filter(|&n| n < 1 << 30).map(u64::from) {
        Some(n) => ((n + (5 * n * n).isqrt()) / 2).into(),
        None => (n + (n * n * 5u32).sqrt()) >> 1,
    }
}

/// The one pile that makes a pair (floor(n phi), floor(n phi) + n) with this one. Those pairs hold every
/// positive integer once, by Beatty's theorem, and floor(pile / phi) of their smaller members are below `pile`.
fn partner(pile: &BigUint) -> BigUint {
    let below = golden(pile) - pile;
    match golden(&(&below + 1u32)) == *pile {
        true => pile + below + 1u32,
        false => below,
    }
}

fn shifted(pile: BigUint, shift: i8) -> Option<BigUint> {
    (BigInt::from(pile) + shift).try_into().ok()
}

/// Where a pair lies beside the golden line.
pub struct Place<'a> {
    piles: [&'a BigUint; 2],
    /// The piles, if they could be in a list.
    pub tiny: Option<(u8, u8)>,
    /// a - floor(n phi), if it is small enough for some level.
    gap: Option<i8>,
}

impl<'a> Place<'a> {
    pub fn of(pair: &'a Pair) -> Self {
        let [a, b] = sorted(pair);
        let gap = match a.to_u32().zip(b.to_u32()).filter(|&(_, b)| b < 1 << 30) {
            Some((a, b)) => {
                let n = i64::from(b - a);
                (i64::from(a) - (n + (5 * n * n).isqrt()) / 2).to_i8()
            }
            // a^2 - nb is a - n phi times a + n / phi, which is at most b. That spares most square roots.
            None => {
                let n = b - a;
                let norm = BigInt::from(a * a) - BigInt::from(&n * b);
                let near = norm.bits() <= b.bits() + 8;
                near.then(|| (BigInt::from(a.clone()) - BigInt::from(golden(&n))).to_i8()).flatten()
            }
        };
        let gap = gap.filter(|gap| gap.unsigned_abs() <= DRIFT + 1);
        Self { piles: [a, b], tiny: a.to_u8().zip(b.to_u8()), gap }
    }

    pub fn is_near_line(&self) -> bool {
        self.gap.is_some()
    }
}

impl Level {
    /// Whether the pair is of this level. With no budget, it fails rather than take long.
    pub fn holds(&self, place: &Place, budget: Option<&Budget>) -> Result<bool> {
        let among = |pairs: &[(u8, u8)]| place.tiny.is_some_and(|pair| pairs.contains(&pair));
        let [a, b] = place.piles;
        Ok(among(self.listed)
            || match self.tail {
                Tail::Golden { shift, except } => place.gap == Some(shift) && !among(except),
                Tail::Greedy(greedy) => {
                    place.is_near_line()
                        && greedy.around(&(b - a), 0, budget)?.iter().any(|pair| pair[0] == *a)
                }
            })
    }

    /// Pairs, in either order, among which are all those of this level that share a pile or their difference
    /// with `pair`.
    pub fn candidates(&self, pair: &Pair, budget: Option<&Budget>) -> Result<Vec<Pair>> {
        let [a, b] = sorted(pair);
        let (n, mut found) = (b - a, Vec::new());
        match self.tail {
            Tail::Golden { shift, .. } => {
                for pile in [&pair[1], &pair[0]] {
                    let other = shifted(pile.clone(), -shift).and_then(|pile| shifted(partner(&pile), shift));
                    found.extend(other.map(|other| [other, pile.clone()]));
                }
                found.extend(shifted(golden(&n), shift).map(|low| [&low + n, low]));
            }
            Tail::Greedy(greedy) => {
                for pile in [&pair[1], &pair[0]] {
                    // The pile is the smaller of a pair near pile / phi, or the larger of one near pile / phi^2.
                    let over_phi = golden(pile) - pile;
                    for near in [pile - &over_phi, over_phi] {
                        let pairs = greedy.around(&near, DRIFT, budget)?;
                        found.extend(pairs.into_iter().filter(|pair| pair.contains(pile)));
                    }
                }
                found.extend(greedy.around(&n, 0, budget)?);
            }
        }
        found.extend(self.listed.iter().map(|&(a, b)| [a.into(), b.into()]));
        Ok(found)
    }
}
