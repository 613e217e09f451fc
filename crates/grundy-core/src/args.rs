//! Binds the arguments of a call to parameters, and checks their types.

use std::cell::Cell;

use num_bigint::BigUint;

use crate::{Arg, Call, Contents, Data, Error, Origin, Result, Summand};

/// A parameter of a game or a constructor. It may be given by position or by keyword.
#[derive(Clone, Copy, Debug)]
pub enum Param {
    /// It must be given.
    Required(&'static str),
    /// It may be left out.
    Optional(&'static str),
    /// Every remaining positional argument. Any later parameter is given by keyword.
    Many(&'static str),
}

impl Param {
    fn keyword(self) -> Option<&'static str> {
        match self {
            Param::Required(name) | Param::Optional(name) => Some(name),
            Param::Many(_) => None,
        }
    }
}

/// What an argument may refer to outside the notation.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// Gives the position of a call to one of the user's own games, and nothing for any other call.
    pub own_game: &'a dyn Fn(&Call) -> Option<Result<Vec<Summand>>>,
    /// Gives the file of this name.
    pub file: &'a dyn Fn(&str) -> Result<Contents>,
}

impl Scope<'_> {
    /// It has no game and no file.
    pub const EMPTY: Scope<'static> =
        Scope { own_game: &|_| None, file: &|_| Err(Error::input("no file can be read here")) };
}

/// A call whose arguments fit its parameters.
pub struct Args<'a> {
    call: &'a Call,
    params: &'static [Param],
    forms: &'static [&'static str],
    /// How many parameters come before any [`Param::Many`].
    named: usize,
    /// How many arguments have no keyword.
    positional: usize,
    /// For an argument that is a position or names a file.
    pub scope: Scope<'a>,
    /// What the arguments that have been read so far depend on.
    origin: Cell<Origin>,
}

impl<'a> Args<'a> {
    /// Checks that nothing is missing, unknown or given twice. `forms` are shown when something is.
    pub fn bind(call: &'a Call, params: &'static [Param], forms: &'static [&'static str]) -> Result<Self> {
        let named = params.iter().take_while(|param| param.keyword().is_some()).count();
        let positional = call.args.iter().take_while(|arg| arg.keyword.is_none()).count();
        let args =
            Self { call, params, forms, named, positional, scope: Scope::EMPTY, origin: Cell::default() };
        let name = &call.name;
        if named == params.len() && positional > named {
            let plural = if named == 1 { "" } else { "s" };
            let message = format!("{name} takes at most {named} argument{plural}, not {positional}");
            return Err(args.misuse(message).at(call.args[named].span));
        }
        for arg in &call.args[positional..] {
            let keyword = arg.keyword.as_deref().unwrap_or_default();
            let message = match params.iter().position(|param| param.keyword() == Some(keyword)) {
                None => format!("{name} has no parameter `{keyword}`"),
                Some(index) if index < named.min(positional) => format!("`{keyword}` is given twice"),
                Some(_) => continue,
            };
            return Err(args.misuse(message).at(arg.span));
        }
        for param in params {
            if let Param::Required(keyword) = param {
                args.required(keyword)?;
            }
        }
        Ok(args)
    }

    /// The same arguments, which may name files and the user's own games.
    pub fn within(self, scope: Scope<'a>) -> Self {
        Self { scope, ..self }
    }

    /// Notes that the meaning of the call depends on this too.
    pub fn depend_on(&self, origin: Origin) {
        self.origin.set(self.origin.get().and(origin));
    }

    /// All that has been noted so.
    pub fn origin(&self) -> Origin {
        self.origin.get()
    }

    /// The call.
    pub fn call(&self) -> &'a Call {
        self.call
    }

    /// An error that shows the right ways to make the call.
    pub fn misuse(&self, message: String) -> Error {
        Error::input(message).with_hint(format!("write {}", self.forms.join(" or ")))
    }

    /// The argument of a parameter, if it was given.
    pub fn get(&self, name: &str) -> Option<&'a Arg> {
        let index = self.params.iter().position(|param| param.keyword() == Some(name))?;
        if index < self.named.min(self.positional) {
            return Some(&self.call.args[index]);
        }
        self.call.args[self.positional..].iter().find(|arg| arg.keyword.as_deref() == Some(name))
    }

    /// The argument of a parameter that must be given.
    pub fn required(&self, name: &str) -> Result<&'a Arg> {
        let missing = || self.misuse(format!("{} needs `{name}`", self.call.name)).at(self.call.span);
        self.get(name).ok_or_else(missing)
    }

    /// A parameter that must be a non-negative integer.
    pub fn natural(&self, name: &str) -> Result<BigUint> {
        let arg = self.required(name)?;
        arg.data.natural(format_args!("`{name}`")).map_err(|error| error.at(arg.span))
    }

    /// The arguments of [`Param::Many`], which must be non-negative integers. Each is called `what`.
    pub fn naturals(&self, what: &str) -> Result<Vec<BigUint>> {
        let natural = |arg: &Arg| {
            let error = match arg.data.natural(what) {
                Ok(n) => return Ok(n),
                Err(error) => error.at(arg.span),
            };
            let listed = matches!(arg.data, Data::List(_) | Data::Tuple(_));
            Err(if listed { error.with_hint("put `*` before a list to pass its items") } else { error })
        };
        self.call.args[self.named.min(self.positional)..self.positional].iter().map(natural).collect()
    }
}

impl Arg {
    /// Reads the argument, and points at it if that fails.
    pub fn read<'a, T>(&'a self, read: impl FnOnce(&'a Data) -> Result<T>) -> Result<T> {
        read(&self.data).map_err(|error| error.at(self.span))
    }
}

impl Data {
    /// A non-negative integer, called `what` in an error. As in Python, a boolean counts as one.
    pub fn natural(&self, what: impl std::fmt::Display) -> Result<BigUint> {
        match self {
            Data::Int(n) => n.to_biguint().ok_or_else(|| Error::input(format!("{what} cannot be negative"))),
            Data::Bool(truth) => Ok(BigUint::from(*truth)),
            other => Err(Error::input(format!("{what} must be an integer, not {}", other.kind()))),
        }
    }

    /// The items of a list or a tuple, called `what` in an error.
    pub fn items(&self, what: impl std::fmt::Display) -> Result<&[Data]> {
        match self {
            Data::List(items) | Data::Tuple(items) => Ok(items),
            other => Err(Error::input(format!("{what} must be a list, not {}", other.kind()))),
        }
    }
}
