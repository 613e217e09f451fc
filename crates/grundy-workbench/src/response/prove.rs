//! The response of `prove`.

use std::path::PathBuf;

use grundy_logic::{Automaton, Encoding, Expected, Measure, Proof, Statement};
use serde_json::{Value as Json, json};

use super::{Counterexample, Render};
use crate::commands::prove::Question;
use crate::report::grouped;
use crate::report::text::Sheet;
use crate::{Convention, request};

/// A larger automaton is not printed for people.
const SHOWN_STATES: usize = 40;
const SHOWN_LETTERS: usize = 9;

/// Whether a statement about all sizes holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proved {
    /// Whether it does, unless that is not decided.
    pub proved: Option<bool>,
    /// The positions.
    pub family: String,
    /// A bound for each free name.
    pub bounds: Vec<String>,
    /// Who wins at the end.
    pub convention: Convention,
    /// What was claimed. Without one, the values were to be learned.
    pub formula: Option<String>,
    /// What was claimed of the names and the value, in place of a formula.
    pub condition: Option<String>,
    /// Where it is false.
    pub counterexample: Option<Counterexample>,
    /// Why it is not decided.
    pub reason: Option<String>,
    /// What proves it.
    pub automata: Option<Automata>,
    pub(crate) is_of_outcomes: bool,
}

/// A proof by automata.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Automata {
    /// How the numbers are written: `base 2`, `Zeckendorf` and so on.
    pub digits: String,
    /// Each game that play reaches, with the states of each of its automata.
    pub states: Vec<(String, Vec<usize>)>,
    /// If it does not tell all values apart, the first that it does not.
    pub below: Option<usize>,
    /// What falls at each move, from the first that counts.
    pub rank: Vec<String>,
    /// The automaton of the family, if there is no formula.
    pub table: Option<StateTable>,
    /// Whether the checker has passed it.
    pub is_checked: bool,
    /// The positions at which the translated rules were held to the interpreter.
    pub compared: usize,
    /// Those that were written.
    pub files: Vec<PathBuf>,
    /// Whether the formula gives outcomes.
    pub(crate) is_of_outcomes: bool,
}

/// An automaton that reads the digits of some numbers side by side, from the highest. It starts in state 0.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StateTable {
    /// What the numbers are.
    pub tracks: Vec<String>,
    /// For each letter, a digit of each number.
    pub letters: Vec<Vec<usize>>,
    /// For each state, what it says of the numbers that have been read, if it says anything.
    pub outputs: Vec<Option<String>>,
    /// For each state, where each letter leads.
    pub next: Vec<Vec<usize>>,
}

impl Proved {
    pub(crate) fn of(question: &Question) -> Self {
        Self {
            proved: None,
            family: question.family.clone(),
            bounds: question.bounds.iter().map(ToString::to_string).collect(),
            convention: request::convention(question.misere),
            formula: question.formula.clone(),
            condition: question.condition.clone(),
            counterexample: None,
            reason: None,
            automata: None,
            is_of_outcomes: question.outcome,
        }
    }

    /// Adds what has been proved.
    pub(crate) fn add_theorem(&self, automata: &Automata, sheet: &mut Sheet) {
        let play = if self.convention == Convention::Misere { " in misère play" } else { "" };
        sheet.add("proved", format_args!("for {} with {}{play}", self.family, self.bounds.join(" ")));
        match (&self.formula, automata.below) {
            _ if let Some(condition) = &self.condition => sheet.add("holds", condition),
            (Some(formula), _) if self.is_of_outcomes => {
                sheet.add("outcome", format_args!("as by {formula}"))
            }
            (Some(formula), _) => {
                sheet.add(if automata.is_of_outcomes { "outcome" } else { "value" }, formula)
            }
            (None, Some(1)) => sheet.add("outcome", "that which an automaton reads from the digits"),
            (None, Some(below)) => sheet.add(
                "value",
                format_args!("that which an automaton reads from the digits, if it is below {below}"),
            ),
            (None, None) => sheet.add("value", "that which an automaton reads from the digits"),
        }
        sheet.add("digits", &automata.digits);
        for (place, (game, states)) in automata.states.iter().enumerate() {
            let states = Vec::from_iter(states.iter().map(|&count| grouped(count as u64))).join(" + ");
            sheet.add(if place == 0 { "states" } else { "" }, format_args!("{states} for {game}"));
        }
        sheet.add(
            "rank",
            if automata.rank.is_empty() { "there is no move".into() } else { automata.rank.join(", then ") },
        );
    }
}

