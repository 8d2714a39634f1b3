//! LLVM's builder, for values that are one scalar if lanes share them and a vector if not.
//!
//! An operation on both kinds spreads the scalars, so no caller needs to know which it has.

use std::cell::Cell;

use hlslc_codegen::llvm::{
    Block, Builder, FloatPredicate, IntPredicate, Linkage, Module, Opcode, Type, Value,
};
use hlslc_codegen::view::Scalar;
use smallvec::SmallVec;

pub type Components = SmallVec<[Value; 4]>;

pub struct Ir {
    // Declared first, so that it is dropped before its context.
    pub builder: Builder,
    pub module: Module,
    pub function: Value,
    /// The lanes of a vector: one where each thread has a copy of the code.
    pub width: u32,
    /// Whether floating-point operations must be left as they are.
    pub is_precise: Cell<bool>,
    /// The jump that ends the entry block.
    prologue: Value,
}

macro_rules! binary_operations {
    ($($name:ident $opcode:ident,)*) => {$(
        pub fn $name(&self, left: Value, right: Value) -> Value {
            self.binary(Opcode::$opcode, left, right)
        }
    )*};
}

impl Ir {
    pub fn new(module: Module, name: &str, parameters: &[Type], width: u32) -> Self {
        let function = module.add_function(
            name,
            module.void().function(parameters),
            Linkage::LLVMExternalLinkage,
        );
        function.add_attribute("nounwind", 0);
        let builder = module.builder();
        let [entry, body] = [c"entry", c"body"].map(|name| function.append_block(name));
        builder.move_to_end(entry);
        let prologue = builder.jump(body);
        builder.move_to_end(body);
        Self { builder, module, function, width, is_precise: Cell::new(true), prologue }
    }

    pub fn ty(&self, scalar: Scalar) -> Type {
        self.module.scalar(scalar)
    }

    pub fn int(&self, value: u32) -> Value {
        self.module.int(value)
    }

    pub fn float(&self, value: f64) -> Value {
        self.ty(Scalar::F32).float(value)
    }

    pub fn bool(&self, value: bool) -> Value {
        self.ty(Scalar::Bool).int(value.into())
    }

    pub fn constant(&self, scalar: Scalar, bits: u64) -> Value {
        self.bitcast(self.module.integer(scalar.bits()).int(bits as i64), self.ty(scalar))
    }

    /// A vector of constant `i32`s.
    pub fn numbers(&self, numbers: impl Iterator<Item = u32>) -> Value {
        let numbers: Vec<_> = numbers.map(|number| self.int(number)).collect();
        self.ty(Scalar::I32).vector(numbers.len() as u32).constant(&numbers)
    }

    /// The value once for each lane.
    pub fn spread(&self, value: Value) -> Value {
        if value.ty().is_vector() || self.width == 1 {
            return value;
        }
        let first = self.builder.insert_element(
            value.ty().vector(self.width).undefined(),
            value,
            self.int(0),
        );
        self.shuffle(first, first, (0..self.width).map(|_| 0))
    }

    pub fn shuffle(&self, first: Value, second: Value, order: impl Iterator<Item = u32>) -> Value {
        self.builder.shuffle(first, second, self.numbers(order))
    }

    /// All scalars, or all vectors.
    fn alike(&self, values: &[Value]) -> Components {
        let varies = values.iter().any(|value| value.ty().is_vector());
        values.iter().map(|&value| if varies { self.spread(value) } else { value }).collect()
    }

    pub fn binary(&self, opcode: Opcode, left: Value, right: Value) -> Value {
        let both = self.alike(&[left, right]);
        let result = self.builder.binary(opcode, both[0], both[1]);
        if !self.is_precise.get() {
            result.allow_contraction();
        }
        result
    }

