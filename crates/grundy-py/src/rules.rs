//! The user's own definitions: a rule file, games that run through CPython, or a function that gives positions.

use std::sync::Arc;

use grundy::RuleFile;
use grundy_core::{Budget, Call, Result, Summand};
use grundy_workbench::internals::{self, Functions};
use pyo3::prelude::*;

use crate::cpython::{Games, in_python};
use crate::patiently;

#[pyclass(frozen, from_py_object, module = "grundy._native")]
#[derive(Clone)]
pub struct Rules(RuleFile);

impl Rules {
    pub fn files(rules: Vec<Self>) -> Vec<RuleFile> {
        rules.into_iter().map(|rules| rules.0).collect()
    }
}

#[pymethods]
impl Rules {
    #[staticmethod]
    fn of_text(py: Python, name: &str, text: &str, unordered_sets: bool) -> PyResult<Self> {
        patiently(py, |budget| internals::rule_file(name, text, unordered_sets, budget)).map(Self)
    }

    #[staticmethod]
    fn of_runner(names: Vec<String>, runner: Py<PyAny>) -> Self {
        Self(internals::hosted(Arc::new(Games::new(names, runner))))
    }

    /// `give` takes a call as text, and gives a position as text with the rules that it needs.
    /// `constants` gives the numbers on which that may depend.
    #[staticmethod]
    fn of_family(name: String, give: Py<PyAny>, constants: Py<PyAny>) -> Self {
        Self(internals::hosted(Arc::new(Family { name: [name], give, constants })))
    }

    /// The names of its functions.
    fn names(&self) -> Vec<&str> {
        internals::names(&self.0)
    }

    /// Whether it is a rule file that is still just as it was loaded.
    fn is_unchanged(&self) -> bool {
        internals::is_unchanged(&self.0)
    }

    /// The lines that have been left to the interpreter since this was last asked.
    fn take_notes(&self) -> Vec<String> {
        self.0.take_notes()
    }
}

struct Family {
    name: [String; 1],
    give: Py<PyAny>,
    constants: Py<PyAny>,
}

impl Functions for Family {
    fn names(&self) -> &[String] {
        &self.name
    }

    fn constants(&self, _: &str, budget: &Budget) -> Result<Vec<f64>> {
        in_python(budget, |py| self.constants.call0(py)?.extract(py))
    }

    fn position(&self, call: &Call, loopy: bool, budget: &Budget) -> Result<Vec<Summand>> {
        let (text, rules): (String, Vec<Rules>) =
            in_python(budget, |py| self.give.call1(py, (call.to_string(),))?.extract(py))?;
        let files = Rules::files(rules).into_iter().map(|file| if loopy { file.with_cycles() } else { file });
        internals::parse(&text, &Vec::from_iter(files), budget).map_err(internals::cause)
    }
}
