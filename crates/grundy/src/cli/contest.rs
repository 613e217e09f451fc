//! `grundy contest`: a judge's input in, its output out.

use grundy_games::contest::{PROBLEMS, Problem};
use serde_json::json;

use super::args::Contest;
use super::console::Console;
use super::games::paragraph;
use super::input::Input;
use crate::Error;

pub fn run(args: &Contest, as_json: bool, console: &Console) -> Result<u8, Error> {
    let Some(problem) = PROBLEMS.iter().find(|problem| Some(problem.name) == args.problem.as_deref()) else {
        PROBLEMS.iter().for_each(|problem| describe(problem, as_json, console));
        return Ok(0);
    };
    let verdict = problem.solve(&Input::open(&args.file, console)?.all()?)?;
    let explanation = args.explain.then_some(verdict.explanation);
    if as_json {
        let how = json!({"kind": "theorem", "id": problem.theorem});
        console.line(json!({"problem": problem.name, "winner": verdict.winner, "explanation": explanation, "how": how}));
    } else {
        console.line(verdict.winner);
        explanation.iter().flatten().for_each(|line| console.line(line));
    }
    Ok(0)
}

fn describe(problem: &Problem, as_json: bool, console: &Console) {
    let Problem { name, title, rules, format, example, .. } = problem;
    if as_json {
        return console.line(
            json!({"problem": name, "title": title, "rules": rules, "format": format, "example": example}),
        );
    }
    let example = format!("printf '{}' | grundy contest {name} --explain", example.escape_default());
    console.line(format_args!(
        "{name}: {title}\n{}\n{}\n  {example}\n",
        paragraph(rules, 2),
        paragraph(format, 2)
    ));
}
