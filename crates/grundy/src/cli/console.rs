//! Standard output and error, the progress line, and Ctrl-C. A host program can take the place of the terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use grundy_core::{Interrupt, Meter, show_bytes};
use serde_json::{Value as Json, json};

use super::host::Inbox;
use super::text::{self, Place};
use super::{BAD_INPUT, INTERRUPTED, json};
use crate::{Error, RuleFile};

const TICK: Duration = Duration::from_millis(100);
const QUIET_AT_FIRST: Duration = Duration::from_secs(1);
/// The time that is given to print what is known after Ctrl-C.
const GRACE: Duration = Duration::from_secs(3);
const ERASE_LINE: &str = "\r\x1b[K";

/// Output is buffered for the sake of long tables, and flushed at every tick for the sake of slow ones.
pub struct Console {
    state: Mutex<State>,
    interrupt: Interrupt,
    /// The program waits for input, and has nothing left to print.
    waiting: Arc<AtomicBool>,
    start: Instant,
    /// What a host gives in place of standard input. With a host nothing is printed: it takes the output and the records.
    inbox: Option<Arc<Inbox>>,
}

#[derive(Default)]
struct State {
    buffer: Vec<u8>,
    broken: Option<io::Error>,
    /// For a host, what would go to standard error.
    records: Vec<Json>,
    /// The counters of the work, and its nodes before this command.
    meter: Option<(Arc<Meter>, u64)>,
    files: Vec<RuleFile>,
    /// The lines of a batch or the positions of a table that are done.
    done: u64,
    progress_shown: bool,
}

fn to_stderr(text: &str) {
    // There is nowhere left to report a failure.
    let _ = io::stderr().write_all(text.as_bytes());
}

impl State {
    fn progress(&self) -> (u64, u64, usize) {
        let (nodes, bytes) =
            self.meter.as_ref().map_or((0, 0), |(meter, before)| (meter.nodes() - before, meter.held()));
        (self.done, nodes, bytes)
    }

    fn erase_progress(&mut self) {
        if std::mem::take(&mut self.progress_shown) {
            to_stderr(ERASE_LINE);
        }
    }
}

impl Console {
    pub fn new(interrupt: Interrupt, inbox: Option<Arc<Inbox>>) -> Self {
        Self { state: Mutex::default(), interrupt, waiting: Arc::default(), start: Instant::now(), inbox }
    }

