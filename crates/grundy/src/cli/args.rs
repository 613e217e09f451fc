//! The command line. The comments here are the help text.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueHint};
use grundy_workbench::internals::{MAX_THREADS, bytes, duration};

use crate::request::{Format, Sought};
use crate::{Method, Moves, Pruning};

/// Sprague-Grundy values, winners and winning moves of impartial games
#[derive(Parser)]
#[command(name = "grundy", version, after_help = EXAMPLES)]
pub struct Program {
    #[command(subcommand)]
    pub command: Command,

    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub json: bool,
}

const EXAMPLES: &str = "\
Examples:
  grundy solve 'cram(4,5) + nim(3,4,5)'
  grundy table 'wythoff(a,b)' a=0..10 b=0..a
  grundy table 'my_game(n)' n=0..100 --rules my_game.py
  grundy games cram

Exit codes: 0 answered, 1 a check failed or nothing was found, 2 bad input, 3 a budget ran out, 130 interrupted";

#[derive(Subcommand)]
pub enum Command {
    /// The Grundy value of a position, who wins, a winning move, and how each is known
    Solve(Solve),
    /// Every legal move of a position, with the value and the outcome of what it leaves
    Moves(ListMoves),
    /// The values of a family of positions
    Table(Table),
    /// A short Python formula for the values of a family, or for who wins
    Guess(Guess),
    /// The smallest counterexample to a formula, or the range on which it holds
    Check(Check),
    /// A theorem for all sizes: a formula proved or refuted, or the values learned and proved
    Prove(Prove),
    /// How many positions of a family, or sums of K of them, have each value
    Count(Count),
    /// A scatter plot, a heat map or the P-positions of a family, as SVG or PNG
    Plot(Plot),
    /// Play a position against the engine
    Play(Play),
    /// Whether a certificate proves its claim, and what had to be trusted
    Verify(Verify),
    /// Whether a game is SG-decreasing, tame, pet or in another misère class, with a witness for each that fails
    Classify(Classify),
    /// Condition (T) of a hypergraph, and whether it is SG-decreasing, symmetric or JM
    Hypergraph(Hypergraph),
    /// Count, list or find the kernels, semikernels or Grundy functions of a digraph
    Kernels(Kernels),
    /// The pre-period, period and saltus of a family, and whether they are proved
    Period(Period),
    /// The misère quotient of a heap game: its presentation, its P-portion and the element of each heap
    Quotient(Quotient),
    /// The catalogue, or one game's rules and theorems
    Games {
        /// A game or a graph constructor
        name: Option<String>,

        #[command(flatten)]
        own: RuleArgs,
    },
    /// Read a contest judge's input and print its output
    Contest(Contest),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Solve {
    /// A position in quotes, such as 'wythoff(3,5) + 3*kayles(7)'
    #[arg(required_unless_present = "batch")]
    pub position: Vec<String>,

    /// Solve one position a line; - is standard input
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with = "position")]
    pub batch: Option<PathBuf>,

    /// Add the genus, and the canonical form of misère play if it is short
    #[arg(long)]
    pub genus: bool,

    /// Add the moves that are left if the winner hurries and the loser delays
    #[arg(long)]
    pub remoteness: bool,

    /// If an exact answer takes more than a few seconds, use a guessed formula, and say so
    #[arg(long)]
    pub conjectures: bool,

    /// Write a proof of the answer, for `grundy verify`
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with = "batch")]
    pub certificate: Option<PathBuf>,

    /// Prove it from the bare move rules alone, however long that takes
    #[arg(long, requires = "certificate")]
    pub strict: bool,

    /// Whoever moves last loses
    #[arg(long, alias = "misère")]
    pub misere: bool,

    /// Only who wins, which is often far cheaper
    #[arg(long)]
    pub outcome: bool,

    #[command(flatten)]
    pub ask: QueryArgs,

    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args)]
pub struct ListMoves {
    /// A position in quotes, such as 'nim(3,4,5)'
    #[arg(required = true)]
    pub position: Vec<String>,

    /// Whoever moves last loses
    #[arg(long, alias = "misère")]
    pub misere: bool,

    /// Only who wins after each move, which is often far cheaper
    #[arg(long)]
    pub outcome: bool,

    #[command(flatten)]
    pub own: RuleArgs,

