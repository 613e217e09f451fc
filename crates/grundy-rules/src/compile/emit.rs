//! The instructions that all else is made of: words, memory, guards, and calls to the runtime.

use std::any::Any;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    Block, FuncRef, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind, Value as Word,
};
use cranelift_module::{FuncId, Module};

use super::jit::signature;
use super::val::Val;
use super::{Compiler, Dead, Live, SMALL, Ty};
use crate::runtime::Exit;
use crate::runtime::helpers::{self, FAILED, Helper};
use crate::runtime::seq::ITEMS;

/// The reason for giving up where the interpreter will almost surely raise an exception, and so show no note.
pub const RAISES: &str = "compiled code met a case that it has no code for";

impl Compiler<'_> {
    pub fn int(&mut self, n: i64) -> Word {
        self.b.ins().iconst(I64, n)
    }

    pub fn number(&mut self, n: i64) -> Val {
        Val::Word(Ty::Int(n, n), self.int(n))
    }

    pub fn none(&mut self) -> Val {
        Val::Word(Ty::None, self.int(0))
    }

    pub fn boolean(&mut self, truth: bool) -> Val {
        Val::Word(Ty::Bool(Some(truth)), self.int(truth.into()))
    }

    /// The result of a comparison, as a value.
    pub fn flag(&mut self, holds: Word) -> Val {
        Val::Word(Ty::Bool(None), self.b.ins().uextend(I64, holds))
    }

    pub fn plus(&mut self, word: Word, n: i64) -> Word {
        self.b.ins().iadd_imm_s(word, n)
    }

    pub fn cmp(&mut self, cc: IntCC, a: Word, b: Word) -> Word {
        self.b.ins().icmp(cc, a, b)
    }

    pub fn cmp_to(&mut self, cc: IntCC, a: Word, n: i64) -> Word {
        self.b.ins().icmp_imm_s(cc, a, n)
    }

    pub fn address<T>(&mut self, of: *const T) -> Word {
        self.int(of.expose_provenance() as i64)
    }

    /// The address of something that is to live as long as the code.
    pub fn keep<T: Any>(&mut self, item: T) -> Word {
        let item = std::rc::Rc::new(item);
        self.output.kept.push(item.clone());
        self.address(&*item)
    }

    pub fn load(&mut self, address: Word, place: usize) -> Word {
        self.b.ins().load(I64, MemFlagsData::trusted(), address, 8 * place as i32)
    }

    pub fn store(&mut self, address: Word, place: usize, word: Word) {
        self.b.ins().store(MemFlagsData::trusted(), word, address, 8 * place as i32);
    }

    /// The address of the word at a place that is known only when the code runs.
    pub fn offset(&mut self, address: Word, place: Word) -> Word {
        let bytes = self.b.ins().ishl_imm_u(place, 3);
        self.b.ins().iadd(address, bytes)
    }

    /// The address of these words on the stack. There is room for one at least.
    pub fn on_stack(&mut self, words: &[Word]) -> Word {
        let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, 8 * words.len().max(1) as u32, 3);
        let slot = self.b.create_sized_stack_slot(slot);
        let address = self.b.ins().stack_addr(I64, slot, 0);
        words.iter().enumerate().for_each(|(place, &word)| self.store(address, place, word));
        address
    }

    pub fn cold_block(&mut self) -> Block {
        let block = self.b.create_block();
        self.b.set_cold_block(block);
        block
    }

    /// Goes on if the condition holds, and otherwise to the block.
    pub fn unless(&mut self, holds: Word, otherwise: Block) {
        let next = self.b.create_block();
        self.b.ins().brif(holds, next, &[], otherwise, &[]);
        self.b.switch_to_block(next);
    }

    /// A block that returns this.
    pub fn exit(&mut self, exit: i64) -> Block {
        let known = self.exits.get(&exit).copied().unwrap_or_else(|| self.cold_block());
        *self.exits.entry(exit).or_insert(known)
    }

    /// A block that leaves the position to the interpreter.
    pub fn giving_up(&mut self, reason: &str) -> Block {
        let (reasons, span) = (&mut self.output.reasons, self.span);
        let place = reasons.iter().position(|own| own.0 == span && own.1 == reason).unwrap_or_else(|| {
            reasons.push((span, reason.into()));
            reasons.len() - 1
        });
        self.exit(Exit::GAVE_UP + place as i64)
    }

    pub fn leave(&mut self, to: Block) -> Dead {
        self.b.ins().jump(to, &[]);
        Dead
    }

    pub fn give_up(&mut self, reason: &str) -> Dead {
        let block = self.giving_up(reason);
        self.leave(block)
    }

    /// Gives up on an operation that has no code for values of these kinds.
    pub fn cannot(&mut self, what: &str, on: &[&Val]) -> Dead {
        let kinds = Vec::from_iter(on.iter().map(|val| format!("`{}`", val.kind())));
        self.give_up(&format!("{what} is not compiled for {}", kinds.join(" and ")))
    }

    /// Gives up unless the condition holds.
    pub fn guard(&mut self, holds: Word, reason: &str) {
        let otherwise = self.giving_up(reason);
        self.unless(holds, otherwise);
    }

    /// Another compiled function. The system may put it anywhere in memory, so it is called by its whole address.
    pub fn callee(&mut self, id: FuncId) -> FuncRef {
        let callee = self.module.declare_func_in_func(id, self.b.func);
        self.b.func.dfg.ext_funcs[callee].colocated = false;
        callee
    }

    /// Calls a helper, whose result may be [`FAILED`]. A rare call goes through a function that keeps every register,
    /// so that the loop around it need not keep its values on the stack.
    pub fn try_helper(&mut self, Helper(address, arity): Helper, arguments: &[Word]) -> Word {
        assert_eq!(arguments.len(), arity, "the arguments of a helper");
        let callee = self.int(address() as i64);
        if self.is_rare {
            let words = self.on_stack(&[&[callee], arguments].concat());
            let keeper = self.callee(self.keepers[arity]);
            self.b.ins().call(keeper, &[words]);
            return self.load(words, 0);
        }
        let (signature, runtime) =
            (self.b.import_signature(signature(self.module, arity + 1)), self.address(self.runtime));
        let call = self.b.ins().call_indirect(signature, callee, &[&[runtime], arguments].concat());
        self.b.inst_results(call)[0]
    }

    pub fn helper(&mut self, helper: Helper, arguments: &[Word]) -> Word {
        let result = self.try_helper(helper, arguments);
        let succeeded = self.cmp_to(IntCC::NotEqual, result, FAILED);
        self.guard(succeeded, RAISES);
        result
    }

    /// Writes the code for any branches to `rare`, after which it goes on as the usual path does.
    pub fn rarely(&mut self, rare: Block, write: impl FnOnce(&mut Self)) {
        let after = self.b.create_block();
        self.b.ins().jump(after, &[]);
        self.b.switch_to_block(rare);
        let first = self.b.func.dfg.num_blocks();
        let outer = std::mem::replace(&mut self.is_rare, true);
        write(self);
        self.is_rare = outer;
        (first..self.b.func.dfg.num_blocks())
            .for_each(|block| self.b.set_cold_block(Block::from_u32(block as u32)));
        self.b.ins().jump(after, &[]);
        self.b.switch_to_block(after);
    }

    /// The word `usual`, or if any of the branches to `rare` was taken, what `otherwise` gives there.
    pub fn or_rarely(&mut self, usual: Word, rare: Block, otherwise: impl FnOnce(&mut Self) -> Word) -> Word {
        let result = self.b.declare_var(I64);
        self.b.def_var(result, usual);
        self.rarely(rare, |c| {
            let word = otherwise(c);
            c.b.def_var(result, word);
        });
        self.b.use_var(result)
    }

    /// Pays for so many steps, and now and then looks at the budget.
    pub fn spend(&mut self, steps: Word) {
        let (address, rare) = (self.address(&self.runtime.fuel), self.cold_block());
        let fuel = self.load(address, 0);
        let left = self.b.ins().isub(fuel, steps);
        self.store(address, 0, left);
        let enough = self.cmp_to(IntCC::SignedGreaterThanOrEqual, left, 0);
        self.unless(enough, rare);
        self.rarely(rare, |c| _ = c.helper(helpers::POLL, &[]));
    }

    /// The address of so many fresh words of the arena.
    pub fn take(&mut self, len: usize) -> Word {
        let (arena, rare) = (self.address(&self.runtime.arena), self.cold_block());
        let (top, end) = (self.load(arena, 0), self.load(arena, 1));
        let after = self.plus(top, 8 * len as i64);
        let fits = self.cmp(IntCC::UnsignedLessThanOrEqual, after, end);
        self.unless(fits, rare);
        self.store(arena, 0, after);
        self.or_rarely(top, rare, |c| {
            let len = c.int(len as i64);
            c.helper(helpers::TAKE, &[len])
        })
    }

    /// A word that was read from memory or given by a routine.
    pub fn typed(&mut self, ty: Ty, word: Word) -> Live<Val> {
        match ty {
            Ty::Never => Err(self.give_up(RAISES)),
            Ty::Mixed => Ok(Val::Mixed),
            Ty::Range => {
                let ends = self.load(word, ITEMS);
                Ok(Val::Range(
                    [0, 1, 2]
                        .map(|place| Val::Word(Ty::Int(-SMALL, SMALL - 1), self.load(ends, place)))
                        .into(),
                ))
            }
            Ty::Sum => Ok(Val::Sum(Some(word), [].into())),
            _ => Ok(Val::Word(ty, word)),
        }
    }

    /// The address of a type for the runtime to read, which must be able to compare values of it.
    pub fn comparable(&mut self, ty: &Ty) -> Live<Word> {
        let ty = self.facts.resolve(ty);
        if ty.has(&|part| matches!(part, Ty::Mixed | Ty::Dict(_) | Ty::Range | Ty::Sum)) {
            return Err(self.give_up("dicts, ranges, positions or values of different types are compared"));
        }
        Ok(self.keep(ty))
    }
}
