//! Pointers, as a root and a distance from it.

use smallvec::SmallVec;

use crate::emit::Emitter;
use crate::llvm::{Module, Opcode, TypeKind, Value};

#[derive(Clone)]
pub struct Address {
    /// An `alloca`, a global, or whatever else the pointer was made from.
    pub root: Value,
    /// In bytes. A constant index can make it negative.
    pub constant: i64,
    /// Each index that is not constant, with its stride, outermost first.
    pub terms: SmallVec<[(Value, u32); 2]>,
}

pub fn root_of(mut pointer: Value) -> Value {
    while pointer.is(Opcode::LLVMGetElementPtr) {
        pointer = pointer.operand(0);
    }
    pointer
}

impl Address {
    pub fn of(module: &Module, pointer: Value) -> Self {
        if !pointer.is(Opcode::LLVMGetElementPtr) {
            return Self { root: pointer, constant: 0, terms: SmallVec::new() };
        }
        let mut address = Self::of(module, pointer.operand(0));
        let mut ty = pointer.indexed_type();
        for (position, index) in pointer.operands().skip(1).enumerate() {
            if let (1.., TypeKind::Struct(_), Some(field)) = (position, ty.kind(), index.as_int()) {
                address.constant += module.offset_of(ty, field as u32) as i64;
                ty = ty.part(field as u32);
                continue;
            }
            if position > 0 {
                ty = ty.part(0);
            }
            let stride = module.size_of(ty) as u32;
            match index.as_signed() {
                Some(index) => {
                    address.constant = address.constant.saturating_add(index * i64::from(stride))
                }
                None => address.terms.push((index, stride)),
            }
        }
        address
    }

    pub fn build(&self, ir: &Emitter) -> Value {
        let byte = ir.module.byte();
        let start = ir.builder.address(byte, self.root, &[ir.int(self.constant)]);
        let step = |pointer, &(index, stride): &(Value, u32)| {
            ir.builder.address(byte.array(stride), pointer, &[index])
        };
        self.terms.iter().fold(start, step)
    }
}

/// The instructions that use a pointer or any address within it, other than to make an address.
/// They may have it as part of a constant, as they do a resource's name in a handle.
pub fn accesses(pointer: Value) -> Vec<Value> {
    let (mut found, mut pending) = (Vec::new(), vec![pointer]);
    while let Some(pointer) = pending.pop() {
        for user in pointer.users() {
            if user.is(Opcode::LLVMGetElementPtr) || user.is_constant() {
                pending.push(user);
            } else {
                found.push(user);
            }
        }
    }
    found
}

/// Which operand of a load or store is its pointer.
pub fn pointer_position(access: Value) -> Option<u32> {
    match access.opcode()? {
        Opcode::LLVMLoad => Some(0),
        Opcode::LLVMStore => Some(1),
        _ => None,
    }
}
