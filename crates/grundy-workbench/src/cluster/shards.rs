//! Many independent items, handed out in shards and taken back in their order.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use grundy_core::{Budget, Log};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Link;
use super::answers::{Answers, Record};
use super::message::{Bytes, Terms, Work, decode, encode};
use crate::solver::STACK;
use crate::{Error, Solver};

/// Shards are sized to take this long. A worker gives back the rest of one that takes twice as long.
const AIM: Duration = Duration::from_millis(150);
const MAX_SHARD: usize = 1 << 14;
/// For each worker, no more items than this wait for an earlier one.
const WAITING: usize = 4 * MAX_SHARD;
/// For each thread of a worker that has several, a shard has at least so many items.
const PER_THREAD: usize = 4;

/// Some items, and what is asked of them all.
#[derive(Serialize, Deserialize)]
pub struct Shard {
    pub terms: Terms,
    items: Vec<Bytes>,
    /// That of the driver's checkpoint, if it has one.
    pace: Option<Duration>,
}

/// What came of the first items of a shard, and at least of one.
#[derive(Serialize, Deserialize)]
struct Served<R> {
    results: Vec<R>,
    answers: Vec<Record>,
    time: Duration,
    threads: usize,
}

impl Shard {
    /// Solves items side by side, with a thread for each solver.
    pub fn serve<I: DeserializeOwned, R: Serialize + Send>(
        &self,
        solvers: &mut [Solver],
        solve: impl Fn(I, &mut Solver) -> Result<R, Error> + Sync,
    ) -> Result<Vec<u8>, Error> {
        let (start, threads) = (Instant::now(), solvers.len());
        let answers = self.pace.map(|pace| Arc::new(Answers::new(pace)));
        let (next, on_first) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = |solver: &mut Solver| {
            solver.answers = answers.clone().map(|answers| answers as _);
            let mut results = Vec::new();
            on_first.fetch_add(1, Relaxed);
            // The reply waits for the slowest thread, so the others go on meanwhile.
            while (start.elapsed() <= 2 * AIM || on_first.load(Relaxed) > 0)
                && let number = next.fetch_add(1, Relaxed)
                && let Some(item) = self.items.get(number)
            {
                results
                    .push((number, decode(item).map_err(Error::from).and_then(|item| solve(item, solver))));
                on_first.fetch_sub(usize::from(results.len() == 1), Relaxed);
            }
            results
        };
        let (own, others) = solvers.split_first_mut().expect("a solver");
        let mut results = std::thread::scope(|scope| {
            // If the system refuses a thread, the others do its work.
            let others = others.iter_mut().take(self.items.len().saturating_sub(1));
            let others = Vec::from_iter(others.filter_map(|solver| {
                std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, || work(solver)).ok()
            }));
            let mut results = work(own);
            results.extend(others.into_iter().flat_map(|other| other.join().expect("no thread to panic")));
            results
        });
        results.sort_unstable_by_key(|result| result.0);
        let results = results.into_iter().map(|result| result.1).collect::<Result<Vec<R>, _>>()?;
        let answers = answers.map(|answers| answers.take()).unwrap_or_default();
        Ok(encode(&Served { results, answers, time: start.elapsed(), threads }))
    }
}

struct Slot<T, R> {
    item: T,
    /// Nothing is sent of an item that the driver must see to itself.
    sent: Option<Bytes>,
    result: Option<R>,
}

impl Link {
    /// Gives `take` each item in turn, with its result if it could be sent. An error among the items ends them.
    pub fn shard<T, I: Serialize, R: DeserializeOwned>(
        &self,
        terms: Terms,
        items: impl Iterator<Item = Result<(T, Option<I>), Error>>,
        budget: &Budget,
        mut take: impl FnMut(T, Option<R>) -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), Error> {
        // An earlier call may have ended before its last shards did.
        self.recall();
        let (mut items, mut end) = (items, None);
        // Items are numbered from 0, and `slots` starts with the one that is `due`.
        let (mut slots, mut due, mut size) = (VecDeque::<Slot<T, R>>::new(), 0, 1);
        let (mut unsent, mut out) = (BTreeSet::new(), HashMap::<usize, Vec<usize>>::new());
        loop {
            budget.poll()?;
            let workers = self.workers()?;
            if workers.is_empty() && out.is_empty() {
                return Err(grundy_core::Error::budget("every worker of the cluster has been lost").into());
            }
            for &worker in &workers {
                while end.is_none()
                    && unsent.len() < size
                    && slots.len() < WAITING * workers.len()
                    && !out.contains_key(&worker)
                {
                    match items.next() {
                        Some(Ok((item, sent))) => {
                            unsent.extend(sent.is_some().then_some(due + slots.len()));
                            slots.push_back(Slot {
                                item,
                                sent: sent.map(|sent| encode(&sent).into()),
                                result: None,
                            });
                        }
                        last => end = Some(last.transpose().map(drop)),
                    }
                }
                if !out.contains_key(&worker) && !unsent.is_empty() {
                    // The last items are spread over all the workers.
                    let count =
                        if end.is_some() { size.min(unsent.len().div_ceil(workers.len())) } else { size };
                    let numbers = Vec::from_iter(std::iter::from_fn(|| unsent.pop_first()).take(count));
                    let items =
                        numbers.iter().filter_map(|number| slots[number - due].sent.clone()).collect();
                    self.start(
                        worker,
                        Work::Shard(Shard {
                            terms: terms.clone(),
                            items,
                            pace: self.budget.log().map(Log::pace),
                        }),
                    )?;
                    out.insert(worker, numbers);
                }
            }
            while let Some(Slot { item, result, .. }) =
                slots.pop_front_if(|slot| slot.sent.is_none() || slot.result.is_some())
            {
                due += 1;
                if take(item, result)?.is_break() {
                    return Ok(());
                }
            }
            if let Some(end) = end.take_if(|_| slots.is_empty()) {
                return end;
            }
            let Some((worker, bytes)) = (!out.is_empty()).then(|| self.finished()).transpose()?.flatten()
            else {
                continue;
            };
            let mut numbers = out.remove(&worker).unwrap_or_default().into_iter();
            if let Some(Served { results, answers, time, threads }) =
                bytes.as_deref().map(decode::<Served<R>>).transpose()?
            {
                if let Some(log) = self.budget.log() {
                    answers.iter().try_for_each(|(stream, record)| log.append(stream, record))?;
                }
                let fitting = results.len() as f64 * AIM.as_secs_f64() / time.as_secs_f64().max(1e-6);
                size = (fitting as usize).clamp(1, (4 * size).min(MAX_SHARD)).max(if threads > 1 {
                    PER_THREAD * threads
                } else {
                    1
                });
                results
                    .into_iter()
                    .zip(numbers.by_ref())
                    .for_each(|(result, number)| slots[number - due].result = Some(result));
            }
            unsent.extend(numbers);
        }
    }
}
