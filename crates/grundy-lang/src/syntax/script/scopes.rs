//! Python's rules for what a name refers to.

use std::collections::HashMap;

use grundy_core::{Error, Result, Span};
use indexmap::IndexSet;

use crate::script::{Global, Place, Script};

#[derive(Default)]
struct Scope {
    function: usize,
    parent: Option<usize>,
    is_comprehension: bool,
    bound: IndexSet<String>,
    /// The names of `global` statements, with true, and of `nonlocal` ones.
    declared: HashMap<String, (bool, Span)>,
    loops: usize,
}

/// The scopes of one file. A name can be resolved only when the whole of its function has been seen.
pub struct Scopes {
    all: Vec<Scope>,
    now: Option<usize>,
    /// Each with its scope. One with none is a name of the library.
    uses: Vec<(String, Option<usize>)>,
    pub in_library: bool,
}

impl Scopes {
    pub fn new(in_library: bool) -> Self {
        Self { all: Vec::new(), now: None, uses: Vec::new(), in_library }
    }

    fn scope(&mut self) -> &mut Scope {
        &mut self.all[self.now.expect("a scope")]
    }

    pub fn enter(&mut self, function: usize, params: &[String], is_comprehension: bool) {
        let bound = params.iter().cloned().collect();
        self.all.push(Scope { function, parent: self.now, is_comprehension, bound, ..Scope::default() });
        self.now = Some(self.all.len() - 1);
    }

    pub fn leave(&mut self) {
        self.now = self.scope().parent;
    }

    /// The function being lowered, unless this is the top level.
    pub fn function(&mut self) -> Option<usize> {
        self.scope().parent.map(|_| self.scope().function)
    }

    /// The number of loops around the statement being lowered.
    pub fn loops(&mut self) -> &mut usize {
        &mut self.scope().loops
    }

    pub fn declare(&mut self, name: &str, global: bool, span: Span) {
        self.scope().declared.insert(name.into(), (global, span));
    }

    pub fn read(&mut self, name: &str, script: &Script) -> usize {
        self.uses.push((name.into(), self.now));
        script.places.len() + self.uses.len() - 1
    }

    /// A name of the library, whatever the file has made of that name.
    pub fn library(&mut self, name: &str, script: &Script) -> usize {
        self.uses.push((name.into(), None));
        script.places.len() + self.uses.len() - 1
    }

    pub fn write(&mut self, name: &str, script: &Script) -> usize {
        self.scope().bound.insert(name.into());
        self.read(name, script)
    }

    /// `:=` binds outside any comprehension.
    pub fn write_outside(&mut self, name: &str, script: &Script) -> usize {
        let inner = self.now;
        while self.scope().is_comprehension {
            self.leave();
        }
        self.scope().bound.insert(name.into());
        self.now = inner;
        self.read(name, script)
    }

    /// The scope that owns a name, how far out that is, and the slot. A global has none.
    fn owner(&self, name: &str, mut scope: usize) -> Option<(usize, usize, usize)> {
        for up in 0.. {
            let Scope { parent, bound, declared, .. } = &self.all[scope];
            match (declared.get(name), bound.get_index_of(name)) {
                (Some((true, _)), _) => break,
                (None, Some(slot)) if parent.is_some() => return Some((scope, up, slot)),
                _ => scope = (*parent)?,
            }
        }
        None
    }

    pub fn resolve(&self, script: &mut Script) -> Result<()> {
        for (index, scope) in self.all.iter().enumerate().filter(|(_, scope)| scope.parent.is_some()) {
            let parent = scope.parent.map(|parent| &self.all[parent]).filter(|outer| outer.parent.is_some());
            let function = &mut script.functions[scope.function];
            function.parent = parent.map(|parent| parent.function);
            function.locals = scope.bound.iter().cloned().collect();
            let is_lost =
                |(name, (global, _)): &(&String, &(bool, Span))| !global && self.owner(name, index).is_none();
            if let Some((name, (_, span))) = scope.declared.iter().filter(is_lost).min_by_key(|lost| lost.0) {
                return Err(
                    Error::input(format!("no function around this one has a variable `{name}`")).at(*span)
                );
            }
        }
        let mut globals: HashMap<_, _> = script
            .globals
            .iter()
            .enumerate()
            .map(|(index, global)| ((global.name.clone(), global.in_library), index))
            .collect();
        for (name, scope) in &self.uses {
            let place = match scope.and_then(|scope| self.owner(name, scope)) {
                Some((owner, up, slot)) => {
                    let captured = &mut script.functions[self.all[owner].function].captured;
                    if up > 0 && !captured.contains(&slot) {
                        captured.push(slot);
                    }
                    Place::Local(up, slot)
                }
                None => {
                    let in_library = self.in_library || scope.is_none();
                    Place::Global(*globals.entry((name.clone(), in_library)).or_insert_with(|| {
                        script.globals.push(Global { name: name.clone(), in_library });
                        script.globals.len() - 1
                    }))
                }
            };
            script.places.push(place);
        }
        Ok(())
    }
}
