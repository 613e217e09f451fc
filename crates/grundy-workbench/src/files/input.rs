//! Users' text files, in UTF-8 or, with a byte order mark, UTF-16.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use encoding_rs_io::DecodeReaderBytesBuilder;
use grundy_core::{Files, Interrupt};

use crate::listener::Listener;
use crate::request::Source;
use crate::{Error, Solver};

/// Well above the longest position, and above the longest input of any contest problem.
const MAX_BYTES: usize = 64 << 20;

const BETWEEN_POLLS: Duration = Duration::from_millis(20);

/// What a thread has read from a pipe or a terminal. A blocked read sees no interrupt, so nobody waits for that thread.
struct Pipe<'a> {
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
    interrupt: Interrupt,
    listener: Option<&'a Listener<'a>>,
}

impl Read for Pipe<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wait = || loop {
            match self.chunks.recv_timeout(BETWEEN_POLLS) {
                _ if self.interrupt.is_triggered() => return Err(io::Error::other("interrupted")),
                Err(RecvTimeoutError::Timeout) => {}
                chunk => return chunk.unwrap_or(Ok(Vec::new())),
            }
        };
        if self.chunk.fill_buf()?.is_empty() {
            self.chunk = Cursor::new(self.listener.map_or_else(wait, |listener| listener.wait_for(wait))?);
        }
        self.chunk.read(buffer)
    }
}

/// A text that is read by lines, or whole.
pub struct Input<'a> {
    reader: Box<dyn BufRead + Send + 'a>,
    /// The lines that have been read and not given, last first.
    lines: Vec<String>,
    name: String,
    interrupt: Interrupt,
}

impl<'a> Input<'a> {
    pub(crate) fn new(bytes: impl Read + Send + 'a, name: String, interrupt: Interrupt) -> Self {
        let decoder = DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes);
        Self { reader: Box::new(BufReader::new(decoder)), lines: Vec::new(), name, interrupt }
    }

    pub(crate) fn open(source: &'a Source, solver: &Solver, listener: &'a Listener) -> Result<Self, Error> {
        let (files, interrupt) = (&solver.files, solver.engine.budget().interrupt().clone());
        Ok(match source {
            Source::Text(text) => Self::new(text.as_bytes(), "the input".into(), interrupt),
            Source::File(path) if path != "-" && files.size(path).is_ok() => {
                let name = format!("{path:?}");
                Self::new(
                    files.open(path).map_err(|error| unreadable(&name, &error, &interrupt))?,
                    name,
                    interrupt,
                )
            }
            Source::File(path) => Self::piped(path, files.clone(), interrupt, Some(listener)),
        })
    }

    /// Reads something that may keep it waiting. `-` is standard input.
    pub(crate) fn piped(
        path: &Path,
        files: Arc<dyn Files>,
        interrupt: Interrupt,
        listener: Option<&'a Listener>,
    ) -> Self {
        let name = if path == "-" { "standard input".into() } else { format!("{path:?}") };
        let (path, (sender, chunks)) = (path.to_owned(), sync_channel(1));
        let own = sender.clone();
        let read = move || {
            let mut source = BufReader::new(if path == *"-" { files.stdin()? } else { files.open(&path)? });
            while let chunk @ [_, ..] = source.fill_buf()?
                && own.send(Ok(chunk.to_vec())).is_ok()
            {
                source.consume(source.buffer().len());
            }
            Ok(())
        };
        let fail = move |error| _ = sender.send(Err(error));
        let fail_to_start = fail.clone();
        std::thread::Builder::new()
            .spawn(move || read().unwrap_or_else(fail))
            .map_or_else(fail_to_start, drop);
        Self::new(
            Pipe { chunks, chunk: Cursor::default(), interrupt: interrupt.clone(), listener },
            name,
            interrupt,
        )
    }

    fn too_long(&self, what: &str) -> Error {
        grundy_core::Error::input(format!("{what}{} is longer than {} MB", self.name, MAX_BYTES >> 20)).into()
    }

    /// The next line, trimmed. It may end in LF, CRLF or CR. A byte that is not UTF-8 becomes U+FFFD.
    pub fn line(&mut self) -> Result<Option<String>, Error> {
        if self.lines.is_empty() {
            let mut bytes = Vec::new();
            let read = self.reader.by_ref().take(MAX_BYTES as u64 + 1).read_until(b'\n', &mut bytes);
            match read.map_err(|error| unreadable(&self.name, &error, &self.interrupt))? {
                0 => return Ok(None),
                1..=MAX_BYTES => {}
                _ => return Err(self.too_long("a line of ")),
            }
            self.lines.extend(
                String::from_utf8_lossy(&bytes)
                    .trim_end()
                    .rsplit('\r')
                    .map(|line| line.trim_matches(is_blank).to_owned()),
            );
        }
        Ok(self.lines.pop())
    }

    /// The whole text.
    pub fn all(mut self) -> Result<String, Error> {
        let mut bytes = Vec::new();
        let read = self.reader.by_ref().take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
        match read.map_err(|error| unreadable(&self.name, &error, &self.interrupt))? {
            0..=MAX_BYTES => Ok(String::from_utf8_lossy(&bytes).into_owned()),
            _ => Err(self.too_long("")),
        }
    }
}

/// Files that were joined have a byte order mark at each seam.
fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{feff}')
}

fn unreadable(name: &str, error: &io::Error, interrupt: &Interrupt) -> Error {
    match interrupt.is_triggered() {
        true => grundy_core::Error::interrupted().into(),
        false => grundy_core::Error::input(format!("cannot read {name}: {error}")).into(),
    }
}
