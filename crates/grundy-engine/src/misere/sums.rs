//! Answers a misère sum of heaps from a verified quotient.
//!
//! The quotient is made for the sum: it has the heaps of every game in it, so no two quotients are mixed. It gives outcomes
//! only. But G has the misère value v exactly when G plus a Nim heap of v is a P-position, so one that has Nim heaps too gives values.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{
    Convention, Effort, Error, Heap, Labels, Outcome, ProductGame, ProofStatus, Result, Summand, Theorem,
    Value, brief, trim,
};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::quotient::{Element, IDENTITY, Monoid, NimHeaps, Quotient, Row};
use crate::context::QueryContext;
use crate::misere::whole::misere_whole;
use crate::moves::Found;
use crate::{Answer, Failure, How, Moves};

const QUOTIENT: Theorem = Theorem {
    id: "misere/quotient",
    statement: "A sum of heaps is a P-position exactly when the product of their elements is in the P-portion of a verified quotient.",
    status: ProofStatus::Proved,
};

const PERIOD: Theorem = Theorem {
    id: "misere/period",
    statement: "If the elements of the heaps pass Guy and Smith's test in one partial quotient, that is the full quotient and they repeat for ever.",
    status: ProofStatus::Period,
};

/// A sum of up to so many tokens is searched at once.
const SMALL: u32 = 32;

/// One of up to so many is searched for whatever a quotient does not soon give.
const MODEST: u32 = 56;

/// The search of a larger one is first tried in so many bytes.
const SHORT_SEARCH: usize = 1 << 24;

/// The steps that a quotient gets when there is another way or less at stake, and otherwise.
const BRIEF: u64 = 300_000_000;
const LONG: u64 = 20_000_000_000;

/// The largest Nim heaps that values are measured with, in the order tried.
const NIM_HEAPS: [usize; 4] = [3, 7, 15, 31];

/// A quotient with Nim heaps, and a row for each game.
struct Kept {
    quotient: Quotient,
    nim: Row,
    rows: Vec<Row>,
    /// The most steps that have failed to take it any further.
    failed: u64,
}

struct Sum<'a> {
    summands: &'a [Summand],
    /// For each summand that is there: its place, its heap, and its row.
    heaps: Vec<(usize, &'a dyn Heap, usize)>,
    /// The largest heap of each game. The largest of all is last, and only that may be left to a period.
    largest: Vec<&'a dyn Heap>,
    is_modest: bool,
    context: &'a QueryContext<'a>,
}

fn power(monoid: &Monoid, element: Element, copies: &BigUint) -> Element {
    (0..copies.bits()).rev().fold(IDENTITY, |half, bit| {
        monoid.product(monoid.product(half, half), if copies.bit(bit) { element } else { IDENTITY })
    })
}

impl Kept {
    fn with_labels<T>(&self, row: usize, work: impl FnOnce(&Labels) -> T) -> T {
        work(&Labels {
            of: &|heap| self.rows[row].element(heap, &self.quotient),
            cycle: self.rows[row].cycle,
        })
    }

    fn is_losing(&self, element: Element) -> bool {
        self.quotient.monoid.losing[element as usize]
    }

    fn plus_nim(&self, element: Element, heap: usize) -> Element {
        self.quotient.monoid.product(element, self.nim.element(heap, &self.quotient))
    }

    fn value(&self, element: Element) -> Option<Value> {
        (0..self.nim.generators.len())
            .find(|&heap| self.is_losing(self.plus_nim(element, heap)))
            .map(Value::new)
    }
}

impl<'a> Sum<'a> {
    /// If every summand is a heap, and the sum is not small.
    fn of(summands: &'a [Summand], context: &'a QueryContext<'a>) -> Option<Self> {
        let present = summands.iter().enumerate().filter(|(_, summand)| !summand.copies.is_zero());
        let heaps = present
            .map(|(place, summand)| Some((place, summand.game.heap()?)))
            .collect::<Option<Vec<_>>>()?;
        let tokens: BigUint = heaps.iter().map(|(place, heap)| heap.size() * &summands[*place].copies).sum();
        if tokens <= SMALL.into() {
            return None;
        }
        let mut by_law = BTreeMap::<String, &dyn Heap>::new();
        for &(_, heap) in &heaps {
            let largest = by_law.entry(heap.rules_name()).or_insert(heap);
            *largest = if heap.size() > largest.size() { heap } else { *largest };
        }
        let mut largest: Vec<_> = by_law.into_values().collect();
        largest.sort_by_key(|heap| heap.size());
        let rows: BTreeMap<_, _> =
            largest.iter().enumerate().map(|(row, heap)| (heap.rules_name(), row)).collect();
        let heaps = heaps.into_iter().map(|(place, heap)| (place, heap, rows[&heap.rules_name()])).collect();
        Some(Self { summands, heaps, largest, is_modest: tokens <= MODEST.into(), context })
    }

