//! The syntax tree of a rule file, with its names resolved.
//!
//! It is smaller than Python's. A comprehension is a call to a generator function of its own, and a list, a set, a
//! dict or an f-string is a call to the library. Its depth is bounded.

use grundy_core::Span;
use num_bigint::BigInt;

pub use crate::ast::{Comparison, Unary};

/// The spans of the library start here, beyond those of any user's file.
pub const LIBRARY: u32 = 1 << 30;

/// The number of the top level of the user's file. Its functions follow in the order written, and then those of the
/// library. A position starts with the number of its game, and certificates and checkpoints hold positions, so neither
/// this nor what counts as a function of the user's may ever change.
pub const FIRST_FUNCTION: usize = 163;

/// The end of the hint for whatever the language lacks.
pub const ELSEWHERE: &str = "the Python package runs any Python, more slowly";

/// The library and one user's file.
#[derive(Debug, Default)]
pub struct Script {
    /// Every function, at its number. The top level of a file is one too. Those before [`FIRST_FUNCTION`] are empty.
    pub functions: Vec<Function>,
    /// The top levels of the library and of the user's file.
    pub tops: [usize; 2],
    /// Every run of statements. The first is empty.
    pub blocks: Vec<Vec<Stmt>>,
    /// What each use of a name refers to.
    pub places: Vec<Place>,
    /// The names at the top level of either file.
    pub globals: Vec<Global>,
    /// The names that follow a dot.
    pub attributes: Vec<String>,
}

/// A name at the top level.
#[derive(Debug)]
pub struct Global {
    /// As it is written.
    pub name: String,
    /// Whether it belongs to the library.
    pub in_library: bool,
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In [`Script::globals`].
    Global(usize),
    /// So many functions further out, in this slot.
    Local(usize, usize),
}

/// A `def`, a `lambda`, a comprehension or a whole file.
#[derive(Debug, Default)]
pub struct Function {
    /// Its name, in angle brackets if it has none.
    pub name: String,
    /// Where its name stands.
    pub span: Span,
    /// The function that it is written in, unless that is a whole file.
    pub parent: Option<usize>,
    /// Its variables. They start with the parameters, in the order written.
    pub locals: Vec<String>,
    /// The slots that functions within it use.
    pub captured: Vec<usize>,
    /// The number of parameters before any `/`.
    pub unnamed: usize,
    /// The number of parameters before any `*`.
    pub positional: usize,
    /// Whether `*args` follows those.
    pub star: bool,
    /// The number of parameters of all kinds.
    pub params: usize,
    /// Whether the last is `**kwargs`.
    pub double_star: bool,
    /// Whether it yields.
    pub is_generator: bool,
    /// Whether it is the comprehension of a list, a set or a dict, which in Python is no generator.
    pub is_display: bool,
    /// Its block.
    pub body: usize,
    /// What it makes, if it stands for a class. Its parameters are then the fields.
    pub record: Option<Record>,
}

/// A named tuple or a frozen dataclass.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    /// Whether it is a named tuple.
    pub is_tuple: bool,
    /// Whether two of them can be compared with `<`.
    pub is_ordered: bool,
}

/// The exceptions that `except` may name, each with those that it takes. Any other may come from a limit of this language,
/// where Python would raise none, so nothing catches it.
pub const CAUGHT: &[(&str, &[&str])] = {
    const ALL: &[&str] = &[
        "AssertionError",
        "Exception",
        "IndexError",
        "KeyError",
        "StopIteration",
        "ValueError",
        "ZeroDivisionError",
    ];
    &[
        ("ArithmeticError", &["ZeroDivisionError"]),
        ("AssertionError", &["AssertionError"]),
        ("BaseException", ALL),
        ("Exception", ALL),
        ("IndexError", &["IndexError"]),
        ("KeyError", &["KeyError"]),
        ("LookupError", &["IndexError", "KeyError"]),
        ("StopIteration", &["StopIteration"]),
        ("ValueError", &["ValueError"]),
        ("ZeroDivisionError", &["ZeroDivisionError"]),
    ]
};

impl Function {
    /// Whether it belongs to the library.
    pub fn in_library(&self) -> bool {
        self.span.start >= LIBRARY
    }

    /// The name at the top level of a method or a property of the record that it makes.
    pub fn member_name(&self, member: &str, is_property: bool) -> String {
        format!("<{}.{member}{}>", self.name, if is_property { "" } else { "()" })
    }
}

/// A statement.
#[derive(Debug)]
pub struct Stmt {
    /// What it does.
    pub kind: Action,
    /// Where it stands.
    pub span: Span,
}

