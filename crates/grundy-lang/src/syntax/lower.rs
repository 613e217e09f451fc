//! Ruff's tree to ours: bounds the depth, flattens chains and resolves names.

use std::collections::{HashMap, HashSet};

use grundy_core::{Error, Result, Span};
use ruff_python_ast::{self as py, Expr};

use super::subset::{comparison, number, operator, unary, unsupported};
use super::{Constants, Source};
use crate::ast::{
    Arguments, Builtin, Clause, Comprehension, Item, Keyword, Kind, Link, Method, Node, Target, Tree,
};
use crate::limits::{MAX_NESTING, too_nested};
use crate::value::Value;

pub fn lower<'a>(source: Source<'a>, expr: &'a Expr, constants: &'a Constants) -> Result<Tree> {
    let mut lowering = Lowering {
        source,
        constants,
        depth: 0,
        slots: 0,
        scopes: Vec::new(),
        free: Vec::new(),
        places: HashMap::new(),
    };
    let root = lowering.node(expr)?;
    Ok(Tree { root, free: lowering.free, definitions: None })
}

struct Lowering<'a> {
    source: Source<'a>,
    constants: &'a Constants,
    depth: usize,
    slots: usize,
    /// The variables of the enclosing comprehensions, innermost last.
    scopes: Vec<HashMap<&'a str, usize>>,
    free: Vec<(String, Span)>,
    /// The place of each name in `free`.
    places: HashMap<&'a str, usize>,
}

impl<'a> Lowering<'a> {
    fn nested<T>(&mut self, expr: &Expr, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let result = if self.depth > MAX_NESTING {
            Err(too_nested())
        } else {
            // Chains of calls and subscripts are shallow to the parser, so the scan set nothing aside.
            stacker::maybe_grow(64 << 10, 1 << 20, || lower(self))
        };
        self.depth -= 1;
        result.map_err(|error| error.at(self.source.span(expr)))
    }

    fn node(&mut self, expr: &'a Expr) -> Result<Node> {
        let mut span = self.source.span(expr);
        // A call's span starts with its name, even in `(nim)(3)`.
        if let Expr::Call(call) = expr
            && let Expr::Name(name) = &*call.func
        {
            span.start = self.source.span(name).start;
        }
        Ok(Node { kind: self.nested(expr, |this| this.kind(expr))?, span })
    }

    fn boxed(&mut self, expr: &'a Expr) -> Result<Box<Node>> {
        self.node(expr).map(Box::new)
    }

    fn optional(&mut self, expr: Option<&'a Expr>) -> Result<Option<Node>> {
        expr.map(|expr| self.node(expr)).transpose()
    }

