//! The answers of a shard, which a worker collects for the driver's checkpoint.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use grundy_core::{Log, Result};

use super::message::Bytes;

/// The name of a stream, and a record for it.
pub type Record = (String, Bytes);

#[derive(Debug)]
pub struct Answers {
    pace: Duration,
    records: Mutex<Vec<Record>>,
}

impl Answers {
    /// `pace` is that of the driver's checkpoint.
    pub fn new(pace: Duration) -> Self {
        Self { pace, records: Mutex::default() }
    }

    pub fn take(&self) -> Vec<Record> {
        std::mem::take(&mut self.records.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Log for Answers {
    fn record(&self, _: &str, _: usize) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }

    fn append(&self, stream: &str, record: &[u8]) -> Result<()> {
        self.records
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push((stream.into(), record.to_vec().into()));
        Ok(())
    }

    fn pace(&self) -> Duration {
        self.pace
    }

    fn is_resumed(&self) -> bool {
        false
    }
}
