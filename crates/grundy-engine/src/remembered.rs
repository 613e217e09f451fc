//! Whole answers in a checkpoint, so that a table or a batch does not solve its finished positions again.

use std::time::Instant;

use grundy_core::{Identity, Log, Result, Saver, Summand};

use crate::wire::Wire;
use crate::{Answer, Engine, Failure, Method, Moves, Query};

/// A longer answer is found again, from the saved work behind it.
const MAX_BYTES: usize = 2048;

fn name(summands: &[Summand], query: &Query) -> Option<String> {
    let Query { convention, outcome_only, moves, method, pruning: _, tested } = query;
    let moves = match moves {
        Moves::None => "none",
        Moves::One => "one",
        Moves::All => "all",
    };
    let method = match method {
        Method::Auto => "auto",
        Method::Search => "search",
        Method::Plain => "plain",
    };
    let sum = Identity::of(Summand::sum(summands))?;
    Some(format!("answer {convention} {outcome_only} {moves} {method} {tested} {sum}"))
}

impl Engine {
    /// Whether its log has the answer from an earlier run.
    pub fn remembers(&self, summands: &[Summand], query: &Query) -> bool {
        let log = self.budget().log().filter(|log| log.is_resumed());
        log.is_some_and(|log| {
            name(summands, query).is_some_and(|name| matches!(log.record(&name, 0), Ok(Some(_))))
        })
    }

    /// The answer that `log` has, or else that of `solve`, which is saved there if it took any time.
    pub fn remembering(
        &self,
        log: Option<&dyn Log>,
        summands: &[Summand],
        query: &Query,
        solve: impl FnOnce() -> Result<Answer, Box<Failure>>,
    ) -> Result<Answer, Box<Failure>> {
        let Some(log) = log else { return solve() };
        if log.is_resumed()
            && let Some(name) = name(summands, query)
            && let Some(record) = log.record(&name, 0)?
        {
            self.budget().poll()?;
            let form = (record.len() <= MAX_BYTES).then(|| postcard::from_bytes(&record).ok()).flatten();
            return Ok(Answer::unpack(form.ok_or_else(Saver::senseless)?));
        }
        let (start, answer) = (Instant::now(), solve()?);
        // A note says what did not fit, and the next run may have more room.
        if start.elapsed() >= log.pace() / 2048
            && answer.note.is_none()
            && let Ok(record) = postcard::to_stdvec(&answer.clone().pack())
            && record.len() <= MAX_BYTES
            && let Some(name) = name(summands, query)
        {
            log.append(&name, &record)?;
        }
        Ok(answer)
    }
}
