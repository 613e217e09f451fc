//! Ranges whose values the caller supplies.

use grundy_core::{Budget, Call, Result, Stream};

/// What a range may be, beyond the expressions of the notation.
#[derive(Debug)]
pub struct Sources {
    /// A range that is a call to one of these gets its values from `call`.
    pub names: &'static [&'static str],
    /// The values of such a call, whose arguments have been evaluated.
    pub call: fn(&Call) -> Result<Stream>,
    /// The values of `@path`. It is told whether they may be asked for again, which a pipe does not allow.
    pub file: fn(&str, bool, &Budget) -> Result<Stream>,
}

/// A range that is one of the caller's.
#[derive(Clone, Debug)]
pub enum Source {
    Call(&'static Sources),
    File(&'static Sources, String),
}
