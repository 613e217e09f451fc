//! A rank that falls at every move, so that play ends.
//!
//! Any measure that never rises can come next, and only the moves that keep it the same are then left to deal with.

use grundy_automata::Dfa;
use grundy_core::{Error, Result};
use grundy_logic::{Measure, Term, Var};
use num_bigint::BigInt;

use crate::prover::Prover;

/// A measure for each game.
pub type Row = Vec<Measure>;

/// Some moves from a position to one part of an option.
struct Edge {
    games: [usize; 2],
    arguments: [Vec<Var>; 2],
    relation: Dfa,
}

impl Prover {
    fn measure(&mut self, row: &Row, game: usize, arguments: &[Var]) -> Term {
        let arguments = Vec::from_iter(arguments.iter().map(|&var| self.statement.logic.var(var)));
        self.statement.measure(&row[game], game, &arguments).expect("a measure that suits its game")
    }

    /// The user's measures, and then those that most games have.
    fn candidates(&mut self, edges: &[Edge]) -> Result<Vec<Row>> {
        let sizes = Vec::from_iter(self.games().map(|game| self.position(game).len()));
        let linear = |weight: &dyn Fn(usize, usize) -> usize| {
            Row::from_iter(sizes.iter().map(|&size| {
                Measure::Linear((0..size).map(|place| weight(place, size) as i64).collect(), 0.into())
            }))
        };
        let (mut rows, most) = (Vec::new(), sizes.iter().copied().max().unwrap_or(0));
        for place in 0..self.statement.rank.len() {
            let (game, _) = self
                .statement
                .direct()
                .ok_or_else(|| Error::input("a rank needs a family whose arguments are its names"))?;
            rows.push(linear(&|_, _| 0));
            rows[place][game] = Measure::Given(place);
        }
        rows.push(linear(&|_, _| 1));
        rows.extend((0..most).map(|own| linear(&|place, _| usize::from(place == own))));
        rows.extend([linear(&|place, _| place + 1), linear(&|place, size| size - place)]);
        rows.push(
            sizes
                .iter()
                .map(|&size| if size > 0 { Measure::Spread } else { Measure::Linear(Vec::new(), 0.into()) })
                .collect(),
        );
        // Where play counts up to a limit, what is left falls.
        for own in (0..most).map(Some).chain([None]) {
            let rising = linear(&|place, _| usize::from(own.is_none_or(|own| own == place)));
            let (mut limit, value) = (Some(BigInt::ZERO), self.value[0]);
            for Edge { games, arguments, relation } in edges {
                let (measure, term) =
                    (self.measure(&rising, games[1], &arguments[1]), self.statement.logic.var(value));
                let is_below = self.decide(|logic| logic.at_most(term, measure))?;
                let reached = self.automata.join(&arguments.concat(), vec![is_below, relation.clone()])?;
                limit = limit
                    .zip(self.automata.count(&reached, &[value])?)
                    .map(|(limit, own)| limit.max(own.into()));
            }
            let left = |measure: &Measure, limit: &BigInt| match measure {
                Measure::Linear(weights, _) => {
                    Measure::Linear(weights.iter().map(|weight| -weight).collect(), limit.clone())
                }
                other => other.clone(),
            };
            rows.extend(limit.map(|limit| rising.iter().map(|measure| left(measure, &limit)).collect()));
        }
        Ok(rows)
    }

    /// The number of games that the edges lead to from each. It falls along every edge that is on no cycle.
    fn order_of_games(&self, edges: &[Edge]) -> Row {
        let count = |game: usize| {
            let mut reached = indexmap::IndexSet::from([game]);
            for place in 0.. {
                let Some(&from) = reached.get_index(place) else { break };
                reached.extend(edges.iter().filter(|edge| edge.games[0] == from).map(|edge| edge.games[1]));
            }
            Measure::Linear(vec![0; self.position(game).len()], reached.len().into())
        };
        self.games().map(count).collect()
    }

    /// The moves that keep the row the same, if it falls at some, and at none rises or falls below 0.
    fn level_edges(&mut self, row: &Row, edges: &[Edge]) -> Result<Option<Vec<Edge>>> {
        let (mut level, mut has_fallen) = (Vec::new(), false);
        for Edge { games, arguments, relation } in edges {
            let [before, after] = [0, 1].map(|end| self.measure(row, games[end], &arguments[end]));
            let falls = self.decide(|logic| {
                let both = [logic.less(after, before), logic.is_natural(after)];
                logic.all(both)
            })?;
            let (stays, rest) =
                (self.decide(|logic| logic.equal(before, after))?, self.automata.but_not(relation, &falls)?);
            if !self.automata.but_not(&rest, &stays)?.is_empty() {
                return Ok(None);
            }
            has_fallen |= rest.is_empty() || !self.automata.and(relation, &falls)?.is_empty();
            level.extend((!rest.is_empty()).then(|| Edge {
                games: *games,
                arguments: arguments.clone(),
                relation: rest,
            }));
        }
        Ok(has_fallen.then_some(level))
    }

