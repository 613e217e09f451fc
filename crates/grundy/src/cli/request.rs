//! From the command line to a request and its settings.

use std::io::IsTerminal;

use clap::CommandFactory;

use super::Connect;
use super::args::{
    self, BudgetArgs, Cluster, Command, Program, QueryArgs, RuleArgs, Selection, Shared, TableForm, Terms,
};
use super::terminal::Terminal;
use crate::request::{self, Family, Format, SolveOptions, Source};
use crate::{Budget, Error, Request, Settings};

fn misuse(message: &str, hint: &str) -> Error {
    grundy_core::Error::input(message).with_hint(hint).into()
}

fn family(
    text: String,
    ranges: Vec<String>,
    Selection { condition, show, misere, outcome }: Selection,
) -> Family {
    Family { text, ranges, condition, show, misere, outcome }
}

fn source(terms: Option<String>) -> Option<Source> {
    terms.map(|terms| {
        terms.strip_prefix('@').map_or(Source::Text(terms.clone()), |path| Source::File(path.into()))
    })
}

/// The format of a table that a response prints.
fn printed_format(format: Option<Format>, terminal: &Terminal) -> Result<Option<Format>, Error> {
    match format.is_some() && terminal.json {
        true => Err(misuse("--json and --format ask for different output", "give one of them")),
        false => Ok(format),
    }
}

/// The default budget, but for what is given.
pub fn budget(threads: Option<usize>, memory: Option<usize>) -> Budget {
    memory.into_iter().fold(threads.into_iter().fold(Budget::new(), Budget::threads), Budget::memory)
}

impl Shared {
    fn of(own: RuleArgs, spend: BudgetArgs) -> Self {
        Self { own, spend, ..Self::default() }
    }

    fn settings(self, connect: Option<Connect>) -> Result<Settings, Error> {
        let Self { cluster: Cluster { cluster, workers, worker_threads }, own, save, spend } = self;
        let budget = budget(spend.threads, spend.memory);
        let budget = spend.timeout.into_iter().fold(budget, Budget::timeout);
        let unreachable = || {
            misuse(
                "this build of the program cannot reach a cluster",
                "`pip install '.[cluster]'` in the repository gives one that can",
            )
        };
        let cluster = cluster
            .map(|address| connect.ok_or_else(unreachable)?(&address, workers, worker_threads))
            .transpose()?;
        Ok(Settings {
            budget,
            rules: Vec::new(),
            rule_files: own.rules,
            loopy: own.loopy,
            checkpoint: save.checkpoint,
            cluster,
        })
    }
}

