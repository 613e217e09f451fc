//! Variables, and what becomes of them where paths meet.
//!
//! On one path a variable is just the value that it was given. Where paths with different values meet, each puts its
//! word into a variable of Cranelift's, which costs nothing unless it is read.

use std::collections::{BTreeMap, BTreeSet};

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, Value as Word};
use cranelift_frontend::Variable;

use super::emit::RAISES;
use super::facts::{Site, Slot};
use super::val::Val;
use super::{Compiler, Dead, Live, Ty};

/// What a variable may hold where paths have met. A second word tells which.
#[derive(Clone, PartialEq)]
pub struct Carried {
    ty: Ty,
    none: bool,
    unset: bool,
    /// It holds something that would have to be boxed, and so far nothing has read it.
    unboxed: bool,
}

const SET: i64 = 0;
const NONE: i64 = 1;
const UNSET: i64 = 2;

impl Carried {
    const NOTHING: Self = Self { ty: Ty::Never, none: false, unset: false, unboxed: false };
}

#[derive(Clone)]
pub enum Binding {
    Is(Val),
    /// With the number of the meeting, so that two of them can be told to be the same.
    Carried(Carried, usize),
}

pub type Env = BTreeMap<Slot, Binding>;

/// A point that paths may go to, each with a value.
#[derive(Clone, Copy)]
pub struct Meeting(usize);

pub struct Arrival {
    block: Block,
    env: Env,
    val: Option<Val>,
}

/// A loop whose code is being written.
pub struct Loop {
    pub site: Site,
    outer: Option<Site>,
    pub env: Env,
}

/// How values that meet are passed.
enum Shape {
    Same(Val),
    Letter,
    Tuple(Vec<Shape>),
    Range(Vec<Shape>),
    Word(Carried),
}

impl Shape {
    fn of(vals: &[&Val]) -> Self {
        let members = |len: usize| {
            let member = |place| Shape::of(&Vec::from_iter(vals.iter().map(|val| &members(val)[place])));
            (0..len).map(member).collect()
        };
        match vals[0] {
            first if vals.iter().all(|val| val.is(first)) => Shape::Same(first.clone()),
            _ if vals.iter().all(|val| matches!(val, Val::Letter(_))) => Shape::Letter,
            _ if vals.iter().all(|val| matches!(val, Val::Range(_))) => Shape::Range(members(3)),
            Val::Tuple(first)
                if vals.iter().all(|val| matches!(val, Val::Tuple(own) if own.len() == first.len())) =>
            {
                Shape::Tuple(members(first.len()))
            }
            _ => Shape::Word(Carried::NOTHING),
        }
    }
}

fn members(val: &Val) -> &[Val] {
    if let Val::Tuple(members) | Val::Range(members) = val { members } else { &[] }
}

fn is_same(a: Option<&Binding>, b: Option<&Binding>) -> bool {
    match (a, b) {
        (Some(Binding::Is(a)), Some(Binding::Is(b))) => a.is(b),
        (Some(Binding::Carried(_, a)), Some(Binding::Carried(_, b))) => a == b,
        _ => a.is_none() && b.is_none(),
    }
}

