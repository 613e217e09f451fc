//! Lists the options of a position: with compiled code if it can, and otherwise with the interpreter.

mod twice;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use grundy_core::{Budget, Call, Error, ErrorKind, Result, brief};

use self::twice::{Digest, Watch};
use crate::compile::{Code, Jit, MAX_LEVELS, Request, Ty};
use crate::formula::Host;
use crate::interpret::{Frame, Pause, SetOrder, Value, Vm, exception, make_lasting};
use crate::key::Reader;
use crate::program::Program;
use crate::runtime::{Arena, Exit, Runtime};
use crate::sink::{At, MAX_AXES, Mode, Sink, Tables};

/// A game is compiled at most this often, for arguments of new types.
const MAX_VERSIONS: usize = 40;

/// The stack that any work is sure of, and the part of that which compiled code leaves alone.
const STACK: usize = 3 << 19;
const STACK_KEPT: usize = 1 << 18;

/// A game with the packed values of the arguments that no move changes. Its keys leave those out.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Instance {
    pub game: usize,
    pub fixed: Vec<Option<Vec<u8>>>,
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

/// A game compiled for arguments of some types, or found not to compile.
struct Version {
    request: Request,
    code: Option<Code>,
    /// The table whose cells it can take, with the bounds of each argument.
    cells: Option<(usize, Vec<(i64, i64)>)>,
    /// The last instance whose fixed arguments it was found to suit.
    suits: Cell<u64>,
    retired: Cell<bool>,
}

