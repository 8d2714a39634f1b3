//! Loops over arrays that are too long to spell out.

use super::{Emitter, space};
use crate::llvm::{Linkage, Type, TypeKind, Value};

/// A longer array is filled by a loop, and so stays in memory.
pub const LONGEST_UNROLLED_FILL: u32 = 1024;

impl Emitter {
    /// Builds a loop that runs `body` for each index below `count`, which is not zero.
    pub fn repeat(&self, count: u32, body: impl FnOnce(Value)) {
        let builder = &self.builder;
        let (before, each, after) =
            (builder.block(), self.new_block(c"each"), self.new_block(c"each.end"));
        builder.jump(each);
        self.enter(each);
        let index = builder.phi(self.i32());
        body(index);
        let next = self.add(index, self.int(1));
        index.add_incoming(before, self.int(0));
        index.add_incoming(builder.block(), next);
        builder.branch(self.equal(next, self.int(count)), after, each);
        self.enter(after);
    }

    /// A function that stores a constant at its argument, if that takes loops.
    pub fn filler(&self, constant: Value) -> Option<Value> {
        let ty =
            Some(constant.ty()).filter(|&ty| most_elements(ty) > LONGEST_UNROLLED_FILL.into())?;
        let (module, internal) = (&self.module, Linkage::LLVMInternalLinkage);
        let table = (constant != ty.zero()).then(|| {
            let table = module.add_global("initial", ty, space::PRIVATE, internal);
            table.set_initializer(constant);
            table.set_read_only();
            table
        });
        let signature = module.void().function(&[module.pointer(space::PRIVATE)]);
        let function = module.add_function("hlsl.fill", signature, internal);
        self.builder.move_to_end(function.append_block(c"entry"));
        self.fill(ty, function.parameter(0), table);
        self.builder.ret(None);
        Some(function)
    }

    fn fill(&self, ty: Type, target: Value, source: Option<Value>) {
        let part = |index: Value, part_type| {
            let address = |base| self.builder.address(ty, base, &[self.int(0), index]);
            self.fill(part_type, address(target), source.map(address));
        };
        match ty.kind() {
            TypeKind::Array(element, count @ 5..) => {
                self.repeat(count, |index| part(index, element))
            }
            _ if ty.is_aggregate() => (0..ty.len()).for_each(|at| part(self.int(at), ty.part(at))),
            _ => {
                _ = self
                    .builder
                    .store(target, source.map_or(ty.zero(), |from| self.builder.load(ty, from)))
            }
        }
    }
}

/// The most elements that one scalar or vector member has, through all the arrays around it.
pub fn most_elements(ty: Type) -> u64 {
    match ty.kind() {
        TypeKind::Array(element, count) => most_elements(element).saturating_mul(count.into()),
        TypeKind::Struct(count) => {
            (0..count).map(|at| most_elements(ty.part(at))).max().unwrap_or(0)
        }
        _ => 1,
    }
}
