//! Takes the text out of each `move(text, option)`, so that it costs nothing until a move is told.
//!
//! A text that might change what the rule does stays where it is, and is built at every move.

use grundy_lang::script::{
    Action, Constant, Expr, Item, Kind, Module, Operator, Place, Script, Stmt, Target,
};
use hashbrown::{HashMap, HashSet};

/// The methods that change nothing.
const READING: &str = "bit_count bit_length capitalize center count degree format get index items join keys ljust \
    lower neighbors replace rjust split strip title upper values zfill";

/// What an f-string is made of.
const FORMATTING: [&str; 4] = ["_concatenate", "format", "repr", "str"];

#[derive(Default)]
pub struct Wording {
    /// Whether the file may call `move`.
    pub is_used: bool,
    /// By the address of the option, which now stands in the place of the call.
    texts: HashMap<usize, Expr>,
}

fn address(expr: &Expr) -> usize {
    std::ptr::from_ref(expr).addr()
}

impl Wording {
    pub fn take_from(script: &mut Script) -> Self {
        let is_named = script.globals.iter().any(|global| global.name == "move");
        if !is_named && !script.attributes.iter().any(|name| name == "move") {
            return Self::default();
        }
        let (names, mut is_used, mut calls) = (Names::of(script), false, HashSet::new());
        for expr in all_within(own_statements(script)) {
            is_used |= names.is_move(expr);
            if let Kind::Call(function, given, named) = &expr.kind
                && let ([Item { starred: false, expr: text }, Item { starred: false, .. }], []) =
                    (&given[..], &named[..])
                && names.is_move(function)
                && names.is_inert(text)
            {
                calls.insert(address(expr));
            }
        }
        drop(names);
        let mut open = Vec::from_iter(script.blocks.iter_mut().flatten().filter_map(Stmt::value_mut));
        let mut texts = HashMap::new();
        while let Some(expr) = open.pop() {
            if calls.contains(&address(expr))
                && let Kind::Call(_, given, _) = &mut expr.kind
                && let (Some(option), Some(text)) = (given.pop(), given.pop())
            {
                *expr = option.expr;
                texts.insert(address(expr), text.expr);
            }
            open.extend(expr.operands_mut());
        }
        Self { is_used, texts }
    }

    /// The text that went with this option.
    pub fn text_of(&self, option: &Expr) -> Option<&Expr> {
        self.texts.get(&address(option))
    }
}

fn own_statements(script: &Script) -> impl Iterator<Item = &Stmt> {
    let own = script.functions.iter().filter(|function| !function.in_library());
    own.flat_map(|function| script.statements(function.body))
}

/// Every expression in these statements, at any depth.
fn all_within<'a>(statements: impl Iterator<Item = &'a Stmt>) -> impl Iterator<Item = &'a Expr> {
    let mut open = Vec::from_iter(statements.flat_map(Stmt::expressions));
    std::iter::from_fn(move || open.pop().inspect(|expr| open.extend(expr.operands())))
}

/// The names that a statement sets. An item or a slice has none.
fn targets(statement: &Stmt) -> Vec<Option<usize>> {
    let mut open = match &statement.kind {
        Action::Assign(targets, _) => Vec::from_iter(targets),
        Action::Update(target, ..) | Action::For(target, ..) | Action::Delete(target) => vec![target],
        _ => Vec::new(),
    };
    let mut names = Vec::new();
    while let Some(target) = open.pop() {
        match target {
            Target::Name(name) => names.push(Some(*name)),
            Target::Unpack(parts, _) => open.extend(parts),
            Target::Item(..) | Target::Slice(..) => names.push(None),
        }
    }
    names
}

/// What the names at the top level stand for.
struct Names<'a> {
    script: &'a Script,
    /// All that each is set to, where that is a whole expression.
    values: HashMap<usize, Vec<Option<&'a Expr>>>,
    /// Whether a mere look-up can change what the rule does: by an exception that is caught, or a new key.
    is_touchy: bool,
}

