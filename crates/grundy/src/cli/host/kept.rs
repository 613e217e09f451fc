//! What a host's process keeps from one question to the next: a solver with its tables, and the costly facts of searches.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use grundy_core::{Call, Identity, Result, Summand};
use grundy_engine::cluster::{FactStore, Findings, Subject};

use crate::{Budget, Position, Solver};

/// At so many bytes of facts, all are dropped.
const MAX_BYTES: usize = 128 << 20;

/// A summand or the whole sum, the part of it, and whether play is misère.
type Heading = (Identity, Option<usize>, bool);

#[derive(Default)]
struct Kept {
    solver: Option<Solver>,
    facts: HashMap<Heading, Vec<Arc<Findings>>>,
    bytes: usize,
}

fn kept() -> MutexGuard<'static, Kept> {
    static KEPT: LazyLock<Mutex<Kept>> = LazyLock::new(Mutex::default);
    KEPT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The kept solver, or a new one if another thread has that.
pub fn take_solver(budget: Budget) -> Solver {
    let Some(mut solver) = kept().solver.take() else { return Solver::new(budget) };
    solver.engine.renew(budget.0);
    solver
}

pub fn keep_solver(mut solver: Solver) {
    solver.files.clear();
    let other = kept().solver.replace(solver);
    drop(other);
}

/// Gives the memory back.
pub fn forget() {
    let all = std::mem::take(&mut *kept());
    drop(all);
}

/// The kept facts about the pieces of one sum.
pub struct Page<'a>(&'a [Summand]);

impl<'a> Page<'a> {
    /// The text must be just as the position prints. Then equal calls have the same keys.
    pub fn of(position: &'a Position, text: &str) -> Option<Self> {
        (position.to_string() == text).then_some(Self(&position.summands))
    }

    fn heading(&self, subject: &Subject) -> Option<Heading> {
        let identity = match subject.summand {
            Some(index) => Identity::of(self.0[index].game.call()),
            None => Identity::of(Call::new("", [Summand::sum(self.0)])),
        };
        Some((identity?, subject.part, subject.misere))
    }
}

impl FactStore for Page<'_> {
    fn recall(&self, subject: &Subject) -> Result<Vec<Arc<Findings>>> {
        Ok(self.heading(subject).and_then(|heading| kept().facts.get(&heading).cloned()).unwrap_or_default())
    }

    fn record(&self, subject: &Subject, findings: Findings) -> Result<()> {
        let Some(heading) = self.heading(subject).filter(|_| findings.bytes() > 0) else { return Ok(()) };
        let (kept, bytes) = (&mut *kept(), findings.bytes() + heading.0.to_string().len() + 128);
        if kept.bytes + bytes > MAX_BYTES {
            (kept.facts, kept.bytes) = (HashMap::new(), 0);
        }
        kept.bytes += bytes;
        kept.facts.entry(heading).or_default().push(Arc::new(findings));
        Ok(())
    }
}
