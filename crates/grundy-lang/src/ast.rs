//! Our own syntax tree. Its depth is bounded, so it may be walked and dropped by recursion.

use std::ops::Range;
use std::sync::Arc;

use grundy_core::Span;

use crate::Definitions;
use crate::value::Value;

/// An expression, with the names that it does not bind itself.
#[derive(Clone, Debug)]
pub struct Tree {
    pub root: Node,
    /// Each name once, with its first use.
    pub free: Vec<(String, Span)>,
    /// Whatever runs its calls to helpers.
    pub definitions: Option<Arc<dyn Definitions>>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Literal(Value),
    /// An index into [`Tree::free`].
    Free(usize),
    /// The slot of a comprehension's variable.
    Local(usize),
    Unary(Unary, Box<Node>),
    /// Operators applied from left to right. It is flat, so that a long sum is not deep.
    Chain(Box<Node>, Vec<Link>),
    Compare(Box<Node>, Vec<(Comparison, Node)>),
    And(Vec<Node>),
    Or(Vec<Node>),
    /// The condition, then the two branches.
    If(Box<[Node; 3]>),
    List(Vec<Item>),
    Tuple(Vec<Item>),
    /// An entry with no key is `**value`.
    Dict(Vec<(Option<Node>, Node)>),
    ListComprehension(Box<Comprehension>),
    /// Its element is the pair of key and value.
    DictComprehension(Box<Comprehension>),
    Generator(Box<Comprehension>),
    Index(Box<Node>, Box<Node>),
    Slice(Box<Node>, Box<[Option<Node>; 3]>),
    Builtin(Builtin, Box<Arguments>),
    Method(Method, Box<Node>, Box<Arguments>),
    /// A call to a game or a constructor.
    Call(Box<str>, Box<Arguments>),
}

#[derive(Clone, Debug)]
pub struct Link {
    pub operator: Operator,
    pub right: Node,
    /// Covers both operands.
    pub span: Span,
}

/// An element of a display or a positional argument, perhaps with a `*`.
#[derive(Clone, Debug)]
pub struct Item {
    pub starred: bool,
    pub node: Node,
}

#[derive(Clone, Debug)]
pub struct Arguments {
    pub positional: Vec<Item>,
    pub keywords: Vec<Keyword>,
}

/// `name=value`, or `**value` when it has no name.
#[derive(Clone, Debug)]
pub struct Keyword {
    pub name: Option<String>,
    pub value: Node,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Comprehension {
    pub element: Node,
    /// At least one.
    pub clauses: Vec<Clause>,
    /// Its variables. No other comprehension shares them, since `zip` can run two at once.
    pub slots: Range<usize>,
}

/// `for target in iterable if condition ...`
#[derive(Clone, Debug)]
pub struct Clause {
    pub target: Target,
    pub iterable: Node,
    pub conditions: Vec<Node>,
}

#[derive(Clone, Debug)]
pub enum Target {
    Slot(usize),
    Unpack(Vec<Target>, Span),
}

/// An enum whose variants each have one spelling.
macro_rules! spelled {
    ($name:ident { $($variant:ident $spelling:literal)* }) => {
        #[doc = concat!("`", $($spelling, " ",)* "`")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $(#[doc = concat!("`", $spelling, "`")] $variant),* }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(match self { $(Self::$variant => $spelling),* })
            }
        }
    };
    ($name:ident with lookup { $($variant:ident $spelling:literal)* }) => {
        spelled!($name { $($variant $spelling)* });

        impl $name {
            pub const NAMES: &[&str] = &[$($spelling),*];

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($spelling => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

spelled!(Unary { Minus "-" Plus "+" Invert "~" Not "not" });

spelled!(Operator {
    Add "+" Sub "-" Mul "*" Div "//" Mod "%" Pow "**" Shl "<<" Shr ">>" And "&" Or "|" Xor "^"
});

spelled!(Comparison {
    Eq "==" Ne "!=" Lt "<" Le "<=" Gt ">" Ge ">=" Is "is" IsNot "is not" In "in" NotIn "not in"
});

spelled!(Builtin with lookup {
    Abs "abs" All "all" Any "any" Divmod "divmod" Enumerate "enumerate" Gcd "gcd" Isqrt "isqrt" Len "len"
    List "list" Max "max" Min "min" Partitions "partitions" Pow "pow" Range "range" Reversed "reversed"
    Sorted "sorted" Sum "sum" Tuple "tuple" Zip "zip"
});

spelled!(Method with lookup { BitCount "bit_count" BitLength "bit_length" Get "get" Join "join" });

/// The names of the builtin functions. A call to any other name is a call to a game or a constructor.
pub const BUILTINS: &[&str] = Builtin::NAMES;
