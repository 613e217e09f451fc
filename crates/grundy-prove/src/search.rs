//! Looks for claims that pass the test: in each numeration that suits the rules, and from more and more data.

use grundy_automata::Dfa;
use grundy_core::{Budget, Error, ErrorKind, Result};
use grundy_logic::{Encoding, Expected, Node, Numeration, Statement};
use num_traits::ToPrimitive;

use crate::claims::{Claims, MAX_SETS, has_track};
use crate::mex::Failure;
use crate::prover::Prover;
use crate::rank::Row;
use crate::{Games, Theorem, Verdict};

/// Where claims are learned from: a table of so many positions, or so many rows that are read as lines.
#[derive(Clone, Copy)]
enum Data {
    Table(usize),
    Rows(i64),
}

/// Each in turn, with the steps that it may take in one numeration.
const EFFORTS: [(Data, u64); 9] = [
    (Data::Table(1 << 11), 1 << 27),
    (Data::Table(1 << 14), 1 << 28),
    (Data::Rows(1 << 12), 1 << 28),
    (Data::Table(1 << 17), 1 << 30),
    (Data::Rows(1 << 15), 1 << 30),
    (Data::Rows(1 << 17), 1 << 32),
    (Data::Table(1 << 20), 1 << 31),
    (Data::Rows(1 << 19), 1 << 33),
    (Data::Rows(1 << 21), 1 << 34),
];

/// From this effort on, a numeration is left out if another has learned more values.
const COSTLY: usize = 5;

/// The efforts at which a numeration other than the first is set up, with the steps of that. The first is only for small positions.
const SETUPS: [(usize, u64); 2] = [(0, 1 << 29), (4, 1 << 31)];

/// The largest base that is tried because the rules divide by it.
const MAX_BASE: u64 = 10;

/// The least number of which this one is a power.
fn root(number: u64) -> u64 {
    (2..=number.isqrt().min(1 << 10)).find(|&base| base.pow(number.ilog(base)) == number).unwrap_or(number)
}

/// The one that an operation needs, or else all that are worth a try.
fn numerations(statement: &Statement) -> Result<Vec<Numeration>> {
    let (mut needed, mut bases) = (indexmap::IndexSet::new(), std::collections::BTreeSet::from([2]));
    for node in statement.logic.nodes() {
        match node {
            Node::Bits(..) => _ = needed.insert(Numeration::Base(2)),
            Node::Power(_, base) => _ = needed.insert(Numeration::Base(root(*base) as u32)),
            Node::Beatty(m, _) => {
                _ = needed.insert(if *m == 1 { Numeration::Zeckendorf } else { Numeration::Pell })
            }
            Node::Zero(sum, _) | Node::Natural(sum, _) => {
                let factors = sum.iter().filter_map(|(_, times)| times.magnitude().to_u64()).map(root);
                bases.extend(factors.filter(|base| (2..=MAX_BASE).contains(base)));
            }
            _ => {}
        }
    }
    match Vec::from_iter(needed)[..] {
        [] => Ok(bases
            .into_iter()
            .map(|base| Numeration::Base(base as u32))
            .chain([Numeration::Zeckendorf, Numeration::Pell])
            .collect()),
        [only] => Ok(vec![only]),
        [one, other, ..] => {
            Err(Error::input(format!("one operation needs digits in {one}, and another in {other}")))
        }
    }
}

/// A formula, on some positions of the game that the family is.
#[derive(Clone)]
struct Given {
    expected: Expected,
    game: usize,
    /// In terms of the names, and of the position.
    regions: [Dfa; 2],
}

/// One way to make claims.
struct Plan {
    given: Option<Given>,
    encoding: Encoding,
    /// The least number of sets. With a cap, it is the number.
    count: usize,
    /// For each game, the positions that the formula leaves.
    rest: Vec<Dfa>,
    /// Whether more data could change it.
    is_open: bool,
}

