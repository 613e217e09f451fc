//! The text of a rule file to a [`Script`].

mod expressions;
mod handlers;
mod patterns;
mod records;
mod scopes;
mod statements;

use grundy_core::{Error, Result, Span, show_bytes};
use ruff_python_ast::Mod;
use ruff_python_parser::{Mode, parse_unchecked};
use ruff_text_size::Ranged;

use self::handlers::Handlers;
use self::scopes::Scopes;
use super::{Source, errors, scan};
use crate::limits::{MAX_NESTING, MAX_SCRIPT};
use crate::script::{Action, ELSEWHERE, FIRST_FUNCTION, Function, LIBRARY, Script, Stmt};

impl Script {
    /// Reads a user's file, and the library that it may use.
    pub fn of_file(text: &str, library: &str) -> Result<Self> {
        Self::new(text, Mode::Module, library)
    }

    /// In place of a file, one expression. Its top level returns that, and all its free names are globals.
    pub fn of_formula(text: &str, library: &str) -> Result<Self> {
        Self::new(text, super::MODE, library)
    }

    fn new(text: &str, mode: Mode, library: &str) -> Result<Self> {
        let mut script = Self { blocks: vec![Vec::new()], ..Self::default() };
        let empty = || Function { span: Span { start: LIBRARY, end: LIBRARY }, ..Function::default() };
        script.functions.resize_with(FIRST_FUNCTION, empty);
        let own = script.lower(text, mode, false)?;
        script.tops = [script.lower(library, Mode::Module, true)?, own];
        Ok(script)
    }

    /// Adds a file, and gives the function that is its top level.
    fn lower(&mut self, text: &str, mode: Mode, in_library: bool) -> Result<usize> {
        if text.len() > MAX_SCRIPT {
            return Err(Error::input(format!("a rule file is at most {} long", show_bytes(MAX_SCRIPT))));
        }
        let source = Source { text, typed: text, offset: if in_library { LIBRARY } else { 0 } };
        let stack = scan::stack_needed(text, mode)?;
        stacker::maybe_grow(stack, stack, || {
            let parsed = parse_unchecked(text, mode.into());
            if let Some(error) = parsed.errors().first() {
                let explain = if mode == Mode::Module { errors::explain_in_file } else { errors::explain };
                return Err(explain(source, error, parsed.tokens()));
            }

            let mut lowering = Lowering {
                source,
                script: self,
                scopes: Scopes::new(in_library),
                handlers: Handlers::default(),
                depth: 0,
                is_in_a_choice_with_names: false,
            };
            let top =
                Function { name: "<file>".into(), span: source.span(parsed.syntax()), ..Function::default() };
            let top = lowering.function(top, false, |this| match parsed.syntax() {
                Mod::Module(module) => this.statements(&module.body),
                Mod::Expression(formula) => this
                    .expr(&formula.body)
                    .map(|expr| vec![Stmt { span: expr.span, kind: Action::Return(expr) }]),
            })?;
            lowering.scopes.resolve(lowering.script)?;
            Ok(top)
        })
    }
}

struct Lowering<'a> {
    source: Source<'a>,
    script: &'a mut Script,
    scopes: Scopes,
    handlers: Handlers,
    depth: usize,
    /// Such a pattern is lowered twice, so they must not nest.
    is_in_a_choice_with_names: bool,
}

impl Lowering<'_> {
    fn nested<T>(&mut self, node: impl Ranged, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let result = if self.depth > MAX_NESTING {
            Err(Error::input(format!("the code is nested more than {MAX_NESTING} levels deep")))
        } else {
            stacker::maybe_grow(128 << 10, 1 << 20, || lower(self))
        };
        self.depth -= 1;
        result.map_err(|error| error.at(self.source.span(node)))
    }

    fn block(&mut self, statements: Vec<Stmt>) -> usize {
        self.script.blocks.push(statements);
        self.script.blocks.len() - 1
    }

    /// Lowers the body of a function whose parameters are already among its locals.
    fn function(
        &mut self,
        function: Function,
        is_comprehension: bool,
        body: impl FnOnce(&mut Self) -> Result<Vec<Stmt>>,
    ) -> Result<usize> {
        let number = self.script.functions.len();
        self.scopes.enter(number, &function.locals, is_comprehension);
        self.script.functions.push(function);
        let around = std::mem::take(&mut self.handlers);
        let body = body(self)?;
        self.handlers = around;
        self.script.functions[number].body = self.block(body);
        self.scopes.leave();
        Ok(number)
    }
}

fn outside(what: &str, hint: &str) -> Error {
    Error::input(format!("{what} outside the language of rule files"))
        .with_hint(format!("{hint}; {ELSEWHERE}"))
}