    #[command(flatten)]
    pub save: Save,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

#[derive(Args)]
pub struct Table {
    /// A position with free names, such as 'wythoff(a,b)'
    #[arg(value_name = "FAMILY")]
    pub text: String,

    /// A range for each name, such as a=0..20 b=0..a; both ends are included
    pub ranges: Vec<String>,

    /// The form of the output [default: grid]
    #[arg(long, value_parser = one_of(&[
        ("grid", Format::Grid, "For people; with --where, one position a line"),
        ("csv", Format::Csv, "A header, then the names and the value of each position"),
        ("json", Format::Rows, "One object a line, as from `solve`"),
        ("bfile", Format::Bfile, "An OEIS b-file, for one integer name"),
        ("npy", Format::Npy, "A NumPy array of 64-bit integers"),
    ]))]
    pub format: Option<Format>,

    #[command(flatten)]
    pub selection: Selection,

    #[command(flatten)]
    pub ask: QueryArgs,

    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args)]
#[command(mut_arg("outcome", |arg| arg.help("Look only for a formula of who wins, whose terms are often far cheaper")))]
#[command(mut_arg("threads", |arg| arg.help("Threads; with more than one, the positions that it reaches can vary from run to run [default: 1]")))]
pub struct Guess {
    /// A position with free names, such as 'wythoff(a,b)'
    #[arg(value_name = "FAMILY")]
    pub text: String,

    /// The ranges to fit, such as n=0..100; it tests far beyond them [default: from 1, as far as some seconds of counted work allow]
    pub ranges: Vec<String>,

    #[command(flatten)]
    pub selection: Selection,

    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args)]
#[command(mut_arg("misere", |arg| arg.help("Whoever moves last loses, also in value_of and outcome_of unless they are given misere=")))]
#[command(mut_arg("outcome", |arg| arg.help("Check only who wins. A formula of integers then says where the value is 0")))]
pub struct Check {
    /// A position with free names, such as 'wythoff(a,b)'
    #[arg(value_name = "FAMILY")]
    pub text: String,

    /// A range for each name, such as a=0..20 b=0..a, p=partitions(12) or G=trees(9)
    pub ranges: Vec<String>,

    /// A Python expression for the value, or one that gives 'P' or 'N'
    #[arg(
        long,
        value_name = "EXPR",
        allow_hyphen_values = true,
        required_unless_present = "holds",
        conflicts_with = "holds"
    )]
    pub equals: Option<String>,

    /// A condition on the names, `value` and `outcome`. Either formula may use value_of(...) and outcome_of(...)
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub holds: Option<String>,

    #[command(flatten)]
    pub selection: Selection,

    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args)]
pub struct Prove {
    /// A position with free names, such as 'wythoff(a,b)'
    pub family: String,

    /// Ranges that may be open, such as a=0.. b=a+1..; a name with none runs from 0
    pub bounds: Vec<String>,

    /// A Python expression for the value, or one that gives 'P' or 'N'. Without one, the values are learned
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub equals: Option<String>,

    /// A condition on the names and `value`
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub holds: Option<String>,

    /// Prove only who wins
    #[arg(long)]
    pub outcome: bool,

    /// Learn only the positions of each value below K
    #[arg(long, value_name = "K")]
    pub values: Option<usize>,

    /// The last player to move loses
    #[arg(long)]
    pub misere: bool,

    /// An expression that every move lowers, or a tuple of them, to show that play ends
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub rank: Option<String>,

    /// Write the proof to this file, for `grundy verify`
    #[arg(long, value_name = "FILE")]
    pub certificate: Option<PathBuf>,

    /// Write the proof as commands for Walnut to this file, and its automata beside it
    #[arg(long, value_name = "FILE")]
    pub walnut: Option<PathBuf>,

    #[command(flatten)]
    pub own: RuleArgs,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

#[derive(Args)]
pub struct Count {
    /// A position with free names, such as 'kayles(n)'
    #[arg(value_name = "FAMILY")]
    pub text: String,

    /// A range for each name, such as n=1..10**18
    pub ranges: Vec<String>,

    /// Add up a Python expression in the names over the losing positions
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub sum: Option<String>,

    /// Count the sums of K positions of the family instead
    #[arg(long, value_name = "K")]
    pub heaps: Option<String>,

    /// Sums that differ only in their order count once
    #[arg(long)]
    pub unordered: bool,

    /// Give every count modulo M, such as 10**9+7
    #[arg(long = "mod", value_name = "M")]
    pub modulus: Option<String>,