    /// Lends the quotient that has Nim heaps up to `nim`, or says how far it got in so many steps.
    fn with<T>(&self, nim: usize, steps: u64, work: impl FnOnce(&Kept) -> T) -> Result<Result<T, Error>> {
        let (effort, last) = (Effort::new(self.context.budget, steps), self.largest.len() - 1);
        let others: Vec<_> =
            self.largest[..last].iter().map(|heap| (heap.rules_name(), heap.size())).collect();
        let name = format!("quotient {nim} {others:?} {}", self.largest[last].rules_name());
        let size = |heap: &dyn Heap| heap.size().to_usize().unwrap_or(usize::MAX);
        self.context.solve_context().with_kept(&name, |kept: &mut Option<Kept>| {
            let kept = match kept {
                Some(kept) => kept,
                None => {
                    let rows = self.largest.iter().map(|_| Row::default()).collect();
                    kept.insert(Kept { quotient: Quotient::new(&effort)?, nim: Row::default(), rows, failed: 0 })
                }
            };
            let is_short = |(row, heap): &(&Row, &&dyn Heap)| row.cycle.is_none() && row.generators.len() <= size(**heap);
            let mut result = Ok(());
            if kept.failed < steps {
                let mut rows = kept.rows.iter_mut().zip(&self.largest).enumerate();
                result = kept.nim.extend(&mut kept.quotient, &NimHeaps, nim, false, &effort).and_then(|()| {
                    rows.try_for_each(|(place, (row, heap))| row.extend(&mut kept.quotient, heap, size(*heap), place == last, &effort))
                });
            }
            let Some((row, heap)) = kept.rows.iter().zip(&self.largest).find(is_short) else { return Ok(Ok(work(kept))) };
            let game = self.heaps.iter().find(|other| other.1.rules_name() == heap.rules_name()).map(|other| &self.summands[other.0].game);
            let (game, reached) = (brief(&game.expect("a heap of the row").call()), row.generators.len().saturating_sub(1));
            let how_far = format!("the misère quotient for {game} closed up to heap {reached}, with no period, and was taken no further");
            effort.or_give_up(result).map_err(|error| error.with_hint(how_far.clone()))?;
            kept.failed = kept.failed.max(steps);
            Ok(Err(Error::budget(how_far)))
        })
    }

    fn can_be_searched(&self) -> bool {
        ProductGame::of(self.summands, Convention::Misere, self.context.budget).is_ok()
    }

    /// The element of one copy of each summand, and of all its copies.
    fn elements(&self, kept: &Kept) -> Vec<(Element, Element)> {
        let elements = self.heaps.iter().map(|&(place, heap, row)| {
            let one = kept.with_labels(row, |labels| labels.get(heap.size()));
            (one, power(&kept.quotient.monoid, one, &self.summands[place].copies))
        });
        elements.collect()
    }

    fn element(&self, kept: &Kept) -> Element {
        self.elements(kept).iter().fold(IDENTITY, |whole, part| kept.quotient.monoid.product(whole, part.1))
    }

    fn how(&self, kept: &Kept) -> How {
        let last = self.largest.len() - 1;
        How::theorem(if *self.largest[last].size() < kept.rows[last].generators.len().into() {
            &QUOTIENT
        } else {
            &PERIOD
        })
    }

    /// What `read` finds in the first quotient that has enough Nim heaps for it.
    fn measured<T>(&self, read: impl Fn(&Kept) -> Option<T>) -> Result<Option<T>> {
        for nim in NIM_HEAPS {
            match self.with(nim, BRIEF, &read)? {
                Ok(None) => {}
                found => return Ok(found.unwrap_or_default()),
            }
        }
        Ok(None)
    }