impl Command {
    /// It tells the terminal how to print. The explorer and a completion script need no request.
    pub fn prepare(
        self,
        terminal: &mut Terminal,
        connect: Option<Connect>,
    ) -> Result<Option<(Request, Settings)>, Error> {
        let none = RuleArgs::default();
        let (request, shared): (Request, _) = match self {
            Command::Solve(args::Solve {
                position,
                batch,
                genus,
                remoteness,
                conjectures,
                certificate,
                strict,
                misere,
                outcome,
                ask,
                shared,
            }) => {
                let QueryArgs { moves, method, pruning } = ask;
                let options =
                    SolveOptions { misere, outcome, moves, method, pruning, genus, remoteness, conjectures };
                match batch {
                    Some(path) => (request::Batch { input: Source::File(path), options }.into(), shared),
                    None => (
                        request::Solve { position: position.join(" "), options, certificate, strict }.into(),
                        shared,
                    ),
                }
            }
            Command::Moves(args::ListMoves { position, misere, outcome, own, save, spend }) => (
                request::ListMoves { position: position.join(" "), misere, outcome }.into(),
                Shared { save, ..Shared::of(own, spend) },
            ),
            Command::Table(args::Table {
                text,
                ranges,
                format,
                list,
                read_by,
                offset,
                selection,
                ask: QueryArgs { moves, method, pruning },
                shared,
            }) => {
                let (family, format) = (family(text, ranges, selection), table_format(format, terminal)?);
                (
                    request::Table { family, format, list, read_by, offset, moves, method, pruning }.into(),
                    shared,
                )
            }
            Command::Guess(args::Guess {
                text,
                ranges,
                terms: Terms { terms, offset },
                selection,
                shared,
            }) => (
                request::Guess {
                    family: family(text.unwrap_or_default(), ranges, selection),
                    terms: source(terms),
                    offset,
                }
                .into(),
                shared,
            ),
            Command::Check(args::Check { text, ranges, equals, holds, selection, shared }) => {
                (request::Check { family: family(text, ranges, selection), equals, holds }.into(), shared)
            }
            Command::Prove(args::Prove {
                family,
                bounds,
                equals,
                holds,
                outcome,
                values,
                misere,
                rank,
                certificate,
                walnut,
                own,
                spend,
            }) => (
                request::Prove {
                    family,
                    bounds,
                    equals,
                    holds,
                    outcome,
                    values,
                    misere,
                    rank,
                    certificate,
                    walnut,
                }
                .into(),
                Shared::of(own, spend),
            ),
            Command::Count(args::Count {
                text,
                ranges,
                sum,
                heaps,
                unordered,
                modulus,
                by,
                form: TableForm { format, column },
                selection,
                shared,
            }) => {
                let (family, format) = (family(text, ranges, selection), printed_format(format, terminal)?);
                (request::Count { family, sum, heaps, unordered, modulus, by, format, column }.into(), shared)
            }
            Command::Plot(plot) => {
                let args::Plot { title, size, dpi, value, equals, holds, panels, beside_misere, .. } = plot;
                let family = family(plot.text.unwrap_or_default(), plot.ranges, plot.selection);
                let (terms, offset, output) =
                    (source(plot.terms.terms), plot.terms.offset, Some(plot.output));
                let request = request::Plot {
                    family,
                    terms,
                    offset,
                    output,
                    format: None,
                    dpi,
                    size,
                    title,
                    value,
                    equals,
                    holds,
                    panels,
                    beside_misere,
                };
                (request.into(), plot.shared)
            }
            Command::Draw(args::Draw { position, output, dpi, answer, misere, outcome, own, spend }) => {
                let (position, output) = (position.join(" "), Some(output));
                (
                    request::Draw { position, output, format: None, dpi, answer, misere, outcome }.into(),
                    Shared::of(own, spend),
                )
            }
            Command::Period(args::Period {
                text,
                ranges,
                along,
                form,
                terms: Terms { terms, offset },
                selection,
                shared,
            }) => {
                let (family, format) = (
                    family(text.unwrap_or_default(), ranges, selection),
                    printed_format(form.format, terminal)?,
                );
                (
                    request::Period {
                        family,
                        along,
                        terms: source(terms),
                        offset,
                        format,
                        column: form.column,
                    }
                    .into(),
                    shared,
                )
            }
            Command::Quotient(args::Quotient { family, ranges, misere: _, own, spend }) => {
                (request::Quotient { family, ranges }.into(), Shared::of(own, spend))
            }
            Command::Play(_) if terminal.json => {
                return Err(misuse("`play` has no JSON", "a program can ask `grundy solve` for each move"));
            }
            Command::Play(args::Play { position, misere, second, certificate, own, spend }) => {
                let (position, certificate) =
                    ((!position.is_empty()).then(|| position.join(" ")), certificate.map(Source::File));
                (request::Play { position, misere, second, certificate }.into(), Shared::of(own, spend))
            }
            Command::Verify(args::Verify { file, strict, claims, rules, spend }) => {
                let (certificate, expected_rules) =
                    (Source::File(file), rules.into_iter().map(Source::File).collect());
                (
                    request::Verify { certificate, strict, claims, expected_rules }.into(),
                    Shared::of(none, spend),
                )
            }
            Command::Classify(args::Classify { position, own, spend }) => {
                (request::Classify { position: position.join(" ") }.into(), Shared::of(own, spend))
            }
            Command::Hypergraph(args::Hypergraph { edges, piles, spend }) => {
                (request::Hypergraph { edges, piles }.into(), Shared::of(none, spend))
            }
            Command::Kernels(args::Kernels { digraph, what, k, l, list, first, both_ways, spend }) => {
                terminal.is_listing = list;
                (
                    request::Kernels { digraph, what, k, l, list, first, both_ways }.into(),
                    Shared::of(none, spend),
                )
            }
            Command::Games { name, own } => {
                (request::Games { name }.into(), Shared { own, ..Shared::default() })
            }
            Command::Contest(args::Contest { problem: None, .. }) => {
                (request::Problems {}.into(), Shared::default())
            }
            Command::Contest(args::Contest { problem: Some(problem), file, explain }) => {
                (request::Contest { problem, input: Source::File(file), explain }.into(), Shared::default())
            }
            Command::Explore(explore) => return super::explore::run(explore, terminal).map(|()| None),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Program::command(), "grundy", &mut script);
                terminal.write(&script);
                return Ok(None);
            }
        };
        terminal.stats = shared.spend.stats;
        Ok(Some((request, shared.settings(connect)?)))
    }
}

fn table_format(format: Option<Format>, terminal: &mut Terminal) -> Result<Format, Error> {
    match (format, terminal.json) {
        (Some(Format::Rows), _) | (None, true) => {
            terminal.json = true;
            Ok(Format::Rows)
        }
        (Some(Format::Npy), false) if std::io::stdout().is_terminal() => {
            Err(misuse("an array is not text", "send it to a file, as in > values.npy"))
        }
        (format, _) => Ok(printed_format(format, terminal)?.unwrap_or(Format::Grid)),
    }
}
