//! `grundy games`: the registry, for people or programs.

use grundy_core::{Constructor, ProofStatus, Spec, Theorem};
use grundy_games::{CONSTRUCTORS, GAMES, definition};
use grundy_rules::Listed;
use serde_json::{Value as Json, json};

use super::console::Console;
use crate::position::{constructor, known_names, unknown};
use crate::{Error, RuleFile};

pub fn run(name: Option<&str>, files: &[RuleFile], as_json: bool, console: &Console) -> Result<u8, Error> {
    let own = Vec::from_iter(
        files
            .iter()
            .filter_map(RuleFile::as_text)
            .flat_map(|file| file.generators())
            .filter(|own| name.is_none_or(|name| own.name == name)),
    );
    for Listed { name, form, line } in &own {
        match as_json {
            true => console.line(json!({"name": name, "signatures": [form], "line": line})),
            false => console.line(format_args!("{form}, from line {line}")),
        }
    }
    if !own.is_empty() {
        return Ok(0);
    }
    let Some(name) = name else {
        match as_json {
            true => GAMES.iter().for_each(|spec| console.line(game_json(spec))),
            false => catalogue(console),
        }
        return Ok(0);
    };

    match (GAMES.iter().find(|spec| spec.name == name), constructor(name)) {
        (Some(spec), _) if as_json => console.line(game_json(spec)),
        (Some(spec), _) => game(spec, console),
        (_, Some((_, Constructor { forms, summary, .. }))) if as_json => {
            console.line(json!({"name": name, "signatures": forms, "summary": summary}));
        }
        (_, Some((constructors, Constructor { forms, summary, .. }))) => {
            console.line(format_args!("{}: a {}: {summary}", forms.join(" or "), constructors.kind))
        }
        (None, None) => return Err(unknown("game", name, known_names(), "`grundy games` lists them").into()),
    }
    Ok(0)
}

pub fn paragraph(text: &str, indent: usize) -> String {
    let indent = " ".repeat(indent);
    textwrap::fill(text, textwrap::Options::new(80).initial_indent(&indent).subsequent_indent(&indent))
}

fn catalogue(console: &Console) {
    let list = |heading: &str, lines: Vec<(&str, &str)>| {
        let width = lines.iter().map(|(form, _)| form.len()).max().unwrap_or(0);
        console.line(heading);
        lines.iter().for_each(|(form, summary)| console.line(format_args!("  {form:width$}  {summary}")));
    };
    list("Games", GAMES.iter().map(|spec| (spec.forms[0], spec.summary)).collect());
    for constructors in CONSTRUCTORS {
        let lines = (constructors.all)()
            .iter()
            .map(|constructor| (constructor.forms[0], constructor.summary))
            .collect();
        list(&format!("\nWays to write a {}", constructors.kind), lines);
    }
    console.line("\n`grundy games NAME` gives a game's rules and theorems.");
}

fn status(theorem: &Theorem) -> &'static str {
    match theorem.status {
        ProofStatus::Proved | ProofStatus::Cited | ProofStatus::Derived => "theorem",
        ProofStatus::Observed(_) => "conjecture",
        ProofStatus::Period => "period",
    }
}

fn basis(theorem: &Theorem) -> String {
    match theorem.status {
        ProofStatus::Proved => "published".into(),
        ProofStatus::Cited => "published; cited, not computed".into(),
        ProofStatus::Derived => "proved in the source".into(),
        ProofStatus::Period => "a period, proved each time that it is used".into(),
        ProofStatus::Observed(range) => format!("a conjecture that answers nothing; seen for {range}"),
    }
}

fn game(spec: &Spec, console: &Console) {
    console.line(format_args!("{}: {}\n\nWritten as", spec.name, spec.summary));
    spec.forms.iter().for_each(|form| console.line(format_args!("  {form}")));
    console.line(format_args!("\nRules\n{}", paragraph(spec.rules, 2)));
    if let Some(text) = definition(spec.name) {
        console.line(format_args!("\nAs a rule file\n{}", textwrap::indent(text, "  ").trim_end()));
    }
    for (index, theorem) in spec.theorems.iter().chain(spec.remarks).enumerate() {
        let heading = if index == 0 { "\nTheorems\n" } else { "" };
        console.line(format_args!(
            "{heading}  {} ({})\n{}",
            theorem.id,
            basis(theorem),
            paragraph(theorem.statement, 4)
        ));
    }
    console.line(format_args!("\nExample\n  grundy solve '{}'", spec.example));
}

pub fn game_json(spec: &Spec) -> Json {
    let theorem = |theorem: &&Theorem| json!({"id": theorem.id, "kind": status(theorem), "basis": basis(theorem), "statement": theorem.statement});
    json!({
        "name": spec.name, "signatures": spec.forms, "summary": spec.summary, "rules": spec.rules, "definition": definition(spec.name),
        "theorems": spec.theorems.iter().chain(spec.remarks).map(theorem).collect::<Json>(), "example": spec.example,
    })
}
