//! The graphs of a file or a pipe, one code a line. Either may be gzipped.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use grundy_core::{Budget, Error, ErrorKind, Files, Result, Stream, show_bytes};

use crate::graph6;
use crate::read::{GZIP, placed};

/// It holds the graph6 code of 3,500 vertices.
const MAX_LINE: usize = 1 << 20;
/// The lines that are read ahead.
const AHEAD: usize = 256;
const BETWEEN_POLLS: Duration = Duration::from_millis(20);

/// The graphs at `path`, or on standard input for `-`. If they will be needed `again`, a pipe is refused.
pub fn graphs_in_file(files: Arc<dyn Files>, path: &str, again: bool, budget: &Budget) -> Result<Stream> {
    let name = if path == "-" { "standard input".into() } else { format!("{path:?}") };
    if again
        && (path == "-"
            || files.size(path.as_ref()).is_err_and(|error| error.kind() == io::ErrorKind::NotSeekable))
    {
        return Err(Error::input(format!(
            "{name} can be read only once, and this table would read it again"
        ))
        .with_hint("save it to a file, or make it the first range and use a format other than npy"));
    }
    // A blocked read sees no budget, so it has a thread of its own, for which nobody waits.
    let (sender, lines) = sync_channel(AHEAD);
    let (path, budget, watched) = (path.to_owned(), budget.clone(), budget.clone());
    let reader = std::thread::Builder::new().spawn(move || {
        let source = if path == "-" { files.stdin() } else { files.open(path.as_ref()) };
        if let Err(error) = source.and_then(|source| send_lines(source, &sender, &watched)) {
            let _ = sender.send(Err(error));
        }
    });
    reader.map_err(|error| Error::budget(format!("cannot start a thread to read {name}: {error}")))?;
    // The code of the line before, if it was sound.
    let mut before: Option<String> = None;
    Ok(Box::new(std::iter::from_fn(move || {
        loop {
            if let Err(stop) = budget.poll() {
                return Some(Err(stop));
            }
            return Some(match lines.recv_timeout(BETWEEN_POLLS) {
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return budget.poll().err().map(Err),
                Ok(Err(error)) => Err(Error::input(format!("cannot read {name}: {error}"))),
                Ok(Ok((number, code))) => match whole_code(code, before.take(), &budget) {
                    Ok(code) => Ok(Ok(super::g6(before.insert(code).clone()))),
                    Err(error) if error.kind() == ErrorKind::Input => {
                        Ok(Err(placed(error, format_args!("line {number} of {name}:"))))
                    }
                    Err(stop) => Err(stop),
                },
            });
        }
    })))
}

/// The code of a line, checked. One of incremental sparse6 is made to stand alone.
fn whole_code(code: String, before: Option<String>, budget: &Budget) -> Result<String> {
    match (code.starts_with(';'), before) {
        (false, _) => graph6::check(&code, budget).map(|()| code),
        (true, Some(before)) => graph6::increment(&before, &code, budget),
        (true, None) => {
            Err(Error::input("a code of incremental sparse6 needs a graph in the line before it"))
        }
    }
}

/// Sends each line that is not blank or a comment, with its number.
fn send_lines(
    source: impl Read,
    sender: &SyncSender<io::Result<(u64, String)>>,
    budget: &Budget,
) -> io::Result<()> {
    let mut source = BufReader::new(source);
    let is_packed = source.fill_buf()?.first() == Some(&GZIP);
    let source: Box<dyn Read> =
        if is_packed { Box::new(MultiGzDecoder::new(source)) } else { Box::new(source) };
    let mut reader = BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(source));
    let (mut bytes, mut number) = (Vec::new(), 0);
    while reader.by_ref().take(MAX_LINE as u64 + 1).read_until(b'\n', &mut bytes)? > 0 {
        if bytes.len() > MAX_LINE {
            return Err(io::Error::other(format!(
                "line {} is longer than {}",
                number + 1,
                show_bytes(MAX_LINE)
            )));
        }
        for line in String::from_utf8_lossy(&bytes).trim_end().split('\r') {
            let code = graph6::without_header(line);
            number += 1;
            let is_over = match code.is_empty() || code.starts_with('#') {
                true => budget.poll().is_err(),
                false => sender.send(Ok((number, code.into()))).is_err(),
            };
            if is_over {
                return Ok(());
            }
        }
        bytes.clear();
    }
    Ok(())
}
