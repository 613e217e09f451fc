//! Loops.

use std::cell::Cell;
use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value as Word};

use super::flow::{Loop, Meeting};
use super::numbers::Bounded;
use super::val::{GraphView, Lazy, Source, Val};
use super::{Body, Compiler, Live, Ty};
use crate::interpret::View;
use crate::key::Tag;
use crate::runtime::seq::{ITEMS, LEN};

/// The rounds of a counted loop between two payments.
const STRETCH: i64 = 1 << 12;

/// A round that only looks an option up has no more instructions than this. Its branches bound its speed, so several rounds
/// are written in a row.
const SHORT_ROUND: usize = 130;
const IN_A_ROW: i64 = 4;

/// A loop over a written tuple is unrolled up to the first length, or the second if its members differ in kind.
const UNROLLED: [usize; 2] = [2, 16];

/// Items that can be had by their place.
#[derive(Clone)]
pub struct Row {
    pub len: Word,
    backwards: bool,
    of: Members,
}

#[derive(Clone)]
enum Members {
    /// The first, with the bounds of all, and the step.
    Range(Bounded, Word),
    /// With the address of the members, unless something may change them.
    Seq(Ty, Word, Option<Word>),
    Pairs(Rc<[Row; 2]>),
}

impl<'a> Compiler<'a> {
    pub fn lazy(&self, source: Source) -> Val {
        Val::Lazy(Rc::new(Lazy { source, in_loop: self.in_loop, used: Cell::new(false) }))
    }

    fn use_up(&mut self, lazy: &Lazy) -> Live<()> {
        if lazy.used.replace(true) || lazy.in_loop != self.in_loop {
            return Err(self.give_up("a generator is used more than once, or a little at a time"));
        }
        Ok(())
    }

    pub fn row(&mut self, items: &Val) -> Live<Row> {
        let (len, of) = match items {
            Val::Lazy(lazy) if let Source::Row(row) = &lazy.source => {
                return self.use_up(lazy).map(|()| row.clone());
            }
            Val::Range(ends) => {
                let [start, stop, step] = [0, 1, 2].map(|place| Bounded::of(&ends[place]));
                let low = if step.low >= 0 { start.low } else { start.low.min(stop.low + 1) };
                let high = if step.high <= 0 { start.high } else { start.high.max(stop.high - 1) };
                (self.count(ends)?.word, Members::Range(Bounded { low, high, ..start }, step.word))
            }
            Val::Word(Ty::Dict(_), _) => return self.row(&Val::View(View::Keys, Rc::new(items.clone()))),
            &Val::OfGraph(view, graph) => return self.listed(view, graph).and_then(|all| self.row(&all)),
            Val::Word(Ty::Packed, _) | Val::Sum(..) => {
                return self.packed(items).and_then(|graph| self.row(&Val::OfGraph(GraphView::Nodes, graph)));
            }
            Val::View(view, dict) => {
                let Val::Word(Ty::Dict(held), dict) = &**dict else { unreachable!("a dict") };
                let [keys, values] = [0, 1]
                    .map(|place| Val::Word(Ty::seq(Tag::List, held[place].clone()), self.load(*dict, place)));
                let [keys, values] = [self.row(&keys)?, self.row(&values)?];
                match view {
                    View::Keys => return Ok(keys),
                    View::Values => return Ok(values),
                    View::Items => (keys.len, Members::Pairs(Rc::new([keys, values]))),
                }
            }
            _ if matches!(items.kind(), "str" | "tuple" | "list" | "set" | "frozenset") => {
                let (ty, seq) = self.boxed(items)?;
                let members = (!self.facts.is_changed(&ty)).then(|| self.load(seq, ITEMS));
                (self.load(seq, LEN), Members::Seq(ty, seq, members))
            }
            Val::Lazy(_) => {
                return Err(self.give_up("`zip` is compiled only with a generator in its first place"));
            }
            _ => return Err(self.cannot("a loop", &[items])),
        };
        Ok(Row { len, backwards: false, of })
    }

    pub fn reversed(&mut self, items: &Val) -> Live<Val> {
        if !matches!(items.kind(), "str" | "tuple" | "list" | "range") {
            return Err(self.cannot("`reversed`", &[items]));
        }
        self.row(items).map(|row| self.lazy(Source::Row(Row { backwards: true, ..row })))
    }

