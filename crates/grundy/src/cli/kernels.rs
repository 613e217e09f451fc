//! `grundy kernels`: finds, lists and counts the kernels, semikernels or Grundy functions of a digraph.

use std::ops::ControlFlow;

use crate::disk::Disk;
use clap::{Args, ValueEnum};
use grundy_core::{Arg, Budget, Contents, Data, Scope, Span};
use grundy_graphs::{Census, Kind, Shape, What};
use grundy_lang::Expr;
use num_traits::ToPrimitive;
use serde_json::{Value as Json, json};

use super::args::BudgetArgs;
use super::console::Console;
use super::{exit_code, json, text};
use crate::position::check_names;
use crate::{Error, Solver};

#[derive(Args)]
pub struct Kernels {
    /// A digraph with no loop, in quotes, such as 'digraph(3,[(0,1),(1,2)])' or 'read("file")'
    digraph: String,

    /// What to look for
    #[arg(long, value_enum, default_value = "kernels")]
    what: Sought,

    /// The least distance between two members of a kernel, or two vertices of one value
    #[arg(long, default_value = "2", allow_negative_numbers = true)]
    k: String,

    /// The greatest distance from a vertex to the kernel, or to each lesser value
    #[arg(long, default_value = "1", allow_negative_numbers = true)]
    l: String,

    /// Print them all, one a line
    #[arg(long, conflicts_with = "first")]
    list: bool,

    /// Find one, and do not count
    #[arg(long)]
    first: bool,

    /// Take an undirected graph, with two opposite arcs for each edge
    #[arg(long)]
    both_ways: bool,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Sought {
    /// Independent sets that every other vertex leads to
    Kernels,
    /// Non-empty independent sets with an arc back from each vertex that they lead to
    Semikernels,
    /// Maps whose value at each vertex is the mex of its successors
    GrundyFunctions,
}

/// The arguments, checked.
struct Question {
    shape: Shape,
    what: What,
    k: Data,
    l: Data,
}

/// Evaluates a text and reads its value. An error points into the text.
fn read<T>(
    text: &str,
    budget: &Budget,
    read: impl FnOnce(&Data) -> grundy_core::Result<T>,
) -> grundy_core::Result<T> {
    let mut data = Expr::parse(text)?.eval(&[], budget)?;
    crate::spelling::respell_data(&mut data, &[]);
    let arg = Arg { keyword: None, data, span: Span { start: 0, end: text.len() as u32 } };
    arg.read(read).map_err(|error| error.within(text))
}

impl Question {
    fn new(args: &Kernels, budget: &Budget) -> grundy_core::Result<Self> {
        let shape = read(&args.digraph, budget, |data| {
            if let Data::Call(call) = data {
                check_names(call, &[])?;
            }
            let scope = Scope { file: &|path| Contents::read(&Disk, path, budget), ..Scope::EMPTY };
            let shape = |kind| Shape::within(scope, data, kind);
            if args.both_ways {
                return shape(Kind::Simple);
            }
            shape(Kind::Directed).map_err(|error| match shape(Kind::Simple) {
                Ok(_) => error.with_hint("--both-ways takes each edge as two opposite arcs"),
                Err(_) => error,
            })
        })?;
        let number = |text: &str, name: &str| read(text, budget, |data| data.natural(name));
        let given = [number(&args.k, "k")?, number(&args.l, "l")?];
        // No finite distance comes near the largest word.
        let [k, l] = given.each_ref().map(|number| number.to_usize().unwrap_or(usize::MAX));
        let what = match args.what {
            Sought::Kernels => What::Kernels { k, l },
            Sought::GrundyFunctions => What::GrundyFunctions { k, l },
            Sought::Semikernels if (k, l) == (2, 1) => What::Semikernels,
            Sought::Semikernels => return Err(grundy_core::Error::input("semikernels take no --k or --l")),
        };
        let [k, l] = given.map(Data::from);
        Ok(Self { shape, what, k, l })
    }

