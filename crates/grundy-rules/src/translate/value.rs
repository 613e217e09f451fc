//! A value that may depend on the unknowns.

use std::cell::Cell;
use std::rc::Rc;

use grundy_lang::script::Script;
use grundy_logic::{Formula, Part, Term, Var};
use num_bigint::BigInt;

use super::{Live, Translator};
use crate::interpret::{Value, is_same};

#[derive(Clone)]
pub enum Symbol {
    /// That of a variable that has not been set.
    Unset,
    /// It changes from round to round of a loop, in a way that is not followed.
    Carried,
    Known(Value),
    Number(Term),
    Truth(Formula),
    /// The logarithm of a power of two, plus a constant: what `bit_length` gives.
    Length(Term, i64),
    /// A constant times the square of a term, which only `isqrt` takes.
    Square(Term, BigInt),
    Tuple(Rc<[Symbol]>),
    /// The number of a list of the state.
    List(u32),
    /// Its start, its stop and its step. The stop may be a length.
    Range(Term, Rc<Symbol>, i64),
    /// The first where the condition holds, and the second elsewhere.
    Either(Formula, Rc<[Symbol; 2]>),
    Closure(Rc<Closure>),
    /// A function and its first argument.
    Method(Rc<[Symbol; 2]>),
    Iterator(Rc<Lazy>),
    Position(Rc<[Part]>),
}

/// One call of a function.
pub struct Frame {
    pub number: u32,
    pub function: usize,
    /// The call of the function around it.
    pub outer: Option<Rc<Frame>>,
    pub depth: usize,
}

impl Frame {
    pub fn top(script: &Script) -> Self {
        Self { number: 0, function: script.tops[1], outer: None, depth: 0 }
    }
}

pub struct Closure {
    pub function: usize,
    pub defaults: Vec<(usize, Symbol)>,
    pub outer: Option<Rc<Frame>>,
}

/// An iterator. It is run where it is used, so it can be used only once, and not within a later loop.
pub struct Lazy {
    pub source: Source,
    pub in_loop: u32,
    pub is_used: Cell<bool>,
}

pub enum Source {
    Generator(Rc<Closure>, Vec<Symbol>),
    /// One that the interpreter has just made.
    Known(Value),
    Items(Symbol),
    /// With the entries that a list had at the time, since its length is fixed then.
    Reversed(Symbol, Option<Rc<Vec<Entry>>>),
    Zip(Vec<Symbol>),
    Product(Vec<Symbol>),
}

/// An item of a list, for each value of the choices at which the guard holds.
#[derive(Clone)]
pub struct Entry {
    pub choices: Vec<Var>,
    pub guard: Formula,
    pub item: Symbol,
}

impl From<Symbol> for Entry {
    fn from(item: Symbol) -> Self {
        Self { choices: Vec::new(), guard: Formula::TRUE, item }
    }
}

#[derive(Clone)]
pub enum List {
    Whole(Rc<Vec<Entry>>),
    /// Within a loop that changes it, what this round has added.
    Tail(Rc<Vec<Entry>>),
    Lost,
}

impl Entry {
    pub fn is(&self, other: &Self) -> bool {
        self.choices == other.choices && self.guard == other.guard && self.item.is(&other.item)
    }
}

impl List {
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (List::Whole(a), List::Whole(b)) | (List::Tail(a), List::Tail(b)) => {
                Rc::ptr_eq(a, b) || a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.is(b))
            }
            _ => matches!((self, other), (List::Lost, List::Lost)),
        }
    }
}

impl Symbol {
    pub const NONE: Self = Symbol::Known(Value::None);

    pub fn int(number: impl Into<BigInt>) -> Self {
        Symbol::Known(Value::big(number.into()))
    }

    pub fn truth(formula: Formula) -> Self {
        formula.constant().map_or(Symbol::Truth(formula), |truth| Symbol::Known(Value::Bool(truth)))
    }

    pub fn tuple(items: Vec<Symbol>) -> Self {
        let known: Option<Vec<Value>> = items.iter().map(|item| item.known().cloned()).collect();
        known.map_or_else(|| Symbol::Tuple(items.into()), |values| Symbol::Known(Value::tuple(values)))
    }

    pub fn known(&self) -> Option<&Value> {
        if let Symbol::Known(value) = self { Some(value) } else { None }
    }

