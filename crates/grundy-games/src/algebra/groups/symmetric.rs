//! The group game on symmetric and alternating groups. Their normal subgroups form a chain: 1, the Klein group if n = 4,
//! A_n and S_n. Each is the normal closure of one element, so a move climbs any number of steps, as in a Nim heap.

use grundy_core::{Budget, Convention, Goal, ProofStatus, Result, SolveContext, TameKind, Theorem};
use num_bigint::BigUint;

use super::element::{Element, cycles, is_odd};
use super::position::{Picks, Solved, as_heap, tame_kind};

pub const SYMMETRIC: Theorem = Theorem {
    id: "group/symmetric",
    statement: "symmetric(n) is a Nim heap of 0, 1, 2 and 3 for n = 1 to 4, and of 2 from then on.",
    status: ProofStatus::Derived,
};

pub const ALTERNATING: Theorem = Theorem {
    id: "group/alternating",
    statement: "alternating(n) is a Nim heap of 0, 0, 1 and 2 for n = 1 to 4, and of 1 from then on.",
    status: ProofStatus::Derived,
};

const TRANSPOSITION: &[u32] = &[1, 0];
const THREE_CYCLE: &[u32] = &[1, 2, 0];
const KLEIN: &[u32] = &[1, 0, 3, 2];

struct Heap {
    /// The elements that leave heaps of 0, 1, ...
    steps: Vec<&'static [u32]>,
    even: bool,
}

pub fn solve(points: &BigUint, even: bool, chosen: &[Element]) -> Box<dyn Solved> {
    let n = u8::try_from(points).unwrap_or(u8::MAX);
    let steps = [(TRANSPOSITION, n >= 2 && !even), (THREE_CYCLE, n >= 3), (KLEIN, n == 4)];
    let mut steps: Vec<_> = steps.into_iter().filter_map(|(step, exists)| exists.then_some(step)).collect();
    for element in chosen {
        let Element::Images(images) = element else { unreachable!("a permutation") };
        let like = match cycles(images).len() {
            0 => continue,
            _ if is_odd(images) => TRANSPOSITION,
            2 if n == 4 => KLEIN,
            _ => THREE_CYCLE,
        };
        steps.truncate(steps.iter().take_while(|&&step| step != like).count());
    }
    Box::new(Heap { steps, even })
}

impl Solved for Heap {
    fn theorem(&self) -> &'static Theorem {
        if self.even { &ALTERNATING } else { &SYMMETRIC }
    }

    fn is_lost(&self, convention: Convention, _: &Budget) -> Result<bool> {
        Ok(as_heap(self.steps.len() as u64, convention) == 0)
    }

    fn value(&self, convention: Convention, _: &SolveContext) -> Result<u64> {
        Ok(as_heap(self.steps.len() as u64, convention))
    }

    fn moves_to(&self, value: u64, goal: Goal, _: &SolveContext, to: Picks) -> Result<bool> {
        if let Some(step) =
            usize::try_from(as_heap(value, goal.convention)).ok().and_then(|heap| self.steps.get(heap))
        {
            let _ = to(Element::Images(step.to_vec()));
        }
        Ok(true)
    }

    fn tame_kind(&self) -> Option<TameKind> {
        Some(tame_kind(self.steps.len() <= 1))
    }
}
