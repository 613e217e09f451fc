//! A family with its bounds and its formula, as a statement to prove.

use grundy_core::{Budget, Error, Result};
use grundy_lang::script::Action;
use grundy_logic::{Expected, Fault, Formula, Logic, Part, Statement, Term, Var};
use num_bigint::BigInt;
use num_traits::One;

use super::shapes::Shape;
use super::value::Symbol;
use super::{Live, Shared, Translator};
use crate::RuleFile;
use crate::interpret::Value;

/// Where the names of a family and of its formulas are defined.
pub trait Definitions {
    /// Whether a name is that of a game or of a user's function.
    fn has(&self, name: &str) -> bool;

    /// The file that has such a name. It gives the same one each time.
    fn file(&self, name: &str) -> Result<RuleFile>;
}

/// What is to be proved, as it was typed.
pub struct Question<'a> {
    /// An expression for a position.
    pub family: &'a crate::Formula,
    /// Each free name, with its least value and any greatest, which may use the names before it.
    pub bounds: Vec<(String, [Option<crate::Formula>; 2])>,
    /// It gives the value, or `"P"` or `"N"`.
    pub formula: Option<&'a crate::Formula>,
    /// A condition on the names and `value`.
    pub condition: Option<&'a crate::Formula>,
    /// It gives an integer or a tuple of them.
    pub rank: Option<&'a crate::Formula>,
    /// Which play.
    pub misere: bool,
}

/// The games of a statement as they stand in their files.
pub struct Translation {
    pub(super) shapes: Vec<Shape>,
    pub(super) misere: bool,
}

struct Reader<'s> {
    shared: Shared<'s>,
    names: Vec<(String, Var)>,
    range: Formula,
    faults: Vec<Fault>,
}

impl Reader<'_> {
    /// Runs a formula within the range so far.
    fn read<T: Send>(
        &mut self,
        formula: &crate::Formula,
        then: impl FnOnce(&mut Translator, Symbol) -> Live<T>,
    ) -> Result<T> {
        let (result, effects) = self.shared.run((&formula.pool, None), |t| {
            t.state.path.push(self.range);
            for (global, var) in
                self.names.iter().filter_map(|(name, var)| Some((*t.program.own.get(name)?, *var)))
            {
                t.state.vars.insert((u32::MAX, global), Symbol::Number(t.shared.logic.var(var)));
            }
            let first = t.script.blocks[t.script.functions[t.script.tops[1]].body]
                .first()
                .map(|statement| &statement.kind);
            let Some(Action::Return(expr)) = first else { unreachable!("a formula is one expression") };
            t.span = expr.span;
            t.expr(expr).and_then(|value| then(t, value))
        })?;
        self.faults.extend(self.shared.faults(&effects));
        result.ok_or_else(|| {
            Error::input(self.faults.last().map_or("it has no value".into(), |fault| fault.words.clone()))
        })
    }

    /// A condition, and its variable for the value. It must have no fault at any value.
    fn condition(&mut self, condition: &crate::Formula) -> Result<(Formula, Var)> {
        let (value, known) = (self.shared.logic.fresh(), self.faults.len());
        self.names.push(("value".into(), value));
        let holds = self.read(condition, |t, holds| t.truth(&holds))?;
        self.names.pop();
        for fault in &mut self.faults[known..] {
            fault.condition = self.shared.logic.exists(&[value], fault.condition);
        }
        Ok((holds, value))
    }
}

