//! What a request is run with.

use std::path::PathBuf;
use std::sync::Arc;

use crate::{Budget, RuleFile, Transport};

/// The budget, the user's own games, and any checkpoint or cluster.
#[derive(Clone, Default)]
pub struct Settings {
    /// What the request may spend.
    pub budget: Budget,
    /// Rule files that have been read. A later name hides an earlier one.
    pub rules: Vec<RuleFile>,
    /// Rule files to read, after those. `-` is standard input.
    pub rule_files: Vec<PathBuf>,
    /// The positions of their games may come again, and endless play is a draw.
    pub loopy: bool,
    /// Work is saved in this file as it is done, and goes on from what is there.
    pub checkpoint: Option<PathBuf>,
    /// The work is shared among these workers.
    pub cluster: Option<Arc<dyn Transport>>,
}
