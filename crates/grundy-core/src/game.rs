//! A game at the level of its call, where integers have any size and theorems apply.

use std::sync::Arc;

use crate::{
    Algorithm, Args, Budget, Call, Convention, Coordinates, DenseIndex, DynRuleset, Flow, Heap, Param,
    Period, Result, Sequence, SolveContext, Sum, Value,
};

/// Everything about one built-in game. Help, argument checks and the conformance suite all read it.
pub struct Spec {
    /// The name in the notation.
    pub name: &'static str,
    /// The ways to call it.
    pub forms: &'static [&'static str],
    /// Its parameters, which bind as in Python.
    pub params: &'static [Param],
    /// The game in one line.
    pub summary: &'static str,
    /// The rules in words.
    pub rules: &'static str,
    /// A position to try.
    pub example: &'static str,
    /// Every theorem that the game may cite.
    pub theorems: &'static [&'static Theorem],
    /// Statements that are listed in the catalogue and that no answer cites. The game's own tests check them.
    pub remarks: &'static [&'static Theorem],
    /// Checks the arguments. It does no long work.
    pub build: fn(&Args) -> Result<Arc<dyn Game>>,
    /// Draws a position that is small enough for the oracle in both conventions.
    pub sample: fn(Random) -> Call,
}

/// A name in the notation for something that a game is played on.
#[derive(Clone, Copy)]
pub struct Constructor {
    /// The name.
    pub name: &'static str,
    /// The ways to call it.
    pub forms: &'static [&'static str],
    /// What it makes, in one line.
    pub summary: &'static str,
}

/// All the names for one kind of thing.
pub struct Constructors {
    /// The kind, such as `graph`.
    pub kind: &'static str,
    /// A game to play on one.
    pub game: &'static str,
    /// The names.
    pub all: fn() -> Vec<Constructor>,
}

/// Gives a number from 0 up to and including its argument.
pub type Random<'a> = &'a mut dyn FnMut(u64) -> u64;

/// A statement that gives a value, an outcome or a move without a search.
#[derive(Debug, PartialEq, Eq)]
pub struct Theorem {
    /// Its name in answers, such as `nim/value`.
    pub id: &'static str,
    /// What it says.
    pub statement: &'static str,
    /// How it is known.
    pub status: ProofStatus,
}

/// How a statement is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProofStatus {
    /// It is published.
    Proved,
    /// It is published, and is about positions that no computation can reach. An answer says that it is only cited.
    Cited,
    /// It is not known to be published, and the code's comments give its proof.
    Derived,
    /// It is not known to be published, and automata prove it from the rules. The page of results has the command.
    ByAutomata,
    /// It is a period, which is computed and proved whenever it is used.
    Period,
    /// It is a conjecture, seen to hold on this range. No answer may cite it.
    Observed(&'static str),
}

/// What a theorem says of one position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    /// It has this value.
    Is(Value),
    /// It does not have this value. With 0, it is an N-position.
    IsNot(Value),
}

/// A fact with its source.
#[derive(Clone, Debug)]
pub struct Finding {
    /// What is known.
    pub fact: Fact,
    /// Why.
    pub by: &'static Theorem,
}

impl Theorem {
    /// By this theorem, the position has the given value.
    pub fn gives(&'static self, value: impl Into<num_bigint::BigUint>) -> Finding {
        Finding { fact: Fact::Is(Value::new(value)), by: self }
    }

    /// By this theorem, the player to move wins.
    pub fn gives_a_win(&'static self) -> Finding {
        Finding { fact: Fact::IsNot(Value::default()), by: self }
    }
}

/// The kind of a tame position: one from which every position has equal normal and misère values, or has
/// the values 0 and 1 in some order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TameKind {
    /// Its two values are 0 and 1.
    Fickle,
    /// Its two values are equal.
    Firm,
}

/// A move, and the position that takes the place of the one moved in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// The move in words.
    pub text: String,
    /// What it leaves.
    pub to: Sum,
}

/// Receives moves, and says whether it wants more.
pub type Sink<'a> = &'a mut dyn FnMut(Move) -> Flow;

/// Which options are wanted.
#[derive(Clone, Copy, Debug)]
pub struct Goal<'a> {
    /// Their value.
    pub value: &'a Value,
    /// The convention of that value.
    pub convention: Convention,
    /// Whether all are wanted, or any one will do.
    pub all: bool,
}

/// One position. Only [`call`](Self::call) and [`rules`](Self::rules) are needed.
pub trait Game: Send + Sync {
    /// The position in the notation. Saved facts are filed under its [`Identity`](crate::Identity), so it must hold all
    /// that the game depends on, even if the game is only a step in another's theorem.
    fn call(&self) -> Call;

    /// Whether its rules are ours. Of a user's rules it is not even known that play ends, so two such positions are not
    /// taken to cancel.
    fn is_built_in(&self) -> bool {
        true
    }

