//! A game of a rule file as the engine's searches see it.
//!
//! A key of up to 15 bytes is its own two words, and a longer one is numbered. A built-in game that is moved into
//! brings a tree of its own, whose keys are wrapped in ours.

use std::any::TypeId;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use grundy_core::{
    AnyGameGraph, Budget, DynRuleset, Error, Game, GameGraph, Height, Interner, Key, Lease, Limits,
    Normalisation, Options, Result, Simd, Sink, Theorem, no_position,
};
use hashbrown::HashMap;

use crate::cells::{self, Board};
use crate::game::{Own, built_in};
use crate::key::{FOREIGN, Reader};
use crate::listing::Listing;
use crate::pool::Lent;
use crate::sink::At;

/// The top byte of a key that is numbered, and of one that belongs to a built-in game.
const NUMBERED: u128 = 0xFE << 120;
const GUEST: u128 = 0xFF << 120;

/// The copies of one part that an option may have, unless pairs of them may be dropped.
const MAX_COPIES: u64 = 4096;

pub struct OwnRules {
    pub game: Own,
    pub budget: Budget,
}

impl OwnRules {
    fn board(&self) -> Result<Option<Arc<Board>>> {
        if self.budget.normal_form() == Some(1) { Ok(None) } else { self.game.board(&self.budget) }
    }
}

impl DynRuleset for OwnRules {
    fn tree(&self, hooks: Normalisation, simd: Simd, budget: &Budget) -> Result<AnyGameGraph> {
        if hooks != Normalisation::None
            && let Some(board) = self.board()?
        {
            return cells::tree(board, &self.game, self.budget.normal_form().is_some(), hooks, simd, budget);
        }
        // A proof has the first normal form of each built-in game that is moved into.
        let budget = if self.budget.normal_form().is_some() { budget.for_proof(1) } else { budget.clone() };
        let (game, keys) = (self.game.clone(), self.game.file.pool.keys(&self.game.instance, hooks, &budget));
        Ok(AnyGameGraph::Wide(Box::new(OwnTree { game, hooks, simd, budget, keys, idle: Mutex::default() })))
    }

    /// These moves have been listed before, so this ends, and only their words need a budget.
    fn describe(&self, indices: &[usize], to: Sink) {
        let Some(&last) = indices.last() else { return };
        let budget = Budget::new(Limits::with_memory(usize::MAX));
        let most = if self.game.may_stop_early() { last + 1 } else { usize::MAX };
        let _ = self.game.list(most, &budget).and_then(|(machine, listing)| {
            let indices = Vec::from_iter(indices.iter().copied().filter(|&index| index < listing.len()));
            listing.tell_within(&self.budget, &machine, &indices, to)
        });
    }

    fn breadth(&self, cap: usize) -> usize {
        self.game.list(cap, &self.budget).map_or(cap, |(_, listing)| listing.len())
    }

    /// Each start has cells of its own.
    fn family(&self) -> Option<(TypeId, String)> {
        matches!(self.board(), Ok(None)).then(|| (TypeId::of::<Self>(), self.game.family()))
    }

    fn theorem(&self) -> Option<&'static Theorem> {
        self.game.derivation.found().map(|board| board.theorem())
    }
}

/// The built-in games that have been moved into, numbered as they are met.
#[derive(Default)]
struct Guests {
    trees: Vec<(Arc<AnyGameGraph>, String, Lease)>,
    by_key: HashMap<Vec<u8>, usize>,
    by_text: HashMap<String, usize>,
}

/// What gives the keys of a tree their meaning. The trees of one sum share it.
pub struct Keys {
    numbers: Interner,
    guests: Mutex<Guests>,
}

impl Keys {
    pub fn new(budget: &Budget) -> Self {
        Self { numbers: Interner::new(budget), guests: Mutex::default() }
    }
}

struct OwnTree {
    game: Own,
    hooks: Normalisation,
    simd: Simd,
    budget: Budget,
    keys: Arc<Keys>,
    idle: Mutex<Vec<(Lent, Listing)>>,
}

macro_rules! on_either {
    ($any:expr, $tree:ident => $work:expr) => {
        match &*$any {
            AnyGameGraph::Narrow($tree) => $work,
            AnyGameGraph::Wide($tree) => $work,
        }
    };
}

impl OwnTree {
    fn key(&self, bytes: &[u8]) -> Result<u128> {
        let mut own = [0; 16];
        if bytes.len() < 16 {
            own[..bytes.len()].copy_from_slice(bytes);
            own[15] = bytes.len() as u8;
            return Ok(u128::from_le_bytes(own));
        }

        Ok(NUMBERED
            | (bytes.len() as u128) << 64
            | u128::from(self.keys.numbers.intern(&Vec::from_iter(bytes.chunks(8).map(word)))?))
    }

