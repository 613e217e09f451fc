//! Games whose rules run through CPython. A runner on the Python side numbers their positions and lists their options.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use grundy_core::{
    Algorithm, AnyGameGraph, Budget, Call, Convention, DynRuleset, Error, Game, GameGraph, Goal, Height,
    Limits, Normalisation, Options, Result, Simd, Sink, SolveContext, Source, Summand, Value,
};
use grundy_workbench::internals::{Functions, told};
use pyo3::prelude::*;

/// About what Python keeps for each position.
const POSITION_BYTES: usize = 400;

/// A nimber, and the numbers of the other parts.
type Listed = Vec<(u32, Vec<usize>)>;

/// Calls Python. The caller there keeps any exception, to raise it again with its traceback.
pub fn in_python<T>(budget: &Budget, call: impl FnOnce(Python) -> PyResult<T>) -> Result<T> {
    budget.poll()?;
    Python::attach(|py| {
        call(py).map_err(|error| budget.poll().err().unwrap_or_else(|| Error::input(error.to_string())))
    })
}

fn unlimited() -> Budget {
    Budget::new(Limits::with_memory(usize::MAX))
}

struct Runner {
    object: Py<PyAny>,
    /// The normal values that are known, by number.
    values: Mutex<Vec<Option<u32>>>,
}

impl Runner {
    /// With `reduce`, a built-in game counts as its nimber, and two copies of a part cancel.
    fn options(&self, number: usize, reduce: bool, budget: &Budget) -> Result<Listed> {
        if number.saturating_mul(POSITION_BYTES) > budget.memory() {
            return Err(Error::budget(format!(
                "the memory budget of {} ran out",
                grundy_core::show_bytes(budget.memory())
            )));
        }
        in_python(budget, |py| self.object.call_method1(py, "options", (number, reduce))?.extract(py))
    }

    fn show(&self, number: usize) -> String {
        in_python(&unlimited(), |py| self.object.call_method1(py, "show", (number,))?.extract(py))
            .unwrap_or("...".into())
    }

    fn values(&self) -> MutexGuard<'_, Vec<Option<u32>>> {
        self.values.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn known(&self, number: usize) -> Option<u32> {
        *self.values().get(number)?
    }

    fn sum(&self, (nimber, parts): &(u32, Vec<usize>)) -> u32 {
        parts.iter().fold(*nimber, |sum, &part| sum ^ self.known(part).expect("a solved part"))
    }

    /// The mex of every position that can be reached.
    fn value(&self, start: usize, budget: &Budget) -> Result<u32> {
        // Each position of the path has its options, and the first of them that may be unsolved.
        let (mut path, mut on_path) = (Vec::<(usize, Listed, usize)>::new(), HashSet::new());
        let (mut next, mut lease) = (self.known(start).is_none().then_some(start), budget.empty_lease());
        loop {
            if let Some(number) = next {
                if !on_path.insert(number) {
                    let cycle =
                        Vec::from_iter(path.iter().map(|step| step.0).skip_while(|&step| step != number));
                    return Err(Error::cycle(cycle.len(), |step| self.show(cycle[step])));
                }
                let options = self.options(number, true, budget)?;
                lease.grow(64 * (options.len() + 1))?;
                path.push((number, options, 0));
            }
            let Some((number, options, first)) = path.last_mut() else {
                return Ok(self.known(start).expect("a value"));
            };
            next = (*first..options.len()).find_map(|index| {
                *first = index;
                options[index].1.iter().copied().find(|&part| self.known(part).is_none())
            });
            if next.is_none() {
                let seen = HashSet::<u32>::from_iter(options.iter().map(|option| self.sum(option)));
                let mut values = self.values();
                let len = values.len().max(*number + 1);
                values.resize(len, None);
                values[*number] = (0..).find(|value| !seen.contains(value));
                lease.resize(lease.bytes() - 64 * (options.len() + 1))?;
                on_path.remove(number);
                budget.count(1, 1);
                budget.spend(2000 * (options.len() as u64 + 1));
                path.pop();
            }
        }
    }
}

pub struct Games {
    names: Vec<String>,
    runner: Arc<Runner>,
}

impl Games {
    pub fn new(names: Vec<String>, object: Py<PyAny>) -> Self {
        Self { names, runner: Arc::new(Runner { object, values: Mutex::default() }) }
    }
}

impl Functions for Games {
    fn names(&self) -> &[String] {
        &self.names
    }

    fn constants(&self, name: &str, budget: &Budget) -> Result<Vec<f64>> {
        in_python(budget, |py| self.runner.object.call_method1(py, "constants", (name,))?.extract(py))
    }

