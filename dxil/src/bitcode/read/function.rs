//! Reads the instructions of one function.

use rustc_hash::FxHashMap;

use super::stored::{
    Access, Block, Instruction, Operand, Operation, Type, TypeId, ValueId, ValueKind,
};
use super::stream::{self, signed, text};
use super::{Reader, alignment};
use crate::bitcode::codes::function::*;
use crate::bitcode::codes::{block, symbol};
use crate::ir::{AtomicOp, CastOp, Predicate};

/// The kind of attachment that holds a position.
const DEBUG_KIND: u64 = 0;

pub fn read(reader: &mut Reader, index: usize, contents: &stream::Block) -> Option<()> {
    let module = &reader.module;
    let signature = module.inner(module.values[module.functions[index].address].ty);
    let parameters = module.types[signature].parts()[1..].to_vec();
    let arguments = parameters.into_iter().map(|ty| reader.push_value(ty, ValueKind::Local));
    reader.module.functions[index].arguments = arguments.collect();
    reader.constants(contents)?;
    reader.metadata(contents)?;
    let mut instructions = instructions(reader, contents)?;
    reader.name_values(contents)?;

    for (_, fields) in contents.records_in(block::ATTACHMENTS) {
        // Those of the function itself have no position, and DXIL gives them no meaning.
        if let ([position], pairs) = fields.as_rchunks() {
            for &[kind, node] in pairs {
                instructions
                    .get_mut(*position as usize)?
                    .attachments
                    .push((kind, reader.node(node)?));
            }
        }
    }
    let mut blocks = vec![Block::default()];
    for instruction in instructions {
        use Operation::*;
        let ends = matches!(instruction.operation, Branch | Switch | Return | Unreachable);
        blocks.last_mut()?.instructions.push(instruction);
        blocks.extend(ends.then(Block::default));
    }
    blocks.pop().filter(|rest| rest.instructions.is_empty())?;
    for record in contents.records_in(block::SYMBOLS) {
        if let (symbol::BLOCK, [number, name @ ..]) = record {
            blocks.get_mut(*number as usize)?.name = text(name);
        }
    }
    let exists = |operand: &Operand| match *operand {
        Operand::Value(id) => reader.known_value(id).is_some(),
        Operand::Block(number) => number < blocks.len(),
        Operand::Metadata(_) => true,
    };
    let mut operands = blocks.iter().flat_map(|it| &it.instructions).flat_map(|it| &it.operands);
    operands.all(exists).then(|| reader.module.functions[index].blocks = blocks)
}

fn instructions(reader: &mut Reader, contents: &stream::Block) -> Option<Vec<Instruction>> {
    let mut instructions = Vec::<Instruction>::new();
    let mut locations = FxHashMap::default();
    let mut location = None;
    for (code, fields) in &contents.records {
        match *code {
            BLOCK_COUNT => {}
            DEBUG_LOCATION | DEBUG_LOCATION_AGAIN => {
                if let Some(&place) = fields.first_chunk() {
                    location = *locations.entry(place).or_insert_with(|| reader.location(place));
                }
                instructions.last_mut()?.attachments.extend(location.map(|it| (DEBUG_KIND, it)));
            }
            _ => {
                let mut decoder = Decoder { reader, fields, operands: Vec::new() };
                let (operation, ty) = decoder.decode(*code)?;
                let operands = decoder.operands;
                let ty = ty.filter(|&ty| reader.module.types[ty] != Type::VOID);
                let result = ty.map(|ty| reader.push_value(ty, ValueKind::Local));
                instructions.push(Instruction { operation, operands, result, attachments: vec![] });
            }
        }
    }
    Some(instructions)
}

/// Takes the fields of one record from the front.
struct Decoder<'a> {
    reader: &'a mut Reader,
    fields: &'a [u64],
    operands: Vec<Operand>,
}

