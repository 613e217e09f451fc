//! The interpreter. It has the whole language, and is the slow twin of the compiler.

#![allow(
    clippy::mutable_key_type,
    reason = "what can change in a key is its weight, which plays no part in its order"
)]

mod cache;
mod call;
mod compare;
mod eval;
mod floats;
mod format;
mod frame;
mod graphs;
mod groups;
mod held;
mod iter;
mod lasting;
mod letters;
mod library;
mod natives;
pub mod number;
mod objects;
mod operators;
mod options;
mod packing;
mod sort;
mod subscript;
mod template;
mod text;
mod value;
mod words;

use grundy_core::{Budget, Error, Lease, Result, Span};
use grundy_lang::script::{LIBRARY, Script};
use hashbrown::HashMap;

pub use self::call::may_be_a_game;
pub use self::compare::{Key, is_same};
pub use self::eval::constant;
pub use self::frame::{Frame, Pause};
pub use self::graphs::Listed;
pub use self::held::Obj;
pub use self::iter::SetOrder;
pub use self::lasting::make_lasting;
pub use self::library::Native;
pub use self::objects::Class;
pub use self::operators::on_sets;
pub use self::options::is_a_graph;
pub use self::subscript::{Bounds, picked};
pub use self::value::{Range, Scope, Term, Value, View, exception};
pub use self::words::changed_by_words;
use crate::formula::Host;
use crate::program::Program;

/// Levels of a value that is compared, hashed, written or packed.
const MAX_DEPTH: usize = 200;

/// Calls in progress. People raise Python's own limit for a deep helper, so this is far above it.
const MAX_CALLS: usize = 200_000;

/// What a call in progress counts as.
const CALL_BYTES: usize = 2048;

const STEPS_BETWEEN_POLLS: isize = 1 << 12;

fn too_deep() -> Error {
    exception("RecursionError", format_args!("a value is nested more than {MAX_DEPTH} levels deep"))
}

/// A fault in the library is shown where the user's code called it.
pub fn locate(error: Error, span: Span) -> Error {
    if span.start < LIBRARY { error.at(span) } else { error }
}

/// One thread's copy of a loaded file.
pub struct State {
    pub globals: Vec<Value>,
    /// Of each game, by slot.
    defaults: Vec<Vec<Value>>,
    methods: HashMap<(&'static str, usize), Value>,
    graphs: graphs::RecentGraphs,
    groups: groups::RecentGroups,
    /// The last exception that a handler has taken.
    caught: Option<Error>,
    /// Present in a copy that tells moves.
    words: Option<words::Words>,
    /// A game, and those of its arguments that no move changes.
    pub parameters: (usize, Vec<Option<Value>>),
    /// The globals that compiled code has a copy of, and whether any such copy is out of date.
    pub is_copied: Vec<bool>,
    pub constants_changed: bool,
    /// How often something has changed that outlives the listing of a position, since the top level ended.
    pub changes: u64,
    pub set_order: SetOrder,
    /// The steps that are left, if they are limited.
    pub patience: Option<isize>,
    budget: Budget,
    lease: Lease,
    bytes: isize,
    steps: isize,
    calls: usize,
    /// The number of nans that have been made.
    nans: u64,
}

impl State {
    /// Runs the top level of the library, and then of the file.
    pub fn load(program: &Program, set_order: SetOrder, budget: &Budget) -> Result<Self> {
        Self::new(program, set_order, None, budget)
    }

    /// The same, for a copy that builds the text of each `move`.
    pub fn load_with_words(program: &Program, budget: &Budget) -> Result<Self> {
        Self::new(program, SetOrder::Sorted, Some(Default::default()), budget)
    }

