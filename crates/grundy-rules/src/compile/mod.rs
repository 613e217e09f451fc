//! The compiler: one game, for arguments of known types, to machine code.
//!
//! It walks the syntax tree and writes Cranelift's instructions as it goes. Helpers, generators, comprehensions and
//! the library are all written in line, so they become plain loops. What it has no code for becomes a jump that
//! leaves the position to the interpreter.

mod cached;
mod calls;
mod containers;
mod emit;
mod expressions;
mod facts;
mod flow;
mod graphs;
mod jit;
mod loops;
mod natives;
mod numbers;
mod operators;
mod options;
mod routines;
mod statements;
mod val;

use std::any::Any;
use std::collections::BTreeSet;
use std::rc::Rc;

use cranelift_codegen::ir::{Block, Value as Word};
use cranelift_frontend::{FunctionBuilder, Variable};
use cranelift_jit::JITModule;
use cranelift_module::FuncId;
use grundy_core::Span;
use grundy_lang::script::{LIBRARY, Script};
use hashbrown::{HashMap, HashSet};

use self::facts::{Facts, Site, Slot};
use self::flow::{Arrival, Env};
pub use self::jit::{Code, Constants, Jit, Request};
use self::val::{Frame, Val};
use crate::runtime::Runtime;
use crate::sink::Tables;
use crate::ty::{MAX_LEVELS, SMALL, Ty};

/// Beyond so many instructions, or levels of code within code, the rest is left to the interpreter.
const MAX_INSTRUCTIONS: usize = 100_000;
const MAX_DEPTH: usize = 600;

/// The path has ended: its last block has jumped or returned.
pub struct Dead;

/// A step that the path may not survive.
pub type Live<T> = Result<T, Dead>;

/// Writes the code for one item of a loop. It may be called more than once.
pub type Body<'b, 'a> = &'b dyn Fn(&mut Compiler<'a>, Val) -> Live<()>;

/// What a pass makes, besides instructions.
#[derive(Default)]
struct Output {
    /// Where the code may give up, and why.
    reasons: Vec<(Span, String)>,
    kept: Vec<Rc<dyn Any>>,
    routines: BTreeSet<(usize, Option<Site>)>,
    /// Each call to a function under `@cache`, with the types of its arguments.
    cached: Vec<(usize, Vec<Ty>)>,
}

/// Writes one function.
pub struct Compiler<'a> {
    b: FunctionBuilder<'a>,
    module: &'a mut JITModule,
    keepers: &'a [FuncId],
    script: &'a Script,
    runtime: &'a Runtime,
    tables: &'a Tables,
    constants: &'a mut Constants,
    request: &'a Request,
    facts: &'a mut Facts,
    output: &'a mut Output,
    /// The address of the flags, and the address, lows and extents of each table.
    flags: Option<Word>,
    layouts: HashMap<usize, Vec<Word>>,
    env: Env,
    variables: HashMap<Slot, [Variable; 2]>,
    meetings: Vec<Vec<Arrival>>,
    exits: std::collections::BTreeMap<i64, Block>,
    frame: Rc<Frame>,
    /// The calls that began in this function. The variables of any other are copies.
    own_frames: HashSet<Site>,
    in_loop: Option<Site>,
    site: Site,
    /// How many sites have been made within each.
    made: HashMap<Site, usize>,
    depth: usize,
    /// Whether the code being written is seldom run.
    is_rare: bool,
    /// Whether the innermost counted loop has looked into a table.
    reads_cells: bool,
    /// The user's code that is being compiled.
    span: Span,
}

impl Compiler<'_> {
    /// A site of its own, which is the same one in the next pass.
    fn fresh_site(&mut self) -> Site {
        let count = self.made.entry(self.site).or_default();
        *count += 1;
        self.facts.site(self.site, usize::MAX - *count)
    }

    /// Writes the code for one node of the syntax tree.
    fn within<N, T>(&mut self, node: &N, span: Span, write: impl FnOnce(&mut Self) -> Live<T>) -> Live<T> {
        if self.depth > MAX_DEPTH || self.b.func.dfg.num_insts() > MAX_INSTRUCTIONS {
            return Err(self.give_up("there is too much code to compile"));
        }
        let outer = (self.site, self.span, self.depth);
        self.site = self.facts.site(self.site, std::ptr::from_ref(node).addr());
        (self.span, self.depth) = (if span.start < LIBRARY { span } else { self.span }, self.depth + 1);
        let result = stacker::maybe_grow(256 << 10, 4 << 20, || write(self));
        (self.site, self.span, self.depth) = outer;
        result
    }
}
