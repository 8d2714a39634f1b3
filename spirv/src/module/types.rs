//! The types of values, and constants.

use half::f16;
use hlslc_codegen::view::{Scalar, Type};
use hlslc_frontend::program::{self, EnumId, ExprKind, GlobalId, Number, Storage};
use spirv::{Capability, Decoration, Op, Word};

use super::Module;
use crate::builder::Words;

/// A type as SPIR-V has it: integers have a sign, and minimum precision is 32 bits wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Ty {
    pub shape: Type,
    pub signed: bool,
    /// The `vk::SpirvType` that it really is, whatever its shape.
    pub opaque: Option<EnumId>,
}

/// An id and its type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Val {
    pub id: Word,
    pub ty: Ty,
}

impl Ty {
    pub const BOOL: Ty = Ty::new(Scalar::Bool, 1);
    pub const UINT: Ty = Ty::new(Scalar::I32, 1);
    pub const INT: Ty = Ty { signed: true, ..Ty::UINT };
    pub const FLOAT: Ty = Ty::new(Scalar::F32, 1);

    pub const fn of(shape: Type) -> Ty {
        Ty { shape, signed: false, opaque: None }
    }

    /// A scalar or vector without a sign.
    pub const fn new(scalar: Scalar, components: usize) -> Ty {
        let shape = match components {
            1 => Type::Scalar(scalar),
            _ => Type::Vector(scalar, components as u16),
        };
        Ty::of(shape)
    }

    /// How a scalar of the source lies in a buffer or passes between stages.
    pub fn stored(scalar: program::Scalar) -> Ty {
        let stored = match (scalar.is_float(), scalar.size()) {
            (true, 2) => Scalar::F16,
            (true, 4) => Scalar::F32,
            (true, _) => Scalar::F64,
            (false, 2) => Scalar::I16,
            (false, 4) => Scalar::I32,
            (false, _) => Scalar::I64,
        };
        Ty::new(stored, 1).with_sign(scalar.is_signed_int())
    }

    pub fn scalar(self) -> Scalar {
        self.shape.scalar()
    }

    pub fn components(self) -> usize {
        self.shape.components()
    }

    pub fn is_int(self) -> bool {
        self.shape != Type::Void && matches!(self.scalar(), Scalar::I16 | Scalar::I32 | Scalar::I64)
    }

    pub fn with_sign(self, signed: bool) -> Ty {
        Ty { signed: signed && self.is_int(), ..self }
    }

    /// A scalar or vector of the same components.
    pub fn times(self, components: usize) -> Ty {
        Ty { shape: Ty::new(self.scalar(), components).shape, ..self }
    }

    /// The same shape, with the components of `other`.
    pub fn made_of(self, other: Ty) -> Ty {
        match self.shape {
            Type::Matrix(_, rows, columns) => other.matrix(rows, columns),
            _ => other.times(self.components()),
        }
    }

    pub fn matrix(self, rows: u8, columns: u8) -> Ty {
        Ty { shape: Type::Matrix(self.scalar(), rows, columns), ..self }
    }

    pub fn transposed(self) -> Ty {
        if let Type::Matrix(_, rows, columns) = self.shape {
            self.matrix(columns, rows)
        } else {
            self
        }
    }

    /// A vector's component, or a matrix's row. SPIR-V calls HLSL's rows columns.
    pub fn part(self) -> Ty {
        match self.shape {
            Type::Matrix(_, _, columns) => self.times(columns.into()),
            _ => self.times(1),
        }
    }
}

