//! HLSL's types, as debug information describes them.

use hlslc_frontend::Span;
use hlslc_frontend::program::{Scalar, StructId, Type, TypeId};
use spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op, Word};

use super::Module;
use crate::builder::{Words, concat};

impl Module<'_> {
    pub(super) fn debug_type(&mut self, ty: TypeId) -> Word {
        if let Some(&known) = self.described.types.get(&ty) {
            return known;
        }
        let types = &self.input.program.types;
        let node = match types[ty] {
            Type::Void => self.out.ty(Op::TypeVoid, &[]),
            Type::Scalar(scalar) => self.debug_vector(scalar, 1),
            Type::Enum(id) => self.debug_vector(types.enums[id].underlying, 1),
            Type::Vector(scalar, count) => self.debug_vector(scalar, count.into()),
            // Each row is a vector, which SPIR-V calls a column.
            Type::Matrix(matrix) => {
                let row = self.debug_vector(matrix.scalar, matrix.columns.into());
                let rows = self.number(matrix.rows.into());
                if matrix.rows > 1 && matrix.columns > 1 {
                    let boolean = self.out.ty(Op::TypeBool, &[]);
                    let by_column = self.out.constant(Op::ConstantTrue, boolean, &[]);
                    self.node(DebugOp::DebugTypeMatrix, &[row, rows, by_column])
                } else {
                    self.node(DebugOp::DebugTypeArray, &[row, rows])
                }
            }
            Type::Array(element, count) => {
                let operands = [self.debug_type(element), self.number(count.unwrap_or(0))];
                self.node(DebugOp::DebugTypeArray, &operands)
            }
            Type::Struct(id) => {
                let members = self.debug_members(id);
                self.debug_struct(ty, types.structs[id].span, &members)
            }
            Type::Object(_) | Type::String => self.debug_struct(ty, Span::NONE, &[]),
        };
        *self.described.types.entry(ty).or_insert(node)
    }

    fn debug_vector(&mut self, scalar: Scalar, count: u32) -> Word {
        let encoding = match scalar {
            Scalar::Bool => 2,
            _ if scalar.is_float() => 3,
            _ if scalar.is_signed_int() => 4,
            _ => 6,
        };
        let bits = self.bits(self.described.extents.scalar(scalar));
        let operands = [self.text(scalar.name()), bits, self.number(encoding), self.number(0)];
        let operands = [self.node(DebugOp::DebugTypeBasic, &operands), self.number(count)];
        match count {
            1 => operands[0],
            2..=4 => self.node(DebugOp::DebugTypeVector, &operands),
            _ => self.node(DebugOp::DebugTypeArray, &operands),
        }
    }

    fn debug_struct(&mut self, ty: TypeId, span: Span, members: &[Word]) -> Word {
        const STRUCTURE: u32 = 1;
        let name = self.text(&self.input.program.types.spell(ty, self.input.names));
        let size = self.described.extents.of(ty).size;
        let mut operands = concat(&[name, self.number(STRUCTURE)], &self.place(span));
        operands.extend([self.described.unit, name, self.bits(size), self.public()]);
        self.node(DebugOp::DebugTypeComposite, &concat(&operands, members))
    }

    fn debug_members(&mut self, id: StructId) -> Words {
        let (input, offsets) = (self.input, self.described.extents.offsets(id));
        let mut members = Words::new();
        for (field, &offset) in input.program.types.structs[id].fields.iter().zip(offsets.iter()) {
            let size =
                field.bits.map_or(self.described.extents.of(field.ty).size, |it| it.width.into());
            let named = [self.text(&input.names[field.name]), self.debug_type(field.ty)];
            let mut operands = concat(&named, &self.place(field.span));
            operands.extend([self.bits(offset), self.bits(size), self.public()]);
            members.push(self.node(DebugOp::DebugTypeMember, &operands));
        }
        members
    }

    fn bits(&mut self, count: u64) -> Word {
        self.number(count.try_into().unwrap_or(u32::MAX))
    }
}