    binary_operations! {
        add LLVMAdd, sub LLVMSub, mul LLVMMul, udiv LLVMUDiv, urem LLVMURem,
        and LLVMAnd, or LLVMOr, xor LLVMXor, shl LLVMShl, lshr LLVMLShr, ashr LLVMAShr,
        fadd LLVMFAdd, fsub LLVMFSub, fmul LLVMFMul, fdiv LLVMFDiv,
    }

    pub fn not(&self, value: Value) -> Value {
        self.xor(value, value.ty().int(-1))
    }

    pub fn compare(&self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        let both = self.alike(&[left, right]);
        self.builder.compare_ints(predicate, both[0], both[1])
    }

    pub fn compare_floats(&self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        let both = self.alike(&[left, right]);
        self.builder.compare_floats(predicate, both[0], both[1])
    }

    pub fn equal(&self, left: Value, right: Value) -> Value {
        self.compare(IntPredicate::LLVMIntEQ, left, right)
    }

    /// Of unsigned integers.
    pub fn below(&self, left: Value, right: Value) -> Value {
        self.compare(IntPredicate::LLVMIntULT, left, right)
    }

    /// Of floats. It is false of a NaN.
    pub fn less(&self, left: Value, right: Value) -> Value {
        self.compare_floats(FloatPredicate::LLVMRealOLT, left, right)
    }

    pub fn is_nonzero(&self, value: Value) -> Value {
        self.compare(IntPredicate::LLVMIntNE, value, value.ty().zero())
    }

    pub fn select(&self, condition: Value, then: Value, otherwise: Value) -> Value {
        let arms = self.alike(&[then, otherwise, condition]);
        self.builder.select(condition, arms[0], arms[1])
    }

    /// To a scalar type, or a vector of it if the value is one.
    pub fn cast(&self, opcode: Opcode, value: Value, to: Type) -> Value {
        self.builder.cast(opcode, value, to.vector(value.ty().len()))
    }

    pub fn bitcast(&self, value: Value, to: Type) -> Value {
        self.cast(Opcode::LLVMBitCast, value, to)
    }

    /// An unsigned integer of `from` bits as one of `to` bits.
    pub fn resize(&self, value: Value, from: u32, to: u32) -> Value {
        let opcode = if from < to { Opcode::LLVMZExt } else { Opcode::LLVMTrunc };
        self.cast(opcode, value, self.module.integer(to))
    }

    pub fn resize_float(&self, value: Value, to: Scalar) -> Value {
        let opcode = if scalar_of(value).bits() < to.bits() {
            Opcode::LLVMFPExt
        } else {
            Opcode::LLVMFPTrunc
        };
        self.cast(opcode, value, self.ty(to))
    }

    /// One, two or no more than the low half of one `i32`, which hold a value's bits.
    pub fn words(&self, value: Value) -> Components {
        let size = scalar_of(value).bits();
        if size == 64 && self.width == 1 {
            // NVIDIA's driver 580 takes the truncation of a double's bits for a conversion.
            let double = self.bitcast(value, self.ty(Scalar::F64));
            return ["llvm.nvvm.d2i.lo", "llvm.nvvm.d2i.hi"]
                .iter()
                .map(|name| self.call(name, &[double]))
                .collect();
        }
        let bits = self.bitcast(value, self.module.integer(size));
        let high = (size == 64).then(|| self.lshr(bits, bits.ty().int(32)));
        [bits].into_iter().chain(high).map(|bits| self.resize(bits, size, 32)).collect()
    }

    /// The inverse of [`Ir::words`].
    pub fn join_words(&self, words: &[Value], scalar: Scalar) -> Value {
        let mut bits = self.resize(words[0], 32, scalar.bits());
        if scalar.bits() == 64 {
            let high = self.resize(words[1], 32, 64);
            bits = self.or(bits, self.shl(high, high.ty().int(32)));
        }
        self.bitcast(bits, self.ty(scalar))
    }

    /// An intrinsic whose operands and result have one type.
    pub fn intrinsic(&self, name: &str, operands: &[Value]) -> Value {
        let operands = self.alike(operands);
        self.builder.call(self.module.intrinsic(name, &[operands[0].ty()]), &operands)
    }

