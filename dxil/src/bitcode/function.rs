//! Writes the instructions of one function.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::codes::function::*;
use super::codes::{block, metadata};
use super::{Writer, signed};
use crate::ir::{Body, Instruction, MetadataId, Opcode, TypeId, Value};

const FAST_MATH: u64 = 31;
const SEQUENTIALLY_CONSISTENT: u64 = 6;
const CROSS_THREAD: u64 = 1;

pub fn write(writer: &mut Writer, body: &Body) {
    let mut encoder = Encoder::new(writer, body);
    encoder.writer.stream.record(BLOCK_COUNT, &[body.order.len() as u64]);
    encoder.wrap_values();
    let mut last_location = None;
    let mut attachments = body.attachments.iter().peekable();
    let mut attached = Vec::new();
    for (position, (id, instruction)) in (0..).zip(body.in_order()) {
        encoder.fields.clear();
        let code = encoder.encode(instruction);
        encoder.writer.stream.record(code, &encoder.fields);
        if let Some(at) = encoder.writer.module.location(instruction) {
            let Writer { stream, numbers, .. } = &mut *encoder.writer;
            if last_location.replace(at) == Some(at) {
                stream.record(DEBUG_LOCATION_AGAIN, &[]);
            } else {
                let [scope, caller] = [Some(at.scope), at.caller].map(|node| numbers.field(node));
                stream.record(DEBUG_LOCATION, &[at.line.into(), at.column.into(), scope, caller]);
            }
        }
        encoder.next += u64::from(instruction.ty != TypeId::VOID);
        while let Some(&(_, kind, node)) = attachments.next_if(|(owner, ..)| *owner == id) {
            let node = encoder.writer.numbers.metadata.place(node.index());
            attached.push([position, encoder.writer.metadata_kind(kind), node]);
        }
    }
    if !attached.is_empty() {
        writer.block(block::ATTACHMENTS, |writer| {
            attached.iter().for_each(|fields| writer.stream.record(metadata::ATTACHMENT, fields));
        });
    }
}

struct Encoder<'a, 'module> {
    writer: &'a mut Writer<'module>,
    body: &'a Body,
    instruction_numbers: Vec<u32>,
    block_numbers: Vec<u32>,
    /// The number of the next value to be defined.
    next: u64,
    fields: Vec<u64>,
    /// The metadata that stands for values of this function. It is numbered after the module's.
    wrapped: IndexSet<MetadataId, FxBuildHasher>,
}

impl<'a, 'module> Encoder<'a, 'module> {
    fn new(writer: &'a mut Writer<'module>, body: &'a Body) -> Self {
        let next = writer.numbers.value_count() + body.parameters.len() as u64;
        let mut instruction_numbers = vec![0; body.instructions.len()];
        let values = body.in_order().filter(|(_, instruction)| instruction.ty != TypeId::VOID);
        for (number, (id, _)) in (next as u32..).zip(values) {
            instruction_numbers[id.index()] = number;
        }
        let mut block_numbers = vec![0; body.blocks.len()];
        for (number, block) in (0..).zip(&body.order) {
            block_numbers[block.index()] = number;
        }
        Self {
            writer,
            body,
            instruction_numbers,
            block_numbers,
            next,
            fields: Vec::new(),
            wrapped: IndexSet::default(),
        }
    }

    fn wrap_values(&mut self) {
        let (module, numbers) = (self.writer.module, self.writer.numbers);
        if module.locations.is_empty() {
            return;
        }
        let mut records = Vec::new();
        for &operand in self.body.in_order().flat_map(|(_, instruction)| &instruction.operands) {
            if let Value::Metadata(id) = operand
                && let Some(value) = module.metadata[id].local_value()
                && self.wrapped.insert(id)
            {
                records.push([numbers.ty(self.type_of(value)), self.absolute(value)]);
            }
        }
        self.writer.block(block::METADATA, |writer| {
            records.iter().for_each(|fields| writer.stream.record(metadata::VALUE, fields));
        });
    }

    fn absolute(&self, value: Value) -> u64 {
        match value {
            Value::Instruction(id) => self.instruction_numbers[id.index()].into(),
            Value::Argument(position) => self.writer.numbers.value_count() + u64::from(position),
            Value::Block(id) => self.block_numbers[id.index()].into(),
            Value::Metadata(id) => {
                let shared = &self.writer.numbers.metadata;
                let own =
                    self.wrapped.get_index_of(&id).map(|index| (shared.items.len() + index) as u64);
                own.unwrap_or_else(|| shared.place(id.index()))
            }
            _ => self.writer.numbers.value(value),
        }
    }

