//! A position that is too large to compute, answered by a proof for all sizes that is found on the spot.

use std::collections::HashSet;
use std::sync::Arc;

use grundy_check::Failure;
use grundy_core::{
    Budget, Convention, Error, ErrorKind, Finding, Goal, Move, ProofStatus, Result, Sink, SolveContext,
    Theorem,
};
use grundy_prove::{Known, Verdict};
use num_bigint::BigUint;

use crate::algorithm::ByMemo;
use crate::game::Own;
use crate::key::{Reader, Tag, Token};
use crate::pool::Pool;
use crate::translate::{Around, Translation};

/// What an answer cites that rests on a proof by automata.
pub const BY_AUTOMATA: Theorem = Theorem {
    id: "rules/automata",
    statement: "Values that finite automata read from the digits are the true ones, if play ends and each is the mex of those of its \
                options. Automata decide that from the rules, for all sizes.",
    status: ProofStatus::Derived,
};

/// The bits of all the integers of a position, from which a proof is sought, and from which no table could hold it.
const LARGE: u64 = 26;
const HUGE: u64 = 40;

/// A longer integer is left to the other ways.
const MAX_BITS: u64 = 1 << 12;

/// The steps of the memo, which is quick where play halves, then of the proof of the outcomes, of the values, and of the check of each.
const MEMO_STEPS: u64 = 1 << 26;
const OUTCOME_STEPS: u64 = 1 << 31;
const VALUE_STEPS: u64 = 1 << 30;
const CHECK_STEPS: u64 = 1 << 33;

/// The options that are listed.
const MAX_MOVES: usize = 1 << 16;

