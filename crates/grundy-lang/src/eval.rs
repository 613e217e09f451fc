//! The walk over the tree. Each kind of node has its own function, which keeps the stack frames small.

use std::collections::HashSet;
use std::ops::Range;

use grundy_core::{Arg, Call, Data, Error, Result, Span, Sum};

use crate::ast::{
    Arguments, BUILTINS, Comparison, Comprehension, Item, Keyword, Kind, Link, Node, Tree, Unary,
};
use crate::convert::{self, ARG, TERM};
use crate::iter::Lazy;
use crate::limits::Meter;
use crate::value::{Dict, Seq, Value, text_size};
use crate::{compare, nearest, operators, subscript, syntax};

/// The variables of one evaluation. It allocates nothing while they are all free names with small values.
#[derive(Default)]
pub struct Frame {
    locals: Vec<Option<Value>>,
    /// Free names whose values are too costly to convert at each use.
    imported: Vec<Option<Value>>,
}

impl Frame {
    pub fn unbind(&mut self, slots: Range<usize>) {
        if self.locals.len() < slots.end {
            self.locals.resize(slots.end, None);
        }
        self.locals[slots].fill(None);
    }

    pub fn bind(&mut self, slot: usize, value: Value) {
        self.locals[slot] = Some(value);
    }
}

pub struct Machine<'t, 'm> {
    pub tree: &'t Tree,
    pub names: &'m [(&'m str, Data)],
    pub frame: &'m mut Frame,
    pub meter: &'m mut Meter<'t>,
}