    /// Blocks follow their dominators, so only a phi refers forwards, and no operand needs a type.
    fn relative(&mut self, values: &[Value]) {
        for &value in values {
            // Metadata has numbers of its own, which may be larger.
            self.fields.push((self.next as u32).wrapping_sub(self.absolute(value) as u32).into());
        }
    }

    fn type_of(&self, value: Value) -> TypeId {
        self.writer.module.type_of(self.body, value)
    }

    fn pointee(&self, pointer: Value) -> TypeId {
        self.writer.module.types.inner(self.type_of(pointer))
    }

    /// Fills `fields` and returns the record's code.
    fn encode(&mut self, instruction: &Instruction) -> u32 {
        let numbers = self.writer.numbers;
        let operands = instruction.operands.as_slice();
        let ty = numbers.ty(instruction.ty);
        let fast = instruction.is_fast().then_some(FAST_MATH);
        match instruction.opcode {
            Opcode::Binary(op) => {
                self.relative(operands);
                self.fields.extend([op.code()].into_iter().chain(fast));
                BINARY
            }
            Opcode::Compare(predicate) => {
                self.relative(operands);
                self.fields.extend([predicate.code()].into_iter().chain(fast));
                COMPARE
            }
            Opcode::Cast(op) => {
                self.relative(operands);
                self.fields.extend([ty, op.code()]);
                CAST
            }
            Opcode::Select => {
                self.relative(&[operands[1], operands[2], operands[0]]);
                SELECT
            }
            Opcode::Phi => {
                self.fields.push(ty);
                for pair in operands.chunks_exact(2) {
                    let distance = self.next as i64 - self.absolute(pair[0]) as i64;
                    self.fields.extend([signed(distance), self.absolute(pair[1])]);
                }
                PHI
            }
            Opcode::ExtractValue(index) => {
                self.relative(operands);
                self.fields.push(index.into());
                EXTRACT_VALUE
            }
            Opcode::Alloca => {
                const EXPLICIT_TYPE: u64 = 1 << 6;
                let allocated = self.writer.module.types.inner(instruction.ty);
                let [count_type, count] = self.writer.typed_value(operands[0]);
                let alignment = self.writer.alignment(allocated) | EXPLICIT_TYPE;
                self.fields.extend([numbers.ty(allocated), count_type, count, alignment]);
                ALLOCA
            }
            Opcode::Load => {
                self.relative(operands);
                self.fields.extend([ty, self.writer.alignment(instruction.ty), 0]);
                LOAD
            }
            Opcode::Store => {
                self.relative(operands);
                self.fields.extend([self.writer.alignment(self.type_of(operands[1])), 0]);
                STORE
            }
            Opcode::ElementPointer => {
                self.fields.extend([0, numbers.ty(self.pointee(operands[0]))]);
                self.relative(operands);
                ELEMENT_POINTER
            }
            Opcode::Atomic(op) => {
                self.relative(operands);
                self.fields.extend([op.code(), 0, SEQUENTIALLY_CONSISTENT, CROSS_THREAD]);
                ATOMIC
            }
            Opcode::CompareExchange => {
                self.relative(operands);
                let ordering = SEQUENTIALLY_CONSISTENT;
                self.fields.extend([0, ordering, CROSS_THREAD, ordering, 0]);
                COMPARE_EXCHANGE
            }
            Opcode::Call => {
                const EXPLICIT_TYPE: u64 = 1 << 15;
                self.fields.extend([0, EXPLICIT_TYPE, numbers.ty(self.pointee(operands[0]))]);
                self.relative(operands);
                CALL
            }
            Opcode::Branch => {
                let (condition, targets) = operands.split_at(usize::from(operands.len() > 1));
                targets.iter().for_each(|&target| self.fields.push(self.absolute(target)));
                self.relative(condition);
                BRANCH
            }
            Opcode::Switch => {
                self.fields.push(numbers.ty(self.type_of(operands[0])));
                self.relative(&operands[..1]);
                operands[1..].iter().for_each(|&value| self.fields.push(self.absolute(value)));
                SWITCH
            }
            Opcode::Return => {
                self.relative(operands);
                RETURN
            }
            Opcode::Unreachable => UNREACHABLE,
            Opcode::Dx { .. } | Opcode::Handle { .. } | Opcode::Describe { .. } => {
                unreachable!("these have become calls")
            }
        }
    }
}