    fn new(
        program: &Program,
        set_order: SetOrder,
        words: Option<words::Words>,
        budget: &Budget,
    ) -> Result<Self> {
        let Script { globals, functions, .. } = &program.script;
        let mut state = Self {
            globals: vec![Value::Unbound; globals.len()],
            defaults: vec![Vec::new(); functions.len()],
            methods: HashMap::new(),
            graphs: Default::default(),
            groups: Default::default(),
            caught: None,
            words,
            parameters: Default::default(),
            is_copied: vec![false; globals.len()],
            constants_changed: false,
            changes: 0,
            set_order,
            patience: None,
            budget: budget.clone(),
            lease: budget.empty_lease(),
            bytes: 0,
            steps: STEPS_BETWEEN_POLLS,
            calls: 0,
            nans: 0,
        };
        for &top in &program.script.tops[..if program.formula.is_some() { 1 } else { 2 }] {
            state.with_vm(program, None, |vm| vm.resume(&mut vm.frame(top, Vec::new(), None)).map(drop))?;
        }
        make_lasting(&state.globals);
        Ok(Self { changes: 0, ..state })
    }

    /// From now on it spends this budget. If that has other memory, what it holds already is not charged there.
    pub fn spend_from(&mut self, budget: &Budget, is_new: bool) {
        if is_new {
            (self.lease, self.bytes) = (budget.empty_lease(), 0);
        }
        self.budget.clone_from(budget);
    }

    pub fn with_vm<T>(
        &mut self,
        program: &Program,
        host: Option<Host>,
        work: impl FnOnce(&mut Vm) -> T,
    ) -> T {
        held::take_growth();
        let result = work(&mut Vm { program, script: &program.script, host, state: self });
        self.bytes += held::take_growth();
        result
    }

    fn fixed(&self, game: usize, slot: usize) -> Option<&Value> {
        self.parameters.1.get(slot).filter(|_| self.parameters.0 == game)?.as_ref()
    }
}

pub struct Vm<'a> {
    program: &'a Program,
    script: &'a Script,
    host: Option<Host<'a>>,
    pub state: &'a mut State,
}

impl Vm<'_> {
    /// Pays for some steps of a few nanoseconds each.
    #[inline]
    fn spend(&mut self, steps: usize) -> Result<()> {
        self.state.steps = self.state.steps.saturating_sub_unsigned(steps);
        if self.state.steps > 0 { Ok(()) } else { self.poll(0) }
    }

    /// Fails if an object of this size would not fit the budget.
    #[inline]
    fn afford(&mut self, bytes: i128) -> Result<()> {
        if bytes < 1 << 16 {
            self.spend(bytes as usize / 8)
        } else {
            self.poll(bytes.try_into().unwrap_or(usize::MAX))
        }
    }

    #[cold]
    fn poll(&mut self, more: usize) -> Result<()> {
        let state = &mut *self.state;
        let steps = STEPS_BETWEEN_POLLS.abs_diff(state.steps) as u64;
        state.patience =
            state.patience.map(|left| left.saturating_add(state.steps).saturating_sub(STEPS_BETWEEN_POLLS));
        (state.steps, state.bytes) = (STEPS_BETWEEN_POLLS, state.bytes + held::take_growth());
        let held = state.bytes.max(0) as usize + state.calls * CALL_BYTES;
        state.lease.resize(held.saturating_add(more))?;
        state.lease.resize(held)?;
        if state.patience.is_some_and(|left| left < 0) {
            return Err(Error::budget("a check has used up its steps"));
        }
        state.budget.poll_after(steps.saturating_mul(20))
    }

    /// A number that has just been made. In a container a nan is equal to itself and to no other, so each has its own bits.
    #[inline]
    fn fresh(&mut self, number: Value) -> Value {
        match number {
            Value::Float(x) if x.is_nan() => {
                self.state.nans += 1;
                Value::Float(f64::from_bits(f64::NAN.to_bits() | self.state.nans).copysign(x))
            }
            _ => number,
        }
    }

    #[inline]
    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.state.calls == MAX_CALLS {
            let error =
                exception("RecursionError", format_args!("more than {MAX_CALLS} calls are in progress"));
            return Err(error.with_hint(
                "a game gives its options with `yield`; a function that has none is a helper, and is run",
            ));
        }
        self.state.calls += 1;
        // An expression of the greatest depth fits in what is left.
        let result = stacker::maybe_grow(768 << 10, 8 << 20, || work(self));
        self.state.calls -= 1;
        result
    }
}
