//! `grundy solve`, for one position or a batch.

use std::ops::ControlFlow::{Break, Continue};

use grundy_engine::cluster::Aid;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::args::Solve;
use super::cluster::{Link, can_send};
use super::console::Console;
use super::guess::conjecture;
use super::host::Page;
use super::input::Input;
use super::output::{Kind, Output};
use super::{INTERRUPTED, exit_code, json, text, verify};
use crate::{Answer, Convention, Error, Method, Moves, Position, Solver};

/// What is printed for one position.
#[derive(Serialize, Deserialize)]
pub struct Printed {
    line: Option<String>,
    complaint: Option<String>,
    code: u8,
}

impl Printed {
    fn print(&self, console: &Console) -> u8 {
        self.line.iter().for_each(|line| console.line(line));
        self.complaint.iter().for_each(|complaint| console.complain(complaint));
        self.code
    }
}

/// How the answers are to be given.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Form {
    as_json: bool,
    /// The JSON has the text for people too.
    for_host: bool,
}

pub fn run(
    args: &Solve,
    as_json: bool,
    link: Option<&Link>,
    solver: &mut Solver,
    console: &Console,
) -> Result<u8, Error> {
    let form = Form { as_json, for_host: console.is_hosted() };
    let Some(path) = &args.batch else {
        let output =
            args.certificate.as_deref().map(|path| Output::create(path, Kind::Certificate, &args.own.rules));
        let output = output.transpose()?;
        let (mut printed, solved) = solve(&args.position.join(" "), None, args, form, link, solver);
        let Some(((output, path), (position, answer))) = output.zip(args.certificate.as_ref()).zip(solved)
        else {
            return Ok(printed.print(console));
        };
        // People see the answer while it is being proved.
        let object = printed.line.take_if(|_| as_json);
        printed.print(console);
        let strict = args.strict || args.ask.method == Method::Plain;
        let result = verify::write(output, path, (&position, &answer), strict, solver, console);
        let result =
            result.map_err(|error| Error::from(error.into_cause().and("; no certificate is written")));
        let Some(object) = object else {
            console.line(format_args!("proof     {}", result?.0));
            return Ok(0);
        };
        let mut object: Json = serde_json::from_str(&object).expect("our own JSON");
        match &result {
            Ok((line, about)) => {
                object["certificate"] = about.clone();
                if let Some(Json::String(report)) = object.get_mut("report") {
                    *report += &format!("\nproof     {line}");
                }
            }
            Err(error) => object["error"] = json::error(error),
        }
        console.line(object);
        return Ok(result.as_ref().map_or_else(exit_code, |_| 0));
    };
    let (mut input, mut code) = (Input::open(path, console)?, 0);
    let lines = std::iter::from_fn(|| input.line().transpose()).zip(1..);
    let lines = lines.map(|(line, number)| {
        let slip = line.as_deref().ok().and_then(grundy_lang::power_slip);
        slip.iter().for_each(|slip| console.complain(&format!("note: line {number}: {slip}")));
        line.map(|line| (line, number))
    });
    let mut lines =
        lines.filter(|line| !line.as_ref().is_ok_and(|(line, _)| line.is_empty() || line.starts_with('#')));
    let mut print = |printed: Printed| {
        code = code.max(printed.print(console));
        console.count_done(1);
        if code == INTERRUPTED { Break(()) } else { Continue(()) }
    };
    if let Some(link) = link {
        let items = lines.map(|line| line.map(|line| (line.clone(), can_send(&line.0).then_some(line))));
        // The time is for each line, so only Ctrl-C stops the whole.
        let budget = grundy_core::Budget::new(crate::Budget::new().interrupt(console.interrupt()).0);
        link.shard(form, items, &budget, |(line, number), printed| {
            Ok(print(printed.unwrap_or_else(|| solve(&line, Some(number), args, form, None, solver).0)))
        })?;
    } else {
        while let Some((line, number)) = lines.next().transpose()?
            && print(solve(&line, Some(number), args, form, None, solver).0).is_continue()
        {}
    }
    Ok(code)
}

/// The JSON of a result, with the text for people as its `report`.
pub fn for_host(
    position: &Position,
    convention: Convention,
    outcome_only: bool,
    result: &Result<Answer, Error>,
    genus: Option<&grundy_engine::Genus>,
) -> Json {
    let mut object = json::result(&position.to_string(), convention, result);
    object["report"] =
        text::report(position, convention, outcome_only || !position.has_value(), result, genus).into();
    object
}

/// All that can be found for one text, which is the `line` of a batch or stands alone, and the answer if it is whole.
pub fn solve(
    given: &str,
    line: Option<usize>,
    args: &Solve,
    form: Form,
    link: Option<&Link>,
    solver: &mut Solver,
) -> (Printed, Option<(Position, Answer)>) {
    let printed = |printed: Option<String>, error: Option<&Error>| Printed {
        line: printed,
        complaint: error
            .filter(|_| !form.as_json)
            .map(|error| text::error(error, line.map(text::Place::Line))),
        code: error.map_or(0, exit_code),
    };
    solver.engine.restart();
    let position = match solver.parse(given) {
        Ok(position) => position,
        Err(error) => {
            let object = form.as_json.then(|| json::failure(Some(given), &error).to_string());
            return (printed(object, Some(&error)), None);
        }
    };
    let (convention, outcome_only) = (args.ask.convention(), args.ask.outcome);
    let query = args.ask.query(if line.is_some() { Moves::None } else { Moves::One });
    let (pool, page) = (
        link.map(|link| link.pool(given, &position)),
        (form.for_host && args.save.checkpoint.is_none()).then(|| Page::of(&position, given)).flatten(),
    );
    let aid = Aid { pool: pool.as_ref().map(|pool| pool as _), store: page.as_ref().map(|page| page as _) };
    let result = match args.conjectures {
        true => conjecture::solve(&position, &query, convention, outcome_only, solver),
        false => solver.solve_with(&position, &query, aid),
    };
    let genus = (args.genus && result.is_ok()).then(|| solver.engine.genus(&position.summands, &query));
    let (genus, no_genus) =
        genus.transpose().map_or_else(|error| (None, Some(Error::from(error))), |genus| (genus, None));
    let words = match (line, result.as_ref().map_or_else(Error::partial_answer, Some)) {
        _ if form.as_json => {
            let mut object = match form.for_host {
                true => for_host(&position, convention, outcome_only, &result, genus.as_ref()),
                false => json::result(&position.to_string(), convention, &result),
            };
            if args.genus {
                object["genus"] = genus.as_ref().map(ToString::to_string).into();
                object["form"] = genus.and_then(|genus| genus.form).into();
                no_genus.iter().for_each(|error| object["error"] = json::error(error));
            }
            object.to_string()
        }
        (None, _) => text::report(
            &position,
            convention,
            outcome_only || !position.has_value(),
            &result,
            genus.as_ref(),
        ),
        (Some(_), Some(answer)) => {
            text::summary(&position, answer)
                + &genus.map(|genus| format!(", genus {genus}")).unwrap_or_default()
        }
        (Some(_), None) => format!("{position}: unknown"),
    };
    let printed = printed(Some(words), result.as_ref().err().or(no_genus.as_ref()));
    (printed, result.ok().filter(|_| no_genus.is_none()).map(|answer| (position, answer)))
}
