//! The rules of scalar types and shapes, and arithmetic on constants.

use super::*;

pub(super) fn is_literal(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::LiteralInt | Scalar::LiteralFloat)
}

pub(super) fn unsigned(scalar: Scalar) -> Option<Scalar> {
    Some(match scalar {
        Scalar::Int16 | Scalar::Uint16 => Scalar::Uint16,
        Scalar::Int | Scalar::Uint => Scalar::Uint,
        Scalar::Int64 | Scalar::Uint64 => Scalar::Uint64,
        Scalar::Min16Int | Scalar::Min16Uint => Scalar::Min16Uint,
        _ => return None,
    })
}

/// The width of a value. Those that adapt to the other operand have none.
pub(super) fn bits(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Bool | Scalar::LiteralInt | Scalar::LiteralFloat => 0,
        _ if scalar.is_min_precision() => 16,
        _ => scalar.size() * 8,
    }
}

/// The type in which an operator combines two components. Unlike C, nothing is promoted to `int`,
/// and any unsigned operand makes the result unsigned.
pub(super) fn common_scalar(a: Scalar, b: Scalar) -> Scalar {
    use Scalar::*;
    let unpack = |it| if matches!(it, PackedInt8 | PackedUint8) { Uint } else { it };
    let (a, b) = if a == b { return a } else { (unpack(a), unpack(b)) };
    let rank = |it: Scalar| (bits(it), !it.is_min_precision(), it != Half);
    let wider = if rank(a) >= rank(b) { a } else { b };
    match (a, b) {
        (LiteralFloat, LiteralInt) | (LiteralInt, LiteralFloat) => LiteralFloat,
        _ if a.is_float() != b.is_float() => match if a.is_float() { a } else { b } {
            LiteralFloat => Float,
            Half if bits(a) > 0 && bits(b) > 0 => Float,
            float => float,
        },
        (Bool, LiteralInt) | (LiteralInt, Bool) => Int,
        _ if a.is_float() || [a, b].iter().all(|&it| it.is_signed_int() || it == Bool) => wider,
        _ => unsigned(wider).unwrap_or(wider),
    }
}

/// Whether a value of one shape converts to another, by repeating a lone component or dropping some.
pub(super) fn shape_converts(from: Shape, to: Shape) -> bool {
    let (have, need) = (from.components(), to.components());
    match (from, to) {
        _ if have == 1 || need == 1 => true,
        (Shape::Matrix(rows, columns), Shape::Matrix(r, c)) => r <= rows && c <= columns,
        (Shape::Matrix(rows, columns), _) | (_, Shape::Matrix(rows, columns))
            if rows > 1 && columns > 1 =>
        {
            have == need
        }
        _ => need <= have,
    }
}

/// The shape in which an operator combines two operands: the larger if the other can grow to it.
pub(super) fn common_shape(a: Shape, b: Shape) -> Option<Shape> {
    let (larger, smaller) = if a.components() >= b.components() { (a, b) } else { (b, a) };
    if shape_converts(smaller, larger) {
        Some(larger)
    } else {
        shape_converts(larger, smaller).then_some(smaller)
    }
}

/// Brings an integer into the range of `scalar`.
pub(super) fn wrap(value: i64, scalar: Scalar) -> i64 {
    match (bits(scalar), scalar.is_signed_int()) {
        _ if scalar == Scalar::Bool => (value != 0).into(),
        (16, true) => (value as i16).into(),
        (16, false) => (value as u16).into(),
        (32, true) => (value as i32).into(),
        (32, false) => (value as u32).into(),
        _ => value,
    }
}

/// Brings a real number to the precision of `scalar`.
pub(super) fn round(value: f64, scalar: Scalar) -> f64 {
    match bits(scalar) {
        16 => half::f16::from_f64(value).to_f64(),
        32 => (value as f32).into(),
        _ => value,
    }
}

pub(super) fn convert(number: Number, from: Scalar, to: Scalar) -> Number {
    match (number, to.is_float()) {
        (Number::Int(value), false) => Number::Int(wrap(value, to)),
        (Number::Int(value), true) if from == Scalar::Uint64 => {
            Number::Float(round(value as u64 as f64, to))
        }
        (Number::Int(value), true) => Number::Float(round(value as f64, to)),
        (Number::Float(value), true) => Number::Float(round(value, to)),
        // Out of range, the hardware's conversions saturate, as Rust's do.
        (Number::Float(value), false) => Number::Int(match (bits(to), to.is_signed_int()) {
            _ if to == Scalar::Bool => (value != 0.0).into(),
            (16, true) => (value as i16).into(),
            (16, false) => (value as u16).into(),
            (32, true) => (value as i32).into(),
            (32, false) => (value as u32).into(),
            (_, true) => value as i64,
            (_, false) => value as u64 as i64,
        }),
    }
}