/// The search in one numeration.
struct Search {
    prover: Prover,
    domains: Vec<Dfa>,
    rank: Vec<Row>,
    plans: Vec<Plan>,
}

enum Found {
    Claims(Claims),
    Verdict(Verdict),
}

impl Search {
    fn new(
        statement: &Statement,
        cap: Option<usize>,
        numeration: Numeration,
        budget: &Budget,
    ) -> Result<Self> {
        let mut prover = Prover::new(statement.clone(), numeration, budget)?;
        let (needs_whole, domains) = (prover.needs_whole_values()?, prover.domains()?);
        let rank = prover.rank(&domains)?;
        let mut search = Self { prover, domains, rank, plans: Vec::new() };
        let Some(expected) = statement.expected else {
            let cap = statement.condition.map_or(Ok(cap), |condition| search.prover.cap_for(condition))?;
            if search.prover.has_verdicts() && statement.condition.is_some() && cap != Some(1) {
                return Err(Error::input(
                    "a game that can end with WIN or LOSS has no value, so the condition can only ask whether it is 0",
                ));
            }
            let cap = if search.prover.has_verdicts() { Some(1) } else { cap.filter(|_| !needs_whole) };
            return Ok(search.learning(cap, Encoding::Graph));
        };
        let is_outcome = matches!(expected, Expected::Loses(_));
        if search.prover.has_verdicts() && !is_outcome {
            return Err(Error::input(
                "a game that can end with WIN or LOSS has no value, so the formula must give \"P\" or \"N\"",
            ));
        }
        let tracked = if let Expected::Power(..) = expected { Encoding::Powers } else { Encoding::Graph };
        let range = search.prover.decide(|_| statement.range)?;
        let largest = if is_outcome { Some(0) } else { search.prover.largest_expected(expected, &range)? };
        let cap = largest.filter(|_| !needs_whole).map(|largest| largest + 1);
        let Some((game, names)) = statement.direct().filter(|_| !(is_outcome && needs_whole)) else {
            return Ok(search.learning(cap, tracked));
        };
        // The formula may well hold beyond its range, and then less is left to learn.
        let (prover, own) = (&mut search.prover, statement.games[game].position.clone());
        let wider = prover.automata.rename(&search.domains[game], &own, &names)?;
        let is_wider = !prover.automata.but_not(&wider, &range)?.is_empty();
        for region in is_wider.then_some(wider).into_iter().chain([range]) {
            let largest = if is_outcome { Some(0) } else { prover.largest_expected(expected, &region)? };
            let (mut rest, regions) =
                (search.domains.clone(), [region.clone(), prover.automata.rename(&region, &names, &own)?]);
            rest[game] = prover.automata.but_not(&rest[game], &regions[1])?;
            let (is_all, given) = (rest.iter().all(Dfa::is_empty), Some(Given { expected, game, regions }));
            let encodings = match largest {
                Some(largest) if is_outcome || !is_all && !needs_whole => {
                    vec![(Encoding::Capped, largest + 2)]
                }
                Some(largest) if is_all => vec![(Encoding::Sets, largest + 1)],
                Some(largest) => vec![(Encoding::Sets, largest + 1), (tracked, 1)],
                None => vec![(tracked, 1)],
            };
            let plan = |(encoding, count)| Plan {
                given: given.clone(),
                encoding,
                count,
                rest: rest.clone(),
                is_open: true,
            };
            search.plans.extend(encodings.into_iter().map(plan));
        }
        Ok(search)
    }

    fn learning(mut self, cap: Option<usize>, tracked: Encoding) -> Self {
        let mut whole = vec![(Encoding::Sets, 1), (tracked, 1)];
        let Statement { expected, condition, .. } = &self.prover.statement;
        whole.extend((expected.is_none() && condition.is_none()).then_some((Encoding::Powers, 1)));
        let encodings = cap.map_or(whole, |cap| vec![(Encoding::Capped, cap + 1)]);
        let plan = |(encoding, count)| Plan {
            given: None,
            encoding,
            count,
            rest: self.domains.clone(),
            is_open: true,
        };
        self.plans = encodings.into_iter().map(plan).collect();
        self
    }

