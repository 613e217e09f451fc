//! In a misère sum, replaces each small part by the first that was met with its canonical form.
//!
//! Games with one form can replace each other in any sum, so far fewer sums are left. A part is small if no play of it is
//! longer than `HEIGHT`. The first part with a form has just the options of that form, so no more is searched than the form has.
//! A replacement was worked out no later than the part itself, and any part after its options, so play still ends.
//!
//! Keys should mean the same in another run, which may resume this one or work beside it. So the first forms are found by a
//! seeded survey from the start, whatever the search has met by then.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::sync::{OnceLock, PoisonError, RwLock, RwLockWriteGuard};

use hashbrown::HashMap;

use super::factor::{Piece, Source, Terms};
use crate::{Budget, Effort, Form, Forms, Lease, Result};

const HEIGHT: u32 = 9;
/// The options that the survey may list, and that the search must list first.
const SURVEY: i64 = 20_000;
/// The options that may be listed to find forms, for each that the search lists.
const EARNED: i64 = 2;
/// A part is tried if its effort is at most so many times that of the hardest small part of the survey.
const REACH: f32 = 3.0;

/// About the bytes that are kept for a part, and the share of the budget that all may take.
const PART_BYTES: usize = 96;
const SHARE: usize = 16;

/// Some parts, and the nimber 0 or 1. The Nim heap 1 changes the misère value of any game by XOR 1.
type Replacement = (Vec<Piece>, u32);

#[derive(Clone, Copy)]
enum Size {
    Small {
        form: Form,
        height: u32,
    },
    /// Some play is longer than this.
    Over(u32),
}

struct Known {
    forms: Forms,
    sizes: HashMap<Piece, Size>,
    replacements: HashMap<Form, Replacement>,
    /// The greatest effort of a small part.
    effort: f32,
    lease: Lease,
    budget: Budget,
}

pub struct SmallParts {
    known: RwLock<Known>,
    /// The options that may yet be listed to find forms. The search earns them by listing its own.
    credit: AtomicI64,
    /// No part of more effort is tried. It is set by the survey.
    most_effort: OnceLock<f32>,
}

impl SmallParts {
    pub fn new(budget: &Budget) -> Self {
        let known = Known {
            forms: Forms::with_effort(Effort::uncounted(budget)),
            sizes: HashMap::new(),
            replacements: HashMap::from([(Forms::ZERO, Replacement::default())]),
            effort: 0.0,
            lease: budget.empty_lease(),
            budget: budget.clone(),
        };
        Self { known: RwLock::new(known), credit: 0.into(), most_effort: OnceLock::new() }
    }

    fn known(&self) -> RwLockWriteGuard<'_, Known> {
        self.known.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes note that the search has listed so many options of sums. An easy search never gets as far as the survey.
    pub fn earn(&self, options: usize, terms: &Terms) {
        if self.credit.fetch_add(EARNED * options as i64, Relaxed) >= SURVEY {
            self.survey(terms);
        }
    }

    pub fn survey(&self, terms: &Terms) {
        self.most_effort.get_or_init(|| {
            let known = &mut *self.known();
            // A fault is met again by the search, if that needs the position.
            let _ = known.survey(terms);
            self.credit.store(SURVEY, Relaxed);
            known.effort * REACH
        });
    }

    /// Appends the replacement of a part and gives its nimber, if it is small. Unless `may_expand` is set, that must be known already.
    pub fn replace(
        &self,
        piece: &Piece,
        may_expand: bool,
        terms: &Terms,
        sum: &mut Vec<Piece>,
    ) -> Option<u32> {
        let most_effort = *self.most_effort.get()?;
        let known = self.known.read().unwrap_or_else(PoisonError::into_inner);
        if known.settled(piece, HEIGHT).is_some() {
            return known.replace(piece, sum);
        }
        drop(known);
        if !may_expand || self.credit.load(Relaxed) <= 0 || terms.of(piece).effort(piece) > most_effort {
            return None;
        }
        let known = &mut *self.known();
        known.size(piece, HEIGHT, terms, &self.credit).ok()?;
        known.replace(piece, sum)
    }

    /// Keeps every replacement from eviction.
    pub fn keep(&self, terms: &Terms) {
        let known = self.known();
        let pieces = known.replacements.values().flat_map(|replacement| &replacement.0);
        pieces.for_each(|piece| _ = terms.of(piece).keep(piece));
    }
}