impl Translator<'_, '_, '_> {
    fn plain(&mut self, value: &Symbol, what: &str) -> Live<Term> {
        self.term(value).map_or_else(|| self.refuse(format_args!("{what} is no plain integer")), Ok)
    }

    /// The least of what is added to a logarithm in the cases of a value, if any is a length.
    fn least_offset(&mut self, value: &Symbol, has_length: &mut bool) -> i64 {
        match value {
            Symbol::Either(_, cases) => {
                cases.iter().map(|case| self.least_offset(case, has_length)).min().unwrap_or(0)
            }
            Symbol::Length(_, offset) => {
                *has_length = true;
                *offset
            }
            _ => self.few_values(value).map_or(0, |(_, [least, _])| least),
        }
    }

    /// 2 to the power of the value and the shift.
    fn raised(&mut self, value: &Symbol, shift: i64) -> Live<Symbol> {
        self.by_cases(value, &|t, value| match (t.as_length(value), t.few_values(value)) {
            (Some((power, offset)), _) if offset + shift >= 0 => {
                Ok(Symbol::Number(t.logic().affine(BigInt::one() << (offset + shift), power, 0)))
            }
            (None, Some((term, ends))) if ends[0] < ends[1] => {
                t.by_values(term, ends, &|t, own| t.raised(&Symbol::int(own), shift))
            }
            _ => t.refuse("the formula gives a `bit_length` in one case, and another unknown in another"),
        })
    }

    fn expected(&mut self, value: &Symbol) -> Live<Expected> {
        fn first_case(value: &Symbol) -> &Symbol {
            if let Symbol::Either(_, cases) = value { first_case(&cases[0]) } else { value }
        }
        if first_case(value).kind() == "str" {
            let loses = self.by_cases(value, &|t, case| match case.known().map(Value::letters) {
                Some(Ok(&[letter @ ('P' | 'N')])) => Ok(Symbol::truth(Formula::of(letter == 'P'))),
                _ => t.raise("the formula gives something other than \"P\" or \"N\""),
            })?;
            return self.truth(&loses).map(Expected::Loses);
        }
        let mut has_length = false;
        let shift = -self.least_offset(value, &mut has_length).clamp(-64, 0);
        let number = if has_length { self.raised(value, shift)? } else { value.clone() };
        let term = self.plain(&number, "what the formula gives")?;
        Ok(if has_length { Expected::Power(term, shift as u32) } else { Expected::Value(term) })
    }
}

impl Translation {
    /// Translates a question. An input error says what is outside the method.
    pub fn of(
        question: &Question,
        definitions: &dyn Definitions,
        budget: &Budget,
    ) -> Result<(Self, Statement)> {
        let shared = Shared { logic: Logic::default(), shapes: Vec::new(), definitions, budget, steps: 0 };
        let mut reader = Reader { shared, names: Vec::new(), range: Formula::TRUE, faults: Vec::new() };
        for (name, [least, most]) in &question.bounds {
            let (var, logic) = (reader.shared.logic.fresh(), &mut reader.shared.logic);
            let (own, mut within) = (logic.var(var), vec![reader.range]);
            if let Some(least) = least {
                within.push(reader.read(least, |t, least| {
                    let least = t.plain(&least, "a bound")?;
                    let is_natural = t.logic().is_natural(least);
                    t.fault_unless(is_natural, &format!("the range of {name} starts below 0"));
                    Ok(t.logic().at_most(least, own))
                })?);
            }
            if let Some(most) = most {
                within.push(reader.read(most, |t, most| {
                    t.plain(&most, "a bound").map(|most| t.logic().at_most(own, most))
                })?);
            }
            reader.range = reader.shared.logic.all(within);
            reader.names.push((name.clone(), var));
        }
        let start = reader.read(question.family, |t, family| match family {
            Symbol::Position(parts) => Ok(parts.to_vec()),
            Symbol::Either(..) => {
                t.refuse("the family is one kind of position in one case, and another in another")
            }
            _ => t.refuse("the family is no position of a game that has rules"),
        })?;
        let expected = question
            .formula
            .map(|formula| reader.read(formula, |t, value| t.expected(&value)))
            .transpose()?;
        let rank = |t: &mut Translator, rank: Symbol| {
            Translator::fields(&rank)
                .unwrap_or(vec![rank])
                .iter()
                .map(|own| t.plain(own, "the rank"))
                .collect::<Live<Vec<_>>>()
        };
        let rank = question.rank.map(|formula| reader.read(formula, rank)).transpose()?.unwrap_or_default();
        let condition = question.condition.map(|condition| reader.condition(condition)).transpose()?;
        let Reader { shared, names, range, faults } = reader;
        let (translation, statement) =
            Self::finish(shared, (names, range, faults), start, (expected, rank), question.misere)?;
        Ok((translation, Statement { condition, ..statement }))
    }

    /// Translates every shape that play can reach.
    pub(super) fn finish(
        mut shared: Shared,
        (names, range, faults): (Vec<(String, Var)>, Formula, Vec<Fault>),
        start: Vec<Part>,
        (expected, rank): (Option<Expected>, Vec<Term>),
        misere: bool,
    ) -> Result<(Self, Statement)> {
        let mut games = Vec::new();
        while games.len() < shared.shapes.len() {
            games.push(shared.rules(games.len())?);
        }
        let Shared { logic, shapes, .. } = shared;
        Ok((
            Self { shapes, misere },
            Statement { logic, names, range, start, games, expected, condition: None, rank, faults, misere },
        ))
    }
}
