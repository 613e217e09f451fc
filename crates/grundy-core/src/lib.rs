//! What games, solvers and the notation share: values, calls, budgets, and the traits between them.

mod budget;
mod call;
mod error;

pub use budget::{Budget, Interrupt, Lease, Limits, Meter, REFUSED, show_bytes};
pub use call::{Arg, Call, Data, Sum, Term};
pub use error::{Error, ErrorKind, Result, Span};
