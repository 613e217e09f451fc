//! What can be told of a game from its text alone.

use grundy_lang::script::{
    Action, Comparison, Constant, Expr, Function, Kind, Module, Place, Script, Stmt, Target,
};
use hashbrown::{HashMap, HashSet};

use crate::interpret::may_be_a_game;

/// A function and one of its slots.
type Variable = (usize, usize);

/// The methods that change a container, and the builtins that only read one.
const CHANGES: &str = "append extend insert pop remove clear sort reverse add discard update setdefault popitem \
    difference_update intersection_update symmetric_difference_update";
const READS: &str = "len min max sum any all sorted reversed enumerate zip tuple list set frozenset";

#[derive(Default)]
pub struct Analysis {
    /// How often a variable is set. Once in a loop counts as twice.
    sets: HashMap<Variable, usize>,
    /// Its uses, less those that cannot change it or give it another name.
    risky_uses: HashMap<Variable, isize>,
    /// Whether any function changes a container.
    changes: bool,
    /// The names that each function of the top level uses, within itself too.
    mentions: HashMap<usize, HashSet<String>>,
    /// For each game, its uses less its plain calls to itself, and for each of those calls the slots that it passes on.
    other_uses: HashMap<usize, isize>,
    passed_on: HashMap<usize, Vec<Vec<usize>>>,
    games: HashMap<String, usize>,
    with_verdicts: HashSet<usize>,
    /// The games that may return `LOSS` after an option.
    late_losses: Vec<bool>,
    sources: Vec<Option<usize>>,
    makes_sets: bool,
}

struct Walk<'a> {
    script: &'a Script,
    found: &'a mut Analysis,
    function: usize,
    loops: usize,
    /// Whether a `yield` has been passed, and a `return` that may give `LOSS` within the outermost loop.
    yielded: bool,
    may_lose: bool,
}

impl Analysis {
    pub fn of(script: &Script) -> Self {
        let mut found = Self { late_losses: vec![false; script.functions.len()], ..Self::default() };
        let source = |function: &Function| {
            let is_source = |name: &String| {
                name == ".0" || function.in_library() && (name == "items" || name == "iterable")
            };
            function.locals[..function.params].iter().position(is_source).filter(|_| function.is_generator)
        };
        found.sources = script.functions.iter().map(source).collect();
        let own = || script.functions.iter().enumerate().filter(|(_, function)| !function.in_library());
        found.games = own()
            .filter(|(_, function)| may_be_a_game(function))
            .map(|(game, function)| (function.name.clone(), game))
            .collect();
        for (function, code) in script.functions.iter().enumerate() {
            (0..code.params).for_each(|slot| _ = found.sets.insert((function, slot), 1));
        }
        for (function, code) in script.functions.iter().enumerate() {
            Walk { script, found: &mut found, function, loops: 0, yielded: false, may_lose: false }
                .block(code.body);
        }
        let mut names = HashSet::from(["WIN", "LOSS"]);
        let is_new = |names: &HashSet<&str>, function: usize| {
            !names.contains(&*script.functions[function].name)
                && found.mentions[&function].iter().any(|name| names.contains(&**name))
        };
        while let Some(&function) = found.mentions.keys().find(|&&function| is_new(&names, function)) {
            names.insert(&script.functions[function].name);
        }
        found.with_verdicts = own()
            .filter(|(_, function)| names.contains(&*function.name))
            .map(|(function, _)| function)
            .collect();
        found
    }

    /// The slot that a comprehension or a generator of the library loops over. Python checks it at the call.
    pub fn source(&self, function: usize) -> Option<usize> {
        self.sources[function]
    }

    /// Whether a variable is set just once in a call.
    pub fn is_constant(&self, function: usize, slot: usize) -> bool {
        self.sets.get(&(function, slot)) == Some(&1)
    }

    /// Whether every position that play can reach from this game has the same argument in this slot. `mutable` is how
    /// deep the containers that can change reach in it: 0 for none, 1 for only itself.
    pub fn is_fixed(&self, game: usize, slot: usize, mutable: usize) -> bool {
        self.other_uses.get(&game) == Some(&0)
            && self.is_constant(game, slot)
            && self.passed_on.get(&game).is_some_and(|calls| calls.iter().all(|slots| slots.contains(&slot)))
            && (mutable == 0
                || !self.changes
                || mutable == 1 && self.risky_uses.get(&(game, slot)) == Some(&0))
    }

    /// Whether the file may make a set, other than from one that it is given. The views of a dict have operators that do.
    pub fn makes_sets(&self) -> bool {
        self.makes_sets
    }

    /// Whether play can end with `WIN` or `LOSS`.
    pub fn has_verdicts(&self, game: usize) -> bool {
        self.with_verdicts.contains(&game)
    }

    /// Whether one option that is a P-position settles the outcome.
    pub fn may_stop_early(&self, game: usize) -> bool {
        !self.late_losses[game]
    }
}

impl<'a> Walk<'a> {
    fn outermost(&self) -> usize {
        std::iter::successors(Some(self.function), |&function| self.script.functions[function].parent)
            .last()
            .unwrap_or_default()
    }

