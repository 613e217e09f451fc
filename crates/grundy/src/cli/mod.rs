//! The program. It builds queries and renders answers, and names no game.

mod args;
mod check;
mod checkpoint;
mod classify;
mod cluster;
mod console;
mod constants;
mod contest;
mod count;
mod family;
mod formula;
mod games;
mod guess;
pub mod host;
mod hypergraph;
mod input;
mod json;
mod kernels;
mod moves;
mod output;
mod period;
mod play;
mod plot;
mod quotient;
mod solve;
mod table;
mod text;
mod units;
mod verify;

use std::ffi::OsString;
use std::time::{Duration, Instant};

use clap::{CommandFactory, Parser};
use grundy_core::show_bytes;
use grundy_lang::power_slip;

use self::args::{BudgetArgs, Command, Program, RuleArgs};
use self::cluster::Connect;
use self::console::Console;
use crate::{Error, ErrorKind, RuleFile, Solver};

/// A check failed, or no period or formula was found.
const NOT_FOUND: u8 = 1;
const BAD_INPUT: u8 = 2;
const OVER_BUDGET: u8 = 3;
const INTERRUPTED: u8 = 130;

/// The time for a command that ends by counted work, where the user gives none. It is for work that is counted too low.
const LAST_RESORT: Duration = Duration::from_secs(1200);

fn misuse(message: &str, hint: &str) -> Error {
    grundy_core::Error::input(message).with_hint(hint).into()
}

fn exit_code(error: &Error) -> u8 {
    match error.kind() {
        ErrorKind::Budget => OVER_BUDGET,
        ErrorKind::Interrupted => INTERRUPTED,
        _ => BAD_INPUT,
    }
}

/// Runs the program on these arguments, the first of which is its own name. Gives the exit code.
pub fn run_program(arguments: impl IntoIterator<Item = OsString>, connect: Option<Connect>) -> u8 {
    let arguments = Vec::from_iter(arguments);
    match Program::try_parse_from(&arguments) {
        Ok(program) => {
            let arguments = arguments.iter().map(|argument| argument.to_string_lossy().into()).collect();
            Console::run(|console| Run { arguments, files: Vec::new(), connect, console }.command(&program))
        }
        Err(error) => {
            let _ = error.print();
            if error.use_stderr() { BAD_INPUT } else { 0 }
        }
    }
}

/// One run of a command.
struct Run<'a> {
    arguments: Vec<String>,
    /// The games that a host has defined.
    files: Vec<RuleFile>,
    connect: Option<Connect>,
    console: &'a Console,
}