impl Module<'_> {
    pub fn is_relaxed(&self, ty: Type) -> bool {
        ty != Type::Void && ty.scalar().bits() == 16 && !self.input.options.native_16bit
    }

    pub fn lower(&self, shape: Type, signed: bool) -> Ty {
        let ty = Ty::of(shape);
        let wide = if ty.is_int() { Ty::UINT } else { Ty::FLOAT };
        if self.is_relaxed(shape) { ty.made_of(wide) } else { ty }.with_sign(signed)
    }

    pub fn type_id(&mut self, ty: Ty) -> Word {
        if let Some(&id) = self.value_types.get(&ty) {
            return id;
        }
        let id = match ty.shape {
            _ if let Some(opaque) = ty.opaque => self.opaque_type(opaque),
            Type::Void => self.out.ty(Op::TypeVoid, &[]),
            Type::Scalar(scalar) => self.scalar_type(scalar, ty.signed),
            Type::Vector(_, count) => {
                if count > 4 {
                    self.unsupported("a vector of more than four components");
                }
                let component = self.type_id(ty.part());
                self.out.ty(Op::TypeVector, &[component, count.into()])
            }
            Type::Matrix(_, rows, _) => {
                let row = self.type_id(ty.part());
                self.out.ty(Op::TypeMatrix, &[row, rows.into()])
            }
            Type::Sparse(_, count) => {
                let members = [self.type_id(Ty::UINT), self.type_id(ty.times(count.into()))];
                self.out.structure("SparseResidencyStruct", &members)
            }
        };
        self.value_types.insert(ty, id);
        id
    }

    /// The type that each id declares.
    pub fn declared_types(&self) -> rustc_hash::FxHashMap<Word, Ty> {
        self.value_types.iter().map(|(&ty, &id)| (id, ty)).collect()
    }

    fn scalar_type(&mut self, scalar: Scalar, signed: bool) -> Word {
        match scalar {
            Scalar::I16 => self.require(Capability::Int16),
            Scalar::I64 => self.require(Capability::Int64),
            Scalar::F16 => self.require(Capability::Float16),
            Scalar::F64 => self.require(Capability::Float64),
            Scalar::Bool | Scalar::I32 | Scalar::F32 => {}
        }
        match scalar {
            Scalar::Bool => self.out.ty(Op::TypeBool, &[]),
            _ if scalar.is_float() => self.out.ty(Op::TypeFloat, &[scalar.bits()]),
            _ => self.out.ty(Op::TypeInt, &[scalar.bits(), signed.into()]),
        }
    }

    /// A constant of the IR, from the bits of each component.
    pub fn constant(&mut self, shape: Type, signed: bool, bits: &[u64]) -> Val {
        let ty = self.lower(shape, signed);
        if shape.scalar() == Scalar::F16 && ty.scalar() == Scalar::F32 {
            let widen = |&bits: &u64| u64::from(f16::from_bits(bits as u16).to_f32().to_bits());
            return self.exact_constant(ty, &bits.iter().map(widen).collect::<Vec<_>>());
        }
        self.exact_constant(ty, bits)
    }

    pub fn exact_constant(&mut self, ty: Ty, bits: &[u64]) -> Val {
        let type_id = self.type_id(ty);
        let id = match ty.shape {
            _ if ty.opaque.is_some() => self.out.constant(Op::ConstantNull, type_id, &[]),
            Type::Scalar(Scalar::Bool) => {
                let op = if bits[0] == 0 { Op::ConstantFalse } else { Op::ConstantTrue };
                self.out.constant(op, type_id, &[])
            }
            Type::Scalar(_) => self.out.constant(Op::Constant, type_id, &ty.literal(bits[0])),
            _ => {
                let parts = bits.chunks(ty.part().components());
                let parts: Words = parts.map(|it| self.exact_constant(ty.part(), it).id).collect();
                self.out.constant(Op::ConstantComposite, type_id, &parts)
            }
        };
        Val { id, ty }
    }

    /// A constant with one number in every component.
    pub fn splat(&mut self, ty: Ty, number: f64) -> Word {
        let bits = ty.bits_of(Number::Float(number));
        self.exact_constant(ty, &vec![bits; ty.components()]).id
    }

    pub fn undefined(&mut self, ty: Ty) -> Val {
        let type_id = self.type_id(ty);
        Val { id: self.out.constant(Op::Undef, type_id, &[]), ty }
    }

    pub fn specialization_constant(&mut self, id: GlobalId) -> Val {
        if let Some(&known) = self.specialization_constants.get(&id) {
            return known;
        }
        let program = self.input.program;
        let global = &program.globals[id];
        let default = global.initializer.map(|value| &program.exprs[value].kind);
        let (
            Storage::SpecializationConstant(number),
            Some(ExprKind::Constant(default)),
            Some(scalar),
        ) = (global.storage, default, program.types.scalar(global.ty))
        else {
            unreachable!("a specialisation constant is a scalar with a constant default")
        };
        let ty = if scalar == program::Scalar::Bool { Ty::BOOL } else { Ty::stored(scalar) };
        let (op, operands) = match ty.bits_of(default[0]) {
            0 if ty == Ty::BOOL => (Op::SpecConstantFalse, Words::new()),
            _ if ty == Ty::BOOL => (Op::SpecConstantTrue, Words::new()),
            bits => (Op::SpecConstant, ty.literal(bits)),
        };
        let (type_id, value) = (self.type_id(ty), Val { id: self.out.id(), ty });
        self.out.globals.push_parts(op, &[type_id, value.id], &operands);
        self.out.decorate(value.id, Decoration::SpecId, &[number]);
        self.out.name(value.id, &self.input.names[global.name]);
        self.specialization_constants.insert(id, value);
        value
    }
}

impl Ty {
    fn bits_of(self, number: Number) -> u64 {
        let (int, float) = match number {
            Number::Int(int) => (int, int as f64),
            Number::Float(float) => (float as i64, float),
        };
        match self.scalar() {
            Scalar::F16 => f16::from_f64(float).to_bits().into(),
            Scalar::F32 => (float as f32).to_bits().into(),
            Scalar::F64 => float.to_bits(),
            _ => int as u64,
        }
    }

    /// A number of this scalar type as operands.
    pub fn literal(self, bits: u64) -> Words {
        match self.scalar().bits() {
            64 => Words::from_slice(&[bits as Word, (bits >> 32) as Word]),
            16 if self.signed => Words::from_slice(&[bits as i16 as Word]),
            16 => Words::from_slice(&[(bits as u16).into()]),
            _ => Words::from_slice(&[bits as Word]),
        }
    }
}