    #[command(flatten)]
    pub selection: Selection,

    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args)]
#[command(mut_arg("outcome", |arg| arg.help("Draw the P-positions, which are often far cheaper than the values")))]
pub struct Plot {
    /// A position with one free name for a scatter plot, or two for a heat map
    #[arg(value_name = "FAMILY")]
    pub text: String,

    /// A range of integers for each name, such as a=0..200 b=0..200; the first runs across
    pub ranges: Vec<String>,

    /// The picture, which ends in .svg or .png
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: PathBuf,

    /// The words above the picture [default: the family]
    #[arg(long)]
    pub title: Option<String>,

    #[command(flatten)]
    pub selection: Selection,

    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args)]
#[command(mut_arg("condition", |arg| arg.help("The period of where a condition holds, such as 'value == 3'; the family may then have two names")))]
#[command(mut_arg("outcome", |arg| arg.help("The period of the P-positions, which are often far cheaper than the values")))]
pub struct Period {
    /// A position with one free name, such as 'f_wythoff(5,b)'
    #[arg(value_name = "FAMILY")]
    pub text: String,

    /// The indices to look at, such as b=0..500 [default: from 0, for some seconds of counted work, or two minutes where a proof may come]
    #[arg(value_name = "RANGE")]
    pub ranges: Vec<String>,

    #[command(flatten)]
    pub selection: Selection,

    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args)]
pub struct Quotient {
    /// A heap game with its size left free, such as 'octal(n,code="0.123")'
    pub family: String,

    /// The heaps, such as n=0..40; smaller ones always count [default: until a period is proved, for a minute at most]
    #[arg(value_name = "RANGE")]
    pub ranges: Vec<String>,

    /// A quotient is always of misère play
    #[arg(long, alias = "misère", hide = true)]
    pub misere: bool,

    #[command(flatten)]
    pub own: RuleArgs,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

#[derive(Args)]
pub struct Play {
    /// A position in quotes, such as 'nim(3,4,5)'
    #[arg(required_unless_present = "certificate")]
    pub position: Vec<String>,

    /// Whoever moves last loses
    #[arg(long, alias = "misère")]
    pub misere: bool,

    /// The engine moves first
    #[arg(long)]
    pub second: bool,

    /// The engine takes the winning side of this certificate, and plays by its claims alone
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub certificate: Option<PathBuf>,

    #[command(flatten)]
    pub own: RuleArgs,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

#[derive(Args)]
pub struct Verify {
    /// A file from `grundy solve --certificate`; - is standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: PathBuf,

    /// Trust the bare move rules alone
    #[arg(long)]
    pub strict: bool,

    /// Print each claim in the notation as it is checked
    #[arg(long)]
    pub claims: bool,

    /// Accept only a certificate that holds just these rule files
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub rules: Vec<PathBuf>,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

#[derive(Args)]
pub struct Classify {
    /// A position in quotes; the game is all that can be reached from it
    #[arg(required = true)]
    pub position: Vec<String>,

    #[command(flatten)]
    pub own: RuleArgs,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

#[derive(Args)]
pub struct Kernels {
    /// A digraph with no loop, in quotes, such as 'digraph(3,[(0,1),(1,2)])' or 'read("file")'
    pub digraph: String,

    /// What to look for
    #[arg(long, default_value = "kernels", value_parser = one_of(&[
        ("kernels", Sought::Kernels, "Independent sets that every other vertex leads to"),
        ("semikernels", Sought::Semikernels, "Non-empty independent sets with an arc back from each vertex that they lead to"),
        ("grundy-functions", Sought::GrundyFunctions, "Maps whose value at each vertex is the mex of its successors"),
    ]))]
    pub what: Sought,

    /// The least distance between two members of a kernel, or two vertices of one value
    #[arg(long, default_value = "2", allow_negative_numbers = true)]
    pub k: Option<String>,

    /// The greatest distance from a vertex to the kernel, or to each lesser value
    #[arg(long, default_value = "1", allow_negative_numbers = true)]
    pub l: Option<String>,

    /// Print them all, one a line
    #[arg(long)]
    pub list: bool,

    /// Find one, and do not count
    #[arg(long)]
    pub first: bool,

    /// Take an undirected graph, with two opposite arcs for each edge
    #[arg(long)]
    pub both_ways: bool,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

#[derive(Args)]
pub struct Hypergraph {
    /// Its edges in quotes, such as '[[0,1],[1,2]]'; piles count from 0
    pub edges: String,

