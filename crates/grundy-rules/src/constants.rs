//! The constants of a rule: the sizes at which its game may begin to behave in a new way.

use grundy_core::{Budget, Call, Data, Result};
use grundy_lang::script::{Action, Constant, Expr, Kind, Operator, Place, Script, Target, Unary};
use hashbrown::{HashMap, HashSet};
use num_traits::ToPrimitive;

use crate::interpret::{SetOrder, State, Value};
use crate::program::Program;

/// The numbers in the function that is called and in all that it uses: literals, arithmetic on those and on the integer
/// arguments of the call, and what the top level of the file has computed. Only their sizes matter, so they are floats.
pub fn constants(program: &Program, call: &Call, budget: &Budget) -> Result<Vec<f64>> {
    // A copy that has been played with would hold its memos too.
    let state = State::load(program, SetOrder::Sorted, budget)?;
    let mut finder =
        Finder { script: &program.script, globals: &state.globals, ..Finder::new(&program.script) };
    finder.values.extend(program.own.get(&*call.name).map(|&global| state.globals[global].clone()));
    if let [Value::Function(closure)] = &finder.values[..] {
        let code = &program.script.functions[closure.function];
        for (place, arg) in call.args.iter().enumerate() {
            let slot = match &arg.keyword {
                Some(keyword) => code.locals.iter().position(|name| name == keyword),
                None => Some(place).filter(|&place| place < code.positional),
            };
            let number = if let Data::Int(number) = &arg.data { number.to_f64() } else { None };
            finder.locals.extend(slot.map(|slot| (closure.function, slot)).zip(number));
        }
    }
    while let Some(value) = finder.values.pop() {
        budget.poll()?;
        finder.value(&value);
    }
    Ok(finder.found)
}

/// The same for a formula.
pub fn of_formula(program: &Program, budget: &Budget) -> Result<Vec<f64>> {
    let state = State::load(program, SetOrder::Sorted, budget)?;
    let mut finder = Finder { globals: &state.globals, ..Finder::new(&program.script) };
    finder.function(program.script.tops[1]);
    Ok(finder.found)
}

struct Finder<'a> {
    script: &'a Script,
    globals: &'a [Value],
    /// The values that are still to be looked into.
    values: Vec<Value>,
    /// The functions, globals and containers that have been met. A list may hold itself.
    functions: HashSet<usize>,
    names: HashSet<usize>,
    addresses: HashSet<usize>,
    /// For a function and a slot, the last constant that the variable was set to.
    locals: HashMap<(usize, usize), f64>,
    found: Vec<f64>,
}

fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Int(n) => Some(*n as f64),
        Value::Big(n) => n.to_f64(),
        Value::Float(x) => Some(*x).filter(|x| x.is_finite()),
        _ => None,
    }
}

fn apply(operator: Operator, a: f64, b: f64) -> f64 {
    match operator {
        Operator::Add => a + b,
        Operator::Sub => a - b,
        Operator::Mul => a * b,
        Operator::TrueDiv | Operator::Div => a / b,
        Operator::Mod => a % b,
        Operator::Pow => a.powf(b),
        Operator::Shl => a * b.exp2(),
        Operator::Shr => a / b.exp2(),
        Operator::And | Operator::Or | Operator::Xor => a.abs().max(b.abs()),
    }
}

impl<'a> Finder<'a> {
    fn new(script: &'a Script) -> Self {
        let (functions, names, addresses) = Default::default();
        Self {
            script,
            globals: &[],
            values: Vec::new(),
            functions,
            names,
            addresses,
            locals: HashMap::new(),
            found: Vec::new(),
        }
    }

