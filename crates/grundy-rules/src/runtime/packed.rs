//! Positions and graphs as values. Each is the bytes that it has in a key.
//!
//! ```text
//! a serial number, the number of bytes, the bytes
//! ```

use std::cell::Cell;
use std::cmp::Ordering;

use super::arena::{Arena, bytes, words};
use super::helpers::NODE;
use super::seq::field;
use super::{Runtime, Site};
use crate::interpret::{Term, Value, is_a_graph};
use crate::key::{self, FOREIGN, Reader, Tag, Token};

pub const SERIAL: usize = 0;

#[inline]
pub fn contents<'a>(packed: i64) -> &'a [u8] {
    bytes(packed + 16, field(packed, 1).get() as usize)
}

/// The copies and the key of each term.
pub fn terms<'a>(packed: i64) -> impl ExactSizeIterator<Item = (u64, &'a [u8])> + Clone {
    let mut reader = Reader::new(contents(packed));
    let Token::Many(Tag::Sum, len) = reader.token() else { unreachable!("a sum") };
    (0..len).map(move |_| (reader.number() as u64, reader.bytes()))
}

/// The nodes of a sum in memory, from its first part to its last.
pub fn nodes<'a>(sum: i64, arena: &Arena) -> Option<&'a [Cell<i64>]> {
    let backwards = std::iter::successors(Some(sum), |&node| (node != 0).then(|| field(node, 0).get()));
    let len = backwards.clone().count() - 1;
    let nodes = words(arena.take(len)?, len);
    nodes.iter().rev().zip(backwards).for_each(|(place, node)| place.set(node));
    Some(nodes)
}

/// The site, the copies and the address of the arguments in a node.
pub fn part<'a>(node: i64) -> (&'a Site, i64, i64) {
    let [site, copies, arguments] = [1, 2, 3].map(|place| field(node, place).get());
    // SAFETY: compiled code or `unfold` wrote the address of a site there, and it lives as long as that code does.
    (unsafe { &*std::ptr::with_exposed_provenance::<Site>(site as usize) }, copies, arguments)
}

fn put_term(copies: u64, key: &[u8], out: &mut Vec<u8>) {
    [copies as i64, key.len() as i64].into_iter().for_each(|n| key::put_number(n, out));
    out.extend_from_slice(key);
}

impl Runtime {
    pub(super) fn new_packed(&self, contents: &[u8], arena: &Arena) -> Option<i64> {
        let (len, (whole, rest)) = (2 + contents.len().div_ceil(8), contents.as_chunks());
        let (packed, mut last) = (arena.take(len)?, [0; 8]);
        last[..rest.len()].copy_from_slice(rest);
        let head = [self.serial.replace(self.serial.get() + 1), contents.len() as i64];
        let all = head.into_iter().chain(whole.iter().chain([&last]).map(|&bytes| i64::from_ne_bytes(bytes)));
        words(packed, len).iter().zip(all).for_each(|(cell, word)| cell.set(word));
        self.spend(len).then_some(packed)
    }

    pub(super) fn packed_sum<'a>(&self, terms: impl Iterator<Item = (u64, &'a [u8])> + Clone) -> Option<i64> {
        self.with_buffer(|out| {
            key::put(Token::Many(Tag::Sum, terms.clone().count()), out);
            terms.for_each(|(copies, key)| put_term(copies, key, out));
            (out.len() <= key::MAX_KEY).then(|| self.new_packed(out, &self.arena))?
        })
    }

    /// That of their standard forms.
    pub(super) fn order_of_packed(&self, a: i64, b: i64) -> Ordering {
        let is_standard = |packed| {
            terms(packed).len() <= 1
                && terms(packed).all(|(_, key)| Reader::new(key).number() != FOREIGN || is_a_graph(key))
        };
        if contents(a) == contents(b) || is_standard(a) && is_standard(b) {
            return terms(a).cmp(terms(b));
        }
        let standard = |packed| self.with_vm(|vm| vm.standard_terms(&Reader::new(contents(packed)).value()));
        standard(a).and_then(|a| Ok(a.cmp(&standard(b)?))).unwrap_or_else(|_| {
            self.has_failed.set(true);
            self.fuel.set(-1);
            Ordering::Equal
        })
    }

    /// Packs a sum in memory. One with no part may be the number 0, which packs otherwise.
    pub(super) fn pack_sum(&self, sum: i64, out: &mut Vec<u8>) -> Option<()> {
        let parts = nodes(sum, &self.arena)?.iter().map(|node| part(node.get())).filter(|part| part.1 != 0);
        key::put(Token::Many(Tag::Sum, Some(parts.clone().count()).filter(|&len| len > 0)?), out);
        parts.into_iter().try_for_each(|(site, copies, arguments)| {
            self.with_key(site, arguments, |key| {
                put_term(copies as u64, key, out);
                Some(())
            })
        })
    }

    /// A packed position as a sum in memory. The site has no head, and takes a whole key.
    pub(super) fn unfold(&self, whole_key: &Site, packed: i64) -> Option<i64> {
        terms(packed).try_fold(0, |before, (copies, key)| {
            let (node, site) =
                (self.arena.take(NODE + 1)?, std::ptr::from_ref(whole_key).expose_provenance());
            let fields = [
                before,
                site as i64,
                copies as i64,
                node + 8 * NODE as i64,
                self.new_packed(key, &self.arena)?,
            ];
            words(node, NODE + 1).iter().zip(fields).for_each(|(cell, word)| cell.set(word));
            Some(node)
        })
    }

    /// `options(position)`, where the games of the file are listed by their compiled code.
    pub(super) fn options(&self, position: i64) -> Option<i64> {
        let (all, mut options) = (Vec::from_iter(terms(position)), Vec::new());
        for (place, &(copies, key)) in all.iter().enumerate() {
            let mut add = |option: &[(u64, &[u8])]| {
                let others = (copies > 1).then_some((copies - 1, key));
                let sum = all[..place].iter().chain(&others).chain(option).chain(&all[place + 1..]);
                self.packed_sum(sum.copied()).map(|packed| options.push(packed))
            };
            if Reader::new(key).number() == FOREIGN {
                let one = Value::sum(vec![Term { copies: 1, key: key.into() }]);
                let listed = self.with_vm(|vm| vm.options(&one)).ok()?;
                listed.with_items(|listed| {
                    listed.iter().try_for_each(|option| {
                        let Value::Sum(terms) = option else { return None };
                        add(&Vec::from_iter(terms.iter().map(|term| (term.copies, &term.key[..]))))
                    })
                })??;
            } else {
                // SAFETY: the machine has set it for as long as compiled code can run.
                unsafe { self.lister.get()?.as_ref() }.list(key, &mut add)?;
            }
        }
        self.filled(options.into_iter().map(Some))
    }
}