    fn with_bytes<T>(&self, key: u128, read: impl FnOnce(&[u8]) -> T) -> T {
        if key < NUMBERED {
            return read(&key.to_le_bytes()[..(key >> 120) as usize]);
        }
        let bytes = self
            .keys
            .numbers
            .read(key as u64, |words| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())));
        read(&bytes[..(key >> 64) as u32 as usize])
    }

    /// The tree of a built-in game that a key belongs to, its number, and its own key.
    fn guest(&self, key: u128) -> Option<(Arc<AnyGameGraph>, usize, u128)> {
        let read = |words: &[u64]| (words[0] as usize, u128::from(words[1]) | u128::from(words[2]) << 64);
        let (number, own) = (key >= GUEST).then(|| self.keys.numbers.read(key as u64, read))?;
        Some((self.guests().trees[number].0.clone(), number, own))
    }

    fn guests(&self) -> MutexGuard<'_, Guests> {
        self.keys.guests.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Our key for a key of the guest with this number.
    fn wrap(&self, number: usize, key: u128) -> Result<u128> {
        Ok(GUEST | u128::from(self.keys.numbers.intern(&[number as u64, key as u64, (key >> 64) as u64])?))
    }

    /// The number of the guest that is written so.
    fn admit(
        &self,
        guests: &mut Guests,
        text: &str,
        game: impl FnOnce() -> Result<Arc<dyn Game>>,
    ) -> Result<usize> {
        if !guests.by_text.contains_key(text) {
            // Each keeps a few kilobytes of its own.
            let lease = self.budget.lease((16 << 10) + 3 * text.len())?;
            let tree = game()?.rules(&self.budget)?.tree(self.hooks, self.simd, &self.budget)?;
            guests.by_text.insert(text.into(), guests.trees.len());
            guests.trees.push((Arc::new(tree), text.into(), lease));
        }
        Ok(guests.by_text[text])
    }

    /// The tree and the number of the guest whose call is at the front of these words.
    fn take_guest(&self, words: &mut &[u64]) -> Result<(Arc<AnyGameGraph>, usize)> {
        let text = String::from_utf8(take_bytes(words)?).map_err(|_| no_position())?;
        let game = || {
            let term = grundy_lang::position(&text, &self.budget)?.0.pop().ok_or_else(no_position)?;
            (self.game.file.pool.program.registry.build)(&term.call)
        };
        let number = self.admit(&mut self.guests(), &text, game)?;
        Ok((self.guests().trees[number].0.clone(), number))
    }

    /// Gives each option that a guest lists, as its nimber and our keys for its parts.
    fn relay<K: Key>(
        &self,
        number: usize,
        list: impl FnOnce(&mut Options<K>) -> Result<()>,
        mut each: impl FnMut(u32, &[u128]) -> Result<()>,
    ) -> Result<()> {
        let mut options = Options::new(&self.budget);
        list(&mut options)?;
        let wrap = |key: K| self.wrap(number, key.into());
        options.gathered()?.0.into_iter().try_for_each(|(nimber, parts)| {
            each(nimber, &parts.into_iter().map(wrap).collect::<Result<Vec<_>>>()?)
        })
    }

    fn add_guest(&self, machine: &Lent, call: &[u8], out: &mut Options<u128>) -> Result<()> {
        let mut guests = self.guests();
        if !guests.by_key.contains_key(call) {
            let text = machine.show(At::Key(call))?.to_string();
            let number = self.admit(&mut guests, &text, || built_in(machine, call))?;
            guests.by_key.insert(call.into(), number);
        }
        let (number, tree) = (guests.by_key[call], guests.trees[guests.by_key[call]].0.clone());
        drop(guests);
        on_either!(tree, tree => self.relay(number, |own| tree.start(true, own), |nimber, parts| add(out, nimber, parts)))
    }

    /// Lends a machine, and a listing to fill. The plain method has only the interpreter.
    fn with_machine<T>(&self, work: impl FnOnce(&Lent, &mut Listing) -> Result<T>) -> Result<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = idle().pop();
        let (machine, mut listing) = match kept {
            Some(kept) => kept,
            None => (
                self.game.machine(self.hooks != Normalisation::None, &self.budget)?,
                Listing::new(&self.budget),
            ),
        };
        let result = work(&machine, &mut listing);
        idle().push((machine, listing));
        result
    }

    fn list(&self, key: &[u8], out: &mut Options<u128>) -> Result<()> {
        self.with_machine(|machine, listing| {
            // A win is as good as a move that ends the game.
            if listing.fill(machine, key, usize::MAX)? == Some(true) {
                out.open(0)?;
            }
            for index in 0..listing.len() {
                out.open(0)?;
                for (part, copies) in listing.option(index) {
                    let game = Reader::new(part).number();
                    if (copies > 1 || listing.option(index).len() > 1)
                        && game != FOREIGN
                        && machine.program().analysis.has_verdicts(game as usize)
                    {
                        let (from, part) = (machine.show(At::Key(key))?, machine.show(At::Key(part))?);
                        return Err(Error::no_value(
                            &part,
                            &format!("in a sum, as it is in an option of {from}"),
                        ));
                    }
                    let copies = if self.hooks == Normalisation::All { copies % 2 } else { copies };
                    if copies > MAX_COPIES {
                        return Err(Error::budget(format!(
                            "an option that is searched whole has at most {MAX_COPIES} copies of a part"
                        )));
                    }
                    (0..copies).try_for_each(|_| {
                        if game == FOREIGN {
                            self.add_guest(machine, part, out)
                        } else {
                            out.add_part(self.key(part)?)
                        }
                    })?;
                }
            }
            Ok(())
        })
    }
}

