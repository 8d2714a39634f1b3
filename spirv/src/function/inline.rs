//! Inline SPIR-V. What it says is written as it stands, so only a validator can judge it.

use hlslc_codegen::view::Value;
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{InlineAction, InlineId, InlineOperand, Type, TypeId};
use rspirv::dr::Operand;
use spirv::{BuiltIn, Decoration, ExecutionMode, Op, StorageClass, Word};

use super::Writer;
use crate::builder::{Words, concat};
use crate::module::{Ty, Val};

impl Writer<'_, '_> {
    pub(super) fn inline(&mut self, id: InlineId, arguments: &[Value]) -> Option<Val> {
        let inline = &self.m.input.program.vulkan.inlines[id];
        self.m.meet(&inline.needs);
        match inline.action {
            InlineAction::Nothing => None,
            InlineAction::Instruction { opcode, ref set, ref operands, result } => {
                let operands = self.inline_operands(operands, arguments);
                self.inline_instruction(opcode, set.as_deref(), &operands, result)
            }
            InlineAction::ExecutionMode { mode, ref operands, are_ids } => {
                let mode = self.m.known(ExecutionMode::from_u32(mode), "execution mode", mode)?;
                self.m.meet_operand(&Operand::ExecutionMode(mode));
                let operand = |&word: &u32| if are_ids { self.m.out.uint(word) } else { word };
                let operands = operands.iter().map(operand).collect();
                let op = if are_ids { Op::ExecutionModeId } else { Op::ExecutionMode };
                self.stage.modes.insert((mode, operands), op);
                None
            }
            InlineAction::BuiltIn { number, ty, element } => {
                self.inline_built_in(number, ty, element, arguments.first().copied())
            }
        }
    }

    fn inline_operands(&mut self, declared: &[InlineOperand], mut arguments: &[Value]) -> Words {
        let mut words = Words::new();
        for &operand in declared {
            let ty = match operand {
                InlineOperand::Literal(word) => {
                    words.push(word);
                    continue;
                }
                InlineOperand::Type(ty) => {
                    words.push(self.m.declared_type(ty));
                    continue;
                }
                InlineOperand::Value(ty) => self.m.numeric_type(ty),
                InlineOperand::Pointer(_) => None,
            };
            let Some(&argument) = arguments.split_off_first() else { break };
            words.push(match ty {
                Some(ty) => self.get_as(argument, ty),
                None => self.get(argument).id,
            });
        }
        words
    }

    fn inline_instruction(
        &mut self,
        opcode: u32,
        set: Option<&str>,
        operands: &[Word],
        result: TypeId,
    ) -> Option<Val> {
        let ty = self.m.numeric_type(result);
        let type_id = self.m.declared_type(result);
        let id = match set {
            Some(set) => {
                let set = self.m.out.import(set);
                self.raw_op(Op::ExtInst, type_id, &concat(&[set, opcode], operands))
            }
            None => match self.m.opcode(opcode) {
                None => 0,
                Some(op) if ty.is_none() => {
                    self.effect(op, operands);
                    return None;
                }
                Some(
                    op @ (Op::Constant | Op::ConstantNull | Op::ConstantTrue | Op::ConstantFalse),
                ) => self.m.out.constant(op, type_id, operands),
                Some(op) => self.raw_op(op, type_id, operands),
            },
        };
        Some(Val { id, ty: ty? })
    }

    fn inline_built_in(
        &mut self,
        number: u32,
        ty: TypeId,
        element: Option<u32>,
        stored: Option<Value>,
    ) -> Option<Val> {
        let types = &self.m.input.program.types;
        let pointee = self.m.numeric_type(types.innermost(ty)).unwrap_or(Ty::UINT);
        let Some(built_in) = self.m.known(BuiltIn::from_u32(number), "built-in", number) else {
            return Some(self.m.undefined(pointee));
        };
        let class = if stored.is_some() { StorageClass::Output } else { StorageClass::Input };
        let length = if let Type::Array(_, length) = types[ty] { length } else { None };
        let variable = self.declare_built_in(built_in, class, pointee, length.as_slice());
        if built_in == BuiltIn::HelperInvocation
            && self.entry.stage == Stage::Pixel
            && self.m.version() >= 6
        {
            self.m.out.flag(variable.id, Decoration::Volatile);
        }
        let (index, pointee) =
            (element.map(|index| self.m.out.uint(index)), self.m.type_id(variable.ty));
        let pointer = self.chain(variable.id, class, pointee, index.as_slice());
        let Some(stored) = stored else { return Some(self.op(Op::Load, variable.ty, &[pointer])) };
        let value = self.get_converted(stored, variable.ty);
        self.effect(Op::Store, &[pointer, value.id]);
        None
    }
}