    /// An input error shows a move for which none is found.
    pub fn rank(&mut self, domains: &[Dfa]) -> Result<Vec<Row>> {
        let (mut edges, mut rank, mut candidates) = (Vec::new(), Vec::new(), None);
        for game in self.games() {
            for step in &self.steps[game] {
                let relation = self.automata.and(&step.relation, &domains[game])?;
                let edge = |(_, to, arguments): &(u64, usize, Vec<Var>)| Edge {
                    games: [game, *to],
                    arguments: [self.position(game).to_vec(), arguments.clone()],
                    relation: relation.clone(),
                };
                edges.extend(step.parts.iter().map(edge).filter(|_| !relation.is_empty()));
            }
        }
        while !edges.is_empty() {
            let sum = |game| Measure::Linear(vec![1; self.position(game).len()], 0.into());
            let mut rows = vec![self.order_of_games(&edges)];
            rows.extend(self.statement.rank.is_empty().then(|| self.games().map(sum).collect()));
            let mut next = self.first_level(&rows, &edges)?;
            if next.is_none() {
                let rows = candidates.take().map_or_else(|| self.candidates(&edges), Ok)?;
                next = self.first_level(candidates.insert(rows), &edges)?;
            }
            let Some((row, level)) = next else { return Err(self.no_rank(&edges)) };
            rank.push(row);
            edges = level;
        }
        Ok(rank)
    }

    fn first_level(&mut self, rows: &[Row], edges: &[Edge]) -> Result<Option<(Row, Vec<Edge>)>> {
        rows.iter()
            .find_map(|row| self.level_edges(row, edges).transpose().map(|level| Ok((row.clone(), level?))))
            .transpose()
    }

    fn no_rank(&self, edges: &[Edge]) -> Error {
        let Edge { games, arguments, relation } = edges.last().expect("an edge");
        let point = self.automata.first(relation, &arguments.concat()).expect("a move");
        let (from, to) = point.split_at(arguments[0].len());
        let [from, to] =
            [(games[0], from), (games[1], to)].map(|(game, point)| self.statement.games[game].call(point));
        Error::input(format!(
            "it is not shown that play ends: no rank was found for moves such as that from {from} to {to}"
        ))
        .with_hint("if play does end, give `--rank` an expression that every move lowers")
    }

    /// Narrows some positions of each game to those of the least rank. Play from those comes to none of the others.
    pub fn lowest(&mut self, rank: &[Row], mut sets: Vec<Dfa>) -> Result<Vec<Dfa>> {
        let value = self.value[0];
        for row in rank {
            let mut graphs = Vec::new();
            for game in self.games() {
                let (position, term) = (self.position(game).to_vec(), self.statement.logic.var(value));
                let measure = self.measure(row, game, &position);
                // A negative measure never falls, so it comes before every other.
                let graph = self.decide(|logic| {
                    let (raised, zero) = (logic.affine(1, measure, 1), logic.number(0));
                    let level = logic.in_order(zero, raised)[1];
                    logic.equal(term, level)
                })?;
                let graph = self.automata.and(&graph, &sets[game])?;
                let reached = self.automata.join(&position, vec![graph.clone()])?;
                graphs.push((self.automata.first(&reached, &[value]), graph, position, measure));
            }
            let Some(least) = graphs.iter().filter_map(|own| own.0.clone()).min() else { break };
            let mut narrowed = graphs
                .iter()
                .map(|own| self.automata.at(&own.1, &[value], &least))
                .collect::<Result<Vec<_>>>()?;
            if least[0] == 0u8.into() {
                narrowed = self.of_one_measure(
                    narrowed,
                    &Vec::from_iter(graphs.into_iter().map(|own| (own.2, own.3))),
                )?;
            }
            sets = narrowed;
        }
        Ok(sets)
    }

    /// Narrows sets whose measures are negative to those positions that share one.
    fn of_one_measure(&mut self, sets: Vec<Dfa>, measures: &[(Vec<Var>, Term)]) -> Result<Vec<Dfa>> {
        let (value, mut graphs, mut chosen) = (self.value[0], Vec::new(), None);
        for (set, (_, measure)) in sets.iter().zip(measures) {
            let opposite = self.decide(|logic| {
                let term = logic.var(value);
                let sum = logic.add_times(term, 1, *measure);
                logic.is_zero(sum)
            })?;
            graphs.push(self.automata.and(&opposite, set)?);
            chosen = chosen.or(self.automata.first(&graphs[graphs.len() - 1], &[value]));
        }
        graphs
            .iter()
            .map(|graph| self.automata.at(graph, &[value], chosen.as_ref().expect("a position")))
            .collect()
    }
}
