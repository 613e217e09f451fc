//! The tree of a sum that is taken whole. A key is the number of a sorted list of parts.

use super::Share;
use super::factor::{Piece, Source, Terms};
use super::small_parts::SmallParts;
use crate::{Budget, GameGraph, Height, Interner, Options, Result, counted, no_position, take_counted};

pub struct Product {
    pub terms: Terms,
    pub sums: Interner,
    pub small_parts: Option<SmallParts>,
    pub shortcuts: bool,
    pub misere: bool,
}

impl Product {
    fn pieces(&self, key: u64) -> Vec<Piece> {
        self.sums.read(key, |words| words.as_chunks().0.to_vec())
    }

    /// Appends what small parts are replaced by, or else the part itself. Gives their nimber.
    fn replace(&self, pieces: &[Piece], may_expand: bool, sum: &mut Vec<Piece>) -> u32 {
        let small =
            |piece, sum: &mut _| self.small_parts.as_ref()?.replace(piece, may_expand, &self.terms, sum);
        pieces.iter().fold(0, |nimber, piece| {
            nimber
                ^ small(piece, sum).unwrap_or_else(|| {
                    sum.push(*piece);
                    0
                })
        })
    }

    /// Adds the option that is the sum of a nimber and `kept`, which is already simplified, and `new`.
    fn add(
        &self,
        (mut nimber, kept): (u32, &[Piece]),
        new: &[Piece],
        sum: &mut Vec<Piece>,
        out: &mut Options<u64>,
    ) -> Result<()> {
        sum.clear();
        sum.extend_from_slice(kept);
        // A part that is alone gains little from its form.
        let small_parts = self.small_parts.as_ref().filter(|_| kept.len() + new.len() > 1);
        for piece in new {
            if let Some(more) = small_parts.and_then(|small| small.replace(piece, true, &self.terms, sum)) {
                nimber ^= more;
                continue;
            }
            match if self.shortcuts { self.terms.of(piece).height(piece) } else { Height::More } {
                Height::Zero => {}
                Height::One if self.misere => nimber ^= 1,
                Height::One | Height::More => sum.push(*piece),
            }
        }
        sum.sort_unstable();
        out.open(nimber)?;
        out.add_part(self.sums.intern(sum.as_flattened())?)
    }

    /// The parts of a stored sum, if each is known to its factor.
    fn restored(&self, mut words: &[u64], budget: &Budget) -> Result<Option<Vec<Piece>>> {
        let mut sum = Vec::new();
        while let Some(&index) = words.split_off_first() {
            let ((factor, _), mut is_known) =
                (self.terms.0.get(index as usize).ok_or_else(no_position)?, false);
            factor.list(Source::Stored(take_counted(&mut words)?), index, budget, &mut |pieces| {
                is_known = true;
                sum.extend_from_slice(pieces);
                Ok(())
            })?;
            if !is_known {
                return Ok(None);
            }
        }
        Ok(Some(sum))
    }
}

impl GameGraph<u64> for Product {
    fn start(&self, _reduce: bool, out: &mut Options<u64>) -> Result<()> {
        self.add((0, &[]), &self.terms.opening(None, out.budget())?, &mut Vec::new(), out)
    }

    fn first_moves(&self, out: &mut Options<u64>) -> Result<()> {
        let (budget, mut sum) = (out.budget().clone(), Vec::new());
        for (index, &(_, Share { twin, label, .. })) in self.terms.0.iter().enumerate() {
            let rest = self.terms.opening(Some(index), &budget)?;
            self.terms.0[twin].0.list(Source::FirstMoves, label as u64, &budget, &mut |new| {
                self.add((0, &[]), &[&rest, new].concat(), &mut sum, out)
            })?;
        }
        Ok(())
    }

    fn expand(&self, key: u64, out: &mut Options<u64>) -> Result<()> {
        let (pieces, budget, mut sum) = (self.pieces(key), out.budget().clone(), Vec::new());
        let (mut kept, mut sums) = (Vec::new(), 0);
        for (place, piece) in pieces.iter().enumerate() {
            // Equal parts have equal options.
            if place == 0 || pieces[place - 1] != *piece {
                kept.clear();
                let nimber = self.replace(&pieces[..place], false, &mut kept)
                    ^ self.replace(&pieces[place + 1..], false, &mut kept);
                self.terms.of(piece).list(Source::Part(piece), piece[0], &budget, &mut |new| {
                    sums += usize::from(kept.len() + new.len() > 1);
                    self.add((nimber, &kept), new, &mut sum, out)
                })?;
            }
        }
        self.small_parts.iter().for_each(|small_parts| small_parts.earn(sums, &self.terms));
        if self.misere && out.nimbers().is_empty() { out.open(0) } else { Ok(()) }
    }