    /// The sets for what the formula leaves of each game.
    fn learn(
        prover: &mut Prover,
        plan: &mut Plan,
        data: Data,
        games: &mut dyn Games,
    ) -> Result<Option<Vec<Vec<Dfa>>>> {
        let (encoding, is_capped) = (plan.encoding, plan.encoding == Encoding::Capped);
        let most = match data {
            Data::Table(most) => most,
            Data::Rows(_) if !is_capped || plan.given.is_some() => return Ok(None),
            Data::Rows(most) => {
                return Ok(prover
                    .sparse_sets(&plan.rest[0], (plan.count as u8 - 1, most), games)?
                    .map(|sets| vec![sets]));
            }
        };
        let wanted = (most / prover.games().len(), is_capped && plan.count == 2);
        let tables = prover
            .games()
            .map(|game| prover.table(game, &plan.rest[game], wanted, games))
            .collect::<Result<Vec<_>>>()?;
        let count = tables
            .iter()
            .map(|table| table.largest() + 1)
            .filter(|_| encoding == Encoding::Sets)
            .fold(plan.count, usize::max);
        plan.is_open = count <= MAX_SETS + 1 && !tables.iter().all(|table| table.is_whole);
        if count > MAX_SETS + 1 {
            return Ok(None);
        }
        prover
            .games()
            .map(|game| prover.table_sets(game, &plan.rest[game], &tables[game], encoding, count))
            .collect()
    }

    fn claims(prover: &mut Prover, plan: &Plan, mut sets: Vec<Vec<Dfa>>) -> Result<Claims> {
        if let Some(Given { expected, game, regions }) = &plan.given {
            let (names, own) = (
                prover.statement.direct().expect("a family that is its game").1,
                prover.position(*game).to_vec(),
            );
            let given = prover.formula_sets(*expected, &regions[0], plan.encoding, sets[*game].len())?;
            for (set, more) in sets[*game].iter_mut().zip(given) {
                *set = prover.automata.or(set, &prover.automata.rename(&more, &names, &own)?)?;
            }
        }
        Ok(Claims { encoding: plan.encoding, sets })
    }

    /// Tests one plan with some data. A plan that needs none has the whole budget, and any other so many steps.
    fn try_plan(
        &mut self,
        place: usize,
        (data, steps): (Data, u64),
        games: &mut dyn Games,
    ) -> Result<Option<Found>> {
        let Self { prover, domains, rank, plans } = self;
        let plan = &mut plans[place];
        let Some(sets) = prover.within(steps, |prover| Self::learn(prover, plan, data, games))?.flatten()
        else {
            return Ok(None);
        };
        let claims = Self::claims(prover, plan, sets)?;
        let test = |prover: &mut Prover| prover.test(&claims, domains, rank);
        let tested = if plan.is_open { prover.within(16 * steps, test)? } else { Some(test(prover)?) };
        let Some(Err(failure)) = tested else { return Ok(tested.map(|_| Found::Claims(claims))) };
        let (Some(Failure { game, point, truth }), Some(given)) = (failure, &plan.given) else {
            return Ok(None);
        };
        let (names, order) =
            (prover.names(), prover.statement.direct().expect("a family that is its game").1);
        if game != given.game || !prover.automata.contains(&given.regions[0], &order, &point) {
            return Ok(None);
        }
        plan.is_open = false;
        let range = prover.statement.range;
        let range = prover.decide(|_| range)?;
        let at = names
            .iter()
            .map(|name| point[order.iter().position(|own| own == name).expect("a name")].clone())
            .collect();
        prover.compare_at(game, &point, games)?;
        Ok(prover
            .automata
            .contains(&range, &order, &point)
            .then_some(Found::Verdict(Verdict::Refuted(at, truth))))
    }

