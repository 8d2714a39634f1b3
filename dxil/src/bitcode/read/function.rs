//! Reads the instructions of one function.

use super::Reader;
use super::stream::{self, signed};
use crate::bitcode::codes::block;
use crate::bitcode::codes::function::*;
use crate::ir::{
    AddressSpace, AtomicOp, BinaryOp, Block, BlockId, Body, CastOp, FunctionId, Instruction,
    InstructionId, Opcode, Operands, Predicate, Type, TypeId, Value,
};

pub fn read(reader: &mut Reader, id: FunctionId, contents: &stream::Block) -> Option<Body> {
    let types = &reader.module.types;
    let signature = &types[types.inner(reader.module.functions[id].pointer)];
    let body = Body { parameters: signature.parts().skip(1).collect(), ..Body::default() };
    let shared = reader.values.len();
    reader.values.extend((0..body.parameters.len() as u32).map(Value::Argument));

    let mut decoder = Decoder { reader, body };
    let mut current = Block::default();
    let mut phis = Vec::new();
    for (code, fields) in contents.records.iter().filter(|(code, _)| *code != BLOCK_COUNT) {
        let instruction = decoder.decode(*code, fields)?;
        let (ty, number) = (instruction.ty, decoder.reader.values.len());
        let id = decoder.body.instructions.push(instruction);
        current.instructions.push(id);
        decoder.reader.values.extend((ty != TypeId::VOID).then_some(Value::Instruction(id)));
        match *code {
            PHI => phis.push((id, number as i64, &fields[1..])),
            BRANCH | SWITCH | RETURN | UNREACHABLE => {
                let block = decoder.body.blocks.push(std::mem::take(&mut current));
                decoder.body.order.push(block);
            }
            _ => {}
        }
    }

    let mut body = decoder.body;
    for (id, number, pairs) in phis {
        for pair in pairs.chunks_exact(2) {
            let value = reader.value(number.wrapping_sub(signed(pair[0])) as u64)?;
            body.instructions[id].operands.extend([value, target(pair[1])]);
        }
    }
    for (_, fields) in contents.records_in(block::ATTACHMENTS) {
        let &[position, kind, node] = fields else { return None };
        let owner = InstructionId::new(position as usize);
        body.attachments.push((owner, *reader.metadata_kinds.get(&kind)?, reader.node(node)?));
    }
    reader.values.truncate(shared);
    Some(body)
}

fn target(number: u64) -> Value {
    Value::Block(BlockId::new(number as usize))
}

struct Decoder<'a> {
    reader: &'a mut Reader,
    body: Body,
}

