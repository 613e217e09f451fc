//! Cram with several kinds of search keys. The files of one must serve the others as they are.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use grundy::{Call, Convention, Flow, Method, Moves, Position, Query, Ruleset};
use grundy_check::{Certificate, Failure};
use grundy_core::{Budget, DynRuleset, Game, Limits, Result, Simd, Summand, WithStart};
use grundy_engine::{Engine, Tuning};
use grundy_workbench::internals;

use crate::memory_log::{MemoryLog, Records};

/// It has the encoding of plain Cram: a bit for each empty cell, row by row.
struct Dominoes {
    rows: i32,
    columns: i32,
    splits: bool,
}

impl Dominoes {
    fn cells(&self, board: u64) -> Vec<(i32, i32)> {
        (0..64)
            .filter(|bit| board >> bit & 1 == 1)
            .map(|bit| (bit / self.columns, bit % self.columns))
            .collect()
    }

    fn board(&self, cells: impl IntoIterator<Item = (i32, i32)>) -> u64 {
        let is_inside =
            |(row, column): &(i32, i32)| (0..self.rows).contains(row) && (0..self.columns).contains(column);
        cells
            .into_iter()
            .filter(is_inside)
            .fold(0, |board, (row, column)| board | 1 << (row * self.columns + column))
    }
}

impl Ruleset for Dominoes {
    type Pos = u64;

    fn moves(&self, &board: &u64, to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        let dominoes = self
            .cells(board)
            .into_iter()
            .flat_map(|(r, c)| [(r, c + 1), (r + 1, c)].map(|next| self.board([(r, c), next])));
        dominoes
            .filter(|domino| (board & domino).count_ones() == 2)
            .try_for_each(|domino| to(&[board ^ domino]))
    }

    fn show(&self, &board: &u64) -> Call {
        Call::new("cells", [board])
    }

    fn split(&self, mut board: u64, part: &mut impl FnMut(u64)) {
        while board != 0 {
            let (mut region, mut grown) = (0, if self.splits { 1 << board.trailing_zeros() } else { board });
            while region != grown {
                let beside = self
                    .cells(grown)
                    .into_iter()
                    .flat_map(|(r, c)| [(r, c), (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]);
                (region, grown) = (grown, self.board(beside) & board);
            }
            board ^= region;
            part(region);
        }
    }

    /// The greatest image in the last corner, where the built-in game has the least in the first.
    fn canonical(&self, region: u64) -> u64 {
        let image = |(down, right): (i32, i32)| {
            let cells = Vec::from_iter(self.cells(region).into_iter().map(|(r, c)| (r * down, c * right)));
            let (row, column) = cells
                .iter()
                .fold((i32::MIN, i32::MIN), |most, cell| (most.0.max(cell.0), most.1.max(cell.1)));
            self.board(
                cells.into_iter().map(|(r, c)| (r - row + self.rows - 1, c - column + self.columns - 1)),
            )
        };
        [(1, 1), (1, -1), (-1, 1), (-1, -1)].map(image).into_iter().max().unwrap()
    }

    /// Five cells in a row have the value 0. This takes the nimber 1 out of them, and leaves a domino to cancel it.
    fn reduce(&self, region: u64, simpler: &mut impl FnMut(u64)) -> u32 {
        let cells = self.cells(region);
        let is_a_row = cells.len() == 5 && cells.iter().all(|cell| cell.0 == cells[0].0);
        simpler(if is_a_row && self.splits { 0b11 } else { region });
        u32::from(is_a_row && self.splits)
    }

    fn effort(&self, region: &u64) -> f32 {
        2f32.powi(region.count_ones() as i32)
    }
}

#[derive(Clone)]
struct Later {
    today: Arc<dyn Game>,
    sides: (i32, i32),
    splits: bool,
    /// Without this it makes the mistakes that the tests are to catch.
    is_careful: bool,
}

impl Game for Later {
    fn call(&self) -> Call {
        self.today.call()
    }

