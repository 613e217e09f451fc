//! Frozen dataclasses and named tuples. Each becomes a function that takes its fields, and each of its methods a function
//! of the top level, under a name that no code can spell.

use grundy_core::{Error, Result, Span};
use ruff_python_ast::{self as py, Expr as E, Stmt as S};

use super::expressions::plain;
use super::{Lowering, outside};
use crate::script::{Action, Constant, Expr, Function, Kind, Record, Stmt};

const KINDS: &str = "write `@dataclass(frozen=True)` above it, or make it a `NamedTuple`";

/// The last word of `a` or `b.a`.
fn word(expr: &E) -> Option<&str> {
    match expr {
        E::Name(name) => Some(&name.id),
        E::Attribute(attribute) => Some(&attribute.attr),
        _ => None,
    }
}

fn text(expr: &E) -> Option<&str> {
    expr.as_string_literal_expr().map(|text| text.value.to_str())
}

fn elements(expr: &E) -> Option<&[E]> {
    if let E::List(py::ExprList { elts, .. }) | E::Tuple(py::ExprTuple { elts, .. }) = expr {
        Some(elts)
    } else {
        None
    }
}

fn kind_of(class: &py::StmtClassDef) -> Option<Record> {
    match (&class.decorator_list[..], class.bases(), class.keywords()) {
        ([], [base], []) if word(base) == Some("NamedTuple") => {
            Some(Record { is_tuple: true, is_ordered: true })
        }
        ([py::Decorator { expression: E::Call(call), .. }], [], [])
            if word(&call.func) == Some("dataclass") =>
        {
            let flag = |keyword: &py::Keyword| {
                Some((keyword.arg.as_ref()?.to_string(), keyword.value.as_boolean_literal_expr()?.value))
            };
            let flags: Vec<_> = call.arguments.keywords.iter().map(flag).collect::<Option<_>>()?;
            let is_plain = |(name, is_on): &(String, bool)| {
                matches!((&**name, is_on), ("frozen" | "eq" | "init" | "repr", true) | ("order" | "slots", _))
            };
            let has = |name: &str| flags.contains(&(name.into(), true));
            (flags.iter().all(is_plain) && has("frozen"))
                .then(|| Record { is_tuple: false, is_ordered: has("order") })
        }
        _ => None,
    }
}

