//! The settings of a request, from Python's keywords.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use grundy::{Budget, Error, Settings};
use grundy_workbench::internals::{MAX_THREADS, bytes, duration};
use pyo3::prelude::*;

use crate::rules::Rules;
use crate::transport::Carrier;

/// A dict with each of these keys. The parts of the budget are written as for the program.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Keywords {
    threads: Option<String>,
    memory: Option<String>,
    timeout: Option<String>,
    rules: Vec<Rules>,
    loopy: bool,
    checkpoint: Option<PathBuf>,
    cluster: Option<Py<PyAny>>,
}

fn read<T>(
    name: &str,
    given: Option<String>,
    read: impl Fn(&str) -> Result<T, String>,
) -> Result<Option<T>, Error> {
    let read = |text: String| {
        read(&text).map_err(|why| Error::input(format!("invalid value {text:?} for {name}=: {why}")))
    };
    given.map(read).transpose()
}

impl Keywords {
    /// With them comes any time limit.
    pub fn settings(self) -> Result<(Settings, Option<Duration>), Error> {
        let threads = read("threads", self.threads, |text| {
            let threads = text.parse().ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
            threads.ok_or(format!("expected a number from 1 to {MAX_THREADS}"))
        })?;
        let memory = read("memory", self.memory, |text| Ok(bytes(text)?))?;
        let timeout = read("timeout", self.timeout, |text| Ok(duration(text)?))?;
        let budget =
            memory.into_iter().fold(threads.into_iter().fold(Budget::new(), Budget::threads), Budget::memory);
        let settings = Settings {
            budget: timeout.into_iter().fold(budget, Budget::timeout),
            rules: Rules::files(self.rules),
            rule_files: Vec::new(),
            loopy: self.loopy,
            checkpoint: self.checkpoint,
            cluster: self.cluster.map(|carrier| Arc::new(Carrier(carrier)) as _),
        };
        Ok((settings, timeout))
    }
}
