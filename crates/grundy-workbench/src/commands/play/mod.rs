//! `play`: a game against the engine.

mod guide;

use std::ops::ControlFlow::{Break, Continue};

use grundy_check::{Certificate, Claim, Failure};
use grundy_core::{Goal, Move, Nimber, brief, in_whole};

use self::guide::Guide;
use super::{Work, verify};
use crate::error::misuse;
use crate::files::Input;
use crate::listener::Listener;
use crate::options::Step;
use crate::report::text::Sheet;
use crate::request::{Play, convention};
use crate::response::{Played, Proof};
use crate::{Convention, Error, ErrorKind, Event, Moves, Outcome, Position, Query, Solver, Value};

/// The moves that are listed unasked, and those of one part that are listed at all.
const SHOWN: usize = 12;
const MAX_LISTED: usize = 20_000;

const HELP: &str = "Type the number of a move, some words of it, or the position that it leaves.\nOr type `moves`, `hint`, `undo` or `quit`.";

struct Table<'a> {
    solver: &'a mut Solver,
    convention: Convention,
    query: Query,
    listener: &'a Listener<'a>,
    guide: Option<Guide>,
}

/// The same for two sums that differ only in their order.
fn standard(position: &Position) -> Vec<String> {
    let mut terms = Vec::from_iter(
        position
            .summands
            .iter()
            .filter(|summand| summand.copies.bits() > 0)
            .map(|summand| summand.term().to_string()),
    );
    terms.sort();
    terms
}