impl Lowering<'_> {
    pub fn class(&mut self, class: &py::StmtClassDef) -> Result<Vec<Action>> {
        let span = self.source.span(&class.name);
        let record = kind_of(class).ok_or_else(|| outside("other classes are", KINDS).at(span))?;
        if self.scopes.function().is_some() {
            return Err(
                outside("a class within a function is", "move it to the top level of the file").at(span)
            );
        }
        let mut function =
            Function { name: class.name.to_string(), span, record: Some(record), ..Function::default() };
        let (mut actions, mut defaults, mut members) = (Vec::new(), Vec::new(), Vec::new());
        for statement in &class.body {
            match statement {
                S::AnnAssign(py::StmtAnnAssign { target, annotation, value, .. })
                    if let E::Name(name) = &**target
                        && !["ClassVar", "InitVar", "KW_ONLY"]
                            .iter()
                            .any(|word| self.source.slice(&**annotation).contains(word)) =>
                {
                    defaults.extend(
                        value
                            .as_deref()
                            .map(|value| self.expr(value))
                            .transpose()?
                            .map(|value| (function.locals.len(), value)),
                    );
                    function.locals.push(name.id.to_string());
                }
                S::FunctionDef(method) if !method.is_async && !method.name.starts_with('_') => {
                    let is_property = match &method.decorator_list[..] {
                        [] => false,
                        [only] if word(&only.expression) == Some("property") => true,
                        _ => {
                            return Err(outside("this decorator of a method is", "write a plain function")
                                .at(self.source.span(&method.name)));
                        }
                    };
                    let (name, span) =
                        (function.member_name(&method.name, is_property), self.source.span(&method.name));
                    let kind = self.closure(&name, span, Some(&method.parameters), |this| {
                        this.statements(&method.body)
                    })?;
                    actions.push(self.bind(&name, Expr { kind, span }));
                    members.push(name);
                }
                S::Pass(_) => {}
                S::Expr(docstring) if text(&docstring.value).is_some() => {}
                _ => {
                    let hint = "a class has fields with type hints, methods and properties, and no name with `_` in front";
                    return Err(outside("this in a class is", hint).at(self.source.span(statement)));
                }
            }
        }
        actions.push(self.maker(function, defaults, &members)?);
        Ok(actions)
    }

    /// `Point = namedtuple("Point", "x y")`, if that is what the statement is.
    pub fn named_tuple(&mut self, statement: &py::StmtAssign) -> Result<Option<Action>> {
        let ([E::Name(name)], E::Call(call), None) =
            (&statement.targets[..], &*statement.value, self.scopes.function())
        else {
            return Ok(None);
        };
        let is_hidden = self.source.text.contains("def namedtuple");
        let ([_, fields], Some("namedtuple"), false) =
            (&call.arguments.args[..], word(&call.func), is_hidden)
        else {
            return Ok(None);
        };
        let fields: Option<Vec<&str>> = match text(fields) {
            Some(all) => Some(all.split([',', ' ', '\n', '\t']).filter(|field| !field.is_empty()).collect()),
            None => elements(fields).and_then(|all| all.iter().map(text).collect()),
        };
        let given = match &call.arguments.keywords[..] {
            [] => Some(&[][..]),
            [only] if only.arg.as_ref().is_some_and(|name| name == "defaults") => elements(&only.value),
            _ => None,
        };
        let Some((fields, given)) = fields.zip(given).filter(|(fields, given)| given.len() <= fields.len())
        else {
            return Ok(None);
        };
        let defaults = (fields.len() - given.len()..)
            .zip(given)
            .map(|(slot, value)| Ok((slot, self.expr(value)?)))
            .collect::<Result<_>>()?;
        let function = Function {
            name: name.id.to_string(),
            span: self.source.span(name),
            locals: fields.into_iter().map(String::from).collect(),
            record: Some(Record { is_tuple: true, is_ordered: true }),
            ..Function::default()
        };
        self.maker(function, defaults, &[]).map(Some)
    }

    fn maker(
        &mut self,
        mut function: Function,
        defaults: Vec<(usize, Expr)>,
        members: &[String],
    ) -> Result<Action> {
        let (name, fields, span) = (function.name.clone(), function.locals.clone(), function.span);
        if fields.iter().collect::<std::collections::HashSet<_>>().len() < fields.len() {
            return Err(Error::input("two fields have one name").at(span));
        } else if self.script.functions.iter().any(|other| other.record.is_some() && other.name == name) {
            return Err(outside("a second class of one name is", "give it another").at(span));
        }
        (function.positional, function.params) = (fields.len(), fields.len());
        let number = Expr { kind: Kind::Constant(Constant::Int(self.script.functions.len() as i64)), span };
        let number = self.function(function, false, |this| {
            let mut read = |name: &String, span: Span| Expr {
                kind: Kind::Name(this.scopes.read(name, this.script)),
                span,
            };
            let fields = Expr {
                kind: Kind::Tuple(fields.iter().map(|field| plain(read(field, span))).collect()),
                span,
            };
            // These are never run. They show any reader of the tree what a record leads to.
            let uses = Vec::from_iter(members.iter().map(|member| Action::Eval(read(member, span))));
            let made = Action::Return(this.library("_record", [number, fields], span));
            Ok([made].into_iter().chain(uses).map(|kind| Stmt { kind, span }).collect())
        })?;
        Ok(self.bind(&name, Expr { kind: Kind::Function(number, defaults), span }))
    }
}
