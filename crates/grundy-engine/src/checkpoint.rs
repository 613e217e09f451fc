//! A log in a file that is only ever appended to.
//!
//! ```text
//! the file   the line `grundy checkpoint 2`, a frame with the stamp, and more frames
//! a frame    "GRND", the length of its body (4 bytes), its stream (8), the CRC-32 of its body (4), that of these 20 bytes (4), its body
//! a stream   0 for the stamp; 1 for a name, whose body is a stream (8) and then its name; else one that has been named
//! ```
//!
//! Numbers are little-endian. A stream is made from its name, so that no damage can give its records to another.
//! A frame that fails its checks is passed over, and cut off if no good one follows.
//!
//! A name is stored after `2 `, which no name of version 1 begins with. A file of version 1 keeps its frames, and only
//! its first line changes when something is added. Its records come before those of the same stream in version 2.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use grundy_core::{Budget, Error, Files, Identity, Log, Result, fingerprint};

const MAGIC: &str = "grundy checkpoint ";
const FIRST_LINE: &[u8] = b"grundy checkpoint 2\n";
const FIRST_LINE_1: &[u8] = b"grundy checkpoint 1\n";
const NAME_PREFIX: &str = "2 ";
const MARK: &[u8; 4] = b"GRND";
const HEAD: usize = 24;
const STAMP: u64 = 0;
const NAME: u64 = 1;

/// Smaller records wait for company, or for a [`flush`](Checkpoint::flush).
const BUFFER: usize = 1 << 16;

/// Is shown each record of version 1 in turn, with the name of its stream, and gives the end of the record that is a
/// true one of version 2. The name is missing where some of the file has been lost.
pub type Migration<'a> = &'a mut dyn for<'r> FnMut(Option<&str>, &'r [u8]) -> Option<&'r [u8]>;

/// An open checkpoint, which no other process can open until it is closed.
#[derive(Debug)]
pub struct Checkpoint {
    name: String,
    pace: Duration,
    state: Mutex<State>,
    /// The bytes before its last good frame that were passed over.
    pub damaged: u64,
    /// The records of a file of version 1 that its migration has refused.
    pub doubted: u64,
    /// Why the file is not locked against other processes, if it is not.
    pub unlocked: Option<io::Error>,
    is_resumed: bool,
    unused: AtomicU64,
}

#[derive(Debug, Default)]
struct State {
    /// It is gone after a failure.
    file: Option<File>,
    failure: Option<Error>,
    written: u64,
    waiting: Vec<u8>,
    is_version_1: bool,
    /// The stream of each name, as that is stored.
    ids: HashMap<String, u64>,
    records: HashMap<u64, Vec<Place>>,
}

/// Where a record lies.
#[derive(Clone, Copy, Debug)]
struct Place {
    /// The offset of its frame.
    frame: u64,
    /// The length of the frame's body, and the bytes at the start of that which are no part of the record.
    len: u32,
    skip: u32,
}

/// What a scan has passed over.
#[derive(Default)]
struct Losses {
    damaged: u64,
    doubted: u64,
}

fn frame(stream: u64, body: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    out.extend(MARK);
    out.extend((body.len() as u32).to_le_bytes());
    out.extend(stream.to_le_bytes());
    out.extend(crc32fast::hash(body).to_le_bytes());
    out.extend(crc32fast::hash(&out[start..]).to_le_bytes());
    out.extend_from_slice(body);
}

/// Reads a good frame of at most `room` bytes into `body`, and gives its stream.
fn read_frame(reader: &mut impl Read, room: u64, body: &mut Vec<u8>) -> io::Result<Option<u64>> {
    let mut head = [0; HEAD];
    if room < HEAD as u64 {
        return Ok(None);
    }
    reader.read_exact(&mut head)?;
    let number = |at: usize, len: usize| {
        head[at..][..len].iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
    };
    if !head.starts_with(MARK)
        || number(20, 4) != crc32fast::hash(&head[..20]).into()
        || number(4, 4) > room - HEAD as u64
    {
        return Ok(None);
    }
    body.clear();
    reader.take(number(4, 4)).read_to_end(body)?;
    Ok((number(16, 4) == crc32fast::hash(body).into()).then_some(number(8, 8)))
}

