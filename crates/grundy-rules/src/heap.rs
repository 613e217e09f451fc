//! A game of one integer as a heap game, for its misère quotient.

use std::cell::RefCell;
use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{Budget, Error, Flow, Game, Heap, Labels, Result, Sink};
use num_bigint::BigUint;

use crate::game::Own;
use crate::key::{self, Reader};
use crate::listing::Listing;
use crate::pool::Lent;
use crate::sink::At;

/// The heaps of a game. Its rules may turn out not to be those of a heap game, so ask for the [`fault`](Self::fault) after any use.
pub struct Heaps {
    game: Own,
    size: BigUint,
    machine: Lent,
    listing: RefCell<Listing>,
    fault: RefCell<Option<Error>>,
    budget: Budget,
}

impl Heaps {
    /// If `size` is the one argument of the game that moves change.
    pub(crate) fn new(game: Own, size: &BigUint, budget: &Budget) -> Result<Option<Self>> {
        let mut reader = Reader::new(&game.key);
        reader.number();
        if reader.is_empty() || reader.value().integer() != Ok(size.clone().into()) || !reader.is_empty() {
            return Ok(None);
        } else if !game.has_value() {
            return Err(Error::no_value(&game.call.name, "in a quotient"));
        }
        let (machine, listing) = (game.machine(true, budget)?, RefCell::new(Listing::new(budget)));
        let heaps = Self {
            game,
            size: size.clone(),
            machine,
            listing,
            fault: RefCell::default(),
            budget: budget.clone(),
        };
        heaps.list(0).map(|_| Some(heaps))
    }

    /// The first heap whose options could not be listed, and why. Nothing found for it or a larger one holds.
    pub fn fault(&self) -> Option<Error> {
        self.fault.take()
    }

    fn list(&self, heap: u64) -> Result<Vec<Vec<u64>>> {
        let (mut own, game, mut listing) =
            (Vec::new(), self.game.instance.game as i64, self.listing.borrow_mut());
        [game, heap as i64].into_iter().for_each(|n| key::put_number(n, &mut own));
        listing.fill(&self.machine, &own, usize::MAX)?;
        let refusal = || match self.machine.show(At::Key(&own)) {
            Ok(call) => Error::input(format!(
                "a quotient needs a heap game, and {call} has an option that is not a sum of smaller heaps"
            )),
            Err(error) => error,
        };
        let smaller = |key| {
            let mut reader = Reader::new(key);
            (reader.number() == game)
                .then(|| reader.try_number())?
                .and_then(|size| u64::try_from(size).ok())
                .filter(|&size| size < heap)
        };
        let mut lease = self.budget.empty_lease();
        let option = |index| {
            let mut heaps = Vec::new();
            for (key, copies) in listing.option(index).take_while(|_| heap > 0) {
                lease.grow((copies as usize).saturating_mul(16))?;
                heaps.extend(
                    Some(smaller(key).ok_or_else(refusal)?)
                        .filter(|&size| size > 0)
                        .into_iter()
                        .cycle()
                        .take(copies as usize),
                );
            }
            if heap > 0 { Ok(heaps) } else { Err(refusal()) }
        };
        (0..listing.len()).map(option).collect()
    }
}

impl Heap for Heaps {
    fn size(&self) -> &BigUint {
        &self.size
    }

    fn rules_name(&self) -> String {
        self.game.family()
    }

    fn options(&self, heap: u64, to: &mut dyn FnMut(&[u64]) -> Flow) -> Flow {
        match self.list(heap) {
            Ok(options) => options.iter().try_for_each(|option| to(option)),
            Err(error) => {
                self.fault.borrow_mut().get_or_insert(error);
                Break(())
            }
        }?;
        Continue(())
    }

    fn moves_among(&self, _: &Labels, _: &dyn Fn(&[u32]) -> bool, _: &Budget, _: Sink) -> Result<()> {
        Err(Error::input("the moves of a rule file are not found from a quotient"))
    }
}
