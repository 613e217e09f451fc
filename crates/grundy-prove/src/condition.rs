//! A condition on the names and the value, in place of a formula.

use grundy_automata::Dfa;
use grundy_core::Result;
use grundy_logic::{Formula, Var};
use num_bigint::BigUint;

use crate::Known;
use crate::claims::{Claims, MAX_SETS, has_track};
use crate::prover::Prover;

impl Prover {
    /// Where the condition fails with some value from this one up, or with just this one.
    fn fails_with(&mut self, (holds, value): (Formula, Var), number: usize, or_more: bool) -> Result<Dfa> {
        let range = self.statement.range;
        self.decide(|logic| {
            let (own, number) = (logic.var(value), logic.number(number));
            let all = [
                range,
                if or_more { logic.at_most(number, own) } else { logic.equal(number, own) },
                logic.not(holds),
            ];
            let all = logic.all(all);
            logic.exists(&[value], all)
        })
    }

    /// The least value from which the condition tells no values apart, unless it is large.
    pub fn cap_for(&mut self, (holds, value): (Formula, Var)) -> Result<Option<usize>> {
        let fails = self.statement.logic.not(holds);
        for cap in 1..MAX_SETS {
            let [fails, holds] = [holds, fails].map(|own| self.fails_with((own, value), cap, true));
            if self.automata.and(&fails?, &holds?)?.is_empty() {
                return Ok(Some(cap));
            }
        }
        Ok(None)
    }

    /// Where true claims do not meet the condition. Any cap is one from which it tells no values apart.
    pub fn failing(
        &mut self,
        condition: (Formula, Var),
        claims: &Claims,
    ) -> Result<Option<(Vec<BigUint>, Known)>> {
        let (sets, track, mut wrong) = (self.values_of_family(claims)?, self.value[0], Vec::new());
        for (number, set) in sets.iter().enumerate() {
            let fails = if has_track(claims.encoding) {
                let fails = self.decide(|logic| logic.not(condition.0))?;
                self.automata.rename(&fails, &[condition.1], &[track])?
            } else {
                self.fails_with(condition, number, false)?
            };
            wrong.push(self.automata.join(&[track], vec![set.clone(), fails])?);
        }
        let names = self.names();
        let Some(point) = self.automata.first(&self.automata.any(&wrong)?, &names) else { return Ok(None) };
        let known = claims.at(&sets, (&names, &point), self)?.expect("a value for the family");
        Ok(Some((point, known)))
    }
}
