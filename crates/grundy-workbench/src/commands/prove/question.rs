//! A family with open bounds and a formula, as a statement that automata can decide.

use std::cell::RefCell;
use std::collections::HashMap;

use grundy_core::{ErrorKind, Result as Inner};
use grundy_games::{definition, game_named};
use grundy_logic::{Expected, Statement};
use grundy_prove::Verdict;
use grundy_rules::{Definitions, RuleFile, Translation};
use num_bigint::{BigInt, BigUint};

use crate::error::misuse;
use crate::family::formula::{ANSWER, Formula};
use crate::rules::{REGISTRY, defining};
use crate::{Error, Solver};

/// A name, its least value, and any greatest.
#[derive(Clone)]
pub struct Bound {
    pub name: String,
    pub least: String,
    pub most: Option<String>,
}

/// All that is asked, as text.
#[derive(Clone)]
pub struct Question {
    pub family: String,
    /// One for each free name.
    pub bounds: Vec<Bound>,
    pub formula: Option<String>,
    /// On the names and `value`.
    pub condition: Option<String>,
    /// A formula of integers then only says where the value is 0.
    pub outcome: bool,
    pub rank: Option<String>,
    pub misere: bool,
}

/// The user's files, and then the definitions of the built-in games.
struct Files<'a> {
    solver: &'a Solver,
    built_in: RefCell<HashMap<String, RuleFile>>,
}

impl Definitions for Files<'_> {
    fn has(&self, name: &str) -> bool {
        defining(&self.solver.rules, name).is_some() || game_named(name).is_some()
    }

    fn file(&self, name: &str) -> Inner<RuleFile> {
        let refusal = |why: &str| grundy_core::Error::input(format!("`{name}` {why}"));
        if let Some(file) = defining(&self.solver.rules, name) {
            return file
                .as_text()
                .cloned()
                .ok_or_else(|| refusal("runs through CPython, so its rules cannot be read"));
        } else if !self.built_in.borrow().contains_key(name) {
            let text =
                definition(name).ok_or_else(|| refusal("is not a game on a fixed number of integers"))?;
            let file =
                RuleFile::load(&format!("the rule of {name}"), text, REGISTRY, self.solver.engine.budget())?;
            self.built_in.borrow_mut().insert(name.into(), file);
        }
        Ok(self.built_in.borrow()[name].clone())
    }
}

impl Bound {
    fn parse(text: &str) -> Result<Self, Error> {
        let parts =
            text.split_once('=').and_then(|(name, range)| Some((name.trim(), range.split_once("..")?)));
        let Some((name, (least, most))) = parts.filter(|(_, (least, _))| !least.trim().is_empty()) else {
            let message = format!("`{}` is no bound", grundy_core::brief(&text.escape_debug()));
            return Err(misuse(
                &message,
                "write it as in a=0.. or b=a+1.. or c=0..b, and put a constant in the family",
            ));
        };
        Ok(Self {
            name: name.into(),
            least: least.trim().into(),
            most: Some(most.trim().to_owned()).filter(|most| !most.is_empty()),
        })
    }
}

impl std::fmt::Display for Bound {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}={}..{}", self.name, self.least, self.most.as_deref().unwrap_or_default())
    }
}

impl Question {
    /// A name with no bound runs from 0.
    pub fn new(family: &str, bounds: &[String], misere: bool, solver: &Solver) -> Result<Self, Error> {
        let given = bounds.iter().map(|text| Bound::parse(text)).collect::<Result<Vec<_>, _>>()?;
        let names = Vec::from_iter(given.iter().map(|bound| &*bound.name));
        let expr = crate::definitions::parse(family, &names, &solver.rules, solver.engine.budget())?;
        let others = expr.free_names().into_iter().map(|(name, _)| name).filter(|name| !names.contains(name));
        let bounds = Vec::from_iter(
            others
                .map(|name| Bound { name: name.into(), least: "0".into(), most: None })
                .chain(given.clone()),
        );
        for (place, Bound { name, least, most }) in given.iter().enumerate() {
            for end in [least].into_iter().chain(most) {
                let end = Formula::parse(end, false, solver)?;
                if let Some(later) = names[place..].iter().find(|later| end.uses(later)) {
                    return Err(misuse(
                        &format!("the bound of {name} uses {later}"),
                        "a bound may use only the names before it",
                    ));
                }
            }
        }
        if bounds.is_empty() {
            return Err(misuse("the family has no free name", "`grundy solve` answers for one position"));
        }
        Ok(Self {
            family: family.into(),
            bounds,
            formula: None,
            condition: None,
            outcome: false,
            rank: None,
            misere,
        })
    }

