//! Constant, structured and byte-address buffers, and atomics.

use hlslc_codegen::view::{self, AtomicOp, Handle, Offset, Place};
use hlslc_frontend::layout::Resource;
use hlslc_frontend::program::{Access, ResourceKind};

use super::{Components, Lowerer, component_type};
use crate::ir::{BinaryOp, CastOp, DxOp, Instruction, Opcode, TypeId, Value};

/// The bytes in a row of a constant buffer.
const ROW: u32 = 16;

/// A position in a structured or byte-address buffer.
#[derive(Clone, Copy)]
struct Address {
    handle: Handle,
    /// Of a structured buffer.
    element: Option<Value>,
    offset: Value,
}

impl<'a> Lowerer<'a> {
    pub(super) fn resource(&self, handle: Handle) -> &'a Resource {
        &self.source.layout.resources[handle.resource]
    }

    /// A call that reads a resource, and may be shared if the shader cannot write to it.
    pub(super) fn read(
        &mut self,
        op: DxOp,
        handle: Handle,
        overload: TypeId,
        arguments: &[Value],
    ) -> Value {
        let result = match op {
            DxOp::CBufferLoadLegacy => {
                let fields = vec![overload; (ROW * 8 / overload.bits()) as usize];
                let count = if overload.bits() == 16 { ".8" } else { "" };
                self.b.dx_struct(&format!("CBufRet.{}{count}", overload.suffix()), &fields)
            }
            DxOp::CalculateLOD => overload,
            _ => {
                let fields = [overload, overload, overload, overload, TypeId::I32];
                self.b.dx_struct(&format!("ResRet.{}", overload.suffix()), &fields)
            }
        };
        let mut call = Instruction::new(Opcode::Dx { op, overload }, result, arguments);
        call.operands.insert(0, self.handle(handle));
        call.invariant = self.resource(handle).ty.access == Access::Read;
        self.b.emit(call)
    }

    /// The status of a read. The validator wants it tested at once, so the shader gets the answer.
    pub(super) fn status(&mut self, read: Value) -> Value {
        let status = self.b.extract(read, 4);
        let is_mapped = self.b.dx(DxOp::CheckAccessFullyMapped, TypeId::I32, TypeId::I1, &[status]);
        self.b.resize(is_mapped, TypeId::I32)
    }

    pub(super) fn load_buffer(&mut self, place: &Place, ty: view::Type) -> Components {
        let (scalar, count) = (component_type(ty), ty.components());
        if let Place::Buffer { handle, offset, element: None } = place {
            return self.load_constants(*handle, offset, scalar, count);
        }
        let address = self.address(place);
        if scalar.bits() == 64 && !self.has_model(3) {
            let words = self.load_raw(address, TypeId::I32, count * 2);
            return self.join_words(&words, scalar);
        }
        self.load_raw(address, scalar, count)
    }

    pub(super) fn join_words(&mut self, words: &[Value], ty: TypeId) -> Components {
        words.chunks_exact(2).map(|pair| self.join_64(pair[0], pair[1], ty)).collect()
    }

    fn load_constants(
        &mut self,
        handle: Handle,
        offset: &Offset,
        ty: TypeId,
        count: usize,
    ) -> Components {
        self.shared.constants_read.insert((handle.resource, offset.constant));
        let mut row = self.b.i32(0);
        let mut dynamic_component = None;
        for &(index, stride) in &offset.terms {
            let index = self.scalar(index);
            if stride % ROW == 0 {
                let rows = self.b.binary_with(BinaryOp::Mul, index, (stride / ROW).into());
                row = self.b.binary(BinaryOp::Add, row, rows);
            } else {
                dynamic_component = Some(index);
            }
        }
        let size = ty.bits() / 8;
        let mut starts = (offset.constant..).step_by(size as usize);
        let Some(index) = dynamic_component else {
            return starts.take(count).map(|at| self.load_constant(handle, row, at, ty)).collect();
        };
        // A vector has at most four components, and only one of 64 bits crosses a row.
        let count = if size == 8 { 4 } else { ((ROW - offset.constant % ROW) / size).min(4) };
        let starts = starts.by_ref().take(count as usize);
        let choices: Components =
            starts.map(|at| self.load_constant(handle, row, at, ty)).collect();
        [self.b.choose(index, &choices)][..].into()
    }

    /// The scalar `offset` bytes after the start of row `row`.
    fn load_constant(&mut self, handle: Handle, row: Value, offset: u32, ty: TypeId) -> Value {
        let resource = self.resource(handle);
        let row = self.b.binary_with(BinaryOp::Add, row, (offset / ROW).into());
        let size = resource.contents.map_or(0, |contents| self.source.layout.types[contents].size);
        if self.b.bits(row).is_some_and(|row| row >= size.div_ceil(ROW).into()) {
            return self.b.scalar(ty, 0);
        }
        let offset = (offset % ROW) as usize;
        if resource.ty.kind == ResourceKind::ConstantBuffer {
            let loaded = self.read(DxOp::CBufferLoadLegacy, handle, ty, &[row]);
            return self.b.extract(loaded, offset * 8 / ty.bits() as usize);
        }
        // A texture buffer is read as rows of four words.
        let unused = self.b.undef(TypeId::I32);
        let loaded = self.read(DxOp::BufferLoad, handle, TypeId::I32, &[row, unused]);
        let word = self.b.extract(loaded, offset / 4);
        if ty.bits() == 64 {
            let high = self.b.extract(loaded, offset / 4 + 1);
            return self.join_64(word, high, ty);
        }
        let shifted = self.b.binary_with(BinaryOp::LShr, word, offset as u64 % 4 * 8);
        let bits = self.b.resize(shifted, TypeId::int(ty.bits()));
        self.b.cast(CastOp::Bitcast, bits, ty)
    }

    fn address(&mut self, place: &Place) -> Address {
        match place {
            Place::Raw { handle, offset } => {
                Address { handle: *handle, element: None, offset: self.scalar(*offset) }
            }
            Place::Buffer { handle, element, offset } => {
                let mut sum = self.b.i32(0);
                for &(index, stride) in &offset.terms {
                    let index = self.scalar(index);
                    let term = self.b.binary_with(BinaryOp::Mul, index, stride.into());
                    sum = self.b.binary(BinaryOp::Add, sum, term);
                }
                let offset = self.b.binary_with(BinaryOp::Add, sum, offset.constant.into());
                Address { handle: *handle, element: element.map(|e| self.scalar(e)), offset }
            }
            _ => {
                unreachable!("{place:?} has no bytes")
            }
        }
    }

    /// The two coordinates that operations take for `bytes` after an address.
    fn coordinates(&mut self, address: Address, bytes: usize) -> Components {
        let offset = self.b.binary_with(BinaryOp::Add, address.offset, bytes as u64);
        match address.element {
            Some(element) => [element, offset][..].into(),
            None => [offset, self.b.undef(TypeId::I32)][..].into(),
        }
    }

    fn alignment(&mut self, address: Address, ty: TypeId) -> Value {
        let limit = if address.element.is_some() { 8 } else { 4 };
        self.b.i32((ty.bits() / 8).min(limit))
    }

    /// Reads up to four components, from the one numbered `first`.
    fn read_raw(&mut self, address: Address, ty: TypeId, first: usize, count: usize) -> Value {
        let mut arguments = self.coordinates(address, first * ty.bits() as usize / 8);
        if !self.has_model(2) {
            return self.read(DxOp::BufferLoad, address.handle, ty, &arguments);
        }
        arguments.extend([self.b.i8((1 << count) - 1), self.alignment(address, ty)]);
        self.read(DxOp::RawBufferLoad, address.handle, ty, &arguments)
    }

    fn load_raw(&mut self, address: Address, ty: TypeId, count: usize) -> Components {
        let mut components = Components::new();
        for first in (0..count).step_by(4) {
            let count = (count - first).min(4);
            let loaded = self.read_raw(address, ty, first, count);
            components.extend(self.unpack(loaded, count));
        }
        components
    }

    pub(super) fn buffer_status(&mut self, place: &Place) -> Value {
        let address = self.address(place);
        let loaded = self.read_raw(address, TypeId::I32, 0, 1);
        self.status(loaded)
    }

    pub(super) fn store_buffer(&mut self, place: &Place, value: view::Value) {
        let address = self.address(place);
        let mut values = self.components(value);
        if self.b.ty(values[0]).bits() == 64 && !self.has_model(3) {
            values = values.into_iter().flat_map(|value| self.split_64(value)).collect();
        }
        let ty = self.b.ty(values[0]);
        for (index, chunk) in values.chunks(4).enumerate() {
            let mut arguments = self.coordinates(address, index * 4 * ty.bits() as usize / 8);
            arguments.insert(0, self.handle(address.handle));
            arguments.extend_from_slice(chunk);
            arguments.resize(7, self.b.undef(ty));
            arguments.push(self.b.i8((1 << chunk.len()) - 1));
            let op = if self.has_model(2) { DxOp::RawBufferStore } else { DxOp::BufferStore };
            if op == DxOp::RawBufferStore {
                arguments.push(self.alignment(address, ty));
            }
            self.b.dx(op, ty, TypeId::VOID, &arguments);
        }
    }

    pub(super) fn atomic(
        &mut self,
        op: AtomicOp,
        place: &Place,
        value: view::Value,
        comparand: Option<view::Value>,
    ) -> Value {
        let ty = component_type(self.function[value].ty);
        let bits = TypeId::int(ty.bits());
        if bits == TypeId::I64 {
            self.require_model(6, "a 64-bit atomic operation");
        } else if bits != TypeId::I32 {
            self.error("an atomic operation needs a 32- or 64-bit value");
        }
        let operands = comparand.into_iter().chain([value]).map(|operand| {
            let operand = self.scalar(operand);
            self.b.cast(CastOp::Bitcast, operand, bits)
        });
        let operands: Components = operands.collect();
        let original = match *place {
            Place::Record { record, element, ref offset } => {
                let address =
                    self.record_address(record, element, offset, self.function[value].ty, 0);
                self.atomic_at(op, address, &operands)
            }
            Place::Variable { variable, index, component } => {
                let address = self.addresses(variable, index, component, 1)[0];
                self.atomic_at(op, address, &operands)
            }
            Place::Texel { handle, coordinate, .. } => {
                let coordinates = self.padded(Some(coordinate), 3, TypeId::I32);
                self.atomic_on_resource(op, handle, coordinates, &operands)
            }
            Place::Buffer { .. } | Place::Raw { .. } | Place::Device { .. } => {
                let address = self.address(place);
                let mut coordinates = self.coordinates(address, 0);
                coordinates.push(self.b.undef(TypeId::I32));
                self.atomic_on_resource(op, address.handle, coordinates, &operands)
            }
        };
        self.b.cast(CastOp::Bitcast, original, ty)
    }

    fn atomic_on_resource(
        &mut self,
        op: AtomicOp,
        handle: Handle,
        coordinates: Components,
        operands: &[Value],
    ) -> Value {
        use AtomicOp::*;
        const BINARY_OPS: [AtomicOp; 9] = [Add, And, Or, Xor, SMin, SMax, UMin, UMax, Exchange];
        let code = BINARY_OPS.iter().position(|&known| known == op);
        let mut arguments = vec![self.handle(handle)];
        arguments.extend(code.map(|code| self.b.i32(code as u32)));
        arguments.extend(coordinates.into_iter().chain(operands.iter().copied()));
        let op = if code.is_some() { DxOp::AtomicBinOp } else { DxOp::AtomicCompareExchange };
        let ty = self.b.ty(operands[0]);
        self.b.dx(op, ty, ty, &arguments)
    }
}