impl Compiler<'_> {
    fn variables(&mut self, slot: Slot) -> [Variable; 2] {
        *self.variables.entry(slot).or_insert_with(|| [self.b.declare_var(I64), self.b.declare_var(I64)])
    }

    pub fn set(&mut self, slot: Slot, val: Val) {
        self.env.insert(slot, Binding::Is(val));
    }

    /// The value of a variable, unless it may have none.
    pub fn peek(&mut self, slot: Slot) -> Option<Val> {
        match self.env.get(&slot)? {
            Binding::Carried(Carried { unset: true, .. }, _) => None,
            _ => self.value(slot),
        }
    }

    fn value(&mut self, slot: Slot) -> Option<Val> {
        let carried = match self.env.get(&slot)? {
            Binding::Is(val) => return Some(val.clone()),
            Binding::Carried(carried, _) => carried.clone(),
        };
        if carried.unboxed {
            self.facts.weakened |= self.facts.boxed.insert(slot);
            return None;
        }
        let [word, state] = self.variables(slot);
        let word = self.b.use_var(word);
        let state = if carried.none || carried.unset { self.b.use_var(state) } else { word };
        if carried.unset {
            let is_set = self.cmp_to(IntCC::NotEqual, state, UNSET);
            self.guard(is_set, RAISES);
        }
        self.decode(carried, word, state)
    }

    pub fn get(&mut self, slot: Slot, name: &str) -> Live<Val> {
        match self.value(slot) {
            None => Err(self.give_up(&format!("the compiler lost track of `{name}`"))),
            Some(Val::Mixed) if !name.is_empty() => {
                Err(self.give_up(&format!("`{name}` holds values of different types")))
            }
            Some(val) => Ok(val),
        }
    }

    fn decode(&mut self, carried: Carried, word: Word, state: Word) -> Option<Val> {
        Some(match (carried.ty, carried.none) {
            (Ty::Never, true) => self.none(),
            (Ty::Never, false) => return None,
            (Ty::Mixed, _) => Val::Mixed,
            (ty, true) => Val::Optional(ty, word, state),
            (ty, false) => self.typed(ty, word).ok()?,
        })
    }

    fn encode(&mut self, val: Option<&Val>, may_box: bool) -> (Carried, Word, Word) {
        let (nothing, zero) = (Carried::NOTHING, self.int(SET));
        match val {
            None => (Carried { unset: true, ..nothing }, zero, self.int(UNSET)),
            Some(Val::Word(Ty::None, _)) => (Carried { none: true, ..nothing }, zero, self.int(NONE)),
            Some(Val::Optional(ty, word, state)) => {
                (Carried { ty: ty.clone(), none: true, ..nothing }, *word, *state)
            }
            Some(val) if !may_box && !matches!(val, Val::Word(..)) => {
                (Carried { unboxed: true, ..nothing }, zero, zero)
            }
            Some(val) => {
                let (ty, word) = self.try_box(val).unwrap_or((Ty::Mixed, zero));
                (Carried { ty, ..nothing }, word, zero)
            }
        }
    }

    fn unite(&mut self, all: &mut Carried, one: &Carried, widen: bool) {
        all.ty = if widen { self.facts.widen(&all.ty, &one.ty) } else { self.facts.join(&all.ty, &one.ty) };
        (all.none, all.unset, all.unboxed) =
            (all.none || one.none, all.unset || one.unset, all.unboxed || one.unboxed);
    }

    /// Puts the variable into Cranelift's, and says what it may hold.
    fn carry(&mut self, slot: Slot) -> Carried {
        let val = match self.env.get(&slot) {
            Some(Binding::Carried(carried, _)) => return carried.clone(),
            Some(Binding::Is(val)) => Some(val.clone()),
            None => None,
        };
        let (carried, word, state) = self.encode(val.as_ref(), self.facts.boxed.contains(&slot));
        self.variables(slot)
            .into_iter()
            .zip([word, state])
            .for_each(|(variable, word)| self.b.def_var(variable, word));
        carried
    }

    pub fn meeting(&mut self) -> Meeting {
        self.meetings.push(Vec::new());
        Meeting(self.meetings.len() - 1)
    }

    pub fn go(&mut self, Meeting(meeting): Meeting, val: Option<Val>) -> Dead {
        let block = self.b.create_block();
        self.meetings[meeting].push(Arrival { block, env: self.env.clone(), val });
        self.leave(block)
    }

    /// Ends the path at the meeting, unless it has ended.
    pub fn arrive(&mut self, meeting: Meeting, path: Live<()>) {
        if path.is_ok() {
            self.go(meeting, None);
        }
    }

    /// Goes to the meeting if the boolean has this value, and otherwise goes on.
    pub fn go_if(
        &mut self,
        boolean: &Val,
        wanted: bool,
        Meeting(meeting): Meeting,
        val: Option<Val>,
    ) -> Live<()> {
        match *boolean {
            Val::Word(Ty::Bool(Some(known)), _) if known == wanted => {
                return Err(self.go(Meeting(meeting), val));
            }
            Val::Word(Ty::Bool(None), word) => {
                let (block, next) = (self.b.create_block(), self.b.create_block());
                self.meetings[meeting].push(Arrival { block, env: self.env.clone(), val });
                let (yes, no) = if wanted { (block, next) } else { (next, block) };
                self.b.ins().brif(word, yes, &[], no, &[]);
                self.b.switch_to_block(next);
            }
            _ => {}
        }
        Ok(())
    }

    pub fn meet(&mut self, meeting: Meeting) -> Live<()> {
        self.meet_with(meeting).map(drop)
    }

    /// Goes on from the meeting, if any path has come to it, with the value that they brought.
    pub fn meet_with(&mut self, Meeting(meeting): Meeting) -> Live<Val> {
        let mut arrivals = std::mem::take(&mut self.meetings[meeting]);
        if arrivals.len() <= 1 {
            let Arrival { block, env, val } = arrivals.pop().ok_or(Dead)?;
            self.b.switch_to_block(block);
            self.env = env;
            return Ok(val.unwrap_or(Val::Mixed));
        }
        let slots: BTreeSet<Slot> = arrivals.iter().flat_map(|arrival| arrival.env.keys().copied()).collect();
        let differs = |slot: &Slot| {
            arrivals.iter().any(|arrival| !is_same(arrival.env.get(slot), arrivals[0].env.get(slot)))
        };
        let mut carried: Vec<_> =
            slots.into_iter().filter(differs).map(|slot| (slot, Carried::NOTHING)).collect();
        let mut shape = Shape::of(&Vec::from_iter(
            arrivals.iter().map(|arrival| arrival.val.as_ref().unwrap_or(&Val::Mixed)),
        ));
        let after = self.b.create_block();
        for Arrival { block, env, val } in arrivals {
            self.b.switch_to_block(block);
            self.env = env;
            for (slot, all) in &mut carried {
                let one = self.carry(*slot);
                self.unite(all, &one, false);
            }
            let mut words = Vec::new();
            self.flatten(&val.unwrap_or(Val::Mixed), &mut shape, &mut words);
            self.b.ins().jump(after, &words);
        }
        self.env.extend(carried.into_iter().map(|(slot, all)| (slot, Binding::Carried(all, meeting))));
        self.b.switch_to_block(after);
        let mut words = (0..shape_words(&shape))
            .map(|_| self.b.append_block_param(after, I64))
            .collect::<Vec<_>>()
            .into_iter();
        Ok(self.rebuild(shape, &mut words))
    }

    fn flatten(&mut self, val: &Val, shape: &mut Shape, words: &mut Vec<BlockArg>) {
        match (shape, val) {
            (Shape::Letter, Val::Letter(letter)) => words.push((*letter).into()),
            (Shape::Tuple(shapes) | Shape::Range(shapes), _) => {
                members(val)
                    .iter()
                    .zip(shapes)
                    .for_each(|(member, shape)| self.flatten(member, shape, words));
            }
            (Shape::Word(all), _) => {
                let (one, word, state) = self.encode(Some(val), true);
                self.unite(all, &one, false);
                words.extend([word, state].map(BlockArg::from));
            }
            _ => {}
        }
    }

    fn rebuild(&mut self, shape: Shape, words: &mut impl Iterator<Item = Word>) -> Val {
        let mut next = || words.next().expect("a word for each part of the shape");
        match shape {
            Shape::Same(val) => val,
            Shape::Letter => Val::Letter(next()),
            Shape::Tuple(shapes) => {
                Val::Tuple(shapes.into_iter().map(|shape| self.rebuild(shape, words)).collect())
            }
            Shape::Range(shapes) => {
                Val::Range(shapes.into_iter().map(|shape| self.rebuild(shape, words)).collect())
            }
            Shape::Word(carried) => self.decode(carried, next(), next()).unwrap_or(Val::Mixed),
        }
    }

    /// Carries the variables that the loop is known to change, and says whether they are as it has assumed.
    fn carry_round(&mut self, site: Site) -> bool {
        let Meeting(meeting) = self.meeting();
        let (mut assumed, mut holds) = (self.facts.loops.remove(&site).unwrap_or_default(), true);
        for (slot, all) in &mut assumed {
            all.unboxed &= !self.facts.boxed.contains(slot);
            let (before, one) = (all.clone(), self.carry(*slot));
            self.unite(all, &one, true);
            holds &= before == *all;
            self.env.insert(*slot, Binding::Carried(all.clone(), meeting));
        }
        self.facts.loops.insert(site, assumed);
        holds
    }

    /// Comes before the jump to the head of a loop.
    pub fn open_loop(&mut self) -> Loop {
        let site = self.fresh_site();
        self.carry_round(site);
        Loop { site, outer: self.in_loop.replace(site), env: self.env.clone() }
    }

    /// Comes before each jump back to the head.
    pub fn next_round(&mut self, Loop { site, env, .. }: &Loop) {
        let changed = |slot: &&Slot| !is_same(env.get(*slot), self.env.get(*slot));
        let changed: Vec<Slot> = env.keys().chain(self.env.keys()).filter(changed).copied().collect();
        let assumed = self.facts.loops.entry(*site).or_default();
        let known = assumed.len();
        changed.into_iter().for_each(|slot| _ = assumed.entry(slot).or_insert(Carried::NOTHING));
        self.facts.weakened |= (assumed.len() > known) | !self.carry_round(*site);
    }

    /// Comes after the last of those.
    pub fn close_loop(&mut self, Loop { outer, env, .. }: Loop) {
        (self.in_loop, self.env) = (outer, env);
    }
}

fn shape_words(shape: &Shape) -> usize {
    match shape {
        Shape::Same(_) => 0,
        Shape::Letter => 1,
        Shape::Word(_) => 2,
        Shape::Tuple(shapes) | Shape::Range(shapes) => shapes.iter().map(shape_words).sum(),
    }
}
