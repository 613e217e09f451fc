//! `grundy._native`, on which the Python package is built. Positions cross as text, and requests and responses as JSON.

mod cpython;
mod notation;
mod rules;
mod settings;
mod structures;
mod task;
mod transport;

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use grundy_core::{Budget, Interrupt, Limits};
use grundy_workbench::internals;
use pyo3::prelude::*;

pyo3::create_exception!(_native, Failure, pyo3::exceptions::PyException, "An error of the engine, as JSON.");

/// Work of this length is done on the caller's thread, where Ctrl-C cannot be seen.
const AT_ONCE: Duration = Duration::from_millis(20);

fn failure(error: impl Into<grundy::Error>) -> PyErr {
    Failure::new_err(error.into().json()["error"].to_string())
}

/// Does work that is nearly always brief. If it is not, it starts again on a thread that Ctrl-C can stop.
fn patiently<T: Send>(py: Python, work: impl Fn(&Budget) -> Result<T, grundy::Error> + Sync) -> PyResult<T> {
    let brief = internals::budget(AT_ONCE);
    match py.detach(|| work(&brief)) {
        Err(error) if error.kind() == grundy::ErrorKind::Budget && brief.poll().is_err() => {}
        result => return result.map_err(failure),
    }
    let interrupt = Interrupt::new();
    let budget = Budget::new(Limits { interrupt: interrupt.clone(), ..Limits::with_memory(brief.memory()) });
    py.detach(|| {
        std::thread::scope(|scope| {
            let (sender, result) = channel();
            let (work, budget) = (&work, &budget);
            std::thread::Builder::new()
                .stack_size(internals::STACK)
                .spawn_scoped(scope, move || _ = sender.send(work(budget)))?;
            loop {
                match result.recv_timeout(AT_ONCE) {
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals()).inspect_err(|_| interrupt.trigger())?
                    }
                    result => return result.expect("work that does not panic").map_err(failure),
                }
            }
        })
    })
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::Failure;
    #[pymodule_export]
    use super::notation::{digits, drawing, evaluate, free_names, integer, options, parse, registry};
    #[pymodule_export]
    use super::rules::Rules;
    #[pymodule_export]
    use super::structures::{Group, canonical, graph};
    #[pymodule_export]
    use super::task::{Output, Task, forget, run_program, solve_at_once};
    #[pymodule_export]
    use super::transport::Worker;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