    /// Its bounds, cut to so many values each.
    pub fn small_ranges(&self, count: u32) -> Vec<String> {
        let range = |Bound { name, least, most }: &Bound| {
            let near = format!("({least})+{}", count - 1);
            format!(
                "{name}={least}..{}",
                most.as_ref().map_or(near.clone(), |most| format!("min({most},{near})"))
            )
        };
        self.bounds.iter().map(range).collect()
    }

    /// The inner error says what is outside the method.
    pub fn translate(&self, solver: &Solver) -> Result<Result<(Translation, Statement), String>, Error> {
        let names = Vec::from_iter(self.bounds.iter().map(|bound| &*bound.name));
        let parse = |text: &String| -> Result<grundy_rules::Formula, Error> {
            let formula = Formula::parse(text, false, solver)?;
            if let Some(name) = ANSWER.iter().find(|name| formula.uses(name)) {
                return Err(misuse(
                    &format!("a formula for a proof cannot use `{name}`"),
                    "give the value itself, or \"P\" or \"N\"",
                ));
            }
            formula.check_names(&names, solver).map(|()| formula.0)
        };
        let bound = |Bound { name, least, most }: &Bound| {
            Ok((name.clone(), [Some(parse(least)?), most.as_ref().map(parse).transpose()?]))
        };
        let (family, bounds) =
            (parse(&self.family)?, self.bounds.iter().map(bound).collect::<Result<_, Error>>()?);
        let [formula, rank] = [&self.formula, &self.rank].map(|text| text.as_ref().map(parse).transpose());
        let (formula, rank) = (formula?, rank?);
        let condition = self.condition.as_ref().map(|text| Formula::parse(text, true, solver)).transpose()?;
        if let Some(condition) = &condition {
            if condition.uses("outcome") || ANSWER.iter().any(|name| names.contains(name)) {
                return Err(misuse(
                    "a condition for a proof can use `value`, and not `outcome`",
                    "write `value == 0` for a P-position, and give no free name either name",
                ));
            }
            condition.check_names(&names, solver)?;
        }
        let question = grundy_rules::Question {
            family: &family,
            bounds,
            formula: formula.as_ref(),
            condition: condition.as_ref().map(|condition| &condition.0),
            rank: rank.as_ref(),
            misere: self.misere,
        };
        let (translation, mut statement) = match Translation::of(
            &question,
            &Files { solver, built_in: RefCell::default() },
            solver.engine.budget(),
        ) {
            Err(error) if error.kind() == ErrorKind::Input => return Ok(Err(cause(&error))),
            other => other?,
        };
        let zero = match statement.expected.filter(|_| self.outcome) {
            Some(Expected::Value(term)) => Some((term, BigInt::ZERO)),
            Some(Expected::Power(term, shift)) => Some((term, BigInt::from(1) << shift)),
            _ => None,
        };
        if let Some((term, zero)) = zero {
            let zero = statement.logic.number(zero);
            statement.expected = Some(Expected::Loses(statement.logic.equal(term, zero)));
        }
        Ok(Ok((translation, statement)))
    }

    /// The number of its positions, if automata soon count them.
    pub fn size(&self, solver: &Solver) -> Option<BigUint> {
        let solver = &solver.for_steps(1 << 26, 1);
        grundy_prove::size(&self.translate(solver).ok()?.ok()?.1, solver.engine.budget()).ok()?
    }

    /// Proves its formula, or without one learns the values, or those below a cap.
    pub fn prove(&self, cap: Option<usize>, solver: &Solver) -> Result<Verdict, Error> {
        let (translation, statement) = match self.translate(solver)? {
            Ok(translated) => translated,
            Err(reason) => return Ok(Verdict::Undecided(reason)),
        };
        let prove = |context: &grundy_core::SolveContext| {
            grundy_prove::prove(&statement, cap, &mut translation.played(context), context.budget)
        };
        Ok(solver.engine.with_context(prove)?)
    }

    /// The same for a command that can do without: it gives nothing after so many steps, or at any fault.
    pub fn try_to_prove(
        &self,
        cap: Option<usize>,
        steps: u64,
        solver: &Solver,
    ) -> Result<Option<Verdict>, Error> {
        let verdict = self.prove(cap, &solver.for_steps(steps, 1)).ok();
        Ok(solver.engine.budget().poll().map(|()| verdict)?)
    }
}

/// A refusal, with its line or the part of the formula that it is about.
fn cause(error: &grundy_core::Error) -> String {
    let part = |(text, span): (&str, grundy_core::Span)| {
        text.get(span.start as usize..span.end as usize).map(|part| grundy_core::brief(&part))
    };
    match (error.line(), error.location().and_then(part)) {
        (Some((file, line)), _) => format!("{file}, line {line}: {}", error.message()),
        (_, Some(part)) => format!("in `{part}`: {}", error.message()),
        _ => error.message().into(),
    }
}