/// Those from which something is accepted.
fn live_states(automaton: &Automaton) -> usize {
    let rows = automaton
        .next
        .chunks(automaton.next.len() / automaton.accepts.len())
        .zip(&automaton.accepts)
        .zip(0..);
    rows.filter(|((row, accepts), state)| **accepts || row.iter().any(|next| next != state)).count()
}

/// A row of a rank, as it is for the game of the family.
fn in_words(row: &[Measure], statement: &Statement) -> String {
    let game = statement.start.first().map_or(0, |part| part.game);
    let name = |var| statement.names.iter().find(|name| name.1 == var).map(|name| name.0.clone());
    let names =
        statement.direct().and_then(|(_, vars)| vars.into_iter().map(name).collect::<Option<Vec<_>>>());
    let Measure::Linear(weights, constant) = &row[game] else {
        return if row[game] == Measure::Spread { "the largest less the least" } else { "the one given" }
            .into();
    };
    let term = |(place, &weight): (usize, &i64)| {
        let name = names.as_ref().map_or(format!("argument {}", place + 1), |names| names[place].clone());
        let times = if weight.abs() == 1 { String::new() } else { format!("{}*", weight.abs()) };
        (weight != 0).then(|| format!(" {} {times}{name}", if weight < 0 { '-' } else { '+' }))
    };
    match String::from_iter(weights.iter().enumerate().filter_map(term)) {
        terms if terms.is_empty() => "the order of the games".into(),
        terms => terms.strip_prefix(" + ").map_or(format!("{constant}{terms}"), Into::into),
    }
}

impl Automata {
    /// `family` has the names, and the automata of the family in terms of them.
    pub(crate) fn of(
        statement: &Statement,
        proof: &Proof,
        family: Option<(Vec<String>, Vec<Automaton>)>,
    ) -> Self {
        let below = (proof.encoding == Encoding::Capped).then(|| proof.values[0].len() - 1);
        let states = |(game, all): (&grundy_logic::Rules, &Vec<Automaton>)| {
            (game.pieces.join("_"), all[..below.unwrap_or(all.len())].iter().map(live_states).collect())
        };
        Self {
            digits: proof.numeration.to_string(),
            states: statement.games.iter().zip(&proof.values).map(states).collect(),
            below,
            rank: proof.rank.iter().map(|row| in_words(row, statement)).collect(),
            table: family.map(|(names, sets)| StateTable::of(names, &sets, proof)),
            is_checked: false,
            compared: 0,
            files: Vec::new(),
            is_of_outcomes: matches!(statement.expected, Some(Expected::Loses(_))),
        }
    }

    pub(crate) fn json(&self) -> Json {
        let table = self.table.as_ref().map(|StateTable { tracks, letters, outputs, next }| {
            json!({"tracks": tracks, "letters": letters, "outputs": outputs, "next": next})
        });
        json!({
            "digits": self.digits, "below": self.below, "rank": self.rank, "checked": self.is_checked, "compared": self.compared,
            "games": Json::from_iter(self.states.iter().map(|(game, states)| json!({"game": game, "states": states}))),
            "automaton": table, "files": Json::from_iter(self.files.iter().map(|path| path.to_string_lossy())),
        })
    }
}

