//! Reads the constants of a module or function.

use rustc_hash::FxHashMap;

use super::Reader;
use super::stored::{Operation, Type, TypeId, ValueId, ValueKind};
use super::stream::{Block, signed};
use crate::bitcode::codes::block;
use crate::bitcode::codes::constant::*;
use crate::ir::{BinaryOp, CastOp, Predicate};

impl Reader {
    pub(super) fn constants(&mut self, owner: &Block) -> Option<()> {
        let mut ty = None;
        for (code, fields) in owner.records_in(block::CONSTANTS) {
            if code == SET_TYPE {
                ty = Some(self.ty(*fields.first()?)?);
            } else {
                let ty = ty.unwrap_or_else(|| self.intern(Type::Int(32)));
                let kind = self.constant(ty, code, fields)?;
                self.push_value(ty, kind);
            }
        }
        Some(())
    }

    fn constant(&self, ty: TypeId, code: u32, fields: &[u64]) -> Option<ValueKind> {
        let all = |numbers: &[u64]| numbers.iter().map(|&it| self.values.id(it)).collect();
        let expression =
            |operation, numbers: &[u64]| ValueKind::Expression(operation, all(numbers));
        let described = &self.module.types[ty];
        Some(match (code, fields) {
            (UNDEF, _) => ValueKind::Undef,
            (NULL, _) if matches!(described, Type::Int(_)) || described.is_float() => {
                ValueKind::Scalar(0)
            }
            (NULL, _) => ValueKind::Zero,
            (INTEGER, &[field]) => ValueKind::Scalar(signed(field) as u64),
            (FLOAT, &[bits]) => ValueKind::Scalar(bits),
            (DATA | STRING, _) => ValueKind::Data(fields.into()),
            (TERMINATED_STRING, _) => ValueKind::Data([fields, &[0]].concat()),
            (AGGREGATE, _) => ValueKind::Aggregate(all(fields)),
            (BINARY, &[op, left, right, ref flags @ ..]) => {
                expression(self.binary(op, ty, flags.first().copied())?, &[left, right])
            }
            (CAST, &[op, _, value]) => {
                expression(Operation::Cast(CastOp::with_code(op).next()?), &[value])
            }
            (SELECT, [_, _, _]) => expression(Operation::Select, fields),
            (EXTRACT_ELEMENT, &[_, vector, _, index]) => {
                expression(Operation::ExtractElement, &[vector, index])
            }
            (COMPARE, &[_, left, right, predicate]) => {
                expression(Operation::Compare(Predicate::from_code(predicate)?, 0), &[left, right])
            }
            (ELEMENT_POINTER | INBOUNDS_ELEMENT_POINTER, [_, _, ..]) => {
                let path = Vec::from_iter(fields.rchunks_exact(2).rev().map(|typed| typed[1]));
                expression(Operation::ElementPointer { in_bounds: code != ELEMENT_POINTER }, &path)
            }
            _ => return None,
        })
    }

    pub(super) fn binary(&self, code: u64, ty: TypeId, flags: Option<u64>) -> Option<Operation> {
        let mut ops = BinaryOp::with_code(code);
        let is_float = self.module.types[self.module.inner(ty)].is_float();
        Some(Operation::Binary(if is_float { ops.last() } else { ops.next() }?, flags.unwrap_or(0)))
    }

    /// How deeply a value nests, if it exists and that is within the limit.
    pub(super) fn nesting(
        &self,
        value: ValueId,
        limit: u32,
        known: &mut FxHashMap<ValueId, u32>,
    ) -> Option<u32> {
        if let Some(&depth) = known.get(&value) {
            return (depth <= limit).then_some(depth);
        }
        let mut depth = 0;
        for &operand in self.module.values[self.known_value(value)?].kind.operands() {
            depth = depth.max(1 + self.nesting(operand, limit.checked_sub(1)?, known)?);
        }
        known.extend((depth > 0).then_some((value, depth)));
        Some(depth)
    }
}
