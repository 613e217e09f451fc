//! `grundy verify`, and `solve --certificate`.

use std::collections::BTreeSet;
use std::io::{BufWriter, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueHint};
use grundy_check::{Certificate, Claim, Failure, Listener, Statement};
use grundy_core::{Summand, brief, show_bytes};
use serde_json::{Value as Json, json};

use super::NOT_FOUND;
use super::args::BudgetArgs;
use super::console::{Console, grouped};
use super::input::Input;
use super::output::Output;
use crate::certificate::unwritable;
use crate::{Answer, Convention, Error, ErrorKind, Position, RuleFile, Solver};

/// A proof from the bare rules is worth more, so one is sought for this long first.
const STRICT_TRY: Duration = Duration::from_secs(1);

#[derive(Args)]
pub struct Verify {
    /// A file from `grundy solve --certificate`; - is standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,

    /// Trust the bare move rules alone
    #[arg(long)]
    strict: bool,

    /// Print each claim in the notation as it is checked
    #[arg(long)]
    claims: bool,

    /// Accept only a certificate that holds just these rule files
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    rules: Vec<PathBuf>,

    #[command(flatten)]
    pub spend: BudgetArgs,
}

fn read(path: &Path, solver: &Solver, console: &Console) -> Result<Certificate, Failure> {
    let mut input = Input::open(path, console).map_err(Error::into_cause)?;
    Certificate::read(
        &mut std::iter::from_fn(|| input.line().map_err(Error::into_cause).transpose()),
        solver.engine.budget(),
    )
}

/// A certificate that has been checked, and its position.
pub fn load(path: &Path, solver: &mut Solver, console: &Console) -> Result<(Certificate, Position), Failure> {
    let certificate = read(path, solver, console)?;
    solver.verify(&certificate, None).map(|position| (certificate, position))
}

fn count(certificate: &Certificate) -> u64 {
    certificate.terms.iter().map(|(_, claims)| claims.count() as u64).sum()
}

/// Proves an answer, checks the proof, and only then gives the file its name. Gives a line for people, and an object.
pub fn write(
    mut output: Output,
    path: &Path,
    (position, answer): (&Position, &Answer),
    strict: bool,
    solver: &mut Solver,
    console: &Console,
) -> Result<(String, Json), Error> {
    let mut attempt = |solver: &Solver, strict, saves| {
        let file = output.draft.as_file_mut();
        file.set_len(0).and_then(|()| file.rewind()).map_err(unwritable)?;
        solver.certify(position, answer, strict, saves, &mut BufWriter::new(file))
    };
    match (!strict).then(|| attempt(&solver.hurried(STRICT_TRY), true, false)) {
        None => attempt(solver, true, true)?,
        Some(Err(error)) if error.kind() == ErrorKind::Budget => attempt(solver, false, true)?,
        Some(result) => result?,
    }
    let certificate = match load(output.draft.path(), solver, console) {
        Ok((certificate, _)) => certificate,
        Err(Failure::Error(error)) => return Err(error.into()),
        Err(Failure::Flaw(flaw)) => {
            return Err(grundy_core::Error::input(format!(
                "the answer fails the check of its proof, so do not use it: {flaw}"
            ))
            .into());
        }
    };
    let bytes = output.draft.as_file().metadata().map_err(unwritable)?.len();
    output.finish(&position.reads)?;
    let (claims, strict) = (count(&certificate), certificate.statement.is_strict());
    let rests = if strict { "the move rules alone" } else { "the moves, splits, symmetries and reductions" };
    Ok((
        format!(
            "{}: {} claims in {}, from {rests}",
            path.display(),
            grouped(claims),
            show_bytes(bytes as usize)
        ),
        json!({"file": path.to_string_lossy(), "claims": claims, "bytes": bytes, "strict": strict}),
    ))
}

/// All that a proof rests on, beside the checker and the mathematics in it.
fn trusted(statement: &Statement, position: &Position, solver: &Solver) -> Result<Vec<String>, Error> {
    let (mut own, mut theorems, budget) = (Vec::new(), Vec::new(), solver.engine.budget());
    for Summand { game, .. } in &position.summands {
        let name = game.call().name.to_string();
        if crate::rules::defining(&solver.files, &name).is_none() && !own.contains(&name) {
            own.push(name);
        }
        let theorem = (!statement.is_strict()).then(|| game.rules(budget).ok()?.theorem()).flatten();
        theorems.extend(
            theorem.map(|theorem| format!("theorem {}", theorem.id)).filter(|id| !theorems.contains(id)),
        );
        budget.poll()?;
    }
    let mut all =
        Vec::from_iter((!own.is_empty()).then(|| format!("the built-in move rules of {}", own.join(", "))));
    all.extend(statement.rules.iter().map(|(name, text)| {
        let (name, lines) = (brief(&name.escape_debug()), text.lines().count());
        format!("the rule file {name} ({lines} lines) that the certificate holds, and any built-in game that it names")
    }));
    all.extend(position.reads.iter().map(|path| format!("the graph that is now in {path:?}")));
    all.extend(
        (!statement.is_strict())
            .then(|| "the games' splits, symmetries and reductions, and their fast code".into()),
    );
    Ok([all, theorems].concat())
}