/// The kinds of statement. Numbers are blocks.
#[derive(Debug)]
pub enum Action {
    /// An expression on its own.
    Eval(Expr),
    /// `a = b = value`.
    Assign(Vec<Target>, Expr),
    /// `a += value`.
    Update(Target, Operator, Expr),
    /// `del a`.
    Delete(Target),
    /// `if` and `else`.
    If(Expr, usize, usize),
    /// `while` and `else`.
    While(Expr, usize, usize),
    /// `for` and `else`.
    For(Target, Expr, usize, usize),
    /// `try`, each `except` with the exceptions that it takes, and `else`.
    Try(usize, Vec<(Vec<&'static str>, usize)>, usize),
    /// `break`.
    Break,
    /// `continue`.
    Continue,
    /// `return value`.
    Return(Expr),
    /// `yield value`.
    Yield(Expr),
    /// `yield from values`.
    YieldFrom(Expr),
    /// The name of the exception, and its arguments. With no name, the argument is the message of one that was caught.
    Raise(String, Vec<Expr>),
    /// `from module import *`.
    ImportAll(Module),
}

/// What is assigned to.
#[derive(Debug)]
pub enum Target {
    /// An index into [`Script::places`].
    Name(usize),
    /// `a[i]`.
    Item(Expr, Expr),
    /// `a[i:j:k]`.
    Slice(Expr, Box<[Expr; 3]>),
    /// `a, *b, c`, with the place of the star.
    Unpack(Vec<Target>, Option<usize>),
}

/// An expression.
#[derive(Debug)]
pub struct Expr {
    /// What it computes.
    pub kind: Kind,
    /// Where it stands.
    pub span: Span,
}

/// The kinds of expression.
#[derive(Debug)]
pub enum Kind {
    /// A literal.
    Constant(Constant),
    /// An index into [`Script::places`].
    Name(usize),
    /// `(name := value)`.
    Named(usize, Box<Expr>),
    /// `-a`.
    Unary(Unary, Box<Expr>),
    /// `a + b`.
    Binary(Operator, Box<[Expr; 2]>),
    /// `a < b <= c`.
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    /// The first operand that has this truth, or else the last: `or` with true, and `and` with false.
    FirstThatIs(bool, Vec<Expr>),
    /// The condition, then the two branches.
    If(Box<[Expr; 3]>),
    /// `(a, *b)`.
    Tuple(Vec<Item>),
    /// `a[i]`.
    Index(Box<[Expr; 2]>),
    /// `a[i:j:k]`. A bound that is left out is None.
    Slice(Box<Expr>, Box<[Expr; 3]>),
    /// With an index into [`Script::attributes`].
    Attribute(Box<Expr>, usize),
    /// The function, the positional arguments and the keywords. `**value` has no name.
    Call(Box<Expr>, Vec<Item>, Vec<(Option<String>, Expr)>),
    /// A function, with the slots of the parameters that have defaults.
    Function(usize, Vec<(usize, Expr)>),
}

/// A member of a tuple, or a positional argument.
#[derive(Debug)]
pub struct Item {
    /// Whether `*` stands before it.
    pub starred: bool,
    /// The value.
    pub expr: Expr,
}

/// A literal.
#[derive(Debug)]
pub enum Constant {
    /// `None`.
    None,
    /// `True` or `False`.
    Bool(bool),
    /// An integer that fits a word.
    Int(i64),
    /// Any other.
    Big(BigInt),
    /// A float.
    Float(f64),
    /// A string.
    Str(String),
    /// What an import gives.
    Module(Module),
}

/// What may be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Module {
    /// `math`.
    Math,
    /// `itertools`.
    Itertools,
    /// `functools`.
    Functools,
    /// `bisect`.
    Bisect,
    /// `collections`.
    Collections,
    /// `dataclasses`.
    Dataclasses,
    /// `heapq`.
    Heapq,
    /// `operator`.
    Operator,
    /// `sys`.
    Sys,
    /// `grundy`, for the verdicts and the built-in games.
    Grundy,
    /// `typing`, or anything from it. It means nothing.
    Typing,
}

impl Module {
    /// Those of Python's library.
    pub const STANDARD: [Self; 9] = {
        use Module::*;
        [Bisect, Collections, Dataclasses, Functools, Heapq, Itertools, Math, Operator, Sys]
    };

    /// Its name.
    pub fn name(self) -> &'static str {
        match self {
            Module::Math => "math",
            Module::Itertools => "itertools",
            Module::Functools => "functools",
            Module::Bisect => "bisect",
            Module::Collections => "collections",
            Module::Dataclasses => "dataclasses",
            Module::Heapq => "heapq",
            Module::Operator => "operator",
            Module::Sys => "sys",
            Module::Grundy => "grundy",
            Module::Typing => "typing",
        }
    }
}

/// An infix operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    TrueDiv,
    Div,
    Mod,
    Pow,
    Shl,
    Shr,
    And,
    Or,
    Xor,
}

impl Operator {
    /// Each at its own number.
    pub const ALL: [Self; 12] = {
        use Operator::*;
        [Add, Sub, Mul, TrueDiv, Div, Mod, Pow, Shl, Shr, And, Or, Xor]
    };

    /// As it is written.
    pub fn sign(self) -> &'static str {
        ["+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^"][self as usize]
    }
}