    /// In the plural.
    fn words(&self) -> String {
        let Self { k, l, .. } = self;
        match self.what {
            What::Kernels { k: 2, l: 1 } => "kernels".into(),
            What::Kernels { .. } => format!("({k},{l})-kernels"),
            What::Semikernels => "non-empty semikernels".into(),
            What::GrundyFunctions { k: 2, l: 1 } => "Grundy functions".into(),
            What::GrundyFunctions { .. } => format!("({k},{l})-Grundy functions"),
        }
    }

    /// A set as a list of names, or a function as a dict.
    fn named(&self, found: &[usize]) -> Data {
        if let What::GrundyFunctions { .. } = self.what {
            Data::Dict(
                found.iter().enumerate().map(|(v, &value)| (self.shape.label(v), value.into())).collect(),
            )
        } else {
            Data::List(found.iter().map(|&v| self.shape.label(v)).collect())
        }
    }
}

/// The keys of a JSON object are strings, so a function is a list of pairs.
fn fields(found: &Data) -> Json {
    let Data::Dict(pairs) = found else { return json::data(found) };
    pairs.iter().map(|(vertex, value)| json!([json::data(vertex), json::data(value)])).collect()
}

/// What has been learnt, which is printed even if the work is stopped.
#[derive(Default)]
struct Known {
    example: Option<Data>,
    count: Option<Data>,
    listed: u64,
}

impl Known {
    fn learn(
        &mut self,
        census: &mut Census,
        args: &Kernels,
        question: &Question,
        print: impl Fn(&Data),
    ) -> grundy_core::Result<()> {
        census.list(|found| {
            let found = question.named(found);
            if args.list {
                print(&found);
                self.listed += 1;
            }
            self.example.get_or_insert(found);
            if args.list { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        if args.list || self.example.is_none() {
            self.count = Some(self.listed.into());
        } else if !args.first {
            self.count = Some(census.count()?.into());
        }
        Ok(())
    }
}

pub fn run(args: &Kernels, as_json: bool, solver: &Solver, console: &Console) -> Result<u8, Error> {
    let budget = solver.engine.budget();
    let question = Question::new(args, budget)?;
    let (mut census, mut known) = (Census::new(&question.shape, question.what, budget)?, Known::default());
    let print = |found: &Data| match as_json {
        true => console.line(json!({"found": fields(found)})),
        false => console.line(found),
    };
    let stopped = known.learn(&mut census, args, &question, print).err().map(Error::from);
    let Known { example, count, listed } = known;
    let method = if args.list || args.first { "backtracking" } else { "components" };
    let answered = count.is_some() || example.is_some();
    if as_json {
        let distance = |number| (question.what != What::Semikernels).then(|| json::data(number));
        let mut object = json!({
            "digraph": question.shape.call().to_string(), "both_ways": args.both_ways,
            "what": args.what.to_possible_value().expect("a listed name").get_name(),
            "k": distance(&question.k), "l": distance(&question.l),
            "count": count.as_ref().map(json::data), "example": example.as_ref().map(fields),
            "how": answered.then(|| json!({"kind": "search", "method": method})),
        });
        stopped.iter().for_each(|error| object["error"] = json::error(error));
        console.line(object);
        return Ok(stopped.as_ref().map_or(0, exit_code));
    }
    if args.list {
        let bound = if count.is_some() { "" } else { "at least " };
        console.complain(&format!("{}: {bound}{listed}, by search ({method})", question.words()));
    } else if answered {
        let line = |name: &str, text: &dyn std::fmt::Display| console.line(format_args!("{name:10}{text}"));
        let both_ways = if args.both_ways { ", with two opposite arcs for each edge" } else { "" };
        line("what", &format_args!("{}{both_ways}", question.words()));
        line("count", &count.map_or("at least 1".into(), |count| count.to_string()));
        line("  by", &format_args!("search ({method})"));
        example.iter().for_each(|example| line("example", example));
    }
    stopped.iter().for_each(|error| console.complain(&text::error(error, None)));
    Ok(stopped.as_ref().map_or(0, exit_code))
}
