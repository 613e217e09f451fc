//! Cram: fill two empty cells that share a side.
//!
//! J. Lemoine and S. Viennot, "Nimbers are inevitable" (2012); P. Beling and M. Rogalski, "On pruning search trees
//! of impartial games" (2020). Try `cram(5,8)` or `cram("..#./..../#...")`.

pub mod board;
mod dominoes;
mod effort;
mod expander;
mod frame;
mod loops;
mod rules;

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{
    Args, Budget, Call, Convention, Data, DynRuleset, Error, Finding, Flow, Game, Goal, Move, Param,
    ProofStatus, Random, Result, Sink, Spec, Theorem,
};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{CheckedSub, One, ToPrimitive, Zero};

use self::board::{Board, Cell, MAX_CELLS};
pub use self::effort::{WEIGHTS, Weights};
use crate::heaps::rows::DAWSONS_KAYLES;

pub const SPEC: Spec = Spec {
    name: "cram",
    forms: &["cram(r,c)", "cram(\"..#./..../#...\")"],
    params: &[Param::Required("r"), Param::Optional("c")],
    summary: "place a domino on a board, either way round",
    rules: "The board has r rows and c columns, or is drawn with / between rows, . for an empty cell and # for a filled \
            one. A move fills two empty cells that share a side. Rows and columns are counted from 1.",
    example: "cram(4,5)",
    theorems: &[&EVEN, &MIRROR, &STRIP],
    remarks: &[],
    build,
    sample,
};

pub const EVEN: Theorem = Theorem {
    id: "cram/even",
    statement: "In normal play an even by even board has the value 0, and the central domino wins an even by odd board.",
    status: ProofStatus::Proved,
};

// A domino overlaps its own image only if it covers the centre.
pub const MIRROR: Theorem = Theorem {
    id: "cram/mirror",
    statement: "If a half turn maps the empty cells to themselves, each move can be answered by its image. So in normal play \
                the value is 0 if no domino fits over the centre, and a domino that is its own image is a winning move.",
    status: ProofStatus::Derived,
};

pub const STRIP: Theorem = Theorem {
    id: "cram/strip",
    statement: "A strip of n cells is Dawson's Kayles on n pins, whose normal values have period 34 from 53 pins on.",
    status: ProofStatus::Proved,
};

fn build(args: &Args) -> Result<Arc<dyn Game>> {
    if args.get("c").is_none() {
        let board = args.required("r")?.read(|data| match data {
            Data::Str(text) => Board::parse(text),
            _ => Err(args.misuse("cram needs two sides, or a drawing in quotes".into())),
        })?;
        return Ok(Arc::new(Cram::new(board, true)));
    }
    let (rows, columns) = (args.natural("r")?, args.natural("c")?);
    Ok(match drawable(&rows, &columns) {
        Some(board) => Arc::new(Cram::new(board, false)),
        None => Arc::new(Undrawn(rows, columns)),
    })
}

/// The game on a drawn board, whose search is ordered by other weights. It is for fitting them.
pub fn weighted(drawing: &str, weights: Weights) -> Result<Arc<dyn Game>> {
    Ok(Arc::new(Cram { weights, ..Cram::new(Board::parse(drawing)?, true) }))
}

fn drawable(rows: &BigUint, columns: &BigUint) -> Option<Board> {
    let (rows, columns) = rows.to_usize().zip(columns.to_usize())?;
    let fits = rows.max(columns) <= grundy_core::MAX_BITS && (1..=MAX_CELLS).contains(&(rows * columns));
    fits.then(|| Board::empty(rows, columns))
}

fn sample(random: Random) -> Call {
    let rows = 1 + random(4) as usize;
    let columns = 1 + random(18 / rows as u64 - 1) as usize;
    let (mut board, style) = (Board::empty(rows, columns), random(3));
    for (row, column) in (0..rows * columns)
        .filter(|_| style > 0 && random(5) == 0)
        .map(|cell| (cell / columns, cell % columns))
    {
        board.fill((row, column));
        if style == 1 {
            board.fill((rows - 1 - row, columns - 1 - column));
        }
    }
    Cram::new(board, style > 0).call()
}

