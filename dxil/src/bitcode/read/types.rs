//! Reads the table of types.

use super::stored::{Type, TypeId};
use super::stream::{Block, text};
use super::{MAX_NESTING, Reader};
use crate::bitcode::codes::block;
use crate::bitcode::codes::ty::*;

impl Reader {
    pub(super) fn ty(&self, number: u64) -> Option<TypeId> {
        (number < self.module.types.len() as u64).then(|| TypeId::new(number as usize))
    }

    /// A type that the bitcode implies, and may not list.
    pub(super) fn intern(&mut self, ty: Type) -> TypeId {
        let known = self.module.types.iter().find(|(_, known)| **known == ty).map(|(id, _)| id);
        known.unwrap_or_else(|| self.module.types.push(ty))
    }

    pub(super) fn types(&mut self, top: &Block) -> Option<()> {
        let mut name = None;
        let mut depths = Vec::new();
        for record in top.records_in(block::TYPES) {
            let all = |parts: &[u64]| parts.iter().map(|&n| self.ty(n)).collect::<Option<_>>();
            let number = depths.len().to_string();
            let ty = match record {
                (COUNT, _) => continue,
                (STRUCT_NAME, characters) => {
                    name = Some(text(characters));
                    continue;
                }
                (VOID, _) => Type::VOID,
                (HALF, _) => Type::Primitive("half"),
                (FLOAT, _) => Type::Primitive("float"),
                (DOUBLE, _) => Type::Primitive("double"),
                (LABEL, _) => Type::Primitive("label"),
                (METADATA, _) => Type::METADATA,
                (INTEGER, &[bits @ 1..=64]) => Type::Int(bits as u32),
                (POINTER, &[target, space]) => Type::Pointer(self.ty(target)?, space as u32),
                (ARRAY, &[length, element]) => Type::Array(self.ty(element)?, length as u32),
                (VECTOR, &[length, element]) => Type::Vector(self.ty(element)?, length as u32),
                (OPAQUE, _) => Type::Opaque(name.take().unwrap_or(number)),
                (code @ (LITERAL_STRUCT | NAMED_STRUCT), [packed, fields @ ..]) => Type::Struct {
                    name: (code == NAMED_STRUCT).then(|| name.take().unwrap_or(number)),
                    fields: all(fields)?,
                    is_packed: *packed != 0,
                },
                (FUNCTION, [_, parts @ ..]) if !parts.is_empty() => Type::Function(all(parts)?),
                _ => return None,
            };
            let depth = ty.parts().iter().map(|part| depths[part.index()] + 1).max().unwrap_or(0);
            depths.push((depth < MAX_NESTING).then_some(depth)?);
            self.module.types.push(ty);
        }
        Some(())
    }
}
