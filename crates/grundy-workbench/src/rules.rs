//! Games that are written in Python.

use std::sync::Arc;

use grundy_core::{Budget, Call, Data, Limits, Summand};
use grundy_games::NumberedGroup;
use grundy_rules::{Group, Registry};

use crate::{Disk, Error, Position};

pub(crate) const REGISTRY: Registry = Registry {
    // A rule can compute, and nothing else.
    names: || crate::position::known_names().filter(|&name| name != "read").collect(),
    build: |call| crate::position::build(call, &[], grundy_core::Scope::EMPTY),
    group: |call, budget| Some(NumberedGroup::of(call, budget)?.map(|group| Box::new(BuiltIn(group)) as _)),
};

/// The rules and the games do not know each other.
struct BuiltIn(NumberedGroup);

impl Group for BuiltIn {
    fn order(&self) -> u32 {
        self.0.order()
    }

    fn element(&self, number: u32) -> Data {
        self.0.element(number)
    }

    fn product(&self, a: u32, b: u32) -> u32 {
        self.0.product(a, b)
    }

    fn inverse(&self, a: u32) -> u32 {
        self.0.inverse(a)
    }
}

/// The games of a rule file. Its clones share their compiled code.
#[derive(Clone)]
pub struct RuleFile(pub(crate) Source);

#[derive(Clone)]
pub(crate) enum Source {
    Text(grundy_rules::RuleFile),
    Hosted { functions: Arc<dyn Functions>, loopy: bool },
}

/// Functions that another program runs itself, and that stand where a rule file would.
pub trait Functions: Send + Sync {
    /// Their names.
    fn names(&self) -> &[String];

    /// About the size of each number in one, and in all that it uses.
    fn constants(&self, name: &str, budget: &Budget) -> grundy_core::Result<Vec<f64>>;

    /// The position that a call to one stands for. `loopy` says that positions may come again.
    fn position(&self, call: &Call, loopy: bool, budget: &Budget) -> grundy_core::Result<Vec<Summand>>;
}

impl RuleFile {
    /// Reads the text of a file and runs its top level, within the default budget. `name` is for messages.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        Self::parse_within(name, text, &Budget::new(crate::Budget::new().limits))
    }

    pub(crate) fn parse_within(name: &str, text: &str, budget: &Budget) -> Result<Self, Error> {
        Ok(Self(Source::Text(grundy_rules::RuleFile::load(name, text, REGISTRY, budget)?)))
    }

    /// The same games, where positions may come again. Endless play is a draw.
    pub fn with_cycles(self) -> Self {
        Self(match self.0 {
            Source::Text(file) => Source::Text(file.with_cycles()),
            Source::Hosted { functions, .. } => Source::Hosted { functions, loopy: true },
        })
    }

    /// The same games, with nothing compiled. They are much slower, and give the same answers.
    pub fn interpreted(self) -> Self {
        self.as_text().cloned().map_or(self, |file| Self(Source::Text(file.interpreted())))
    }

    /// If `unordered`, a game is refused when its options are seen to change with the order of a set.
    pub(crate) fn with_unordered_sets(self, unordered: bool) -> Self {
        self.as_text()
            .filter(|_| unordered)
            .cloned()
            .map_or(self, |file| Self(Source::Text(file.with_unordered_sets())))
    }

    /// Reads the notation, where the names of the file come before those of the built-in games.
    pub fn position(&self, text: &str) -> Result<Position, Error> {
        Position::parse_within(
            text,
            std::slice::from_ref(self),
            &Disk,
            &Budget::new(Limits { threads: 1, ..crate::Budget::new().limits }),
        )
    }

    /// The lines that have been left to the interpreter since this was last asked, each with the reason.
    pub fn take_notes(&self) -> Vec<String> {
        self.as_text().map(grundy_rules::RuleFile::take_notes).unwrap_or_default()
    }

    /// The games that have been found not to be games on cells since this was last asked, each with the reason.
    pub fn take_obstacles(&self) -> Vec<String> {
        self.as_text().map(grundy_rules::RuleFile::take_obstacles).unwrap_or_default()
    }

    /// Whether it has a text, and is still just as it was loaded.
    pub(crate) fn is_unchanged(&self) -> bool {
        self.as_text().is_some_and(grundy_rules::RuleFile::is_unchanged)
    }

    pub(crate) fn as_text(&self) -> Option<&grundy_rules::RuleFile> {
        if let Source::Text(file) = &self.0 { Some(file) } else { None }
    }

    pub(crate) fn names(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        match &self.0 {
            Source::Text(file) => Box::new(file.names()),
            Source::Hosted { functions, .. } => Box::new(functions.names().iter().map(String::as_str)),
        }
    }

    /// About the size of each number in the function that is called, and in all that the function uses.
    pub(crate) fn constants(&self, call: &Call, budget: &Budget) -> grundy_core::Result<Vec<f64>> {
        match &self.0 {
            Source::Text(file) => file.constants(call, budget),
            Source::Hosted { functions, .. } => functions.constants(&call.name, budget),
        }
    }

    /// The position that a call to one of its functions stands for.
    pub(crate) fn call(&self, call: &Call, budget: &Budget) -> grundy_core::Result<Vec<Summand>> {
        match &self.0 {
            Source::Text(file) => file.position(call, budget),
            Source::Hosted { functions, loopy } => functions.position(call, *loopy, budget),
        }
    }
}

/// The last of these files that has a function of this name.
pub(crate) fn defining<'a>(files: &'a [RuleFile], name: &str) -> Option<&'a RuleFile> {
    files.iter().rfind(|file| match &file.0 {
        Source::Text(file) => file.defines(name),
        Source::Hosted { functions, .. } => functions.names().iter().any(|own| own == name),
    })
}

/// The same, if that function is a plain one whose text is there.
pub(crate) fn helper_of<'a>(files: &'a [RuleFile], name: &str) -> Option<&'a grundy_rules::RuleFile> {
    defining(files, name)?.as_text().filter(|file| file.has_plain_function(name))
}
