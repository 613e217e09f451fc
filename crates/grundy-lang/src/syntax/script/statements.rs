//! Ruff's statements to ours.

use grundy_core::{Error, Result, Span};
use ruff_python_ast::{self as py, Stmt as S};

use super::{Lowering, outside};
use crate::ast::Unary;
use crate::script::{Action, Constant, ELSEWHERE, Expr, Function, Kind, Module, Stmt, Target};

fn module(name: &str) -> Result<Module> {
    match (name, Module::STANDARD.into_iter().find(|module| module.name() == name)) {
        (_, Some(module)) => Ok(module),
        ("grundy", _) => Ok(Module::Grundy),
        ("typing" | "collections.abc" | "__future__", _) => Ok(Module::Typing),
        _ => Err(Error::input(format!("a rule file cannot import `{name}`")).with_hint(format!(
            "it has {}; what only Python should run goes under `if __name__ == \"__main__\":`; {ELSEWHERE}",
            Module::STANDARD.map(Module::name).join(", ")
        ))),
    }
}

/// Whether the condition is `__name__ == "__main__"`.
fn is_main(test: &py::Expr) -> bool {
    let py::Expr::Compare(test) = test else { return false };
    let both = || [&*test.left, &test.comparators[0]].into_iter();
    *test.ops == [py::CmpOp::Eq]
        && both().any(|side| side.as_name_expr().is_some_and(|name| name.id == "__name__"))
        && both()
            .any(|side| side.as_string_literal_expr().is_some_and(|text| text.value.to_str() == "__main__"))
}

