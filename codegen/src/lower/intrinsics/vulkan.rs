//! Device addresses and inline SPIR-V.

use hlslc_frontend::program::{
    Expr, ExprId, InlineAction, InlineId, InlineOperand, Object, ResourceKind, Type, TypeId,
};

use crate::emit::{Addressing, Callee, Values};
use crate::llvm::Value;
use crate::lower::Lowerer;
use crate::lower::memory::{Buffer, BufferAccess, Memory, Storage};
use crate::lower::places::{Place, PlaceKind};
use crate::view::{self, Op, ResourceOp};

impl Lowerer<'_> {
    /// What lies at a 64-bit address, packed as a structured buffer's elements are.
    pub(in crate::lower) fn device_place(
        &mut self,
        address: ExprId,
        alignment: u32,
        ty: TypeId,
    ) -> Place {
        let rules = self.layout.contents_rules(ResourceKind::StructuredBuffer);
        let layout = self.layout.of(&self.program.types, ty, rules);
        let access =
            BufferAccess::Raw(Addressing::Device, [self.value(address), self.ir.int(alignment)]);
        let storage = Storage::Buffer(Buffer { layout, access, is_writable: true });
        Place::new(ty, PlaceKind::Memory(Memory { address: self.ir.int(0), storage }))
    }

    pub(super) fn inline_spirv(
        &mut self,
        id: InlineId,
        arguments: &[ExprId],
        call: &Expr,
    ) -> Value {
        let action = &self.program.vulkan.inlines[id].action;
        let declared = match action {
            InlineAction::Instruction { operands, .. } => &operands[..],
            _ => &[],
        };
        let mut declared = declared
            .iter()
            .filter(|it| !matches!(it, InlineOperand::Literal(_) | InlineOperand::Type(_)));
        let operand = |&argument: &ExprId| match declared.next() {
            Some(InlineOperand::Pointer(_)) => self.inline_pointer(argument),
            _ => self.inline_value(argument),
        };
        let operands: Values = arguments.iter().map(operand).collect();
        self.ir.set_span(call.span);
        if self.program.types[call.ty] != Type::Void && self.numeric(call.ty).is_none() {
            return self.unsupported("a struct, array or resource from inline SPIR-V", call.ty);
        }
        let op = match action {
            InlineAction::BuiltIn { .. } if operands.is_empty() => Op::InlineInput(id),
            _ => Op::Inline(id),
        };
        self.ir.op(op, self.result_type(call.ty), &operands)
    }

    fn inline_value(&mut self, argument: ExprId) -> Value {
        let (ty, value) = (self.type_of(argument), self.value(argument));
        match self.program.types[ty] {
            Type::Object(Object::Resource(_)) => {
                let descriptor = Callee::Resource(ResourceOp::Descriptor);
                self.ir.call(descriptor, self.ir.i32(), &self.ir.parts(value))
            }
            _ if self.numeric(ty).is_some() => value,
            _ => self.unsupported("a struct or array as an operand of inline SPIR-V", ty),
        }
    }

    fn inline_pointer(&mut self, argument: ExprId) -> Value {
        let mut place = self.place(argument);
        let Some(numeric) = self.numeric(place.ty).filter(|numeric| numeric.rows.is_none()) else {
            return self.unsupported("a reference to anything but a scalar or vector", place.ty);
        };
        if matches!(place.kind, PlaceKind::Value(_)) {
            place = self.copy_to_temporary(&place);
        }
        let memory = place.memory().or_else(|| self.scalar_memory(&place));
        let Some(memory) = memory.filter(|memory| !memory.storage.is_raw()) else {
            return self.unsupported("a reference to something without an address", place.ty);
        };
        let scalar = self.representation(memory.storage.stored(numeric.scalar));
        let pointee = view::Type::of(scalar, numeric.columns as usize);
        self.ir.call(Callee::Address(pointee), self.ir.i32(), &[memory.address])
    }
}
