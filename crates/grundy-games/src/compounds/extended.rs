//! Extensions of proper Nim: a selective compound of SG-decreasing games and one `proper_nim` of three piles or more.
//!
//! E. Boros, V. Gurvich, N. B. Ho and K. Makino, "On the Sprague-Grundy function of extensions of proper Nim".

use std::ops::ControlFlow::Continue;

use grundy_core::{Finding, Goal, ProofStatus, Result, Sink, SolveContext, Theorem};
use num_bigint::BigUint;
use num_traits::{CheckedSub, Zero};

use super::selective::{Listing, ended, fillings, or_stop};
use super::{Compound, reduce};
use crate::piles::hypergraph::Proper;

pub const EXTENDED: Theorem = Theorem {
    id: "proper/extended",
    statement: "Beside SG-decreasing games, let a proper_nim have n >= 3 piles, the least of them m. Let u be the sum of those games' \
                values and of the piles, y = u - n*m + 1 and c = y*(y-1)/2. The normal value is u if m <= c, and otherwise \
                c + (m - c - 1) mod y.",
    status: ProofStatus::Proved,
};

const TWO_PILES_RANGE: ProofStatus = ProofStatus::Observed("x <= 16 and b <= 129");

/// On G(x,a,b) = selective(nim(x),proper_nim(a,b)), for which no formula is known.
pub const TWO_PILES: &[&Theorem] = &[
    &Theorem {
        id: "proper/two-bounds",
        statement: "With a <= b, the value G(x,a,b) of selective(nim(x),proper_nim(a,b)) is from x + (a XOR b) to x + a + b.",
        status: TWO_PILES_RANGE,
    },
    &Theorem {
        id: "proper/two-full",
        statement: "G(x,a,b) = x + a + b if a = 0, or if x + a reaches the least power of two above a.",
        status: TWO_PILES_RANGE,
    },
    &Theorem {
        id: "proper/two-power",
        statement: "If a is a power of two, G(x,a,b) is x + b - a when a <= b mod 2a < 2a - x, and otherwise x + a + b.",
        status: TWO_PILES_RANGE,
    },
    &Theorem {
        id: "proper/two-shift",
        statement: "For a power of two N > b, G(x,a+N,b+N) equals G(x,a,b) if that is below N, and is at least N otherwise.",
        status: ProofStatus::Observed("x <= 16 and N <= 64"),
    },
    &Theorem {
        id: "proper/two-period",
        statement: "For large b, G(x,a,b+M) = G(x,a,b) + M, where M is the least power of two above a.",
        status: ProofStatus::Observed("x <= 4, a <= 15 and 200 <= b < 400"),
    },
];

pub struct Extended<'a> {
    compound: &'a Compound,
    proper: Proper,
    /// The place of the proper Nim among the components.
    place: usize,
    /// The values of the other components, and then the piles.
    sizes: Vec<BigUint>,
}

fn triangle(y: &BigUint) -> BigUint {
    (y * y - y) >> 1
}

impl<'a> Extended<'a> {
    pub fn of(compound: &'a Compound, context: &SolveContext) -> Result<Option<Self>> {
        let mut others =
            compound.components.iter().enumerate().filter(|(_, component)| !component.is_decreasing());
        let (Some((place, component)), None) = (others.next(), others.next()) else { return Ok(None) };
        let Some(proper) = component.single().and_then(|only| Proper::of(&only.game.call())) else {
            return Ok(None);
        };
        let values = compound
            .components
            .iter()
            .enumerate()
            .filter(|&(index, _)| index != place)
            .map(|(_, other)| other.value(context));
        let sizes = values.chain(proper.piles().iter().cloned().map(Ok)).collect::<Result<_>>()?;
        Ok(Some(Self { compound, proper, place, sizes }))
    }

    fn first_pile(&self) -> usize {
        self.compound.components.len() - 1
    }

    /// The number of piles, the least of them, and the sum of all sizes.
    fn measures(&self) -> (usize, BigUint, BigUint) {
        let piles = &self.sizes[self.first_pile()..];
        (piles.len(), piles.iter().min().expect("a pile").clone(), self.sizes.iter().sum())
    }

    pub fn finding(&self) -> Finding {
        let (n, m, u) = self.measures();
        let y = &u - n * &m + 1u32;
        let c = triangle(&y);
        EXTENDED.gives(if m <= c { u } else { (m - &c - 1u32) % y + c })
    }

    pub fn moves_to(&self, goal: Goal, context: &SolveContext, to: Sink) -> Result<&'static Theorem> {
        ended(self.list(goal, context, to)).map(|()| &EXTENDED)
    }

    /// A move keeps a pile, so it lowers the least pile by no more than the excess y - 1 that it leaves.
    fn list(&self, goal: Goal, context: &SolveContext, to: Sink) -> Listing {
        let ((n, m, u), value) = (self.measures(), goal.value.integer());
        // By the second case: the value gives y, and then just one least pile within reach has the right residue.
        let y = ((value * 8u32 + 1u32).sqrt() + 1u32) >> 1;
        if let Some(above) = m.checked_sub(&(value + 1u32)) {
            let least = &m - above % &y;
            self.options(&least, &(n * &least + y - 1u32), goal, context, to)?;
        }
        // By the first case: the sum is the value, and the least pile is any that is small enough.
        let Some(taken) = u.checked_sub(value) else { return Continue(()) };
        let mut least = m.checked_sub(&taken).unwrap_or_default();
        while least <= m && &m + (n - 1) * &least <= *value && least <= triangle(&(value - n * &least + 1u32))
        {
            self.options(&least, value, goal, context, to)?;
            least += 1u32;
        }
        Continue(())
    }

    /// Gives the options with this least pile and this sum.
    fn options(
        &self,
        least: &BigUint,
        total: &BigUint,
        goal: Goal,
        context: &SolveContext,
        to: Sink,
    ) -> Listing {
        let (first, sizes) = (self.first_pile(), &self.sizes);
        // Each option is met once: under its first pile that is kept, and its first that is least.
        let keepable =
            (first..sizes.len()).filter(|&kept| &sizes[kept] + (sizes.len() - first - 1) * least <= *total);
        for (kept, lowest) in keepable.flat_map(|kept| (first..sizes.len()).map(move |lowest| (kept, lowest)))
        {
            or_stop(context.budget.poll())?;
            if sizes[first..kept].iter().any(Zero::is_zero) {
                break;
            }
            let (mut low, mut high) = (vec![BigUint::ZERO; sizes.len()], sizes.clone());
            (first..sizes.len()).for_each(|pile| low[pile] = least + u32::from(pile < lowest));
            (first..kept).for_each(|pile| high[pile] -= 1u32);
            low[kept] = low[kept].clone().max(sizes[kept].clone());
            high[lowest] = high[lowest].clone().min(least.clone());
            fillings(&low, &high, total, |after| {
                if after == sizes { Continue(()) } else { self.play(after, goal.all, context, to) }
            })?;
        }
        Continue(())
    }

    fn play(&self, after: &[BigUint], all: bool, context: &SolveContext, to: Sink) -> Listing {
        let first = self.first_pile();
        let others = self.compound.components.iter().enumerate().filter(|&(index, _)| index != self.place);
        let mut lists =
            or_stop(reduce::changes(others, &self.sizes[..first], &after[..first], all, context))?;
        if after[first..] != self.sizes[first..] {
            lists.push((self.place, vec![self.proper.move_to(&after[first..])]));
            lists.sort_by_key(|(index, _)| *index);
        }
        self.compound.play_all(&lists, to).map_break(|()| None)
    }
}
