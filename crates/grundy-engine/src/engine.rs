//! The entry point: decides how a sum is taken apart in the convention asked for.

use std::sync::Arc;

use grundy_core::{
    Budget, Call, Convention, Data, Desk, Error, Game, Limits, Result, Rules, Shelf, Sum, Term,
};
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

use crate::misere::{Member, MisereRules};
use crate::moves::in_whole;
use crate::sum::{Law, Work};

use crate::{Answer, Failure, Method, Query, Tuning};

/// Some copies of one position in a sum.
#[derive(Clone)]
pub struct Summand {
    /// How many.
    pub copies: BigUint,
    /// The position.
    pub game: Arc<dyn Game>,
}

impl Summand {
    /// The summand in the notation.
    pub fn term(&self) -> Term {
        Term { copies: self.copies.clone(), call: self.game.call() }
    }

    /// A sum in the notation.
    pub fn sum(summands: &[Self]) -> Sum {
        Sum(summands.iter().map(Self::term).collect())
    }
}

/// What every part of one query needs.
pub(crate) struct Context<'a> {
    pub query: &'a Query,
    pub budget: &'a Budget,
    pub tuning: Tuning,
    pub shelf: &'a Shelf,
}

impl Context<'_> {
    pub fn desk(&self) -> Desk<'_> {
        Desk { budget: self.budget, simd: self.tuning.simd, shelf: self.shelf, engine: self }
    }
}

/// Answers queries one after another, and keeps the tables that later ones can use.
pub struct Engine {
    budget: Budget,
    tuning: Tuning,
    shelf: Shelf,
}

impl Engine {
    /// An engine with these limits. Its clock starts now.
    pub fn new(limits: Limits, tuning: Tuning) -> Self {
        Self { budget: Budget::new(limits), tuning, shelf: Shelf::default() }
    }

    /// Its budget, with the counters of all its work.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Lends what a game's own computations work with.
    pub fn with_desk<T>(&self, work: impl FnOnce(&Desk) -> T) -> T {
        work(&self.context(&Query::new()).desk())
    }

    fn context<'a>(&'a self, query: &'a Query) -> Context<'a> {
        Context { query, budget: &self.budget, tuning: self.tuning, shelf: &self.shelf }
    }

    /// Starts the time budget again.
    pub fn restart(&mut self) {
        self.budget.restart();
    }

    /// Sets a time limit that counts from now, unless there is one.
    pub fn limit_time(&mut self, time: std::time::Duration) {
        self.budget.limit_time(time);
    }

    /// Answers a query about a disjunctive sum.
    pub fn solve(&self, summands: &[Summand], query: &Query) -> Result<Answer, Box<Failure>> {
        self.budget.poll()?;
        // Kept tables must not starve the next question.
        if self.budget.room() < self.budget.memory() / 4 {
            self.shelf.clear();
        }
        let context = self.context(query);
        let present = || summands.iter().filter(|summand| !summand.copies.is_zero());
        let auto = query.method == Method::Auto;
        match (query.convention, summands) {
            (Convention::Normal, _) => Work::answer(summands, Law::Xor, &context),
            (Convention::Misere, [only]) if only.copies.is_one() => {
                Work::answer(summands, Law::Alone, &context)
            }
            _ if auto && present().all(|summand| summand.game.temper().is_some()) => {
                Work::answer(summands, Law::Tame, &context)
            }
            _ => {
                let whole = Summand { copies: BigUint::one(), game: Arc::new(MisereSum(summands.to_vec())) };
                Work::answer(&[whole], Law::Xor, &context).map_err(|mut failure| {
                    failure
                        .parts
                        .iter_mut()
                        .for_each(|part| part.position = Summand::sum(summands).to_string());
                    failure
                })
            }
        }
    }
}

/// The one game whose normal values are the misère values of a sum.
struct MisereSum(Vec<Summand>);

impl Game for MisereSum {
    /// Not a call of the notation: it only names the sum in messages.
    fn call(&self) -> Call {
        Call::new("misere", [Data::Sum(Summand::sum(&self.0))])
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn Rules>> {
        /// Every position of the search holds all the parts, so more than this could never be finished.
        const MAX_PARTS: usize = 4096;
        let present: Vec<usize> =
            (0..self.0.len()).filter(|&index| !self.0[index].copies.is_zero()).collect();
        if self.0.iter().map(|summand| &summand.copies).sum::<BigUint>() > MAX_PARTS.into() {
            return Err(Error::budget(format!(
                "a misère sum is searched whole, and this one has more than {MAX_PARTS} parts"
            )));
        }
        let member = |&index: &usize| {
            let Summand { copies, game } = &self.0[index];
            Ok(Member { rules: game.rules(budget)?, copies: copies.to_usize().expect("few copies") })
        };
        let members = present.iter().map(member).collect::<Result<_>>()?;
        let summands = self.0.clone();
        Ok(Box::new(MisereRules {
            members,
            reword: Arc::new(move |place, found| in_whole(&summands, present[place], found)),
        }))
    }
}
