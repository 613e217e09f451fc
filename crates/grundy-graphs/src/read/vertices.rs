//! From a file's names and numbers to the vertices 0, 1, 2 and so on.

use std::collections::HashMap;

use grundy_core::{Budget, Data, Error, Lease, Result};
use unicode_normalization::UnicodeNormalization;

use super::input::Input;
use super::store::{Edges, List, tick};
use super::{Parsed, fault, quoted};
use crate::names::Names;
use crate::{Direction, Kind};

/// A name takes far more memory than a number.
const MAX_NAMES: usize = 2_000_000;
const MAX_NAME: usize = 1 << 16;

/// The vertices that a file has named so far, in the order met.
pub struct Named<'a> {
    places: foldhash::HashMap<String, usize>,
    lease: Lease,
    budget: &'a Budget,
}

impl<'a> Named<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { places: Default::default(), lease: budget.empty_lease(), budget }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.places.contains_key(name)
    }

    /// The names, each with its place, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &str)> {
        self.places.iter().map(|(name, &place)| (place, &**name))
    }

    pub fn vertex(&mut self, name: &str) -> Result<usize> {
        if let Some(&vertex) = self.places.get(name) {
            return Ok(vertex);
        } else if name.len() > MAX_NAME {
            return Err(Error::input(format!("the name {} is longer than {MAX_NAME} bytes", quoted(name))));
        } else if name.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Error::input(format!(
                "the name {} is not in UTF-8; save the file as UTF-8",
                quoted(name)
            )));
        } else if self.len() == MAX_NAMES {
            return Err(Error::input(format!("a file has at most {MAX_NAMES} named vertices")));
        }
        tick(self.budget, self.len())?;
        // A name ends up as a label, and as its text in a table that may be half empty.
        self.lease.grow(3 * name.len() + 200)?;
        self.places.insert(name.to_owned(), self.len());
        Ok(self.len() - 1)
    }

    /// Two names that differ only in case, in punctuation, in leading zeros or in how Unicode spells them. Symbols
    /// such as `a` and `A` may.
    pub fn lookalikes(&self) -> Result<Option<[&str; 2]>> {
        let plain = |name: &str| {
            let name: String = unquoted(name).trim_end_matches(['.', ',', ';', ':']).nfkc().collect();
            match name.parse::<u64>() {
                Ok(number) => number.to_string(),
                _ if name.chars().filter(|c| c.is_alphabetic()).count() > 2 => name.to_lowercase(),
                _ => name.replace(", ", ","),
            }
        };
        let names =
            List::of(self.iter().map(|(met, name)| (plain(name), met, name)), self.budget)?.sorted()?;
        Ok(names.windows(2).find(|pair| pair[0].0 == pair[1].0).map(|pair| [pair[0].2, pair[1].2]))
    }

    /// Takes off the single quotes that Python prints, unless two names would then be one.
    pub fn unquote(&mut self) -> Result<()> {
        let quoted = self.places.keys().filter(|name| unquoted(name) != *name);
        for (step, name) in List::of(quoted.cloned(), self.budget)?.sorted()?.iter().enumerate() {
            tick(self.budget, step)?;
            if !self.contains(unquoted(name)) {
                let place = self.places.remove(name).expect("a name");
                self.places.insert(unquoted(name).into(), place);
            }
        }
        Ok(())
    }

    /// A name that reads as a number is one. If all do, the vertices are put in their order.
    pub fn finish(self, mut edges: Edges, direction: Option<Direction>) -> Result<Parsed> {
        let number = |name: &str| name.parse::<i64>().ok().filter(|number| number.to_string() == name);
        let (order, numbered) = (self.len(), self.places.keys().all(|name| number(name).is_some()));
        let vertices =
            self.places.into_iter().map(|(name, met)| (number(&name).filter(|_| numbered), met, name));
        let (vertices, _room) = List::of(vertices, self.budget)?.sorted()?.finish()?;
        let (mut places, mut labels, mut texts) =
            (vec![0; order], Vec::with_capacity(order), HashMap::with_capacity(order));
        for (place, (_, met, name)) in vertices.into_iter().enumerate() {
            tick(self.budget, place)?;
            places[met] = place;
            labels.push(number(&name).map_or(Data::Str(name), Data::from));
            texts.insert(labels[place].to_string(), place);
        }
        edges.rename(|vertex| places[vertex])?;
        Ok(Parsed::new(order, edges, Names::Listed(labels, texts), direction)?.holding(self.lease))
    }
}

