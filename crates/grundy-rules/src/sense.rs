//! Refuses a formula that runs, but cannot mean what was typed, such as `outcome == 0` or `value == 1 or 2`.
//!
//! Python lets any two things be compared, and anything be a condition. Such a slip would give "holds for all", or an
//! empty list. So each part of a formula is given a type, as far as its text shows one.

use grundy_core::{Data, Error, Result, brief};
use grundy_lang::script::{Action, Comparison, Constant, Expr, Kind, Operator, Script, Unary};

use crate::program::Program;

const OUTCOMES: &str = "an outcome is \"P\", \"N\" or \"D\", and a value is a number";

#[derive(Clone, PartialEq)]
enum Type<'a> {
    Outcome,
    /// A Grundy value. An infinite one is its text.
    Value,
    /// A name of a range, which is a number at the point that was seen.
    NumberHere,
    Number,
    Truth,
    None,
    Position,
    Text(Option<&'a str>),
    /// A tuple, a list or a set that is written out, with its members.
    Display(Vec<Type<'a>>),
    /// A comprehension of a list or a set, or a range, with what it holds.
    Many(Box<Type<'a>>),
    Generator(Box<Type<'a>>),
    /// The branches of `if`, `and` or `or`.
    OneOf(Vec<Type<'a>>),
    Unknown,
}

/// Whether it is the text of an outcome.
pub fn is_outcome(text: &str) -> bool {
    ["P", "N", "D"].contains(&text)
}

/// Whether it may be the text of an infinite value.
pub fn is_infinite_value(text: &str) -> bool {
    text == "w" || text.starts_with("w+") || text == "inf" || text.starts_with("inf(")
}

impl Type<'_> {
    fn words(&self) -> String {
        match self {
            Type::Outcome => "an outcome".into(),
            Type::Value => "a value".into(),
            Type::NumberHere | Type::Number => "a number".into(),
            Type::Truth => "a condition".into(),
            Type::None => "None".into(),
            Type::Position => "a position".into(),
            Type::Text(Some(text)) => brief(&Data::from(*text)).to_string(),
            Type::Text(None) => "a string".into(),
            _ => "a collection".into(),
        }
    }

    fn is_text(&self) -> bool {
        match self {
            Type::OneOf(branches) => branches.iter().any(Self::is_text),
            _ => matches!(self, Type::Text(_) | Type::Outcome),
        }
    }

    /// Fails if the two can never be equal.
    fn compare(&self, other: &Self) -> Result<()> {
        use Type::*;
        let clashes = |a: &Self, b: &Self| match (a, b) {
            (Outcome, Text(Some(text))) => !is_outcome(text),
            (Value, Text(Some(text))) => !is_infinite_value(text),
            (Outcome, Value | Number | NumberHere | Truth) | (Number | Truth, Text(_)) => true,
            (NumberHere, Text(Some(text))) => text.parse::<i128>().is_ok(),
            (Outcome | Value, None | Position | Display(_) | Many(_)) => true,
            _ => false,
        };
        match (self, other) {
            (OneOf(branches), other) | (other, OneOf(branches)) => {
                branches.iter().try_for_each(|one| one.compare(other))
            }
            (Generator(_), _) | (_, Generator(_)) => {
                Err(Error::input("this compares a generator, which is never equal to a list")
                    .with_hint("write `list(...)` around it"))
            }
            (Display(a), Display(b)) => a.iter().zip(b).try_for_each(|(a, b)| a.compare(b)),
            _ if clashes(self, other) || clashes(other, self) => Err(Error::input(format!(
                "this compares {} with {}, which are never equal",
                self.words(),
                other.words()
            ))
            .with_hint(OUTCOMES)),
            _ => Ok(()),
        }
    }

    /// The same for each member of `within`.
    fn look_for(&self, within: &Self) -> Result<()> {
        match (self, within) {
            (_, Type::Display(members)) => members.iter().try_for_each(|member| self.compare(member)),
            (_, Type::Many(member) | Type::Generator(member)) => self.compare(member),
            (Type::Outcome, Type::Text(Some(text))) => {
                text.split_inclusive(|_| true).try_for_each(|letter| self.compare(&Type::Text(Some(letter))))
            }
            (_, Type::Outcome) => self.compare(within),
            _ => Ok(()),
        }
    }

    /// Fails if its truth cannot be what is meant.
    fn test(&self) -> Result<()> {
        let (what, hint) = match self {
            Type::OneOf(branches) => return branches.iter().try_for_each(Self::test),
            Type::Outcome | Type::Text(_) => (self.words(), "compare it, as in outcome == \"P\""),
            Type::Display(_) => (self.words(), "join conditions with `and` or `or`"),
            Type::Generator(_) => ("a generator".into(), "write `all(...)` or `any(...)` around it"),
            Type::Many(member) if **member == Type::Truth => {
                ("a collection of conditions".into(), "write `all(...)` or `any(...)` around it")
            }
            _ => return Ok(()),
        };
        Err(Error::input(format!("{what} is not a condition")).with_hint(hint))
    }
}

struct Checker<'a> {
    program: &'a Program,
    script: &'a Script,
    point: &'a [(&'a str, Data)],
}

