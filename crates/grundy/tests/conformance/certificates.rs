//! Has each answer proved, and then tampers with the proof. Whatever the checker accepts must be true by the oracle.

use std::cell::RefCell;

use fastrand::Rng;
use grundy::{Budget, Moves, Query, Solver};
use grundy_check::{Certificate, Claim, Failure};
use grundy_workbench::internals;

use crate::truth::{self, Truth};

pub fn write(text: &str, query: &Query, strict: bool) -> String {
    let (position, mut solver, mut file) =
        (text.parse().unwrap(), Solver::new(Budget::new().threads(1)), Vec::new());
    let answer = solver.solve(&position, &query.clone().moves(Moves::None)).unwrap();
    internals::certify(&solver, (&position, &answer), strict, false, &mut file)
        .unwrap_or_else(|error| panic!("{text}: {error}"));
    String::from_utf8(file).unwrap()
}

/// The certificate with its claims in the notation, if it is accepted.
pub fn verify(lines: &[String]) -> Result<(Certificate, Vec<(String, Claim)>), Failure> {
    let certificate = Certificate::read(&mut lines.iter().cloned().map(Ok), &truth::budget())?;
    let claims = RefCell::new(Vec::new());
    let listen = |position: &str, claim| claims.borrow_mut().push((position.to_owned(), claim));
    internals::verify(&mut Solver::new(Budget::new()), &certificate, Some(&listen))?;
    Ok((certificate, claims.into_inner()))
}

fn holds(claim: Claim, value: u64) -> bool {
    match claim {
        Claim::Is(claimed) => value == u64::from(claimed),
        Claim::IsNot(claimed) => value != u64::from(claimed),
    }
}

fn tamper(lines: &mut Vec<String>, rng: &mut Rng) {
    let first = lines.iter().position(|line| line.starts_with("value")).unwrap_or(0);
    let (place, other) = (rng.usize(first..lines.len()), rng.usize(first..lines.len()));
    let claim = format!("{} {}", ["=", "!="][rng.usize(..2)], rng.u8(0..4));
    let reworded = |line: &str| format!("{} {claim}", line.split(' ').next().unwrap());
    match rng.u8(0..7) {
        0 | 1 => lines[place] = reworded(&lines[place]),
        2 if place > first => _ = lines.remove(place),
        3 => lines.insert(other + 1, reworded(&lines[place])),
        4 => lines.swap(place, other),
        5 => lines.truncate(place + 1),
        // One lie, told all the way from the statement to the first claim.
        _ => lines.iter_mut().skip(first).take(3).for_each(|line| *line = reworded(line)),
    }
}

/// Gives the number of changed certificates that were refused, and of those that were still proofs.
pub fn check(text: &str, changes: usize, truth: &mut Truth, rng: &mut Rng) -> [usize; 2] {
    let mut counts = [0; 2];
    for (convention, strict) in
        truth::CONVENTIONS.into_iter().flat_map(|convention| [(convention, true), (convention, false)])
    {
        let file = write(text, &Query::new().convention(convention).outcome_only(rng.u8(0..3) == 0), strict);
        let good = Vec::from_iter(file.lines().map(String::from));
        for round in 0..=changes {
            let mut lines = good.clone();
            (0..round.min(rng.usize(1..4))).for_each(|_| tamper(&mut lines, rng));
            let (certificate, claims) = match verify(&lines) {
                Ok(accepted) => accepted,
                Err(Failure::Flaw(_)) if lines != good => {
                    counts[0] += 1;
                    continue;
                }
                Err(failure) => panic!("{failure:?} in\n{}", lines.join("\n")),
            };
            counts[1] += usize::from(lines != good);
            // The claims of the whole proof are sampled, and those of a changed one are all tested.
            let claims = claims.iter().step_by(if lines == good { claims.len() / 8 + 1 } else { 1 });
            for (position, claim) in claims.chain([&(text.to_owned(), certificate.statement.claim)]) {
                assert!(
                    holds(*claim, truth.value(position, convention)),
                    "{position} {claim} in\n{}",
                    lines.join("\n")
                );
            }
        }
    }
    counts
}

#[test]
fn the_checker_comes_to_the_same_parts_of_a_large_sparse_graph() {
    for text in
        ["node_kayles(grid(2,41))", "node_kayles(pendant_path(70,20))", "arc_kayles(pendant_path(70,20))"]
    {
        let file = write(text, &Query::new(), false);
        let result = verify(&Vec::from_iter(file.lines().map(String::from)));
        assert!(result.is_ok(), "{text}: {:?}", result.err());
    }
}
