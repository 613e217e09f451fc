//! Austin's test for an arithmetic period of a hexadecimal code.
//!
//! Let a move take at most t tokens, and let some move leave three heaps. Take e >= 0, p >= max(t, 1), and a power of
//! two s. Suppose that
//! 1. g(n + p) = g(n) + s for e < n <= e + 7p;
//! 2. g(n) < s for n <= e, and g(n) < 2s for n <= e + p;
//! 3. either three heaps may be left by taking both an even and an odd number, and each value below 2s is that of
//!    a heap from 1 to e + 2p, or each value below 2s is that of both an odd and an even heap in that range.
//!
//! Then g(n + p) = g(n) + s for all n > e.
//!
//! # Proof
//!
//! Let f be g up to e + p, continued by f(n + p) = f(n) + s. The *level* of a heap n is f(n) / s, rounded down. As s is
//! a power of two, levels add by XOR, apart from the remainders. By 2, a heap of positive level is above e. So adding
//! or taking periods *shifts* it to any other positive level, and keeps both its remainder and its *base*, which is n
//! less p times the level. Every base is above -p and at most e + p, and that of a heap of positive level is above
//! e - p.
//!
//! The *carry* of an option is the sum of its levels less their XOR. It is twice the number made of the bits that two
//! levels share. Let a move take k tokens from a heap of level q, and leave the level q - d >= 1. Counting tokens, p
//! times the carry is pd, plus the base of the heap, less k and the bases of the parts. One part has a positive level,
//! and there are at most two others, so the carry is less than 4 + d.
//!
//! By 1, f = g on the levels up to 7. Let n have a level q >= 8, and let f = g below n. We show that g(n) = f(n).
//!
//! *No option has the value f(n).* Such an option has d = 0, so its carry is 0 or 2. If it is 0, shift the parts of
//! positive level to the levels (1), (1,2) or (1,2,4), as there are one, two or three. If it is 2, there are two or
//! three, and they go to (1,3) or (1,1,1). Shift n to the XOR of the new levels, which is from 1 to 7. The carry and
//! the bases are as before, so the same kind of move leads from the new heap to the new parts, and keeps its value.
//! That cannot be.
//!
//! *Each value v < f(n) is that of an option.* Let v have the level q - d.
//!
//! If d >= 3, then 3 gives a heap m with f(m) = v, and a number k whose taking may leave three heaps, with n - k - m
//! even. (For v >= 2s, shift the heaps of level 1 that have its remainder.) By the bounds on the bases, n - k - m is
//! more than (d - 2)p - t >= 0. So m can be left beside two equal heaps, which cancel.
//!
//! If d <= 2, take the multiple c of 4 for which q - d - c is from 2 to 5. Shift n down by c levels, to at most 7.
//! There it has an option of the value v - cs, whose carry is below 6. So no two of its levels share a bit of 4 or
//! more, and as their XOR is below 8, all but the highest are below 4. Shifting the highest part up by c levels
//! therefore adds c to the XOR, and gives an option of n with the value v.

use grundy_core::Period;
use num_traits::ToPrimitive;

use crate::Code;

/// Whether the test confirms a period that holds on all of `values` from its pre-period on, or a multiple of it.
pub fn confirms(code: &Code, values: &[u32], observed: &Period) -> bool {
    let Some(saltus) = observed.saltus.to_usize().filter(|saltus| saltus.is_power_of_two()) else {
        return false;
    };
    let (t, e, triples) =
        (code.reach().taken, (observed.preperiod as usize).saturating_sub(1), code.leaving(3));
    let Some(first) = triples.first() else { return false };
    let both_parities = triples.iter().any(|take| take % 2 != first % 2);
    let below = |last: usize, bound: usize| values[..=last].iter().all(|&value| (value as usize) < bound);
    let all_occur = |bound: usize| {
        let mut parities = vec![0; bound];
        for (heap, &value) in
            values.iter().enumerate().skip(1).filter(|(_, value)| (**value as usize) < bound)
        {
            parities[value as usize] |= 1 << (heap % 2);
        }
        parities.iter().all(|&seen| seen == 3 || both_parities && seen != 0)
    };
    let multiples = (0..).map(|doublings| ((observed.period as usize) << doublings, saltus << doublings));
    multiples
        .take_while(|(p, _)| e + 8 * p < values.len())
        .any(|(p, s)| p >= t && below(e, s) && below(e + p, 2 * s) && all_occur(2 * s))
}
