//! Positions. A *shape* is a call to a game with some of its integers left open, and all else as it is.

use grundy_core::Result;
use grundy_lang::script::Operator;
use grundy_logic::{Formula, Move, Part, Rules, Term};
use num_traits::{Signed, ToPrimitive};

use super::value::{Closure, Symbol};
use super::{Effect, Live, Shared, Translator};
use crate::RuleFile;
use crate::interpret::{Value, Vm, make_lasting};
use crate::key::Reader;

/// The shapes in all, and those that differ only in their constant integers. The next of those leaves them open.
const MAX_SHAPES: usize = 64;
const MAX_ALIKE: usize = 8;

/// A constant tuple or list of more items is not looked into for integers that change.
const MAX_FIELDS: usize = 64;

#[derive(Clone, PartialEq)]
pub enum Form {
    Open,
    /// Packed, with its term if it is a natural number.
    Constant(Vec<u8>, Option<Term>),
    /// A list or a tuple.
    Row(bool, Vec<Form>),
}

#[derive(Clone)]
pub struct Shape {
    pub file: RuleFile,
    pub function: usize,
    /// One for each parameter.
    pub forms: Vec<Form>,
}

/// Those that are no rows, in order.
fn leaves<'f>(forms: &'f mut [Form], all: &mut Vec<&'f mut Form>) {
    for form in forms {
        match form {
            Form::Row(_, items) => leaves(items, all),
            _ => all.push(form),
        }
    }
}

fn flat(forms: &mut [Form]) -> Vec<&mut Form> {
    let mut all = Vec::new();
    leaves(forms, &mut all);
    all
}

/// The forms with every natural number left open.
fn skeleton(forms: &[Form]) -> Vec<Form> {
    let mut forms = forms.to_vec();
    flat(&mut forms)
        .into_iter()
        .filter(|leaf| matches!(leaf, Form::Constant(_, Some(_))))
        .for_each(|leaf| *leaf = Form::Open);
    forms
}

impl Form {
    pub fn is_open(&self) -> bool {
        *self == Form::Open || matches!(self, Form::Row(_, items) if items.iter().any(Form::is_open))
    }

    /// Its value, with these in its open places.
    pub fn value(&self, numbers: &mut dyn Iterator<Item = Value>) -> Value {
        match self {
            Form::Open => numbers.next().expect("a number for each open place"),
            Form::Constant(bytes, _) => Reader::new(bytes).value(),
            Form::Row(is_list, items) => {
                let items = items.iter().map(|item| item.value(numbers)).collect();
                if *is_list { Value::list(items) } else { Value::tuple(items) }
            }
        }
    }

    fn write(&self, pieces: &mut Vec<String>, vm: &mut Vm) -> Result<()> {
        match self {
            Form::Open => pieces.push(String::new()),
            Form::Constant(bytes, _) => add(pieces, vm.export(&Reader::new(bytes).value())?.to_string()),
            Form::Row(is_list, items) => {
                add(pieces, if *is_list { "[" } else { "(" });
                for (place, item) in items.iter().enumerate() {
                    add(pieces, if place > 0 { "," } else { "" });
                    item.write(pieces, vm)?;
                }
                add(
                    pieces,
                    if *is_list {
                        "]"
                    } else if items.len() == 1 {
                        ",)"
                    } else {
                        ")"
                    },
                );
            }
        }
        Ok(())
    }
}

fn add(pieces: &mut [String], text: impl AsRef<str>) {
    pieces.last_mut().expect("a piece").push_str(text.as_ref());
}

impl Shape {
    /// Its call, cut at each open place.
    pub fn pieces(&self, vm: &mut Vm) -> Result<Vec<String>> {
        let code = &self.file.pool.program.script.functions[self.function];
        let (mut pieces, mut comma) = (vec![format!("{}(", code.name)], "");
        for (slot, form) in self.forms.iter().enumerate() {
            let (keyword, items) = match form {
                Form::Row(_, items) if code.star && slot == code.positional => (String::new(), &items[..]),
                _ if slot < code.positional => (String::new(), std::slice::from_ref(form)),
                _ if code.double_star && slot + 1 == code.params => continue,
                _ => (format!("{}=", code.locals[slot]), std::slice::from_ref(form)),
            };
            for item in items {
                add(&mut pieces, format!("{}{keyword}", std::mem::replace(&mut comma, ",")));
                item.write(&mut pieces, vm)?;
            }
        }
        add(&mut pieces, ")");
        Ok(pieces)
    }
}

/// Goes on with the forms of some arguments, and the terms of their open places.
type Then<'b, 'a, 'v, 's> = &'b dyn Fn(&mut Translator<'a, 'v, 's>, Vec<Form>, Vec<Term>) -> Live<Symbol>;

