//! Translates rules on integers into the arithmetic that automata decide, by running them once on unknown numbers.
//!
//! Both sides of each test are run, and joined again. A loop with an unknown number of rounds is run once, for an unknown
//! round. Whatever does not depend on an unknown is left to the interpreter. **Anything that is not followed exactly is
//! refused**, since a proof rests on this.
//!
//! An exception is noted as a fault, and the proof must show that none occurs. So a value needs to be right only where no fault
//! has come before it. An unknown may be an `int` or a `bool`, so all that could tell those apart is refused.

mod around;
mod calls;
mod compare;
mod expressions;
mod family;
mod flow;
mod loops;
mod numbers;
mod outside;
mod played;
mod sequences;
mod shapes;
mod statements;
mod value;

use std::rc::Rc;

use grundy_core::{Budget, Error, ErrorKind, Result, Span};
use grundy_lang::script::{LIBRARY, Script};
use grundy_logic::{Fault, Formula, Logic, Part, Var};

pub use self::around::Around;
pub use self::family::{Definitions, Question, Translation};
use self::flow::{Arrival, State};
use self::shapes::Shape;
use self::value::Frame;
use crate::RuleFile;
use crate::interpret::{Vm, make_lasting};
use crate::pool::Pool;
use crate::program::Program;

/// The work of one translation, in nodes of the syntax tree and in variables that are copied. It takes well under a second.
const MAX_STEPS: usize = 1 << 22;

/// The steps of the interpreter on what is known, for each run.
const MAX_INTERPRETED: isize = 1 << 23;

/// Why a path does not go on.
enum Halt {
    /// It has jumped, returned or raised.
    Ended,
    Error(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Halt::Error(error)
    }
}

type Live<T> = Result<T, Halt>;

/// Nothing, if the path has ended.
fn alive<T>(step: Live<T>) -> Result<Option<T>> {
    match step {
        Ok(value) => Ok(Some(value)),
        Err(Halt::Ended) => Ok(None),
        Err(Halt::Error(error)) => Err(error),
    }
}

/// What happens for all values of some choices at which a guard holds.
struct Effect {
    choices: Vec<Var>,
    guard: Formula,
    /// An option, or the words for a fault.
    what: Result<Vec<Part>, String>,
}

/// What the runs in all files share.
struct Shared<'s> {
    logic: Logic,
    shapes: Vec<Shape>,
    /// The file that has a name of a formula.
    definitions: &'s dyn Definitions,
    budget: &'s Budget,
    steps: usize,
}

/// One run in one file.
struct Translator<'a, 'v, 's> {
    vm: &'a mut Vm<'v>,
    shared: &'a mut Shared<'s>,
    program: &'a Program,
    script: &'a Script,
    /// Unless it is a formula.
    file: Option<&'a RuleFile>,
    state: State,
    frame: Rc<Frame>,
    arrivals: Vec<Arrival>,
    effects: Vec<Effect>,
    /// The last number that a frame, a list, a meeting or a loop has got.
    count: u32,
    /// The innermost loop of unknown length, and the lists that are being looped over.
    in_loop: u32,
    looped_over: Vec<u32>,
    /// The user's code that is being run.
    span: Span,
}

