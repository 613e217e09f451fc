//! A group for a user's rule to compute in.

use grundy_core::{Budget, Call, Data, Error, Result, brief};

use super::CONSTRUCTORS;
use super::finite::Finite;
use super::group::Group;
use crate::algebra::abelian;

/// A rule holds every element as a value.
const MAX_ORDER: u32 = 100_000;

/// A finite group whose elements are numbered, with 0 as the identity.
pub struct NumberedGroup(Finite);

impl NumberedGroup {
    /// The group that a call makes, if its name is that of one.
    pub fn of(call: &Call, budget: &Budget) -> Option<Result<Self>> {
        let is_named = call.name == abelian::SPEC.name
            || (CONSTRUCTORS.all)().iter().any(|constructor| constructor.name == call.name);
        let too_large = || {
            Error::budget(format!(
                "{} has more than {MAX_ORDER} elements, the most that a rule can look into",
                brief(call)
            ))
        };
        is_named.then(|| match Finite::new(&Group::read(&call.clone().into())?, budget) {
            Ok(group) if group.order > MAX_ORDER => Err(too_large()),
            Err(error) if error == super::finite::too_many_elements() => Err(too_large()),
            group => group.map(Self),
        })
    }

    /// The number of its elements.
    pub fn order(&self) -> u32 {
        self.0.order
    }

    /// An element in the notation.
    pub fn element(&self, number: u32) -> Data {
        self.0.element(number).data()
    }

    /// Of two permutations, `a` is applied first.
    pub fn product(&self, a: u32, b: u32) -> u32 {
        self.0.times(a, b)
    }

    /// The element whose product with `a` is the identity.
    pub fn inverse(&self, a: u32) -> u32 {
        self.0.inverse(a)
    }
}
