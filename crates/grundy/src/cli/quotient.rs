//! `grundy quotient`: the misère quotient of a heap game.

use std::time::Duration;

use clap::Args;
use grundy_core::Heap;
use grundy_engine::QuotientReport;
use grundy_lang::{Expr, Family};
use serde_json::{Value as Json, json};

use super::args::{BudgetArgs, RuleArgs};
use super::console::Console;
use super::exit_code;
use super::family::{interval, marked, position};
use super::misuse;
use crate::rules::defining;
use crate::{Error, Solver};

/// With no range and no time limit, heaps are added for this long at most.
const PATIENCE: Duration = Duration::from_secs(60);

const WIDTH: usize = 100;

#[derive(Args)]
pub struct Quotient {
    /// A heap game with its size left free, such as 'octal(n,code="0.123")'
    family: String,

    /// The heaps, such as n=0..40; smaller ones always count [default: until a period is proved, for a minute at most]
    #[arg(value_name = "RANGE")]
    ranges: Vec<String>,

    /// A quotient is always of misère play
    #[arg(long, alias = "misère", hide = true)]
    misere: bool,

    #[command(flatten)]
    pub own: RuleArgs,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

pub fn run(args: &Quotient, as_json: bool, solver: &mut Solver, console: &Console) -> Result<u8, Error> {
    let expr = Expr::parse(&args.family)?;
    let not_a_heap = || {
        misuse(
            "a quotient needs one heap of a heap game, with a free name for its size",
            "write it as in 'kayles(n)' n=0..40",
        )
    };
    let &[(name, _)] = &expr.free_names()[..] else { return Err(not_a_heap()) };
    let last = if args.ranges.is_empty() {
        solver.engine.limit_time(PATIENCE);
        u64::MAX
    } else {
        let family =
            Family::parse(&args.family, &args.ranges.iter().map(String::as_str).collect::<Vec<_>>())?;
        interval(&family, name, "a quotient", solver)?.1
    };
    // This names any fault in the other arguments.
    position(&expr, &[(name, last.into())], solver)?;
    let (game, [mark]) = marked(&expr, [name], solver).ok_or_else(not_a_heap)?;
    let call = game.call();
    let own = defining(&solver.files, &call.name)
        .and_then(|file| file.as_text())
        .map(|file| file.heaps(&call, mark.integer(), solver.engine.budget()));
    let own = own.transpose()?.flatten();
    let heap = own.as_ref().map(|heaps| heaps as &dyn Heap).or(game.heap());
    let heap = heap.filter(|heap| heap.size() == mark.integer()).ok_or_else(not_a_heap)?;
    let mut report = solver.engine.quotient(heap, last.try_into().unwrap_or(usize::MAX))?;
    own.and_then(|heaps| heaps.fault()).map_or(Ok(()), Err)?;
    let hint = format!(
        "the quotient is that of the heaps up to {}; with more it may be infinite",
        report.heaps.len() - 1
    );
    let stopped = report.stopped.take().map(|error| Error::from(error.with_hint(hint)));
    if as_json {
        let mut object = json(&report);
        stopped.iter().for_each(|error| object["error"] = super::json::error(error));
        console.line(object);
        return Ok(stopped.as_ref().map_or(0, exit_code));
    }
    console.line(text(&report));
    stopped.map_or(Ok(0), Err)
}

fn json(report: &QuotientReport) -> Json {
    json!({
        "order": report.order,
        "p_portion": report.p_portion.len(),
        "max_heap": report.heaps.len() - 1,
        "full": report.period.is_some(),
        "preperiod": report.period.as_ref().map(|found| found.preperiod),
        "period": report.period.as_ref().map(|found| found.period),
        "generators": report.generators.iter().map(|(name, heap)| json!({"name": name, "heap": heap})).collect::<Json>(),
        "relations": report.relations,
        "p_elements": report.p_portion,
        "heaps": report.heaps,
    })
}

/// A label, and items that go on over as many lines as they need.
fn listed(label: &str, items: impl Iterator<Item = String>) -> String {
    let mut lines = vec![String::new()];
    for item in items {
        let line = lines.last_mut().expect("a line");
        match line.len() {
            0 => *line = item,
            len if len + item.len() + 15 <= WIDTH => *line += &format!(", {item}"),
            _ => {
                line.push(',');
                lines.push(item);
            }
        }
    }
    let items = lines.join(&format!("\n{:12}", ""));
    format!("{label:12}{}", if items.is_empty() { "none" } else { &items })
}

fn text(report: &QuotientReport) -> String {
    let last = report.heaps.len() - 1;
    let (shown, scope) = match &report.period {
        Some(found) => (
            (found.preperiod + found.period) as usize,
            format!(
                "period      {} from heap {}\nproved      for all heaps, by the finite test of misere/period on the heaps up to {last}",
                found.period, found.preperiod
            ),
        ),
        None => (last + 1, format!("verified    for every sum of heaps up to {last}")),
    };
    [
        format!("order       {}", report.order),
        listed("generators", report.generators.iter().map(|(name, _)| name.clone())),
        listed("relations", report.relations.iter().map(|(left, right)| format!("{left} = {right}"))),
        format!("P-portion   {} of the elements", report.p_portion.len()),
        listed("", report.p_portion.iter().cloned()),
        listed(
            "heaps",
            report.heaps[..shown].iter().enumerate().map(|(heap, word)| format!("{heap}: {word}")),
        ),
        scope,
    ]
    .join("\n")
}
