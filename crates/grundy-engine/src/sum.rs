//! The value and the outcome of a sum, from those of its pieces.

use grundy_core::{
    Convention, Error, Game, Identity, Nimber, Outcome, ProofStatus, Result, Summand, TameKind, Theorem,
    Value,
};
use hashbrown::HashMap;
use num_traits::{One, Zero};

use crate::context::QueryContext;
use crate::piece::Piece;
use crate::{Answer, Failure, How, Method, Part};

pub const XOR: Theorem = Theorem {
    id: "sum/xor",
    statement: "The value of a sum is the XOR of the values of its parts.",
    status: ProofStatus::Proved,
};

const CANCEL: Theorem = Theorem {
    id: "sum/cancel",
    statement: "Two copies of a game add up to 0, whatever its value.",
    status: ProofStatus::Proved,
};

pub const TAME: Theorem = Theorem {
    id: "classes/tame-sum",
    statement: "The misère value of a sum of tame games is its normal value, XOR 1 if every part is fickle.",
    status: ProofStatus::Proved,
};

/// How the values of the pieces give that of the whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SumRule<'a> {
    /// By [`XOR`].
    Xor,
    /// By [`TAME`], from their normal values and the kind of each summand that is there.
    Tame(&'a [Option<TameKind>]),
    /// There is one piece, and its misère value is computed.
    Alone,
}

/// A piece in its place in the sum.
pub struct Entry<'a> {
    pub piece: Piece<'a>,
    /// The summand that it is, or is a part of.
    pub summand: usize,
    /// The first entry with the same position. Only that one is solved.
    pub first: usize,
    /// It is such a first entry, and stands for an odd number of copies.
    pub counts: bool,
}

pub struct Work<'a> {
    pub summands: &'a [Summand],
    pub rule: SumRule<'a>,
    pub context: &'a QueryContext<'a>,
    pub entries: Vec<Entry<'a>>,
    /// The entries whose values are needed, easiest first.
    pub needed: Vec<usize>,
    /// What the rule and the query add to the XOR of the pieces.
    flip: Nimber,
    /// Something was asked for that plainly cannot be had, and this is why.
    pub note: Option<String>,
}

impl<'a> Work<'a> {
    pub fn answer(
        summands: &[Summand],
        rule: SumRule,
        context: &QueryContext,
    ) -> Result<Answer, Box<Failure>> {
        let convention = if rule == SumRule::Alone { Convention::Misere } else { Convention::Normal };
        let mut wholes = Vec::with_capacity(summands.len());
        let mut splits: Vec<(usize, Vec<Box<dyn Game>>)> = Vec::new();
        for (index, Summand { game, .. }) in
            summands.iter().enumerate().filter(|(_, summand)| !summand.copies.is_zero())
        {
            let piece = Piece::new(&**game, convention, context).placed(game, None);
            let may_split =
                rule == SumRule::Xor && context.query.method != Method::Plain && piece.how.is_none();
            match may_split.then(|| game.summands()).flatten() {
                Some(games) => splits.push((index, games)),
                None => wholes.push((index, piece)),
            }
            if index % 64 == 63 {
                context.budget.poll()?;
            }
        }
        // A piece, with its share of the answer and of the printing of that.
        const PIECE_BYTES: usize = 1500;
        let count = wholes.len() + splits.iter().map(|(_, games)| games.len()).sum::<usize>();
        let _lease = (count > 16).then(|| context.budget.lease(count * PIECE_BYTES)).transpose()?;
        let mut pieces = wholes;
        for (index, games) in &splits {
            let whole = &summands[*index].game;
            pieces.extend(games.iter().zip(0..).map(|(game, place)| {
                (*index, Piece::new(&**game, convention, context).placed(whole, Some(place)))
            }));
        }
        pieces.sort_by_key(|&(index, _)| index);
        let mut work = Work::new(summands, rule, pieces, context)?;
        let stopped = work.evaluate().err();
        work.finish(stopped)
    }

