//! `grundy check`: the first position of a family at which a formula fails.

use std::ops::ControlFlow::{Break, Continue};

use clap::Args;
use grundy_core::{Data, Flow};
use serde_json::{Value as Json, json};

use super::args::{BudgetArgs, RuleArgs, Selection};
use super::checkpoint::Save;
use super::cluster::{Cluster, Link};
use super::console::{Console, grouped};
use super::family::{self, ClaimText, Counterexample, Found, Point, Report, Request, Runner};
use super::{NOT_FOUND, exit_code, json, text};
use crate::{Error, Solver};

#[derive(Args)]
pub struct Check {
    /// A position with free names, such as 'wythoff(a,b)'
    pub family: String,

    /// A range for each name, such as a=0..20 b=0..a, p=partitions(12) or G=trees(9)
    ranges: Vec<String>,

    /// A Python expression for the value, or one that gives 'P' or 'N'
    #[arg(
        long,
        value_name = "EXPR",
        allow_hyphen_values = true,
        required_unless_present = "holds",
        conflicts_with = "holds"
    )]
    equals: Option<String>,

    /// A condition on the names, `value` and `outcome`. Either formula may use value_of(...) and outcome_of(...)
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    holds: Option<String>,

    /// Whoever moves last loses, also in value_of and outcome_of unless they are given misere=
    #[arg(long, alias = "misère")]
    pub misere: bool,

    /// Check only who wins. A formula of integers then says where the value is 0
    #[arg(long)]
    outcome: bool,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    pub cluster: Cluster,

    #[command(flatten)]
    pub own: RuleArgs,

    #[command(flatten)]
    pub save: Save,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

/// Counts the points that pass, and stops at the first that does not.
#[derive(Default)]
struct Progress {
    passed: u64,
    stop: Option<Stop>,
}

struct Stop {
    /// The point, in words and in JSON.
    at: (String, Json),
    result: Result<Counterexample, Error>,
}

impl Report for Progress {
    fn point(&mut self, point: &Point, found: Found) -> Result<Flow, Error> {
        let result = match found {
            Found::Failed(result) => result,
            Found::Solved(solved) if let Err(error) = solved.whole(false) => Err(error),
            _ => {
                self.passed += 1;
                return Ok(Continue(()));
            }
        };
        let at = (family::show(point), point.iter().map(|(name, data)| (*name, json::data(data))).collect());
        self.stop = Some(Stop { at, result });
        Ok(Break(()))
    }
}

pub fn run(
    args: &Check,
    as_json: bool,
    link: Option<&Link>,
    solver: &Solver,
    console: &Console,
) -> Result<u8, Error> {
    let formula = args.equals.as_ref().or(args.holds.as_ref()).expect("a formula").clone();
    let condition = args.selection.condition.as_deref();
    let request = Request {
        claim: Some(ClaimText { formula, is_condition: args.holds.is_some(), outcome_only: args.outcome }),
        wants_answers: false,
        wants_early_results: true,
        ..Request::new(&args.family, &args.ranges, condition, args.misere, args.outcome)
    };
    let (family, mut progress) = (request.family()?, Progress::default());
    let ended = Runner::new(request, &family, solver)?.run(link, &mut progress, console);
    let (checked, ended) =
        (progress.passed, ended.err().map(|error| Stop { at: Default::default(), result: Err(error) }));
    let Some(Stop { at: (at, at_json), result }) = progress.stop.or(ended) else {
        if checked == 0 {
            return Err(family::nothing_selected(condition)
                .into_cause()
                .and(", so nothing was checked")
                .into());
        }
        let ranges =
            if args.ranges.is_empty() { String::new() } else { format!(" with {}", args.ranges.join(" ")) };
        let ranges = ranges + &condition.map(|condition| format!(" where {condition}")).unwrap_or_default();
        let words = format!(
            "holds for all {} position{}{ranges}",
            grouped(checked),
            if checked == 1 { "" } else { "s" }
        );
        console.line(if as_json {
            json!({"holds": true, "checked": checked, "counterexample": null}).to_string()
        } else {
            words
        });
        return Ok(0);
    };
    match (&result, as_json) {
        (Ok(Counterexample { position, found, expected }), true) => {
            let example = json!({"at": at_json, "position": position, "value": json::data(found), "expected": expected.as_ref().map(json::data)});
            console.line(json!({"holds": false, "checked": checked + 1, "counterexample": example}));
        }
        (Ok(Counterexample { position, found, expected }), false) => {
            let plain =
                |data: &Data| if let Data::Str(text) = data { text.clone() } else { data.to_string() };
            let label = if plain(found).starts_with(char::is_uppercase) { "outcome" } else { "value" };
            console.line(format_args!("fails at  {at}\nposition  {position}\n{label:10}{}", plain(found)));
            expected.iter().for_each(|expected| console.line(format_args!("expected  {}", plain(expected))));
            console.line(format_args!("it holds for the {} before that", grouped(checked)));
        }
        (Err(error), true) => console.line(
            json!({"holds": null, "checked": checked, "counterexample": null, "error": json::error(error)}),
        ),
        (Err(error), false) => {
            if checked > 0 {
                console.line(format_args!(
                    "holds for the first {}, and was checked no further",
                    grouped(checked)
                ));
            }
            console.complain(&text::error(error, (!at.is_empty()).then_some(text::Place::Point(&at))));
        }
    }
    Ok(result.map_or_else(|error| exit_code(&error), |_| NOT_FOUND))
}
