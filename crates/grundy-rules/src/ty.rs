//! The types of compiled values. Every value is one word, and a wider type never changes that word.

use std::rc::Rc;

use crate::key::{Reader, Tag, Token};

/// Where integers may be boxed, the others are at least minus this and below it.
pub const SMALL: i64 = 1 << 62;

/// Products of two integers below this need no check.
const MODEST: i64 = 1 << 31;

/// Levels of containers.
pub const MAX_LEVELS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub enum Ty {
    /// No value has been seen.
    Never,
    None,
    /// With its value, if that is known.
    Bool(Option<bool>),
    Verdict(Option<bool>),
    /// An integer from the first to the second.
    Int(i64, i64),
    /// A small integer, or a boxed one of any size.
    Big,
    /// Never a nan.
    Float,
    Str,
    /// A tuple, a list, a set or a frozenset.
    Seq(Tag, Rc<Ty>),
    /// A tuple of a known length.
    Record(Rc<[Ty]>),
    /// Its keys and its values.
    Dict(Rc<[Ty; 2]>),
    /// A tuple of the start, the stop and the step.
    Range,
    /// A sum of positions, or the number 0.
    Sum,
    /// A position, a graph or a group, as the bytes that it has in a key.
    Packed,
    /// While a function is compiled, what a container holds that can be changed through any of its names.
    Cell(usize),
    /// Values whose words cannot be told apart.
    Mixed,
}

pub const LETTER: Ty = Ty::Int(0, char::MAX as i64);

impl Ty {
    pub fn seq(tag: Tag, item: Ty) -> Self {
        Ty::Seq(tag, Rc::new(item))
    }

    pub fn parts(&self) -> &[Ty] {
        match self {
            Ty::Seq(_, item) => std::slice::from_ref(item),
            Ty::Record(fields) => fields,
            Ty::Dict(both) => &both[..],
            _ => &[],
        }
    }

    pub fn map(&self, mut change: impl FnMut(&Ty) -> Ty) -> Ty {
        match self {
            Ty::Seq(tag, item) => Ty::seq(*tag, change(item)),
            Ty::Record(fields) => Ty::Record(fields.iter().map(change).collect()),
            Ty::Dict(both) => Ty::Dict(Rc::new(both.each_ref().map(change))),
            _ => self.clone(),
        }
    }

