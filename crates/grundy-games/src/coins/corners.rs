//! Turning Corners: turn the four corners of a rectangle of coins.
//!
//! H. W. Lenstra, "Nim multiplication" (1978). Try `turning_corners((2,3),(4,4))`.

use std::ops::ControlFlow::Continue;

use grundy_core::{Flow, Param, ProofStatus, Spec, Theorem};
use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::nimber::{Field, multiply};
use super::{Coin, Coins, Heads, Others};

pub const SPEC: Spec = Spec {
    name: Corners::NAME,
    forms: &["turning_corners((x,y),...)"],
    params: &[Param::Many("heads")],
    summary: "turn the four corners of a rectangle of coins",
    rules: "The coins of a board are numbered from (0,0), and those listed show heads. A move turns (x,y), (a,y), (x,b) \
            and (a,b), where a < x and b < y, and (x,y) goes from heads to tails. The numbers are below 2**256.",
    example: "turning_corners((2,3),(4,4))",
    theorems: &[Corners::VALUE],
    remarks: &[],
    build: Heads::<Corners, 2>::build,
    sample: |random| Heads::<Corners, 2>::sample(random, 3),
};

struct Corners;

impl Coins<2> for Corners {
    const NAME: &'static str = "turning_corners";
    const FIRST: u64 = 0;
    const BITS: u64 = 256;
    const VALUE: &'static Theorem = &Theorem {
        id: "coins/tartan",
        statement: "The value is the XOR, over the heads (x,y), of the nim product of x and y.",
        status: ProofStatus::Proved,
    };

    fn turns([x, y]: [u64; 2], to: &mut impl FnMut(&[[u64; 2]]) -> Flow) -> Flow {
        (0..x).try_for_each(|a| (0..y).try_for_each(|b| to(&[[a, b], [a, y], [x, b]])))
    }

    fn value([x, y]: &Coin<2>) -> BigUint {
        multiply(x, y)
    }

    /// The four values add up to the product of x XOR a and y XOR b.
    fn turns_by([x, y]: &Coin<2>, change: &BigUint, poll: &mut dyn FnMut() -> Flow, to: Others<2>) -> Flow {
        let field = Field::holding(&(x | y));
        if change.bits() > field.bits {
            return Continue(());
        }
        factors(field, [x, y], change, poll, &mut |u, w| {
            let (a, b) = (x ^ u, y ^ w);
            to(Some(vec![[a.clone(), b.clone()], [a, y.clone()], [x.clone(), b]]))
        })
    }
}

/// Gives every u and w with the nim product `product`, for which x XOR u is below x and y XOR w below y.
///
/// With halves u = u1 F + u0, and so on, the product is (u1 w1 + u1 w0 + u0 w1) F + u0 w0 + u1 w1 F/2. A high half that is not 0
/// settles the comparison, and leaves its low half free. If u1 or w1 is 0, the same question is asked of halves. If neither is,
/// u0 w1 and u1 w0 have a known sum and product, and about every other choice of u1 and w1 gives a quadratic with roots.
fn factors(
    field: Field,
    [x, y]: [&BigUint; 2],
    product: &BigUint,
    poll: &mut dyn FnMut() -> Flow,
    to: &mut dyn FnMut(&BigUint, &BigUint) -> Flow,
) -> Flow {
    if x.is_zero() || y.is_zero() || product.is_zero() {
        return Continue(());
    }
    let Some(half) = field.half() else { return to(x, y) };
    let [(x1, x0), (y1, y0), (high, low)] = [x, y, product].map(|number| half.split(number));
    let over = |top: &BigUint, bottom: &BigUint| multiply(top, &half.inverse(bottom));
    if high.is_zero() {
        factors(half, [&x0, &y0], &low, poll, to)?;
    }
    factors(half, [&x0, &y1], &high, poll, &mut |u0, w1| to(u0, &half.join(w1, &over(&low, u0))))?;
    factors(half, [&x1, &y0], &high, poll, &mut |u1, w0| to(&half.join(u1, &over(&low, w0)), w0))?;
    let lowerings = |top: &BigUint| {
        let (top, end) = (top.clone(), top.clone());
        std::iter::successors(Some(BigUint::ZERO), |below| Some(below + 1u32))
            .take_while(move |below| *below < end)
            .map(move |below| below ^ &top)
    };
    for u1 in lowerings(&x1).take_while(|_| !y1.is_zero()) {
        for w1 in lowerings(&y1) {
            poll()?;
            let both = multiply(&u1, &w1);
            let (sum, lows) = (&high ^ &both, &low ^ multiply(&both, &(BigUint::one() << (half.bits - 1))));
            for root in half.roots(&sum, &multiply(&lows, &both)) {
                to(&half.join(&u1, &over(&root, &w1)), &half.join(&w1, &over(&(root ^ &sum), &u1)))?;
            }
        }
    }
    Continue(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_factors_are_all_those_that_a_search_finds() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let [x, y] = [(); 2].map(|()| [5, 20, 40, 300][rng.usize(..4)]).map(|end| rng.u32(..end));
            let times = |u: u32, w: u32| multiply(&u.into(), &w.into());
            let product = times(x ^ rng.u32(..=x), y ^ rng.u32(..=y)) ^ BigUint::from(rng.u8(..4) / 3);
            let pairs = (0..x).flat_map(|a| (0..y).map(move |b| (x ^ a, y ^ b)));
            let mut expected: Vec<_> =
                pairs.filter(|&(u, w)| times(u, w) == product).map(|(u, w)| (u.into(), w.into())).collect();
            let mut found: Vec<(BigUint, BigUint)> = Vec::new();
            let _ = factors(
                Field::holding(&(x | y).into()),
                [&x.into(), &y.into()],
                &product,
                &mut || Continue(()),
                &mut |u, w| {
                    found.push((u.clone(), w.clone()));
                    Continue(())
                },
            );
            found.sort();
            expected.sort();
            assert_eq!(found, expected, "{x} {y} {product}");
        }
    }
}
