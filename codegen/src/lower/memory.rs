//! Addresses, loads and stores.

use hlslc_frontend::layout::{Shape, TypeLayoutId};
use hlslc_frontend::program::{Matrix, Orientation, Scalar, TypeId};

use super::Lowerer;
use super::components::Pick;
use super::places::{Place, PlaceKind};
use super::types::Numeric;
use crate::emit::{Addressing, Callee, StoredMatrix, Values, space};
use crate::llvm::{Linkage, Type, Value};

/// The most scalars, vectors and matrices that one variable may hold.
const LARGEST_VARIABLE: u64 = 1 << 22;

#[derive(Clone, Copy)]
pub struct Memory {
    /// A pointer, or an offset into a byte-address buffer.
    pub address: Value,
    pub storage: Storage,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Storage {
    /// It holds values as they are.
    Private,
    /// As private memory, but with `bool` in 32 bits.
    GroupShared,
    Buffer(Buffer),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Buffer {
    /// Of what is addressed, or of the matrix or vector that it is part of.
    pub layout: TypeLayoutId,
    pub access: BufferAccess,
    pub is_writable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum BufferAccess {
    Constant,
    Structured,
    Record,
    /// By a byte offset, after a byte-address buffer's handle or a device address and alignment.
    Raw(Addressing, [Value; 2]),
}

impl Buffer {
    pub fn is_constant(self) -> bool {
        self.access == BufferAccess::Constant
    }
}

impl Storage {
    pub fn is_raw(self) -> bool {
        matches!(self, Storage::Buffer(Buffer { access: BufferAccess::Raw(..), .. }))
    }

    pub fn address_space(self) -> u32 {
        match self {
            Storage::Private => space::PRIVATE,
            Storage::GroupShared => space::GROUP_SHARED,
            Storage::Buffer(buffer) if buffer.is_constant() => space::CONSTANT,
            Storage::Buffer(_) => space::DEVICE,
        }
    }

    /// The type that it keeps a scalar as.
    pub fn stored(self, scalar: Scalar) -> Scalar {
        match (self, scalar) {
            (Storage::Private, _) => scalar,
            (_, Scalar::Bool) => Scalar::Uint,
            (Storage::GroupShared, _) => scalar,
            (Storage::Buffer(_), _) => stored_in_buffers(scalar),
        }
    }
}

pub fn stored_in_buffers(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::Bool | Scalar::Min16Uint => Scalar::Uint,
        Scalar::Min16Int => Scalar::Int,
        Scalar::Min16Float => Scalar::Float,
        _ => scalar,
    }
}

impl Lowerer<'_> {
    pub(super) fn variable_type(&mut self, ty: TypeId, storage: Storage) -> Type {
        if self.leaf_count(ty) > LARGEST_VARIABLE {
            self.error(format!(
                "this variable has more than {LARGEST_VARIABLE} elements, which is the limit"
            ));
        }
        self.llvm_type(ty, storage == Storage::GroupShared)
    }

    pub(super) fn temporary(&mut self, name: &str, ty: TypeId) -> Place {
        let (lowered, builder) = (self.variable_type(ty, Storage::Private), &self.ir.builder);
        let address =
            self.ir.at_entry(builder.block().function(), || builder.alloca(lowered)).named(name);
        Place::new(ty, PlaceKind::Memory(Memory { address, storage: Storage::Private }))
    }

    /// Whether a constant of this type is better kept in a table than in registers.
    pub(super) fn is_table(&self, ty: TypeId) -> bool {
        self.longest_array(ty) > 0 && !self.program.types.contains_object(ty)
    }

    pub(super) fn table(&mut self, name: &str, ty: TypeId, contents: Value) -> Place {
        self.variable_type(ty, Storage::Private);
        let address = self.ir.module.add_global(
            name,
            contents.ty(),
            space::PRIVATE,
            Linkage::LLVMInternalLinkage,
        );
        address.set_initializer(contents);
        address.set_read_only();
        Place::new(ty, PlaceKind::Memory(Memory { address, storage: Storage::Private }))
    }

    pub(super) fn member_memory(&mut self, memory: Memory, ty: TypeId, index: u32) -> Memory {
        if let Storage::Buffer(buffer) = memory.storage {
            return self.buffer_member(memory.address, buffer, index);
        }
        let lowered = self.llvm_type(ty, memory.storage == Storage::GroupShared);
        let indices = [self.ir.int(0), self.ir.int(index)];
        Memory { address: self.ir.builder.address(lowered, memory.address, &indices), ..memory }
    }

    pub(super) fn element_memory(
        &mut self,
        memory: Memory,
        element: TypeId,
        index: Value,
    ) -> Memory {
        let Storage::Buffer(buffer) = memory.storage else {
            let lowered = self.llvm_type(element, memory.storage == Storage::GroupShared);
            return Memory {
                address: self.ir.builder.address(lowered, memory.address, &[index]),
                ..memory
            };
        };
        match *self.shape(buffer.layout) {
            Shape::Array { element, stride, .. } => {
                let storage = Storage::Buffer(Buffer { layout: element, ..buffer });
                Memory { storage, ..self.advance(memory, index, stride) }
            }
            _ => memory,
        }
    }

    /// Moves an address on by so many strides.
    pub(super) fn advance(&self, memory: Memory, index: Value, stride: u32) -> Memory {
        let ir = self.ir;
        let address = match memory.storage {
            _ if index.as_int() == Some(0) => memory.address,
            Storage::Buffer(Buffer { access: BufferAccess::Raw(..), .. }) => {
                ir.add(memory.address, ir.mul(index, ir.int(stride)))
            }
            _ => ir.builder.address(ir.module.byte().array(stride), memory.address, &[index]),
        };
        Memory { address, ..memory }
    }

    fn stored_matrix(&self, memory: Memory) -> Option<(Matrix, u32)> {
        let Storage::Buffer(buffer) = memory.storage else { return None };
        match *self.shape(buffer.layout) {
            Shape::Matrix { matrix, stride } => Some((matrix, stride)),
            _ => None,
        }
    }

    /// A row of a matrix in a buffer, if its components are adjacent.
    pub(super) fn row_memory(&self, memory: Memory, row: Value) -> Option<Memory> {
        let (matrix, stride) = self.stored_matrix(memory)?;
        (matrix.orientation == Orientation::RowMajor).then(|| self.advance(memory, row, stride))
    }

    pub(super) fn component_memory(&self, memory: Memory, whole: Numeric, pick: Pick) -> Memory {
        let size = self.representation(memory.storage.stored(whole.scalar)).bits() / 8;
        let (outer, inner, stride) = match self.stored_matrix(memory) {
            Some((matrix, stride)) if matrix.orientation == Orientation::ColumnMajor => {
                (pick.column, pick.row, stride)
            }
            Some((_, stride)) => (pick.row, pick.column, stride),
            None => (pick.row, pick.column, size * whole.columns),
        };
        self.advance(self.advance(memory, outer, stride), inner, size)
    }

    pub(super) fn load_private(&mut self, memory: Memory, ty: TypeId) -> Value {
        let load = self.ir.builder.load(self.value_type(ty), memory.address);
        // Only an indexed access can turn out to be wrong.
        if memory.address.is(crate::llvm::Opcode::LLVMAlloca) {
            load
        } else {
            self.ir.located(load)
        }
    }

    pub(super) fn load_numeric(&mut self, memory: Memory, numeric: Numeric) -> Value {
        let Some(rows) = numeric.rows else { return self.load_vector(memory, numeric) };
        let stored = Numeric { scalar: memory.storage.stored(numeric.scalar), ..numeric };
        if let Some(how) = self.whole_matrix_access(memory, stored) {
            let matrix =
                self.ir.call(Callee::LoadMatrix(how), self.numeric_type(stored), &[memory.address]);
            return self.convert_numeric(matrix, stored, numeric);
        }
        let (vectors, vector, is_transposed) = self.stored_vectors(memory, numeric, rows);
        let vectors: Values =
            vectors.into_iter().map(|memory| self.load_vector(memory, vector)).collect();
        let matrix = self.ir.matrix(&vectors);
        if is_transposed { self.transpose(matrix) } else { matrix }
    }

    pub(super) fn store_numeric(&mut self, memory: Memory, numeric: Numeric, value: Value) {
        let Some(rows) = numeric.rows else { return self.store_vector(memory, numeric, value) };
        let stored = Numeric { scalar: memory.storage.stored(numeric.scalar), ..numeric };
        if let Some(how) =
            self.whole_matrix_access(memory, stored).filter(|_| self.check_writable(memory))
        {
            let matrix = self.convert_numeric(value, numeric, stored);
            self.ir.perform(Callee::StoreMatrix(how), &[memory.address, matrix]);
            return;
        }
        let (vectors, vector, is_transposed) = self.stored_vectors(memory, numeric, rows);
        let matrix = if is_transposed { self.transpose(value) } else { value };
        for (memory, part) in vectors.into_iter().zip(self.ir.parts(matrix)) {
            self.store_vector(memory, vector, part);
        }
    }

    /// How a matrix is stored, if it is one that a target may move in one instruction.
    fn whole_matrix_access(&self, memory: Memory, stored: Numeric) -> Option<StoredMatrix> {
        let (matrix, stride) = self.stored_matrix(memory)?;
        let has_pointer = memory.address.ty() != self.ir.i32();
        (has_pointer && self.ir.is_float_matrix(self.numeric_type(stored)))
            .then_some(StoredMatrix(matrix.orientation, stride))
    }

    /// Where a matrix's vectors are, their type, and whether they are its columns.
    fn stored_vectors(
        &self,
        memory: Memory,
        numeric: Numeric,
        rows: u32,
    ) -> (Vec<Memory>, Numeric, bool) {
        let orientation = self.stored_matrix(memory).map(|(matrix, _)| matrix.orientation);
        let is_transposed = orientation == Some(Orientation::ColumnMajor);
        let (count, length) =
            if is_transposed { (numeric.columns, rows) } else { (rows, numeric.columns) };
        let start = |at| {
            let (at, zero) = (self.ir.int(at), self.ir.int(0));
            let (row, column) = if is_transposed { (zero, at) } else { (at, zero) };
            self.component_memory(memory, numeric, Pick { row, column })
        };
        ((0..count).map(start).collect(), Numeric::vector(numeric.scalar, length), is_transposed)
    }

    /// Loads a scalar or vector from memory that is not private.
    pub(super) fn load_vector(&mut self, memory: Memory, numeric: Numeric) -> Value {
        let ir = self.ir;
        let stored = Numeric { scalar: memory.storage.stored(numeric.scalar), ..numeric };
        let ty = self.numeric_type(stored);
        let value = match memory.storage {
            Storage::Buffer(Buffer { access: BufferAccess::Raw(how, [first, second]), .. }) => {
                ir.call(Callee::Load(how), ty, &[first, second, memory.address])
            }
            storage => {
                let load = ir.located(ir.builder.load(ty, memory.address));
                if matches!(storage, Storage::Buffer(Buffer { is_writable: false, .. })) {
                    ir.module.attach(load, "invariant.load", ir.module.node(&[]));
                }
                load
            }
        };
        self.convert_numeric(value, stored, numeric)
    }

    pub(super) fn store_vector(&mut self, memory: Memory, numeric: Numeric, value: Value) {
        let ir = self.ir;
        let value =
            self.convert_components(value, numeric.scalar, memory.storage.stored(numeric.scalar));
        self.check_writable(memory);
        match memory.storage {
            Storage::Buffer(Buffer { access: BufferAccess::Raw(how, [first, second]), .. }) => {
                ir.perform(Callee::Store(how), &[first, second, memory.address, value])
            }
            _ => ir.located(ir.builder.store(memory.address, value)),
        };
    }

    pub(super) fn check_writable(&mut self, memory: Memory) -> bool {
        let is_read_only =
            matches!(memory.storage, Storage::Buffer(Buffer { is_writable: false, .. }));
        if is_read_only {
            self.error("cannot write to a read-only buffer");
        }
        !is_read_only
    }
}
