//! `try` and `raise`.
//!
//! A `finally` becomes a handler that raises its exception again, and its block also runs before each jump that leaves the `try`.

use grundy_core::{Result, Span};
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::{self as py, Stmt as S};

use super::{Lowering, outside};
use crate::script::{Action, CAUGHT, Constant, Expr, Kind, Stmt};

/// Each jump repeats the blocks of all that it leaves.
const MAX_FINALS: usize = 8;

/// The `finally` of a `try` that is being lowered.
pub struct Final {
    block: usize,
    /// A variable that is true once the block has begun. No handler within the `try` may then take an exception.
    has_begun: String,
    loops: usize,
}

/// The handlers around the statement that is being lowered, within its function.
#[derive(Default)]
pub struct Handlers {
    finals: Vec<Final>,
    /// For each `except`, the variable that holds its exception, and any name that the user has given to that.
    caught: Vec<(String, Option<String>)>,
}

/// Whether any of these statements passes the test, at any depth.
fn any_statement(statements: &[S], test: &dyn Fn(&S) -> bool) -> bool {
    struct Search<'t>(&'t dyn Fn(&S) -> bool, bool);
    impl StatementVisitor<'_> for Search<'_> {
        fn visit_stmt(&mut self, statement: &S) {
            self.1 |= self.0(statement);
            stacker::maybe_grow(64 << 10, 1 << 20, || walk_stmt(self, statement));
        }
    }
    let mut search = Search(test, false);
    search.visit_body(statements);
    search.1
}

/// Whether a name is used anywhere but in `print` and `raise`, whose texts no rule can see.
fn is_looked_into(name: &str, statements: &[S]) -> bool {
    let is_it = |expr: &py::Expr| expr.as_name_expr().is_some_and(|used| used.id == name);
    statements.iter().any(|statement| match statement {
        S::Raise(_) => false,
        S::Expr(s) if let py::Expr::Call(call) = &*s.value => {
            call.func.as_name_expr().is_none_or(|function| function.id != "print")
                && py::helpers::any_over_expr(&s.value, is_it)
        }
        S::If(s) => {
            let clauses = s.elif_else_clauses.iter().map(|clause| (clause.test.as_ref(), &clause.body));
            clauses.chain([(Some(&*s.test), &s.body)]).any(|(test, body)| {
                test.is_some_and(|test| py::helpers::any_over_expr(test, is_it)) || is_looked_into(name, body)
            })
        }
        _ => py::helpers::any_over_body(std::slice::from_ref(statement), is_it),
    })
}

fn taken_by(handler: &py::ExceptHandlerExceptHandler) -> Result<Vec<&'static str>> {
    let name = |one: &py::Expr| one.as_name_expr().map(|name| name.id.to_string());
    let names = match handler.type_.as_deref() {
        None => vec![Some("Exception".into())],
        Some(py::Expr::Tuple(all)) => all.elts.iter().map(name).collect(),
        Some(one) => vec![name(one)],
    };
    let unknown = || {
        let known = Vec::from_iter(CAUGHT.iter().map(|caught| caught.0));
        outside("catching this is", &format!("`except` takes {}", known.join(", ")))
    };
    let taken = names.iter().map(|name| caught_by(name.as_deref().unwrap_or_default()).ok_or_else(unknown));
    taken.collect::<Result<Vec<_>>>().map(|all| all.concat())
}

fn caught_by(name: &str) -> Option<&'static [&'static str]> {
    CAUGHT.iter().find(|caught| caught.0 == name).map(|caught| caught.1)
}

fn truth(truth: bool, span: Span) -> Expr {
    Expr { kind: Kind::Constant(Constant::Bool(truth)), span }
}

