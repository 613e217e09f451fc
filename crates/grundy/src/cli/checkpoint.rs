//! `--checkpoint`: what a file is stamped with, and the thread that keeps it fresh.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use clap::{Args, ValueHint};
use grundy_core::brief;
use grundy_engine::checkpoint::Checkpoint;
use serde::{Deserialize, Serialize};

use super::args::RuleArgs;
use super::console::Console;
use super::output::check_is_no_input;
use super::{BAD_INPUT, exit_code};
use crate::checkpoint_1::Version1;
use crate::{Convention, Error, Solver};

/// Work hands over what it has found this often, and the file is written as often.
const PACE: Duration = Duration::from_millis(250);
const BETWEEN_SYNCS: Duration = Duration::from_secs(5);
const LONG_SILENCE: Duration = Duration::from_secs(20);

#[derive(Args)]
#[command(next_help_heading = "Long runs")]
pub struct Save {
    /// Save work in this file as it is done, and go on from what is there
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub checkpoint: Option<PathBuf>,
}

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

impl Save {
    /// An empty file can be both an input and a new checkpoint.
    pub fn check_is_none_of(&self, inputs: &[PathBuf]) -> Result<(), Error> {
        self.checkpoint.as_ref().map_or(Ok(()), |path| check_is_no_input(path, inputs))
    }

    /// Runs a command on a position or a family, with any checkpoint.
    pub fn around(
        &self,
        (subject, misere): (&str, bool),
        own: &RuleArgs,
        solver: &mut Solver,
        console: &Console,
        command: impl FnOnce(&mut Solver) -> Result<u8, Error>,
    ) -> Result<u8, Error> {
        let Some(path) = &self.checkpoint else { return command(solver) };
        self.check_is_none_of(&own.rules)?;
        let stamp = Stamp {
            subject: subject.split_whitespace().collect(),
            convention: if misere { Convention::Misere } else { Convention::Normal }.to_string(),
            rules: solver.sources("a checkpoint")?.into_iter().map(|(_, text)| text).collect(),
            loopy: solver.files.iter().filter_map(|file| Some(file.as_text()?.source().2)).collect(),
        };
        let is_new = !path.metadata().is_ok_and(|about| about.len() > 0);
        let bytes = serde_json::to_vec(&stamp).expect("plain data");
        let mut old = Version1::new(subject, &stamp.rules, solver.engine.budget());
        let file = Arc::new(Checkpoint::open(
            path,
            &bytes,
            |found| stamp.refusal(found),
            &mut |stream, record| old.migrate(stream, record),
            PACE,
            solver.engine.budget(),
        )?);
        if file.damaged > 0 {
            console.complain(&format!(
                "note: {} bytes of {path:?} are damaged, and their work is done again",
                file.damaged
            ));
        }
        if file.doubted > 0 {
            console.complain(&format!(
                "note: an earlier release could have got {} of the records in {path:?} wrong, so that work is done again",
                file.doubted
            ));
        }
        if let Some(why) = &file.unlocked {
            console.complain(&format!(
                "note: {path:?} cannot be locked, so give it to one run at a time: {why}"
            ));
        }
        let mut saving =
            Solver { engine: solver.engine.saving_to(file.clone()), files: solver.files.clone() };
        let result = std::thread::scope(|scope| {
            let ((_writing, written), (_syncing, synced), file) = (channel::<()>(), channel::<()>(), &*file);
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                keep_fresh(file, console, || written.recv_timeout(PACE) == Err(RecvTimeoutError::Timeout));
            });
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                while synced.recv_timeout(BETWEEN_SYNCS) == Err(RecvTimeoutError::Timeout)
                    && file.sync().is_ok()
                {}
            });
            command(&mut saving)
        });
        // Kept tables save their last values as they go.
        drop(saving);
        // A mistyped position must not claim the file.
        if is_new && result.as_ref().map_or_else(exit_code, |&code| code) == BAD_INPUT {
            let _ = file.unstamp();
        }
        match (file.close(), result) {
            (Err(error), Ok(0)) => Err(error.into()),
            (_, result) => result,
        }
    }
}

/// Writes the records that wait, and says once if the work has long saved nothing.
fn keep_fresh(file: &Checkpoint, console: &Console, goes_on: impl Fn() -> bool) {
    let (mut last, mut has_said) = ((0, Instant::now(), 0), false);
    while goes_on()
        && let Ok(size) = file.flush()
    {
        let nodes = console.progress().1;
        if size != last.0 || nodes == last.2 {
            last = (size, Instant::now(), nodes);
        } else if last.1.elapsed() > LONG_SILENCE && !std::mem::replace(&mut has_said, true) {
            console.complain(&format!(
                "note: the method at work has saved nothing for {} s",
                LONG_SILENCE.as_secs()
            ));
        }
    }
}
