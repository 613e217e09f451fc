//! Answers a misère sum of users' games from the canonical forms of its terms.
//!
//! Games with one form can replace each other in any sum, and a small game of many positions often has a very small form.

use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{
    Convention, ErrorKind, Form, Forms, Normalisation, Outcome, Result, Summand, Value, in_whole,
};
use num_traits::Zero;

use crate::context::QueryContext;
use crate::moves::Found;
use crate::{Answer, How, HowKind, Moves};

/// Past so many steps the sum is left to the pruned search, which need not see every position.
const STEPS: u64 = 300_000_000;

/// It gives nothing if the forms are not found soon.
pub fn answer(summands: &[Summand], context: &QueryContext) -> Result<Option<Answer>> {
    match by_forms(summands, context) {
        Err(error) if error.kind() == ErrorKind::Budget => context.budget.poll().map(|()| None),
        other => other.map(Some),
    }
}

fn by_forms(summands: &[Summand], context: &QueryContext) -> Result<Answer> {
    let (query, mut forms, mut terms) = (context.query, Forms::new(context.budget, STEPS), Vec::new());
    for (place, summand) in summands.iter().enumerate().filter(|(_, summand)| !summand.copies.is_zero()) {
        let rules = summand.game.rules(context.budget)?;
        let (form, options) =
            forms.with_first_moves(&*rules, Normalisation::KeepTree, context.tuning.simd)?;
        terms.push((place, rules, form, options));
    }
    let total = |forms: &mut Forms, without: Option<usize>| {
        terms.iter().try_fold(Forms::ZERO, |sum: Form, &(place, _, form, _)| {
            let all = forms.times(&(&summands[place].copies - u32::from(without == Some(place))), form)?;
            forms.sum(sum, all)
        })
    };
    let whole = total(&mut forms, None)?;
    let (value, how) = (forms.genus(whole).1[0], How::computed(HowKind::Table, "forms"));
    let (mut found, is_enough) = (Found::new(context.budget), |count| query.moves == Moves::One && count > 0);
    for (place, rules, _, options) in terms.iter().filter(|_| value != 0 && query.moves != Moves::None) {
        let (rest, mut winning, mut added) = (total(&mut forms, Some(*place))?, Vec::new(), Ok(()));
        for (index, &option) in options.iter().enumerate() {
            if is_enough(found.moves.len() + winning.len()) {
                break;
            }
            let left = forms.sum(rest, option)?;
            winning.extend((forms.genus(left).1[0] == 0).then_some(index));
        }
        rules.describe(&winning, &mut |own| {
            added = found.add(in_whole(summands, *place, own), &how);
            if added.is_ok() { Continue(()) } else { Break(()) }
        });
        added?;
    }
    Ok(Answer {
        convention: Convention::Misere,
        value: (!query.outcome_only).then(|| Value::new(value)),
        outcome: if value == 0 { Outcome::P } else { Outcome::N },
        moves: (query.moves != Moves::None).then_some(found.moves),
        how,
        remoteness: None,
        note: None,
    })
}