    fn check_length(&mut self, row: &Row) {
        match &row.of {
            Members::Seq(_, seq, None) => {
                let now = self.load(*seq, LEN);
                let is_kept = self.cmp(IntCC::Equal, now, row.len);
                self.guard(is_kept, "a container changes its size during this loop");
            }
            Members::Pairs(both) => self.check_length(&both[0]),
            _ => {}
        }
    }

    pub fn at(&mut self, row: &Row, mut place: Word) -> Live<Val> {
        if row.backwards {
            let last = self.plus(row.len, -1);
            place = self.b.ins().isub(last, place);
        }
        match &row.of {
            Members::Range(start, step) => {
                let gone = self.b.ins().imul(place, *step);
                Ok(Bounded { word: self.b.ins().iadd(start.word, gone), ..*start }.val())
            }
            Members::Seq(ty, seq, members) => {
                self.check_length(row);
                let members = members.unwrap_or_else(|| self.load(*seq, ITEMS));
                self.member(ty, members, place)
            }
            Members::Pairs(both) => {
                Ok(Val::Tuple([self.at(&both[0], place)?, self.at(&both[1], place)?].into()))
            }
        }
    }

    /// A loop that only a jump can leave.
    pub fn forever(&mut self, round: impl FnOnce(&mut Self) -> Live<()>) {
        let (this, head) = (self.open_loop(), self.b.create_block());
        self.b.ins().jump(head, &[]);
        self.b.switch_to_block(head);
        let steps = self.int(4);
        self.spend(steps);
        if round(self).is_ok() {
            self.next_round(&this);
            self.b.ins().jump(head, &[]);
        }
        self.close_loop(this);
    }

    /// A loop from `start` up to `stop`, which are small. It pays for a stretch at a time, so that a
    /// round ends in one comparison.
    fn counted(&mut self, start: Word, stop: Word, round: impl Fn(&mut Self, Word) -> Live<()>) {
        let (this, [stretch, paid, first, done]) =
            (self.open_loop(), [(); 4].map(|()| self.b.create_block()));
        let [from, now] = [stretch, first].map(|block| self.b.append_block_param(block, I64));
        self.b.ins().jump(stretch, &[start.into()]);
        self.b.switch_to_block(stretch);
        let goes_on = self.cmp(IntCC::SignedLessThan, from, stop);
        self.unless(goes_on, done);
        let far = self.plus(from, STRETCH);
        let limit = self.b.ins().smin(stop, far);
        let rounds = self.b.ins().isub(limit, from);
        self.spend(rounds);
        self.b.ins().jump(paid, &[]);
        self.b.switch_to_block(first);
        let before = (self.b.func.dfg.num_insts(), std::mem::take(&mut self.reads_cells));
        let goes_round = round(self, now).is_ok();
        if goes_round {
            self.next_round(&this);
            let next = self.plus(now, 1);
            let is_within = self.cmp(IntCC::SignedLessThan, next, limit);
            self.b.ins().brif(is_within, first, &[next.into()], stretch, &[next.into()]);
        }
        self.b.switch_to_block(paid);
        if goes_round && self.reads_cells && self.b.func.dfg.num_insts() - before.0 <= SHORT_ROUND {
            let (last, head) = (self.plus(limit, -IN_A_ROW), self.b.create_block());
            let (now, has_enough) =
                (self.b.append_block_param(head, I64), self.cmp(IntCC::SignedLessThanOrEqual, from, last));
            self.b.ins().brif(has_enough, head, &[from.into()], first, &[from.into()]);
            self.b.switch_to_block(head);
            if self.rounds_in_a_row(&this, now, round).is_ok() {
                let next = self.plus(now, IN_A_ROW);
                let has_enough = self.cmp(IntCC::SignedLessThanOrEqual, next, last);
                self.b.ins().brif(has_enough, head, &[next.into()], stretch, &[next.into()]);
            }
        } else {
            self.b.ins().jump(first, &[from.into()]);
        }
        self.reads_cells = before.1;
        self.b.switch_to_block(done);
        self.close_loop(this);
    }

    fn rounds_in_a_row(
        &mut self,
        this: &Loop,
        first: Word,
        round: impl Fn(&mut Self, Word) -> Live<()>,
    ) -> Live<()> {
        let outer = std::mem::replace(&mut self.site, this.site);
        let path = (0..IN_A_ROW).try_for_each(|place| {
            self.env = this.env.clone();
            let now = self.plus(first, place);
            self.step(place as usize, |c| round(c, now)).map(|()| self.next_round(this))
        });
        self.site = outer;
        path
    }

