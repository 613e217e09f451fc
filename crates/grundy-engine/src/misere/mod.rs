//! Misère theory: canonical forms, the genus, and the quotients of heap games.

pub(crate) mod by_forms;
mod genus;
mod quotient;
mod report;
pub(crate) mod sums;
pub(crate) mod whole;

pub use genus::Genus;
pub use report::QuotientReport;
