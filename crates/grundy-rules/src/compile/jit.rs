//! Runs passes until the types settle, and hands the last one to Cranelift.

#![allow(unsafe_code, reason = "it makes and frees machine code")]

use std::any::Any;
use std::rc::Rc;

use cranelift_codegen::Context;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Function, InstBuilder, MemFlagsData, Signature, Value as Word};
use cranelift_codegen::isa::CallConv;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, default_libcall_names};
use grundy_core::Span;
use hashbrown::HashMap;

use super::facts::Facts;
use super::val::Frame;
use super::{Compiler, Output, Ty};
use crate::interpret::Value;
use crate::runtime::{Arena, Entry, Runtime};
use crate::sink::{Mode, Tables};

/// Real rules settle in about ten.
const MAX_PASSES: usize = 200;

/// The arguments of a helper that is called only now and then.
const MAX_RARE_ARITY: usize = 4;

/// What to compile.
pub struct Request {
    pub game: usize,
    pub mode: Mode,
    /// Whether integers may be boxed.
    pub boxing: bool,
    /// The type of each parameter, and whether it is fixed.
    pub params: Vec<(Ty, bool)>,
    /// The type of the names of the vertices of any graph.
    pub vertices: Ty,
}

pub struct Code {
    pub entry: Entry,
    /// Where it may give up, and why.
    pub reasons: Vec<(Span, String)>,
    _kept: Vec<Rc<dyn Any>>,
}

/// Copies of the interpreter's objects, by their addresses, and of the strings in the code.
pub struct Constants {
    pub arena: Arena,
    pub copies: HashMap<usize, (Value, Ty, i64)>,
}

/// Owns the machine code, which is freed with it.
pub struct Jit {
    /// With the function that calls a helper of each arity and keeps every register.
    module: Option<(JITModule, Vec<FuncId>)>,
    constants: Constants,
}

impl Drop for Jit {
    fn drop(&mut self) {
        // SAFETY: code runs only within a call on the machine that owns this, and is dropped with that machine.
        self.module.take().into_iter().for_each(|(module, _)| unsafe { module.free_memory() });
    }
}

/// So many words to one, in the platform's own convention.
pub fn signature(module: &JITModule, params: usize) -> Signature {
    Signature {
        params: vec![AbiParam::new(I64); params],
        returns: vec![AbiParam::new(I64)],
        ..module.make_signature()
    }
}

/// It reads a helper and its arguments from an address, and writes the result there.
fn keeper(module: &mut JITModule, arity: usize, runtime: &Runtime) -> Result<FuncId, String> {
    let (mut function, mut context, flags) =
        (Function::new(), FunctionBuilderContext::new(), MemFlagsData::trusted());
    function.signature =
        Signature { returns: Vec::new(), call_conv: CallConv::PreserveAll, ..signature(module, 1) };
    let mut b = FunctionBuilder::new(&mut function, &mut context);
    let [address] = begin(&mut b);
    let mut words =
        Vec::from_iter((0..=arity).map(|place| b.ins().load(I64, flags, address, 8 * place as i32)));
    let callee = std::mem::replace(
        &mut words[0],
        b.ins().iconst(I64, std::ptr::from_ref(runtime).expose_provenance() as i64),
    );
    let helper = b.import_signature(signature(module, arity + 1));
    let call = b.ins().call_indirect(helper, callee, &words);
    let result = b.inst_results(call)[0];
    b.ins().store(flags, result, address, 0);
    b.ins().return_(&[]);
    b.seal_all_blocks();
    b.finalize(module.target_config());
    let id = module.declare_anonymous_function(&function.signature).map_err(|error| error.to_string())?;
    module
        .define_function(id, &mut Context::for_function(function))
        .map(|()| id)
        .map_err(|error| error.to_string())
}

fn begin<const N: usize>(b: &mut FunctionBuilder) -> [Word; N] {
    let entry = b.create_block();
    b.append_block_params_for_function_params(entry);
    b.switch_to_block(entry);
    b.block_params(entry).try_into().expect("the parameters")
}

