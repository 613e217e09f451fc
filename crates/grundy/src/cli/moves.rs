//! `grundy moves`: every legal move of a position, with the value and the outcome of what it leaves.

use clap::Args;
use grundy_core::brief;
use serde_json::{Value as Json, json};

use super::args::{BudgetArgs, RuleArgs};
use super::checkpoint::Save;
use super::console::Console;
use super::{exit_code, json, text};
use crate::options::MAX_OPTIONS;
use crate::{Answer, Convention, Error, Moves, Outcome, Query, Solver};

const WINS: &str = "the rules give WIN at once";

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
    outcome: bool,

    #[command(flatten)]
    pub own: RuleArgs,

    #[command(flatten)]
    pub save: Save,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

/// A move in words, the position that it leaves, and what is known of that.
type Listed = (String, String, Option<Answer>);

pub fn run(args: &ListMoves, as_json: bool, solver: &Solver, console: &Console) -> Result<u8, Error> {
    let (position, budget) = (solver.parse(&args.position.join(" "))?, solver.engine.budget());
    let convention = if args.misere { Convention::Misere } else { Convention::Normal };
    let outcome_only = args.outcome || !position.has_value();
    let query = Query::new().convention(convention).outcome_only(outcome_only).moves(Moves::None);
    let (mut listed, mut failure) = (Vec::<Listed>::new(), None::<Error>);
    // An option that is out of reach does not stop the others.
    for (words, to) in position.all_moves(MAX_OPTIONS, budget)? {
        let result =
            budget.poll().map_err(Error::from).and_then(|()| solver.solve_on(&solver.parse(&to)?, &query));
        let answer = result.as_ref().map_or_else(Error::partial_answer, Some).cloned();
        failure = match (failure, result.err()) {
            (Some(first), Some(later)) if exit_code(&later) > exit_code(&first) => Some(later),
            (first, later) => first.or(later),
        };
        listed.push((words, to, answer));
        console.count_done(1);
    }
    let wins_at_once = listed.is_empty()
        && !position.has_value()
        && solver.solve_on(&position, &query)?.outcome == Outcome::N;
    if as_json {
        let mut object = json!({"position": position.to_string(), "convention": convention.to_string()});
        object["moves"] = listed.iter().map(as_object).collect();
        if wins_at_once {
            object["note"] = WINS.into();
        }
        failure.iter().for_each(|error| object["error"] = json::error(error));
        console.line(object);
    } else {
        console.line(text::board(&position));
        if args.misere {
            console.line("play      misère: whoever moves last loses");
        }
        print(&listed, outcome_only, console);
        if wins_at_once {
            console.line(format_args!("note      {WINS}"));
        }
        failure.iter().for_each(|error| console.fail(error, None));
    }
    Ok(failure.as_ref().map_or(0, exit_code))
}

fn as_object((words, to, answer): &Listed) -> Json {
    let answer = answer.as_ref();
    json!({
        "move": words, "to": to, "value": answer.and_then(|answer| answer.value.as_ref()).map(json::value),
        "outcome": answer.map(|answer| answer.outcome.to_string()), "how": answer.map(|answer| json::how(&answer.how)),
    })
}

/// A line for each move. A star marks one that wins.
fn print(listed: &[Listed], outcome_only: bool, console: &Console) {
    let is_winning =
        |(_, _, answer): &&Listed| answer.as_ref().is_some_and(|answer| answer.outcome == Outcome::P);
    let winning = listed.iter().filter(is_winning).count();
    console.line(format_args!(
        "moves     {}{}",
        listed.len(),
        if winning > 0 { format!(", of which * marks {winning} to a P-position") } else { String::new() }
    ));
    let row = |one: &Listed| {
        let ((words, to, answer), unknown) = (one, || "?".to_owned());
        let value = answer.as_ref().and_then(|answer| answer.value.as_ref()).map_or_else(unknown, brief);
        let outcome = answer.as_ref().map_or_else(unknown, |answer| answer.outcome.to_string());
        let how = answer.as_ref().map(|answer| text::how(&answer.how)).unwrap_or_default();
        [if is_winning(&one) { "*" } else { " " }.into(), words.clone(), to.clone(), value, outcome, how]
    };
    let heading = [" ", "move", "leaves", "value", "outcome", "by"].map(String::from);
    let rows =
        Vec::from_iter((!listed.is_empty()).then_some(heading).into_iter().chain(listed.iter().map(row)));
    let widths: [usize; 6] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60)
    });
    for row in &rows {
        let cells = row.iter().zip(widths).enumerate().filter(|(column, _)| !outcome_only || *column != 3);
        console
            .line(String::from_iter(cells.map(|(_, (cell, width))| format!("{cell:width$}  "))).trim_end());
    }
}
