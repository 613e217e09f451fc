//! Solves points side by side, with an engine for each thread. The calling thread reports them in their order.

use std::collections::BTreeMap;
use std::sync::mpsc::{channel, sync_channel};
use std::sync::{Mutex, PoisonError};

use super::runner::{Counting, OwnedPoint, Step};
use super::{Found, Question};
use crate::solver::STACK;
use crate::{Error, Solver};

/// A thread takes one point at a time at first, and at most this many later.
const MAX_BATCH: usize = 256;

/// For each thread, no more solved points than about this wait for a slow one.
const WAITING: usize = 1024;

/// Does something if its thread panics, so that the others do not wait for it.
struct OnPanic<F: Fn()>(F);

impl<F: Fn()> Drop for OnPanic<F> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0();
        }
    }
}

/// If it ends early, it throws the switch of the request, so no more work may follow.
pub fn run<'a>(
    question: &Question,
    (steps, may_be_piped): (impl Iterator<Item = Step<OwnedPoint<'a>>> + Send, bool),
    solver: &Solver,
    report: &mut Counting,
) -> Result<(), Error> {
    let (threads, stop) = (solver.engine.budget().threads(), solver.engine.budget().interrupt());
    // A point from a pipe must not wait for the next.
    let most = if may_be_piped { 1 } else { MAX_BATCH };
    // A thread sends a ticket before it takes a batch, and one is taken back for each batch that is reported.
    let (ticket, tickets) = sync_channel(threads * WAITING / most);
    let (steps, (sender, batches)) = (Mutex::new((0usize, steps.fuse())), channel());
    let solve = |batch: Vec<Step<OwnedPoint<'a>>>, solver: &Solver| {
        let mut solved = Vec::with_capacity(batch.len());
        for step in batch {
            solved.push(step.and_then(|step| match step {
                Ok(point) => question.solve(&point, solver).map(|found| Ok((point, Some(found)))),
                Err(error) => Ok(Err(error)),
            }));
            // Nothing after these is reported, and it could take long.
            if let Some(Err(_) | Ok(Ok((_, Some(Found::Failed(_)))))) = solved.last() {
                break;
            }
        }
        solved
    };
    let take = || {
        let (number, steps) = &mut *steps.lock().unwrap_or_else(PoisonError::into_inner);
        let batch = Vec::from_iter(steps.take((1 + *number / (16 * threads)).min(most)));
        (!batch.is_empty()).then(|| (std::mem::replace(number, *number + 1), batch))
    };
    std::thread::scope(|scope| {
        let start = |share: Solver| {
            let (ticket, sender, solve, take) = (ticket.clone(), sender.clone(), &solve, &take);
            let work = move || {
                let _guard = OnPanic(|| _ = sender.send(None));
                while ticket.send(()).is_ok()
                    && let Some((number, batch)) = take()
                    && sender.send(Some((number, solve(batch, &share)))).is_ok()
                {}
            };
            std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work).ok()
        };
        // If the system refuses a thread, the others do its work.
        if solver.shares(threads).into_iter().filter_map(start).count() == 0 {
            return Err(grundy_core::Error::budget("cannot start a thread").into());
        }
        drop((ticket, sender));
        let (_guard, tickets, mut waiting, mut due) =
            (OnPanic(|| stop.trigger()), tickets, BTreeMap::new(), 0);
        for solved in batches {
            let (number, batch) = solved.expect("no thread to panic");
            waiting.insert(number, batch);
            while let Some(batch) = waiting.remove(&due) {
                (due, _) = (due + 1, tickets.try_recv());
                for step in batch {
                    let flow = report.step(step, question, solver);
                    if !flow.as_ref().is_ok_and(|flow| flow.is_continue()) {
                        // The others may be deep in a search, or waiting on a pipe.
                        stop.trigger();
                        return flow.map(drop);
                    }
                }
            }
        }
        Ok(())
    })
}