    /// `llvm.cttz` or `llvm.ctlz`, which gives the width for zero.
    pub fn count_zeros(&self, name: &str, value: Value) -> Value {
        self.builder.call(self.module.intrinsic(name, &[value.ty()]), &[value, self.bool(false)])
    }

    /// An intrinsic that is not overloaded.
    pub fn call(&self, name: &str, arguments: &[Value]) -> Value {
        self.builder.call(self.module.intrinsic(name, &[]), arguments)
    }

    /// `base` plus an unsigned `i32` of bytes.
    pub fn offset(&self, base: Value, bytes: Value) -> Value {
        self.builder.address(self.module.byte(), base, &[self.resize(bytes, 32, 64)])
    }

    /// A field of a `repr(C)` struct.
    pub fn field(&self, ty: Type, base: Value, offset: usize) -> Value {
        self.builder.load(ty, self.offset(base, self.int(offset as u32)))
    }

    pub fn variable(&self, ty: Type) -> Value {
        self.in_prologue(|| self.builder.alloca(ty))
    }

    pub fn in_prologue<T>(&self, emit: impl FnOnce() -> T) -> T {
        self.before(self.prologue, emit)
    }

    pub fn before<T>(&self, instruction: Value, emit: impl FnOnce() -> T) -> T {
        let current = self.builder.block();
        self.builder.move_before(instruction);
        let result = emit();
        self.builder.move_to_end(current);
        result
    }

    pub fn new_block(&self) -> Block {
        self.function.append_block(c"")
    }

    pub fn enter(&self, block: Block) {
        block.move_after(self.builder.block());
        self.builder.move_to_end(block);
    }

    /// An `if` whose condition is almost always true. Both arms give values of the same types.
    pub fn usually(
        &self,
        condition: Value,
        then: impl FnOnce() -> Components,
        otherwise: impl FnOnce() -> Components,
    ) -> Components {
        let [first, second, after] = [(); 3].map(|()| self.new_block());
        self.module.expect_taken(self.builder.branch(condition, first, second));
        let leave = |values| (self.builder.jump(after).block(), values);
        self.enter(first);
        let then = leave(then());
        self.enter(second);
        let otherwise = leave(otherwise());
        self.enter(after);
        let merge = |(&a, &b): (&Value, &Value)| {
            let phi = self.builder.phi(a.ty());
            phi.add_incoming(then.0, a);
            phi.add_incoming(otherwise.0, b);
            phi
        };
        then.1.iter().zip(&otherwise.1).map(merge).collect()
    }

    /// The same with zeros of these types for its `else`.
    pub fn guarded(
        &self,
        condition: Value,
        types: &[Type],
        then: impl FnOnce() -> Components,
    ) -> Components {
        self.usually(condition, then, || types.iter().map(|ty| ty.zero()).collect())
    }

    pub fn rarely(&self, condition: Value, then: impl FnOnce()) {
        self.usually(self.not(condition), Components::new, || {
            then();
            Components::new()
        });
    }

    /// A `do` loop. Its body gives the next state, and whether to go on.
    pub fn repeat(
        &self,
        initial: &[Value],
        body: impl FnOnce(&[Value]) -> (Components, Value),
    ) -> Components {
        let [header, after] = [(); 2].map(|()| self.new_block());
        let before = self.builder.jump(header).block();
        self.enter(header);
        let state: Components = initial.iter().map(|value| self.builder.phi(value.ty())).collect();
        let (next, again) = body(&state);
        let latch = self.builder.branch(again, header, after).block();
        for ((phi, &first), &later) in state.iter().zip(initial).zip(&next) {
            phi.add_incoming(before, first);
            phi.add_incoming(latch, later);
        }
        self.enter(after);
        next
    }
}

pub fn scalar_of(value: Value) -> Scalar {
    value.ty().scalar().expect("a shader's value has a scalar type")
}