impl Table<'_> {
    fn moves(&mut self, position: &Position) -> Result<(Vec<Step>, bool), Error> {
        match &mut self.guide {
            Some(guide) => {
                let (steps, is_simplified) = guide.moves(position, self.solver)?;
                if is_simplified {
                    self.listener.line(
                        "      the certificate has these moves only as the simpler sums that they equal",
                    );
                }
                Ok((steps, true))
            }
            None => position.some_moves(MAX_LISTED, self.solver.engine.budget()),
        }
    }

    /// The moves to positions of this value, which a theorem may find where none can be listed. In misère play that needs a single game.
    fn moves_to(&self, position: &Position, value: Value, all: bool) -> Option<Vec<Step>> {
        let (summands, convention, mut steps) = (&position.summands, self.convention, Vec::new());
        let total =
            Nimber(self.solver.solve_on(position, &self.query.clone().moves(Moves::None)).ok()?.value?);
        let adds =
            convention == Convention::Normal || matches!(&summands[..], [only] if only.copies.bits() == 1);
        for (index, summand) in
            summands.iter().enumerate().filter(|(_, summand)| adds && summand.copies.bits() > 0)
        {
            // A part that is out of reach gives no move.
            let _ = self.solver.engine.with_context(|context| {
                let own = Nimber(context.engine.value(&*summand.game, convention)?);
                let goal = Goal { value: &(own ^ &total ^ &Nimber(value.clone())).0, convention, all };
                context.engine.moves_to(&*summand.game, goal, &mut |found| {
                    let Move { text, to } = in_whole(summands, index, found);
                    steps.push((text, to.to_string()));
                    if all && steps.len() < MAX_LISTED { Continue(()) } else { Break(()) }
                })
            });
        }
        Some(steps)
    }

    /// Who wins, and a move: a winning one, or one that holds a draw, or else any.
    fn best(&self, position: &Position, steps: &[Step]) -> Result<(Outcome, Option<Step>), Error> {
        if let Some(Guide { winning, .. }) = &self.guide {
            let wins = winning.is_some() || steps.is_empty() && self.convention == Convention::Misere;
            return Ok((if wins { Outcome::N } else { Outcome::P }, winning.clone()));
        }
        let answer = self.solver.solve_on(position, &self.query.clone().outcome_only(true))?;
        let outcome_of = |step: &Step| {
            self.solver.solve_on(
                &self.solver.parse(&step.1)?,
                &self.query.clone().outcome_only(true).moves(Moves::None),
            )
        };
        let step = match answer.outcome {
            Outcome::N => answer.moves.into_iter().flatten().map(|found| (found.text, found.to)).next(),
            Outcome::D => steps
                .iter()
                .find(|step| outcome_of(step).is_ok_and(|answer| answer.outcome == Outcome::D))
                .cloned(),
            _ => None,
        };
        let unlisted =
            || (1..=8u32).find_map(|value| self.moves_to(position, Value::new(value), false)?.pop());
        Ok((answer.outcome, step.or_else(|| steps.last().cloned()).or_else(unlisted)))
    }

    /// The move that the player means, or why there is none.
    fn read(
        &self,
        typed: &str,
        position: &Position,
        (steps, complete): &(Vec<Step>, bool),
    ) -> Result<Step, String> {
        if let Ok(number) = typed.parse::<usize>() {
            return steps
                .get(number.wrapping_sub(1))
                .cloned()
                .ok_or(format!("the listed moves go from 1 to {}", steps.len()));
        }
        let (words, padded) =
            (format!(" {} ", typed.to_lowercase()), |step: &Step| format!(" {} ", step.0.to_lowercase()));
        let exact = steps.iter().find(|step| padded(step) == words);
        let alike = Vec::from_iter(steps.iter().filter(|step| {
            padded(step).contains(&words) || padded(step).replace(", ", " ").contains(&words)
        }));
        let target = match (exact, &alike[..], self.solver.parse(typed)) {
            (Some(step), ..) | (_, &[step], _) => return Ok(step.clone()),
            (.., Ok(target)) => target,
            (_, [], Err(error)) if typed.contains('(') => return Err(error.to_string()),
            (_, [], _) => return Err("no move has those words".into()),
            (_, several, _) => return Err(format!("{} moves have those words", several.len())),
        };
        let leaves_it =
            |step: &Step| self.solver.parse(&step.1).is_ok_and(|left| standard(&left) == standard(&target));
        let unlisted = || {
            let value = self.solver.solve_on(&target, &self.query.clone().moves(Moves::None)).ok()?.value?;
            self.moves_to(position, value, true)?.into_iter().find(leaves_it)
        };
        let found = steps
            .iter()
            .find(|step| leaves_it(step))
            .cloned()
            .or_else(|| if *complete { None } else { unlisted() });
        found.ok_or(format!(
            "no move {}leaves {}",
            if *complete { "" } else { "was found that " },
            brief(&target)
        ))
    }

    fn list(&self, (steps, complete): &(Vec<Step>, bool), most: usize) {
        steps
            .iter()
            .take(most)
            .zip(1..)
            .for_each(|(step, number)| self.listener.line(format_args!("{number:>4}  {}", step.0)));
        if steps.len() > most {
            self.listener.line(format_args!("      and {} more, which `moves` lists", steps.len() - most));
        } else if !complete {
            self.listener.line("      not every move can be listed: type the position that yours leaves");
        }
    }
}

enum Wish {
    Move(Step),
    Undo,
    Quit,
}

impl Table<'_> {
    /// Asks until it gets a move.
    fn ask(&mut self, position: &Position, moves: &(Vec<Step>, bool)) -> Result<Wish, Error> {
        self.list(moves, SHOWN);
        loop {
            self.listener.write(b"your move> ");
            let mut typed = None;
            self.listener.wait_for(|| self.listener.send(Event::Prompt(&mut typed)));
            self.solver.engine.restart();
            self.solver.engine.budget().poll()?;
            let Some(typed) = typed.as_deref().map(str::trim) else { return Ok(Wish::Quit) };
            match &*typed.to_lowercase() {
                "quit" | "q" | "exit" => return Ok(Wish::Quit),
                "undo" | "u" => return Ok(Wish::Undo),
                "moves" | "m" => self.list(moves, usize::MAX),
                "" | "help" | "?" => self.listener.line(HELP),
                "hint" | "h" => self.listener.line(match self.best(position, &moves.0) {
                    Ok((Outcome::N, Some(step))) => format!("hint: {}", step.0),
                    Ok((Outcome::D, Some(step))) => {
                        format!("hint: no move wins, but this holds the draw: {}", step.0)
                    }
                    Ok(_) => "hint: every move loses against best play".into(),
                    Err(error) if error.kind() == ErrorKind::Budget => format!("no hint: {error}"),
                    Err(error) => return Err(error),
                }),
                _ => match self.read(typed, position, moves) {
                    Ok(step) => return Ok(Wish::Move(step)),
                    Err(why) => self.listener.line(format_args!("{why}; try again, or type `help`")),
                },
            }
        }
    }
}

