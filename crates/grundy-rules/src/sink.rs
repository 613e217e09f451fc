//! Where the options of a position go, whether the interpreter lists them or compiled code does.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, Mutex, PoisonError};

use grundy_core::Flow;

use crate::key::{self, Reader, Token};
use crate::ty::{SMALL, Ty};

/// The arguments of a position in a dense table, and the number of such tables.
pub const MAX_AXES: usize = 6;
pub const MAX_TABLES: usize = 16;

/// A position. One that can be a cell always is.
#[derive(Clone, Copy)]
pub enum At<'a> {
    /// A table, and the integers that are the arguments.
    Cell(usize, &'a [i64]),
    Key(&'a [u8]),
}

/// A box of cells, as compiled code reads it. A cell holds a value with its [`known_bit`], or 0. The last axis varies fastest.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Layout {
    pub address: usize,
    pub lows: [i64; MAX_AXES],
    pub extents: [u64; MAX_AXES],
}

pub type Layouts = [Layout; MAX_TABLES];

/// The top bit of a cell.
pub const fn known_bit(wide: bool) -> u32 {
    if wide { 1 << 31 } else { 1 << 15 }
}

/// What the options of a position are wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Compiled code gives every part and every option to the sink.
    List,
    /// It looks parts up in the cells, and flags the value of the option.
    Nimbers,
    /// The same, but values do not add, so it gives the sink any option that is not a single position.
    Misere,
    /// As that, with the values 0 and 1. It stops at a 0.
    Outcomes,
}

/// What compiled code may assume of the sink.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    pub goal: Goal,
    /// Whether cells have 32 bits rather than 16, and whether every box starts at 0.
    pub wide: bool,
    pub from_zero: bool,
}

impl Mode {
    pub fn new(goal: Goal) -> Self {
        Self { goal, wide: false, from_zero: true }
    }
}

pub trait Sink {
    /// Takes some copies of a part of the next option, and gives the value of one. `None` stops the run.
    fn part(&mut self, at: At, copies: u64) -> Option<u32>;

    /// Ends an option, whose parts had this value in all.
    fn option(&mut self, value: u32) -> Flow;

    /// Takes an option that is one position of the file and no cell. The sink may look at it later. A break stops the run.
    fn offer(&mut self, key: &[u8]) -> Flow {
        self.part(At::Key(key), 1).map_or(Flow::Break(()), |value| self.option(value))
    }

    /// The options so far will be given again.
    fn restart(&mut self);

    /// Outside [`Goal::List`], a flag for every value that the XOR of cells and parts can have, and the tables.
    /// Neither moves or changes its size during a run that is not stopped.
    fn inline(&self) -> (*const Cell<u8>, *const Layouts) {
        (std::ptr::null(), std::ptr::null())
    }
}

/// The kinds of position whose arguments are all integers: the game, their number, and a bit for each that is a boolean.
pub type Kinds = Vec<(usize, usize, u8)>;

/// Numbers the dense tables. All threads agree on the numbers, and each has a copy of those that it has met.
pub struct Tables(RefCell<Kinds>, Arc<Mutex<Kinds>>);

impl Tables {
    pub fn new(shared: Arc<Mutex<Kinds>>) -> Self {
        Self(RefCell::default(), shared)
    }

    #[inline]
    pub fn number(&self, game: usize, axes: usize, booleans: u8) -> Option<usize> {
        let (mut own, kind) = (self.0.borrow_mut(), (game, axes, booleans));
        if !own.contains(&kind) && own.len() < MAX_TABLES && (1..=MAX_AXES).contains(&axes) {
            let mut all = self.1.lock().unwrap_or_else(PoisonError::into_inner);
            if !all.contains(&kind) && all.len() < MAX_TABLES {
                all.push(kind);
            }
            own.clone_from(&all);
        }
        own.iter().position(|known| *known == kind)
    }

    /// A table's game, its axes, and a bit for each that is a boolean.
    #[inline]
    pub fn kind(&self, table: usize) -> (usize, usize, u8) {
        self.0.borrow()[table]
    }

    /// The table for arguments of these types, if they are all integers.
    pub fn of_types(&self, game: usize, types: &[Ty]) -> Option<usize> {
        let booleans =
            types.iter().rev().fold(0, |bits: u8, ty| bits << 1 | u8::from(matches!(ty, Ty::Bool(_))));
        types.iter().all(Ty::is_integer).then(|| self.number(game, types.len(), booleans))?
    }

    #[inline]
    pub fn game(&self, at: At) -> i64 {
        match at {
            At::Cell(table, _) => self.0.borrow()[table].0 as i64,
            At::Key(key) => Reader::new(key).number(),
        }
    }

    pub fn locate<'a>(&self, key: &'a [u8], words: &'a mut [i64; MAX_AXES]) -> At<'a> {
        let (mut reader, mut axes, mut booleans) = (Reader::new(key), 0, 0);
        let game = reader.number();
        while game != key::FOREIGN && !reader.is_empty() && axes < MAX_AXES {
            words[axes] = match reader.token() {
                Token::Int(n) if (-SMALL..SMALL).contains(&n) => n,
                Token::Bool(truth) => {
                    booleans |= 1 << axes;
                    truth.into()
                }
                _ => return At::Key(key),
            };
            axes += 1;
        }
        let table = reader.is_empty().then(|| self.number(game as usize, axes, booleans)).flatten();
        table.map_or(At::Key(key), |table| At::Cell(table, &words[..axes]))
    }

    /// The key of a position. That of a cell is written in `spare`.
    #[inline]
    pub fn key<'a>(&self, at: At<'a>, spare: &'a mut Vec<u8>) -> &'a [u8] {
        let (table, words) = match at {
            At::Key(key) => return key,
            At::Cell(table, words) => (table, words),
        };
        let (game, _, booleans) = self.0.borrow()[table];
        spare.clear();
        key::put_number(game as i64, spare);
        for (axis, &word) in words.iter().enumerate() {
            key::put(
                if booleans >> axis & 1 == 0 { Token::Int(word) } else { Token::Bool(word != 0) },
                spare,
            );
        }
        spare
    }
}
