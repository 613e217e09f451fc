//! Many independent items, handed out in shards and taken back in their order.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use grundy_core::Budget;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Link;
use super::message::{Bytes, Terms, Work, decode, encode};
use crate::Error;

/// Shards are sized to take this long. A worker gives back the rest of one that takes twice as long.
const AIM: Duration = Duration::from_millis(150);
const MAX_SHARD: usize = 1 << 14;
/// For each worker, no more items than this wait for an earlier one.
const WAITING: usize = 4 * MAX_SHARD;

/// Some items, and what is asked of them all.
#[derive(Serialize, Deserialize)]
pub struct Shard {
    pub terms: Terms,
    items: Vec<Bytes>,
}

impl Shard {
    /// The results of the first items, at least one, and the time that they took.
    pub fn serve<I: DeserializeOwned, R: Serialize>(
        &self,
        mut solve: impl FnMut(I) -> Result<R, Error>,
    ) -> Result<Vec<u8>, Error> {
        let (start, mut results) = (Instant::now(), Vec::new());
        for item in &self.items {
            results.push(solve(decode(item)?)?);
            if start.elapsed() > 2 * AIM {
                break;
            }
        }
        Ok(encode(&(results, start.elapsed())))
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
                    self.start(worker, Work::Shard(Shard { terms: terms.clone(), items }))?;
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
            if let Some((results, time)) = bytes.as_deref().map(decode::<(Vec<R>, Duration)>).transpose()? {
                let fitting = results.len() as f64 * AIM.as_secs_f64() / time.as_secs_f64().max(1e-6);
                size = (fitting as usize).clamp(1, (4 * size).min(MAX_SHARD));
                results
                    .into_iter()
                    .zip(numbers.by_ref())
                    .for_each(|(result, number)| slots[number - due].result = Some(result));
            }
            unsent.extend(numbers);
        }
    }
}