    /// Writes the body for every item, and goes on from where they have run out.
    pub fn each(&mut self, items: &Val, body: Body<'_, 'a>) -> Live<()> {
        match &self.definite(items.clone()) {
            Val::Letter(_) => body(self, items.clone()),
            Val::Tuple(members) if members.len() <= UNROLLED[usize::from(!self.are_alike(members))] => {
                members
                    .iter()
                    .enumerate()
                    .try_for_each(|(place, member)| self.step(place, |c| body(c, member.clone())))
            }
            val @ Val::Word(ty @ Ty::Record(_), _)
                if self.held(ty) == Ty::Mixed
                    && let Some(fields) = self.fields(val)? =>
            {
                self.each(&Val::Tuple(fields.into()), body)
            }
            Val::Range(ends) if ends[2].constant() == Some(1) => {
                let (start, stop) = (Bounded::of(&ends[0]), Bounded::of(&ends[1]));
                let high = (stop.high - 1).max(start.low);
                self.counted(start.word, stop.word, |c, word| body(c, Bounded { word, high, ..start }.val()));
                Ok(())
            }
            Val::Word(ty @ Ty::Seq(Tag::List, _), list) if self.facts.is_changed(ty) => {
                self.numbered(|c, next, done| {
                    c.forever(|c| {
                        let (len, members) = (c.load(*list, LEN), c.load(*list, ITEMS));
                        next(c, len)
                            .and_then(|place| c.member(ty, members, place))
                            .and_then(|item| body(c, item))
                    });
                    c.meet(done)
                })
            }
            Val::Lazy(lazy) if let Source::Generator(closure, arguments, caller) = &lazy.source => {
                self.use_up(lazy)?;
                self.generate(closure, arguments.clone(), caller, body)
            }
            Val::Lazy(lazy) if let Source::Zip(first, rows) = &lazy.source => {
                self.use_up(lazy)?;
                self.zip(first.as_ref(), rows, body)
            }
            val => {
                let (row, zero) = (self.row(val)?, self.int(0));
                self.counted(zero, row.len, |c, place| c.at(&row, place).and_then(|item| body(c, item)));
                self.check_length(&row);
                Ok(())
            }
        }
    }

    /// Lends a counter, which gives the next place below a length, and otherwise goes to the meeting that comes with it.
    fn numbered(
        &mut self,
        repeat: impl FnOnce(&mut Self, &dyn Fn(&mut Self, Word) -> Live<Word>, Meeting) -> Live<()>,
    ) -> Live<()> {
        let (counter, zero, done) = (self.b.declare_var(I64), self.int(0), self.meeting());
        self.b.def_var(counter, zero);
        let next = |c: &mut Self, len: Word| {
            let place = c.b.use_var(counter);
            let (is_within, after) = (c.cmp(IntCC::SignedLessThan, place, len), c.plus(place, 1));
            let is_within = c.flag(is_within);
            c.go_if(&is_within, false, done, None)?;
            c.b.def_var(counter, after);
            Ok(place)
        };
        repeat(self, &next, done)
    }

    fn zip(&mut self, first: Option<&Val>, rows: &[Row], body: Body<'_, 'a>) -> Live<()> {
        let (zero, most) = (self.int(0), self.int(i64::MAX));
        let len = rows.iter().fold(most, |least, row| self.b.ins().smin(least, row.len));
        let round = |c: &mut Self, first: Option<Val>, place: Word| {
            let items = first
                .map(Ok)
                .into_iter()
                .chain(rows.iter().map(|row| c.at(row, place)))
                .collect::<Live<_>>()?;
            body(c, Val::Tuple(items))
        };
        match first {
            None => self.counted(zero, len, |c, place| round(c, None, place)),
            Some(first) => self.numbered(|c, next, done| {
                let path =
                    c.each(first, &|c, item| next(c, len).and_then(|place| round(c, Some(item), place)));
                c.arrive(done, path);
                c.meet(done)
            })?,
        }
        rows.iter().for_each(|row| self.check_length(row));
        Ok(())
    }

    fn are_alike(&self, members: &[Val]) -> bool {
        let is_data = |val: &Val| match val {
            Val::Tuple(members) => self.are_alike(members),
            _ => matches!(val, Val::Word(ty, _) if !ty.is_mutable()),
        };
        members.iter().all(|member| is_data(member) && member.kind() == members[0].kind())
    }

    fn step(&mut self, place: usize, write: impl FnOnce(&mut Self) -> Live<()>) -> Live<()> {
        let outer = self.site;
        self.site = self.facts.site(outer, place);
        let result = write(self);
        self.site = outer;
        result
    }
}
