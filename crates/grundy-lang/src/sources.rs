//! Ranges whose values the caller supplies.

use std::fmt::Debug;
use std::sync::Arc;

use grundy_core::{Budget, Call, Result, Stream};

/// What a range may be, beyond the expressions of the notation.
pub trait Sources: Debug + Send + Sync {
    /// A range that is a call to one of these gets its values from [`call`](Self::call).
    fn names(&self) -> &[&str];

    /// The values of such a call, whose arguments have been evaluated.
    fn call(&self, call: &Call) -> Result<Stream>;

    /// The values of `@path`. It is told whether they may be asked for again, which a pipe does not allow.
    fn file(&self, path: &str, again: bool, budget: &Budget) -> Result<Stream>;
}

/// A range that is one of the caller's.
#[derive(Clone, Debug)]
pub enum Source {
    Call(Arc<dyn Sources>),
    File(Arc<dyn Sources>, String),
}