    /// Whether it or any part of it passes the test.
    pub fn has(&self, test: &impl Fn(&Ty) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.has(test))
    }

    /// The kind of a string or a sequence.
    pub fn tag(&self) -> Tag {
        match self {
            Ty::Str => Tag::Str,
            Ty::Seq(tag, _) => *tag,
            _ => Tag::Tuple,
        }
    }

    pub fn is_mutable(&self) -> bool {
        matches!(self, Ty::Seq(Tag::List | Tag::Set, _) | Ty::Dict(_))
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Ty::Bool(_) | Ty::Int(..) | Ty::Big)
    }

    /// Whether two values are equal, and in order, exactly as their words are.
    pub fn is_plain(&self) -> bool {
        matches!(self, Ty::Bool(_) | Ty::Int(..) | Ty::Never)
    }

    /// The type of the member at a place of a string or a sequence.
    pub fn member(&self, place: usize) -> &Ty {
        match self {
            Ty::Record(fields) => &fields[place],
            _ => self.parts().first().unwrap_or(&LETTER),
        }
    }

    /// The name of the Python type.
    pub fn kind(&self) -> &'static str {
        match self {
            Ty::None => "None",
            Ty::Bool(_) => "bool",
            Ty::Verdict(_) => "verdict",
            Ty::Int(..) | Ty::Big => "int",
            Ty::Float => "float",
            Ty::Str => "str",
            Ty::Seq(Tag::List, _) => "list",
            Ty::Seq(Tag::Set, _) => "set",
            Ty::Seq(Tag::Frozen, _) => "frozenset",
            Ty::Seq(..) | Ty::Record(_) => "tuple",
            Ty::Dict(_) => "dict",
            Ty::Range => "range",
            Ty::Sum => "position",
            Ty::Packed => "graph, group or position",
            Ty::Never | Ty::Cell(_) | Ty::Mixed => "several types",
        }
    }

    /// The least type that holds both. `cells` is told of any two cells that must become one.
    pub fn join(&self, other: &Ty, cells: &mut impl FnMut(usize, usize)) -> Ty {
        match (self, other) {
            (Ty::Never, one) | (one, Ty::Never) => one.clone(),
            _ if self == other => self.clone(),
            (Ty::Bool(_), Ty::Bool(_)) => Ty::Bool(None),
            (Ty::Verdict(_), Ty::Verdict(_)) => Ty::Verdict(None),
            (&Ty::Int(a, b), &Ty::Int(c, d)) => Ty::Int(a.min(c), b.max(d)),
            (Ty::Int(..), Ty::Big) | (Ty::Big, Ty::Int(..)) => Ty::Big,
            (Ty::Int(0, 0), Ty::Sum) | (Ty::Sum, Ty::Int(0, 0)) => Ty::Sum,
            (&Ty::Cell(a), &Ty::Cell(b)) => {
                cells(a, b);
                self.clone()
            }
            (Ty::Record(a), Ty::Record(b)) if a.len() == b.len() => {
                Ty::Record(a.iter().zip(b.iter()).map(|(a, b)| a.join(b, cells)).collect())
            }
            (Ty::Dict(a), Ty::Dict(b)) => {
                Ty::Dict(Rc::new([a[0].join(&b[0], cells), a[1].join(&b[1], cells)]))
            }
            (Ty::Seq(..) | Ty::Record(_), Ty::Seq(..) | Ty::Record(_)) if self.kind() == other.kind() => {
                Ty::seq(
                    self.tag(),
                    self.parts()
                        .iter()
                        .chain(other.parts())
                        .fold(Ty::Never, |all, part| all.join(part, cells)),
                )
            }
            _ => Ty::Mixed,
        }
    }

    /// The same, for types that have no cells.
    pub fn or(&self, other: &Ty) -> Ty {
        self.join(other, &mut |_, _| unreachable!("a cell outside the compiler"))
    }

    /// One of a few wider types, so that a type that keeps growing soon stops.
    pub fn rounded(&self, boxing: bool, levels: usize) -> Ty {
        match *self {
            Ty::Bool(_) => Ty::Bool(None),
            Ty::Int(low, high) if boxing && (low < -MODEST || high > MODEST) => Ty::Big,
            Ty::Int(low, high) => Ty::Int(
                [0, -MODEST, i64::MIN].into_iter().find(|&end| end <= low).unwrap_or(i64::MIN),
                if high <= MODEST { MODEST } else { i64::MAX },
            ),
            _ if levels == 0 && !self.parts().is_empty() => Ty::Mixed,
            _ => self.map(|part| part.rounded(boxing, levels - 1)),
        }
    }

    /// The type of the next packed value.
    pub fn read(reader: &mut Reader) -> Ty {
        match reader.token() {
            Token::Int(n) if (-SMALL..SMALL).contains(&n) => Ty::Int(n, n),
            Token::Int(_) | Token::Big(_) => Ty::Big,
            Token::Float(x) => {
                if x.is_nan() {
                    Ty::Mixed
                } else {
                    Ty::Float
                }
            }
            Token::None => Ty::None,
            Token::Object => {
                (0..3).for_each(|_| _ = Ty::read(reader));
                Ty::Mixed
            }
            Token::Bool(truth) => Ty::Bool(Some(truth)),
            Token::Many(Tag::Dict, len) => {
                let entry = |both: [Ty; 2], _| both.map(|ty| ty.or(&Ty::read(reader)));
                Ty::Dict(Rc::new((0..len).fold([Ty::Never, Ty::Never], entry)))
            }
            Token::Many(Tag::Sum, len) => {
                (0..len).for_each(|_| _ = (reader.token(), reader.bytes()));
                Ty::Packed
            }
            Token::Many(tag, len) => {
                let (mut all, mut fields) = (Ty::Never, Vec::new());
                for _ in 0..len {
                    let field = Ty::read(reader);
                    all = all.or(&field);
                    fields.extend((len <= 16).then_some(field));
                }
                match tag {
                    Tag::Str => Ty::Str,
                    Tag::Range => Ty::Mixed,
                    Tag::Tuple if len <= 16 && all.has(&|ty| *ty == Ty::Mixed) => Ty::Record(fields.into()),
                    _ => Ty::seq(tag, all),
                }
            }
        }
    }
}
