//! Austin's test for an arithmetic period of a hexadecimal code that begins with 0.
//!
//! Take e >= 0, p >= t + 2, and a power of two s. Suppose that
//! 1. g(n + p) = g(n) + s for e < n < e + 7p + t;
//! 2. g(n) < s for n <= e, and g(n) < 2s for n <= e + p;
//! 3. either three heaps may be left by taking both an even and an odd number, and each value below 2s is that of
//!    a heap above 0, or each value below 2s is that of both an odd heap and an even heap above 0.
//!
//! Then the equation holds for all n > e. The statement was rebuilt without its proof, so it counts as checked only.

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
    let both_parities = triples.iter().any(|take| take % 2 != triples[0] % 2);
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
    code.cuts().all(|cut| cut.0 > 0)
        && multiples
            .take_while(|(p, _)| e + 8 * p + t <= values.len())
            .any(|(p, s)| p >= t + 2 && below(e, s) && below(e + p, 2 * s) && all_occur(2 * s))
}
