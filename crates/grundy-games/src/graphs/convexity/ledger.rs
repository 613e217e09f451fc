//! Theorems that find the value of every option at once.

use grundy_core::{Algorithm, Convention, Goal, Lease, Result, Sink, SolveContext, Source, Theorem, Value};

use super::Position;

pub struct Ledger {
    pub value: u32,
    /// For each vertex that may be chosen, the value that it leaves.
    pub options: Vec<Option<u32>>,
    pub _lease: Lease,
}

pub trait Method {
    fn theorem(&self, convention: Convention) -> &'static Theorem;

    /// As [`Algorithm::cost`].
    fn cost(&self) -> Result<u64>;

    fn ledger(&self, convention: Convention, context: &SolveContext) -> Result<Ledger>;
}

struct ByLedger<'a, M>(&'a Position, M, Convention);

pub fn algorithm<'a>(
    position: &'a Position,
    method: impl Method + 'a,
    convention: Convention,
) -> Box<dyn Algorithm + 'a> {
    Box::new(ByLedger(position, method, convention))
}

impl<M: Method> Algorithm for ByLedger<'_, M> {
    fn cost(&self, _: &SolveContext) -> Result<u64> {
        self.1.cost()
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        let Self(_, method, convention) = self;
        let value = method.ledger(*convention, context)?.value;
        Ok(Some((Value::new(value), Source::Theorem(method.theorem(*convention)))))
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        let Self(position, method, convention) = self;
        let ledger = method.ledger(*convention, context)?;
        let meets =
            |&vertex: &usize| ledger.options[vertex].is_some_and(|value| *goal.value == u64::from(value));
        let _ = (0..ledger.options.len()).filter(meets).try_for_each(|v| to(position.choose(v.into())));
        Ok(Some(Source::Theorem(method.theorem(*convention))))
    }
}

/// The least number that is not among the values.
pub fn mex(values: impl ExactSizeIterator<Item = u32>) -> u32 {
    let mut seen = vec![false; values.len()];
    for value in values {
        seen.get_mut(value as usize).into_iter().for_each(|seen| *seen = true);
    }
    seen.iter().take_while(|&&seen| seen).count() as u32
}
