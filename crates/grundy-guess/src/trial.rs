//! Holds candidates to the terms that they may see, and then to those that they may not.

use std::rc::Rc;

use crate::support::is_supported;
use crate::term::{Node, Term};
use crate::text::Writer;

/// The values that a sequence may list apart from its formula.
const MAX_EXCEPTIONS: usize = 40;

/// A point and its value. For outcomes that is 1 at a P-position, and otherwise 0.
pub type Row<'a> = (&'a [i64], i64);

/// A formula that has passed.
pub struct Formula {
    /// As an expression of Python.
    pub text: String,
    term: Node,
}

impl Formula {
    /// Whether it is right on one more row.
    pub fn holds(&self, row: &Row) -> bool {
        self.term.at(row.0) == Some(row.1)
    }
}

pub struct Trial<'a> {
    pub fitted: &'a [Row<'a>],
    unseen: &'a [Row<'a>],
    /// The unseen rows that have refuted a candidate. Its many rewordings fail there too, so these are tried first.
    refuters: Vec<&'a Row<'a>>,
    pub outcomes: bool,
    /// How many of the first rows may be exceptions. Only a sequence has any.
    pub lead: usize,
    writer: Writer<'a>,
    /// The shortest formula that has passed.
    pub best: Option<Formula>,
    /// Whether one has been dropped only for lack of support.
    pub lacked_support: bool,
}

impl<'a> Trial<'a> {
    pub fn new(names: &'a [&'a str], fitted: &'a [Row<'a>], unseen: &'a [Row<'a>], outcomes: bool) -> Self {
        let lead = if names.len() == 1 { fitted.len() / 2 } else { 0 };
        Self {
            fitted,
            unseen,
            refuters: Vec::new(),
            outcomes,
            lead,
            writer: Writer::new(names),
            best: None,
            lacked_support: false,
        }
    }

    pub fn names(&self) -> usize {
        self.fitted[0].0.len()
    }

    /// Whether no formula has passed, or only a long one.
    pub fn wants_better(&self) -> bool {
        self.best.as_ref().is_none_or(|best| best.text.len() > 50)
    }

    /// About so many of the fitted rows, past any likely exceptions: some of each value, some small ones, and a spread of all.
    pub fn sample(&self, size: usize) -> Vec<Row<'a>> {
        let rows = &self.fitted[(self.lead / 2).min(20)..];
        let mut order = Vec::from_iter(0..rows.len());
        order.sort_by_key(|&place| {
            (place as u32 + 1).wrapping_mul(0x9E37_79B1).rotate_left(15).wrapping_mul(0x85EB_CA6B)
        });
        let mut seen = hashbrown::HashMap::<i64, usize>::new();
        let mut rarest =
            Vec::from_iter(order.iter().map(|&place| {
                (*seen.entry(rows[place].1).and_modify(|count| *count += 1).or_default(), place)
            }));
        rarest.sort_by_key(|&(earlier, _)| earlier);
        let mut chosen = Vec::new();
        for place in
            rarest.iter().map(|pair| pair.1).take(size / 2).chain((0..rows.len()).take(size / 6)).chain(order)
        {
            if chosen.len() < size && !chosen.contains(&place) {
                chosen.push(place);
            }
        }
        chosen.into_iter().map(|place| rows[place]).collect()
    }

    /// Tries a candidate. If it does not pass, this gives a fitted row on which it fails, if there is one.
    pub fn offer(&mut self, term: &Node) -> Option<Row<'a>> {
        let is_wrong = |row: &&Row| term.at(row.0) != Some(row.1);
        let (early, late) = self.fitted.split_at(self.lead);
        if let Some(row) = late.iter().find(is_wrong) {
            return Some(*row);
        }
        let listed = Vec::from_iter(early.iter().filter(is_wrong));
        // Python evaluates the formula at an exception too.
        let guarded = listed.iter().rev().find(|row| term.at(row.0).is_none()).map(|row| row.0[0]);
        let whole = match (&listed[..], guarded) {
            ([], _) => term.clone(),
            (_, None) if listed.len() <= MAX_EXCEPTIONS => {
                Rc::new(Term::Except(listed.iter().map(|row| (row.0[0], row.1)).collect(), term.clone()))
            }
            ([only], Some(at)) => {
                use crate::term::{Op, binary, name, number};
                Rc::new(Term::If(binary(Op::Equal, &name(0), &number(at)), number(only.1), term.clone()))
            }
            _ => return listed.last().map(|row| **row),
        };
        let text = if self.outcomes { self.writer.outcome(&whole) } else { self.writer.value(&whole) };
        if self.best.as_ref().is_none_or(|best| text.len() < best.text.len()) {
            if self.refuters.iter().any(is_wrong) {
                return listed.last().map(|row| **row);
            } else if let Some(refuter) = self.unseen.iter().find(is_wrong) {
                self.refuters.push(refuter);
                return listed.last().map(|row| **row);
            }
            match is_supported(term, self.fitted.iter().chain(self.unseen)) {
                true => self.best = Some(Formula { text, term: whole }),
                false => self.lacked_support = true,
            }
        }
        None
    }
}