impl StateTable {
    /// Runs the automata of all the values side by side.
    fn of(mut tracks: Vec<String>, sets: &[Automaton], proof: &Proof) -> Self {
        let (radix, count) = (proof.numeration.radix(), sets[0].next.len() / sets[0].accepts.len());
        let (mut states, mut next) = (indexmap::IndexSet::from([vec![0; sets.len()]]), Vec::new());
        while let Some(own) = states.get_index(next.len()).cloned() {
            let after = |letter: usize| {
                Vec::from_iter(
                    sets.iter().zip(&own).map(|(set, &state)| set.next[state as usize * count + letter]),
                )
            };
            next.push((0..count).map(|letter| states.insert_full(after(letter)).0).collect());
        }
        let output = |value: usize| match proof.encoding {
            Encoding::Capped if sets.len() == 2 => ["P", "N"][value].into(),
            Encoding::Capped if value + 1 == sets.len() => format!("{value}+"),
            Encoding::Graph | Encoding::Powers => "yes".into(),
            _ => value.to_string(),
        };
        let outputs = states.iter().map(|own| {
            sets.iter().zip(own).position(|(set, &state)| set.accepts[state as usize]).map(output)
        });
        tracks.extend(match proof.encoding {
            Encoding::Graph => Some("value".into()),
            Encoding::Powers => Some("2**value".into()),
            _ => None,
        });
        let digits =
            |letter: usize| (0..tracks.len() as u32).map(|track| letter / radix.pow(track) % radix).collect();
        Self { letters: (0..count).map(digits).collect(), outputs: outputs.collect(), next, tracks }
    }

    fn add_to(&self, sheet: &mut Sheet) {
        if self.next.len() > SHOWN_STATES || self.letters.len() > SHOWN_LETTERS {
            return sheet.line(format_args!(
                "The automaton has {} states; --json gives it.",
                grouped(self.next.len() as u64)
            ));
        }
        let width = self.tracks.len().max(2);
        let row = |cells: Vec<String>| String::from_iter(cells.iter().map(|cell| format!(" {cell:>width$}")));
        sheet.line(format_args!(
            "\nStart in state 0, and read the digits of {} from the highest.",
            self.tracks.join(", ")
        ));
        let letters =
            self.letters.iter().map(|digits| String::from_iter(digits.iter().map(usize::to_string)));
        sheet.line(format_args!("state gives |{}", row(letters.collect())));
        for (state, (output, next)) in self.outputs.iter().zip(&self.next).enumerate() {
            let output = output.as_deref().unwrap_or("-");
            sheet.line(format_args!(
                "{state:>5} {output:>5} |{}",
                row(next.iter().map(usize::to_string).collect())
            ));
        }
    }
}

impl Render for Proved {
    fn text(&self) -> String {
        let mut sheet = Sheet::default();
        if let Some(example) = &self.counterexample {
            example.add_to("false at", &mut sheet);
        } else if let Some(automata) = &self.automata {
            self.add_theorem(automata, &mut sheet);
            sheet.add(
                "checked",
                if automata.is_checked {
                    "by the independent checker"
                } else {
                    "not again: the checker would take too long"
                },
            );
            automata.files.first().inspect(|_| {
                sheet.add(
                    "written",
                    Vec::from_iter(automata.files.iter().map(|path| path.display().to_string())).join(", "),
                )
            });
            automata.table.iter().for_each(|table| table.add_to(&mut sheet));
        } else {
            return format!("not decided: {}", self.reason.as_deref().unwrap_or_default());
        }
        sheet.to_string()
    }

    fn json(&self) -> Json {
        let mut object = json!({
            "proved": self.proved, "family": self.family, "bounds": self.bounds, "convention": self.convention.to_string(),
            "formula": self.formula, "condition": self.condition,
        });
        self.counterexample.iter().for_each(|example| object["counterexample"] = example.json());
        self.reason.iter().for_each(|reason| object["reason"] = reason.as_str().into());
        self.automata.iter().for_each(|automata| object["proof"] = automata.json());
        object
    }

    fn is_negative(&self) -> bool {
        self.proved != Some(true)
    }
}