impl Shared<'_> {
    /// Runs something in a file or a formula. It gives its effects too.
    fn run<T: Send>(
        &mut self,
        (pool, file): (&std::sync::Arc<Pool>, Option<&RuleFile>),
        work: impl FnOnce(&mut Translator) -> Live<T>,
    ) -> Result<(Option<T>, Vec<Effect>)> {
        let (program, budget) = (&*pool.program, self.budget);
        let run = |vm: &mut Vm| {
            vm.state.patience = Some(MAX_INTERPRETED);
            let (script, frame) = (&program.script, Rc::new(Frame::top(&program.script)));
            let (state, arrivals, effects, looped_over) = Default::default();
            let (count, in_loop, span) = (0, 0, Span::default());
            let mut translator = Translator {
                vm,
                shared: self,
                program,
                script,
                file,
                state,
                frame,
                arrivals,
                effects,
                count,
                in_loop,
                looped_over,
                span,
            };
            Ok((alive(work(&mut translator))?, translator.effects))
        };
        let machine = pool.lend(&Default::default(), false, budget)?;
        let result = if file.is_some() { machine.with_spare_vm(budget, run) } else { machine.with_vm(run) };
        result.map_err(|error| program.locate(error))
    }

    /// The faults among some effects.
    fn faults(&mut self, effects: &[Effect]) -> Vec<Fault> {
        let fault = |Effect { choices, guard, what }: &Effect| {
            Some(Fault { words: what.clone().err()?, condition: self.logic.exists(choices, *guard) })
        };
        effects.iter().filter_map(fault).collect()
    }
}

impl<'v> Translator<'_, 'v, '_> {
    fn logic(&mut self) -> &mut Logic {
        &mut self.shared.logic
    }

    fn number(&mut self) -> u32 {
        self.count += 1;
        self.count
    }

    fn refuse<T>(&self, reason: impl std::fmt::Display) -> Live<T> {
        Err(Error::input(reason.to_string()).at(self.span).into())
    }

    fn spend(&mut self, steps: usize) -> Live<()> {
        let before = self.shared.steps;
        self.shared.steps = before + steps;
        if before >> 12 != self.shared.steps >> 12 {
            self.shared.budget.poll_after(1 << 18)?;
        }
        if self.shared.steps > MAX_STEPS || self.shared.logic.is_full() {
            self.refuse("this has too many cases")
        } else {
            Ok(())
        }
    }

    /// Runs one node of the syntax tree.
    fn within<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Live<T>) -> Live<T> {
        let outer = self.span;
        self.span = if span.start < LIBRARY { span } else { outer };
        let result = self.spend(1).and_then(|()| stacker::maybe_grow(512 << 10, 8 << 20, || work(self)));
        self.span = outer;
        result
    }

    /// Notes an effect, where the path and a condition hold.
    fn note(&mut self, condition: Formula, what: Result<Vec<Part>, String>) {
        let guard = self.shared.logic.all(self.state.path.iter().copied().chain([condition]));
        self.effects.extend((guard != Formula::FALSE).then(|| Effect { choices: Vec::new(), guard, what }));
    }

    fn fault_if(&mut self, condition: Formula, words: &str) {
        let words = self.program.locate(Error::input(words).at(self.span));
        let place = words.line().map_or(String::new(), |(file, line)| format!(" in {file}, line {line}"));
        self.note(condition, Err(format!("{}{place}", words.message())));
    }

    fn fault_unless(&mut self, condition: Formula, words: &str) {
        let fails = self.logic().not(condition);
        self.fault_if(fails, words);
    }

    fn raise<T>(&mut self, words: &str) -> Live<T> {
        self.fault_if(Formula::TRUE, words);
        Err(Halt::Ended)
    }

    /// Has the interpreter do something, which must change nothing.
    fn interpret<T>(&mut self, work: impl FnOnce(&mut Vm<'v>) -> Result<T>) -> Live<T> {
        let result = work(self.vm);
        match result {
            _ if self.vm.state.changes > 0 => {
                self.refuse("this changes a dict, a set, or a value that outlives the call")
            }
            _ if self.vm.state.patience < Some(0) => self.refuse("this takes too long to run"),
            Err(error) if error.kind() == ErrorKind::Input => self.raise(error.message()),
            other => Ok(other?),
        }
    }

    /// The same for a value, which from then on is noticed if it changes.
    fn compute(
        &mut self,
        work: impl FnOnce(&mut Vm<'v>) -> Result<crate::interpret::Value>,
    ) -> Live<value::Symbol> {
        let value = self.interpret(work)?;
        make_lasting([&value]);
        Ok(value::Symbol::Known(value))
    }
}
