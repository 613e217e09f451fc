//! The costly facts of searches, which a workbench keeps from one request to the next.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use grundy_core::{Call, Identity, Result, Summand};
use grundy_engine::cluster::{FactStore, Findings, Subject};

use crate::Position;

/// At so many bytes of facts, all are dropped.
const MAX_BYTES: usize = 128 << 20;

/// A summand or the whole sum, the part of it, and whether play is misère.
type Heading = (Identity, Option<usize>, bool);

#[derive(Default)]
pub struct KeptFacts {
    facts: RefCell<HashMap<Heading, Vec<Arc<Findings>>>>,
    bytes: Cell<usize>,
}

/// The kept facts about the pieces of one sum.
pub struct FactsOfSum<'a> {
    kept: &'a KeptFacts,
    summands: &'a [Summand],
}

impl KeptFacts {
    /// The text must be just as the position prints. Then equal calls have the same keys.
    pub fn of<'a>(&'a self, position: &'a Position, text: &str) -> Option<FactsOfSum<'a>> {
        (position.to_string() == text).then_some(FactsOfSum { kept: self, summands: &position.summands })
    }
}

impl FactsOfSum<'_> {
    fn heading(&self, subject: &Subject) -> Option<Heading> {
        let identity = match subject.summand {
            Some(index) => Identity::of(self.summands[index].game.call()),
            None => Identity::of(Call::new("", [Summand::sum(self.summands)])),
        };
        Some((identity?, subject.part, subject.misere))
    }
}

impl FactStore for FactsOfSum<'_> {
    fn recall(&self, subject: &Subject) -> Result<Vec<Arc<Findings>>> {
        Ok(self
            .heading(subject)
            .and_then(|heading| self.kept.facts.borrow().get(&heading).cloned())
            .unwrap_or_default())
    }

    fn record(&self, subject: &Subject, findings: Findings) -> Result<()> {
        let Some(heading) = self.heading(subject).filter(|_| findings.bytes() > 0) else { return Ok(()) };
        let (KeptFacts { facts, bytes }, more) =
            (self.kept, findings.bytes() + heading.0.to_string().len() + 128);
        if bytes.get() + more > MAX_BYTES {
            facts.take();
            bytes.take();
        }
        bytes.set(bytes.get() + more);
        facts.borrow_mut().entry(heading).or_default().push(Arc::new(findings));
        Ok(())
    }
}