    fn new(
        summands: &'a [Summand],
        rule: SumRule<'a>,
        pieces: Vec<(usize, Piece<'a>)>,
        context: &'a QueryContext<'a>,
    ) -> Result<Self> {
        let (mut entries, mut firsts, several) =
            (Vec::<Entry>::with_capacity(pieces.len()), HashMap::new(), pieces.len() > 1);
        for (index, (summand, piece)) in pieces.into_iter().enumerate() {
            let shared = several && piece.value.is_none() && piece.game.is_built_in();
            let identity = shared.then(|| Identity::of(piece.game.call())).flatten();
            let first = identity.map_or(index, |identity| *firsts.entry(identity).or_insert(index));
            entries.push(Entry { piece, summand, first, counts: false });
            entries[first].counts ^= summands[summand].copies.bit(0);
        }
        // Only `auto` may take it on trust that a game and its copy cancel.
        let cancel = context.query.method == Method::Auto;
        let mut needed: Vec<usize> =
            (0..entries.len()).filter(|&i| entries[i].counts || !cancel && entries[i].first == i).collect();
        if needed.len() > 1 {
            let mut ranked = Vec::with_capacity(needed.len());
            for &index in &needed {
                context.budget.poll()?;
                ranked.push((entries[index].counts, entries[index].piece.difficulty(), index));
            }
            ranked.sort_unstable();
            needed = ranked.into_iter().map(|(_, _, index)| index).collect();
        }
        let fickle = matches!(rule, SumRule::Tame(tame_kinds) if !tame_kinds.contains(&Some(TameKind::Firm)));
        Ok(Self {
            summands,
            rule,
            context,
            entries,
            needed,
            flip: Nimber(Value::new(fickle)) ^ &Nimber(context.query.tested.clone()),
            note: None,
        })
    }

    /// Solves an entry. Its sweep or search is kept for finding moves only if it was costly and there is room.
    pub fn solve(&mut self, index: usize) -> Result<Value> {
        let (budget, first) = (self.context.budget, self.entries[index].first);
        let (piece, before) = (&mut self.entries[first].piece, budget.meter().nodes());
        if let Some(value) = &piece.value {
            return Ok(value.clone());
        }
        let value = piece.solve()?.clone();
        let costly = budget.meter().nodes() - before > 1000;
        if self.needed.last() != Some(&first) && (!costly || budget.room() < budget.memory() / 2) {
            piece.forget();
        }
        Ok(value)
    }

    /// The XOR of the entries that count, apart from `except`, if all those are solved.
    pub fn xor(&self, except: Option<usize>) -> Option<Nimber> {
        let mut counted =
            self.needed.iter().filter(|&&index| self.entries[index].counts && Some(index) != except);
        counted.try_fold(Nimber::default(), |sum, &index| {
            Some(sum ^ &Nimber(self.entries[index].piece.value.clone()?))
        })
    }

    /// The hardest entry that counts, with the value that it has if the whole is a P-position.
    fn crux(&self) -> Option<(usize, Value)> {
        let hardest = *self.needed.last().filter(|&&index| self.entries[index].counts)?;
        Some((hardest, (self.xor(Some(hardest))? ^ &self.flip).0))
    }

    /// Solves all but the hardest piece, and asks no more of that one than the query needs.
    fn evaluate(&mut self) -> Result<()> {
        for place in 0..self.needed.len() {
            let index = self.needed[place];
            if place + 1 < self.needed.len() || !self.entries[index].counts {
                self.solve(index)?;
            }
        }
        let Some((hardest, balance)) = self.crux() else { return Ok(()) };
        let piece = &mut self.entries[hardest].piece;
        piece.try_theorems(&balance)?;
        if self.context.query.outcome_only {
            piece.has(&balance).map(drop)
        } else if piece.value.is_none()
            && piece.known_to_have(&balance).is_some()
            && let Err(why) = piece.within_reach(false)
        {
            self.note = Some(format!("the value is out of reach, since {why}"));
            Ok(())
        } else {
            piece.solve().map(drop)
        }
    }

    fn finish(&mut self, mut stopped: Option<Error>) -> Result<Answer, Box<Failure>> {
        let value = self.xor(None).map(|sum| (sum ^ &self.flip).0);
        let by_crux =
            || self.crux().and_then(|(hardest, balance)| self.entries[hardest].piece.known_to_have(&balance));
        let outcome = value.as_ref().map(Value::outcome).or_else(|| by_crux().map(|_| Outcome::N));
        let Some(outcome) = outcome else {
            let error = stopped.expect("a cause for the missing outcome");
            return Err(Box::new(Failure { error, answer: None, parts: self.parts() }));
        };
        let query = self.context.query;
        let how = self.how();
        let moves = self.winning_moves(outcome, &mut stopped);
        let value = value.filter(|_| !query.outcome_only);
        let answer = Answer {
            convention: query.convention,
            value,
            outcome,
            moves,
            how,
            remoteness: None,
            note: self.note.take(),
        };
        match stopped {
            None => Ok(answer),
            Some(error) => Err(Box::new(Failure { error, answer: Some(answer), parts: Vec::new() })),
        }
    }

    fn how(&self) -> How {
        let rule = if matches!(self.rule, SumRule::Tame(_)) { &TAME } else { &XOR };
        match (self.summands, &self.entries[..]) {
            ([summand], [entry]) if summand.copies.is_one() => entry.piece.how.clone().expect("a reason"),
            ([summand], entries) if summand.copies.is_one() => How::sum(rule, self.pieces(entries)),
            _ => How::sum(rule, self.parts()),
        }
    }

    /// What is known of each summand.
    fn parts(&self) -> Vec<Part> {
        let part = |(index, summand): (usize, &Summand)| {
            let from = |index: usize| self.entries.partition_point(|entry| entry.summand < index);
            let (position, entries) =
                (summand.term().to_string(), &self.entries[from(index)..from(index + 1)]);
            let mut pieces = self.pieces(entries);
            if !summand.copies.bit(0) {
                return Part {
                    position,
                    value: Some(Value::default()),
                    ruled_out: Vec::new(),
                    how: Some(How::theorem(&CANCEL)),
                };
            }
            if pieces.len() == 1 {
                return Part { position, ..pieces.remove(0) };
            }
            let sum = pieces
                .iter()
                .try_fold(Nimber::default(), |sum, piece| Some(sum ^ &Nimber(piece.value.clone()?)));
            Part {
                position,
                value: sum.map(|sum| sum.0),
                ruled_out: Vec::new(),
                how: Some(How::sum(&XOR, pieces)),
            }
        };
        self.summands.iter().enumerate().map(part).collect()
    }

    fn pieces(&self, entries: &[Entry]) -> Vec<Part> {
        let piece = |entry: &Entry| {
            let first = &self.entries[entry.first];
            let part = first.piece.report(entry.piece.game.call().to_string());
            let cancelled =
                part.value.is_none() && !first.counts && self.context.query.method == Method::Auto;
            if cancelled {
                Part { ruled_out: Vec::new(), how: Some(How::theorem(&CANCEL)), ..part }
            } else {
                part
            }
        };
        entries.iter().map(piece).collect()
    }
}
