//! From a file's names and numbers to the vertices 0, 1, 2 and so on.

use std::collections::HashMap;

use grundy_core::{Data, Error, Result};
use unicode_normalization::UnicodeNormalization;

use super::{Parsed, fault, quoted};
use crate::names::Names;
use crate::{Direction, Graph};

/// A name takes far more memory than a number.
const MAX_NAMES: usize = 2_000_000;

/// The vertices that a file has named so far, in the order met.
#[derive(Default)]
pub struct Named(HashMap<String, usize>);

impl Named {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn vertex(&mut self, name: &str) -> Result<usize> {
        if let Some(&vertex) = self.0.get(name) {
            return Ok(vertex);
        } else if name.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Error::input(format!(
                "the name {} is not in UTF-8; save the file as UTF-8",
                quoted(name)
            )));
        } else if self.len() == MAX_NAMES {
            return Err(Error::input(format!("a file has at most {MAX_NAMES} named vertices")));
        }
        self.0.insert(name.to_owned(), self.len());
        Ok(self.len() - 1)
    }

    /// Two names that differ only in case, in a full stop or in how Unicode spells them. Symbols such as `a` and `A` may.
    pub fn lookalikes(&self) -> Option<[&str; 2]> {
        let plain = |name: &str| {
            let name: String = name.trim_end_matches('.').nfkc().collect();
            if name.chars().filter(|c| c.is_alphabetic()).count() > 2 { name.to_lowercase() } else { name }
        };
        let mut names: Vec<_> = self.0.iter().map(|(name, met)| (plain(name), met, &**name)).collect();
        names.sort_unstable();
        names.windows(2).find(|pair| pair[0].0 == pair[1].0).map(|pair| [pair[0].2, pair[1].2])
    }

    /// A name that reads as a number is one. If all do, the vertices are put in their order.
    pub fn finish(self, mut edges: Vec<(usize, usize)>, direction: Option<Direction>) -> Result<Parsed> {
        let number = |name: &str| name.parse::<i64>().ok().filter(|number| number.to_string() == name);
        let mut vertices: Vec<_> = self.0.into_iter().map(|(name, met)| (number(&name), met, name)).collect();
        let numbered = vertices.iter().all(|vertex| vertex.0.is_some());
        vertices.sort_unstable_by_key(|vertex| (vertex.0.filter(|_| numbered), vertex.1));
        let mut places = vec![0; vertices.len()];
        vertices.iter().enumerate().for_each(|(place, vertex)| places[vertex.1] = place);
        edges.iter_mut().for_each(|(u, v)| (*u, *v) = (places[*u], places[*v]));
        let labels = vertices.into_iter().map(|(number, _, name)| number.map_or(Data::Str(name), Data::from));
        Ok(Parsed {
            graph: Graph { order: places.len(), edges },
            names: Names::listed(labels.collect())?,
            direction,
        })
    }
}

/// The least and the greatest number of a vertex, each with a line that has it.
pub struct Span {
    pub least: (usize, usize),
    pub greatest: (usize, usize),
}

impl Default for Span {
    fn default() -> Self {
        Self { least: (usize::MAX, 0), greatest: (0, 0) }
    }
}

impl Span {
    pub fn add(&mut self, vertex: usize, line: usize) {
        self.least = self.least.min((vertex, line));
        self.greatest = self.greatest.max((vertex, line));
    }

    pub fn is_empty(&self) -> bool {
        self.least.1 == 0
    }

    /// Checks that all are among `order` numbers from `first`.
    pub fn check(&self, first: usize, order: usize) -> Result<()> {
        let outside = |end: &(usize, usize)| !self.is_empty() && !(first..first + order).contains(&end.0);
        [self.least, self.greatest].into_iter().find(outside).map_or(Ok(()), |(vertex, line)| {
            Err(fault(
                line,
                format!("there is no vertex {vertex}, as there are {order} and the first is {first}"),
            ))
        })
    }
}

/// Checks the number of edges that `line` declares. It may count an edge that is given twice as one.
pub fn check_count(edges: &[(usize, usize)], declared: usize, line: usize) -> Result<()> {
    let distinct = || {
        let mut edges: Vec<_> = edges.iter().map(|&(u, v)| (u.min(v), u.max(v))).collect();
        edges.sort_unstable();
        edges.dedup();
        edges.len()
    };
    if edges.len() == declared || edges.len() > declared && distinct() <= declared {
        return Ok(());
    }
    Err(fault(
        line,
        format!("the number of edges is given as {declared}, but the file lists {}", edges.len()),
    )
    .with_hint("if none is missing or extra, correct that line"))
}
