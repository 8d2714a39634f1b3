//! Types, constants and the names of values.

use std::fmt::{Display, Formatter, Result, from_fn};

use super::{Printer, function, identifier, list, quoted};
use crate::bitcode::stored::{Operation, Type, TypeId, ValueId, ValueKind};

fn scalar(ty: &Type, bits: u64) -> impl Display {
    from_fn(move |f| {
        let value = match *ty {
            Type::Int(1) => return write!(f, "{}", bits != 0),
            Type::Int(width) => {
                return write!(f, "{}", (bits << (64 - width)) as i64 >> (64 - width));
            }
            Type::Primitive("half") => return write!(f, "0xH{bits:04X}"),
            Type::Primitive("float") => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        };
        // As in LLVM: decimal only where six places are exact.
        let decimal = format!("{value:.6e}");
        match decimal.split_once('e').map(|(digits, power)| (digits, power.parse::<i32>())) {
            Some((digits, Ok(power))) if decimal.parse() == Ok(value) => {
                write!(f, "{digits}e{power:+03}")
            }
            _ => write!(f, "0x{:016X}", value.to_bits()),
        }
    })
}

/// The members of a value or struct of this type, in its kind of brackets.
fn enclosed(f: &mut Formatter, ty: &Type, members: impl Display) -> Result {
    match ty {
        Type::Array(..) => write!(f, "[{members}]"),
        Type::Vector(..) => write!(f, "<{members}>"),
        Type::Struct { fields, .. } if fields.is_empty() => f.write_str("{}"),
        Type::Struct { is_packed: true, .. } => write!(f, "<{{ {members} }}>"),
        _ => write!(f, "{{ {members} }}"),
    }
}

impl Printer<'_> {
    pub(super) fn ty(&self, ty: TypeId) -> impl Display {
        let ty = &self.module.types[ty];
        from_fn(move |f| match ty.name() {
            Some(name) => write!(f, "%{}", identifier(name)),
            None => self.write_contents(f, ty),
        })
    }

    /// A type as it is spelled if it has no name.
    pub(super) fn contents(&self, ty: &Type) -> impl Display {
        from_fn(move |f| self.write_contents(f, ty))
    }

    fn write_contents(&self, f: &mut Formatter, ty: &Type) -> Result {
        let all = |skipped| list(ty.parts().iter().skip(skipped).map(|&part| self.ty(part)));
        match ty {
            Type::Primitive(name) => f.write_str(name),
            Type::Int(bits) => write!(f, "i{bits}"),
            Type::Pointer(_, 0) => write!(f, "{}*", all(0)),
            Type::Pointer(_, space) => write!(f, "{} addrspace({space})*", all(0)),
            Type::Array(_, length) | Type::Vector(_, length) => {
                enclosed(f, ty, format_args!("{length} x {}", all(0)))
            }
            Type::Struct { .. } => enclosed(f, ty, all(0)),
            Type::Opaque(_) => f.write_str("opaque"),
            Type::Function(parts) => write!(f, "{} ({})", self.ty(parts[0]), all(1)),
        }
    }

    pub(super) fn value(&self, value: ValueId) -> impl Display {
        from_fn(move |f| self.write_value(f, value))
    }

    pub(super) fn typed_value(&self, value: ValueId) -> impl Display {
        let ty = self.ty(self.module.values[value].ty);
        from_fn(move |f| write!(f, "{ty} {}", self.value(value)))
    }

    /// The type that a pointer points to.
    pub(super) fn pointee(&self, pointer: ValueId) -> impl Display {
        self.ty(self.module.inner(self.module.values[pointer].ty))
    }

    fn write_value(&self, f: &mut Formatter, id: ValueId) -> Result {
        let (module, value) = (self.module, &self.module.values[id]);
        let ty = &module.types[value.ty];
        let operands = list(value.kind.operands().iter().map(|&it| self.typed_value(it)));
        match &value.kind {
            ValueKind::Global | ValueKind::Local => {
                f.write_str(if matches!(value.kind, ValueKind::Global) { "@" } else { "%" })?;
                match self.numbers.get(&id) {
                    Some(number) => number.fmt(f),
                    None => identifier(&value.name).fmt(f),
                }
            }
            ValueKind::Undef => f.write_str("undef"),
            ValueKind::Zero if matches!(ty, Type::Pointer(..)) => f.write_str("null"),
            ValueKind::Zero => f.write_str("zeroinitializer"),
            ValueKind::Scalar(bits) => scalar(ty, *bits).fmt(f),
            ValueKind::Data(elements) => {
                let element = module.inner(value.ty);
                if module.types[element] == Type::Int(8) && matches!(ty, Type::Array(..)) {
                    let bytes = Vec::from_iter(elements.iter().map(|&byte| byte as u8));
                    return write!(f, "c{}", quoted(&bytes));
                }
                let typed = |&bits| {
                    format!("{} {}", self.ty(element), scalar(&module.types[element], bits))
                };
                enclosed(f, ty, list(elements.iter().map(typed)))
            }
            ValueKind::Aggregate(_) => enclosed(f, ty, operands),
            ValueKind::Expression(operation, inputs) => {
                write!(f, "{} (", function::mnemonic(operation))?;
                match operation {
                    Operation::Cast(_) => write!(f, "{operands} to {})", self.ty(value.ty)),
                    Operation::ElementPointer { .. } => {
                        write!(f, "{}, {operands})", self.pointee(inputs[0]))
                    }
                    _ => write!(f, "{operands})"),
                }
            }
        }
    }
}