    /// Whether the two are sure to be the same.
    pub fn is(&self, other: &Self) -> bool {
        use Symbol::*;
        let all = |a: &[Symbol], b: &[Symbol]| {
            std::ptr::eq(a, b) || a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is(b))
        };
        match (self, other) {
            (Known(Value::Float(a)), Known(Value::Float(b))) => a.to_bits() == b.to_bits(),
            (Known(a), Known(b)) => a.kind() == b.kind() && is_same(a, b),
            (Number(a), Number(b)) => a == b,
            (Truth(a), Truth(b)) => a == b,
            (Length(a, x), Length(b, y)) => (a, x) == (b, y),
            (Square(a, x), Square(b, y)) => (a, x) == (b, y),
            (Tuple(a), Tuple(b)) => all(a, b),
            (List(a), List(b)) => a == b,
            (Range(a, p, x), Range(b, q, y)) => (a, x) == (b, y) && p.is(q),
            (Either(x, a), Either(y, b)) => x == y && Rc::ptr_eq(a, b),
            (Closure(a), Closure(b)) => Rc::ptr_eq(a, b),
            (Method(a), Method(b)) => Rc::ptr_eq(a, b),
            (Iterator(a), Iterator(b)) => Rc::ptr_eq(a, b),
            (Position(a), Position(b)) => a == b,
            _ => matches!((self, other), (Unset, Unset) | (Carried, Carried)),
        }
    }

    /// The name of its Python type. An unknown number may be a `bool` too.
    pub fn kind(&self) -> &'static str {
        match self {
            Symbol::Known(value) => value.kind(),
            Symbol::Number(_) | Symbol::Length(..) | Symbol::Square(..) => "int",
            Symbol::Truth(_) => "bool",
            Symbol::Tuple(_) => "tuple",
            Symbol::List(_) => "list",
            Symbol::Range(..) => "range",
            Symbol::Closure(_) | Symbol::Method(_) => "function",
            Symbol::Iterator(_) => "generator",
            Symbol::Position(_) => "position",
            Symbol::Unset | Symbol::Carried | Symbol::Either(..) => "several types",
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.kind(), "int" | "bool")
    }

    /// Whether it is a list, or holds one.
    pub fn has_list(&self) -> bool {
        match self {
            Symbol::Tuple(items) => items.iter().any(Symbol::has_list),
            Symbol::Either(_, cases) => cases.iter().any(Symbol::has_list),
            _ => matches!(self, Symbol::List(_)),
        }
    }
}

impl Translator<'_, '_, '_> {
    /// The term of a plain integer.
    pub fn term(&mut self, symbol: &Symbol) -> Option<Term> {
        match symbol {
            Symbol::Known(value) => value.integer().ok().map(|number| self.logic().number(number)),
            Symbol::Number(term) => Some(*term),
            Symbol::Truth(formula) => Some(self.logic().indicator(*formula)),
            _ => None,
        }
    }

    /// A term that is sure to be an `int`.
    pub fn integer(&mut self, term: Term) -> Symbol {
        self.logic().constant(term).cloned().map_or(Symbol::Number(term), Symbol::int)
    }

    /// The items of a tuple.
    pub fn fields(symbol: &Symbol) -> Option<Vec<Symbol>> {
        match symbol {
            Symbol::Tuple(items) => Some(items.to_vec()),
            Symbol::Known(Value::Tuple(items)) => Some(items.iter().cloned().map(Symbol::Known).collect()),
            _ => None,
        }
    }

    /// `yes` where the condition holds, and `no` elsewhere.
    pub fn choose(&mut self, condition: Formula, yes: &Symbol, no: &Symbol) -> Symbol {
        let truth = |symbol: &Symbol| match symbol {
            Symbol::Known(Value::Bool(truth)) => Some(Formula::of(*truth)),
            Symbol::Truth(formula) => Some(*formula),
            _ => None,
        };
        match (yes, no) {
            _ if condition == Formula::TRUE || yes.is(no) => yes.clone(),
            _ if condition == Formula::FALSE => no.clone(),
            (Symbol::Carried, _) | (_, Symbol::Carried) => Symbol::Carried,
            _ if let Some((yes, no)) = truth(yes).zip(truth(no)) => {
                Symbol::truth(self.logic().either(condition, yes, no))
            }
            _ if let Some((yes, no)) = self.term(yes).zip(self.term(no)) => {
                Symbol::Number(self.logic().choose(condition, yes, no))
            }
            _ if let Some((yes, no)) =
                Self::fields(yes).zip(Self::fields(no)).filter(|(a, b)| a.len() == b.len()) =>
            {
                Symbol::tuple(yes.iter().zip(&no).map(|(yes, no)| self.choose(condition, yes, no)).collect())
            }
            _ => Symbol::Either(condition, Rc::new([yes.clone(), no.clone()])),
        }
    }

    /// The value with a term in the place of a variable.
    pub fn substitute(&mut self, symbol: &Symbol, var: Var, by: Term) -> Live<Symbol> {
        self.spend(1)?;
        let mut term = |term: Term| self.shared.logic.substitute_in(term, var, by);
        Ok(match symbol {
            Symbol::Unset | Symbol::Known(_) | Symbol::List(_) => symbol.clone(),
            Symbol::Number(own) => Symbol::Number(term(*own)),
            Symbol::Length(power, offset) => Symbol::Length(term(*power), *offset),
            Symbol::Square(own, times) => Symbol::Square(term(*own), times.clone()),
            Symbol::Range(start, stop, step) => {
                Symbol::Range(term(*start), Rc::new(self.substitute(stop, var, by)?), *step)
            }
            Symbol::Position(parts) => {
                let part = |part: &Part| Part {
                    arguments: part.arguments.iter().map(|&own| term(own)).collect(),
                    ..*part
                };
                Symbol::Position(parts.iter().map(part).collect())
            }
            Symbol::Truth(formula) => Symbol::truth(self.logic().substitute(*formula, var, by)),
            Symbol::Tuple(items) => {
                Symbol::tuple(items.iter().map(|item| self.substitute(item, var, by)).collect::<Live<_>>()?)
            }
            Symbol::Either(condition, cases) => {
                let [yes, no] = [self.substitute(&cases[0], var, by)?, self.substitute(&cases[1], var, by)?];
                let condition = self.logic().substitute(*condition, var, by);
                self.choose(condition, &yes, &no)
            }
            Symbol::Carried | Symbol::Closure(_) | Symbol::Method(_) | Symbol::Iterator(_) => Symbol::Carried,
        })
    }
}
