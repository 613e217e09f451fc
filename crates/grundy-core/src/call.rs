//! Positions as the notation writes them. Everything here prints in a form that parses back.

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter, Write};

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use crate::{Origin, Span};

/// What an expression of the notation evaluates to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Data {
    /// `None`.
    None,
    /// `True` or `False`.
    Bool(bool),
    /// An integer of any size.
    Int(BigInt),
    /// A string.
    Str(String),
    /// `[a,b]`. A `range` that is passed to a game arrives as a list.
    List(Vec<Data>),
    /// `(a,b)`.
    Tuple(Vec<Data>),
    /// `{a:b}`, in the order written and with distinct keys.
    Dict(Vec<(Data, Data)>),
    /// A call to a game or to a constructor, such as `grid(3,4)`. The registry gives it its meaning.
    Call(Box<Call>),
    /// A disjunctive sum.
    Sum(Sum),
}

/// Values that come one at a time from outside the notation. The inner error is that of one bad value, and the outer
/// one ends the stream.
pub type Stream = Box<dyn Iterator<Item = crate::Result<crate::Result<Data>>> + Send>;

impl Data {
    /// The kind of value with its article, for messages.
    pub fn kind(&self) -> &'static str {
        match self {
            Data::None => "None",
            Data::Bool(_) => "a boolean",
            Data::Int(_) => "an integer",
            Data::Str(_) => "a string",
            Data::List(_) => "a list",
            Data::Tuple(_) => "a tuple",
            Data::Dict(_) => "a dict",
            Data::Call(_) => "a call",
            Data::Sum(_) => "a sum of positions",
        }
    }
}

/// One argument of a call. Where it was typed plays no part in equality.
#[derive(Clone, Debug, Eq)]
pub struct Arg {
    /// The keyword, if it was given as `name=value`.
    pub keyword: Option<Cow<'static, str>>,
    /// Its value.
    pub data: Data,
    /// Where it was typed.
    pub span: Span,
}

impl PartialEq for Arg {
    fn eq(&self, other: &Self) -> bool {
        (&self.keyword, &self.data) == (&other.keyword, &other.data)
    }
}

/// A name with its arguments, such as `imark(20,S=[1],D=[2,3])`. An argument is an integer, a boolean, a string,
/// a call, or a vector or a pair of those.
#[derive(Clone, Debug, Eq)]
pub struct Call {
    /// The game or constructor.
    pub name: Cow<'static, str>,
    /// The arguments.
    pub args: Vec<Arg>,
    /// Where the whole call was typed. It starts with the name.
    pub span: Span,
    /// What it means beyond its text.
    pub origin: Origin,
}

/// Two calls are equal if they print alike.
impl PartialEq for Call {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.args) == (&other.name, &other.args)
    }
}

impl Call {
    /// A call with positional arguments.
    pub fn new<T: Into<Data>>(name: &'static str, args: impl IntoIterator<Item = T>) -> Self {
        let arg = |data: T| Arg { keyword: None, data: data.into(), span: Span::default() };
        Self::typed(name.into(), args.into_iter().map(arg).collect(), Span::default())
    }

    /// A call as it was typed.
    pub fn typed(name: Cow<'static, str>, args: Vec<Arg>, span: Span) -> Self {
        Self { name, args, span, origin: Origin::Notation }
    }

    /// The same call, whose meaning comes from there.
    pub fn with_origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// The same call with one more positional argument, which may be of another type than the others.
    pub fn and(mut self, data: impl Into<Data>) -> Self {
        let place = self.args.partition_point(|arg| arg.keyword.is_none());
        self.args.insert(place, Arg { keyword: None, data: data.into(), span: Span::default() });
        self
    }

    /// The same call with one more keyword argument.
    pub fn with(mut self, keyword: &'static str, data: impl Into<Data>) -> Self {
        self.args.push(Arg { keyword: Some(keyword.into()), data: data.into(), span: Span::default() });
        self
    }
}

/// Some copies of one position: `3*kayles(7)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    /// How many. It may be 0, so that the call is still checked.
    pub copies: BigUint,
    /// The position.
    pub call: Call,
}

impl From<Call> for Term {
    fn from(call: Call) -> Self {
        Self { copies: BigUint::one(), call }
    }
}