fn word(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

fn put_bytes(bytes: &[u8], words: &mut Vec<u64>) {
    words.extend([bytes.len() as u64].into_iter().chain(bytes.chunks(8).map(word)));
}

pub fn take_bytes(words: &mut &[u64]) -> Result<Vec<u8>> {
    let len = *words.split_off_first().ok_or_else(no_position)? as usize;
    let own = words.split_off(..len.div_ceil(8)).ok_or_else(no_position)?;
    Ok(own.iter().flat_map(|word| word.to_le_bytes()).take(len).collect())
}

fn add(out: &mut Options<u128>, nimber: u32, parts: &[u128]) -> Result<()> {
    out.add_nimber(nimber);
    parts.iter().try_for_each(|&part| out.add_part(part))
}

impl GameGraph<u128> for OwnTree {
    fn start(&self, _: bool, out: &mut Options<u128>) -> Result<()> {
        out.open(0).and_then(|()| out.add_part(self.key(&self.game.key)?))
    }

    fn first_moves(&self, out: &mut Options<u128>) -> Result<()> {
        self.list(&self.game.key, out)
    }

    fn expand(&self, key: u128, out: &mut Options<u128>) -> Result<()> {
        let Some((tree, number, own)) = self.guest(key) else {
            return self.with_bytes(key, |bytes| self.list(bytes, out));
        };
        let each = |nimber, parts: &[u128]| out.open(0).and_then(|()| add(out, nimber, parts));
        on_either!(tree, tree => self.relay(number, |options| tree.expand(Key::from_bits(own), options), each))
    }

    /// Positions that another tree shares are not evicted, and nor are those of the guests.
    fn interners<'a>(&'a self, all: &mut Vec<&'a Interner>) {
        all.extend((Arc::strong_count(&self.keys) == 1).then_some(&self.keys.numbers));
    }

    fn keep(&self, key: u128) -> Option<usize> {
        if self.is_numbered(key) { self.keys.numbers.keep(key as u64) } else { Some(0) }
    }

    fn is_numbered(&self, key: u128) -> bool {
        key >= NUMBERED
    }

    fn efforts(&self, _: &[u128], efforts: &mut [f32]) {
        efforts.fill(1.0);
    }

    /// A fault is met again when the position is expanded.
    fn height(&self, key: u128) -> Height {
        if let Some((tree, _, own)) = self.guest(key) {
            return on_either!(tree, tree => tree.height(Key::from_bits(own)));
        }
        let is_end = self.with_bytes(key, |bytes| {
            self.with_machine(|machine, listing| {
                Ok(listing.fill(machine, bytes, 1)?.is_none() && listing.len() == 0)
            })
        });
        if is_end == Ok(true) { Height::Zero } else { Height::More }
    }

    /// The words are the length of the key and its bytes. For a guest they are 0, its call in the same form, and its own.
    fn export(&self, key: u128, words: &mut Vec<u64>) -> bool {
        let Some((tree, number, own)) = self.guest(key) else {
            self.with_bytes(key, |bytes| put_bytes(bytes, words));
            return true;
        };
        words.push(0);
        put_bytes(self.guests().trees[number].1.as_bytes(), words);
        on_either!(tree, tree => tree.export(Key::from_bits(own), words))
    }

    fn import(&self, mut words: &[u64]) -> Result<u128> {
        let bytes = take_bytes(&mut words)?;
        if !bytes.is_empty() {
            return self.key(&bytes);
        }
        let (tree, number) = self.take_guest(&mut words)?;
        let own = match &*tree {
            AnyGameGraph::Narrow(tree) => tree.import(words)?.into(),
            AnyGameGraph::Wide(tree) => tree.import(words)?,
        };
        self.wrap(number, own)
    }

    fn restore(&self, words: &[u64], out: &mut Options<u128>) -> Result<bool> {
        if cells::is_a_part(words) {
            return Ok(false);
        }
        let Some(mut own) = words.strip_prefix(&[0]) else {
            return out.open(0).and_then(|()| out.add_part(self.import(words)?)).map(|()| true);
        };
        let ((tree, number), mut is_known) = (self.take_guest(&mut own)?, false);
        let each = |nimber, parts: &[u128]| {
            is_known = true;
            out.open(0).and_then(|()| add(out, nimber, parts))
        };
        on_either!(tree, tree => self.relay(number, |options| tree.restore(own, options).map(drop), each))?;
        Ok(is_known)
    }

    fn show(&self, key: u128) -> String {
        match self.guest(key) {
            Some((tree, _, own)) => on_either!(tree, tree => tree.show(Key::from_bits(own))),
            None => self
                .with_bytes(key, |bytes| self.with_machine(|machine, _| machine.show(At::Key(bytes))))
                .map_or("...".into(), |call| call.to_string()),
        }
    }
}
