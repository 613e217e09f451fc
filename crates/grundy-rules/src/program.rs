//! A rule file, parsed. All threads share it.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use grundy_core::{Budget, Call, Data, Error, Game, Result, Span};
use grundy_lang::script::{Expr, Kind, Place, Script};
use grundy_lang::straighten;
use hashbrown::HashMap;

use crate::analysis::Analysis;
use crate::formula::Surroundings;
use crate::sink::Kinds;
use crate::wording::Wording;

/// The built-in games, which this crate does not know.
#[derive(Clone, Copy)]
pub struct Registry {
    /// The names of the games and of the constructors.
    pub names: fn() -> Vec<&'static str>,
    /// Checks a call to one.
    pub build: fn(&Call) -> Result<Arc<dyn Game>>,
    /// The group that a call makes, if its name is that of one.
    pub group: fn(&Call, &Budget) -> Option<Result<AnyGroup>>,
}

type AnyGroup = Box<dyn Group>;

/// A finite group whose elements are numbered, with 0 as the identity.
pub trait Group: Send {
    /// The number of its elements.
    fn order(&self) -> u32;

    /// An element in the notation.
    fn element(&self, number: u32) -> Data;

    /// `a` times `b`.
    fn product(&self, a: u32, b: u32) -> u32;

    /// The inverse of `a`.
    fn inverse(&self, a: u32) -> u32;
}

/// No more notes than this are made for a file.
const MAX_NOTES: usize = 5;

pub struct Program {
    pub name: String,
    pub text: String,
    pub script: Script,
    /// The globals of the library and of the file, by name.
    pub library: HashMap<String, usize>,
    pub own: HashMap<String, usize>,
    pub analysis: Analysis,
    pub wording: Wording,
    pub registry: Registry,
    /// If it is a formula and no file, what it knows of the user's files.
    pub formula: Option<Surroundings>,
    pub kinds: Arc<Mutex<Kinds>>,
    /// Whether a rule has changed something that outlives the listing of a position.
    pub has_changed: AtomicBool,
    /// The error for a position that has given two answers. After that, nothing found with this file holds.
    pub impurity: OnceLock<Error>,
    /// The places that have been noted, and the notes that have not been taken.
    notes: Mutex<(Vec<Span>, Vec<String>)>,
    /// The same for the games that are not searched as games on cells.
    obstacles: Mutex<(Vec<usize>, Vec<String>)>,
}

impl Program {
    pub fn parse(name: &str, text: &str, registry: Registry) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let text = straighten(&text, false).into_owned();
        Self::new(name, text.clone(), None, registry).map_err(|error| error.in_file(name, &text))
    }

    pub fn formula(text: &str, surroundings: Surroundings, registry: Registry) -> Result<Self> {
        let text = straighten(text, false);
        Self::new("", text.to_string(), Some(surroundings), registry).map_err(|error| error.within(&text))
    }

    fn new(name: &str, text: String, formula: Option<Surroundings>, registry: Registry) -> Result<Self> {
        let read = if formula.is_some() { Script::of_formula } else { Script::of_file };
        let mut script = read(&text, &crate::library::for_file(&text))?;
        let wording = if formula.is_some() { Wording::default() } else { Wording::take_from(&mut script) };
        let globals = |in_library| {
            let own = script.globals.iter().enumerate().filter(|(_, global)| global.in_library == in_library);
            own.map(|(index, global)| (global.name.clone(), index)).collect()
        };
        let (library, own, analysis) = (globals(true), globals(false), Analysis::of(&script));
        Ok(Self {
            name: name.into(),
            text,
            script,
            library,
            own,
            analysis,
            wording,
            registry,
            formula,
            kinds: Arc::default(),
            has_changed: AtomicBool::new(false),
            impurity: OnceLock::new(),
            notes: Mutex::default(),
            obstacles: Mutex::default(),
        })
    }

    /// Ties an error of the rules to the file.
    pub fn locate(&self, error: Error) -> Error {
        if self.formula.is_some() { error.within(&self.text) } else { error.in_file(&self.name, &self.text) }
    }

    /// The name, if the expression is one of the top level.
    pub fn global_name(&self, expr: &Expr) -> Option<&str> {
        let Kind::Name(name) = expr.kind else { return None };
        let Place::Global(global) = self.script.places[name] else { return None };
        Some(&self.script.globals[global].name)
    }

    /// Fails if a position has given two answers.
    pub fn check_purity(&self) -> Result<()> {
        self.impurity.get().cloned().map_or(Ok(()), Err)
    }

    /// Records that a position of this game has, and gives the error.
    pub fn impure(&self, game: usize, how: std::fmt::Arguments, hint: &str) -> Error {
        let error = Error::input(format!("the options do not depend on the position alone: {how}"));
        self.impurity
            .get_or_init(|| self.locate(error.with_hint(hint).at(self.script.functions[game].span)))
            .clone()
    }

    /// Says why the interpreter has had to take over.
    pub fn note(&self, span: Span, reason: &str) {
        self.remark(span, || format!("{reason}, so the interpreter takes over, which is far slower"));
    }

    /// Makes a note, once for each place.
    pub fn remark(&self, span: Span, text: impl FnOnce() -> String) {
        let (places, notes) = &mut *self.notes.lock().unwrap_or_else(PoisonError::into_inner);
        if places.len() < MAX_NOTES && !places.contains(&span) {
            places.push(span);
            notes.push(self.locate(Error::input(text()).at(span)).to_string());
        }
    }

    /// Says why a game is not searched as a game on cells, once for each.
    pub fn note_obstacle(&self, game: usize, why: &Error) {
        let (games, notes) = &mut *self.obstacles.lock().unwrap_or_else(PoisonError::into_inner);
        if !games.contains(&game) {
            let function = &self.script.functions[game];
            let text = format!("`{}` is not searched as a game on cells: {}", function.name, why.message());
            games.push(game);
            notes.push(self.locate(Error::input(text).at(why.span().unwrap_or(function.span))).to_string());
        }
    }

    pub fn take_obstacles(&self) -> Vec<String> {
        std::mem::take(&mut self.obstacles.lock().unwrap_or_else(PoisonError::into_inner).1)
    }

    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.notes.lock().unwrap_or_else(PoisonError::into_inner).1)
    }
}
