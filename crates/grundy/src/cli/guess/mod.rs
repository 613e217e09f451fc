//! `grundy guess`: a short formula for a family, or else what its values show.

pub mod conjecture;
mod far;
mod search;
mod terms;

use clap::Args;
use grundy_lang::Expr;
use serde_json::{Value as Json, json};

use self::search::Verdict;
use self::terms::Known;
use super::args::{BudgetArgs, RuleArgs, Selection};
use super::checkpoint::Save;
use super::console::{Console, grouped};
use super::family::Condition;
use super::{LAST_RESORT, NOT_FOUND, constants};
use crate::{Convention, Error, Moves, Outcome, Query, Solver};

/// The zeros that are listed when nothing fits.
const ZEROS: usize = 12;

#[derive(Args)]
pub struct Guess {
    /// A position with free names, such as 'wythoff(a,b)'
    pub family: String,

    /// The ranges to fit, such as n=0..100; it tests far beyond them [default: from 1, as far as some seconds of counted work allow]
    ranges: Vec<String>,

    /// Whoever moves last loses
    #[arg(long, alias = "misère")]
    pub misere: bool,

    /// Look only for a formula of who wins, whose terms are often far cheaper
    #[arg(long)]
    outcome: bool,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    pub own: RuleArgs,

    #[command(flatten)]
    pub save: Save,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

/// What the terms show.
struct Sights<'a> {
    zeros: Vec<&'a [i64]>,
    largest: Option<&'a Known>,
    /// The largest value among the first sixteenth, the first quarter and all.
    growth: Vec<(usize, i64)>,
}

impl<'a> Sights<'a> {
    fn of(known: &'a [Known]) -> Self {
        let largest = |known: &'a [Known]| {
            known.iter().rev().filter(|one| one.value.is_some()).max_by_key(|one| one.value)
        };
        let growth = [16, 4, 1]
            .into_iter()
            .filter_map(|part| Some((known.len() / part, largest(&known[..known.len() / part])?.value?)));
        Self {
            zeros: known.iter().filter(|one| one.outcome == Outcome::P).map(|one| &one.point[..]).collect(),
            largest: largest(known),
            growth: growth.collect(),
        }
    }

    fn json(&self, object: &mut Json) {
        object["zeros"] =
            json!({"count": self.zeros.len(), "first": self.zeros[..self.zeros.len().min(ZEROS)]});
        object["largest"] = self
            .largest
            .map(|one| json!({"value": one.value.as_ref().map(super::json::integer), "at": one.point}))
            .into();
        object["growth"] = self
            .growth
            .iter()
            .map(|(terms, value)| json!({"terms": terms, "largest": super::json::integer(value)}))
            .collect();
    }

    fn print(&self, console: &Console) {
        let show = |point: &[i64]| match Vec::from_iter(point.iter().map(i64::to_string)).join(",") {
            one if point.len() == 1 => one,
            several => format!("({several})"),
        };
        let first = Vec::from_iter(self.zeros.iter().take(ZEROS).map(|point| show(point))).join(" ");
        let more = if self.zeros.len() > ZEROS { " ..." } else { "" };
        console.line(format_args!(
            "zeros     {}{}{first}{more}",
            grouped(self.zeros.len() as u64),
            if first.is_empty() { "" } else { ": " }
        ));
        if let Some(Known { point, value: Some(value), .. }) = self.largest {
            let steps = Vec::from_iter(
                self.growth.iter().map(|(terms, value)| format!("{value} in {}", grouped(*terms as u64))),
            )
            .join(", ");
            console.line(format_args!(
                "largest   {value}, first at {}\ngrowth    up to {steps} positions",
                show(point)
            ));
        }
    }
}

pub fn run(args: &Guess, as_json: bool, solver: &mut Solver, console: &Console) -> Result<u8, Error> {
    let convention = if args.misere { Convention::Misere } else { Convention::Normal };
    let query = Query::new().convention(convention).outcome_only(args.outcome).moves(Moves::None);
    solver.engine.limit_time(LAST_RESORT);
    let expr = Expr::parse(&args.family)?;
    let names = Vec::from_iter(expr.free_names().into_iter().map(|(name, _)| name));
    let parse = |text: &String| Condition::parse(text, &names, args.outcome, solver);
    let condition = args.selection.condition.as_ref().map(parse).transpose()?;
    let mut terms = terms::gather(&expr, &args.ranges, condition, &query, solver)?;
    let (verdict, (fitted, unseen)) =
        (search::search(&mut terms, solver)?, terms.known.split_at(terms.fitted));
    let (found, reason) = match verdict {
        Verdict::Found { formula, of_outcomes } => (Some((formula, of_outcomes)), None),
        Verdict::OutOfReach(constant) => {
            let constant = constants::show(constant);
            (
                None,
                Some(format!(
                    "the game has {constant}, and no formula can be tested well past that; make it smaller, or a free name"
                )),
            )
        }
        Verdict::Nothing => (None, None),
    };
    let describes = found.as_ref().map(|(_, outcomes)| if *outcomes { "outcome" } else { "value" });
    let edges = terms
        .names
        .iter()
        .zip(&terms.axes)
        .filter_map(|(name, axis)| Some((name, axis.edge.filter(|_| found.is_some())?)));
    let edges = Vec::from_iter(edges);
    let (boxed, far) = terms.known.split_at(terms.boxed);
    if as_json {
        let part = |known: &[Known]| json!({"count": known.len(), "ranges": terms.ranges(known).into_iter().map(|(name, ends)| (name, json!(ends))).collect::<Json>()});
        let mut object = json!({"formula": found.as_ref().map(|found| &found.0), "describes": describes, "fitted": part(fitted), "tested": part(unseen)});
        if found.is_none() {
            Sights::of(boxed).json(&mut object);
        }
        if !edges.is_empty() {
            object["up_to"] = edges.iter().map(|&(name, edge)| (name, json!(edge))).collect();
        }
        reason.into_iter().for_each(|reason| object["reason"] = reason.into());
        console.line(object);
    } else {
        console.line(format_args!(
            "{:10}{}",
            describes.unwrap_or("formula"),
            found.as_ref().map_or("none found", |found| &found.0)
        ));
        reason.iter().for_each(|reason| console.line(format_args!("reason    {reason}")));
        args.selection
            .condition
            .iter()
            .for_each(|condition| console.line(format_args!("where     {condition}")));
        if !edges.is_empty() {
            let edges =
                Vec::from_iter(edges.iter().map(|(name, edge)| format!("{name} <= {edge}"))).join(" and ");
            console.line(format_args!("only for  {edges}; well past that there is no move"));
        }
        console.line(format_args!(
            "fitted    {} positions with {}",
            grouped(fitted.len() as u64),
            terms.extent(fitted)
        ));
        let beyond = if far.is_empty() {
            String::new()
        } else {
            format!(", and {} scattered over {}", grouped(far.len() as u64), terms.extent(&terms.known))
        };
        console.line(format_args!(
            "tested    the other {} with {}{beyond}",
            grouped((boxed.len() - fitted.len()) as u64),
            terms.extent(boxed)
        ));
        match found {
            Some(_) => console.line("This is a conjecture. `grundy check` can test it further."),
            None => Sights::of(boxed).print(console),
        }
    }
    Ok(if describes.is_some() { 0 } else { NOT_FOUND })
}
