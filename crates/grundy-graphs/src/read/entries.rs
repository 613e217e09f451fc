//! From the entries of a matrix to edges or arcs.

use grundy_core::Result;

use super::input::Input;
use super::options::Entries;
use super::store::{Edges, List, tick};
use super::{At, check_edges, fault};
use crate::Direction;

/// An entry above 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// Its row and column.
    at: (usize, usize),
    line: usize,
    bits: u64,
}

impl Entry {
    fn value(&self) -> f64 {
        f64::from_bits(self.bits)
    }
}

pub struct Sparse<'a>(List<'a, Entry>);

impl<'a> Sparse<'a> {
    pub fn new(input: &Input<'a>) -> Self {
        Self(List::new(input.budget))
    }

    /// Adds to an entry. Its sign does not matter.
    pub fn add(&mut self, at: (usize, usize), value: f64, line: usize) -> Result<()> {
        check_edges(self.0.len() / 2).at(line)?;
        if value == 0.0 { Ok(()) } else { self.0.push(Entry { at, line, bits: value.abs().to_bits() }) }
    }

    /// A symmetric matrix gives each edge once.
    pub fn edges(self, input: &Input<'a>) -> Result<Edges<'a>> {
        let (options, entries, mut edges) = (input.options, self.0.sorted()?, Edges::new(input.budget));
        let undirected = options.kind.direction() == Direction::Edges;
        let sum = |at: (usize, usize)| {
            let from = &entries[entries.partition_point(|entry| entry.at < at)..];
            from.iter().take_while(|entry| entry.at == at).fold(0.0, |sum, entry| sum + entry.value())
        };
        for (step, same) in entries.chunk_by(|one, other| one.at == other.at).enumerate() {
            tick(input.budget, step)?;
            let Entry { at: (u, v), line, .. } = same[0];
            let entry: f64 = same.iter().map(Entry::value).sum();
            let mirror = if undirected { sum((v, u)) } else { 0.0 };
            if undirected && mirror != entry && options.direction != Some(Direction::Edges) {
                let (row, column) = (u + 1, v + 1);
                return Err(fault(line, format!(
                    "the matrix is not symmetric: row {row}, column {column} is {entry}, but row {column}, column {row} is {mirror}"
                ))
                .with_hint("directed=False joins two vertices if either entry does"));
            }
            if mirror > entry || mirror == entry && u > v {
                continue;
            }
            let copies = match options.entries {
                Some(Entries::Counts) if entry.fract() == 0.0 => entry as usize,
                Some(Entries::Counts) => {
                    return Err(fault(line, format!("the entry {entry} is not a count")));
                }
                None if entry > 1.0 && entry.fract() == 0.0 && !options.is_plain() => {
                    return Err(fault(
                        line,
                        format!("the entry {entry} may be the weight of one edge, or a count of edges"),
                    )
                    .with_hint("add entries=\"weights\" or entries=\"counts\""));
                }
                _ => 1,
            };
            check_edges(edges.len().saturating_add(copies))?;
            (0..copies).try_for_each(|_| edges.push((u, v)))?;
        }
        Ok(edges)
    }
}
