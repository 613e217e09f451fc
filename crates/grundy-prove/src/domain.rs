//! A set of positions that holds the family, that play never leaves, and in which the rules have no fault.

use grundy_automata::Dfa;
use grundy_core::{Error, Result};

use crate::prover::{Prover, Step};

/// The moves that are followed in the search for one, and the work of that.
const ROUNDS: usize = 200;
const STEPS: u64 = 1 << 27;

impl Prover {
    /// Adds to each game's set where a step leads from some positions, which have these variables.
    fn add_image(&self, step: &Step, from: (&Dfa, &[grundy_logic::Var]), sets: &mut [Dfa]) -> Result<()> {
        let automata = &self.automata;
        for (_, game, arguments) in &step.parts {
            let others = Vec::from_iter(
                from.1.iter().chain(&step.targets).copied().filter(|var| !arguments.contains(var)),
            );
            let mut image = automata.join(&others, vec![step.relation.clone(), from.0.clone()])?;
            // An argument that stands twice is first given one place, and then the other must be equal.
            let (own, first) = (self.position(*game), |place: usize| {
                arguments.iter().position(|var| *var == arguments[place])
            });
            image = automata.rename(&image, arguments, own)?;
            for (place, earlier) in (0..own.len())
                .filter_map(|place| Some((place, first(place).filter(|&earlier| earlier < place)?)))
            {
                image = automata.and(
                    &image,
                    &automata.linear(
                        &[(own[place], 1.into()), (own[earlier], (-1).into())],
                        &0.into(),
                        true,
                    )?,
                )?;
            }
            sets[*game] = automata.or(&sets[*game], &image)?;
        }
        Ok(())
    }

    /// For each game, its positions that are parts of the family.
    pub fn starts(&self) -> Result<Vec<Dfa>> {
        let mut sets = vec![self.automata.constant(false)?; self.games().len()];
        self.add_image(&self.start, (&self.automata.constant(true)?, &self.names()), &mut sets).map(|()| sets)
    }

    /// The positions of a game, within its set, that have an option outside the sets.
    pub fn leaving(&self, game: usize, sets: &[Dfa]) -> Result<Dfa> {
        let (automata, mut found) = (&self.automata, Vec::new());
        for step in &self.steps[game] {
            for part in &step.parts {
                let outside = automata.not(&self.of_part(&sets[part.1], part)?)?;
                found.push(
                    automata.join(&step.targets, vec![outside, step.relation.clone(), sets[game].clone()])?,
                );
            }
        }
        automata.any(&found)
    }

    /// All that play can reach, if a few moves reach it.
    fn reached(&self) -> Result<Option<Vec<Dfa>>> {
        let mut sets = self.starts()?;
        for _ in 0..ROUNDS {
            let mut is_closed = true;
            for game in self.games() {
                if !self.leaving(game, &sets)?.is_empty() {
                    let from = (&sets[game].clone(), self.position(game));
                    self.steps[game].iter().try_for_each(|step| self.add_image(step, from, &mut sets))?;
                    is_closed = false;
                }
            }
            if is_closed {
                return Ok(Some(sets));
            }
        }
        Ok(None)
    }

    /// All from which play can reach no fault, if a few moves tell.
    fn safe(&self) -> Result<Option<Vec<Dfa>>> {
        let automata = &self.automata;
        let sound =
            |faults: &Vec<(Dfa, String)>| automata.not(&automata.any(faults.iter().map(|fault| &fault.0))?);
        let mut sets = self.faults.iter().map(sound).collect::<Result<Vec<_>>>()?;
        for _ in 0..ROUNDS {
            let leaving = self.games().map(|game| self.leaving(game, &sets)).collect::<Result<Vec<_>>>()?;
            if leaving.iter().all(Dfa::is_empty) {
                return Ok(Some(sets));
            }
            sets = sets
                .iter()
                .zip(&leaving)
                .map(|(set, gone)| automata.but_not(set, gone))
                .collect::<Result<_>>()?;
        }
        Ok(None)
    }

    /// Fails at the first fault within these sets.
    pub fn check_faults(&self, sets: &[Dfa]) -> Result<()> {
        for (game, (condition, words)) in
            self.games().flat_map(|game| self.faults[game].iter().map(move |fault| (game, fault)))
        {
            if let Some(call) = self.example(game, &self.automata.and(condition, &sets[game])?) {
                return Err(Error::input(format!("{words}, at {call}")));
            }
        }
        Ok(())
    }

    /// An input error says why there is none.
    pub fn domains(&mut self) -> Result<Vec<Dfa>> {
        let starts = self.starts()?;
        self.check_faults(&starts)?;
        if let Some(sets) = self.within(STEPS, |prover| prover.reached())?.flatten() {
            return self.check_faults(&sets).map(|()| sets);
        }
        let sets = self.within(8 * STEPS, |prover| prover.safe())?.flatten();
        let Some(sets) = sets else {
            return Err(Error::input("no set was found that holds the family, and that play never leaves"));
        };
        for game in self.games() {
            if let Some(call) = self.example(game, &self.automata.but_not(&starts[game], &sets[game])?) {
                let words = self.faults.iter().flatten().next().map_or("", |fault| &fault.1);
                return Err(Error::input(format!(
                    "play from {call} can come to a fault, such as this: {words}"
                )));
            }
        }
        Ok(sets)
    }
}
