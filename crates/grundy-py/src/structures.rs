//! Graphs and groups, listed for Python just as they are for a rule file.

use grundy_core::{Contents, Data, Error, Scope};
use grundy_graphs::{CONSTRUCTORS, Graph, Kind, Shape};
use grundy_workbench::Disk;
use grundy_workbench::internals::NumberedGroup;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::notation::call;
use crate::{failure, patiently};

/// Each edge once, with its lesser end first, in increasing order.
type Edges = Vec<(usize, usize)>;

/// The vertices and the edges between their places, if the call makes a graph.
#[pyfunction]
pub fn graph<'py>(py: Python<'py>, text: &str) -> PyResult<Option<(Bound<'py, PyAny>, Edges)>> {
    let call = call(py, text)?;
    if CONSTRUCTORS.iter().all(|constructor| constructor.name != call.name) {
        return Ok(None);
    }
    let (names, edges) = patiently(py, |budget| {
        let scope = Scope { file: &|path| Contents::read(&Disk, path, budget), ..Scope::EMPTY };
        let shape = Shape::within(scope, &call.clone().into(), Kind::Simple)?;
        let near = shape.neighbours()?;
        let names = Data::List((0..near.order()).map(|vertex| shape.label(vertex)).collect());
        Ok((names, near.edges().collect()))
    })?;
    Ok(Some((hashable(py, &names)?, edges)))
}

/// The edges of the canonical form of a graph.
#[pyfunction]
pub fn canonical(py: Python, order: usize, edges: Edges) -> PyResult<Edges> {
    let near = Graph { order, edges }.neighbours();
    patiently(py, |budget| Ok(grundy_graphs::canonical(&near, budget)?.neighbours().edges().collect()))
}

/// A finite group, whose elements are numbers.
#[pyclass(frozen, module = "grundy._native")]
pub struct Group(NumberedGroup);

#[pymethods]
impl Group {
    /// The group that a call makes, if its name is that of one.
    #[staticmethod]
    fn of(py: Python, text: &str) -> PyResult<Option<Self>> {
        let call = call(py, text)?;
        patiently(py, |budget| Ok(NumberedGroup::of(&call, budget).transpose()?.map(Self)))
    }

    /// Each element at its number, with a tuple for a permutation.
    fn elements<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        (0..self.0.order()).map(|number| hashable(py, &self.0.element(number))).collect()
    }

    fn product(&self, a: u32, b: u32) -> u32 {
        self.0.product(a, b)
    }

    fn inverse(&self, a: u32) -> u32 {
        self.0.inverse(a)
    }
}

/// An element or a vertex.
fn hashable<'py>(py: Python<'py>, data: &Data) -> PyResult<Bound<'py, PyAny>> {
    match data {
        Data::Int(number) => number.into_bound_py_any(py),
        Data::Str(text) => text.into_bound_py_any(py),
        Data::List(items) | Data::Tuple(items) => {
            let items = items.iter().map(|item| hashable(py, item)).collect::<PyResult<Vec<_>>>()?;
            PyTuple::new(py, items)?.into_bound_py_any(py)
        }
        _ => Err(failure(Error::input(format!("a vertex cannot be {}", data.kind())))),
    }
}
