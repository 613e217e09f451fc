//! Fits the weights that order the options of Cram: `cargo run --release --example fit_cram -- 400`.
//!
//! Each round solves some random boards twice, with the weights nudged in opposite directions, and steps towards the side
//! with fewer nodes (Spall's simultaneous perturbation). It starts from the present weights, and prints the mean of the
//! later rounds. No frame of the benchmark is among the boards.

use std::process::ExitCode;
use std::sync::Mutex;

use grundy_core::{Limits, Summand, together};
use grundy_engine::{Engine, Moves, Query, Tuning};
use grundy_games::{CRAM_WEIGHTS, weighted_cram};

type Weights = [f64; CRAM_WEIGHTS.len()];

const FRAMES: [(usize, usize); 6] = [(3, 13), (3, 14), (4, 10), (4, 10), (5, 10), (6, 6)];
const BOARDS_A_ROUND: usize = 16;
const NUDGE: f64 = 14.0;

/// A frame that is filled from its rim until 27 to 31 cells are left, and then may get one domino.
fn draw(rng: &mut fastrand::Rng) -> String {
    let (rows, columns) = FRAMES[rng.usize(..FRAMES.len())];
    let mut board = vec![vec!['.'; columns]; rows];
    for _ in 0..rows * columns - rng.usize(27..=31) {
        let row = &mut board[rng.usize(..rows)];
        let from_the_left = rng.bool();
        let empty = if from_the_left {
            row.iter_mut().find(|c| **c == '.')
        } else {
            row.iter_mut().rfind(|c| **c == '.')
        };
        empty.into_iter().for_each(|cell| *cell = '#');
    }
    if rng.bool() {
        let (row, column, down) = (rng.usize(..rows - 1), rng.usize(..columns - 1), rng.usize(..2));
        (board[row][column], board[row + down][column + 1 - down]) = ('#', '#');
    }
    Vec::from_iter(board.iter().map(String::from_iter)).join("/")
}

fn log_nodes(board: &str, weights: Weights) -> f64 {
    let engine = Engine::new(Limits::with_memory(1 << 28), Tuning::default());
    let game = weighted_cram(board, weights.map(|weight| weight.round() as i32)).expect("a board");
    engine
        .solve(&[Summand { copies: 1u32.into(), game }], &Query::new().moves(Moves::None))
        .expect("a value");
    (engine.budget().meter().nodes() as f64 + 1000.0).ln()
}

fn fit(start: Weights, rounds: usize) -> Weights {
    let (mut rng, mut weights, mut mean) =
        (fastrand::Rng::with_seed(rounds as u64), start, start.map(|_| 0.0));
    for round in 0..rounds {
        let trials = (0..BOARDS_A_ROUND)
            .map(|_| (draw(&mut rng), start.map(|_| if rng.bool() { NUDGE } else { -NUDGE })));
        let trials = Mutex::new(Vec::from_iter(trials));
        let slopes = || {
            Vec::from_iter(std::iter::from_fn(|| trials.lock().expect("no panic").pop()).map(
                |(board, nudges)| {
                    let [up, down] = [1.0, -1.0].map(|side| {
                        log_nodes(&board, std::array::from_fn(|i| weights[i] + side * nudges[i]))
                    });
                    nudges.map(|nudge| nudge * (up - down).clamp(-0.5, 0.5) / 2.0)
                },
            ))
        };
        let rate = 1.0 - 0.75 * round as f64 / rounds as f64;
        for slope in
            together(std::thread::available_parallelism().map_or(1, usize::from), slopes, slopes).concat()
        {
            weights = std::array::from_fn(|i| weights[i] - rate * slope[i]);
        }
        if round >= rounds / 2 {
            mean = std::array::from_fn(|i| mean[i] + weights[i] / rounds.div_ceil(2) as f64);
        }
    }
    mean
}

/// The geometric mean of the nodes, on boards that the fit has not seen.
fn nodes(weights: Weights, boards: u32) -> f64 {
    let mut rng = fastrand::Rng::with_seed(0);
    ((0..boards).map(|_| log_nodes(&draw(&mut rng), weights)).sum::<f64>() / f64::from(boards)).exp()
}

fn main() -> ExitCode {
    let Some(Ok(rounds @ 1..)) = std::env::args().nth(1).map(|text| text.parse()) else {
        eprintln!("usage: fit_cram ROUNDS");
        return ExitCode::from(2);
    };
    let start = CRAM_WEIGHTS.map(f64::from);
    let fitted = fit(start, rounds);
    println!("{:?}", fitted.map(|weight| weight.round() as i32));
    println!("nodes of a board: {:.0} before, {:.0} after", nodes(start, 100), nodes(fitted, 100));
    ExitCode::SUCCESS
}

#[test]
fn the_present_weights_are_better_than_the_number_of_cells() {
    let cells = std::array::from_fn(|i| if i == 0 { 100.0 } else { 0.0 });
    let [fitted, plain] = [CRAM_WEIGHTS.map(f64::from), cells].map(|weights| nodes(weights, 20));
    assert!(1.1 * fitted < plain, "{fitted} against {plain}");
}