impl Known {
    fn replace(&self, piece: &Piece, sum: &mut Vec<Piece>) -> Option<u32> {
        let Size::Small { form, .. } = self.sizes.get(piece)? else { return None };
        let (pieces, nimber) = &self.replacements[form];
        sum.extend_from_slice(pieces);
        Some(*nimber)
    }

    /// The size of a part, if that tells whether some play is longer than `most`.
    fn settled(&self, piece: &Piece, most: u32) -> Option<Size> {
        self.sizes.get(piece).copied().filter(|&size| !matches!(size, Size::Over(height) if height < most))
    }

    /// Plays at random, and works back from the end of each play.
    fn survey(&mut self, terms: &Terms) -> Result<()> {
        let (credit, mut rng) = (AtomicI64::new(SURVEY), fastrand::Rng::with_seed(1));
        let start = terms.opening(None, &self.budget)?;
        while credit.fetch_sub(1, Relaxed) > 0 {
            let (mut sum, mut played) = (start.clone(), Vec::new());
            while !sum.is_empty() && credit.load(Relaxed) > 0 {
                let piece = sum.swap_remove(rng.usize(..sum.len()));
                sum.extend(rng.choice(self.options(&piece, terms, &credit)?).unwrap_or_default());
                played.push(piece);
            }
            for piece in played.iter().rev() {
                self.size(piece, HEIGHT, terms, &credit)?;
            }
        }
        Ok(())
    }

    fn options(&self, piece: &Piece, terms: &Terms, credit: &AtomicI64) -> Result<Vec<Vec<Piece>>> {
        let (mut options, mut lease) = (Vec::new(), self.budget.empty_lease());
        terms.of(piece).list(Source::Part(piece), piece[0], &self.budget, &mut |parts| {
            lease.grow(64 + size_of_val(parts)).map(|()| options.push(parts.to_vec()))
        })?;
        credit.fetch_sub(1 + options.len() as i64, Relaxed);
        Ok(options)
    }

    /// Finds the form and the height of a part, if no play is longer than `most` and there is credit enough.
    fn size(&mut self, piece: &Piece, most: u32, terms: &Terms, credit: &AtomicI64) -> Result<Option<Size>> {
        if let Some(size) = self.settled(piece, most) {
            return Ok(Some(size));
        }
        if credit.load(Relaxed) <= 0 || self.lease.bytes() + self.forms.bytes() > self.budget.memory() / SHARE
        {
            return Ok(None);
        }
        self.lease.grow(PART_BYTES)?;
        let (options, mut forms, mut height) = (self.options(piece, terms, credit)?, Vec::new(), 0);
        let mut is_small = most > 0 || options.is_empty();
        for parts in &options {
            let mut length = 1;
            for part in parts {
                if is_small {
                    match self.size(part, most - length, terms, credit)? {
                        Some(Size::Small { height, .. }) if length + height <= most => length += height,
                        Some(_) => is_small = false,
                        None => return Ok(None),
                    }
                }
            }
            height = height.max(length);
        }
        if !is_small {
            return Ok(Some(*self.sizes.entry(*piece).insert(Size::Over(most)).get()));
        }
        for parts in &options {
            forms.push(parts.iter().try_fold(Forms::ZERO, |sum, part| match self.sizes[part] {
                Size::Small { form, .. } => self.sum(sum, form),
                Size::Over(_) => unreachable!("a part of a small part is small"),
            })?);
        }
        let form = self.forms.with_options(forms)?;
        if !self.replacements.contains_key(&form) {
            let one = self.forms.with_options(vec![Forms::ZERO])?;
            self.replacements.insert(form, if form == one { (Vec::new(), 1) } else { (vec![*piece], 0) });
            self.replacements.entry(one).or_insert((Vec::new(), 1));
            self.sum(form, one)?;
        }
        self.effort = self.effort.max(terms.of(piece).effort(piece));
        Ok(Some(*self.sizes.entry(*piece).insert(Size::Small { form, height }).get()))
    }

    /// A form that is first met as a sum is replaced by that sum.
    fn sum(&mut self, a: Form, b: Form) -> Result<Form> {
        let form = self.forms.sum(a, b)?;
        if !self.replacements.contains_key(&form) {
            let ((first, x), (second, y)) = (&self.replacements[&a], &self.replacements[&b]);
            self.replacements.insert(form, ([&first[..], second].concat(), x ^ y));
        }
        Ok(form)
    }
}
