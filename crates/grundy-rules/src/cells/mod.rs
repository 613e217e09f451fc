//! Games on a fixed set of cells, whose moves are derived from the text of the rule.
//!
//! The rule is run on a symbolic position, which gives each move as what must hold and what it changes. A search then
//! needs the rule no more: it works on bits, splits positions, and uses their symmetries.

mod layout;
mod moves;
mod node_kayles;
mod packed;
mod symmetry;
mod tree;

use std::sync::{Arc, Mutex, PoisonError};

use grundy_core::{Budget, DynRuleset, Error, ErrorKind, ProofStatus, Result, Theorem, fingerprint};

use self::layout::Layout;
pub use self::layout::arguments;
use self::moves::{Failure, Moves};
pub use self::moves::{call_of, with_runner};
use self::node_kayles::Conflicts;
use self::packed::Changes;
pub use self::tree::{is_a_part, tree};
use crate::game::Own;
use crate::symbolic::bdd::Bdds;
use crate::symbolic::obstacle;

/// What a try may spend: steps on the diagrams, and steps of the interpreter on values that are the same at all positions.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Effort {
    pub steps: u64,
    pub interpreted: isize,
}

/// A step of the interpreter costs many times one on the diagrams, so the most of them comes last.
pub const QUICK: Effort = Effort { steps: 1 << 19, interpreted: 1 << 16 };
pub const FAIR: Effort = Effort { steps: 1 << 23, interpreted: 1 << 17 };
pub const THOROUGH: Effort = Effort { steps: 1 << 23, interpreted: 1 << 25 };

/// With fewer cells a table of all positions is as quick.
const LEAST_CELLS: usize = 8;

const NODE_KAYLES: Theorem = Theorem {
    id: "rules/node-kayles",
    statement: "If a move is only ever disabled, and by single other moves, the game is Node Kayles on the digraph of its moves.",
    status: ProofStatus::Derived,
};

const CELLS: Theorem = Theorem {
    id: "rules/cells",
    statement: "A game whose moves test and change a fixed set of cells is the sum of the sets that no move joins, and keeps its \
                tree under a permutation of the cells that keeps the moves.",
    status: ProofStatus::Derived,
};

enum Structure {
    Conflicts(Conflicts),
    Changes(Changes),
}

/// What a rule has been found to be, from one start.
pub struct Board {
    layout: Layout,
    start: Vec<bool>,
    structure: Structure,
    /// A digest of the moves. A stored part has it, since that means nothing with other moves.
    print: u64,
}

/// Gives the words of the position that has these cells set.
type Encoder = Box<dyn Fn(&[bool]) -> Vec<u64> + Send + Sync>;

/// A ruleset whose positions are sets, with the ways to and from their words.
struct Searchable {
    rules: Box<dyn DynRuleset>,
    encode: Encoder,
    members: fn(&[u64]) -> Vec<u32>,
}

impl Board {
    fn derive(game: &Own, effort: Effort, budget: &Budget) -> Result<Self, Failure> {
        let (layout, bdds, moves) = moves::derive(game, effort, budget)?;
        if moves.start.len() < LEAST_CELLS {
            return Err(obstacle(format_args!("play changes fewer than {LEAST_CELLS} cells")).into());
        }
        let structure = Self::classify(&moves, &bdds);
        moves::check_steps(&bdds)?;
        let print = fingerprint(moves.words(&bdds));
        let board = Self { layout, start: moves.start, structure: structure?, print };
        Ok(board.check_first_moves(game, budget).map(|()| board)?)
    }

    fn classify(moves: &Moves, bdds: &Bdds) -> Result<Structure> {
        if !moves.play_ends(bdds) {
            return Err(obstacle("it is not seen that play must end"));
        }
        Ok(Conflicts::of(moves, bdds)
            .map_or_else(|| Structure::Changes(Changes::of(moves, bdds)), Structure::Conflicts))
    }

    /// Each option of the start, as the interpreter lists it, must be a setting of the cells.
    fn check_first_moves(&self, game: &Own, budget: &Budget) -> Result<()> {
        self.layout.first_moves(game, budget).map(drop)
    }

    pub fn theorem(&self) -> &'static Theorem {
        if let Structure::Conflicts(_) = self.structure { &NODE_KAYLES } else { &CELLS }
    }

    fn searchable(&self, is_for_proof: bool, budget: &Budget) -> Result<Searchable> {
        match &self.structure {
            Structure::Conflicts(conflicts) => conflicts.searchable(&self.start, is_for_proof, budget),
            Structure::Changes(changes) => changes.searchable(&self.start, is_for_proof, budget),
        }
    }
}

/// What is known of the board of one position, and the effort that is known not to find it.
#[derive(Default)]
pub struct Derivation(Mutex<(Option<Arc<Board>>, Effort)>);

impl Derivation {
    pub fn found(&self) -> Option<Arc<Board>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).0.clone()
    }

    /// The board, if it is found with this effort. More effort never gives another.
    pub fn within(&self, game: &Own, effort: Effort, budget: &Budget) -> Result<Option<Arc<Board>>> {
        let (board, tried) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if board.is_none() && *tried < effort {
            match Board::derive(game, effort, budget) {
                Ok(found) => *board = Some(Arc::new(found)),
                Err(failure) => {
                    budget.poll()?;
                    let (is_slow, error) = (matches!(failure, Failure::Slow), Error::from(failure));
                    let may_fit =
                        is_slow || error.kind() == ErrorKind::Budget && effort.steps < THOROUGH.steps;
                    *tried = if may_fit { effort } else { THOROUGH };
                    if *tried >= THOROUGH {
                        game.file.pool.program.note_obstacle(game.instance.game, &error);
                    }
                }
            }
        }
        Ok(board.clone())
    }

    /// Whether more effort might find a board.
    pub fn is_open(&self) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).1 < THOROUGH
    }
}
