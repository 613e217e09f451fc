//! Chooses the compiled code that suits a position, compiles more if none does, and falls back on the interpreter.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use grundy_core::Result;

use super::{End, Instance, Machine};
use crate::compile::{Code, Jit, Request};
use crate::key::Reader;
use crate::runtime::{Arena, Exit, Runtime};
use crate::sink::{At, Mode, Sink};
use crate::ty::{MAX_LEVELS, Ty};

/// A game is compiled at most this often, for arguments of new types.
const MAX_VERSIONS: usize = 40;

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

/// Code that has been found to suit some cells.
pub struct Ready(Rc<Version>);

/// The compiled code of one machine.
pub struct Compiled {
    /// By game. One that is retired may still be running.
    versions: RefCell<Vec<Vec<Rc<Version>>>>,
    jit: RefCell<Jit>,
    /// The types and words of the fixed arguments of the present instance.
    fixed: (Vec<Option<Ty>>, Vec<i64>, Arena),
    boxing: Cell<bool>,
    /// Whether compiled code has been found of no use, or out of date.
    is_spent: Cell<bool>,
}

impl Compiled {
    pub fn new(runtime: &Runtime) -> Self {
        Self {
            versions: RefCell::new(vec![Vec::new(); runtime.program.script.functions.len()]),
            jit: RefCell::new(Jit::new(runtime)),
            fixed: (Vec::new(), Vec::new(), Arena::new(&runtime.budget)),
            boxing: Cell::new(false),
            is_spent: Cell::new(false),
        }
    }
}

impl Machine {
    /// Makes words of the fixed arguments, for compiled code to read.
    pub(super) fn unpack_fixed(&mut self, instance: &Instance) {
        let (types, words, arena) = &mut self.compiled.fixed;
        arena.clear();
        (*types, *words) = instance
            .fixed
            .iter()
            .map(|bytes| {
                let Some(mut reader) = bytes.as_deref().map(Reader::new) else { return (None, 0) };
                let ty = Ty::read(&mut reader.clone());
                self.runtime
                    .unpack(&ty, &mut reader, arena)
                    .map_or((Some(Ty::Mixed), 0), |word| (Some(ty), word))
            })
            .unzip();
        self.runtime.fixed.set(words.as_ptr().expose_provenance());
    }

    /// Gives the options of a position of one of the file's games to the sink.
    #[inline]
    pub fn run(&self, at: At, mode: Mode, sink: &mut dyn Sink) -> Result<End> {
        let (game, mark) = (self.tables.game(at) as usize, self.runtime.arena.mark());
        let ran = self.may_run_compiled().then(|| self.run_compiled(game, at, mode, sink)).flatten();
        self.runtime.arena.release(mark);
        match ran {
            Some((Exit::DONE, _)) => Ok(End::Options),
            Some((exit @ (Exit::WIN | Exit::LOSS), _)) => self.verdict(game, exit == Exit::WIN),
            Some(_) if self.runtime.halted.take() => Ok(End::Halted),
            _ => self.run_otherwise(game, at, mode, sink, ran),
        }
    }

    #[inline]
    fn may_run_compiled(&self) -> bool {
        self.compiles.get() && !self.compiled.is_spent.get() && !self.watch.needs_interpreter.get()
    }

    /// Code that it has already for two cells of a table, and so for all between them.
    pub fn ready(&self, table: usize, ends: [&[i64]; 2], mode: Mode) -> Option<Ready> {
        let takes = |version: &Version, words| {
            self.unpack(version, At::Cell(table, words), &mut Words::default()).is_some()
        };
        let suits = |version: &&Rc<Version>| {
            version.request.mode == mode
                && self.suits(version)
                && ends.iter().all(|words| takes(version, words))
        };
        self.compiled.versions.borrow()[self.tables.kind(table).0].iter().rfind(suits).cloned().map(Ready)
    }

    /// Runs it on one of those cells, in the same mode and instance. If that has not given all the options that are wanted,
    /// the position is left to [`run`](Self::run).
    #[inline]
    pub fn run_ready(&self, Ready(version): &Ready, words: &[i64], sink: &mut dyn Sink) -> bool {
        let Some(code) = version.code.as_ref().filter(|_| self.may_run_compiled() && !version.retired.get())
        else {
            return false;
        };
        let mark = self.runtime.arena.mark();
        // SAFETY: `ready` has checked the fixed arguments, the bounds of the others, and the mode.
        let exit = unsafe { self.runtime.run(code.entry, words, sink) };
        self.runtime.arena.release(mark);
        self.runtime.halted.set(false);
        exit == Exit::DONE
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
            let known = self.compiled.versions.borrow()[game].get(next).cloned();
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
        self.compiled.fixed.0.get(slot).filter(|_| game == self.instance.0.game)?.as_ref()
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
            (Reader::new(self.tables.key(at, spare)), self.compiled.versions.borrow_mut());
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
        self.compiled
            .boxing
            .set(self.compiled.boxing.get() || params.iter().any(|(ty, _)| ty.has(&|part| *part == Ty::Big)));
        params.iter_mut().for_each(|(ty, _)| *ty = ty.rounded(self.compiled.boxing.get(), MAX_LEVELS));
        let request = Request {
            game,
            mode,
            boxing: self.compiled.boxing.get(),
            params,
            vertices: self.runtime.vertex_type.borrow().clone(),
        };
        let code = self.compiled.jit.borrow_mut().compile(&request, &self.runtime, &self.tables);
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
            self.compiled.boxing.set(true);
            version.retired.set(true);
            return self.run(at, mode, sink);
        } else if let Some((_, version)) = &ran
            && version.request.vertices != *self.runtime.vertex_type.borrow()
        {
            version.retired.set(true);
            return self.run(at, mode, sink);
        }
        self.runtime.budget.poll()?;
        let is_exhausted = self.runtime.arena.exhausted.take();
        let end = self.run_interpreted(game, at, sink)?;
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
        let was_spent =
            self.compiled.is_spent.replace(self.compiled.is_spent.get() || constants_changed || is_exhausted);
        if constants_changed
            && !was_spent
            && self.compiled.versions.borrow().iter().flatten().any(|version| version.code.is_some())
        {
            program.note(
                program.script.functions[game].span,
                "a value at the top level of the file changes during play",
            );
        }
        Ok(end)
    }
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