    fn normal_forms(&self, _: &Budget) -> Result<u32> {
        Ok(2)
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        if self.is_careful && budget.normal_form() == Some(1) {
            return self.today.rules(budget);
        }
        let (rows, columns) = self.sides;
        let rules =
            WithStart::new(Dominoes { rows, columns, splits: self.splits }, (1 << (rows * columns)) - 1);
        let decode = |own: &Dominoes, words: &[u64]| {
            words.first().copied().filter(|&board| own.board(own.cells(board)) == board)
        };
        Ok(Box::new(if self.is_careful { rules.rekeyed(decode) } else { rules }))
    }
}

/// The built-in game, searched in its first normal form.
struct FirstForm(Arc<dyn Game>);

impl Game for FirstForm {
    fn call(&self) -> Call {
        self.0.call()
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        self.0.rules(&budget.for_proof(1))
    }
}

fn today(text: &str) -> Arc<dyn Game> {
    internals::summands(&Position::parse(text).unwrap())[0].game.clone()
}

fn later(rows: i32, columns: i32) -> Later {
    let today = today(&format!("cram({rows},{columns})"));
    Later { today, sides: (rows.min(columns), rows.max(columns)), splits: true, is_careful: true }
}

fn alone(game: Arc<dyn Game>) -> [Summand; 1] {
    [Summand { copies: 1u32.into(), game }]
}

/// Gives the value, the nodes and the log.
fn search(game: Arc<dyn Game>, convention: Convention, records: Records) -> (u64, u64, Arc<MemoryLog>) {
    let log = MemoryLog::new(records, usize::MAX, Duration::ZERO);
    let engine =
        Engine::new(Limits { log: Some(log.clone()), ..Limits::with_memory(1 << 30) }, Tuning::default());
    let query = Query::new().convention(convention).method(Method::Search).moves(Moves::None);
    let value = engine.solve(&alone(game), &query).unwrap().value.unwrap().to_u64().unwrap();
    (value, engine.budget().meter().nodes(), log)
}

#[test]
fn saved_facts_serve_a_search_with_other_keys() {
    // The boards are large enough for a search to think more than the answer worth saving.
    for (rows, columns, convention) in
        [(3, 7, Convention::Normal), (4, 6, Convention::Normal), (3, 5, Convention::Misere)]
    {
        let new = later(rows, columns);
        let (value, _, log) = search(Arc::new(FirstForm(new.today.clone())), convention, Vec::new());
        let (afresh, nodes, own_log) = search(Arc::new(new.clone()), convention, Vec::new());
        assert_eq!((afresh, search(new.today.clone(), convention, own_log.saved()).0), (value, value));
        assert_eq!(search(Arc::new(new.clone()), convention, log.saved()).1, 0);
        // Without the last record, which has the answer, the search must build on the others. It tries the moves in
        // another order, so it meets only some of their positions.
        let mut records = log.saved();
        records.pop();
        let (resumed, left, _) = search(Arc::new(new.clone()), convention, records.clone());
        let (undecoded, all, _) = search(Arc::new(Later { is_careful: false, ..new }), convention, records);
        assert_eq!((resumed, undecoded), (value, value));
        assert!(left < nodes && left < all, "cram({rows},{columns}): {left} and {all} of {nodes} nodes");
    }
}

#[test]
fn the_facts_of_plain_cram_serve_the_search_with_loops_and_those_with_loops_mislead_no_other() {
    for (rows, columns, convention) in
        [(5, 6, Convention::Normal), (3, 13, Convention::Normal), (3, 7, Convention::Misere)]
    {
        let game = today(&format!("cram({rows},{columns})"));
        let plain: Arc<dyn Game> = Arc::new(FirstForm(game.clone()));
        let [(value, nodes, own_log), (other, _, log)] =
            [&game, &plain].map(|game| search(game.clone(), convention, Vec::new()));
        let mut records = log.saved();
        records.pop();
        let (resumed, left, _) = search(game, convention, records);
        assert_eq!([other, resumed], [value; 2]);
        assert!(left < nodes, "cram({rows},{columns}): {left} of {nodes} nodes");
        // A proof reads the checkpoint of the search, in normal play.
        if convention == Convention::Normal {
            let mut records = own_log.saved();
            records.pop();
            assert_eq!(search(plain, convention, records).0, value);
        }
    }
}

#[test]
fn a_fact_moves_with_the_nimber_of_a_new_reduction_and_to_the_hardest_part_of_a_new_split() {
    for (rows, columns) in [(1, 5), (1, 12), (2, 6), (3, 5)] {
        let new = later(rows, columns);
        let (value, _, log) =
            search(Arc::new(Later { splits: false, ..new.clone() }), Convention::Normal, Vec::new());
        let (resumed, _, log) = search(Arc::new(new.clone()), Convention::Normal, log.saved());
        assert_eq!([value, resumed], [search(new.today, Convention::Normal, Vec::new()).0; 2]);
        assert_eq!(log.unused.load(Relaxed), 0);
    }
}

#[test]
fn a_fact_is_dropped_and_counted_if_its_parts_would_cost_more_than_it_did() {
    let log = search(today("cram(3,7)"), Convention::Normal, Vec::new()).2;
    let stream = log.saved().into_iter().find(|record| record.0.starts_with("search")).unwrap().0;
    let twins = (0..5).fold(0u64, |board, row| board | 0b111_1101_1111 << (11 * row));
    for (log_of_nodes, unused) in [(0, 1), (20, 0)] {
        // Two equal blocks have the value 0, and so has the whole board.
        let head = 1 | log_of_nodes << 1 | 1 << 7;
        let facts = [head, twins, head, (1 << 55) - 1].map(u64::to_le_bytes).concat();
        let records = vec![(stream.replace("cram(3,7)", "cram(5,11)"), facts)];
        assert!(stream.contains("cram(3,7)"), "{stream}");
        let (value, _, log) = search(today("cram(5,11)"), Convention::Normal, records);
        assert_eq!((value, log.unused.load(Relaxed)), (0, unused));
    }
}

fn check(text: &str, game: Arc<dyn Game>) -> Result<(), Failure> {
    let budget = Budget::new(Limits::with_memory(1 << 30));
    let certificate = Certificate::read(&mut text.lines().map(|line| Ok(line.into())), &budget)?;
    grundy_check::check(&certificate, &alone(game), Simd::detect(), &budget, None)
}

#[test]
fn stored_certificates_are_checked_in_their_own_normal_form() {
    let files =
        [include_str!("../data/certificates-1.txt"), include_str!("../data/certificates-1-hooks.txt")];
    let mut checked = 0;
    for text in files
        .iter()
        .flat_map(|file| file.split_terminator("\n\n"))
        .filter(|text| text.contains("trusts hooks"))
    {
        let sides = text
            .split_once("position \"cram(")
            .and_then(|(_, rest)| rest.split_once(")\"\n")?.0.split_once(','));
        let Some((Ok(rows), Ok(columns))) = sides.map(|(rows, columns)| (rows.parse(), columns.parse()))
        else {
            continue;
        };
        if rows * columns < 64 {
            check(text, Arc::new(later(rows, columns))).unwrap();
            let careless = Later { is_careful: false, ..later(rows, columns) };
            checked += usize::from(matches!(check(text, Arc::new(careless)), Err(Failure::Flaw(_))));
        }
    }
    assert!(checked >= 2, "{checked}");
}

#[test]
fn a_new_normal_form_is_named_and_an_earlier_release_refuses_it() {
    for convention in [Convention::Normal, Convention::Misere] {
        let new = later(3, 5);
        let position = internals::position(alone(Arc::new(new.clone())).into());
        let (mut solver, mut file) = (grundy::Solver::new(grundy::Budget::new()), Vec::new());
        let answer = solver.solve(&position, &Query::new().convention(convention)).unwrap();
        internals::certify(&solver, (&position, &answer), false, false, &mut file).unwrap();
        let text = String::from_utf8(file).unwrap();
        assert!(text.contains("\ntrusts forms cram/2\n"), "{text}");
        check(&text, Arc::new(new.clone())).unwrap();
        assert!(
            matches!(check(&text, new.today), Err(Failure::Error(error)) if error.message().contains("`cram/2`"))
        );
        let relabelled = check(&text.replace("cram/2", "cram/1"), Arc::new(later(3, 5)));
        assert!(matches!(relabelled, Err(Failure::Flaw(_))));
    }
}
