//! `grundy explore`: prints the address of the page, opens it, and serves it until Ctrl-C.

use grundy_web::{Explorer, Options};

use super::args::Explore;
use super::request::budget;
use super::terminal::Terminal;
use crate::{Error, Event};

pub fn run(
    Explore { files, port, no_open, loopy, threads, memory, timeout }: Explore,
    terminal: &mut Terminal,
) -> Result<(), Error> {
    let explorer = Explorer::new(Options {
        files,
        loopy,
        port,
        budget: budget(threads, memory),
        timeout,
        interrupt: terminal.interrupt.clone(),
    })?;
    let lines = match terminal.json {
        true => format!("{}\n", serde_json::json!({"address": explorer.address()})),
        false => format!("The explorer is at {}\nCtrl-C ends it.\n", explorer.address()),
    };
    terminal.write(lines.as_bytes());
    if !no_open && open::that_detached(explorer.single_use_address()).is_err() {
        let _ = terminal.show(Event::Note("no browser could be started, so open the address yourself"));
    }
    let _ = terminal.show(Event::Waiting);
    explorer.run()
}
