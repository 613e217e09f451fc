//! Equality, order and membership, as conditions.

use grundy_core::Result;
use grundy_lang::script::Comparison::{self, *};

use super::bdd::{Bdd, FALSE, TRUE};
use super::containers::Sequence;
use super::value::Symbolic::{self, Cases, Known};
use super::{Runner, obstacle};
use crate::interpret::Value;

impl Runner<'_, '_> {
    pub fn compare(&mut self, a: &Symbolic, comparison: Comparison, b: &Symbolic) -> Result<Bdd> {
        let is_unique = |side: &Symbolic| {
            matches!(side, Known(Value::None | Value::Bool(_) | Value::Module(_) | Value::Native(_)))
        };
        let is_set = |side: &Symbolic| side.is_frozen().is_some();
        match (a, comparison, b) {
            (Cases(_), ..) => self.test_cases(a, &mut |this, a| this.compare(a, comparison, b)),
            (.., Cases(_)) => self.test_cases(b, &mut |this, b| this.compare(a, comparison, b)),
            (_, Is | IsNot, _) if !is_unique(a) && !is_unique(b) => {
                Err(obstacle("`is` compares two objects"))
            }
            (Known(a), _, Known(b)) => self.interpret(|vm| vm.compare(a, comparison, b)).map(Bdd::from),
            (_, Is | IsNot, _) => Ok((comparison == IsNot).into()),
            (_, In | NotIn, _) => Ok(self.contains(b, a)?.negated_if(comparison == NotIn)),
            _ if let Some(holds) = self.compare_numbers(a, comparison, b)? => Ok(holds),
            (_, Eq | Ne, _) => Ok(self.equal(a, b)?.negated_if(comparison == Ne)),
            (_, Gt | Ge, _) if is_set(a) && is_set(b) => {
                self.compare(b, if comparison == Gt { Lt } else { Le }, a)
            }
            (_, Le, _) if is_set(a) && is_set(b) => self.is_subset(a, b),
            (_, Lt, _) if is_set(a) && is_set(b) => {
                Ok(self.bdds.and(self.is_subset(a, b)?, !self.is_subset(b, a)?))
            }
            _ => self.compare_outcomes(a, comparison, b),
        }
    }

    fn compare_outcomes(&mut self, a: &Symbolic, comparison: Comparison, b: &Symbolic) -> Result<Bdd> {
        let holds = self.by_outcomes(&[a.clone(), b.clone()], &mut |vm, sides| {
            vm.compare(&sides[0], comparison, &sides[1]).map(Value::Bool)
        })?;
        self.truth(&holds)
    }

    fn has_member(&self, set: &Symbolic, member: &crate::interpret::Key) -> Bdd {
        self.bdds.spend(1);
        match set {
            Symbolic::Set(set) => set.members().get(member).copied().unwrap_or(FALSE),
            Known(Value::Set(set) | Value::Frozen(set)) => set.borrow().contains(member).into(),
            _ => unreachable!("a set"),
        }
    }

    fn is_subset(&mut self, a: &Symbolic, b: &Symbolic) -> Result<Bdd> {
        let members = self.members(a)?;
        Ok(self
            .bdds
            .all(members.iter().map(|(member, &present)| self.bdds.or(!present, self.has_member(b, member)))))
    }

    /// As a container compares its items.
    pub fn equal(&mut self, a: &Symbolic, b: &Symbolic) -> Result<Bdd> {
        self.spend(1)?;
        let is_plain = |side: &Symbolic| {
            side.sequence().is_some()
                || side.is_frozen().is_some()
                || matches!(
                    side,
                    Symbolic::Digits(_)
                        | Symbolic::Count(_)
                        | Known(Value::None | Value::Int(_) | Value::Bool(_))
                )
        };
        match (a, b) {
            (Known(a), Known(b)) => self.vm.matches(a, b, 0).map(Bdd::from),
            (Cases(_), _) => self.test_cases(a, &mut |this, a| this.equal(a, b)),
            (_, Cases(_)) => self.equal(b, a),
            _ if let Some(holds) = self.compare_numbers(a, Eq, b)? => Ok(holds),
            _ if a.is_frozen().and(b.is_frozen()).is_some() => {
                Ok(self.bdds.and(self.is_subset(a, b)?, self.is_subset(b, a)?))
            }
            _ if a.sequence().is_some() && a.sequence() == b.sequence() => {
                let (own, other) = (self.items(a)?, self.items(b)?);
                if own.is_empty() || other.is_empty() {
                    return Ok(!self.bdds.any(own.iter().chain(&other).map(|item| item.0)));
                }
                match self.certain(own).zip(self.certain(other)) {
                    Some((own, other)) if own.len() != other.len() => Ok(FALSE),
                    Some((own, other)) => self.deeper(|this| this.all_equal(&own, &other)),
                    None => self.compare_outcomes(a, Eq, b),
                }
            }
            _ if is_plain(a) && is_plain(b) => Ok(FALSE),
            _ => self.compare_outcomes(a, Eq, b),
        }
    }

    fn all_equal(&mut self, a: &[Symbolic], b: &[Symbolic]) -> Result<Bdd> {
        a.iter().zip(b).try_rfold(TRUE, |all, (a, b)| Ok(self.bdds.and(self.equal(a, b)?, all)))
    }

    fn contains(&mut self, container: &Symbolic, item: &Symbolic) -> Result<Bdd> {
        let bdds = self.bdds;
        match container.sequence() {
            Some(Sequence::Str) if item.sequence() != Some(Sequence::Str) => {
                Err(item.sample().is_not("a string"))
            }
            Some(Sequence::Str)
                if let part = self.certain_items(item)?
                    && part.len() != 1 =>
            {
                let text = self.certain_items(container)?;
                (0..(text.len() + 1).saturating_sub(part.len())).try_rfold(FALSE, |found, place| {
                    Ok(bdds.or(self.all_equal(&text[place..][..part.len()], &part)?, found))
                })
            }
            Some(_) => self.items(container)?.into_iter().try_rfold(FALSE, |found, (present, own)| {
                let equal = self.within(present, |this| this.equal(&own, item))?.unwrap_or(FALSE);
                Ok(bdds.or(bdds.and(present, equal), found))
            }),
            None if container.is_frozen().is_some() => {
                self.outcomes(item)?.into_iter().try_fold(FALSE, |found, (condition, value)| {
                    let member = self.vm.sought(&value)?;
                    Ok(bdds.or(found, bdds.and(condition, self.has_member(container, &member))))
                })
            }
            None if let Symbolic::Iterator(_) = container => {
                let (before, mut found) = (self.path, FALSE);
                self.iterate(container, &mut |this, own| {
                    let equal = this.equal(&own, item)?;
                    (found, this.path) =
                        (bdds.or(found, bdds.and(this.path, equal)), bdds.and(this.path, !equal));
                    Ok(())
                })?;
                self.path = before;
                Ok(found)
            }
            None => self.compare_outcomes(item, In, container),
        }
    }
}