impl<'t> Machine<'t, '_> {
    pub fn eval(&mut self, node: &'t Node) -> Result<Value> {
        let value = self.meter.step(1).and_then(|()| match &node.kind {
            Kind::Literal(value) => Ok(value.clone()),
            Kind::Free(place) => self.free(*place),
            Kind::Local(slot) => self.local(*slot),
            Kind::Unary(operator, operand) => self.unary(*operator, operand),
            Kind::Chain(first, links) => self.chain(first, links),
            Kind::Compare(first, rest) => self.compare(first, rest).map(Value::Bool),
            Kind::And(operands) => self.first_that_is(false, operands),
            Kind::Or(operands) => self.first_that_is(true, operands),
            Kind::If(parts) => {
                self.holds(&parts[0]).and_then(|yes| self.eval(&parts[if yes { 1 } else { 2 }]))
            }
            Kind::List(items) => self.display(items, Self::eval).map(Seq::list),
            Kind::Tuple(items) => self.display(items, Self::eval).map(Seq::tuple),
            Kind::Dict(entries) => self.dict(entries),
            Kind::ListComprehension(of) | Kind::Generator(of) => self.list_comprehension(of),
            Kind::DictComprehension(of) => self.dict_comprehension(of),
            Kind::Index(value, index) => self.index(value, index),
            Kind::Slice(value, bounds) => self.slice(value, bounds),
            Kind::Builtin(builtin, arguments) => {
                self.builtin(*builtin, arguments).and_then(|it| self.force(it))
            }
            Kind::Method(method, receiver, arguments) => self.method(*method, receiver, arguments),
            Kind::Call(name, arguments) => {
                self.call(name, arguments, node.span).and_then(|call| self.called(call))
            }
        });
        value.map_err(|error| error.at(node.span))
    }

    pub fn holds(&mut self, node: &'t Node) -> Result<bool> {
        self.eval(node)?.truth().map_err(|error| error.at(node.span))
    }

    pub fn position(&mut self, node: &'t Node) -> Result<Sum> {
        match &node.kind {
            // The usual point of a table, built with no value in between.
            Kind::Call(name, arguments) => self.call(name, arguments, node.span).map(Sum::from),
            Kind::Free(place) if self.given(*place).is_none() => {
                let name = &self.tree.free[*place].0;
                Err(Error::input(format!("`{name}` is a name, not a position"))
                    .with_hint(format!("a game takes its arguments in brackets, as in `{name}(...)`")))
            }
            _ => convert::export_position(self.term(node)?, self.meter),
        }
    }

    fn given(&self, place: usize) -> Option<usize> {
        let wanted = &self.tree.free[place].0;
        self.names.iter().position(|(name, _)| name == wanted)
    }

    fn free(&mut self, place: usize) -> Result<Value> {
        if let Some(Some(value)) = self.frame.imported.get(place) {
            return Ok(value.clone());
        }
        let Some(given) = self.given(place) else {
            return Err(unknown_name(&self.tree.free[place].0, self.names.iter().map(|(name, _)| *name)));
        };
        let value = convert::import(&self.names[given].1, self.meter)?;
        if value.weight().size > 1 {
            self.frame.imported.resize(self.tree.free.len(), None);
            self.frame.imported[place] = Some(value.clone());
        }
        Ok(value)
    }

    fn local(&self, slot: usize) -> Result<Value> {
        self.frame.locals[slot]
            .clone()
            .ok_or_else(|| Error::input("this name is used before its `for` sets it"))
    }

    fn unary(&mut self, operator: Unary, operand: &'t Node) -> Result<Value> {
        operators::unary(operator, &self.eval(operand)?, self.meter)
    }

    fn chain(&mut self, first: &'t Node, links: &'t [Link]) -> Result<Value> {
        let mut value = self.eval(first)?;
        for link in links {
            let right = self.eval(&link.right)?;
            value =
                operators::binary(value, link.operator, right, self.meter).map_err(|e| e.at(link.span))?;
        }
        Ok(value)
    }

    fn compare(&mut self, first: &'t Node, rest: &'t [(Comparison, Node)]) -> Result<bool> {
        let mut left = self.eval(first)?;
        if let [(comparison @ (Comparison::In | Comparison::NotIn), container)] = rest {
            return Ok(self.contains(container, &left)? == (*comparison == Comparison::In));
        }
        for (comparison, right) in rest {
            let right = self.eval(right)?;
            if !compare::holds(&left, *comparison, &right, self.meter)? {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    fn contains(&mut self, container: &'t Node, item: &Value) -> Result<bool> {
        match self.lazy(container)? {
            Lazy::Value(container) => compare::contains(&container, item, self.meter),
            Lazy::Iter(mut iter) => {
                while let Some(member) = self.next(&mut iter)? {
                    if compare::equal(item, &member, self.meter)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }

    /// The first operand with the given truth, or else the last, whose truth is not asked.
    fn first_that_is(&mut self, truth: bool, operands: &'t [Node]) -> Result<Value> {
        let (decisive, last) = operands.split_at(operands.len() - 1);
        for operand in decisive {
            let value = self.eval(operand)?;
            if value.truth().map_err(|error| error.at(operand.span))? == truth {
                return Ok(value);
            }
        }
        self.eval(&last[0])
    }

    pub fn display(
        &mut self,
        items: &'t [Item],
        member: fn(&mut Self, &'t Node) -> Result<Value>,
    ) -> Result<Seq> {
        let mut seq = Seq::new(items.len(), self.meter)?;
        for Item { starred, node } in items {
            if *starred {
                let iter = self.iterate(node)?;
                self.extend(&mut seq, iter).map_err(|error| error.at(node.span))?;
            } else {
                seq.push(member(self, node)?, self.meter)?;
            }
        }
        Ok(seq)
    }

    fn dict(&mut self, entries: &'t [(Option<Node>, Node)]) -> Result<Value> {
        let mut flat = Seq::new(2 * entries.len(), self.meter)?;
        for (key, node) in entries {
            if let Some(key) = key {
                flat.push(self.eval(key)?, self.meter)?;
                flat.push(self.eval(node)?, self.meter)?;
                continue;
            }
            match self.eval(node)? {
                Value::Dict(dict) => {
                    let mut parts = dict.entries.iter().flat_map(|(key, value)| [key, value]);
                    parts.try_for_each(|part| flat.push(part.clone(), self.meter))?;
                }
                other => return Err(other.is_not("a dict after `**`").at(node.span)),
            }
        }
        Dict::of(flat, self.meter)
    }

    fn list_comprehension(&mut self, of: &'t Comprehension) -> Result<Value> {
        let items = self.generator(of)?;
        self.collect(items).map(Seq::list)
    }

    fn dict_comprehension(&mut self, of: &'t Comprehension) -> Result<Value> {
        let mut pairs = self.generator(of)?;
        let mut flat = Seq::new(pairs.at_least(), self.meter)?;
        while let Some(pair) = self.next(&mut pairs)? {
            self.extend(&mut flat, Lazy::Value(pair).into_iter()?)?;
        }
        Dict::of(flat, self.meter)
    }

    fn index(&mut self, value: &'t Node, index: &'t Node) -> Result<Value> {
        subscript::index(&self.eval(value)?, &self.eval(index)?, self.meter)
    }

    fn slice(&mut self, value: &'t Node, nodes: &'t [Option<Node>; 3]) -> Result<Value> {
        let value = self.eval(value)?;
        let mut bounds = [None, None, None];
        for (bound, node) in bounds.iter_mut().zip(nodes) {
            let Some(node) = node else { continue };
            *bound = match self.eval(node)? {
                Value::None => None,
                given => Some(given.int().map_err(|error| error.at(node.span))?),
            };
        }
        subscript::slice(&value, bounds, self.meter)
    }

    pub fn call(&mut self, name: &str, arguments: &'t Arguments, span: Span) -> Result<Call> {
        let Arguments { positional, keywords } = arguments;
        self.meter.build(TERM + text_size(name.len()) + ARG * (positional.len() + keywords.len()))?;
        let mut args = Vec::with_capacity(positional.len() + keywords.len());
        for Item { starred, node } in positional {
            if *starred {
                self.spread(node, &mut args).map_err(|error| error.at(node.span))?;
            } else {
                let data =
                    convert::export(self.passed(node)?, self.meter).map_err(|error| error.at(node.span))?;
                args.push(Arg { keyword: None, data, span: node.span });
            }
        }
        if !keywords.is_empty() {
            for (keyword, value, span) in self.keywords_by(keywords, Self::passed)? {
                let data = convert::export(value, self.meter).map_err(|error| error.at(span))?;
                args.push(Arg { keyword: Some(keyword.into()), data, span });
            }
        }
        Ok(Call::typed(name.to_owned().into(), args, span))
    }

    fn spread(&mut self, node: &'t Node, args: &mut Vec<Arg>) -> Result<()> {
        let mut iter = self.iterate(node)?;
        self.meter.afford(iter.at_least().saturating_mul(ARG + 1))?;
        while let Some(item) = self.next(&mut iter)? {
            self.meter.build(ARG + 1)?;
            args.push(Arg { keyword: None, data: convert::export(item, self.meter)?, span: node.span });
        }
        Ok(())
    }

    /// The keyword arguments, with `**` unpacked and no name twice.
    pub fn keywords(&mut self, keywords: &'t [Keyword]) -> Result<Vec<(String, Value, Span)>> {
        self.keywords_by(keywords, Self::eval)
    }

    fn keywords_by(
        &mut self,
        keywords: &'t [Keyword],
        given: fn(&mut Self, &'t Node) -> Result<Value>,
    ) -> Result<Vec<(String, Value, Span)>> {
        let mut all = Vec::with_capacity(keywords.len());
        for Keyword { name, value, span } in keywords {
            match (name, if name.is_some() { given(self, value) } else { self.eval(value) }?) {
                (Some(name), value) => {
                    self.meter.build(text_size(name.len()))?;
                    all.push((name.clone(), value, *span));
                }
                (None, Value::Dict(dict)) => {
                    for (key, value) in &dict.entries {
                        let name = self.keyword_from(key).map_err(|error| error.at(*span))?;
                        all.push((name, value.clone(), *span));
                    }
                }
                (None, other) => return Err(other.is_not("a dict after `**`").at(*span)),
            }
        }
        // Names that are written out were checked when they were parsed.
        if keywords.iter().any(|keyword| keyword.name.is_none()) {
            let mut seen = HashSet::new();
            if let Some((name, _, span)) = all.iter().find(|(name, ..)| !seen.insert(name)) {
                return Err(Error::input(format!("the argument `{name}` is given twice")).at(*span));
            }
        }
        Ok(all)
    }

    fn keyword_from(&mut self, key: &Value) -> Result<String> {
        self.meter.build(ARG + key.weight().size)?;
        self.meter.read(64 * key.weight().size)?;
        match key {
            Value::Str(name) if syntax::is_name(name) => Ok(name.to_string()),
            _ => Err(Error::input("the keys after `**` must be strings that are names")),
        }
    }
}

/// Suggests what a name that has no value may have been meant to be.
pub fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    if BUILTINS.contains(&name) {
        return Some(format!("`{name}` is a function, so it needs arguments in brackets"));
    }
    let constant = ["True", "False", "None"].into_iter().find(|constant| constant.eq_ignore_ascii_case(name));
    constant.or_else(|| nearest(name, known)).map(|near| format!("did you mean `{near}`?"))
}

#[cold]
fn unknown_name<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let hint = suggestion(name, known).unwrap_or_else(|| {
        format!("give a number, or write \"{name}\" for a string or `{name}(...)` for a game")
    });
    Error::input(format!("the name `{name}` has no value")).with_hint(hint)
}
