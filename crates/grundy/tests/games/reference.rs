//! Values from outside the project.

use grundy::{Budget, Convention, Method, Moves, Outcome, Position, Pruning, Query, Solver};

struct Row {
    position: Position,
    text: &'static str,
    values: Vec<(Convention, &'static str)>,
    source: &'static str,
}

fn rows(table: &'static str) -> Vec<Row> {
    let row = |line: &'static str| {
        let [text, normal, misere, source] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("bad row {line}")
        };
        let values = [(Convention::Normal, normal), (Convention::Misere, misere)];
        let values = values.into_iter().filter(|(_, value)| !value.is_empty()).collect();
        Row { position: text.parse().unwrap(), text, values, source }
    };
    let rows: Vec<Row> = table.lines().skip(1).map(row).collect();
    assert!(!rows.is_empty());
    rows
}

fn check(row: &Row, query: &Query, solver: &mut Solver) {
    for &(convention, value) in &row.values {
        let answer = solver.solve(&row.position, &query.clone().convention(convention));
        let answer = answer.unwrap_or_else(|error| panic!("{} in {convention} play: {error}", row.text));
        // The tables write any infinite value as N.
        let found = Some(answer.value.unwrap().to_string()).filter(|found| !found.starts_with('w'));
        assert_eq!(found.as_deref().unwrap_or("N"), value, "{} in {convention} play, {query:?}", row.text);
    }
}

/// Every row by `auto`. Of each game, the first `cross` rows that came from a brute force in both conventions are
/// checked by each search and the oracle too.
fn check_table(table: &'static str, cross: usize) {
    let (mut solver, mut crossed) = (Solver::new(Budget::new()), std::collections::HashMap::new());
    for row in rows(table) {
        check(&row, &Query::new(), &mut solver);
        let count: &mut usize = crossed.entry(row.text.split('(').next()).or_default();
        if row.source == "brute force" && row.values.len() == 2 && *count < cross {
            *count += 1;
            for pruning in [Pruning::Couples, Pruning::Candidates, Pruning::ProofNumbers] {
                check(&row, &Query::new().method(Method::Search).pruning(pruning), &mut solver);
            }
            check(&row, &Query::new().method(Method::Plain).moves(Moves::None), &mut solver);
        }
    }
}

#[test]
fn boards() {
    check_table(include_str!("../data/boards.tsv"), usize::MAX);
}

#[test]
fn piles() {
    check_table(include_str!("../data/piles.tsv"), 6);
}

#[test]
fn heaps() {
    check_table(include_str!("../data/heaps.tsv"), usize::MAX);
}

#[test]
fn graphs() {
    check_table(include_str!("../data/graphs.tsv"), usize::MAX);
}

#[test]
fn algebra() {
    check_table(include_str!("../data/algebra.tsv"), usize::MAX);
}

/// The table has `N` for any value but 0, so large starts are asked only for their outcomes.
fn check_sprouts(wanted: impl Fn(Option<u32>, Convention) -> bool) {
    for row in rows(include_str!("../data/sprouts.tsv")) {
        let spots = row.text["sprouts(".len()..row.text.len() - 1].parse().ok();
        for &(convention, value) in row.values.iter().filter(|value| wanted(spots, value.0)) {
            let outcome_only = value == "N" || spots > Some(6);
            let query = Query::new().convention(convention).outcome_only(outcome_only).moves(Moves::None);
            let answer = grundy::solve(&row.position, &query).unwrap();
            assert_eq!(answer.outcome == Outcome::P, value == "0", "{} in {convention} play", row.text);
            assert!(
                outcome_only || answer.value.unwrap().to_string() == value,
                "{} in {convention} play",
                row.text
            );
        }
    }
}

#[test]
fn sprouts() {
    check_sprouts(|spots, convention| spots <= Some(if convention == Convention::Normal { 12 } else { 9 }));
}

#[test]
#[ignore = "slow tier"]
fn heavy_sprouts() {
    check_sprouts(|spots, convention| spots <= Some(if convention == Convention::Normal { 20 } else { 13 }));
}

const HEAVY_BOARDS: &str = include_str!("../data/boards-heavy.tsv");

fn check_rows(table: &'static str, wanted: impl Fn(&str) -> bool, queries: &[Query]) {
    let rows: Vec<Row> = rows(table).into_iter().filter(|row| wanted(row.text)).collect();
    assert!(!rows.is_empty());
    for (row, query) in rows.iter().flat_map(|row| queries.iter().map(move |query| (row, query))) {
        check(row, query, &mut Solver::new(Budget::new()));
    }
}

/// The cells of `cram(r,c)`.
fn cram_cells(text: &str) -> Option<u32> {
    Some(
        text.strip_prefix("cram(")?
            .strip_suffix(')')?
            .split(',')
            .map(|side| side.parse::<u32>().unwrap())
            .product(),
    )
}

fn both_searches() -> [Query; 2] {
    [Pruning::Couples, Pruning::Candidates].map(|pruning| Query::new().pruning(pruning))
}

#[test]
fn the_lighter_of_the_heavy_boards() {
    check_rows(HEAVY_BOARDS, |text| cram_cells(text).is_some_and(|cells| cells < 40), &both_searches());
    check_rows(HEAVY_BOARDS, |text| text == "chomp(10,10)", &[Query::new()]);
}

#[test]
#[ignore = "slow tier"]
fn heavy_boards() {
    check_rows(
        HEAVY_BOARDS,
        |text| {
            text != "cram(6,7)" && cram_cells(text).is_some_and(|cells| cells <= 45) || text == "cram(3,17)"
        },
        &both_searches(),
    );
    check_rows(HEAVY_BOARDS, |text| text.starts_with("chomp"), &[Query::new()]);
}

#[test]
#[ignore = "slow tier"]
fn heavy_graphs() {
    check_rows(include_str!("../data/graphs-heavy.tsv"), |text| text != "queens(13)", &both_searches());
}

#[test]
#[ignore = "slow tier"]
fn piles_by_every_method() {
    check_table(include_str!("../data/piles.tsv"), usize::MAX);
}
