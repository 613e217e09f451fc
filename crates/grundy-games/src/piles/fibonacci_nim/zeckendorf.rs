//! Zeckendorf's form: the greedy sum of Fibonacci numbers. A term is given by its index, with F(2) = 1 and F(3) = 2.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

/// F(0) to F(93), which is the last below 2^64.
pub const SMALL: [u64; 94] = {
    let (mut numbers, mut index) = ([1; 94], 3);
    numbers[0] = 0;
    while index < numbers.len() {
        numbers[index] = numbers[index - 1] + numbers[index - 2];
        index += 1;
    }
    numbers
};

/// F(index) and F(index + 1).
fn pair(index: usize) -> (BigUint, BigUint) {
    if index + 1 < SMALL.len() {
        return (SMALL[index].into(), SMALL[index + 1].into());
    }
    let (a, b) = pair(index / 2);
    let (even, odd) = (&a * (&b * 2u32 - &a), &a * &a + &b * &b);
    if index.is_multiple_of(2) { (even, odd) } else { (odd.clone(), even + odd) }
}

pub fn fibonacci(index: usize) -> BigUint {
    pair(index).0
}

/// The sum of some terms. Those whose indices are 2 apart telescope.
pub fn sum(terms: &[usize]) -> BigUint {
    let runs = terms.chunk_by(|low, high| low + 2 == *high);
    runs.map(|run| fibonacci(run[run.len() - 1] + 1) - fibonacci(run[0] - 1)).sum()
}

/// The terms of n, smallest first.
pub fn terms(n: &BigUint) -> Vec<usize> {
    let mut terms = Vec::new();
    push_terms(n, 0, &mut terms);
    terms.reverse();
    terms
}

/// Adds the terms of n, largest first, with their indices raised by `raise`.
///
/// The greedy rule would take a pass over a long n for each term, so n is cut in halves. Raising each index of x by t
/// gives F(t) s + F(t-1) x, where s = floor((x + 1) phi) - 1 is x with its indices raised by 1. The upper half is
/// the largest such number that is at most n.
fn push_terms(n: &BigUint, raise: usize, terms: &mut Vec<usize>) {
    if let Some(mut n) = n.to_u64() {
        while n > 0 {
            let index = SMALL.partition_point(|&term| term <= n) - 1;
            terms.push(index + raise);
            n -= SMALL[index];
        }
        return;
    }
    // This t makes F(t) > x + 1, so that the convergent F(t+1)/F(t) stands in exactly for phi.
    let t = n.bits() as usize * 73 / 100 + 5;
    let (before, at) = pair(t - 1);
    let after = &before + &at;
    // The raised x is within F(t) of x phi^t, and the Lucas number F(t-1) + F(t+1) is the integer nearest to phi^t.
    let mut x = n / (&before + &after) + 1u32;
    loop {
        let upper = &at * ((&x + 1u32) * &after / &at - 1u32) + &before * &x;
        if upper <= *n {
            push_terms(&x, raise + t, terms);
            return push_terms(&(n - upper), raise, terms);
        }
        x -= BigUint::one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_terms_are_apart_and_add_up() {
        let mut rng = fastrand::Rng::with_seed(1);
        let random =
            (0..400).map(|bytes| BigUint::from_bytes_le(&(0..bytes).map(|_| rng.u8(..)).collect::<Vec<_>>()));
        let edges = (85..400).flat_map(|index| (0..5u32).map(move |near| fibonacci(index) + near - 2u32));
        for n in random.chain(edges) {
            let terms = terms(&n);
            assert!(
                terms.iter().all(|&index| index >= 2) && terms.is_sorted_by(|low, high| low + 2 <= *high)
            );
            assert_eq!(terms.iter().map(|&index| fibonacci(index)).sum::<BigUint>(), n);
            assert_eq!(sum(&terms), n);
        }
    }
}
