//! Iteration, one item at a time.
//!
//! An iterator is never a value: a generator is lazy where something loops over it directly, and is a
//! list anywhere else. So iterators nest no deeper than the text does.

use std::sync::Arc;

use grundy_core::{Error, Result};

use crate::ast::{Comprehension, Kind, Node, Operator, Target};
use crate::eval::Machine;
use crate::int::Int;
use crate::partitions::Partitions;
use crate::range::Range;
use crate::value::{Dict, Seq, Value};

pub enum Iter<'t> {
    Seq(Arc<Seq>, usize),
    Keys(Arc<Dict>, usize),
    /// A string and a byte offset.
    Chars(Arc<String>, usize),
    Range(Range),
    Partitions(Partitions),
    Zip(Vec<Iter<'t>>),
    Enumerate(Box<Iter<'t>>, Int),
    /// The loops that are open, outermost first.
    Generator(&'t Comprehension, Vec<Iter<'t>>),
}

/// What an expression gives to a consumer that can take its items one at a time.
pub enum Lazy<'t> {
    Value(Value),
    Iter(Iter<'t>),
}

impl<'t> Lazy<'t> {
    pub fn into_iter(self) -> Result<Iter<'t>> {
        Ok(match self {
            Lazy::Iter(iter) => iter,
            Lazy::Value(Value::List(seq) | Value::Tuple(seq)) => Iter::Seq(seq, 0),
            Lazy::Value(Value::Dict(dict)) => Iter::Keys(dict, 0),
            Lazy::Value(Value::Str(text)) => Iter::Chars(text, 0),
            Lazy::Value(Value::Range(range)) => Iter::Range(Arc::unwrap_or_clone(range)),
            Lazy::Value(value) => {
                return Err(value.is_not("something to loop over, such as a list or a range"));
            }
        })
    }
}

impl Iter<'_> {
    /// A lower bound on the items left, so that a huge list is refused before any of it is built.
    pub fn at_least(&self) -> usize {
        match self {
            Iter::Seq(seq, next) => seq.items().len() - next,
            Iter::Range(range) => range.len.clamped(),
            Iter::Zip(parts) => parts.iter().map(Iter::at_least).min().unwrap_or(0),
            Iter::Enumerate(inner, _) => inner.at_least(),
            Iter::Generator(Comprehension { clauses, .. }, loops) => match (&clauses[..], &loops[..]) {
                ([clause], [only]) if clause.conditions.is_empty() => only.at_least(),
                _ => 0,
            },
            Iter::Keys(..) | Iter::Chars(..) | Iter::Partitions(_) => 0,
        }
    }
}

