//! What can be seen of a proof with no arithmetic: that its sizes and indices fit, and that its encoding suits the games.

use grundy_logic::{Automaton, Encoding, Formula, Numeration, Part, Proof, Statement, Var};

use super::automaton::sorted;

const MAX_ROWS: usize = 64;

fn require(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

/// Whether some game has only outcomes.
pub fn has_verdicts(statement: &Statement) -> bool {
    statement.games.iter().any(|rules| rules.has_verdicts || rules.wins != Formula::FALSE)
}

fn check_automaton(automaton: &Automaton, tracks: usize, numeration: Numeration) -> Result<(), String> {
    let Automaton { accepts, next, .. } = automaton;
    require(automaton.tracks == tracks, "an automaton has the wrong number of tracks for its game")?;
    require(!accepts.is_empty(), "an automaton has no state")?;
    let cells = (0..tracks).try_fold(accepts.len(), |cells, _| cells.checked_mul(numeration.radix()));
    require(cells == Some(next.len()), "an automaton does not have one arrow for each state and letter")?;
    require(
        next.iter().all(|&state| (state as usize) < accepts.len()),
        "an arrow of an automaton leads to no state",
    )?;
    require(next[0] == 0, "a leading zero takes an automaton out of state 0")
}

/// The conditions take it for granted that each variable has one job.
fn check_statement(statement: &Statement) -> Result<(), String> {
    let names = Vec::from_iter(statement.names.iter().map(|name| name.1));
    let are_distinct = |vars: &[Var]| sorted(vars.iter().copied()).len() == vars.len();
    let fits = |part: &Part| {
        part.copies > 0
            && statement
                .games
                .get(part.game)
                .is_some_and(|rules| rules.position.len() == part.arguments.len())
    };
    let games_fit = statement.games.iter().all(|rules| {
        let mut moves = rules.moves.iter();
        are_distinct(&rules.position)
            && moves.all(|one| {
                are_distinct(&[&rules.position[..], &one.choices].concat()) && one.parts.iter().all(fits)
            })
    });
    require(
        are_distinct(&names) && statement.start.iter().all(fits) && games_fit,
        "the statement is malformed",
    )
}

/// Gives the reason if something does not fit.
pub fn check(statement: &Statement, proof: &Proof) -> Result<(), String> {
    let Proof { numeration, encoding, values, rank } = proof;
    check_statement(statement)?;
    require(numeration.radix() >= 2, "the base is less than 2")?;
    require(
        values.len() == statement.games.len(),
        "the proof does not have values for just the games of the statement",
    )?;
    let count = values.first().map_or(0, Vec::len);
    let (is_enough, more_tracks) = match encoding {
        Encoding::Sets => (count >= 1, 0),
        Encoding::Capped => (count >= 2, 0),
        Encoding::Graph | Encoding::Powers => (count == 1, 1),
    };
    for (automata, rules) in values.iter().zip(&statement.games) {
        require(
            is_enough && automata.len() == count,
            "a game has the wrong number of automata for the encoding",
        )?;
        let tracks = rules.position.len() + more_tracks;
        automata.iter().try_for_each(|automaton| check_automaton(automaton, tracks, *numeration))?;
    }
    require(
        *encoding != Encoding::Powers || *numeration == Numeration::Base(2),
        "powers of two need base 2",
    )?;
    require(
        !has_verdicts(statement) || (*encoding, count, statement.misere) == (Encoding::Capped, 2, false),
        "a game that can end with WIN or LOSS has only outcomes, in normal play",
    )?;
    require(rank.len() <= MAX_ROWS, &format!("the rank has more than {MAX_ROWS} rows"))?;
    require(
        rank.iter().all(|row| row.len() == values.len()),
        "a row of the rank does not have one measure for each game",
    )
}