    /// Runs a command in the terminal, and gives its exit code.
    pub fn run(command: impl FnOnce(&Console) -> u8) -> u8 {
        let console = &Self::new(Interrupt::new(), None);
        let (interrupt, waiting) = (console.interrupt(), console.waiting.clone());
        // If the handler cannot be set, Ctrl-C still ends the program.
        let _ = ctrlc::set_handler(move || {
            interrupt.trigger();
            if !waiting.load(SeqCst) {
                std::thread::sleep(GRACE);
            }
            std::process::exit(INTERRUPTED.into());
        });
        let code = std::thread::scope(|scope| {
            let (_running, ended) = channel::<()>();
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    console.tick();
                }
            });
            command(console)
        });
        let mut state = console.state();
        console.flush(&mut state);
        state.erase_progress();
        match &state.broken {
            None => code,
            Some(error) if error.kind() == io::ErrorKind::BrokenPipe => 0,
            Some(error) => {
                to_stderr(&format!("error: cannot write the output: {error}\n"));
                BAD_INPUT
            }
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The switch that Ctrl-C throws. So does output that can no longer be written.
    pub fn interrupt(&self) -> Interrupt {
        self.interrupt.clone()
    }

    /// Shows the progress of this work.
    pub fn watch(&self, meter: Arc<Meter>) {
        let nodes = meter.nodes();
        self.state().meter = Some((meter, nodes));
    }

    /// Prints the notes of this file as they come.
    pub fn follow(&self, file: RuleFile) {
        self.state().files.push(file);
    }

    /// Counts lines of a batch, or positions of a family.
    pub fn count_done(&self, count: u64) {
        self.state().done += count;
    }

    pub fn is_hosted(&self) -> bool {
        self.inbox.is_some()
    }

    pub fn stdin(&self) -> Box<dyn Read> {
        self.inbox
            .clone()
            .map_or(Box::new(io::stdin()), |inbox| Box::new(Inbox::reader(inbox, self.interrupt())))
    }

    /// Tells a host something that is no part of the output.
    pub fn record(&self, record: Json) {
        self.state().records.push(record);
    }

    /// Gives a host the output and the records so far.
    pub fn take(&self) -> (Vec<u8>, Vec<Json>) {
        let mut state = self.state();
        self.flush(&mut state);
        (std::mem::take(&mut state.buffer), std::mem::take(&mut state.records))
    }

    /// The lines or positions that are done, the nodes, and the bytes in use.
    pub fn progress(&self) -> (u64, u64, usize) {
        self.state().progress()
    }

    fn flush(&self, state: &mut State) {
        for note in Vec::from_iter(state.files.iter().flat_map(RuleFile::take_notes)) {
            state.erase_progress();
            if self.is_hosted() {
                state.records.push(json!({"note": note}))
            } else {
                to_stderr(&format!("note: {note}\n"))
            }
        }
        if self.is_hosted() {
            return;
        }
        if state.broken.is_none() && !state.buffer.is_empty() {
            state.erase_progress();
            let mut stdout = io::stdout();
            state.broken = stdout.write_all(&state.buffer).and_then(|()| stdout.flush()).err();
            state.broken.iter().for_each(|_| self.interrupt.trigger());
        }
        state.buffer.clear();
    }

    fn append(&self, append: impl FnOnce(&mut Vec<u8>)) {
        let mut state = self.state();
        append(&mut state.buffer);
        if state.buffer.len() >= 1 << 16 && !self.is_hosted() {
            self.flush(&mut state);
        }
    }

    pub fn write(&self, bytes: &[u8]) {
        self.append(|buffer| buffer.extend_from_slice(bytes));
    }

    /// Prints a line of the results.
    pub fn line(&self, line: impl Display) {
        self.append(|buffer| writeln!(buffer, "{line}").expect("a write to memory"));
    }

    /// Prints a line on standard error, after all results so far.
    pub fn complain(&self, line: &str) {
        let mut state = self.state();
        self.flush(&mut state);
        state.erase_progress();
        if self.is_hosted() {
            state.records.push(json!({"remark": line}));
        } else if state.broken.is_none() {
            to_stderr(&format!("{line}\n"));
        }
    }

    /// Explains an error on standard error.
    pub fn fail(&self, error: &Error, place: Option<Place>) {
        match (self.is_hosted(), place) {
            (false, _) => self.complain(&text::error(error, place)),
            (true, Some(Place::Point(at))) => self.record(json!({"error": json::error(error), "at": at})),
            (true, _) => self.record(json!({"error": json::error(error)})),
        }
    }

    /// Waits for input. A blocked read sees no switch, so Ctrl-C then ends the program itself.
    pub fn wait_for<T>(&self, read: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        let mut state = self.state();
        self.flush(&mut state);
        state.erase_progress();
        self.waiting.store(true, SeqCst);
        drop(state);
        let result =
            if self.interrupt.is_triggered() { Err(io::Error::other("interrupted")) } else { read() };
        self.waiting.store(false, SeqCst);
        result
    }

    fn tick(&self) {
        let mut state = self.state();
        self.flush(&mut state);
        let (elapsed, idle) = (self.start.elapsed(), self.waiting.load(SeqCst) || state.broken.is_some());
        if state.meter.is_none() || elapsed < QUIET_AT_FIRST || idle || !io::stderr().is_terminal() {
            return;
        }
        let (done, nodes, bytes) = state.progress();
        let done = if done > 0 { format!("{} done, ", grouped(done)) } else { String::new() };
        let (nodes, memory) = (grouped(nodes), show_bytes(bytes));
        to_stderr(&format!("{ERASE_LINE}{} s: {done}{nodes} nodes, {memory}", elapsed.as_secs()));
        state.progress_shown = true;
    }
}

/// A count with commas between its thousands.
pub fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}
