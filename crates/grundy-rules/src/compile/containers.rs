//! Strings, tuples, lists, sets and dicts in memory.

use std::cell::RefCell;
use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value as Word};
use grundy_lang::script::Expr;

use super::emit::RAISES;
use super::numbers::Bounded;
use super::val::{GraphView, Val};
use super::{Body, Compiler, Live, Ty};
use crate::interpret::{Native, picked};
use crate::key::Tag;
use crate::runtime::SLACK;
use crate::runtime::helpers::{self, OPEN};
use crate::runtime::seq::{CAPACITY, HEADER, ITEMS, LEN, MASK};
use crate::ty::LETTER;

/// No arena holds more members than this.
pub const LENGTH: Ty = Ty::Int(0, 1 << 30);

/// The members that a new list has room for.
const ROOM: usize = 12;

impl<'a> Compiler<'a> {
    /// A container of these words, with room for so many. The header of a tuple stops short.
    fn build(&mut self, words: &[Word], room: Option<usize>) -> Word {
        let header = if room.is_some() { HEADER } else { CAPACITY };
        let seq = self.take(header + words.len().max(room.unwrap_or(0)));
        let (len, items) = (self.int(words.len() as i64), self.plus(seq, 8 * header as i64));
        self.store(seq, LEN, len);
        self.store(seq, ITEMS, items);
        if let Some(room) = room {
            let (capacity, zero) = (self.int(words.len().max(room) as i64), self.int(0));
            self.store(seq, CAPACITY, capacity);
            self.store(seq, MASK, zero);
        }
        words.iter().enumerate().for_each(|(place, &word)| self.store(seq, header + place, word));
        seq
    }

    /// A new container of these words and then the members of another. If those are few, they are copied with
    /// whatever follows them, which an arena allows.
    fn copy_of(&mut self, first: &[Word], seq: Word, room: Option<usize>) -> Word {
        let (len, items, rare) = (self.load(seq, LEN), self.load(seq, ITEMS), self.cold_block());
        let is_short = self.cmp_to(IntCC::SignedLessThanOrEqual, len, SLACK as i64);
        self.unless(is_short, rare);
        let words =
            Vec::from_iter(first.iter().copied().chain((0..SLACK).map(|place| self.load(items, place))));
        let (copy, len) = (self.build(&words, room), self.plus(len, first.len() as i64));
        self.store(copy, LEN, len);
        self.or_rarely(copy, rare, |c| {
            let first = c.build(first, None);
            c.helper(helpers::CONCATENATE, &[first, seq])
        })
    }

    /// The value as one word, if it can be that.
    pub fn try_box(&mut self, val: &Val) -> Option<(Ty, Word)> {
        match val {
            Val::Word(ty, word) => Some((ty.clone(), *word)),
            Val::Letter(letter) => Some((Ty::Str, self.build(&[*letter], None))),
            Val::Tuple(members) => {
                let (types, words): (Vec<_>, Vec<_>) =
                    members.iter().map(|member| self.try_box(member)).collect::<Option<_>>()?;
                Some((Ty::Record(types.into()), self.build(&words, None)))
            }
            Val::Range(ends) => self.try_box(&Val::Tuple(ends.clone())).map(|(_, word)| (Ty::Range, word)),
            _ => self.box_position(val).map(|word| (Ty::Sum, word)),
        }
    }

    pub fn boxed(&mut self, val: &Val) -> Live<(Ty, Word)> {
        let val = match val {
            Val::Tuple(members) => {
                Val::Tuple(members.iter().map(|member| self.definite(member.clone())).collect())
            }
            _ => self.definite(val.clone()),
        };
        let what = if val.kind() == "tuple" {
            "a tuple with a function, a generator or a member of several types".into()
        } else {
            format!("a value of `{}`", val.kind())
        };
        self.try_box(&val).ok_or_else(|| {
            self.give_up(&format!("{what} is stored, or is passed to a game or a recursive function"))
        })
    }