/// The names that a rule file of the certificate has taken from built-in games, and a warning if there are any.
/// Whoever reads `cram(6,7)` thinks of Cram.
pub fn hidden_games(solver: &Solver) -> Option<(Vec<&str>, String)> {
    let is_built_in =
        |name: &&str| crate::position::known_names().any(|known| known.eq_ignore_ascii_case(name));
    let names = Vec::from_iter(BTreeSet::from_iter(
        solver.files.iter().flat_map(RuleFile::names).filter(is_built_in),
    ));
    let warning = format!(
        "the certificate's own rule file defines `{}`, which hides the built-in game",
        names.join("`, `")
    );
    (!names.is_empty()).then_some((names, warning))
}

fn check(
    args: &Verify,
    listener: Listener,
    solver: &mut Solver,
    console: &Console,
) -> Result<(Certificate, Position), Failure> {
    let certificate = read(&args.file, solver, console)?;
    let text = |path: &PathBuf| Input::open(path, console)?.all();
    let given = args.rules.iter().map(text).collect::<Result<Vec<_>, _>>().map_err(Error::into_cause)?;
    let held = &certificate.statement.rules;
    let same = |(given, (_, held)): (&String, &(String, String))| {
        given.trim_end().lines().eq(held.trim_end().lines())
    };
    if !given.is_empty() && (given.len() != held.len() || !given.iter().zip(held).all(same)) {
        return Err(Failure::Flaw("its rule files are not those that --rules names".into()));
    } else if args.strict && !certificate.statement.is_strict() {
        let flaw = "it rests on splits, symmetries and reductions; `solve --certificate FILE --strict` writes one that does not";
        return Err(Failure::Flaw(flaw.into()));
    }
    solver.verify(&certificate, listener).map(|position| (certificate, position))
}

pub fn run(args: &Verify, as_json: bool, solver: &mut Solver, console: &Console) -> Result<u8, Error> {
    let list = |position: &str, claim: Claim| {
        let (Claim::Is(value) | Claim::IsNot(value)) = claim;
        console.line(match as_json {
            true => json!({"claim": position, "value": value, "has": claim == Claim::Is(value)}).to_string(),
            false => format!("{position} {claim}"),
        });
    };
    let (certificate, position) = match check(args, args.claims.then_some(&list), solver, console) {
        Ok(checked) => checked,
        Err(Failure::Error(error)) => return Err(error.into()),
        Err(Failure::Flaw(flaw)) => {
            console.line(if as_json {
                json!({"valid": false, "reason": flaw}).to_string()
            } else {
                format!("not proved: {flaw}")
            });
            return Ok(NOT_FOUND);
        }
    };
    let (statement, claims) = (&certificate.statement, count(&certificate));
    let trusted = trusted(statement, &position, solver)?;
    let (value, outcome) = match statement.claim {
        Claim::Is(value) => (position.has_value().then_some(value), if value == 0 { "P" } else { "N" }),
        Claim::IsNot(_) => (None, "N"),
    };
    let hidden = hidden_games(solver);
    if as_json {
        let mut object =
            hidden.map_or(json!({}), |(names, warning)| json!({"warning": warning, "hides": names}));
        let Json::Object(rest) = json!({
            "valid": true, "position": position.to_string(), "convention": statement.convention.to_string(),
            "value": value, "outcome": outcome, "claims": claims, "strict": statement.is_strict(), "trusted": trusted,
        }) else {
            unreachable!("an object")
        };
        rest.into_iter().for_each(|(key, value)| object[key] = value);
        console.line(object);
        return Ok(0);
    }
    let play = if statement.convention == Convention::Misere { "misère" } else { "normal" };
    let (value, winner) = (
        value.map(|value| format!("the value is {value}, and ")),
        if outcome == "P" { "second" } else { "first" },
    );
    hidden.iter().for_each(|(_, warning)| console.line(format_args!("warning   {warning}")));
    console.line(format_args!("position  {position}"));
    console
        .line(format_args!("proved    in {play} play {}the {winner} player wins", value.unwrap_or_default()));
    console.line(format_args!("claims    {}", grouped(claims)));
    trusted.iter().zip(0..).for_each(|(item, place)| {
        console.line(format_args!("{:<10}{item}", if place == 0 { "trusted" } else { "" }))
    });
    Ok(0)
}
