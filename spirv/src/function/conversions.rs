//! Conversions, whether the IR asks for them or SPIR-V's types do.

use hlslc_codegen::view::{Conversion, Scalar, Type, Value};
use spirv::Op;

use super::Writer;
use crate::builder::Words;
use crate::module::{Ty, Val};

impl Writer<'_, '_> {
    pub(super) fn conversion(&mut self, how: Conversion, operand: Value, ty: Ty) -> Val {
        use Conversion::*;
        let value = self.get(operand);
        if value.ty.scalar() == Scalar::Bool {
            let truth = if matches!(how, SignExtend | SignedToFloat) { -1.0 } else { 1.0 };
            return self.number_from_bool(value, truth, ty);
        }
        let (op, ty) = match how {
            Bitcast => return self.reinterpret(value, ty),
            // Minimum precision is as wide as full precision.
            _ if value.ty.scalar() == ty.scalar() => return value,
            FloatResize => return self.convert(value, ty),
            Truncate | SignExtend => (Op::SConvert, ty),
            ZeroExtend => (Op::UConvert, ty.with_sign(false)),
            FloatToSigned => (Op::ConvertFToS, ty),
            FloatToUnsigned => (Op::ConvertFToU, ty.with_sign(false)),
            SignedToFloat => (Op::ConvertSToF, ty),
            UnsignedToFloat => (Op::ConvertUToF, ty),
        };
        self.op(op, ty, &[value.id])
    }

    fn number_from_bool(&mut self, value: Val, truth: f64, ty: Ty) -> Val {
        let operands = [value.id, self.m.splat(ty, truth), self.m.splat(ty, 0.0)];
        self.op(Op::Select, ty, &operands)
    }

    /// The same bits as another type.
    pub(super) fn reinterpret(&mut self, value: Val, ty: Ty) -> Val {
        match value.ty.opaque == ty.opaque {
            _ if value.ty == ty => value,
            true => self.pure(Op::Bitcast, ty, &[value.id]),
            false => {
                self.unsupported("keeping a 'vk::SpirvType' in a buffer, or converting one,", ty)
            }
        }
    }

    /// The same numbers with the components of `component`, or of either sign if they are as wide.
    pub(super) fn convert(&mut self, value: Val, component: Ty) -> Val {
        let (from, to) = (value.ty, value.ty.made_of(component));
        if from.scalar() == to.scalar() {
            return value;
        }
        if let Type::Matrix(_, rows, _) = from.shape {
            let row = |index| {
                let row = self.extract(value, index);
                self.convert(row, component).id
            };
            let rows: Words = (0..rows.into()).map(row).collect();
            return self.construct(to, &rows);
        }
        let (op, to) = match (from.scalar().is_float(), to.scalar().is_float()) {
            _ if from.scalar() == Scalar::Bool => return self.number_from_bool(value, 1.0, to),
            (is_float, _) if to.scalar() == Scalar::Bool => {
                let zero = self.m.splat(from, 0.0);
                let op = if is_float { Op::FUnordNotEqual } else { Op::INotEqual };
                return self.pure(op, to, &[value.id, zero]);
            }
            (true, true) => (Op::FConvert, to),
            (true, false) => (if to.signed { Op::ConvertFToS } else { Op::ConvertFToU }, to),
            (false, true) => (if from.signed { Op::ConvertSToF } else { Op::ConvertUToF }, to),
            (false, false) if from.signed => (Op::SConvert, to),
            (false, false) => (Op::UConvert, to.with_sign(false)),
        };
        self.pure(op, to, &[value.id])
    }

    /// A value with exactly the components of `component`. Its sign is theirs from the start.
    pub(super) fn get_converted(&mut self, value: Value, component: Ty) -> Val {
        let own = self.type_of(value).with_sign(component.signed);
        let value = Val { id: self.get_as(value, own), ty: own };
        let converted = self.convert(value, component);
        self.reinterpret(converted, converted.ty.made_of(component))
    }

    /// A value as memory of this type takes it: by its bits if they are as wide.
    pub(super) fn get_stored(&mut self, value: Value, component: Ty) -> Val {
        let own = self.type_of(value);
        if own.scalar().bits() != component.scalar().bits() {
            return self.get_converted(value, component);
        }
        if component.opaque.is_some() {
            return Val { id: self.get_as(value, component), ty: component };
        }
        let value = self.get_wide(value, component.signed);
        let value = self.narrow(value, own.components());
        self.reinterpret(value, own.made_of(component))
    }

    /// What memory gave, as the components of `wanted` or their other sign.
    pub(super) fn loaded_as(&mut self, loaded: Val, wanted: Ty) -> Val {
        match (loaded.ty.scalar(), wanted.scalar()) {
            (from, to) if from != to && from.bits() == to.bits() => {
                self.reinterpret(loaded, loaded.ty.made_of(wanted))
            }
            _ => self.convert(loaded, wanted),
        }
    }
}
