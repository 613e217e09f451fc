//! The genus: the normal value, and the misère values with 0, 1, 2, ... Nim heaps of size 2 added.

use std::fmt;

use grundy_core::{Convention, Error, Forms, Normalisation, Result, Summand, TameKind, Value, trim};
use num_bigint::BigUint;
use num_traits::Zero;

use super::sums;
use crate::context::QueryContext;
use crate::sum::{SumRule, TAME, Work};
use crate::{Engine, How, HowKind, Method, Moves, Query};

/// A form is shown if it has at most so many characters.
const FORM_ROOM: usize = 400;

/// If the genus is known without it, the form gets only so many steps and bytes.
const FORM_BYTES: usize = 1 << 24;
const FORM_STEPS: u64 = 3_000_000;

/// Conway's summary of how a game behaves in misère play.
#[derive(Clone, Debug)]
pub struct Genus {
    /// The normal value.
    pub normal: Value,
    /// The misère values, up to the first two that then alternate for ever.
    pub exponents: Vec<Value>,
    /// The canonical form, if it was found and is short.
    pub form: Option<String>,
    /// How the exponents are known.
    pub how: How,
}

impl fmt::Display for Genus {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let exponents: Vec<_> = self.exponents.iter().map(Value::to_string).collect();
        let comma = if exponents.iter().any(|exponent| exponent.len() > 1) { "," } else { "" };
        write!(out, "{}^{}", self.normal, exponents.join(comma))
    }
}

impl Engine {
    /// The genus of a sum. Of the query, only the method counts.
    pub fn genus(&self, summands: &[Summand], query: &Query) -> Result<Genus> {
        let present: Vec<_> = summands.iter().filter(|summand| !summand.copies.is_zero()).cloned().collect();
        Summand::need_values(summands, "given a genus")?;
        if present.iter().any(|summand| !summand.game.is_short()) {
            return Err(Error::input(
                "only a game with finitely many positions, none of which comes again, has a genus",
            ));
        }
        let query = Query::new().method(query.method).convention(Convention::Normal).moves(Moves::None);
        let context = self.context(&query);
        let by_theory = if query.method == Method::Auto { by_theory(&present, &context)? } else { None };
        let Some(genus) = by_theory else {
            return by_form(&present, &context, u64::MAX);
        };
        let by_form = context.within(FORM_BYTES, |context| {
            by_form(&present, context, FORM_STEPS).map(Some).or_else(|_| context.budget.poll().map(|()| None))
        });
        Ok(Genus { form: by_form?.and_then(|genus| genus.form), ..genus })
    }
}

fn by_theory(summands: &[Summand], context: &QueryContext) -> Result<Option<Genus>> {
    let normal = || {
        let answer = Work::answer(summands, SumRule::Xor, context).map_err(|failure| failure.error)?;
        answer.value.ok_or_else(|| Error::budget(answer.note.unwrap_or_default()))
    };
    if let Some(tame_kinds) = context.tame_kinds(summands)? {
        // With a heap of 2 the sum is firm.
        let normal = normal()?;
        let fickle = tame_kinds.iter().all(|&tame_kind| tame_kind != Some(TameKind::Firm));
        let mut exponents =
            [u8::from(fickle), 2, 0].map(|bits| Value::new(normal.integer() ^ BigUint::from(bits))).to_vec();
        trim(&mut exponents);
        return Ok(Some(Genus { normal, exponents, form: None, how: How::theorem(&TAME) }));
    }
    let Some((exponents, how)) = sums::exponents(summands, context)? else { return Ok(None) };
    Ok(Some(Genus { normal: normal()?, exponents, form: None, how }))
}

fn by_form(summands: &[Summand], context: &QueryContext, steps: u64) -> Result<Genus> {
    let hooks =
        if context.query.method == Method::Plain { Normalisation::None } else { Normalisation::KeepTree };
    let (mut forms, mut whole) = (Forms::new(context.budget, steps), Forms::ZERO);
    for Summand { copies, game } in summands {
        let form = forms.of(&*game.rules(context.budget)?, hooks, context.tuning.simd)?;
        let form = forms.times(copies, form)?;
        whole = forms.sum(whole, form)?;
    }
    let (normal, exponents) = forms.genus(whole);
    Ok(Genus {
        normal: Value::new(normal),
        exponents: exponents.iter().map(|&exponent| Value::new(exponent)).collect(),
        form: forms.show(whole, FORM_ROOM),
        how: How::computed(HowKind::Search, "forms"),
    })
}
