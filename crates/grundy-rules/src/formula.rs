//! One expression in the language of rule files, which may ask for the values of positions.

use std::sync::{Arc, OnceLock};

use grundy_core::{Budget, Convention, Data, Error, Result, Sum};
use grundy_lang::script::{Comparison, Expr, Kind, Place, Stmt};
use num_bigint::BigInt;

use crate::interpret::{Pause, Value, number};
use crate::pool::Pool;
use crate::program::{Program, Registry};
use crate::{RuleFile, sense};

/// Answers `value_of`, or with true `outcome_of`, in the convention that the formula names, if it names one.
pub type Host<'a> = &'a dyn Fn(Sum, bool, Option<Convention>) -> Result<Data>;

/// The names of the user's functions, and the files whose helpers and constants a formula may use. A later file hides an earlier.
pub struct Surroundings {
    pub functions: Vec<String>,
    pub files: Vec<RuleFile>,
}

/// A parsed formula. It has the builtins, the names of `math`, `value_of`, `outcome_of`, the games, and the names of the user's files.
pub struct Formula {
    pub(crate) pool: Arc<Pool>,
    is_condition: bool,
    /// Whether it makes sense with the types that its names had at the first point.
    sense: OnceLock<Result<()>>,
}

impl Formula {
    /// `functions` are the names of the user's own. Of a condition, only the truth is asked for.
    pub fn parse(
        text: &str,
        is_condition: bool,
        functions: Vec<String>,
        files: Vec<RuleFile>,
        registry: Registry,
    ) -> Result<Self> {
        let program = Program::formula(text, Surroundings { functions, files }, registry)?;
        sense::check(&program, &[], is_condition)?;
        Ok(Self { pool: Pool::new(program), is_condition, sense: OnceLock::new() })
    }

    /// Fails if it cannot mean what was typed, where its names have values like these.
    fn check_sense(&self, names: &[(&str, Data)]) -> Result<()> {
        self.sense.get_or_init(|| sense::check(&self.pool.program, names, self.is_condition)).clone()
    }

    /// Whether it uses this name.
    pub fn uses(&self, name: &str) -> bool {
        self.pool.program.own.contains_key(name)
    }

    /// Its expression.
    fn root(&self) -> Option<&Expr> {
        let script = &self.pool.program.script;
        script.statements(script.functions[script.tops[1]].body).first()?.expressions().pop()
    }

    /// The integer, if the formula is `name == constant` or `constant == name`. Ask before any name has been given a value.
    pub fn equates(&self, name: &str, budget: &Budget) -> Option<BigInt> {
        let (program, Kind::Compare(left, links)) = (&self.pool.program, &self.root()?.kind) else {
            return None;
        };
        let [(Comparison::Eq, right)] = &links[..] else { return None };
        let (_, other) = [(&**left, right), (right, &**left)]
            .into_iter()
            .find(|sides| program.global_name(sides.0) == Some(name))?;
        let machine = self.pool.lend(&Arc::default(), false, budget).ok()?;
        let constant = machine.with_host(Some(&|_, _, _| Err(Error::input("it is no constant"))), |vm| {
            let frame = vm.frame(program.script.tops[1], Vec::new(), None);
            vm.eval(other, &frame.scope).and_then(|value| vm.export(&value))
        });
        if let Ok(Data::Int(number)) = constant { Some(number) } else { None }
    }

    /// Whether its text shows that it gives strings, as a formula of outcomes does.
    pub fn gives_text(&self) -> bool {
        sense::gives_text(&self.pool.program)
    }

    /// Fails if it uses a name that it does not set, that is none of these and that the language does not have.
    pub fn check_names(&self, known: &[&str], budget: &Budget) -> Result<()> {
        let (program, machine) = (&self.pool.program, self.pool.lend(&Arc::default(), false, budget)?);
        let (script, mut used, mut set) = (&program.script, Vec::new(), Vec::new());
        let own = script.functions.iter().filter(|function| !function.in_library());
        let mut open = Vec::from_iter(
            own.flat_map(|function| script.statements(function.body)).flat_map(Stmt::expressions),
        );
        while let Some(expr) = open.pop() {
            used.extend(
                program.global_name(expr).filter(|name| self.uses(name)).map(|name| (expr.span, name)),
            );
            if let Kind::Named(name, _) = expr.kind
                && let Place::Global(global) = script.places[name]
            {
                set.push(&*script.globals[global].name);
            }
            open.extend(expr.operands());
        }
        used.sort_by_key(|(span, _)| span.start);
        machine.with_vm(|vm| {
            let mut is_unknown = |name| {
                !known.contains(&name)
                    && !set.contains(&name)
                    && vm.builtin(name).is_none()
                    && !matches!(vm.constant_of_a_file(name), Ok(Some(_)))
            };
            let Some(&(span, name)) = used.iter().find(|(_, name)| is_unknown(name)) else { return Ok(()) };
            let error = vm.unknown(name).at(span);
            Err(match (grundy_lang::nearest(name, known.iter().copied()), error.hint()) {
                (Some(near), _) => error.with_hint(format!("did you mean `{near}`?")),
                (None, Some(_)) if name.len() > 2 => error,
                _ => error.with_hint(format!(
                    "the names here are {}; a string needs quotes, as in \"{name}\"",
                    known.join(", ")
                )),
            })
        })
    }

    /// The sizes of the numbers in it.
    pub fn constants(&self, budget: &Budget) -> Result<Vec<f64>> {
        crate::constants::of_formula(&self.pool.program, budget)
    }

    /// Its value, where a whole float counts as an integer. A condition gives a boolean.
    pub fn eval(&self, names: &[(&str, Data)], host: Host, budget: &Budget) -> Result<Data> {
        self.check_sense(names)?;
        let (program, machine) = (&self.pool.program, self.pool.lend(&Arc::default(), false, budget)?);
        machine.with_host(Some(host), |vm| {
            for (global, data) in
                names.iter().filter_map(|(name, data)| Some((*program.own.get(*name)?, data)))
            {
                vm.state.globals[global] = vm.import(data)?;
            }
            let (Pause::Return(value, _) | Pause::Yield(value, _)) =
                vm.resume(&mut vm.frame(program.script.tops[1], Vec::new(), None))?;
            match value {
                Value::Sum(_) => Err(value
                    .is_not("a number or a condition")
                    .with_hint("write `value_of(...)` around a position")),
                Value::Iter(_) if self.is_condition => {
                    Err(value.is_not("a condition").with_hint("write `all(...)` or `any(...)` around it"))
                }
                _ if self.is_condition && value.kind() == "function" => {
                    Err(value.is_not("a condition").with_hint("call it"))
                }
                Value::Str(_)
                    if self.is_condition
                        && matches!(vm.export(&value)?, Data::Str(text) if sense::is_outcome(&text)) =>
                {
                    Err(value.is_not("a condition").with_hint("compare it with `outcome`"))
                }
                _ if self.is_condition => Ok(Data::Bool(value.truth())),
                Value::Float(x) if x.fract() == 0.0 => {
                    number::whole(&value, f64::trunc).and_then(|whole| vm.export(&whole))
                }
                _ => vm.export(&value),
            }
        })
    }
}
