//! How long work saves what it has found, and takes it up again.
//!
//! A [`Log`] has named streams of records. A name holds all that its records depend on, and each record is true by
//! itself, so any of them may be lost or repeated.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::{Error, Result};

/// A place for records that outlast the process.
pub trait Log: Debug + Send + Sync {
    /// The record of a stream at this index, unless the stream ends before it.
    fn record(&self, stream: &str, index: usize) -> Result<Option<Vec<u8>>>;

    /// Adds a record to a stream. After one failure, every call fails.
    fn append(&self, stream: &str, record: &[u8]) -> Result<()>;

    /// How long work may go unsaved.
    fn pace(&self) -> Duration;

    /// Whether it holds the work of an earlier run.
    fn is_resumed(&self) -> bool;

    /// Is told of saved facts that the present search has no use for.
    fn count_unused(&self, _facts: u64) {}
}

/// A record is ended at this size, even before it is due.
const FULL: usize = 1 << 18;

/// The reader and writer of one stream.
pub struct Saver {
    log: Arc<dyn Log>,
    stream: String,
    read: usize,
    /// The record in the making.
    pub bytes: Vec<u8>,
    born: Instant,
    saved: Instant,
}

impl Saver {
    pub(crate) fn new(log: Arc<dyn Log>, stream: String) -> Self {
        let now = Instant::now();
        Self { log, stream, read: 0, bytes: Vec::new(), born: now, saved: now }
    }

    /// The error for a record that no run can have written.
    pub fn senseless() -> Error {
        Error::input("the checkpoint holds a record that makes no sense")
    }

    /// How long work may go unsaved.
    pub fn pace(&self) -> Duration {
        self.log.pace()
    }

    /// Whether the work has lasted long enough for its end to be saved. A table may have millions of briefer ones.
    pub fn has_lasted(&self) -> bool {
        self.born.elapsed() >= self.pace() / 256
    }

    /// The next record that was saved.
    pub fn next_record(&mut self) -> Result<Option<Vec<u8>>> {
        self.read += 1;
        self.log.record(&self.stream, self.read - 1)
    }

    /// Saves the record if it is due. Call it often, between whole entries.
    pub fn tick(&mut self) -> Result<()> {
        if self.bytes.len() >= FULL || self.saved.elapsed() >= self.pace() { self.save() } else { Ok(()) }
    }

    /// Saves the record now.
    pub fn save(&mut self) -> Result<()> {
        let result = if self.bytes.is_empty() { Ok(()) } else { self.log.append(&self.stream, &self.bytes) };
        self.bytes.clear();
        self.saved = Instant::now();
        result
    }

    /// Adds a number, seven bits to a byte from the lowest. The top bit says that more follow.
    #[inline]
    pub fn put(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    /// Takes such a number from the front of a record.
    #[inline]
    pub fn take(record: &mut &[u8]) -> Result<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = *record.split_off_first().ok_or_else(Self::senseless)?;
            number |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Self::senseless())
    }

    /// Takes so many bytes from the front of a record.
    pub fn take_bytes<'a>(record: &mut &'a [u8], len: u64) -> Result<&'a [u8]> {
        record.split_off(..len.try_into().unwrap_or(usize::MAX)).ok_or_else(Self::senseless)
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        if self.has_lasted() {
            // The log's owner hears of a failure.
            let _ = self.save();
        }
    }
}

/// A stream for work that gives the same bytes in the same order in every run. It is read as far as it was saved, and
/// written from there on. A record is an offset and the bytes from there.
pub struct Tape {
    saver: Saver,
    /// The offset of the next byte to read or write.
    offset: u64,
    /// Bytes that were saved, of which those from `used` on come next.
    ahead: Vec<u8>,
    used: usize,
    has_ended: bool,
}

impl Tape {
    /// The tape of a stream.
    pub fn new(saver: Saver) -> Self {
        Self { saver, offset: 0, ahead: Vec::new(), used: 0, has_ended: false }
    }

    /// Up to `most` of the next items of this size. There are none once the saved ones have run out.
    pub fn read(&mut self, size: usize, most: usize) -> Result<&[u8]> {
        while !self.has_ended && self.ahead.len() - self.used < size {
            self.ahead.drain(..std::mem::take(&mut self.used));
            let Some(record) = self.saver.next_record()? else {
                (self.has_ended, self.ahead) = (true, Vec::new());
                break;
            };
            let mut bytes = &record[..];
            let known = (self.offset + self.ahead.len() as u64).checked_sub(Saver::take(&mut bytes)?);
            // What lies past a gap is done again.
            self.ahead.extend(known.and_then(|known| bytes.get(known as usize..)).unwrap_or_default());
        }
        let len = ((self.ahead.len() - self.used) / size).min(most) * size;
        (self.used, self.offset) = (self.used + len, self.offset + len as u64);
        Ok(&self.ahead[self.used - len..self.used])
    }

    /// Adds items, after a read has found none.
    #[inline]
    pub fn write<const N: usize>(&mut self, items: impl ExactSizeIterator<Item = [u8; N]>) {
        if self.saver.bytes.is_empty() {
            self.saver.put(self.offset);
        }
        let (bytes, len) = (&mut self.saver.bytes, N * items.len());
        let start = bytes.len();
        bytes.resize(start + len, 0);
        bytes[start..].as_chunks_mut().0.iter_mut().zip(items).for_each(|(place, item)| *place = item);
        self.offset += len as u64;
    }

    /// As [`Saver::tick`].
    pub fn tick(&mut self) -> Result<()> {
        self.saver.tick()
    }

    /// How long work may go unsaved.
    pub fn pace(&self) -> Duration {
        self.saver.pace()
    }
}

/// Tells lists of words apart, in the same way in every release. It guards a name, and never stands for a position.
pub fn fingerprint(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(1, |print, word| {
        let mixed = (print ^ word).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93).rotate_left(29)
    })
}
