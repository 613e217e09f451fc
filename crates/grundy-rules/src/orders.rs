//! Finds a game whose options depend on the order of a set. A rule file may rest on its sorted sets, but a function
//! that was taken from Python may not: there the order is another, and may change from run to run.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use grundy_core::{Budget, ErrorKind, Result, brief};
use hashbrown::{HashMap, HashSet};

use crate::game::Own;
use crate::interpret::SetOrder;
use crate::key;
use crate::listing::{Listing, explore};
use crate::machine::{Instance, Machine};
use crate::sink::At;

/// The positions that are checked from one start.
const POSITIONS: usize = 256;

/// The steps of the interpreter that a file may spend on this, those that each start adds, and those of a bare listing.
const FIRST_STEPS: isize = 1 << 20;
const STEPS_EACH: isize = 16;
const LISTING_STEPS: isize = 64;

/// Any verdict, and the options with the copies of each part, in no order.
type Meaning = (Option<bool>, BTreeSet<BTreeMap<Vec<u8>, u64>>);

#[derive(Default)]
pub struct Orders {
    /// One for each order, since what is under `@cache` may differ.
    machines: Vec<Machine>,
    seen: HashMap<Arc<Instance>, HashSet<Vec<u8>>>,
    spent: isize,
}

/// It is `None` if the rule raises an exception.
fn meaning(
    machine: &Machine,
    key: &[u8],
    listing: &mut Listing,
    steps: &mut isize,
) -> Result<Option<Meaning>> {
    *steps -= LISTING_STEPS;
    let verdict = match machine.within_steps(steps, || listing.fill(machine, key, usize::MAX)) {
        Err(error) if error.kind() == ErrorKind::Input => {
            return machine.program().check_purity().map(|()| None);
        }
        result => result?,
    };
    let option = |index| {
        listing.option(index).fold(BTreeMap::<_, u64>::new(), |mut parts, (key, copies)| {
            let all = parts.entry(key.to_vec()).or_default();
            *all = all.saturating_add(copies);
            parts
        })
    };
    Ok(Some((verdict, (0..listing.len()).map(option).collect())))
}

impl Own {
    /// Whether its arguments hold a set, or its file may make one.
    pub fn may_make_sets(&self) -> bool {
        let mut packed = self.instance.fixed.iter().flatten().chain([&self.key]);
        self.file.pool.program.analysis.makes_sets() || packed.any(|bytes| key::may_hold_a_set(bytes))
    }
}

impl Orders {
    /// Lists the first positions from this start in each order.
    pub fn check(&mut self, start: &Own, budget: &Budget) -> Result<()> {
        let program = &start.file.pool.program;
        self.spent = (self.spent - STEPS_EACH).max(0);
        if self.spent >= FIRST_STEPS || !start.may_make_sets() {
            return Ok(());
        }
        if self.machines.is_empty() {
            let orders = [SetOrder::Sorted, SetOrder::Reversed, SetOrder::Rotated].into_iter();
            self.machines =
                orders.map(|order| Machine::new(program.clone(), order, budget)).collect::<Result<_>>()?;
        }
        for machine in &mut self.machines {
            machine.spend_from(budget);
            machine.enter(&start.instance);
            machine.compiles.set(false);
        }
        let (mut listing, mut steps) = (Listing::new(budget), FIRST_STEPS - self.spent - LISTING_STEPS);
        let (sorted, others) = self.machines.split_first().expect("machines");
        let result = explore(
            vec![start.key.clone()],
            POSITIONS,
            self.seen.entry(start.instance.clone()).or_default(),
            |key| {
                let expected = meaning(sorted, key, &mut listing, &mut steps)?;
                let next = listing.own_parts();
                for other in others.iter().filter(|_| expected.is_some()) {
                    if meaning(other, key, &mut listing, &mut steps)? != expected {
                        return Err(program.impure(
                            sorted.tables.game(At::Key(key)) as usize,
                            format_args!(
                                "those of {} change with the order of a set",
                                brief(&sorted.show(At::Key(key))?)
                            ),
                            "Python leaves that order open, so put `sorted(...)` around the set",
                        ));
                    }
                }
                Ok(next)
            },
        );
        if result.is_err() {
            // They may have been stopped half way, and the check starts afresh if the question does.
            self.seen.clear();
            self.machines.retain(|_| !program.has_changed.load(std::sync::atomic::Ordering::Relaxed));
            if steps >= 0 {
                return result;
            }
        }
        self.spent = FIRST_STEPS.saturating_sub(steps);
        program.check_purity()
    }
}
