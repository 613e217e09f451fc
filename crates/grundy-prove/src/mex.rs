//! The test of claimed values: each must be the least that no option has.

use grundy_automata::Dfa;
use grundy_core::{Error, Result};
use grundy_logic::{Bitwise, Encoding, Expected, Node, Var};
use num_bigint::BigUint;

use crate::Known;
use crate::claims::{Claims, expects, expects_on_track, has_track};
use crate::prover::{Prover, Step};
use crate::rank::Row;

/// A position whose claimed value is wrong, and what is true of it.
pub struct Failure {
    pub game: usize,
    pub point: Vec<BigUint>,
    pub truth: Known,
}

impl Step {
    /// The parts that count in its value.
    fn odd_parts(&self) -> impl Iterator<Item = &(u64, usize, Vec<Var>)> {
        self.parts.iter().filter(|part| part.0 % 2 == 1)
    }

    fn is_a_sum(&self) -> bool {
        self.parts.len() > 1 || self.parts.iter().any(|part| part.0 > 1)
    }
}

impl Prover {
    fn all_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().flatten().chain([&self.start])
    }

    pub fn has_verdicts(&self) -> bool {
        self.statement.games.iter().any(|game| game.has_verdicts)
    }

    /// Whether values must be added, so that they are needed whole. It fails if they cannot be.
    pub fn needs_whole_values(&self) -> Result<bool> {
        match (self.statement.misere, self.has_verdicts(), self.all_steps().any(Step::is_a_sum)) {
            (true, true, _) => Err(Error::input("a game that can end with WIN or LOSS has no misère play")),
            (true, _, true) => Err(Error::input("a position is a sum, and in misère play values do not add")),
            (_, true, true) => Err(Error::input("a game that can end with WIN or LOSS is in a sum")),
            _ => Ok(self.all_steps().any(|step| step.odd_parts().count() > 1)),
        }
    }

    /// The sets for one value alone, in an encoding.
    fn only(&self, value: usize, claims: &Claims) -> Result<Vec<Dfa>> {
        match claims.encoding {
            Encoding::Graph => Ok(vec![self.automata.point(&self.value[..1], &[value.into()])?]),
            Encoding::Powers => Ok(vec![self.automata.point(&self.value[..1], &[(1usize << value).into()])?]),
            _ => (0..=value).map(|own| self.automata.constant(own == value)).collect(),
        }
    }

    /// The sets that give the value of what a step leads to, in terms of its arguments.
    pub fn values_of_parts(&self, step: &Step, claims: &Claims) -> Result<Vec<Dfa>> {
        let (automata, [value, first, second]) = (&self.automata, self.value);
        let mut all = step.odd_parts().map(|part| {
            claims.sets[part.1].iter().map(|set| self.of_part(set, part)).collect::<Result<Vec<_>>>()
        });
        let Some(total) = all.next() else { return self.only(usize::from(self.statement.misere), claims) };
        all.try_fold(total?, |total, more| {
            let more = more?;
            match claims.encoding {
                Encoding::Graph => {
                    let mut logic = grundy_logic::Logic::default();
                    let xor = logic.formula(Node::Bits(Bitwise::Xor, [first, second, value]));
                    let xor = grundy_automata::Automata::new(automata.numeration, &automata.budget)
                        .decide(&logic, xor)?;
                    let (a, b) = (
                        automata.rename(&total[0], &[value], &[first])?,
                        automata.rename(&more[0], &[value], &[second])?,
                    );
                    Ok(vec![automata.join(&[first, second], vec![a, b, xor])?])
                }
                Encoding::Sets => {
                    let mut sums =
                        vec![automata.constant(false)?; total.len().max(more.len()).next_power_of_two()];
                    for ((x, a), (y, b)) in
                        total.iter().enumerate().flat_map(|a| more.iter().enumerate().map(move |b| (a, b)))
                    {
                        sums[x ^ y] = automata.or(&sums[x ^ y], &automata.and(a, b)?)?;
                    }
                    Ok(sums)
                }
                _ => Err(Error::input("a position is a sum, and these values cannot be added")),
            }
        })
    }

    /// The same in terms of where it starts, for the first so many sets.
    pub fn values_after(&self, step: &Step, claims: &Claims, count: usize) -> Result<Vec<Dfa>> {
        let mut sets = self.values_of_parts(step, claims)?;
        sets.resize(count, self.automata.constant(false)?);
        sets.into_iter()
            .map(|set| self.automata.join(&step.targets, vec![step.relation.clone(), set]))
            .collect()
    }

    /// Where a game has an option of each value below any cap.
    fn options(&mut self, game: usize, claims: &Claims) -> Result<Vec<Dfa>> {
        let (count, wins) =
            (claims.cap().unwrap_or(claims.sets[game].len()), self.statement.games[game].wins);
        let (mut as_zero, automata) = (self.decide(|_| wins)?, &self.automata);
        if self.statement.misere {
            let moves =
                self.steps[game].iter().map(|step| automata.join(&step.targets, vec![step.relation.clone()]));
            as_zero = automata.not(&automata.any(&moves.collect::<Result<Vec<_>>>()?)?)?;
        }
        let mut options = vec![automata.constant(false)?; count];
        options[0] = automata.and(&as_zero, &self.only(0, claims)?[0])?;
        for step in &self.steps[game] {
            for (all, more) in options.iter_mut().zip(self.values_after(step, claims, count)?) {
                *all = automata.or(all, &more)?;
            }
        }
        Ok(options)
    }

    /// The numbers that may be on the track.
    fn track(&mut self, claims: &Claims) -> Result<Dfa> {
        let value = self.value[0];
        let is_power = |logic: &mut grundy_logic::Logic| logic.formula(Node::Power(value, 2));
        if claims.encoding == Encoding::Powers { self.decide(is_power) } else { self.automata.constant(true) }
    }

    /// The positions of a game whose claim is not the mex of those of their options.
    fn wrong(&mut self, game: usize, claims: &Claims, options: &[Dfa]) -> Result<Dfa> {
        let (track, automata, sets, [value, own, _]) =
            (self.track(claims)?, &self.automata, &claims.sets[game], self.value);
        if has_track(claims.encoding) {
            let is_less = automata.linear(&[(own, 1.into()), (value, (-1).into())], &(-1).into(), false)?;
            let lower =
                automata.join(&[own], vec![automata.rename(&sets[0], &[value], &[own])?, is_less, track])?;
            let wrong = automata
                .or(&automata.and(&sets[0], &options[0])?, &automata.but_not(&lower, &options[0])?)?;
            return automata.exists(value, &wrong);
        }
        let (mut wrong, mut above) = (Vec::new(), automata.any(&sets[options.len()..])?);
        for (set, option) in sets.iter().zip(options).rev() {
            wrong.extend([automata.and(set, option)?, automata.but_not(&above, option)?]);
            above = automata.or(&above, set)?;
        }
        automata.any(&wrong)
    }

    /// Whether the claims give each position of these sets just one value, and no other position any.
    fn is_a_function(&mut self, claims: &Claims, domains: &[Dfa]) -> Result<bool> {
        let (track, automata, [value, other, _]) = (self.track(claims)?, &self.automata, self.value);
        for (game, sets) in claims.sets.iter().enumerate() {
            let (own, mut faults) = (claims.domain(game, self)?, Vec::new());
            faults.extend([automata.but_not(&own, &domains[game])?, automata.but_not(&domains[game], &own)?]);
            if has_track(claims.encoding) {
                let is_less =
                    automata.linear(&[(other, 1.into()), (value, (-1).into())], &(-1).into(), false)?;
                faults.push(automata.join(
                    &[],
                    vec![sets[0].clone(), automata.rename(&sets[0], &[value], &[other])?, is_less],
                )?);
                faults.push(automata.but_not(&sets[0], &track)?);
            }
            sets.iter().try_fold(automata.constant(false)?, |earlier, set| {
                faults.push(automata.and(&earlier, set)?);
                automata.or(&earlier, set)
            })?;
            if !faults.iter().all(Dfa::is_empty) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Tests claims on sets that play never leaves, where this rank falls. Of the positions that fail, one of the least rank has
    /// true claims below it, so its own is false. Claims that are no function on those sets fail nowhere in particular.
    pub fn test(
        &mut self,
        claims: &Claims,
        domains: &[Dfa],
        rank: &[Row],
    ) -> Result<Result<(), Option<Failure>>> {
        if !self.is_a_function(claims, domains)? {
            return Ok(Err(None));
        }
        let options = self.games().map(|game| self.options(game, claims)).collect::<Result<Vec<_>>>()?;
        let wrong =
            self.games().map(|game| self.wrong(game, claims, &options[game])).collect::<Result<Vec<_>>>()?;
        if wrong.iter().all(Dfa::is_empty) {
            return Ok(Ok(()));
        }
        let (lowest, track) = (self.lowest(rank, wrong)?, self.track(claims)?);
        let first = |game: usize| Some((game, self.automata.first(&lowest[game], self.position(game))?));
        let (game, point) = self.games().find_map(first).expect("a position that fails");
        let (automata, own, options) = (&self.automata, self.position(game), &options[game]);
        let mex = match has_track(claims.encoding) {
            true => automata
                .first(&automata.but_not(&track, &automata.at(&options[0], own, &point)?)?, &self.value[..1])
                .map(|mut own| own.remove(0)),
            false => {
                Some(options.iter().take_while(|set| automata.contains(set, own, &point)).count().into())
            }
        };
        // Sets follow no more values than they have, so a position with options of all those has at least the next.
        let truth = mex.map(|mex| {
            if !has_track(claims.encoding) && mex == options.len().into() {
                Known::AtLeast(options.len())
            } else {
                claims.known(mex)
            }
        });
        Ok(Err(truth.map(|truth| Failure { game, point, truth })))
    }

    /// The sets that give the value of the family, in terms of the names.
    pub fn values_of_family(&self, claims: &Claims) -> Result<Vec<Dfa>> {
        let count =
            self.values_of_parts(&self.start, claims)?.len().max(claims.sets.first().map_or(1, Vec::len));
        self.values_after(&self.start, claims, count)
    }

    /// Where true claims differ from a formula, whose values are all below any cap.
    pub fn differing(
        &mut self,
        expected: Expected,
        claims: &Claims,
    ) -> Result<Option<(Vec<BigUint>, Known)>> {
        let (sets, value, mut wrong) = (self.values_of_family(claims)?, self.value[0], Vec::new());
        let zero = if has_track(claims.encoding) { Some(self.only(0, claims)?.remove(0)) } else { None };
        for (place, set) in sets.iter().enumerate() {
            let right = match (expected, &zero) {
                (Expected::Loses(loses), Some(zero)) => {
                    let (loses, automata) = (self.decide(|_| loses)?, &self.automata);
                    automata.or(&automata.and(&loses, zero)?, &automata.not(&automata.or(&loses, zero)?)?)?
                }
                (Expected::Loses(loses), None) => {
                    self.decide(|logic| if place == 0 { loses } else { logic.not(loses) })?
                }
                (_, Some(_)) => self.decide(|logic| {
                    let track = logic.var(value);
                    expects_on_track(expected, track, logic)
                })?,
                _ if claims.cap() == Some(place) => self.automata.constant(false)?,
                _ => self.decide(|logic| expects(expected, place, logic))?,
            };
            wrong.push(self.automata.exists(value, &self.automata.but_not(set, &right)?)?);
        }
        let names = self.names();
        let Some(point) = self.automata.first(&self.automata.any(&wrong)?, &names) else { return Ok(None) };
        let known = claims.at(&sets, (&names, &point), self)?.expect("a value for the family");
        Ok(Some((point, known)))
    }
}
