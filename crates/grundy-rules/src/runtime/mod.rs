//! What compiled code runs on.
//!
//! Compiled code handles the usual case and no other. At an exception, or at anything that it has no code for, it
//! gives up, and the interpreter does that position afresh.

#![allow(unsafe_code, reason = "compiled code hands over its values by address")]

mod arena;
mod big;
mod graphs;
pub mod helpers;
mod packed;
pub mod seq;

use std::cell::{Cell, RefCell};
use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::Arc;

use grundy_core::{Budget, Lease, Result};
use hashbrown::HashMap;

use self::arena::words;
pub use self::arena::{Arena, SLACK};
use crate::interpret::{Listed, Native, SetOrder, State, Vm};
use crate::key;
use crate::program::Program;
use crate::sink::{At, Layouts, MAX_AXES, Sink, Tables};
use crate::ty::{SMALL, Ty};

/// Steps of about a nanosecond.
const FUEL: i64 = 1 << 18;

/// What it costs to hand a part to the sink, which most often looks it up in a hash table.
const SINK_FUEL: i64 = 12;

/// Compiled code takes its arguments, the flags of the values seen and the dense tables, and gives an [`Exit`].
pub type Entry = unsafe extern "C" fn(*const i64, *const Cell<u8>, *const Layouts) -> i64;

/// Of functions under `@cache`, packed, by their packed calls.
type Results = HashMap<Vec<u8>, Vec<u8>>;

/// How compiled code ended.
pub struct Exit;

impl Exit {
    pub const DONE: i64 = 0;
    pub const WIN: i64 = 1;
    pub const LOSS: i64 = 2;
    /// An integer needs a box, and the code has none.
    pub const OVERFLOW: i64 = 3;
    /// This and any larger number name the place at which it gave up.
    pub const GAVE_UP: i64 = 4;
}

/// A call to a game, or to a function under `@cache`, at one place in compiled code.
pub struct Site {
    /// The start of its key. If there is none, its argument is the whole key.
    pub head: Vec<u8>,
    pub arguments: Vec<Ty>,
    /// The dense table, if all the arguments are integers.
    pub table: Option<usize>,
}

/// A call to a native function that only the interpreter has.
pub struct Outside {
    pub native: Native,
    pub arguments: Vec<Ty>,
    pub result: Ty,
}

/// Gives the copies and the key of each part of an option, and may refuse them.
pub type OnOption<'a> = &'a mut dyn FnMut(&[(u64, &[u8])]) -> Option<()>;

/// Lists the options of a game of the file, within the run of another.
pub trait Lister {
    fn list(&self, key: &[u8], each: OnOption) -> Option<()>;
}

/// Compiled code holds its address, and those of its first four fields.
pub struct Runtime {
    pub arena: Arena,
    pub fuel: Cell<i64>,
    /// Whether a helper that can give no error has met one. The code then stops as it does without fuel.
    has_failed: Cell<bool>,
    /// A recursive helper gives up when the stack is below this.
    pub stack_limit: Cell<usize>,
    /// The address of the words of the fixed arguments.
    pub fixed: Cell<usize>,
    pub program: Arc<Program>,
    pub state: RefCell<State>,
    pub budget: Budget,
    /// The sink of the innermost run, and whether it has asked to stop.
    sink: Cell<Option<NonNull<dyn Sink>>>,
    pub halted: Cell<bool>,
    pub tables: Rc<Tables>,
    pub lister: Cell<Option<NonNull<dyn Lister>>>,
    /// The number of the next packed value, and the last graph that was looked into, with its number.
    serial: Cell<i64>,
    last_graph: RefCell<Option<(i64, Rc<Listed>)>>,
    /// The type of all the names of vertices that compiled code has wanted.
    pub vertex_type: RefCell<Ty>,
    buffers: RefCell<Vec<Vec<u8>>>,
    cache: RefCell<(Results, Lease)>,
}

impl Runtime {
    pub fn new(program: Arc<Program>, set_order: SetOrder, budget: &Budget) -> Result<Self> {
        let arena = Arena::new(budget);
        arena.spend_from(budget);
        Ok(Self {
            arena,
            fuel: Cell::new(FUEL),
            stack_limit: Cell::new(0),
            fixed: Cell::new(0),
            state: RefCell::new(State::load(&program, set_order, budget)?),
            tables: Rc::new(Tables::new(program.kinds.clone())),
            lister: Cell::new(None),
            serial: Cell::new(0),
            has_failed: Cell::new(false),
            last_graph: RefCell::default(),
            vertex_type: RefCell::new(Ty::Never),
            program,
            budget: budget.clone(),
            sink: Cell::new(None),
            halted: Cell::new(false),
            buffers: RefCell::default(),
            cache: RefCell::new((HashMap::new(), budget.empty_lease())),
        })
    }

    pub fn spend_from(&mut self, budget: &Budget) {
        // The next question of one solver has a new clock and the same memory.
        let is_new = !Arc::ptr_eq(budget.meter(), self.budget.meter());
        if is_new {
            self.arena.spend_from(budget);
            self.last_graph.take();
            *self.cache.get_mut() = (HashMap::new(), budget.empty_lease());
        }
        self.state.get_mut().spend_from(budget, is_new);
        self.budget.clone_from(budget);
    }

