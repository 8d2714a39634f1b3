//! Interned constants.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{TypeId, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ConstantId(u32);

impl ConstantId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub ty: TypeId,
    pub kind: ConstantKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstantKind {
    Undef,
    /// An aggregate of zeros.
    Zero,
    /// The bits of an integer or a float, zero-extended.
    Scalar(u64),
    /// An array of scalars, as their bits.
    Data(Box<[u64]>),
    Aggregate(Box<[Value]>),
    /// `getelementptr inbounds`: a global, then indices.
    ElementPointer(Box<[Value]>),
    /// A global, as a pointer of another type.
    Bitcast(Value),
}

impl ConstantKind {
    pub fn operands(&self) -> &[Value] {
        match self {
            ConstantKind::Aggregate(operands) | ConstantKind::ElementPointer(operands) => operands,
            ConstantKind::Bitcast(global) => std::slice::from_ref(global),
            _ => &[],
        }
    }
}

#[derive(Default)]
pub struct Constants(IndexSet<Constant, FxBuildHasher>);

impl Constants {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn intern(&mut self, ty: TypeId, kind: ConstantKind) -> Value {
        Value::Constant(ConstantId(self.0.insert_full(Constant { ty, kind }).0 as u32))
    }

    pub fn undef(&mut self, ty: TypeId) -> Value {
        self.intern(ty, ConstantKind::Undef)
    }

    /// The scalar with the low bits of `bits`.
    pub fn scalar(&mut self, ty: TypeId, bits: u64) -> Value {
        self.intern(ty, ConstantKind::Scalar(bits & mask(ty)))
    }

    pub fn float(&mut self, ty: TypeId, value: f64) -> Value {
        let bits = match ty {
            TypeId::F16 => half::f16::from_f64(value).to_bits().into(),
            TypeId::F32 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        };
        self.scalar(ty, bits)
    }

    /// An array of scalars with these bits. LLVM 3.7 has no packed form for one of halves.
    pub fn array(&mut self, ty: TypeId, element: TypeId, bits: impl Iterator<Item = u64>) -> Value {
        let kind = match element {
            TypeId::F16 => {
                ConstantKind::Aggregate(bits.map(|bits| self.scalar(element, bits)).collect())
            }
            _ => ConstantKind::Data(bits.collect()),
        };
        self.intern(ty, kind)
    }

    /// A struct of these fields, or `zeroinitializer` as LLVM would have it.
    pub fn aggregate(&mut self, ty: TypeId, fields: &[Value]) -> Value {
        let all_zero = fields.iter().all(|&field| self.bits(field) == Some(0));
        let kind =
            if all_zero { ConstantKind::Zero } else { ConstantKind::Aggregate(fields.into()) };
        self.intern(ty, kind)
    }

    pub fn get(&self, value: Value) -> Option<&Constant> {
        match value {
            Value::Constant(id) => Some(&self[id]),
            _ => None,
        }
    }

    /// The bits of a scalar constant.
    pub fn bits(&self, value: Value) -> Option<u64> {
        match self.get(value)?.kind {
            ConstantKind::Scalar(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn is_undef(&self, value: Value) -> bool {
        self.get(value).is_some_and(|constant| constant.kind == ConstantKind::Undef)
    }
}

impl std::ops::Index<ConstantId> for Constants {
    type Output = Constant;

    fn index(&self, id: ConstantId) -> &Constant {
        &self.0[id.index()]
    }
}

/// All the bits of a scalar type.
pub fn mask(ty: TypeId) -> u64 {
    u64::MAX >> (64 - ty.bits().max(1))
}

/// The value of an integer's bits, read as signed.
pub fn sign_extend(ty: TypeId, bits: u64) -> i64 {
    let unused = 64 - ty.bits().max(1);
    (bits << unused) as i64 >> unused
}

/// The value of a float's bits.
pub fn float_value(ty: TypeId, bits: u64) -> f64 {
    match ty {
        TypeId::F16 => half::f16::from_bits(bits as u16).to_f64(),
        TypeId::F32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}
