//! `grundy classify`: the misère classes of a game, with a witness for each that fails.

use clap::Args;
use grundy_engine::{Classes, Verdict, Witness};
use serde_json::{Value as Json, json};

use super::args::{BudgetArgs, RuleArgs};
use super::console::Console;
use super::{exit_code, json, text};
use crate::{Error, Solver};

#[derive(Args)]
pub struct Classify {
    /// A position in quotes; the game is all that can be reached from it
    #[arg(required = true)]
    position: Vec<String>,

    #[command(flatten)]
    pub own: RuleArgs,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

pub fn run(args: &Classify, as_json: bool, solver: &Solver, console: &Console) -> Result<u8, Error> {
    let position = solver.parse(&args.position.join(" "))?;
    grundy_core::Summand::need_values(&position.summands, "classified")?;
    let Classes { verdicts, stopped } = solver.engine.classify(&position.summands);
    let stopped = stopped.map(Error::from);
    if as_json {
        let classes = verdicts
            .iter()
            .map(|(class, verdict)| (class.name().to_lowercase().replace([' ', '-'], "_"), fields(verdict)));
        let mut object = json!({"position": position.to_string(), "classes": classes.collect::<Json>()});
        stopped.iter().for_each(|error| object["error"] = json::error(error));
        console.line(object);
    } else {
        console.line(format_args!("{:20}{position}", "position"));
        verdicts
            .iter()
            .for_each(|(class, verdict)| console.line(format_args!("{:20}{}", class.name(), words(verdict))));
        if verdicts.iter().any(|(_, verdict)| matches!(verdict, Verdict::Fails { .. })) {
            console
                .line("\nA type is (normal value, misère value). A swap position has type (0,1) or (1,0).");
        }
        stopped.iter().for_each(|error| console.complain(&text::error(error, None)));
    }
    Ok(stopped.as_ref().map_or(0, exit_code))
}

fn words(verdict: &Verdict) -> String {
    let named = |Witness { position, values: (normal, misere) }: &Witness| {
        format!("{position} of type ({normal},{misere})")
    };
    match verdict {
        Verdict::Holds(how) => format!("yes, by {}", text::how(how)),
        Verdict::Fails { witness, why, option } => {
            let option = option.as_ref().map(|option| format!(": {}", named(option))).unwrap_or_default();
            format!("no: {} {why}{option}", named(witness))
        }
        Verdict::Unknown => "unknown".into(),
    }
}

fn fields(verdict: &Verdict) -> Json {
    let named = |Witness { position, values }: &Witness| json!({"position": position, "value": values.0, "misere": values.1});
    match verdict {
        Verdict::Holds(how) => json!({"holds": true, "witness": null, "how": json::how(how)}),
        Verdict::Fails { witness, why, option } => {
            json!({"holds": false, "witness": named(witness), "reason": why, "option": option.as_ref().map(named)})
        }
        Verdict::Unknown => json!({"holds": null, "witness": null}),
    }
}
