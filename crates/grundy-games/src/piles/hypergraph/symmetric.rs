//! Symmetric hypergraphs whose values have a formula: the height, or that of Jenkyns and Mayberry.
//!
//! Piles ascend here, and k is the least size of an edge. The height is at least t exactly when the piles, each cut
//! down to t, hold kt tokens. So the positions of one value are bounded by a few such sums.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::edges::Edges;
use super::hunt::{Block, Hunt, Step, Stop};

/// The number of piles at which these sizes give the Jenkyns-Mayberry formula, if there is one. With fewer piles
/// they are SG-decreasing.
pub fn balance(sizes: &[usize]) -> Option<usize> {
    let (k, greatest) = (sizes.first()?, sizes.last()?);
    sizes.windows(2).all(|pair| pair[1] - pair[0] <= *k).then_some(k + greatest)
}

/// For each j < k, j and the sum of all but the j largest piles.
fn sums(piles: &[BigInt], k: usize) -> impl Iterator<Item = (usize, BigInt)> {
    let take =
        |sum: &mut BigInt, (j, pile): (usize, &BigInt)| Some((j, std::mem::replace(sum, &*sum - pile)));
    piles.iter().rev().take(k).enumerate().scan(piles.iter().sum(), take)
}

/// The height, for at least k piles.
pub fn height(piles: &[BigInt], k: usize) -> BigInt {
    sums(piles, k).map(|(j, sum)| sum / (k - j)).min().expect("a pile")
}

pub fn jenkyns_mayberry(piles: &[BigInt], k: usize) -> BigInt {
    let m = &piles[0];
    let y: BigInt = height(&piles.iter().map(|pile| pile - m).collect::<Vec<_>>(), k) + 1;
    let c: BigInt = &y * (&y - 1) / 2;
    if *m <= c { height(piles, k) } else { (m - &c - 1) % y + c }
}

/// The greatest y with y(y-1)/2 <= n, for n >= 0.
fn triangular_root(n: &BigInt) -> BigInt {
    ((n * 8u32 + 1u32).sqrt() + 1) / 2
}

/// The piles, each cut down to `cap`, hold `tokens`.
struct Level {
    cap: BigInt,
    tokens: BigInt,
}

impl Level {
    /// It is reached when the height is at least `height` once `base` is taken from each of the `n` piles.
    fn new(height: &BigInt, base: &BigInt, n: usize, k: usize) -> Self {
        Self { cap: height + base, tokens: height * k + base * n }
    }

    fn cut<'a>(&'a self, pile: &'a BigInt) -> &'a BigInt {
        pile.min(&self.cap)
    }

    fn excess(&self, piles: &[BigInt]) -> BigInt {
        piles.iter().map(|pile| self.cut(pile)).sum::<BigInt>() - &self.tokens
    }
}

/// Gives the positions of a block that reach every one of `floors` and not `roof`, whose cap is the highest.
/// Says whether there are any.
///
/// Filling the lowest piles first is best for all floors at once. So there are some exactly when the bottom of the
/// block has slack under the roof, and each floor is reached both by the top and by the bottom with that slack.
fn between(block: &Block, floors: &[Level], roof: &Level, hunt: &mut Hunt) -> Result<bool, Stop> {
    hunt.budget.poll()?;
    let Block { low, high } = block;
    let slack = -roof.excess(low) - 1;
    let spares: Vec<[BigInt; 2]> =
        floors.iter().map(|at| [at.excess(high), at.excess(low) + &slack]).collect();
    if spares.iter().flatten().chain([&slack]).any(BigInt::is_negative) {
        return Ok(false);
    }
    let free: Vec<usize> = (0..low.len()).filter(|&pile| low[pile] < high[pile]).collect();
    let above = |floor: &Level, pile: &BigInt| roof.cut(pile) - floor.cut(pile);
    // What is to spare once each number of piles is set.
    let mut stack = vec![(slack, spares)];
    hunt.walk(low.clone(), &free, |depth, option| {
        if let Some(before) = depth.checked_sub(1) {
            stack.truncate(depth);
            let (pile, (mut slack, mut spares)) = (free[before], stack[before].clone());
            slack -= roof.cut(&option[pile]) - roof.cut(&low[pile]);
            for (floor, [top, bottom]) in floors.iter().zip(&mut spares) {
                *top -= floor.cut(&high[pile]) - floor.cut(&option[pile]);
                *bottom -= above(floor, &option[pile]) - above(floor, &low[pile]);
            }
            stack.push((slack, spares));
        }
        let (low, high, (slack, spares)) = (&low[free[depth]], &high[free[depth]], &stack[depth]);
        let bounds = || floors.iter().zip(spares);
        let least = bounds().map(|(floor, [top, _])| floor.cut(high) - top).fold(low.clone(), Ord::max);
        let most = bounds().map(|(floor, [_, bottom])| &floor.cap + above(floor, low) + bottom);
        let most = most.chain([roof.cut(low) + slack]).filter(|most| *most < roof.cap);
        Ok((least, most.fold(high.clone(), Ord::min)))
    })?;
    Ok(true)
}