impl<'a> Names<'a> {
    fn of(script: &'a Script) -> Self {
        let (mut values, mut is_touchy) = (HashMap::<_, Vec<_>>::new(), false);
        let mut set = |name: usize, value| {
            if let Place::Global(global) = script.places[name] {
                values.entry(global).or_default().push(value);
            }
        };
        for statement in own_statements(script) {
            is_touchy |= match statement.kind {
                Action::ImportAll(module) => {
                    !matches!(module, Module::Grundy | Module::Itertools | Module::Math | Module::Typing)
                }
                _ => matches!(statement.kind, Action::Try(..)),
            };
            match &statement.kind {
                Action::Assign(targets, value) if let [Target::Name(name)] = targets[..] => {
                    set(name, Some(value))
                }
                _ => targets(statement).into_iter().flatten().for_each(|name| set(name, None)),
            }
        }
        for expr in all_within(own_statements(script)) {
            match expr.kind {
                Kind::Named(name, _) => set(name, None),
                Kind::Attribute(_, name) => is_touchy |= script.attributes[name] == "defaultdict",
                _ => {}
            }
        }
        Self { script, values, is_touchy }
    }

    fn global(&self, expr: &Expr) -> Option<usize> {
        let Kind::Name(name) = expr.kind else { return None };
        if let Place::Global(global) = self.script.places[name] { Some(global) } else { None }
    }

    /// Whether it is a name at the top level that is set, and only to what passes the test.
    fn is_always(&self, expr: &Expr, test: impl Fn(&Expr) -> bool) -> bool {
        let values = self.global(expr).and_then(|global| self.values.get(&global));
        values.is_some_and(|values| values.iter().all(|value| value.is_some_and(&test)))
    }

    /// The name, if it is one of the language that the file has not hidden.
    fn builtin(&self, expr: &Expr) -> Option<&str> {
        let global = self.global(expr).filter(|global| !self.values.contains_key(global))?;
        Some(&self.script.globals[global].name)
    }

    fn is_move(&self, expr: &Expr) -> bool {
        let is_module = |expr: &Expr| matches!(expr.kind, Kind::Constant(Constant::Module(Module::Grundy)));
        let is_member = |expr: &Expr| {
            matches!(&expr.kind, Kind::Attribute(of, name)
                if self.script.attributes[*name] == "move" && (is_module(of) || self.is_always(of, is_module)))
        };
        self.builtin(expr) == Some("move") || is_member(expr) || self.is_always(expr, is_member)
    }

    /// The function of a `def`, which may be under `@cache`.
    fn defined(&self, expr: &Expr) -> Option<usize> {
        let [Some(value)] = self.values.get(&self.global(expr)?)?[..] else { return None };
        match &value.kind {
            Kind::Function(function, _) => Some(*function),
            Kind::Call(decorator, given, _)
                if let [Item { expr: Expr { kind: Kind::Function(function, _), .. }, .. }] = given[..]
                    && self.is_always(decorator, |value| self.is_cache(value)) =>
            {
                Some(function)
            }
            _ => None,
        }
    }

    fn is_cache(&self, expr: &Expr) -> bool {
        matches!(expr.kind, Kind::Attribute(_, name) if self.script.attributes[name] == "cache")
    }

    /// Whether the rule does the same with this text built, and without.
    fn is_inert(&self, text: &'a Expr) -> bool {
        let (mut open, mut seen) = (vec![text], HashSet::new());
        while let Some(expr) = open.pop() {
            let is_harmless = match &expr.kind {
                Kind::Named(..) => false,
                Kind::Call(function, ..) if self.is_touchy => {
                    self.builtin(function).is_some_and(|name| FORMATTING.contains(&name))
                }
                Kind::Call(function, ..) => match function.kind {
                    Kind::Attribute(_, name) => {
                        READING.split_whitespace().any(|known| known == self.script.attributes[name])
                    }
                    Kind::Function(..) => true,
                    _ => self.builtin(function).is_some() || self.defined(function).is_some(),
                },
                Kind::Binary(Operator::Add | Operator::Sub | Operator::Mul, _) => true,
                Kind::Binary(..) | Kind::Index(_) | Kind::Slice(..) | Kind::Compare(..) => !self.is_touchy,
                _ => self.builtin(expr) != Some("next"),
            };
            let function =
                if let Kind::Function(function, _) = expr.kind { Some(function) } else { self.defined(expr) };
            let body = function
                .filter(|&function| seen.insert(function))
                .map_or(Vec::new(), |function| self.script.statements(self.script.functions[function].body));
            if !is_harmless || !body.iter().all(|statement| self.keeps_to_itself(statement)) {
                return false;
            }
            open.extend(body.into_iter().flat_map(Stmt::expressions).chain(expr.operands()));
        }
        true
    }

    /// `+=` may change a list that has another name.
    fn keeps_to_itself(&self, statement: &Stmt) -> bool {
        let is_own = |name: usize| matches!(self.script.places[name], Place::Local(0, _));
        !matches!(statement.kind, Action::Update(..))
            && targets(statement).into_iter().all(|name| name.is_some_and(is_own))
    }
}
