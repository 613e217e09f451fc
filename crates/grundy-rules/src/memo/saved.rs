//! A memo's values in a checkpoint.
//!
//! ```text
//! a cell   value, 0, game, axes, a bit for each axis that is a boolean, each coordinate with its sign as the low bit
//! a key    value, 1 + its length, its bytes
//! ```

use std::sync::{Mutex, PoisonError};

use grundy_core::{Budget, Result, Saver};

use super::Memo;
use super::values::Room;
use crate::sink::{At, MAX_AXES, Tables};
use crate::ty::SMALL;

#[inline(never)]
pub fn save(at: At, value: u32, tables: &Tables, saver: &Mutex<Saver>) {
    let mut saver = saver.lock().unwrap_or_else(PoisonError::into_inner);
    saver.put(value.into());
    match at {
        At::Cell(table, words) => {
            let (game, axes, booleans) = tables.kind(table);
            [0, game as u64, axes as u64, booleans.into()].into_iter().for_each(|number| saver.put(number));
            words.iter().for_each(|word| saver.put((word << 1 ^ word >> 63) as u64));
        }
        At::Key(key) => {
            saver.put(1 + key.len() as u64);
            saver.bytes.extend_from_slice(key);
        }
    }
}

/// The next number, which is below `end`.
fn below(end: u64, record: &mut &[u8]) -> Result<u64> {
    Some(Saver::take(record)?).filter(|&number| number < end).ok_or_else(Saver::senseless)
}

impl Memo {
    /// Takes up the values in a stream, and saves its own there from now on.
    pub fn resume(&mut self, mut saver: Saver, tables: &Tables, budget: &Budget) -> Result<()> {
        while let Some(record) = saver.next_record()? {
            budget.poll()?;
            let mut record = &record[..];
            while !record.is_empty() {
                self.read_one(&mut record, tables, budget)?;
            }
        }
        self.saver = Some(Mutex::new(saver));
        Ok(())
    }

    fn read_one(&mut self, record: &mut &[u8], tables: &Tables, budget: &Budget) -> Result<()> {
        let value = below(1 << 30, record)? as u32;
        let values = self.values.get_mut().unwrap_or_else(PoisonError::into_inner);
        while value as usize >= values.bound {
            values.make(&Room::Value(values.bound), tables, budget)?;
        }
        if let Some(len) = Saver::take(record)?.checked_sub(1) {
            let key = Some(Saver::take_bytes(record, len)?).filter(|key| !key.is_empty());
            return self.restore_key(key.ok_or_else(Saver::senseless)?, value, budget);
        }
        let (game, axes) = (below(1 << 32, record)? as usize, below(MAX_AXES as u64 + 1, record)? as usize);
        let (booleans, mut words) = (below(1 << axes, record)? as u8, [0; MAX_AXES]);
        for word in &mut words[..axes] {
            let signed = below(2 * SMALL as u64, record)? as i64;
            *word = signed >> 1 ^ -(signed & 1);
        }
        let (Some(table), words) = (tables.number(game, axes, booleans), &words[..axes]) else {
            return Ok(());
        };
        let tally = &mut self.notes.tallies[table];
        if values.dense[table].index(words).is_some() {
            tally.inside += 1;
        } else if let Some(room) = values.room_for(table, words, tally, budget) {
            values.make(&room, tables, budget)?;
        }
        let dense = &values.dense[table];
        if let Some(index) = dense.index(words) {
            dense.set(index, value);
            return Ok(());
        }
        dense.spill();
        self.restore_key(tables.key(At::Cell(table, words), &mut Vec::new()), value, budget)
    }

    fn restore_key(&mut self, key: &[u8], value: u32, budget: &Budget) -> Result<()> {
        self.notes.largest = self.notes.largest.max(value);
        self.sparse().restore(key, value, budget)
    }
}
