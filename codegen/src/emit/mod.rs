//! The module under construction, and the vocabulary that lowering and the passes write in.

mod arithmetic;
mod arrays;
mod callee;
mod hints;
mod parts;
mod positions;

pub use arrays::{LONGEST_UNROLLED_FILL, most_elements};
pub use callee::*;
pub use parts::Values;
pub use positions::Position;

use std::cell::RefCell;
use std::ffi::CStr;

use hlslc_frontend::Options;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::llvm::{Block, Builder, Linkage, Module, Opcode, Type, Value};
use crate::view::{Op, Scalar, StageOp};

/// Pointers are 32 bits, and no vector is padded: a `<3 x float>` takes 12 bytes.
const DATA_LAYOUT: &CStr =
    c"e-p:32:32-i64:64-v32:16-v48:16-v64:16-v96:32-v128:32-v192:64-v256:64-n16:32:64";

/// LLVM's address spaces.
pub mod space {
    pub const PRIVATE: u32 = 0;
    pub const DEVICE: u32 = 1;
    pub const CONSTANT: u32 = 2;
    pub const GROUP_SHARED: u32 = 3;
    /// A pointer here names a resource, and is never dereferenced.
    pub const RESOURCE: u32 = 4;
}

type Signature = (Callee, SmallVec<[Type; 6]>);

pub struct Emitter {
    // Declared first, so that it is dropped before its context.
    pub builder: Builder,
    pub module: Module,
    declarations: RefCell<FxHashMap<Signature, Value>>,
    callees: RefCell<FxHashMap<Value, Callee>>,
    positions: positions::Positions,
    fast_math: bool,
}

impl Emitter {
    pub fn new(triple: &str, options: &Options, keep_names: bool) -> Self {
        let module = Module::new(triple, DATA_LAYOUT, keep_names);
        Self {
            builder: module.builder(),
            positions: positions::Positions::new(&module, options.debug.level),
            module,
            declarations: RefCell::default(),
            callees: RefCell::default(),
            fast_math: !options.strict_ieee,
        }
    }

    pub fn int(&self, value: impl Into<i64>) -> Value {
        self.module.int(value)
    }

    pub fn i32(&self) -> Type {
        self.module.scalar(Scalar::I32)
    }

    pub fn bool(&self) -> Type {
        self.module.scalar(Scalar::Bool)
    }

    /// The value of an expression of type `void`.
    pub fn nothing(&self) -> Value {
        self.i32().undefined()
    }

    pub fn new_block(&self, name: &'static CStr) -> Block {
        self.builder.block().function().append_block(name)
    }

    /// Goes on in a block, which moves so that the IR reads in the order of the source.
    pub fn enter(&self, block: Block) {
        block.move_after(self.builder.block());
        self.builder.move_to_end(block);
    }

    pub fn call(&self, callee: Callee, result: Type, arguments: &[Value]) -> Value {
        let types = std::iter::once(result).chain(arguments.iter().map(|a| a.ty())).collect();
        let mut declarations = self.declarations.borrow_mut();
        let function = *declarations
            .entry((callee, types))
            .or_insert_with_key(|(_, types)| self.declare(callee, result, &types[1..]));
        let call = self.relaxed(self.builder.call(function, arguments));
        if callee.effect() == Effect::Arithmetic { call } else { self.located(call) }
    }

    pub fn op(&self, op: Op, result: Type, operands: &[Value]) -> Value {
        self.call(Callee::Op(op), result, operands)
    }

    /// An operation with no result.
    pub fn perform(&self, callee: Callee, arguments: &[Value]) -> Value {
        self.call(callee, self.module.void(), arguments)
    }

    /// What a call instruction does, unless it calls a function of the program.
    pub fn callee(&self, instruction: Value) -> Option<Callee> {
        let is_call = instruction.is(Opcode::LLVMCall);
        is_call.then(|| self.callees.borrow().get(&instruction.callee()).copied())?
    }

    /// Every call to a callee that is wanted, in an order that is the same on every run.
    pub fn calls(&self, wanted: impl Fn(Callee) -> bool) -> Vec<Value> {
        let callees = self.callees.borrow();
        let is_wanted = |function: &Value| callees.get(function).is_some_and(|&c| wanted(c));
        self.module.functions().filter(is_wanted).flat_map(Value::users).collect()
    }

    fn declare(&self, callee: Callee, result: Type, parameters: &[Type]) -> Value {
        let function = match (callee.llvm_intrinsic(), callee) {
            (Some(name), Callee::Pin) => self.module.intrinsic(name, &[]),
            (Some(name), Callee::Op(Op::Convert(_))) => {
                self.module.intrinsic(name, &[result, parameters[0]])
            }
            (Some(name), _) => self.module.intrinsic(name, &[result]),
            (None, _) => {
                let is_void = result == self.module.void();
                let overload = parameters.last().filter(|_| is_void).unwrap_or(&result);
                let (name, ty) = (callee.name(*overload), result.function(parameters));
                let function = self.module.add_function(&name, ty, Linkage::LLVMExternalLinkage);
                describe_effect(function, callee);
                function
            }
        };
        self.callees.borrow_mut().insert(function, callee);
        function
    }

    /// Lets the optimiser and the driver rearrange a floating-point instruction.
    pub fn relaxed(&self, value: Value) -> Value {
        if self.fast_math {
            value.set_fast_math(true);
        }
        value
    }

    /// Builds at the start of a function, and then goes on at the end of the current block.
    pub fn at_entry<T>(&self, function: Value, build: impl FnOnce() -> T) -> T {
        let current = self.builder.block();
        self.builder.move_to_start(function.entry_block());
        let built = build();
        self.builder.move_to_end(current);
        self.set_position(self.position());
        built
    }
}

fn describe_effect(function: Value, callee: Callee) {
    let effect = callee.effect();
    function.add_attribute("nounwind", 0);
    // LLVM deletes a call that is sure to return if `unreachable` follows, as it does `IgnoreHit`.
    if !matches!(callee, Callee::Op(Op::Stage(StageOp::IgnoreHit | StageOp::AcceptHitAndEndSearch)))
    {
        function.add_attribute("willreturn", 0);
    }
    if let Some(memory) = effect.memory() {
        function.add_attribute("memory", memory);
    }
    if effect == Effect::Arithmetic {
        function.add_attribute("speculatable", 0);
    }
    if effect.is_convergent() {
        function.add_attribute("convergent", 0);
    }
}
