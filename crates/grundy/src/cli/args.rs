//! The command line. The comments here are the help text.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

use super::checkpoint::Save;
use super::cluster::Cluster;
use super::units;
use crate::solver::MAX_THREADS;
use crate::{Budget, Convention, Method, Moves, Pruning, Query};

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
    Moves(super::moves::ListMoves),
    /// The values of a family of positions
    Table(Table),
    /// A short Python formula for the values of a family, or for who wins
    Guess(super::guess::Guess),
    /// The smallest counterexample to a formula, or the range on which it holds
    Check(super::check::Check),
    /// How many positions of a family, or sums of K of them, have each value
    Count(super::count::Count),
    /// A scatter plot, a heat map or the P-positions of a family, as SVG or PNG
    Plot(super::plot::Plot),
    /// Play a position against the engine
    Play(super::play::Play),
    /// Whether a certificate proves its claim, and what had to be trusted
    Verify(super::verify::Verify),
    /// Whether a game is SG-decreasing, tame, pet or in another misère class, with a witness for each that fails
    Classify(super::classify::Classify),
    /// Condition (T) of a hypergraph, and whether it is SG-decreasing, symmetric or JM
    Hypergraph(Hypergraph),
    /// Count, list or find the kernels, semikernels or Grundy functions of a digraph
    Kernels(super::kernels::Kernels),
    /// The pre-period, period and saltus of a family, and whether they are proved
    Period(Period),
    /// The misère quotient of a heap game: its presentation, its P-portion and the element of each heap
    Quotient(super::quotient::Quotient),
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

    /// If an exact answer takes more than a few seconds, use a guessed formula, and say so
    #[arg(long)]
    pub conjectures: bool,

    /// Write a proof of the answer, for `grundy verify`
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with_all = ["batch", "conjectures"])]
    pub certificate: Option<PathBuf>,

    /// Prove it from the bare move rules alone, however long that takes
    #[arg(long, requires = "certificate")]
    pub strict: bool,

    #[command(flatten)]
    pub cluster: Cluster,

    #[command(flatten)]
    pub own: RuleArgs,

    #[command(flatten)]
    pub ask: QueryArgs,

    #[command(flatten)]
    pub save: Save,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

#[derive(Args)]
pub struct Table {
    /// A position with free names, such as 'wythoff(a,b)'
    pub family: String,

    /// A range for each name, such as a=0..20 b=0..a; both ends are included
    pub ranges: Vec<String>,

    /// The form of the output [default: grid]
    #[arg(long, value_enum)]
    pub format: Option<Format>,

    #[command(flatten)]
    pub selection: Selection,

    #[command(flatten)]
    pub cluster: Cluster,

    #[command(flatten)]
    pub own: RuleArgs,

    #[command(flatten)]
    pub ask: QueryArgs,

    #[command(flatten)]
    pub save: Save,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

#[derive(Args)]
pub struct Selection {
    /// Keep the positions that meet a condition on the names, `value` and `outcome`, such as 'value == 0'
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    pub condition: Option<String>,
}

#[derive(Args)]
pub struct Period {
    /// A position with one free name, such as 'f_wythoff(5,b)'
    pub family: String,

    /// The indices to look at, such as b=0..500 [default: from 0, for some seconds of counted work, or two minutes where a proof may come]
    #[arg(value_name = "RANGE")]
    pub ranges: Vec<String>,

    /// The period of where a condition holds, such as 'value == 3'; the family may then have two names
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    pub condition: Option<String>,

    /// The period of the P-positions, which are often far cheaper than the values
    #[arg(long)]
    pub outcome: bool,

    /// Whoever moves last loses
    #[arg(long, alias = "misère")]
    pub misere: bool,

    #[command(flatten)]
    pub own: RuleArgs,

    #[command(flatten)]
    pub save: Save,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For people; with --where, one position a line
    Grid,
    /// A header, then the names and the value of each position
    Csv,
    /// One object a line, as from `solve`
    Json,
    /// An OEIS b-file, for one integer name
    Bfile,
    /// A NumPy array of 64-bit integers
    Npy,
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

/// Parses one of some names into its value.
fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    let value = |name: String| choices.iter().find(|choice| choice.0 == name).expect("a listed name").1;
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).map(value)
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
#[command(next_help_heading = "Question")]
pub struct QueryArgs {
    /// Whoever moves last loses
    #[arg(long, alias = "misère")]
    pub misere: bool,

    /// Only who wins, which is often far cheaper
    #[arg(long)]
    pub outcome: bool,

    /// Winning moves to find [default: one for a single position, otherwise none]
    #[arg(long, value_parser = one_of(&[("none", Moves::None), ("one", Moves::One), ("all", Moves::All)]))]
    pub moves: Option<Moves>,

    /// auto takes the fastest sound route, search uses no closed form for the whole position, and plain is mex over
    /// the bare rules
    #[arg(long, default_value = "auto")]
    #[arg(value_parser = one_of(&[("auto", Method::Auto), ("search", Method::Search), ("plain", Method::Plain)]))]
    pub method: Method,

    /// How a search prunes: by Lemoine and Viennot's couples, or Beling and Rogalski's sets of candidates
    #[arg(long, default_value = "auto")]
    #[arg(value_parser = one_of(&[("auto", Pruning::Auto), ("couples", Pruning::Couples), ("candidates", Pruning::Candidates)]))]
    pub pruning: Pruning,
}

impl QueryArgs {
    pub fn convention(&self) -> Convention {
        if self.misere { Convention::Misere } else { Convention::Normal }
    }

    pub fn query(&self, default_moves: Moves) -> Query {
        let query = Query::new().convention(self.convention()).outcome_only(self.outcome);
        query.moves(self.moves.unwrap_or(default_moves)).method(self.method).pruning(self.pruning)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Budget")]
pub struct BudgetArgs {
    /// Threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_THREADS as u64))]
    threads: Option<usize>,

    /// Memory, such as 500M or 2G, taken as needed [default: half of what is free]
    #[arg(long, value_name = "SIZE", value_parser = units::bytes)]
    pub memory: Option<usize>,

    /// Time, such as 60s, 10m or 2h, for a position or a whole table [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    pub timeout: Option<Duration>,

    /// Print nodes, table use and time on standard error
    #[arg(long)]
    pub stats: bool,
}

impl BudgetArgs {
    pub fn has_timeout(&self) -> bool {
        self.timeout.is_some()
    }

    pub fn budget(&self) -> Budget {
        let budget = self.threads.into_iter().fold(Budget::new(), Budget::threads);
        self.timeout.into_iter().fold(self.memory.into_iter().fold(budget, Budget::memory), Budget::timeout)
    }
}
