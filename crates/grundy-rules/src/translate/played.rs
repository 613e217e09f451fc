//! The games of a translation as their rules play them: the data for the learner, and the test of the translation.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use grundy_core::{Budget, Convention, Data, Error, ErrorKind, Result, SolveContext, Sum};
use grundy_prove::{Games, Parts};
use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use super::Translation;
use super::shapes::Shape;
use crate::game::Own;
use crate::interpret::{Term, Value, Vm};
use crate::key;
use crate::listing::Listing;
use crate::machine::Instance;
use crate::memo::{Memo, Stop};

/// The steps of the interpreter on one position that is compared.
const LISTING_STEPS: isize = 1 << 18;

/// The keys that are made at a time.
const BATCH: usize = 1 << 10;

/// The copies of each part of an option, by its game and its arguments.
type Meaning = BTreeMap<(usize, String), u64>;

pub struct Played<'a> {
    translation: &'a Translation,
    context: &'a SolveContext<'a>,
    /// By the file, the instance, and whether outcomes are enough.
    memos: HashMap<(usize, Arc<Instance>, bool), Memo>,
}

impl Shape {
    fn arguments(&self, numbers: impl IntoIterator<Item = BigInt>) -> Vec<Value> {
        let numbers = &mut numbers.into_iter().map(Value::big);
        self.forms.iter().map(|form| form.value(numbers)).collect()
    }

    /// The key of a position, with no argument left out.
    fn whole_key(&self, numbers: impl IntoIterator<Item = BigInt>, vm: &mut Vm) -> Result<Vec<u8>> {
        let mut key = Vec::new();
        key::put_number(self.function as i64, &mut key);
        self.arguments(numbers).iter().try_for_each(|argument| vm.pack(argument, &mut key, 0)).map(|()| key)
    }

    /// The instance that all its positions are in.
    fn instance(&self, budget: &Budget) -> Result<Arc<Instance>> {
        let own: Own = self.file.pool.lend(&Arc::default(), false, budget)?.with_vm(|vm| {
            self.whole_key(std::iter::repeat(BigInt::ZERO), vm).and_then(|key| self.file.own(vm, &key))
        })?;
        let fixed = own
            .instance
            .fixed
            .iter()
            .zip(&self.forms)
            .map(|(bytes, form)| bytes.clone().filter(|_| !form.is_open()));
        Ok(Arc::new(Instance { game: self.function, fixed: fixed.collect() }))
    }
}

/// A translation takes `True` for 1.
fn without_booleans(data: &mut Data) {
    match data {
        Data::Bool(truth) => *data = u8::from(*truth).into(),
        Data::List(items) | Data::Tuple(items) => items.iter_mut().for_each(without_booleans),
        _ => {}
    }
}

fn meaning(parts: impl Iterator<Item = (Vec<u8>, u64)>, vm: &mut Vm) -> Result<Meaning> {
    let mut meaning = Meaning::new();
    for (key, copies) in parts {
        let (game, arguments) = vm.arguments(&key);
        let mut arguments = vm.export(&Value::tuple(arguments))?;
        without_booleans(&mut arguments);
        let all = meaning.entry((game, arguments.to_string())).or_default();
        *all = all.saturating_add(copies);
    }
    Ok(meaning)
}

impl Translation {
    /// Its games, as their rules play them.
    pub fn played<'a>(&'a self, context: &'a SolveContext<'a>) -> impl Games {
        Played { translation: self, context, memos: HashMap::new() }
    }

    /// A position of its games, all of one file, in the notation.
    pub(crate) fn show(&self, parts: &Parts, budget: &Budget) -> Result<Sum> {
        self.shapes[0].file.pool.lend(&Arc::default(), false, budget)?.with_vm(|vm| {
            let term = |(copies, game, numbers): &(u64, usize, Vec<BigInt>)| {
                Ok(Term { copies: *copies, key: self.shapes[*game].whole_key(numbers.iter().cloned(), vm)? })
            };
            parts.iter().map(term).collect::<Result<Vec<_>>>().and_then(|terms| vm.show_sum(&terms))
        })
    }
}

