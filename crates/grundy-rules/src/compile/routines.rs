//! Recursive functions, which are compiled on their own.
//!
//! A recursive generator is run to its end, and gives a list. Nothing can tell that from a lazy run as long as nothing
//! that it shares with its caller changes. If it fails or never ends, the interpreter takes over.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value as Word};
use cranelift_module::Module;

use super::facts::{Capture, Routine, Site, Slot};
use super::val::{Closure, Val};
use super::{Compiler, Live, MAX_LEVELS, Ty};
use crate::key::{self, Tag};
use crate::runtime::seq::LEN;
use crate::runtime::{self, Exit, SLACK, helpers};

/// The bytes of garbage that a recursive generator may leave behind.
const MUCH: i64 = 1 << 19;

/// The calls to a generator that are remembered to have yielded nothing.
const BARREN: usize = 1 << 12;

type Key = (usize, Option<Site>);

impl Compiler<'_> {
    /// The variables of the functions around a closure that it may use, with those that can be passed to it.
    pub fn captures(&mut self, closure: &Closure) -> Vec<(Slot, Option<Val>)> {
        let (mut found, is_generator) = (Vec::new(), self.script.functions[closure.function].is_generator);
        for frame in std::iter::successors(closure.outer.as_ref(), |frame| frame.outer.as_ref()) {
            for &slot in &self.script.functions[frame.function].captured {
                let is_steady =
                    !is_generator || self.runtime.program.analysis.is_constant(frame.function, slot);
                let val =
                    self.peek((frame.site, slot)).filter(|val| is_steady || matches!(val, Val::Closure(_)));
                found.push(((frame.site, slot), val));
            }
        }
        found
    }

    /// Makes room in a routine for a call, and gives the types and words to pass.
    fn admit_call(&mut self, routine: &mut Routine, mut given: Vec<(Ty, Word)>) -> Vec<(Ty, Word)> {
        routine.params.iter_mut().zip(&given).for_each(|(param, (ty, _))| self.facts.admit(param, ty));
        let same = |a: &Closure, b: &Closure| {
            (a.function, a.cached, a.outer.as_ref().map(|frame| frame.site))
                == (b.function, b.cached, b.outer.as_ref().map(|frame| frame.site))
        };
        let mut words = BTreeMap::new();
        for (slot, val) in self.captures(&routine.closure) {
            let word = val.as_ref().and_then(|val| self.try_box(val));
            let first = match &val {
                Some(Val::Closure(closure)) if closure.defaults.is_empty() => {
                    Capture::Function(closure.clone())
                }
                _ => Capture::Word(Ty::Never),
            };
            let capture = routine.captures.entry(slot).or_insert(first);
            match (&mut *capture, val, word) {
                (Capture::Word(ty), _, Some(word)) => {
                    self.facts.admit(ty, &word.0);
                    words.insert(slot, word);
                }
                (Capture::Function(known), Some(Val::Closure(own)), _)
                    if same(known, &own) && own.defaults.is_empty() => {}
                (Capture::Lost, ..) => {}
                _ => (*capture, self.facts.weakened) = (Capture::Lost, true),
            }
        }
        given.extend(words.into_values());
        given
    }

    pub fn routine(&mut self, closure: &Rc<Closure>, arguments: &[Val]) -> Live<Val> {
        let given = arguments.iter().map(|argument| self.boxed(argument)).collect::<Live<Vec<_>>>()?;
        let key = (closure.function, closure.outer.as_ref().map(|frame| frame.site));
        let mut routine = self.facts.routines.remove(&key).unwrap_or_else(|| Routine {
            id: self
                .module
                .declare_anonymous_function(&self.b.func.signature)
                .expect("a function with no name"),
            closure: Rc::new(Closure { defaults: Vec::new(), outer: closure.outer.clone(), ..**closure }),
            params: vec![Ty::Never; given.len()],
            captures: BTreeMap::new(),
            result: Ty::Never,
            barren: [].into(),
        });
        let (types, words): (Vec<_>, Vec<_>) = self.admit_call(&mut routine, given).into_iter().unzip();
        let (id, result) = (routine.id, routine.result.clone());
        if routine.barren.len() != BARREN * (words.len() + 1) {
            routine.barren = vec![Cell::new(0); BARREN * (words.len() + 1)].into();
        }
        let barren = routine.barren.clone();
        self.facts.routines.insert(key, routine);
        self.output.routines.insert(key);
        let run = |c: &mut Self| {
            let (address, callee, failed, done) =
                (c.on_stack(&words), c.callee(id), c.cold_block(), c.b.create_block());
            let call = c.b.ins().call(callee, &[address; 3]);
            let exit = c.b.inst_results(call)[0];
            c.b.ins().brif(exit, failed, &[], done, &[]);
            c.b.switch_to_block(failed);
            c.b.ins().return_(&[exit]);
            c.b.switch_to_block(done);
            c.load(address, 0)
        };
        if self.script.functions[closure.function].is_generator {
            types.iter().chain([&result]).for_each(|ty| self.facts.freeze(ty, 2 * MAX_LEVELS));
            let list = if types.iter().all(Ty::is_plain) {
                self.unless_barren(barren, &words, run)
            } else {
                run(self)
            };
            return Ok(Val::Word(Ty::seq(Tag::Tuple, result), list));
        } else if !closure.cached {
            let word = run(self);
            return self.typed(result, word);
        }
        let (arguments, returned) =
            (Vec::from_iter(types.iter().map(|ty| self.facts.resolve(ty))), self.facts.resolve(&result));
        types.iter().for_each(|ty| self.facts.freeze(ty, 2 * MAX_LEVELS));
        let mut head = Vec::new();
        key::put_number(id.as_u32().into(), &mut head);
        let (site, returned, address) = (
            self.keep(runtime::Site { head, arguments, table: None }),
            self.keep(returned),
            self.on_stack(&words),
        );
        let (is_known, rare) = (self.helper(helpers::RECALL, &[site, returned, address]), self.cold_block());
        self.unless(is_known, rare);
        let known = self.load(address, 0);
        let word = self.or_rarely(known, rare, |c| {
            let word = run(c);
            c.helper(helpers::REMEMBER, &[site, returned, address, word]);
            word
        });
        self.typed(result, word)
    }

    /// Skips a call to a generator of integers that has yielded nothing for the same ones before. That prunes the
    /// dead ends of a search. Each entry of the table is a 1 and then the arguments.
    fn unless_barren(
        &mut self,
        table: Rc<[Cell<i64>]>,
        words: &[Word],
        run: impl FnOnce(&mut Self) -> Word,
    ) -> Word {
        let (start, one) = (self.address(table.as_ptr()), self.int(1));
        self.keep(table);
        let hash = words.iter().fold(one, |hash, &word| {
            let mixed = self.b.ins().iadd(hash, word);
            self.b.ins().imul_imm_s(mixed, 0x1E37_79B9_7F4A_7C15)
        });
        let place = self.b.ins().ushr_imm_u(hash, i64::from(64 - BARREN.ilog2()));
        let place = self.b.ins().imul_imm_s(place, words.len() as i64 + 1);
        let (entry, fields) = (self.offset(start, place), [&[one], words].concat());
        let (unknown, empty, after, nothing) =
            (self.b.create_block(), self.cold_block(), self.b.create_block(), self.nothing());
        let differences = fields.iter().enumerate().fold(self.int(0), |all, (place, &word)| {
            let kept = self.load(entry, place);
            let difference = self.b.ins().bxor(kept, word);
            self.b.ins().bor(all, difference)
        });
        self.b.ins().brif(differences, unknown, &[], after, &[nothing.into()]);
        self.b.switch_to_block(unknown);
        let list = run(self);
        let len = self.load(list, LEN);
        self.b.ins().brif(len, after, &[list.into()], empty, &[]);
        self.b.switch_to_block(empty);
        fields.iter().enumerate().for_each(|(place, &word)| self.store(entry, place, word));
        self.b.ins().jump(after, &[list.into()]);
        self.b.switch_to_block(after);
        self.b.append_block_param(after, I64)
    }

    /// The list of what a generator yields. Most calls in a search yield nothing, and give all their memory back.
    /// One that has used much keeps only its list.
    fn all_yields(&mut self, closure: &Closure, arguments: Vec<Val>) -> Live<(Ty, Word)> {
        let (arena, caller, rare) =
            (self.address(&self.runtime.arena), self.frame.clone(), self.cold_block());
        let [top, end, used] = [0, 1, 2].map(|place| self.load(arena, place));
        let (ty, list) =
            self.gather(|c, push| c.inline(closure, arguments, &caller, Some(push)).map(drop))?;
        let (new_top, new_end) = (self.load(arena, 0), self.load(arena, 1));
        let (is_same_chunk, bytes) = (self.cmp(IntCC::Equal, end, new_end), self.b.ins().isub(new_top, top));
        self.unless(is_same_chunk, rare);
        let is_modest = self.cmp_to(IntCC::UnsignedLessThan, bytes, MUCH);
        self.unless(is_modest, rare);
        let (len, nothing) = (self.load(list, LEN), self.nothing());
        let kept = self.b.ins().select(len, new_top, top);
        self.store(arena, 0, kept);
        let usual = self.b.ins().select(len, list, nothing);
        let list = self.or_rarely(usual, rare, |c| {
            let whole = c.facts.resolve(&Ty::seq(Tag::Tuple, ty.clone()));
            let (whole, mark) = (c.keep(whole), c.on_stack(&[top, end, used]));
            c.helper(helpers::COMPACT, &[whole, list, mark])
        });
        Ok((ty, list))
    }

    /// An empty tuple that lives as long as the code.
    fn nothing(&mut self) -> Word {
        let slack = std::rc::Rc::new([0i64; SLACK]);
        let tuple = self.keep([0, slack.as_ptr().expose_provenance() as i64]);
        self.keep(slack);
        tuple
    }

    /// It reads its arguments from an address, and writes its result there.
    pub fn routine_body(&mut self, key: Key, address: Word) {
        let Routine { closure, params, captures, .. } = &self.facts.routines[&key];
        let (closure, params, captures) = (closure.clone(), params.clone(), captures.clone());
        let function = &self.script.functions[closure.function];
        let root = self.facts.site(0, key.0);
        (self.site, self.span) = (self.facts.site(root, key.1.unwrap_or_default()), function.span);
        let (limit, stack) = (self.address(&self.runtime.stack_limit), self.b.ins().get_stack_pointer(I64));
        let (limit, steps) = (self.load(limit, 0), self.int(16));
        let has_room = self.cmp(IntCC::UnsignedGreaterThan, stack, limit);
        self.guard(has_room, "the recursion is too deep for compiled code");
        self.spend(steps);
        let mut places = 0..;
        let mut next = |c: &mut Self, ty: Ty| {
            let word = c.load(address, places.next().expect("a place"));
            c.typed(ty, word)
        };
        let run = || -> Live<()> {
            let arguments = params.into_iter().map(|ty| next(self, ty)).collect::<Live<_>>()?;
            for (slot, capture) in captures {
                match capture {
                    Capture::Word(ty) => next(self, ty).map(|val| self.set(slot, val))?,
                    Capture::Function(closure) => self.set(slot, Val::Closure(closure)),
                    Capture::Lost => {}
                }
            }
            let caller = self.frame.clone();
            let (ty, word) = match function.is_generator {
                true => self.all_yields(&closure, arguments)?,
                false => {
                    self.inline(&closure, arguments, &caller, None).and_then(|result| self.boxed(&result))?
                }
            };
            let mut result = self.facts.routines[&key].result.clone();
            self.facts.admit(&mut result, &ty);
            self.facts.routines.get_mut(&key).expect("this routine").result = result;
            self.store(address, 0, word);
            let done = self.exit(Exit::DONE);
            Err(self.leave(done))
        };
        let _ = run();
    }
}