impl Lowering<'_> {
    fn variable(&mut self, name: &str, span: Span) -> Expr {
        Expr { kind: Kind::Name(self.scopes.read(name, self.script)), span }
    }

    fn block_of(&mut self, actions: impl IntoIterator<Item = Action>, span: Span) -> usize {
        self.block(actions.into_iter().map(|kind| Stmt { kind, span }).collect())
    }

    /// The first steps of a handler, which keep its exception in a variable.
    fn on_catching(&mut self, caught: &str, span: Span) -> Vec<Action> {
        let exception = self.library("_caught", [], span);
        let mut actions = vec![self.bind(caught, exception)];
        for flag in Vec::from_iter(self.handlers.finals.iter().map(|own| own.has_begun.clone())) {
            let again = self.raise_again(caught, span);
            actions.push(Action::If(self.variable(&flag, span), self.block_of([again], span), 0));
        }
        actions
    }

    fn raise_again(&mut self, caught: &str, span: Span) -> Action {
        Action::Raise(String::new(), vec![self.variable(caught, span)])
    }

    pub fn attempt(&mut self, statement: &py::StmtTry, span: Span) -> Result<Vec<Action>> {
        let head = Span { end: span.start + "try".len() as u32, ..span };
        if statement.finalbody.is_empty() {
            return self.with_handlers(statement).map(|action| vec![action]);
        }
        let is_yield = |expr: &py::Expr| matches!(expr, py::Expr::Yield(_) | py::Expr::YieldFrom(_));
        let handlers = statement.handlers.iter().map(|py::ExceptHandler::ExceptHandler(own)| &own.body);
        let is_barred = |statement: &S| match statement {
            S::Try(inner) => !inner.finalbody.is_empty(),
            _ => matches!(statement, S::Return(_) | S::Break(_) | S::Continue(_)),
        };
        if handlers
            .chain([&statement.body, &statement.orelse])
            .any(|body| py::helpers::any_over_body(body, is_yield))
        {
            let hint =
                "Python also runs it when the generator is dropped, so write those lines after the `try`";
            return Err(outside("`finally` around a `yield` is", hint).at(head));
        } else if any_statement(&statement.finalbody, &is_barred) || self.handlers.finals.len() == MAX_FINALS
        {
            let what = "`return`, `break`, `continue` and deep nesting in `finally` are";
            return Err(outside(what, "write those lines after the `try`").at(head));
        }
        // A bare `raise` there would mean whatever exception is under way.
        let around = std::mem::take(&mut self.handlers.caught);
        let block = self.suite(&statement.finalbody)?;
        self.handlers.caught = around;
        let (has_begun, caught) = (format!(".final{}", span.start), format!(".caught{}", span.start));
        let start = self.bind(&has_begun, truth(false, span));
        self.handlers.finals.push(Final { block, has_begun, loops: *self.scopes.loops() });
        let inner = self.with_handlers(statement)?;
        let mut on_exception = self.on_catching(&caught, span);
        self.handlers.finals.pop();
        on_exception.extend([Action::If(truth(true, span), block, 0), self.raise_again(&caught, span)]);
        let all = (caught_by("Exception").unwrap_or_default().to_vec(), self.block_of(on_exception, span));
        Ok(vec![start, Action::Try(self.block_of([inner], span), vec![all], block)])
    }

    fn with_handlers(&mut self, statement: &py::StmtTry) -> Result<Action> {
        let (body, mut handlers) = (self.suite(&statement.body)?, Vec::new());
        for py::ExceptHandler::ExceptHandler(handler) in &statement.handlers {
            let span = self.source.span(handler);
            let head = Span { end: span.start + "except".len() as u32, ..span };
            let (taken, name) = (
                taken_by(handler).map_err(|error| error.at(head))?,
                handler.name.as_ref().map(ToString::to_string),
            );
            if name.as_ref().is_some_and(|name| is_looked_into(name, &handler.body)) {
                let hint = "its message would not be Python's, so it may only be printed or raised";
                return Err(outside("an exception as a value is", hint).at(head));
            }
            let is_it =
                |expr: &py::Expr| expr.as_name_expr().is_some_and(|used| Some(&*used.id) == name.as_deref());
            let name = name.clone().filter(|_| py::helpers::any_over_body(&handler.body, is_it));
            let raises = any_statement(&handler.body, &|statement| matches!(statement, S::Raise(_)));
            let (caught, mut first) = (format!(".caught{}", span.start), Vec::new());
            if raises || name.is_some() || !self.handlers.finals.is_empty() {
                first = self.on_catching(&caught, head);
            }
            if let Some(name) = &name {
                let exception = self.variable(&caught, head);
                first.push(self.bind(name, exception));
            }
            self.handlers.caught.push((caught, name));
            let rest = self.statements(&handler.body)?;
            self.handlers.caught.pop();
            let all = first.into_iter().map(|kind| Stmt { kind, span: head }).chain(rest).collect();
            handlers.push((taken, self.block(all)));
        }
        Ok(Action::Try(body, handlers, self.suite(&statement.orelse)?))
    }

    /// `return`, `break` or `continue`, after each `finally` that it leaves.
    pub fn jump(&mut self, mut action: Action, span: Span) -> Vec<Action> {
        const RESULT: &str = ".result";
        let (loops, mut actions) = (*self.scopes.loops(), Vec::new());
        let is_left = |own: &&Final| matches!(action, Action::Return(_)) || own.loops == loops;
        let left = self.handlers.finals.iter().rev().take_while(is_left);
        let left = Vec::from_iter(left.map(|own| (own.has_begun.clone(), own.block)));
        if let (Action::Return(value), false) = (&mut action, left.is_empty())
            && !matches!(value.kind, Kind::Constant(_))
        {
            let value = std::mem::replace(value, self.variable(RESULT, span));
            actions.push(self.bind(RESULT, value));
        }
        for (has_begun, block) in left {
            actions
                .extend([self.bind(&has_begun, truth(true, span)), Action::If(truth(true, span), block, 0)]);
        }
        actions.push(action);
        actions
    }

    pub fn raise(&mut self, exception: Option<&py::Expr>, span: Span) -> Result<Action> {
        let (name, arguments) = match exception {
            Some(py::Expr::Call(call)) => (call.func.as_name_expr(), &call.arguments.args[..]),
            other => (other.and_then(py::Expr::as_name_expr), &[][..]),
        };
        let is_meant = |own: &&(String, Option<String>)| {
            exception.is_none_or(|given| {
                given.as_name_expr().is_some_and(|given| Some(&*given.id) == own.1.as_deref())
            })
        };
        if let Some((caught, _)) = self.handlers.caught.iter().rfind(is_meant) {
            return Ok(self.raise_again(&caught.clone(), span));
        }
        let name =
            name.ok_or_else(|| outside("this form of `raise` is", "write `raise ValueError(\"why\")`"))?;
        let arguments = arguments.iter().map(|argument| self.expr(argument)).collect::<Result<_>>()?;
        Ok(Action::Raise(name.id.to_string(), arguments))
    }
}