/// A disjunctive sum, in the order written. The empty sum is written `0`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sum(pub Vec<Term>);

impl Sum {
    /// The sum as an argument, in the form that it parses back to.
    pub fn into_data(mut self) -> Data {
        match &self.0[..] {
            [] => 0.into(),
            [only] if only.copies.is_one() => self.0.remove(0).call.into(),
            _ => Data::Sum(self),
        }
    }
}

impl From<Call> for Sum {
    fn from(call: Call) -> Self {
        Self(vec![call.into()])
    }
}

impl FromIterator<Call> for Sum {
    fn from_iter<I: IntoIterator<Item = Call>>(calls: I) -> Self {
        Self(calls.into_iter().map(Term::from).collect())
    }
}

macro_rules! data_from_integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Data {
            fn from(n: $integer) -> Self {
                Data::Int(n.into())
            }
        }
    )*};
}
data_from_integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize BigUint BigInt);

impl From<bool> for Data {
    fn from(truth: bool) -> Self {
        Data::Bool(truth)
    }
}

impl From<String> for Data {
    fn from(text: String) -> Self {
        Data::Str(text)
    }
}

impl From<&str> for Data {
    fn from(text: &str) -> Self {
        Data::Str(text.to_owned())
    }
}

impl From<Call> for Data {
    fn from(call: Call) -> Self {
        Data::Call(Box::new(call))
    }
}

impl From<Sum> for Data {
    fn from(sum: Sum) -> Self {
        Data::Sum(sum)
    }
}

impl<T: Into<Data>> From<Vec<T>> for Data {
    fn from(items: Vec<T>) -> Self {
        Data::List(items.into_iter().map(Into::into).collect())
    }
}

impl<A: Into<Data>, B: Into<Data>> From<(A, B)> for Data {
    fn from((a, b): (A, B)) -> Self {
        Data::Tuple(vec![a.into(), b.into()])
    }
}

/// A position's text, cut short if it is long.
pub fn brief(position: &impl Display) -> String {
    let text = position.to_string();
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

fn join<T: Display>(f: &mut Formatter<'_>, items: impl IntoIterator<Item = T>, between: &str) -> fmt::Result {
    items.into_iter().enumerate().try_for_each(|(i, item)| {
        f.write_str(if i == 0 { "" } else { between })?;
        item.fmt(f)
    })
}

fn quote(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('"')?;
    for c in text.chars() {
        match c {
            '"' | '\\' => write!(f, "\\{c}")?,
            c if c.is_control() => write!(f, "\\x{:02x}", u32::from(c))?,
            c => f.write_char(c)?,
        }
    }
    f.write_char('"')
}

impl Display for Data {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Data::None => f.write_str("None"),
            Data::Bool(truth) => f.write_str(if *truth { "True" } else { "False" }),
            Data::Int(n) => write!(f, "{n}"),
            Data::Str(text) => quote(f, text),
            Data::List(items) => write!(f, "[{}]", fmt::from_fn(|f| join(f, items, ","))),
            Data::Tuple(items) if items.len() == 1 => write!(f, "({},)", items[0]),
            Data::Tuple(items) => write!(f, "({})", fmt::from_fn(|f| join(f, items, ","))),
            Data::Dict(pairs) => {
                let pairs = || pairs.iter().map(|(k, v)| fmt::from_fn(move |f| write!(f, "{k}:{v}")));
                write!(f, "{{{}}}", fmt::from_fn(|f| join(f, pairs(), ",")))
            }
            Data::Call(call) => write!(f, "{call}"),
            Data::Sum(sum) => write!(f, "{sum}"),
        }
    }
}

impl Display for Arg {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.keyword {
            Some(keyword) => write!(f, "{keyword}={}", self.data),
            None => write!(f, "{}", self.data),
        }
    }
}

impl Display for Call {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.name, fmt::from_fn(|f| join(f, &self.args, ",")))
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.copies.is_one() { self.call.fmt(f) } else { write!(f, "{}*{}", self.copies, self.call) }
    }
}

impl Display for Sum {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() { f.write_str("0") } else { join(f, &self.0, " + ") }
    }
}