    fn interners<'a>(&'a self, all: &mut Vec<&'a Interner>) {
        all.push(&self.sums);
        self.terms.0.iter().for_each(|(factor, _)| factor.interners(all));
    }

    fn keep(&self, key: u64) -> Option<usize> {
        let own = self.sums.keep(key)?;
        self.pieces(key).iter().try_fold(own, |bytes, piece| Some(bytes + self.terms.of(piece).keep(piece)?))
    }

    fn keep_own(&self) {
        self.small_parts.iter().for_each(|small_parts| small_parts.keep(&self.terms));
    }

    fn is_numbered(&self, _: u64) -> bool {
        true
    }

    fn efforts(&self, keys: &[u64], efforts: &mut [f32]) {
        let effort =
            |words: &[u64]| words.as_chunks().0.iter().map(|piece| self.terms.of(piece).effort(piece)).sum();
        keys.iter().zip(efforts).for_each(|(&key, slot)| *slot = self.sums.read(key, effort));
    }

    fn height(&self, key: u64) -> Height {
        let pieces = self.pieces(key);
        let mut live = pieces
            .iter()
            .map(|piece| self.terms.of(piece).height(piece))
            .filter(|&height| height != Height::Zero);
        match (live.next(), live.next()) {
            (None, _) if self.misere => Height::One,
            (None, _) => Height::Zero,
            (Some(height), None) if !self.misere => height,
            _ => Height::More,
        }
    }

    fn show(&self, key: u64) -> String {
        let parts: Vec<String> =
            self.pieces(key).iter().map(|piece| self.terms.of(piece).show(piece)).collect();
        if parts.is_empty() { "0".into() } else { parts.join(" + ") }
    }

    /// Numbered parts are in the order in which they were met, so the words are sorted afresh.
    fn export(&self, key: u64, words: &mut Vec<u64>) -> bool {
        let (pieces, first) = (self.pieces(key), words.len());
        let mut spans = Vec::with_capacity(pieces.len());
        for piece in &pieces {
            let start = words.len();
            words.push(piece[0]);
            if !counted(words, |words| self.terms.of(piece).export(piece, words)) {
                return false;
            }
            spans.push(start..words.len());
        }
        if !spans.is_sorted_by_key(|span| &words[span.clone()]) {
            let end = words.len();
            spans.sort_unstable_by_key(|span| &words[span.clone()]);
            spans.into_iter().for_each(|span| words.extend_from_within(span));
            words.drain(first..end);
        }
        true
    }

    fn import(&self, mut words: &[u64]) -> Result<u64> {
        let mut sum = Vec::new();
        while let Some(&index) = words.split_off_first() {
            let (factor, _) = self.terms.0.get(index as usize).ok_or_else(no_position)?;
            sum.push(factor.import(index, take_counted(&mut words)?)?);
        }
        sum.sort_unstable();
        self.sums.intern(sum.as_flattened())
    }

    fn restore(&self, words: &[u64], out: &mut Options<u64>) -> Result<bool> {
        let Some(sum) = self.restored(words, out.budget())? else { return Ok(false) };
        let (mut kept, is_sum) = (Vec::new(), sum.len() > 1);
        self.small_parts.iter().filter(|_| is_sum).for_each(|small_parts| small_parts.survey(&self.terms));
        let nimber = if is_sum { self.replace(&sum, false, &mut kept) } else { 0 };
        self.add((nimber, if is_sum { &kept } else { &sum }), &[], &mut Vec::new(), out).map(|()| true)
    }

    fn locate(&self, words: &[u64], out: &mut Options<u64>) -> Result<bool> {
        let Some(sum) = self.restored(words, out.budget())? else { return Ok(false) };
        self.add((0, &[]), &sum, &mut Vec::new(), out).map(|()| true)
    }
}