    /// Whether its rules let a position come again. In normal play it is then solved by retrograde analysis.
    fn may_repeat(&self) -> bool {
        false
    }

    /// Whether it has finitely many positions and none comes again. Any other game may have an infinite value.
    fn is_short(&self) -> bool {
        !self.may_repeat()
    }

    /// Whether it has a value. A game that can end with a verdict has only an outcome, which is that of its tree.
    fn has_value(&self) -> bool {
        true
    }

    /// The bare rules, or a budget error if the position is too large to pack.
    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>>;

    /// How many normal forms it has, numbered from 1. A normal form is the hooks that [`rules`](Self::rules) gives for a
    /// [proof](Budget::for_proof), and a certificate names the one that it trusts. Its checker must come to the same
    /// positions in every later release. So a form never changes, and depends neither on what it has met nor on the
    /// memory that is left. A game inside another is always in its first form. The hooks of a search are free to change.
    fn normal_forms(&self, _budget: &Budget) -> Result<u32> {
        Ok(1)
    }

    /// Whether it has been solved already, so that its theorems hold whatever method is asked for.
    fn is_settled(&self) -> bool {
        false
    }

    /// The most that a theorem says of the position.
    fn theorem(&self, _convention: Convention) -> Option<Finding> {
        None
    }

    /// A theorem by which the position does not have this value, beyond what [`theorem`](Self::theorem) says.
    fn rules_out(&self, _value: &Value, _convention: Convention) -> Option<&'static Theorem> {
        None
    }

    /// Gives the wanted options if a theorem finds them, or shows that there are none, and names the theorem.
    /// Otherwise it gives nothing.
    fn moves_to(&self, _goal: Goal, _to: Sink) -> Option<&'static Theorem> {
        None
    }

    /// As [`theorem`](Self::theorem), for one that rests on what the engine finds of other, easier games.
    fn deduce(&self, _convention: Convention, _context: &SolveContext) -> Result<Option<Finding>> {
        Ok(None)
    }

    /// As [`moves_to`](Self::moves_to), for such a theorem.
    fn deduce_moves(
        &self,
        _goal: Goal,
        _context: &SolveContext,
        _to: Sink,
    ) -> Result<Option<&'static Theorem>> {
        Ok(None)
    }

    /// Independent games whose sum is this one, if they are easier apart: each can have its own theorems and
    /// its own narrow keys. Their moves are worded for the whole position, and show what is left of all of it.
    fn summands(&self) -> Option<Vec<Box<dyn Game>>> {
        None
    }

    /// The position's kind, if it is known to be tame.
    fn tame_kind(&self) -> Option<TameKind> {
        None
    }

    /// As [`tame_kind`](Self::tame_kind), where that takes work to tell.
    fn deduce_tame_kind(&self, _context: &SolveContext) -> Result<Option<TameKind>> {
        Ok(self.tame_kind())
    }

    /// The position as one heap of a game whose heaps are played one at a time, if it is that.
    fn heap(&self) -> Option<&dyn Heap> {
        None
    }

    /// Whether every move, here and in all later play, is known to lower the normal value.
    fn is_decreasing(&self) -> bool {
        false
    }

    /// The game's own ways to compute what [`theorem`](Self::theorem) and [`moves_to`](Self::moves_to) leave open.
    /// Those two have no budget, so any work that can take long belongs here. List each way that is sound for
    /// the position, however slow: the conformance suite tries them all.
    fn algorithms(&self, _convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        Vec::new()
    }

    /// The least period of a sequence through this position, if a finite test proves it, with the theorem of the test.
    fn period(
        &self,
        _of: Sequence,
        _convention: Convention,
        _context: &SolveContext,
    ) -> Result<Option<(Period, &'static Theorem)>> {
        Ok(None)
    }

    /// A dense layout of everything that can be reached, for a game whose values are too large for pruning.
    /// It is a budget error if the game has one but this position is too large for it.
    fn dense_index(&self) -> Option<Result<DenseIndex>> {
        None
    }

    /// Which integers of its call place it in the table of its [`dense_index`](Self::dense_index), its [`heap`](Self::heap) or its
    /// [`lines`](Self::lines). One such table then serves all positions whose calls differ only in having smaller ones there.
    fn coordinates(&self) -> Option<Coordinates> {
        None
    }

    /// Its own way to solve many positions of a family at once.
    fn lines(&self) -> Option<&dyn crate::Lines> {
        None
    }

    /// Whether no machine could search the position. It matters only when a theorem gives the outcome,
    /// which is then reported at once.
    fn beyond_search(&self) -> bool {
        false
    }

    /// The position as lines of text, if it is a board of modest size.
    fn picture(&self) -> Option<Vec<String>> {
        None
    }
}