impl Decoder<'_> {
    fn relative(&self, distances: &[u64]) -> Option<Operands> {
        let next = self.reader.values.len() as u64;
        distances.iter().map(|&distance| self.reader.value(next.checked_sub(distance)?)).collect()
    }

    fn type_of(&self, operands: &[Value], at: usize) -> Option<TypeId> {
        Some(self.reader.module.type_of(&self.body, *operands.get(at)?))
    }

    fn decode(&mut self, code: u32, fields: &[u64]) -> Option<Instruction> {
        let operands = match (code, fields) {
            (PHI | UNREACHABLE, _) => Operands::new(),
            (ALLOCA, &[_, _, count, _]) => [self.reader.value(count)?][..].into(),
            (BRANCH, &[only]) => [target(only)][..].into(),
            (BRANCH, &[then, otherwise, condition]) => {
                [self.relative(&[condition])?[0], target(then), target(otherwise)][..].into()
            }
            (SWITCH, [_, selector, default, cases @ ..]) => {
                let mut operands = self.relative(&[*selector])?;
                operands.push(target(*default));
                for case in cases.chunks_exact(2) {
                    operands.extend([self.reader.value(case[0])?, target(case[1])]);
                }
                operands
            }
            (SELECT, &[then, otherwise, condition]) => {
                self.relative(&[condition, then, otherwise])?
            }
            (CAST | EXTRACT_VALUE | LOAD, _) => self.relative(fields.get(..1)?)?,
            (BINARY | COMPARE | STORE | ATOMIC, _) => self.relative(fields.get(..2)?)?,
            (COMPARE_EXCHANGE, _) => self.relative(fields.get(..3)?)?,
            (ELEMENT_POINTER, [_, _, values @ ..])
            | (CALL, [_, _, _, values @ ..])
            | (RETURN, values) => self.relative(values)?,
            _ => return None,
        };
        let (opcode, ty) = self.opcode_and_type(code, fields, &operands)?;
        let is_float = self.type_of(&operands, 0).is_some_and(TypeId::is_float);
        let precise = matches!((code, fields), (BINARY | COMPARE, [_, _, _])) && is_float;
        Some(Instruction { precise, ..Instruction::new(opcode, ty, &operands) })
    }

    fn opcode_and_type(
        &mut self,
        code: u32,
        fields: &[u64],
        operands: &[Value],
    ) -> Option<(Opcode, TypeId)> {
        let (first, second) = (self.type_of(operands, 0), self.type_of(operands, 1));
        let named = |at: usize| self.reader.ty(*fields.get(at)?);
        Some(match (code, fields) {
            (BINARY, &[_, _, op, ..]) => {
                let mut ops = BinaryOp::with_code(op);
                (Opcode::Binary(if first?.is_float() { ops.last() } else { ops.next() }?), first?)
            }
            (COMPARE, &[_, _, predicate, ..]) => {
                (Opcode::Compare(Predicate::from_code(predicate)?), TypeId::I1)
            }
            (CAST, &[_, _, op]) => (Opcode::Cast(CastOp::with_code(op).next()?), named(1)?),
            (SELECT, _) => (Opcode::Select, second?),
            (PHI, _) => (Opcode::Phi, named(0)?),
            (EXTRACT_VALUE, &[_, index]) => {
                let fields = self.reader.module.types.fields(first?);
                (Opcode::ExtractValue(index as u32), *fields.get(index as usize)?)
            }
            (ALLOCA, _) => {
                let allocated = named(0)?;
                (Opcode::Alloca, self.reader.module.types.pointer(allocated, AddressSpace::Private))
            }
            (LOAD, _) => (Opcode::Load, named(1)?),
            (STORE, _) => (Opcode::Store, TypeId::VOID),
            (ELEMENT_POINTER, _) => {
                (Opcode::ElementPointer, self.address(first?, operands.get(2..)?)?)
            }
            (ATOMIC, &[_, _, op, ..]) => (Opcode::Atomic(AtomicOp::with_code(op).next()?), second?),
            (COMPARE_EXCHANGE, _) => {
                let outcome = Type::Struct { name: None, fields: [second?, TypeId::I1].into() };
                (Opcode::CompareExchange, self.reader.module.types.intern(outcome))
            }
            (CALL, _) => (Opcode::Call, self.reader.module.types[named(2)?].parts().next()?),
            (BRANCH, _) => (Opcode::Branch, TypeId::VOID),
            (SWITCH, _) => (Opcode::Switch, TypeId::VOID),
            (RETURN, _) => (Opcode::Return, TypeId::VOID),
            (UNREACHABLE, _) => (Opcode::Unreachable, TypeId::VOID),
            _ => return None,
        })
    }

    /// The type of the address at the end of a path.
    fn address(&mut self, pointer: TypeId, path: &[Value]) -> Option<TypeId> {
        let module = &mut self.reader.module;
        let Type::Pointer(mut ty, space) = module.types[pointer] else { return None };
        for &index in path {
            ty = match module.types.fields(ty) {
                [] => module.types.inner(ty),
                fields => *fields.get(module.constants.bits(index)? as usize)?,
            };
        }
        Some(module.types.pointer(ty, space))
    }
}
