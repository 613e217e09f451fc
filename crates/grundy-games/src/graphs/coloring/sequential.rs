//! Sequential colouring with two colours, on any graph.
//!
//! Only a *source*, a vertex with no earlier neighbour, offers a choice. Every other colour is tied to that of a
//! source. The scan keeps these ties in classes, each rooted at its earliest source, and the vertices that are coloured
//! already are one class, earlier than all. The vertex of turn t can be coloured just when its earlier neighbours
//! agree. If they lie in several classes, the player of each root but the earliest decides whether that class agrees
//! with the earliest, whose colours are known by then. If one of these players gains by stopping the game at t, it
//! stops there. Otherwise all of them would lose by it, so they comply and the classes merge. No root is asked twice,
//! so no player has two demands to meet, and whoever departs from this play is stopped sooner and loses.

use grundy_core::{Convention, Finding, Goal, ProofStatus, Result, SolveContext, Theorem};

use super::board::{Board, Rule};
use super::{Brush, Coloring};

pub const TWO: Theorem = Theorem {
    id: "seq/two",
    statement: "With k = 2, one scan of the order finds the winner on any graph, in both conventions and in near-linear \
                time. A position has at most two options, so further scans give its value, which is 0, 1 or 2, and is 0 \
                or 1 on a blank graph.",
    status: ProofStatus::Derived,
};

/// For each turn, an earlier one in its class or itself, and whether their colours differ.
struct Ties(Vec<(usize, bool)>);

impl Ties {
    fn root(&mut self, mut turn: usize) -> (usize, bool) {
        let mut differs = false;
        while self.0[turn].0 != turn {
            let (parent, step) = self.0[turn];
            self.0[turn] = (self.0[parent].0, step ^ self.0[parent].1);
            differs ^= self.0[turn].1;
            turn = self.0[turn].0;
        }
        (turn, differs)
    }
}

/// Whether the player to move wins.
fn wins(board: &Board, colours: &[u32], convention: Convention) -> bool {
    let (mut turn_of, mut ties) = (vec![usize::MAX; colours.len()], Ties(Vec::new()));
    let (now, misere) =
        (colours.iter().filter(|&&colour| colour != 0).count(), convention == Convention::Misere);
    let stuck = board.turns.iter().enumerate().position(|(turn, &vertex)| {
        turn_of[vertex] = turn;
        if turn < now {
            ties.0.push((0, colours[vertex] != colours[board.turns[0]]));
            return false;
        }
        let earlier = board.near[vertex].iter().map(|&other| turn_of[other]).filter(|&other| other < turn);
        let mut roots: Vec<_> = earlier.map(|other| ties.root(other)).collect();
        roots.sort_unstable();
        roots.dedup();
        let Some(&(earliest, differs)) = roots.first() else {
            ties.0.push((turn, false));
            return false;
        };
        ties.0.push((earliest, !differs));
        roots[1..].iter().for_each(|&(root, own)| ties.0[root] = (earliest, own ^ differs));
        roots.windows(2).any(|pair| pair[0].0 == pair[1].0 || (pair[1].0 % 2 == turn % 2) == misere)
    });
    (stuck.unwrap_or(colours.len()) % 2 == now % 2) == misere
}

/// The next vertex, with each colour that it can take.
fn moves(board: &Board, colours: &mut [u32]) -> Vec<(usize, u32)> {
    let moves = board.candidates(colours).into_iter().flat_map(|vertex| [(vertex, 1), (vertex, 2)]);
    moves.filter(|&(vertex, colour)| board.fits(colours, &Default::default(), vertex, colour)).collect()
}

/// An N-position with no option that is another has the value 1. With one, it has whichever of 1 and 2 that one has not.
fn value(
    board: &Board,
    mut colours: Vec<u32>,
    convention: Convention,
    context: &SolveContext,
) -> Result<u32> {
    let mut value = u32::from(wins(board, &colours, convention));
    while value != 0 {
        context.budget.poll()?;
        let lost = moves(board, &mut colours).into_iter().find(|&(vertex, colour)| {
            colours[vertex] = colour;
            wins(board, &colours, convention)
        });
        if lost.is_none() {
            break;
        }
        value = 3 - value;
    }
    Ok(value)
}

fn listed(game: &Coloring) -> Option<(std::sync::Arc<Board>, Vec<u32>)> {
    (game.rule == Rule::Sequential && game.k == 2u32.into()).then(|| game.listed().ok())?
}

pub fn theorem(game: &Coloring, convention: Convention) -> Option<Finding> {
    let (board, colours) = listed(game)?;
    let wins = wins(&board, &colours, convention);
    Some(if wins && !game.colors.is_empty() { TWO.gives_a_win() } else { TWO.gives(wins) })
}

pub fn deduce(game: &Coloring, convention: Convention, context: &SolveContext) -> Result<Option<Finding>> {
    listed(game)
        .map(|(board, colours)| Ok(TWO.gives(value(&board, colours, convention, context)?)))
        .transpose()
}

pub fn deduce_moves(
    game: &Coloring,
    goal: Goal,
    context: &SolveContext,
    brush: Brush,
) -> Result<Option<&'static Theorem>> {
    let Some((board, mut colours)) = listed(game) else { return Ok(None) };
    for (vertex, colour) in moves(&board, &mut colours) {
        colours[vertex] = colour;
        let wanted = match *goal.value == 0 {
            true => !wins(&board, &colours, goal.convention),
            false => *goal.value == u64::from(value(&board, colours.clone(), goal.convention, context)?),
        };
        if wanted && brush(vertex.into(), colour.into()).is_break() {
            break;
        }
    }
    Ok(Some(&TWO))
}
