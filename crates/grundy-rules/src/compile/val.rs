//! A value while its code is being written. Most kinds exist only then, and cost nothing when it runs.

use std::cell::Cell;
use std::rc::Rc;

use cranelift_codegen::ir::Value as Word;

use super::Ty;
use super::facts::Site;
use super::loops::Row;
use crate::interpret::{Value, View};

#[derive(Clone)]
pub enum Val {
    /// It has different types on different paths.
    Mixed,
    Word(Ty, Word),
    /// A word, or None if the second word is not 0.
    Optional(Ty, Word, Word),
    /// A string of one letter.
    Letter(Word),
    Tuple(Rc<[Val]>),
    /// Its start, stop and step, which are small integers.
    Range(Rc<[Val]>),
    View(View, Rc<Val>),
    /// `G.nodes` or `G.edges`, with the packed graph.
    OfGraph(GraphView, Word),
    /// A function at the top level, a module or a built-in game.
    Known(Rc<Value>),
    Closure(Rc<Closure>),
    /// A function and its first argument.
    Method(Rc<[Val; 2]>),
    Lazy(Rc<Lazy>),
    /// A sum in memory, if there is one, and some more parts.
    Sum(Option<Word>, Rc<[Part]>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum GraphView {
    Nodes,
    Edges,
}

/// One call of a function, written in line.
pub struct Frame {
    pub site: Site,
    pub function: usize,
    /// The call of the function around it.
    pub outer: Option<Rc<Frame>>,
    pub caller: Option<Rc<Frame>>,
}

pub struct Closure {
    pub function: usize,
    pub defaults: Vec<(usize, Val)>,
    pub outer: Option<Rc<Frame>>,
    pub cached: bool,
}

/// An iterator. Its code is written where it is used, so it can be used only once, and not within a later loop.
pub struct Lazy {
    pub source: Source,
    pub in_loop: Option<Site>,
    pub used: Cell<bool>,
}

pub enum Source {
    /// The function, its arguments, and the call that made it.
    Generator(Rc<Closure>, Vec<Val>, Rc<Frame>),
    Row(Row),
    /// The first may be a generator.
    Zip(Option<Val>, Vec<Row>),
}

/// Some copies of a position.
#[derive(Clone)]
pub struct Part {
    /// None is one. Otherwise it is not negative.
    pub copies: Option<Word>,
    /// The game, unless it is a built-in one.
    pub game: Option<usize>,
    pub head: Vec<u8>,
    pub arguments: Vec<(Ty, Word)>,
}

impl Val {
    /// The integer, if it is known.
    pub fn constant(&self) -> Option<i64> {
        match *self {
            Val::Word(Ty::Int(low, high), _) if low == high => Some(low),
            Val::Word(Ty::Bool(truth), _) => truth.map(i64::from),
            _ => None,
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Val::Word(ty, _) if ty.is_integer())
    }

    pub fn may_be_iterable(&self) -> bool {
        !matches!(
            self.kind(),
            "None" | "bool" | "int" | "float" | "verdict" | "function" | "module" | "position"
        )
    }

    /// The name of the Python type.
    pub fn kind(&self) -> &'static str {
        match self {
            Val::Word(ty, _) => ty.kind(),
            Val::Mixed | Val::Optional(..) => Ty::Mixed.kind(),
            Val::Letter(_) => "str",
            Val::Tuple(_) => "tuple",
            Val::Range(_) => "range",
            Val::View(..) => "view",
            Val::OfGraph(GraphView::Nodes, _) => "NodeView",
            Val::OfGraph(GraphView::Edges, _) => "EdgeView",
            Val::Known(value) => value.kind(),
            Val::Closure(_) | Val::Method(_) => "function",
            Val::Lazy(_) => "generator",
            Val::Sum(..) => "position",
        }
    }

    /// Whether the two are one and the same, so that where paths meet nothing needs to be done.
    pub fn is(&self, other: &Val) -> bool {
        match (self, other) {
            (Val::Word(a, x), Val::Word(b, y)) => x == y && a == b,
            (Val::Optional(a, x, p), Val::Optional(b, y, q)) => (x, p) == (y, q) && a == b,
            (Val::Letter(x), Val::Letter(y)) => x == y,
            (Val::Tuple(a), Val::Tuple(b)) | (Val::Range(a), Val::Range(b)) => Rc::ptr_eq(a, b),
            (Val::View(x, a), Val::View(y, b)) => x == y && Rc::ptr_eq(a, b),
            (Val::OfGraph(x, a), Val::OfGraph(y, b)) => x == y && a == b,
            (Val::Known(a), Val::Known(b)) => Rc::ptr_eq(a, b),
            (Val::Closure(a), Val::Closure(b)) => Rc::ptr_eq(a, b),
            (Val::Method(a), Val::Method(b)) => Rc::ptr_eq(a, b),
            (Val::Lazy(a), Val::Lazy(b)) => Rc::ptr_eq(a, b),
            (Val::Sum(x, a), Val::Sum(y, b)) => x == y && Rc::ptr_eq(a, b),
            _ => matches!((self, other), (Val::Mixed, Val::Mixed)),
        }
    }
}
