//! A position whose names and arguments have been checked against the registry.

use std::fmt;
use std::ops::Add;
use std::str::FromStr;
use std::sync::Arc;

use grundy_core::{
    Args, Budget, Call, Constructor, Constructors, Data, DynRuleset, Files, Game, Limits, Origin, Ruleset,
    Scope, Span, Spec, Sum, Term, WithStart,
};
use grundy_engine::Summand;
use grundy_games::{all_constructors, all_games, game_named};

use crate::files::Reader;
use crate::report::text::{Boards, MAX_BOARDS};
use crate::rules::defining;
use crate::spelling::respell;
use crate::{Disk, Error, RuleFile, definitions};

/// A position, or a disjunctive sum of them. It prints in the notation, and adds with `+`.
#[derive(Clone)]
pub struct Position {
    pub(crate) summands: Vec<Summand>,
    /// The paths of the graph files that it was read from.
    pub(crate) reads: Vec<String>,
}

impl Position {
    /// Reads the notation, such as `wythoff(3,5) + cram(4,5) + 3*kayles(7)`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::parse_within(text, &[], &Disk, &Budget::new(Limits::with_memory(usize::MAX)))
    }

    /// The position `start` of a game of your own.
    pub fn new<R: Ruleset>(ruleset: R, start: R::Pos) -> Self {
        Self::custom(Custom { ruleset: Arc::new(ruleset), start, may_repeat: false })
    }

    /// As [`new`](Self::new), for a game whose positions may come again. Endless play is a draw.
    pub fn with_cycles<R: Ruleset>(ruleset: R, start: R::Pos) -> Self {
        Self::custom(Custom { ruleset: Arc::new(ruleset), start, may_repeat: true })
    }

    fn custom(game: impl Game + 'static) -> Self {
        Self::of(vec![Summand { copies: 1u32.into(), game: Arc::new(game) }])
    }

    pub(crate) fn of(summands: Vec<Summand>) -> Self {
        Self { summands, reads: Vec::new() }
    }

    pub(crate) fn parse_within(
        text: &str,
        rules: &[RuleFile],
        files: &dyn Files,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let sum = definitions::parse(text, &[], rules, budget)?.position(&[], budget)?;
        Self::resolve(sum, text, rules, files, budget)
    }

    /// Gives the calls of `sum`, which came from `text`, their meaning.
    pub(crate) fn resolve(
        mut sum: Sum,
        text: &str,
        rules: &[RuleFile],
        files: &dyn Files,
        budget: &Budget,
    ) -> Result<Self, Error> {
        respell(&mut sum, rules);
        let own = |call: &Call| defining(rules, &call.name).map(|file| file.call(call, budget));
        let reader = Reader::new(files, budget);
        let scope = Scope { own_game: &own, file: &|path| reader.read(path) };
        sum.0
            .iter_mut()
            .try_for_each(|term| definitions::prepare(&mut term.call, rules, scope, budget))
            .map_err(|error| error.within(text))?;
        let mut size = Size::default();
        sum.0.iter().try_for_each(|term| {
            size.add_term(term).map_err(|error| error.at(term.call.span).within(text))
        })?;
        let mut summands = Vec::with_capacity(sum.0.len());
        for term in sum.0 {
            if !summands.is_empty() {
                budget.poll()?;
            }
            let locate = |error: grundy_core::Error| error.at(term.call.span).within(text);
            match own(&term.call) {
                Some(parts) => {
                    let copied = |Summand { copies, game }| Summand { copies: copies * &term.copies, game };
                    summands.extend(parts.map_err(locate)?.into_iter().map(copied));
                }
                None => summands.push(Summand {
                    game: build(&term.call, rules, scope).map_err(locate)?,
                    copies: term.copies,
                }),
            }
        }
        Ok(Self { summands, reads: reader.finish()? })
    }

    /// The first few of its parts that are boards, each as lines of text.
    pub(crate) fn boards(&self) -> Boards {
        self.summands.iter().filter_map(|summand| summand.game.picture()).take(MAX_BOARDS + 1).collect()
    }

    /// Whether it has a value, and not only an outcome.
    pub(crate) fn has_value(&self) -> bool {
        self.summands.iter().all(|summand| summand.game.has_value())
    }
}

/// Every answer prints its position, and that cannot be stopped half way. These limits keep it quick.
const MAX_TERMS: usize = 100_000;
const MAX_LONG_BITS: u64 = 1 << 23;

#[derive(Default)]
struct Size {
    terms: usize,
    long_bits: u64,
}

impl Size {
    fn add_term(&mut self, term: &Term) -> grundy_core::Result<()> {
        self.terms += 1;
        self.add_integer(term.copies.bits());
        term.call.args.iter().try_for_each(|arg| self.add(&arg.data))?;
        if self.terms > MAX_TERMS {
            Err(grundy_core::Error::input(format!("a position has at most {MAX_TERMS} terms"))
                .with_hint("write copies as in 1000*kayles(7)"))
        } else if self.long_bits > MAX_LONG_BITS {
            Err(grundy_core::Error::input(format!(
                "the integers of a position have at most {MAX_LONG_BITS} bits in all, beyond the first 128 of each"
            )))
        } else {
            Ok(())
        }
    }

