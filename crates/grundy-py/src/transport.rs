//! The two ends of a cluster, whose messages Python carries.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use grundy::{Error, Transport};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::failure;

type Result<T> = std::result::Result<T, Error>;

pub fn call<T>(call: impl FnOnce(Python) -> PyResult<T>) -> Result<T> {
    // A signal that Python handles comes as `KeyboardInterrupt` or `SystemExit`, which are no `Exception`.
    Python::attach(|py| {
        call(py).map_err(|error| match error.is_instance_of::<PyException>(py) {
            true => Error::input(error.value(py).to_string()),
            false => grundy_core::Error::interrupted().into(),
        })
    })
}

/// An object with the methods of [`Transport`].
pub struct Carrier(pub Py<PyAny>);

impl Transport for Carrier {
    fn workers(&self) -> Result<Vec<usize>> {
        call(|py| self.0.call_method0(py, "workers")?.extract(py))
    }

    fn send(&self, worker: usize, message: Vec<u8>) -> Result<()> {
        call(|py| self.0.call_method1(py, "send", (worker, PyBytes::new(py, &message))).map(drop))
    }

    fn receive(&self, patience: Duration) -> Result<Option<(usize, Option<Vec<u8>>)>> {
        call(|py| {
            let reply = self.0.bind(py).call_method1("receive", (patience.as_secs_f64(),))?;
            let reply: Option<(usize, Option<Bound<PyBytes>>)> = reply.extract()?;
            Ok(reply.map(|(worker, bytes)| (worker, bytes.map(|bytes| bytes.as_bytes().to_vec()))))
        })
    }
}

#[pyclass(frozen, module = "grundy._native")]
pub struct Worker(Mutex<grundy::Worker>);

#[pymethods]
impl Worker {
    #[new]
    fn new(threads: usize, on_this_machine: usize) -> PyResult<Self> {
        Ok(Self(Mutex::new(grundy::Worker::new(threads, on_this_machine).map_err(failure)?)))
    }

    fn answer<'py>(&self, py: Python<'py>, message: &[u8]) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &py.detach(|| self.0.lock().unwrap_or_else(PoisonError::into_inner).answer(message)))
    }
}
