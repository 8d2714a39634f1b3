//! The LLVM types of values, and of thread-private and groupshared memory.

use hlslc_frontend::program::{Field, Object, Scalar, Type, TypeId};

use super::Lowerer;
use crate::emit::space;
use crate::llvm::{self, Value};
use crate::view;

/// A scalar, vector or matrix type, which need not be one that the program names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numeric {
    pub scalar: Scalar,
    /// Only a matrix has them.
    pub rows: Option<u32>,
    pub columns: u32,
}

impl Numeric {
    pub fn vector(scalar: Scalar, columns: u32) -> Self {
        Self { scalar, rows: None, columns }
    }

    pub fn count(self) -> u32 {
        self.rows.unwrap_or(1) * self.columns
    }

    pub fn row(self) -> Self {
        Self::vector(self.scalar, self.columns)
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn numeric(&self, ty: TypeId) -> Option<Numeric> {
        let scalar = self.program.types.scalar(ty)?;
        Some(match self.program.types[ty] {
            Type::Vector(_, count) => Numeric::vector(scalar, count.into()),
            Type::Matrix(m) => {
                Numeric { scalar, rows: Some(m.rows.into()), columns: m.columns.into() }
            }
            _ => Numeric::vector(scalar, 1),
        })
    }

    /// The component type of what analysis has shown to be numeric.
    pub(super) fn scalar_of(&self, ty: TypeId) -> Scalar {
        self.program.types.scalar(ty).unwrap_or(Scalar::Uint)
    }

    pub(super) fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self.program.types[ty], Type::Array(..) | Type::Struct(_))
    }

    pub(super) fn fields(&self, ty: TypeId) -> &'a [Field] {
        match self.program.types[ty] {
            Type::Struct(id) => &self.program.types.structs[id].fields,
            _ => &[],
        }
    }

    /// The type of a struct's field or an array's element.
    pub(super) fn part_type(&self, ty: TypeId, index: u32) -> TypeId {
        match self.program.types[ty] {
            Type::Array(element, _) => element,
            _ => self.fields(ty)[index as usize].ty,
        }
    }

    pub(super) fn part_count(&self, ty: TypeId) -> u32 {
        match self.program.types[ty] {
            Type::Array(_, count) => count.unwrap_or(0),
            _ => self.fields(ty).len() as u32,
        }
    }

    /// Whether a part is a bit-field that lives in an earlier one.
    pub(super) fn is_guest(&self, ty: TypeId, index: u32) -> bool {
        let bits = self.fields(ty).get(index as usize).and_then(|field| field.bits);
        bits.is_some_and(|bits| bits.holder != index)
    }

    /// How many scalars, vectors, matrices and objects a type is made of.
    pub(super) fn leaf_count(&self, ty: TypeId) -> u64 {
        match self.program.types[ty] {
            Type::Array(element, count) => {
                self.leaf_count(element).saturating_mul(count.unwrap_or(0).into())
            }
            Type::Struct(_) => {
                self.fields(ty).iter().fold(0, |sum, f| self.leaf_count(f.ty).saturating_add(sum))
            }
            _ => 1,
        }
    }

    /// The length of the longest array in a type, or zero.
    pub(super) fn longest_array(&self, ty: TypeId) -> u32 {
        match self.program.types[ty] {
            Type::Array(element, count) => self.longest_array(element).max(count.unwrap_or(0)),
            _ => {
                self.fields(ty).iter().map(|field| self.longest_array(field.ty)).max().unwrap_or(0)
            }
        }
    }

    pub(super) fn representation(&self, scalar: Scalar) -> view::Scalar {
        use Scalar::*;
        match scalar {
            Bool => view::Scalar::Bool,
            Int16 | Uint16 => view::Scalar::I16,
            Min16Int | Min16Uint if self.target.has_min_precision_ints => view::Scalar::I16,
            Min16Int | Min16Uint | Int | Uint | PackedInt8 | PackedUint8 | LiteralInt => {
                view::Scalar::I32
            }
            Int64 | Uint64 => view::Scalar::I64,
            Float16 | Min16Float => view::Scalar::F16,
            Half | Float | LiteralFloat => view::Scalar::F32,
            Double => view::Scalar::F64,
        }
    }

    pub(super) fn numeric_type(&self, numeric: Numeric) -> llvm::Type {
        let row =
            self.ir.module.scalar(self.representation(numeric.scalar)).vector(numeric.columns);
        numeric.rows.map_or(row, |rows| row.array(rows))
    }

    /// A resource's global, and an index into it. As two plain values they pass through locals,
    /// fields and phis, and the optimiser resolves each on its own.
    pub(super) fn handle_type(&self) -> llvm::Type {
        let module = &self.ir.module;
        module.structure(None, &[module.pointer(space::RESOURCE), self.ir.i32()], false)
    }

    pub(super) fn value_type(&mut self, ty: TypeId) -> llvm::Type {
        self.llvm_type(ty, false)
    }

    /// The type of a call that gives a `ty`.
    pub(super) fn result_type(&mut self, ty: TypeId) -> llvm::Type {
        match self.program.types[ty] {
            Type::Void => self.ir.module.void(),
            _ => self.value_type(ty),
        }
    }

    pub(super) fn undefined(&mut self, ty: TypeId) -> Value {
        self.value_type(ty).undefined()
    }

    pub(super) fn llvm_type(&mut self, ty: TypeId, widen_bool: bool) -> llvm::Type {
        if let Some(mut numeric) = self.numeric(ty) {
            if widen_bool && numeric.scalar == Scalar::Bool {
                numeric.scalar = Scalar::Uint;
            }
            return self.numeric_type(numeric);
        }
        if let Some(&known) = self.value_types.get(&(ty, widen_bool)) {
            return known;
        }
        let module = &self.ir.module;
        let lowered = match self.program.types[ty] {
            Type::Array(element, count) => {
                self.llvm_type(element, widen_bool).array(count.unwrap_or(0))
            }
            Type::Struct(id) => {
                let count = self.part_count(ty);
                let field = |index| match self.is_guest(ty, index) {
                    true => module.structure(None, &[], false),
                    false => self.llvm_type(self.part_type(ty, index), widen_bool),
                };
                let fields: Vec<_> = (0..count).map(field).collect();
                let name = format!("struct.{}", &self.names[self.program.types.structs[id].name]);
                module.structure(Some(&name), &fields, false)
            }
            Type::Object(Object::Resource(_)) => self.handle_type(),
            _ => self.ir.i32(),
        };
        self.value_types.insert((ty, widen_bool), lowered);
        lowered
    }
}