    fn variable(&self, name: usize) -> Option<Variable> {
        let Place::Local(up, slot) = self.script.places[name] else { return None };
        Some(((0..up).try_fold(self.function, |function, _| self.script.functions[function].parent)?, slot))
    }

    fn as_variable(&self, expr: &Expr) -> Option<Variable> {
        if let Kind::Name(name) = expr.kind { self.variable(name) } else { None }
    }

    fn global(&self, name: usize) -> Option<&'a str> {
        if let Place::Global(global) = self.script.places[name] {
            Some(&self.script.globals[global].name)
        } else {
            None
        }
    }

    /// The last word of `a`, `b.a` or `a(...)`.
    fn word(&self, expr: &Expr) -> Option<&'a str> {
        match &expr.kind {
            Kind::Name(name) => self.global(*name),
            Kind::Attribute(_, name) => Some(&self.script.attributes[*name]),
            Kind::Call(function, ..) => self.word(function),
            _ => None,
        }
    }

    fn is_own(&self) -> bool {
        !self.script.functions[self.function].in_library()
    }

    fn is_top(&self) -> bool {
        self.script.functions[self.function].name == "<file>"
    }

    fn mention(&mut self, name: &str) {
        if self.is_own() {
            self.found.makes_sets |= matches!(
                name,
                "set" | "frozenset" | "keys" | "items" | "canonical" | "components" | "generated" | "nodes"
            );
            self.found.mentions.entry(self.outermost()).or_default().insert(name.into());
        }
    }

    fn use_game(&mut self, name: usize, uses: isize) {
        if let Some(&game) =
            self.global(name).and_then(|name| self.found.games.get(name)).filter(|_| self.is_own())
        {
            *self.found.other_uses.entry(game).or_default() += uses;
        }
    }

    fn harmless(&mut self, expr: &Expr) {
        self.as_variable(expr)
            .into_iter()
            .for_each(|variable| *self.found.risky_uses.entry(variable).or_default() -= 1);
    }

    fn change(&mut self) {
        self.found.changes |= self.is_own() && !self.is_top();
    }

    /// The functions of these modules change a container under names of their own.
    fn import(&mut self, module: Module) {
        self.found.changes |=
            matches!(module, Module::Bisect | Module::Collections | Module::Heapq | Module::Operator);
    }

    fn set(&mut self, name: usize) {
        // A function within may be called any number of times.
        let repeats = self.loops > 0 || matches!(self.script.places[name], Place::Local(1.., _));
        self.variable(name)
            .into_iter()
            .for_each(|variable| *self.found.sets.entry(variable).or_default() += 1 + usize::from(repeats));
        self.use_game(name, 1);
    }

    fn block(&mut self, block: usize) {
        stacker::maybe_grow(256 << 10, 1 << 20, || {
            self.script.blocks[block].iter().for_each(|statement| self.statement(statement))
        });
    }

    fn repeated(&mut self, walk: impl FnOnce(&mut Self)) {
        self.may_lose &= self.loops > 0;
        self.loops += 1;
        walk(self);
        self.loops -= 1;
        self.found.late_losses[self.function] |= self.yielded && self.may_lose;
    }

    /// Whether this is a `def`, with no decorator that could keep the function under another name.
    fn is_definition(&self, expr: &Expr, name: usize) -> bool {
        match &expr.kind {
            Kind::Function(function, _) => {
                self.global(name).and_then(|name| self.found.games.get(name)) == Some(function)
            }
            Kind::Call(decorator, inner, _)
                if matches!(self.word(decorator), Some("cache" | "lru_cache" | "game")) =>
            {
                inner.first().is_some_and(|inner| self.is_definition(&inner.expr, name))
            }
            _ => false,
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            Action::Eval(expr) => self.expr(expr),
            Action::Assign(targets, value) => {
                if let [Target::Name(name)] = targets[..]
                    && self.is_definition(value, name)
                {
                    self.use_game(name, -1);
                }
                targets.iter().for_each(|target| self.target(target));
                self.expr(value);
            }
            Action::Update(target, _, value) => {
                self.change();
                self.target(target);
                self.expr(value);
            }
            Action::Delete(target) => self.target(target),
            Action::If(test, body, otherwise) => {
                self.expr(test);
                [body, otherwise].into_iter().for_each(|&block| self.block(block));
            }
            Action::While(test, body, otherwise) => {
                self.repeated(|walk| {
                    walk.expr(test);
                    walk.block(*body);
                });
                self.block(*otherwise);
            }
            Action::For(target, items, body, otherwise) => {
                self.harmless(items);
                self.expr(items);
                self.repeated(|walk| {
                    walk.target(target);
                    walk.block(*body);
                });
                self.block(*otherwise);
            }
            Action::Try(body, handlers, otherwise) => {
                let blocks =
                    [body].into_iter().chain(handlers.iter().map(|handler| &handler.1)).chain([otherwise]);
                blocks.for_each(|&block| self.block(block));
            }
            Action::Return(value) => {
                let is_win = matches!(value.kind, Kind::Name(name) if self.global(name) == Some("WIN"));
                if !is_win && !matches!(value.kind, Kind::Constant(Constant::None)) {
                    self.may_lose = true;
                    self.found.late_losses[self.function] |= self.yielded;
                }
                self.expr(value);
            }
            Action::Yield(value) | Action::YieldFrom(value) => {
                self.yielded = true;
                self.expr(value);
            }
            Action::Raise(_, arguments) => arguments.iter().for_each(|argument| self.expr(argument)),
            Action::ImportAll(module) => self.import(*module),
            Action::Break | Action::Continue => {}
        }
    }

    fn target(&mut self, target: &Target) {
        match target {
            Target::Name(name) => return self.set(*name),
            Target::Unpack(targets, _) => return targets.iter().for_each(|target| self.target(target)),
            Target::Item(of, index) => [of, index].into_iter().for_each(|expr| self.expr(expr)),
            Target::Slice(of, bounds) => bounds.iter().chain([of]).for_each(|expr| self.expr(expr)),
        }
        self.change();
    }

    /// Notes the slots that a call of a game to itself passes on as they are.
    fn call(
        &mut self,
        function: &Expr,
        positional: &[grundy_lang::script::Item],
        named: &[(Option<String>, Expr)],
    ) {
        let (game, word) =
            (self.outermost(), self.word(function).filter(|_| matches!(function.kind, Kind::Name(_))));
        let code = &self.script.functions[game];
        if let Kind::Name(name) = function.kind
            && word.and_then(|word| self.found.games.get(word)) == Some(&game)
        {
            let placed = positional
                .iter()
                .take(code.positional)
                .take_while(|item| !item.starred)
                .map(|item| &item.expr)
                .enumerate();
            let slot = |keyword: &Option<String>| {
                code.locals[..code.params].iter().position(|own| Some(own) == keyword.as_ref())
            };
            let given =
                placed.chain(named.iter().filter_map(|(keyword, value)| Some((slot(keyword)?, value))));
            let same =
                Vec::from_iter(given.filter(|&(slot, value)| self.as_variable(value) == Some((game, slot))));
            same.iter().for_each(|(_, value)| self.harmless(value));
            self.found
                .passed_on
                .entry(game)
                .or_default()
                .push(same.into_iter().map(|(slot, _)| slot).collect());
            self.use_game(name, -1);
        }
        let is_own =
            |word: &str| self.script.functions.iter().any(|own| own.name == word && !own.in_library());
        let reads = word.is_some_and(|word| READS.split(' ').any(|known| known == word) && !is_own(word));
        if reads
            || matches!(function.kind, Kind::Function(function, _) if self.script.functions[function].name == "<comprehension>")
        {
            positional.first().into_iter().for_each(|item| self.harmless(&item.expr));
        }
    }

    fn expr(&mut self, expr: &Expr) {
        let parts: Vec<&Expr> = match &expr.kind {
            Kind::Constant(Constant::Module(module)) => {
                self.import(*module);
                Vec::new()
            }
            Kind::Constant(_) => Vec::new(),
            Kind::Name(name) => {
                self.global(*name).into_iter().for_each(|name| self.mention(name));
                self.variable(*name)
                    .into_iter()
                    .for_each(|variable| *self.found.risky_uses.entry(variable).or_default() += 1);
                return self.use_game(*name, 1);
            }
            Kind::Named(name, value) => {
                self.set(*name);
                vec![value]
            }
            Kind::Unary(_, operand) => vec![operand],
            Kind::Binary(_, sides) => sides.iter().collect(),
            Kind::Compare(first, rest) => {
                let containers = rest
                    .iter()
                    .filter(|(comparison, _)| matches!(comparison, Comparison::In | Comparison::NotIn));
                containers.for_each(|(_, container)| self.harmless(container));
                rest.iter().map(|(_, right)| right).chain([&**first]).collect()
            }
            Kind::FirstThatIs(_, operands) => operands.iter().collect(),
            Kind::If(parts) => parts.iter().collect(),
            Kind::Tuple(items) => items.iter().map(|item| &item.expr).collect(),
            Kind::Index(parts) => {
                self.harmless(&parts[0]);
                parts.iter().collect()
            }
            Kind::Slice(of, bounds) => {
                self.harmless(of);
                bounds.iter().chain([&**of]).collect()
            }
            Kind::Attribute(of, name) => {
                let name = &self.script.attributes[*name];
                self.mention(name);
                if CHANGES.split_whitespace().any(|known| known == name) {
                    self.change();
                }
                vec![of]
            }
            Kind::Call(function, positional, named) => {
                self.call(function, positional, named);
                positional
                    .iter()
                    .map(|item| &item.expr)
                    .chain(named.iter().map(|(_, value)| value))
                    .chain([&**function])
                    .collect()
            }
            Kind::Function(_, defaults) => defaults.iter().map(|(_, default)| default).collect(),
        };
        parts.into_iter().for_each(|part| self.expr(part));
    }
}