impl Run<'_> {
    /// Gives the exit code.
    fn command(&self, program: &Program) -> u8 {
        let (console, json, none) = (self.console, program.json, &RuleArgs::default());
        let slip = self.arguments.iter().find_map(|argument| power_slip(argument));
        slip.iter().for_each(|slip| console.complain(&format!("note: {slip}")));
        let result = match &program.command {
            Command::Solve(args) => self.spending(&args.spend, &args.own, |solver| {
                args.save.check_is_none_of(args.batch.as_slice())?;
                let batch = args.batch.as_ref().map(|path| format!("--batch={}", path.display()));
                let subject = batch.unwrap_or_else(|| args.position.concat());
                args.save.around((&subject, args.ask.misere), &args.own, solver, console, |solver| {
                    solve::run(args, json, args.cluster.open(self, solver)?.as_ref(), solver, console)
                })
            }),
            Command::Table(args) => self.spending(&args.spend, &args.own, |solver| {
                args.save.around((&args.family, args.ask.misere), &args.own, solver, console, |solver| {
                    table::run(args, json, args.cluster.open(self, solver)?.as_ref(), solver, console)
                })
            }),
            Command::Check(args) => self.spending(&args.spend, &args.own, |solver| {
                args.save.around((&args.family, args.misere), &args.own, solver, console, |solver| {
                    check::run(args, json, args.cluster.open(self, solver)?.as_ref(), solver, console)
                })
            }),
            Command::Verify(args) => {
                self.spending(&args.spend, none, |solver| verify::run(args, json, solver, console))
            }
            Command::Classify(args) => {
                self.spending(&args.spend, &args.own, |solver| classify::run(args, json, solver, console))
            }
            Command::Hypergraph(args) => {
                self.spending(&args.spend, none, |solver| hypergraph::run(args, json, solver, console))
            }
            Command::Kernels(args) => {
                self.spending(&args.spend, none, |solver| kernels::run(args, json, solver, console))
            }
            Command::Period(args) => self.spending(&args.spend, &args.own, |solver| {
                args.save.around((&args.family, args.misere), &args.own, solver, console, |solver| {
                    period::run(args, json, solver, console)
                })
            }),
            Command::Quotient(args) => {
                self.spending(&args.spend, &args.own, |solver| quotient::run(args, json, solver, console))
            }
            Command::Guess(args) => self.spending(&args.spend, &args.own, |solver| {
                args.save.around((&args.family, args.misere), &args.own, solver, console, |solver| {
                    guess::run(args, json, solver, console)
                })
            }),
            Command::Count(args) => self.spending(&args.spend, &args.own, |solver| {
                args.save.around((&args.family, args.misere), &args.own, solver, console, |solver| {
                    count::run(args, json, args.cluster.open(self, solver)?.as_ref(), solver, console)
                })
            }),
            Command::Plot(args) => self.spending(&args.spend, &args.own, |solver| {
                args.save.check_is_none_of(std::slice::from_ref(&args.output))?;
                args.save.around((&args.family, args.misere), &args.own, solver, console, |solver| {
                    plot::run(args, json, args.cluster.open(self, solver)?.as_ref(), solver, console)
                })
            }),
            Command::Moves(args) => self.spending(&args.spend, &args.own, |solver| {
                args.save.around(
                    (&args.position.concat(), args.misere),
                    &args.own,
                    solver,
                    console,
                    |solver| moves::run(args, json, solver, console),
                )
            }),
            Command::Play(args) => {
                self.spending(&args.spend, &args.own, |solver| play::run(args, json, solver, console))
            }
            Command::Games { name, own } => {
                let budget = grundy_core::Budget::new(crate::Budget::new().interrupt(console.interrupt()).0);
                self.load(own, &budget).and_then(|files| games::run(name.as_deref(), &files, json, console))
            }
            Command::Contest(args) => contest::run(args, json, console),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Program::command(), "grundy", &mut script);
                console.write(&script);
                Ok(0)
            }
        };
        result.unwrap_or_else(|error| {
            if json {
                console.line(json::failure(None, &error))
            } else {
                console.fail(&error, None)
            }
            exit_code(&error)
        })
    }

    /// Reads the rule files, and has the console print their notes as they come.
    fn load(&self, own: &RuleArgs, budget: &grundy_core::Budget) -> Result<Vec<RuleFile>, Error> {
        let mut files = self.files.clone();
        for path in &own.rules {
            let name = path.display().to_string().escape_debug().to_string();
            let text = input::Input::open(path, self.console)?.all()?;
            files.push(RuleFile::parse_within(&name, &text, budget)?);
            power_slip(&text)
                .iter()
                .for_each(|slip| self.console.complain(&format!("note: in {name}, {slip}")));
        }
        files.iter().for_each(|file| self.console.follow(file.clone()));
        Ok(files.into_iter().map(|file| if own.loopy { file.with_cycles() } else { file }).collect())
    }

    /// Runs a command with a solver that has the budget asked for, and then prints any statistics.
    fn spending(
        &self,
        spend: &BudgetArgs,
        own: &RuleArgs,
        command: impl FnOnce(&mut Solver) -> Result<u8, Error>,
    ) -> Result<u8, Error> {
        let (console, start) = (self.console, Instant::now());
        let budget = spend.budget().interrupt(console.interrupt());
        let mut solver = if console.is_hosted() { host::take_solver(budget) } else { Solver::new(budget) };
        let meter = solver.engine.budget().meter().clone();
        let stored = meter.stored();
        console.watch(meter.clone());
        let result = self.load(own, solver.engine.budget()).and_then(|files| {
            solver.files = files;
            command(&mut solver)
        });
        if spend.stats {
            console.complain(&format!(
                "nodes {}, table entries {}, peak memory {}, time {:.3} s, threads {}, vector code {}",
                console.progress().1,
                meter.stored() - stored,
                show_bytes(meter.peak()),
                start.elapsed().as_secs_f64(),
                solver.engine.budget().threads(),
                crate::solver::simd().name(),
            ));
        }
        if console.is_hosted() {
            host::keep_solver(solver);
        }
        result
    }
}