/// Checks a formula, or with `is_condition` one whose truth is asked for. `point` has what is known of the free names.
pub fn check(program: &Program, point: &[(&str, Data)], is_condition: bool) -> Result<()> {
    let script = &program.script;
    Checker { program, script, point }
        .function(script.tops[1], is_condition)
        .map(drop)
        .map_err(|error| program.locate(error))
}

/// Whether some branch of a formula is a string or an outcome.
pub fn gives_text(program: &Program) -> bool {
    let script = &program.script;
    Checker { program, script, point: &[] }.function(script.tops[1], false).is_ok_and(|given| given.is_text())
}

impl<'a> Checker<'a> {
    /// The type of what it returns or yields.
    fn function(&self, function: usize, is_condition: bool) -> Result<Type<'a>> {
        let mut given = Type::Unknown;
        for statement in self.script.statements(self.script.functions[function].body) {
            match &statement.kind {
                Action::Return(expr) | Action::Yield(expr) => {
                    given = if is_condition { self.condition(expr)? } else { self.expr(expr)? }
                }
                Action::If(test, ..) => _ = self.condition(test)?,
                _ => statement.expressions().into_iter().try_for_each(|expr| self.expr(expr).map(drop))?,
            }
        }
        Ok(given)
    }

    fn condition(&self, expr: &'a Expr) -> Result<Type<'a>> {
        let mut open = vec![expr];
        while let Some(Expr { kind, .. }) = open.pop() {
            let Kind::FirstThatIs(is_or, operands) = kind else { continue };
            for [before, this] in operands.array_windows() {
                let literal =
                    if let Kind::Unary(Unary::Minus, of) = &this.kind { &of.kind } else { &this.kind };
                if *is_or
                    && matches!(
                        (&before.kind, literal),
                        (Kind::Compare(..), Kind::Constant(Constant::Int(_)))
                    )
                {
                    let error = Error::input("a number on its own is not a condition");
                    return Err(error
                        .with_hint("to allow several, write as in `value in (1, 2)`")
                        .at(this.span));
                }
            }
            open.extend(operands);
        }
        let found = self.expr(expr)?;
        found.test().map_err(|error| error.at(expr.span))?;
        Ok(found)
    }

    fn all(&self, exprs: impl IntoIterator<Item = &'a Expr>) -> Result<Vec<Type<'a>>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn expr(&self, expr: &'a Expr) -> Result<Type<'a>> {
        stacker::maybe_grow(64 << 10, 1 << 20, || self.type_of(expr))
    }

    fn type_of(&self, expr: &'a Expr) -> Result<Type<'a>> {
        Ok(match &expr.kind {
            Kind::Constant(Constant::Str(text)) => Type::Text(Some(text)),
            Kind::Constant(Constant::Bool(_)) => Type::Truth,
            Kind::Constant(Constant::None) => Type::None,
            Kind::Constant(Constant::Int(_) | Constant::Big(_) | Constant::Float(_)) => Type::Number,
            Kind::Name(_) => match self.program.global_name(expr) {
                Some("outcome") => Type::Outcome,
                Some("value") => Type::Value,
                Some(name)
                    if self.point.iter().any(|pair| pair.0 == name && matches!(pair.1, Data::Int(_))) =>
                {
                    Type::NumberHere
                }
                _ => Type::Unknown,
            },
            Kind::Named(_, of) => self.expr(of)?,
            Kind::Unary(Unary::Not, of) => self.condition(of).map(|_| Type::Truth)?,
            Kind::Unary(_, of) => self.expr(of).map(|_| Type::Number)?,
            Kind::Binary(operator, pair) => {
                let sides = self.all(&**pair)?;
                let is_number = |side: &Type| matches!(side, Type::Number | Type::Value | Type::Truth);
                match operator {
                    _ if sides.iter().all(is_number) => Type::Number,
                    Operator::Add | Operator::Mul | Operator::Mod if sides.iter().any(Type::is_text) => {
                        Type::Text(None)
                    }
                    _ if sides.iter().all(|side| is_number(side) || *side == Type::NumberHere) => {
                        Type::NumberHere
                    }
                    _ => Type::Unknown,
                }
            }
            Kind::Compare(first, links) => {
                let mut left = self.expr(first)?;
                for (comparison, right) in links {
                    let right = self.expr(right)?;
                    let sense = match comparison {
                        Comparison::In | Comparison::NotIn => left.look_for(&right),
                        Comparison::Lt | Comparison::Le | Comparison::Gt | Comparison::Ge => Ok(()),
                        _ => left.compare(&right),
                    };
                    sense.map_err(|error| error.at(expr.span))?;
                    left = right;
                }
                Type::Truth
            }
            // What is not last is given by `or` only if it is true, and by `and` only if it is false.
            Kind::FirstThatIs(truth, operands) => {
                let mut branches = self.all(operands)?;
                let last = branches.pop();
                if let Some(place) = branches.iter().position(|branch| *branch == Type::Outcome) {
                    Type::Outcome.test().map_err(|error| error.at(operands[place].span))?;
                }
                match branches.iter().chain(&last).all(|branch| *branch == Type::Truth) {
                    true => Type::Truth,
                    false => Type::OneOf(branches.into_iter().filter(|_| *truth).chain(last).collect()),
                }
            }
            Kind::If(parts) => {
                self.condition(&parts[0]).and_then(|_| self.all(&parts[1..])).map(Type::OneOf)?
            }
            Kind::Tuple(items) => {
                let members = self.all(items.iter().map(|item| &item.expr))?;
                if items.iter().any(|item| item.starred) { Type::Unknown } else { Type::Display(members) }
            }
            Kind::Index(pair) => match self.all(&**pair)?.swap_remove(0) {
                Type::Text(Some(text)) => Type::OneOf(
                    text.split_inclusive(|_| true).map(|letter| Type::Text(Some(letter))).collect(),
                ),
                Type::Display(members) => match pair[1].kind {
                    Kind::Constant(Constant::Int(place)) => {
                        members.into_iter().nth(place as usize).unwrap_or(Type::Unknown)
                    }
                    _ => Type::OneOf(members),
                },
                _ => Type::Unknown,
            },
            Kind::Call(callee, ..) => self.call(expr, callee)?,
            Kind::Function(function, _) => self
                .all(expr.operands())
                .and_then(|_| self.function(*function, false))
                .map(|_| Type::Unknown)?,
            _ => self.all(expr.operands()).map(|_| Type::Unknown)?,
        })
    }

    fn call(&self, call: &'a Expr, callee: &'a Expr) -> Result<Type<'a>> {
        let first = self.all(call.operands().into_iter().skip(1))?.into_iter().next();
        if let Kind::Function(function, _) = callee.kind
            && self.script.functions[function].is_generator
        {
            return Ok(Type::Generator(self.function(function, false)?.into()));
        }
        self.expr(callee)?;
        let test = |of: &Type| of.test().map(|()| Type::Truth).map_err(|error| error.at(call.span));
        Ok(match (self.program.global_name(callee).unwrap_or_default(), first) {
            ("outcome_of", _) => Type::Outcome,
            ("value_of", _) => Type::Value,
            ("len" | "int" | "abs" | "sum" | "gcd" | "lcm" | "isqrt" | "floor" | "ceil", _) => Type::Number,
            ("min" | "max", Some(Type::Number | Type::NumberHere | Type::Value)) => Type::NumberHere,
            ("reversed" | "zip" | "enumerate" | "map" | "filter", _) => Type::Generator(Type::Unknown.into()),
            ("range", _) => Type::Many(Type::Number.into()),
            ("list" | "set", Some(display @ Type::Display(_))) => display,
            ("list" | "set", Some(Type::Generator(member))) => Type::Many(member),
            ("all" | "any", Some(Type::Generator(member) | Type::Many(member))) => test(&member)?,
            ("all" | "any", Some(Type::Display(members))) => test(&Type::OneOf(members))?,
            ("bool", Some(of)) => test(&of)?,
            (name, _) if (self.program.registry.names)().contains(&name) => Type::Position,
            _ => Type::Unknown,
        })
    }
}
