//! Containers in an arena.
//!
//! A string or a tuple is its length and the address of its members. A list adds its capacity. A set is a sorted list
//! with a mask: bit i says that i is a member, and the top bit that there may be a member outside 0 to 62. A dict is
//! three lists: its keys, its values, and the places of the keys in sorted order.

use std::cell::Cell;
use std::cmp::Ordering;

use super::arena::{Arena, words};
use super::{Runtime, big, packed};
use crate::key::{self, Reader, Tag, Token};
use crate::ty::{SMALL, Ty};

pub const LEN: usize = 0;
pub const ITEMS: usize = 1;
pub const CAPACITY: usize = 2;
pub const MASK: usize = 3;
pub const HEADER: usize = 4;

#[inline]
pub(super) fn field<'a>(seq: i64, place: usize) -> &'a Cell<i64> {
    &words(seq, place + 1)[place]
}

#[inline]
pub(super) fn items<'a>(seq: i64) -> &'a [Cell<i64>] {
    words(field(seq, ITEMS).get(), field(seq, LEN).get() as usize)
}

#[inline]
pub(super) fn copy(from: &[Cell<i64>], to: &[Cell<i64>]) {
    let to = &to[..from.len()];
    // SAFETY: both are that many cells, which may be written through a shared reference, and may overlap.
    unsafe { std::ptr::copy(from.as_ptr(), to.as_ptr().cast_mut(), from.len()) }
}

/// A container of so many members, which are still to be written.
#[inline(always)]
pub(super) fn new(len: usize, arena: &Arena) -> Option<i64> {
    let seq = arena.take(len.saturating_add(HEADER))?;
    words(seq, HEADER)
        .iter()
        .zip([len as i64, seq + 8 * HEADER as i64, len as i64, 0])
        .for_each(|(cell, word)| cell.set(word));
    Some(seq)
}

/// Moves the members to where there is room for at least `len`.
pub(super) fn reserve(list: i64, len: usize, arena: &Arena) -> Option<()> {
    let capacity = field(list, CAPACITY).get() as usize;
    if len > capacity {
        let capacity = len.max(4 * capacity.min(256)).max(2 * capacity).max(8);
        let address = arena.take(capacity)?;
        copy(items(list), words(address, capacity));
        field(list, ITEMS).set(address);
        field(list, CAPACITY).set(capacity as i64);
    }
    Some(())
}

/// Puts `new` in the place of the members from `start` up to `end`.
#[inline]
pub(super) fn splice(list: i64, start: usize, end: usize, new: &[Cell<i64>], arena: &Arena) -> Option<()> {
    let len = items(list).len() - (end - start) + new.len();
    reserve(list, len, arena)?;
    let later = &items(list)[end..];
    field(list, LEN).set(len as i64);
    if !later.is_empty() {
        copy(later, &items(list)[start + new.len()..]);
    }
    items(list)[start..].iter().zip(new).for_each(|(cell, new)| cell.set(new.get()));
    Some(())
}

/// The bit of a member in the mask of a set.
#[inline]
pub(super) fn bit(member: i64) -> i64 {
    1 << (member as u64).min(63)
}

impl Runtime {
    /// Python's order, and for sets the order of their sorted members.
    pub(super) fn order(&self, ty: &Ty, a: i64, b: i64) -> Ordering {
        match ty {
            Ty::Big if a.max(b) >= SMALL => big::order(a, b),
            Ty::Float => {
                f64::from_bits(a as u64).partial_cmp(&f64::from_bits(b as u64)).unwrap_or(Ordering::Equal)
            }
            Ty::Str | Ty::Seq(..) | Ty::Record(_) if self.spend(items(a).len()) => {
                let pairs = items(a).iter().zip(items(b)).enumerate().filter(|(_, (a, b))| a != b);
                let mut orders = pairs.map(|(place, (a, b))| self.order(ty.member(place), a.get(), b.get()));
                orders.find(|order| order.is_ne()).unwrap_or(items(a).len().cmp(&items(b).len()))
            }
            Ty::Packed if self.spend(packed::contents(a).len() / 8) => self.order_of_packed(a, b),
            _ => a.cmp(&b),
        }
    }

    /// The place of a member in a set, or the place where it would go.
    #[inline]
    pub(super) fn search(&self, ty: &Ty, set: i64, member: i64) -> Result<usize, usize> {
        match field(set, MASK).get() {
            mask if mask >= 0 && bit(member) > 0 => {
                let place = (mask & (bit(member) - 1)).count_ones() as usize;
                if mask & bit(member) != 0 { Ok(place) } else { Err(place) }
            }
            _ if ty.is_plain() => items(set).binary_search(&Cell::new(member)),
            _ => items(set).binary_search_by(|own| self.order(ty, own.get(), member)),
        }
    }

    /// The same for a key of a dict, among its sorted places.
    pub(super) fn look_up(&self, ty: &Ty, dict: i64, key: i64) -> Result<usize, usize> {
        let keys = items(field(dict, 0).get());
        items(field(dict, 2).get())
            .binary_search_by(|place| self.order(ty, keys[place.get() as usize].get(), key))
    }

    pub(super) fn sort(&self, ty: &Ty, members: &[Cell<i64>], key: impl Fn(i64) -> i64) {
        if ty.is_plain() && members.len() <= 16 {
            for end in 1..members.len() {
                (0..end)
                    .rev()
                    .take_while(|&at| key(members[at].get()) > key(members[at + 1].get()))
                    .for_each(|at| members[at].swap(&members[at + 1]));
            }
            return;
        }
        // Once the budget has run out the order is arbitrary, which the library's sort would take for a bug.
        let mut sorted = Vec::from_iter(members.iter().map(Cell::get));
        self.unmetered(|| sorted.sort_by(|&a, &b| self.order(ty, key(a), key(b))));
        members.iter().zip(sorted).for_each(|(cell, word)| cell.set(word));
    }

