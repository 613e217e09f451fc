//! Runs a command with a checkpoint: what the file is stamped with, and the threads that keep it fresh.

mod version_1;

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use grundy_core::brief;
use grundy_engine::checkpoint::Checkpoint;
use serde::{Deserialize, Serialize};

pub use self::version_1::Version1;
use crate::listener::Listener;
use crate::report::grouped;
use crate::{Convention, Error, ErrorKind, Response, Solver};

/// Work hands over what it has found this often, and the file is written as often.
const PACE: Duration = Duration::from_millis(250);
const BETWEEN_SYNCS: Duration = Duration::from_secs(5);
const LONG_SILENCE: Duration = Duration::from_secs(20);

/// What a checkpoint is for.
#[derive(Serialize, Deserialize)]
struct Stamp {
    subject: String,
    convention: String,
    rules: Vec<String>,
    loopy: Vec<bool>,
}

impl Stamp {
    fn refusal(&self, found: &[u8]) -> String {
        match serde_json::from_slice::<Self>(found) {
            Ok(found) if found.subject != self.subject => {
                format!(
                    "is the checkpoint of {}, not of {}",
                    brief(&found.subject.escape_debug()),
                    brief(&self.subject)
                )
            }
            Ok(found) if found.convention != self.convention => {
                format!("is not a checkpoint of {} play", self.convention)
            }
            Ok(found) if found.rules.len() != self.rules.len() => "was made with other rule files".into(),
            Ok(found) if found.rules != self.rules => {
                "was made with a rule file that has since been edited".into()
            }
            Ok(_) => "was made with the other setting of --loopy".into(),
            Err(_) => "is a checkpoint whose stamp is damaged".into(),
        }
    }
}

/// Runs a command on a position or a family, with the checkpoint at `path`.
pub fn around(
    path: &Path,
    (subject, convention): (&str, Convention),
    solver: &Solver,
    listener: &Listener,
    command: impl FnOnce(&mut Solver) -> Result<Response, Error>,
) -> Result<Response, Error> {
    let stamp = Stamp {
        subject: subject.split_whitespace().collect(),
        convention: convention.to_string(),
        rules: solver.sources("a checkpoint")?.into_iter().map(|(_, text)| text).collect(),
        loopy: solver.rules.iter().filter_map(|file| Some(file.as_text()?.source().2)).collect(),
    };
    let is_new = !solver.files.size(path).is_ok_and(|size| size > 0);
    let bytes = serde_json::to_vec(&stamp).expect("plain data");
    let mut old = Version1::new(subject, &stamp.rules, &*solver.files, solver.engine.budget());
    let file = Arc::new(Checkpoint::open(
        (&*solver.files, path),
        &bytes,
        |found| stamp.refusal(found),
        &mut |stream, record| old.migrate(stream, record),
        PACE,
        solver.engine.budget(),
    )?);
    if file.damaged > 0 {
        listener.note(format_args!(
            "{} bytes of {path:?} are damaged, and their work is done again",
            file.damaged
        ));
    }
    if file.doubted > 0 {
        listener.note(format_args!("an earlier release could have got {} of the records in {path:?} wrong, so that work is done again",
                file.doubted
            ));
    }
    if let Some(why) = &file.unlocked {
        listener.note(format_args!("{path:?} cannot be locked, so give it to one run at a time: {why}"));
    }
    let mut saving = solver.with_engine(solver.engine.saving_to(file.clone()));
    let result = std::thread::scope(|scope| {
        let ((_writing, written), (_syncing, synced), file) = (channel::<()>(), channel::<()>(), &*file);
        let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
            keep_fresh(file, listener, || written.recv_timeout(PACE) == Err(RecvTimeoutError::Timeout));
        });
        let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
            while synced.recv_timeout(BETWEEN_SYNCS) == Err(RecvTimeoutError::Timeout) && file.sync().is_ok()
            {
            }
        });
        command(&mut saving)
    });
    // Kept tables save their last values as they go.
    drop(saving);
    if file.unused() > 0 {
        listener.note(format_args!(
            "{} of the facts in {path:?} are of no use to this release, which searches in another way",
            grouped(file.unused())
        ));
    }
    // A mistyped position must not claim the file.
    if is_new && result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Input) {
        let _ = file.unstamp();
    }
    match (file.close(), result) {
        (Err(error), Ok(response)) if !response.is_negative() => {
            Err(Error::from(error).with_partial(response))
        }
        (_, result) => result,
    }
}

/// Writes the records that wait, and says once if the work has long saved nothing.
fn keep_fresh(file: &Checkpoint, listener: &Listener, goes_on: impl Fn() -> bool) {
    let (mut last, mut has_said) = ((0, Instant::now(), 0), false);
    while goes_on()
        && let Ok(size) = file.flush()
    {
        let nodes = listener.progress().nodes;
        if size != last.0 || nodes == last.2 {
            last = (size, Instant::now(), nodes);
        } else if last.1.elapsed() > LONG_SILENCE && !std::mem::replace(&mut has_said, true) {
            listener
                .note(format_args!("the method at work has saved nothing for {} s", LONG_SILENCE.as_secs()));
        }
    }
}