/// The strategy of a certificate, if the other arguments agree with that.
fn guided(
    request: &Play,
    certificate: Certificate,
    position: &Position,
    solver: &Solver,
) -> Result<Guide, Error> {
    let statement = &certificate.statement;
    let given = request.position.as_deref().map(|given| solver.parse(given)).transpose()?;
    let other = given.is_some_and(|given| given.to_string() != position.to_string());
    if other || request.misere && statement.convention == Convention::Normal {
        let about = format!("the certificate is about {} in {} play", brief(position), statement.convention);
        return Err(misuse(&about, "it needs no position beside it"));
    } else if request.second && statement.claim == Claim::Is(0) {
        return Err(misuse("the certificate holds a strategy for the second player", "leave out --second"));
    }
    Ok(Guide::new(certificate, position, solver.engine.budget())?)
}

pub fn run(request: &Play, Work { solver, listener, .. }: Work) -> Result<Played, Error> {
    let input =
        request.certificate.as_ref().map(|source| Input::open(source, solver, listener)).transpose()?;
    let (mut position, guide) = match (input.map(|input| verify::load(input, solver)), &request.position) {
        (None, Some(given)) => (solver.parse(given)?, None),
        (None, None) => return Err(misuse("there is nothing to play", "give a position or a certificate")),
        (Some(Ok((certificate, position))), _) => {
            let guide = guided(request, certificate, &position, solver)?;
            Proof::warning(&verify::hidden_games(solver))
                .inspect(|warning| listener.line(format_args!("warning   {warning}")));
            (position, Some(guide))
        }
        (Some(Err(Failure::Error(error))), _) => return Err(error.into()),
        (Some(Err(Failure::Flaw(flaw))), _) => return Ok(Played { flaw: Some(flaw) }),
    };
    let (convention, mut is_yours) = match guide.as_ref().map(|guide| &guide.certificate.statement) {
        Some(statement) => (statement.convention, statement.claim == Claim::Is(0)),
        None => (convention(request.misere), !request.second),
    };
    let query = Query::new().convention(convention);
    let (mut table, mut earlier) = (Table { solver, convention, query, listener, guide }, Vec::new());
    let last_mover = if convention == Convention::Misere { "loses" } else { "wins" };
    listener.line(format_args!("Whoever moves last {last_mover}. {HELP}"));
    loop {
        table.solver.engine.restart();
        listener.line(format_args!("\n{}", Sheet::of(&position, &position.boards())));
        let moves = table.moves(&position)?;
        let is_over = moves.0.is_empty() && moves.1;
        let step = match (is_yours && !is_over).then(|| table.ask(&position, &moves)).transpose()? {
            Some(Wish::Quit) => return Ok(Played::default()),
            Some(Wish::Undo) => {
                let Some((last, state)) = earlier.pop() else {
                    listener.line("there is nothing to undo");
                    continue;
                };
                position = last;
                table.guide.iter_mut().zip(state).for_each(|(guide, state)| guide.state = state);
                continue;
            }
            Some(Wish::Move(step)) => {
                earlier.push((position, table.guide.as_ref().map(|guide| guide.state.clone())));
                step
            }
            None => match table.best(&position, &moves.0)? {
                (outcome, _) if is_over => {
                    listener.line(format_args!(
                        "The game is over. {}",
                        if (outcome == Outcome::N) == is_yours { "You win." } else { "The engine wins." }
                    ));
                    return Ok(Played::default());
                }
                (_, Some(step)) => {
                    listener.line(format_args!("engine: {}", step.0));
                    step
                }
                (_, None) => {
                    return Err(grundy_core::Error::budget(
                        "the position is too large for the engine to name a move",
                    )
                    .into());
                }
            },
        };
        table.guide.iter_mut().for_each(|guide| guide.follow(&step));
        (position, is_yours) = (table.solver.parse(&step.1)?, !is_yours);
    }
}
