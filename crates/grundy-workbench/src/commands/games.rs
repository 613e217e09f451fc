//! `games`: the registry, or the games of rule files.

use grundy_core::{Constructor, Param, Spec};
use grundy_games::{all_games, definition};

use super::Work;
use crate::position::{constructors, known_names, unknown};
use crate::request::Games;
use crate::response::{Catalogue, ConstructorEntry, GameEntry};
use crate::{Error, RuleFile};

pub fn run(Games { name }: &Games, Work { solver, .. }: Work) -> Result<Catalogue, Error> {
    let is_wanted = |own: &str| name.as_ref().is_none_or(|name| own == name);
    let own = solver.rules.iter().filter_map(RuleFile::as_text).flat_map(|file| file.generators());
    let own = Vec::from_iter(own.filter(|own| is_wanted(&own.name)));
    if !own.is_empty() {
        return Ok(Catalogue { own, ..Catalogue::default() });
    }
    let games =
        Vec::from_iter(all_games().iter().filter(|spec| is_wanted(spec.name)).map(|spec| entry(spec)));
    let constructors = constructors().filter(|(_, one)| is_wanted(one.name)).map(
        |(all, Constructor { name, forms, summary })| ConstructorEntry {
            name,
            kind: all.kind,
            signatures: forms,
            summary,
        },
    );
    // A constructor may make things of several kinds.
    let constructors = Vec::from_iter(constructors.take(if name.is_some() { 1 } else { usize::MAX }));
    match name {
        Some(name) if games.is_empty() && constructors.is_empty() => {
            Err(unknown("game", name, known_names(), "`grundy games` lists them").into())
        }
        _ => Ok(Catalogue { own, games, constructors, is_whole: name.is_none() }),
    }
}

fn entry(&Spec { name, forms, params, summary, rules, example, theorems, remarks, .. }: &Spec) -> GameEntry {
    let parameter = |param: &Param| match param {
        Param::Required(name) => name.to_string(),
        Param::Optional(name) => format!("{name}="),
        Param::Many(name) => format!("*{name}"),
    };
    let (parameters, theorems) = (params.iter().map(parameter).collect(), [theorems, remarks].concat());
    GameEntry {
        name,
        signatures: forms,
        parameters,
        summary,
        rules,
        definition: definition(name),
        theorems,
        example,
    }
}
