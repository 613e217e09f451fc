//! Ruff's expressions to ours.

use grundy_core::{Error, Result, Span};
use ruff_python_ast::{self as py, Expr as E};

use super::{Lowering, outside};
use crate::int::Int;
use crate::script::{Action, Constant, Expr, Function, Item, Kind, Module, Operator, Stmt};
use crate::syntax::subset::{comparison, unary};

pub fn operator(op: py::Operator) -> Result<Operator> {
    let found = Operator::ALL.into_iter().find(|operator| operator.sign() == op.as_str());
    found.ok_or_else(|| outside("`@` is", "there are no matrices"))
}

pub fn plain(expr: Expr) -> Item {
    Item { starred: false, expr }
}

pub fn call<const N: usize>(function: Expr, arguments: [Expr; N], span: Span) -> Expr {
    Expr { kind: Kind::Call(Box::new(function), arguments.map(plain).into(), Vec::new()), span }
}

fn text(text: &str, span: Span) -> Expr {
    Expr { kind: Kind::Constant(Constant::Str(text.into())), span }
}

/// Whether the source of a string has an escape from `\ud800` to `\udfff`.
fn has_surrogate(source: &str) -> bool {
    let is_one = |rest: &str| {
        rest.trim_start_matches("0000").get(..4).is_some_and(|hex| ("d800"..="dfff").contains(&hex))
    };
    source.to_ascii_lowercase().split("\\u").skip(1).any(is_one)
}

fn pair(key: Expr, value: Expr) -> Expr {
    let span = Span { start: key.span.start, end: value.span.end };
    Expr { kind: Kind::Tuple(vec![plain(key), plain(value)]), span }
}