    pub fn with_vm<T>(&self, work: impl FnOnce(&mut Vm) -> T) -> T {
        self.state.borrow_mut().with_vm(&self.program, None, work)
    }

    /// Says whether work may go on. Once it may not, it never may.
    #[inline]
    pub fn spend(&self, steps: usize) -> bool {
        self.fuel.set(self.fuel.get() - steps as i64);
        self.fuel.get() >= 0 || self.refuel()
    }

    #[cold]
    fn refuel(&self) -> bool {
        let may_go_on =
            self.budget.poll_after(2 * (FUEL - self.fuel.get()) as u64).is_ok() && !self.has_failed.get();
        self.fuel.set(if may_go_on { FUEL } else { -1 });
        may_go_on
    }

    fn unmetered(&self, work: impl FnOnce()) {
        let fuel = self.fuel.replace(i64::MAX);
        work();
        self.fuel.set(fuel - (i64::MAX - self.fuel.get()));
    }

    /// Runs compiled code.
    ///
    /// # Safety
    ///
    /// The code was compiled for this runtime and for the fixed arguments that it has now. The arguments have the
    /// types that it was compiled for, and the flags and tables of the sink suit its mode.
    #[inline]
    pub unsafe fn run(&self, code: Entry, arguments: &[i64], sink: &mut dyn Sink) -> i64 {
        let (flags, layouts) = sink.inline();
        // SAFETY: only the lifetime changes, and the pointer is taken back before that ends.
        let sink = unsafe { std::mem::transmute::<NonNull<dyn Sink + '_>, NonNull<dyn Sink>>(sink.into()) };
        let outer = self.sink.replace(Some(sink));
        // SAFETY: the caller has promised it.
        let exit = unsafe { code(arguments.as_ptr(), flags, layouts) };
        self.sink.set(outer);
        self.has_failed.set(false);
        exit
    }

    #[inline]
    fn with_sink<T>(&self, work: impl FnOnce(&mut dyn Sink) -> T) -> T {
        self.fuel.set(self.fuel.get() - SINK_FUEL);
        // SAFETY: `run` holds the sink for as long as its code can call a helper, and a run within this call sets its own.
        work(unsafe { self.sink.get().expect("a run").as_mut() })
    }

    #[inline]
    fn with_buffer<T>(&self, work: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        let mut bytes = self.buffers.borrow_mut().pop().unwrap_or_default();
        bytes.clear();
        let result = work(&mut bytes);
        self.buffers.borrow_mut().push(bytes);
        result
    }

    #[inline]
    fn with_key<T>(&self, site: &Site, arguments: i64, work: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        let mut room = [0; 64];
        if let Some(key) = short_key(site, words(arguments, site.arguments.len()), &mut room) {
            return work(key);
        }
        self.with_buffer(|key| {
            site.head.iter().for_each(|&byte| key.push(byte));
            let mut given = site.arguments.iter().zip(words(arguments, site.arguments.len()));
            given.try_for_each(|(ty, word)| self.pack(ty, word.get(), key)).and_then(|()| work(key))
        })
    }

    #[inline]
    fn part(&self, site: &Site, arguments: i64, copies: u64) -> Option<u32> {
        let give = |at: At| {
            let value = self.with_sink(|sink| sink.part(at, copies));
            self.halted.set(value.is_none());
            value
        };
        // SAFETY: as for `words`, and nothing writes them until this call has returned.
        let given: &[i64] =
            unsafe { std::slice::from_raw_parts(words(arguments, 0).as_ptr().cast(), site.arguments.len()) };
        match site.table {
            Some(table) if given.iter().all(|word| (-SMALL..SMALL).contains(word)) => {
                give(At::Cell(table, given))
            }
            _ if site.head.is_empty() => {
                give(self.tables.locate(packed::contents(given[0]), &mut [0; MAX_AXES]))
            }
            _ => self.with_key(site, arguments, |key| give(At::Key(key))),
        }
    }
}

/// The key of a call whose arguments are a few short integers, alone or in tuples and lists. It is what `pack` gives.
#[inline]
fn short_key<'a>(site: &Site, arguments: &[Cell<i64>], room: &'a mut [u8]) -> Option<&'a [u8]> {
    let ([game], mut len) = (*site.head.as_array()?, 1);
    room[0] = game;
    for (ty, word) in site.arguments.iter().zip(arguments) {
        let numbers = match ty {
            Ty::Int(..) => std::slice::from_ref(word),
            Ty::Seq(tag, held) if matches!(**held, Ty::Int(..)) => {
                let numbers = seq::items(word.get());
                room.get_mut(len..len + 2)?.copy_from_slice(&key::short_head(*tag, numbers.len())?);
                len += 2;
                numbers
            }
            _ => return None,
        };
        let mut bytes = room.get_mut(len..len + numbers.len())?.iter_mut().zip(numbers);
        bytes.try_for_each(|(byte, n)| key::short(n.get()).map(|own| *byte = own))?;
        len += numbers.len();
    }
    Some(&room[..len])
}