impl<'a, 'v, 's> Translator<'a, 'v, 's> {
    fn with_forms(
        &mut self,
        rest: &[Symbol],
        forms: Vec<Form>,
        terms: Vec<Term>,
        then: Then<'_, 'a, 'v, 's>,
    ) -> Live<Symbol> {
        let Some((first, rest)) = rest.split_first() else { return then(self, forms, terms) };
        self.spend(1 + forms.len())?;
        let next = |t: &mut Self, form: Form, more: Vec<Term>| {
            let (forms, terms) =
                (forms.iter().cloned().chain([form]).collect(), [&terms[..], &more].concat());
            stacker::maybe_grow(512 << 10, 8 << 20, || t.with_forms(rest, forms, terms, then))
        };
        self.by_cases(first, &|t, first| match first {
            Symbol::Number(_) | Symbol::Truth(_) => {
                let term = t.term(first).expect("an integer");
                next(t, Form::Open, vec![term])
            }
            Symbol::Known(value)
                if value.with_items(<[_]>::len).is_none_or(|len| len > MAX_FIELDS)
                    && first.kind() != "generator" =>
            {
                let mut bytes = Vec::new();
                t.interpret(|vm| vm.pack(value, &mut bytes, 0))?;
                let term = value
                    .integer()
                    .ok()
                    .filter(|number| !number.is_negative())
                    .map(|number| t.logic().number(number));
                next(t, Form::Constant(bytes, term), Vec::new())
            }
            _ if matches!(first.kind(), "tuple" | "list") => t.with_items(first, &|t, items| {
                let row = |t: &mut Self, items, more| next(t, Form::Row(first.kind() == "list", items), more);
                t.with_forms(&items, Vec::new(), Vec::new(), &row)
            }),
            _ => t.refuse(format_args!(
                "a position holds an unknown `{}` that is no plain integer",
                first.kind()
            )),
        })
    }

    /// The call as a position of the first shape that holds it, which may be new.
    fn part(&mut self, function: usize, mut forms: Vec<Form>, terms: Vec<Term>) -> Live<Part> {
        let (file, own) = (self.file.expect("a game is in a file"), skeleton(&forms));
        let is_alike = |shape: &Shape| {
            std::sync::Arc::ptr_eq(&shape.file.pool, &file.pool)
                && shape.function == function
                && skeleton(&shape.forms) == own
        };
        let alike =
            Vec::from_iter((0..self.shared.shapes.len()).filter(|&game| is_alike(&self.shared.shapes[game])));
        let (given, mut terms) =
            (Vec::from_iter(flat(&mut forms).into_iter().map(|leaf| leaf.clone())), terms.into_iter());
        let numbers = Vec::from_iter(
            given.iter().map(|leaf| if let Form::Constant(_, term) = leaf { *term } else { terms.next() }),
        );
        let arguments = |forms: &mut [Form]| {
            let places = flat(forms)
                .into_iter()
                .zip(&given)
                .zip(&numbers)
                .filter(|((own, given), _)| **own == Form::Open || *own != *given);
            places
                .map(|((own, _), number)| number.filter(|_| *own == Form::Open))
                .collect::<Option<Vec<Term>>>()
        };
        for &game in &alike {
            if let Some(arguments) = arguments(&mut self.shared.shapes[game].forms) {
                return Ok(Part { copies: 1, game, arguments });
            }
        }
        if self.shared.shapes.len() == MAX_SHAPES {
            return self
                .refuse("positions keep changing their length, or something that is no natural number");
        }
        for &game in alike.iter().filter(|_| alike.len() >= MAX_ALIKE) {
            let pairs = flat(&mut forms).into_iter().zip(flat(&mut self.shared.shapes[game].forms));
            pairs.filter(|(own, other)| own != other).for_each(|(own, _)| *own = Form::Open);
        }
        let arguments = arguments(&mut forms).expect("a shape that holds it");
        self.shared.shapes.push(Shape { file: file.clone(), function, forms });
        Ok(Part { copies: 1, game: self.shared.shapes.len() - 1, arguments })
    }

    /// A call whose form has no cases.
    pub fn position_of(&mut self, function: usize, arguments: &[Symbol]) -> Live<Vec<Part>> {
        let one = |t: &mut Self, forms, terms| {
            t.part(function, forms, terms).map(|part| Symbol::Position([part].into()))
        };
        match self.with_forms(arguments, Vec::new(), Vec::new(), &one)? {
            Symbol::Position(parts) => Ok(parts.to_vec()),
            _ => self.refuse("the position has several forms"),
        }
    }

    pub fn is_position(&self, symbol: &Symbol) -> bool {
        matches!(symbol, Symbol::Position(_)) || self.as_call(symbol).is_some()
    }