fn new_module(runtime: &Runtime) -> Result<(JITModule, Vec<FuncId>), String> {
    let (mut flags, verify) = (settings::builder(), cfg!(debug_assertions).to_string());
    let chosen = [
        ("opt_level", "speed"),
        ("enable_verifier", &verify),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("preserve_frame_pointers", "true"),
        ("use_colocated_libcalls", "false"),
        ("is_pic", "false"),
    ];
    chosen
        .into_iter()
        .try_for_each(|(name, value)| flags.set(name, value))
        .map_err(|error| error.to_string())?;
    let isa = cranelift_native::builder()?
        .finish(settings::Flags::new(flags))
        .map_err(|error| error.to_string())?;
    if isa.pointer_type() != I64 {
        return Err("the processor has no 64-bit words".into());
    }
    let mut module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
    let keepers =
        (0..=MAX_RARE_ARITY).map(|arity| keeper(&mut module, arity, runtime)).collect::<Result<_, _>>()?;
    Ok((module, keepers))
}

impl Jit {
    pub fn new(runtime: &Runtime) -> Self {
        Self {
            module: None,
            constants: Constants { arena: Arena::new(&runtime.budget), copies: HashMap::new() },
        }
    }

    /// Fails with the place and the reason if none of the game can be compiled.
    pub fn compile(
        &mut self,
        request: &Request,
        runtime: &Runtime,
        tables: &Tables,
    ) -> Result<Code, (Span, String)> {
        let script = &runtime.program.script;
        let refusal = |why: &dyn ToString| (script.functions[request.game].span, why.to_string());
        let (module, keepers) = match &mut self.module {
            Some(known) => known,
            none => none.insert(new_module(runtime).map_err(|why| refusal(&why))?),
        };
        let (signature, mut facts) = (signature(module, 3), Facts::new(request.boxing));
        let main = module.declare_anonymous_function(&signature).map_err(|why| refusal(&why))?;
        for _ in (0..MAX_PASSES).take_while(|_| runtime.budget.poll().is_ok()) {
            facts.begin_pass();
            let (mut output, mut functions, mut next) = (Output::default(), Vec::new(), Some(None));
            while let Some(routine) = next {
                let (mut function, mut context) = (Function::new(), FunctionBuilderContext::new());
                function.signature = signature.clone();
                let mut compiler = Compiler {
                    b: FunctionBuilder::new(&mut function, &mut context),
                    module,
                    keepers,
                    script,
                    runtime,
                    tables,
                    constants: &mut self.constants,
                    request,
                    facts: &mut facts,
                    output: &mut output,
                    flags: None,
                    layouts: HashMap::new(),
                    env: Default::default(),
                    variables: HashMap::new(),
                    meetings: Vec::new(),
                    exits: Default::default(),
                    frame: Rc::new(Frame {
                        site: 0,
                        function: runtime.program.script.tops[1],
                        outer: None,
                        caller: None,
                    }),
                    own_frames: Default::default(),
                    in_loop: None,
                    site: 0,
                    made: HashMap::new(),
                    depth: 0,
                    is_rare: false,
                    reads_cells: false,
                    span: script.functions[request.game].span,
                };
                let words = begin(&mut compiler.b);
                match routine {
                    None => compiler.game(words),
                    Some(key) => compiler.routine_body(key, words[0]),
                }
                compiler.finish();
                functions.push((routine, function));
                next = output
                    .routines
                    .iter()
                    .map(|&key| Some(key))
                    .find(|key| functions.iter().all(|done| done.0 != *key));
            }
            if facts.weakened {
                continue;
            } else if let Some(span) = facts.thawed() {
                return Err((span, "this changes a list, a set or a dict that outlives the call, or that a recursive generator shares".into()));
            }
            for (routine, function) in functions {
                let id = routine.map_or(main, |key| facts.routines[&key].id);
                let result = module.define_function(id, &mut Context::for_function(function));
                debug_assert!(result.is_ok(), "{result:?}");
                result.map_err(|why| refusal(&why))?;
            }
            module.finalize_definitions().map_err(|why| refusal(&why))?;
            // SAFETY: it was compiled with this signature, in the platform's own convention.
            let entry =
                unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(main)) };
            return Ok(Code { entry, reasons: output.reasons, _kept: output.kept });
        }
        Err(refusal(&"the types of its variables do not settle"))
    }
}

impl Compiler<'_> {
    fn finish(mut self) {
        if self.facts.weakened {
            return;
        }
        for (exit, block) in std::mem::take(&mut self.exits) {
            self.b.switch_to_block(block);
            let exit = self.int(exit);
            self.b.ins().return_(&[exit]);
        }
        self.b.seal_all_blocks();
        self.b.finalize(self.module.target_config());
    }
}