/// Gives the positions of a block that have this value by the Jenkyns-Mayberry formula, and in which `pile` is the
/// smallest. Where all options are wanted, it must be the first such pile.
fn with_smallest(block: &Block, pile: usize, k: usize, value: &BigInt, hunt: &mut Hunt) -> Step {
    let (n, zero, all) = (block.low.len(), &BigInt::ZERO, hunt.all);
    let margin = |other: usize| u32::from(all && other < pile);
    let most = (0..n).map(|other| &block.high[other] - margin(other)).min().expect("a pile");
    let pinned = |m: &BigInt| {
        let low = (0..n).map(|other| (m + margin(other)).max(block.low[other].clone())).collect();
        let mut high = block.high.clone();
        high[pile] = m.clone();
        Block { low, high }
    };
    let mut others = block.high.clone();
    others.remove(pile);
    others.sort_unstable();

    // With m <= c the value is the height. The top of the block bounds m from below. Every other condition, once
    // it fails, fails for all larger m.
    let (tall, roof) = (|| Level::new(value, zero, n, k), Level::new(&(value + 1), zero, n, k));
    let mut m = (-tall().excess(&others)).max(block.low[pile].clone());
    while m <= most && m <= *value {
        let rise = if m.is_zero() { BigInt::ZERO } else { triangular_root(&(&m - 1)) };
        let floors = [tall(), Level::new(&rise, &m, n, k)];
        if floors[1].cap > *value || !between(&pinned(&m), &floors, &roof, hunt)? {
            break;
        }
        m += 1;
    }

    // With m > c the value fixes y, and m modulo y. The top of the block bounds m from above, and the bottom from below.
    if most <= *value {
        return Ok(());
    }
    let y = triangular_root(value);
    let rise: BigInt = &y - 1;
    let bounds = sums(&others, k).map(|(j, sum)| (sum - &rise * (k - j)).div_floor(&(n - 1 - j).into()));
    let mut m = bounds.fold(most, Ord::min);
    m -= (&m - value - 1u32).mod_floor(&y);
    while m > *value
        && m >= block.low[pile]
        && between(&pinned(&m), &[Level::new(&rise, &m, n, k)], &Level::new(&y, &m, n, k), hunt)?
    {
        m -= &y;
    }
    Ok(())
}

/// The options of this value, where every value is the height or, with `jm`, is given by the formula.
/// The position itself must have another value.
pub fn moves(piles: &[BigInt], sizes: &[usize], jm: bool, value: &BigInt, hunt: &mut Hunt) -> Step {
    let (n, k, all) = (piles.len(), sizes[0], hunt.all);
    if *value >= height(piles, k) {
        return Ok(());
    }
    let mut search = |edge: &[usize], take: u32| -> Step {
        let block = Block::below(piles, edge, take);
        if !jm {
            let level = |height: &BigInt| Level::new(height, &BigInt::ZERO, n, k);
            return between(&block, &[level(value)], &level(&(value + 1)), hunt).map(drop);
        }
        // The smallest pile is the first outside the edge, or one inside it. By symmetry the first of those will do.
        let outside = (0..n).find(|&pile| edge.get(pile) != Some(&pile));
        outside.iter().chain(if all { edge } else { &edge[..1] }).try_for_each(|&pile| {
            hunt.budget.poll()?;
            with_smallest(&block, pile, k, value, hunt)
        })
    };
    if !all && k == 1 {
        // Every smaller set is an edge too, so the piles of a largest edge need not all be reduced.
        let all_but = |kept: usize| (0..n).filter(|&pile| !jm || pile != kept).collect::<Vec<_>>();
        let distinct = (1..n - 1).filter(|&pile| piles[pile] != piles[pile - 1]);
        return [0, n - 1].into_iter().chain(distinct).try_for_each(|kept| search(&all_but(kept), 0));
    }
    if !all {
        // Edges of the smallest and the largest piles, or of consecutive ones, are the likeliest.
        for &size in sizes {
            for small in [0, size].into_iter().chain(1..size) {
                search(&(0..small).chain(n - size + small..n).collect::<Vec<_>>(), 1)?;
            }
            (1..n - size).try_for_each(|first| search(&(first..first + size).collect::<Vec<_>>(), 1))?;
        }
    }
    Edges::Sizes(sizes.to_vec()).each(&vec![true; n], |edge| search(edge, 1))
}