    /// Goes on with the parts of a position, as they are now.
    pub fn with_parts(
        &mut self,
        position: &Symbol,
        then: &dyn Fn(&mut Self, Vec<Part>) -> Live<Symbol>,
    ) -> Live<Symbol> {
        self.by_cases(position, &|t, position| match position {
            Symbol::Position(parts) => then(t, parts.to_vec()),
            Symbol::Known(Value::Int(0)) => then(t, Vec::new()),
            _ if let Some((function, arguments)) = t.as_call(position) => {
                let one = |t: &mut Self, forms, terms| {
                    t.part(function, forms, terms).and_then(|part| then(t, vec![part]))
                };
                t.with_forms(arguments, Vec::new(), Vec::new(), &one)
            }
            Symbol::Known(Value::Sum(_)) => t.refuse("a move into a built-in game is not translated"),
            _ => t.refuse(format_args!("a `{}` stands where a position is needed", position.kind())),
        })
    }

    pub fn operate_on_positions(&mut self, a: &Symbol, operator: Operator, b: &Symbol) -> Live<Symbol> {
        if operator == Operator::Add {
            return self.with_parts(a, &|t, first| {
                t.with_parts(b, &|_, second| Ok(Symbol::Position([&first[..], &second].concat().into())))
            });
        }
        let (position, times) = if self.is_position(a) { (a, b) } else { (b, a) };
        let multiply = |t: &mut Self, times: i64| {
            t.with_parts(position, &|t, parts| {
                let copies =
                    |part: &Part| (part.copies as i64).checked_mul(times).and_then(|copies| copies.to_u64());
                let parts: Option<Vec<Part>> =
                    parts.iter().map(|part| Some(Part { copies: copies(part)?, ..part.clone() })).collect();
                let Some(parts) = parts.filter(|_| times >= 0) else {
                    return t.raise("a number of copies is negative or too large");
                };
                Ok(Symbol::Position(parts.into_iter().filter(|part| part.copies > 0).collect()))
            })
        };
        match self.few_values(times) {
            Some((term, ends)) => self.by_values(term, ends, &multiply),
            None => self.refuse("the number of copies of a position is unknown"),
        }
    }

    fn symbol(&mut self, form: &Form, vars: &mut Vec<grundy_logic::Var>) -> Symbol {
        match form {
            Form::Open => {
                vars.push(self.logic().fresh());
                Symbol::Number(self.logic().var(vars[vars.len() - 1]))
            }
            Form::Constant(bytes, _) => {
                let value = Reader::new(bytes).value();
                make_lasting([&value]);
                Symbol::Known(value)
            }
            Form::Row(is_list, items) => {
                let items = items.iter().map(|item| self.symbol(item, vars)).collect();
                if *is_list { self.list(items) } else { Symbol::tuple(items) }
            }
        }
    }

    /// Where a game has returned this verdict.
    fn verdict(&mut self, returned: &Symbol, wins: bool) -> Live<Formula> {
        let holds = self.by_cases(returned, &|t, returned| match returned.known() {
            Some(Value::None) => Ok(Symbol::truth(Formula::FALSE)),
            Some(Value::Verdict(own)) => Ok(Symbol::truth(Formula::of(*own == wins))),
            _ => t.raise("a game returns something other than WIN or LOSS"),
        })?;
        self.truth(&holds)
    }
}

impl Shared<'_> {
    /// Runs a game on one shape.
    pub fn rules(&mut self, game: usize) -> Result<Rules> {
        let (shape, mut position, mut pieces) = (self.shapes[game].clone(), Vec::new(), Vec::new());
        let (verdicts, effects) = self.run((&shape.file.pool, Some(&shape.file)), |t| {
            (t.span, pieces) = (t.script.functions[shape.function].span, shape.pieces(t.vm)?);
            let arguments = shape.forms.iter().map(|form| t.symbol(form, &mut position)).collect();
            let note = |t: &mut Translator, parts| {
                t.note(Formula::TRUE, Ok(parts));
                Ok(Symbol::NONE)
            };
            let game = Closure { function: shape.function, defaults: Vec::new(), outer: None };
            let returned = t.run(&game, arguments, &|t, option| {
                t.with_parts(&option, &|t, parts| note(t, parts)).map(drop)
            })?;
            Ok([t.verdict(&returned, true)?, t.verdict(&returned, false)?])
        })?;
        let [wins, loses] = verdicts.unwrap_or([Formula::FALSE; 2]);
        let (faults, is_over) = (self.faults(&effects), self.logic.any([wins, loses]));
        let goes_on = self.logic.not(is_over);
        let as_move = |Effect { choices, guard, what }| {
            Some(Move { parts: what.ok()?, choices, guard: self.logic.all([guard, goes_on]) })
        };
        let has_verdicts =
            is_over != Formula::FALSE || shape.file.pool.program.analysis.has_verdicts(shape.function);
        Ok(Rules {
            pieces,
            position,
            moves: effects.into_iter().filter_map(as_move).collect(),
            wins,
            has_verdicts,
            faults,
        })
    }
}