    fn conclude(mut self, claims: Claims, games: &mut dyn Games) -> Result<Verdict> {
        let compared = self.prover.compare(&self.domains, games)?;
        let differing = match (self.prover.statement.expected, self.prover.statement.condition) {
            (Some(expected), _) => self.prover.differing(expected, &claims)?,
            (_, Some(condition)) => self.prover.failing(condition, &claims)?,
            _ => None,
        };
        Ok(match differing {
            Some((at, known)) => Verdict::Refuted(at, known),
            None => {
                Verdict::Proved(Box::new(Theorem { prover: self.prover, claims, rank: self.rank, compared }))
            }
        })
    }
}

fn search(
    statement: &Statement,
    cap: Option<usize>,
    games: &mut dyn Games,
    budget: &Budget,
) -> Result<Verdict> {
    let numerations = numerations(statement)?;
    let mut searches = vec![Some(Search::new(statement, cap, numerations[0], budget)?)];
    let setups = &SETUPS[usize::from(statement.games.iter().any(|game| game.position.len() > 2))..];
    for (round, effort) in EFFORTS.into_iter().enumerate() {
        for (place, &numeration) in numerations.iter().enumerate() {
            if place == searches.len() {
                searches.push(None);
            }
            if let (None, Some(&(_, steps))) =
                (&searches[place], setups.iter().find(|setup| setup.0 == round))
            {
                let first = &mut searches[0].as_mut().expect("the first").prover;
                let new =
                    |first: &mut Prover| Search::new(statement, cap, numeration, &first.automata.budget);
                searches[place] = first.within(steps, new).or_else(|_| budget.poll().map(|()| None))?;
            }
            let best = searches.iter().flatten().filter_map(|search| search.prover.learned.get()).max();
            let is_behind = |search: &Search| search.prover.learned.get().is_some_and(|own| Some(own) < best);
            let search = searches[place].as_mut().filter(|search| round < COSTLY || !is_behind(search));
            let Some(search) = search else { continue };
            search.prover.automata.budget = budget.clone();
            for plan in 0..search.plans.len() {
                let Plan { is_open, encoding, .. } = search.plans[plan];
                let can_add = !has_track(encoding)
                    || numeration == Numeration::Base(2)
                    || !search.prover.needs_whole_values()?;
                let suits =
                    is_open && can_add && (encoding != Encoding::Powers || numeration == Numeration::Base(2));
                match if suits { search.try_plan(plan, effort, games)? } else { None } {
                    Some(Found::Claims(claims)) => {
                        return searches.swap_remove(place).expect("this one").conclude(claims, games);
                    }
                    Some(Found::Verdict(verdict)) => {
                        return search.prover.compare(&search.domains, games).map(|_| verdict);
                    }
                    None => {}
                }
            }
        }
    }
    let tried = Vec::from_iter(numerations.iter().map(Numeration::to_string)).join(", ");
    let what = match (statement.expected, cap) {
        (Some(_), _) => "the other positions that play reaches",
        (_, Some(1)) => "the outcomes",
        _ => "the values",
    };
    let limit = searches.into_iter().flatten().find_map(|search| search.prover.limit);
    let limit = limit.map_or(String::new(), |limit| format!("; a try was cut short, as {limit}"));
    Ok(Verdict::Undecided(format!(
        "no automaton was found for {what}, in the digits that were tried: {tried}{limit}"
    )))
}

/// Proves or refutes the formula of a statement. Without one it learns the values, or those below a cap.
pub fn prove(
    statement: &Statement,
    cap: Option<usize>,
    games: &mut dyn Games,
    budget: &Budget,
) -> Result<Verdict> {
    match search(statement, cap, games, budget) {
        Err(error) if error.kind() == ErrorKind::Input => Ok(Verdict::Undecided(
            error.hint().map_or(error.message().into(), |hint| format!("{}; {hint}", error.message())),
        )),
        other => other,
    }
}