impl Games for Played<'_> {
    fn values(
        &mut self,
        game: usize,
        (points, count): (&[u64], usize),
        outcomes: bool,
        budget: &Budget,
    ) -> Result<Vec<u32>> {
        let (shape, context) = (&self.translation.shapes[game], &SolveContext { budget, ..*self.context });
        let (instance, width) = (shape.instance(budget)?, points.len() / count.max(1));
        let convention = if self.translation.misere { Convention::Misere } else { Convention::Normal };
        let (machine, mut values) =
            (shape.file.pool.lend(&instance, shape.file.compiles, budget)?, Vec::with_capacity(count));
        let name = (Arc::as_ptr(&shape.file.pool).addr(), instance.clone(), outcomes);
        let mut memo =
            self.memos.remove(&name).map_or_else(|| Memo::new(convention, outcomes, budget), Ok)?;
        for first in (0..count).step_by(BATCH) {
            let keys = machine.with_vm(|vm| {
                let key = |place: usize| {
                    let numbers = &mut points[place * width..][..width]
                        .iter()
                        .map(|&number| Value::wide(number.into()));
                    let free = shape.forms.iter().zip(&instance.fixed).filter(|(_, fixed)| fixed.is_none());
                    let mut key = Vec::with_capacity(16);
                    key::put_number(shape.function as i64, &mut key);
                    free.into_iter()
                        .try_for_each(|(form, _)| vm.pack(&form.value(numbers), &mut key, 0))
                        .map(|()| key)
                };
                (first..count.min(first + BATCH)).map(key).collect::<Result<Vec<_>>>()
            })?;
            for key in keys {
                values.push(match memo.value(&key, &machine, &mut (), context) {
                    Ok(value) => value.try_into().expect("a value of a table"),
                    // The outcome of a sum whose parts cancel takes their values.
                    Err(Stop::Sums) if outcomes => {
                        return Ok(self
                            .values(game, (points, count), false, budget)?
                            .into_iter()
                            .map(|value| value.min(1))
                            .collect());
                    }
                    Err(Stop::Error(error)) => return Err(error),
                    Err(_) => {
                        return Err(Error::input(
                            "a position is a sum, and in misère play values do not add",
                        ));
                    }
                });
            }
        }
        self.memos.insert(name, memo);
        Ok(values)
    }

    fn agrees(
        &mut self,
        game: usize,
        point: &[BigUint],
        (wins, options): (bool, &[Parts]),
        budget: &Budget,
    ) -> Result<Option<bool>> {
        let (shapes, mut listing) = (&self.translation.shapes, Listing::new(budget));
        let instance = Arc::new(Instance { game: shapes[game].function, fixed: Vec::new() });
        let machine = shapes[game].file.pool.lend(&instance, false, budget)?;
        let key =
            machine.with_vm(|vm| shapes[game].whole_key(point.iter().cloned().map(BigInt::from), vm))?;
        let verdict =
            match machine.within_steps(&mut { LISTING_STEPS }, || listing.fill(&machine, &key, usize::MAX)) {
                Err(error) if error.kind() == ErrorKind::Input => return Ok(Some(false)),
                Err(_) => return budget.poll().map(|()| None),
                Ok(verdict) => verdict,
            };
        machine.with_vm(|vm| {
            let (mut played, mut translated) = (BTreeSet::new(), BTreeSet::new());
            for index in 0..listing.len() {
                played
                    .insert(meaning(listing.option(index).map(|(key, copies)| (key.to_vec(), copies)), vm)?);
            }
            for parts in options {
                let part = |(copies, game, numbers): &(u64, usize, Vec<BigInt>)| {
                    Ok((shapes[*game].whole_key(numbers.iter().cloned(), vm)?, *copies))
                };
                translated.insert(
                    parts
                        .iter()
                        .map(part)
                        .collect::<Result<Vec<_>>>()
                        .and_then(|parts| meaning(parts.into_iter(), vm))?,
                );
            }
            Ok(Some(played == translated && wins == (verdict == Some(true))))
        })
    }
}