    /// The number of piles [default: the greatest index plus 1]
    #[arg(long, value_name = "N")]
    pub piles: Option<usize>,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

#[derive(Args)]
pub struct Contest {
    /// The problem; without one, all are listed
    #[arg(value_parser = PossibleValuesParser::new(grundy_games::contest::PROBLEMS.iter().map(|problem| problem.name)))]
    pub problem: Option<String>,

    /// The judge's input; - is standard input
    #[arg(default_value = "-", value_hint = ValueHint::FilePath)]
    pub file: PathBuf,

    /// Add the winner's strategy
    #[arg(long)]
    pub explain: bool,
}

/// Parses one of some names into its value. Each may have a line of help.
fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [(&'static str, T, &'static str)],
) -> impl TypedValueParser<Value = T> {
    let value = |name: String| choices.iter().find(|choice| choice.0 == name).expect("a listed name").1;
    let listed = |&(name, _, help): &(&'static str, T, &'static str)| {
        PossibleValue::new(name).help(Some(help).filter(|help| !help.is_empty()))
    };
    PossibleValuesParser::new(choices.iter().map(listed)).map(value)
}

#[derive(Args)]
pub struct Selection {
    /// Keep the positions that meet a condition on the names, `value` and `outcome`, such as 'value == 0'
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    pub condition: Option<String>,

    /// Whoever moves last loses
    #[arg(long, alias = "misère")]
    pub misere: bool,

    /// Only who wins, which is often far cheaper
    #[arg(long)]
    pub outcome: bool,
}

#[derive(Args, Default)]
pub struct Shared {
    #[command(flatten)]
    pub own: RuleArgs,

    #[command(flatten)]
    pub save: Save,

    #[command(flatten)]
    pub cluster: Cluster,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Long runs")]
pub struct Save {
    /// Save work in this file as it is done, and go on from what is there
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub checkpoint: Option<PathBuf>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Many machines")]
pub struct Cluster {
    /// Share the work among the workers of the Ray cluster at this address; `local` starts one here
    #[arg(long, value_name = "ADDRESS")]
    pub cluster: Option<String>,

    /// The workers [default: one for each machine, or as many as fit if their threads are given]
    #[arg(long, value_name = "N", requires = "cluster", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1 << 16))]
    pub workers: Option<usize>,

    /// The threads of each worker [default: all the cores of its machine, or one if the workers are given]
    #[arg(long, value_name = "N", requires = "cluster", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_THREADS as u64))]
    pub worker_threads: Option<usize>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Your own games")]
pub struct RuleArgs {
    /// Load the games of a Python file; it may be given again, and a later name hides an earlier one
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub rules: Vec<PathBuf>,

    /// Their positions may come again, and endless play is a draw
    #[arg(long)]
    pub loopy: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Method")]
pub struct QueryArgs {
    /// Winning moves to find [default: one for a single position, otherwise none]
    #[arg(long, value_parser = one_of(&[("none", Moves::None, ""), ("one", Moves::One, ""), ("all", Moves::All, "")]))]
    pub moves: Option<Moves>,

    /// auto takes the fastest sound route, search uses no closed form for the whole position, and plain is mex over
    /// the bare rules
    #[arg(long, default_value = "auto")]
    #[arg(value_parser = one_of(&[("auto", Method::Auto, ""), ("search", Method::Search, ""), ("plain", Method::Plain, "")]))]
    pub method: Method,

    /// How a search prunes: depth first by couples or by sets of candidates, or best first by proof numbers
    #[arg(long, default_value = "auto")]
    #[arg(value_parser = one_of(&[("auto", Pruning::Auto, ""), ("couples", Pruning::Couples, ""), ("candidates", Pruning::Candidates, ""), ("proof-numbers", Pruning::ProofNumbers, "")]))]
    pub pruning: Pruning,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Budget")]
pub struct BudgetArgs {
    /// Threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_THREADS as u64))]
    pub threads: Option<usize>,

    /// Memory, such as 500M or 2G, taken as needed [default: half of what is free]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    pub memory: Option<usize>,

    /// Time, such as 60s, 10m or 2h, for a position or a whole table [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,

    /// Print nodes, table use and time on standard error
    #[arg(long)]
    pub stats: bool,
}