/// What has come of a search for a proof. The file is held so that no other can take its address.
struct Sought(Option<(Translation, Box<grundy_prove::Theorem>)>, #[expect(dead_code)] Arc<Pool>);

/// Gives nothing if the work takes more than so many steps.
fn within<T>(
    steps: u64,
    context: &SolveContext,
    work: impl FnOnce(&SolveContext) -> Result<T>,
) -> Result<Option<T>> {
    let steps = context.budget.steps_left().map_or(steps, |left| steps.min(left.max(0) as u64 / 2));
    let budget: &Budget = &context.budget.for_steps(steps, 1);
    let result = work(&SolveContext { budget, ..*context });
    context.budget.spend(steps.saturating_add_signed(-budget.steps_left().unwrap_or(0)));
    match result {
        Err(error) if error.kind() == ErrorKind::Budget => context.budget.poll().map(|()| None),
        other => other.map(Some),
    }
}

/// The theorem, once code that shares nothing with the prover has passed it.
fn checked(mut theorem: Box<grundy_prove::Theorem>, budget: &Budget) -> Result<Box<grundy_prove::Theorem>> {
    theorem.spend_from(budget);
    match grundy_check::theorem::check(&mut theorem.statement().clone(), &theorem.proof()?, budget) {
        Ok(()) => Ok(theorem),
        Err(Failure::Error(error)) => Err(error),
        Err(Failure::Flaw(flaw)) => {
            Err(Error::input(format!("a proof fails its check, which is a fault of grundy: {flaw}")))
        }
    }
}

impl Own {
    /// The bits of the integers that its moves change, in all.
    fn bits(&self) -> u64 {
        let (mut reader, mut bits) = (Reader::new(&self.key), 0);
        reader.number();
        while !reader.is_empty() {
            bits += match reader.token() {
                Token::Int(number @ 64..) => u64::from(number.ilog2()),
                Token::Big(number) => number.bits(),
                Token::Many(Tag::Tuple | Tag::List, ..=12) | Token::Int(_) | Token::Bool(_) | Token::None => {
                    0
                }
                _ => return 0,
            };
        }
        bits
    }

    pub fn is_huge(&self) -> bool {
        self.bits() >= HUGE
    }

    /// Works with the theorem for this position, if it is large and one is found. With `seeks`, one is looked for.
    fn with_theorem<T>(
        &self,
        (convention, seeks): (Convention, bool),
        context: &SolveContext,
        work: impl FnOnce(&Translation, &grundy_prove::Theorem, &[BigUint]) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        if !(LARGE..MAX_BITS).contains(&self.bits()) || !self.file.is_unchanged() {
            return Ok(None);
        }
        let Ok(around) = Around::of(self, context.budget) else {
            return context.budget.poll().map(|()| None);
        };
        let (name, point) =
            (format!("proof {:p} {convention} {}", self.file.pool, around.name), around.numbers.clone());
        context.with_kept(&name, |kept: &mut Option<Sought>| {
            if kept.is_none() && seeks {
                *kept = self.seek(around, convention, context)?;
            }
            let Some(Sought(Some((translation, theorem)), _)) = kept else { return Ok(None) };
            theorem.spend_from(context.budget);
            work(translation, theorem, &point)
        })
    }

    /// It gives nothing if the memo has answered.
    fn seek(&self, around: Around, convention: Convention, context: &SolveContext) -> Result<Option<Sought>> {
        let sought = |found| Ok(Some(Sought(found, self.file.pool.clone())));
        let Ok((translation, mut statement)) = around.translate(convention == Convention::Misere) else {
            return context.budget.poll().and(sought(None));
        };
        if within(MEMO_STEPS, context, |context| ByMemo { game: self, convention }.settle(context))?.is_some()
        {
            return Ok(None);
        }
        let prove = |statement: &grundy_logic::Statement, cap, steps| {
            let verdict = within(steps, context, |context| {
                grundy_prove::prove(statement, cap, &mut translation.played(context), context.budget)
            })?;
            let Some(Verdict::Proved(theorem)) = verdict else { return Ok(None) };
            within(CHECK_STEPS, context, |context| checked(theorem, context.budget))
        };
        let mut found = prove(&statement, Some(1), OUTCOME_STEPS)?;
        if found.is_none() {
            // Many rules have no position 0.
            let (logic, names) = (&mut statement.logic, &statement.names);
            let zeros = Vec::from_iter(names.iter().map(|name| {
                let own = logic.var(name.1);
                logic.is_zero(own)
            }));
            let has_a_zero = logic.any(zeros);
            statement.range = logic.not(has_a_zero);
            found = prove(&statement, Some(1), VALUE_STEPS / 4)?;
        }
        if self.has_value_to_prove(found.as_deref()) {
            found = prove(&statement, None, VALUE_STEPS)?.or(found);
        }
        sought(found.map(|theorem| (translation, theorem)))
    }

    fn has_value_to_prove(&self, theorem: Option<&grundy_prove::Theorem>) -> bool {
        grundy_core::Game::has_value(self) && theorem.is_some_and(|theorem| theorem.cap().is_some())
    }

    pub fn prove(&self, convention: Convention, context: &SolveContext) -> Result<Option<Finding>> {
        self.with_theorem((convention, true), context, |_, theorem, point| {
            Ok(theorem.at(0, point)?.map(|known| match known {
                Known::Is(value) => BY_AUTOMATA.gives(value),
                Known::AtLeast(_) => BY_AUTOMATA.gives_a_win(),
            }))
        })
    }

    /// Whether a proof has given its outcome, and no table could give its value.
    pub fn is_beyond_a_table(&self, convention: Convention, context: &SolveContext) -> Result<bool> {
        Ok(self.is_huge()
            && self
                .with_theorem((convention, false), context, |_, theorem, point| theorem.at(0, point))?
                .is_some())
    }

    pub fn proved_moves(
        &self,
        goal: Goal,
        context: &SolveContext,
        to: Sink,
    ) -> Result<Option<&'static Theorem>> {
        self.with_theorem((goal.convention, false), context, |translation, theorem, point| {
            let (Some(value), Some(_)) = (goal.value.finite(), theorem.at(0, point)?) else {
                return Ok(None);
            };
            let Some(options) = theorem.options_to(0, point, value, goal.all.then_some(MAX_MOVES))? else {
                return Ok(None);
            };
            let mut told = HashSet::new();
            for parts in options.iter().filter(|&parts| told.insert(parts)) {
                let sum = translation.show(parts, context.budget)?;
                if to(Move { text: format!("move to {sum}"), to: sum }).is_break() {
                    break;
                }
            }
            Ok(Some(&BY_AUTOMATA))
        })
    }
}
