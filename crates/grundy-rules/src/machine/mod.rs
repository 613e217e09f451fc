//! Lists the options of a position: with compiled code if it can, and otherwise with the interpreter.

#![allow(unsafe_code, reason = "it runs compiled code, and moves between threads as a whole")]

#[cfg(feature = "compile")]
mod compiled;
mod twice;

use std::cell::Cell;
use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::Arc;

use grundy_core::{Budget, Call, Error, ErrorKind, Result, brief};

use self::twice::{Digest, Watch};
use crate::formula::Host;
use crate::interpret::{Frame, Pause, SetOrder, State, Value, Vm, exception, make_lasting};
use crate::key::Reader;
use crate::program::Program;
use crate::runtime::{Lister, Runtime};
use crate::sink::{At, MAX_AXES, Sink, Tables};

/// The stack that any work is sure of, and the part of that which compiled code leaves alone.
const STACK: usize = 3 << 19;
const STACK_KEPT: usize = 1 << 18;

/// A game with the packed values of the arguments that no move changes. Its keys leave those out.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Instance {
    pub game: usize,
    pub fixed: Vec<Option<Vec<u8>>>,
}

impl Instance {
    fn enter(&self, vm: &mut Vm) {
        let values = self.fixed.iter().map(|bytes| Some(Reader::new(bytes.as_deref()?).value()));
        vm.state.parameters = (self.game, values.collect());
        make_lasting(vm.state.parameters.1.iter().flatten());
    }
}

/// How a listing ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    /// With the last option that was wanted.
    Options,
    /// With `WIN` or `LOSS`, which overrules any options.
    Verdict(bool),
    /// The sink refused a part.
    Halted,
}

/// One thread's means to run a file.
pub struct Machine {
    #[cfg(feature = "compile")]
    compiled: compiled::Compiled,
    runtime: Box<Runtime>,
    pub tables: Rc<Tables>,
    /// The instance that keys are read in, and its number.
    instance: (Arc<Instance>, u64),
    pub compiles: Cell<bool>,
    watch: Watch,
    /// A second copy of the loaded file, which no listing has touched.
    spare: Cell<Option<Box<State>>>,
    /// A third, which builds the text of each `move`.
    teller: Cell<Option<Box<State>>>,
}

// SAFETY: every `Rc` and raw pointer in it leads to something that it alone owns, and no method gives one out, so
// they all move to another thread together.
unsafe impl Send for Machine {}

impl Machine {
    pub fn new(program: Arc<Program>, set_order: SetOrder, budget: &Budget) -> Result<Self> {
        let runtime = Box::new(
            Runtime::new(program.clone(), set_order, budget).map_err(|error| program.locate(error))?,
        );
        Ok(Self {
            #[cfg(feature = "compile")]
            compiled: compiled::Compiled::new(&runtime),
            tables: runtime.tables.clone(),
            runtime,
            instance: (Arc::default(), 1),
            compiles: Cell::new(true),
            watch: Watch::default(),
            spare: Cell::new(None),
            teller: Cell::new(None),
        })
    }

    pub fn program(&self) -> &Program {
        &self.runtime.program
    }

    pub fn budget(&self) -> &Budget {
        &self.runtime.budget
    }

    pub fn instance(&self) -> &Arc<Instance> {
        &self.instance.0
    }

    pub fn spend_from(&mut self, budget: &Budget) {
        self.runtime.spend_from(budget);
    }

    /// Nothing that `work` gives back may hold a value of the interpreter's.
    pub fn with_vm<T: Send>(&self, work: impl FnOnce(&mut Vm) -> Result<T>) -> Result<T> {
        self.with_host(None, work)
    }

    /// The same for a formula.
    pub fn with_host<T: Send>(
        &self,
        host: Option<Host>,
        work: impl FnOnce(&mut Vm) -> Result<T>,
    ) -> Result<T> {
        let result = self.runtime.state.borrow_mut().with_vm(self.program(), host, work);
        self.notice_changes();
        result.map_err(|error| self.program().locate(error))
    }

    /// The same for work that may run the rule where play never comes. Whatever it changes is forgotten.
    pub fn with_spare_vm<T: Send>(
        &self,
        budget: &Budget,
        work: impl FnOnce(&mut Vm) -> Result<T>,
    ) -> Result<T> {
        let load = || State::load(self.program(), SetOrder::Sorted, budget).map(Box::new);
        let mut state = self.spare.take().map_or_else(load, Ok)?;
        state.spend_from(budget, true);
        let result = state.with_vm(self.program(), None, work);
        self.spare.set((state.changes == 0).then_some(state));
        result
    }

    /// The same for work that needs the words of moves.
    pub fn with_telling_vm<T: Send>(
        &self,
        budget: &Budget,
        work: impl FnOnce(&mut Vm) -> Result<T>,
    ) -> Result<T> {
        let load = || State::load_with_words(self.program(), budget).map(Box::new);
        let (mut state, instance) = (self.teller.take().map_or_else(load, Ok)?, &self.instance.0);
        state.spend_from(budget, true);
        let result = state.with_vm(self.program(), None, |vm| {
            instance.enter(vm);
            work(vm)
        });
        self.teller.set(result.is_ok().then_some(state));
        result
    }