    pub(super) fn pack(&self, ty: &Ty, word: i64, out: &mut Vec<u8>) -> Option<()> {
        match ty {
            Ty::Int(..) => key::put_number(word, out),
            Ty::Big => big::put(word, out),
            Ty::None => key::put(Token::None, out),
            Ty::Bool(_) => key::put(Token::Bool(word != 0), out),
            Ty::Float => key::put(Token::Float(f64::from_bits(word as u64)), out),
            Ty::Str | Ty::Record(_) | Ty::Seq(..) => self.pack_members(ty, word, out)?,
            Ty::Dict(both) => {
                let [keys, values] = [0, 1].map(|place| items(field(word, place).get()));
                key::put(Token::Many(Tag::Dict, keys.len()), out);
                let mut entries =
                    keys.iter().zip(values).flat_map(|(key, value)| both.iter().zip([key, value]));
                entries.try_for_each(|(ty, word)| self.pack(ty, word.get(), out))?;
            }
            Ty::Packed if out.len() <= key::MAX_KEY => out.extend_from_slice(packed::contents(word)),
            Ty::Sum => self.pack_sum(word, out)?,
            Ty::Never | Ty::Verdict(_) | Ty::Range | Ty::Packed | Ty::Cell(_) | Ty::Mixed => return None,
        }
        Some(())
    }

    fn pack_members(&self, ty: &Ty, word: i64, out: &mut Vec<u8>) -> Option<()> {
        let tag = ty.tag();
        let members = items(word);
        if !self.spend(members.len()) || out.len() + members.len() > key::MAX_KEY {
            return None;
        }
        let numbers = members.iter().map(Cell::get);
        let is_plain = |ty: &Ty| {
            matches!(ty, Ty::Int(..)) || matches!(ty, Ty::Big) && numbers.clone().all(|word| word < SMALL)
        };
        if ty.parts().iter().all(is_plain) {
            key::put_numbers(tag, numbers, out);
            return Some(());
        }
        key::put(Token::Many(tag, members.len()), out);
        members
            .iter()
            .enumerate()
            .try_for_each(|(place, member)| self.pack(ty.member(place), member.get(), out))
    }

    /// The word for the next packed value, if it has this type.
    pub fn unpack(&self, ty: &Ty, reader: &mut Reader, arena: &Arena) -> Option<i64> {
        if let Ty::Int(low, high) = *ty {
            return reader.try_number().filter(|n| (low..=high).contains(n));
        }
        let before = reader.rest();
        let (tag, len) = match (ty, reader.token()) {
            (Ty::Packed, Token::Many(Tag::Sum, len)) => {
                (0..len).for_each(|_| _ = (reader.token(), reader.bytes()));
                return self.new_packed(&before[..before.len() - reader.rest().len()], arena);
            }
            (Ty::Big, Token::Int(n)) => return big::from_wide(n.into(), arena),
            (Ty::Big, Token::Big(n)) => return big::from_big(&n, arena),
            (Ty::None, Token::None) => return Some(0),
            (Ty::Bool(known), Token::Bool(truth)) if *known != Some(!truth) => return Some(truth.into()),
            (Ty::Float, Token::Float(x)) if !x.is_nan() => return Some(x.to_bits() as i64),
            (Ty::Str, Token::Many(Tag::Str, len)) => (Tag::Str, len),
            (Ty::Record(fields), Token::Many(Tag::Tuple, len)) if fields.len() == len => (Tag::Tuple, len),
            (Ty::Seq(own, _), Token::Many(tag, len)) if *own == tag => (tag, len),
            (Ty::Dict(both), Token::Many(Tag::Dict, len)) => {
                let (dict, lists) = (arena.take(3)?, [new(len, arena)?, new(len, arena)?, new(len, arena)?]);
                words(dict, 3).iter().zip(lists).for_each(|(cell, list)| cell.set(list));
                let [keys, values, places] = lists.map(items);
                for place in 0..len {
                    keys[place].set(self.unpack(&both[0], reader, arena)?);
                    values[place].set(self.unpack(&both[1], reader, arena)?);
                    places[place].set(place as i64);
                }
                self.sort(&both[0], places, |place| keys[place as usize].get());
                return Some(dict);
            }
            _ => return None,
        };
        let seq = new(len, arena)?;
        if !matches!(ty, Ty::Record(_))
            && let Ty::Int(low, high) = *ty.member(0)
        {
            reader.numbers(items(seq), low..=high)?;
        } else {
            for (place, cell) in items(seq).iter().enumerate() {
                cell.set(self.unpack(ty.member(place), reader, arena)?);
            }
        }
        if matches!(tag, Tag::Set | Tag::Frozen) {
            field(seq, MASK).set(items(seq).iter().fold(0, |mask, member| mask | bit(member.get())));
        }
        Some(seq)
    }

    /// A copy that shares nothing that can change.
    pub(super) fn snapshot(&self, ty: &Ty, word: i64) -> Option<i64> {
        self.with_buffer(|bytes| {
            self.pack(ty, word, bytes).and_then(|()| self.unpack(ty, &mut Reader::new(bytes), &self.arena))
        })
    }
}