    fn add_integer(&mut self, bits: u64) {
        self.long_bits += bits.saturating_sub(128);
    }

    fn add(&mut self, data: &Data) -> grundy_core::Result<()> {
        match data {
            Data::Int(number) => self.add_integer(number.bits()),
            Data::List(items) | Data::Tuple(items) => items.iter().try_for_each(|item| self.add(item))?,
            Data::Dict(pairs) => {
                pairs.iter().try_for_each(|(key, value)| self.add(key).and_then(|()| self.add(value)))?
            }
            Data::Call(call) => {
                self.terms += 1;
                call.args.iter().try_for_each(|arg| self.add(&arg.data))?;
            }
            Data::Sum(sum) => sum.0.iter().try_for_each(|term| self.add_term(term))?,
            Data::None | Data::Bool(_) | Data::Str(_) => {}
        }
        Ok(())
    }
}

/// A built-in game, whose components may be games of these files.
pub(crate) fn build(call: &Call, rules: &[RuleFile], scope: Scope) -> grundy_core::Result<Arc<dyn Game>> {
    bind(call, rules).and_then(|(spec, args)| (spec.build)(&args.within(scope)))
}

/// Checks all that does not depend on the values of the arguments.
pub(crate) fn bind<'a>(call: &'a Call, rules: &[RuleFile]) -> grundy_core::Result<(&'static Spec, Args<'a>)> {
    check_names(call, rules)?;
    match game_named(&call.name) {
        Some(spec) => Ok((spec, Args::bind(call, spec.params, spec.forms)?)),
        None => {
            let (Constructors { kind, game, .. }, _) = constructor(&call.name).expect("a known name");
            Err(grundy_core::Error::input(format!("`{}` makes a {kind}, not a position", call.name))
                .with_hint(format!("name a game to play on it, as in {game}({}(...))", call.name))
                .at(call.span))
        }
    }
}

pub(crate) fn constructors() -> impl Iterator<Item = (&'static Constructors, Constructor)> {
    all_constructors().iter().flat_map(|constructors| {
        (constructors.all)().into_iter().map(move |constructor| (constructors, constructor))
    })
}

/// The constructor of this name, and its kind.
fn constructor(name: &str) -> Option<(&'static Constructors, Constructor)> {
    constructors().find(|(_, constructor)| constructor.name == name)
}

/// The names of all games and constructors.
pub(crate) fn known_names() -> impl Iterator<Item = &'static str> {
    all_games().iter().map(|spec| spec.name).chain(constructors().map(|(_, constructor)| constructor.name))
}

/// The error for a name that is none of `known`.
pub(crate) fn unknown<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a str>,
    list: &str,
) -> grundy_core::Error {
    let hint =
        grundy_lang::nearest(name, known).map_or(list.to_owned(), |near| format!("did you mean `{near}`?"));
    grundy_core::Error::input(format!("unknown {what} `{}`", grundy_core::brief(&name.escape_debug())))
        .with_hint(hint)
}

/// Checks the name of a call, and of each call that is one of its arguments.
pub(crate) fn check_names(call: &Call, rules: &[RuleFile]) -> grundy_core::Result<()> {
    if defining(rules, &call.name).is_some() {
        return Ok(());
    }
    if grundy_graphs::GENERATORS.contains(&&*call.name) {
        return Err(grundy_core::Error::input(format!("`{}` makes a range of graphs, not one", call.name))
            .with_hint(format!("write it as in grundy table 'node_kayles(G)' 'G={}(5)'", call.name))
            .at(call.span));
    }
    if !known_names().any(|name| name == call.name) {
        let own = rules.iter().flat_map(RuleFile::names);
        let known =
            own.chain(known_names().chain(grundy_lang::BUILTINS.iter().copied()).map(|name| name as &str));
        let name = Span { end: call.span.end.min(call.span.start + call.name.len() as u32), ..call.span };
        let list = if rules.is_empty() {
            "`grundy games` lists the games, and --rules FILE adds your own"
        } else {
            "`grundy games --rules FILE` lists the games"
        };
        return Err(unknown("name", &call.name, known, list).at(name));
    }
    call.args.iter().try_for_each(|arg| match &arg.data {
        Data::Call(inner) => check_names(inner, rules).map_err(|error| error.at(arg.span)),
        Data::Sum(sum) => sum
            .0
            .iter()
            .try_for_each(|term| check_names(&term.call, rules))
            .map_err(|error| error.at(arg.span)),
        _ => Ok(()),
    })
}

struct Custom<R: Ruleset> {
    ruleset: Arc<R>,
    start: R::Pos,
    may_repeat: bool,
}

impl<R: Ruleset> Game for Custom<R> {
    fn call(&self) -> Call {
        self.ruleset.show(&self.start).with_origin(Origin::Opaque)
    }

    fn may_repeat(&self) -> bool {
        self.may_repeat
    }

    fn is_built_in(&self) -> bool {
        false
    }

    fn rules(&self, _: &Budget) -> grundy_core::Result<Box<dyn DynRuleset>> {
        Ok(Box::new(WithStart::<R>::new(self.ruleset.clone(), self.start.clone())))
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
    }
}

impl Add for Position {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.summands.extend(other.summands);
        self.reads.extend(other.reads);
        self
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Summand::sum(&self.summands).fmt(f)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}
