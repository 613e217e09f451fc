//! What has been proved, and what follows from it at any size.

use grundy_automata::{Automata, Dfa};
use grundy_core::{Budget, Result};
use grundy_logic::{Encoding, Numeration, Proof, Statement};
use num_bigint::BigUint;

use crate::claims::{Claims, has_track};
use crate::prover::Prover;
use crate::rank::Row;
use crate::{Known, Parts};

/// The values whose positions are counted.
const MAX_COUNTED: usize = 1 << 12;

/// The values of all the positions that a family reaches.
pub struct Theorem {
    pub(crate) prover: Prover,
    pub(crate) claims: Claims,
    pub(crate) rank: Vec<Row>,
    /// The positions at which the translation of the rules was held to them.
    pub compared: usize,
}

impl Theorem {
    /// From now on it works within this budget.
    pub fn spend_from(&mut self, budget: &Budget) {
        self.prover.automata.budget = budget.clone();
    }

    /// What it is about.
    pub fn statement(&self) -> &Statement {
        &self.prover.statement
    }

    /// Its proof, for a checker.
    pub fn proof(&self) -> Result<Proof> {
        let (numeration, encoding) = (self.prover.automata.numeration, self.claims.encoding);
        Ok(Proof { numeration, encoding, values: self.claims.export(&self.prover)?, rank: self.rank.clone() })
    }

    /// The value below which it tells values apart, unless it tells all.
    pub fn cap(&self) -> Option<usize> {
        self.claims.cap()
    }

    /// The values of the family alone, as a proof has them for a game: the tracks are the names.
    pub fn family(&self) -> Result<Vec<grundy_logic::Automaton>> {
        let tracks = Vec::from_iter(
            self.prover
                .names()
                .into_iter()
                .chain(has_track(self.claims.encoding).then_some(self.prover.value[0])),
        );
        self.prover
            .values_of_family(&self.claims)?
            .iter()
            .map(|set| self.prover.automata.export(set, &tracks))
            .collect()
    }

    /// What it says of a position of a game.
    pub fn at(&self, game: usize, point: &[BigUint]) -> Result<Option<Known>> {
        self.claims.at(&self.claims.sets[game], (self.prover.position(game), point), &self.prover)
    }

    /// The part of some sets that stands for one value, unless they do not tell.
    fn of_value(&self, sets: &[Dfa], value: &BigUint) -> Result<Option<Dfa>> {
        let (automata, small) = (&self.prover.automata, u16::try_from(value).ok().map(usize::from));
        match self.claims.encoding {
            Encoding::Graph => {
                automata.at(&sets[0], &self.prover.value[..1], std::slice::from_ref(value)).map(Some)
            }
            Encoding::Powers => small
                .map(|small| automata.at(&sets[0], &self.prover.value[..1], &[BigUint::from(1u8) << small]))
                .transpose(),
            _ if self.cap().is_some_and(|cap| *value >= cap.into()) => Ok(None),
            _ => small
                .and_then(|small| sets.get(small))
                .cloned()
                .map_or_else(|| automata.constant(false), Ok)
                .map(Some),
        }
    }

    /// The options of a position that have a value: one, or all if they are no more than so many. It gives nothing if it does not tell.
    pub fn options_to(
        &self,
        game: usize,
        point: &[BigUint],
        value: &BigUint,
        all: Option<usize>,
    ) -> Result<Option<Vec<Parts>>> {
        let (prover, automata, mut found) = (&self.prover, &self.prover.automata, Vec::new());
        for step in &prover.steps[game] {
            let Some(set) = self.of_value(&prover.values_of_parts(step, &self.claims)?, value)? else {
                return Ok(None);
            };
            let [relation, set] =
                [&step.relation, &set].map(|own| automata.at(own, prover.position(game), point));
            let wanted = automata.and(&relation?, &set?)?;
            match (all, automata.first(&wanted, &step.targets)) {
                (None, Some(targets)) => return Ok(Some(vec![prover.option(game, point, step, &targets)])),
                (None, None) => {}
                (Some(most), _) => {
                    let Some(more) = prover.options_by(game, point, (step, &wanted), most)? else {
                        return Ok(None);
                    };
                    found.extend(more);
                }
            }
        }
        Ok(Some(found))
    }

    /// For a finite family, how many positions have the value 0.
    pub fn count_losing(&self) -> Result<Option<BigUint>> {
        self.count(&self.prover.values_of_family(&self.claims)?, &BigUint::ZERO)
    }

    fn count(&self, sets: &[Dfa], value: &BigUint) -> Result<Option<BigUint>> {
        let set = self.of_value(sets, value)?;
        Ok(set.map(|set| self.prover.automata.count(&set, &self.prover.names())).transpose()?.flatten())
    }

    /// The same for each value that it has, if all are told and they are few.
    pub fn counts(&self) -> Result<Option<Vec<(BigUint, BigUint)>>> {
        let (automata, sets) = (&self.prover.automata, self.prover.values_of_family(&self.claims)?);
        let numbers = match self.claims.encoding {
            Encoding::Capped => None,
            Encoding::Sets => Some((0..sets.len()).map(|value| vec![value.into()]).collect()),
            _ => automata.list(
                &automata.join(&self.prover.names(), sets.clone())?,
                &self.prover.value[..1],
                MAX_COUNTED,
            )?,
        };
        let count = |mut number: Vec<BigUint>| {
            let Known::Is(value) = self.claims.known(number.remove(0)) else { return Ok(None) };
            Ok(self.count(&sets, &value)?.map(|count| (value, count)))
        };
        numbers.map_or(Ok(None), |numbers| numbers.into_iter().map(count).collect())
    }
}

/// The number of positions in the family of a statement, unless they are infinitely many.
pub fn size(statement: &Statement, budget: &Budget) -> Result<Option<BigUint>> {
    let automata = Automata::new(Numeration::Base(2), budget);
    let names = Vec::from_iter(statement.names.iter().map(|name| name.1));
    automata.count(&automata.decide(&statement.logic, statement.range)?, &names)
}