    /// From now on, keys belong to this instance.
    pub fn enter(&mut self, instance: &Arc<Instance>) {
        if self.instance.0 == *instance {
            return;
        }
        self.instance = (instance.clone(), self.instance.1 + 1);
        self.runtime.with_vm(|vm| instance.enter(vm));
        #[cfg(feature = "compile")]
        self.unpack_fixed(instance);
    }

    /// Every call to [`run`](Self::run) must be within this.
    pub fn with_stack<T>(&self, work: impl FnOnce() -> T) -> T {
        stacker::maybe_grow(STACK, 16 * STACK, || {
            let room = stacker::remaining_stack().unwrap_or(STACK) - STACK_KEPT;
            self.runtime.stack_limit.set(stack_pointer() - room);
            self.runtime.lister.set(Some(NonNull::from(self as &dyn Lister)));
            work()
        })
    }

    /// Whether there is room for one run within another.
    #[inline]
    pub fn has_stack(&self) -> bool {
        stack_pointer() > self.runtime.stack_limit.get() + 3 * STACK_KEPT
    }

    pub fn show(&self, at: At) -> Result<Call> {
        self.with_vm(|vm| vm.show(self.tables.key(at, &mut Vec::new())))
    }

    /// Gives the options of a position of one of the file's games to the sink.
    #[cfg(not(feature = "compile"))]
    pub fn run(&self, at: At, _: crate::sink::Mode, sink: &mut dyn Sink) -> Result<End> {
        sink.restart();
        self.runtime.budget.poll()?;
        self.run_interpreted(self.tables.game(at) as usize, at, sink)
    }

    #[cfg(not(feature = "compile"))]
    pub fn ready(&self, _: usize, _: [&[i64]; 2], _: crate::sink::Mode) -> Option<std::convert::Infallible> {
        None
    }

    #[cfg(not(feature = "compile"))]
    pub fn run_ready(&self, ready: &std::convert::Infallible, _: &[i64], _: &mut dyn Sink) -> bool {
        match *ready {}
    }

    fn verdict(&self, game: usize, wins: bool) -> Result<End> {
        let program = self.program();
        if program.analysis.has_verdicts(self.instance.0.game) {
            return Ok(End::Verdict(wins));
        }
        let error = Error::input("this game gives a verdict that cannot be seen from its text");
        Err(program.locate(
            error
                .with_hint("write `WIN` and `LOSS` by those names, within a function")
                .at(program.script.functions[game].span),
        ))
    }

    /// Lists the options with the interpreter, and again where the rule might give two answers.
    fn run_interpreted(&self, game: usize, at: At, sink: &mut dyn Sink) -> Result<End> {
        self.program().check_purity()?;
        let (had_changed, mut digest) = (self.changes() > 0, Digest::default());
        let end = self.interpret(game, at, sink, &mut digest).map_err(|error| match self.show(at) {
            Ok(call) if error.kind() == ErrorKind::Input => error.and(format_args!(", in {}", brief(&call))),
            _ => error,
        })?;
        self.list_again(at, digest, had_changed)?;
        Ok(end)
    }

    fn interpret(&self, game: usize, at: At, sink: &mut dyn Sink, digest: &mut Digest) -> Result<End> {
        let mut frame = self
            .runtime
            .with_vm(|vm| vm.frame(game, vm.arguments(self.tables.key(at, &mut Vec::new())).1, None));
        frame.is_game = true;
        let end = self.give_options(&mut frame, sink, digest);
        self.runtime.with_vm(|_| drop(frame));
        end?.map_or_else(|wins| self.verdict(game, wins), Ok)
    }

    /// A verdict is given as the inner error.
    fn give_options(
        &self,
        frame: &mut Frame,
        sink: &mut dyn Sink,
        digest: &mut Digest,
    ) -> Result<Result<End, bool>> {
        loop {
            let step = self.with_vm(|vm| match vm.resume(frame)? {
                Pause::Yield(option, span) => vm.terms(&option).map(Ok).map_err(|error| error.at(span)),
                Pause::Return(Value::None, _) => Ok(Err(Ok(End::Options))),
                Pause::Return(Value::Verdict(wins), _) => Ok(Err(Err(wins))),
                Pause::Return(other, span) => {
                    let error = exception(
                        "TypeError",
                        format_args!("a game returns `WIN`, `LOSS` or nothing, not a `{}`", other.kind()),
                    );
                    Err(error.with_hint("its options are given with `yield`").at(span))
                }
            })?;
            let (terms, mut value) = match step {
                Ok(terms) => (terms, 0),
                Err(end) => {
                    digest.end = Some(end.err());
                    return Ok(end);
                }
            };
            digest.add(&terms);
            for term in terms {
                let Some(own) = sink.part(self.tables.locate(&term.key, &mut [0; MAX_AXES]), term.copies)
                else {
                    return Ok(Ok(End::Halted));
                };
                value ^= own * (term.copies % 2) as u32;
            }
            if sink.option(value).is_break() {
                return Ok(Ok(End::Options));
            }
        }
    }
}

#[inline(always)]
fn stack_pointer() -> usize {
    let local = 0u8;
    std::ptr::from_ref(&local).addr()
}
