//! A checkpoint in memory, which fails at a chosen moment. With no pace, work saves at every chance.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use grundy_core::{Error, Log, Result};

pub type Records = Vec<(String, Vec<u8>)>;
type Streams = BTreeMap<String, Vec<Vec<u8>>>;

#[derive(Debug)]
pub struct MemoryLog {
    /// Its streams, and how many more records it takes.
    state: Mutex<(Streams, usize)>,
    pace: Duration,
    is_resumed: bool,
    pub unused: AtomicU64,
}

impl MemoryLog {
    pub fn new(records: Records, room: usize, pace: Duration) -> Arc<Self> {
        let mut streams = BTreeMap::<_, Vec<_>>::new();
        records.into_iter().for_each(|(stream, record)| streams.entry(stream).or_default().push(record));
        Arc::new(Self {
            is_resumed: !streams.is_empty(),
            state: Mutex::new((streams, room)),
            pace,
            unused: 0.into(),
        })
    }

    pub fn saved(&self) -> Records {
        let streams = self.state.lock().unwrap().0.clone().into_iter();
        streams
            .flat_map(|(stream, records)| records.into_iter().map(move |record| (stream.clone(), record)))
            .collect()
    }
}

impl Log for MemoryLog {
    fn record(&self, stream: &str, index: usize) -> Result<Option<Vec<u8>>> {
        Ok(self.state.lock().unwrap().0.get(stream).and_then(|records| records.get(index)).cloned())
    }

    fn append(&self, stream: &str, record: &[u8]) -> Result<()> {
        let (streams, room) = &mut *self.state.lock().unwrap();
        *room = room.checked_sub(1).ok_or_else(|| Error::input("the log is full"))?;
        streams.entry(stream.into()).or_default().push(record.into());
        Ok(())
    }

    fn pace(&self) -> Duration {
        self.pace
    }

    fn count_unused(&self, facts: u64) {
        self.unused.fetch_add(facts, Relaxed);
    }

    fn is_resumed(&self) -> bool {
        self.is_resumed
    }
}