    /// The members, if it is a tuple of a known length.
    pub fn fields(&mut self, val: &Val) -> Live<Option<Vec<Val>>> {
        match val {
            Val::Tuple(members) => Ok(Some(members.to_vec())),
            Val::Word(Ty::Record(fields), tuple) if fields.len() <= 16 => {
                let items = self.load(*tuple, ITEMS);
                let field = |(place, ty): (usize, &Ty)| {
                    let word = self.load(items, place);
                    self.typed(ty.clone(), word)
                };
                fields.iter().enumerate().map(field).collect::<Live<_>>().map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Anything to loop over, as members in memory. They are a copy only if need be.
    pub fn sequence(&mut self, val: &Val) -> Live<(Ty, Word)> {
        match self.definite(val.clone()) {
            val @ (Val::Letter(_) | Val::Tuple(_) | Val::Word(Ty::Str | Ty::Seq(..) | Ty::Record(_), _)) => {
                self.boxed(&val)
            }
            val => self.collect(&val, Tag::Tuple).and_then(|tuple| self.boxed(&tuple)),
        }
    }

    /// The type of any member of a tuple, a list or a set.
    pub fn held(&mut self, ty: &Ty) -> Ty {
        ty.parts().iter().fold(Ty::Never, |all, part| {
            let part = self.facts.load(part);
            self.facts.join(&all, &part)
        })
    }

    pub fn member(&mut self, of: &Ty, items: Word, place: Word) -> Live<Val> {
        let (address, held) = (self.offset(items, place), self.held(of));
        let word = self.load(address, 0);
        if *of == Ty::Str { Ok(Val::Letter(word)) } else { self.typed(held, word) }
    }

    pub fn len(&mut self, val: &Val) -> Live<Val> {
        Ok(match val {
            Val::Letter(_) => self.number(1),
            Val::Tuple(members) => self.number(members.len() as i64),
            Val::Word(Ty::Record(fields), _) => self.number(fields.len() as i64),
            Val::Word(Ty::Str | Ty::Seq(..), seq) => Val::Word(LENGTH, self.load(*seq, LEN)),
            Val::Word(Ty::Dict(_), dict) => {
                let keys = self.load(*dict, 0);
                Val::Word(LENGTH, self.load(keys, LEN))
            }
            Val::View(_, dict) => self.len(dict)?,
            &Val::OfGraph(view, graph) => self.count_in_graph(view, graph),
            &Val::Word(Ty::Packed, graph) => self.count_in_graph(GraphView::Nodes, graph),
            Val::Range(ends) => self.count(ends)?.val(),
            _ => return Err(self.cannot("`len`", &[val])),
        })
    }

    /// The place of an index among so many. A boxed one is out of range like any other.
    fn place(&mut self, index: &Val, len: Word) -> Live<Word> {
        if !index.is_integer() {
            return Err(self.cannot("an index", &[index]));
        }
        let Bounded { word: mut place, low, .. } = Bounded::of(index);
        if low < 0 {
            let sign = self.b.ins().sshr_imm_u(place, 63);
            let back = self.b.ins().band(sign, len);
            place = self.b.ins().iadd(place, back);
        }
        let is_inside = self.cmp(IntCC::UnsignedLessThan, place, len);
        self.guard(is_inside, RAISES);
        Ok(place)
    }

    /// The address of the members of a string, a tuple or a list, and the place of an index.
    fn locate(&mut self, seq: Word, index: &Val) -> Live<(Word, Word)> {
        let len = self.load(seq, LEN);
        Ok((self.load(seq, ITEMS), self.place(index, len)?))
    }

    pub fn item(&mut self, of: &Val, index: &Val) -> Live<Val> {
        if let Some(index) = index.constant()
            && let Some(mut fields) = self.fields(of)?
        {
            let place = if index < 0 { index + fields.len() as i64 } else { index } as usize;
            return if place < fields.len() {
                Ok(fields.swap_remove(place))
            } else {
                Err(self.give_up(RAISES))
            };
        }
        match of {
            Val::Word(Ty::Dict(held), dict) => {
                let (_, [both, key]) = self.member_of(&held[0], index)?;
                let place = self.helper(helpers::FIND, &[both, *dict, key]);
                let found = self.cmp_to(IntCC::SignedGreaterThanOrEqual, place, 0);
                self.guard(found, RAISES);
                let values = self.load(*dict, 1);
                let items = self.load(values, ITEMS);
                self.member(&Ty::seq(Tag::List, held[1].clone()), items, place)
            }
            Val::Word(Ty::Packed, _) => self.on_graphs(Native::Neighbors, &[of.clone(), index.clone()]),
            Val::Range(_) => {
                let row = self.row(of)?;
                self.place(index, row.len).and_then(|place| self.at(&row, place))
            }
            _ if matches!(of.kind(), "str" | "tuple" | "list") => {
                let (ty, seq) = self.boxed(of)?;
                self.locate(seq, index).and_then(|(items, place)| self.member(&ty, items, place))
            }
            _ => Err(self.cannot("an index", &[of])),
        }
    }

    /// The word of a value that is about to be put into a container.
    fn put_in(&mut self, container: &Ty, place: usize, val: &Val) -> Live<Word> {
        let (ty, word) = self.boxed(val)?;
        self.facts.change(container, self.span);
        self.facts.store(&container.parts()[place], &ty);
        Ok(word)
    }

    pub fn set_item(&mut self, of: &Val, index: &Val, val: &Val) -> Live<()> {
        match of {
            Val::Word(ty @ Ty::Seq(Tag::List, _), list) => {
                let (word, (items, place)) = (self.put_in(ty, 0, val)?, self.locate(*list, index)?);
                let address = self.offset(items, place);
                self.store(address, 0, word);
            }
            Val::Word(ty @ Ty::Dict(_), _) => {
                self.facts.change(ty, self.span);
                self.put(of, index, val)?;
            }
            _ => return Err(self.cannot("setting an item", &[of])),
        }
        Ok(())
    }

    fn put(&mut self, dict: &Val, key: &Val, val: &Val) -> Live<()> {
        let Val::Word(Ty::Dict(held), dict) = dict else { unreachable!("a dict") };
        let ((key_ty, [both, key]), (ty, word)) = (self.member_of(&held[0], key)?, self.boxed(val)?);
        self.facts.store(&held[0], &key_ty);
        self.facts.store(&held[1], &ty);
        self.helper(helpers::PUT, &[both, *dict, key, word]);
        Ok(())
    }

    pub fn dict(&mut self, source: &Val) -> Live<Val> {
        let (lists, dict) = ([(); 3].map(|()| self.build(&[], Some(0))), self.take(3));
        lists.into_iter().enumerate().for_each(|(place, list)| self.store(dict, place, list));
        let held = [(); 2].map(|()| Ty::Cell(self.fresh_site()));
        let dict = Val::Word(Ty::Dict(Rc::new(held)), dict);
        let pairs = if source.kind() == "dict" {
            &Val::View(crate::interpret::View::Items, Rc::new(source.clone()))
        } else {
            source
        };
        self.each(pairs, &|c, pair| {
            c.unpack(&pair, 2, None).and_then(|pair| c.put(&dict, &pair[0], &pair[1]))
        })?;
        Ok(dict)
    }

    pub fn append(&mut self, list: &Val, val: &Val) -> Live<()> {
        let Val::Word(ty @ Ty::Seq(Tag::List, _), list) = list else { return Err(self.give_up(RAISES)) };
        let word = self.put_in(ty, 0, val)?;
        let [len, capacity, items] = [LEN, CAPACITY, ITEMS].map(|place| self.load(*list, place));
        let (has_room, rare) = (self.cmp(IntCC::SignedLessThan, len, capacity), self.cold_block());
        self.unless(has_room, rare);
        let items = self.or_rarely(items, rare, |c| c.helper(helpers::GROW, &[*list]));
        let (address, len) = (self.offset(items, len), self.plus(len, 1));
        self.store(address, 0, word);
        self.store(*list, LEN, len);
        Ok(())
    }

    pub fn pop(&mut self, of: &Val, index: &Val) -> Live<Val> {
        let Val::Word(ty @ Ty::Seq(Tag::List, _), list) = of else {
            return Err(self.cannot("removing an item", &[of]));
        };
        let (items, place) = self.locate(*list, index)?;
        let item = self.member(ty, items, place)?;
        self.facts.change(ty, self.span);
        if index.constant() == Some(-1) {
            self.store(*list, LEN, place);
        } else {
            self.helper(helpers::REMOVE, &[*list, place]);
        }
        Ok(item)
    }

    fn bound_words(&mut self, bounds: &[Val; 3]) -> Live<Vec<Word>> {
        let word = |bound: &Val| {
            if bound.kind() == "None" { Ok(self.int(OPEN)) } else { self.small(bound).map(|n| n.word) }
        };
        bounds.iter().map(word).collect()
    }

    /// The type of a new container of this kind.
    pub fn holding(&mut self, tag: Tag, held: &Ty) -> Ty {
        let site = self.fresh_site();
        match tag {
            Tag::Str => Ty::Str,
            Tag::List | Tag::Set => Ty::seq(tag, self.facts.new_cell(site, held)),
            _ => Ty::seq(tag, held.clone()),
        }
    }

    /// The type of a new string, tuple or list with members of these.
    fn like(&mut self, types: &[&Ty]) -> Ty {
        let held = types.iter().fold(Ty::Never, |all, ty| {
            let own = self.held(ty);
            self.facts.join(&all, &own)
        });
        self.holding(types[0].tag(), &held)
    }

    pub fn slice(&mut self, of: &Val, bounds: &[Val; 3]) -> Live<Val> {
        let known = bounds.each_ref().map(|bound| {
            if bound.kind() == "None" { Some(None) } else { bound.constant().map(|n| Some(n.into())) }
        });
        if let [Some(start), Some(stop), Some(step)] = known
            && let Some(fields) = self.fields(of)?
            && let Some(range) = picked([start, stop, step], fields.len() as i128)
        {
            return Ok(Val::Tuple(
                (0..range.len())
                    .map(|count| fields[(range.start + count * range.step) as usize].clone())
                    .collect(),
            ));
        } else if !matches!(of.kind(), "str" | "tuple" | "list") {
            return Err(self.cannot("a slice", &[of]));
        }
        let ((ty, seq), bounds) = (self.boxed(of)?, self.bound_words(bounds)?);
        let shared = self.int((!ty.is_mutable()).into());
        Ok(Val::Word(
            self.like(&[&ty]),
            self.helper(helpers::SLICE, &[seq, bounds[0], bounds[1], bounds[2], shared]),
        ))
    }

    pub fn set_slice(&mut self, of: &'a Expr, bounds: &'a [Expr; 3], values: &Val) -> Live<()> {
        let (of, bounds) = (self.operand(of)?, self.bounds(bounds)?);
        let (Val::Word(ty @ Ty::Seq(Tag::List, held), list), "None") = (&of, bounds[2].kind()) else {
            return Err(self.give_up("changing a slice is compiled only for a list, and with no step"));
        };
        let (new_ty, new) = self.collect(values, Tag::Tuple).and_then(|new| self.boxed(&new))?;
        let (bounds, new_held) = (self.bound_words(&bounds)?, self.held(&new_ty));
        self.facts.change(ty, self.span);
        self.facts.store(held, &new_held);
        self.helper(helpers::SPLICE, &[*list, bounds[0], bounds[1], new]);
        Ok(())
    }

    pub fn concatenate(&mut self, a: &Val, b: &Val) -> Live<Val> {
        if let (Val::Tuple(a), Val::Tuple(b)) = (a, b) {
            return Ok(Val::Tuple([&a[..], b].concat().into()));
        }
        if let Val::Tuple(first) = a {
            let (types, first): (Vec<_>, Vec<_>) =
                first.iter().map(|member| self.boxed(member)).collect::<Live<_>>()?;
            let (ty, rest) = self.boxed(b)?;
            return Ok(Val::Word(
                self.like(&[&Ty::Record(types.into()), &ty]),
                self.copy_of(&first, rest, None),
            ));
        }
        let ((a_ty, a), (b_ty, b)) = (self.boxed(a)?, self.boxed(b)?);
        Ok(Val::Word(self.like(&[&a_ty, &b_ty]), self.helper(helpers::CONCATENATE, &[a, b])))
    }

    pub fn repeat(&mut self, what: &Val, times: &Val) -> Live<Val> {
        let ((ty, seq), times) = (self.boxed(what)?, self.small(times)?);
        Ok(Val::Word(self.like(&[&ty]), self.helper(helpers::REPEAT, &[seq, times.word])))
    }

    /// A new list of what `fill` gives to the body that it is lent, with the type of its members. Until it is
    /// full nothing else sees it, so its length stays in a register.
    pub fn gather(&mut self, fill: impl FnOnce(&mut Self, Body<'_, 'a>) -> Live<()>) -> Live<(Ty, Word)> {
        let (list, held, len) =
            (self.build(&[], Some(ROOM)), RefCell::new(Ty::Never), self.b.declare_var(I64));
        let zero = self.int(0);
        self.b.def_var(len, zero);
        fill(self, &|c, item| {
            let (ty, word) = c.boxed(&item)?;
            held.replace_with(|all| c.facts.join(all, &ty));
            let (place, capacity, items, rare) =
                (c.b.use_var(len), c.load(list, CAPACITY), c.load(list, ITEMS), c.cold_block());
            let has_room = c.cmp(IntCC::SignedLessThan, place, capacity);
            c.unless(has_room, rare);
            let items = c.or_rarely(items, rare, |c| {
                c.store(list, LEN, place);
                c.helper(helpers::GROW, &[list])
            });
            let (address, next) = (c.offset(items, place), c.plus(place, 1));
            c.store(address, 0, word);
            c.b.def_var(len, next);
            Ok(())
        })?;
        let len = self.b.use_var(len);
        self.store(list, LEN, len);
        Ok((held.into_inner(), list))
    }

    /// `tuple(items)`, `list(items)`, `set(items)` or `frozenset(items)`.
    pub fn collect(&mut self, items: &Val, tag: Tag) -> Live<Val> {
        let is_set = matches!(tag, Tag::Set | Tag::Frozen);
        let (held, seq) = match items {
            _ if tag == Tag::Tuple && items.kind() == "tuple"
                || tag == Tag::Frozen && items.kind() == "frozenset" =>
            {
                return Ok(items.clone());
            }
            Val::Tuple(members) => {
                let (types, words): (Vec<_>, Vec<_>) =
                    members.iter().map(|member| self.boxed(member)).collect::<Live<_>>()?;
                (self.held(&Ty::Record(types.into())), self.build(&words, Some(ROOM)))
            }
            Val::Word(ty @ (Ty::Seq(..) | Ty::Record(_)), seq) => {
                (self.held(ty), self.copy_of(&[], *seq, Some(0)))
            }
            _ => self.gather(|c, push| c.each(items, push))?,
        };
        if is_set && held != Ty::Never {
            let (_, [ty, _]) = self.member_of(&Ty::Never, &Val::Word(held.clone(), seq))?;
            self.helper(helpers::TO_SET, &[ty, seq]);
        }
        Ok(Val::Word(self.holding(tag, &held), seq))
    }

    /// `"".join(parts)`.
    pub fn join_text(&mut self, parts: &Val) -> Live<Val> {
        let (_, text) = self.gather(|c, push| {
            c.each(parts, &|c, part| match part.kind() {
                "str" => c.each(&part, &|c, letter| {
                    let Val::Letter(letter) = letter else { unreachable!("a letter") };
                    push(c, Val::Word(LETTER, letter))
                }),
                _ => Err(c.cannot("`join`", &[&part])),
            })
        })?;
        Ok(Val::Word(Ty::Str, text))
    }

    /// The number of integers in a range.
    pub fn count(&mut self, ends: &[Val]) -> Live<Bounded> {
        let [start, stop, step] = [0, 1, 2].map(|place| Bounded::of(&ends[place]));
        let (up, down) = (self.b.ins().isub(stop.word, start.word), self.b.ins().isub(start.word, stop.word));
        let (rises, zero) = (self.cmp_to(IntCC::SignedGreaterThan, step.word, 0), self.int(0));
        let (span, stride) = (self.b.ins().select(rises, up, down), self.b.ins().iabs(step.word));
        let span = Bounded {
            word: self.b.ins().smax(span, zero),
            low: 0,
            high: (stop.high - start.low).max(start.high - stop.low).max(0),
        };
        let span = self.small(&span.val())?;
        if matches!(ends[2].constant(), Some(1 | -1)) {
            return Ok(span);
        }
        let padded = self.b.ins().iadd(span.word, stride);
        let padded = self.plus(padded, -1);
        Ok(Bounded { word: self.b.ins().udiv(padded, stride), ..span })
    }
}
