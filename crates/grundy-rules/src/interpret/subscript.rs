//! Items and slices: reading, writing and deleting them.

use std::cell::{RefCell, RefMut};

use grundy_core::{Error, Result};

use super::Vm;
use super::held::Obj;
use super::library::HINT;
use super::value::{ENTRY, ITEM, Range, Value, exception};

/// The start, stop and step of a slice.
pub type Bounds = [Option<i128>; 3];

/// The places that a slice picks from so many. The step cannot be 0.
pub fn picked([start, stop, step]: Bounds, len: i128) -> Option<Range> {
    let step = Some(step.unwrap_or(1)).filter(|&step| step != 0)?;
    let (least, most) = if step > 0 { (0, len) } else { (-1, len - 1) };
    let place = |bound: i128| if bound < 0 { bound + len } else { bound }.clamp(least, most);
    let (first, last) = if step > 0 { (least, most) } else { (most, least) };
    Some(Range { start: start.map_or(first, place), stop: stop.map_or(last, place), step })
}

fn places(bounds: Bounds, len: i128) -> Result<Range> {
    picked(bounds, len).ok_or_else(|| exception("ValueError", "the step of a slice cannot be 0"))
}

fn each(range: Range) -> impl Iterator<Item = usize> {
    (0..range.len()).map(move |count| (range.start + count * range.step) as usize)
}

pub fn place(of: &Value, index: &Value) -> Result<i128> {
    let (len, given) = (of.len().unwrap_or_default(), index.index()?);
    let place = if given < 0 { given + len } else { given };
    let outside =
        || exception("IndexError", format_args!("a {} of length {len} has no index {given}", of.kind()));
    Some(place).filter(|place| (0..len).contains(place)).ok_or_else(outside)
}

impl Vm<'_> {
    fn missing(&mut self, key: &Value) -> Error {
        exception("KeyError", self.brief(key))
    }

    pub fn item(&mut self, of: &Value, index: &Value) -> Result<Value> {
        Ok(match of {
            Value::Tuple(items) => items[place(of, index)? as usize].clone(),
            Value::List(items) => items.borrow()[place(of, index)? as usize].clone(),
            Value::Str(letters) => Value::str([letters[place(of, index)? as usize]]),
            Value::Range(range) => Value::wide(range.start + place(of, index)? * range.step),
            Value::Dict(table) => {
                let found = table.borrow().get(&self.key(index.clone())?).cloned();
                found.ok_or_else(|| self.missing(index))?
            }
            Value::Object(object) => self.item_of_object(object, index)?,
            Value::Sum(_) if self.graph(of)?.is_some() => {
                self.on_graphs(super::Native::Neighbors, &[of.clone(), index.clone()])?
            }
            // A type such as `tuple[int, ...]`.
            Value::Native(_) | Value::Module(_) => HINT,
            Value::Function(closure) if self.is_made_by(of, closure.function).is_some() => HINT,
            _ => return Err(of.is_not("something with items, such as a tuple")),
        })
    }

    pub fn slice(&mut self, of: &Value, bounds: Bounds) -> Result<Value> {
        if let Value::Object(object) = of {
            return self.slice_of_object(object, bounds);
        }
        let picked = places(bounds, of.len().unwrap_or_default())?;
        if let Value::Range(range) = of {
            let at = |place: i128| range.start.saturating_add(place.saturating_mul(range.step));
            return super::natives::range(
                at(picked.start),
                at(picked.stop),
                range.step.saturating_mul(picked.step),
            );
        }
        self.afford(picked.len() * ITEM as i128)?;
        let pick = |items: &[Value]| each(picked).map(|place| items[place].clone()).collect();
        Ok(match of {
            Value::Str(letters) => Value::str(each(picked).map(|place| letters[place])),
            Value::Tuple(items) => Value::tuple(pick(items)),
            Value::List(items) => Value::list(pick(&items.borrow())),
            _ => return Err(of.is_not("something to slice, such as a tuple")),
        })
    }

    /// Every change to a list, a set or a dict goes through here.
    pub fn edit<'v, T: Default>(&mut self, object: &'v Obj<RefCell<T>>) -> RefMut<'v, T> {
        self.state.constants_changed |= object.copied().get();
        self.state.changes += u64::from(object.is_lasting());
        object.borrow_mut()
    }

    /// With no value, it deletes.
    pub fn set_item(&mut self, of: &Value, index: Value, value: Option<Value>) -> Result<()> {
        match (of, value) {
            (Value::List(items), value) => {
                let place = place(of, &index)? as usize;
                match value {
                    Some(value) => self.edit(items)[place] = value,
                    None => _ = self.edit(items).remove(place),
                }
            }
            (Value::Object(object), value) if object.class.can_change() => {
                self.set_item_of_object(object, index, value)?
            }
            (Value::Dict(table), Some(value)) => {
                let key = self.key(index)?;
                self.edit(table).insert(key, value);
                table.weigh(ENTRY * table.borrow().len());
            }
            (Value::Dict(table), None) => {
                let key = self.key(index)?;
                let removed = self.edit(table).shift_remove_full(&key);
                let (place, ..) = removed.ok_or_else(|| self.missing(&key.0))?;
                self.spend(table.borrow().len() - place)?;
            }
            _ => {
                return Err(exception(
                    "TypeError",
                    format_args!("a `{}` cannot be changed by index", of.kind()),
                ));
            }
        }
        Ok(())
    }

    /// With no values, it deletes.
    pub fn set_slice(&mut self, of: &Value, bounds: Bounds, values: Option<&Value>) -> Result<()> {
        if let Value::Object(array) = of
            && array.class == super::Class::Bytearray
        {
            return self.set_slice_of_bytes(array, bounds, values);
        }
        let Value::List(list) = of else {
            return Err(exception(
                "TypeError",
                format_args!("a `{}` cannot be changed by a slice", of.kind()),
            ));
        };
        let values = values.map(|values| self.collect(values)).transpose()?;
        let picked = places(bounds, list.borrow().len() as i128)?;
        self.spend(list.borrow().len() / 8)?;
        let mut items = self.edit(list);
        match values {
            _ if picked.step == 1 => {
                items.splice(
                    picked.start as usize..picked.stop.max(picked.start) as usize,
                    values.unwrap_or_default(),
                );
            }
            Some(values) if values.len() as i128 != picked.len() => {
                return Err(exception("ValueError", "a slice with a step must get as many items as it has"));
            }
            Some(values) => each(picked).zip(values).for_each(|(place, value)| items[place] = value),
            None => {
                each(picked).for_each(|place| items[place] = Value::Unbound);
                items.retain(|item| !matches!(item, Value::Unbound));
            }
        }
        list.weigh(ITEM * items.capacity());
        Ok(())
    }
}