fn words<T: std::fmt::Display + PartialEq>(
    [(row, column), (other_row, other_column)]: [(T, T); 2],
) -> String {
    match row == other_row {
        true => format!("fill row {row}, columns {column} and {other_column}"),
        false => format!("fill rows {row} and {other_row}, column {column}"),
    }
}

/// What the theorems say of an empty board in normal play.
fn rectangle(rows: &BigUint, columns: &BigUint) -> Option<Finding> {
    if rows.is_one() || columns.is_one() {
        Some(STRIP.gives(DAWSONS_KAYLES.value(&(rows * columns))))
    } else if rows.is_even() && columns.is_even() || rows.is_zero() || columns.is_zero() {
        Some(EVEN.gives(0u32))
    } else {
        (rows.is_even() || columns.is_even()).then(|| EVEN.gives_a_win())
    }
}

/// Gives the number of cells before each domino that leaves a strip with this value.
fn strip_moves(cells: &BigUint, value: &BigUint, each: impl FnMut(&BigUint) -> Flow) -> &'static Theorem {
    let _ = cells
        .checked_sub(&2u32.into())
        .map_or(Continue(()), |rest| DAWSONS_KAYLES.splits(&rest, &rest, value, each));
    &STRIP
}

/// Words the move that fills two cells, for another game that is Cram in disguise.
type Wording = Arc<dyn Fn([Cell; 2]) -> Move + Send + Sync>;

/// A board, or one connected region of a board.
#[derive(Clone)]
pub struct Cram {
    whole: Arc<Board>,
    /// The cells in play, and the place of their corner in the whole.
    part: Arc<Board>,
    corner: Cell,
    /// It is written as a drawing even if no cell is filled.
    drawn: bool,
    is_region: bool,
    wording: Option<Wording>,
    weights: Weights,
}

impl Cram {
    fn new(board: Board, drawn: bool) -> Self {
        let board = Arc::new(board);
        Self {
            whole: board.clone(),
            part: board,
            corner: (0, 0),
            drawn,
            is_region: false,
            wording: None,
            weights: WEIGHTS,
        }
    }

    /// A board with some cells filled, unless it is too large to draw. `word` words its moves.
    pub fn disguised(
        (rows, columns): (&BigUint, &BigUint),
        filled: impl Iterator<Item = Cell>,
        word: impl Fn([Cell; 2]) -> Move + Send + Sync + 'static,
    ) -> Option<Self> {
        let mut board = drawable(rows, columns)?;
        filled.for_each(|cell| board.fill(cell));
        Some(Self { wording: Some(Arc::new(word)), ..Self::new(board, false) })
    }

    /// The dominoes that fit, in the order of the first moves of its rules.
    pub fn dominoes(&self) -> Vec<[Cell; 2]> {
        rules::in_order(&self.part)
    }

    fn play(&self, domino: [Cell; 2]) -> Move {
        let domino = domino.map(|(row, column)| (row + self.corner.0, column + self.corner.1));
        if let Some(word) = &self.wording {
            return word(domino);
        }
        let mut board = (*self.whole).clone();
        domino.into_iter().for_each(|cell| board.fill(cell));
        Move {
            text: words(domino.map(|(row, column)| (row + 1, column + 1))),
            to: Call::new(SPEC.name, [board.to_string()]).into(),
        }
    }

    fn sides(&self) -> Option<(BigUint, BigUint)> {
        self.part.is_blank().then(|| (self.part.rows.into(), self.part.columns.into()))
    }