    fn position(&self, call: &Call, loopy: bool, budget: &Budget) -> Result<Vec<Summand>> {
        let (number, text, has_value, first): (usize, String, bool, Py<PyAny>) = in_python(budget, |py| {
            self.runner.object.call_method1(py, "start", (call.to_string(),))?.extract(py)
        })?;
        let call =
            grundy_lang::position(&text, budget)?.0.remove(0).call.with_origin(grundy_core::Origin::Opaque);
        let game = Own {
            runner: self.runner.clone(),
            number,
            first: Arc::new(first),
            call,
            has_value,
            loopy,
            budget: budget.clone(),
            reduce: false,
        };
        Ok(vec![Summand { copies: 1u32.into(), game: Arc::new(game) }])
    }
}

/// One position, which is also its own rules and its own tree.
#[derive(Clone)]
struct Own {
    runner: Arc<Runner>,
    number: usize,
    /// Lists its options once, so that they are in one order as values and as moves, whatever order the rule has.
    first: Arc<Py<PyAny>>,
    call: Call,
    has_value: bool,
    loopy: bool,
    budget: Budget,
    reduce: bool,
}

impl Own {
    /// The words of each move, and what it leaves.
    fn moves(&self, budget: &Budget) -> Result<Vec<(String, String)>> {
        in_python(budget, |py| self.first.call_method0(py, "moves")?.extract(py))
    }

    fn options(&self, reduce: bool, budget: &Budget) -> Result<Listed> {
        in_python(budget, |py| self.first.call_method1(py, "options", (reduce,))?.extract(py))
    }

    fn tell(&self, indices: &[usize], budget: &Budget, to: Sink) -> Result<()> {
        let (moves, mut seen) = (self.moves(budget)?, HashSet::new());
        // As in a rule file, an option that is yielded twice is one move.
        for (words, text) in
            indices.iter().filter_map(|&index| moves.get(index)).filter(|own| seen.insert(&own.1))
        {
            let sum = grundy_lang::position(text, budget)?;
            if to(told(words, sum)).is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl Game for Own {
    fn call(&self) -> Call {
        self.call.clone()
    }

    fn is_built_in(&self) -> bool {
        false
    }

    fn may_repeat(&self) -> bool {
        self.loopy
    }

    fn has_value(&self) -> bool {
        self.has_value
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        Ok(Box::new(Self { budget: budget.clone(), ..self.clone() }))
    }

    fn algorithms(&self, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        Vec::from_iter((convention == Convention::Normal && self.has_value).then(|| Box::new(self) as _))
    }
}

impl Algorithm for &Own {
    fn cost(&self, _: &SolveContext) -> Result<u64> {
        Ok(1 << 61)
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        Ok(Some((
            Value::new(self.runner.value(self.number, context.budget)?),
            Source::Memo { outcomes: false },
        )))
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        let mut wanted = Vec::new();
        for (index, option) in self.options(true, context.budget)?.iter().enumerate() {
            option.1.iter().try_for_each(|&part| self.runner.value(part, context.budget).map(drop))?;
            wanted.extend((*goal.value == u64::from(self.runner.sum(option))).then_some(index));
        }
        self.tell(&wanted, context.budget, to).map(|()| Some(Source::Memo { outcomes: false }))
    }
}

impl DynRuleset for Own {
    fn tree(&self, hooks: Normalisation, _: Simd, budget: &Budget) -> Result<AnyGameGraph> {
        Ok(AnyGameGraph::Narrow(Box::new(Self {
            budget: budget.clone(),
            reduce: hooks == Normalisation::All,
            ..self.clone()
        })))
    }

    /// An exception here is raised in Python when the command ends.
    fn describe(&self, indices: &[usize], to: Sink) {
        let _ = self.tell(indices, &unlimited(), to);
    }

    fn breadth(&self, cap: usize) -> usize {
        self.moves(&self.budget).map_or(cap, |moves| moves.len().min(cap))
    }
}

fn put(options: Listed, out: &mut Options<u64>) -> Result<()> {
    options.into_iter().try_for_each(|(nimber, parts)| {
        out.open(nimber).and_then(|()| parts.into_iter().try_for_each(|part| out.add_part(part as u64)))
    })
}

impl GameGraph<u64> for Own {
    fn start(&self, _: bool, out: &mut Options<u64>) -> Result<()> {
        out.open(0).and_then(|()| out.add_part(self.number as u64))
    }

    fn first_moves(&self, out: &mut Options<u64>) -> Result<()> {
        put(self.options(self.reduce, &self.budget)?, out)
    }

    fn expand(&self, key: u64, out: &mut Options<u64>) -> Result<()> {
        put(self.runner.options(key as usize, self.reduce, &self.budget)?, out)
    }

    fn efforts(&self, _: &[u64], efforts: &mut [f32]) {
        efforts.fill(1.0);
    }

    /// A fault is met again when the position is expanded.
    fn height(&self, key: u64) -> Height {
        let is_end =
            in_python(&self.budget, |py| self.runner.object.call_method1(py, "is_end", (key,))?.extract(py));
        if is_end == Ok(true) { Height::Zero } else { Height::More }
    }

    fn show(&self, key: u64) -> String {
        self.runner.show(key as usize)
    }
}
