//! The Rust library: games from outside the registry, long searches, saved work and the typed API.

mod long_searches;
#[path = "../common/memory_log.rs"]
mod memory_log;
mod own_games;
mod rekeyed;
mod resume;
mod workbench;