    /// If a mirror strategy wins: the domino that the first player has to place first, if any.
    fn mirror(&self) -> Option<Option<[Cell; 2]>> {
        let Board { rows, columns, .. } = *self.part;
        let centre = [(rows.checked_sub(1)? / 2, columns.checked_sub(1)? / 2), (rows / 2, columns / 2)];
        match (rows % 2, columns % 2, self.part.is_empty(centre[0])) {
            _ if !self.part.has_half_turn() => None,
            (0, 0, _) | (_, _, false) => Some(None),
            (1, 1, true) => None,
            // A board that may fall into regions is better taken apart than known only to be a win.
            _ => (self.is_region || self.part.is_blank()).then_some(Some(centre)),
        }
    }
}

impl Game for Cram {
    fn call(&self) -> Call {
        match self.sides().filter(|_| !self.drawn) {
            Some((rows, columns)) => Call::new(SPEC.name, [rows, columns]),
            None => Call::new(SPEC.name, [self.part.to_string()]),
        }
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        let game = self.clone();
        rules::rules(&self.part, self.weights, Box::new(move |domino| game.play(domino)), budget)
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        match self.sides() {
            _ if convention == Convention::Misere => None,
            Some((rows, columns)) => rectangle(&rows, &columns),
            None => self
                .mirror()
                .map(|centre| if centre.is_some() { MIRROR.gives_a_win() } else { MIRROR.gives(0u32) }),
        }
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        let Board { rows, columns, .. } = *self.part;
        if goal.convention == Convention::Misere {
            None
        } else if self.part.is_blank() && rows.min(columns) == 1 {
            Some(strip_moves(&(rows * columns).into(), goal.value.integer(), |before| {
                let before = before.to_usize().expect("a place on the board");
                to(self.play([before, before + 1].map(|cell| (cell / columns, cell % columns))))
            }))
        } else {
            let _ = to(self.play(self.mirror().flatten().filter(|_| *goal.value == 0 && !goal.all)?));
            Some(if self.part.is_blank() { &EVEN } else { &MIRROR })
        }
    }

    fn summands(&self) -> Option<Vec<Box<dyn Game>>> {
        let region = |(corner, part)| -> Box<dyn Game> {
            Box::new(Self { part: Arc::new(part), corner, drawn: false, is_region: true, ..self.clone() })
        };
        (!self.part.is_blank()).then(|| self.part.regions().into_iter().map(region).collect())
    }

    /// The largest boards ever solved have fewer than 50 blocks of 2 x 2 empty cells.
    fn beyond_search(&self) -> bool {
        self.part.blocks() > 100
    }

    fn picture(&self) -> Option<Vec<String>> {
        self.whole.picture()
    }
}

/// An empty board that has no cell, or too many to draw.
struct Undrawn(BigUint, BigUint);

impl Game for Undrawn {
    fn call(&self) -> Call {
        Call::new(SPEC.name, [self.0.clone(), self.1.clone()])
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        match self.0.is_zero() || self.1.is_zero() {
            true => Cram::new(Board::empty(0, 0), false).rules(budget),
            false => Err(Error::budget(format!("a search takes at most {} cells", grundy_core::MAX_BITS))),
        }
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        rectangle(&self.0, &self.1).filter(|_| convention == Convention::Normal)
    }

    /// A strip falls into two, which need no drawing.
    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        let (across, cells) = (self.0.is_one(), &self.0 * &self.1);
        let place = |along: BigUint| if across { (BigUint::one(), along) } else { (along, BigUint::one()) };
        (goal.convention == Convention::Normal && (across || self.1.is_one())).then(|| {
            strip_moves(&cells, goal.value.integer(), |before| {
                let strips = [before.clone(), &cells - before - 2u32]
                    .into_iter()
                    .filter(|cells| !cells.is_zero())
                    .map(place);
                let text = words([place(before + 1u32), place(before + 2u32)]);
                to(Move { text, to: strips.map(|(rows, columns)| Self(rows, columns).call()).collect() })
            })
        })
    }
}