    fn moves(&self, kept: &Kept, found: &mut Found) -> Result<()> {
        let (monoid, elements, how) = (&kept.quotient.monoid, self.elements(kept), self.how(kept));
        let mut later = vec![IDENTITY; elements.len() + 1];
        (0..elements.len())
            .rev()
            .for_each(|place| later[place] = monoid.product(later[place + 1], elements[place].1));
        let (mut earlier, all) = (IDENTITY, self.context.query.moves == Moves::All);
        for (index, &(place, heap, row)) in self.heaps.iter().enumerate() {
            let copies = power(monoid, elements[index].0, &(&self.summands[place].copies - 1u32));
            let rest = monoid.product(monoid.product(earlier, copies), later[index + 1]);
            let wins = |parts: &[Element]| {
                kept.is_losing(parts.iter().fold(rest, |whole, &part| monoid.product(whole, part)))
            };
            let mut stopped = Ok(());
            kept.with_labels(row, |labels| {
                heap.moves_among(labels, &wins, self.context.budget, &mut |local| {
                    stopped = found.add(grundy_core::in_whole(self.summands, place, local), &how);
                    if all && stopped.is_ok() { Continue(()) } else { Break(()) }
                })
            })?;
            stopped?;
            if !all && !found.moves.is_empty() {
                break;
            }
            earlier = monoid.product(earlier, elements[index].1);
        }
        Ok(())
    }
}

/// The answer for a misère sum that is not tame.
pub fn answer(summands: &[Summand], context: &QueryContext) -> Result<Answer, Box<Failure>> {
    let (query, search) = (context.query, |context: &QueryContext| misere_whole(summands, context));
    let Some(sum) = Sum::of(summands, context).filter(|_| query.tested == 0) else { return search(context) };
    let (mut found, mut stopped) = (Found::new(context.budget), None);
    let mut by_quotient = |steps: u64| {
        sum.with(0, steps, |kept| {
            let losing = kept.is_losing(sum.element(kept));
            if !losing && query.moves != Moves::None {
                stopped = sum.moves(kept, &mut found).err();
            }
            (losing, sum.how(kept))
        })
    };
    let (losing, how) = match by_quotient(BRIEF)? {
        Ok(known) => known,
        Err(_) if sum.is_modest => return search(context),
        Err(_) => match context.within(SHORT_SEARCH, search) {
            Ok(answer) => return Ok(answer),
            Err(_) => match by_quotient(LONG)? {
                Ok(known) => known,
                Err(how_far) if !sum.can_be_searched() => return Err(how_far.into()),
                Err(_) => return search(context),
            },
        },
    };
    let (mut value, mut note) = ((losing && !query.outcome_only).then(Value::default), None);
    if !losing && !query.outcome_only && stopped.is_none() {
        (value, stopped) = sum
            .measured(|kept| kept.value(sum.element(kept)))
            .map_or_else(|error| (None, Some(error)), |value| (value, None));
        if value.is_none() && stopped.is_none() {
            match if sum.is_modest { search(context) } else { context.within(SHORT_SEARCH, search) } {
                Ok(answer) => return Ok(answer),
                Err(failure) if sum.is_modest || context.budget.poll().is_err() => {
                    stopped = Some(failure.error)
                }
                Err(_) => {
                    note = Some(
                        "the quotient gives only the outcome, and a short search did not find the value"
                            .into(),
                    )
                }
            }
        }
    }
    let moves =
        (query.moves != Moves::None && (stopped.is_none() || !found.moves.is_empty())).then_some(found.moves);
    let outcome = if losing { Outcome::P } else { Outcome::N };
    let answer =
        Answer { convention: Convention::Misere, value, outcome, moves, how, remoteness: None, note };
    match stopped {
        None => Ok(answer),
        Some(error) => Err(Box::new(Failure { error, answer: Some(answer), parts: Vec::new() })),
    }
}

/// The exponents of the genus, if a quotient soon gives them.
pub fn exponents(summands: &[Summand], context: &QueryContext) -> Result<Option<(Vec<Value>, How)>> {
    let Some(sum) = Sum::of(summands, context) else { return Ok(None) };
    sum.measured(|kept| {
        // The elements come round again, and a sequence that ends by alternating must be doing so by then.
        let mut elements = vec![sum.element(kept)];
        while !elements[..elements.len() - 1].contains(elements.last()?) {
            elements.push(kept.plus_nim(*elements.last()?, 2));
        }
        let mut exponents =
            elements.into_iter().map(|element| kept.value(element)).collect::<Option<Vec<_>>>()?;
        trim(&mut exponents);
        Some((exponents, sum.how(kept)))
    })
}