/// One thread's means to run a file.
pub struct Machine {
    /// By game. One that is retired may still be running.
    versions: RefCell<Vec<Vec<Rc<Version>>>>,
    jit: RefCell<Jit>,
    runtime: Box<Runtime>,
    pub tables: Tables,
    /// The instance that keys are read in, its number, and the types and words of its fixed arguments.
    instance: (Arc<Instance>, u64),
    fixed: (Vec<Option<Ty>>, Vec<i64>, Arena),
    boxing: Cell<bool>,
    pub compiles: Cell<bool>,
    /// Whether compiled code has been found of no use, or out of date.
    is_spent: Cell<bool>,
    watch: Watch,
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
            versions: RefCell::new(vec![Vec::new(); program.script.functions.len()]),
            jit: RefCell::new(Jit::new(&runtime)),
            runtime,
            tables: Tables::new(program.kinds.clone()),
            instance: (Arc::default(), 1),
            fixed: (Vec::new(), Vec::new(), Arena::new(budget)),
            boxing: Cell::new(false),
            compiles: Cell::new(true),
            is_spent: Cell::new(false),
            watch: Watch::default(),
        })
    }

    pub fn program(&self) -> &Program {
        &self.runtime.program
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

    /// From now on, keys belong to this instance.
    pub fn enter(&mut self, instance: &Arc<Instance>) {
        if self.instance.0 == *instance {
            return;
        }
        self.instance = (instance.clone(), self.instance.1 + 1);
        let packed = || instance.fixed.iter().map(|bytes| bytes.as_deref().map(Reader::new));
        self.runtime.with_vm(|vm| {
            vm.state.parameters = (instance.game, packed().map(|reader| Some(reader?.value())).collect());
            make_lasting(vm.state.parameters.1.iter().flatten());
        });
        let (types, words, arena) = &mut self.fixed;
        arena.clear();
        (*types, *words) = packed()
            .map(|reader| {
                let Some(mut reader) = reader else { return (None, 0) };
                let ty = Ty::read(&mut reader.clone());
                self.runtime
                    .unpack(&ty, &mut reader, arena)
                    .map_or((Some(Ty::Mixed), 0), |word| (Some(ty), word))
            })
            .unzip();
        self.runtime.fixed.set(words.as_ptr().expose_provenance());
    }

    /// Every call to [`run`](Self::run) must be within this.
    pub fn with_stack<T>(&self, work: impl FnOnce() -> T) -> T {
        stacker::maybe_grow(STACK, 16 * STACK, || {
            let room = stacker::remaining_stack().unwrap_or(STACK) - STACK_KEPT;
            self.runtime.stack_limit.set(stack_pointer() - room);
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
    #[inline]
    pub fn run(&self, at: At, mode: Mode, sink: &mut dyn Sink) -> Result<End> {
        let (game, mark) = (self.tables.game(at) as usize, self.runtime.arena.mark());
        let ran = (self.compiles.get() && !self.is_spent.get() && !self.watch.needs_interpreter.get())
            .then(|| self.run_compiled(game, at, mode, sink))
            .flatten();
        self.runtime.arena.release(mark);
        match ran {
            Some((Exit::DONE, _)) => Ok(End::Options),
            Some((exit @ (Exit::WIN | Exit::LOSS), _)) => self.verdict(game, exit == Exit::WIN),
            Some(_) if self.runtime.halted.take() => Ok(End::Halted),
            _ => self.run_otherwise(game, at, mode, sink, ran),
        }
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

    #[inline]
    fn run_compiled(
        &self,
        game: usize,
        at: At,
        mode: Mode,
        sink: &mut dyn Sink,
    ) -> Option<(i64, Rc<Version>)> {
        let (mut words, mut next) = (Words::default(), 0);
        let version = loop {
            let known = self.versions.borrow()[game].get(next).cloned();
            let version = known.map_or_else(|| self.compile(game, at, mode), Some)?;
            if version.request.mode == mode
                && !version.retired.get()
                && self.suits(&version)
                && self.unpack(&version, at, &mut words).is_some()
            {
                break version;
            }
            next += 1;
        };
        let arguments = if let At::Cell(_, arguments) = at { arguments } else { words.all() };
        // SAFETY: the fixed arguments and the others have just been checked, and the sink gave the mode.
        Some((unsafe { self.runtime.run(version.code.as_ref()?.entry, arguments, sink) }, version))
    }

    fn fixed_type(&self, game: usize, slot: usize) -> Option<&Ty> {
        self.fixed.0.get(slot).filter(|_| game == self.instance.0.game)?.as_ref()
    }

    #[inline]
    fn suits(&self, version: &Version) -> bool {
        let Request { game, params, .. } = &version.request;
        let fits = |(slot, (ty, is_fixed)): (usize, &(Ty, bool))| {
            self.fixed_type(*game, slot).map_or(!is_fixed, |own| *is_fixed && ty.or(own) == *ty)
        };
        if version.suits.get() != self.instance.1 && params.iter().enumerate().all(fits) {
            version.suits.set(self.instance.1);
        }
        version.suits.get() == self.instance.1
    }

    /// Checks the arguments against the types of a version, and unpacks those of a key.
    #[inline]
    fn unpack(&self, version: &Version, at: At, words: &mut Words) -> Option<()> {
        match at {
            At::Cell(table, given) => {
                let (_, bounds) = version.cells.as_ref().filter(|cells| cells.0 == table)?;
                given.iter().zip(bounds).all(|(word, (low, high))| (low..=high).contains(&word)).then_some(())
            }
            At::Key(key) => {
                let mut reader = Reader::new(key);
                reader.number();
                words.len = 0;
                let mut free = version.request.params.iter().filter(|(_, is_fixed)| !is_fixed);
                free.try_for_each(|(ty, _)| {
                    self.runtime.unpack(ty, &mut reader, &self.runtime.arena).map(|word| words.push(word))
                })
            }
        }
    }

    /// Adds a version that takes this position. It replaces one that differs only in its bounds.
    #[cold]
    fn compile(&self, game: usize, at: At, mode: Mode) -> Option<Rc<Version>> {
        let (function, spare) = (&self.program().script.functions[game], &mut Vec::new());
        let (mut reader, mut versions) =
            (Reader::new(self.tables.key(at, spare)), self.versions.borrow_mut());
        reader.number();
        let param = |slot| {
            self.fixed_type(game, slot)
                .map_or_else(|| (Ty::read(&mut reader), false), |ty| (ty.clone(), true))
        };
        let mut params = Vec::from_iter((0..function.params).map(param));
        let is_mixed = |ty: &Ty| ty.rounded(false, MAX_LEVELS).has(&|part| *part == Ty::Mixed);
        if let Some(slot) = params.iter().position(|(ty, _)| is_mixed(ty)) {
            self.program().note(
                function.span,
                &format!("`{}` holds values of different types, or is deeply nested", function.locals[slot]),
            );
            return None;
        } else if versions[game].len() >= MAX_VERSIONS {
            self.program().note(function.span, "the arguments have too many different types");
            return None;
        }
        for old in versions[game].iter().filter(|old| old.request.mode == mode) {
            let both = || params.iter().zip(&old.request.params);
            if both().all(|(new, old)| new.1 == old.1 && !is_mixed(&new.0.or(&old.0))) {
                params = both().map(|(new, old)| (new.0.or(&old.0), new.1)).collect();
                old.retired.set(true);
            }
        }
        self.boxing.set(self.boxing.get() || params.iter().any(|(ty, _)| ty.has(&|part| *part == Ty::Big)));
        params.iter_mut().for_each(|(ty, _)| *ty = ty.rounded(self.boxing.get(), MAX_LEVELS));
        let request = Request { game, mode, boxing: self.boxing.get(), params };
        let code = self.jit.borrow_mut().compile(&request, &self.runtime, &self.tables);
        self.runtime.budget.poll().ok()?;
        let code = code.inspect_err(|(span, reason)| self.program().note(*span, reason)).ok();
        let free =
            Vec::from_iter(request.params.iter().filter(|(_, is_fixed)| !is_fixed).map(|(ty, _)| ty.clone()));
        let bounds = free
            .iter()
            .map(|ty| if let Ty::Int(low, high) = *ty { (low, high) } else { (i64::MIN, i64::MAX) });
        let cells = self.tables.of_types(game, &free).map(|table| (table, bounds.collect()));
        let version =
            Rc::new(Version { request, code, cells, suits: Cell::new(0), retired: Cell::new(false) });
        versions[game].push(version.clone());
        Some(version)
    }

    /// After compiled code has given up, or if there is none.
    #[inline(never)]
    fn run_otherwise(
        &self,
        game: usize,
        at: At,
        mode: Mode,
        sink: &mut dyn Sink,
        ran: Option<(i64, Rc<Version>)>,
    ) -> Result<End> {
        sink.restart();
        if let Some((Exit::OVERFLOW, version)) = &ran {
            self.boxing.set(true);
            version.retired.set(true);
            return self.run(at, mode, sink);
        }
        self.runtime.budget.poll()?;
        let is_exhausted = self.runtime.arena.exhausted.take();
        self.program().check_purity()?;
        let (had_changed, mut digest) = (self.changes() > 0, Digest::default());
        let end = self.interpret(game, at, sink, &mut digest).map_err(|error| match self.show(at) {
            Ok(call) if error.kind() == ErrorKind::Input => error.and(format_args!(", in {}", brief(&call))),
            _ => error,
        })?;
        self.list_again(at, digest, had_changed)?;
        let (program, constants_changed) = (self.program(), self.runtime.state.borrow().constants_changed);
        if let Some((exit, version)) = ran.filter(|_| end != End::Halted || is_exhausted) {
            let (span, reason) =
                &version.code.as_ref().expect("code that ran").reasons[(exit - Exit::GAVE_UP) as usize];
            program.note(
                *span,
                if is_exhausted {
                    "one position builds more than compiled code has room for"
                } else {
                    reason
                },
            );
        }
        let was_spent = self.is_spent.replace(self.is_spent.get() || constants_changed || is_exhausted);
        if constants_changed
            && !was_spent
            && self.versions.borrow().iter().flatten().any(|version| version.code.is_some())
        {
            program.note(
                program.script.functions[game].span,
                "a value at the top level of the file changes during play",
            );
        }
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

const FEW: usize = 8;

/// The words of some arguments, on the stack if they are few.
#[derive(Default)]
struct Words {
    few: [i64; FEW],
    many: Vec<i64>,
    len: usize,
}

impl Words {
    fn push(&mut self, word: i64) {
        match self.few.get_mut(self.len) {
            Some(place) => *place = word,
            None if self.len == FEW => self.many = [&self.few[..], &[word]].concat(),
            None => self.many.push(word),
        }
        self.len += 1;
    }

    fn all(&self) -> &[i64] {
        self.few.get(..self.len).unwrap_or(&self.many)
    }
}
