//! The invariant factors of a product of cyclic groups, with the way back to the factors as they were written.

use grundy_core::{Budget, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

pub struct Invariants {
    /// Each divides the next. None is 1, and the zeros come last.
    pub factors: Vec<BigUint>,
    /// The coordinate that holds each factor, once the exchanges are made.
    places: Vec<usize>,
    exchanges: Vec<Exchange>,
    coordinates: usize,
}

/// Z/a x Z/b is Z/gcd x Z/lcm. If ua + vb = g, then (a/g, b/g) and (-v, u) generate those two factors.
struct Exchange {
    places: [usize; 2],
    orders: [BigInt; 2],
    generators: [[BigInt; 2]; 2],
}

fn divides(a: &BigUint, b: &BigUint) -> bool {
    b.is_zero() || !a.is_zero() && (b % a).is_zero()
}

/// The gcd g of positive `a` and `b`, and u and v with ua + vb = g.
fn bezout(a: &BigInt, b: &BigInt, budget: &Budget) -> Result<[BigInt; 3]> {
    let (mut g, mut u, mut next_g, mut next_u) = (a.clone(), BigInt::one(), b.clone(), BigInt::ZERO);
    while !next_g.is_zero() {
        budget.poll()?;
        let (quotient, remainder) = g.div_rem(&next_g);
        let after = u - quotient * &next_u;
        (g, u, next_g, next_u) = (next_g, next_u, remainder, after);
    }
    let v = (&g - &u * a) / b;
    Ok([g, u, v])
}

impl Invariants {
    pub fn new(orders: &[BigUint], budget: &Budget) -> Result<Self> {
        let (mut factors, mut places, mut exchanges) = (Vec::<BigUint>::new(), Vec::new(), Vec::new());
        let mut lease = budget.lease(128 * orders.len())?;
        let mut sorted: Vec<usize> = (0..orders.len()).collect();
        sorted.sort_by_key(|&place| (orders[place].is_zero(), &orders[place]));
        for mut place in sorted {
            // The new factor sinks past its multiples, and leaves an lcm wherever it meets any other.
            let (mut sinking, mut end) = (orders[place].clone(), factors.len());
            while !sinking.is_one() {
                budget.poll()?;
                if end > 0 && !divides(&factors[end - 1], &sinking) {
                    end = factors[..end].partition_point(|factor| !divides(&sinking, factor));
                }
                if end == 0 || divides(&factors[end - 1], &sinking) {
                    factors.insert(end, sinking);
                    places.insert(end, place);
                    break;
                }
                end -= 1;
                let [a, b] = [factors[end].clone(), sinking].map(BigInt::from);
                let [g, u, v] = bezout(&a, &b, budget)?;
                lease.grow(size_of::<Exchange>() + (a.bits() + b.bits()) as usize / 2)?;
                let generators = [[&a / &g, &b / &g], [-v, u]];
                (factors[end], sinking) = ((&generators[0][0] * &b).into_parts().1, g.into_parts().1);
                exchanges.push(Exchange { places: [places[end], place], orders: [a, b], generators });
                std::mem::swap(&mut places[end], &mut place);
            }
        }
        Ok(Self { factors, places, exchanges, coordinates: orders.len() })
    }

    /// The factors other than Z.
    pub fn torsion(&self) -> &[BigUint] {
        &self.factors[..self.factors.partition_point(|factor| !factor.is_zero())]
    }

    /// An element whose quotient is `option`, which has as many factors as the group, some of them perhaps 1.
    /// In the invariant factors it is a_1 = m_1, a_i = a_(i-1) m_i / n_(i-1).
    pub fn element(&self, option: &[BigUint]) -> Vec<BigInt> {
        let (mut element, mut a, mut before) =
            (vec![BigInt::ZERO; self.coordinates], BigUint::one(), &BigUint::one());
        for ((m, n), &place) in option.iter().zip(&self.factors).zip(&self.places) {
            a = if before.is_zero() { BigUint::ZERO } else { a * (m / before) };
            element[place] = if n.is_zero() { a.clone() } else { &a % n }.into();
            before = n;
        }
        for Exchange { places, orders, generators: [low, high] } in self.exchanges.iter().rev() {
            let [x, y] = places.map(|place| std::mem::take(&mut element[place]));
            for side in 0..2 {
                element[places[side]] = (&x * &low[side] + &y * &high[side]).mod_floor(&orders[side]);
            }
        }
        element
    }
}
