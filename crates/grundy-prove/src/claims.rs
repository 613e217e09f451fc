//! Claimed values, and those that a formula claims.

use grundy_automata::Dfa;
use grundy_core::Result;
use grundy_logic::{Automaton, Encoding, Expected, Formula, Logic, Proof, Term, Var};
use num_bigint::{BigInt, BigUint};

use crate::Known;
use crate::prover::Prover;

/// Values up to this have a set each. Beyond it they need a track.
pub const MAX_SETS: usize = 40;

pub struct Claims {
    pub encoding: Encoding,
    /// For each game, a set for each value, or one that holds the first of [`Prover::value`] too.
    pub sets: Vec<Vec<Dfa>>,
}

pub fn has_track(encoding: Encoding) -> bool {
    matches!(encoding, Encoding::Graph | Encoding::Powers)
}

impl Claims {
    fn tracks(encoding: Encoding, game: usize, prover: &Prover) -> Vec<Var> {
        prover.position(game).iter().copied().chain(has_track(encoding).then_some(prover.value[0])).collect()
    }

    /// Those of a proof that has been checked.
    pub fn of(Proof { encoding, values, .. }: &Proof, prover: &Prover) -> Result<Self> {
        let of_game = |(game, all): (usize, &Vec<Automaton>)| {
            all.iter()
                .map(|one| prover.automata.import(one, &Self::tracks(*encoding, game, prover)))
                .collect()
        };
        Ok(Self { encoding: *encoding, sets: values.iter().enumerate().map(of_game).collect::<Result<_>>()? })
    }

    pub fn export(&self, prover: &Prover) -> Result<Vec<Vec<Automaton>>> {
        let of_game = |(game, all): (usize, &Vec<Dfa>)| {
            all.iter()
                .map(|one| prover.automata.export(one, &Self::tracks(self.encoding, game, prover)))
                .collect()
        };
        self.sets.iter().enumerate().map(of_game).collect()
    }

    /// The positions of a game that have a value.
    pub fn domain(&self, game: usize, prover: &Prover) -> Result<Dfa> {
        prover.automata.exists(prover.value[0], &prover.automata.any(&self.sets[game])?)
    }

    /// The value that the last set stands for and all above it, if it does.
    pub fn cap(&self) -> Option<usize> {
        (self.encoding == Encoding::Capped).then(|| self.sets[0].len() - 1)
    }

    /// What it means that a position is in this set, or has this number on the track.
    pub fn known(&self, number: BigUint) -> Known {
        match self.cap() {
            Some(cap) if number >= cap.into() => Known::AtLeast(cap),
            _ if self.encoding == Encoding::Powers => Known::Is((number.bits() - 1).into()),
            _ => Known::Is(number),
        }
    }

    /// What sets in this encoding say of a point.
    pub fn at(
        &self,
        sets: &[Dfa],
        (vars, point): (&[Var], &[BigUint]),
        prover: &Prover,
    ) -> Result<Option<Known>> {
        let automata = &prover.automata;
        let number = match has_track(self.encoding) {
            true => automata
                .first(&automata.at(&sets[0], vars, point)?, &prover.value[..1])
                .map(|mut own| own.remove(0)),
            false => sets.iter().position(|set| automata.contains(set, vars, point)).map(BigUint::from),
        };
        Ok(number.map(|number| self.known(number)))
    }
}

/// Where a formula says that a position has this value. For "N" that is nowhere.
pub fn expects(expected: Expected, value: usize, logic: &mut Logic) -> Formula {
    let (term, number) = match expected {
        Expected::Loses(loses) => return if value == 0 { loses } else { Formula::FALSE },
        Expected::Value(term) => (term, BigInt::from(value)),
        Expected::Power(term, shift) => (term, BigInt::from(1) << (value + shift as usize)),
    };
    let number = logic.number(number);
    logic.equal(term, number)
}

/// Where a formula for values says that the track has this number.
pub fn expects_on_track(expected: Expected, track: Term, logic: &mut Logic) -> Formula {
    let (term, shift) = match expected {
        Expected::Value(term) => (term, 0),
        Expected::Power(term, shift) => (term, shift),
        Expected::Loses(_) => unreachable!("outcomes have no track"),
    };
    let scaled = logic.affine(BigInt::from(1) << shift, track, 0);
    logic.equal(term, scaled)
}

impl Prover {
    /// Where the formula gives a value above this one.
    pub fn expects_above(&mut self, expected: Expected, value: usize) -> Result<Dfa> {
        self.decide(|logic| {
            let (term, number) = match expected {
                Expected::Loses(loses) => return if value == 0 { logic.not(loses) } else { Formula::FALSE },
                Expected::Value(term) => (term, BigInt::from(value)),
                Expected::Power(term, shift) => (term, BigInt::from(1) << (value + shift as usize)),
            };
            let number = logic.number(number);
            logic.less(number, term)
        })
    }

    /// The greatest value that the formula gives on some values of the names, unless it is too large for sets.
    pub fn largest_expected(&mut self, expected: Expected, region: &Dfa) -> Result<Option<usize>> {
        let mut is_passed = |value: usize| {
            self.expects_above(expected, value).and_then(|above| self.automata.and(&above, region))
        };
        if !is_passed(MAX_SETS - 1)?.is_empty() {
            return Ok(None);
        }
        (0..MAX_SETS)
            .find_map(|value| is_passed(value).map(|above| above.is_empty().then_some(value)).transpose())
            .transpose()
    }

    /// The sets that the formula claims on some values of the names. Where it gives no value, as where it is negative, they claim 0.
    pub fn formula_sets(
        &mut self,
        expected: Expected,
        region: &Dfa,
        encoding: Encoding,
        count: usize,
    ) -> Result<Vec<Dfa>> {
        let value = self.value[0];
        if has_track(encoding) {
            let (track, least) = (self.statement.logic.var(value), u8::from(encoding == Encoding::Powers));
            let graph = self.decide(|logic| expects_on_track(expected, track, logic))?;
            let (automata, zero) = (&self.automata, self.automata.point(&[value], &[least.into()])?);
            let graph = if least == 1 {
                automata.but_not(&graph, &automata.point(&[value], &[0u8.into()])?)?
            } else {
                graph
            };
            let rest = automata.but_not(&zero, &automata.exists(value, &graph)?)?;
            return Ok(vec![automata.and(&automata.or(&graph, &rest)?, region)?]);
        }
        let (mut sets, mut rest) = (Vec::new(), region.clone());
        for value in 0..count - 1 {
            let above = self.expects_above(expected, value)?;
            sets.push(self.automata.but_not(&rest, &above)?);
            rest = self.automata.and(&rest, &above)?;
        }
        sets.push(rest);
        Ok(sets)
    }
}