impl Checkpoint {
    /// Opens or makes a file. If it has another stamp, `refusal` says how that differs, and the file is left as it is.
    pub fn open(
        (files, path): (&dyn Files, &Path),
        stamp: &[u8],
        refusal: impl FnOnce(&[u8]) -> String,
        migration: Migration,
        pace: Duration,
        budget: &Budget,
    ) -> Result<Self> {
        let name = format!("{path:?}");
        let unusable = |error: io::Error| Error::input(format!("cannot use the checkpoint {name}: {error}"));
        let refused = |why: String| {
            Error::input(format!("{name} {why}"))
                .with_hint("it is left as it is; name another file to start afresh")
        };
        let mut file = files.update(path).map_err(unusable)?;
        let unlocked = match file.try_lock() {
            Ok(()) => None,
            Err(TryLockError::WouldBlock) => {
                return Err(Error::input(format!("the checkpoint {name} is in use by another run")));
            }
            // Many network file systems have no locks.
            Err(TryLockError::Error(error)) => Some(error),
        };
        let (mut opening, mut found, len) =
            (FIRST_LINE.to_vec(), Vec::new(), file.metadata().map_err(unusable)?.len());
        frame(STAMP, stamp, &mut opening);
        (&file).take(opening.len() as u64).read_to_end(&mut found).map_err(unusable)?;
        let is_version_1 = found.starts_with(&FIRST_LINE_1[..FIRST_LINE_1.len() - 1]);
        if is_version_1 {
            opening[..FIRST_LINE_1.len()].copy_from_slice(FIRST_LINE_1);
        }
        if !opening.starts_with(&found) {
            let first_line =
                String::from_utf8_lossy(found.split(|&byte| byte == b'\n').next().unwrap_or_default());
            return Err(refused(match first_line.strip_prefix(MAGIC).map(str::parse::<u32>) {
                Some(Ok(1 | 2)) => {
                    file.seek(SeekFrom::Start(FIRST_LINE.len() as u64)).map_err(unusable)?;
                    match read_frame(&mut file, len.saturating_sub(FIRST_LINE.len() as u64), &mut found)
                        .map_err(unusable)?
                    {
                        Some(STAMP) => refusal(&found),
                        _ => "is a checkpoint whose stamp is damaged".into(),
                    }
                }
                Some(Ok(version)) => format!("has format version {version}, and this release reads 1 and 2"),
                _ => "is no checkpoint".into(),
            }));
        }
        let mut state = State {
            written: found.len() as u64,
            waiting: opening[found.len()..].to_vec(),
            is_version_1,
            ..State::default()
        };
        let Losses { damaged, doubted } = state
            .scan(&file, len, migration, budget)
            .map_err(|error| budget.poll().err().unwrap_or(unusable(error)))?;
        file.set_len(state.written).map_err(unusable)?;
        state.file = Some(file);
        let opened = Self {
            pace,
            damaged,
            // A later run has been told already.
            doubted: if is_version_1 { doubted } else { 0 },
            unlocked,
            is_resumed: !state.records.is_empty(),
            state: Mutex::new(state),
            unused: AtomicU64::new(0),
            name,
        };
        opened.flush().map(|_| opened)
    }