impl<'t> Machine<'t, '_> {
    pub fn lazy(&mut self, node: &'t Node) -> Result<Lazy<'t>> {
        let lazy = match &node.kind {
            Kind::Generator(comprehension) => self.generator(comprehension).map(Lazy::Iter),
            Kind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments),
            _ => self.eval(node).map(Lazy::Value),
        };
        lazy.map_err(|error| error.at(node.span))
    }

    pub fn iterate(&mut self, node: &'t Node) -> Result<Iter<'t>> {
        self.lazy(node)?.into_iter().map_err(|error| error.at(node.span))
    }

    pub fn force(&mut self, lazy: Lazy<'t>) -> Result<Value> {
        match lazy {
            Lazy::Value(value) => Ok(value),
            Lazy::Iter(iter) => self.collect(iter).map(Seq::list),
        }
    }

    pub fn collect(&mut self, iter: Iter<'t>) -> Result<Seq> {
        let mut seq = Seq::new(iter.at_least(), self.meter)?;
        self.extend(&mut seq, iter)?;
        Ok(seq)
    }

    pub fn extend(&mut self, seq: &mut Seq, mut iter: Iter<'t>) -> Result<()> {
        self.meter.afford(iter.at_least())?;
        while let Some(item) = self.next(&mut iter)? {
            seq.push(item, self.meter)?;
        }
        Ok(())
    }

    pub fn generator(&mut self, comprehension: &'t Comprehension) -> Result<Iter<'t>> {
        self.meter.read(4 + comprehension.slots.len())?;
        self.frame.unbind(comprehension.slots.clone());
        Ok(Iter::Generator(comprehension, vec![self.iterate(&comprehension.clauses[0].iterable)?]))
    }

    pub fn next(&mut self, iter: &mut Iter<'t>) -> Result<Option<Value>> {
        self.meter.step(1)?;
        match iter {
            Iter::Range(range) => Ok(range.pop(self.meter)?.map(Value::Int)),
            Iter::Seq(seq, next) => Ok(seq.items().get(*next).inspect(|_| *next += 1).cloned()),
            Iter::Keys(dict, next) => {
                Ok(dict.entries.get_index(*next).inspect(|_| *next += 1).map(|e| e.0.clone()))
            }
            Iter::Chars(text, next) => {
                let c = text[*next..].chars().next().inspect(|c| *next += c.len_utf8());
                c.map(|c| Value::text(c.into(), self.meter)).transpose()
            }
            Iter::Partitions(partitions) => {
                let Some(parts) = partitions.next() else { return Ok(None) };
                Ok(Some(Seq::of(parts.into_iter().map(|part| Value::Int(part.into())), self.meter)?.list()))
            }
            Iter::Zip(parts) => self.next_zipped(parts),
            Iter::Enumerate(inner, count) => self.next_counted(inner, count),
            Iter::Generator(comprehension, loops) => self.next_generated(comprehension, loops),
        }
    }

    fn next_zipped(&mut self, parts: &mut [Iter<'t>]) -> Result<Option<Value>> {
        let mut row = Seq::new(parts.len(), self.meter)?;
        for part in parts.iter_mut() {
            let Some(item) = self.next(part)? else { return Ok(None) };
            row.push(item, self.meter)?;
        }
        Ok((!parts.is_empty()).then(|| row.tuple()))
    }

    fn next_counted(&mut self, inner: &mut Iter<'t>, count: &mut Int) -> Result<Option<Value>> {
        let Some(item) = self.next(inner)? else { return Ok(None) };
        let pair = Seq::of([count.clone().into(), item], self.meter)?;
        *count = count.apply(Operator::Add, &Int::ONE, self.meter)?;
        Ok(Some(pair.tuple()))
    }

    fn next_generated(&mut self, of: &'t Comprehension, loops: &mut Vec<Iter<'t>>) -> Result<Option<Value>> {
        'items: while let Some(innermost) = loops.last_mut() {
            let Some(item) = self.next(innermost)? else {
                loops.pop();
                continue;
            };
            let clause = &of.clauses[loops.len() - 1];
            self.bind(&clause.target, item)?;
            for condition in &clause.conditions {
                if !self.holds(condition)? {
                    continue 'items;
                }
            }
            match of.clauses.get(loops.len()) {
                Some(inner) => loops.push(self.iterate(&inner.iterable)?),
                None => return self.eval(&of.element).map(Some),
            }
        }
        Ok(None)
    }

    fn bind(&mut self, target: &Target, value: Value) -> Result<()> {
        match target {
            Target::Slot(slot) => {
                self.frame.bind(*slot, value);
                Ok(())
            }
            Target::Unpack(targets, span) => self.unpack(targets, value).map_err(|error| error.at(*span)),
        }
    }

    fn unpack(&mut self, targets: &[Target], value: Value) -> Result<()> {
        let wrong = |found: &str| Error::input(format!("cannot unpack {found} into {} names", targets.len()));
        let kind = value.kind();
        let mut iter = Lazy::Value(value).into_iter().map_err(|_| wrong(kind))?;
        for target in targets {
            let item = self.next(&mut iter)?.ok_or_else(|| wrong(&format!("{kind} with too few items")))?;
            self.bind(target, item)?;
        }
        self.next(&mut iter)?.map_or(Ok(()), |_| Err(wrong(&format!("{kind} with too many items"))))
    }
}
