//! The quotient of a finite abelian group by some of its elements, by diagonalising the matrix of relations.

use grundy_core::{Budget, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;

use crate::algebra::factor::gcd;

/// A quotient as a product of cyclic groups.
pub struct Quotient {
    pub orders: Vec<BigUint>,
    /// A generator of each, in the coordinates of the whole group. It is empty if nothing was divided out.
    generators: Vec<Vec<BigInt>>,
}

impl Quotient {
    /// Divides the product of the cyclic groups of these positive orders by `elements`.
    pub fn new(orders: &[BigUint], elements: &[Vec<BigUint>], budget: &Budget) -> Result<Self> {
        if elements.is_empty() {
            return Ok(Self { orders: orders.to_vec(), generators: Vec::new() });
        }
        // The exponent kills every element, so entries are kept below it.
        let mut exponent = BigUint::from(1u8);
        for order in orders {
            exponent *= order / gcd(&exponent, order, budget)?;
        }
        let (size, modulus) = (orders.len(), BigInt::from(exponent.clone()));
        let entries = (2 * size + elements.len()).saturating_mul(size);
        let _lease = budget.lease(entries.saturating_mul(48 + exponent.bits() as usize / 8))?;
        let axis = |i: usize, length: BigInt| {
            let mut row = vec![BigInt::ZERO; size];
            row[i] = length;
            row
        };
        let mut generators: Vec<_> = (0..size).map(|i| axis(i, 1.into())).collect();
        let mut rows: Vec<_> = (0..size).map(|i| axis(i, orders[i].clone().into())).collect();
        rows.extend(elements.iter().map(|element| element.iter().cloned().map(BigInt::from).collect()));
        let add = |rows: &mut [Vec<BigInt>], to: usize, times: &BigInt, from: usize| {
            let sums = rows[to].iter().zip(&rows[from]).map(|(a, b)| (a + times * b).mod_floor(&modulus));
            rows[to] = sums.collect();
        };
        for k in 0..size {
            // Euclid's algorithm, down the column and along the row, until both are clear.
            loop {
                budget.poll()?;
                if let Some(i) = (k + 1..rows.len()).find(|&i| !rows[i][k].is_zero()) {
                    if !rows[k][k].is_zero() {
                        let times = -(&rows[i][k] / &rows[k][k]);
                        add(&mut rows, i, &times, k);
                    }
                    if !rows[i][k].is_zero() {
                        rows.swap(i, k);
                    }
                } else if let Some(j) = (k + 1..size).find(|&j| !rows[k][j].is_zero()) {
                    if !rows[k][k].is_zero() {
                        let (times, rest) = rows[k][j].div_rem(&rows[k][k]);
                        rows[k][j] = rest;
                        add(&mut generators, k, &times, j);
                    }
                    if !rows[k][j].is_zero() {
                        rows.iter_mut().for_each(|row| row.swap(j, k));
                        generators.swap(j, k);
                    }
                } else {
                    break;
                }
            }
        }
        let orders =
            (0..size).map(|k| gcd(&exponent, rows[k][k].magnitude(), budget)).collect::<Result<_>>()?;
        Ok(Self { orders, generators })
    }

    /// An element of the whole group that becomes this one. Its coordinates are not reduced.
    pub fn lift(&self, element: Vec<BigInt>) -> Vec<BigInt> {
        if self.generators.is_empty() {
            return element;
        }
        let coordinate =
            |i| element.iter().zip(&self.generators).map(|(times, generator)| times * &generator[i]).sum();
        (0..element.len()).map(coordinate).collect()
    }
}
