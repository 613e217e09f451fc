//! Finite groups as values. Like a graph, a group is the call that makes it, and is listed when it is looked into.

use std::rc::Rc;

use foldhash::fast::FixedState;
use grundy_core::{Data, ErrorKind, Result};
use hashbrown::{HashMap, HashSet};
use indexmap::IndexSet;

use super::compare::Key;
use super::held::Obj;
use super::value::{ENTRY, Term, Value, exception};
use super::{Native, Vm};
use crate::key::{FOREIGN, Reader};
use crate::program::Group;

/// The elements of all the groups that are kept listed.
const MAX_KEPT: usize = 1 << 18;

pub struct Listed {
    law: Box<dyn Group>,
    /// A tuple, with each element at its number.
    pub elements: Value,
    numbers: IndexSet<Key, FixedState>,
}

/// The groups that were looked into last, by their keys.
#[derive(Default)]
pub struct RecentGroups(HashMap<Vec<u8>, Rc<Listed>>, usize);

impl Listed {
    fn element(&self, number: u32) -> Value {
        self.numbers[number as usize].0.clone()
    }
}

impl Vm<'_> {
    /// The group that a value is, if it is one.
    pub fn group(&mut self, value: &Value) -> Result<Option<Rc<Listed>>> {
        let Value::Sum(terms) = value else { return Ok(None) };
        let [Term { copies: 1, key }] = &terms[..] else { return Ok(None) };
        if let Some(known) = self.state.groups.0.get(key) {
            return Ok(Some(known.clone()));
        } else if Reader::new(key).number() != FOREIGN {
            return Ok(None);
        }
        let call = self.show(key)?;
        let law = match (self.program.registry.group)(&call, &self.state.budget) {
            None => return Ok(None),
            Some(Err(error)) if error.kind() == ErrorKind::Input => {
                return Err(exception("TypeError", error.message()));
            }
            Some(law) => law?,
        };
        self.afford((ENTRY * law.order() as usize) as i128)?;
        let element = |number| self.element(&law.element(number)).and_then(|element| self.key(element));
        let numbers: IndexSet<Key, FixedState> = (0..law.order()).map(element).collect::<Result<_>>()?;
        let elements = Value::tuple(numbers.iter().map(|element| element.0.clone()).collect());
        let recent = &mut self.state.groups;
        if recent.1 > MAX_KEPT {
            *recent = RecentGroups::default();
        }
        recent.1 += 16 + numbers.len();
        Ok(Some(recent.0.entry(key.clone()).insert(Rc::new(Listed { law, elements, numbers })).get().clone()))
    }

    /// A permutation is a list in the notation, and must be a tuple to hash.
    fn element(&mut self, data: &Data) -> Result<Value> {
        match data {
            Data::List(items) | Data::Tuple(items) => {
                items.iter().map(|item| self.element(item)).collect::<Result<_>>().map(Value::tuple)
            }
            _ => self.import(data),
        }
    }

    fn number_in(&mut self, group: &Listed, element: &Value) -> Result<u32> {
        let number = group.numbers.get_index_of(&self.key(element.clone())?).ok_or_else(|| {
            exception("ValueError", format_args!("the group has no element {}", self.brief(element)))
        });
        Ok(number? as u32)
    }

    /// `G.elements`, `G.identity` or a method.
    pub fn attribute_of_group(&mut self, value: Value, group: &Listed, name: usize) -> Result<Value> {
        Ok(match self.script.attributes[name].as_str() {
            "elements" => group.elements.clone(),
            "identity" => group.element(0),
            _ => Value::Method(Obj::new([self.method("group", name)?, value], 0)),
        })
    }

    pub fn on_groups(&mut self, native: Native, given: &[Value]) -> Result<Value> {
        let group = self.group(&given[0])?.ok_or_else(|| given[0].is_not("a group"))?;
        let elements = if native == Native::Generated { &self.collect(&given[1])? } else { &given[1..] };
        let numbers = elements.iter().map(|element| self.number_in(&group, element));
        let (numbers, law) = (numbers.collect::<Result<Vec<_>>>()?, &group.law);
        match native {
            Native::Inverse => Ok(group.element(law.inverse(numbers[0]))),
            Native::Product => {
                Ok(group.element(numbers.into_iter().fold(0, |all, one| law.product(all, one))))
            }
            _ => {
                let members = self.generated(&**law, numbers)?;
                self.afford((ENTRY * members.len()) as i128)?;
                Ok(Value::set(members.into_iter().map(|number| Key(group.element(number))).collect(), true))
            }
        }
    }

    /// Only an element that is new becomes a generator. Each of those at least doubles the order, so they are few.
    fn generated(&mut self, law: &dyn Group, given: Vec<u32>) -> Result<Vec<u32>> {
        let (mut members, mut seen, mut generators) = (vec![0], HashSet::<u32>::from([0]), Vec::new());
        for element in given {
            if seen.contains(&element) {
                continue;
            }
            generators.push(element);
            let mut place = 0;
            while let Some(&member) = members.get(place) {
                self.spend(8 * generators.len())?;
                let products = generators.iter().map(|&generator| law.product(member, generator));
                members.extend(products.filter(|&product| seen.insert(product)));
                place += 1;
            }
        }
        Ok(members)
    }
}