    fn each<E, T>(&mut self, all: &'a [E], lower: impl Fn(&mut Self, &'a E) -> Result<T>) -> Result<Vec<T>> {
        let mut lowered = Vec::with_capacity(all.len());
        for one in all {
            lowered.push(lower(self, one)?);
        }
        Ok(lowered)
    }

    fn item(&mut self, expr: &'a Expr) -> Result<Item> {
        match expr {
            Expr::Starred(starred) => Ok(Item { starred: true, node: self.node(&starred.value)? }),
            _ => Ok(Item { starred: false, node: self.node(expr)? }),
        }
    }

    fn kind(&mut self, expr: &'a Expr) -> Result<Kind> {
        Ok(match expr {
            Expr::NoneLiteral(_) => Kind::Literal(Value::None),
            Expr::BooleanLiteral(literal) => Kind::Literal(Value::Bool(literal.value)),
            Expr::StringLiteral(literal) => Kind::Literal(literal.value.to_str().into()),
            Expr::NumberLiteral(literal) => {
                Kind::Literal(number(&literal.value, self.source.slice(expr))?.into())
            }
            Expr::Name(name) => self.name(name),
            Expr::UnaryOp(e) => Kind::Unary(unary(e.op), self.boxed(&e.operand)?),
            Expr::BinOp(_) => self.chain(expr)?,
            Expr::Compare(e) => self.compare(e)?,
            Expr::BoolOp(e) if e.op.is_and() => Kind::And(self.each(&e.values, Self::node)?),
            Expr::BoolOp(e) => Kind::Or(self.each(&e.values, Self::node)?),
            Expr::If(e) => {
                Kind::If(Box::new([self.node(&e.test)?, self.node(&e.body)?, self.node(&e.orelse)?]))
            }
            Expr::List(e) => Kind::List(self.each(&e.elts, Self::item)?),
            Expr::Tuple(e) => Kind::Tuple(self.each(&e.elts, Self::item)?),
            Expr::Dict(e) => Kind::Dict(self.each(&e.items, |this, item| {
                Ok((this.optional(item.key.as_ref())?, this.node(&item.value)?))
            })?),
            Expr::ListComp(e) => Kind::ListComprehension(self.comprehension(None, &e.elt, &e.generators)?),
            Expr::Generator(e) => Kind::Generator(self.comprehension(None, &e.elt, &e.generators)?),
            Expr::DictComp(py::ExprDictComp { key: Some(key), value, generators, .. }) => {
                Kind::DictComprehension(self.comprehension(Some(key), value, generators)?)
            }
            Expr::Subscript(e) => self.subscript(e)?,
            Expr::Call(e) => self.call(e)?,
            _ => return Err(unsupported(expr)),
        })
    }

    fn local(&self, name: &str) -> Option<usize> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name).copied())
    }

    fn name(&mut self, name: &'a py::ExprName) -> Kind {
        if let Some(slot) = self.local(&name.id) {
            return Kind::Local(slot);
        } else if let Some(value) = self.constants.get(name.id.as_str()) {
            return Kind::Literal(value.clone());
        }
        let span = self.source.span(name);
        let place = *self.places.entry(&name.id).or_insert_with(|| {
            self.free.push((name.id.to_string(), span));
            self.free.len() - 1
        });
        // Conditions and clauses are lowered before the text on their left.
        if span.start < self.free[place].1.start {
            self.free[place].1 = span;
        }
        Kind::Free(place)
    }

    fn chain(&mut self, mut first: &'a Expr) -> Result<Kind> {
        let mut spine = Vec::new();
        while let Expr::BinOp(operation) = first {
            spine.push(operation);
            first = &operation.left;
        }
        let first = self.boxed(first)?;
        let mut links = Vec::with_capacity(spine.len());
        for operation in spine.into_iter().rev() {
            let span = self.source.span(operation);
            let operator = operator(operation.op).map_err(|error| error.at(span))?;
            links.push(Link { operator, right: self.node(&operation.right)?, span });
        }
        Ok(Kind::Chain(first, links))
    }

    fn compare(&mut self, compare: &'a py::ExprCompare) -> Result<Kind> {
        let first = self.boxed(&compare.left)?;
        let mut rest = Vec::new();
        let mut left = &*compare.left;
        for (&op, right) in compare.ops.iter().zip(&compare.comparators) {
            let is_identity = matches!(op, py::CmpOp::Is | py::CmpOp::IsNot);
            if is_identity && !left.is_none_literal_expr() && !right.is_none_literal_expr() {
                return Err(Error::input("`is` compares only with None").with_hint("write `==` or `!=`"));
            }
            rest.push((comparison(op), self.node(right)?));
            left = right;
        }
        Ok(Kind::Compare(first, rest))
    }

    fn subscript(&mut self, subscript: &'a py::ExprSubscript) -> Result<Kind> {
        let value = self.boxed(&subscript.value)?;
        let Expr::Slice(slice) = &*subscript.slice else {
            return Ok(Kind::Index(value, self.boxed(&subscript.slice)?));
        };
        let mut bound = |bound: &'a Option<Box<Expr>>| self.optional(bound.as_deref());
        Ok(Kind::Slice(value, Box::new([bound(&slice.lower)?, bound(&slice.upper)?, bound(&slice.step)?])))
    }

    fn call(&mut self, call: &'a py::ExprCall) -> Result<Kind> {
        match &*call.func {
            Expr::Name(name) if self.local(&name.id).is_none() => match Builtin::named(&name.id) {
                Some(builtin) => {
                    // Said here, or the function after `key=` would be reported as an unknown name.
                    if let Some(key) = call.arguments.find_keyword("key") {
                        let error = Error::input(format!("`{builtin}` takes no `key` in the notation"));
                        return Err(error.at(self.source.span(key)));
                    }
                    Ok(Kind::Builtin(builtin, self.arguments(&call.arguments)?))
                }
                None if matches!(&*name.id, "set" | "frozenset")
                    && let [Expr::Set(set)] = &*call.arguments.args =>
                {
                    let node = Node {
                        kind: Kind::List(self.each(&set.elts, Self::item)?),
                        span: self.source.span(set),
                    };
                    let arguments =
                        Arguments { positional: vec![Item { starred: false, node }], keywords: Vec::new() };
                    Ok(Kind::Call(name.id.as_str().into(), Box::new(arguments)))
                }
                None => Ok(Kind::Call(name.id.as_str().into(), self.arguments(&call.arguments)?)),
            },
            Expr::Attribute(attribute) if let Some(method) = Method::named(&attribute.attr) => {
                Ok(Kind::Method(method, self.boxed(&attribute.value)?, self.arguments(&call.arguments)?))
            }
            other => {
                let span = self.node(other)?.span;
                let error = Error::input("only the name of a game or a function can be called");
                Err(error
                    .with_hint("if this is a product or a sum, an operator is missing after it")
                    .at(span))
            }
        }
    }

    fn arguments(&mut self, arguments: &'a py::Arguments) -> Result<Box<Arguments>> {
        let positional = self.each(&arguments.args, Self::item)?;
        let keywords = self.each(&arguments.keywords, |this, keyword| {
            let name = keyword.arg.as_ref().map(|name| name.to_string());
            Ok(Keyword { name, value: this.node(&keyword.value)?, span: this.source.span(keyword) })
        })?;
        let mut seen = HashSet::new();
        for keyword in &keywords {
            if let Some(name) = keyword.name.as_ref().filter(|&name| !seen.insert(name)) {
                return Err(Error::input(format!("the argument `{name}` is given twice")).at(keyword.span));
            }
        }
        Ok(Box::new(Arguments { positional, keywords }))
    }

    /// As in Python, the first iterable is outside the scope, and the rest sees every clause's variables.
    fn comprehension(
        &mut self,
        key: Option<&'a Expr>,
        value: &'a Expr,
        generators: &'a [py::Comprehension],
    ) -> Result<Box<Comprehension>> {
        let mut outermost = self.optional(generators.first().map(|generator| &generator.iter))?;
        let (first_slot, mut scope, mut targets) = (self.slots, HashMap::new(), Vec::new());
        for generator in generators {
            if generator.is_async {
                return Err(
                    Error::input("`async` is not part of the notation").at(self.source.span(generator))
                );
            }
            targets.push(self.target(&generator.target, &mut scope)?);
        }
        let slots = first_slot..self.slots;
        self.scopes.push(scope);
        let mut clauses = Vec::new();
        for (generator, target) in generators.iter().zip(targets) {
            let iterable = outermost.take().map_or_else(|| self.node(&generator.iter), Ok)?;
            clauses.push(Clause { target, iterable, conditions: self.each(&generator.ifs, Self::node)? });
        }
        let element = match (self.optional(key)?, self.node(value)?) {
            (None, value) => value,
            (Some(key), value) => Node {
                span: Span { start: key.span.start, end: value.span.end },
                kind: Kind::Tuple([key, value].map(|node| Item { starred: false, node }).into()),
            },
        };
        self.scopes.pop();
        Ok(Box::new(Comprehension { element, clauses, slots }))
    }

    fn target(&mut self, expr: &'a Expr, scope: &mut HashMap<&'a str, usize>) -> Result<Target> {
        self.nested(expr, |this| match expr {
            Expr::Name(name) => Ok(Target::Slot(*scope.entry(&name.id).or_insert_with(|| {
                this.slots += 1;
                this.slots - 1
            }))),
            Expr::Tuple(py::ExprTuple { elts, .. }) | Expr::List(py::ExprList { elts, .. }) => {
                let targets = elts.iter().map(|part| this.target(part, scope)).collect::<Result<_>>()?;
                Ok(Target::Unpack(targets, this.source.span(expr)))
            }
            _ => Err(Error::input("expected a name or a tuple of names after `for`")),
        })
    }
}