impl Lowering<'_> {
    pub fn statements(&mut self, statements: &[S]) -> Result<Vec<Stmt>> {
        let mut lowered = Vec::new();
        for statement in statements {
            let span = self.source.span(statement);
            let actions = self.nested(statement, |this| this.statement(statement, span))?;
            lowered.extend(actions.into_iter().map(|kind| Stmt { kind, span }));
        }
        Ok(lowered)
    }

    pub fn suite(&mut self, statements: &[S]) -> Result<usize> {
        self.statements(statements).map(|statements| self.block(statements))
    }

    fn loop_body(&mut self, statements: &[S]) -> Result<usize> {
        *self.scopes.loops() += 1;
        let body = self.suite(statements)?;
        *self.scopes.loops() -= 1;
        Ok(body)
    }

    pub fn bind(&mut self, name: &str, value: Expr) -> Action {
        Action::Assign(vec![Target::Name(self.scopes.write(name, self.script))], value)
    }

    fn statement(&mut self, statement: &S, span: Span) -> Result<Vec<Action>> {
        let action = match statement {
            S::Expr(s) => return Ok(self.on_its_own(&s.value, span)?.into_iter().collect()),
            S::Assign(s) if let Some(action) = self.named_tuple(s)? => action,
            S::ClassDef(s) => return self.class(s),
            S::Match(s) => return self.matching(s),
            S::Try(s) if !s.is_star => return self.attempt(s, span),
            S::Assign(s) => {
                let (mut actions, value) = self.assigned(&s.value, span)?;
                let targets = s.targets.iter().map(|target| self.target(target)).collect::<Result<_>>()?;
                actions.push(Action::Assign(targets, value));
                return Ok(actions);
            }
            S::AnnAssign(s) => {
                let target = self.target(&s.target)?;
                let Some(value) = &s.value else { return Ok(Vec::new()) };
                Action::Assign(vec![target], self.expr(value)?)
            }
            S::AugAssign(s) => Action::Update(
                self.target(&s.target)?,
                super::expressions::operator(s.op)?,
                self.expr(&s.value)?,
            ),
            S::Delete(s) => {
                return s.targets.iter().map(|target| self.target(target).map(Action::Delete)).collect();
            }
            S::If(s) if is_main(&s.test) => {
                return Ok(self.otherwise(&s.elif_else_clauses)?.into_iter().map(|s| s.kind).collect());
            }
            S::If(s) => self.branch(&s.test, &s.body, &s.elif_else_clauses)?,
            S::While(s) => {
                Action::While(self.expr(&s.test)?, self.loop_body(&s.body)?, self.suite(&s.orelse)?)
            }
            S::For(s) if !s.is_async => Action::For(
                self.target(&s.target)?,
                self.expr(&s.iter)?,
                self.loop_body(&s.body)?,
                self.suite(&s.orelse)?,
            ),
            S::Break(_) | S::Continue(_) if *self.scopes.loops() == 0 => {
                return Err(Error::input("this is not inside a loop"));
            }
            S::Break(_) => return Ok(self.jump(Action::Break, span)),
            S::Continue(_) => return Ok(self.jump(Action::Continue, span)),
            S::Return(_) if self.scopes.function().is_none() => {
                return Err(Error::input("this is not inside a function"));
            }
            S::Return(s) => {
                let value = self.or_none(s.value.as_deref(), span)?;
                return Ok(self.jump(Action::Return(value), span));
            }
            S::FunctionDef(s) if !s.is_async => self.definition(s)?,
            S::Raise(s) => self.raise(s.exc.as_deref(), span)?,
            S::Assert(s) => {
                let fails = Expr { kind: Kind::Unary(Unary::Not, Box::new(self.expr(&s.test)?)), span };
                let message = s.msg.iter().map(|message| self.expr(message)).collect::<Result<_>>()?;
                let raise = Stmt { kind: Action::Raise("AssertionError".into(), message), span };
                Action::If(fails, self.block(vec![raise]), self.block(Vec::new()))
            }
            S::Import(s) => {
                let import = |alias: &py::Alias| {
                    let value = Expr { kind: Kind::Constant(Constant::Module(module(&alias.name)?)), span };
                    let name = alias.asname.as_ref().unwrap_or(&alias.name);
                    Ok(self.bind(name.split('.').next().unwrap_or_default(), value))
                };
                return s.names.iter().map(import).collect();
            }
            S::ImportFrom(s) => return self.import_from(s),
            S::Global(py::StmtGlobal { names, .. }) | S::Nonlocal(py::StmtNonlocal { names, .. }) => {
                names.iter().for_each(|name| self.scopes.declare(name, statement.is_global_stmt(), span));
                return Ok(Vec::new());
            }
            S::Pass(_) | S::TypeAlias(_) => return Ok(Vec::new()),
            _ => {
                let (what, hint) = match statement {
                    S::Try(_) => ("`except*` is", "write `except`"),
                    S::With(_) => ("`with` is", "a rule file can only compute"),
                    _ => ("`async` is", "write a plain function"),
                };
                let line = self.source.slice(statement).lines().next().unwrap_or_default();
                return Err(outside(what, hint).at(Span { end: span.start + line.len() as u32, ..span }));
            }
        };
        Ok(vec![action])
    }

    /// The value to the right of `=`, after any steps that give it. Nothing can be sent to a generator.
    fn assigned(&mut self, value: &py::Expr, span: Span) -> Result<(Vec<Action>, Expr)> {
        const INNER: &str = ".1";
        if !matches!(value, py::Expr::Yield(_) | py::Expr::YieldFrom(_)) {
            return Ok((Vec::new(), self.expr(value)?));
        }
        let action = self.on_its_own(value, span)?;
        let Some(Action::YieldFrom(items)) = action else {
            return Ok((Vec::from_iter(action), self.or_none(None, span)?));
        };
        let items = self.library("iter", [items], span);
        let [inner, ended] =
            [(); 2].map(|()| Expr { kind: Kind::Name(self.scopes.read(INNER, self.script)), span });
        Ok((
            vec![self.bind(INNER, items), Action::YieldFrom(inner)],
            self.library("_returned", [ended], span),
        ))
    }

    fn on_its_own(&mut self, expr: &py::Expr, span: Span) -> Result<Option<Action>> {
        let action = match expr {
            py::Expr::StringLiteral(_) | py::Expr::EllipsisLiteral(_) => return Ok(None),
            py::Expr::Yield(e) => Action::Yield(self.or_none(e.value.as_deref(), span)?),
            py::Expr::YieldFrom(e) => Action::YieldFrom(self.expr(&e.value)?),
            _ => return self.expr(expr).map(|expr| Some(Action::Eval(expr))),
        };
        let function = self.scopes.function().ok_or_else(|| Error::input("this is not inside a function"))?;
        self.script.functions[function].is_generator = true;
        Ok(Some(action))
    }

    fn branch(&mut self, test: &py::Expr, body: &[S], rest: &[py::ElifElseClause]) -> Result<Action> {
        let (test, body, rest) = (self.expr(test)?, self.suite(body)?, self.otherwise(rest)?);
        Ok(Action::If(test, body, self.block(rest)))
    }

    fn otherwise(&mut self, clauses: &[py::ElifElseClause]) -> Result<Vec<Stmt>> {
        let Some((first, rest)) = clauses.split_first() else { return Ok(Vec::new()) };
        let Some(test) = &first.test else { return self.statements(&first.body) };
        let kind = self.nested(test, |this| this.branch(test, &first.body, rest))?;
        Ok(vec![Stmt { kind, span: self.source.span(test) }])
    }

    fn import_from(&mut self, import: &py::StmtImportFrom) -> Result<Vec<Action>> {
        let name =
            ".".repeat(import.level as usize) + import.module.as_ref().map_or("", |name| name.as_str());
        let from = module(&name)?;
        let one = |alias: &py::Alias| {
            if &alias.name == "*" {
                return Ok(Action::ImportAll(from));
            }
            let span = self.source.span(alias);
            let module = Expr { kind: Kind::Constant(Constant::Module(from)), span };
            let value = Expr { kind: self.attribute(module, &alias.name)?, span };
            Ok(self.bind(alias.asname.as_ref().unwrap_or(&alias.name), value))
        };
        import.names.iter().map(one).collect()
    }

    fn definition(&mut self, definition: &py::StmtFunctionDef) -> Result<Action> {
        let (name, span) = (definition.name.as_str(), self.source.span(&definition.name));
        let body = |this: &mut Self| this.statements(&definition.body);
        let mut value = Expr { kind: self.closure(name, span, Some(&definition.parameters), body)?, span };
        for decorator in definition.decorator_list.iter().rev() {
            value = super::expressions::call(
                self.expr(&decorator.expression)?,
                [value],
                self.source.span(decorator),
            );
        }
        Ok(self.bind(name, value))
    }

    pub fn closure(
        &mut self,
        name: &str,
        span: Span,
        parameters: Option<&py::Parameters>,
        body: impl FnOnce(&mut Self) -> Result<Vec<Stmt>>,
    ) -> Result<Kind> {
        let (mut function, mut defaults) =
            (Function { name: name.into(), span, ..Function::default() }, Vec::new());
        if let Some(all) = parameters {
            for parameter in all {
                if function.locals.iter().any(|earlier| earlier == parameter.name().as_str()) {
                    return Err(Error::input("two parameters have this name").at(self.source.span(parameter)));
                }
                if let Some(default) = parameter.default() {
                    defaults.push((function.locals.len(), self.expr(default)?));
                }
                function.locals.push(parameter.name().to_string());
            }
            (function.unnamed, function.positional) =
                (all.posonlyargs.len(), all.posonlyargs.len() + all.args.len());
            (function.star, function.double_star) = (all.vararg.is_some(), all.kwarg.is_some());
            function.params = function.locals.len();
        }
        Ok(Kind::Function(self.function(function, false, body)?, defaults))
    }

    pub fn target(&mut self, expr: &py::Expr) -> Result<Target> {
        self.nested(expr, |this| match expr {
            py::Expr::Name(name) => Ok(Target::Name(this.scopes.write(&name.id, this.script))),
            py::Expr::Subscript(e) => Ok(match &*e.slice {
                py::Expr::Slice(slice) => Target::Slice(this.expr(&e.value)?, this.bounds(slice)?),
                index => Target::Item(this.expr(&e.value)?, this.expr(index)?),
            }),
            py::Expr::Tuple(py::ExprTuple { elts, .. }) | py::Expr::List(py::ExprList { elts, .. }) => {
                if elts.iter().filter(|part| part.is_starred_expr()).count() > 1 {
                    return Err(Error::input("only one name can have a `*`"));
                }
                let parts =
                    elts.iter().map(|part| this.target(part.as_starred_expr().map_or(part, |e| &e.value)));
                Ok(Target::Unpack(
                    parts.collect::<Result<_>>()?,
                    elts.iter().position(py::Expr::is_starred_expr),
                ))
            }
            _ => Err(outside("assigning to this is", "assign to a name, an item or a slice")),
        })
    }
}
