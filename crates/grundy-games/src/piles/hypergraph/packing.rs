//! The height of any hypergraph, at any size: the most edges, with repeats, that the piles can pay for.
//!
//! This integer program is solved exactly, by Gomory's fractional cuts with the lexicographic dual simplex method.
//! That always ends, and the piles enter only as constant terms.

use grundy_core::{Budget, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::edges::holds;
use super::hunt::{Block, Hunt, Step};

/// Each row is an integer quantity, (row[0] - row[1] t1 - row[2] t2 - ...) / scale, in variables t >= 0. The first
/// is to be made greatest, and no other may be negative.
struct Tableau {
    rows: Vec<Vec<BigInt>>,
    scale: BigInt,
}

impl Tableau {
    /// Makes the quantity `row` a variable in place of that of `column`, where it has a negative entry.
    /// The divisions are exact, since every entry is a determinant.
    fn pivot(&mut self, row: &[BigInt], column: usize, budget: &Budget) -> Result<()> {
        let scale = -&row[column];
        for other in &mut self.rows {
            budget.poll()?;
            let factor = other[column].clone();
            if !factor.is_zero() || scale != self.scale {
                for (entry, own) in other.iter_mut().zip(row) {
                    *entry = (&*entry * &scale + &factor * own) / &self.scale;
                }
                other[column] = factor;
            }
        }
        self.scale = scale;
        Ok(())
    }

    /// The column with a negative entry in `row` that is lexicographically least for the size of that entry.
    fn entering(&self, row: &[BigInt]) -> Option<usize> {
        (1..row.len()).filter(|&column| row[column].is_negative()).min_by(|&a, &b| {
            let orders = self.rows.iter().map(|other| (&other[b] * &row[a]).cmp(&(&other[a] * &row[b])));
            orders.into_iter().find(|order| order.is_ne()).unwrap_or(a.cmp(&b))
        })
    }

    /// The greatest value of the first row, if there is a solution. `bound` is at least the sum of the variables.
    fn maximise(mut self, bound: &BigInt, budget: &Budget) -> Result<Option<BigInt>> {
        // The slack of the bound takes the place of the least column. That makes every column lexicographically positive.
        let mut row = vec![-BigInt::one(); self.rows[0].len()];
        row[0] = -bound;
        let column = self.entering(&row).expect("an edge");
        if self
            .rows
            .iter()
            .map(|row| &row[column])
            .find(|entry| !entry.is_zero())
            .is_some_and(Signed::is_negative)
        {
            self.pivot(&row, column, budget)?;
            self.rows.iter_mut().for_each(|row| row[column] = -&row[column]);
        }
        let mut lease = budget.empty_lease();
        loop {
            let bytes = |entry: &BigInt| size_of::<BigInt>() + 16 + entry.bits() as usize / 4;
            lease.resize(self.rows.iter().flatten().map(bytes).sum())?;
            let broken = self.rows[1..].iter().filter(|row| row[0].is_negative()).min_by_key(|row| &row[0]);
            let cut = || {
                let fractional = self.rows.iter().find(|row| !row[0].is_multiple_of(&self.scale))?;
                Some(fractional.iter().map(|entry| -entry.mod_floor(&self.scale)).collect())
            };
            let Some(row) = broken.cloned().or_else(cut) else {
                return Ok(Some(&self.rows[0][0] / &self.scale));
            };
            let Some(column) = self.entering(&row) else { return Ok(None) };
            self.pivot(&row, column, budget)?;
        }
    }
}

pub struct Packing<'a> {
    /// The edges that hold no other. A longest play needs no more.
    edges: Vec<&'a [usize]>,
    budget: &'a Budget,
}

impl<'a> Packing<'a> {
    pub fn new(all: &'a [Vec<usize>], budget: &'a Budget) -> Result<Self> {
        let (mut sorted, mut edges) = (all.iter().collect::<Vec<_>>(), Vec::<&[usize]>::new());
        sorted.sort_by_key(|edge| edge.len());
        for edge in sorted {
            budget.poll()?;
            if !edges.iter().any(|small| small.iter().all(|pile| holds(edge, pile))) {
                edges.push(edge);
            }
        }
        Ok(Self { edges, budget })
    }

    /// A row with this constant, and an entry for the uses of each edge.
    fn row(&self, constant: BigInt, entry: impl Fn(&[usize]) -> i8) -> Vec<BigInt> {
        std::iter::once(constant).chain(self.edges.iter().map(|edge| entry(edge).into())).collect()
    }

    /// The greatest `objective` over plays of `least` to `most` moves.
    fn best(
        &self,
        objective: Vec<BigInt>,
        piles: &[BigInt],
        least: &BigInt,
        most: &BigInt,
    ) -> Result<Option<BigInt>> {
        let (width, height) = (self.edges.len() + 1, self.edges.len() + piles.len() + 3);
        let lease =
            self.budget.lease(width.saturating_mul(height).saturating_mul(size_of::<BigInt>() + 16))?;
        let mut rows = vec![objective];
        for index in 0..self.edges.len() + piles.len() {
            self.budget.poll()?;
            rows.push(match piles.get(index) {
                Some(pile) => self.row(pile.clone(), |edge| holds(edge, &index).into()),
                None => (0..width).map(|column| -BigInt::from(column == index - piles.len() + 1)).collect(),
            });
        }
        rows.extend([self.row(-least, |_| -1), self.row(most.clone(), |_| 1)]);
        drop(lease);
        Tableau { rows, scale: BigInt::one() }.maximise(most, self.budget)
    }

    pub fn height(&self, piles: &[BigInt]) -> Result<BigInt> {
        let best = self.best(self.row(BigInt::ZERO, |_| -1), piles, &BigInt::ZERO, &piles.iter().sum())?;
        Ok(best.expect("the empty play"))
    }

    /// The least that `pile` can be lowered to with a height of at least `height`, if the position has that height.
    fn least(&self, piles: &[BigInt], pile: usize, height: &BigInt) -> Result<Option<BigInt>> {
        let unused = self.row(BigInt::ZERO, |edge| holds(edge, &pile).into());
        Ok(self.best(unused, piles, height, height)?.map(|unused| -unused))
    }

    /// The options by `edge` of this height. One token changes the height by at most 1, so a block has every height
    /// from that of its bottom to that of its top.
    pub fn moves(&self, piles: &[BigInt], edge: &[usize], height: &BigInt, hunt: &mut Hunt) -> Step {
        let block = Block::below(piles, edge, 1);
        if self.height(&block.low)? > *height || self.height(&block.high)? < *height {
            return Ok(());
        }
        hunt.walk(block.low.clone(), edge, |depth, option| {
            let (pile, Block { mut low, mut high }) = (edge[depth], block.clone());
            for &set in &edge[..depth] {
                (low[set], high[set]) = (option[set].clone(), option[set].clone());
            }
            low[pile] = high[pile].clone();
            let least = self.least(&high, pile, height)?.expect("a height that the top reaches");
            let too_many = self.least(&low, pile, &(height + 1))?;
            Ok((least, too_many.map_or(high[pile].clone(), |too_many| too_many - 1)))
        })
    }
}