fn unquoted(name: &str) -> &str {
    name.strip_prefix('\'').and_then(|name| name.strip_suffix('\'')).unwrap_or(name)
}

/// The vertices of a format that declares each, perhaps after an edge has mentioned it.
pub struct Nodes<'a> {
    named: Named<'a>,
    /// For each vertex, the line that first mentions it, until it is declared.
    undeclared: Vec<Option<usize>>,
}

impl<'a> Nodes<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { named: Named::new(budget), undeclared: Vec::new() }
    }

    pub fn mention(&mut self, id: &str, line: usize) -> Result<usize> {
        let vertex = self.named.vertex(id)?;
        if vertex == self.undeclared.len() {
            self.undeclared.push(Some(line));
        }
        Ok(vertex)
    }

    pub fn declare(&mut self, id: &str) -> Result<usize> {
        let vertex = self.mention(id, 0)?;
        let was_new = self.undeclared[vertex].take();
        was_new.map(|_| vertex).ok_or_else(|| Error::input("an earlier node has the same id"))
    }

    pub fn finish(self) -> Result<Named<'a>> {
        let missing = self.undeclared.iter().position(Option::is_some);
        let found = self.named.iter().find(|named| Some(named.0) == missing);
        match found {
            None => Ok(self.named),
            Some((vertex, id)) => Err(fault(
                self.undeclared[vertex].expect("a line"),
                format!("an edge ends at {}, but no node has that id", quoted(id)),
            )),
        }
    }
}

/// The labels as names, if each of `order` vertices has one and no two are alike. Each comes with its vertex.
pub fn labelled<'a, T: AsRef<str> + Ord>(
    labels: List<(usize, T)>,
    order: usize,
    budget: &'a Budget,
) -> Result<Option<Named<'a>>> {
    let mut named = Named::new(budget);
    for (vertex, label) in labels.sorted()?.iter() {
        if named.vertex(label.as_ref())? != *vertex {
            return Ok(None);
        }
    }
    Ok((named.len() == order).then_some(named))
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
    #[inline]
    pub fn add(&mut self, vertex: usize, line: usize) {
        self.least = self.least.min((vertex, line));
        self.greatest = self.greatest.max((vertex, line));
    }

    pub fn is_empty(&self) -> bool {
        self.least.1 == 0
    }

    /// The graph of `order` vertices that count from `first`, if all are among them.
    pub fn finish(
        &self,
        (first, order): (usize, usize),
        mut edges: Edges,
        direction: Option<Direction>,
    ) -> Result<Parsed> {
        let outside = |end: &(usize, usize)| !self.is_empty() && !(first..first + order).contains(&end.0);
        if let Some((vertex, line)) = [self.least, self.greatest].into_iter().find(outside) {
            return Err(fault(
                line,
                format!("there is no vertex {vertex}, as there are {order} and the first is {first}"),
            ));
        }
        edges.rename(|vertex| vertex - first)?;
        Parsed::new(order, edges, Names::From(first), direction)
    }
}

/// Checks the number of edges that `line` declares. It may count as one an edge that is given twice, and then a game
/// that counts repeats gets the edge once.
pub fn check_count(edges: &mut Edges, declared: usize, line: usize, input: &Input) -> Result<()> {
    let listed = edges.len();
    let fits = match input.options.kind {
        _ if listed <= declared => listed == declared,
        Kind::Looped => edges.merge(Direction::Edges, |_| Some(0)).map(|()| edges.len() == declared)?,
        _ => {
            List::of(edges.iter().map(|&(u, v)| (u.min(v), u.max(v))), input.budget)?.distinct()?.len()
                <= declared
        }
    };
    if fits {
        return Ok(());
    }
    Err(fault(line, format!("the number of edges is given as {declared}, but the file lists {listed}"))
        .with_hint("remove any line that is not an edge; if none is missing or extra, correct the number"))
}