    /// Works on the file, unless that has failed before.
    fn with_file<T>(&self, work: impl FnOnce(&mut State) -> io::Result<T>) -> Result<T> {
        let mut state = self.state();
        state.failure.clone().map_or(Ok(()), Err)?;
        work(&mut state).map_err(|error| {
            let error = Error::input(format!("cannot save to the checkpoint {}: {error}", self.name));
            state.file = None;
            state
                .failure
                .insert(error.with_hint("once that is mended, the same command goes on from what was saved"))
                .clone()
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Hands all records to the system, so that they outlast the process. Gives the size of the file.
    pub fn flush(&self) -> Result<u64> {
        self.with_file(|state| state.flush().map(|()| state.written))
    }

    /// Waits until they would outlast the machine. Others may append meanwhile.
    pub fn sync(&self) -> Result<()> {
        let synced = self.with_file(|state| state.file()?.try_clone())?.sync_data();
        self.with_file(|_| synced)
    }

    /// The saved facts that have been read, and that the present search had no use for.
    pub fn unused(&self) -> u64 {
        self.unused.load(Relaxed)
    }

    /// Empties the file if it holds no work, so that it is free for another stamp.
    pub fn unstamp(&self) -> Result<()> {
        self.with_file(|state| if state.records.is_empty() { state.file()?.set_len(0) } else { Ok(()) })
    }

    /// Lets go of the file. It fails if anything could not be saved.
    pub fn close(&self) -> Result<()> {
        let result = self.flush().map(drop);
        self.state().file = None;
        result
    }
}

impl State {
    fn file(&self) -> io::Result<&File> {
        self.file.as_ref().ok_or_else(|| io::Error::other("it is closed"))
    }

    /// Lists the good frames from `written` on, and moves that past the last.
    fn scan(&mut self, file: &File, len: u64, migration: Migration, budget: &Budget) -> io::Result<Losses> {
        let (mut reader, mut body, mut offset) = (BufReader::new(file), Vec::new(), self.written);
        let (mut names, mut losses) = (HashMap::<u64, String>::new(), Losses::default());
        while offset + HEAD as u64 <= len {
            budget.poll().map_err(io::Error::other)?;
            let Some(stream) = read_frame(&mut reader, len - offset, &mut body)? else {
                offset = reader.seek(SeekFrom::Start(offset + 1))?;
                offset += (reader.skip_until(MARK[0])? as u64).saturating_sub(1);
                reader.seek(SeekFrom::Start(offset))?;
                continue;
            };
            if offset > self.written {
                losses.damaged += offset - self.written;
                migration(None, &[]);
            }
            match stream {
                STAMP => return Err(io::Error::other("another checkpoint has been joined to it")),
                NAME if let Some((&id, name)) = body.split_first_chunk() => {
                    names.insert(u64::from_le_bytes(id), String::from_utf8_lossy(name).into());
                    self.records.entry(u64::from_le_bytes(id)).or_default();
                }
                _ => {
                    let (name, places) = (names.get(&stream), self.records.entry(stream).or_default());
                    let record = match name {
                        Some(name) if !name.starts_with(NAME_PREFIX) => migration(Some(name), &body),
                        _ => Some(&body[..]),
                    };
                    let (len, skip) =
                        (body.len() as u32, record.map(|record| (body.len() - record.len()) as u32));
                    places.extend(skip.map(|skip| Place { frame: offset, len, skip }));
                    losses.doubted += u64::from(record.is_none());
                }
            }
            offset += (HEAD + body.len()) as u64;
            self.written = offset;
        }
        self.ids.extend(names.into_iter().map(|(id, name)| (name, id)));
        Ok(losses)
    }

    /// The records of a stream with this stored name, and its number.
    fn stream(&self, name: &str) -> (u64, &[Place]) {
        self.ids.get(name).map_or((0, &[]), |id| (*id, &self.records[id]))
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.file()?;
        file.seek(SeekFrom::Start(offset))?;
        file.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        if !self.waiting.is_empty() {
            self.write_at(self.written, &self.waiting)?;
        }
        self.written += self.waiting.len() as u64;
        self.waiting.clear();
        Ok(())
    }

    /// Gives the offset of the frame.
    fn add(&mut self, stream: u64, body: &[u8]) -> u64 {
        let offset = self.written + self.waiting.len() as u64;
        frame(stream, body, &mut self.waiting);
        offset
    }
}

impl Log for Checkpoint {
    fn record(&self, stream: &str, index: usize) -> Result<Option<Vec<u8>>> {
        self.with_file(|state| {
            let (old, earlier) = state.stream(Identity::strip_digest(stream));
            let (id, place) = match index.checked_sub(earlier.len()) {
                None => (old, Some(earlier[index])),
                Some(index) => {
                    let (id, places) = state.stream(&format!("{NAME_PREFIX}{stream}"));
                    (id, places.get(index).copied())
                }
            };
            let Some(Place { frame, len, skip }) = place else { return Ok(None) };
            state.flush()?;
            let (mut file, mut body) = (state.file()?, Vec::with_capacity(len as usize));
            file.seek(SeekFrom::Start(frame))?;
            if read_frame(&mut file, HEAD as u64 + u64::from(len), &mut body)? != Some(id)
                || body.len() != len as usize
            {
                return Err(io::Error::other("something else has changed it"));
            }
            body.drain(..skip as usize);
            Ok(Some(body))
        })
    }

    fn append(&self, stream: &str, record: &[u8]) -> Result<()> {
        self.with_file(|state| {
            let len = u32::try_from(record.len()).map_err(|_| io::Error::other("a record is too large"))?;
            if std::mem::take(&mut state.is_version_1) {
                state.flush()?;
                state.write_at(0, FIRST_LINE)?;
            }
            let stream = format!("{NAME_PREFIX}{stream}");
            let id = state.ids.get(&stream).copied().unwrap_or_else(|| {
                let first = fingerprint(stream.bytes().map(u64::from)) >> 1;
                let id = (first + 2..).find(|id| !state.records.contains_key(id)).expect("a free number");
                state.add(NAME, &[&id.to_le_bytes(), stream.as_bytes()].concat());
                state.ids.insert(stream, id);
                id
            });
            let frame = state.add(id, record);
            state.records.entry(id).or_default().push(Place { frame, len, skip: 0 });
            if state.waiting.len() >= BUFFER { state.flush() } else { Ok(()) }
        })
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