impl Decoder<'_> {
    fn number(&mut self) -> Option<u64> {
        self.fields.split_off_first().copied()
    }

    fn ty(&mut self) -> Option<TypeId> {
        self.number().and_then(|number| self.reader.ty(number))
    }

    fn block(&mut self) -> Option<()> {
        self.number().map(|number| self.operands.push(Operand::Block(number as usize)))
    }

    /// Operands count back from the instruction's own number.
    fn counted_back(&self, distance: u64) -> u64 {
        self.reader.values.number_of(self.reader.module.values.len()).wrapping_sub(distance)
    }

    fn push(&mut self, number: u64) -> ValueId {
        let id = self.reader.values.id(number);
        self.operands.push(Operand::Value(id));
        id
    }

    /// An operand whose type is implied.
    fn value(&mut self) -> Option<ValueId> {
        self.number().map(|distance| self.push(self.counted_back(distance)))
    }

    /// An operand that is followed by its type if it is yet to be defined.
    fn typed(&mut self) -> Option<TypeId> {
        let id = self.value()?;
        match self.reader.known_value(id) {
            Some(id) => Some(self.reader.module.values[id].ty),
            None => self.ty(),
        }
    }

    /// The operation, and the type of its result if it may have one.
    fn decode(&mut self, code: u32) -> Option<(Operation, Option<TypeId>)> {
        let operation = match code {
            STORE | STORE_ATOMIC => {
                self.typed().and(self.typed())?;
                self.operands.reverse();
                Operation::Store(self.plain_access()?)
            }
            FENCE => Operation::Fence(Access { ordering: self.number()?, ..Access::default() }),
            BRANCH => {
                self.block()?;
                if !self.fields.is_empty() {
                    self.block().and(self.value())?;
                    self.operands.rotate_right(1);
                }
                Operation::Branch
            }
            SWITCH => {
                self.ty().and(self.value()).and(self.block())?;
                while let Some(case) = self.number() {
                    self.push(case);
                    self.block()?;
                }
                Operation::Switch
            }
            RETURN if self.fields.is_empty() => Operation::Return,
            RETURN => self.typed().and(Some(Operation::Return))?,
            UNREACHABLE => Operation::Unreachable,
            _ => return self.decode_value(code).map(|(operation, ty)| (operation, Some(ty))),
        };
        Some((operation, None))
    }

    fn decode_value(&mut self, code: u32) -> Option<(Operation, TypeId)> {
        match code {
            PHI => return self.phi(),
            CALL => return self.call(),
            ALLOCA => return self.alloca(),
            ELEMENT_POINTER => return self.element_pointer(),
            _ => {}
        }
        let first = self.typed()?;
        Some(match code {
            BINARY => {
                let (op, flags) = (self.value().and(self.number())?, self.number());
                (self.reader.binary(op, first, flags)?, first)
            }
            COMPARE => {
                let predicate = Predicate::from_code(self.value().and(self.number())?)?;
                let bool = self.reader.intern(Type::Int(1));
                let flags = self.number().unwrap_or(0);
                (Operation::Compare(predicate, flags), self.as_many_as(first, bool))
            }
            CAST => {
                let ty = self.ty()?;
                (Operation::Cast(CastOp::with_code(self.number()?).next()?), ty)
            }
            SELECT => {
                self.value().and(self.typed())?;
                self.operands.rotate_right(1);
                (Operation::Select, first)
            }
            EXTRACT_VALUE => {
                let ty = self.fields.iter().try_fold(first, |ty, &at| self.member(ty, Some(at)))?;
                (Operation::ExtractValue(self.fields.into()), ty)
            }
            INSERT_VALUE => {
                self.typed()?;
                (Operation::InsertValue(self.fields.into()), first)
            }
            EXTRACT_ELEMENT => {
                self.typed()?;
                (Operation::ExtractElement, self.reader.module.inner(first))
            }
            INSERT_ELEMENT => {
                self.value().and(self.typed())?;
                (Operation::InsertElement, first)
            }
            SHUFFLE => {
                let mask = self.value().and(self.typed())?;
                (Operation::Shuffle, self.as_many_as(mask, self.reader.module.inner(first)))
            }
            LOAD | LOAD_ATOMIC => {
                let ty = self.ty()?;
                (Operation::Load(self.plain_access()?), ty)
            }
            ATOMIC => {
                let op = AtomicOp::with_code(self.value().and(self.number())?).next()?;
                (Operation::Atomic(op, self.access(0)?), self.reader.module.inner(first))
            }
            COMPARE_EXCHANGE => {
                let fields = vec![self.typed()?, self.reader.intern(Type::Int(1))];
                let access = self.value().and(self.access(0))?;
                let outcome = Type::Struct { name: None, fields, is_packed: false };
                let on_failure = *self.fields.get(1)?;
                (Operation::CompareExchange(access, on_failure), self.reader.intern(outcome))
            }
            _ => return None,
        })
    }

    fn plain_access(&mut self) -> Option<Access> {
        self.number().and_then(|field| self.access(alignment(field)))
    }

    fn access(&mut self, alignment: u32) -> Option<Access> {
        let is_volatile = self.number()? != 0;
        Some(Access { alignment, is_volatile, ordering: self.number().unwrap_or(0) })
    }

    /// `scalar`, or a vector of it if `model` is one.
    fn as_many_as(&mut self, model: TypeId, scalar: TypeId) -> TypeId {
        match self.reader.module.types[model] {
            Type::Vector(_, count) => self.reader.intern(Type::Vector(scalar, count)),
            _ => scalar,
        }
    }

    fn member(&self, ty: TypeId, index: Option<u64>) -> Option<TypeId> {
        match &self.reader.module.types[ty] {
            Type::Struct { fields, .. } => fields.get(index? as usize).copied(),
            Type::Array(element, _) | Type::Vector(element, _) => Some(*element),
            _ => None,
        }
    }

    fn phi(&mut self) -> Option<(Operation, TypeId)> {
        let ty = self.ty()?;
        while let Some(distance) = self.number() {
            self.push(self.counted_back(signed(distance) as u64));
            self.block()?;
        }
        Some((Operation::Phi, ty))
    }

    fn call(&mut self) -> Option<(Operation, TypeId)> {
        const EXPLICIT_TYPE: u64 = 1 << 15;
        let (set, convention) = (self.number()?, self.number()?);
        let attributes = self.reader.attribute_sets.get(set as usize)?.clone();
        if convention & EXPLICIT_TYPE != 0 {
            self.ty()?;
        }
        let callee = self.typed()?;
        let parts = self.reader.module.types[self.reader.module.inner(callee)].parts().to_vec();
        let (&result, parameters) = parts.split_first()?;
        for &parameter in parameters {
            let number = self.number().map(|distance| self.counted_back(distance))?;
            if self.reader.module.types[parameter] == Type::METADATA {
                self.operands.push(Operand::Metadata(self.reader.node(number)?));
            } else {
                self.push(number);
            }
        }
        Some((Operation::Call { attributes, is_tail: convention & 1 != 0 }, result))
    }

    fn alloca(&mut self) -> Option<(Operation, TypeId)> {
        const EXPLICIT_TYPE: u64 = 1 << 6;
        let &[ty, _, count, flags] = self.fields else { return None };
        self.push(count);
        let mut ty = self.reader.ty(ty)?;
        if flags & EXPLICIT_TYPE != 0 {
            ty = self.reader.intern(Type::Pointer(ty, 0));
        }
        Some((Operation::Alloca(Access { alignment: alignment(flags), ..Access::default() }), ty))
    }

    fn element_pointer(&mut self) -> Option<(Operation, TypeId)> {
        let in_bounds = self.number()? != 0;
        let base = self.ty().and(self.typed())?;
        let Type::Pointer(mut ty, space) = self.reader.module.types[base] else { return None };
        while !self.fields.is_empty() {
            self.typed()?;
            if let [_, _, .., Operand::Value(index)] = self.operands[..] {
                let index = self.reader.known_value(index);
                ty = self.member(ty, index.and_then(|it| self.reader.module.bits(it)))?;
            }
        }
        Some((
            Operation::ElementPointer { in_bounds },
            self.reader.intern(Type::Pointer(ty, space)),
        ))
    }
}