    fn value(&mut self, value: &Value) {
        let before = self.values.len();
        match value {
            Value::Str(text) => self.found.push(text.len() as f64),
            Value::Range(range) => {
                self.found.extend([range.start, range.stop, range.step].map(|end| end as f64))
            }
            Value::Tuple(items) if self.addresses.insert(items.address()) => {
                self.values.extend_from_slice(items)
            }
            Value::List(items) if self.addresses.insert(items.address()) => {
                self.values.extend_from_slice(&items.borrow())
            }
            Value::Set(members) | Value::Frozen(members) if self.addresses.insert(members.address()) => {
                self.values.extend(members.borrow().iter().map(|member| member.0.clone()));
            }
            Value::Dict(table) | Value::View(_, table) if self.addresses.insert(table.address()) => {
                self.values
                    .extend(table.borrow().iter().flat_map(|(key, value)| [key.0.clone(), value.clone()]));
            }
            Value::Method(pair) => return self.values.extend_from_slice(&pair[..]),
            Value::Function(closure) if self.addresses.insert(closure.address()) => {
                for (slot, default) in closure.defaults.iter().enumerate() {
                    number(default)
                        .into_iter()
                        .for_each(|number| _ = self.locals.entry((closure.function, slot)).or_insert(number));
                }
                self.values.extend_from_slice(&closure.defaults);
                for scope in std::iter::successors(closure.scope.as_ref(), |scope| scope.outer.as_ref()) {
                    self.values.extend_from_slice(&scope.slots.borrow());
                }
                return self.function(closure.function);
            }
            _ => self.found.extend(number(value)),
        }
        // A table that is indexed by a heap ends somewhere.
        self.found.push((self.values.len() - before) as f64);
    }

    fn function(&mut self, function: usize) {
        let code = &self.script.functions[function];
        if code.in_library() || !self.functions.insert(function) {
            return;
        }
        for statement in self.script.statements(code.body) {
            if let Action::Assign(targets, value) = &statement.kind {
                targets.iter().for_each(|target| self.assign(target, value, function));
            }
            statement.expressions().into_iter().for_each(|expr| self.expr(expr, function));
        }
    }

    fn assign(&mut self, target: &Target, value: &Expr, function: usize) {
        match (target, &value.kind) {
            (Target::Name(name), _) => {
                self.locals.extend(self.local(*name, function).zip(self.fold(value, function)))
            }
            (Target::Unpack(targets, None), Kind::Tuple(items)) => {
                targets
                    .iter()
                    .zip(items)
                    .for_each(|(target, item)| self.assign(target, &item.expr, function));
            }
            _ => {}
        }
    }

    fn local(&self, name: usize, function: usize) -> Option<(usize, usize)> {
        let Place::Local(up, slot) = self.script.places[name] else { return None };
        Some(((0..up).try_fold(function, |function, _| self.script.functions[function].parent)?, slot))
    }

    fn expr(&mut self, expr: &Expr, function: usize) {
        if let Some(number) = self.fold(expr, function) {
            return self.found.push(number);
        }
        match expr.kind {
            Kind::Name(name)
                if let Place::Global(global) = self.script.places[name]
                    && self.names.insert(global) =>
            {
                self.values.push(self.globals[global].clone());
            }
            Kind::Function(inner, _) => self.function(inner),
            // A shift to the right divides by a power of two.
            Kind::Binary(Operator::Shr, ref pair) => {
                self.found.extend(self.fold(&pair[1], function).map(f64::exp2))
            }
            _ => {}
        }
        stacker::maybe_grow(64 << 10, 1 << 20, || {
            expr.operands().into_iter().for_each(|expr| self.expr(expr, function))
        });
    }

    /// About the value of an expression that holds only constants.
    fn fold(&self, expr: &Expr, function: usize) -> Option<f64> {
        let fold = |expr| stacker::maybe_grow(64 << 10, 1 << 20, || self.fold(expr, function));
        match &expr.kind {
            Kind::Constant(Constant::Int(n)) => Some(*n as f64),
            Kind::Constant(Constant::Big(n)) => n.to_f64(),
            Kind::Constant(Constant::Float(x)) => Some(*x),
            Kind::Name(name) => match self.script.places[*name] {
                Place::Global(global) => number(&self.globals[global]),
                Place::Local(..) => self.locals.get(&self.local(*name, function)?).copied(),
            },
            Kind::Unary(Unary::Minus, of) => Some(-fold(of)?),
            Kind::Binary(operator, pair) => {
                Some(apply(*operator, fold(&pair[0])?, fold(&pair[1])?)).filter(|x| !x.is_nan())
            }
            Kind::Call(callee, items, _)
                if let (Kind::Name(name), [base, power]) = (&callee.kind, &items[..])
                    && let Place::Global(global) = self.script.places[*name]
                    && self.script.globals[global].name == "pow" =>
            {
                Some(fold(&base.expr)?.powf(fold(&power.expr)?))
            }
            _ => None,
        }
    }
}