impl Lowering<'_> {
    pub fn expr(&mut self, expr: &E) -> Result<Expr> {
        let span = self.source.span(expr);
        Ok(Expr { kind: self.nested(expr, |this| this.kind(expr, span))?, span })
    }

    pub fn or_none(&mut self, expr: Option<&E>, span: Span) -> Result<Expr> {
        expr.map_or(Ok(Expr { kind: Kind::Constant(Constant::None), span }), |expr| self.expr(expr))
    }

    fn boxed(&mut self, expr: &E) -> Result<Box<Expr>> {
        self.expr(expr).map(Box::new)
    }

    fn items(&mut self, items: &[E]) -> Result<Vec<Item>> {
        let item = |item: &E| match item {
            E::Starred(e) => Ok(Item { starred: true, expr: self.expr(&e.value)? }),
            _ => self.expr(item).map(plain),
        };
        items.iter().map(item).collect()
    }

    pub fn bounds(&mut self, slice: &py::ExprSlice) -> Result<Box<[Expr; 3]>> {
        let span = self.source.span(slice);
        let mut bound = |bound: &Option<Box<E>>| self.or_none(bound.as_deref(), span);
        Ok(Box::new([bound(&slice.lower)?, bound(&slice.upper)?, bound(&slice.step)?]))
    }

    pub fn library<const N: usize>(&mut self, name: &str, arguments: [Expr; N], span: Span) -> Expr {
        call(Expr { kind: Kind::Name(self.scopes.library(name, self.script)), span }, arguments, span)
    }

    /// Calls the library with a tuple.
    fn gather(&mut self, name: &str, items: Vec<Item>, span: Span) -> Kind {
        self.library(name, [Expr { kind: Kind::Tuple(items), span }], span).kind
    }

    pub fn attribute(&mut self, of: Expr, name: &str) -> Result<Kind> {
        if name.starts_with('_')
            && !self.scopes.in_library
            && !["_asdict", "_fields", "_replace"].contains(&name)
        {
            return Err(outside(&format!("the attribute `{name}` is"), "a rule file can only compute"));
        }
        let known = &mut self.script.attributes;
        let index = known.iter().position(|known| known == name).unwrap_or_else(|| {
            known.push(name.into());
            known.len() - 1
        });
        Ok(Kind::Attribute(Box::new(of), index))
    }

    fn kind(&mut self, expr: &E, span: Span) -> Result<Kind> {
        Ok(match expr {
            E::NoneLiteral(_) => Kind::Constant(Constant::None),
            E::EllipsisLiteral(_) => Kind::Constant(Constant::Module(Module::Typing)),
            E::BooleanLiteral(e) => Kind::Constant(Constant::Bool(e.value)),
            // The parser puts U+FFFD in the place of each.
            E::StringLiteral(e)
                if e.value.to_str().contains('\u{fffd}') && has_surrogate(self.source.slice(expr)) =>
            {
                return Err(outside(
                    "surrogates are",
                    "write the character itself, or `\\U` and eight digits",
                ));
            }
            E::StringLiteral(e) => text(e.value.to_str(), span).kind,
            E::NumberLiteral(e) => Kind::Constant(match &e.value {
                py::Number::Int(_) => match Int::parse(self.source.slice(expr))? {
                    Int::Small(n) => Constant::Int(n),
                    big => Constant::Big(big.into()),
                },
                py::Number::Float(x) => Constant::Float(*x),
                py::Number::Complex { .. } => {
                    return Err(outside("complex numbers are", "use a pair of integers"));
                }
            }),
            E::Name(e) => Kind::Name(self.scopes.read(&e.id, self.script)),
            E::Named(e) => {
                let name =
                    e.target.as_name_expr().ok_or_else(|| Error::input("expected a name before `:=`"))?;
                Kind::Named(self.scopes.write_outside(&name.id, self.script), self.boxed(&e.value)?)
            }
            E::UnaryOp(e) => Kind::Unary(unary(e.op), self.boxed(&e.operand)?),
            E::BinOp(e) => {
                Kind::Binary(operator(e.op)?, Box::new([self.expr(&e.left)?, self.expr(&e.right)?]))
            }
            E::Compare(e) => {
                let first = self.boxed(&e.left)?;
                let rest = e
                    .ops
                    .iter()
                    .zip(&e.comparators)
                    .map(|(&op, right)| Ok((comparison(op), self.expr(right)?)));
                Kind::Compare(first, rest.collect::<Result<_>>()?)
            }
            E::BoolOp(e) => {
                Kind::FirstThatIs(e.op.is_or(), e.values.iter().map(|e| self.expr(e)).collect::<Result<_>>()?)
            }
            E::If(e) => Kind::If(Box::new([self.expr(&e.test)?, self.expr(&e.body)?, self.expr(&e.orelse)?])),
            E::Tuple(e) => Kind::Tuple(self.items(&e.elts)?),
            E::List(py::ExprList { elts, .. }) | E::Set(py::ExprSet { elts, .. }) => {
                let items = self.items(elts)?;
                self.gather(if expr.is_list_expr() { "list" } else { "set" }, items, span)
            }
            E::Dict(e) => self.dict(e, span)?,
            E::Generator(e) => self.comprehension(None, &e.elt, &e.generators, false, span)?.kind,
            E::ListComp(py::ExprListComp { elt, generators, .. })
            | E::SetComp(py::ExprSetComp { elt, generators, .. }) => {
                let items = self.comprehension(None, elt, generators, true, span)?;
                self.library(if expr.is_list_comp_expr() { "list" } else { "set" }, [items], span).kind
            }
            E::DictComp(py::ExprDictComp { key: Some(key), value, generators, .. }) => {
                let pairs = self.comprehension(Some(key), value, generators, true, span)?;
                self.library("dict", [pairs], span).kind
            }
            E::Subscript(e) => match &*e.slice {
                E::Slice(slice) => Kind::Slice(self.boxed(&e.value)?, self.bounds(slice)?),
                index => Kind::Index(Box::new([self.expr(&e.value)?, self.expr(index)?])),
            },
            E::Attribute(e) => self.expr(&e.value).and_then(|of| self.attribute(of, &e.attr))?,
            E::Call(e) => {
                let (function, positional) = (self.boxed(&e.func)?, self.items(&e.arguments.args)?);
                let keyword = |keyword: &py::Keyword| {
                    Ok((keyword.arg.as_ref().map(ToString::to_string), self.expr(&keyword.value)?))
                };
                Kind::Call(
                    function,
                    positional,
                    e.arguments.keywords.iter().map(keyword).collect::<Result<_>>()?,
                )
            }
            E::Lambda(e) => self.closure("<lambda>", span, e.parameters.as_deref(), |this| {
                Ok(vec![Stmt { kind: Action::Return(this.expr(&e.body)?), span }])
            })?,
            E::FString(e) => {
                let mut pieces = Vec::new();
                for part in &e.value {
                    match part {
                        py::FStringPart::Literal(literal) => pieces.push(plain(text(&literal.value, span))),
                        py::FStringPart::FString(part) => pieces.extend(self.pieces(&part.elements, span)?),
                    }
                }
                self.gather("_concatenate", pieces, span)
            }
            E::Yield(_) | E::YieldFrom(_) => {
                return Err(outside("`yield` inside an expression is", "give it a line of its own"));
            }
            E::BytesLiteral(_) => {
                return Err(outside("byte strings are", "drop the `b`, or write `bytes([1, 2])`"));
            }
            E::Starred(_) => {
                return Err(Error::input("`*` can unpack only in a call, a list, a set or a tuple"));
            }
            _ => return Err(outside("this is", "the manual's page on rule files lists what there is")),
        })
    }

    fn dict(&mut self, dict: &py::ExprDict, span: Span) -> Result<Kind> {
        let mut items = Vec::new();
        for item in &dict.items {
            let (key, value) =
                (item.key.as_ref().map(|key| self.expr(key)).transpose()?, self.expr(&item.value)?);
            items.push(match key {
                Some(key) => plain(pair(key, value)),
                None => Item { starred: true, expr: self.library("dict_items", [value], span) },
            });
        }
        Ok(self.gather("dict", items, span))
    }

    fn pieces(&mut self, elements: &py::InterpolatedStringElements, span: Span) -> Result<Vec<Item>> {
        let mut pieces = Vec::new();
        for element in elements {
            let field = match element {
                py::InterpolatedStringElement::Interpolation(field) => field,
                py::InterpolatedStringElement::Literal(literal) => {
                    pieces.push(plain(text(&literal.value, span)));
                    continue;
                }
            };
            let (mut value, mut conversion) = (self.expr(&field.expression)?, field.conversion.to_char());
            if let Some(debug) = &field.debug_text {
                pieces.push(plain(text(debug.as_str(), span)));
                conversion = conversion.or(field.format_spec.is_none().then_some('r'));
            }
            if let Some(conversion) = conversion {
                let name = match conversion {
                    's' => "str",
                    'a' => "ascii",
                    _ => "repr",
                };
                value = self.library(name, [value], span);
            }
            let spec = field
                .format_spec
                .as_ref()
                .map(|spec| self.nested(field, |this| this.pieces(&spec.elements, span)));
            let spec =
                Expr { kind: self.gather("_concatenate", spec.transpose()?.unwrap_or_default(), span), span };
            pieces.push(plain(self.library("format", [value, spec], span)));
        }
        Ok(pieces)
    }

    /// As in Python, it is a generator function that is called with its first iterable.
    fn comprehension(
        &mut self,
        key: Option<&E>,
        value: &E,
        clauses: &[py::Comprehension],
        is_display: bool,
        span: Span,
    ) -> Result<Expr> {
        const SOURCE: &str = ".0";
        let first = self.expr(&clauses[0].iter)?;
        let (name, locals) = ("<comprehension>".into(), vec![SOURCE.into()]);
        let function = Function {
            name,
            span,
            locals,
            positional: 1,
            params: 1,
            is_generator: true,
            is_display,
            ..Function::default()
        };
        let function = self.function(function, true, |this| {
            if clauses.iter().map(|clause| 1 + clause.ifs.len()).sum::<usize>() + this.depth
                > crate::limits::MAX_NESTING
            {
                return Err(Error::input("this comprehension has too many clauses"));
            }
            let element = match key {
                Some(key) => pair(this.expr(key)?, this.expr(value)?),
                None => this.expr(value)?,
            };
            let (mut inner, nothing) =
                (Stmt { span: element.span, kind: Action::Yield(element) }, this.block(Vec::new()));
            for (place, clause) in clauses.iter().enumerate().rev() {
                let span = this.source.span(clause);
                if clause.is_async {
                    return Err(outside("`async` is", "write a plain function").at(span));
                }
                for condition in clause.ifs.iter().rev() {
                    inner = Stmt {
                        kind: Action::If(this.expr(condition)?, this.block(vec![inner]), nothing),
                        span,
                    };
                }
                let source = match place {
                    0 => Expr { kind: Kind::Name(this.scopes.read(SOURCE, this.script)), span: first.span },
                    _ => this.expr(&clause.iter)?,
                };
                let kind =
                    Action::For(this.target(&clause.target)?, source, this.block(vec![inner]), nothing);
                inner = Stmt { kind, span };
            }
            Ok(vec![inner])
        })?;
        Ok(call(Expr { kind: Kind::Function(function, Vec::new()), span }, [first], span))
    }
}