pub(super) fn unary(op: UnaryOp, operand: Number, scalar: Scalar) -> Number {
    match (op, operand) {
        (_, Number::Float(value)) => Number::Float(-value),
        (UnaryOp::Negate, Number::Int(value)) => Number::Int(wrap(value.wrapping_neg(), scalar)),
        (UnaryOp::Not, Number::Int(value)) if scalar == Scalar::Bool => Number::Int(value ^ 1),
        (UnaryOp::Not, Number::Int(value)) => Number::Int(wrap(!value, scalar)),
    }
}

/// An integer's value, whatever its signedness.
fn widen(value: i64, scalar: Scalar) -> i128 {
    if scalar == Scalar::Uint64 { (value as u64).into() } else { value.into() }
}

fn compare<T: PartialOrd>(op: BinaryOp, a: T, b: T) -> Option<Number> {
    let holds = match op {
        BinaryOp::Equal => a == b,
        BinaryOp::NotEqual => a != b,
        BinaryOp::Less => a < b,
        BinaryOp::LessEqual => a <= b,
        BinaryOp::Greater => a > b,
        BinaryOp::GreaterEqual => a >= b,
        _ => return None,
    };
    Some(Number::Int(holds.into()))
}

/// `None` for an integer division by zero, which is left to run time.
pub(super) fn binary(op: BinaryOp, a: Number, b: Number, scalar: Scalar) -> Option<Number> {
    match (a, b) {
        (Number::Float(a), Number::Float(b)) => {
            let value = match op {
                BinaryOp::Add => a + b,
                BinaryOp::Subtract => a - b,
                BinaryOp::Multiply => a * b,
                BinaryOp::Divide => a / b,
                BinaryOp::Remainder => a % b,
                _ => return compare(op, a, b),
            };
            Some(Number::Float(round(value, scalar)))
        }
        (Number::Int(a), Number::Int(b)) => {
            let (a, b) = (widen(a, scalar), widen(b, scalar));
            let shift = b as u32 % if bits(scalar) == 0 { 64 } else { bits(scalar) };
            let value = match op {
                BinaryOp::Add => a + b,
                BinaryOp::Subtract => a - b,
                BinaryOp::Multiply => a.wrapping_mul(b),
                BinaryOp::Divide => a.checked_div(b)?,
                BinaryOp::Remainder => a.checked_rem(b)?,
                BinaryOp::ShiftLeft => a << shift,
                BinaryOp::ShiftRight => a >> shift,
                BinaryOp::And => a & b,
                BinaryOp::Or => a | b,
                BinaryOp::Xor => a ^ b,
                _ => return compare(op, a, b),
            };
            Some(Number::Int(wrap(value as i64, scalar)))
        }
        _ => None,
    }
}

/// One component of the built-in functions that constant expressions may call.
pub(super) fn math(op: Math, operands: &[Number], from: Scalar, to: Scalar) -> Option<Number> {
    use Number::{Float, Int};
    let value = match (op, operands) {
        (Math::Abs, &[Int(a)]) => return Some(Int(wrap(widen(a, from).abs() as i64, to))),
        (Math::Min, &[Int(a), Int(b)]) => {
            return Some(Int(widen(a, from).min(widen(b, from)) as i64));
        }
        (Math::Max, &[Int(a), Int(b)]) => {
            return Some(Int(widen(a, from).max(widen(b, from)) as i64));
        }
        (Math::Bitcast, &[Int(a)]) if !to.is_float() => return Some(Int(wrap(a, to))),
        (Math::Bitcast, &[Float(a)]) if !to.is_float() && bits(to) == 32 && !a.is_nan() => {
            return Some(Int(wrap((a as f32).to_bits().into(), to)));
        }
        // A NaN's bits would not survive as an `f64`.
        (Math::Bitcast, &[Int(a)]) if bits(to) == 32 => {
            Some(f32::from_bits(a as u32)).filter(|it| !it.is_nan())?.into()
        }
        (Math::Abs, &[Float(a)]) => a.abs(),
        (Math::Min, &[Float(a), Float(b)]) => a.min(b),
        (Math::Max, &[Float(a), Float(b)]) => a.max(b),
        (Math::Floor, &[Float(a)]) => a.floor(),
        (Math::Ceil, &[Float(a)]) => a.ceil(),
        (Math::Sqrt, &[Float(a)]) => a.sqrt(),
        (Math::Exp2, &[Float(a)]) => a.exp2(),
        (Math::Log2, &[Float(a)]) => a.log2(),
        (Math::Pow, &[Float(a), Float(b)]) if a > 0.0 => a.powf(b),
        _ => return None,
    };
    Some(Float(round(value, to)))
}
